"""Which hands a player is taken to act with, in a round that is not solved."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.poker._play.actions import RaiseTo
from deckkit.poker._play.events import Acted

TRAPS = 0.2
"""How often a strong hand only checks or calls, while there are cards to come."""
_SOFTNESS = 0.06
"""How gradually, in percentiles, a habit sets in."""


class Habit(NamedTuple):
    weak: float
    """How likely an action is with a weak hand."""
    strong: float
    from_percentile: float
    """How far up the player's range the strong hands start."""

    def likelihood(self, standings: FloatArray) -> FloatArray:
        """Return how likely the action is with each hand, given its percentile in the range."""
        softness = min(_SOFTNESS, (1 - self.from_percentile) / 3)
        is_strong = (1 + np.tanh((standings - self.from_percentile) / softness / 2)) / 2
        return np.asarray(self.weak + (self.strong - self.weak) * is_strong)


_OPEN = Habit(weak=0.08, strong=1, from_percentile=0.45)
_BET = Habit(weak=0.15, strong=1, from_percentile=0.65)
_RAISE = Habit(weak=0.05, strong=1, from_percentile=0.82)
_CALL = Habit(weak=0.12, strong=1, from_percentile=0.35)
_CHECK = Habit(weak=1, strong=TRAPS, from_percentile=_BET.from_percentile)


def habit_of(acted: Acted, *, is_raised: bool) -> Habit:
    """Return the habit behind an action. The more that it puts in, the fewer hands would."""
    if not acted.paid:
        return _CHECK
    if isinstance(acted.action, RaiseTo):
        habit = _RAISE if is_raised else _BET if acted.street else _OPEN
        pots = (acted.paid - acted.to_call) / (acted.pot + acted.to_call or 1)
    else:
        habit = _CALL
        pots = acted.paid / max(acted.pot - acted.paid, acted.paid / 100)
    share = min(max(pots, 1), 100) ** -0.5
    return Habit(habit.weak * share, habit.strong, 1 - (1 - habit.from_percentile) * share)


def percentiles(scores: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the share of a range that each score beats, from 0 to 1, counting ties as half."""
    _, levels = np.unique(scores, return_inverse=True)
    at_level = np.bincount(levels, weights)
    beaten = at_level.cumsum() - at_level / 2
    shares: FloatArray = beaten[levels] / at_level.sum()
    return shares
