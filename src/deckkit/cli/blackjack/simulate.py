"""``deckkit simulate``, which deals many blackjack rounds and reports how a strategy fares."""

import re
from fractions import Fraction
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import quote, unknown_name
from deckkit._support.money import money_text, to_fraction, to_money
from deckkit.cli.blackjack.options import ChartFile, Pace, takes_rules
from deckkit.cli.shared import options
from deckkit.cli.shared.json_output import finite_or_none, print_json, records
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_DEVIATIONS = {
    "illustrious-18": bj.ILLUSTRIOUS_18,
    "i18": bj.ILLUSTRIOUS_18,
    "fab-4": bj.FAB_4,
    "fab4": bj.FAB_4,
}
_MULTIPLIERS = {"k": 10**3, "m": 10**6, "b": 10**9}
_LEAST_SHARE_SHOWN = 0.005  # A count that comes in fewer of the rounds gets no row.
_TRUSTED_ERROR = 0.2  # The largest standard error, as a share of the mean, without a caution.


def _read_rounds(text: str) -> int:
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


def _read_bets(text: str, base: float | None) -> bj.Ramp:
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


def _read_deviations(text: str) -> list[bj.Deviation]:
    deviations: list[bj.Deviation] = []
    for name in filter(None, re.split(r"[\s,+]+", text.lower())):
        if name not in _DEVIATIONS:
            raise ArgumentError(unknown_name("set of deviations", name, _DEVIATIONS))
        deviations += _DEVIATIONS[name]
    return deviations


@takes_rules()
def simulate(
    rules: bj.Rules,
    rounds: Annotated[str, typer.Option(metavar="N", help="Such as 500000, 1e8 or 20M.")] = "10M",
    chart_file: ChartFile = None,
    count: Annotated[
        str | None,
        typer.Option(
            metavar="SYSTEM", help=f"{', '.join(bj.COUNTS)}, or ten tags from ace to ten."
        ),
    ] = None,
    rounding: Annotated[
        str, typer.Option(metavar="HOW", help="floor, truncate or nearest.")
    ] = "floor",
    deck_estimate: Annotated[
        str, typer.Option(metavar="STEP", help="exact, quarter, half or full.")
    ] = "half",
    deviations: Annotated[str, typer.Option(metavar="SETS", help="i18, fab4 or i18,fab4.")] = "",
    insurance_index: Annotated[int | None, typer.Option(help="Insure from this count up.")] = None,
    bets: Annotated[
        str | None, typer.Option(metavar="RAMP", help="COUNT:UNITS, such as 2:4,3:8; 0 sits out.")
    ] = None,
    base_bet: Annotated[
        float | None, typer.Option(help="Units to bet below the ramp's lowest count. [default: 1]")
    ] = None,
    unit: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="What a unit is worth. [default: the table minimum]"),
    ] = None,
    pace: Pace = 80,
    seats: Annotated[int, typer.Option(help="Players at the table, 1 to 7.")] = 1,
    bankroll: Annotated[
        float | None, typer.Option(help="Report the risk of losing this many units.")
    ] = None,
    workers: Annotated[int, typer.Option(help="Threads.")] = 1,
    game_id: options.GameId = None,
    as_json: options.Json = False,
) -> None:
    """Simulate millions of blackjack rounds."""
    if bankroll is not None:
        to_money("--bankroll", bankroll)
    if count is None and (bets or deviations or insurance_index is not None):
        raise ArgumentError(
            "--bets, --deviations and --insurance-index need a count: --count hi-lo"
        )
    if base_bet is not None and bets is None:
        raise ArgumentError("--base-bet needs --bets")
    ramp = None if bets is None else _read_bets(bets, base_bet)
    unit_chips = rules.min_bet if unit is None else to_money("--unit", unit)
    system = None
    if count is not None:
        tags = count.split(",") if "," in count else count
        system = bj.Count(tags, rounding=rounding, deck_estimate=deck_estimate)  # type: ignore[arg-type]
    terminal = Terminal()
    with terminal.progress("Dealing") as progress:
        result = bj.simulate(
            rules,
            _read_rounds(rounds),
            strategy=None if chart_file is None else bj.Chart.read(chart_file),
            count=system,
            deviations=_read_deviations(deviations),
            insurance_index=insurance_index,
            bets=ramp,
            seats=seats,
            rng=game_id,
            workers=workers,
            progress=progress,
        )
    if as_json:
        print_json(_report(result, bankroll))
    else:
        terminal.say(f"{rules}\n{_bets_in_words(ramp, unit_chips)}\n")
        _show_figures(terminal, result, bankroll, unit_chips, pace)
        if system is not None:
            _show_counts(terminal, result)
        terminal.say(f"\nGame ID: {result.game_id}")


def _report(result: bj.Simulation, bankroll: float | None) -> dict[str, object]:
    """Return what ``--json`` prints."""
    figures = ("rounds", "mean", "std", "stderr", "mean_bet", "edge", "n0", "score")
    return {
        "rules": result.rules.to_dict(),
        "game_id": str(result.game_id),
        **{name: finite_or_none(getattr(result, name)) for name in figures},
        "risk_of_ruin": None if bankroll is None else result.risk_of_ruin(bankroll),
        "outcomes": records(result.outcomes()),
        "by_count": records(result.by_count()),
    }


def _bets_in_words(ramp: bj.Ramp | None, unit_chips: Fraction | None) -> str:
    units = "units" if unit_chips is None else f"units of {money_text(unit_chips)}"
    if ramp is None:
        return f"Bets, in {units}: 1"
    steps = ", ".join(f"{bet:g} from {count:+}" for count, bet in ramp.steps.items())
    return f"Bets, in {units}: {ramp.base:g} below {min(ramp.steps):+}, {steps}"


def _show_figures(
    terminal: Terminal,
    result: bj.Simulation,
    bankroll: float | None,
    unit_chips: Fraction | None,
    pace: int,
) -> None:
    def amount(units: float) -> str:
        if unit_chips is None:
            return f"{units:,.0f} units"
        return f"{units:,.0f} units ({units * unit_chips:,.0f} chips)"

    rows = [
        ["Rounds", f"{result.rounds:,}"],
        ["Units won a round", f"{result.mean:+.5f}"],
        ["Standard error", f"{result.stderr:.5f}"],
        ["Standard deviation", f"{result.std:.3f}"],
        ["Average bet", f"{result.mean_bet:.3f}"],
        ["Player's edge", f"{result.edge:+.3%}"],
    ]
    if unit_chips is not None:
        rows.append([f"Chips won in {pace} rounds", f"{result.mean * unit_chips * pace:+,.2f}"])
    if result.mean > 0:
        rows += [
            ["N0 (rounds)", f"{result.n0:,.0f}"],
            ["SCORE", f"{result.score:.2f}"],
            ["Bankroll for a 5% risk", amount(result.bankroll_for(0.05))],
        ]
    if bankroll is not None:
        rows.append([f"Risk of losing {amount(bankroll)}", f"{result.risk_of_ruin(bankroll):.2%}"])
    terminal.table(["First seat", ""], rows)
    # The error of a single round is NaN, which this counts as not trusted.
    is_trusted = result.stderr <= _TRUSTED_ERROR * abs(result.mean)
    if not is_trusted:
        caution = "The error is large beside the mean: use more --rounds before trusting this."
        terminal.say((caution, "yellow"))


def _show_counts(terminal: Terminal, result: bj.Simulation) -> None:
    """Show the bet and the edge at each count that is not rare."""
    table = result.by_count()
    is_common = table["frequency"].astype(float) >= _LEAST_SHARE_SHOWN
    rows = [
        [
            f"{row['count']:+}",
            f"{row['frequency']:.1%}",
            f"{row['bet']:g}",
            f"{row['edge']:+.2%}",
            f"{row['stderr'] or 0:.2%}",
        ]
        for row in records({name: column[is_common] for name, column in table.items()})
    ]
    terminal.say()
    terminal.table(["Count", "Frequency", "Bet", "Edge", "Standard error"], rows, left=0)
