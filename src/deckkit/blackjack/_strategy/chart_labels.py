"""Reading the labels that people give to a chart's rows.

A label is first made plain: lower case, with digits for the names of cards, and any word for the
kind of hand taken out. It is then tried as a run of totals, one hand, a run of hands and a list.
Each of those readers returns no rows for text that is not of its form.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from deckkit.blackjack._house.rulings import ACE, best_total
from deckkit.blackjack._strategy.chart_cells import ExtraKind, Kind, Row, row_of_total, total_row
from deckkit.blackjack._strategy.chart_words import (
    CARD_NAMES,
    CARD_VALUES,
    LONGEST_PHRASE,
    without_decimals,
)

_CARD = r"(10|11|[1-9tjqka])"
_TWO_CARDS = re.compile(rf"{_CARD}[\s,;/+&_-]*{_CARD}")
_CARD_NAME = re.compile(rf"\b({'|'.join(CARD_NAMES)})(e?s)?\b")
KIND_OF_LETTER: dict[str, Kind] = {"h": "hard", "s": "soft", "p": "pair"}
_LOWEST_TOTAL = {"hard": 0, "soft": 12}

_ACE_HIGH = 11
# The letter for a kind of hand: before it, as in "h16", "s a7" or "p8", or after, as in "18s".
_LETTER_FIRST = re.compile(r"([hsp])[ -]?([\dtjqka]\b.*|\d.*|aa|tt)")
_LETTER_LAST = re.compile(r"\d\d? ?h|(?:1[2-9]|2[01]) ?s")


class _OpenRun(NamedTuple):
    """A way to write every total from one hand up, or from one hand down."""

    pattern: str
    """Its group is the hand."""
    goes_up: bool
    gap: int
    """1 if the hand itself is left out, as in "over 16"."""


_OPEN_RUNS = (
    _OpenRun(r"(.+?) ?(?:\+|(?:or|and|&) (?:more|higher|above|over|up|greater|better))", True, 0),
    _OpenRun(r"(?:>=|=>|≥|at least) ?(.+)", True, 0),
    _OpenRun(r"(?:>|over|above|more than) ?(.+)", True, 1),
    _OpenRun(r"(.+?) ?(?:-|(?:or|and|&) (?:less|lower|below|under|fewer))", False, 0),
    _OpenRun(r"(?:<=|=<|≤|up to|at most) ?(.+)", False, 0),
    _OpenRun(r"(?:<|under|below|less than) ?(.+)", False, 1),
)


class Style(NamedTuple):
    """How to take labels whose meaning depends on the others in their file."""

    bare_pairs: bool = False
    """``22`` is a pair of twos, not a bust total."""
    pairs_by_total: bool = False
    """Among pairs, ``8`` is a pair of fours."""
    soft_by_kicker: bool = False
    """Among soft hands, ``7`` is an ace and a seven."""
    hard_cards: bool = False
    """``10,6`` is hard 16. A look-up may not say that, since it would affect every 16."""


ANY_STYLE = Style(bare_pairs=True, hard_cards=True)
"""For asking whether text could be a label, before the file's own style is known."""


def style_of(labels: Iterable[tuple[str, Kind | None]]) -> Style:
    """Find the style of a file from its labels, each with the kind of its section."""
    named = {_split_kind(_plain(label), kind) for label, kind in labels}
    texts = {text for text, _ in named}
    pairs = {text for text, kind in named if kind == "pair"}
    soft_numbers = {text for text, kind in named if kind == "soft" and text.isdecimal()}
    return Style(
        soft_by_kicker="7" in soft_numbers and soft_numbers <= {str(card) for card in range(2, 11)},
        bare_pairs={"66", "77", "88"} <= texts,
        pairs_by_total={"14", "16", "18"} <= pairs and not {"3", "7", "9"} & pairs,
        hard_cards=True,
    )


@lru_cache(maxsize=1024)
def could_be_hand(text: str) -> bool:
    """Whether text is a label in some section of some file."""
    styles = (ANY_STYLE, Style(pairs_by_total=True))
    return any(read_rows(text, kind, style) for kind in (None, "pair") for style in styles)


@lru_cache(maxsize=1024)
def read_rows(label: str, kind: Kind | None = None, style: Style | None = None) -> tuple[Row, ...]:
    """Return the rows named by a label such as "16", "soft 18", "A,7", "8 8", "17+" or "5-8"."""
    if len(label) > LONGEST_PHRASE:
        return ()
    style = style or Style()
    if glossed := re.fullmatch(r"([^()]+)\(([^()]+)\)", label.strip()):
        return _glossed(glossed[1], glossed[2], kind, style)
    text, kind = _split_kind(_plain(label), kind)
    # "5-8" is four totals before it is two cards.
    return (
        _run_of_totals(text, kind)
        or _one_hand(text, kind, style)
        or _open_run(text, kind, style)
        or _run_of_hands(text, kind, style)
        or _several_hands(text, kind, style)
    )


def _plain(label: str) -> str:
    """Return a label in lower case, without brackets or quotes, and with each card as its index."""
    text = re.sub(r"[()\[\]'\u2019\":]|\bplayer\b", "", label.lower().replace("_", " "))
    text = re.sub("[–—−]", "-", " ".join(text.split()))
    text = _CARD_NAME.sub(lambda name: CARD_NAMES[name[1]] + ("s" if name[2] else ""), text)
    return without_decimals(text)


def _split_kind(text: str, kind: Kind | None) -> tuple[str, Kind | None]:
    """Take a word or letter for the kind of hand out of a label."""
    named = [word for word in KIND_OF_LETTER.values() if word in text]
    if len(named) == 1:
        text = re.sub(rf"{named[0]}s?( totals?| hands?| of)?", "", text)
        return text.strip().removeprefix("-"), named[0]
    if lettered := _LETTER_FIRST.fullmatch(text):
        letter, hand = lettered.groups()
        # A run may repeat the letter, as "h13-h16" does.
        return re.sub(rf"\b{letter}(?=\d)", "", hand), KIND_OF_LETTER[letter]
    if _LETTER_LAST.fullmatch(text):
        return text[:-1].strip(), KIND_OF_LETTER[text[-1]]
    return text, kind


def _glossed(label: str, gloss: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read "18 (soft)", or a hand that is named twice, as in "A,7 (18)"."""
    if gloss.lower() in KIND_OF_LETTER.values():
        return read_rows(f"{gloss} {label}", kind, style)
    for hand, other in ((label, gloss), (gloss, label)):
        rows = read_rows(hand, kind, style)
        if len(rows) != 1 or rows[0].kind == "hard":
            continue
        is_total = other.strip() == str(row_of_total(rows[0]).number)
        if is_total or read_rows(other, kind, style) == rows:
            return rows
    return ()


def _totals(kind: Kind | ExtraKind | None, low: int, high: int) -> tuple[Row, ...]:
    """Return the rows from one total to another, or none if that kind has no such totals."""
    if kind == "pair" or low < _LOWEST_TOTAL[kind or "hard"] or high > 21:
        return ()
    return tuple(total_row(total, kind == "soft") for total in range(low, high + 1))


def _run_of_totals(text: str, kind: Kind | None) -> tuple[Row, ...]:
    """Read "5-8" or "13 to 16"."""
    run = re.fullmatch(r"(\d\d?) ?(?:-|to|through|\.\.) ?(\d\d?)", text)
    if run is None:
        return ()
    first, last = int(run[1]), int(run[2])
    # Written downwards, or from 1, numbers that could be cards are not taken for a run.
    could_be_cards = max(first, last) <= _ACE_HIGH
    if first == last or (could_be_cards and (first > last or first == 1)):
        return ()
    return _totals(kind, min(first, last), max(first, last))


def _one_hand(text: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read a label that names a single row."""
    if kind == "pair" and style.pairs_by_total and text.isdecimal():
        return _pair_by_total(int(text))
    is_pair = kind == "pair" or text.endswith("s")
    if is_pair and (value := CARD_VALUES.get(text.removesuffix("s"))):
        return (Row("pair", value),)
    if re.fullmatch(r"\d\d?", text):
        return _bare_number(text, kind, style)
    return _two_cards(text, kind, style)


def _bare_number(text: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read a total, a pair such as "88", or the card that goes with the ace of a soft hand."""
    number = int(text)
    is_doubled_digit = number >= 22 and text[0] == text[1]
    if is_doubled_digit and (kind == "pair" or style.bare_pairs):
        return (Row("pair", int(text[0])),)
    if kind == "soft" and style.soft_by_kicker and 2 <= number <= 10:
        return (Row("soft", _ACE_HIGH + number),)
    return _totals(kind, number, number)


def _two_cards(text: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read "8,8", "A7" or "10,6"."""
    cards = _TWO_CARDS.fullmatch(text)
    if cards is None:
        return ()
    first, second = CARD_VALUES[cards[1]], CARD_VALUES[cards[2]]
    if first == second and (kind != "soft" or first != ACE):
        return (Row("pair", first),)
    if ACE in (first, second):
        could_be_run = kind != "soft" and re.fullmatch(r"1 ?- ?\d+", text)
        return () if could_be_run else (total_row(*best_total(first + second, True)),)
    could_be_totals = re.fullmatch(r"[\d -]*-[\d ]*|\d+", text)
    could_be_kickers = kind == "soft" and style.soft_by_kicker
    if style.hard_cards and kind != "pair" and not (could_be_totals or could_be_kickers):
        return (Row("hard", first + second),)
    return ()


def _pair_by_total(total: int) -> tuple[Row, ...]:
    if total in (1, 2, 11, 22):  # One ace or two, counted low or high.
        return (Row("pair", ACE),)
    return (Row("pair", total // 2),) if total % 2 == 0 and 4 <= total <= 20 else ()


def _open_run(text: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read "8 or less" or "A8+"."""
    for run in _OPEN_RUNS:
        found = re.fullmatch(run.pattern, text)
        rows = _one_hand(found[1], kind, style) if found else ()
        if not rows:
            continue
        end = rows[0]
        if run.goes_up:
            return _totals(end.kind, end.number + run.gap, 21)
        highest = end.number - run.gap
        lowest = 13 if end.kind == "soft" else min(5, highest)  # Where a chart's rows begin.
        return _totals(end.kind, lowest, highest)
    return ()


def _run_of_hands(text: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read "A2-A6" or "2,2 to 7,7"."""
    for link in re.finditer(" ?(?:-|to|through) ?", text):
        ends = _one_hand(text[: link.start()], kind, style)
        ends += _one_hand(text[link.end() :], kind, style)
        if len(ends) != 2 or ends[0].kind != ends[1].kind or ends[0].kind == "hard":
            continue
        low, high = sorted(row.number for row in ends)
        if ends[0].kind == "soft":
            return _totals("soft", low, high)
        if low != ACE:
            return tuple(Row("pair", value) for value in range(low, high + 1))
    return ()


def _several_hands(text: str, kind: Kind | None, style: Style) -> tuple[Row, ...]:
    """Read "13,14", "A2/A3" or "2,2 and 3,3"."""
    for separator in (r" (?:and|or|&) ", " ?[/;] ?", ", ", ",", " "):
        hands = [_one_hand(part, kind, style) for part in re.split(separator, text)]
        rows = tuple(row for hand in hands for row in hand)
        if len(hands) < 2 or not all(hands) or len({row.kind for row in rows}) > 1:
            continue
        # Totals must be neighbours: "4,4,8" would be the cards of one hand.
        numbers = [row.number for row in rows]
        if rows[0].kind != "hard" or numbers == list(range(numbers[0], numbers[0] + len(rows))):
            return rows
    return ()
