"""``deckkit stats``: the statistics of the players in some hand histories."""

import csv
import io
import math
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from deckkit import plot, poker
from deckkit._frontends.wording import printable
from deckkit._support.checks import needs_extra, plural, quote
from deckkit._support.left_out import LeftOut
from deckkit.cli.poker.options import Histories
from deckkit.cli.shared import options
from deckkit.cli.shared.output import (
    PICTURE_SUFFIXES,
    check_output,
    print_json,
    records,
    save_picture,
)
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError, FormatError

_ROWS_SHOWN = 20
_FAULTS_SHOWN = 20
_SHARES = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "continuation_bet": "C-bet",
    "went_to_showdown": "WTSD",
    "won_at_showdown": "W$SD",
}
_KEY = (
    "VPIP to W$SD are percentages. WTSD: went to showdown; W$SD: won there.\n"
    "bb/100 is big blinds won in 100 hands, +/- its standard error.\n"
    "Adj. is the same without the luck of all-ins."
)


def stats(
    path: Histories,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's hands.")
    ] = None,
    by_position: Annotated[
        bool, typer.Option("--by-position", help="A row for each position, not each player.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"Rows to show. [default: {_ROWS_SHOWN}; all as data]"
        ),
    ] = None,
    picture: Annotated[
        Path | None,
        typer.Option(
            "--plot", metavar="FILE", help="Draw the winnings of --player, or of the first row."
        ),
    ] = None,
    force: options.Force = False,
    encoding: options.Encoding = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show each player's statistics from PokerStars, GGPoker or PHH hand histories."""
    if as_csv and as_json:
        raise ArgumentError("give --csv or --json, not both")
    if picture is not None:
        _check_picture(picture, has_player=player is not None or not by_position)
        check_output(picture, force)
    terminal = Terminal()
    faults = _Faults()
    with terminal.progress("Reading") as progress:
        hands = poker.read_hands(
            path, encoding=encoding, progress=progress, on_duplicate=faults.count_duplicate
        )
        by = "position" if by_position else "player"
        table = poker.player_stats(hands, by=by, player=player, on_error=faults.report)  # type: ignore[arg-type]
    faults.sum_up()
    rows = records(table)
    if not rows:
        whose = "" if player is None else f" of {quote(player)}"
        raise ArgumentError(f"{path} has no hand{whose} that can be replayed")
    if picture is not None:
        _draw_winnings(terminal, path, encoding, player or str(rows[0]["player"]), picture)
    if as_json:
        print_json(rows[:top])
    elif as_csv:
        _print_csv(rows[:top])
    else:
        _show(terminal, rows, top or _ROWS_SHOWN)
        if faults.left_out:
            terminal.say(
                (f"These figures lack {faults.left_out} that could not be read.", "yellow")
            )


class _Faults:
    """Reports the first hands and files that are left out, and counts them and duplicates."""

    def __init__(self) -> None:
        self.left_out = LeftOut()
        self._duplicates = 0

    def count_duplicate(self, _history: poker.History) -> None:
        self._duplicates += 1

    def report(self, fault: FormatError) -> None:
        self.left_out.add(fault)
        if len(self.left_out) <= _FAULTS_SHOWN:
            print(f"deckkit: {printable(str(fault))}", file=sys.stderr)

    def sum_up(self) -> None:
        if self._duplicates:
            dropped = plural(self._duplicates, "duplicate hand")
            print(f"deckkit: dropped {dropped}; each hand counts once", file=sys.stderr)
        if self.left_out:
            are_all_shown = len(self.left_out) <= _FAULTS_SHOWN
            more = "" if are_all_shown else "; deckkit replay --json lists them all"
            print(f"deckkit: left out {self.left_out}{more}", file=sys.stderr)


def _check_picture(picture: Path, has_player: bool) -> None:
    if picture.suffix.lower() not in PICTURE_SUFFIXES:
        raise ArgumentError(f"--plot writes PDF, PNG, JPG or SVG, not {quote(picture.suffix)}")
    if not has_player:
        raise ArgumentError("with --by-position, --plot needs --player")
    with needs_extra("plot"):
        import matplotlib  # noqa: F401


def _draw_winnings(
    terminal: Terminal, path: Path, encoding: str | None, player: str, picture: Path
) -> None:
    with terminal.progress("Drawing") as progress:
        hands = poker.read_hands(path, encoding=encoding, progress=progress)
        results = poker.hand_results(hands, player=player, on_error=lambda _reported: None)
    save_picture(picture, partial(plot.winnings, results), inches=(8, 4.5), dpi=150)


def _print_csv(rows: list[dict[str, object]]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page lacks most names' letters.
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(
            _as_text(printable(cell)) if isinstance(cell, str) else cell for cell in row.values()
        )


def _as_text(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula, a number or a date."""
    is_plain = name[:1].isalpha() or name[:1] in ("", "_")
    return name if is_plain else f"'{name}"


def _figure(value: object, pattern: str, times: int = 1) -> str:
    return (
        pattern.format(times * value) if isinstance(value, float) and math.isfinite(value) else "-"
    )


def _show(terminal: Terminal, rows: list[dict[str, object]], most: int) -> None:
    """Show the first rows, in a table for each game, kind and currency."""
    key = next(iter(rows[0]))
    tables: dict[str, list[list[str]]] = {}
    for row in rows[:most]:
        title = ", ".join(str(row[name]) for name in ("game", "kind", "currency") if row[name])
        tables.setdefault(printable(title), []).append(
            [
                printable(str(row[key])) or "stud",
                f"{row['hands']:,}",
                *(_figure(row[share], "{:.0f}", times=100) for share in _SHARES),
                _figure(row["bb_per_100"], "{:+,.1f}"),
                _figure(row["bb_per_100_stderr"], "{:,.0f}"),
                _figure(row["adjusted_bb_per_100"], "{:+,.1f}"),
            ]
        )
    headings = [key.capitalize(), "Hands", *_SHARES.values(), "bb/100", "+/-", "Adj."]
    for title, cells in tables.items():
        terminal.rule(title)
        terminal.table(headings, cells, is_tight=True)
    terminal.say((f"\n{_KEY}", "dim"))
    if len(rows) > most:
        terminal.say(f"These are {most} of {len(rows):,} rows; see --top and --player.")
