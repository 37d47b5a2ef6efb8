"""Deciding which entries of a chart's file are hands, and which rows each one gives."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._house.rulings import ACE
from deckkit.blackjack._strategy.chart_cells import ROWS, Kind, Row
from deckkit.blackjack._strategy.chart_labels import ANY_STYLE, Style, read_rows, style_of
from deckkit.blackjack._strategy.chart_layout import HALF_A_ROW, Entry, Field, Grid, Line
from deckkit.blackjack._strategy.chart_words import (
    Section,
    leading_kind,
    read_answer,
    read_cell,
    read_title,
)
from deckkit.errors import FormatError

_NOTES_COLUMN = re.compile(r"(?i)\W*(?:notes?|comments?|remarks?)\W*")
_KIND_COLUMN = re.compile(r"(?i)(?:hand.?)?(?:kind|type|category|table|section)")
_FLAG_COLUMN = re.compile(r"(?i)(?:is|has|can|usable|useable)?.?(soft|ace|pair|split)")
_KIND_OF_LETTER: dict[str, Kind] = {"h": "hard", "s": "soft", "p": "pair"}
_MISTYPED_LABELS = 2
_FLAGS = {"1": "yes", "0": "no"}
_SOFT_17_RULE = re.compile(r"(?i)[hs]17|soft.17(?!\s*[-–+]\s*(?:\d|$))\b.*")
_NO_DECISION = re.compile(r"(?i)blackjack|bj|natural|bust|(?:hard |h)?(?:2[2-9]|3[0-2])\+?|> ?21")
_DATE = re.compile(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|\d+[-/.]\d+[-/.]\d\d")


class Hand(NamedTuple):
    """An entry whose label has been understood."""

    rows: tuple[Row, ...]
    label: Field
    cells: list[tuple[int, Field]]
    only_surrenders: bool
    """Whether it is in a table that just marks where to surrender."""
    may_be_note: bool
    """Whether it is too empty to be a row, so that it is a fault only if the hand has no other."""


class _Labelled(NamedTuple):
    entry: Entry
    grid: Grid
    label: Field | None
    section: Section | None


def hands_in(sheets: list[list[Grid]], doubts: list[str], loose_titles: bool) -> Iterator[Hand]:
    """Yield the hands. A line that is skipped, but looks like a play, is added to ``doubts``.

    Without ``loose_titles``, only a line that starts with hard, soft or pair is a title.
    """
    found = [labelled for grids in sheets for labelled in _labelled(grids, loose_titles)]
    style = style_of((one.label.text, _kind(one.section)) for one in found if one.label)
    spellings = {field.text for one in found if one.label for _, field in one.entry.cells}
    for one in found:
        entry, grid, label, section = one
        rows = _rows(entry, label, section, style)
        if label is None or not rows:
            _check_skipped(one, doubts)
            continue
        written = [field.text for _, field in entry.cells if field.text]
        is_sparse = not entry.cells if grid.is_long else len(written) < HALF_A_ROW
        is_remark = _SOFT_17_RULE.fullmatch(label.text) or not set(rows) & set(ROWS)
        may_be_note = is_sparse and (bool(is_remark) or not _has_cells_after_first(entry))
        if not (may_be_note or grid.is_long):
            _check_length(entry, grid, rows[0], spellings)
        yield Hand(rows, label, entry.cells, section == "surrender", may_be_note)


def _has_cells_after_first(entry: Entry) -> bool:
    """A first cell alone makes no row: "8 or less, hit" is a reminder under many a chart."""
    return _count_cells(entry._replace(cells=entry.cells[1:])) > 0


def _has_other_plays(entry: Entry) -> bool:
    """Whether any cell is a play other than a surrender."""
    codes = (read_cell(field.text) for _, field in entry.cells)
    return any(code and not code.startswith("R") for code in codes)


def _kind(section: Section | None) -> Kind | None:
    return None if section == "surrender" else section


def _rows(
    entry: Entry, label: Field | None, section: Section | None, style: Style
) -> tuple[Row, ...]:
    rows = read_rows(label.text, _kind(section), style) if label else ()
    splits = any(read_cell(field.text) == "P" for _, field in entry.cells)
    # Many charts list the pair of aces among the soft hands.
    return (Row("pair", ACE),) if splits and rows == (Row("soft", 12),) else rows


def _labelled(grids: list[Grid], loose_titles: bool) -> Iterator[_Labelled]:
    """Give each entry of a sheet its label, and the section that it is in."""
    section: Section | None = None
    kind: Kind | None = None
    for grid in grids:
        for line in grid.titles:
            section = _section_after(section, line, [], loose_titles)
            kind = _kind(section) or kind
        section = _section_of_heading(grid) or section
        entries = [_without_notes(entry, grid) for entry in grid.entries]
        if not (columns := _label_columns(entries, grid)):  # The heading is out of line.
            entries, columns = grid.entries, _label_columns(grid.entries, grid)
        for whole, entry in zip(grid.entries, entries, strict=True):
            label = _label(entry, columns)
            is_hand = label is not None and _could_be_hand(label.text) and _count_cells(entry) > 0
            if is_hand or _count_cells(entry) > HALF_A_ROW:
                section = _section_of_entry(entry, grid) or section
                if label and any(map(_is_undecoded_title, entry.labels.values())):
                    label = label._replace(undecoded=True)
            else:
                cells = [field for _, field in entry.cells]
                section = _section_after(section, [*entry.labels.values()], cells, loose_titles)
            kind = _kind(section) or kind
            if section == "surrender" and _has_other_plays(entry):
                section = kind  # A whole row, so this is no table of surrenders.
            yield _Labelled(whole, grid, label, section)


def _is_undecoded_title(field: Field) -> bool:
    return field.undecoded and read_title(field.text) is not None


def _column_name(grid: Grid, column: int) -> str:
    return grid.heading[column].text if 0 <= column < len(grid.heading) else ""


def _without_notes(entry: Entry, grid: Grid) -> Entry:
    labels = {
        column: field
        for column, field in entry.labels.items()
        if not _NOTES_COLUMN.fullmatch(_column_name(grid, column))
    }
    return entry._replace(labels=labels)


def _count_cells(entry: Entry) -> int:
    return sum(bool(read_cell(field.text) or read_answer(field.text)) for _, field in entry.cells)


def _could_be_hand(text: str) -> bool:
    styles = (ANY_STYLE, Style(pairs_by_total=True))
    return any(read_rows(text, kind, style) for kind in (None, "pair") for style in styles)


class _Column(NamedTuple):
    """A column beside the cells, some of whose fields could be hands."""

    at: int
    hands: dict[int, str]
    """Those fields, by the number of their entry."""
    is_numbering: bool

    @property
    def says_kind(self) -> bool:
        """Whether it is like "A2", which says more than a "13" beside it."""
        return len({text for text in self.hands.values() if not text.isdecimal()}) > HALF_A_ROW


def _label_columns(entries: list[Entry], grid: Grid) -> list[int]:
    """The columns that name hands, the likeliest first; line numbers and notes can look so too."""
    rows = [entry for entry in entries if _is_row(entry)]
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    for number, entry in enumerate(rows):
        for at, field in entry.labels.items():
            texts[at][number] = field.text
    columns = []
    for at, own in texts.items():
        if hands := {number: text for number, text in own.items() if _could_be_hand(text)}:
            columns.append(_Column(at, hands, _is_numbering(list(own.values()))))

    def likelihood(column: _Column) -> tuple[int, ...]:
        is_varied = len(set(column.hands.values())) > 2  # Unlike a flag, or the number of decks.
        # A mistyped label or two must not hand the job to another column.
        named = min(len(column.hands), len(rows) - _MISTYPED_LABELS)
        distance = column.at - grid.cell_columns.start
        nearness = (distance < 0, -abs(distance))
        return is_varied, column.says_kind, named, not column.is_numbering, *nearness

    if not columns:
        return []
    best, *others = sorted(columns, key=likelihood, reverse=True)
    # Each kind of hand may have its own column, or only some hands have their cards beside them.
    return [best.at] + [
        column.at
        for column in others
        if not column.is_numbering
        and (best.says_kind or best.hands.keys().isdisjoint(column.hands))
    ]


def _is_row(entry: Entry) -> bool:
    filled = sum(bool(field.text) for _, field in entry.cells)
    return _count_cells(entry) > 0 or 2 * filled > len(entry.cells)


def _is_numbering(texts: list[str]) -> bool:
    """Whether a column counts upwards, other than as the totals or the pairs do."""
    if not all(re.fullmatch(r"\d{1,9}", text) for text in texts):
        return False
    numbers = list(map(int, texts))
    if numbers != sorted(set(numbers)) or numbers == list(range(2, 12)) or numbers[-1] == 21:
        return False
    return numbers[0] <= 3 or numbers[-1] > 21


def _label(entry: Entry, columns: list[int]) -> Field | None:
    fields = (entry.labels[column] for column in columns if column in entry.labels)
    return next((field for field in fields if not _is_only_title(field.text)), None)


def _is_only_title(text: str) -> bool:
    return read_title(text) is not None and not read_rows(text, None, ANY_STYLE)


def _only(sections: list[Section | None]) -> Section | None:
    named = {section for section in sections if section}
    return named.pop() if len(named) == 1 else None


def _section_of_heading(grid: Grid) -> Section | None:
    texts = [field.text for field in grid.heading]
    return _only([leading_kind(text) or read_title(text) for text in texts])


def _section_after(
    section: Section | None, labels: Line, cells: Line, loose_titles: bool
) -> Section | None:
    """The section that holds after a line that is not a hand."""
    texts = [field.text for field in labels if not _SOFT_17_RULE.fullmatch(field.text)]
    kind = _only([leading_kind(text) for text in texts])
    if kind or not loose_titles:
        return kind or section
    text = " ".join(field.text for field in (*labels, *cells) if field.text)
    return read_title(text) or section


def _section_of_entry(entry: Entry, grid: Grid) -> Section | None:
    """The section that a hand's own line puts it in."""
    named: list[Section | None] = []
    flags: dict[Kind, bool] = {}
    for column, (text, *_) in entry.labels.items():
        name, answer = _column_name(grid, column), _FLAGS.get(text) or read_answer(text)
        if answer and (flag := _FLAG_COLUMN.fullmatch(name)):
            flags["soft" if flag[1].lower() in ("soft", "ace") else "pair"] = answer == "yes"
        elif _KIND_COLUMN.fullmatch(name):
            named.append(
                _KIND_OF_LETTER.get(text.lower()) or leading_kind(text) or read_title(text)
            )
        elif column < grid.cell_columns.start:
            is_legend = read_cell(text) and any(
                read_cell(field.text) for at, field in entry.labels.items() if at == column - 1
            )
            named.append(None if is_legend else leading_kind(text) or read_title(text))
        elif read_title(text) or read_rows(text):
            named.append(leading_kind(text))
    if flags.get("pair"):
        return "pair"
    if flags.get("soft"):
        return "soft"
    return _only(named) or ("hard" if flags else None)


def _check_skipped(skipped: _Labelled, doubts: list[str]) -> None:
    """Refuse a row of cells whose label is not a hand. Anything else is a note."""
    entry, grid, label, section = skipped
    written = [field.text for _, field in entry.cells if field.text]
    plays = [text for text in written if read_cell(text)]
    text = " ".join(field.text for field in entry.labels.values())
    is_mark = section == "surrender" and _count_cells(entry) > 0 and re.search(r"\d", text)
    stands = all(read_cell(play) == "S" for play in plays)
    if not (plays or is_mark) or (label and stands and _NO_DECISION.fullmatch(label.text)):
        return
    is_legend = len(set(plays)) == len(plays)
    if grid.is_long or is_mark or (len(plays) > HALF_A_ROW and not is_legend):
        advice = "write 16, 5-8, 17+, soft 18, A7 or pair 8"
        if _DATE.search(text):
            advice = "if a spreadsheet has made a date of it, write 5 to 8, or pair 8"
        if not text:
            raise FormatError(f"these cells have no hand beside them; {advice}", line=entry.line)
        raise FormatError(f"{quote(text)} is not a hand of the chart; {advice}", line=entry.line)
    only_plays = plays == written and _has_cells_after_first(entry)
    if only_plays and re.search(r"\d", text) and not _SOFT_17_RULE.fullmatch(text):
        doubts.append(
            f"line {entry.line} of the chart is taken for a note, since {quote(text)} is not a "
            "hand; to play its cells, put them in the hand's own row"
        )


def _check_length(entry: Entry, grid: Grid, row: Row, spellings: set[str]) -> None:
    """A cell too many has pushed the others under the wrong upcards."""
    after = entry.labels.get(grid.cell_columns.stop)
    if after and read_cell(after.text) and (after.text in spellings or len(after.text) <= 2):
        raise FormatError(
            f"{row} has more cells than there are upcards; delete one, or if {quote(after.text)} "
            "is a note, leave an empty column before it",
            line=after.line,
        )
