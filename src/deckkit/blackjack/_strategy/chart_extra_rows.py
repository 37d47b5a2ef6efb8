"""Setting a chart's rows for doubled and free hands apart from its ordinary rows.

Such a row is an ordinary one with a word in front, as in ``doubled hard 16``. The lines with each
word make a small chart of their own under the file's headings, for the usual steps to read.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from deckkit.errors import FormatError

_WORD_BEFORE_KIND = re.compile(r"\b(doubled|free)[ _-](?=(?:hard|soft)\b)", re.IGNORECASE)
# Before the word there may be quotes, a table's border, or the index of a data frame.
_EXTRA_ROW = re.compile(r"[\W\d]{0,40}" + _WORD_BEFORE_KIND.pattern, re.IGNORECASE)
_LEAST_IN_A_HEADING = 3
_ON_A_PAIR = re.compile(r"[\W\d]{0,40}(doubled|free)[ _-]pair\W{1,3}\w\W", re.IGNORECASE)
_RESCUE_HEADING = re.compile(r"(rescue|forfeit|after doubling)\W{1,3}\d+\W{1,3}\d", re.IGNORECASE)


def ordinary_part(text: str) -> str:
    """Return the text with each extra row left blank, so that lines keep their numbers."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(_WORD_BEFORE_KIND.findall(line)) >= _LEAST_IN_A_HEADING:
            raise FormatError(
                "doubled and free hands cannot be columns; give each hand a line", line=number
            )
        if _ON_A_PAIR.match(line):
            raise FormatError("only hard and soft totals have doubled or free rows", line=number)
        if _RESCUE_HEADING.search(line):
            raise FormatError(
                "a table of rescues is not read; give whole rows under the main heading, as in "
                "'doubled hard 12-16', with Rs to rescue and S to stand",
                line=number,
            )
    return "\n".join("" if _EXTRA_ROW.match(line) else line for line in lines)


def extra_parts(text: str, heading_lines: Collection[int]) -> dict[str, str]:
    """For each word that is used, return the headings and its rows without the word."""
    lines = text.split("\n")
    words = [found[1].lower() if found else None for found in map(_EXTRA_ROW.match, lines)]
    parts = {}
    for word in dict.fromkeys(filter(None, words)):
        kept = [
            _WORD_BEFORE_KIND.sub("", line) if own == word or number in heading_lines else ""
            for number, (line, own) in enumerate(zip(lines, words, strict=True), 1)
        ]
        parts[word] = "\n".join(kept)
    return parts
