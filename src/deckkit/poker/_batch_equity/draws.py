"""Counting the ways to draw some cards, in classes whose members all play alike.

This is the idea of ``exact_preflop``, for any number of cards and many rows at once. If there were
no flushes, only the *pattern* of ranks that is drawn would matter: two cards have 91. Flushes are
then put right a suit at a time, over the draws that hold enough of that suit. Such a draw is a
*lane* of ranks in the suit, with a pattern for its other cards.

The rows lie along the last axis of every array, so that NumPy always works along a long one.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from math import comb
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.poker._equity.board_patterns import RANK_KEYS, Patterns
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANKS, SUITS
from deckkit.poker._ranking.evaluator import choices
from deckkit.poker._ranking.lookup_tables import USUAL_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

LANES = 2**RANKS
_MASKS = np.array(card_sums.CARD_MASKS, np.uint64)
_KEYS = RANK_KEYS[np.arange(NATURAL_CARDS) // SUITS]
_RANK_BITS = (1 << np.arange(RANKS, dtype=np.uint16))[:, None]
_MOST_CARDS_FOR_BYTES = 3
"""Three cards of one pattern can be drawn in at most 64 ways, and of any in 22,100."""

patterns = cache(Patterns)


@cache
def _number_by_rank_index() -> NDArray[np.intp]:
    index = card_sums.rank_index(USUAL_SIZE)
    numbers = np.zeros(len(index.keys), np.intp)
    for size in range(BOARD_SIZE + 1):
        keys = patterns(size).keys
        numbers[index(keys)] = np.arange(len(keys))
    return numbers


def pattern_numbers(keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the place of each key among the patterns of its size.

    Five cards of one rank get a number that means nothing. They can be drawn in no way.
    """
    return _number_by_rank_index().take(card_sums.rank_index(USUAL_SIZE)(keys), mode="wrap")


@cache
def joined(first_size: int, second_size: int) -> NDArray[np.intp]:
    """Return the pattern that each two make together, in shape (first patterns, second)."""
    return pattern_numbers(patterns(first_size).keys[:, None] + patterns(second_size).keys)


def keys_of(cards: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Add up the keys of the ranks of cards in shape (cards, ...)."""
    keys: NDArray[np.intp] = _KEYS.take(cards).sum(axis=0)
    return keys


def lanes_of(cards: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Return the lanes of cards in shape (cards, ...), as (suits, ...)."""
    lanes = card_sums.lanes(_MASKS.take(cards).sum(axis=0).reshape(-1))
    return np.ascontiguousarray(lanes).reshape(SUITS, *cards.shape[1:])


def counts_of(lanes: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """Spread lanes in shape (..., rows) into a 0 or a 1 for each rank, as (..., ranks, rows)."""
    is_held: NDArray[np.bool_] = (lanes[..., None, :] & _RANK_BITS) != 0
    return is_held.view(np.uint8)


def lanes_with(size: int) -> NDArray[np.uint16]:
    """Return every lane of ``size`` ranks."""
    lanes: NDArray[np.uint16] = (1 << choices(RANKS, size)).sum(axis=1, dtype=np.uint16)
    return lanes


@cache
def _factor_rows(size: int) -> NDArray[np.intp]:
    """Return, in shape (size, patterns), the rows of binomials whose product ``ways`` needs.

    The row for taking some cards of a rank is ``count * 13 + rank``. A pattern with fewer ranks
    than cards is filled up with a count of 0, whose binomial is 1.
    """
    ranks = patterns(size).ranks
    is_same_rank = ranks[:, :, None] == ranks[:, None, :]
    is_repeat = np.tril(is_same_rank, -1).any(axis=2)
    counts = np.where(is_repeat, 0, is_same_rank.sum(axis=2))
    return np.ascontiguousarray((counts * RANKS + ranks).T)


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
    """The draws that hold exactly ``in_suit`` cards of one suit: each lane with each pattern."""

    in_suit: int
    lanes: NDArray[np.uint16]
    """In shape (lanes, 1)."""
    whole_pattern: NDArray[np.intp]
    """In shape (lanes, patterns of the other cards), the pattern of the whole draw."""


@cache
def suited_draws(size: int, in_suit: int) -> SuitedDraws:
    lane_keys = RANK_KEYS[choices(RANKS, in_suit)].sum(axis=1)
    whole_pattern = pattern_numbers(lane_keys[:, None] + patterns(size - in_suit).keys)
    return SuitedDraws(in_suit, lanes_with(in_suit)[:, None], whole_pattern)


class FlushCases(NamedTuple):
    """The rows, each with a suit, in which some draws could make a flush."""

    draws: SuitedDraws
    suits: NDArray[np.intp]
    rows: NDArray[np.intp]
    ways: NDArray[np.unsignedinteger]
    """In shape (classes, cases), where the classes are ``draws.whole_pattern`` made flat."""


def flush_cases(
    size: int,
    lacking: NDArray[np.integer],
    live_lanes: NDArray[np.uint16],
    live_by_rank: NDArray[np.uint8],
) -> Iterator[FlushCases]:
    """Yield the cases for each number of a draw's cards that may be of the suit.

    ``lacking`` is how many cards of a suit must be drawn for a flush. It has the shape
    (suits, rows), as ``live_lanes`` has.
    """
    for in_suit in range(max(0, int(lacking.min())), size + 1):
        suits, rows = (lacking <= in_suit).nonzero()
        draws = suited_draws(size, in_suit)
        live_lane = live_lanes[suits, rows]
        # The suit's cards can be drawn in one way or none, and the other cards in many.
        is_possible = (draws.lanes & ~live_lane) == 0
        others = ways(size - in_suit, live_by_rank.take(rows, axis=1) - counts_of(live_lane))
        by_class = is_possible.view(np.uint8)[:, None] * others
        yield FlushCases(draws, suits, rows, by_class.reshape(-1, len(rows)))
