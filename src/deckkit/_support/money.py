"""Exact amounts, to and from what people write."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from deckkit._support.checks import is_integer, quote
from deckkit.errors import ArgumentError, DeckkitError

Money: TypeAlias = int | float | str | Fraction | Decimal | np.integer | np.floating

# Bounded, since Fraction would happily work out "1e999999999".
_NUMBER = re.compile(
    r"[-+]?(\d{1,99}/\d{1,99}|(\d{1,99}\.?\d{0,99}|\.\d{1,99})(e[-+]?\d\d?)?)", re.I
)
_LARGEST = 10**99

Amount: TypeAlias = int | Fraction
"""Money inside a game, where whole amounts stay ints because fractions are slow."""

to_exact: Callable[[Amount], Fraction] = lru_cache(maxsize=256)(Fraction)


def simplest(amount: Amount) -> Amount:
    return amount.numerator if amount.denominator == 1 else amount


def to_fraction(value: object) -> Fraction | None:
    """Return the number as written, so that 0.1 is a tenth, or ``None`` if it is no number."""
    if type(value) is Fraction:
        return value if max(abs(value.numerator), value.denominator) < _LARGEST**2 else None
    if is_integer(value):
        return to_exact(int(value)) if -_LARGEST < int(value) < _LARGEST else None
    if isinstance(value, float | str | Decimal | np.floating):
        text = str(value).strip()
        if _NUMBER.fullmatch(text) and not re.search("/0+$", text):
            return Fraction(text)
    return None


def to_money(
    name: str, value: object, *, zero: bool = False, error: type[DeckkitError] = ArgumentError
) -> Fraction:
    amount = to_fraction(value)
    if amount is None or amount.numerator < (0 if zero else 1):
        kind = "zero or more" if zero else "more than zero"
        raise error(f"{name} must be a number, {kind}, not {quote(value)}")
    return amount


def money_text(amount: Amount, *, signed: bool = False) -> str:
    """Write an amount exactly: as a decimal if it has one, or else as a fraction."""
    sign = "-" if amount < 0 else "+" if signed and amount else ""
    for places in range(amount.denominator.bit_length()):
        if 10**places % amount.denominator == 0:
            whole, part = divmod(int(abs(amount) * 10**places), 10**places)
            return f"{sign}{whole}.{part:0{places}}" if places else f"{sign}{whole}"
    return f"{sign}{abs(amount)}"
