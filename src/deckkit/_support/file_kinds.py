"""Recognising a file that was given to the wrong reader, so that the refusal can name it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from deckkit.errors import FormatError


def rules_of(game: str) -> str:
    """Name the kind of file that holds a game's rules."""
    return f"a file of {game} rules"


PHH = "a PHH hand history"
CHART = "a strategy chart in CSV"

_FIRST_BYTES = {
    b"PK\x03\x04": "a spreadsheet workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word document",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"PAR1": "a Parquet table",
    b"SQLite format 3": "an SQLite database",
}

# For each kind of text file, how a typical line starts. The first kind to match is named.
_TYPICAL_LINES = {
    "a PokerStars hand history": r"PokerStars [\w ]{0,20}(Hand|Game) #",
    "a GGPoker hand history": r"Poker Hand #\w",
    "a poker site's hand history": r"Seat \d+: .{1,100}\(.{0,20}\d",
    PHH: r"(variant|starting_stacks) *=",
    rules_of("blackjack"): r"(preset|decks|hit_soft_17|blackjack_pays) *=",
    # A chart's heading lists the dealer's upcards, from 2 to 10.
    CHART: r".{0,40}\b2\W{1,9}3\W{1,9}4\W{1,9}5\W{1,9}6\W{1,9}7\W{1,9}8\W{1,9}9\W{1,9}(10|T)\b",
    rules_of("poker"): (
        r"(blinds|straddles|ante|big_blind_ante|ranking|omaha_cards|max_draw|bring_in) *="
        r"|game *= *.(holdem|omaha|draw|stud|triple|badugi)|limit *= *.(no|pot|fixed)-limit"
    ),
    rules_of("Hearts"): r"(queen_breaks_hearts|jack_of_diamonds|passing) *=",
    rules_of("Euchre"): r"stick_the_dealer *=",
    rules_of("Spades"): r"(losing_score|nil_bonus|bag_limit|bag_penalty|break_spades) *=",
    rules_of("Klondike"): r"(draw|passes|auto_finish) *=",
    "a web page": r"(?i:<!doctype html|<html)",
    "XML": r"<\?xml",
    "rich text (RTF)": r"\{\\rtf",
    "JSON": r'\A(\[\s*)?\{\s*"',
}
_CHARACTERS_SEARCHED = 4096
# Several kinds of file have these keys, so they do not show which kind a file is.
_SHARED_KEYS = ("target", "min_bet")


def binary_kind(data: bytes) -> str | None:
    """Name the binary format that ``data`` starts like, or return ``None``."""
    for first_bytes, kind in _FIRST_BYTES.items():
        if data.startswith(first_bytes):
            return kind
    return None


@contextmanager
def naming_other_kinds(text: str, expected: str, own_keys: Collection[str] = ()) -> Iterator[None]:
    """Reword a :class:`FormatError` from the block if ``text`` looks like another kind of file.

    ``expected`` is the kind that the block reads: :data:`PHH`, :data:`CHART` or a game's rules.
    ``own_keys`` are the keys that it knows. A file that sets one keeps the block's own error.
    """
    try:
        yield
    except FormatError:
        start = text[:_CHARACTERS_SEARCHED]
        kind = _text_kind(start)
        if kind in (None, expected) or _sets_any(start, own_keys):
            raise
        raise FormatError(f"this looks like {kind}, not {expected}") from None


def _sets_any(text: str, keys: Collection[str]) -> bool:
    """Whether a line of the text sets one of the keys that tell one kind of file from another."""
    keys_set = re.findall(r"^[ \t]*(\w+) *=", text, re.MULTILINE)
    return any(key in keys and key not in _SHARED_KEYS for key in keys_set)


def _text_kind(text: str) -> str | None:
    """Name the kind of file that the text looks like, or return ``None``."""
    for kind, line in _TYPICAL_LINES.items():
        if re.search(rf"^[ \t]*{line}", text, re.MULTILINE):
            return kind
    return None
