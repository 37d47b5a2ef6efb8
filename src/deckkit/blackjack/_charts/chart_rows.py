"""Telling the rows of a chart's file from its titles and notes, and which hands each is for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._charts import chart_words as words
from deckkit.blackjack._charts.chart_cells import COLUMNS, Row, extra_row
from deckkit.blackjack._charts.chart_layout import HALF_A_ROW, NOTES, Entry, Line
from deckkit.blackjack._charts.chart_notes import legend_in
from deckkit.blackjack._charts.chart_words import is_mark, read_answer, read_cell, read_rows
from deckkit.errors import FormatError

_HAND_COLUMN = re.compile(r"(?i)hand|total|player|cards?|sum|value|label")
_FLAG_COLUMN = re.compile(r"(?i)(?:is|has|can|use?able)?.?(?:(soft|ace)|pair|split)")
_PREFIX = re.compile(r"(?i)(?:late |early )?(doubled|free|surrender)(?:s\b)?[ _-]?(.*)")
_NO_DECISION = re.compile(r"(?i)blackjack|bj|natural|bust|(hard |h)?((2[2-9]|3[0-2])\+?|> ?21)")
_DATE = re.compile(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d+[-/.]\d+[-/.]\d\d")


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


def cells_in(tables: list[list[Entry]], notes: list[Line]) -> list[Cell]:
    """Return every cell of the file, and add all else that it says to ``notes``."""
    hands = [hand for entries in tables for hand in _hands(entries, notes)]
    style = words.style_of([(" ".join(hand.labels), hand.kind) for hand in hands])
    return [
        Cell(row, upcard, *field, is_surrender_mark=hand.prefix == "surrender")
        for hand in hands
        for row in _rows(hand, style)
        for upcard, field in hand.entry.cells
    ]


def _hands(entries: list[Entry], notes: list[Line]) -> Iterator[_Hand]:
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
            notes.append(entry.beyond)
            continue
        notes.append(entry.fields)
        if entry.is_heading:
            notes.append(entry.beyond)
            in_surrenders = in_surrenders and not has_rows
        elif in_surrenders and re.search(r"(?i)\d (vs?|against)\b", _text(entry)):
            notes.append([entry.fields[0]._replace(text=f"surrender {_text(entry)}")])
        if title := _title(entry, neighbours=entries[max(at - 1, 0) : at + 2]):
            in_surrenders, has_rows = title == "surrender", False
            kind = kind if in_surrenders else title


def _title(entry: Entry, neighbours: list[Entry]) -> str | None:
    """Return the section that a line starts. "Split" in a list of the plays starts none."""
    is_in_list = is_mark(_text(entry)) and sum(is_mark(_text(near)) for near in neighbours) > 1
    return None if is_in_list else words.read_title(_text(entry))


def _text(entry: Entry) -> str:
    return " ".join(field.text for field in entry.fields if field.text)


def _labelled(entry: Entry) -> _Hand:
    """Sort the fields beside an entry's cells into its labels, its kind and its prefix."""
    has_hand_column = any(
        _HAND_COLUMN.search(name) and words.could_be_hand(text) for name, text in entry.labels
    )
    labels, kinds, prefix = [], set(), ""
    for at, (name, written) in enumerate(entry.labels):
        text = written
        if found := _PREFIX.fullmatch(written):
            prefix, text = found[1].lower(), found[2]
        kind = words.KIND_OF_LETTER.get(text.lower()) or words.read_title(text)
        is_line_number = (
            at == 0
            and text.isdecimal()
            and any(words.could_be_hand(later) for _, later in entry.labels[1:])
        )
        is_aside = is_line_number or (name and has_hand_column)
        if (flag := _FLAG_COLUMN.fullmatch(name)) and read_answer(text):
            kinds.add("hard" if read_answer(text) == "no" else "soft" if flag[1] else "pair")
        elif NOTES.fullmatch(name) and len(entry.labels) > 1:
            continue
        elif kind and not read_rows(text):
            kinds.add(kind)
        elif text and (_HAND_COLUMN.search(name) or not is_aside):
            labels.append(text)
    kind = next((kind for kind in ("pair", "soft", "hard") if kind in kinds), "")
    return _Hand(entry, labels, kind, prefix)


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
        is_sparse = bool(label) and not cells[0][1].text and not any(legend_in(hand.entry.fields))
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
    if rows and entry.beyond and is_mark(entry.beyond[0].text):
        raise FormatError(
            f"{rows[0]} has more cells than there are upcards; delete one, or if "
            f"{quote(entry.beyond[0].text)} is a note, leave an empty column before it",
            line=entry.beyond[0].line,
        )
    only_stands = {read_cell(field.text) for _, field in entry.cells} == {"S"}
    if rows or (only_stands and _NO_DECISION.fullmatch(label)):
        return rows
    written = " ".join(text for _, text in entry.labels)
    fault = f"{quote(written)} is not a hand" if label else "these cells have no hand beside them"
    advice = "write 16, 5-8, 17+, soft 18, A7, pair 8 or doubled hard 16"
    if _DATE.search(label):
        advice = "if a spreadsheet has made a date of it, write 5 to 8, or pair 8"
    raise FormatError(f"{fault}; {advice}", line=entry.cells[0][1].line)
