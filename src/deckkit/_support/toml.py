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
_MOST_DOTS = 200
_DEEP_KEY = re.compile(rf"(?:\.[^.,=\n]{{1,100}}){{{_MOST_DOTS}}}")

# How tomllib's message starts when it meets a value without quotes, such as late or 3:2.
_BARE_VALUE_FAULTS = ("Invalid value", "Expected newline", "Unclosed array", "Unclosed inline")
# A value that has no quotes in it, up to the comma, bracket, comment or line end that follows it.
_BARE_VALUE = re.compile(r"""[ \t]*(\w[^=,#\[\]{}"']*)(?:[,#\]}]|$)""")
_THOUSANDS_COMMA = re.compile(r"\d,\d{3}\b")
_BOOLEAN_OF_WORD = {"yes": "true", "on": "true", "no": "false", "off": "false"}
# JSON's NaN and Infinity are not TOML's, and int() refuses them.
_JSON = json.JSONDecoder(parse_float=Decimal, parse_constant=int)


def parse(
    text: str, parse_float: Callable[[str], object] = float, first_line: int = 1
) -> dict[str, object]:
    """Parse TOML that starts at ``first_line`` of its file, or raise :class:`FormatError`."""
    if _DEEP_KEY.search(text):
        raise FormatError(f"not valid TOML: a key has more than {_MOST_DOTS} dots")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise _explained(str(error), text, first_line) from None


def parse_quickly(text: str) -> dict[str, object] | None:
    """Parse TOML that has a whole field on each line, with decimals as ``Decimal``.

    Return ``None`` for any other text, valid or not. Most such values are JSON too, apart from
    their quotes, and that is read much faster.
    """
    fields: dict[str, object] = {}
    for line in text.split("\n"):
        key, _, value = line.partition(" = ")
        if not key.isidentifier() or not key.isascii() or key in fields:
            if line and not line.startswith("#"):
                return None
            continue
        as_json = value if '"' in value else value.replace("'", '"')
        try:
            if "\\" in value or "{" in value or "null" in value or "\x7f" in value:
                raise ValueError("JSON and TOML differ on these")
            fields[key], length = _JSON.raw_decode(as_json)
            if length < len(as_json):
                raise ValueError("a comment, or a time of day")
        except (ValueError, ArithmeticError, RecursionError):
            try:
                fields |= parse(line, Decimal)
            except FormatError:
                return None
    return fields


def _explained(message: str, text: str, first_line: int) -> FormatError:
    """Turn tomllib's message into an error with the line of the file and, if known, the cure."""
    # Before Python 3.14, tomllib gives the place only in its message.
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", message)
    if found is None:
        return FormatError(f"not valid TOML: {message}")
    fault, line_number, column = found[1], int(found[2]), int(found[3])
    line = text.split("\n", line_number)[line_number - 1]
    odd_character = _describe_odd_character(line[column - 1 : column])
    reason = f"not valid TOML: {fault} (at column {column}{odd_character})"
    if line.lstrip().startswith("```"):
        reason += "; delete the ``` lines, which came with text copied from Markdown"
    elif _THOUSANDS_COMMA.search(line, max(0, column - 4), column + 4):
        reason += "; drop the commas inside numbers, as in 1000"
    elif not odd_character and fault.startswith(_BARE_VALUE_FAULTS):
        value = _bare_value_at(line, column - 1)
        if value is not None:
            reason += f"; {_how_to_write(value)}"
    return FormatError(reason, line=first_line + line_number - 1)


def _describe_odd_character(character: str) -> str:
    """Name a character that may look right but is not, such as a no-break space or curly quote."""
    if character.isascii() and character.isprintable():
        return ""
    name = unicodedata.name(character, "a control character").lower()
    return f", which has U+{ord(character):04X}, {name}"


def _bare_value_at(line: str, position: int) -> str | None:
    """Return the value without quotes that covers this position of the line, if there is one."""
    start = max(line.rfind(opener, 0, position) for opener in "=[,") + 1
    found = _BARE_VALUE.match(line, start)
    if found is None or position >= found.end(1):
        return None
    return found[1].rstrip()


def _how_to_write(value: str) -> str:
    """Say how TOML spells a value that was written as in Python or in plain words."""
    word = value.lower()
    if word in ("true", "false"):
        return f"write {word}, in lower case"
    if word in _BOOLEAN_OF_WORD:
        return f"write {_BOOLEAN_OF_WORD[word]}, or {quote(value)} in quotes if it is text"
    return f"text needs quotes, as in {quote(value)}"


def write(fields: Mapping[str, object]) -> str:
    """Write a line for each field. A table within a field is written on its line."""
    lines = []
    for key, value in fields.items():
        lines.append(f"{_key(key)} = {_value(value)}\n")
        files.check_writable(lines[-1], f"the field {quote(key)}")
    return "".join(lines)


def _key(key: object) -> str:
    """Write a key, in quotes only if it needs them."""
    text = str(key)
    return text if re.fullmatch("[A-Za-z0-9_-]+", text) else _value(text)


def _value(value: object) -> str:
    """Write a value on one line."""
    if isinstance(value, str):
        # JSON's strings are TOML's, except that TOML wants the delete character escaped too.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, Mapping):
        pairs = [f"{_key(key)} = {_value(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float | Decimal):
        # Lower case also turns Python's True and False, which are ints, into TOML's.
        return str(value).lower().replace("infinity", "inf")
    raise ArgumentError(f"a TOML file cannot hold {quote(value)}")
