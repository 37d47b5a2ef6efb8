"""``deckkit replay``, which tells the hands of a history file action by action."""

import math
import sys
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Annotated

import typer

from deckkit import poker
from deckkit._frontends.games.poker import Narrator
from deckkit._frontends.wording import printable
from deckkit._support.checks import quote
from deckkit.cli.poker.filters import takes_filters
from deckkit.cli.poker.options import Histories
from deckkit.cli.shared import options
from deckkit.cli.shared.output import print_json
from deckkit.cli.shared.terminal import Quit, Terminal
from deckkit.errors import ArgumentError, FormatError


@takes_filters
def replay(
    filters: poker.HandFilters,
    file: Histories,
    hand: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the hand with this number or heading.")
    ] = None,
    step: Annotated[
        bool | None,
        typer.Option(help="Wait for Enter at each action.", show_default="in a terminal"),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Refuse a hand that breaks a house rule.")
    ] = False,
    encoding: options.Encoding = None,
    text_suits: options.TextSuits = None,
    as_json: options.Json = False,
) -> None:
    """Step through poker hand histories. Hands that cannot be replayed are reported and skipped."""
    every_hand = poker.read_hands(file, encoding=encoding)
    histories: Iterable[poker.History] = (one for one in every_hand if hand in (None, one.name))
    terminal = Terminal(text_suits=bool(text_suits))
    if step is None:
        step = terminal.console.is_terminal and sys.stdin.isatty()
    reports: list[dict[str, object]] = []
    has_hand = has_fault = False

    def report_fault(error: FormatError, name: str | None = None) -> None:
        nonlocal has_fault
        has_fault = True
        reports.append({"hand": name, "error": str(error)})
        print(f"deckkit: {printable(str(error))}", file=sys.stderr)

    if filters:
        histories = poker.find_hands(histories, on_error=report_fault, **filters)
    with suppress(Quit):
        for history in histories:
            has_hand = True
            try:
                result = history.replay(strict=strict)
            except FormatError as error:
                report_fault(error, history.name)
                continue
            if as_json:
                reports.append(_report(history, result))
            else:
                _show(terminal, history, result, step)
    if not has_hand:
        which = [quote(hand)] * (hand is not None) + ["that fits the filters"] * bool(filters)
        raise ArgumentError(f"{file} has no hand {' '.join(which)}".strip())
    if as_json:
        print_json(reports)
    raise typer.Exit(2 if has_fault else 0)


def _report(history: poker.History, result: poker.Replay) -> dict[str, object]:
    """Return what ``--json`` prints for one hand."""
    report: dict[str, object] = {
        "hand": history.name,
        "finished": result.finished,
        "stacks": list(map(str, result.stacks)),
    }
    has_rake = "_rake" in history.fields or result.rake
    if has_rake:
        report |= {"players": list(history.players), "rake": str(result.rake)}
    if has_rake or any(map(math.isinf, result.stacks)):
        report["nets"] = list(map(str, result.nets))
    if result.notes:
        report["notes"] = list(result.notes)
    return report


def _show(terminal: Terminal, history: poker.History, result: poker.Replay, step: bool) -> None:
    """Tell one hand. With ``step``, wait for Enter before each action and street."""
    given = dict(enumerate(map(printable, history.players)))
    names = [given.get(seat) or f"p{seat + 1}" for seat in range(len(result.stacks))]
    narrator = Narrator(result.rules, names, lambda chips: _amount_text(chips * result.unit))
    terminal.rule(f"Hand {printable(history.name)}: {history.game}")
    other_boards = result.boards[1:]
    # Recorded winnings do not say which half of a high-low pot they are.
    is_paid_as_recorded = "winnings" in history.fields or result.rake
    narrator.names_hands = not other_boards and not (result.rules.low and is_paid_as_recorded)
    for event in result.events:
        if step and isinstance(event, poker.Acted | poker.BoardDealt):
            terminal.ask("(Enter goes on, q quits)", str)
        if isinstance(event, poker.Won):  # Any further boards come before the first win.
            for board in other_boards:
                terminal.show_cards(("Run again:", "bold"), board)
            other_boards = ()
        terminal.tell(narrator.line_for(event))
    for name, cash_out in zip(names, result.cash_outs, strict=True):
        if cash_out:
            verb = "gets" if cash_out > 0 else "pays"
            terminal.say(f"{name} {verb} {_amount_text(max(cash_out, -cash_out))} for cashing out.")
    if kept := history.fields.get("_unawarded"):
        terminal.say(f"The best hand had cashed out, so the house keeps its {kept}.")
    if result.rake:
        terminal.say(f"The house takes {_amount_text(result.rake)}.")
    for note in result.notes:
        terminal.say((f"Note: {printable(note)}.", "yellow"))
    if not result.finished:
        terminal.say("The history stops before the end of the hand.")
    _show_stacks(terminal, names, history, result)


def _show_stacks(
    terminal: Terminal, names: list[str], history: poker.History, result: poker.Replay
) -> None:
    rows = []
    amounts = zip(history.starting_stacks, result.stacks, result.nets, strict=True)
    for name, (before, after, net) in zip(names, amounts, strict=True):
        sign = "+" if net > 0 else ""
        rows.append([name, _amount_text(before), _amount_text(after), sign + _amount_text(net)])
    terminal.table(["Player", "Before", "After", "Net"], rows)


def _amount_text(amount: poker.Amount) -> str:
    """Write an amount as the history would. A stack that it does not give is infinite."""
    return "unknown" if math.isinf(amount) else f"{Decimal(amount):f}"
