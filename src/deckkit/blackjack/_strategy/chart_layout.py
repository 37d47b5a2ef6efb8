"""Finding a chart's tables in a file: which fields are cells, and which may be labels.

A file may have a line for each hand, for each upcard or for each cell. Every one of these layouts
becomes a :class:`Grid`, so the rest of the reader need not know which it was. A *sheet* is the
grids that lie one below another; a file with tables side by side has several sheets.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._house.rulings import TEN
from deckkit.blackjack._strategy.chart_cells import COLUMNS
from deckkit.blackjack._strategy.chart_fields import CutText, Field, Line, field_at, ways_to_cut
from deckkit.blackjack._strategy.chart_headings import (
    HALF_A_ROW,
    check_upcards,
    count_upcards,
    is_heading,
    is_whole_row,
    short_headings,
    upcards_in,
)
from deckkit.blackjack._strategy.chart_labels import ANY_STYLE, read_rows
from deckkit.blackjack._strategy.chart_words import is_mark, read_cell, read_upcard, read_upcards
from deckkit.errors import FormatError

_MOST_SIDE_BY_SIDE = 6
_MOST_WORDS_IN_A_LABEL = 4
_UPCARD_COLUMN = re.compile(r"(?i)dealer|up.?card|house|^up$|^vs?\.?$")
_ACTION_COLUMN = re.compile(
    r"(?i)(?:(?:best|correct|optimal|basic|recommended|player).?)?"
    r"(?:action|move|play|decision|strategy|choice|advice|recommendation|cell|code|policy)"
)


class Entry(NamedTuple):
    """What a file says about one hand, or else a title or a note."""

    line: int
    labels: dict[int, Field]
    """The filled fields that are not under an upcard, by column."""
    cells: list[tuple[int, Field]]
    """Each upcard's value, and the field under it."""

    @property
    def filled_cells(self) -> list[str]:
        return [field.text for _, field in self.cells if field.text]


class Grid(NamedTuple):
    """A heading and the entries under it."""

    titles: list[Line]
    """The lines above the heading that are not entries of an earlier grid."""
    heading: Line
    cell_columns: range
    entries: list[Entry]
    is_long: bool = False
    """Whether an entry has the cell of one upcard, and not a whole row."""
    is_partial: bool = False
    """Whether the heading leaves out some upcards, as that of a table of surrenders may."""
    is_resumed: bool = False
    """Whether these are further rows under an earlier heading, after a short table."""

    @property
    def upcards(self) -> Line:
        """The fields of the heading that are over the cells."""
        return self.heading[self.cell_columns.start : self.cell_columns.stop]


class Layout(NamedTuple):
    """A file's text, and the tables in it."""

    text: CutText
    sheets: list[list[Grid]]
    """From left to right, each with its grids from top to bottom."""


class _Block(NamedTuple):
    """The lines that will make one :class:`Grid`."""

    titles: list[Line]
    heading: Line
    body: list[Line]


def find_layout(text: str) -> Layout:
    """Find the delimiter and the layout under which the text has tables."""
    ways = ways_to_cut(text)
    for way in ways:
        if grids := _grids_of_hands_across(way.lines):
            return Layout(way, [grids])
    widest = max(ways, key=lambda way: max(map(count_upcards, way.lines), default=0))
    if any(map(is_heading, widest.lines)):
        sheets = _side_by_side(widest.lines)
        return Layout(widest, [_grids_of_hands_down(sheet) for sheet in sheets])
    for way in ways:
        if grids := _grids_of_one_cell_a_line(way.lines):
            return Layout(way, [grids])
    raise FormatError(
        "no line has the upcards 2, 3, ... T, A as column headings, nor headings such as "
        "hand, upcard, action; add one above the cells"
    )


def _blocks(lines: list[Line], starts: list[int]) -> Iterator[_Block]:
    """Cut the lines at each heading. ``starts`` holds the indices of the headings."""
    for start, stop in pairwise([*starts, len(lines)]):
        titles = lines[:start] if start == starts[0] else []
        yield _Block(titles, lines[start], lines[start + 1 : stop])


# A line for each hand.


def _side_by_side(lines: list[Line]) -> list[list[Line]]:
    """Cut a file into sheets after each whole set of upcards, if its heading has several."""
    heading = next(filter(is_heading, lines))
    tables: list[dict[int, int]] = [{}]  # For each table, the column of each upcard.
    for column, upcard in upcards_in(heading).items():
        if upcard != TEN and upcard in tables[-1]:
            tables.append({})
        tables[-1][upcard] = column
    if len(tables) > _MOST_SIDE_BY_SIDE or any(len(table) < len(COLUMNS) for table in tables):
        return [lines]
    cuts = [0, *(max(table.values()) + 1 for table in tables[:-1]), max(map(len, lines))]
    for cut in cuts[1:-1]:
        _check_no_heading_across(lines, cut)
    return [list(_columns_between(lines, start, stop)) for start, stop in pairwise(cuts)]


def _check_no_heading_across(lines: list[Line], cut: int) -> None:
    """Refuse a table that lies under two others, since cutting the file would lose part of it."""
    for line in lines:
        beside_cut = (field_at(line, cut - 1), field_at(line, cut))
        is_across = all(read_upcard(field.text) for field in beside_cut)
        if is_across and not any(is_mark(field.text) for field in line[cut + 1 :]):
            raise FormatError(
                "these upcards run from under one table to under the next; move their table to "
                "lie under just one",
                line=line[0].line,
            )


def _columns_between(lines: list[Line], start: int, stop: int) -> Iterator[Line]:
    for line in lines:
        # A cell just past the cut is one too many, which its own table must get to see.
        end = stop + 1 if read_cell(field_at(line, stop).text) else stop
        part = line[start:end]
        if any(field.text for field in part):
            yield part


def _grids_of_hands_down(lines: list[Line]) -> list[Grid]:
    """Read tables that have a line for each hand and a column for each upcard."""
    short = short_headings(lines)
    wide = {index: upcards_in(line) for index, line in enumerate(lines) if is_heading(line)}
    headings = dict(sorted((wide | short).items()))
    # A heading may leave out an upcard only if another heading has them all.
    has_whole_heading = any(count_upcards(lines[index]) == len(COLUMNS) for index in wide)
    needed = () if has_whole_heading else COLUMNS

    grids = []
    interrupted: Line | None = None  # The wide heading whose rows may go on after a short table.
    for start, block in zip(headings, _blocks(lines, list(headings)), strict=True):
        if start in wide:
            check_upcards(block.heading, wide[start], needed)
            grids.append(_grid(block, wide[start]))
            interrupted = block.heading
            continue
        whole_rows = [index for index, line in enumerate(block.body) if is_whole_row(line)]
        end = whole_rows[0] if whole_rows and interrupted else len(block.body)
        grids.append(_grid(block._replace(body=block.body[:end]), short[start]))
        if interrupted and block.body[end:]:
            rest = _grid(_Block([], interrupted, block.body[end:]), upcards_in(interrupted))
            grids.append(rest._replace(is_resumed=True))
    return grids


def _grid(block: _Block, upcards: dict[int, int]) -> Grid:
    """Sort each line's fields into cells and labels. ``upcards`` holds each column's upcard."""
    columns = range(min(upcards), max(upcards) + 1)
    entries = []
    for line in block.body:
        rejoined_label, line = _with_label_rejoined(line, columns)
        labels = {
            column: field
            for column, field in enumerate(line)
            if field.text and column not in upcards
        }
        if rejoined_label:
            labels[columns.start - 1] = rejoined_label
        cells = [(upcard, field_at(line, column)) for column, upcard in upcards.items()]
        entries.append(Entry(line[0].line, labels, cells))
    is_partial = len(set(upcards.values())) < len(COLUMNS)
    return Grid(block.titles, block.heading, columns, entries, is_partial=is_partial)


def _with_label_rejoined(line: Line, columns: range) -> tuple[Field | None, Line]:
    """Take out a label that has run into the cells, as ``A,7`` does without quotes."""
    for extra_fields in range(1, _MOST_WORDS_IN_A_LABEL + 1):
        end = columns.start + extra_fields
        if len(line) < columns.stop + extra_fields or is_mark(line[end - 1].text):
            break
        parts = line[max(columns.start - 1, 0) : end]
        text = " ".join(field.text for field in parts)
        if parts[-1].text and is_mark(line[end].text) and read_rows(text, None, ANY_STYLE):
            label = Field(text, line[0].line, any(field.undecoded for field in parts))
            return label, line[: columns.start] + line[end:]
    return None, line


# A line for each upcard.


def _grids_of_hands_across(lines: list[Line]) -> list[Grid]:
    """Read tables that have a column for each hand, by turning each one on its side."""
    starts = [index for index, pair in enumerate(pairwise(lines)) if _heads_hands(*pair)]
    grids: list[Grid] = []
    notes: list[Line] = []  # What lies under one table may be the title of the next.
    for titles, hands, body in _blocks(lines, starts):
        upcard_column = min(upcards_in(body[0]))
        upcard_lines = [line for line in body if read_upcard(field_at(line, upcard_column).text)]
        if len(upcard_lines) < HALF_A_ROW:
            return []
        heading, *turned = _turned([hands, *upcard_lines], upcard_column)
        upcards = upcards_in(heading)
        check_upcards(heading, upcards, COLUMNS)
        _check_no_cell_after(hands, upcard_lines)
        grids.append(_grid(_Block(titles + notes, heading, turned), upcards))
        notes = [line for line in body if not read_upcard(field_at(line, upcard_column).text)]
    return grids


def _turned(table: list[Line], first_column: int) -> list[Line]:
    """Make a line of each column, from ``first_column`` on."""
    columns = range(first_column, max(map(len, table)))
    return [[field_at(line, column) for line in table] for column in columns]


def _check_no_cell_after(hands: Line, upcard_lines: list[Line]) -> None:
    """Refuse a line with a cell too many, which has pushed the others under the wrong hands."""
    last_hand = max(
        column for column, field in enumerate(hands) if read_rows(field.text, None, ANY_STYLE)
    )
    after = [field_at(line, last_hand + 1) for line in upcard_lines]
    left_over = [field for field in after if read_cell(field.text)]
    if 0 < len(left_over) < len(upcard_lines):
        first = left_over[0]
        raise FormatError(
            f"there are more cells than hands, so {quote(first.text)} is left over; delete one",
            line=first.line,
        )


def _heads_hands(line: Line, below: Line) -> bool:
    """Whether a line is a heading of hands, with an upcard's cells below it."""
    cells_below = [field for field in below if read_cell(field.text)]
    if len(cells_below) < HALF_A_ROW or not upcards_in(below):
        return False
    texts = {field.text for field in line if not read_upcard(field.text)}
    hands = [text for text in texts if read_rows(text, None, ANY_STYLE)]
    return len(hands) >= HALF_A_ROW


# A line for each cell.


def _grids_of_one_cell_a_line(lines: list[Line]) -> list[Grid]:
    """Read the long form, whose columns are the hand, the upcard and the action."""
    starts = [index for index, line in enumerate(lines) if _is_long_heading(line)]
    grids = []
    for titles, heading, body in _blocks(lines, starts):
        upcard_column = _only_column(heading, _upcard_columns(heading))
        action_column = _only_column(heading, _action_columns(heading))
        entries = [_long_entry(line, upcard_column, action_column) for line in body]
        cell_columns = range(action_column, action_column + 1)
        grids.append(Grid(titles, heading, cell_columns, entries, is_long=True))
    return grids


def _is_long_heading(line: Line) -> bool:
    """Whether a line has room for a hand, beside headings for the upcard and the action."""
    return len(line) >= 3 and bool(_upcard_columns(line)) and bool(_action_columns(line))


def _upcard_columns(heading: Line) -> list[int]:
    return [column for column, field in enumerate(heading) if _UPCARD_COLUMN.search(field.text)]


def _action_columns(heading: Line) -> list[int]:
    return [column for column, field in enumerate(heading) if _ACTION_COLUMN.fullmatch(field.text)]


def _only_column(heading: Line, columns: list[int]) -> int:
    if len(columns) > 1:
        first, second = (quote(heading[column].text) for column in columns[:2])
        raise FormatError(
            f"the columns {first} and {second} are for the same thing; delete one",
            line=heading[0].line,
        )
    return columns[0]


def _long_entry(line: Line, upcard_column: int, action_column: int) -> Entry:
    upcard = field_at(line, upcard_column)
    action = field_at(line, action_column)
    values = read_upcards(upcard.text)
    labels = {
        column: field
        for column, field in enumerate(line)
        if field.text and column not in (upcard_column, action_column)
    }
    if not values and read_cell(action.text) and any(map(_has_digit, labels.values())):
        raise FormatError(
            f"{quote(upcard.text)} is not an upcard; write 2 to 9, T or A", line=upcard.line
        )
    action = action._replace(undecoded=action.undecoded or upcard.undecoded)
    return Entry(upcard.line, labels, [(value, action) for value in values])


def _has_digit(field: Field) -> bool:
    return any(map(str.isdecimal, field.text))
