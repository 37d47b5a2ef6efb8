"""Strategy charts as CSV, however a spreadsheet has saved them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Mapping

from deckkit._checks import listing, quote
from deckkit._files import clean_text
from deckkit.blackjack import _cells
from deckkit.blackjack._cells import ALWAYS_HIT, COLUMNS, LEGEND, ROWS, Kind, Row
from deckkit.blackjack._rulings import VALUE_LABELS
from deckkit.errors import FormatError

Cells = dict[Row, tuple[str, ...]]

_DELIMITERS = ",;\t| "
_MOST_LINES = 2000
_KINDS: tuple[Kind, ...] = ("hard", "soft", "pair")
# A 21 stands by itself, so many charts leave it out.
_UNUSED = {Row("hard", 21): ("S",) * 10, Row("soft", 21): ("S",) * 10}


def write(cells: Mapping[Row, tuple[str, ...]]) -> str:
    lines = [("kind", "hand", *(VALUE_LABELS[upcard] for upcard in COLUMNS))]
    lines += [(row.kind, row.hand, *cells[row]) for row in ROWS]
    return "".join(",".join(line) + "\n" for line in lines)


def read(text: str) -> Cells:
    text = clean_text(text).replace("\xa0", " ").replace("\u200b", "")
    if sum(bool(line.strip(_DELIMITERS)) for line in text.split("\n")) > _MOST_LINES:
        raise FormatError(f"a chart has at most {_MOST_LINES:,} lines that are not blank")
    tables = [list(_lines(text, delimiter)) for delimiter in _DELIMITERS]
    headings = [max((len(_upcards(fields)) for _, fields in table), default=0) for table in tables]
    if max(headings) < len(COLUMNS) // 2:
        raise FormatError("no line has the upcards 2, 3, ... T, A as column headings")
    cells = _read_table(tables[headings.index(max(headings))])
    for row in ROWS:
        if row not in cells and row not in _UNUSED:
            raise FormatError(f"the row for {row} is missing")
    return _UNUSED | cells


def _lines(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for fields in reader:
            if any(fields):
                yield reader.line_num, [field.strip() for field in fields]
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None


def _upcards(fields: list[str]) -> dict[int, int]:
    """The position of each upcard that a line names."""
    return {value: at for at, field in enumerate(fields) if (value := _cells.read_card(field))}


def _read_table(lines: list[tuple[int, list[str]]]) -> Cells:
    cells: Cells = {}
    places: dict[int, int] = {}
    kind: Kind | None = None
    for number, fields in lines:
        upcards = _upcards(fields)
        is_heading = len(upcards) >= len(COLUMNS) // 2
        if is_heading:
            places = _checked_heading(number, fields, upcards)
        labels = [field for at, field in enumerate(fields) if field and at not in places.values()]
        named = [word for word in _KINDS if any(label.lower().startswith(word) for label in labels)]
        kind = named[0] if len(named) == 1 else kind
        if is_heading or not places:
            continue
        written = [fields[places[up]] if places[up] < len(fields) else "" for up in COLUMNS]
        rows = next(filter(None, (_cells.read_rows(label, kind) for label in reversed(labels))), [])
        if not rows and sum(bool(_cells.read_cell(text)) for text in written) > len(COLUMNS) // 2:
            raise FormatError(
                f"line {number}: {quote(' '.join(labels))} is not a hand of the chart, "
                "such as 16, 5-8, 17+, soft 18, A7 or pair 8 (put quotes round A,7)"
            )
        if rows and any(map(_cells.read_cell, fields[max(places.values()) + 1 :])):
            raise FormatError(f"line {number}: {rows[0]} has more cells than there are upcards")
        for row in rows:
            found = tuple(
                _checked_cell(number, row, *cell) for cell in zip(COLUMNS, written, strict=True)
            )
            if cells.setdefault(row, found) != found:
                raise FormatError(f"line {number}: {row} is given twice, differently")
    return cells


def _checked_heading(number: int, fields: list[str], upcards: dict[int, int]) -> dict[int, int]:
    named = [_cells.read_card(field) for field in fields]
    for upcard in COLUMNS:
        if named.count(upcard) != 1:
            fault = "is there twice" if upcard in upcards else "is missing"
            raise FormatError(
                f"line {number}: the column for upcard {VALUE_LABELS[upcard]} {fault}"
            )
    return upcards


def _checked_cell(number: int, row: Row, upcard: int, text: str) -> str:
    cell = _cells.read_cell(text)
    if fault := cell_fault(row, text):
        raise FormatError(f"line {number}: {row} against {VALUE_LABELS[upcard]} {fault}")
    return cell or ""


def cell_fault(row: Row, text: str) -> str | None:
    cell = _cells.read_cell(text)
    if cell is None:
        return f"is {quote(text)}; write {listing(LEGEND)}" if text else "is empty"
    if row.kind != "pair" and "p" in cell.lower():
        return f"is {quote(text)}, but only a pair can split"
    if row in ALWAYS_HIT and cell != "H":
        return f"is {quote(text)}, but that hand always hits"
    return None
