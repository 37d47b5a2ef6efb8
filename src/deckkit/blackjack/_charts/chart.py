"""A strategy chart: looking cells up, and playing by them."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

import numpy as np

from deckkit._support import files
from deckkit._support.checks import quote
from deckkit._support.files import FilePath
from deckkit.arrays import Columns
from deckkit.blackjack._charts import chart_cells, chart_csv
from deckkit.blackjack._charts.chart_cells import (
    COLUMNS,
    EXTRA_ROWS,
    HEADINGS,
    HITS,
    ROWS,
    STANDS,
    Row,
)
from deckkit.blackjack._charts.chart_words import Style, read_rows, read_upcard
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import (
    FREE_SPLIT_STAKE,
    OPENING_STAKE,
    VALUE_LABELS,
    Situation,
)
from deckkit.blackjack._play.view import View
from deckkit.errors import ArgumentError

_NOT_CSV = (".png", ".jpg", ".pdf", ".svg", ".xlsx")
_LOOK_UP = Style(in_a_file=False)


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
        for row in EXTRA_ROWS:
            if row in cells and cells[row] != self._row(row):  # Only if it changes the play.
                self._cells[row] = cells[row]

    @staticmethod
    def from_csv(text: str) -> Chart:
        """Read CSV text, or cells pasted from a spreadsheet."""
        return Chart(chart_csv.read(text))

    @staticmethod
    def read(path: FilePath, *, encoding: str | None = None) -> Chart:
        """Read a CSV file, in any of :ref:`the usual forms <chart-forms>`.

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
        cells = list(self._row(row))
        try:
            cells[column] = chart_csv.code_for(row, str(cell))
        except ValueError as error:
            raise ArgumentError(f"{row} against {upcard} is {quote(cell)}; {error}") from None
        return Chart(self._cells | {row: tuple(cells)})

    def differences(self, other: Chart, rules: Rules | None = None) -> Columns:
        """Tabulate the cells that differ: ``kind``, ``hand``, ``upcard``, ``this`` and ``other``.

        With ``rules``, keep only those that change the play of an unsplit or free hand under them.

        >>> from deckkit import blackjack as bj
        >>> stands = bj.basic_strategy(bj.Rules(hit_soft_17=False))
        >>> hits = bj.basic_strategy(bj.Rules(hit_soft_17=True))
        >>> stands.differences(hits)["hand"].tolist()
        ['11', '18', '19']
        """
        if not isinstance(other, Chart):
            raise ArgumentError(f"expected a Chart, not {quote(other)}")
        found = []
        for row in ROWS + EXTRA_ROWS:
            if row not in self._cells and row not in other._cells:
                continue
            cells = zip(COLUMNS, self._row(row), other._row(row), strict=True)
            for upcard, mine, theirs in cells:
                if mine == theirs:
                    continue
                if rules is None or self._plays_differently(other, rules, row, upcard):
                    found.append((row.kind, row.hand, VALUE_LABELS[upcard], mine, theirs))
        names = ("kind", "hand", "upcard", "this", "other")
        table = np.array(found, np.str_).reshape(-1, len(names))
        return dict(zip(names, table.T, strict=True))

    def _plays_differently(self, other: Chart, rules: Rules, row: Row, upcard: int) -> bool:
        """Whether two charts' cells ever lead a hand to different actions."""
        return any(
            self._play(rules, row, upcard, cards, legal)
            != other._play(rules, row, upcard, cards, legal)
            for cards, legal in _choices_at(checked_rules(rules), row, upcard)
        )

    def show(self, *, color: bool | None = None) -> None:
        """Print the chart, by default in colour on a terminal unless ``NO_COLOR`` is set."""
        if color is None:
            color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(self.to_text(color=color))

    def _row(self, row: Row) -> tuple[str, ...]:
        """Return the cells that a row plays by, even if the chart does not have it."""
        if row in self._cells:
            return self._cells[row]
        if row.is_free:
            return self._cells[chart_cells.total_row(row.number, row.is_soft)]
        return STANDS if row.is_doubled else HITS

    def _cell(self, row: Row, upcard: int) -> str:
        cells = self._cells.get(row) or self._row(row)
        return cells[COLUMNS.index(upcard)]

    def _cards_that_matter(self) -> int:
        """Return a number of cards from which up all hands of one total play alike."""
        limits = {
            chart_cells.play_and_limit(cell)[1] for row in self._cells.values() for cell in row
        }
        return max(3, *(limit or 0 for limit in limits))

    def _play(
        self, rules: Rules, row: Row, upcard: int, cards: int, legal: tuple[Action, ...]
    ) -> Action:
        cell = self._cell(row, upcard)
        if "<" in cell and chart_cells.has_too_many_cards(cell, cards):
            cell = "H"
        return chart_cells.first_legal(chart_cells.preferences(cell, rules), legal)

    def _decide(self, rules: Rules, situation: Situation, legal: tuple[Action, ...]) -> Action:
        row = chart_cells.row_for(rules, situation, legal)
        return self._play(rules, row, situation.upcard, situation.cards, legal)

    def __call__(self, view: View, /) -> Action:
        return self._decide(view.rules, situation_of(view), view.legal_actions)

    def __getitem__(self, place: tuple[str, str]) -> str:
        row, column = locate(*place)
        return self._row(row)[column]

    __iter__ = None  # Indexing would otherwise pass for iteration.

    def __eq__(self, other: object) -> bool:
        return self._cells == other._cells if isinstance(other, Chart) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._cells.values()))

    def legend(self) -> dict[str, str]:
        """Return the meaning of each kind of cell that the chart has."""
        return chart_cells.legend(self._cells)

    def colors(self) -> dict[str, str]:
        """Return the colour, as ``"#rrggbb"``, in which each kind of cell is drawn."""
        return {cell: chart_cells.html_color(cell) for cell in self.legend()}

    def to_text(self, *, color: bool = False) -> str:
        """Lay the chart out for a terminal, with ANSI colours if asked."""
        return chart_cells.as_text(self._cells, color)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Chart: {len(self._cells)} hands against {len(COLUMNS)} upcards>"

    def _repr_html_(self) -> str:
        return chart_cells.as_html(self._cells)


def _choices_at(rules: Rules, row: Row, upcard: int) -> list[tuple[int, tuple[Action, ...]]]:
    """List each number of cards, with the legal actions, that a hand can consult a cell with."""
    if row.kind == "pair":
        pair = Situation.of_cards((row.number, row.number), upcard, pair=True)
        situations = [] if rules.max_split_hands == 1 else [pair]  # Or it plays as its total.
    elif row.is_free and not rules.free_splits:
        situations = []
    else:
        hands, stake = (2, FREE_SPLIT_STAKE) if row.is_free else (1, OPENING_STAKE)
        if row.is_doubled:
            stake = stake.doubled(is_free=False)
        situations = [
            Situation.of_total(
                row.number, row.is_soft, upcard, cards=cards, hands=hands, stake=stake
            )
            for cards in (2, *chart_cells.CARD_LIMITS)
        ]
    choices = [(hand.cards, rulings.legal_actions(rules, hand)) for hand in situations]
    if choices and row in ROWS and Phase.EARLY_SURRENDER in rulings.offers(rules, upcard):
        choices.append((2, (Action.SURRENDER, Action.DECLINE)))
    return choices


def locate(hand: object, upcard: object) -> tuple[Row, int]:
    """Return the row, and the index of the column, that a hand and an upcard name."""
    word, _, rest = str(hand).lower().strip().partition(" ")
    if word in ("free", "doubled"):
        rows = [chart_cells.extra_row(word, row) for row in read_rows(rest, "hard", _LOOK_UP)]
    else:
        rows = [
            row if row in ROWS + EXTRA_ROWS else None
            for row in read_rows(str(hand), "hard", _LOOK_UP)
        ]
    value = read_upcard(str(upcard))
    if len(rows) != 1 or rows[0] is None:
        raise ArgumentError(f"{quote(hand)} is not a chart's row, such as '16', 'soft 18' or '8 8'")
    if value is None:
        raise ArgumentError(f"{quote(upcard)} is not an upcard, such as '6', 'T' or 'A'")
    return rows[0], COLUMNS.index(value)


def situation_of(view: View) -> Situation:
    """Describe the hand whose turn it is, or raise if this is no view of a seat that is to act."""
    if not isinstance(view, View):
        raise ArgumentError(f"expected a view, such as table.view(table.turn), not {quote(view)}")
    return view._situation()
