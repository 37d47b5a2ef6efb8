"""What happens in a hand of poker."""

from __future__ import annotations

from typing import Literal, TypeAlias

import attrs

from deckkit.cards import Cards
from deckkit.poker._play.actions import Call, Fold, RaiseTo


@attrs.frozen
class Posted:
    """A forced bet."""

    seat: int
    kind: Literal["ante", "blind"]
    amount: int


@attrs.frozen
class Received:
    """Hole cards, dealt or drawn. Only that seat's view has this event."""

    seat: int
    cards: Cards


@attrs.frozen
class Acted:
    """A decision in a round of betting."""

    seat: int
    action: Fold | Call | RaiseTo
    paid: int
    """The chips that it put in."""
    to_call: int
    """What a call would have cost."""
    pot: int
    """All the chips at stake before it."""
    all_in: bool


@attrs.frozen
class Drew:
    """A seat exchanged some cards."""

    seat: int
    count: int


@attrs.frozen
class BoardDealt:
    """The flop, turn or river."""

    cards: Cards


@attrs.frozen
class Returned:
    """The part of a bet that no one called went back."""

    seat: int
    amount: int


@attrs.frozen
class Showed:
    """A seat turned its cards up, or with none, mucked them."""

    seat: int
    cards: Cards


@attrs.frozen
class Won:
    """A seat took a pot, or a part of one."""

    seat: int
    amount: int
    pot: int
    """0 for the main pot, then each side pot."""
    low: bool
    """Whether it was the low half."""


Event: TypeAlias = Posted | Received | Acted | Drew | BoardDealt | Returned | Showed | Won
