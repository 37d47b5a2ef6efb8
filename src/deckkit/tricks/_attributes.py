"""The attributes that a trick game adds to the engine's, which undo and saves must look after."""

from __future__ import annotations

import inspect
from collections.abc import Sized
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from deckkit._core.base_game import ROUND_ATTRIBUTES, BaseGame, CannotReplay
from deckkit._core.copying import Memo, copy_of
from deckkit._support.checks import quote
from deckkit.errors import FormatError

Attributes: TypeAlias = dict[str, object]


class _TheGame:
    """Stands for the game in attributes that refer to it."""

    def __reduce__(self) -> str:
        return "_THE_GAME"  # It is known by its identity, which a pickle must keep.


_ENGINES_OWN = ROUND_ATTRIBUTES | {"_rules"}
_THE_GAME = _TheGame()
# They are copied at every deal, so a record that grows with the match would make it ever slower.
_MOST_ITEMS = 1000


def attributes_of(game: Any) -> Attributes:
    """Return a game's own attributes, apart from those that it lists as ``unsaved``."""
    cls: type = type(game)
    left_out = not_own(cls)
    return {name: value for name, value in vars(game).items() if name not in left_out}


@lru_cache(maxsize=256)
def not_own(cls: type) -> frozenset[str]:
    """Return the engine's names, and those that a class or its bases list as ``unsaved``."""
    names = set(_ENGINES_OWN)
    for base in cls.__mro__:
        unsaved = vars(base).get("unsaved", ())
        names.update([unsaved] if isinstance(unsaved, str) else unsaved)  # ("window") is text.
    return frozenset(names)


def detached(attributes: Attributes, game: object) -> Attributes:
    """Copy a game's attributes to be kept, with a marker wherever they refer to the game.

    Views and copies of the game share what is kept, so it must not lead back to this one.
    """
    memo: Memo = {id(game): _THE_GAME}  # Shared, so that two names for one list stay one list.
    copies = {}
    for name, value in attributes.items():
        try:
            is_too_large = isinstance(value, Sized) and len(value) > _MOST_ITEMS
            if not is_too_large:
                copies[name] = copy_of(value, memo)
                continue
            fault = f"has more than {_MOST_ITEMS:,} items"
        except Exception:
            fault = "cannot be copied"
        raise CannotReplay(
            f"its attribute {quote(name)} {fault}, so name it in the class's unsaved"
        )
    return copies


def attached(kept: Attributes, game: object) -> Attributes:
    """Copy what :func:`detached` returned, with a game in the marker's place."""
    memo: Memo = {id(_THE_GAME): game}
    return {name: copy_of(value, memo) for name, value in kept.items()}


def check_names(cls: type, attributes: Attributes) -> None:
    """Refuse loaded attributes that would replace the engine's own, a method or a property."""
    for name in attributes:
        in_class = inspect.getattr_static(cls, name, None)
        is_code = hasattr(type(in_class), "__get__")
        if is_code or name in not_own(cls) or name.startswith("__") or name == "unsaved":
            raise FormatError(f"a save cannot set {quote(name)}")


def are_alike(first: Any, second: Any, compared: set[tuple[int, int]]) -> bool:
    """Whether two values are equal, looking inside objects that do not define ``==``.

    ``compared`` holds the addresses of the pairs to take as alike, and gains each pair of objects
    that is opened, so that objects which refer to each other are opened once.
    """
    pair = id(first), id(second)
    if first is second or pair in compared:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, BaseGame):  # An attribute refers to its own game.
        return True
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second)
    if isinstance(first, dict):
        return are_alike([*first.items()], [*second.items()], compared)
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(
            are_alike(mine, theirs, compared) for mine, theirs in zip(first, second, strict=True)
        )
    cls: Any = type(first)
    if cls.__eq__ is object.__eq__:
        compared.add(pair)
        return are_alike(getattr(first, "__dict__", {}), getattr(second, "__dict__", {}), compared)
    return bool(first == second)
