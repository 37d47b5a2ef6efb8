"""Argument checks and the wording that error messages share."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeGuard

import numpy as np

from deckkit.errors import ArgumentError, DeckkitError, MissingExtraError

_LONGEST_QUOTE = 60


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with control characters escaped."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST_QUOTE:
        return f"an integer of {value.bit_length()} bits"
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listing(items: Iterable[object], conjunction: str = "or") -> str:
    """Join items as in a sentence: ``a, b or c``."""
    *rest, last = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def is_integer(value: object) -> TypeGuard[int]:
    return type(value) is int or (
        isinstance(value, int | np.integer) and not isinstance(value, bool | np.timedelta64)
    )


def whole_number(
    name: str,
    value: object,
    least: int = 0,
    most: int | None = None,
    error: type[DeckkitError] = ArgumentError,
) -> int:
    """Return ``value`` as an int within the bounds, or raise naming the argument."""
    if is_integer(value) and least <= value and (most is None or value <= most):
        return int(value)
    bounds = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise error(f"{name} must be a whole number {bounds}, not {quote(value)}")


def unknown_name(kind: str, name: object, known: Collection[str]) -> str:
    """Word a refusal that suggests the nearest known name, or else lists them all."""
    from difflib import get_close_matches

    nearest = get_close_matches(str(name)[:_LONGEST_QUOTE].lower(), known, n=1)
    if nearest:
        return f"unknown {kind} {quote(name)}; did you mean {nearest[0]!r}?"
    return f"unknown {kind} {quote(name)}; choose {listing(map(repr, known))}"


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import in the block into one line that names what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'this needs {error.name}; install it with: pip install "deckkit[{extra}]"'
        ) from None
