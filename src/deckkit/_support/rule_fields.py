"""Converters and validators for the attrs fields of a game's rules.

A converter (``plain_...``) turns NumPy's values into Python's, and passes anything else on for the
validator to refuse. Each refusal names the field.
"""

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
    """Turn 0, 1 and NumPy's booleans into a bool, since tables of rules hold those."""
    if isinstance(value, int | np.integer | np.bool_) and value in (0, 1):
        return bool(value)
    return value


def plain_int(value: int) -> int:
    """Turn a NumPy integer into an int."""
    return int(value) if is_integer(value) else value


def plain_optional_int(value: int | None) -> int | None:
    return None if value is None else plain_int(value)


def is_bool(_: object, field: attrs.Attribute[Any], value: object) -> None:
    """Validate that a field is true or false."""
    if not isinstance(value, bool):
        raise RulesError(f"{field.name} must be true or false, not {quote(value)}")


def in_range(least: int, most: int, *, optional: bool = False) -> _Validator:
    """Make a validator for a whole number within bounds. ``optional`` allows ``None`` too."""

    def check(_: object, field: attrs.Attribute[Any], value: object) -> None:
        if optional and value is None:
            return
        whole_number(field.name, value, least, most, RulesError)

    return check


def one_of(*choices: str) -> _Validator:
    """Make a validator for a field that holds one of these words."""

    def check(_: object, field: attrs.Attribute[Any], value: object) -> None:
        if not isinstance(value, str) or value not in choices:
            known = listing(map(repr, choices))
            raise RulesError(f"{field.name} must be {known}, not {quote(value)}")

    return check


def replace(rules: _Rules, changes: Mapping[str, object]) -> _Rules:
    """Return a copy of the rules with some fields changed, refusing a name that is no field."""
    known = attrs.fields_dict(type(rules))
    for name in changes:
        if name not in known:
            raise RulesError(unknown_name("rule", name, known))
    return attrs.evolve(rules, **changes)  # type: ignore[misc]
