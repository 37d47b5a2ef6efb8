"""Looking up one high hand of five to seven cards, in plain loops that mypyc compiles well.

A call to NumPy costs more than ranking a hand does, so this reads the tables of ``lookup_tables``
without it. ``card_sums`` explains a hand's key.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, cast

from deckkit.poker._ranking import card_sums, lookup_tables
from deckkit.poker._ranking.card_sums import (
    FLUSH_BIAS,
    FLUSH_BITS,
    HIGH_FIELD,
    LOW_BITS,
    LOW_FIELD,
    NATURAL_CARDS,
    RANKS,
    SUIT_COUNT_BITS,
    SUIT_SHIFT,
    SUITS,
)
from deckkit.poker._ranking.rankings import HIGH

if TYPE_CHECKING:
    from mypy_extensions import i64
    from numpy.typing import NDArray

_FEWEST_CARDS: Final = 5
_MOST_CARDS: Final = lookup_tables.USUAL_SIZE
_CARD_KEYS: Final = [*card_sums.CARD_KEYS, 0, 0]  # The last two are the jokers'.
_RANK_KEYS: Final = card_sums.RANK_KEYS
_NATURAL_BITS: Final = (1 << NATURAL_CARDS) - 1
_HIGH: Final = HIGH
_INT: Final[type] = int
NOT_FOUND: Final = 0
"""No hand has this strength."""


def as_table(numbers: NDArray[Any]) -> str:
    """Turn an array of numbers below 1,114,112 into text, to be read with ``ord(table[index])``.

    Text is the one compact sequence of numbers above 255 that compiled code reads directly.
    """
    return numbers.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


class Tables:
    """The tables for high hands. They are empty until :func:`load_tables` is called."""

    def __init__(self) -> None:
        self.low_starts = ""
        self.high_offsets = ""
        self.suited = ""
        self.unsuited = ""


TABLES: Final = Tables()


def load_tables() -> None:
    index = card_sums.rank_index(_MOST_CARDS)
    TABLES.low_starts = as_table(index.low_starts)
    TABLES.high_offsets = as_table(index.high_offsets)
    TABLES.suited = as_table(lookup_tables.suited_table(HIGH._hand_order))
    # This comes last, since it is the sign, to other threads too, that all are loaded.
    TABLES.unsuited = as_table(lookup_tables.unsuited_table(HIGH._hand_order, _MOST_CARDS))


def unsuited_strength(key: i64) -> i64:
    """Return the best hand that a key's ranks make, flushes apart. The tables must be loaded."""
    tables = TABLES
    start: i64 = ord(tables.low_starts[key & LOW_FIELD])
    offset: i64 = ord(tables.high_offsets[(key >> LOW_BITS) & HIGH_FIELD])
    return ord(tables.unsuited[start + offset])


def strength_of_codes(codes: bytes) -> int:
    """Return the strength of five to seven different natural cards, or else ``NOT_FOUND``."""
    if not _FEWEST_CARDS <= len(codes) <= _MOST_CARDS:
        return NOT_FOUND
    key: i64 = FLUSH_BIAS
    held: i64 = 0
    code: i64
    for code in codes:
        held += 1 << code
        key += _CARD_KEYS[code]
    # A duplicate carries, and a joker is masked off, so either leaves too few bits.
    naturals: int = held & _NATURAL_BITS
    if naturals.bit_count() != len(codes):
        return NOT_FOUND
    return _look_up(key, held)


def _strength_of_list(cards: list[object]) -> i64:
    """Do what :func:`strength_of_codes` does, for a list that may hold anything."""
    if not _FEWEST_CARDS <= len(cards) <= _MOST_CARDS:
        return NOT_FOUND
    key: i64 = FLUSH_BIAS
    held: i64 = 0
    rank_keys = _RANK_KEYS
    for card in cards:
        # The exact type, since True and Rank.THREE are ints too.
        if type(card) is not _INT:
            return NOT_FOUND
        number = cast("int", card)
        if not 0 <= number < NATURAL_CARDS:
            return NOT_FOUND
        code: i64 = number
        bit: i64 = 1 << code
        if held & bit:
            return NOT_FOUND
        held += bit
        # The key is put together here, since compiled code is slow to read a large number.
        rank_key: i64 = rank_keys[code >> 2]
        key += rank_key + (1 << (SUIT_SHIFT + SUIT_COUNT_BITS * (code & 3)))
    return _look_up(key, held)


def _look_up(key: i64, held: i64) -> i64:
    """Return the strength of a sound hand. ``held`` has the bit of each card's code."""
    tables = TABLES
    if not tables.unsuited:
        load_tables()
    if not key & FLUSH_BITS:
        start: i64 = ord(tables.low_starts[key & LOW_FIELD])
        offset: i64 = ord(tables.high_offsets[(key >> LOW_BITS) & HIGH_FIELD])
        return ord(tables.unsuited[start + offset])
    # The flush is best: seven cards cannot also hold a full house or quads.
    suit: i64 = 0
    while not key & (8 << (SUIT_SHIFT + SUIT_COUNT_BITS * suit)):
        suit += 1
    rank_set: i64 = 0
    rank: i64
    for rank in range(RANKS):
        rank_set |= ((held >> (SUITS * rank + suit)) & 1) << rank
    return ord(tables.suited[rank_set])


def strength(
    otherwise: Callable[[Any, Any, Any, Any], int],
    cards: object,
    board: object = None,
    ranking: object = _HIGH,
    use: object = None,
) -> int:
    """Look up a list or tuple of codes, and pass any other arguments on to ``otherwise``.

    They are typed as ``object``, since compiled code would refuse a wrong type in its own words.
    """
    if board is None and ranking is _HIGH and use is None:
        found: i64 = NOT_FOUND
        if isinstance(cards, list):
            found = _strength_of_list(cards)
        elif isinstance(cards, tuple):
            found = _strength_of_list(list(cards))
        if found:
            return found
    return otherwise(cards, board, ranking, use)
