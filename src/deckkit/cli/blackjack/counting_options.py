"""The options that name a counting system and bets by its count."""

import re
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import quote
from deckkit.errors import ArgumentError

_SYSTEM_HELP = f"{', '.join(bj.COUNTS)}, or ten tags from ace to ten."

System = Annotated[str, typer.Option("--count", metavar="SYSTEM", help=_SYSTEM_HELP)]
OptionalSystem = Annotated[str | None, typer.Option("--count", metavar="SYSTEM", help=_SYSTEM_HELP)]
Rounding = Annotated[str, typer.Option(metavar="HOW", help="floor, truncate or nearest.")]
DeckEstimate = Annotated[str, typer.Option(metavar="STEP", help="exact, quarter, half or full.")]
Bets = Annotated[
    str | None, typer.Option(metavar="RAMP", help="COUNT:UNITS, such as 2:4,3:8; 0 sits out.")
]


def read_count(text: str, rounding: str = "floor", deck_estimate: str = "half") -> bj.Count:
    """Read a system's name, or its tags with commas between."""
    tags = text.split(",") if "," in text else text
    return bj.Count(tags, rounding=rounding, deck_estimate=deck_estimate)  # type: ignore[arg-type]


def read_bets(text: str, base: float | None = None) -> bj.Ramp:
    """Read a ramp such as ``2:4,3:8``."""
    steps: dict[int, float | None] = {}
    for step in text.split(","):
        found = re.fullmatch(r"\s*([-+]?\d{1,9})\s*[:=]\s*(\d{1,9}(?:\.\d{1,9})?)\s*", step)
        if found is None or int(found[1]) in steps:
            raise ArgumentError(
                f"--bets takes COUNT:BET once for each count, such as 2:4,3:8, not {quote(step)}"
            )
        steps[int(found[1])] = float(found[2])
    return bj.Ramp(steps, base=base)


def count_text(count: float) -> str:
    return f"{count:+g}" if count else "0"


def starting_count(count: bj.Count, rules: bj.Rules) -> str:
    """Say where the running count starts, on which every index and bet depends."""
    start = count.running(bj.Table(rules).view(None))
    return f"After a shuffle the running count starts at {count_text(start)}."


def count_word(count: bj.Count) -> str:
    """Say which count a system plays by."""
    return "true count" if count.balanced else "running count"
