"""Card codes to and from text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from deckkit._support.checks import check_length, quote
from deckkit.errors import CardError

BLACK_JOKER = 52
RED_JOKER = 53
CODES = 54
_LONGEST_TEXT = 2_000_000

RANK_LETTERS = "23456789TJQKA"
RANK_WORDS = (
    "deuce", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "jack", "queen", "king", "ace",
)  # fmt: skip
RANK_INDICES = tuple("10" if letter == "T" else letter for letter in RANK_LETTERS)
SUIT_LETTERS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
SUIT_OUTLINES = "♧♢♡♤"
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")

# Unicode has a row of sixteen per suit, ace first, with a knight between jack and queen.
_UNICODE_ROWS = (0x1F0D0, 0x1F0C0, 0x1F0B0, 0x1F0A0)
_UNICODE_COLUMNS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 1)

SHORT = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "Xb", "Xr")
SYMBOLS = (*(rank + suit for rank in RANK_INDICES for suit in SUIT_SYMBOLS), "Xb", "Xr")
UNICODE = (
    *(chr(row + column) for column in _UNICODE_COLUMNS for row in _UNICODE_ROWS),
    "\U0001f0cf",
    "\U0001f0bf",
)
NAMES = (
    *(f"{rank} of {suit}" for rank in RANK_WORDS for suit in SUIT_WORDS),
    "black joker",
    "red joker",
)
STYLES = {"short": SHORT, "symbol": SYMBOLS, "unicode": UNICODE, "name": NAMES}

RANK_SPELLINGS = {
    **{
        text.lower(): rank
        for names in (RANK_LETTERS, RANK_WORDS)
        for rank, text in enumerate(names)
    },
    "10": 8,
    "two": 0,
}
SUIT_SPELLINGS = {
    text: suit
    for names in (
        SUIT_LETTERS, SUIT_SYMBOLS, SUIT_OUTLINES, SUIT_WORDS, [word[:-1] for word in SUIT_WORDS],
    )
    for suit, text in enumerate(names)
}  # fmt: skip

# Brackets and quotes come with hand histories and with lists saved in a CSV cell. A hyphen is no
# separator, since "2s-5s" may mean four cards.
SEPARATORS = ",;|/[]()'\""
_INVISIBLE = "\ufeff\u200b"
_PRESENTATION_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))

_PLAIN = {text: code for code, text in enumerate(SHORT)}


def write(codes: Iterable[int], style: str = "short") -> str:
    texts = STYLES[style]
    return (", " if style == "name" else " ").join([texts[code] for code in codes])


def read(text: str) -> bytes:
    """Return the codes of the cards that ``text`` lists."""
    if len(text) > _LONGEST_TEXT:
        check_length("a text of cards", text, _LONGEST_TEXT, CardError)
    try:
        return bytes([_PLAIN[word] for word in text.split()])
    except KeyError:
        return _read_any_spelling(text)


@cache
def spellings() -> dict[str, int]:
    """Every lower-case way to write one card, with single spaces between words."""
    codes = {text.lower(): code for style in STYLES.values() for code, text in enumerate(style)}
    codes |= {"joker": BLACK_JOKER, "jk": BLACK_JOKER}
    for suit_text, suit in SUIT_SPELLINGS.items():
        if len(suit_text) == 1:
            codes["0" + suit_text] = RANK_SPELLINGS["10"] * 4 + suit
        for rank_text, rank in RANK_SPELLINGS.items():
            codes[f"{rank_text} of {suit_text}"] = rank * 4 + suit
            if len(suit_text) == 1 and len(rank_text) <= 2:
                codes[rank_text + suit_text] = codes[suit_text + rank_text] = rank * 4 + suit
    return codes


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    word = re.compile(rf"[^\s{re.escape(SEPARATORS)}{_INVISIBLE}]+")
    piece = re.compile("joker|10.|.10|[\U0001f0a0-\U0001f0ff]|..?")
    return word, piece


def _read_any_spelling(text: str) -> bytes:
    known = spellings()
    word_pattern, piece_pattern = _patterns()
    written = word_pattern.findall(text.translate(_PRESENTATION_SELECTORS))
    words = [word.lower() for word in written]
    codes = bytearray()
    at = 0
    while at < len(words):
        width = 3 if words[at + 1 : at + 2] == ["of"] else 2 if words[at] in ("black", "red") else 1
        phrase = " ".join(words[at : at + width])
        pieces = [phrase] if width > 1 or phrase in known else piece_pattern.findall(phrase)
        try:
            codes.extend([known[piece] for piece in pieces])
        except KeyError:
            part = " ".join(written[at : at + width])
            within = "" if part == text else f" in {quote(text)}"
            raise CardError(
                f"cannot read {quote(part)}{within}: write a card like 'Th', '10h' "
                "or 'ten of hearts'"
            ) from None
        at += width
    return bytes(codes)
