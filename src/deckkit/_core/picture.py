"""A picture of the table: all that a front end needs in order to draw any game from a view."""

from __future__ import annotations

from typing import Literal, TypeAlias

import attrs

from deckkit._core.saves._kinds import record_fields
from deckkit.cards import Card, Cards

Layout: TypeAlias = Literal["fan", "stack", "column", "trick"]


@attrs.frozen
class Area:
    """A place on the table where cards lie."""

    name: str
    """What players call it, such as ``"hand"`` or ``"column 3"``."""
    cards: tuple[object, ...]
    """Left to right, or bottom first. ``None`` is a card that the viewer does not know."""
    seat: int | None = None
    """Whose it is; ``None`` for the middle of the table."""
    layout: Layout = "fan"
    """Side by side; squared up so that only the last shows; overlapping downwards; or played to
    the middle of the table, on the side of its seat."""
    note: str = ""
    """What to say under the cards, such as the hand that they make."""
    is_marked: bool = False
    """Whether it stands out among its like, as the hand in play does, or the winning card."""


@attrs.frozen
class Fact:
    """Something that players can see besides the cards, such as the trumps or a score."""

    name: str
    text: str
    """Empty if the name says it all, as ``"dealer"`` does of a seat."""
    seat: int | None = None
    """Whom it is about; ``None`` for the whole table."""


@attrs.frozen
class Choice:
    """An action that the viewer may take."""

    text: str
    """What the game's ``play`` accepts for it."""
    cards: tuple[object, ...] = ()
    """The cards that it concerns, which a person would point at to choose it."""
    amounts: tuple[int, int] | None = None
    """For an action of many sizes, such as a raise: the least and the most to follow the text."""
    to: str | None = None
    """The name of the area that the cards go to, if the player picks it."""
    area: str | None = None
    """The name of an area that a person would point at to choose it, such as the stock."""


@attrs.frozen
class Picture:
    """What one seat sees of the table, in the same form for every game.

    >>> from deckkit import tricks
    >>> game = tricks.Euchre(rng=1)
    >>> game.deal()
    >>> picture = game.view(0).picture()
    >>> [choice.text for choice in picture.choices]
    ['pass', 'hearts', 'hearts alone']
    """

    seat: int | None
    """Whose picture this is; ``None`` for a spectator."""
    turn: int | None
    areas: tuple[Area, ...]
    facts: tuple[Fact, ...]
    choices: tuple[Choice, ...]
    """Empty unless it is this seat's turn."""


def cards_in(value: object) -> list[Card]:
    """Return the cards that a value holds: in itself, its items or its fields."""
    if isinstance(value, Card):
        return [value]
    if (fields := record_fields(type(value))) is not None:
        value = [getattr(value, field.name) for field in fields]
    if isinstance(value, Cards | tuple | list | set | frozenset):
        return [card for item in value for card in cards_in(item)]
    return []
