"""Strategy charts as CSV, however a person or a spreadsheet has saved them.

``_chart_layout`` finds the tables and ``_chart_hands`` their hands. Here their cells are checked
and put together.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from deckkit._support import file_kinds, files
from deckkit._support.checks import listing, quote, warn
from deckkit.blackjack._house.rulings import ACE, VALUE_LABELS
from deckkit.blackjack._strategy.chart_cells import COLUMNS, LEGEND, ROWS, Row, row_of_total
from deckkit.blackjack._strategy.chart_hands import Hand, hands_in
from deckkit.blackjack._strategy.chart_layout import Field, Grid, sheets_in
from deckkit.blackjack._strategy.chart_words import lacks_second_choice, read_answer, read_cell
from deckkit.errors import FormatError

Cells = dict[Row, tuple[str, ...]]

_HITS, _STANDS = ("H",) * len(COLUMNS), ("S",) * len(COLUMNS)
# Hard 8 is not among these: charts for one deck double it.
_HIGHEST_SURE_HIT = 7
_SPLIT_IF_DAS = {"H": "Ph", "S": "Ps", "Dh": "Pd"}
_SURRENDER_FIRST = {"H": "Rh", "S": "Rs", "P": "Rp", "Rh": "Rh", "Rs": "Rs", "Rp": "Rp"}
_LEGEND_ENTRY = re.compile(r"\b([A-Za-z]{1,3}) ?[=:] ?([A-Za-z]{3,9})\b")


class _Place(NamedTuple):
    row: Row
    upcard: int

    def __str__(self) -> str:
        return f"{self.row} against {VALUE_LABELS[self.upcard]}"


_Written = dict[_Place, Field]


def write(cells: Mapping[Row, tuple[str, ...]]) -> str:
    lines = [("kind", "hand", *(VALUE_LABELS[upcard] for upcard in COLUMNS))]
    lines += [(row.kind, row.hand, *cells[row]) for row in ROWS]
    return "".join(",".join(line) + "\n" for line in lines)


def read(text: str) -> Cells:
    text = files.clean_text(text)
    with file_kinds.naming_other_kinds(text, file_kinds.CHART):
        sheets = sheets_in(text)
    try:
        return _chart_in(sheets, text, loose_titles=True)
    except FormatError:
        # A line such as "Split" may be a title or part of a legend. Only one makes a whole chart.
        with suppress(FormatError):
            return _chart_in(sheets, text, loose_titles=False)
        raise


def _chart_in(sheets: list[list[Grid]], text: str, loose_titles: bool) -> Cells:
    doubts: list[str] = []
    hands = list(hands_in(sheets, doubts, loose_titles))
    if not hands:
        raise FormatError("no line under the heading starts with a hand, such as 16 or A7")
    rows = [hand for hand in hands if not hand.only_surrenders]
    surrenders = [hand for hand in hands if hand.only_surrenders]

    written = _written_cells(rows)
    cells: Cells = {}
    for row in ROWS:  # The totals come first, since a pair that is not split plays as its total.
        cells[row] = _row_cells(row, written, cells)
        cells[row] = _with_surrenders(row, cells[row], surrenders)

    used = [field for grids in sheets for grid in grids for field in grid.upcards]
    used += [hand.label for hand in hands if not hand.may_be_note]
    if undecoded := [field for field in (*used, *written.values()) if field.undecoded]:
        first = min(undecoded, key=lambda field: field.line)
        files.warn_undecoded(f"line {first.line} of the chart, read as {quote(first.text)},")
    for doubt in (*doubts[:1], *_doubtful_cells(written, cells), *_doubtful_legend(text, written)):
        warn(doubt)
    return cells


def cell_fault(row: Row, text: str) -> str | None:
    """Say what is wrong with writing ``text`` in a row, if anything is."""
    cell = read_cell(text)
    if cell is None:
        return f"is {quote(text) if text else 'empty'}; write {listing(LEGEND)}"
    if row.kind != "pair" and "p" in cell.lower():
        return f"is {quote(text)}, but only a pair can split; label a pair's row as in 'pair 8'"
    if row not in ROWS and cell != "H":
        return f"is {quote(text)}, but that hand always hits; write H, or leave the row out"
    return None


def _written_cells(hands: list[Hand]) -> _Written:
    """Check each cell, and that any which is given again is the same."""
    given = {row for hand in hands if not hand.may_be_note for row in hand.rows}
    written: _Written = {}
    for hand in hands:
        if hand.may_be_note and all(row in given or row not in ROWS for row in hand.rows):
            continue
        for row in hand.rows:
            for upcard, field in hand.cells:
                place = _Place(row, upcard)
                is_answer = row.kind == "pair" and read_answer(field.text)
                if not is_answer and (fault := cell_fault(row, field.text)):
                    raise FormatError(f"{place} {fault}", line=field.line)
                earlier = written.setdefault(place, field)
                if _meaning(earlier) != _meaning(field):
                    raise _given_twice(place, earlier, field, hand)
    return written


def _meaning(field: Field) -> str | None:
    return read_cell(field.text) or read_answer(field.text)


def _given_twice(place: _Place, earlier: Field, field: Field, hand: Hand) -> FormatError:
    if (place.upcard, earlier) in hand.cells:
        return FormatError(
            f"{place} is both {quote(earlier.text)} and {quote(field.text)}; "
            "the columns for 10, J, Q and K must agree",
            line=field.line,
        )
    return FormatError(
        f"{place.row} is given twice, differently: against {VALUE_LABELS[place.upcard]} it is "
        f"{quote(field.text)} here and {quote(earlier.text)} on line {earlier.line}; keep one, "
        f"or if {quote(hand.label.text)} is another hand, label it as in 'soft 18' or 'pair 8'",
        line=field.line,
    )


def _row_cells(row: Row, written: _Written, earlier: Cells) -> tuple[str, ...]:
    places = [_Place(row, upcard) for upcard in COLUMNS]
    if not any(place in written for place in places):
        return _left_out(row, written)
    for place in places:
        if place not in written:
            raise FormatError(f"{place} is missing; add a line for it")
    unsplit = earlier.get(row_of_total(row), _HITS)
    return tuple(
        _code(place, written[place], cell) for place, cell in zip(places, unsplit, strict=True)
    )


def _code(place: _Place, field: Field, unsplit: str) -> str:
    """A cell's code. ``unsplit`` is what a pair does if the cell says not to split."""
    if code := read_cell(field.text):
        return code
    answer = read_answer(field.text)
    if answer != "if DAS":
        return "P" if answer == "yes" else unsplit
    if unsplit not in _SPLIT_IF_DAS:
        raise FormatError(
            f"{place} is {quote(field.text)}, but no cell means split if DAS, else "
            f"{LEGEND[unsplit]}; write Ph, Ps or Pd",
            line=field.line,
        )
    return _SPLIT_IF_DAS[unsplit]


def _left_out(row: Row, written: _Written) -> tuple[str, ...]:
    """Fill a row that the file lacks, if every chart would have it the same."""
    plays: dict[int, set[str | None]] = {}
    for place, field in written.items():
        if place.row.kind == row.kind:
            plays.setdefault(place.row.number, set()).add(read_cell(field.text))
    below = [plays[total] for total in sorted(plays) if total < row.number]
    above = [plays[total] for total in plays if total > row.number]
    if row.kind == "hard" and row.number <= _HIGHEST_SURE_HIT:
        if plays and all(cells == {"H"} for cells in below):
            return _HITS
    elif row.kind != "pair":
        stands = bool(below) and all(cells == {"S"} for cells in (below[-1], *above))
        if stands or row.number == 21:  # The table stands for you at 21.
            return _STANDS
    raise FormatError(f"the row for {row} is missing; add it, labelled '{row}'")


def _with_surrenders(row: Row, cells: tuple[str, ...], hands: list[Hand]) -> tuple[str, ...]:
    """Put the marks of a table of surrenders before the plays of the other tables."""
    changed = dict(zip(COLUMNS, cells, strict=True))
    marks: dict[int, bool] = {}
    for upcard, field in (cell for hand in hands if row in hand.rows for cell in hand.cells):
        place, meaning = _Place(row, upcard), _meaning(field)
        surrenders = meaning == "yes" or read_cell(field.text) is not None
        if not surrenders and meaning != "no" and field.text not in ("", "-"):
            fault = "write R to surrender, or leave it empty"
        elif marks.setdefault(upcard, surrenders) != surrenders:
            fault = "it is also given the other way, so keep one"
        elif not surrenders:
            continue
        elif code := _surrender_code(field, changed[upcard]):
            changed[upcard] = code
            continue
        else:
            fault = f"that does not go with {changed[upcard]} in its own row, so keep one"
        raise FormatError(
            f"among the surrenders, {place} is {quote(field.text)}; {fault}", line=field.line
        )
    return tuple(changed.values())


def _surrender_code(field: Field, otherwise: str) -> str | None:
    code = _SURRENDER_FIRST.get(otherwise)
    names_other = not lacks_second_choice(field.text) and read_cell(field.text) not in (None, code)
    return None if names_other else code


def _doubtful_cells(written: _Written, cells: Cells) -> Iterator[str]:
    """Describe cells that have a meaning here, but hardly the one that their author meant."""
    codes = {code for row in cells.values() for code in row}
    for place, field in written.items():
        better = _usual_second_choice(place.row, read_cell(field.text))
        # A chart that writes Ds elsewhere means something else by D.
        if better and better not in codes and lacks_second_choice(field.text):
            code = f"{better[0]}h"
            yield (
                f"line {field.line} of the chart: {place} is {quote(field.text)}, which is read as "
                f"{code} ({LEGEND[code]}); write {code} for that, or {better} ({LEGEND[better]})"
            )
            break
    aces = written[_Place(Row("pair", ACE), COLUMNS[0])]
    if cells[Row("pair", ACE)] == _STANDS and aces.text.upper() == "S" and "P" not in codes:
        yield (
            f"line {aces.line} of the chart: S is read as stand, so a pair of aces always stands; "
            "write P to split, or the word stand"
        )


def _usual_second_choice(row: Row, code: str | None) -> str | None:
    """The code that charts have where hitting would be a poor second choice."""
    if code == "Dh" and row.kind == "soft" and row.number >= 18:
        return "Ds"
    if code == "Rh" and row.kind == "hard" and row.number >= 17:
        return "Rs"
    return "Rp" if code == "Rh" and row == Row("pair", 8) else None


def _doubtful_legend(text: str, written: _Written) -> Iterator[str]:
    """Describe the first entry of a legend, such as ``S = split``, that is not followed."""
    used = {field.text for field in written.values()}
    for spelling, word in _LEGEND_ENTRY.findall(text):
        ours, theirs = read_cell(spelling), read_cell(word)
        if spelling in used and ours and theirs and ours[0] != theirs[0]:
            yield (
                f"the chart says that {spelling} means {word}, but it is read as {LEGEND[ours]}; "
                f"write {theirs} in the cells to {word.lower()}, or correct the legend"
            )
            return
