"""How the value of one rule is written in a file, and how it is read back by its type."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import numpy as np

from deckkit._support.checks import is_integer, listing, plural, quote
from deckkit._support.money import money_text, to_fraction
from deckkit.cards import Card, Cards, Rank, Suit
from deckkit.errors import ArgumentError, CardError, RulesError

NONE = "none"
"""TOML has no ``None``, so this word stands for it."""

_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,19}")
_COLLECTIONS = (tuple, list, set, frozenset)
_WORDS_FOR_TYPE: dict[object, str] = {
    NoneType: repr(NONE),
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    Fraction: "a number",
    str: "text",
    Card: "a card, such as 'Qs'",
    Cards: "cards, such as 'Js Jh'",
    Rank: "a rank, such as 'queen'",
    Suit: "a suit, such as 'spades'",
}


class WrongKindError(Exception):
    """What was written is not a value of the type that was asked for."""


def written_form(name: str, value: object) -> object:
    """Return the value of the rule ``name`` as text, a number, a boolean or a list of those."""
    if value is None:
        return NONE
    if isinstance(value, Enum):
        return _name_of(value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Fraction):
        return money_text(value)
    if isinstance(value, Card | Cards):
        return str(value)
    if isinstance(value, tuple | list):
        return [written_form(name, item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((written_form(name, item) for item in value), key=str)
    raise ArgumentError(
        f"{name} cannot be written: a rules file holds numbers, text, booleans, None, enums, "
        f"cards and lists of those, not {quote(value)}"
    )


def read_value(name: str, kind: object, written: object) -> object:
    """Read what was written for the rule ``name`` as the type ``kind``, or raise RulesError."""
    try:
        return read(kind, written)
    except WrongKindError:
        raise RulesError(f"{name} must be {in_words(kind)}, not {quote(written)}") from None


def plain_word(text: str) -> str:
    """Drop what differs between spellings of one word, such as ``No Limit`` and ``no-limit``."""
    return re.sub(r"(?<=\w)[\s_'\u2019-]+(?=\w)", "", text.strip().casefold())


def _name_of(member: Enum) -> str:
    # A combination of flags may have no name.
    return str(member.name).lower()


def members_of(kind: object) -> tuple[object, ...]:
    """Return the types in a union, or else the one type."""
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def is_collection(kind: object) -> bool:
    return (get_origin(kind) or kind) in _COLLECTIONS


def choices_of(kinds: Iterable[object]) -> Collection[object]:
    """Return the values of literals and enums, or nothing if any other type is among them."""
    choices: list[object] = []
    for kind in kinds:
        if get_origin(kind) is Literal:
            choices += get_args(kind)
        elif isinstance(kind, type) and issubclass(kind, Enum):
            choices += kind
        elif kind is not NoneType:
            return ()
    return choices


def read(kind: object, written: object) -> object:
    """Read what was written as the type ``kind``, or raise :class:`WrongKindError`."""
    if type(written) is kind:
        return written
    origin = get_origin(kind) or kind
    if origin in (Union, UnionType):
        return _read_any_of(get_args(kind), written)
    if origin is Literal:
        return _read_choice([(choice, choice) for choice in get_args(kind)], written)
    if origin in _COLLECTIONS and isinstance(origin, type):
        return origin(_read_items(kind, written))
    if kind in _WORDS_FOR_TYPE:
        try:
            return _read_single(kind, written)
        except CardError:
            raise WrongKindError from None
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _read_choice([(_name_of(member), member) for member in kind], written)
    if isinstance(origin, type) and origin.__module__ != "typing":
        if getattr(origin, "_is_protocol", False) or isinstance(written, origin):
            return written
        raise WrongKindError
    return written  # The annotation, such as Any, says nothing that could be checked.


def _read_single(kind: object, written: object) -> object:
    """Read one of the types in :data:`_WORDS_FOR_TYPE`. Any of them may be written as text."""
    if kind is str and isinstance(written, str):
        return written
    if kind is int and is_integer(written):
        return int(written)
    if kind in (float, Fraction) and (number := to_fraction(written)) is not None:
        return float(number) if kind is float else number
    if kind is bool and isinstance(written, int | np.integer | np.bool_) and written in (0, 1):
        return bool(written)
    if kind is Rank and is_integer(written):
        return Rank.parse(str(written))  # People mean the pips, not the rank's code.
    if kind is Cards and isinstance(written, list | tuple):
        return Cards([Card(str(read(Card, item))) for item in written])
    if isinstance(written, str):
        return _read_text(kind, written.strip())
    raise WrongKindError


def _read_text(kind: object, text: str) -> object:
    word = text.lower()
    if kind is NoneType and word == NONE:
        return None
    if kind is bool and word in ("true", "false", "1", "0"):
        return word in ("true", "1")
    if kind is int and _WHOLE_NUMBER.fullmatch(word):
        return int(word)
    if kind is Card:
        return Card(text)
    if kind is Cards:
        return Cards(text)
    if kind is Rank:
        return Rank.parse(text)
    if kind is Suit:
        return Suit.parse(text)
    raise WrongKindError


def _read_any_of(kinds: tuple[object, ...], written: object) -> object:
    """Read a value of a union: ``None`` first, then the type as written, then any that fits."""
    in_order = sorted(kinds, key=lambda kind: (kind is not NoneType, kind is not type(written)))
    for kind in in_order:
        try:
            return read(kind, written)
        except WrongKindError:
            continue
    raise WrongKindError


def _read_choice(choices: list[tuple[object, object]], written: object) -> object:
    """Pick from pairs of a spelling and its value. An exact spelling wins over a loose one."""
    for spelling, value in choices:
        if type(written) is type(spelling) and written == spelling:
            return value
    if written is None:  # It could mean "no restriction" as well as the choice "none".
        raise WrongKindError
    for spelling, value in choices:
        if written is value or plain_word(str(written)) == plain_word(str(spelling)):
            return value
    raise WrongKindError


def _read_items(kind: object, written: object) -> Iterable[object]:
    if not isinstance(written, (*_COLLECTIONS, Cards)):
        raise WrongKindError
    item_kinds = get_args(kind) or (object,)
    if not _has_fixed_length(kind):
        return [read(item_kinds[0], item) for item in written]
    if len(written) != len(item_kinds):
        raise WrongKindError
    return map(read, item_kinds, written)


def _has_fixed_length(kind: object) -> bool:
    return get_origin(kind) is tuple and ... not in get_args(kind)


def in_words(kind: object) -> str:
    """Describe the values of a type, to follow "must be"."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return listing(map(in_words, arguments))
    if origin is Literal:
        return listing(map(repr, arguments))
    if _has_fixed_length(kind):
        items = listing(map(in_words, arguments), "and")
        return f"a list of {plural(len(arguments), 'item')} ({items})"
    if origin in _COLLECTIONS:
        return f"a list in which each item is {in_words(arguments[0])}" if arguments else "a list"
    if kind in _WORDS_FOR_TYPE:
        return _WORDS_FOR_TYPE[kind]
    if isinstance(kind, type) and issubclass(kind, Enum):
        return listing(repr(_name_of(member)) for member in kind)
    return f"of the type {getattr(kind, '__name__', kind)}"
