"""Every five-card board, grouped so that ``exact_preflop`` can count boards and not list them.

A *pattern* here is a multiset of ranks, such as K-K-9-4-2. A *lane* is a set of ranks in one
suit, with a bit for each, as in ``card_sums``.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.poker._equity import packed_bits
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import RANKS, SUITS
from deckkit.poker._ranking.evaluator import choices

if TYPE_CHECKING:
    from numpy.typing import NDArray

FROM_BOARD = 3
"""The fewest cards that a hand takes from the board. In Omaha it takes exactly these."""
RANK_KEYS = np.array(card_sums.RANK_KEYS)


class Patterns:
    """Every pattern of ``size`` ranks."""

    ranks: NDArray[np.intp]
    """In shape (patterns, size)."""
    keys: NDArray[np.intp]
    """The key of each pattern, as ``card_sums`` adds it up."""

    def __init__(self, size: int) -> None:
        patterns = [
            ranks
            for ranks in combinations_with_replacement(range(RANKS), size)
            if size <= SUITS or ranks[0] != ranks[-1]  # A pack has no five of a kind.
        ]
        self.ranks = np.array(patterns, np.intp).reshape(len(patterns), size)
        self.keys = RANK_KEYS[self.ranks].sum(axis=1)
        is_same_rank = self.ranks[:, :, None] == self.ranks[:, None, :]
        earlier_copies = np.tril(is_same_rank, -1).sum(axis=2)
        self._factor_index = np.ascontiguousarray((self.ranks * SUITS + earlier_copies).T)

    def ways(self, live: NDArray[np.intp]) -> NDArray[np.float64]:
        """Count the ways to deal each pattern, in shape (rows, patterns).

        Each row of ``live`` says how many cards of each rank are left.
        """
        # The ways to pick k of n cards are n/1 * (n-1)/2 * ..., which is one factor for each card.
        earlier_copies = np.arange(SUITS)
        factors = np.maximum(live[:, :, None] - earlier_copies, 0) / (earlier_copies + 1)
        by_card = factors.reshape(len(live), -1).take(self._factor_index, axis=1, mode="wrap")
        ways: NDArray[np.float64] = by_card.prod(axis=1).round()
        return ways


class FlushBoards(NamedTuple):
    """The boards that have exactly ``in_suit`` cards of one suit, which is three or more.

    Each is a lane for that suit together with a pattern for the other cards.
    """

    in_suit: int
    lanes: NDArray[np.intp]
    """Every lane with that many ranks, and then repeats to fill whole words of packed bits."""
    is_real: NDArray[np.bool_]
    """By lane, false for those repeats."""
    triples: NDArray[np.intp]
    """In shape (ways, lanes), each three cards of a lane that an Omaha hand could use."""
    others: Patterns
    """The patterns of the cards in other suits."""
    whole_pattern: NDArray[np.intp]
    """In shape (others, lanes), an index into :func:`whole_boards`."""


@cache
def whole_boards() -> Patterns:
    """Return the 6,175 patterns of a board."""
    return Patterns(BOARD_SIZE)


@cache
def flush_boards() -> list[FlushBoards]:
    """Return the boards with three, four and five cards of a suit."""
    return [_flush_boards(in_suit) for in_suit in range(FROM_BOARD, BOARD_SIZE + 1)]


def _flush_boards(in_suit: int) -> FlushBoards:
    real_ranks = choices(RANKS, in_suit)
    padded_length = packed_bits.padded_length(len(real_ranks))
    ranks = np.resize(real_ranks, (padded_length, in_suit))
    others = Patterns(BOARD_SIZE - in_suit)

    wanted_keys = others.keys[:, None] + RANK_KEYS[ranks].sum(axis=1)
    board_keys = whole_boards().keys
    by_key = board_keys.argsort()
    return FlushBoards(
        in_suit=in_suit,
        lanes=(1 << ranks).sum(axis=1),
        is_real=np.arange(padded_length) < len(real_ranks),
        triples=(1 << ranks[:, choices(in_suit, FROM_BOARD)]).sum(axis=2).T,
        others=others,
        whole_pattern=by_key[np.searchsorted(board_keys, wanted_keys, sorter=by_key)],
    )
