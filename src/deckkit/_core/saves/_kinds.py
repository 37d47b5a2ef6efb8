"""Which classes a save may hold, and the name that each has in it.

A name in a save is only ever looked up: in the table here, in the records of deckkit's games, or
among the classes that the caller of ``loads`` admits. No other module is imported for a text.
"""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from deckkit._core.catalog import PACKAGE_OF_GAME, entries_in
from deckkit._support.checks import list_at_most, quote
from deckkit.cards import Rank, Suit
from deckkit.custom_deck import CustomDeck
from deckkit.deck import Deck
from deckkit.errors import ArgumentError
from deckkit.packs import TarotCard
from deckkit.pile import Pile
from deckkit.randomness import RandomStream

# A name is part of the format, so none is ever taken out.
_OUTSIDE_THE_GAMES: dict[str, type] = {
    **{cls.__name__: cls for cls in (CustomDeck, Deck, Pile, RandomStream, Rank, Suit)},
    "packs.TarotCard": TarotCard,
}

_MOST_TYPES = 10_000


class Field(NamedTuple):
    """One field of a record."""

    name: str
    argument: str | None
    """What the class's constructor calls it; ``None`` if the constructor does not take it."""


@cache
def _classes_in(package: str) -> dict[str, type]:
    """Return the classes of a game's package that a save may hold, by the names they have in it."""
    if package not in PACKAGE_OF_GAME.values():
        return _OUTSIDE_THE_GAMES
    module = import_module(f"deckkit.{package}")
    return {
        f"{package}.{name}": getattr(module, name)
        for entry in entries_in(package)
        for name in (entry.game_class.__name__, entry.rules_class.__name__, *entry.saved_names)
    }


def class_of_kind(kind: str) -> type | None:
    """Return the class of deckkit's that a save names, loading its game if need be."""
    package = kind.partition(".")[0]
    return _classes_in(package if package in PACKAGE_OF_GAME.values() else "").get(kind)


@cache
def kind_of_class(cls: type) -> str | None:
    """Return the name that one of deckkit's classes has in a save, or ``None`` for any other."""
    if not is_deckkits(cls):
        return None
    classes = _classes_in(cls.__module__.split(".")[1])
    return next((kind for kind, known in classes.items() if known is cls), None)


def name_of(cls: type) -> str:
    """Name a class for a message, so that the two games' tables can be told apart."""
    return kind_of_class(cls) or cls.__name__


def is_deckkits(class_or_function: object) -> bool:
    # A function that exec() made may have None as its module.
    return str(class_or_function.__module__).partition(".")[0] == "deckkit"


def is_free_name(cls: type, name: str) -> bool:
    """Whether an attribute of this name is plain data: no method, property or name of Python's."""
    in_class = inspect.getattr_static(cls, name, None)
    return not name.startswith("__") and not hasattr(type(in_class), "__get__")


def saves_itself(cls: type) -> bool:
    """Whether a class has the methods of :class:`~deckkit.Saveable`."""
    return hasattr(cls, "to_saved") and hasattr(cls, "from_saved")


def record_fields(cls: type) -> list[Field] | None:
    """List the fields of an attrs class, a dataclass or a named tuple; ``None`` for any other."""
    if hasattr(cls, "__attrs_attrs__"):  # Asked in this way so as not to import attrs.
        return [
            Field(field.name, field.alias if field.init else None) for field in cls.__attrs_attrs__
        ]
    if dataclasses.is_dataclass(cls):
        return [
            Field(field.name, field.name if field.init else None)
            for field in dataclasses.fields(cls)
        ]
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return [Field(name, name) for name in cls._fields]
    return None


def can_be_saved(cls: type) -> bool:
    """Whether a user's class is of a sort that a save can hold."""
    return saves_itself(cls) or issubclass(cls, Enum) or record_fields(cls) is not None


def admitted_classes(types: Iterable[type], expected: type) -> dict[str, type]:
    """Return, by name, the user's classes given to ``loads``, and those they are declared with.

    ``class OhHell(TrickGame[Rules, int])`` admits ``Rules``, and a record admits the types of its
    fields.
    """
    if isinstance(types, type | str) or not isinstance(types, Iterable):
        raise ArgumentError(f"types is a list of classes, such as [MyGame], not {quote(types)}")
    admitted: dict[str, type] = {}
    given = list_at_most("types", types, _MOST_TYPES)
    if can_be_saved(expected):
        given.append(expected)
    for cls in given:
        if not isinstance(cls, type):
            raise ArgumentError(f"types holds classes, not {quote(cls)}")
        if is_deckkits(cls):
            continue
        if not can_be_saved(cls):
            raise ArgumentError(f"no save can hold a {cls.__name__}, so leave it out of types")
        if admitted.setdefault(cls.__name__, cls) is not cls:
            raise ArgumentError(f"types has two classes called {cls.__name__}")

    waiting = list(admitted.values())
    while waiting:
        for cls in _declared_with(waiting.pop()):
            if cls.__name__ not in admitted and not is_deckkits(cls) and can_be_saved(cls):
                admitted[cls.__name__] = cls
                waiting.append(cls)
    return admitted


def _declared_with(cls: type) -> list[type]:
    """List the classes that are named in a class's generic bases and annotations."""
    hints: list[Any] = []
    for ancestor in cls.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            hints += get_args(base)
    # An annotation may name what only a type checker can see. Its class can be listed in types=.
    for annotated in cls, cls.__init__:  # type: ignore[misc]
        with suppress(NameError, TypeError):
            hints += get_type_hints(annotated).values()

    classes = []
    while hints:
        hint = hints.pop()
        hints += get_args(hint)
        named = get_origin(hint) or hint
        if isinstance(named, type):
            classes.append(named)
    return classes
