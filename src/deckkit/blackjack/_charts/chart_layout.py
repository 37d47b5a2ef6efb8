"""Finding a chart's headings, and which fields of each line are under them.

A file may have a line for each hand, for each upcard or for each cell. All become entries.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._charts import chart_words as words
from deckkit.blackjack._charts.chart_cells import COLUMNS
from deckkit.blackjack._charts.chart_words import could_be_hand, is_mark, read_upcard
from deckkit.blackjack._house.rulings import TEN, VALUE_LABELS
from deckkit.errors import FormatError

HALF_A_ROW = len(COLUMNS) // 2
NOTES = re.compile(r"(?i)\W*(notes?|comments?|remarks?|legend|key)\W*")
_MOST_LINES, _MOST_FIELDS = 2000, 200
_MOST_WORDS_IN_A_LABEL, _MOST_SIDE_BY_SIDE = 5, 6
_RANKS = 13
_PLAIN_CHARACTERS = str.maketrans("\xa0\u202f│┃║–—−", "  |||---", "\u200b\ufe0f")
# Markdown's bold and code, and the ways to keep a spreadsheet from making a date of 5-8.
_WRAPPING = re.compile(r"""^(\*\*|`|="|')(.*?)(\*\*|`|"|')?$""")
_UPCARD_COLUMN = re.compile(r"(?i).*(dealer|up.?card|house).*|up|vs?\.?")
_CELL_COLUMN = re.compile(
    r"(?i)((best|correct|optimal|basic|recommended|player).?)?"
    r"(action|move|play|decision|strategy|choice|advice|recommendation|cell|code|policy)"
)


class Field(NamedTuple):
    text: str
    line: int


Line = list[Field]


class Entry(NamedTuple):
    """A line of a file: a heading, a hand's row, a title or a note."""

    fields: Line
    """Of a heading, only those before the upcards."""
    labels: list[tuple[str, str]]
    """Each filled field that could name the hand, after the name of its column."""
    cells: list[tuple[int, Field]]
    """Each upcard's value, and the field under it."""
    beyond: list[tuple[str, str]]
    """Each field after the cells, after the name of its column."""
    is_heading: bool = False
    is_long: bool = False
    """Whether it is in a table with a line for each cell."""


def entries_in(text: str) -> list[list[Entry]]:
    """Return the entries from top to bottom, with a list for each of any tables side by side."""
    text = text.translate(_PLAIN_CHARACTERS)
    for separator in ",;\t| ":
        lines = _cut(text, separator)
        if separator == " ":
            lines = _without_line_numbers(lines)
        if any(_are_hands_across(*pair) for pair in pairwise(lines)):
            lines = list(_turned(lines))
        if any(map(_wide_headings, lines)):
            return [list(_by_hand(part, separator == " ")) for part in _side_by_side(lines)]
        if any(map(_cell_heading, lines)):
            return [list(_by_cell(lines))]
    raise FormatError(
        "expected a strategy chart, but no line has the upcards 2, 3, ... T, A as column headings, "
        "nor one heading each for the hand, the upcard and the action"
    )


def _cut(text: str, separator: str) -> list[Line]:
    """Cut the text into fields, leaving out blank lines and ruled ones."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    lines: list[Line] = []
    try:
        for texts in reader:
            if not re.search(r"\w", "".join(texts)):
                continue
            if len(lines) == _MOST_LINES:
                raise FormatError(f"a chart has at most {_MOST_LINES:,} lines that are not blank")
            if any(texts[_MOST_FIELDS:]):
                raise csv.Error(f"a line of a chart has at most {_MOST_FIELDS} fields")
            del texts[_MOST_FIELDS:]
            lines.append([Field(_WRAPPING.sub(r"\2", t.strip()), reader.line_num) for t in texts])
    except csv.Error as error:
        raise FormatError(str(error), line=reader.line_num) from None
    return lines


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Drop the index of a printed data frame, which has no heading to keep it from the labels."""
    numbers = [line[0].text for line in lines if line[0].text.isdecimal()]
    if numbers[:3] not in (["0", "1", "2"], ["1", "2", "3"]):
        return lines
    return [line[1:] or line if line[0].text.isdecimal() else line for line in lines]


def _at(line: Line, column: int) -> Field:
    return line[column] if column < len(line) else Field("", line[0].line)


def _runs_of_upcards(line: Line) -> list[dict[int, int]]:
    """Return each run of neighbouring upcards in a line, as their values by column."""
    runs: list[dict[int, int]] = [{}]
    for column, field in enumerate(line):
        value = read_upcard(field.text)
        if value is None and not runs[-1]:
            continue
        seen = set(runs[-1].values())
        if (value is None and (field.text or len(seen) == len(COLUMNS))) or value in seen - {TEN}:
            runs.append({})
        if value:
            runs[-1][column] = value
    return [run for run in runs if 0 < len(run) <= _RANKS]


def _wide_headings(line: Line) -> list[dict[int, int]]:
    return [run for run in _runs_of_upcards(line) if len(set(run.values())) > HALF_A_ROW]


def _short_heading(line: Line) -> dict[int, int]:
    """Return the upcards of a line such as ``Surrender,9,10,A``, or else none."""
    runs = _runs_of_upcards(line)
    if not runs or any(field.text for field in line[max(runs[-1]) + 1 :]):
        return {}
    upcards = runs[-1]
    corner = " ".join(field.text for field in line[: min(upcards)]).strip()
    title = None if corner.isdecimal() else words.read_title(corner)  # "16,1" marks a surrender.
    if len(upcards) == 1:  # Not "Decks,6", nor the empty row of a low total.
        return upcards if min(upcards) and title in ("", "surrender") else {}
    return {} if title is None else upcards


def _side_by_side(lines: list[Line]) -> Iterator[list[Line]]:
    """Cut the lines after each table that has another to its right."""
    headings = [run for line in lines for run in _wide_headings(line)]
    last_start = max(map(min, headings))
    cuts = sorted({max(run) + 1 for run in headings if max(run) < last_start})
    if len(cuts) >= _MOST_SIDE_BY_SIDE:
        raise FormatError(f"a chart has at most {_MOST_SIDE_BY_SIDE} tables side by side")
    for start, stop in pairwise([0, *cuts, _MOST_FIELDS]):
        # A cell just past the cut is one too many, which its own table must get to see.
        parts = [line[start : stop + is_mark(_at(line, stop).text)] for line in lines]
        yield [part for part in parts if any(field.text for field in part)]


def _by_hand(lines: list[Line], is_spaced: bool) -> Iterator[Entry]:
    """Read tables that have a line for each hand and a column for each upcard."""
    wide = [run for line in lines for run in _wide_headings(line)]
    missing = set(COLUMNS).difference(*(run.values() for run in wide))
    heading: tuple[Line, dict[int, int]] = ([], {})
    wide_heading = heading
    for line in lines:
        if runs := _wide_headings(line):
            if missing:
                fault = f"the column for upcard {VALUE_LABELS[min(missing)]} is missing"
                raise FormatError(f"{fault}; head them 2, 3, ... T, A", line=line[0].line)
            heading = wide_heading = line, runs[0]
        elif upcards := _short_heading(line):
            heading = line, upcards
        else:
            if sum(is_mark(field.text) for field in line) >= len(COLUMNS):
                heading = wide_heading  # The rows go on, after a short table.
            yield _row(line, *heading, is_spaced) if heading[1] else Entry(line, [], [], [])
            continue
        after = [("", field.text) for field in line[max(heading[1]) + 1 :]]
        yield Entry(line[: min(heading[1]) or 1], [], [], after, is_heading=True)


def _row(line: Line, heading: Line, upcards: dict[int, int], is_spaced: bool) -> Entry:
    """Sort a line's fields by the heading above them."""
    start, stop = min(upcards), max(upcards) + 1
    labels = [(heading[at].text, _at(line, at).text) for at in range(start)]
    # A label that has the separator in it, as A,7 does without quotes, pushes the cells along.
    first = 0 if is_spaced else max(start - 1, 0)
    more = line[first + 1 : first + _MOST_WORDS_IN_A_LABEL]
    end = first + 1 + len([*takewhile(lambda field: field.text and not is_mark(field.text), more)])
    label = " ".join(field.text for field in line[first:end])
    shift = 0
    if end != start and could_be_hand(label):
        labels, shift = [*labels[:first], ("hand", label)], end - start
    elif end != start and is_spaced and is_mark(_at(line, end).text):  # As in "free soft 18".
        labels, shift = [("", field.text) for field in line[:end]], end - start
    cells = [(upcard, _at(line, at + shift)) for at, upcard in upcards.items()]
    if is_spaced:  # No cell can be empty, so these must not pass for a "no".
        cells = [(upcard, Field(text or " ", number)) for upcard, (text, number) in cells]
    beyond = [
        (_at(heading, at).text, _at(line, at + shift).text)
        for at in range(start, len(line) - shift)
        if at not in upcards and (at >= stop or _at(line, at + shift).text)
    ]
    return Entry(line, [(name, text) for name, text in labels if text], cells, beyond)


def _upcard_column(line: Line) -> int | None:
    """Return where the upcard is in a line that has one and then its cells."""
    has_upcard = [read_upcard(field.text) is not None for field in line]
    return next((at for at, pair in enumerate(pairwise(has_upcard)) if pair == (True, False)), None)


def _are_hands_across(line: Line, below: Line) -> bool:
    hands = [field for field in line if not read_upcard(field.text) and could_be_hand(field.text)]
    has_cells = sum(is_mark(field.text) for field in below) >= HALF_A_ROW
    return len(hands) >= HALF_A_ROW and has_cells and _upcard_column(below) is not None


def _turned(lines: list[Line]) -> Iterator[Line]:
    """Turn each table that has a column for each hand on its side."""
    at = 0
    while at < len(lines):
        heading, *below = lines[at : at + _RANKS + 1]
        column = _upcard_column(below[0]) if below else None
        hands = [place for place, field in enumerate(heading) if could_be_hand(field.text)]
        body = [] if column is None else _with_upcards(below, column)
        if column is None or min(len(hands), len(body)) < HALF_A_ROW:
            yield heading
            at += 1
            continue
        for line in body:
            if is_mark(_at(line, hands[-1] + 1).text):
                raise FormatError("there are more cells than hands", line=line[0].line)
        for turned in range(column, max(map(len, [heading, *body]))):
            yield [_at(line, turned) for line in (heading, *body)]
        at += 1 + len(body)


def _with_upcards(lines: list[Line], column: int) -> list[Line]:
    return list(takewhile(lambda line: read_upcard(_at(line, column).text), lines))


def _cell_heading(line: Line) -> tuple[int, int] | None:
    """Return the columns of the upcard and the cell, if this heads a line for each cell."""
    upcards = [at for at, field in enumerate(line) if _UPCARD_COLUMN.fullmatch(field.text)]
    cells = [at for at, field in enumerate(line) if _CELL_COLUMN.fullmatch(field.text)]
    return (upcards[0], cells[0]) if len(line) >= 3 and len(upcards) == len(cells) == 1 else None


def _by_cell(lines: list[Line]) -> Iterator[Entry]:
    """Read tables whose columns are the hand, the upcard and the cell."""
    heading: Line = []
    columns = None
    for line in lines:
        if found := _cell_heading(line):
            heading, columns = line, found
        if found or columns is None:
            yield Entry(line, [], [], [], is_heading=bool(found))
            continue
        upcard, cell = (_at(line, column) for column in columns)
        labels = [
            (_at(heading, at).text, field.text)
            for at, field in enumerate(line)
            if field.text and at not in columns
        ]
        values = words.read_upcards(upcard.text)
        if not values and is_mark(cell.text) and any(could_be_hand(text) for _, text in labels):
            raise FormatError(
                f"{quote(upcard.text)} is not an upcard; write 2 to 9, T or A", line=upcard.line
            )
        yield Entry(line, labels, [(value, cell) for value in values], [], is_long=True)
