"""Totalling each player's *figures* over many boards: equity, wins, ties and categories.

Arrays of strengths have the players along their first axis and the boards along their last.
Where only some boards are allowed, they are counted in bits, packed 64 to a word.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.hand_order import Category, HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

EQUITY, WIN, TIE, CATEGORIES = range(4)
"""The columns of a player's figures. With detail, one for each category starts at CATEGORIES."""
STDERR = CATEGORIES
"""A sampled batch has no detail, and has the standard error of the equity there instead."""
PARTS_OF_A_POT = 5040
"""Up to ten winners can share these evenly, and half of them too."""
WORD_BITS = 64
_LONG_ROW = 2**12

Figures: TypeAlias = "NDArray[np.float64]"
"""In shape (players, spots or match-ups, figures)."""
CountBoards: TypeAlias = "Callable[[NDArray[np.bool_]], NDArray[np.float64]]"
"""Counts the marked boards. The caller supplies it, since it knows which boards are possible and
how many real boards each one stands for."""


class Answer(NamedTuple):
    """The answer for one spot, however it was found."""

    figures: NDArray[np.float64]
    """In shape (players, figures), as chances."""
    stderr: NDArray[np.float64]
    by_holding: dict[int, NDArray[np.float64]]
    """With detail, two rows for each player: each holding's weight, and its weighted shares."""


def figures(
    strengths: high_low.Strengths,
    count_boards: CountBoards,
    all_boards: float | NDArray[np.float64],
    hand_order: HandOrder | None,
) -> NDArray[np.float64]:
    """Return the players' figures along a new last axis, summed over the boards.

    ``all_boards`` is what ``count_boards`` gives if every board is marked. The categories are
    counted only if there is a ``hand_order`` to tell them by.
    """
    high = strengths[0]
    if len(strengths) == 1 and len(high) == 2:
        columns = _heads_up_figures(high, count_boards, all_boards)
    else:
        columns = _figures_of_any_pot(strengths, count_boards)
    if hand_order is not None:
        columns += by_category(high, count_boards, hand_order)
    return np.stack(columns, axis=-1)


def _heads_up_figures(
    strengths: NDArray[np.int16], count_boards: CountBoards, all_boards: float | NDArray[np.float64]
) -> list[NDArray[np.float64]]:
    """Compare two players once: the second wins whatever the first neither wins nor ties."""
    first, second = strengths[:1], strengths[1:]
    first_wins = count_boards(first > second)
    ties = count_boards(first == second)
    win = np.concatenate([first_wins, all_boards - first_wins - ties])
    tie = ties.repeat(2, axis=0)
    return [win + tie / 2, win, tie]


def _figures_of_any_pot(
    strengths: high_low.Strengths, count_boards: CountBoards
) -> list[NDArray[np.float64]]:
    halves = high_low.half_winners(strengths)
    # Boards can only be counted, so those with one winner, two winners and so on go separately.
    equity = np.zeros(())
    for won in halves:
        winner_count = high_low.winner_count(won)
        for sharing in range(1, int(winner_count.max()) + 1):
            boards = count_boards(won & (winner_count == sharing))
            equity = equity + boards / (sharing * len(halves))
    is_paid = halves[0] | halves[-1]
    win = count_boards(is_paid & ~high_low.is_split(halves))
    return [equity, win, count_boards(is_paid) - win]


def by_category(
    strengths: NDArray[np.int16], count_boards: CountBoards, hand_order: HandOrder
) -> list[NDArray[np.float64]]:
    """Count, for each category, the boards on which each player ends with it."""
    categories = hand_order.category_array.take(strengths, mode="clip")
    return [count_boards(categories == category) for category in Category]


def count(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Count the marked items along the last axis."""
    *shape, length = marked.shape
    if length >= _LONG_ROW:  # count_nonzero is the quickest, but only without an axis.
        counts = [np.count_nonzero(row) for row in marked.reshape(-1, length)]
        return np.array(counts, np.float64).reshape(shape)
    totals: NDArray[np.uint16] = np.add.reduce(marked.view(np.uint8), axis=-1, dtype=np.uint16)
    return totals.astype(np.float64)


def padded_length(length: int) -> int:
    """Round a row's length up to fill whole words."""
    words = (length + WORD_BITS - 1) // WORD_BITS
    return words * WORD_BITS


def pack(marked: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack the last axis, which must have a padded length, into words."""
    return np.packbits(marked.reshape(-1)).view(np.uint64).reshape(*marked.shape[:-1], -1)


def count_bits(packed: NDArray[np.uint64]) -> NDArray[np.float64]:
    """Count the ones in each row of words."""
    # A matrix product adds up a short axis faster than a sum does.
    total: NDArray[np.float64] = np.bitwise_count(packed) @ np.ones(packed.shape[-1])
    return total


def count_allowed(allowed: NDArray[np.uint64], marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Count the items in each row that are marked and also allowed."""
    return count_bits(pack(marked) & allowed)
