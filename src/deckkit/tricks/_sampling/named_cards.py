"""Finding and replacing the cards that an event or an action names."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import attrs

from deckkit.cards import CARDS, Card, Cards, from_codes


def _field_names(value: object) -> list[str]:
    kind = type(value)
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.init]
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value) if field.init]
    return []


def codes_in(value: Any) -> list[int]:
    """List the codes of the cards in a value, looking into records and collections."""
    if isinstance(value, Card):
        return [value.code]
    if isinstance(value, Cards):
        return list(value.code_bytes)
    if isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    else:
        parts = [getattr(value, name) for name in _field_names(value)]
    return [code for part in parts for code in codes_in(part)]


def renamed(value: Any, new_codes: Mapping[int, int]) -> Any:
    """Return an action with other cards in the place of its own."""
    if isinstance(value, Card):
        return CARDS[new_codes.get(value.code, value.code)]
    if isinstance(value, Cards):
        return from_codes(bytes([new_codes.get(code, code) for code in value.code_bytes]))
    if isinstance(value, list | tuple | set | frozenset):
        items = [renamed(item, new_codes) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if names := _field_names(value):
        return type(value)(**{name: renamed(getattr(value, name), new_codes) for name in names})
    return value
