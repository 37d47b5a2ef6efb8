"""A player's actions, the phases of a round and the outcomes of a hand."""

from __future__ import annotations

from enum import StrEnum

from deckkit._support.checks import quote
from deckkit.errors import IllegalActionError


class Action(StrEnum):
    """What a player can do. ``DECLINE`` turns down insurance or an early surrender.

    After a double, ``SURRENDER`` is the rescue of :attr:`Rules.double_rescue`.
    """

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
    "h": Action.HIT,
    "s": Action.STAND,
    "d": Action.DOUBLE,
    "p": Action.SPLIT,
    "r": Action.SURRENDER,
    "i": Action.INSURE,
    "n": Action.DECLINE,
    "stay": Action.STAND,
    "double down": Action.DOUBLE,
    "free double": Action.DOUBLE,
    "free split": Action.SPLIT,
    "redouble": Action.DOUBLE,
    "rescue": Action.SURRENDER,
    "insurance": Action.INSURE,
    "no": Action.DECLINE,
}


def read_action(text: object) -> Action | None:
    """Return the action that some text names, or ``None``."""
    if not isinstance(text, str):
        return None
    action = _SPELLINGS.get(text)  # Bots give exact spellings, which need no tidying.
    if action is None:
        action = _SPELLINGS.get(" ".join(text.lower().split()))
    return action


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
