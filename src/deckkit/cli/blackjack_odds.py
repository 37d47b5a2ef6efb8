"""``deckkit edge``, ``chart``, ``advise`` and ``simulate``."""

import math
import re
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from deckkit import blackjack as bj
from deckkit._checks import quote, unknown_name
from deckkit._money import to_fraction, to_money
from deckkit.arrays import Columns
from deckkit.blackjack._multisets import counts_of
from deckkit.blackjack._reading import read_ranks, shoe_with
from deckkit.blackjack._rules import plain_values
from deckkit.blackjack._rulings import VALUE_LABELS, VALUE_OF_RANK
from deckkit.cli import options
from deckkit.cli.blackjack_board import show_advice
from deckkit.cli.blackjack_options import takes_rules
from deckkit.cli.terminal import Terminal, print_json, printable
from deckkit.errors import ArgumentError

ChartFile = Annotated[
    Path | None, typer.Option("--chart", metavar="FILE", help="Play this CSV chart.")
]
Seen = Annotated[
    str, typer.Option(metavar="CARDS", help="Cards that have left the shoe, such as '5 5 T A'.")
]

_DEVIATIONS = {
    "illustrious-18": bj.ILLUSTRIOUS_18,
    "i18": bj.ILLUSTRIOUS_18,
    "fab-4": bj.FAB_4,
    "fab4": bj.FAB_4,
}
_LEAST_SHARE_SHOWN = 0.005


def _unseen(rules: bj.Rules, *gone: str) -> dict[str, int]:
    values = tuple(VALUE_OF_RANK[rank] for rank in read_ranks(gone))
    left = shoe_with(rules, None, values) - counts_of(values)
    return dict(zip(VALUE_LABELS.values(), left.tolist(), strict=True))


def _records(columns: Columns) -> list[dict[str, object]]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, map(_finite, row), strict=True)) for row in rows]


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


@takes_rules(None)
def edge(
    rules: bj.Rules,
    chart_file: ChartFile = None,
    seen: Seen = "",
    removal: Annotated[
        bool, typer.Option("--removal", help="Also the effect of removing each card.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Work out the exact house edge of some blackjack rules."""
    strategy, unseen = (
        None if chart_file is None else bj.Chart.read(chart_file),
        _unseen(rules, seen),
    )
    value, terminal = bj.expected_value(rules, strategy=strategy, unseen=unseen), Terminal()
    report: dict[str, object] = {
        "rules": plain_values(rules),
        "expected_value": value,
        "house_edge": -value,
    }
    effects = {}
    if removal:
        with terminal.progress("Removing cards") as progress:
            effects = bj.effects_of_removal(
                rules, strategy=strategy, unseen=unseen, progress=progress
            )
        report["effects_of_removal"] = effects
    if as_json:
        print_json(report)
        return
    terminal.say(str(rules))
    play = "best play" if strategy is None else "this chart"
    terminal.say((f"House edge: {-value:.4%}", "bold"), f" of the opening bet, with {play}")
    if effects:
        terminal.table(
            ["Card removed", "Player's gain"],
            [[card, f"{gain:+.4%}"] for card, gain in effects.items()],
        )


@takes_rules(None)
def chart(
    rules: bj.Rules,
    seen: Seen = "",
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the chart as CSV.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Work out the basic strategy chart for some blackjack rules."""
    if output is not None and output.suffix.lower() not in ("", ".csv", ".txt"):
        raise ArgumentError(f"--output writes CSV, so its name should not end in {output.suffix}")
    strategy = bj.basic_strategy(rules, unseen=_unseen(rules, seen))
    if output is not None:
        strategy.write(output)
    if as_json:
        print_json({"rules": plain_values(rules), "chart": _records(strategy.columns())})
        return
    terminal = Terminal()
    terminal.say(f"{rules}\n")
    terminal.show(Text.from_ansi(strategy._text(color=True)))


@takes_rules(None)
def advise(
    rules: bj.Rules,
    cards: Annotated[
        list[str], typer.Argument(help="Your cards and then the upcard, such as: T 6 v 9.")
    ],
    seen: Seen = "",
    as_json: options.Json = False,
) -> None:
    """Show the exact value of each way to play a blackjack hand."""
    hand, *after = re.split(r"(?i)\b(?:vs?|against)\b", " ".join(cards), maxsplit=1)
    if not after:
        hand, _, upcard = hand.rpartition(" ")
        if len(read_ranks(hand)) < 2:
            raise ArgumentError("give two or more cards and then the upcard, such as: T 6 v 9")
    else:
        upcard = after[0]
    hand, upcard = hand.strip(), "A" if upcard.strip() == "11" else upcard.strip()
    advice = bj.Advice(
        bj.action_values(rules, hand, upcard, unseen=_unseen(rules, hand, upcard, seen))
    )
    if as_json:
        print_json({"rules": plain_values(rules), "best": advice.best, "values": advice.values})
        return
    terminal = Terminal()
    terminal.say(f"{rules}\n{printable(hand)} against {printable(upcard)}")
    show_advice(terminal, advice)


def _read_rounds(text: str) -> int:
    digits, suffix = re.findall(r"^(.*?)([kmb]?)$", re.sub(r"[,_\s]", "", text.lower()))[0]
    number = (to_fraction(digits) or 0) * 1000 ** ["", "k", "m", "b"].index(suffix)
    if number < 1 or number % 1:
        raise ArgumentError(
            f"--rounds must be a whole number such as 500000, 1e8 or 20M, not {quote(text)}"
        )
    return int(number)


def _read_bets(text: str) -> bj.Ramp:
    steps: dict[int, float | None] = {}
    for step in text.split(","):
        found = re.fullmatch(r"\s*([-+]?\d{1,9})\s*[:=]\s*(\d{1,9}(?:\.\d{1,9})?)\s*", step)
        if found is None or int(found[1]) in steps:
            raise ArgumentError(
                f"--bets takes COUNT:BET once for each count, such as 2:4,3:8, not {quote(step)}"
            )
        steps[int(found[1])] = float(found[2])
    return bj.Ramp(steps)


def _read_deviations(text: str) -> list[bj.Deviation]:
    deviations: list[bj.Deviation] = []
    for name in filter(None, re.split(r"[\s,+]+", text.lower())):
        if name not in _DEVIATIONS:
            raise ArgumentError(unknown_name("set of deviations", name, _DEVIATIONS))
        deviations += _DEVIATIONS[name]
    return deviations


@takes_rules(None)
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
        str | None, typer.Option(metavar="RAMP", help="Such as 2:4,3:8; a bet of 0 sits out.")
    ] = None,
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
            bets=None if bets is None else _read_bets(bets),
            seats=seats,
            rng=game_id,
            workers=workers,
            progress=progress,
        )
    if as_json:
        print_json(_report(result, bankroll))
    else:
        _show_simulation(terminal, result, bankroll, counted=system is not None)


def _report(result: bj.Simulation, bankroll: float | None) -> dict[str, object]:
    figures = ("rounds", "mean", "std", "stderr", "mean_bet", "edge", "n0", "score")
    return {
        "rules": plain_values(result.rules),
        "game_id": str(result.game_id),
        **{name: _finite(getattr(result, name)) for name in figures},
        "risk_of_ruin": None if bankroll is None else result.risk_of_ruin(bankroll),
        "outcomes": _records(result.outcomes()),
        "by_count": _records(result.by_count()),
    }


def _show_simulation(
    terminal: Terminal, result: bj.Simulation, bankroll: float | None, *, counted: bool
) -> None:
    terminal.say(f"{result.rules}\n")
    rows = [
        ["Rounds", f"{result.rounds:,}"],
        ["Units won a round", f"{result.mean:+.5f}"],
        ["Standard error", f"{result.stderr:.5f}"],
        ["Standard deviation", f"{result.std:.3f}"],
        ["Average bet", f"{result.mean_bet:.3f}"],
        ["Player's edge", f"{result.edge:+.3%}"],
    ]
    if result.mean > 0:
        rows += [
            ["N0 (rounds)", f"{result.n0:,.0f}"],
            ["SCORE", f"{result.score:.2f}"],
            ["Bankroll for a 5% risk", f"{result.bankroll_for(0.05):,.0f}"],
        ]
    if bankroll is not None:
        rows.append([f"Risk of losing {bankroll:g}", f"{result.risk_of_ruin(bankroll):.2%}"])
    terminal.table(["First seat", ""], rows)
    if counted:
        terminal.say()
        terminal.table(
            ["Count", "Frequency", "Bet", "Edge", "Standard error"],
            [
                [
                    f"{row['count']:+}",
                    f"{row['frequency']:.1%}",
                    f"{row['bet']:g}",
                    f"{row['edge']:+.2%}",
                    f"{row['stderr'] or 0:.2%}",
                ]
                for row, share in zip(
                    _records(result.by_count()),
                    result.by_count()["frequency"].tolist(),
                    strict=True,
                )
                if share >= _LEAST_SHARE_SHOWN
            ],
            left=0,
        )
    terminal.say(f"\nGame ID: {result.game_id}")
