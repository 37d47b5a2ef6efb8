"""Readable text for the events and actions of a game that the terminal has never seen.

They are a user's own values, so all their text is made safe to print.
"""

import re
from collections.abc import Iterable, Mapping
from enum import Enum

from rich.text import Text

from deckkit._core.saves._kinds import record_fields
from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.cli.shared.terminal import Terminal, printable

_COLLECTIONS = (tuple, list, set, frozenset)
_SEAT_FIELDS = ("seat", "player", "dealer")


def fields_of(value: object) -> dict[str, object] | None:
    """Return the fields of an attrs record, a dataclass or a named tuple; otherwise ``None``."""
    fields = record_fields(type(value))
    return None if fields is None else {one.name: getattr(value, one.name) for one in fields}


def has_own_text(value: object) -> bool:
    """Whether a value's ``str`` is written for people, and is not only its ``repr``."""
    if isinstance(value, Enum | bool):
        return False
    return isinstance(value, int | float) or type(value).__str__ is not object.__str__


def as_words(name: str) -> str:
    """Turn a name such as ``TrumpsNamed`` or ``NO_TRUMPS`` into words in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("_", " ")
    return printable(spaced.strip().lower())


class Wording:
    """Writes any value with its cards as cards, and its seats by name."""

    def __init__(self, terminal: Terminal, names: Mapping[int, str]) -> None:
        self.terminal = terminal
        self.names = names

    def event(self, event: object) -> Text:
        """Write an event as a line: ``Promised(seat=1, count=2)`` is ``West: promised 2.``"""
        fields = fields_of(event)
        if fields is None or has_own_text(event):
            return self.value(event)
        kind = as_words(type(event).__name__)
        actor = self._name_of(fields.get("seat"))
        if actor is None:
            return Text.assemble(self._record(kind.capitalize(), fields), ".")
        del fields["seat"]
        return Text.assemble(f"{actor}: ", self._record(kind, fields), ".")

    def value(self, value: object) -> Text:
        """Write an action, or a part of an event."""
        if isinstance(value, Card | Cards):
            return self.terminal.cards(Cards(value))
        if isinstance(value, Suit | Rank):
            return Text(value.label)
        if isinstance(value, Enum):
            return Text(as_words(str(value.name)))
        if isinstance(value, bool):
            return Text("yes" if value else "no")
        if value is None:
            return Text("none")
        if has_own_text(value):
            return Text(printable(str(value)))
        if (fields := fields_of(value)) is not None:
            return self._record(as_words(type(value).__name__), fields)
        if isinstance(value, Mapping):
            pairs = (Text(": ").join(map(self.value, pair)) for pair in value.items())
            return Text(", ").join(pairs)
        if isinstance(value, _COLLECTIONS):
            return Text(", ").join(map(self.value, value))
        is_bare_object = type(value).__repr__ is object.__repr__
        return Text(as_words(type(value).__name__) if is_bare_object else printable(repr(value)))

    def card(self, card: object) -> Text:
        """Write a card or an item of a game's own pack. ``None`` is one that lies face down."""
        return self.terminal.cards([None]) if card is None else self.value(card)

    def gap_between(self, cards: Iterable[object]) -> Text:
        """Return what parts these cards on a line: a comma, if they are written as words."""
        are_short = all(card is None or isinstance(card, Card) for card in cards)
        return Text(" " if are_short and not self.terminal.text_suits else ", ")

    def _record(self, kind: str, fields: Mapping[str, object]) -> Text:
        """Write a record's kind and then its fields. A field that is alone needs no name."""
        values = {name: self.field(name, value) for name, value in fields.items()}
        if len(values) <= 1:
            return Text(" ").join([Text(kind), *values.values()])
        named = (Text.assemble(f"{as_words(name)} ", text) for name, text in values.items())
        return Text.assemble(f"{kind} (", Text("; ").join(named), ")")

    def field(self, name: str, value: object) -> Text:
        """Write a field's value, as a player's name if the field is called a seat."""
        is_a_seat = name.rpartition("_")[-1] in _SEAT_FIELDS
        player = self._name_of(value) if is_a_seat else None
        return self.value(value) if player is None else Text(player)

    def _name_of(self, seat: object) -> str | None:
        return self.names.get(seat) if type(seat) is int else None
