"""Who wins a pot, which may be split between the best high hand and the best low hand.

The best high hand takes the pot. If the game has a low ranking and someone's low qualifies, the
best low takes half of it. Players who tie for the pot, or for a half, share it equally. A low that
does not qualify has strength 0.

For many showdowns at once, give an array of strengths for each ranking, with the players along
the first axis. Of these two showdowns, only the first has a low::

    high = np.array([[900, 900], [500, 500]], np.int16)
    low = np.array([[0, 0], [12, 0]], np.int16)
    shares(half_winners([high, low]))          # [[0.5, 1.0], [0.5, 0.0]]
    first_share_against_each([high, low])      # [[0.5, 0.5], [0.5, 1.0]]

For one pot at a table, give the players who contend for it and their strengths::

    pot_winners([0, 1], high={0: 900, 1: 500}, low={0: 0, 1: 12})    # [[0], [1]]
    pot_winners([0, 1], high={0: 900, 1: 500}, low={})               # [[0]]
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Strengths: TypeAlias = "Sequence[NDArray[np.int16]]"
"""The players' high strengths and then, if the game has a low ranking, their low strengths."""
Halves: TypeAlias = "list[NDArray[np.bool_]]"
"""Who takes the high half and who the low half; with no low ranking, just who takes the pot."""


def half_winners(strengths: Strengths) -> Halves:
    """Mark the winners of the pot or, given low strengths too, of each half."""
    high = strengths[0]
    wins_high = high == high.max(axis=0)
    if len(strengths) == 1:
        return [wins_high]
    low = strengths[1]
    best_low = low.max(axis=0)
    # Where no low qualifies, every low ties at 0, and the high hands decide this half too.
    may_win_low = wins_high | (best_low > 0)
    return [wins_high, may_win_low & (low == best_low)]


def pot_winners(
    contenders: Sequence[int], high: Mapping[int, int], low: Mapping[int, int]
) -> list[list[int]]:
    """List the winners of one pot: one list if it is paid whole, or else high and then low.

    Each list keeps the order of ``contenders``. A player with no entry has strength 0.
    """
    highs = [high.get(player, 0) for player in contenders]
    if low and any(low.get(player) for player in contenders):
        lows = [low.get(player, 0) for player in contenders]
        halves = half_winners([np.array(highs), np.array(lows)])
        return [[contenders[index] for index in won.nonzero()[0].tolist()] for won in halves]
    # Most pots have no low to split off, and NumPy's cost per call would slow the table.
    best = max(highs)
    return [[player for player in contenders if high.get(player, 0) == best]]


def winner_count(won: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Count the marked players of each showdown. Adding bytes is quicker than ``won.sum``."""
    count: NDArray[np.uint8] = np.add.reduce(won.view(np.uint8), axis=0, dtype=np.uint8)
    return count


def is_split(halves: Halves) -> NDArray[np.bool_]:
    """Mark the showdowns in which more than one player is paid."""
    return winner_count(halves[0] | halves[-1]) > 1


def shares(halves: Halves) -> NDArray[np.float64]:
    """Return the share of each pot that goes to each player."""
    parts = [won / (winner_count(won) * float(len(halves))) for won in halves]
    total: NDArray[np.float64] = sum(parts[1:], parts[0])
    return total


def first_share_against_each(strengths: Strengths) -> NDArray[np.float64]:
    """Return the first player's share of a pot played heads-up against each player in turn."""
    heads_up = []
    for table in strengths:
        both = np.empty((2, *table.shape), table.dtype)
        both[0] = table[0]
        both[1] = table
        heads_up.append(both)
    halves = half_winners(heads_up)
    # Each half is two portions: both for a win, one for a tie. Counting them in bytes is several
    # times quicker than dividing, as shares() does.
    portions = np.zeros(strengths[0].shape, np.uint8)
    for first_wins, other_wins in halves:
        portions += first_wins.view(np.uint8)
        portions += (~other_wins).view(np.uint8)
    return np.multiply(portions, 1 / (2 * len(halves)), dtype=np.float64)
