"""``deckkit indices``: the index plays for a count and some rules, and how good the count is."""

from pathlib import Path
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit._support.checks import quote
from deckkit.cli.blackjack.options import (
    Bets,
    DeckEstimate,
    Rounding,
    System,
    count_text,
    count_word,
    read_bets,
    read_count,
    starting_count,
)
from deckkit.cli.shared import options
from deckkit.cli.shared.output import check_output, print_json
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_PLAYS_SHOWN = 25


def play_name(play: bj.Deviation) -> str:
    return "insurance" if play.hand == "insurance" else f"{play.hand} v {play.upcard}"


def play_report(play: bj.Deviation) -> dict[str, object]:
    fields = ("hand", "upcard", "index", "at_or_above", "below", "gain")
    return {name: getattr(play, name) for name in fields}


@takes_rules(bj.Rules)
def indices(
    rules: bj.Rules,
    count: System = "hi-lo",
    rounding: Rounding = "floor",
    deck_estimate: DeckEstimate = "half",
    bets: Bets = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"How many. [default: {_PLAYS_SHOWN}; all as data]"),
    ] = None,
    quality: Annotated[
        bool, typer.Option("--quality", help="Also the count's correlations and efficiency.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save them as CSV, to edit for --deviations."),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Work out a blackjack count's index plays, the most valuable first."""
    if output is not None and output.suffix.lower() not in ("", ".csv", ".txt"):
        raise ArgumentError(
            f"--output writes CSV, not {quote(output.suffix)}; for JSON give --json"
        )
    check_output(output, force)
    system = read_count(count, rounding, deck_estimate)
    ramp = read_bets(rules, bets)
    terminal = Terminal()
    with terminal.progress("Solving") as progress:
        plays = bj.indices(rules, system, bets=ramp, progress=progress)
        figures = _quality(system, rules) if quality else {}
    if output is not None:
        bj.write_deviations(output, plays[:top], system)
    if as_json:
        rows = list(map(play_report, plays[:top]))
        print_json({"rules": rules.to_dict(), "count": system.name, "indices": rows, **figures})
        return
    terminal.say(
        f"{rules}\nIndices are by the {count_word(system)}. {starting_count(system, rules)}\n"
    )
    _show_plays(terminal, plays, top or _PLAYS_SHOWN)
    if bets is None:
        terminal.say(f"Gains are for flat bets of {ramp.base:,.10g}; --bets ranks them for a ramp.")
    for name, figure in figures.items():
        terminal.say(f"{name.replace('_', ' ').capitalize()}: {figure:.2f}")


def _quality(system: bj.Count, rules: bj.Rules) -> dict[str, float]:
    return {
        "betting_correlation": system.betting_correlation(rules),
        "playing_efficiency": system.playing_efficiency(rules),
        "insurance_correlation": system.insurance_correlation(rules),
    }


def _show_plays(terminal: Terminal, plays: tuple[bj.Deviation, ...], most: int) -> None:
    gains = [play.gain or 0.0 for play in plays]
    rows = [
        [play_name(play), play.at_or_above, play.below, count_text(play.index), f"{100 * gain:.4f}"]
        for play, gain in zip(plays[:most], gains, strict=False)
    ]
    terminal.table(["Hand", "At or above", "Below", "Index", "Chips in 100 rounds"], rows, left=3)
    if len(plays) > most:
        share = sum(gains[:most]) / sum(gains)
        terminal.say(
            f"\nThese {most} of {len(plays)} plays have {share:.0%} of the gain; see --top."
        )
