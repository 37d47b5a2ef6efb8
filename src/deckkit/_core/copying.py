"""Copying a game quickly, for a search that makes a copy at every move.

``copy.deepcopy`` spends microseconds on each object that it meets, and most of a game is objects
that never change. So a game shares those with its copy, and copies only the rest. Whatever it does
not know, such as an attribute that a user added, is still copied in full.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from copy import deepcopy
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import NoneType
from typing import Any, Self, TypeAlias, TypeVar

import attrs

from deckkit.cards import Card, Cards, Rank, Suit

ValueT = TypeVar("ValueT")
ClassT = TypeVar("ClassT", bound=type)

Memo: TypeAlias = dict[int, Any]
"""As for ``deepcopy``: the copy of each object that has been met, by the original's address."""

_UNCHANGING: set[type] = {NoneType, bool, int, float, str, bytes, range, Fraction}
_UNCHANGING |= {Card, Cards, Rank, Suit}
"""The classes whose objects are shared without a look inside. Their subclasses do not count."""
_DEEPEST_LOOK = 8
"""How far into nested records :func:`can_be_shared` looks before it answers no."""
_WAYS_TO_PICKLE = ("__new__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__")


def never_changes(cls: ClassT) -> ClassT:
    """Mark a frozen class whose fields never change either, so that copies share its objects."""
    _UNCHANGING.add(cls)
    return cls


def is_unchanging(value: object) -> bool:
    """Whether a value's class alone shows that it never changes."""
    return type(value) in _UNCHANGING


def can_be_shared(value: Any, depth: int = 0) -> bool:
    """Whether a value is known never to change, nor anything inside it."""
    cls: type = type(value)
    if cls in _UNCHANGING:
        return True
    if depth == _DEEPEST_LOOK:
        return False
    if cls is tuple or cls is frozenset:
        return can_all_be_shared(value, depth + 1)
    fields = _frozen_fields(cls)
    if fields is None:
        return isinstance(value, Enum)
    parts = [getattr(value, name, None) for name in fields]
    if cls.__dictoffset__:  # It may hold more than its fields.
        parts += vars(value).values()
    return can_all_be_shared(parts, depth + 1)


def can_all_be_shared(values: Iterable[object], depth: int = 0) -> bool:
    """Whether :func:`can_be_shared` holds for each item of a collection."""
    if _UNCHANGING.issuperset(map(type, values)):  # The usual case, without a call for each.
        return True
    return all(can_be_shared(value, depth) for value in values)


def copy_of(value: Any, memo: Memo, otherwise: Callable[[Any, Memo], Any] = deepcopy) -> Any:
    """Return what ``deepcopy`` would, but quickly for simple values and collections of them.

    ``otherwise`` copies the values that are not simple.
    """
    cls = type(value)
    if cls in _UNCHANGING:
        return value
    if id(value) in memo and (cls is list or cls is set or cls is dict):
        return memo[id(value)]
    if cls is list:
        duplicate = memo[id(value)] = value.copy()
        if not _UNCHANGING.issuperset(map(type, value)):
            duplicate[:] = [copy_of(item, memo, otherwise) for item in value]
    elif cls is dict and can_all_be_shared(value):
        duplicate = memo[id(value)] = value.copy()
        if not _UNCHANGING.issuperset(map(type, value.values())):
            for key, item in value.items():
                duplicate[key] = copy_of(item, memo, otherwise)
    elif cls is set and can_all_be_shared(value):
        duplicate = memo[id(value)] = value.copy()
    else:
        return value if can_be_shared(value) else otherwise(value, memo)
    # As deepcopy does, keep the original alive, so that no other object is given its address.
    memo.setdefault(id(memo), []).append(value)
    return duplicate


def shallow_copy(original: ValueT) -> ValueT:
    """Return an object with the very same attributes, several times as fast as ``copy`` does."""
    duplicate = object.__new__(type(original))
    duplicate.__dict__ = original.__dict__.copy()
    return duplicate


class CopiedByHand:
    """The base of a class that writes ``__deepcopy__``, and whose ``copy`` is as independent."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        copier = getattr(cls, "__deepcopy__", None)
        is_inherited = copier is not None and "__deepcopy__" not in vars(cls)
        if is_inherited and any(map(_keeps_state_its_own_way, cls.__mro__[:-1])):
            # With no method to call, deepcopy goes the long way round, as pickling does.
            setattr(cls, "__deepcopy__", None)  # noqa: B010 (To assign would declare its type.)

    def __copy__(self) -> Self:
        copier = getattr(self, "__deepcopy__", None)
        return deepcopy(self) if copier is None else copier({})  # deepcopy adds a microsecond.


def _keeps_state_its_own_way(cls: type) -> bool:
    """Whether a class has state outside its ``__dict__``, or says itself how it is pickled."""
    own = vars(cls)
    return bool(own.get("__slots__")) or any(name in own for name in _WAYS_TO_PICKLE)


@attrs.frozen
class _Frozen:
    """A class to compare with: attrs gives every frozen class the same ``__setattr__``."""


@lru_cache(maxsize=256)
def _frozen_fields(cls: Any) -> tuple[str, ...] | None:
    """Return the fields of a frozen attrs class, dataclass or named tuple; otherwise ``None``."""
    own = vars(cls)  # Not what it inherits, since a plain subclass may add anything.
    if "__attrs_attrs__" in own and cls.__setattr__ is _Frozen.__setattr__:
        return tuple(field.name for field in attrs.fields(cls))
    if "__dataclass_params__" in own and cls.__dataclass_params__.frozen:
        return tuple(field.name for field in dataclasses.fields(cls))
    if "_fields" in own and issubclass(cls, tuple):
        return tuple(own["_fields"])
    return None
