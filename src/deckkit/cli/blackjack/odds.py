"""``deckkit edge``, ``chart``, ``advise``, ``side-bets`` and ``rules``: exact answers."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from deckkit import blackjack as bj
from deckkit import plot
from deckkit._frontends.wording import printable
from deckkit._support.checks import quote
from deckkit._support.money import money_text, to_money
from deckkit.cli.blackjack.chart_report import chart_report, show_chart_report
from deckkit.cli.blackjack.display import show_advice
from deckkit.cli.blackjack.options import ChartFile, Pace
from deckkit.cli.shared import options
from deckkit.cli.shared.output import (
    PICTURE_SUFFIXES,
    check_output,
    print_json,
    records,
    save_picture,
)
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

Seen = Annotated[
    str, typer.Option(metavar="CARDS", help="Cards that have left the shoe, such as '5 5 T A'.")
]


@takes_rules(bj.Rules)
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
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Work out the exact house edge of some blackjack rules, off the top of the shoe."""
    stake = rules.min_bet if bet is None else to_money("--bet", bet)
    strategy = None if chart_file is None else bj.Chart.read(chart_file, encoding=encoding)
    unseen = bj.unseen_cards(rules, seen)
    value = bj.expected_value(rules, strategy=strategy, unseen=unseen)
    cost = None if stake is None else -value * float(stake) * pace
    terminal = Terminal()
    report: dict[str, object] = {
        "rules": rules.to_dict(),
        "expected_value": value,
        "house_edge": -value,
        "cost_per_hour": cost,
    }
    effects = {}
    if removal:
        with terminal.progress("Removing cards") as progress:
            effects = bj.effects_of_removal(
                rules, strategy=strategy, unseen=unseen, progress=progress
            )
        report["effects_of_removal"] = effects
    compared = chart_report(terminal, rules, strategy, unseen)
    if as_json:
        print_json(report | compared)
        return
    terminal.say(str(rules))
    play = "best play" if strategy is None else "this chart"
    terminal.say((f"House edge: {-value:.4%}", "bold"), f" of the opening bet, with {play}")
    if stake is not None:
        terminal.say(f"Cost of an hour: {cost:,.2f}, betting {money_text(stake)} in {pace} rounds")
    terminal.say("This is off the top of the shoe; simulate also shows the cut card's effect.")
    show_chart_report(terminal, compared)
    if effects:
        terminal.table(
            ["Card removed", "Player's gain"],
            [[card, f"{gain:+.4%}"] for card, gain in effects.items()],
        )


@takes_rules(bj.Rules)
def chart(
    rules: bj.Rules,
    seen: Seen = "",
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save it as CSV, or to print as PDF, PNG or SVG."),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Work out the basic strategy chart for some blackjack rules."""
    suffix = "" if output is None else output.suffix.lower()
    if suffix not in ("", ".csv", ".txt", *PICTURE_SUFFIXES):
        raise ArgumentError(f"--output writes CSV, PDF, PNG, JPG or SVG, not {quote(suffix)}")
    check_output(output, force)
    strategy = bj.basic_strategy(rules, unseen=bj.unseen_cards(rules, seen))
    if output is not None and suffix in PICTURE_SUFFIXES:
        save_picture(
            output, partial(plot.chart, strategy, title=str(rules)), plot.CHART_INCHES, 200
        )
    elif output is not None:
        strategy.write(output)
    if as_json:
        print_json({"rules": rules.to_dict(), "chart": records(strategy.columns())})
        return
    terminal = Terminal()
    terminal.say(f"{rules}\n")
    terminal.show(Text.from_ansi(strategy.to_text(color=True)))


@takes_rules(bj.Rules)
def advise(
    rules: bj.Rules,
    cards: Annotated[
        list[str], typer.Argument(help="Your cards and then the upcard, such as: T 6 v 9.")
    ],
    doubled: Annotated[
        int,
        typer.Option(
            "--doubled",
            count=True,
            help="The last card was a double's; repeat to redouble.",
            show_default=False,
            metavar="",
        ),
    ] = 0,
    split: Annotated[bool, typer.Option("--split", help="The first card was split.")] = False,
    free: Annotated[bool, typer.Option("--free", help="It is a free split's free hand.")] = False,
    seen: Seen = "",
    as_json: options.Json = False,
) -> None:
    """Show the exact value of each way to play a blackjack hand."""
    hand, upcard = _hand_and_upcard(rules, " ".join(cards))
    unseen = bj.unseen_cards(rules, [hand, upcard, seen])
    advice = bj.Advice(
        bj.action_values(
            rules, hand, upcard, unseen=unseen, doubles=doubled, split=split, free=free
        )
    )
    if as_json:
        print_json({"rules": rules.to_dict(), "best": advice.best, "values": advice.values})
        return
    terminal = Terminal()
    terminal.say(f"{rules}\n{printable(hand)} against {printable(upcard)}")
    show_advice(terminal, advice, is_doubled=doubled > 0)


@takes_rules(bj.Rules)
def side_bets(
    rules: bj.Rules,
    names: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the pay tables and exact odds of blackjack's side bets."""
    bets = [bj.side_bet(name, rules=rules) for name in names or bj.SIDE_BETS]
    if as_json:
        print_json(
            {
                bet.name: {"house_edge": bet.house_edge, "outcomes": records(bet.outcomes())}
                for bet in bets
            }
        )
        return
    terminal = Terminal()
    for bet in bets:
        terminal.rule(f"{bet.name}: house edge {bet.house_edge:.3%}")
        lines = records(bet.outcomes())[:-1]
        rows = [
            [str(line["outcome"]), f"{line['net']:g}:1", f"{line['probability']:.4%}"]
            for line in lines
        ]
        terminal.table(["Line", "Pays", "Chance"], rows)


def _hand_and_upcard(rules: bj.Rules, text: str) -> tuple[str, str]:
    """Cut text such as ``T 6 v 9`` at its "v", or else before its last card."""
    parts = re.split(r"(?i)\b(?:vs?|against)\b", text, maxsplit=1)
    if len(parts) == 2:
        hand, upcard = parts
    else:
        hand, _, upcard = text.rpartition(" ")
        if _count_cards(rules, hand) < 2:
            raise ArgumentError("give two or more cards and then the upcard, such as: T 6 v 9")
    upcard = upcard.strip()
    return hand.strip(), "A" if upcard == "11" else upcard


def _count_cards(rules: bj.Rules, cards: str) -> int:
    """Count the cards in text, with or without suits, by how many they take out of a shoe."""
    return sum(bj.unseen_cards(rules).values()) - sum(bj.unseen_cards(rules, cards).values())


@takes_rules(bj.Rules)
def write_rules(
    rules: bj.Rules,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Save them here.")] = None,
    force: options.Force = False,
) -> None:
    """Write some blackjack rules as TOML, for --rules."""
    check_output(output, force)
    if output is None:
        print(rules.to_toml(), end="")
    else:
        rules.write(output)
