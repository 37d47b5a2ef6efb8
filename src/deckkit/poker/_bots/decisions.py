"""What the computer player answers, and the styles in which it plays."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

import attrs

from deckkit.poker._play.actions import Action

Style: TypeAlias = Literal["balanced", "tight", "loose", "aggressive"]
Reason: TypeAlias = Literal["value", "bluff", "call", "check", "fold", "draw"]


class Leanings(NamedTuple):
    """How a style departs from balanced play."""

    bet_margin: float
    """How much less it likes to bet, as a chance of being ahead."""
    call_margin: float
    """How much less it likes to call, as equity."""
    bluffing: float
    """Multiplies the share of hands that bluff by rule of thumb."""


STYLES = {
    "balanced": Leanings(bet_margin=0, call_margin=0, bluffing=1),
    "tight": Leanings(bet_margin=0.05, call_margin=0.04, bluffing=0.6),
    "loose": Leanings(bet_margin=-0.03, call_margin=-0.05, bluffing=1),
    "aggressive": Leanings(bet_margin=-0.08, call_margin=0, bluffing=1.3),
}


@attrs.frozen
class Decision:
    """An action that an :class:`Opponent` chose, and why."""

    action: Action
    reason: Reason
    """A ``"bluff"`` before the last round of betting is a semi-bluff."""
    equity: float
    """The bot's estimate of its equity, against the ranges that the betting suggests."""
