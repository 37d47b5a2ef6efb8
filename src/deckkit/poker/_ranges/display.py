"""Showing a range: as short notation that reads back the same, or as a 13 by 13 chart in HTML."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from deckkit.arrays import FloatArray
from deckkit.cards import Rank, _notation
from deckkit.poker._ranges.starting_hands import COMBOS, Kind, combos_of, grid_cell

LINES = range(len(Rank))
"""The rows, or the columns."""


def write(weights: FloatArray) -> str:
    """Write the combinations of each weight in turn, heaviest first."""
    pieces = []
    for weight in sorted(set(weights.tolist()) - {0}, reverse=True):
        combos = set((weights == weight).nonzero()[0].tolist())
        suffix = "" if weight == 1 else f":{weight!r}"
        pieces += [piece + suffix for piece in _pieces(combos)]
    return ",".join(pieces)


def _pieces(combos: set[int]) -> list[str]:
    """Name some combinations: pairs, then other kinds by high card, then any that are left."""
    if len(combos) == len(COMBOS):
        return ["random"]
    unwritten = set(combos)
    ranks = range(Rank.ACE, -1, -1)
    pieces = _take_runs([Kind(rank, rank, "") for rank in ranks], unwritten)
    for high in ranks:
        kickers = range(high - 1, -1, -1)
        suited = _take_runs([Kind(high, low, "s") for low in kickers], unwritten)
        offsuit = _take_runs([Kind(high, low, "o") for low in kickers], unwritten)
        pieces += _merged(suited, offsuit)
    pieces += [_notation.write(COMBOS[combo]).replace(" ", "") for combo in sorted(unwritten)]
    return pieces


def _take_runs(kinds: list[Kind], unwritten: set[int]) -> list[str]:
    """Name each run of kinds that are wholly unwritten, and take them out of that set.

    ``kinds`` go down from the one that a plus sign reaches.
    """
    pieces = []
    for is_whole, group in groupby(kinds, lambda kind: unwritten.issuperset(combos_of(kind))):
        if not is_whole:
            continue
        run = list(group)
        unwritten.difference_update(*map(combos_of, run))
        top, bottom = run[0], run[-1]
        if top == bottom:
            pieces.append(str(top))
        elif top == kinds[0]:
            pieces.append(f"{bottom}+")
        else:
            pieces.append(f"{top}-{bottom}")
    return pieces


def _merged(suited: list[str], offsuit: list[str]) -> list[str]:
    """Join two lists of pieces, writing a pair such as ``AQs+`` and ``AQo+`` as ``AQ+``."""
    pieces = []
    only_offsuit = list(offsuit)
    for piece in suited:
        twin = piece.replace("s", "o")
        if twin in only_offsuit:
            only_offsuit.remove(twin)
            pieces.append(piece.replace("s", ""))
        else:
            pieces.append(piece)
    return pieces + only_offsuit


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
