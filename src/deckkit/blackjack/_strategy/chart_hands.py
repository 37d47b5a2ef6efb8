"""Deciding which entries of a chart's file are hands, and which rows each one gives.

That takes three steps. The column that holds the labels is chosen. Titles, headings and columns
such as ``kind`` are followed down the file, to learn whether a bare ``18`` is hard or soft and
whether a table only marks surrenders. Then each label is read, in the style of the whole file.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._house.rulings import ACE
from deckkit.blackjack._strategy.chart_cells import ROWS, Kind, Row
from deckkit.blackjack._strategy.chart_fields import Field, Line
from deckkit.blackjack._strategy.chart_headings import HALF_A_ROW
from deckkit.blackjack._strategy.chart_labels import (
    ANY_STYLE,
    KIND_OF_LETTER,
    could_be_hand,
    read_rows,
    style_of,
)
from deckkit.blackjack._strategy.chart_layout import Entry, Grid
from deckkit.blackjack._strategy.chart_words import (
    NOTES_HEADING,
    SOFT_17_RULE,
    Section,
    is_mark,
    leading_kind,
    read_answer,
    read_cell,
    read_title,
)
from deckkit.errors import FormatError

_KIND_COLUMN = re.compile(r"(?i)(?:hand.?)?(?:kind|type|category|table|section)")
_FLAG_COLUMN = re.compile(r"(?i)(?:is|has|can|usable|useable)?.?(soft|ace|pair|split)")
_ANSWER_OF_DIGIT = {"1": "yes", "0": "no"}
_MOST_MISTYPED_LABELS = 2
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
    """An entry with its label picked out, and what the lines above it say that it is."""

    entry: Entry
    grid: Grid
    label: Field | None
    kind: Kind | None
    only_surrenders: bool


def hands_in(sheets: list[list[Grid]], doubts: list[str], loose_titles: bool) -> Iterator[Hand]:
    """Yield the hands. A line that is skipped, but looks like a play, is added to ``doubts``.

    Without ``loose_titles``, only a line that starts with hard, soft or pair is a title.
    """
    entries = [labelled for grids in sheets for labelled in _label_sheet(grids, loose_titles)]
    style = style_of(
        (label.text, kind) for entry, _, label, kind, _ in entries if label and entry.filled_cells
    )
    spellings = {
        text for labelled in entries if labelled.label for text in labelled.entry.filled_cells
    }
    labels_that_split = {
        (label.text, kind) for entry, _, label, kind, _ in entries if label and _has_split(entry)
    }
    for labelled in entries:
        entry, grid, label, kind, only_surrenders = labelled
        rows = read_rows(label.text, kind, style) if label else ()
        # Many charts list the pair of aces among the soft hands.
        if label and rows == (Row("soft", 12),) and (label.text, kind) in labels_that_split:
            rows = (Row("pair", ACE),)
        if label is None or not rows:
            _check_skipped(labelled, doubts)
            continue
        may_be_note = _may_be_note(entry, grid, label, rows)
        if only_surrenders and not grid.is_long:
            _check_no_mark_astray(entry, grid, label)
        if not (may_be_note or grid.is_long):
            _check_length(entry, grid, rows[0], spellings)
        yield Hand(rows, label, entry.cells, only_surrenders, may_be_note)


def _has_split(entry: Entry) -> bool:
    return any(code and "P" in code.upper() for code in map(read_cell, entry.filled_cells))


def _may_be_note(entry: Entry, grid: Grid, label: Field, rows: tuple[Row, ...]) -> bool:
    """Whether an entry that starts with a hand is too empty to be taken for its row."""
    is_sparse = not entry.cells if grid.is_long else len(entry.filled_cells) < HALF_A_ROW
    if not is_sparse:
        return False
    if SOFT_17_RULE.fullmatch(label.text) or set(rows).isdisjoint(ROWS):
        return True
    if grid.is_partial:
        return not entry.filled_cells
    return not _has_marks_after_first(entry)


def _count_marks(entry: Entry) -> int:
    return sum(map(is_mark, entry.filled_cells))


def _has_marks_after_first(entry: Entry) -> bool:
    """Whether a mark follows the first cell, unlike in a reminder such as "8 or less, hit"."""
    return any(is_mark(field.text) for _, field in entry.cells[1:])


def _has_other_plays(entry: Entry) -> bool:
    """Whether any cell is a play other than a surrender."""
    return any(code and not code.startswith("R") for code in map(read_cell, entry.filled_cells))


# Following the sections down a sheet.


class _Sections:
    """Keeps track of which section of the chart the lines are in."""

    def __init__(self) -> None:
        self._kind: Kind | None = None
        self.in_surrenders = False
        self._has_surrender_title = False
        self._has_hands = False

    def start_table(self) -> None:
        """Note a heading, which ends a table of surrenders unless it just follows the title."""
        if self._has_hands:
            self.in_surrenders = False

    def enter(self, section: Section | None, *, by_title: bool = True) -> None:
        """Go into a section, if one is named."""
        if section is None:
            return
        self.in_surrenders = section == "surrender"
        self._has_surrender_title = self.in_surrenders and by_title
        self._has_hands = False
        if section != "surrender":
            self._kind = section

    def place(self, entry: Entry, grid: Grid, is_hand: bool) -> tuple[Kind | None, bool]:
        """Return an entry's kind of hand, and whether it only marks surrenders."""
        named = _section_of_entry(entry, grid) if is_hand else None
        # Under the title Surrender, "hard 16" names the hand and does not start another table.
        if not (self.in_surrenders and self._has_surrender_title):
            self.enter(named, by_title=False)
        if self.in_surrenders and _has_other_plays(entry) and not grid.is_partial:
            self.in_surrenders = False  # A whole row, so this is no table of surrenders.
            if named != "surrender":
                self.enter(named)
        if is_hand:
            self._has_hands = True
        if not self.in_surrenders:
            return self._kind, False
        return (None if named == "surrender" else named), True


def _label_sheet(grids: list[Grid], loose_titles: bool) -> Iterator[_Labelled]:
    """Give each entry of a sheet its label, and the section that it is in."""
    sections = _Sections()
    for grid in grids:
        sections.start_table()
        for line in grid.titles:
            sections.enter(_section_of_title(line, [], loose_titles))
        if not grid.is_resumed:
            sections.enter(_only(_named_section(field.text) for field in grid.heading))

        entries = [_without_notes(entry, grid) for entry in grid.entries]
        columns = _label_columns(entries, grid)
        if not columns:  # The heading is out of line, so that "Notes" is over the hands.
            entries = grid.entries
            columns = _label_columns(entries, grid)

        for entry_with_notes, entry in zip(grid.entries, entries, strict=True):
            label = _label(entry, columns)
            is_hand = _is_hand(entry, label, sections.in_surrenders)
            if not is_hand:
                cells = [field for _, field in entry.cells]
                sections.enter(_section_of_title([*entry.labels.values()], cells, loose_titles))
            elif label and any(map(_is_undecoded_title, entry.labels.values())):
                label = label._replace(undecoded=True)
            yield _Labelled(entry_with_notes, grid, label, *sections.place(entry, grid, is_hand))


def _is_hand(entry: Entry, label: Field | None, in_surrenders: bool) -> bool:
    """Whether an entry is meant for a hand, even if its label is mistyped."""
    marks = _count_marks(entry)
    if marks > HALF_A_ROW:
        return True
    if label is None or not could_be_hand(label.text):
        return False
    return marks > 0 or in_surrenders  # Among surrenders, a hand may well have no mark.


def _is_undecoded_title(field: Field) -> bool:
    return field.undecoded and read_title(field.text) is not None


def _named_section(text: str) -> Section | None:
    return leading_kind(text) or read_title(text)


def _only(sections: Iterable[Section | None]) -> Section | None:
    """Return the section that is named, unless none is or several are."""
    named = {section for section in sections if section}
    return named.pop() if len(named) == 1 else None


def _section_of_title(labels: Line, cells: Line, loose_titles: bool) -> Section | None:
    """Return the section that a line starts, if it is a title."""
    texts = [field.text for field in labels if not SOFT_17_RULE.fullmatch(field.text)]
    kind = _only(map(leading_kind, texts))
    if kind or not loose_titles:
        return kind
    return read_title(" ".join(field.text for field in (*labels, *cells) if field.text))


def _section_of_entry(entry: Entry, grid: Grid) -> Section | None:
    """Return the section that a hand's own line puts it in."""
    named: list[Section | None] = []
    flags: dict[Kind, bool] = {}
    for column, field in entry.labels.items():
        text = field.text
        column_name = _column_name(grid, column)
        flag = _FLAG_COLUMN.fullmatch(column_name)
        answer = _ANSWER_OF_DIGIT.get(text) or read_answer(text)
        if flag and answer:
            flagged: Kind = "soft" if flag[1].lower() in ("soft", "ace") else "pair"
            flags[flagged] = answer == "yes"
        elif _KIND_COLUMN.fullmatch(column_name):
            named.append(KIND_OF_LETTER.get(text.lower()) or _named_section(text))
        elif column < grid.cell_columns.start:
            if not _is_in_legend(entry, column):
                named.append(_named_section(text))
        elif read_title(text) or read_rows(text):  # On the right, any other text is a note.
            named.append(leading_kind(text))
    if flags.get("pair"):
        return "pair"
    if flags.get("soft"):
        return "soft"
    if section := _only(named):
        return section
    return "hard" if flags else None


def _is_in_legend(entry: Entry, column: int) -> bool:
    """Whether a field explains the one before it, as "Split" does in ``P,Split``."""
    before = entry.labels.get(column - 1)
    if before is None or read_cell(before.text) is None:
        return False
    return read_cell(entry.labels[column].text) is not None


# Choosing the labels.


class _Column(NamedTuple):
    """A column beside the cells, some of whose fields could be hands."""

    position: int
    hands: dict[int, str]
    """Those fields, by the number of their entry."""
    is_numbering: bool

    @property
    def says_kind(self) -> bool:
        """Whether it is like "A2", which says more than a "13" beside it."""
        return len({text for text in self.hands.values() if not text.isdecimal()}) > HALF_A_ROW


def _column_name(grid: Grid, column: int) -> str:
    return grid.heading[column].text if 0 <= column < len(grid.heading) else ""


def _without_notes(entry: Entry, grid: Grid) -> Entry:
    labels = {
        column: field
        for column, field in entry.labels.items()
        if not NOTES_HEADING.fullmatch(_column_name(grid, column))
    }
    return entry._replace(labels=labels)


def _label_columns(entries: list[Entry], grid: Grid) -> list[int]:
    """Find the columns that name hands, the likeliest first. Line numbers can look so too."""
    rows = [entry for entry in entries if _is_row(entry)]
    columns = _columns_with_hands(rows)
    if not columns:
        return []

    def likelihood(column: _Column) -> tuple[int, ...]:
        """Return what speaks for a column, the weightiest first."""
        is_varied = len(set(column.hands.values())) > 2  # Unlike a flag, or the number of decks.
        # A mistyped label or two must not hand the job to another column.
        hands = min(len(column.hands), len(rows) - _MOST_MISTYPED_LABELS)
        is_on_left = column.position < grid.cell_columns.start
        distance = abs(column.position - grid.cell_columns.start)
        return is_varied, column.says_kind, hands, not column.is_numbering, is_on_left, -distance

    best, *others = sorted(columns, key=likelihood, reverse=True)
    # Each kind of hand may have its own column, or only some hands have their cards beside them.
    return [best.position] + [
        column.position
        for column in others
        if not column.is_numbering
        and (best.says_kind or best.hands.keys().isdisjoint(column.hands))
    ]


def _columns_with_hands(rows: list[Entry]) -> list[_Column]:
    texts_by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for number, entry in enumerate(rows):
        for position, field in entry.labels.items():
            texts_by_column[position][number] = field.text
    columns = []
    for position, texts in texts_by_column.items():
        hands = {number: text for number, text in texts.items() if could_be_hand(text)}
        if hands:
            columns.append(_Column(position, hands, _is_numbering(list(texts.values()))))
    return columns


def _is_row(entry: Entry) -> bool:
    """Whether an entry has a mark, or has most of its cells filled with anything at all."""
    return _count_marks(entry) > 0 or 2 * len(entry.filled_cells) > len(entry.cells)


def _is_numbering(texts: list[str]) -> bool:
    """Whether a column counts upwards, other than as the totals or the pairs do."""
    if not all(re.fullmatch(r"\d{1,9}", text) for text in texts):
        return False
    numbers = list(map(int, texts))
    counts_upwards = numbers == sorted(set(numbers))
    could_be_pairs = numbers == list(range(2, 12))
    if not counts_upwards or could_be_pairs or numbers[-1] == 21:
        return False
    return numbers[0] <= 3 or numbers[-1] > 21  # No table of totals starts or ends so.


def _label(entry: Entry, columns: list[int]) -> Field | None:
    fields = (entry.labels[column] for column in columns if column in entry.labels)
    return next((field for field in fields if not _is_only_title(field.text)), None)


def _is_only_title(text: str) -> bool:
    return read_title(text) is not None and not read_rows(text, None, ANY_STYLE)


# Checks.


def _check_skipped(skipped: _Labelled, doubts: list[str]) -> None:
    """Refuse a row of cells whose label is not a hand. Anything else is a note."""
    entry, grid, label, _, only_surrenders = skipped
    plays = [text for text in entry.filled_cells if read_cell(text)]
    text = " ".join(field.text for field in entry.labels.values())
    has_number = re.search(r"\d", text) is not None
    marks_surrender = only_surrenders and has_number and _count_marks(entry) > 0
    if not plays and not marks_surrender:
        return
    only_stands = all(read_cell(play) == "S" for play in plays)
    if label and only_stands and _NO_DECISION.fullmatch(label.text):
        return
    is_legend = len(set(plays)) == len(plays)
    if grid.is_long or marks_surrender or (len(plays) > HALF_A_ROW and not is_legend):
        raise _not_a_hand(text, entry.line)
    only_plays = plays == entry.filled_cells and _has_marks_after_first(entry)
    if only_plays and has_number and not SOFT_17_RULE.fullmatch(text):
        doubts.append(
            f"line {entry.line} of the chart is taken for a note, since {quote(text)} is not a "
            "hand; to play its cells, put them in the hand's own row"
        )


def _not_a_hand(text: str, line: int) -> FormatError:
    advice = "write 16, 5-8, 17+, soft 18, A7 or pair 8"
    if _DATE.search(text):
        advice = "if a spreadsheet has made a date of it, write 5 to 8, or pair 8"
    if not text:
        return FormatError(f"these cells have no hand beside them; {advice}", line=line)
    return FormatError(f"{quote(text)} is not a hand of the chart; {advice}", line=line)


def _check_length(entry: Entry, grid: Grid, row: Row, spellings: set[str]) -> None:
    """Refuse a row with a cell too many, which has pushed the others under the wrong upcards."""
    after = entry.labels.get(grid.cell_columns.stop)
    if after is None or not read_cell(after.text):
        return
    # A whole word that no cell uses, such as "surrender" in a chart of letters, is a note.
    if after.text in spellings or len(after.text) <= 2:
        raise FormatError(
            f"{row} has more cells than there are upcards; delete one, or if {quote(after.text)} "
            "is a note, leave an empty column before it",
            line=after.line,
        )


def _check_no_mark_astray(entry: Entry, grid: Grid, label: Field) -> None:
    """Refuse a mark of surrender that is under no heading, since the line is out of step."""
    for column, field in entry.labels.items():
        is_beside_cells = column == grid.cell_columns.stop and grid.is_partial
        has_no_heading = not _column_name(grid, column)
        says_yes = is_mark(field.text) and read_answer(field.text) != "no"
        is_word = field.text.isdecimal() or read_title(field.text) is not None
        if says_yes and not is_word and (has_no_heading or is_beside_cells):
            raise FormatError(
                f"among the surrenders, {quote(label.text)} has a {quote(field.text)} that is "
                "under no upcard; line the marks up with the table's heading",
                line=field.line,
            )
