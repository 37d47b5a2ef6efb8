"""Making values from what ``_to_json`` wrote, or from anything that claims to be that."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Set
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from typing import Any

import numpy as np

from deckkit._core.saves import _kinds
from deckkit._core.saves._to_json import (
    ARRAY_TYPES,
    DEFAULTS,
    MAPPINGS,
    MOST_DEPTH,
    MOST_INTEGER_BITS,
    MOST_VALUES,
    SEQUENCES,
    Node,
)
from deckkit._support.checks import listing, quote
from deckkit._support.saved import Saved
from deckkit.cards import Card, Cards
from deckkit.errors import DeckkitError, FormatError

_FROM_TEXT: dict[str, Callable[[str], object]] = {
    "int": int,
    "float": float,
    "Decimal": Decimal,
    "Card": Card,
    "Cards": Cards,
}


class _Fault(FormatError):
    """A fault that already says where it is, so the values around it need not add to it."""


class Reader:
    """Reads one value, with all that it holds."""

    def __init__(self, users_classes: Mapping[str, type]) -> None:
        self._users_classes = users_classes
        self._earlier: list[tuple[object, int]] = []
        """Each list and object that has ended, with its size."""
        self._values = 0
        """How many values have been read, counting a shared one each time that it comes."""

    def read(self, node: Node) -> object:
        """Return the value of a JSON form, or raise :class:`FormatError`."""
        try:
            return self._value(node, depth=0)
        except _Fault as fault:
            raise FormatError(fault.reason) from fault.__cause__

    def _value(self, node: Node, depth: int) -> Any:
        values_before = self._values
        self._count(1)
        if not isinstance(node, list | dict):
            return node
        if depth > MOST_DEPTH:
            raise _Fault(f"it is nested more than {MOST_DEPTH} deep")
        if isinstance(node, list):
            value: object = self._items(node, depth + 1)
        else:
            label = node.get("type", node.get("class"))
            try:
                if node.get("type") == "same":
                    return self._same(Saved(node).get("as", int))
                value = self._object(Saved(node), depth + 1)
            except (_Fault, Warning):
                raise
            except Exception as error:  # Bad fields can make a class raise anything.
                if "class" in node and not isinstance(error, DeckkitError):
                    reason = f"{type(error).__name__}: {error!s:.200}"
                    raise _Fault(f"loading the saved {quote(label)} raised {reason}") from error
                reason = str(error) if isinstance(error, DeckkitError) else quote(error)
                raise _Fault(f"the saved {quote(label)} is not valid: {reason}") from error
        self._earlier.append((value, self._values - values_before))
        return value

    def _same(self, number: int) -> object:
        if not 0 <= number < len(self._earlier):
            raise FormatError("it stands for a value that has not come yet")
        value, size = self._earlier[number]
        self._count(size - 1)
        return value

    def _object(self, node: Saved, depth: int) -> object:
        users_name = node.optional("class", str)
        if users_name is not None:
            if users_name not in self._users_classes:
                raise _Fault(
                    f"the save holds a {quote(users_name)}, which is not one of deckkit's classes: "
                    "if it is yours, add it to the types=[...] of loads()"
                )
            return self._instance(self._users_classes[users_name], node, depth)
        kind = node.get("type", str)
        if own_class := _kinds.class_of_kind(kind):
            return self._instance(own_class, node, depth)
        if kind in _FROM_TEXT:
            value = _FROM_TEXT[kind](node.get("text", str))
            if isinstance(value, int) and value.bit_length() > MOST_INTEGER_BITS:
                raise FormatError(f"it has more than {MOST_INTEGER_BITS:,} bits")
            return value
        return self._container(kind, node, depth)

    def _container(self, kind: str, node: Saved, depth: int) -> object:
        def items() -> list[Any]:
            return self._items(node.get("items", list[Any]), depth)

        def pairs() -> dict[object, object]:
            return dict(self._items(pair, depth) for pair in node.get("items", list[list[Any]]))

        if kind in SEQUENCES:
            return SEQUENCES[kind](items())
        if kind in MAPPINGS:
            return MAPPINGS[kind](pairs())
        if kind == "defaultdict":
            return defaultdict(DEFAULTS[node.get("default", str)], pairs())
        if kind == "deque":
            return deque(items(), node.optional("most", int))
        if kind == "range":
            return range(*items())
        if kind == "Fraction":
            numerator, denominator = items()
            return Fraction(numerator, denominator)
        if kind == "array":
            return _array(items(), node.get("of", str), node.get("shape", list[int]))
        raise _Fault(f"the save holds a {quote(kind)}, which needs a newer deckkit")

    def _instance(self, cls: Any, node: Saved, depth: int) -> object:
        """Make a value of one of deckkit's classes, or of one that the caller admitted."""
        if issubclass(cls, Enum) and not _kinds.saves_itself(cls):
            if issubclass(cls, Flag):
                return cls(self._value(node.get("flags", object), depth))
            return cls[node.get("member", str)]
        fields = self._fields(node.get("fields", dict[str, Any]), depth)
        if _kinds.saves_itself(cls):
            saved = Saved(fields)
            value = cls.from_saved(saved)
            _refuse_unknown(saved.unread)
        else:
            value = _record(cls, fields)

        attributes = self._fields(node.optional("attributes", dict[str, Any]) or {}, depth)
        for name, item in attributes.items():
            replaces_state = _kinds.saves_itself(cls) and name in vars(value)
            if _kinds.is_deckkits(cls) or replaces_state or not _kinds.is_free_name(cls, name):
                raise FormatError(f"a save cannot set {quote(name)}")
            vars(value)[name] = item
        return value

    def _fields(self, written: dict[str, Node], depth: int) -> dict[str, object]:
        return {name: self._value(written[name], depth) for name in sorted(written)}

    def _items(self, nodes: list[Node], depth: int) -> list[Any]:
        return [self._value(node, depth) for node in nodes]

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > MOST_VALUES:
            raise _Fault(f"a save holds at most {MOST_VALUES:,} values")


def _array(cells: list[object], dtype: str, shape: list[int]) -> object:
    if dtype not in ARRAY_TYPES or not all(isinstance(cell, int | float) for cell in cells):
        raise FormatError("it holds something other than numbers")
    return np.array(cells, dtype).reshape(shape)


def _record(cls: type, values: dict[str, object]) -> object:
    """Make a record through its constructor, which checks the fields.

    A field that the save lacks takes its default, so that a class can gain fields.
    """
    fields = [field for field in _kinds.record_fields(cls) or () if field.name in values]
    _refuse_unknown(set(values) - {field.name for field in fields})
    record = cls(**{argument: values[name] for name, argument in fields if argument})
    if not _kinds.is_deckkits(cls) and not isinstance(record, tuple):
        # The saved values have been through the class's converters once already.
        for name, _ in fields:
            object.__setattr__(record, name, values[name])
    return record


def _refuse_unknown(names: Set[str]) -> None:
    """Refuse fields that would be lost."""
    if names:
        unknown = listing(map(quote, sorted(names)[:3]), "and")
        raise FormatError(f"it has unknown fields, perhaps from a newer version: {unknown}")
