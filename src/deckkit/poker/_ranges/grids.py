"""The 13 by 13 chart of starting hands as HTML, for ranges and for strategies."""

from __future__ import annotations

from collections.abc import Callable

from deckkit.cards import Rank
from deckkit.poker._ranges.starting_hands import Kind, grid_cell

LINES = range(len(Rank))
"""The rows, or the columns."""


def empty_colour(kind: Kind) -> str:
    return "#f4f4f4" if kind.suits else "#dfe3ea"


def html_grid(paint: Callable[[Kind], tuple[str, str]]) -> str:
    """Draw the chart, given each cell's CSS background and its tooltip."""

    def cell(kind: Kind) -> str:
        background, tooltip = paint(kind)
        style = (
            f"background:{background};color:#111;"
            "border:1px solid #fff;padding:0;width:32px;height:26px;text-align:center"
        )
        return f'<td style="{style}" title="{tooltip}">{kind}</td>'

    rows = ["".join(cell(grid_cell(row, column)) for column in LINES) for row in LINES]
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="border-collapse:collapse;font:11px sans-serif">{body}</table>'
