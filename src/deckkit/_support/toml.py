"""Reading and writing TOML, the syntax of rules files and of PHH hand histories."""

from __future__ import annotations

import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from datetime import date, time
from decimal import Decimal

from deckkit._support import files
from deckkit._support.checks import quote
from deckkit.errors import ArgumentError, FormatError

# tomllib's time grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(r"(?:\.[^.,=\n]{1,100}){200}")


def parse(
    text: str, parse_float: Callable[[str], object] = float, first_line: int = 1
) -> dict[str, object]:
    """Parse TOML that starts at ``first_line`` of its file."""
    try:
        if _DEEP_KEY.search(text):
            raise ValueError("a key has more than 200 dots")
        return tomllib.loads(text, parse_float=parse_float)
    except (ValueError, ArithmeticError, RecursionError) as error:
        # Before Python 3.14, tomllib gives the place only in its message.
        fault, _, place = str(error).partition(" (at line ")
        line, _, column = place.removesuffix(")").partition(", ")
        if not line.isdecimal():
            raise FormatError(f"not valid TOML: {error}") from None
        hint = _odd_character(text, int(line), column.removeprefix("column "))
        raise FormatError(
            f"not valid TOML: {fault} (at {column}{hint})", line=first_line + int(line) - 1
        ) from None


def _odd_character(text: str, line: int, column: str) -> str:
    """Name a character that may look right but is not, such as a no-break space or curly quote."""
    if not column.isdecimal():
        return ""
    character = text.split("\n", line)[line - 1][int(column) - 1 : int(column)]
    if character == files.UNDECODED:
        return f", which has a byte that could not be decoded; {files.ENCODING_ADVICE}"
    if character.isascii() and character.isprintable():
        return ""
    name = unicodedata.name(character, "a control character").lower()
    return f", which has U+{ord(character):04X}, {name}"


def write(fields: Mapping[str, object]) -> str:
    """Write a line for each field. A table within a field is written on its line."""
    lines = []
    for key, value in fields.items():
        lines.append(f"{_key(key)} = {_value(value)}\n")
        files.check_writable(lines[-1], f"the field {quote(key)}")
    return "".join(lines)


def _key(key: object) -> str:
    return str(key) if re.fullmatch("[A-Za-z0-9_-]+", str(key)) else _value(str(key))


def _value(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_key(key)} = {_value(item)}' for key, item in value.items())}}}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float | Decimal):
        return str(value).lower().replace("infinity", "inf")
    raise ArgumentError(f"a TOML file cannot hold {quote(value)}")
