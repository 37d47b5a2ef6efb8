"""Turning a value into JSON's types, so that ``_from_json`` can make an equal value from them.

Text, booleans, ``None``, lists and most numbers are themselves. Any other value becomes an object
that starts by saying what it is::

    {"type": "tuple", "items": [1, 2]}                      one of Python's types
    {"type": "Cards", "text": "As Kd"}
    {"type": "poker.Table", "fields": {...}}                one of deckkit's classes
    {"class": "OhHell", "fields": {...}}                    a user's class
    {"class": "Team", "fields": {...}, "attributes": {...}} one that holds more than its fields
    {"class": "Colour", "member": "RED"}                    a member of an enum
    {"type": "same", "as": 7}                               a value that came earlier

The last is for a value that can change, such as a list that two partners share. Every list and
object has a number, from 0, in the order in which they end when fields, and then attributes, are
taken alphabetically.
"""

from __future__ import annotations

import inspect
import math
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from deckkit._core.saves import _kinds
from deckkit._support.checks import listing, quote
from deckkit._support.saved import Saved
from deckkit.cards import Card, Cards
from deckkit.errors import ArgumentError
from deckkit.pile import Pile

Node: TypeAlias = Any
"""Anything made of JSON's types."""

MOST_DEPTH = 50
MOST_VALUES = 2_000_000
MOST_INTEGER_BITS = 8192
# JavaScript and many databases change integers beyond this, so larger ones are written as text.
_EXACT_IN_ANY_JSON = 2**53

SEQUENCES: dict[str, type] = {"tuple": tuple, "set": set, "frozenset": frozenset}
MAPPINGS: dict[str, type] = {"dict": dict, "Counter": Counter, "OrderedDict": OrderedDict}
DEFAULTS: dict[str, type] = {
    cls.__name__: cls for cls in (bool, int, float, str, list, set, dict, Counter, Cards, Pile)
}
"""What a saved ``defaultdict`` may fill its gaps with."""
ARRAY_TYPES = (
    "bool",
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    "float32",
    "float64",
)

_NEVER_CHANGE = (int, float, Fraction, Decimal, Card, Cards, Enum, tuple, frozenset, range)


class Writer:
    """Writes one value, with all that it holds."""

    def __init__(self) -> None:
        self._numbered = 0
        self._values = 0
        """How many values have been written, counting a shared one each time that it comes."""
        self._earlier: dict[int, tuple[int, int, object]] = {}
        """By address: a value's number, its size, and itself, so that the address stays its own."""
        self._users_classes: dict[str, type] = {}
        self._path: list[str] = []

    def write(self, value: object, depth: int = 0) -> Node:
        """Return the JSON form of a value, or raise :class:`ArgumentError` if it has none."""
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = value.item()
        values_before = self._values
        self._count(1)
        if _is_own_json(value):
            return value
        if depth > MOST_DEPTH:
            raise self._refusal(f"it holds itself, or is nested more than {MOST_DEPTH} deep")
        if id(value) in self._earlier:
            number, size, _ = self._earlier[id(value)]
            self._count(size - 1)
            return {"type": "same", "as": number}

        node = self._node_of(value, depth + 1)
        if not isinstance(value, _NEVER_CHANGE) and not _is_frozen(type(value)):
            self._earlier[id(value)] = self._numbered, self._values - values_before, value
        self._numbered += 1
        return node

    def _node_of(self, value: Any, depth: int) -> Node:
        cls = type(value)
        name = cls.__name__
        if cls is list:
            return self._items(value, depth)
        if cls is int and value.bit_length() > MOST_INTEGER_BITS:
            raise self._refusal(f"an integer has more than {MOST_INTEGER_BITS:,} bits")
        if cls in (int, float, Decimal, Card, Cards):
            return {"type": name, "text": str(value)}
        if cls is Fraction:
            return {"type": name, "items": self._items(value.as_integer_ratio(), depth)}
        if cls is range:
            bounds = value.start, value.stop, value.step
            return {"type": name, "items": self._items(bounds, depth)}
        if cls in SEQUENCES.values():
            # A set's own order changes from run to run.
            items = value if cls is tuple else sorted(value, key=repr)
            return {"type": name, "items": self._items(items, depth)}
        if cls is deque:
            return {"type": name, "most": value.maxlen, "items": self._items(value, depth)}
        if cls in MAPPINGS.values():
            return {"type": name, "items": self._pairs(value, depth)}
        if cls is defaultdict:
            if value.default_factory not in DEFAULTS.values():
                raise self._refusal(f"a defaultdict's default must be {listing(DEFAULTS)}")
            default = value.default_factory.__name__
            return {"type": name, "default": default, "items": self._pairs(value, depth)}
        if cls is np.ndarray and value.dtype.name in ARRAY_TYPES:
            cells = self._items(value.ravel().tolist(), depth)
            return {
                "type": "array",
                "of": value.dtype.name,
                "shape": [*value.shape],
                "items": cells,
            }
        return self._object(value, depth)

    def _object(self, value: Any, depth: int) -> Node:
        """Write a value of one of deckkit's classes, or of a user's."""
        cls = type(value)
        label = self._label(cls)
        if _kinds.saves_itself(cls):
            fields = value.to_saved()
            if not isinstance(fields, Mapping) or not all(type(key) is str for key in fields):
                raise self._refusal(f"{cls.__name__}.to_saved() must return a dict by field name")
        elif isinstance(value, Enum):
            if isinstance(value, Flag):
                return {**label, "flags": self.write(value.value, depth)}
            return {**label, "member": value.name}
        else:
            fields = {name: getattr(value, name) for name, _ in _kinds.record_fields(cls) or ()}

        node = {**label, "fields": self._fields(cls, fields, depth)}
        attributes = _attributes_beyond(fields, value)
        if attributes:
            node["attributes"] = self._fields(cls, attributes, depth)
        return node

    def _fields(self, cls: type, fields: Mapping[str, object], depth: int) -> Node:
        written = {}
        for name in sorted(fields):
            self._path.append(f"{cls.__name__}.{name}")
            written[name] = self.write(fields[name], depth)
            self._path.pop()
        return written

    def _label(self, cls: type) -> dict[str, str]:
        """Return what names a class in a save, or raise if no save can hold it."""
        name = cls.__name__
        if self._users_classes.get(name) is cls:
            return {"class": name}
        kind = _kinds.kind_of_class(cls)
        if kind is not None:
            return {"type": kind}
        if _kinds.is_deckkits(cls):
            is_record = _kinds.record_fields(cls) is not None
            advice = "; for views and events, use to_plain() instead" if is_record else ""
            raise self._refusal(f"a save cannot hold deckkit's {name}{advice}")
        if not _kinds.can_be_saved(cls):
            raise self._refusal(
                f"a save cannot hold a {name}; if the class is yours, make it a dataclass, "
                "or give it to_saved() and from_saved()"
            )
        if name in self._users_classes:
            raise self._refusal(f"it holds two different classes called {name}")
        if not _kinds.saves_itself(cls) and not issubclass(cls, Enum):
            self._check_made_from_fields(cls)
        self._users_classes[name] = cls
        return {"class": name}

    def _check_made_from_fields(self, cls: type) -> None:
        """Refuse a record that could be written, but not made again."""
        arguments = [argument for _, argument in _kinds.record_fields(cls) or () if argument]
        try:
            inspect.signature(cls).bind(**dict.fromkeys(arguments))
        except TypeError:
            raise self._refusal(
                f"a {cls.__name__} is not made from its fields alone, "
                "so give it to_saved() and from_saved()"
            ) from None

    def _items(self, items: Iterable[object], depth: int) -> list[Node]:
        return [self.write(item, depth) for item in items]

    def _pairs(self, mapping: Mapping[object, object], depth: int) -> list[Node]:
        """Write a mapping as a list, since JSON's keys are text, and have no order."""
        pairs = []
        place = self._path[-1] if self._path else "the value"
        for key, item in mapping.items():
            self._path.append(f"{place}[{quote(key)}]")
            pairs.append(self._items((key, item), depth))
            self._path.pop()
        return pairs

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > MOST_VALUES:
            raise self._refusal(f"a save holds at most {MOST_VALUES:,} values")

    def _refusal(self, reason: str) -> ArgumentError:
        place = self._path[-1] if self._path else "the value"
        return ArgumentError(f"cannot save {place}: {reason}")


def _attributes_beyond(fields: Mapping[str, object], value: Any) -> dict[str, object]:
    """Return what a user's object holds besides its fields, which would otherwise be lost.

    That is what was set on a record after it was made, or what a subclass adds to a deck, a pile or
    a table. A class that writes its own ``to_saved`` has chosen what to keep.
    """
    cls = type(value)
    if _kinds.is_deckkits(cls) or not hasattr(value, "__dict__"):
        return {}
    if not _kinds.saves_itself(cls):
        known = set(fields)
    elif _kinds.is_deckkits(cls.to_saved) and not hasattr(cls, "unsaved"):
        known = set(vars(cls.from_saved(Saved(value.to_saved()))))
    else:
        return {}
    return {
        name: item
        for name, item in vars(value).items()
        if name not in known and _kinds.is_free_name(cls, name)
    }


def _is_own_json(value: Any) -> bool:
    """Whether any program that reads and writes JSON would leave this value as it is."""
    if type(value) is int:
        return abs(value) < _EXACT_IN_ANY_JSON
    if type(value) is float:
        return math.isfinite(value) and not value.is_integer()  # 1.0 may come back as 1.
    return value is None or type(value) in (bool, str)


def _is_frozen(cls: Any) -> bool:
    """Whether a class is a frozen record, which shows in its being hashed by value."""
    is_record = _kinds.record_fields(cls) is not None
    return is_record and cls.__hash__ is not None and cls.__hash__ is not object.__hash__
