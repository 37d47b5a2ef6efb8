"""Telling which lines of a chart's file are headings of upcards.

A line with half of the upcards or more is a heading wherever it is. One with fewer, such as
``Surrender,9,10,A``, could as well be a note, so it is a *short heading* only if a hand below it
has marks under those upcards.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import takewhile

from deckkit.blackjack._house.rulings import TEN, VALUE_LABELS
from deckkit.blackjack._strategy.chart_cells import COLUMNS, ROWS
from deckkit.blackjack._strategy.chart_fields import Field, Line, field_at
from deckkit.blackjack._strategy.chart_labels import could_be_hand
from deckkit.blackjack._strategy.chart_words import could_head_hands, is_mark, read_upcard
from deckkit.errors import FormatError

HALF_A_ROW = len(COLUMNS) // 2
_TEN_VALUED_RANKS = 4


def upcards_in(line: Line) -> dict[int, int]:
    """Return the value of each upcard that a line names, by column."""
    values = {column: read_upcard(field.text) for column, field in enumerate(line)}
    return {column: value for column, value in values.items() if value}


def count_upcards(line: Line) -> int:
    """Count the different upcards that a line names."""
    return len(set(upcards_in(line).values()))


def is_heading(line: Line) -> bool:
    return count_upcards(line) >= HALF_A_ROW


def is_whole_row(line: Line) -> bool:
    """Whether a line has a mark for every upcard."""
    return sum(is_mark(field.text) for field in line) >= len(COLUMNS)


def check_upcards(heading: Line, upcards: dict[int, int], needed: Collection[int]) -> None:
    """Refuse a heading that has an upcard twice, or lacks one that is ``needed``."""
    for upcard in COLUMNS:
        fields = [heading[column] for column, value in upcards.items() if value == upcard]
        if not fields and upcard in needed:
            fault = "is missing"
        elif len(fields) > 1 and not (upcard == TEN and _are_different_tens(fields)):
            fault = "is there twice"
        else:
            continue
        raise FormatError(
            f"the column for upcard {VALUE_LABELS[upcard]} {fault}; "
            "head the columns 2, 3, ... 9, T, A",
            line=(fields or heading)[-1].line,
        )


def _are_different_tens(fields: list[Field]) -> bool:
    """Whether these are the columns of the ten and the court cards, and not one ten repeated."""
    courts = {field.text[0].upper() for field in fields} & {"J", "Q", "K"}
    return len(fields) in (_TEN_VALUED_RANKS, len(courts) + 1)


def short_headings(lines: list[Line]) -> dict[int, dict[int, int]]:
    """Find the short headings: for the index of each, its upcards by the column of their cells."""
    headings = {}
    below: list[Line] = []  # The lines that a heading here would be over, the nearest last.
    for index in reversed(range(len(lines))):
        line = lines[index]
        if is_heading(line) or is_whole_row(line):
            below = []
            continue
        upcards = _few_upcards(line)
        if upcards and any(_has_marks_under(upcards, row) for row in _nearest(below)):
            headings[index] = upcards
            below = []
        else:
            below.append(line)
    return headings


def _nearest(below: list[Line]) -> list[Line]:
    """Return as many lines as a table could have, which bounds the work for each heading."""
    return below[-len(ROWS) :]


def _few_upcards(line: Line) -> dict[int, int]:
    """Return the upcards of a line that has the form of a short heading, or else none."""
    named = upcards_in(line)
    if not named:
        return {}
    # Only the last run of upcards counts, since a line number may come before the title.
    leftwards = range(max(named), -1, -1)
    run = list(takewhile(lambda column: column in named or not line[column].text, leftwards))
    upcards = {column: named[column] for column in sorted(run) if column in named}
    others = [field.text for column, field in enumerate(line) if column not in upcards]
    values = [value for value in upcards.values() if value != TEN]
    has_cells = any(is_mark(text) and not could_head_hands(text) for text in others)
    if has_cells or len(set(values)) < len(values):
        return {}
    first = min(upcards)
    if len(upcards) == 1 and (first == 0 or not could_head_hands(" ".join(others))):
        return {}  # Such as "Decks,6", or the empty row of a low total.
    if first == 0:  # The heading has no field over the hands.
        return {column + 1: value for column, value in upcards.items()}
    return upcards


def _has_marks_under(upcards: dict[int, int], line: Line) -> bool:
    """Whether a line has a hand, and then something other than a hand under these upcards."""
    texts = [field_at(line, column).text for column in upcards]
    # 0 and 1 could be totals, but here they say no and yes.
    if not any(texts) or any(could_be_hand(text) and text not in ("0", "1") for text in texts):
        return False
    return any(could_be_hand(field.text) for field in line[: min(upcards)])
