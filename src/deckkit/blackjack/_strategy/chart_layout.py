"""Finding a chart's tables in a file: which fields are cells, and which may be labels.

Every layout becomes a :class:`Grid`, so the rest of the reader need not know which it was.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit._support.files import UNDECODED
from deckkit.blackjack._house.rulings import TEN, VALUE_LABELS
from deckkit.blackjack._strategy.chart_cells import COLUMNS
from deckkit.blackjack._strategy.chart_labels import ANY_STYLE, read_rows
from deckkit.blackjack._strategy.chart_words import read_cell, read_upcard, read_upcards
from deckkit.errors import FormatError

HALF_A_ROW = len(COLUMNS) // 2

_DELIMITERS = ",;\t| "
_MOST_LINES = 2000
_MOST_SIDE_BY_SIDE = 6
_MOST_WORDS_IN_A_LABEL = 4
_UPCARD_COLUMN = re.compile(r"(?i)dealer|up.?card|house|^up$|^vs?\.?$")
_ACTION_COLUMN = re.compile(
    r"(?i)(?:(?:best|correct|optimal|basic|recommended|player).?)?"
    r"(?:action|move|play|decision|strategy|choice|advice|recommendation|cell|code|policy)"
)


class Field(NamedTuple):
    text: str
    """Without the marks round it."""
    line: int
    undecoded: bool = False


Line = list[Field]


class Entry(NamedTuple):
    """What a file says about one hand, or else a title or a note."""

    line: int
    labels: dict[int, Field]
    """The filled fields that are not under an upcard, by column."""
    cells: list[tuple[int, Field]]
    """Each upcard's value, and the field under it."""


class Grid(NamedTuple):
    """A heading and the entries under it."""

    titles: list[Line]
    """The lines above the heading that are not entries of an earlier grid."""
    heading: Line
    cell_columns: range
    entries: list[Entry]
    is_long: bool = False
    """Whether an entry has the cell of one upcard, and not a whole row."""

    @property
    def upcards(self) -> Line:
        """The fields of the heading that are over the cells."""
        return self.heading[self.cell_columns.start : self.cell_columns.stop]


def sheets_in(text: str) -> list[list[Grid]]:
    """Return the grids from top to bottom, for each part of the file from left to right."""
    text = text.replace("\xa0", " ").replace("\u200b", "")
    if sum(bool(line.strip(_DELIMITERS)) for line in text.split("\n")) > _MOST_LINES:
        raise FormatError(f"a chart has at most {_MOST_LINES:,} lines that are not blank")
    # A no-break space before a quote must not stop it from opening the field.
    text = re.sub(rf'(?m)(^|[,;\t|]){UNDECODED}{{1,9}}"(?![,;\t|]|$)', rf'\1"{UNDECODED}', text)
    splits = [list(_lines(text, delimiter)) for delimiter in _DELIMITERS]
    if UNDECODED in text:  # The columns may be set apart by no-break spaces.
        spaced = _lines(text.replace(UNDECODED, " "), " ")
        splits.append([[field._replace(undecoded=True) for field in line] for line in spaced])

    for lines in splits:
        if grids := _grids_of_hands_across(lines):
            return [grids]
    widest = max(splits, key=lambda lines: max(map(_count_upcards, lines), default=0))
    if any(map(_is_heading, widest)):
        return [_grids_of_hands_down(sheet) for sheet in _side_by_side(widest)]
    for lines in splits:
        if grids := _grids_of_one_cell_a_line(lines):
            return [grids]
    raise FormatError(
        "no line has the upcards 2, 3, ... T, A as column headings, nor headings such as "
        "hand, upcard, action; add one above the cells"
    )


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for texts in reader:
            if any(texts):
                yield [_field(text, reader.line_num) for text in texts]
    except csv.Error as error:
        raise FormatError(str(error), line=reader.line_num) from None


def _field(text: str, line: int) -> Field:
    undecoded = UNDECODED in text
    if undecoded:  # In a label or a cell it can only have been a dash or a space.
        text = re.sub(rf"(?<=\d) ?{UNDECODED}{{1,3}} ?(?=[Aa]?,?\d)", "-", text)
        text = text.replace(UNDECODED, " ")
    text = text.strip()
    # Markdown's bold and code, and the ways to keep a spreadsheet from making a date of 5-8.
    for opening, closing in (("**", "**"), ("`", "`"), ('="', '"'), ("'", "'"), ("'", "")):
        if text.startswith(opening) and text.endswith(closing):
            text = text.removeprefix(opening).removesuffix(closing)
    return Field(text, line, undecoded)


def _at(line: Line, column: int) -> Field:
    return line[column] if column < len(line) else Field("", line[0].line)


def _upcards(line: Line) -> dict[int, int]:
    """The value of each upcard that a line names, by column."""
    return {at: value for at, field in enumerate(line) if (value := read_upcard(field.text))}


def _count_upcards(line: Line) -> int:
    return len(set(_upcards(line).values()))


def _is_heading(line: Line) -> bool:
    return _count_upcards(line) >= HALF_A_ROW


def _checked_upcards(heading: Line) -> dict[int, int]:
    upcards = _upcards(heading)
    for upcard in COLUMNS:
        fields = [heading[at] for at, value in upcards.items() if value == upcard]
        courts = {field.text[0].upper() for field in fields} & {"J", "Q", "K"}
        if upcard == TEN and len(fields) in (4, len(courts) + 1):
            continue
        if len(fields) != 1:
            fault = "is there twice" if fields else "is missing"
            raise FormatError(
                f"the column for upcard {VALUE_LABELS[upcard]} {fault}; "
                "head the columns 2, 3, ... 9, T, A",
                line=(fields or heading)[-1].line,
            )
    return upcards


def _blocks(lines: list[Line], starts: list[int]) -> Iterator[tuple[list[Line], Line, list[Line]]]:
    """Cut the lines at each heading, into the titles of a :class:`Grid`, its heading and body."""
    for start, stop in pairwise([*starts, len(lines)]):
        yield lines[:start] if start == starts[0] else [], lines[start], lines[start + 1 : stop]


def _side_by_side(lines: list[Line]) -> list[list[Line]]:
    """Cut a file into sheets after each whole set of upcards, if its heading has several."""
    heading = next(filter(_is_heading, lines))
    sets: list[dict[int, int]] = [{}]
    for at, value in _upcards(heading).items():
        if value != TEN and value in sets[-1]:
            sets.append({})
        sets[-1][value] = at
    if len(sets) > _MOST_SIDE_BY_SIDE or any(len(found) < len(COLUMNS) for found in sets):
        return [lines]
    cuts = [0, *(max(found.values()) + 1 for found in sets[:-1]), max(map(len, lines))]
    return [list(_strip(lines, start, stop)) for start, stop in pairwise(cuts)]


def _strip(lines: list[Line], start: int, stop: int) -> Iterator[Line]:
    for line in lines:
        # A cell just past the cut is one too many, which its own table must get to see.
        part = line[start : stop + 1 if read_cell(_at(line, stop).text) else stop]
        if any(field.text for field in part):
            yield part


def _grids_of_hands_down(lines: list[Line]) -> list[Grid]:
    starts = [at for at, line in enumerate(lines) if _is_heading(line)]
    return [_grid(*block) for block in _blocks(lines, starts)]


def _grid(titles: list[Line], heading: Line, body: list[Line]) -> Grid:
    upcards = _checked_upcards(heading)
    columns = range(min(upcards), max(upcards) + 1)
    entries = []
    for line in body:
        label, line = _with_label_rejoined(line, columns)
        labels = {at: field for at, field in enumerate(line) if field.text and at not in upcards}
        if label:
            labels[columns.start - 1] = label
        cells = [(value, _at(line, at)) for at, value in upcards.items()]
        entries.append(Entry(line[0].line, labels, cells))
    return Grid(titles, heading, columns, entries)


def _with_label_rejoined(line: Line, columns: range) -> tuple[Field | None, Line]:
    """Take out a label that has run into the cells, as ``A,7`` does without quotes."""
    for extra in range(1, _MOST_WORDS_IN_A_LABEL + 1):
        end = columns.start + extra
        if len(line) < columns.stop + extra or read_cell(line[end - 1].text):
            break
        parts = line[max(columns.start - 1, 0) : end]
        text = " ".join(field.text for field in parts)
        if parts[-1].text and read_cell(line[end].text) and read_rows(text, None, ANY_STYLE):
            label = Field(text, line[0].line, any(field.undecoded for field in parts))
            return label, line[: columns.start] + line[end:]
    return None, line


def _grids_of_hands_across(lines: list[Line]) -> list[Grid]:
    """Read tables that have a column for each hand and a line for each upcard."""
    starts = [at for at, line in enumerate(lines[:-1]) if _heads_hands(line, lines[at + 1])]
    grids: list[Grid] = []
    notes: list[Line] = []
    for titles, hands, body in _blocks(lines, starts):
        column = min(_upcards(body[0]))
        upcards = [line for line in body if read_upcard(_at(line, column).text)]
        if len(upcards) < HALF_A_ROW:
            return []
        _checked_upcards([line[column] for line in upcards])
        _check_no_cell_after(hands, upcards)
        table = [hands, *upcards]
        heading, *turned = (
            [_at(line, at) for line in table] for at in range(column, max(map(len, table)))
        )
        grids.append(_grid(titles + notes, heading, turned))
        notes = [line for line in body if not read_upcard(_at(line, column).text)]
    return grids


def _check_no_cell_after(hands: Line, upcards: list[Line]) -> None:
    """A cell too many has pushed the others under the wrong hands."""
    last = max(at for at, field in enumerate(hands) if read_rows(field.text, None, ANY_STYLE))
    after = [field for line in upcards if read_cell((field := _at(line, last + 1)).text)]
    if 0 < len(after) < len(upcards):
        raise FormatError(
            f"there are more cells than hands, so {quote(after[0].text)} is left over; delete one",
            line=after[0].line,
        )


def _heads_hands(line: Line, below: Line) -> bool:
    if not _upcards(below) or sum(bool(read_cell(field.text)) for field in below) < HALF_A_ROW:
        return False
    texts = {field.text for field in line if not read_upcard(field.text)}
    return sum(bool(read_rows(text, None, ANY_STYLE)) for text in texts) >= HALF_A_ROW


def _grids_of_one_cell_a_line(lines: list[Line]) -> list[Grid]:
    """Read the long form, whose columns are the hand, the upcard and the action."""
    starts = [at for at, line in enumerate(lines) if all(_long_columns(line))]
    grids = []
    for titles, heading, body in _blocks(lines, starts):
        for columns in _long_columns(heading):
            if len(columns) > 1:
                first, second = (quote(heading[at].text) for at in columns[:2])
                raise FormatError(
                    f"the columns {first} and {second} are for the same thing; delete one",
                    line=heading[0].line,
                )
        (upcard,), (action,) = _long_columns(heading)
        entries = [_long_entry(line, upcard, action) for line in body]
        grids.append(Grid(titles, heading, range(action, action + 1), entries, is_long=True))
    return grids


def _long_columns(line: Line) -> tuple[list[int], list[int]]:
    """The columns of a heading that are for the upcard, and those for the action."""
    if len(line) < 3:
        return [], []
    return (
        [at for at, field in enumerate(line) if _UPCARD_COLUMN.search(field.text)],
        [at for at, field in enumerate(line) if _ACTION_COLUMN.fullmatch(field.text)],
    )


def _long_entry(line: Line, upcard_column: int, action_column: int) -> Entry:
    upcard, action = _at(line, upcard_column), _at(line, action_column)
    values = read_upcards(upcard.text)
    labels = {
        at: field
        for at, field in enumerate(line)
        if field.text and at not in (upcard_column, action_column)
    }
    if not values and read_cell(action.text) and any(map(_has_digit, labels.values())):
        raise FormatError(
            f"{quote(upcard.text)} is not an upcard; write 2 to 9, T or A", line=upcard.line
        )
    action = action._replace(undecoded=action.undecoded or upcard.undecoded)
    return Entry(upcard.line, labels, [(value, action) for value in values])


def _has_digit(field: Field) -> bool:
    return any(map(str.isdecimal, field.text))
