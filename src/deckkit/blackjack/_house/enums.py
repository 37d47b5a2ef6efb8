"""The words of the game."""

from __future__ import annotations

from enum import StrEnum

from deckkit._support.checks import quote
from deckkit.errors import IllegalActionError


class Action(StrEnum):
    """What a player can do. ``DECLINE`` turns down insurance or an early surrender."""

    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"

    @staticmethod
    def parse(text: str) -> Action:
        """Read a word or its letter (h, s, d, p, r, i, n) in any case; ``"stay"`` is a stand."""
        action = read_action(text)
        if action is None:
            raise IllegalActionError(f"{quote(text)} is not a blackjack action")
        return action

    def __repr__(self) -> str:
        return f"Action.{self.name}"


_SPELLINGS = {
    **{action.value: action for action in Action},
    **dict(zip("hsdprin", Action, strict=True)),
    "stay": Action.STAND,
    "double down": Action.DOUBLE,
    "insurance": Action.INSURE,
    "no": Action.DECLINE,
}


def read_action(text: object) -> Action | None:
    if not isinstance(text, str):
        return None
    return _SPELLINGS.get(text) or _SPELLINGS.get(" ".join(text.lower().split()))


class Phase(StrEnum):
    """Which kind of decision is pending."""

    EARLY_SURRENDER = "early surrender"
    INSURANCE = "insurance"
    PLAY = "play"
    OVER = "over"


class Outcome(StrEnum):
    """How a hand ended. ``VOID`` means that the cards ran out and the bet went back."""

    BLACKJACK = "blackjack"
    WIN = "win"
    CHARLIE = "charlie"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"
    VOID = "void"

    def __repr__(self) -> str:
        return f"Outcome.{self.name}"
