"""Noticing plays in the parts of a chart's file that were skipped as titles and notes.

This looks at the lines as they are, whatever the layout, so that a play which the reader had no
place for is never lost in silence. A note that only repeats what the chart says is let pass.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from deckkit._support.checks import quote
from deckkit.blackjack._strategy.chart_cells import COLUMNS, ROWS, Row
from deckkit.blackjack._strategy.chart_fields import Line
from deckkit.blackjack._strategy.chart_labels import ANY_STYLE, read_rows
from deckkit.blackjack._strategy.chart_words import (
    DASHES,
    NOTES_HEADING,
    SOFT_17_RULE,
    is_mark,
    read_answer,
    read_cell,
    read_title,
    read_upcards,
)

Cells = Mapping[Row, tuple[str, ...]]

_LONGEST_SENTENCE = 300
_LONGEST_UNKNOWN_MARK = 3
_MOST_FIELDS_IN_A_LABEL = 4  # A line number, a kind and two cards.
_PLAY = r"\b(surrender|double|split|stand|hit)\b"
_AGAINST = r"\b(?:vs?|versus|against)\b\.?"
_HAND_AGAINST_UPCARD = re.compile(
    rf"(?:\d|\b(?:aces|eights)\b).*{_AGAINST}\D{{0,20}}(?:\d|\b(?:t|a|tens?|aces?)\b)"
)
_SURRENDER_A_TOTAL = re.compile(r"\bsurrender\W+(?:on |with )?(?:hard )?1[2-7]\b(?!\W*$)")
_PLAIN_RULE = re.compile(rf"\W*{_PLAY}\W+(?:on |with )?(.+?) {_AGAINST} (.+?)\W*")


def skipped_plays(lines: list[Line], used_lines: Collection[int], cells: Cells) -> Iterator[str]:
    """Describe each line that seems to give a play, but gave the chart none of its ``cells``."""
    title = None
    for line in lines:
        texts = [field.text for field in line if field.text]
        number = line[0].line
        if texts:
            title = read_title(texts[0]) or title
        if number in used_lines:
            continue
        any_word_marks = title == "surrender" or _has_gap(line)
        if _is_row_of_marks(texts, cells, any_word_marks) or _is_rule_in_words(texts, cells):
            yield (
                f"line {number} of the chart, {quote(' '.join(texts))}, is taken for a note; to "
                "play it, put it in the hand's own row, or in a table headed as in Surrender,9,10,A"
            )
    yield from _surrenders_at_the_side(lines, used_lines)


def _rows(label: str) -> list[Row]:
    """Return the rows that a label names. ``H17`` is taken for the house rule, 22 for a bust."""
    if SOFT_17_RULE.fullmatch(label) or re.search(r"\b22\b", label):
        return []
    return [row for row in read_rows(label, None, ANY_STYLE) if row in ROWS]


def _has_gap(line: Line) -> bool:
    """Whether a line skips columns between its fields, as it does to reach an upcard's."""
    filled = [column for column, field in enumerate(line) if field.text]
    return bool(filled) and filled[-1] - filled[0] >= len(filled)


def _could_be_mark(text: str) -> bool:
    is_short = len(text) <= _LONGEST_UNKNOWN_MARK
    return is_mark(text) or (is_short and not text.isdecimal() and not _rows(text))


def _is_row_of_marks(texts: list[str], cells: Cells, any_word_marks: bool) -> bool:
    """Whether a line starts with a hand and goes on with marks, which the chart does not repeat.

    With ``any_word_marks``, whatever follows the hand counts as a mark.
    """
    if texts and NOTES_HEADING.fullmatch(texts[0]):  # As under a table whose hands go across.
        return False
    texts = [text for text in texts if text not in ("0", *DASHES) and read_answer(text) != "no"]
    for end in range(1, min(len(texts), _MOST_FIELDS_IN_A_LABEL + 1)):
        follows_hand = any_word_marks and bool(_rows(texts[end - 1]))
        if not follows_hand and not _could_be_mark(texts[end]):
            continue
        label = texts[max(end - 2, 0) : end]
        rows = _rows(" ".join(label)) or _rows(label[-1])
        if not rows:
            return False
        play = read_cell(texts[end])
        is_reminder = play is not None and not any(map(is_mark, texts[end + 1 :]))
        return not (play and is_reminder and _chart_plays(cells, rows, COLUMNS, play))
    return False


def _is_rule_in_words(texts: list[str], cells: Cells) -> bool:
    """Whether a line is like "Surrender 16 vs 9, 10, A", and the chart may not play so."""
    sentence = " ".join(texts)[:_LONGEST_SENTENCE].lower()
    gives_play = re.search(_PLAY, sentence) and _HAND_AGAINST_UPCARD.search(sentence)
    if not gives_play and not _SURRENDER_A_TOTAL.search(sentence):
        return False
    rule = _PLAIN_RULE.fullmatch(sentence)
    if rule is None:
        return True
    play = read_cell(rule[1])
    rows = _rows(rule[2])
    words = [word for word in re.split(r"[\s,]+", rule[3]) if word not in ("and", "or")]
    runs = [read_upcards(word) for word in words]
    if play is None or not rows or not all(runs):
        return True
    return not _chart_plays(cells, rows, [upcard for run in runs for upcard in run], play)


def _chart_plays(cells: Cells, rows: list[Row], upcards: Collection[int], play: str) -> bool:
    """Whether a play is the first or second choice in all of these cells."""
    codes = [cells[row][COLUMNS.index(upcard)] for row in rows for upcard in upcards]
    return all(play[0] in code.upper() for code in codes)


def _surrenders_at_the_side(lines: list[Line], used_lines: Collection[int]) -> Iterator[str]:
    """Describe a table of surrenders that shares its lines with another, and has no sheet."""
    title_column = None
    for line in lines:
        if title_column is not None and line[0].line in used_lines:
            texts = [field.text for field in line[title_column:] if field.text]
            marks = [text for text in texts[1:] if is_mark(text)]
            if marks and _rows(texts[0]) and len(texts) <= len(COLUMNS):
                yield (
                    f"line {line[0].line} of the chart: the surrenders beside the table are taken "
                    "for notes; to play them, move their table below the other"
                )
        for column in range(len(COLUMNS) + 1, len(line)):
            if read_title(line[column].text) == "surrender" and not line[column - 1].text:
                title_column = column
