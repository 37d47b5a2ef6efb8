"""``deckkit replay``."""

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from deckkit import poker
from deckkit._support.checks import quote
from deckkit.cli.poker.screen import Narrator
from deckkit.cli.shared import options
from deckkit.cli.shared.terminal import Quit, Terminal, print_json, printable
from deckkit.errors import ArgumentError, FormatError

_STREETS = (("Flop", 3), ("Turn", 4), ("River", 5))


def replay(
    file: Annotated[Path, typer.Argument(help="A .phh or .phhs file.")],
    hand: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the hand with this heading.")
    ] = None,
    step: Annotated[
        bool | None,
        typer.Option(help="Wait for Enter at each action.", show_default="in a terminal"),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Refuse a hand that breaks a house rule.")
    ] = False,
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The file's encoding, such as cp1252.", show_default="UTF-8"
        ),
    ] = None,
    text_suits: options.TextSuits = None,
    as_json: options.Json = False,
) -> None:
    """Step through poker hand histories. Hands that cannot be replayed are reported and skipped."""
    histories = poker.read_phh(file, encoding=encoding)
    histories = [history for history in histories if hand in (None, history.name)]
    if not histories:
        raise ArgumentError(f"{file} has no hand {quote(hand)}")
    terminal = Terminal(text_suits=bool(text_suits))
    steps = terminal.console.is_terminal and sys.stdin.isatty() if step is None else step
    reports: list[dict[str, object]] = []
    with suppress(Quit):
        for history in histories:
            try:
                result = history.replay(strict=strict)
            except FormatError as error:
                reports.append({"hand": history.name, "error": str(error)})
                print(f"deckkit: {printable(str(error))}", file=sys.stderr)
                continue
            reports.append(_report(history, result))
            if not as_json:
                _show(terminal, history, result, steps)
    if as_json:
        print_json(reports)
    raise typer.Exit(2 if any("error" in report for report in reports) else 0)


def _report(history: poker.History, result: poker.Replay) -> dict[str, object]:
    report: dict[str, object] = {
        "hand": history.name,
        "finished": result.finished,
        "stacks": list(map(str, result.stacks)),
    }
    if any(map(math.isinf, result.stacks)):
        report["nets"] = list(map(str, result.nets))
    if result.notes:
        report["notes"] = list(result.notes)
    return report


def _show(terminal: Terminal, history: poker.History, result: poker.Replay, steps: bool) -> None:
    given = dict(enumerate(map(printable, history.players)))
    names = [given.get(seat) or f"p{seat + 1}" for seat in range(len(result.stacks))]
    narrator = _HistoryNarrator(terminal, result, names)
    terminal.rule(f"Hand {printable(history.name)}: {result.rules.limit} {result.rules.game}")
    for event in result.events:
        if steps and isinstance(event, poker.Acted | poker.BoardDealt):
            terminal.ask("(Enter goes on, q quits)", str)
        narrator.tell(event)
    for note in result.notes:
        terminal.say((f"Note: {printable(note)}.", "yellow"))
    if result.finished:
        _compare_with_record(terminal, history, result)
    else:
        terminal.say("The history stops before the end of the hand.")
    rows = [
        [name, _text(before), _text(after), f"+{_text(net)}" if net > 0 else _text(net)]
        for name, before, after, net in zip(
            names, history.starting_stacks, result.stacks, result.nets, strict=True
        )
    ]
    terminal.table(["Player", "Before", "After", "Net"], rows)


def _compare_with_record(terminal: Terminal, history: poker.History, result: poker.Replay) -> None:
    try:
        recorded = history.finishing_stacks
    except FormatError as error:  # The replay did not need them, and other hands may follow.
        terminal.say((f"Note: {printable(error.reason)}.", "yellow"))
        return
    if recorded is not None and recorded != result.stacks:
        stacks = ", ".join(map(_text, recorded))
        terminal.say((f"The history records other finishing stacks: {stacks}.", "yellow"))


def _text(amount: poker.Amount) -> str:
    return "unknown" if math.isinf(amount) else f"{Decimal(amount):f}"


class _HistoryNarrator(Narrator):
    """Tells a hand in its own amounts, with any board cards that it lacks face down."""

    def __init__(self, terminal: Terminal, result: poker.Replay, names: Sequence[str]) -> None:
        super().__init__(terminal, result.rules, names, lambda chips: _text(chips * result.unit))
        self._streets = iter(_STREETS)
        self._unknown_cards = 0

    def tell(self, event: object) -> None:
        if isinstance(event, poker.BoardDealt):
            self._tell_board(event)
            return
        if isinstance(event, poker.Won) and self._unknown_cards:
            self._shown.clear()  # A hand cannot be named without the whole board.
        super().tell(event)

    def _tell_board(self, event: poker.BoardDealt) -> None:
        terminal, (street, size) = self._terminal, next(self._streets)
        self._board, self._has_bet = self._board + event.cards, False
        self._unknown_cards = size - len(self._board)
        terminal.say(
            (f"{street}:", "bold"),
            "\n" if terminal.draws_cards else " ",
            terminal.picture(self._board, face_down=self._unknown_cards),
        )
