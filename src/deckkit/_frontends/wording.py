"""Sentences about any game, in a form that the terminal and the browser each show their own way.

A card in a sentence is its character from Unicode's Playing Cards block. The values that are worded
may be a user's own, so all their text is made safe to show.
"""

import inspect
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Literal, NamedTuple

from deckkit._core.catalog import GameEntry
from deckkit._core.saves._kinds import record_fields
from deckkit.cards import Card, Cards, Rank, Suit

FACE_DOWN = "\N{PLAYING CARD BACK}"

_COLLECTIONS = (tuple, list, set, frozenset)
_SEAT_FIELDS = ("seat", "player", "dealer")
# Unicode's categories for control characters, surrogates, and line and paragraph breaks.
_UNPRINTABLE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_CARD = r"\b[2-9TJQKA][cdhs]\b"
_SURELY_CARDS = re.compile(rf"\b[2-9TJQK][cdh]\b|{_CARD} {_CARD}|\({_CARD}\)")
"""Alone, "As" and "8s" may well be words."""


class Line(NamedTuple):
    """One thing that happened."""

    text: str
    tone: Literal["plain", "minor", "major", "win"] = "plain"
    cards: Sequence[Card | None] = ()
    """Cards to follow the text, which are worth drawing where there is room."""


def printable(text: str) -> str:
    """Replace whatever could move the cursor, recolour the screen or reorder a line."""
    if text.isprintable():
        return text
    return "".join(letter if _is_printable(letter) else "?" for letter in text)


def _is_printable(letter: str) -> bool:
    if unicodedata.category(letter) in _UNPRINTABLE_CATEGORIES:
        return False
    return unicodedata.bidirectional(letter) not in _DIRECTION_CONTROLS


def written(cards: Iterable[Card | None]) -> str:
    """Write cards for a sentence. ``None`` is one that lies face down."""
    return "".join(FACE_DOWN if card is None else card.unicode for card in cards)


def with_cards_marked(text: str) -> str:
    """Rewrite a game's own text, so that cards such as ``7h`` are shown as cards."""
    text = printable(text)
    if not _SURELY_CARDS.search(text):
        return text
    return re.sub(_CARD, lambda found: Card(found[0]).unicode, text)


def has_own_text(value: object) -> bool:
    """Whether a value's ``str`` is written for people, and is not only its ``repr``."""
    if isinstance(value, Enum | bool):
        return False
    return isinstance(value, int | float) or type(value).__str__ is not object.__str__


def as_words(name: str) -> str:
    """Turn a name such as ``TrumpsNamed`` or ``NO_TRUMPS`` into words in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("_", " ")
    return printable(spaced.strip().lower())


def how_to_play(entry: GameEntry, rules: object) -> str:
    """Say how a game is played and what scores: by default, in the prose of its docstring."""
    if entry.how_to_play:
        return entry.how_to_play(rules)
    prose = inspect.cleandoc(entry.game_class.__doc__ or "").split(">>>")[0].strip()
    return "\n\n".join(printable(" ".join(one.split())) for one in prose.split("\n\n"))


def _fields_of(value: object) -> dict[str, object] | None:
    """Return the fields of an attrs record, a dataclass or a named tuple; otherwise ``None``."""
    fields = record_fields(type(value))
    return None if fields is None else {one.name: getattr(value, one.name) for one in fields}


class Wording:
    """Writes any value with its cards as cards, and its seats by name."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self.names = names

    def event(self, event: object) -> Line:
        """Write an event as a line: ``Promised(seat=1, count=2)`` is ``West: promised 2.``"""
        fields = _fields_of(event)
        if fields is None or has_own_text(event):
            return Line(self.value(event))
        kind = as_words(type(event).__name__)
        actor = self._name_of(fields.get("seat"))
        if actor is None:
            return Line(f"{self._record(kind.capitalize(), fields)}.")
        del fields["seat"]
        return Line(f"{actor}: {self._record(kind, fields)}.")

    def value(self, value: object) -> str:
        """Write an action, a card of a game's own pack, or a part of an event."""
        if isinstance(value, Card):
            return value.unicode
        if isinstance(value, Cards):
            return written(value)
        if isinstance(value, Suit | Rank):
            return value.label
        if isinstance(value, Enum):
            return as_words(str(value.name))
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None:
            return "none"
        if has_own_text(value):
            return printable(str(value))
        if (fields := _fields_of(value)) is not None:
            return self._record(as_words(type(value).__name__), fields)
        if isinstance(value, Mapping):
            return ", ".join(": ".join(map(self.value, pair)) for pair in value.items())
        if isinstance(value, _COLLECTIONS):
            return ", ".join(map(self.value, value))
        is_bare_object = type(value).__repr__ is object.__repr__
        return as_words(type(value).__name__) if is_bare_object else printable(repr(value))

    def card(self, card: object) -> str:
        """Write a card or an item of a game's own pack. ``None`` is one that lies face down."""
        return FACE_DOWN if card is None else self.value(card)

    def cards(self, cards: Sequence[object]) -> str:
        """Write several cards, with commas if they are a game's own."""
        return ("" if are_playing_cards(cards) else ", ").join(map(self.card, cards))

    def _record(self, kind: str, fields: Mapping[str, object]) -> str:
        """Write a record's kind and then its fields. A field that is alone needs no name."""
        values = {name: self._field(name, value) for name, value in fields.items()}
        if len(values) <= 1:
            return " ".join([kind, *values.values()])
        named = "; ".join(f"{as_words(name)} {text}" for name, text in values.items())
        return f"{kind} ({named})"

    def _field(self, name: str, value: object) -> str:
        """Write a field's value, as a player's name if the field is called a seat."""
        is_a_seat = name.rpartition("_")[-1] in _SEAT_FIELDS
        player = self._name_of(value) if is_a_seat else None
        return self.value(value) if player is None else player

    def _name_of(self, seat: object) -> str | None:
        return self.names.get(seat) if type(seat) is int else None


def are_playing_cards(cards: Iterable[object]) -> bool:
    """Whether each is a ``Card`` or lies face down."""
    return all(card is None or isinstance(card, Card) for card in cards)
