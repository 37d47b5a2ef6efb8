"""``deckkit simulate``, which deals many blackjack rounds and reports how a strategy fares."""

import re
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import quote, unknown_name
from deckkit._support.money import to_fraction, to_money
from deckkit.cli.blackjack.bet_sheet import Plan, bet_text, show_sheet, trip_rows
from deckkit.cli.blackjack.options import (
    Bets,
    ChartFile,
    DeckEstimate,
    OptionalSystem,
    Pace,
    Rounding,
    count_text,
    count_word,
    read_bets,
    read_count,
    starting_count,
)
from deckkit.cli.shared import options
from deckkit.cli.shared.output import finite_or_none, print_json, records
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_DEVIATIONS = {
    "illustrious-18": bj.ILLUSTRIOUS_18,
    "i18": bj.ILLUSTRIOUS_18,
    "fab-4": bj.FAB_4,
    "fab4": bj.FAB_4,
}
_GENERATED = "auto"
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


def _read_deviations(text: str, rules: bj.Rules, count: bj.Count | None) -> list[bj.Deviation]:
    deviations: list[bj.Deviation] = []
    for name in filter(None, re.split(r"[\s,+]+", text.lower())):
        if name == _GENERATED and count is not None:
            deviations += bj.indices(rules, count)
        elif name in _DEVIATIONS:
            deviations += _DEVIATIONS[name]
        else:
            raise ArgumentError(unknown_name("set of deviations", name, [*_DEVIATIONS, _GENERATED]))
    return deviations


def _read_risk(text: str) -> float:
    share = to_fraction(text.removesuffix("%").strip() + "e-2" if text.endswith("%") else text)
    if share is None or not 0 < share < 1:
        raise ArgumentError(f"--risk must be a chance such as 5% or 0.05, not {quote(text)}")
    return float(share)


@takes_rules(bj.Rules)
def simulate(
    rules: bj.Rules,
    rounds: Annotated[str, typer.Option(metavar="N", help="Such as 500000, 1e8 or 20M.")] = "10M",
    chart_file: ChartFile = None,
    count: OptionalSystem = None,
    rounding: Rounding = "floor",
    deck_estimate: DeckEstimate = "half",
    deviations: Annotated[
        str, typer.Option(metavar="SETS", help="i18, fab4, i18,fab4, or auto to work them out.")
    ] = "",
    insurance_index: Annotated[int | None, typer.Option(help="Insure from this count up.")] = None,
    bets: Bets = None,
    base_bet: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="The bet below the ramp. [default: --unit]"),
    ] = None,
    spread: Annotated[
        float | None,
        typer.Option(min=1, help="Find the best ramp whose top bet is this many times its least."),
    ] = None,
    sit_out: Annotated[
        bool, typer.Option("--sit-out", help="Let that ramp watch the poor counts.")
    ] = False,
    unit: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="Your least bet. [default: the table minimum, or 1]"),
    ] = None,
    pace: Pace = 80,
    seats: Annotated[int, typer.Option(help="Players at the table, 1 to 7.")] = 1,
    bankroll: Annotated[
        float | None,
        typer.Option(
            metavar="CHIPS", help="Report the risk of losing it, and size --spread for it."
        ),
    ] = None,
    risk: Annotated[
        str, typer.Option(metavar="CHANCE", help="The risk of ruin to plan for.")
    ] = "5%",
    hours: Annotated[float | None, typer.Option(help="Also plan a trip of this length.")] = None,
    workers: Annotated[int, typer.Option(help="Threads.")] = 1,
    game_id: options.GameId = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Simulate millions of blackjack rounds."""
    for option, amount in (("--bankroll", bankroll), ("--hours", hours), ("--spread", spread)):
        if amount is not None:
            to_money(option, amount)
    if count is None and (bets or deviations or spread or insurance_index is not None):
        raise ArgumentError(
            "--bets, --spread, --deviations and --insurance-index need a count: --count hi-lo"
        )
    if base_bet is not None and bets is None:
        raise ArgumentError("--base-bet needs --bets; for a flat bet give --unit")
    if sit_out and spread is None:
        raise ArgumentError("--sit-out needs --spread; in --bets, a bet of 0 sits out")
    if bets is not None and spread is not None:
        raise ArgumentError("give --bets to try a ramp or --spread to find one, not both")
    ramp = read_bets(rules, bets, base_bet, unit)
    plan = Plan(pace, hours, bankroll, _read_risk(risk))
    system = None if count is None else read_count(count, rounding, deck_estimate)
    terminal = Terminal()
    with terminal.progress("Dealing") as progress:
        result = bj.simulate(
            rules,
            _read_rounds(rounds),
            strategy=None if chart_file is None else bj.Chart.read(chart_file, encoding=encoding),
            count=system,
            deviations=_read_deviations(deviations, rules, system),
            insurance_index=insurance_index,
            bets=ramp,
            seats=seats,
            rng=game_id,
            workers=workers,
            progress=progress,
        )
    if spread is not None:
        most = None if rules.max_bet is None else float(rules.max_bet)
        ramp = result.optimal_ramp(
            spread,
            bankroll=bankroll,
            risk=plan.risk,
            min_bet=ramp.base,
            max_bet=most,
            sit_out=sit_out,
        )
        result = result.with_bets(ramp)
    if as_json:
        print_json(_report(result, ramp, plan))
        return
    if spread is not None and system is not None:
        terminal.say(f"{rules}\nThe best ramp over {result.rounds:,} rounds:\n")
        show_sheet(terminal, result, ramp, plan, count_word(system))
        _show_any_caution(terminal, result)
    else:
        terminal.say(f"{rules}\n{_bets_in_words(ramp)}\n")
        _show_figures(terminal, result, plan)
        if system is not None:
            _show_counts(terminal, result)
    if system is not None:
        terminal.say(f"\n{starting_count(system, rules)}")
    terminal.say(f"\nGame ID: {result.game_id}")


def _report(result: bj.Simulation, ramp: bj.Ramp, plan: Plan) -> dict[str, object]:
    """Return what ``--json`` prints. Its amounts are in chips."""
    figures = ("rounds", "mean", "std", "stderr", "mean_bet", "edge", "n0", "score")
    trip, bankroll = plan.trip_rounds, plan.bankroll
    return {
        "rules": result.rules.to_dict(),
        "game_id": str(result.game_id),
        **{name: finite_or_none(getattr(result, name)) for name in figures},
        "ramp": {"base": ramp.base, "steps": ramp.steps},
        "win_per_hour": result.mean * plan.pace,
        "risk_of_ruin": bankroll and result.risk_of_ruin(bankroll),
        "trip_risk_of_ruin": trip and bankroll and result.risk_of_ruin(bankroll, rounds=trip),
        "trip_bankroll": trip and result.bankroll_for(plan.risk, rounds=trip),
        "outcomes": records(result.outcomes()),
        "by_count": records(result.by_count()),
    }


def _bets_in_words(ramp: bj.Ramp) -> str:
    if not ramp.steps:
        return f"Bets, in chips: {bet_text(ramp.base)}"
    steps = ", ".join(f"{bet_text(bet)} from {count_text(at)}" for at, bet in ramp.steps.items())
    return f"Bets, in chips: {bet_text(ramp.base)} below {count_text(min(ramp.steps))}, {steps}"


def _show_figures(terminal: Terminal, result: bj.Simulation, plan: Plan) -> None:
    rows = [
        ["Rounds", f"{result.rounds:,}"],
        ["Chips won a round", f"{result.mean:+.5f}"],
        ["Standard error", f"{result.stderr:.5f}"],
        ["Standard deviation", f"{result.std:.3f}"],
        ["Average bet", f"{result.mean_bet:.3f}"],
        ["Player's edge", f"{result.edge:+.3%}"],
        [f"Chips won in {plan.pace} rounds", f"{result.mean * plan.pace:+,.2f}"],
    ]
    if result.mean > 0:
        rows += [
            ["N0 (rounds)", f"{result.n0:,.0f}"],
            ["SCORE", f"{result.score:.2f}"],
            [f"Bankroll for a {100 * plan.risk:g}% risk", f"{result.bankroll_for(plan.risk):,.0f}"],
        ]
    if plan.bankroll is not None:
        risk = result.risk_of_ruin(plan.bankroll)
        rows.append([f"Risk of losing {plan.bankroll:,.0f}", f"{risk:.2%}"])
    terminal.table(["First seat", ""], rows + trip_rows(result, plan))
    _show_any_caution(terminal, result)


def _show_any_caution(terminal: Terminal, result: bj.Simulation) -> None:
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
            f"{row['bet']:,.10g}",
            f"{row['edge']:+.2%}",
            f"{row['stderr'] or 0:.2%}",
        ]
        for row in records({name: column[is_common] for name, column in table.items()})
    ]
    terminal.say()
    terminal.table(["Count", "Frequency", "Bet", "Edge", "Standard error"], rows, left=0)
