"""``deckkit plan``, which prints a counter's plan for one table on a sheet that fits on a card."""

import math
from itertools import zip_longest
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.money import to_money
from deckkit.cli.blackjack.bet_sheet import ramp_report, ramp_rows
from deckkit.cli.blackjack.indices import play_name, play_report
from deckkit.cli.blackjack.options import (
    Chip,
    DeckEstimate,
    Deviations,
    Risk,
    Rounding,
    Rounds,
    Seats,
    System,
    count_text,
    count_word,
    read_count,
    read_deviations,
    read_risk,
    read_rounds,
    starting_count,
)
from deckkit.cli.shared import options
from deckkit.cli.shared.output import finite_or_none, print_json
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_INDICES = 18


@takes_rules(bj.Rules)
def plan(
    rules: bj.Rules,
    bankroll: Annotated[
        str, typer.Option(metavar="CHIPS", help="All that you can afford to lose.")
    ],
    risk: Risk = "5%",
    seats: Seats = 1,
    spread: Annotated[
        float, typer.Option(min=1, help="Your top bet on a hand over your least.")
    ] = 12,
    chip: Chip = None,
    max_hands: Annotated[int, typer.Option(min=1, help="The most that you will play at once.")] = 2,
    minutes_to_move: Annotated[float, typer.Option(min=0, help="To find a fresh shoe.")] = 5,
    stay: Annotated[bool, typer.Option("--stay", help="Never leave a shoe.")] = False,
    count: System = "hi-lo",
    rounding: Rounding = "floor",
    deck_estimate: DeckEstimate = "half",
    indices: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"How many to learn. [default: {_INDICES}]"),
    ] = None,
    deviations: Deviations = "",
    rounds_per_hour: Annotated[
        float | None, typer.Option(help="With one hand. [default: by the seats]")
    ] = None,
    hours: Annotated[float | None, typer.Option(help="Also what to bring for so long.")] = None,
    rounds: Rounds = "30M",
    workers: Annotated[int, typer.Option(help="Threads.")] = 1,
    game_id: options.GameId = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Plan a card counter's trip: bets, hands, when to leave, indices, win and risk."""
    if rules.min_bet is None:
        raise ArgumentError("a plan needs the table's minimum: give --min-bet")
    if deviations and indices is not None:
        raise ArgumentError(
            "give --indices to work some out or --deviations for your own, not both"
        )
    if hours is not None:
        to_money("--hours", hours)
    system, terminal = read_count(count, rounding, deck_estimate), Terminal()
    plays = read_deviations(deviations, rules, system, encoding) if deviations else indices
    with terminal.progress("Dealing") as progress:
        trip = bj.plan_trip(
            rules,
            float(to_money("--bankroll", bankroll)),
            count=system,
            deviations=_INDICES if plays is None else plays,
            spread=spread,
            chip=chip,
            risk=read_risk(risk),
            seats=seats,
            max_hands=max_hands,
            minutes_to_move=None if stay else minutes_to_move,
            rounds_per_hour=rounds_per_hour,
            rounds=read_rounds(rounds),
            rng=game_id,
            workers=workers,
            progress=progress,
        )
    result = trip.simulation
    to_bring = None
    if hours is not None:
        trip_rounds = max(1, round(hours * trip.rounds_per_hour))
        to_bring = result.bankroll_for(read_risk(risk), rounds=trip_rounds)
    if as_json:
        print_json(_report(trip) | {"trip_bankroll": to_bring})
        return
    terminal.say(
        f"{rules}\n{system.name} by the {count_word(system)}. {starting_count(system, rules)}\n"
    )
    _show_card(terminal, trip)
    terminal.say("\n" + "\n".join(_figures(trip, seats)))
    if to_bring is not None:
        terminal.say(f"Bring {to_bring:,.0f} for {hours:g} hours, at a risk of {risk}.")
    terminal.say(f"Game ID: {result.game_id}")


def _report(trip: bj.TripPlan) -> dict[str, object]:
    result = trip.simulation
    figures = ("leave_below", "rounds_per_hour", "win_per_hour", "win_margin", "risk")
    of_a_round = ("rounds", "mean", "std", "stderr", "share_played", "n0", "score")
    return {
        "rules": result.rules.to_dict(),
        "game_id": str(result.game_id),
        "count": trip.count.name,
        "ramp": ramp_report(trip.ramp),
        "indices": list(map(play_report, trip.deviations)),
        **{name: finite_or_none(getattr(trip, name)) for name in figures},
        "risk_interval": list(map(finite_or_none, trip.risk_interval)),
        **{name: finite_or_none(getattr(result, name)) for name in of_a_round},
    }


def _show_card(terminal: Terminal, trip: bj.TripPlan) -> None:
    """Show the bets, and beside them the indices in two columns."""
    bets = ramp_rows(trip.ramp, trip.leave_below)
    plays = [f"{play_name(play)}: {_index_text(play)}" for play in trip.deviations]
    half = math.ceil(len(plays) / 2)
    rows = [
        [*(bet or ["", ""]), left or "", right or ""]
        for bet, left, right in zip_longest(bets, plays[:half], plays[half:])
    ]
    terminal.table(["Count", "Bet", "Plays, from a count up" * bool(plays), ""], rows, left=4)


def _index_text(play: bj.Deviation) -> str:
    action = "" if play.hand == "insurance" else f"{play.at_or_above} "
    return action + count_text(play.index)


def _figures(trip: bj.TripPlan, seats: int) -> list[str]:
    result, pace = trip.simulation, trip.rounds_per_hour
    least, most = trip.risk_interval
    company = "alone" if seats == 1 else f"with {seats} at the table"
    return [
        f"Win {trip.win_per_hour:,.2f} +/- {trip.win_margin:,.2f} an hour, with a standard "
        f"deviation of {result.std * math.sqrt(pace):,.0f}.",
        f"{pace:.0f} rounds an hour {company}, of which you play {result.share_played:.0%}.",
        f"N0 {result.n0:,.0f} rounds ({result.n0 / pace:,.0f} hours). SCORE {result.score:.0f}.",
        f"Risk of ever losing {trip.bankroll:,.0f}: {trip.risk:.1%} ({least:.1%} to {most:.1%}).",
        "Margins are at 95% confidence.",
    ]
