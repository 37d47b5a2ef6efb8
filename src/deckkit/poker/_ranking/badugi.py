"""Badugi, where a hand is up to four cards that all differ in both rank and suit.

More cards beat fewer. Between hands of one size the lower highest card wins, and so on down, with
aces low. A hand is therefore just a set of ranks, and its strength is that set's place in
``PATTERNS``.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from deckkit.cards import Rank
from deckkit.errors import ArgumentError, CardError

if TYPE_CHECKING:
    from numpy.typing import NDArray

FULL_SIZE = 4
MOST_CARDS = 13
"""Every four of the cards are tried, so there is a limit on how many there may be."""
HIGHEST_FIRST = (*range(Rank.KING, -1, -1), int(Rank.ACE))

PATTERNS = [
    (),
    *(ranks for size in range(1, FULL_SIZE + 1) for ranks in combinations(HIGHEST_FIRST, size)),
]
"""By strength, the ranks of the hand from the highest down. Strength 0 is no hand."""
TOP = len(PATTERNS) - 1

_RANKS, _SUITS, _BYTE_VALUES = 13, 4, 256
# A card has a bit for its rank and one for its suit. Any other byte has none.
_BITS = [1 << (code // _SUITS) | 1 << (_RANKS + code % _SUITS) for code in range(_RANKS * _SUITS)]
_BITS_BY_BYTE = np.array(_BITS + [0] * (_BYTE_VALUES - len(_BITS)), np.int32)


@cache
def _tables() -> NDArray[np.int16]:
    """By a number of cards and all their bits, their strength; 0 if two share a rank or a suit."""
    tables = np.zeros((FULL_SIZE + 1, 2**_SUITS, 2**_RANKS), np.int16)
    suit_counts = np.bitwise_count(np.arange(2**_SUITS))
    for strength, ranks in enumerate(PATTERNS):
        tables[len(ranks), suit_counts == len(ranks), sum(1 << rank for rank in ranks)] = strength
    return tables.reshape(FULL_SIZE + 1, -1)


def check_size(cards: int, use: int | None) -> None:
    if use is not None:
        raise ArgumentError("use= picks five cards, so it does not go with badugi")
    if cards > MOST_CARDS:
        raise CardError(f"a badugi is picked from at most {MOST_CARDS} cards, not {cards:,}")


def best_of(codes: bytes) -> tuple[bytes, int]:
    """Return the cards that play, and their strength."""
    for size in range(min(len(codes), FULL_SIZE), 0, -1):
        table = _tables()[size].data
        best, best_cards = 0, b""
        for cards in combinations(codes, size):
            bits = 0
            for code in cards:
                bits |= _BITS[code]
            if table[bits] > best:
                best, best_cards = table[bits], bytes(cards)
        if best:
            return best_cards, best
    return b"", 0


def strengths(hands: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Rank rows of cards."""
    bits = _BITS_BY_BYTE.take(hands.T)
    best = np.zeros(len(hands), np.int16)

    def try_larger(chosen_bits: NDArray[np.int32] | int, size: int, first_free: int) -> None:
        """Add each further card to the chosen ones, and then each card after that."""
        for card in range(first_free, len(bits)):
            together = chosen_bits | bits[card]
            np.maximum(best, _tables()[size + 1].take(together, mode="wrap"), out=best)
            if size + 1 < FULL_SIZE:
                try_larger(together, size + 1, card + 1)

    try_larger(0, size=0, first_free=0)
    return best


def describe(strength: int) -> str:
    """Put a strength into words, such as ``8-5-3-A badugi`` or ``three-card 7-4-2``."""
    ranks = PATTERNS[strength]
    letters = "-".join(Rank(rank).letter for rank in ranks)
    if len(ranks) == FULL_SIZE:
        return f"{letters} badugi"
    return f"{('one', 'two', 'three')[len(ranks) - 1]}-card {letters}"
