"""The options that blackjack's commands share: a chart, a count, index plays, bets and a risk."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import quote, unknown_name
from deckkit._support.money import money_text, to_fraction, to_money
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
Deviations = Annotated[
    str,
    typer.Option(
        metavar="SETS", help="i18, fab4, auto to work them out, or a file from deckkit indices."
    ),
]
Rounds = Annotated[str, typer.Option(metavar="N", help="Such as 500000, 1e8 or 20M.")]
Risk = Annotated[str, typer.Option(metavar="CHANCE", help="The risk of ruin to plan for.")]
Seats = Annotated[int, typer.Option(help="Players at the table, you among them: 1 to 7.")]
Chip = Annotated[float | None, typer.Option(metavar="CHIPS", help="Bets are multiples of it.")]

_DEVIATIONS = {
    "illustrious-18": bj.ILLUSTRIOUS_18,
    "i18": bj.ILLUSTRIOUS_18,
    "fab-4": bj.FAB_4,
    "fab4": bj.FAB_4,
}
_GENERATED = "auto"
_MULTIPLIERS = {"k": 10**3, "m": 10**6, "b": 10**9}


def read_rounds(text: str) -> int:
    """Read a count such as ``500,000``, ``1e8`` or ``20M``."""
    digits = re.sub(r"[,_\s]", "", text.lower())
    multiplier = 1
    if digits[-1:] in _MULTIPLIERS:
        multiplier = _MULTIPLIERS[digits[-1]]
        digits = digits[:-1]
    number = (to_fraction(digits) or 0) * multiplier
    if number < 1 or number % 1:
        raise ArgumentError(
            f"--rounds must be a whole number such as 500000, 1e8 or 20M, not {quote(text)}"
        )
    return int(number)


def read_risk(text: str) -> float:
    share = to_fraction(text.removesuffix("%").strip() + "e-2" if text.endswith("%") else text)
    if share is None or not 0 < share < 1:
        raise ArgumentError(f"--risk must be a chance such as 5% or 0.05, not {quote(text)}")
    return float(share)


def read_deviations(
    text: str, rules: bj.Rules, count: bj.Count | None, encoding: str | None
) -> list[bj.Deviation]:
    """Read the names of sets and files, with commas between. A later play replaces an earlier."""
    deviations: list[bj.Deviation] = []
    for part in map(str.strip, [text] if Path(text).is_file() else text.split(",")):
        names = re.split(r"[\s+]+", part.lower()) if part else []
        if not {*_DEVIATIONS, _GENERATED}.issuperset(names) and (
            Path(part).suffix or Path(part).is_file()
        ):
            deviations += bj.read_deviations(part, count, encoding=encoding)
            continue
        for name in names:
            if name == _GENERATED and count is not None:
                deviations += bj.indices(rules, count)
            elif name in _DEVIATIONS:
                deviations += _DEVIATIONS[name]
            else:
                known = [*_DEVIATIONS, _GENERATED]
                raise ArgumentError(unknown_name("set of deviations", name, known))
    return deviations


def read_steps(option: str, text: str, unit: str = "CHIPS") -> dict[int, str]:
    """Read ``COUNT:AMOUNT`` with commas between."""
    steps: dict[int, str] = {}
    for step in text.split(","):
        found = re.fullmatch(r"\s*([-+]?\d{1,9})\s*[:=]\s*(\d{1,9}(?:\.\d{1,9})?)\s*", step)
        if found is None or int(found[1]) in steps:
            example = "2:40,3:80" if unit == "CHIPS" else "2:2"
            raise ArgumentError(
                f"{option} takes COUNT:{unit} once a count, such as {example}, not {quote(step)}"
            )
        steps[int(found[1])] = found[2]
    return steps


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
    written = {} if text is None else read_steps("--bets", text)
    steps = {count: float(checked("--bets", bet)) for count, bet in written.items()}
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
