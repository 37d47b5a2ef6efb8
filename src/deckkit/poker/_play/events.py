"""The events of a hand of poker: a record for each thing that can happen."""

from __future__ import annotations

from typing import Literal, TypeAlias

import attrs

from deckkit.cards import Cards, from_codes
from deckkit.poker._play.actions import Call, Fold, RaiseTo


@attrs.frozen
class Posted:
    """A seat made a forced bet."""

    seat: int
    kind: Literal["ante", "blind", "bring-in", "dead blind"]
    amount: int


@attrs.frozen
class Received:
    """A seat got cards, dealt or drawn, any face up last. Only that seat's view has this event."""

    seat: int
    cards: Cards


@attrs.frozen
class Exposed:
    """A seat was dealt these cards face up, as in stud."""

    seat: int
    cards: Cards


@attrs.frozen
class Acted:
    """A seat made a decision in a round of betting."""

    seat: int
    action: Fold | Call | RaiseTo
    paid: int
    """The chips that it put in."""
    to_call: int
    """What a call would have cost."""
    pot: int
    """All the chips at stake before it."""
    all_in: bool
    street: int = attrs.field(default=0, eq=False, repr=False)
    """The round of betting, from 0."""


@attrs.frozen
class Drew:
    """A seat exchanged some cards."""

    seat: int
    count: int


@attrs.frozen
class Discarded:
    """A seat threw cards away, and got none for them."""

    seat: int
    count: int


@attrs.frozen
class BoardDealt:
    """Shared cards were dealt, such as the flop."""

    cards: Cards


@attrs.frozen
class Returned:
    """The part of a bet that no one called went back."""

    seat: int
    amount: int


@attrs.frozen
class Showed:
    """A seat turned its cards up. If ``cards`` is empty, it mucked them."""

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


Event: TypeAlias = (
    Posted | Received | Exposed | Acted | Drew | Discarded | BoardDealt | Returned | Showed | Won
)


# A hand holds its cards as codes. The event log calls these to make the events that show cards.


def received(seat: int, codes: bytes) -> Received:
    return Received(seat, from_codes(codes))


def exposed(seat: int, codes: bytes) -> Exposed:
    return Exposed(seat, from_codes(codes))


def board_dealt(codes: bytes) -> BoardDealt:
    return BoardDealt(from_codes(codes))


def showed(seat: int, codes: bytes) -> Showed:
    return Showed(seat, from_codes(codes))
