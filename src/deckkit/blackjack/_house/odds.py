"""Reading and writing payouts as odds, such as 3:2."""

from __future__ import annotations

import re
from fractions import Fraction

from deckkit._support.checks import quote
from deckkit._support.money import Money, to_fraction
from deckkit.errors import DeckkitError, RulesError


def read_odds(name: str, value: Money, error: type[DeckkitError] = RulesError) -> Fraction:
    """Read odds such as ``"3:2"`` or ``"6 to 5"``, or a plain amount. ``name`` is for the error."""
    parts = re.split(":|to", value.lower(), maxsplit=1) if isinstance(value, str) else [value]
    won = to_fraction(parts[0])
    staked = to_fraction(parts[1]) if len(parts) > 1 else Fraction(1)
    if won is None or staked is None or won <= 0 or staked <= 0:
        raise error(f"{name} must be like '3:2' or 1.5, not {quote(value)}")
    return won / staked


def odds_text(payout: Fraction) -> str:
    """Write a payout as odds, such as ``3:2``."""
    return f"{payout.numerator}:{payout.denominator}"
