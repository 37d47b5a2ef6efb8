"""The attributes that a trick game adds to the engine's, which undo and saves must look after."""

from __future__ import annotations

import inspect
from collections.abc import Sized
from copy import deepcopy
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from deckkit._copying import Memo, copy_of
from deckkit._support.checks import quote
from deckkit.errors import FormatError

Attributes: TypeAlias = dict[str, object]

ENGINES_OWN = frozenset(
    {
        "hands",
        "hands_dealt",
        "stock",
        "_answers",
        "_before_deal",
        "_can_share_records",
        "_deck",
        "_legal",
        "_log",
        "_phase",
        "_playing",
        "_requests",
        "_results",
        "_rules",
        "_scores",
        "_trail",
        "_trick",
        "_tricks",
        "_turn",
    }
)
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
    names = set(ENGINES_OWN)
    for base in cls.__mro__:
        unsaved = vars(base).get("unsaved", ())
        names.update([unsaved] if isinstance(unsaved, str) else unsaved)  # ("window") is text.
    return frozenset(names)


def copied(attributes: Attributes, game: object, new_game: object) -> tuple[Attributes | str, bool]:
    """Copy a game's attributes for ``new_game``, or else say why that cannot be done.

    Also return whether they are all simple values, so that none of them can refer to a game.
    """
    are_simple = True

    def copy_in_full(value: object, memo: Memo) -> object:
        nonlocal are_simple
        are_simple = False
        return deepcopy(value, memo)

    advice = "so name it in the class's unsaved"
    memo = {id(game): new_game}  # Shared, so that two names for one list stay one list.
    copies = {}
    for name, value in attributes.items():
        try:
            if isinstance(value, Sized) and len(value) > _MOST_ITEMS:
                fault = f"has more than {_MOST_ITEMS:,} items"
                return f"its attribute {quote(name)} {fault}, {advice}", True
            copies[name] = copy_of(value, memo, copy_in_full)
        except Exception:  # A game that holds a file or a window must still be able to deal.
            return f"its attribute {quote(name)} cannot be copied, {advice}", True
    return copies, are_simple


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
