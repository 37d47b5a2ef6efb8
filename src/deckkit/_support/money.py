"""Exact amounts of money: reading them from what people write, and writing them back."""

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

# The digits are bounded, since Fraction would try to work out "1e999999999".
_NUMBER = re.compile(
    r"""
    [-+]?
    (
        \d{1,99} / \d{1,99}                          # a fraction
        | (\d{1,99} \.? \d{0,99} | \.\d{1,99})       # or a decimal,
          (e [-+]? \d\d?)?                           # perhaps with an exponent
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ZERO_DENOMINATOR = re.compile("/0+$")
_WITH_CURRENCY_SIGN = re.compile(r"[$€£¥] ?([\d.,]+)|([\d.,]+) ?[$€£¥]")
# Only whole groups of three: the comma of 1,50 may be a decimal point.
WITH_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_INTEGER_LIMIT = 10**99
_FRACTION_PART_LIMIT = _INTEGER_LIMIT**2

Amount: TypeAlias = int | Fraction
"""Money inside a game, where whole amounts stay ints because fractions are slow."""

to_exact: Callable[[Amount], Fraction] = lru_cache(maxsize=256)(Fraction)
"""Turn an amount into a ``Fraction``. Making one is slow, and games repeat a few amounts."""


def simplest(amount: Amount) -> Amount:
    """Return a whole amount as an int, and any other as it is."""
    return amount.numerator if amount.denominator == 1 else amount


def to_fraction(value: object) -> Fraction | None:
    """Return the number as written, so that 0.1 is a tenth, or ``None`` if it is no number."""
    if type(value) is Fraction:
        larger_part = max(abs(value.numerator), value.denominator)
        return value if larger_part < _FRACTION_PART_LIMIT else None
    if is_integer(value):
        return to_exact(int(value)) if abs(int(value)) < _INTEGER_LIMIT else None
    if isinstance(value, float | str | Decimal | np.floating):
        text = str(value).strip()
        if _NUMBER.fullmatch(text) and not _ZERO_DENOMINATOR.search(text):
            return Fraction(text)
    return None


def read_amount(written: object) -> Fraction | None:
    """Return the amount that a person wrote, such as ``$10`` or ``1,000``, or else ``None``."""
    if not isinstance(written, str):
        return to_fraction(written)
    text = written.strip()
    if priced := _WITH_CURRENCY_SIGN.fullmatch(text):
        text = priced[1] or priced[2]
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            return None  # €1.000 is one euro to some people, and a thousand to others.
    return to_fraction(text.replace(",", "") if WITH_THOUSANDS.fullmatch(text) else text)


def to_money(
    name: str, value: object, *, zero: bool = False, error: type[DeckkitError] = ArgumentError
) -> Fraction:
    """Return an argument as a positive amount, or raise naming it. ``zero`` allows 0 too."""
    amount = read_amount(value)
    least_numerator = 0 if zero else 1  # Comparing the whole fraction would be slower.
    if amount is None or amount.numerator < least_numerator:
        kind = "zero or more" if zero else "more than zero"
        has_marks = amount is None and isinstance(value, str) and re.search(r"\d[.,' ]\d", value)
        cure = "; write it as in 1000 or 7.50" if has_marks else ""
        raise error(f"{name} must be a number, {kind}, not {quote(value)}{cure}")
    return amount


def money_text(amount: Amount, *, signed: bool = False) -> str:
    """Write an amount exactly: as a decimal if it has one, or else as a fraction."""
    if amount < 0:
        sign = "-"
    elif signed and amount > 0:
        sign = "+"
    else:
        sign = ""
    # A denominator that divides a power of ten needs fewer decimal places than it has bits.
    for places in range(amount.denominator.bit_length()):
        if 10**places % amount.denominator == 0:
            whole, decimals = divmod(int(abs(amount) * 10**places), 10**places)
            return f"{sign}{whole}.{decimals:0{places}}" if places else f"{sign}{whole}"
    return f"{sign}{abs(amount)}"
