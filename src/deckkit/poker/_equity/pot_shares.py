"""Totalling each player's *figures* over many boards: equity, wins, ties and categories.

Arrays of strengths have the players along their first axis and the boards along their last.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.hand_order import HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

EQUITY, WIN, TIE, CATEGORIES = range(4)
"""The columns of a player's figures. With detail, one for each category starts at CATEGORIES."""

CountBoards: TypeAlias = "Callable[[NDArray[np.bool_]], NDArray[np.float64]]"
"""Counts the marked boards. The caller supplies it, since it knows which boards are possible and
how many real boards each one stands for."""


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
