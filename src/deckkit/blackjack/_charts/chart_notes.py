"""The lines of a chart's file that are not rows. None may say something that the chart does not."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from deckkit._support.checks import quote
from deckkit.blackjack._charts.chart_cells import COLUMNS, ROWS, Row
from deckkit.blackjack._charts.chart_layout import Line
from deckkit.blackjack._charts.chart_words import (
    LONGEST_PHRASE,
    is_mark,
    plain,
    read_answer,
    read_cell,
    read_rows,
    read_upcards,
)
from deckkit.errors import FormatError

_LONGEST_SENTENCE = 300  # This bounds the work of the patterns.
_PLAY = r"\b(?:hit|stand|double|split|surrender)\b"
_KEY = r"(?<![\w'\u2019/<])(?!hit)[a-z]{1,3}(?:/[a-z])?(?![\w/<])"
_AGAINST = r"\b(?:vs?|versus|against)\b\.?"
_HOUSE_RULE = re.compile(
    r"\bdealer (?:must |will )?(?:hit|stand|draw)[^,]*|\b[hs]17\b"
    rf"|(?:\b(?:hit|stand)s? (?:on )?soft 17|^soft 17|\bdouble (?:on )?\d[-\d, ]*)(?!.*{_AGAINST})"
)
_RULE = re.compile(
    rf"(?P<how>always |never )?(?P<play>{_PLAY})(?: down| on| with)* (?P<hand>.+?)"
    rf"(?: {_AGAINST} (?P<upcards>.+))?"
)
_HAND_FIRST = re.compile(rf"(.+?)( {_AGAINST} .+?)?\W+((?:always |never )?{_PLAY})")
_GIVES_A_PLAY = re.compile(
    rf"(?=.*{_PLAY}).*(\d|\bas\b|\baa\b).*{_AGAINST}\D{{0,20}}(\d|\b[ta]s?\b)"
    rf"|.*\b(always|never|dont|do not) {_PLAY}.*(\d|\bas\b)"
    r"|.*\b(hit|stand|surrender)\W+(on |with )?(hard |soft )?(1[2-9]|20)\b"
)


def _text(note: Line) -> str:
    return " ".join(field.text for field in note if field.text)


def legend_in(note: Line) -> Iterator[tuple[str, str]]:
    """Yield each spelling that a line explains, as ``S = split`` does, with its code."""
    text = _text(note).lower()
    if re.match(rf"(\w+: )?\W*{_PLAY}( down)?\W+{_KEY}", text):  # The word comes first.
        entries = [
            (key, word) for word, key in re.findall(rf"({_PLAY})(?: down)?\W+({_KEY})", text)
        ]
    else:
        keys = [key for key in re.finditer(rf"({_KEY})\W+(?={_PLAY})", text) if is_mark(key[1])]
        ends = [key.start() for key in keys[1:]] + [len(text)]
        entries = [(key[1], text[key.end() : end]) for key, end in zip(keys, ends, strict=False)]
    for key, meaning in entries:
        words = meaning[:LONGEST_PHRASE].replace(".", " ").split()
        phrases = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        if code := next(filter(None, map(read_cell, phrases)), None):
            yield key, code


def check_note(note: Line, cells: Mapping[Row, tuple[str, ...]]) -> None:
    """Refuse a line that gives a play, unless it is a plain reminder of what the chart says."""
    sentences = re.split(r";|(?<!\bvs)(?<!\bv)\. ", plain(_text(note)))
    clauses = [_HOUSE_RULE.sub("", text[:_LONGEST_SENTENCE]).strip(" .,*#-") for text in sentences]
    agreements = [_agrees(clause, cells) for clause in clauses]
    is_unclear = any(
        agrees is None and _GIVES_A_PLAY.match(clause)
        for clause, agrees in zip(clauses, agreements, strict=True)
    )
    texts = [field.text for field in note if field.text and read_answer(field.text) != "no"]
    is_like_a_row = any(is_mark(mark) and _is_hand(hand) for hand, mark in pairwise(texts))
    if is_unclear or False in agreements or (is_like_a_row and True not in agreements):
        raise FormatError(
            f"{quote(_text(note))} gives a play outside the chart's rows; put it in the hand's own "
            "row, or in a table headed as in Surrender,9,10,A, and delete it here",
            line=note[0].line,
        )


def _is_hand(text: str) -> bool:
    return not _HOUSE_RULE.match(text.lower()) and any(row in ROWS for row in read_rows(text))


def _agrees(clause: str, cells: Mapping[Row, tuple[str, ...]]) -> bool | None:
    """Whether the chart plays as "Surrender 16 vs 9, 10, A" says; ``None`` for other text."""
    if len(clause) > LONGEST_PHRASE:
        return None
    if turned := _HAND_FIRST.fullmatch(clause):
        clause = f"{turned[3]} {turned[1]}{turned[2] or ''}"
    rule = _RULE.fullmatch(clause)
    if rule is None:
        return None
    rows = [row for row in read_rows(rule["hand"]) if row in ROWS]
    words = re.findall(r"[^\s,]+", re.sub(r"\b(and|or|dealers?)\b", "", rule["upcards"] or "2-a"))
    runs = [read_upcards(word) for word in words]
    if not rows or not all(runs):
        return None
    letter = str(read_cell(rule["play"]))
    codes = [cells[row][COLUMNS.index(upcard)] for row in rows for run in runs for upcard in run]
    return all((letter in code.upper()) != (rule["how"] == "never ") for code in codes)
