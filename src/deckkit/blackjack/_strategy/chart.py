"""A strategy chart: looking cells up, playing by them, and showing them as text or HTML."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from deckkit._support import files
from deckkit._support.checks import quote
from deckkit._support.files import FilePath
from deckkit.arrays import Columns
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE, Situation
from deckkit.blackjack._play.view import View
from deckkit.blackjack._strategy import chart_cells, chart_csv
from deckkit.blackjack._strategy.chart_cells import COLUMNS, LEGEND, ROWS, Row
from deckkit.blackjack._strategy.chart_labels import read_rows
from deckkit.blackjack._strategy.chart_words import read_cell, read_upcard
from deckkit.errors import ArgumentError, IllegalActionError


class _Color(NamedTuple):
    html: str
    terminal: int
    """The nearest of a terminal's 256 colours."""


# By a cell's first letter.
_COLORS = {
    "H": _Color("#f4f4f4", 255),
    "S": _Color("#ffe08a", 222),
    "D": _Color("#8fd19e", 114),
    "P": _Color("#9ecbff", 153),
    "R": _Color("#f5a3a3", 217),
}
_NOT_CSV = (".png", ".jpg", ".pdf", ".svg", ".xlsx")
HEADINGS = tuple(VALUE_LABELS[upcard] for upcard in COLUMNS)


class Chart:
    """What to do with each hand against each upcard. It is immutable, and also a bot.

    Make one with :func:`basic_strategy` or :meth:`read`. Index it by hand and upcard:

    >>> from deckkit import blackjack as bj
    >>> chart = bj.basic_strategy(bj.Rules())
    >>> chart["soft 18", "3"], chart["16", "T"], chart["8 8", "A"]
    ('Ds', 'H', 'P')
    """

    __slots__ = ("_cells",)

    def __init__(self, cells: Mapping[Row, tuple[str, ...]]) -> None:
        self._cells = {row: cells[row] for row in ROWS}

    @staticmethod
    def from_csv(text: str) -> Chart:
        """Read CSV text, or cells pasted from a spreadsheet."""
        return Chart(chart_csv.read(text))

    @staticmethod
    def read(path: FilePath, *, encoding: str | None = None) -> Chart:
        """Read a CSV file, in any of the forms in :doc:`/blackjack-charts`.

        A missing, unknown or ambiguous cell raises :class:`~deckkit.FormatError`, naming the line.
        ``encoding`` is needed only if the file is not UTF-8 and has no byte-order mark.
        """
        return files.read(path, Chart.from_csv, encoding)

    def to_csv(self) -> str:
        """Write the chart as CSV text."""
        return chart_csv.write(self._cells)

    def write(self, path: FilePath) -> None:
        """Save the chart as a CSV file. For a picture, see :func:`deckkit.plot.chart`."""
        suffix = os.path.splitext(path)[1].lower()
        if suffix in _NOT_CSV:
            raise ArgumentError(f"this writes CSV, not {suffix}; plot.chart draws a picture")
        files.write_text(path, self.to_csv())

    def columns(self) -> Columns:
        """Return the columns ``kind``, ``hand`` and one for each upcard."""
        table = np.array([(row.kind, row.hand, *cells) for row, cells in self._cells.items()])
        return dict(zip(("kind", "hand", *HEADINGS), table.T, strict=True))

    def replace(self, hand: str, upcard: str, cell: str) -> Chart:
        """Return a copy with one cell changed."""
        row, column = locate(hand, upcard)
        if fault := chart_csv.cell_fault(row, str(cell)):
            raise ArgumentError(f"{row} against {upcard} {fault}")
        cells = list(self._cells[row])
        cells[column] = read_cell(cell) or ""
        return Chart(self._cells | {row: tuple(cells)})

    def differences(self, other: Chart, rules: Rules | None = None) -> Columns:
        """Tabulate the cells that differ: ``kind``, ``hand``, ``upcard``, ``this`` and ``other``.

        With ``rules``, keep only those that change the play of an unsplit hand under them.

        >>> from deckkit import blackjack as bj
        >>> stands = bj.basic_strategy(bj.Rules(hit_soft_17=False))
        >>> hits = bj.basic_strategy(bj.Rules(hit_soft_17=True))
        >>> stands.differences(hits)["hand"].tolist()
        ['11', '18', '19']
        """
        if not isinstance(other, Chart):
            raise ArgumentError(f"expected a Chart, not {quote(other)}")
        found = []
        for row in ROWS:
            cells = zip(COLUMNS, self._cells[row], other._cells[row], strict=True)
            for upcard, mine, theirs in cells:
                if mine == theirs:
                    continue
                if rules is None or self._plays_differently(other, rules, row, upcard):
                    found.append((row.kind, row.hand, VALUE_LABELS[upcard], mine, theirs))
        names = ("kind", "hand", "upcard", "this", "other")
        table = np.array(found, np.str_).reshape(-1, len(names))
        return dict(zip(names, table.T, strict=True))

    def _plays_differently(self, other: Chart, rules: Rules, row: Row, upcard: int) -> bool:
        """Whether two charts' cells ever lead an unsplit hand to different actions."""
        rules = checked_rules(rules)
        mine, theirs = self._wanted(rules, row, upcard), other._wanted(rules, row, upcard)
        return any(
            chart_cells.first_legal(mine, legal) != chart_cells.first_legal(theirs, legal)
            for legal in _choices_at(rules, row, upcard)
        )

    def show(self, *, color: bool | None = None) -> None:
        """Print the chart, by default in colour on a terminal unless ``NO_COLOR`` is set."""
        if color is None:
            color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(self.to_text(color=color))

    def _wanted(self, rules: Rules, row: Row, upcard: int) -> tuple[Action, ...]:
        """Return the actions that a cell asks for. Hard 4 and soft 12 have no row, and hit."""
        cell = self._cells[row][COLUMNS.index(upcard)] if row in self._cells else "H"
        return chart_cells.preferences(cell, rules)

    def _decide(self, rules: Rules, situation: Situation, legal: tuple[Action, ...]) -> Action:
        row = chart_cells.row_for(rules, situation, legal)
        return chart_cells.first_legal(self._wanted(rules, row, situation.upcard), legal)

    def __call__(self, view: View, /) -> Action:
        return self._decide(view.rules, situation_of(view), view.legal_actions)

    def __getitem__(self, place: tuple[str, str]) -> str:
        row, column = locate(*place)
        return self._cells[row][column]

    __iter__ = None  # Indexing would otherwise pass for iteration.

    def __eq__(self, other: object) -> bool:
        return self._cells == other._cells if isinstance(other, Chart) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._cells.values()))

    def legend(self) -> dict[str, str]:
        """Return the meaning of each kind of cell that the chart has."""
        used = {cell for cells in self._cells.values() for cell in cells}
        return {cell: meaning for cell, meaning in LEGEND.items() if cell in used}

    def colors(self) -> dict[str, str]:
        """Return the colour, as ``"#rrggbb"``, in which each kind of cell is drawn."""
        return {cell: _COLORS[cell[0]].html for cell in self.legend()}

    def to_text(self, *, color: bool = False) -> str:
        """Lay the chart out for a terminal, with ANSI colours if asked."""
        lines = []
        kind = None
        for row, cells in self._cells.items():
            if row.kind != kind:
                kind = row.kind
                lines.append(f"{kind:<5}" + "".join(f" {heading:<3}" for heading in HEADINGS))
            lines.append(f"{row.hand:>4} " + "".join(_text_cell(cell, color) for cell in cells))
        lines.append("")
        for cell, meaning in self.legend().items():
            lines.append(f"     {_text_cell(cell, color)} {meaning}")
        return "\n".join(line.rstrip() for line in lines)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Chart: {len(ROWS)} hands against {len(COLUMNS)} upcards>"

    def _repr_html_(self) -> str:
        tables = []
        for kind in ("hard", "soft", "pair"):
            heading = "".join(
                f'<th style="text-align:center">{text}</th>' for text in (kind, *HEADINGS)
            )
            body = "".join(
                f"<tr><th>{row.hand}</th>{''.join(map(_html_cell, cells))}</tr>"
                for row, cells in self._cells.items()
                if row.kind == kind
            )
            tables.append(f"<table><tr>{heading}</tr>{body}</table>")
        legend = "; ".join(f"<b>{text}</b> {meaning}" for text, meaning in self.legend().items())
        layout = "display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start"
        return f'<div style="{layout}">{"".join(tables)}</div><p>{legend}</p>'


def _text_cell(cell: str, color: bool) -> str:
    text = f" {cell:<3}"
    if not color:
        return text
    black_on_color = f"\x1b[38;5;16;48;5;{_COLORS[cell[0]].terminal}m"
    return f"{black_on_color}{text}\x1b[0m"


def _html_cell(cell: str) -> str:
    style = f"background:{_COLORS[cell[0]].html};color:#111;text-align:center;padding:1px 4px"
    return f'<td style="{style}" title="{LEGEND[cell]}">{cell}</td>'


def _choices_at(rules: Rules, row: Row, upcard: int) -> list[tuple[Action, ...]]:
    """List each set of legal actions that an unsplit hand can face when it consults a cell."""
    if row.kind != "pair":
        situations = [
            Situation.of_total(row.number, row.kind == "soft", upcard, two_cards=two_cards)
            for two_cards in (True, False)
        ]
    elif rules.max_split_hands == 1:
        return []  # Pairs play as their totals.
    else:
        situations = [Situation.of_cards((row.number, row.number), upcard, pair=True)]
    choices = [rulings.legal_actions(rules, situation) for situation in situations]
    if Phase.EARLY_SURRENDER in rulings.offers(rules, upcard):
        choices.append((Action.SURRENDER, Action.DECLINE))
    return choices


def locate(hand: object, upcard: object) -> tuple[Row, int]:
    """Return the row, and the index of the column, that a hand and an upcard name."""
    rows = read_rows(str(hand))
    value = read_upcard(str(upcard))
    if len(rows) != 1 or rows[0] not in ROWS:
        raise ArgumentError(f"{quote(hand)} is not a chart's row, such as '16', 'soft 18' or '8 8'")
    if value is None:
        raise ArgumentError(f"{quote(upcard)} is not an upcard, such as '6', 'T' or 'A'")
    return rows[0], COLUMNS.index(value)


def situation_of(view: View) -> Situation:
    """Describe the hand whose turn it is, as far as a chart looks at it.

    Earlier splits are left out, since the view's legal actions already allow for them.
    """
    if not isinstance(view, View):
        raise ArgumentError(f"expected a view, such as table.view(table.turn), not {quote(view)}")
    if not view.legal_actions:
        raise IllegalActionError("it is not this seat's turn")
    codes = view.hand._codes
    pair = len(codes) == 2 and rulings.is_pair(view.rules, codes[0] // 4, codes[1] // 4)
    upcard = VALUE_OF_CODE[view.upcard.code]
    return Situation.of_cards(codes.translate(VALUE_OF_CODE), upcard, pair=pair)
