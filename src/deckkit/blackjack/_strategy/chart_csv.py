"""Strategy charts as CSV, however a person or a spreadsheet has saved them.

The reader works in steps, with a module for each. ``chart_fields`` cuts the text into fields,
``chart_layout`` finds the tables, and ``chart_hands`` finds the hands in them. Here their cells are
checked and put together. ``chart_surrenders`` then adds any table of surrenders, and
``chart_notes`` makes sure that no play was skipped. Any rows for doubled or free hands are set
apart first by ``chart_extra_rows``, and read in the same way.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from deckkit._support import file_kinds, files
from deckkit._support.checks import listing, quote, warn
from deckkit.blackjack._house.rulings import ACE, VALUE_LABELS
from deckkit.blackjack._strategy import chart_extra_rows
from deckkit.blackjack._strategy.chart_cells import (
    COLUMNS,
    EXTRA_ROWS,
    LEGEND,
    ROWS,
    Row,
    extra_row,
    row_of_total,
    split_limit,
)
from deckkit.blackjack._strategy.chart_fields import Field
from deckkit.blackjack._strategy.chart_hands import Hand, hands_in
from deckkit.blackjack._strategy.chart_layout import Layout, find_layout
from deckkit.blackjack._strategy.chart_notes import skipped_plays
from deckkit.blackjack._strategy.chart_surrenders import Surrenders
from deckkit.blackjack._strategy.chart_words import (
    footnote_mark,
    lacks_second_choice,
    read_answer,
    read_cell,
)
from deckkit.errors import FormatError

Cells = dict[Row, tuple[str, ...]]

_HITS = ("H",) * len(COLUMNS)
_STANDS = ("S",) * len(COLUMNS)
# Hard 8 is not among these: charts for one deck double it.
_HIGHEST_SURE_HIT = 7
_SPLIT_IF_DAS = {"H": "Ph", "S": "Ps", "Dh": "Pd"}
_AFTER_A_DOUBLE = ("S", "Ds", "Rs")
_AFTER_A_DOUBLE_IN_WORDS = {"r": "Rs", "rescue": "Rs", "d": "Ds", "redouble": "Ds"}
_LEGEND_ENTRY = re.compile(r"\b([A-Za-z]{1,3}) ?[=:] ?([A-Za-z]{3,9})\b")


class _Place(NamedTuple):
    """Where a cell is in a chart."""

    row: Row
    upcard: int

    def __str__(self) -> str:
        return f"{self.row} against {VALUE_LABELS[self.upcard]}"


_Written = dict[_Place, Field]
"""What the file has in each place that it fills."""


def write(cells: Mapping[Row, tuple[str, ...]]) -> str:
    """Return a chart as CSV in its plainest form."""
    lines = [("kind", "hand", *(VALUE_LABELS[upcard] for upcard in COLUMNS))]
    lines += [(row.kind, row.hand, *of_row) for row, of_row in cells.items()]
    return "".join(",".join(line) + "\n" for line in lines)


def read(text: str) -> Cells:
    """Return the cells of the chart in a file's text, or raise ``FormatError``."""
    text = files.clean_text(text)
    ordinary = chart_extra_rows.ordinary_part(text)
    with file_kinds.naming_other_kinds(text, file_kinds.CHART):
        layout = find_layout(ordinary)
    extra_cells = _extra_cells(text, layout)
    try:
        return _chart_in(layout, ordinary, loose_titles=True) | extra_cells
    except FormatError:
        # A line such as "Split" may be a title or part of a legend. Only one makes a whole chart.
        with suppress(FormatError):
            return _chart_in(layout, ordinary, loose_titles=False) | extra_cells
        raise


def _extra_cells(text: str, layout: Layout) -> Cells:
    """Read the rows for doubled and free hands."""
    headings = {grid.heading[0].line for grids in layout.sheets for grid in grids}
    cells: Cells = {}
    for word, part in chart_extra_rows.extra_parts(text, headings).items():
        part_layout = find_layout(part)
        hands = list(hands_in(part_layout.sheets, [], False))
        lines_read = {field.line for hand in hands for _, field in hand.cells}
        for line in part_layout.text.lines:
            if line[0].line not in lines_read | headings:
                advice = f"give it a total and ten cells, as in '{word} hard 16'"
                raise FormatError(f"cannot read this {word} hand; {advice}", line=line[0].line)
        written = _written_cells([_as_extra(word, hand) for hand in hands])
        for row in dict.fromkeys(place.row for place in written):
            cells[row] = _row_cells(row, written, {})
    return cells


def _as_extra(word: str, hand: Hand) -> Hand:
    rows = tuple(filter(None, (extra_row(word, row) for row in hand.rows)))
    if not rows:
        label = hand.label
        raise FormatError(f"a chart has no row for a {word} {quote(label.text)}", line=label.line)
    cells = hand.cells
    if word == "doubled":  # Such a hand cannot hit, so its second choice need not be written.
        cells = [
            (
                upcard,
                field._replace(text=_AFTER_A_DOUBLE_IN_WORDS.get(field.text.lower(), field.text)),
            )
            for upcard, field in cells
        ]
    return hand._replace(rows=rows, cells=cells, may_be_note=False)


def _chart_in(layout: Layout, text: str, loose_titles: bool) -> Cells:
    """Put the chart together and, only if it is whole, give its warnings."""
    skipped: list[str] = []
    hands = list(hands_in(layout.sheets, skipped, loose_titles))
    if not hands:
        raise FormatError("no line under the heading starts with a hand, such as 16 or A7")
    surrender_hands = [hand for hand in hands if hand.only_surrenders]
    surrenders = Surrenders(surrender_hands, is_spaced=layout.text.delimiter == " ")
    written = _written_cells([hand for hand in hands if not hand.only_surrenders])

    cells: Cells = {}
    for row in ROWS:  # The totals come first, since a pair that is not split plays as its total.
        cells[row] = surrenders.applied_to(row, _row_cells(row, written, cells))

    used_lines = _used_lines(layout, hands)
    skipped += skipped_plays(layout.text.lines, used_lines, cells)

    _warn_of_undecoded(layout, hands, written)
    for doubt in (
        *skipped[:1],
        *surrenders.doubts(),
        *_doubtful_second_choice(written, cells),
        *_doubtful_aces(written, cells),
        *_doubtful_legend(text, written),
    ):
        warn(doubt)
    return cells


def _used_lines(layout: Layout, hands: list[Hand]) -> set[int]:
    """Return the numbers of the lines that gave the chart a heading or a cell."""
    headings = [grid.heading[0] for grids in layout.sheets for grid in grids]
    used = [hand for hand in hands if hand.only_surrenders or not hand.may_be_note]
    cells = [field for hand in used for _, field in hand.cells if field.text]
    return {field.line for field in (*headings, *cells)}


def _warn_of_undecoded(layout: Layout, hands: list[Hand], written: _Written) -> None:
    """Warn of the first upcard, label or cell that had a byte which is not UTF-8."""
    fields = [field for grids in layout.sheets for grid in grids for field in grid.upcards]
    fields += [hand.label for hand in hands if not hand.may_be_note]
    fields += written.values()
    if undecoded := [field for field in fields if field.undecoded]:
        first = min(undecoded, key=lambda field: field.line)
        files.warn_undecoded(f"line {first.line} of the chart, read as {quote(first.text)},")


def cell_fault(row: Row, text: str) -> str | None:
    """Say what is wrong with writing ``text`` in a row, if anything is."""
    cell = read_cell(text)
    if cell is None and (mark := footnote_mark(text)):
        return (
            f"is {quote(text)}, but a chart cannot follow a footnote; delete the {quote(mark)}, "
            f"and write the play that holds under your rules{_limit_advice(text, mark)}"
        )
    if cell is None and re.search("[<>≤≥]", text):
        return (
            f"is {quote(text)}; write a limit of 3 to 9 cards as in S<4, which hits with 4 or more"
        )
    if cell is None:
        return f"is {quote(text) if text else 'empty'}; write {listing(LEGEND)}"
    if row.kind != "pair" and "p" in cell.lower():
        return f"is {quote(text)}, but only a pair can split; label a pair's row as in 'pair 8'"
    if row not in ROWS + EXTRA_ROWS and cell != "H":
        return f"is {quote(text)}, but that hand always hits; write H, or leave the row out"
    if row.is_doubled and cell not in _AFTER_A_DOUBLE:
        return f"is {quote(text)}, but a doubled hand cannot hit; write {listing(_AFTER_A_DOUBLE)}"
    if "<" in cell and (row.kind == "pair" or cell[0] == "H"):
        return f"is {quote(text)}, but a limit on cards changes nothing there; leave it out"
    return None


def _limit_advice(text: str, mark: str) -> str:
    """Charts for Spanish 21 write S4 for what is S<4 here."""
    with_limit = read_cell(f"{text.removesuffix(mark)}<{mark}")
    return f", or {with_limit} if it means to hit with {mark} or more cards" if with_limit else ""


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
                _check_cell(place, field)
                earlier = written.setdefault(place, field)
                if _meaning(earlier) != _meaning(field):
                    raise _given_twice(place, earlier, field, hand)
    return written


def _check_cell(place: _Place, field: Field) -> None:
    if place.row.kind == "pair" and read_answer(field.text):
        return
    if fault := cell_fault(place.row, field.text):
        raise FormatError(f"{place} {fault}", line=field.line)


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
    """Return the codes of a row. ``earlier`` holds the rows that are already done."""
    places = [_Place(row, upcard) for upcard in COLUMNS]
    if not any(place in written for place in places):
        return _left_out(row, written)
    for place in places:
        if place not in written:
            raise FormatError(f"{place} is missing; add a line or a column for it")
    unsplit = earlier.get(row_of_total(row), _HITS)
    return tuple(
        _code(place, written[place], cell) for place, cell in zip(places, unsplit, strict=True)
    )


def _code(place: _Place, field: Field, unsplit: str) -> str:
    """Return a cell's code. ``unsplit`` is what a pair does if the cell says not to split."""
    if code := read_cell(field.text):
        return code
    unsplit, _ = split_limit(unsplit)  # A pair has only two cards.
    answer = read_answer(field.text)
    if answer == "yes":
        return "P"
    if answer == "no":
        return unsplit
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


def _codes_used(cells: Cells) -> set[str]:
    return {code for row in cells.values() for code in row}


def _doubtful_second_choice(written: _Written, cells: Cells) -> Iterator[str]:
    """Describe the first bare D or R that falls back on hitting where hardly anyone would."""
    codes = _codes_used(cells)
    for place, field in written.items():
        usual = _usual_second_choice(place.row, read_cell(field.text))
        # A chart that writes Ds elsewhere means something else by D.
        if usual and usual not in codes and lacks_second_choice(field.text):
            code = f"{usual[0]}h"
            yield (
                f"line {field.line} of the chart: {place} is {quote(field.text)}, which is read as "
                f"{code} ({LEGEND[code]}); write {code} for that, or {usual} ({LEGEND[usual]})"
            )
            return


def _doubtful_aces(written: _Written, cells: Cells) -> Iterator[str]:
    """Describe a row of aces whose S seems to mean split."""
    aces = Row("pair", ACE)
    first = written[_Place(aces, COLUMNS[0])]
    if cells[aces] == _STANDS and first.text.upper() == "S" and "P" not in _codes_used(cells):
        yield (
            f"line {first.line} of the chart: S is read as stand, so a pair of aces always stands; "
            "write P to split, or the word stand"
        )


def _usual_second_choice(row: Row, code: str | None) -> str | None:
    """Return the code that charts have where hitting would be a poor second choice."""
    if code == "Dh" and row.kind == "soft" and row.number >= 18:
        return "Ds"
    if code == "Rh" and row.kind == "hard" and row.number >= 17:
        return "Rs"
    if code == "Rh" and row == Row("pair", 8):
        return "Rp"
    return None


def _doubtful_legend(text: str, written: _Written) -> Iterator[str]:
    """Describe the first entry of a legend, such as ``S = split``, that is not followed."""
    used = {field.text for field in written.values()}
    for spelling, word in _LEGEND_ENTRY.findall(text):
        as_read = read_cell(spelling)
        as_meant = read_cell(word)
        if spelling in used and as_read and as_meant and as_read[0] != as_meant[0]:
            yield (
                f"the chart says that {spelling} means {word}, but it is read as "
                f"{LEGEND[as_read]}; write {as_meant} in the cells to {word.lower()}, "
                "or correct the legend"
            )
            return
