"""Counting the ways to draw some cards, in classes whose members all play alike.

If there were no flushes, only the *pattern* of ranks that is drawn would matter, such as K-K-9.
Two cards have 91 patterns, and the 2.6 million whole boards have 6,175. So each pattern is played
once, and counts for as many *ways* as the live cards can deal it.

Flushes are then put right a suit at a time, over the draws that hold enough of that suit. Such a
draw is a rank set in the suit, with a pattern for its other cards. A flush needs three of its suit
on the board, so no board is put right twice. ``card_sums`` explains keys and rank sets.

Rows lie along the last axis of every array here, so that NumPy works along a long one.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._equity.setting import Setting
from deckkit.poker._ranking import card_sums, lookup_tables
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANKS, SUITS
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.lookup_tables import USUAL_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

FROM_BOARD = 3
"""The fewest cards that a hand takes from the board. In Omaha it takes exactly these."""
PAIR = HAND_SIZE - FROM_BOARD
RANK_SETS = 2**RANKS
RANK_KEYS = np.array(card_sums.RANK_KEYS)
_KEY_BY_CODE = RANK_KEYS[np.arange(NATURAL_CARDS) // SUITS]
_RANK_BITS = (1 << np.arange(RANKS, dtype=np.uint16))[:, None]
_MOST_CARDS_FOR_BYTES = 3
"""Three cards of one pattern can be drawn in at most 64 ways, and of any in 22,100."""


def suit_the_game(setting: Setting) -> bool:
    """Whether a hand plays two cards at most, no card is wild, and a flush never does harm."""
    for evaluator in setting.evaluators:
        if evaluator.is_wild or evaluator.hand_order.avoids_flushes:
            return False
    return (setting.hand_size if setting.use is None else setting.use) == PAIR


@cache
def ranks(size: int) -> NDArray[np.intp]:
    """Return every pattern of ``size`` ranks, lowest rank first, in shape (patterns, size)."""
    patterns = [
        pattern
        for pattern in combinations_with_replacement(range(RANKS), size)
        if size <= SUITS or pattern[0] != pattern[-1]  # A pack has no five of a kind.
    ]
    return np.array(patterns, np.intp).reshape(len(patterns), size)


@cache
def keys(size: int) -> NDArray[np.intp]:
    """Return the key of each pattern."""
    sums: NDArray[np.intp] = RANK_KEYS[ranks(size)].sum(axis=1)
    return sums


def keys_of(cards: NDArray[np.integer]) -> NDArray[np.intp]:
    """Add up the keys of the ranks of cards in shape (cards, ...)."""
    sums: NDArray[np.intp] = _KEY_BY_CODE.take(cards).sum(axis=0)
    return sums


@cache
def _number_by_rank_index() -> NDArray[np.intp]:
    index = card_sums.rank_index(USUAL_SIZE)
    by_index = np.zeros(len(index.keys), np.intp)
    for size in range(BOARD_SIZE + 1):
        by_index[index(keys(size))] = np.arange(len(keys(size)))
    return by_index


def numbers(rank_keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the position of each key among the patterns of its size.

    Five cards of one rank get a number that means nothing. They can be drawn in no way.
    """
    return _number_by_rank_index().take(card_sums.rank_index(USUAL_SIZE)(rank_keys), mode="wrap")


@cache
def joined(first_size: int, second_size: int) -> NDArray[np.intp]:
    """Return the pattern that each two make together, in shape (first patterns, second)."""
    return numbers(keys(first_size)[:, None] + keys(second_size))


def rank_counts(rank_sets: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """Spread rank sets in shape (..., rows) into a 0 or a 1 for each rank: (..., ranks, rows)."""
    is_held: NDArray[np.bool_] = (rank_sets[..., None, :] & _RANK_BITS) != 0
    return is_held.view(np.uint8)


def _rank_sets_with(size: int) -> NDArray[np.uint16]:
    rank_sets: NDArray[np.uint16] = (1 << choices(RANKS, size)).sum(axis=1, dtype=np.uint16)
    return rank_sets


@cache
def _factor_rows(size: int) -> NDArray[np.intp]:
    """Return, in shape (size, patterns), the rows of binomials whose product ``ways`` needs.

    The row for taking some cards of a rank is ``count * 13 + rank``. A pattern with fewer ranks
    than cards is filled up with a count of 0, whose binomial is 1.
    """
    is_same_rank = ranks(size)[:, :, None] == ranks(size)[:, None, :]
    is_repeat = np.tril(is_same_rank, -1).any(axis=2)
    counts = np.where(is_repeat, 0, is_same_rank.sum(axis=2))
    return np.ascontiguousarray((counts * RANKS + ranks(size)).T)


def ways(size: int, live_by_rank: NDArray[np.uint8]) -> NDArray[np.unsignedinteger]:
    """Count the ways to draw each pattern, in shape (patterns, rows)."""
    rows = live_by_rank.shape[1]
    if size == 0:
        return np.ones((1, rows), np.uint8)
    if size == 1:
        return live_by_rank
    binomials = np.ones((min(size, SUITS) + 1, RANKS, rows), np.uint8)
    for count in range(1, len(binomials)):
        # Where too few are left the difference wraps round, but the binomial before it is 0.
        binomials[count] = binomials[count - 1] * (live_by_rank - (count - 1)) // count
    factors = binomials.reshape(-1, rows).take(_factor_rows(size), axis=0)
    dtype = np.uint8 if size <= _MOST_CARDS_FOR_BYTES else np.uint16
    product: NDArray[np.unsignedinteger] = np.multiply.reduce(factors, dtype=dtype)
    return product


def count_ways(
    ways: NDArray[np.unsignedinteger], size: int, marked: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Add up the ways of the marked classes of draws. Their axis is the last but one."""
    dtype = np.uint16 if size <= _MOST_CARDS_FOR_BYTES else np.uint32
    total: NDArray[np.unsignedinteger] = np.add.reduce(marked.view(np.uint8) * ways, -2, dtype)
    return total.astype(np.float64)


def class_count(size: int, least_in_suit: int) -> int:
    """Count the classes of draws that hold at least this many cards of one suit."""
    return sum(
        comb(RANKS, in_suit) * comb(RANKS + size - in_suit - 1, size - in_suit)
        for in_suit in range(max(0, least_in_suit), size + 1)
    )


class SuitedDraws(NamedTuple):
    """The draws with exactly ``in_suit`` cards of one suit: each rank set with each pattern."""

    in_suit: int
    rank_sets: NDArray[np.uint16]
    """In shape (rank sets, 1)."""
    whole_pattern: NDArray[np.intp]
    """In shape (rank sets, patterns of the other cards), the pattern of the whole draw."""


@cache
def suited_draws(size: int, in_suit: int) -> SuitedDraws:
    suited_keys = RANK_KEYS[choices(RANKS, in_suit)].sum(axis=1)
    whole_pattern = numbers(suited_keys[:, None] + keys(size - in_suit))
    return SuitedDraws(in_suit, _rank_sets_with(in_suit)[:, None], whole_pattern)


class FlushCases(NamedTuple):
    """The rows in which some draws could make a flush. A *case* is one row with one suit."""

    draws: SuitedDraws
    suits: NDArray[np.intp]
    rows: NDArray[np.intp]
    live_in_suit: NDArray[np.uint16]
    """By case, a rank set."""
    other_ways: NDArray[np.unsignedinteger]
    """In shape (patterns, cases), the ways to draw the cards that are not of the suit."""

    def ways(self) -> NDArray[np.unsignedinteger]:
        """Return shape (classes, cases), where the classes are ``draws.whole_pattern``, flat."""
        # The suit's cards can be drawn in one way or none.
        is_possible = (self.draws.rank_sets & ~self.live_in_suit) == 0
        by_class: NDArray[np.unsignedinteger] = (
            is_possible.view(np.uint8)[:, None] * self.other_ways
        )
        return by_class.reshape(-1, len(self.rows))


def flush_cases(
    size: int,
    lacking: NDArray[np.integer],
    live_by_suit: NDArray[np.uint16],
    live_by_rank: NDArray[np.uint8],
) -> Iterator[FlushCases]:
    """Yield the cases for each number of a draw's cards that may be of the suit.

    ``lacking`` is how many cards of a suit must be drawn for a flush. It has the shape
    (suits, rows), as the rank sets ``live_by_suit`` have.
    """
    for in_suit in range(max(0, int(lacking.min())), size + 1):
        suits, rows = (lacking <= in_suit).nonzero()
        live_in_suit = live_by_suit[suits, rows]
        others = ways(size - in_suit, live_by_rank.take(rows, axis=1) - rank_counts(live_in_suit))
        yield FlushCases(suited_draws(size, in_suit), suits, rows, live_in_suit, others)


@lru_cache(maxsize=16)
def unsuited_strengths(evaluator: Evaluator, use: int | None) -> NDArray[np.int16]:
    """Return what two cards make without flushes, as (patterns of a board, patterns of a pair)."""
    if use is None:
        return evaluator.unsuited(keys(BOARD_SIZE)[:, None] + keys(PAIR), BOARD_SIZE + PAIR)
    by_triple = evaluator.unsuited(keys(FROM_BOARD)[:, None] + keys(PAIR), HAND_SIZE)
    triple_keys = RANK_KEYS[ranks(BOARD_SIZE).T[choices(BOARD_SIZE, FROM_BOARD)]].sum(axis=1)
    best: NDArray[np.int16] = by_triple[numbers(triple_keys)].max(axis=0)
    return best


@cache
def _pair_rank_sets() -> NDArray[np.uint16]:
    """Return the 92 rank sets that two cards can have in a suit."""
    return np.concatenate([_rank_sets_with(size) for size in range(PAIR + 1)])


@cache
def flush_starts() -> NDArray[np.intp]:
    """By a pair's rank set, where its entries start in :func:`flush_strengths`."""
    starts = np.zeros(RANK_SETS, np.intp)
    starts[_pair_rank_sets()] = np.arange(len(_pair_rank_sets())) * RANK_SETS
    return starts


@lru_cache(maxsize=16)
def flush_strengths(evaluator: Evaluator, use: int | None) -> NDArray[np.int16]:
    """Return the best flush of two cards, or 0, at their start plus the board's rank set."""
    on_board = np.arange(RANK_SETS, dtype=np.uint16)
    suited = lookup_tables.suited_table(evaluator.hand_order)
    table = suited.take(_pair_rank_sets()[:, None] | on_board)
    if use is not None:  # Only a flush with exactly three of the board may be played.
        table[:, np.bitwise_count(on_board) != FROM_BOARD] = 0
        lookup_tables.spread_to_larger_sets(table)
    return table.reshape(-1)
