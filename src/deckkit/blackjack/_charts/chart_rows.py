"""Telling the rows of a chart's file from its titles and notes, and which hands each is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._charts import chart_words as words
from deckkit.blackjack._charts.chart_cells import COLUMNS, Row, extra_row
from deckkit.blackjack._charts.chart_layout import HALF_A_ROW, NOTES, Entry
from deckkit.blackjack._charts.chart_notes import Note, legend_in
from deckkit.blackjack._charts.chart_words import is_mark, read_answer, read_cell, read_rows
from deckkit.errors import FormatError

_HAND_COLUMN = re.compile(r"(?i)hand|total|player|cards?|sum|value|label")
_FLAG_COLUMN = re.compile(r"(?i)(?:is|has|can|use?able)?.?(?:(soft|ace)|pair|split)")
_PREFIX = re.compile(r"(?i)(?:late |early )?(doubled|free|surrender)(?:s\b)?[ _-]?(.*)")
_NO_DECISION = re.compile(r"(?i)blackjack|bj|natural|bust|(hard |h)?((2[2-9]|3[0-2])\+?|> ?21)")
_DATE = re.compile(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d[/.]\d|\d-\d+-\d\d")


class Cell(NamedTuple):
    """What a file says about one hand against one upcard."""

    row: Row
    upcard: int
    text: str
    line: int
    is_surrender_mark: bool


class _Hand(NamedTuple):
    entry: Entry
    labels: list[str]
    kind: str
    prefix: str
    """Nothing, or "doubled", "free" or "surrender"."""
    asides: list[tuple[str, str]]
    """Each other filled field, after the name of its column."""


def cells_in(tables: list[list[Entry]], notes: list[Note]) -> list[Cell]:
    """Return every cell of the file, and add all else that it says to ``notes``."""
    hands = [hand for entries in tables for hand in _hands(entries, notes)]
    style = words.style_of([(" ".join(hand.labels), hand.kind) for hand in hands])
    cells = []
    for hand in hands:
        rows = _rows(hand, style)
        if hand.asides:
            notes.append(_note_beside(hand, rows))
        cells += [
            Cell(row, upcard, *field, is_surrender_mark=hand.prefix == "surrender")
            for row in rows
            for upcard, field in hand.entry.cells
        ]
    return cells


def _note_beside(hand: _Hand, rows: tuple[Row, ...]) -> Note:
    """Return what a row has besides its labels and cells, or refuse a column that is not known."""
    note = Note([text for _, text in hand.asides], hand.entry.cells[0][1].line, rows)
    if any(legend_in(note.texts)):
        return note._replace(rows=())  # A legend at the side is about no hand, whatever heads it.
    for name, text in hand.asides:
        if name and not NOTES.fullmatch(name):
            raise FormatError(
                f"{quote(text)} is in the column {quote(name)}, which is not understood; put any "
                "play in the hand's own cells, and delete the column or head it Notes",
                line=note.line,
            )
    return note


def _hands(entries: list[Entry], notes: list[Note]) -> Iterator[_Hand]:
    """Follow the titles and any column of kinds down a file, and yield its rows."""
    kind = "hard"
    in_surrenders = has_rows = False
    for at, entry in enumerate(entries):
        hand = _labelled(entry)
        if _is_row(hand, in_surrenders):
            plays = [code[0] for _, field in entry.cells if (code := read_cell(field.text))]
            if set(plays) - {"R"} and (len(plays) >= len(COLUMNS) or entry.is_long):
                in_surrenders = False  # The ordinary rows go on.
            if in_surrenders or hand.prefix:
                yield hand._replace(kind=hand.kind or "hard", prefix=hand.prefix or "surrender")
            else:
                kind = hand.kind or kind
                yield hand._replace(kind=kind)
            has_rows = True
            continue
        line = entry.fields[0].line
        notes.append(Note(_texts(entry), line, read_rows(" ".join(hand.labels), hand.kind or kind)))
        if entry.is_heading:
            notes.append(Note([text for _, text in hand.asides], line))
            in_surrenders = in_surrenders and not has_rows
        if title := _title(entry, neighbours=entries[max(at - 1, 0) : at + 2]):
            in_surrenders, has_rows = title == "surrender", False
            kind = kind if in_surrenders else title


def _title(entry: Entry, neighbours: list[Entry]) -> str | None:
    """Return the section that a line starts. "Split" in a list of the plays starts none."""
    are_plays = [is_mark(" ".join(_texts(near))) for near in neighbours]
    text = " ".join(_texts(entry))
    return None if is_mark(text) and sum(are_plays) > 1 else words.read_title(text)


def _texts(entry: Entry) -> list[str]:
    return [field.text for field in entry.fields if field.text]


def _labelled(entry: Entry) -> _Hand:
    """Sort the fields beside an entry's cells into its labels, kind, prefix and asides."""
    has_hand_column = any(
        _HAND_COLUMN.search(name) and words.could_be_hand(text) for name, text in entry.labels
    )
    labels, asides, kinds, prefix = [], [], set(), ""
    for at, (name, written) in enumerate(entry.labels):
        if NOTES.fullmatch(name) and len(entry.labels) > 1:
            asides.append((name, written))
            continue
        text = written
        if found := _PREFIX.fullmatch(written):
            prefix, text = found[1].lower(), found[2]
        kind = words.KIND_OF_LETTER.get(text.lower()) or words.read_title(text)
        is_line_number = (
            at == 0
            and text.isdecimal()
            and any(words.could_be_hand(later) for _, later in entry.labels[1:])
        )
        if (flag := _FLAG_COLUMN.fullmatch(name)) and read_answer(text):
            kinds.add("hard" if read_answer(text) == "no" else "soft" if flag[1] else "pair")
        elif kind and not read_rows(text):
            kinds.add(kind)
        elif text and (_HAND_COLUMN.search(name) or not is_line_number):
            if name and has_hand_column and not _HAND_COLUMN.search(name):
                asides.append((name, text))
            else:
                labels.append(text)
    kind = next((kind for kind in ("pair", "soft", "hard") if kind in kinds), "")
    # A wide chart may repeat its labels on the right.
    asides += [(name, text) for name, text in entry.beyond if text and text not in labels]
    return _Hand(entry, labels, kind, prefix, asides)


def _is_row(hand: _Hand, in_surrenders: bool) -> bool:
    """Whether an entry has the shape of a row, even if its label or its cells are mistyped."""
    label, cells = " ".join(hand.labels), hand.entry.cells
    filled = [field.text for _, field in cells if field.text.strip()]
    marks = sum(map(is_mark, filled))
    is_hand = words.could_be_hand(label)
    if not filled or (label.lower() == "insurance" and {*map(read_answer, filled)} == {"no"}):
        return False
    if hand.entry.is_long:
        return is_hand or marks > 0
    if is_hand and (in_surrenders or hand.prefix or not cells[0][1].text):
        return True
    repeats = len(filled) - len(set(filled))
    if len(filled) == 1 and cells[0][1].text:  # Such as "8 or less,hit" or "DAS,Y".
        return False
    if 2 * marks > len(filled):  # A legend has no repeats, and no number but a limit on cards.
        is_sparse = bool(label) and not cells[0][1].text and not any(legend_in(_texts(hand.entry)))
        return is_hand or is_sparse or repeats > 0 or re.search(r"(?<!<)\d", label) is not None
    return is_hand and repeats >= HALF_A_ROW - 1


def _rows(hand: _Hand, style: words.Style) -> tuple[Row, ...]:
    """Return the rows that a line is for, or refuse it."""
    label, entry = " ".join(hand.labels), hand.entry
    rows = read_rows(label, hand.kind, style)
    if len(hand.labels) == 2:
        rows = words.named_twice(hand.labels[0], hand.labels[1], hand.kind, style) or rows
    if hand.prefix in ("doubled", "free"):
        rows = tuple(filter(None, (extra_row(hand.prefix, row) for row in rows)))
    if rows and entry.beyond and is_mark(extra := entry.beyond[0][1]):
        raise FormatError(
            f"{rows[0]} has more cells than there are upcards; delete one, or if "
            f"{quote(extra)} starts a legend, leave an empty column before it",
            line=entry.cells[0][1].line,
        )
    only_stands = {read_cell(field.text) for _, field in entry.cells} == {"S"}
    if rows or (only_stands and _NO_DECISION.fullmatch(label)):
        return rows
    written = " ".join(text for _, text in entry.labels)
    fault = f"{quote(written)} is not a hand" if label else "these cells have no hand beside them"
    advice = "write 16, 5-8, 17+, soft 18, A7, pair 8 or doubled hard 16"
    if _DATE.search(label):
        advice = "if a spreadsheet has made a date of it, write 'pair 2' for 2-2, '5 to 8' for 5-8"
    raise FormatError(f"{fault}; {advice}", line=entry.cells[0][1].line)
