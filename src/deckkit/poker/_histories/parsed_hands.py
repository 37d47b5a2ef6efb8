"""What the readers of PHH and of sites' text share.

A stream is cut into hands a block at a time, so that memory stays flat. Each hand keeps its place
in the file for messages, and a fingerprint by which a second copy of it is known.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from typing import IO, NamedTuple

from deckkit.errors import DeckkitError, FormatError
from deckkit.poker._histories.faults import HistoryError
from deckkit.poker._histories.phh_fields import Fields, record_of
from deckkit.poker._histories.record import Record
from deckkit.poker._histories.setting import Setting

BLOCK = 2**16
_LONGEST_HAND = 2**22
_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*"  # A comment.
    r"|'''.*?'''"  # TOML's two kinds of string over several lines,
    r'|""".*?"""'
    r"|'[^'\n]*'"  # and its two kinds on one line.
    r'|"(?:[^"\\\n]|\\.)*+"',
    re.DOTALL,
)
_PHH_KEYS = (
    *("venue", "event", "table", "year", "month", "day", "time"),
    *("variant", "currency", "antes", "blinds_or_straddles", "players", "starting_stacks"),
)


class Source(NamedTuple):
    """The text of one hand and where it stood, kept so that a later fault can name its line."""

    text: str = ""
    first_line: int | None = None
    path: str | None = None
    action_lines: Sequence[int | None] | None = None
    """In a site's hand, the line of each action, where it has one."""
    total_line: int | None = None
    """In a site's hand, the line of the total pot."""

    def line_of(self, key: str, item: int | None = None) -> int | None:
        """Return the line of a field, or of the string at index ``item`` in it."""
        if self.action_lines is not None:
            if key == "actions" and item is not None:
                return self.action_lines[item] or self.first_line
            return self.total_line if key in ("winnings", "finishing_stacks") else self.first_line
        if self.first_line is None:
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
    fingerprint: bytes | None = None
    record: Record | None = None
    """This and the setting are given if the reader has them without reading the fields."""
    setting: Setting | None = None


class UnparsedHand(NamedTuple):
    """The text of a hand, which can be sent to another process to be parsed."""

    parse: Callable[[str, int, str], list[ParsedHand]]
    text: str
    first_line: int
    path: str


def parsed(hands: Iterable[ParsedHand | UnparsedHand]) -> Iterator[ParsedHand]:
    for hand in hands:
        if isinstance(hand, ParsedHand):
            yield hand
        else:
            yield from hand.parse(hand.text, hand.first_line, hand.path)


def unreadable(name: str, fault: FormatError, first_line: int, path: str) -> ParsedHand:
    """Return a hand that has only a fault, which is put on its first line if it has no other."""
    cause = fault.cause if isinstance(fault, HistoryError) else "not understood"
    placed = HistoryError(fault.reason, cause, line=fault.line or first_line)
    return ParsedHand(name, {}, Source("", first_line, path), placed)


def starts_of(heading: re.Pattern[str]) -> Callable[[str, int, int], Iterable[int]]:
    """Return a function that finds where a heading starts, in some part of a text."""
    return lambda text, start, end: (found.start() for found in heading.finditer(text, start, end))


def sections(
    start: str, rest: IO[str], find_headings: Callable[[str, int, int], Iterable[int]]
) -> Iterator[tuple[int, str]]:
    """Yield the text before the first heading, and then each heading with what follows it.

    Each comes with the number of its first line. ``start`` has been read from the stream already.
    """
    pending, line = start, 1
    searched = 0  # No heading starts before this, other than one that starts the pending text.
    is_preamble = True
    while True:
        more = rest.read(BLOCK)
        pending += more
        whole_lines = pending.rfind("\n") + 1 if more else len(pending)
        cut = 0
        for heading in find_headings(pending, searched, whole_lines):
            if heading > cut or is_preamble:
                yield line, pending[cut:heading]
                line += pending.count("\n", cut, heading)
                cut, is_preamble = heading, False
        pending, searched = pending[cut:], whole_lines - cut
        if not more:
            yield line, pending
            return
        if len(pending) > _LONGEST_HAND:
            raise FormatError(f"a hand is longer than {_LONGEST_HAND:,} characters", line=line)


def fingerprint(fields: Fields, place: object = None) -> bytes | None:
    """Return what every copy of a hand has, and no other hand; ``None`` if nothing is that sure.

    ``place`` stands in for a missing number, and says where in its file the hand is.
    """
    number, actions = fields.get("hand", place), fields.get("actions")
    if number is None or not isinstance(actions, list):
        return None
    if "_rake" in fields and "venue" in fields and "hand" in fields:
        with suppress(DeckkitError):  # The replay will report it.
            return site_fingerprint(fields["venue"], number, record_of(fields))
    play = ",".join(map(str, actions))
    if "?" in play and "day" not in fields:
        return None  # Files may each count from 1, and without cards many hands are alike.
    return _digest(f"{[number, *map(fields.get, _PHH_KEYS)]}{play}")


def site_fingerprint(site: object, number: object, record: Record) -> bytes:
    """Leave out the players' cards and the time, in which two players' exports of a hand differ."""
    to_cents = 10 ** max(0, 2 - record.places)
    stacks = record.site_terms.finishing_stacks if record.site_terms else []
    board = [words[-1] for words in record.actions if len(words) == 3 and words[1] == "db"]
    return _digest(f"{site} {number} {[stack * to_cents for stack in stacks]} {board}")


def _digest(marks: str) -> bytes:
    return blake2b(marks.encode(errors="replace"), digest_size=16).digest()


class SeenHands:
    """The fingerprints of the hands that have come so far."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def is_duplicate(self, fingerprint: bytes | None) -> bool:
        """Remember a hand, and return whether it has come before."""
        if fingerprint in self._seen:
            return True
        if fingerprint is not None:
            self._seen.add(fingerprint)
        return False
