"""The words that people write in a chart: its cells, upcards, titles and hands."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from deckkit.blackjack._charts.chart_cells import COLUMNS, LEGEND, Row, row_of_total, total_row
from deckkit.blackjack._house.rulings import ACE, TEN, best_total

LONGEST_PHRASE = 80
"""Longer text is a note, which also bounds the work of the patterns that read it."""

_SPELLINGS = {
    "H": "h hit draw",
    "S": "s st std stand stay stick",
    "D": "d db dd dbl double doubledown",
    "P": "p sp spl split",
    "R": "r sr su sur surr surrender",
    "Rh": "uh",
    "Rs": "us",
    "Rp": "usp rsp",
}
_PLAYS = {code.lower(): code for code in LEGEND} | {
    word: code for code, words in _SPELLINGS.items() for word in words.split()
}
PLAY = rf"\b(?:{'|'.join(_PLAYS)})\b"
"""A pattern for any one word that a cell may have for a play."""
_LINKING_WORDS = (
    r"\b(down|if|not|is|allowed|possible|permitted|offered|available|or|else|otherwise|then)\b"
)
_IF_DAS = r"\bif (das|doubl(e|ing) after split(ting)?)\b"
_ANSWERS = (
    dict.fromkeys(("y", "yes", "true", "1", "✓", "✔", "✅", "☑", "√"), "yes")
    | dict.fromkeys(("n", "no", "false", "0", "-"), "no")
    | dict.fromkeys(("y/n", "yn", "yes/no"), "if DAS")
    | dict.fromkeys(("x", "×", "✗", "✘", "❌"), "cross")
)

_CARDS = (
    {str(value): value for value in COLUMNS} | dict.fromkeys("tjqk", TEN) | {"a": ACE, "11": ACE}
)
_CARD = r"(10|11|[1-9tjqka])"
_CARD_NAMES = {
    "two": "2", "deuce": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7",
    "eight": "8", "nine": "9", "ten": "10", "jack": "j", "queen": "q", "king": "k", "ace": "a",
}  # fmt: skip
_CARD_NAME = re.compile(rf"\b({'|'.join(_CARD_NAMES)})(e?s)?\b")
_ROUND_AN_UPCARD = r"dealers?|up ?card|card|shows|showing|\bor\b|\bvs?\b\.?|^(up|vs?|[dx](?=\w))"

KIND_OF_LETTER = {"h": "hard", "s": "soft", "p": "pair"}
_SECTION = r"(hard|soft|pair|split|surrender)(?:s|ting)?"
_ANY_TITLE = (
    r"\b(players?|your|hands?|totals?|table|chart|strategy|basic|section|for|of|vs?|dealers?"
    r"|upcards?|cards?|late|early)\b|[\W\d]"
)
_OPEN_RUNS = {  # The pattern, and how far up or down from its hand the run starts.
    r"(.+?) ?(?:\+|(?:or|and|&) (?:more|higher|above|over|up|greater|better))": ("up", 0),
    r"(?:>=|=>|≥|at least) ?(.+)": ("up", 0),
    r"(?:>|over|above|more than) ?(.+)": ("up", 1),
    r"(.+?) ?(?:-|(?:or|and|&) (?:less|lower|below|under|fewer))": ("down", 0),
    r"(?:<=|=<|≤|up to|at most) ?(.+)": ("down", 0),
    r"(?:<|under|below|less than) ?(.+)": ("down", 1),
}


def plain(text: str) -> str:
    """Return text in lower case, without brackets or quotes, and with each card as its index."""
    text = re.sub(r"[()\[\]'\u2019\":]|\bplayer(\Ws)?\b", "", text.lower().replace("_", " "))
    text = _CARD_NAME.sub(lambda name: _CARD_NAMES[name[1]] + ("s" if name[2] else ""), text)
    return re.sub(r"[.,]0+$", "", " ".join(text.split()))  # A spreadsheet may save 7 as 7.0.


@lru_cache(maxsize=1024)
def read_cell(text: str) -> str | None:
    """Return the code for a cell such as ``"dh"``, ``"S<4"`` or ``"Surrender, else stand"``.

    A double or a surrender without a second choice is a bare ``D`` or ``R``.
    """
    if len(text) > LONGEST_PHRASE:
        return None
    if limited := re.fullmatch(r"([^<]+)< ?([3-9])", text.strip()):
        code = read_cell(limited[1])
        return code and f"{code}<{limited[2]}"
    text, says_das = re.subn(_IF_DAS, " ", text.lower().replace("_", " "))
    words = re.findall(r"[^\s/,;()-]+", text)
    plays = [_PLAYS.get(word, "?") for word in words if not re.fullmatch(_LINKING_WORDS, word)]
    if not words or words[0] not in _PLAYS:
        return None
    code = "".join(plays).capitalize()
    if code in ("Ph", "Ps", "Pd"):
        # "Split if allowed, else hit" could be about splitting or about doubling afterwards.
        return code if says_das or len(words) == len(plays) else None
    return code if not says_das and (code in LEGEND or code in ("D", "R")) else None


def read_answer(text: str) -> str | None:
    """Read a cell that only says whether to split, or whether to surrender."""
    return _ANSWERS.get(text.lower().replace(" ", ""))


def is_mark(text: str) -> bool:
    """Whether text could be a cell of any table: a play, a yes or no, a tick or a cross."""
    return bool(read_cell(text) or read_answer(text))


@lru_cache(maxsize=1024)
def read_upcard(text: str) -> int | None:
    """Return the value of a heading such as ``"Ace"``, ``"Dealer 7"`` or ``"10/J/Q/K"``."""
    if len(text) > LONGEST_PHRASE:
        return None
    words = re.findall(r"[^\s/,-]+", re.sub(_ROUND_AN_UPCARD, " ", plain(text.replace("(", " "))))
    values = {_CARDS.get(word) for word in words}
    return values.pop() if len(values) == 1 else None


def read_upcards(text: str) -> tuple[int, ...]:
    """Return the values of one upcard, or of a run such as ``"2-6"`` or ``"7-A"``."""
    if value := read_upcard(text):
        return (value,)
    ends = [read_upcard(end) for end in re.split("-| to ", text.lower())]
    if len(ends) != 2 or ends[0] is None or ends[1] is None:
        return ()
    return COLUMNS[COLUMNS.index(ends[0]) : COLUMNS.index(ends[1]) + 1]


@lru_cache(maxsize=1024)
def read_title(text: str) -> str | None:
    """Return the section that a title such as ``"# Soft totals"`` names, or "" for ``"Hand"``."""
    # An aside goes, and so does the number of the table or the line.
    text = re.sub(r"\([^()]*\)|^\W*(table )?\d+\b[.:) ]", "", text[:LONGEST_PHRASE].lower())
    if opening := re.match(r"\W*(hard|soft|pair)(s ?[,:-]|( hands| totals| splitting)\b)", text):
        return opening[1]
    words = re.sub(_ANY_TITLE, " ", plain(text)).split()
    named = {found and found[1] for found in (re.fullmatch(_SECTION, word) for word in words)}
    sections = {"pair" if name == "split" else name for name in named} or {""}
    return sections.pop() if len(sections) == 1 and not re.search(r"\d", text) else None


class Style(NamedTuple):
    """How to take the labels whose meaning depends on their file."""

    in_a_file: bool = True
    """``10,6`` is hard 16, and ``soft 7`` an ace and a seven. A look-up may say neither."""
    bare_twos: bool = False
    """``22`` is a pair of twos, not a bust."""
    pairs_by_total: bool = False
    """Among pairs, ``8`` is a pair of fours."""


_ANY_FILE = Style()


def style_of(labels: list[tuple[str, str]]) -> Style:
    """Find the style of a file from its labels, each with the kind of its section."""
    named = {_kind_and_hand(label, kind) for label, kind in labels}
    pairs = {text for kind, text in named if kind == "pair"}
    return Style(
        bare_twos={"66", "77", "88"} <= {text for _, text in named},
        pairs_by_total={"14", "16", "18"} <= pairs and not {"3", "7", "9"} & pairs,
    )


def _kind_and_hand(label: str, kind: str) -> tuple[str, str]:
    """Take the word or letter for a kind of hand out of a label, or else keep ``kind``."""
    text = plain(label)
    word = re.search(r"(hard|soft|pair|split)s?( totals?| hands?| of)?", text)
    if word and (word.start() == 0 or word.end() == len(text)):
        hand = " ".join(text.replace(word[0], "").split()).strip(",").removeprefix("-")
        return word[1].replace("split", "pair"), hand
    if letter := re.fullmatch(r"([hsp])[ -]?([tjqka]\b.*|a?\d.*|aa|tt)", text):
        return KIND_OF_LETTER[letter[1]], re.sub(rf"\b{letter[1]}(?=\d)", "", letter[2])
    if re.fullmatch(r"\d\d? ?h|(1[2-9]|2[01]) ?s", text):
        return KIND_OF_LETTER[text[-1]], text[:-1].strip()
    return kind, text


@lru_cache(maxsize=4096)
def read_rows(label: str, kind: str = "hard", style: Style = _ANY_FILE) -> tuple[Row, ...]:
    """Return the rows named by a label such as "16", "soft 18", "A,7", "8 8", "17+" or "5-8"."""
    if len(label) > LONGEST_PHRASE:
        return ()
    twice = re.fullmatch(r"([^()]+)\(([^()]+)\)", label)
    if twice and not read_title(twice[2]):
        return named_twice(twice[1], twice[2], kind, style)
    kind, text = _kind_and_hand(label, kind)
    if row := _one_hand(text, kind, style):
        return (row,)
    for pattern, (direction, gap) in _OPEN_RUNS.items():
        found = re.fullmatch(pattern, text)
        if found and (end := _one_hand(found[1], kind, style)) and end.kind != "pair":
            if direction == "up":
                return _run(end, end.number + gap, 21)
            return _run(end, min(13 if end.is_soft else 5, end.number - gap), end.number - gap)
    for link in re.finditer(r" ?(-|to|through|\.\.) ?", text):
        first = _one_hand(text[: link.start()], kind, style)
        last = _one_hand(text[link.end() :], kind, style)
        if first and last and first.kind == last.kind:
            low, high = sorted((first.number, last.number))
            could_be_cards = first.number > last.number and high <= 11  # As 10-6 could.
            return () if could_be_cards or low == ACE else _run(first, low, high)
    for separator in (" (?:and|or|&) |, ", " (?:and|or|&) ", " ?[/;] ?", ",", " "):
        hands = [_one_hand(part, kind, style) for part in re.split(separator, text)]
        rows = tuple(filter(None, hands))
        if len(rows) == len(hands) and len({row.kind for row in rows}) == 1:
            # Hard totals must be neighbours: "4,4,8" would be the cards of one hand.
            in_a_row = rows == _run(rows[0], rows[0].number, rows[-1].number)
            return rows if in_a_row or rows[0].kind != "hard" else ()
    return ()


def could_be_hand(text: str) -> bool:
    """Whether text is a label in some section of some file."""
    return bool(read_rows(text) or read_rows(text, "pair"))


def named_twice(one: str, other: str, kind: str, style: Style) -> tuple[Row, ...]:
    """Read a hand that is named in two ways, such as "A,7" and "18", if they agree."""
    for hand, gloss in ((one, other), (other, one)):
        rows = read_rows(hand.strip(), kind, style)
        if len(rows) == 1 and not plain(hand).isdecimal():
            is_total = plain(gloss) == str(row_of_total(rows[0]).number)
            if is_total or read_rows(gloss.strip(), kind, style) == rows:
                return rows
    return ()


def _run(like: Row, low: int, high: int) -> tuple[Row, ...]:
    return tuple(like._replace(number=number) for number in range(low, high + 1))


def _one_hand(text: str, kind: str, style: Style) -> Row | None:
    """Read a total, a pair or two cards."""
    number = int(text) if re.fullmatch("[0-9][0-9]?", text) else 0
    if kind == "pair" and style.pairs_by_total and number:
        if number in (1, 2, 11, 22):  # One ace or two, counted low or high.
            return Row("pair", ACE)
        return Row("pair", number // 2) if number in range(4, 21, 2) else None
    if (kind == "pair" or text.endswith("s")) and text.removesuffix("s") in _CARDS:
        return Row("pair", _CARDS[text.removesuffix("s")])
    if number in range(33, 100, 11) or (number == 22 and (kind == "pair" or style.bare_twos)):
        return Row("pair", number // 11)
    if kind == "soft" and style.in_a_file and 2 <= number <= 10:
        return Row("soft", 11 + number)
    if number:
        is_total = kind != "pair" and (12 if kind == "soft" else 2) <= number <= 21
        return total_row(number, kind == "soft") if is_total else None
    cards = re.fullmatch(rf"{_CARD}([\s,;/+&-]*){_CARD}", text)
    if cards is None:
        return None
    first, second = _CARDS[cards[1]], _CARDS[cards[3]]
    if first == second:
        return Row("soft", 12) if (kind, first) == ("soft", ACE) else Row("pair", first)
    if re.fullmatch(r"[\d -]+", text) and cards[2] != " ":  # "5-8" is a run, and "106" no hand.
        return None
    if ACE in (first, second):
        return total_row(*best_total(first + second, True))
    return Row("hard", first + second) if style.in_a_file and kind == "hard" else None
