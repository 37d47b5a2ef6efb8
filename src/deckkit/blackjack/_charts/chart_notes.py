"""Titles, legends and notes: whatever a chart's file says outside its cells.

None of it is followed, so a note that gives a play is refused, unless the chart plays that way. A
note gives a play if it has any two of a hand, an upcard and an action.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.blackjack._charts.chart_cells import COLUMNS, ROWS, Row
from deckkit.blackjack._charts.chart_words import (
    LONGEST_PHRASE,
    PLAY,
    is_mark,
    plain,
    read_answer,
    read_cell,
    read_rows,
    read_upcards,
)
from deckkit.errors import FormatError

_ACTION = r"\b(?:hit|stand|double|split|surrender)\b"
_KEY = r"(?<![\w'\u2019/<])(?!hit)[a-z]{1,3}(?:/[a-z])?(?![\w/<])"
# The patterns below read plain text, in which "ace" has become "a", and "aces" "as".
_ANY_ACTION = re.compile(rf"{PLAY}|\bls\b|\bgive up\b|\b(hit|stand|doubl|split|surrender)(s|t?ing)")
_CARD = r"(?:1[01]|[2-9tjqka])s?\b"
# The cards of "vs 9, 10 or A", "dealer shows a 2" and "16 9 10 A".
_UPCARDS = re.compile(
    r"(?:(?<![a-z])(?:vs?|versus|against|dealers?|up ?cards?)(?![a-z])\.? ?"
    r"(?:(?:the|an|a(?= [\dtjqk])|dealers?|shows|showing|has|up ?card|of|is) ){0,4}"
    r"|(?<=\b1[2-7]) (?=(?:9|10|t|a)\b))"
    rf"(?P<cards>{_CARD}(?:(?:[ ,/-]|\b(?:and|an|or|to|through)\b){{1,5}}{_CARD}){{0,12}})"
)
# A total from 8 up that counts no decks or cards, or "4s", "A7", "4,4" or "never split aces".
_HAND = re.compile(
    r"\b([89]|1\d|20)\b(?![ -]?(deck|card|hand|or more card))|\b(\d\d?|t)s\b|\ba[ ,-]?[2-9a]\b"
    r"|\b(?P<pair>[2-9t])[ ,-]?(?P=pair)\b|\b(always|never|dont|not) split as\b"
)
# What the house does or allows has the words of a play, but gives none.
_HOUSE_RULE = re.compile(
    r"\bdealer (must |will )?(hit|stand|draw)\w*( (on|to|all|and|soft|hard|stands?|1[67]s?)\b)*"
    r"|\b[hs]17\b|\b(hit|stand)s? (on )?soft 17|^soft 17$"
    r"|(?<!\b1[2-7] )\b(late|early|no) surrender\b(?! \w* ?\d)"
    r"|\bdoubl\w+ (down )?(after split\w*|(only )?on any|((only )?on )?(8|9|10)([-, or]+1[01])+)"
    r"|\b(re)?split (up )?to \d"
)


class Note(NamedTuple):
    """The filled fields of a line, or of a part of one, that are neither labels nor cells."""

    texts: list[str]
    line: int
    rows: tuple[Row, ...] = ()
    """The hands whose label it stands beside."""


def legend_in(texts: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each spelling that a line explains, as ``S = split`` does, with its code."""
    text = " ".join(texts).lower()
    if re.match(rf"(\w+: )?\W*{_ACTION}( down)?\W+{_KEY}", text):  # The word comes first.
        entries = [
            (key, word) for word, key in re.findall(rf"({_ACTION})(?: down)?\W+({_KEY})", text)
        ]
    else:
        keys = [key for key in re.finditer(rf"({_KEY})\W+(?={_ACTION})", text) if is_mark(key[1])]
        ends = [key.start() for key in keys[1:]] + [len(text)]
        entries = [(key[1], text[key.end() : end]) for key, end in zip(keys, ends, strict=False)]
    for key, meaning in entries:
        words = meaning[:LONGEST_PHRASE].replace(".", " ").split()
        phrases = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        if is_mark(key) and (code := next(filter(None, map(read_cell, phrases)), None)):
            yield key, code


def check_note(note: Note, cells: Mapping[Row, tuple[str, ...]]) -> None:
    """Refuse a note that gives a play, unless it is a plain reminder of what the chart says."""
    text = " ".join(note.texts)
    sentences = [part.strip(" .,*#-") for part in re.split(r";|(?<!vs)(?<!v)\. ", plain(text))]
    marks = [mark for mark in note.texts if read_answer(mark) != "no"]
    is_like_a_row = any(_is_hand(hand) and is_mark(mark) for hand, mark in pairwise(marks))
    for sentence in sentences:
        agrees = _agrees(sentence, note.rows, cells)
        if agrees is None:
            agrees = not is_like_a_row and not _gives_a_play(sentence, note.rows)
        if not agrees:
            raise FormatError(
                f"{quote(text)} gives a play outside the chart's rows; put it in the hand's own "
                "row, or in a table headed as in Surrender,9,10,A, and delete it here",
                line=note.line,
            )


def _is_hand(text: str) -> bool:
    return not _HOUSE_RULE.match(text.lower()) and any(row in ROWS for row in read_rows(text))


def _gives_a_play(sentence: str, rows: tuple[Row, ...]) -> bool:
    rest, has_upcards = _UPCARDS.subn(" ", sentence)
    if not has_upcards:
        rest = _HOUSE_RULE.sub(" ", rest)
    has_hand = rows or _HAND.search(rest) or (has_upcards and re.search(r"\d|\bas\b", rest))
    return sum(map(bool, (has_hand, has_upcards, _ANY_ACTION.search(rest)))) >= 2


def _agrees(
    sentence: str, rows: tuple[Row, ...], cells: Mapping[Row, tuple[str, ...]]
) -> bool | None:
    """Whether the chart plays as "Surrender 16 vs 9, 10, A" says; ``None`` for less plain text."""
    against = _UPCARDS.search(sentence)
    rest = _UPCARDS.sub("", sentence, count=1) if against else _HOUSE_RULE.sub("", sentence)
    action = re.search(rf"(?:always |(never) )?({PLAY})(?: down| on| with)*", rest)
    if action is None:
        return None
    hand = (rest[: action.start()] + rest[action.end() :]).strip(" ,=-")
    rows = tuple(row for row in (read_rows(hand) if hand else rows) if row in ROWS)
    cards = re.sub(" (to|through) ", "-", against["cards"] if against else "2-a")
    runs = [read_upcards(run) for run in re.split(r"(?:[ ,/]|and|an|or)+", cards)]
    if not rows or not all(runs):
        return None
    play = str(read_cell(action[2]))
    codes = [cells[row][COLUMNS.index(upcard)] for row in rows for run in runs for upcard in run]
    if action[1]:
        return not any(play.upper() in code.upper() for code in codes)
    return all(code.startswith(play) or code == f"R{play.lower()}" for code in codes)
