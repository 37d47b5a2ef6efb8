"""``deckkit simulate``, which deals many blackjack rounds and reports how a strategy fares."""

from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import plural, quote
from deckkit._support.money import to_money
from deckkit.arrays import Columns
from deckkit.cli.blackjack.bet_sheet import Plan, bet_text, ramp_report, show_sheet, trip_rows
from deckkit.cli.blackjack.chart_report import chart_report, show_chart_report
from deckkit.cli.blackjack.options import (
    Bets,
    ChartFile,
    Chip,
    DeckEstimate,
    Deviations,
    OptionalSystem,
    Pace,
    Risk,
    Rounding,
    Rounds,
    Seats,
    count_text,
    count_word,
    read_bets,
    read_count,
    read_deviations,
    read_risk,
    read_rounds,
    read_steps,
    starting_count,
)
from deckkit.cli.shared import options
from deckkit.cli.shared.output import finite_or_none, print_json, records
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_LEAST_SHARE_SHOWN = 0.005  # A count that comes in fewer of the rounds gets no row.
_TRUSTED_ERROR = 0.2  # The largest standard error, as a share of the mean, without a caution.


def _with_hands(ramp: bj.Ramp, text: str | None) -> bj.Ramp:
    written = {} if text is None else read_steps("--hands", text, "HANDS")
    if not all(map(str.isdecimal, written.values())):
        raise ArgumentError(f"--hands takes whole numbers of hands, not {quote(text)}")
    hands = {count: int(number) for count, number in written.items()}
    return bj.Ramp(ramp.steps, base=ramp.base, hands=hands)


def _read_side_bets(texts: list[str]) -> dict[str, bj.Ramp]:
    """Read ``NAME=CHIPS``, or with a ramp in place of the chips."""
    ramps = {}
    for text in texts:
        written_name, _, amount = text.partition("=")
        name = bj.side_bet(written_name.strip()).name
        if name in ramps or not amount:
            raise ArgumentError(f"--side-bet takes NAME=CHIPS once a bet, not {quote(text)}")
        if ":" in amount:
            steps = read_steps("--side-bet", amount)
            ramps[name] = bj.Ramp({count: float(bet) for count, bet in steps.items()}, base=0)
        else:
            ramps[name] = bj.Ramp({}, base=float(to_money("--side-bet", amount, zero=True)))
    return ramps


@takes_rules(bj.Rules)
def simulate(
    rules: bj.Rules,
    rounds: Rounds = "10M",
    chart_file: ChartFile = None,
    count: OptionalSystem = None,
    rounding: Rounding = "floor",
    deck_estimate: DeckEstimate = "half",
    deviations: Deviations = "",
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
    chip: Chip = None,
    max_hands: Annotated[
        int | None, typer.Option(min=1, help="Let that ramp spread to so many hands.")
    ] = None,
    hands: Annotated[
        str | None, typer.Option(metavar="RAMP", help="COUNT:HANDS, such as 2:2; each has the bet.")
    ] = None,
    leave_below: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Go to a fresh shoe below this count.")
    ] = None,
    rounds_to_move: Annotated[float, typer.Option(help="The rounds that each move loses.")] = 0,
    side_bet: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=CHIPS", help="Such as 21+3=5, or a ramp: lucky-ladies=7:25."),
    ] = None,
    unit: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="Your least bet. [default: the table minimum, or 1]"),
    ] = None,
    pace: Pace = 80,
    seats: Seats = 1,
    bankroll: Annotated[
        float | None,
        typer.Option(
            metavar="CHIPS", help="Report the risk of losing it, and size --spread for it."
        ),
    ] = None,
    risk: Risk = "5%",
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
    by_count = (bets, hands, spread, deviations or None, insurance_index, leave_below)
    if count is None and any(option is not None for option in by_count):
        raise ArgumentError(
            "--bets, --hands, --spread, --deviations, --insurance-index and --leave-below need a "
            "count: --count hi-lo"
        )
    if spread is None and (chip or max_hands):
        raise ArgumentError("--chip and --max-hands need --spread")
    if hands and max_hands:
        raise ArgumentError("give --hands to try some or --max-hands to choose them, not both")
    if base_bet is not None and bets is None:
        raise ArgumentError("--base-bet needs --bets; for a flat bet give --unit")
    if sit_out and spread is None:
        raise ArgumentError("--sit-out needs --spread; in --bets, a bet of 0 sits out")
    if bets is not None and spread is not None:
        raise ArgumentError("give --bets to try a ramp or --spread to find one, not both")
    ramp = _with_hands(read_bets(rules, bets, base_bet, unit), hands)
    side_bets = _read_side_bets(side_bet or [])
    chart = None if chart_file is None else bj.Chart.read(chart_file, encoding=encoding)
    plan = Plan(pace, hours, bankroll, read_risk(risk))
    system = None if count is None else read_count(count, rounding, deck_estimate)
    terminal = Terminal()
    with terminal.progress("Dealing") as progress:
        result = bj.simulate(
            rules,
            read_rounds(rounds),
            strategy=chart,
            count=system,
            deviations=read_deviations(deviations, rules, system, encoding),
            insurance_index=insurance_index,
            bets=ramp,
            side_bets=side_bets,
            leave_below=leave_below,
            rounds_to_move=rounds_to_move,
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
            chip=chip,
            sit_out=sit_out,
            max_hands=max_hands,
        )
        result = result.with_bets(ramp)
    if as_json:
        by_side_bet = {name: records(result.by_count(name)) for name in side_bets}
        more = {"leave_below": leave_below, "side_bets": by_side_bet}
        print_json(_report(result, ramp, plan) | more | chart_report(terminal, rules, chart))
        return
    if spread is not None and system is not None:
        terminal.say(f"{rules}\nThe best ramp over {result.rounds:,} rounds:\n")
        show_sheet(terminal, result, ramp, leave_below, plan, count_word(system))
        _show_any_caution(terminal, result)
    else:
        terminal.say(f"{rules}\n{_bets_in_words(ramp, leave_below)}\n")
        _show_figures(terminal, result, plan)
        if system is not None:
            _show_counts(terminal, result.by_count())
        for name in side_bets:
            terminal.say(f"\nThe side bet {name}, which those figures include:")
            _show_counts(terminal, result.by_count(name))
    show_chart_report(terminal, chart_report(terminal, rules, chart))
    if system is not None:
        terminal.say(f"\n{starting_count(system, rules)}")
    terminal.say(f"\nGame ID: {result.game_id}")


def _report(result: bj.Simulation, ramp: bj.Ramp, plan: Plan) -> dict[str, object]:
    """Return what ``--json`` prints. Its amounts are in chips."""
    figures = ("rounds", "mean", "std", "stderr", "mean_bet", "share_played", "edge", "n0", "score")
    trip, bankroll = plan.trip_rounds, plan.bankroll
    return {
        "rules": result.rules.to_dict(),
        "game_id": str(result.game_id),
        **{name: finite_or_none(getattr(result, name)) for name in figures},
        "ramp": ramp_report(ramp),
        "win_per_hour": result.mean * plan.pace,
        "risk_of_ruin": bankroll and result.risk_of_ruin(bankroll),
        "trip_risk_of_ruin": trip and bankroll and result.risk_of_ruin(bankroll, rounds=trip),
        "trip_bankroll": trip and result.bankroll_for(plan.risk, rounds=trip),
        "outcomes": records(result.outcomes()),
        "by_count": records(result.by_count()),
    }


def _bets_in_words(ramp: bj.Ramp, leave_below: int | None) -> str:
    words = f"Bets, in chips: {bet_text(ramp.base)}"
    if ramp.steps:
        steps = [f"{bet_text(bet)} from {count_text(at)}" for at, bet in ramp.steps.items()]
        words += f" below {count_text(min(ramp.steps))}, {', '.join(steps)}"
    for at, hands in ramp.hands.items():
        words += f"; {plural(hands, 'hand')} from {count_text(at)}"
    return words if leave_below is None else f"{words}; leave below {count_text(leave_below)}"


def _show_figures(terminal: Terminal, result: bj.Simulation, plan: Plan) -> None:
    rows = [
        ["Rounds", f"{result.rounds:,}"],
        ["Chips won a round", f"{result.mean:+.5f}"],
        ["Standard error", f"{result.stderr:.5f}"],
        ["Standard deviation", f"{result.std:.3f}"],
        ["Average bet", f"{result.mean_bet:.3f}"],
        ["Share of rounds played", f"{result.share_played:.1%}"],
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


def _show_counts(terminal: Terminal, table: Columns) -> None:
    """Show the bet and the edge at each count that is not rare."""
    is_common = table["frequency"].astype(float) >= _LEAST_SHARE_SHOWN
    rows = [
        [
            f"{row['count']:+}",
            f"{row['frequency']:.1%}",
            f"{row.get('hands')} x " * (row.get("hands", 1) != 1) + f"{row['bet']:,.10g}",
            f"{row['edge']:+.2%}",
            f"{row['stderr'] or 0:.2%}",
        ]
        for row in records({name: column[is_common] for name, column in table.items()})
    ]
    terminal.say()
    terminal.table(["Count", "Frequency", "Bet", "Edge", "Standard error"], rows, left=0)
