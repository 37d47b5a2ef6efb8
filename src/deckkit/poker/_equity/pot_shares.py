"""Who gets what share of a pot, over arrays of showdowns with players along the first axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluate_batch import best_of
from deckkit.poker._ranking.hand_order import HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

EQUITY, WIN, TIE, CATEGORIES = range(4)
"""Columns of a player's figures; the categories come only with detail."""


def half_winners(strengths: Sequence[NDArray[np.int16]]) -> list[NDArray[np.bool_]]:
    """Mark the winners of the pot or, given low strengths too, of each half."""
    high, *low = strengths
    main = high == high.max(axis=0)  # If the only ranking has no qualifier, everyone shares.
    return [main, *(best | (main & ~best.any(axis=0)) for best in map(best_of, low))]


def _how_many(won: NDArray[np.bool_]) -> NDArray[np.uint8]:
    count: NDArray[np.uint8] = np.add.reduce(won.view(np.uint8), axis=0, dtype=np.uint8)
    return count


def is_split(halves: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
    return _how_many(halves[0] | halves[-1]) > 1


def shares(halves: list[NDArray[np.bool_]]) -> NDArray[np.float64]:
    parts = [won / (_how_many(won) * float(len(halves))) for won in halves]
    return parts[0] if len(parts) == 1 else parts[0] + parts[1]


def figures(
    strengths: Sequence[NDArray[np.int16]],
    measure: Callable[[NDArray[np.bool_]], NDArray[np.float64]],
    total: float | NDArray[np.float64],
    hand_order: HandOrder | None,
) -> NDArray[np.float64]:
    """Return the players' figures along a new last axis.

    ``measure`` adds up over the boards, and ``total`` is what it gives for all of them.
    """
    if len(strengths) == 1 and len(strengths[0]) == 2:  # Heads-up takes half the comparisons.
        one, other = strengths[0][:1], strengths[0][1:]
        ahead, tie = measure(one > other), measure(one == other)
        win, tie = np.concatenate([ahead, total - ahead - tie]), tie.repeat(2, axis=0)
        columns = [win + tie / 2, win, tie]
    else:
        halves = half_winners(strengths)
        equity = np.zeros(())
        for won in halves:
            count = _how_many(won)
            for size in range(1, int(count.max()) + 1):
                equity = equity + measure(won & (count == size)) / (size * len(halves))
        paid = halves[0] | halves[-1]
        win = measure(paid & ~is_split(halves))
        columns = [equity, win, measure(paid) - win]
    if hand_order is not None:
        columns += by_category(strengths[0], measure, hand_order)
    return np.stack(columns, axis=-1)


def by_category(
    strengths: NDArray[np.int16],
    measure: Callable[[NDArray[np.bool_]], NDArray[np.float64]],
    hand_order: HandOrder,
) -> list[NDArray[np.float64]]:
    kinds = hand_order.category_array.take(strengths, mode="clip")
    return [measure(kinds == category) for category in Category]
