"""The text of PHH files: splitting it into hands, and finding the line of a fault in it.

A PHH file is TOML. It holds either the fields of one hand, or many hands, each in a table under a
heading such as ``[1]``.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import IO, NamedTuple

from deckkit._support import toml
from deckkit._support.checks import quote
from deckkit._support.files import UNDECODED
from deckkit.errors import FormatError
from deckkit.poker._histories.phh_fields import Fields
from deckkit.poker._histories.sections import sections

# A line such as [1] or ["final hand"], perhaps with a comment. The group is the name.
_HEADING = re.compile(
    rf"""^[ \t]*\[ *([\w{UNDECODED}][\w{UNDECODED}-]*|"[^"\n]*") *\][ \t]*(?:#.*)?$""",
    re.MULTILINE,
)
_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*"  # A comment.
    r"|'''.*?'''"  # TOML's two kinds of string over several lines,
    r'|""".*?"""'
    r"|'[^'\n]*'"  # and its two kinds on one line.
    r'|"(?:[^"\\\n]|\\.)*+"',
    re.DOTALL,
)
_ESSENTIAL_KEYS = {"variant", "starting_stacks", "actions"}


class Source(NamedTuple):
    """The text of one hand and where it stood, kept so that a later fault can name its line."""

    text: str = ""
    first_line: int | None = None
    path: str | None = None
    action_lines: Sequence[int | None] | None = None
    """In a site's hand, the line of each action, where it has one."""
    total_line: int | None = None
    """In a site's hand, the line of the total pot."""

    def line_of(self, key: str | None, item: int | None = None) -> int | None:
        """Return the line of a field, or of the string at index ``item`` in it."""
        if self.action_lines is not None:
            if key == "actions" and item is not None:
                return self.action_lines[item] or self.first_line
            return self.total_line if key in ("winnings", "finishing_stacks") else self.first_line
        if self.first_line is None or key is None:
            return None
        field = re.search(rf"""^[ \t]*["']?{re.escape(key)}["']?[ \t]*=""", self.text, re.MULTILINE)
        if field is None:
            return None
        found = field
        if item is not None:
            tokens = _COMMENT_OR_STRING.finditer(self.text, field.end())
            strings = (token for token in tokens if not token[0].startswith("#"))
            found = next(islice(strings, item, None), field)
        return self.first_line + self.text.count("\n", 0, found.start())


class ParsedHand(NamedTuple):
    """A hand's fields, or the fault that kept them from being read."""

    name: str
    fields: Fields
    source: Source
    fault: FormatError | None = None


def parse_hands(text: str, path: str | None) -> list[ParsedHand]:
    """Read every hand. If the text is not valid as a whole, each is read by itself."""
    plain_hands = _plain_hands(text, path)
    if plain_hands:
        return plain_hands
    whole = _parse("1", Source(text, 1, path))
    tables = {name: value for name, value in whole.fields.items() if isinstance(value, dict)}
    if "actions" in whole.fields and not any(map(_is_whole_hand, tables.values())):
        return [whole]  # One hand. Any tables in it are fields of its own.

    preamble, parts = _split_at_headings(text, path)
    has_hand = any(not _ESSENTIAL_KEYS.isdisjoint(fields) for fields in tables.values())
    if has_hand and len(tables) == len(whole.fields):
        # Valid TOML with nothing but tables: each is a hand.
        sources = dict(parts)
        unplaced = Source(path=path)
        return [
            ParsedHand(name, fields, sources.get(name, unplaced)) for name, fields in tables.items()
        ]

    # The text is broken somewhere, or has fields outside its tables. Save what can be read.
    hands = [_parse(name, source) for name, source in parts]
    if not any("actions" in hand.fields for hand in hands):
        if "actions" in whole.fields:
            return [whole]
        raise whole.fault or FormatError("there is no hand: PHH needs variant, actions and stacks")
    first = _parse("before the first heading", preamble)
    return [first, *hands] if first.fault or "actions" in first.fields else hands


def _plain_hands(text: str, path: str | None) -> list[ParsedHand]:
    """Read a file of many hands in the quick way, or return none if it is at all unusual."""
    preamble, parts = _split_at_headings(text, path)
    hands = []
    if toml.parse_quickly(preamble.text) == {}:
        for name, source in parts:
            fields = toml.parse_quickly(source.text)
            if fields is None or not _is_whole_hand(fields):
                return []
            hands.append(ParsedHand(name, fields, source))
    return hands


def stream_hands(start: str, rest: IO[str], path: str) -> Iterator[ParsedHand]:
    """Read the hands of a stream one at a time. ``start`` has been read from it already."""
    parts = sections(start, rest, _HEADING)
    _, preamble = next(parts)
    first = _parse("1", Source(preamble, 1, path))
    is_one_hand = bool(first.fault or first.fields)
    for line, text in parts:
        heading = _HEADING.match(text)
        name = heading[1].strip('"') if heading else ""
        hand = _parse(name, Source(text[heading.end() if heading else 0 :], line, path))
        if is_one_hand and not _is_whole_hand(hand.fields) and "actions" in first.fields:
            # A table within the one hand of the file.
            first = first._replace(fields={**first.fields, name: hand.fields})
            continue
        if is_one_hand and (first.fault or "actions" in first.fields):
            yield first._replace(name="before the first heading")
        is_one_hand = False
        yield hand
    if is_one_hand:
        yield first


def _is_whole_hand(fields: Fields) -> bool:
    return _ESSENTIAL_KEYS.issubset(fields)


def _parse(name: str, source: Source) -> ParsedHand:
    """Read some TOML as a hand. A fault is kept with the hand instead of being raised."""
    try:
        fields = toml.parse_quickly(source.text)
        if fields is None:
            fields = toml.parse(source.text, Decimal, source.first_line or 1)
    except FormatError as fault:
        return ParsedHand(name, {}, source, FormatError(fault.reason, line=fault.line))
    return ParsedHand(name, fields, source)


def _split_at_headings(text: str, path: str | None) -> tuple[Source, list[tuple[str, Source]]]:
    """Return what comes before the first heading, and then each heading with its text."""
    preamble, *parts = _HEADING.split(text)
    sources = []
    line = 1 + preamble.count("\n")
    for heading, body in zip(parts[::2], parts[1::2], strict=True):
        sources.append((heading.strip('"'), Source(body, line, path)))
        line += body.count("\n")
    return Source(preamble, 1, path), sources


def first_undecoded_place(hands: list[ParsedHand]) -> str | None:
    """Describe the first heading or field that holds a byte which could not be decoded."""
    for hand in hands:
        if UNDECODED in hand.name:
            return f"the heading {quote(hand.name)}"
        for key, value in hand.fields.items():
            for text in _texts_in({key: value}):
                if UNDECODED in text:
                    line = hand.source.line_of(key)
                    place = f"{quote(text)} in the field {quote(key)} of hand {quote(hand.name)}"
                    return place if line is None else f"line {line}: {place}"
    return None


def _texts_in(value: object) -> Iterator[str]:
    """Yield every string in some nested lists and tables, keys included, in the order written."""
    unread = [value]
    while unread:
        value = unread.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            unread += reversed(value.items())
        elif isinstance(value, list | tuple):
            unread += reversed(value)
