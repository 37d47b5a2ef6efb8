"""The words that people write in a chart's cells, column headings and section titles."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS
from deckkit.blackjack._strategy.chart_cells import CARD_LIMITS, COLUMNS, PREFERENCES, Kind

Section: TypeAlias = Kind | Literal["surrender"]
Answer: TypeAlias = Literal["yes", "no", "if DAS"]

LONGEST_PHRASE = 80
"""Longer text is a note, which also bounds the work of the patterns that read it."""

CARD_VALUES = (
    {label.lower(): value for value, label in VALUE_LABELS.items()}
    | {"10": TEN, "j": TEN, "q": TEN, "k": TEN, "1": ACE, "11": ACE}
)  # fmt: skip
CARD_NAMES = {
    "two": "2", "deuce": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7",
    "eight": "8", "nine": "9", "ten": "10", "jack": "j", "queen": "q", "king": "k", "ace": "a",
}  # fmt: skip
_WORDS_ROUND_AN_UPCARD = re.compile(
    r"dealer(?:'?s)?|up ?card|card|shows|showing|\bvs?\b\.?|^(?:up|vs?)"
)

# Codes, as they are with spaces and slashes taken out.
_CODES = {cell.lower(): cell for cell in PREFERENCES} | {
    "hit": "H", "stand": "S", "st": "S", "d": "Dh", "double": "Dh", "sp": "P", "split": "P",
    "r": "Rh", "su": "Rh", "sur": "Rh", "surrender": "Rh", "uh": "Rh", "us": "Rs", "usp": "Rp",
    "rsp": "Rp",
}  # fmt: skip
_CARD_LIMITS = set(map(str, CARD_LIMITS))
_ACTION_WORDS = {
    "H": ("h", "hit", "draw"),
    "S": ("s", "st", "std", "stand", "stay", "stick"),
    "D": ("d", "db", "dd", "dbl", "double", "doubledown"),
    "P": ("p", "sp", "spl", "split"),
    "R": ("r", "sr", "su", "sur", "surr", "surrender"),
}
_LETTER_OF_WORD = {word: letter for letter, words in _ACTION_WORDS.items() for word in words}
_LINKING_WORDS = {
    "down", "if", "not", "is", "allowed", "possible", "permitted", "offered", "available", "or",
    "else", "otherwise", "then",
}  # fmt: skip
_DOUBLE_AFTER_SPLIT = re.compile(r"\bif (?:das|doubl(?:e|ing) after split(?:ting)?)\b")
_ANSWERS: dict[str, Answer] = {
    "y": "yes", "yes": "yes", "true": "yes", "n": "no", "no": "no", "false": "no",
    "y/n": "if DAS", "yn": "if DAS", "yes/no": "if DAS",
}  # fmt: skip

TICKS = ("✓", "✔", "✔\ufe0f", "✅", "☑", "√", "1")
CROSSES = ("x", "×", "✗", "✘", "❌")
DASHES = ("-", "–", "—")
_FOOTNOTED = re.compile(r"(.+?) ?([*†‡§#^¹²³⁴]+|\[\w\]|\(\d\)|\d)")

NOTES_HEADING = re.compile(r"(?i)\W*(?:notes?|comments?|remarks?)\W*")
SOFT_17_RULE = re.compile(r"(?i)[hs]17|soft.17(?!\s*[-–+]\s*(?:\d|$))\b.*")
"""Text such as "H17" or "Soft 17: dealer hits", which may be the house rule and not a hand."""

_SECTION_OF_WORD: dict[str, Section] = {
    "hard": "hard", "soft": "soft", "pair": "pair", "pairs": "pair", "split": "pair",
    "splits": "pair", "splitting": "pair", "surrender": "surrender", "surrenders": "surrender",
}  # fmt: skip
_TITLE_WORDS = {
    "player", "players", "s", "your", "hand", "hands", "total", "totals", "table", "chart",
    "strategy", "basic", "section", "for", "v", "vs", "dealer", "upcard", "card", "cards", "late",
    "early",
}  # fmt: skip


@lru_cache(maxsize=1024)
def read_cell(text: str) -> str | None:
    """Return the code for a cell such as ``"dh"``, ``"S<4"`` or ``"Surrender, else stand"``."""
    play, _, limit = (part.strip() for part in text.partition("<"))
    if limit in _CARD_LIMITS:
        code = read_cell(play)
        return code and f"{code}<{limit}"
    text = text.lower()
    if code := _CODES.get(re.sub(r"[\s/]", "", text)):
        return code
    if len(text) > LONGEST_PHRASE:
        return None
    return _read_phrase(text)


def _read_phrase(text: str) -> str | None:
    """Return the code for a play in words, with or without a second choice."""
    text, das_mentions = _DOUBLE_AFTER_SPLIT.subn(" ", text)
    words = re.findall(r"[^\s/,;()_-]+", text)
    actions = [word for word in words if word not in _LINKING_WORDS]
    if not actions or words[0] != actions[0] or not set(actions) <= _LETTER_OF_WORD.keys():
        return None
    letters = "".join(_LETTER_OF_WORD[word] for word in actions)
    code = _CODES.get(letters.lower())
    if code is None or code[0] != letters[0]:  # "Stand or split" is not SP.
        return None
    # "Split/hit" is the usual way to write Ph. "Split if allowed, else hit" could be about
    # splitting or about doubling afterwards, so it is not read.
    is_bare_split_or_else = code[0] == "P" and len(words) == len(actions) == 2
    says_das = das_mentions > 0 or is_bare_split_or_else
    needs_das = code in ("Ph", "Ps", "Pd")
    return code if says_das == needs_das else None


def footnote_mark(text: str) -> str | None:
    """Return the mark of a cell that points to a footnote, such as the star of ``H*``."""
    footnoted = _FOOTNOTED.fullmatch(text) if len(text) <= LONGEST_PHRASE else None
    return footnoted[2] if footnoted and read_cell(footnoted[1]) else None


def lacks_second_choice(text: str) -> bool:
    """Whether a cell says to double or surrender, but not what to do when that is not allowed."""
    words = [word for word in re.findall("[a-z]+", text.lower()) if word not in _LINKING_WORDS]
    return len(words) == 1 and _LETTER_OF_WORD.get(words[0]) in ("D", "R")


def read_answer(text: str) -> Answer | None:
    """Read a cell of a table that only says whether to split, or whether to surrender."""
    return _ANSWERS.get(text.lower().replace(" ", ""))


@lru_cache(maxsize=1024)
def is_mark(text: str) -> bool:
    """Whether text could be a cell of any table: a play, a yes or no, a tick or a cross."""
    if read_cell(text) or read_answer(text):
        return True
    return text in TICKS or text.lower() in CROSSES


def without_decimals(text: str) -> str:
    """Take the zeros off ``7.0`` or ``7,00``, as spreadsheets and data frames may save 7."""
    return re.sub(r"[.,]0+$", "", text)


@lru_cache(maxsize=1024)
def read_upcard(text: str) -> int | None:
    """Return the value of a heading such as ``"Ace"``, ``"Dealer 7"`` or ``"10/J/Q/K"``."""
    if len(text) > LONGEST_PHRASE:
        return None
    text = without_decimals(text.strip().lower()).replace("_", " ")
    text = _WORDS_ROUND_AN_UPCARD.sub(" ", text)
    text = re.sub(r"^[dx](?=\d+$|[at]$)", "", text)  # D7, or the X7 that R makes of a heading 7.
    words = [word for word in re.split(r"[\s/,()–-]+", text) if word not in ("", "or")]
    values = {CARD_VALUES.get(CARD_NAMES.get(word, word)) for word in words}
    return values.pop() if len(values) == 1 else None


def read_upcards(text: str) -> tuple[int, ...]:
    """Return the values of one upcard, or of a run such as ``"2-6"`` or ``"7-A"``."""
    if value := read_upcard(text):
        return (value,)
    run = re.fullmatch(r"(\w+) ?(?:[-–]| to ) ?(\w+)", text.lower())
    if run is None or run[1] == "1":
        return ()
    first, last = read_upcard(run[1]), read_upcard(run[2])
    if first is None or last is None:
        return ()
    return COLUMNS[COLUMNS.index(first) : COLUMNS.index(last) + 1]


def read_title(text: str) -> Section | None:
    """Return the section named by text that says nothing else, such as ``"# Soft totals"``."""
    if len(text) > LONGEST_PHRASE:
        return None
    text = re.sub(r"\(.*\)|^\W*(?:table )?\d\b", "", text.lower())  # An aside, or a table's number.
    sections = {_SECTION_OF_WORD.get(word) for word in _telling_words(text)}
    return sections.pop() if len(sections) == 1 else None


def could_head_hands(text: str) -> bool:
    """Whether text could be over a column of hands: nothing, "Hand" or "Late surrender"."""
    return not _telling_words(text.lower()) or read_title(text) == "surrender"


def _telling_words(text: str) -> set[str]:
    """Return the words of a title, less those that any title may have."""
    return set(re.findall(r"[^\W_]+", text)) - _TITLE_WORDS


def leading_kind(text: str) -> Kind | None:
    """Return the kind of hand that text starts with, as in ``"Soft hands, with an ace"``."""
    kinds: tuple[Kind, ...] = ("hard", "soft", "pair")
    return next((kind for kind in kinds if text.lower().startswith(kind)), None)
