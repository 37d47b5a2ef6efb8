"""The text of PHH files, read as the fields of each hand.

A PHH file is TOML. It holds either the fields of one hand, or many hands, each in a table under a
heading such as ``[1]``.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO

from deckkit._support import toml
from deckkit.errors import FormatError
from deckkit.poker._histories.parsed_hands import (
    ParsedHand,
    Source,
    fingerprint,
    sections,
    starts_of,
)
from deckkit.poker._histories.phh_fields import Fields

# A line such as [1] or ["final hand"], perhaps with a comment. The group is the name.
_HEADING = re.compile(
    r"""^[ \t]*\[ *(\w[\w-]*|"[^"\n]*"|'[^'\n]*') *\][ \t]*(?:#.*)?$""", re.MULTILINE
)
_ESSENTIAL_KEYS = {"variant", "starting_stacks", "actions"}
_NO_HAND = "there is no hand: PHH needs variant, actions and stacks"


def parse_hands(text: str, path: str | None) -> list[ParsedHand]:
    """Read every hand of a text, or raise if it has none."""
    hands = list(stream_hands(text, io.StringIO(), path))
    if not all(_is_whole_hand(hand.fields) for hand in hands):
        # Valid TOML need not be cut at its headings: a line of a long string can look like one.
        whole = _parse("1", Source(text, 1, path))
        tables = whole.fields.items()
        if _is_whole_hand(whole.fields):
            return [_lone_hand(whole)]
        if tables and all(isinstance(table, dict) and _is_whole_hand(table) for _, table in tables):
            return [
                ParsedHand(name, table, Source(path=path), fingerprint=fingerprint(table))
                for name, table in tables
                if isinstance(table, dict)
            ]
        if not any("actions" in hand.fields for hand in hands):
            raise whole.fault or FormatError(_NO_HAND)
    return hands


def stream_hands(start: str, rest: IO[str], path: str | None) -> Iterator[ParsedHand]:
    """Read the hands of a stream one at a time. ``start`` has been read from it already."""
    parts = sections(start, rest, starts_of(_HEADING))
    _, preamble = next(parts)
    first = _parse("1", Source(preamble, 1, path))
    is_one_hand = True
    previous = None
    for line, text in parts:
        heading = _HEADING.match(text)
        name = heading[1].strip("\"'") if heading else ""
        hand = _parse(name, Source(text[heading.end() if heading else 0 :], line, path))
        is_hand = hand.fault or not _ESSENTIAL_KEYS.isdisjoint(hand.fields)
        if is_one_hand and "actions" in first.fields and not is_hand:
            # A table within the one hand of the file.
            first = first._replace(fields={**first.fields, name: hand.fields})
            continue
        if is_one_hand and (first.fault or "actions" in first.fields):
            yield first._replace(name="before the first heading")
        is_one_hand = False
        # Any file has a hand [2], but only a copy has the same one after the same hand [1].
        own = fingerprint(hand.fields, place=(name, previous))
        previous = own or previous
        yield ParsedHand(name, hand.fields, hand.source, hand.fault, own)
    if is_one_hand:
        yield _lone_hand(first)


def _lone_hand(hand: ParsedHand) -> ParsedHand:
    """Name a hand that has no heading by its own number."""
    return hand._replace(name=str(hand.fields.get("hand", 1)), fingerprint=fingerprint(hand.fields))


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
