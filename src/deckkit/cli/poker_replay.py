"""``deckkit replay``."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from deckkit import poker
from deckkit._checks import quote
from deckkit.cli import options
from deckkit.cli.poker_board import Narrator
from deckkit.cli.terminal import Quit, Terminal, print_json, printable
from deckkit.errors import ArgumentError, FormatError


def replay(
    file: Annotated[Path, typer.Argument(help="A .phh or .phhs file.")],
    hand: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the hand with this heading.")
    ] = None,
    step: Annotated[
        bool | None,
        typer.Option(help="Wait for Enter at each action.", show_default="in a terminal"),
    ] = None,
    text_suits: options.TextSuits = None,
    as_json: options.Json = False,
) -> None:
    """Step through poker hand histories. Hands that cannot be replayed are reported and skipped."""
    histories = [history for history in poker.read_phh(file) if hand in (None, history.name)]
    if not histories:
        raise ArgumentError(f"{file} has no hand {quote(hand)}")
    terminal = Terminal(text_suits=bool(text_suits))
    steps = terminal.console.is_terminal and sys.stdin.isatty() if step is None else step
    reports: list[dict[str, object]] = []
    with suppress(Quit):
        for history in histories:
            try:
                result = history.replay()
            except FormatError as error:
                reports.append({"hand": history.name, "error": str(error)})
                print(f"deckkit: {printable(str(error))}", file=sys.stderr)
                continue
            stacks = list(map(str, result.stacks))
            reports.append({"hand": history.name, "finished": result.finished, "stacks": stacks})
            if not as_json:
                _show(terminal, history, result, steps)
    if as_json:
        print_json(reports)
    raise typer.Exit(2 if any("error" in report for report in reports) else 0)


def _show(terminal: Terminal, history: poker.History, result: poker.Replay, steps: bool) -> None:
    given = dict(enumerate(map(printable, history.players)))
    names = [given.get(seat) or f"p{seat + 1}" for seat in range(len(result.stacks))]
    narrator = Narrator(terminal, result.rules, names, lambda chips: str(chips * result.unit))
    terminal.rule(f"Hand {printable(history.name)}: {result.rules.limit} {result.rules.game}")
    for event in result.events:
        if steps and isinstance(event, poker.Acted | poker.BoardDealt):
            terminal.ask("(Enter goes on, q quits)", str)
        narrator.tell(event)
    if not result.finished:
        terminal.say("The history stops before the end of the hand.")
    elif history.finishing_stacks not in (None, result.stacks):
        recorded = ", ".join(map(str, history.finishing_stacks or ()))
        terminal.say((f"The history records other finishing stacks: {recorded}.", "yellow"))
    stacks = zip(names, map(str, history.starting_stacks), map(str, result.stacks), strict=True)
    terminal.table(["Player", "Before", "After"], stacks)
