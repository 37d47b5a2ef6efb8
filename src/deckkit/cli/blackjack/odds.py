"""``deckkit edge``, ``chart``, ``advise`` and ``rules``."""

import math
import re
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from deckkit import blackjack as bj
from deckkit import plot
from deckkit._support.checks import needs_extra, quote
from deckkit._support.money import money_text, to_money
from deckkit.arrays import Columns
from deckkit.cli.blackjack.options import takes_rules
from deckkit.cli.blackjack.screen import show_advice
from deckkit.cli.shared import options
from deckkit.cli.shared.terminal import Terminal, print_json, printable
from deckkit.errors import ArgumentError

_PICTURES = (".png", ".jpg", ".pdf", ".svg")

ChartFile = Annotated[
    Path | None, typer.Option("--chart", metavar="FILE", help="Play this CSV chart.")
]
Seen = Annotated[
    str, typer.Option(metavar="CARDS", help="Cards that have left the shoe, such as '5 5 T A'.")
]
Pace = Annotated[
    int, typer.Option("--rounds-per-hour", min=1, max=10_000, help="For the hourly figures.")
]


def _count_cards(rules: bj.Rules, cards: str) -> int:
    return sum(bj.unseen_cards(rules).values()) - sum(bj.unseen_cards(rules, cards).values())


def records(columns: Columns) -> list[dict[str, object]]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, map(finite, row), strict=True)) for row in rows]


def finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


@takes_rules(None)
def edge(
    rules: bj.Rules,
    chart_file: ChartFile = None,
    seen: Seen = "",
    removal: Annotated[
        bool, typer.Option("--removal", help="Also the effect of removing each card.")
    ] = False,
    bet: Annotated[
        str | None,
        typer.Option(
            metavar="CHIPS", help="Also the cost of an hour. [default: the table minimum]"
        ),
    ] = None,
    pace: Pace = 80,
    as_json: options.Json = False,
) -> None:
    """Work out the exact house edge of some blackjack rules, off the top of the shoe."""
    stake = rules.min_bet if bet is None else to_money("--bet", bet)
    strategy, unseen = (
        None if chart_file is None else bj.Chart.read(chart_file),
        bj.unseen_cards(rules, seen),
    )
    value, terminal = bj.expected_value(rules, strategy=strategy, unseen=unseen), Terminal()
    report: dict[str, object] = {
        "rules": rules.to_dict(),
        "expected_value": value,
        "house_edge": -value,
        "cost_per_hour": None if stake is None else -value * float(stake) * pace,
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
    if stake is not None:
        cost = report["cost_per_hour"]
        terminal.say(f"Cost of an hour: {cost:,.2f}, betting {money_text(stake)} in {pace} rounds")
    terminal.say("This is off the top of the shoe; simulate also shows the cut card's effect.")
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
        Path | None,
        typer.Option(metavar="FILE", help="Save it as CSV, or to print as PDF, PNG or SVG."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Work out the basic strategy chart for some blackjack rules."""
    suffix = "" if output is None else output.suffix.lower()
    if suffix not in ("", ".csv", ".txt", *_PICTURES):
        raise ArgumentError(f"--output writes CSV, PDF, PNG, JPG or SVG, not {quote(suffix)}")
    strategy = bj.basic_strategy(rules, unseen=bj.unseen_cards(rules, seen))
    if output is not None and suffix in _PICTURES:
        with needs_extra("plot"):
            from matplotlib.figure import Figure
        figure = Figure(plot.CHART_INCHES, layout="constrained")
        plot.chart(strategy, title=str(rules), ax=figure.subplots())
        figure.savefig(output, dpi=200)
    elif output is not None:
        strategy.write(output)
    if as_json:
        print_json({"rules": rules.to_dict(), "chart": records(strategy.columns())})
        return
    terminal = Terminal()
    terminal.say(f"{rules}\n")
    terminal.show(Text.from_ansi(strategy.to_text(color=True)))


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
        if _count_cards(rules, hand) < 2:
            raise ArgumentError("give two or more cards and then the upcard, such as: T 6 v 9")
    else:
        upcard = after[0]
    hand, upcard = hand.strip(), "A" if upcard.strip() == "11" else upcard.strip()
    advice = bj.Advice(
        bj.action_values(rules, hand, upcard, unseen=bj.unseen_cards(rules, [hand, upcard, seen]))
    )
    if as_json:
        print_json({"rules": rules.to_dict(), "best": advice.best, "values": advice.values})
        return
    terminal = Terminal()
    terminal.say(f"{rules}\n{printable(hand)} against {printable(upcard)}")
    show_advice(terminal, advice)


@takes_rules(None)
def write_rules(
    rules: bj.Rules,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Save them here.")] = None,
) -> None:
    """Write some blackjack rules as TOML, for --rules."""
    if output is None:
        print(rules.to_toml(), end="")
    else:
        rules.write(output)
