"""The names of cards: writing card codes as text, and reading them back from any spelling.

A code is ``rank * 4 + suit``, and the two jokers follow the 52 cards. The tables of names below are
indexed by rank, by suit or by code.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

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
# A card's index is what its corner shows.
RANK_INDICES = tuple("10" if letter == "T" else letter for letter in RANK_LETTERS)
SUIT_LETTERS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
SUIT_OUTLINES = "♧♢♡♤"
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
SUIT_COLORS: tuple[Literal["black", "red"], ...] = ("black", "red", "red", "black")

# Unicode has a row of sixteen per suit, ace first, with a knight between jack and queen.
_UNICODE_ROWS = (0x1F0D0, 0x1F0C0, 0x1F0B0, 0x1F0A0)
_UNICODE_COLUMNS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 1)

SHORT = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "Xb", "Xr")
SYMBOLS = (*(rank + suit for rank in RANK_INDICES for suit in SUIT_SYMBOLS), "Xb", "Xr")
UNICODE = (
    *(chr(row + column) for column in _UNICODE_COLUMNS for row in _UNICODE_ROWS),
    "\N{PLAYING CARD BLACK JOKER}",
    "\N{PLAYING CARD RED JOKER}",
)
NAMES = (
    *(f"{rank} of {suit}" for rank in RANK_WORDS for suit in SUIT_WORDS),
    "black joker",
    "red joker",
)
STYLES = {"short": SHORT, "symbol": SYMBOLS, "unicode": UNICODE, "name": NAMES}


def _positions(*lists_of_names: Iterable[str]) -> dict[str, int]:
    """Map each name, in lower case, to its position in its own list."""
    return {
        name.lower(): position for names in lists_of_names for position, name in enumerate(names)
    }


_TEN = RANK_LETTERS.index("T")
_SINGULAR_SUIT_WORDS = [word.removesuffix("s") for word in SUIT_WORDS]
RANK_SPELLINGS = _positions(RANK_LETTERS, RANK_WORDS) | {"10": _TEN, "two": 0}
SUIT_SPELLINGS = _positions(
    SUIT_LETTERS, SUIT_SYMBOLS, SUIT_OUTLINES, SUIT_WORDS, _SINGULAR_SUIT_WORDS
)

# Brackets and quotes come with hand histories and with lists saved in a CSV cell. A hyphen is no
# separator, since "2s-5s" may mean four cards.
SEPARATORS = ",;|/[]()'\""
_INVISIBLE = "\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}"
# One of these may follow a suit symbol, to ask for its text form or its emoji form.
PRESENTATION_SELECTORS = "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"
_DROP_SELECTORS = str.maketrans("", "", PRESENTATION_SELECTORS)

_code_of_short_name = {text: code for code, text in enumerate(SHORT)}.__getitem__


def color_of(code: int) -> Literal["black", "red"]:
    """Return the color of a card or of a joker."""
    if code >= BLACK_JOKER:
        return "red" if code == RED_JOKER else "black"
    return SUIT_COLORS[code % 4]


def write(codes: Iterable[int], style: str = "short") -> str:
    """Write cards in one of the :data:`STYLES`."""
    texts = STYLES[style]
    separator = ", " if style == "name" else " "
    return separator.join([texts[code] for code in codes])


_in_twos = re.compile("..?", re.DOTALL).findall


def read(text: str) -> bytes:
    """Return the codes of the cards that ``text`` lists."""
    if len(text) > _LONGEST_TEXT:  # Tested here first, to save a call on this busy path.
        check_length("a text of cards", text, _LONGEST_TEXT, CardError)
    # The two usual spellings are "As Kd" and "AsKd".
    words = text.split()
    if len(words) == 1 and len(text) > 2:
        words = _in_twos(text)
    try:
        return bytes(map(_code_of_short_name, words))
    except KeyError:
        return _read_any_spelling(text)


@cache
def spellings() -> dict[str, int]:
    """Map every way to write one card to its code: lower case, with one space between words."""
    codes = _positions(*STYLES.values()) | {"joker": BLACK_JOKER, "jk": BLACK_JOKER}
    for suit_text, suit in SUIT_SPELLINGS.items():
        is_short_suit = len(suit_text) == 1
        if is_short_suit:
            codes["0" + suit_text] = _TEN * 4 + suit  # Some programs write a ten as 0.
        for rank_text, rank in RANK_SPELLINGS.items():
            code = rank * 4 + suit
            codes[f"{rank_text} of {suit_text}"] = code
            if is_short_suit and len(rank_text) <= len("10"):
                codes[rank_text + suit_text] = code
                codes[suit_text + rank_text] = code
    return codes


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the patterns for a word, and for one card within a word such as ``"ah10s"``."""
    word = re.compile(rf"[^\s{re.escape(SEPARATORS)}{_INVISIBLE}]+")
    # A joker, a ten with its suit on either side, a Unicode card, or else the next two characters.
    card = re.compile("joker|10.|.10|[\U0001f0a0-\U0001f0ff]|..?")
    return word, card


def _read_any_spelling(text: str) -> bytes:
    """Read cards phrase by phrase. A phrase is a card in words, or one word of joined cards."""
    code_of = spellings()
    word_pattern, card_pattern = _patterns()
    words_as_written = word_pattern.findall(text.translate(_DROP_SELECTORS))
    words = [word.lower() for word in words_as_written]
    codes = bytearray()
    start = 0
    while start < len(words):
        if start + 1 < len(words) and words[start + 1] == "of":  # "ten of hearts"
            length = 3
        elif words[start] in ("black", "red"):  # "red joker"
            length = 2
        else:
            length = 1
        phrase = " ".join(words[start : start + length])
        is_one_card = length > 1 or phrase in code_of
        names = [phrase] if is_one_card else card_pattern.findall(phrase)
        try:
            codes.extend([code_of[name] for name in names])
        except KeyError:
            raise _unreadable(" ".join(words_as_written[start : start + length]), text) from None
        start += length
    return bytes(codes)


def _unreadable(phrase: str, text: str) -> CardError:
    within = "" if phrase == text else f" in {quote(text)}"
    return CardError(
        f"cannot read {quote(phrase)}{within}: write a card like 'Th', '10h' or 'ten of hearts'"
    )
