"""Argument checks and the wording that error messages share."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import TypeGuard, TypeVar

import numpy as np

from deckkit.errors import ArgumentError, DeckkitError, DeckkitWarning, MissingExtraError

_Item = TypeVar("_Item")
_Scalar = TypeVar("_Scalar", bound=np.generic)

LARGEST_NUMBER = 10**18
_LONGEST_QUOTE = 60
_MOST_BITS_QUOTED = 240
_LONGEST_ITERATOR = 10_000_000
# The packages whose frames can stand between a user's line and a warning.
_INNER_PACKAGES = ("deckkit", "attr", "contextlib", "functools")


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with control characters escaped."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and value.bit_length() > _MOST_BITS_QUOTED:
        return f"an integer of {value.bit_length()} bits"
    try:
        text = repr(value)
    except ValueError:  # It holds an integer too long to write.
        return f"a very large {type(value).__name__}"
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def warn(message: str) -> None:
    """Give a :class:`DeckkitWarning` that points at the user's own line."""
    frame = inspect.currentframe()
    level = 1
    while frame is not None:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in _INNER_PACKAGES:
            break
        frame = frame.f_back
        level += 1
    warnings.warn(message, DeckkitWarning, stacklevel=level)


def plural(count: int, noun: str) -> str:
    """Write a count with its noun: ``1 card``, ``2,000 cards``."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listing(items: Iterable[object], conjunction: str = "or") -> str:
    """Join items as in a sentence: ``a, b or c``."""
    words = [str(item) for item in items]
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def is_integer(value: object) -> TypeGuard[int]:
    """Whether this is a Python or NumPy integer. Booleans and time spans do not count."""
    if type(value) is int:  # The usual case, and much the quickest test.
        return True
    return isinstance(value, int | np.integer) and not isinstance(value, bool | np.timedelta64)


def whole_number(
    name: str,
    value: object,
    least: int = 0,
    most: int | None = None,
    error: type[DeckkitError] = ArgumentError,
) -> int:
    """Return ``value`` as an int within the bounds, or raise naming the argument."""
    if is_integer(value) and least <= value <= (LARGEST_NUMBER if most is None else most):
        return int(value)
    if most is None and is_integer(value) and value > LARGEST_NUMBER:
        most = LARGEST_NUMBER  # This limit is worth naming only to someone who has passed it.
    bounds = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    message = f"{name} must be a whole number {bounds}, not {quote(value)}"
    if isinstance(value, float) and value.is_integer() and least <= value <= LARGEST_NUMBER:
        message += f", which is a float: write {value:_.0f}"
    raise error(message)


def real_number(name: str, value: object, least: float, most: float) -> float:
    """Return ``value`` as a float within the bounds, or raise naming the argument."""
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool | np.timedelta64)
    with suppress(ArithmeticError, ValueError):  # It is too large for a float, or a signalling NaN.
        if is_number and least <= (number := float(value)) <= most:  # type: ignore[arg-type]
            return number
    raise ArgumentError(f"{name} must be a number from {least:g} to {most:g}, not {quote(value)}")


def list_at_most(
    name: str, items: Iterable[_Item], most: int, error: type[DeckkitError] = ArgumentError
) -> list[_Item]:
    """List the items, or raise as soon as there are more than ``most``."""
    first = list(islice(items, most + 1))
    if len(first) > most:
        raise error(f"there can be at most {most:,} {name}")
    return first


def as_sequence(
    items: Iterable[_Item], error: type[DeckkitError] = ArgumentError
) -> Sequence[_Item]:
    """Return the items as a sequence, refusing an iterator that seems endless.

    A collection already fits in memory, so it may have any size. A ``range`` need not fit, so it
    counts as an iterator.
    """
    if isinstance(items, list | tuple):
        return items
    if isinstance(items, Collection) and not isinstance(items, range):
        return list(items)
    return list_at_most(
        "items in an iterator; for more, give a list", items, _LONGEST_ITERATOR, error
    )


def in_order(name: str, items: Iterable[_Item]) -> Iterable[_Item]:
    """Return ``items``, or raise if iterating over it would not give cards in a fixed order."""
    if isinstance(items, str | bytes):
        advice = "for playing cards write Cards(text), and for words text.split()"
    elif isinstance(items, Mapping):
        advice = "if it counts the copies of each, write Counter(counts).elements()"
    elif isinstance(items, set | frozenset):
        advice = "a set's order changes from run to run, so sort it"
    elif not isinstance(items, Iterable):
        advice = "put one card in a list"
    else:
        return items
    raise ArgumentError(f"{name} must be a list of cards, not {quote(items)}: {advice}")


def check_length(name: str, text: str, most: int, error: type[DeckkitError]) -> None:
    """Raise ``error`` unless ``text`` is text of at most ``most`` characters."""
    if not isinstance(text, str):
        raise error(f"{name} must be text, not {quote(text)}")
    if len(text) > most:
        raise error(f"{name} can have at most {most:,} characters, not {len(text):,}")


def new_array(
    shape: tuple[int, ...], dtype: type[_Scalar]
) -> np.ndarray[tuple[int, ...], np.dtype[_Scalar]]:
    """Return an empty array of a size that the user chose, or raise if it cannot fit in memory."""
    try:
        return np.empty(shape, dtype)
    except (MemoryError, ValueError):
        size = " by ".join(f"{length:,}" for length in shape)
        raise ArgumentError(f"a result of {size} does not fit in memory: work in parts") from None


def unknown_name(kind: str, name: object, known: Collection[str]) -> str:
    """Return a message that suggests the nearest known name, or else lists them all."""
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
