"""Validators for the fields of a game's rules. Each refusal names the field."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import attrs
import numpy as np

from deckkit._support.checks import is_integer, listing, quote, unknown_name, whole_number
from deckkit.errors import RulesError

if TYPE_CHECKING:
    _Validator: TypeAlias = Callable[[object, attrs.Attribute[Any], object], None]

_Rules = TypeVar("_Rules", bound=attrs.AttrsInstance)


def plain_bool(value: bool) -> bool:
    """Let 0, 1 and NumPy's booleans in, as they come from tables of rules."""
    return (
        bool(value) if isinstance(value, int | np.integer | np.bool_) and value in (0, 1) else value
    )


def plain_int(value: int) -> int:
    return int(value) if is_integer(value) else value


def plain_optional_int(value: int | None) -> int | None:
    return None if value is None else plain_int(value)


def is_bool(_: object, field: attrs.Attribute[Any], value: object) -> None:
    if not isinstance(value, bool):
        raise RulesError(f"{field.name} must be true or false, not {quote(value)}")


def in_range(least: int, most: int, *, optional: bool = False) -> _Validator:
    def check(_: object, field: attrs.Attribute[Any], value: object) -> None:
        if value is not None or not optional:
            whole_number(field.name, value, least, most, RulesError)

    return check


def one_of(*choices: str) -> _Validator:
    def check(_: object, field: attrs.Attribute[Any], value: object) -> None:
        if not isinstance(value, str) or value not in choices:
            known = listing(map(repr, choices))
            raise RulesError(f"{field.name} must be {known}, not {quote(value)}")

    return check


def replace(rules: _Rules, changes: Mapping[str, object]) -> _Rules:
    known = attrs.fields_dict(type(rules))
    for name in changes:
        if name not in known:
            raise RulesError(unknown_name("rule", name, known))
    return attrs.evolve(rules, **changes)  # type: ignore[misc]
