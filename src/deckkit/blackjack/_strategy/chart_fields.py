"""Cutting a chart's text into lines of fields, in each way that its columns might be set apart."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from deckkit._support.files import UNDECODED
from deckkit.errors import FormatError

_DELIMITERS = ",;\t| "
_MOST_LINES = 2000
# The no-break space, the space of no width, and the upright lines of a table drawn with boxes.
_PLAIN_CHARACTERS = str.maketrans({"\xa0": " ", "\u200b": None, "│": "|", "┃": "|", "║": "|"})
# Markdown's bold and code, and the ways to keep a spreadsheet from making a date of 5-8.
_WRAPPINGS = (("**", "**"), ("`", "`"), ('="', '"'), ("'", "'"), ("'", ""))
_UNDECODED_BEFORE_QUOTE = re.compile(rf'(?m)(^|[,;\t|]){UNDECODED}{{1,9}}"(?![,;\t|]|$)')
_UNDECODED_BETWEEN_NUMBERS = re.compile(rf"(?<=\d) ?{UNDECODED}{{1,3}} ?(?=[Aa]?,?\d)")


class Field(NamedTuple):
    """One piece of a line."""

    text: str
    """Without any quotes or Markdown round it."""
    line: int
    undecoded: bool = False
    """Whether it had a byte that is not UTF-8."""


Line = list[Field]


class CutText(NamedTuple):
    """The lines that are not blank, cut into fields at one delimiter."""

    delimiter: str
    lines: list[Line]


def ways_to_cut(text: str) -> list[CutText]:
    """Cut the text at each delimiter that it might use, the likeliest first."""
    text = text.translate(_PLAIN_CHARACTERS)
    filled_lines = [line for line in text.split("\n") if line.strip(_DELIMITERS)]
    if len(filled_lines) > _MOST_LINES:
        raise FormatError(f"a chart has at most {_MOST_LINES:,} lines that are not blank")
    # A no-break space before a quote must not stop it from opening the field.
    text = _UNDECODED_BEFORE_QUOTE.sub(rf'\1"{UNDECODED}', text)
    ways = [CutText(delimiter, list(_lines(text, delimiter))) for delimiter in _DELIMITERS]
    if UNDECODED in text:  # The columns may be set apart by no-break spaces.
        spaced = _lines(text.replace(UNDECODED, " "), " ")
        lines = [[field._replace(undecoded=True) for field in line] for line in spaced]
        ways.append(CutText(" ", lines))
    return ways


def field_at(line: Line, column: int) -> Field:
    """Return the field in a column, which is empty if the line stops short of it."""
    return line[column] if column < len(line) else Field("", line[0].line)


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for texts in reader:
            if any(texts):
                yield [_field(text, reader.line_num) for text in texts]
    except csv.Error as error:
        raise FormatError(str(error), line=reader.line_num) from None


def _field(text: str, line: int) -> Field:
    undecoded = UNDECODED in text
    if undecoded:  # In a label or a cell it can only have been a dash or a space.
        text = _UNDECODED_BETWEEN_NUMBERS.sub("-", text).replace(UNDECODED, " ")
    text = text.strip()
    for opening, closing in _WRAPPINGS:
        if text.startswith(opening) and text.endswith(closing):
            text = text.removeprefix(opening).removesuffix(closing)
    return Field(text, line, undecoded)
