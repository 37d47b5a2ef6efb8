"""Showing a chart's cells as text or HTML."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from itertools import groupby
from typing import NamedTuple

from deckkit.blackjack._house.rulings import VALUE_LABELS
from deckkit.blackjack._strategy.chart_cells import COLUMNS, LEGEND, ROWS, Row, split_limit

HEADINGS = tuple(VALUE_LABELS[upcard] for upcard in COLUMNS)
_LEAST_CELL_WIDTH = 3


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


def html_color(cell: str) -> str:
    return _COLORS[cell[0]].html


def legend(rows: Mapping[Row, tuple[str, ...]]) -> dict[str, str]:
    """Return the meaning of each kind of cell that is used."""
    used = {cell for cells in rows.values() for cell in cells}
    in_order = sorted(used, key=lambda cell: (list(LEGEND).index(split_limit(cell)[0]), cell))
    return {cell: _meaning(cell) for cell in in_order}


def _meaning(cell: str) -> str:
    play, limit = split_limit(cell)
    return LEGEND[play] if limit is None else f"{LEGEND[play]}; hit with {limit} or more cards"


def as_text(rows: Mapping[Row, tuple[str, ...]], color: bool) -> str:
    meanings = legend(rows)
    width = max(_LEAST_CELL_WIDTH, *map(len, meanings))
    has_extra_rows = len(rows) > len(ROWS)
    margin = max(len(str(row)) for row in rows) if has_extra_rows else len("hard")

    lines = []
    for kind, of_kind in groupby(rows, lambda row: row.kind):
        is_extra = (
            " " in kind
        )  # Each of these rows has its whole label, so that it can be read back.
        title = "" if is_extra else kind
        lines.append(f"{title:<{margin}} " + "".join(f" {text:<{width}}" for text in HEADINGS))
        for row in of_kind:
            label = str(row) if is_extra else row.hand
            cells = "".join(_text_cell(cell, width, color) for cell in rows[row])
            lines.append(f"{label:>{margin}} {cells}")
    lines.append("")
    lines += [f"     {_text_cell(cell, width, color)} {text}" for cell, text in meanings.items()]
    return "\n".join(line.rstrip() for line in lines)


def _text_cell(cell: str, width: int, color: bool) -> str:
    text = f" {cell:<{width}}"
    if not color:
        return text
    black_on_color = f"\x1b[38;5;16;48;5;{_COLORS[cell[0]].terminal}m"
    return f"{black_on_color}{text}\x1b[0m"


def as_html(rows: Mapping[Row, tuple[str, ...]]) -> str:
    tables = []
    for kind, of_kind in groupby(rows, lambda row: row.kind):
        heading = "".join(
            f'<th style="text-align:center">{text}</th>' for text in (kind, *HEADINGS)
        )
        body = "".join(
            f"<tr><th>{row.hand}</th>{''.join(map(_html_cell, rows[row]))}</tr>" for row in of_kind
        )
        tables.append(f"<table><tr>{heading}</tr>{body}</table>")
    key = "; ".join(f"<b>{escape(cell)}</b> {text}" for cell, text in legend(rows).items())
    layout = "display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start"
    return f'<div style="{layout}">{"".join(tables)}</div><p>{key}</p>'


def _html_cell(cell: str) -> str:
    style = f"background:{html_color(cell)};color:#111;text-align:center;padding:1px 4px"
    return f'<td style="{style}" title="{_meaning(cell)}">{escape(cell)}</td>'
