"""``deckkit stats``: the statistics of the players in some hand histories."""

import csv
import io
import math
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from deckkit import plot, poker
from deckkit._frontends.wording import printable
from deckkit._support.checks import listing, needs_extra, plural, quote
from deckkit.arrays import Columns
from deckkit.cli.poker.filters import takes_filters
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
from deckkit.errors import ArgumentError

_Row = dict[str, Any]

_ROWS_SHOWN = 20
_FAULTS_SHOWN = 20
_APART = ("game", "kind", "currency")
_SHARES = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "continuation_bet": "C-bet",
    "went_to_showdown": "WTSD",
    "won_at_showdown": "W$SD",
}
_RARER_SHARES = {
    "steal": "Steal",
    "fold_to_three_bet": "Fold to 3-bet",
    "four_bet": "4-bet",
    "fold_to_continuation_bet": "Fold to c-bet",
    "aggression": "Aggression",
}
_KEY = (
    "Habits are percentages, with the number of chances in brackets.\n"
    "WTSD: went to showdown; W$SD: won there.\n"
    "bb/100 is big blinds won in 100 hands, +/- its standard error.\n"
    "Adj. is the same without the luck of all-ins."
)


@takes_filters
def stats(
    filters: poker.HandFilters,
    path: Histories,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="A row for each player, position, stake, month or site, or several.",
        ),
    ] = None,
    by_position: Annotated[
        bool, typer.Option("--by-position", help="The same as --by position.")
    ] = False,
    list_hands: Annotated[
        bool, typer.Option("--hands", help="List the hands, in place of their statistics.")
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
    money: Annotated[bool, typer.Option("--money", help="Draw money, not big blinds.")] = False,
    workers: Annotated[int, typer.Option(help="Processes.")] = 1,
    force: options.Force = False,
    encoding: options.Encoding = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show each player's statistics from poker hand histories."""
    keys = [key.strip().lower() for one in by or () for key in one.split(",")]
    keys = [*keys, *["position"] * by_position] or ["player"]
    if as_csv and as_json:
        raise ArgumentError("give --csv or --json, not both")
    if list_hands and (picture or by or by_position):
        raise ArgumentError("--hands takes no --plot or --by")
    if picture is not None:
        _check_picture(picture, has_player="player" in filters or keys == ["player"])
        check_output(picture, force)
    elif money:
        raise ArgumentError("--money is for --plot")
    terminal, faults, graph = Terminal(), _Faults(), _Graph()
    with terminal.progress("Reading") as progress:
        hands = poker.read_hands(
            path, encoding=encoding, progress=progress, on_duplicate=faults.count_duplicate
        )
        tabulate = partial(poker.player_stats, by=keys, on_results=graph.add if picture else None)
        table = (poker.hand_results if list_hands else tabulate)(
            hands, on_error=faults.report, workers=workers, **filters
        )
    faults.sum_up()
    total = len(next(iter(table.values())))
    if not total:
        which = "that fits the filters and " if filters else "that "
        raise ArgumentError(f"{path} has no hand {which}can be replayed")
    if picture is not None:
        results = graph.results_of(filters.get("player") or str(table["player"][0]))
        save_picture(
            picture, partial(plot.winnings, results, money=money), inches=(9, 4.5), dpi=150
        )
    most = top if as_json or as_csv else top or _ROWS_SHOWN
    if "time" in table:
        times = np.asarray(table["time"], "datetime64[s]")
        table["time"] = np.where(np.isnat(times), "", times.astype(str))
    rows = records({name: column[:most] for name, column in table.items()})
    if as_json:
        print_json(rows)
    elif as_csv:
        _print_csv(rows)
    else:
        (_show_hands if list_hands else _show)(terminal, rows)
        if "player" not in filters and "player" not in table:
            terminal.say("Each row is of all players together. For your own, give --player.")
        if total > len(rows):
            terminal.say(f"These are {len(rows)} of {total:,} rows; see --top and --player.")
        if faults.causes:
            terminal.say((f"These figures lack {faults}.", "yellow"))


class _Faults:
    """Reports the first hands and files that are left out, and counts them and duplicates."""

    def __init__(self) -> None:
        self.causes = Counter[str]()
        self._duplicates = 0

    def count_duplicate(self, _history: poker.History) -> None:
        self._duplicates += 1

    def report(self, fault: poker.HistoryError) -> None:
        self.causes[fault.cause] += 1
        if self.causes.total() <= _FAULTS_SHOWN:
            print(f"deckkit: {printable(str(fault))}", file=sys.stderr)

    def __str__(self) -> str:
        """Count the faults, as in "3 hands (cut off: 2, cancelled: 1) and 1 file"."""
        of_hands = self.causes.copy()
        files = of_hands.pop("file not read", 0)
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in of_hands.most_common())
        hands = [f"{plural(of_hands.total(), 'hand')} ({causes})"] if of_hands else []
        return listing([*hands, *[plural(files, "file")] * bool(files)], "and")

    def sum_up(self) -> None:
        if self._duplicates:
            dropped = plural(self._duplicates, "duplicate hand")
            print(f"deckkit: dropped {dropped}; each hand counts once", file=sys.stderr)
        if self.causes:
            are_all_shown = self.causes.total() <= _FAULTS_SHOWN
            more = "" if are_all_shown else "; deckkit replay --json lists them all"
            print(f"deckkit: left out {self}{more}", file=sys.stderr)


class _Graph:
    """Keeps just what the picture needs of each result, as the hands go by."""

    def __init__(self) -> None:
        self._blocks: list[Columns] = []

    def add(self, results: Columns) -> None:
        block = {
            name: results[name] for name in ("big_blind", "net", "adjusted_net", "showdown", "time")
        }
        for name in ("hand", "player", *_APART):  # Each text is kept once, however often it comes.
            texts, text_of_row = np.unique(results[name], return_inverse=True)
            block[name] = texts.astype(object)[text_of_row]
        self._blocks.append(block)

    def results_of(self, player: str) -> Columns:
        """Return a player's results in order of time, and within a second by number."""
        own = [(block, block["player"] == player) for block in self._blocks]
        results = {
            name: np.concatenate([block[name][rows] for block, rows in own]) for name in own[0][0]
        }
        numbers = np.where(np.isnat(results["time"]), "", results["hand"]).astype(str)
        order = np.lexsort((numbers, np.strings.str_len(numbers), results["time"]))
        return {name: column[order] for name, column in results.items()}


def _check_picture(picture: Path, has_player: bool) -> None:
    if picture.suffix.lower() not in PICTURE_SUFFIXES:
        raise ArgumentError(f"--plot writes PDF, PNG, JPG or SVG, not {quote(picture.suffix)}")
    if not has_player:
        raise ArgumentError("with --by or --by-position, --plot needs --player")
    with needs_extra("plot"):
        import matplotlib  # noqa: F401


def _print_csv(rows: list[_Row]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows code page lacks most names' letters.
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(
            _as_text(printable(cell)) if isinstance(cell, str) and name != "time" else cell
            for name, cell in row.items()
        )


def _as_text(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula, a number or a date."""
    is_plain = name[:1].isalpha() or name[:1] in ("", "_")
    return name if is_plain else f"'{name}"


def _figure(value: object, pattern: str, times: int = 1) -> str:
    return (
        pattern.format(times * value) if isinstance(value, float) and math.isfinite(value) else "-"
    )


def _won(row: _Row, name: str) -> str:
    return _figure(row[name], "{:+,.2f}" if row["currency"] or row[name] % 1 else "{:+,.0f}")


def _by_game(rows: list[_Row]) -> dict[str, list[_Row]]:
    """Sort rows under a title for each game, kind and currency."""
    tables: dict[str, list[_Row]] = {}
    for row in rows:
        title = ", ".join(row[name] for name in _APART if row[name])
        tables.setdefault(printable(title), []).append(row)
    return tables


def _show(terminal: Terminal, rows: list[_Row]) -> None:
    names = list(rows[0])
    keys = [name for name in names[: names.index("hands")] if name not in _APART]
    labels = [key.capitalize() for key in keys]
    for title, own in _by_game(rows).items():
        terminal.rule(title)
        headings = [*labels, "Hands", *_SHARES.values(), "bb/100", "+/-", "Adj.", "Won"]
        terminal.table(
            headings, [_results(row, keys) for row in own], left=len(keys), is_tight=True
        )
        terminal.say("")
        headings = [*labels, *_RARER_SHARES.values()]
        terminal.table(headings, [_habits(row, keys) for row in own], left=len(keys), is_tight=True)
    terminal.say((f"\n{_KEY}", "dim"))


def _labels(row: _Row, keys: Sequence[str]) -> list[str]:
    return [printable(row[key]) or "-" for key in keys]


def _results(row: _Row, keys: Sequence[str]) -> list[str]:
    return [
        *_labels(row, keys),
        f"{row['hands']:,}",
        *(_figure(row[share], "{:.0f}", times=100) for share in _SHARES),
        _figure(row["bb_per_100"], "{:+,.1f}"),
        _figure(row["bb_per_100_stderr"], "{:,.0f}"),
        _figure(row["adjusted_bb_per_100"], "{:+,.1f}"),
        _won(row, "won"),
    ]


def _habits(row: _Row, keys: Sequence[str]) -> list[str]:
    shares = [
        f"{_figure(row[share], '{:.0f}', times=100)} ({row[f'{share}_chances']:,})"
        for share in _RARER_SHARES
    ]
    return [*_labels(row, keys), *shares]


def _show_hands(terminal: Terminal, rows: list[_Row]) -> None:
    keys = ["hand", "time", "player", "position", "cards"]
    for title, own in _by_game(rows).items():
        terminal.rule(title)
        cells = [[*_labels(row, keys), _won(row, "net")] for row in own]
        terminal.table([*map(str.capitalize, keys), "Won"], cells, left=len(keys), is_tight=True)
    terminal.say(("\ndeckkit replay takes the same filters, and steps through these hands.", "dim"))
