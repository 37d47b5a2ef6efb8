"""Views, events and actions as plain data, for a web page or a log. Nothing reads it back."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from deckkit._base_deck import BaseDeck
from deckkit._core.saves._kinds import kind_of_class, record_fields, saves_itself
from deckkit._core.saves._to_json import MOST_DEPTH
from deckkit._support.checks import as_sequence, quote
from deckkit.cards import Card, Cards
from deckkit.errors import ArgumentError
from deckkit.pile import Pile
from deckkit.randomness import RandomStream

Plain: TypeAlias = "dict[str, Plain] | list[Plain] | str | int | float | bool | None"


def to_plain(value: object) -> Plain:
    """Turn a view, an event, an action or rules into dicts, lists, text and numbers.

    The result is ready for ``json.dumps``. A record becomes a dict of its fields with its class
    under ``"type"``, and an action also has the ``"text"`` that ``play`` takes. A card is its text,
    and a pile leaves out its face-down cards. A game or a deck is refused, since it holds secrets.

    >>> from deckkit import Cards, poker, to_plain
    >>> to_plain(poker.RaiseTo(6))
    {'type': 'RaiseTo', 'text': 'raise to 6', 'amount': 6}
    >>> to_plain(poker.BoardDealt(Cards("Kh 7h 2c")))
    {'type': 'BoardDealt', 'cards': ['Kh', '7h', '2c']}
    """
    return _plain(value, depth=0)


def _plain(value: Any, depth: int) -> Plain:
    if depth > MOST_DEPTH:
        raise ArgumentError(f"the value holds itself, or is nested more than {MOST_DEPTH} deep")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Enum):
        return str(value.name).lower() if type(value).__str__ is Enum.__str__ else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Fraction | Decimal):
        return _number(value)
    if isinstance(value, Card):
        return str(value)

    fields = _fields_of(value)
    if fields is not None:
        return {name: _plain(item, depth + 1) for name, item in fields.items()}
    if isinstance(value, Mapping):
        plain = {_key(key): _plain(item, depth + 1) for key, item in value.items()}
        if len(plain) < len(value):
            raise ArgumentError(f"two keys of {quote(value)} have the same text")
        return plain
    if isinstance(value, set | frozenset):
        return sorted((_plain(item, depth + 1) for item in value), key=repr)
    if isinstance(value, list | tuple | Cards | deque | range):
        return [_plain(item, depth + 1) for item in as_sequence(value)]
    if _has_own_text(value):
        return str(value)
    raise ArgumentError(
        f"{quote(value)} has no plain form: make its class a dataclass, or give it a __str__"
    )


def _fields_of(value: Any) -> dict[str, object] | None:
    """Return what a record shows, by name, or ``None`` if the value is no record."""
    cls: type = type(value)
    is_game = hasattr(cls, "play") and hasattr(cls, "view")
    if is_game or isinstance(value, BaseDeck | RandomStream):
        raise ArgumentError(
            f"a {cls.__name__} holds secrets: send a player their view, or save it with dumps()"
        )
    fields: dict[str, object] = {"type": cls.__name__}
    if isinstance(value, Pile):
        return fields | {"face_down": value.face_down, "face_up": value.face_up}
    # A class that keeps its data in a quicker form lists the properties that show it.
    properties: tuple[str, ...] = getattr(cls, "_PLAIN_PROPERTIES", ())
    if kind_of_class(cls) is not None and saves_itself(cls) and not properties:  # A ranking.
        return {**fields, **value.to_saved()}
    declared = record_fields(cls)
    if declared is None and not properties:
        return None
    if any(field.name == "type" for field in declared or ()):
        fields["class"] = cls.__name__  # The record's own field takes the usual key.
    if _has_own_text(value):
        fields["text"] = str(value)
    for name in (*(field.name for field in declared or ()), *properties):
        if not name.startswith("_"):
            fields[name] = getattr(value, name)
    return fields


def _number(value: float | Fraction | Decimal) -> int | float | None:
    """Return the nearest number that JSON has. It has none for infinity or NaN."""
    if not math.isfinite(value):
        return None
    if not isinstance(value, float) and value == int(value):
        return int(value)
    return float(value)


def _key(key: object) -> str:
    return str(_plain(key, depth=0)) if isinstance(key, Enum) else str(key)


def _has_own_text(value: object) -> bool:
    return type(value).__str__ is not object.__str__
