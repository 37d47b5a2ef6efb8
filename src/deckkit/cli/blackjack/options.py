"""The options that blackjack's commands share: a chart, a pace, a count, and bets by the count."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import quote
from deckkit._support.money import money_text, to_money
from deckkit.errors import ArgumentError

ChartFile = Annotated[
    Path | None, typer.Option("--chart", metavar="FILE", help="Play this CSV chart.")
]
Pace = Annotated[
    int, typer.Option("--rounds-per-hour", min=1, max=10_000, help="For the hourly figures.")
]


_SYSTEM_HELP = f"{', '.join(bj.COUNTS)}, or ten tags from ace to ten."

System = Annotated[str, typer.Option("--count", metavar="SYSTEM", help=_SYSTEM_HELP)]
OptionalSystem = Annotated[str | None, typer.Option("--count", metavar="SYSTEM", help=_SYSTEM_HELP)]
Rounding = Annotated[str, typer.Option(metavar="HOW", help="floor, truncate or nearest.")]
DeckEstimate = Annotated[str, typer.Option(metavar="STEP", help="exact, quarter, half or full.")]
Bets = Annotated[
    str | None, typer.Option(metavar="RAMP", help="COUNT:CHIPS, such as 2:40,3:80; 0 sits out.")
]


def read_count(text: str, rounding: str = "floor", deck_estimate: str = "half") -> bj.Count:
    """Read a system's name, or its tags with commas between."""
    tags = text.split(",") if "," in text else text
    return bj.Count(tags, rounding=rounding, deck_estimate=deck_estimate)  # type: ignore[arg-type]


def read_bets(
    rules: bj.Rules, text: str | None, base_bet: str | None = None, unit: str | None = None
) -> bj.Ramp:
    """Read ``--bets``, ``--base-bet`` and ``--unit`` as a ramp in chips, within the limits."""
    least = rules.min_bet

    def checked(option: str, written: str, *, may_sit_out: bool = True) -> Fraction:
        bet = to_money(option, written, zero=may_sit_out)
        if bet and least and bet < least:
            name = "the table minimum" if least == rules.min_bet else "your --unit"
            fault = f"below {name} of {money_text(least)}"
        elif rules.max_bet and bet > rules.max_bet:
            fault = f"above the table maximum of {money_text(rules.max_bet)}"
        else:
            return bet
        raise ArgumentError(f"{option} is in chips, and {money_text(bet)} is {fault}")

    if unit is not None:
        least = checked("--unit", unit, may_sit_out=False)
    steps: dict[int, float] = {}
    for step in [] if text is None else text.split(","):
        found = re.fullmatch(r"\s*([-+]?\d{1,9})\s*[:=]\s*(\d{1,9}(?:\.\d{1,9})?)\s*", step)
        if found is None or int(found[1]) in steps:
            raise ArgumentError(
                f"--bets takes COUNT:CHIPS once a count, such as 2:40,3:80, not {quote(step)}"
            )
        steps[int(found[1])] = float(checked("--bets", found[2]))
    if base_bet is not None:
        return bj.Ramp(steps, base=float(checked("--base-bet", base_bet)))
    base = float(least or min(1, rules.max_bet or 1))
    return bj.Ramp(steps, base=min(base, steps[min(steps)]) if steps else base)


def count_text(count: float) -> str:
    return f"{count:+g}" if count else "0"


def starting_count(count: bj.Count, rules: bj.Rules) -> str:
    """Say where the running count starts, on which every index and bet depends."""
    start = count.running(bj.Table(rules).view(None))
    return f"After a shuffle the running count starts at {count_text(start)}."


def count_word(count: bj.Count) -> str:
    """Say which count a system plays by."""
    return "true count" if count.balanced else "running count"
