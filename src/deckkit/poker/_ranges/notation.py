"""Reading a range from text: cutting it into pieces, and finding the weight of each.

Programs write weights in three ways, and all are read::

    AQs:0.5  AQs@50  AQs:50%    a *suffix*, for one piece
    [50]AQs,JJ[/50]             a *tag*, for the pieces up to its closing tag
    50: AQs, JJ                 a *heading*, for the pieces up to the next heading or "}"

The text is first tidied, so that spaces are left only between pieces. It is then cut into
*tokens*, each of which is a tag or a piece, and these are read in order. Text that people and
programs write with two meanings is refused.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deckkit._support.checks import check_length, quote
from deckkit.arrays import FloatArray
from deckkit.errors import CardError
from deckkit.poker._ranges import pieces
from deckkit.poker._ranges.pieces import EVERYTHING, NUMBER
from deckkit.poker._ranges.starting_hands import COMBOS

_LONGEST_TEXT = 100_000
_LONGEST_PIECE = 100

# Typeset dashes, invisible characters and East Asian commas, which come with pasted text.
_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufeff\u200b", "")
    | dict.fromkeys("\uff0c\u3001", ",")
)
_IN_BRACKETS = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_IN_QUOTES = re.compile(r"(['\"])([^'\"]*)\1")
# A space beside a sign that belongs to its piece, as in "A2s - A5s" or "QQ : .5". The plus of
# "JJ + AK" may mean "and", and is left by itself.
_SPACE_TO_DROP = re.compile(r" (?=[-:@%!]|\+(?! [^,;}]))|(?<=[-:@!]) ")
# "AK suited" and "KQ off", of which only the first letter is kept.
_SUIT_WORD = re.compile(r"(?i)(?<=[2-9tjqkax0])[ -]?(?:(s)uited|(o)ff(?:-?suit(?:ed)?)?)\b")
_CARD = r"(?:10|[2-9tjqka])[cdhs♣♦♥♠♧♢♡♤]"
# The space in "Ah Kh", where those two cards are all that stands between two separators.
_SPACED_CARDS = re.compile(rf"(?i)((?:^|[,;:{{\]'\"]) ?{_CARD}) (?={_CARD} ?(?:$|[,;:@}}\['\"]))")

# Its groups are the slash of a closing tag, the number (which "[/]" leaves out) and a percent sign.
_TAG = r"\[(/?)(\d{1,20}(?:[.,]\d{0,20})?|\.\d{1,20}|(?<=/))(%?)\]"
# A piece runs up to a separator or a tag. Only "top 15%" and "any two" have a space inside.
_PIECE = rf"(?:top |any (?=two))?(?:[^\s,;{{}}\[]++|(?!{_TAG})\[)+"
_TOKEN = re.compile(rf"(?i){_TAG}|(?P<piece>{_PIECE})")
_SUFFIX = re.compile(rf"(?P<mark>[:@])(?P<number>{NUMBER})(?P<percent_sign>%?)")
_HEADING = re.compile(rf"(?P<number>{NUMBER})(?P<percent_sign>%?):(?P<rest>.*)")
_BARE_NUMBER = re.compile(rf"{NUMBER}%?")

_PAIRS_AND_CONNECTORS = "|".join([*(digit * 2 for digit in "23456789"), "54|65|76|87|98"])
_DECIMAL_COMMA = re.compile(
    r"(?:.*[:@-])?\d+,(?:\d[%:].*|\d|\d{3})"  # One digit or three, which are no hand.
    r"|.*[:@]0,\d+%?"  # AQs:0,75
    rf"|.*@(\d\d?),(?:\1|(?!{_PAIRS_AND_CONNECTORS})\d\d%?)"  # AQs@12,75, but not TT@50,99
)
_WEIGHTS_THAT_SPELL_HANDS = ("25", "35", "45", "75", "85", "95")
_CONNECTORS = "|".join(f"{low}{high}|{high}{low}" for low, high in pairwise("23456789tjqk"))
_CONNECTOR_AND_UP = re.compile(rf"({_CONNECTORS})([so]?)\+")


class _Group(NamedTuple):
    """Pieces that share a weight: between ``[25]`` and ``[/25]``, or after ``25:``."""

    opening: str
    percent: float
    has_braces: bool

    @property
    def is_tag(self) -> bool:
        return self.opening.startswith("[")


class _Piece(NamedTuple):
    gap: str
    """The separators before it."""
    text: str
    name: str
    """The hands, in lower case."""
    has_weight: bool
    weight: float
    combos: list[int]


def read(text: str) -> FloatArray:
    """Return each combination's weight. Where pieces overlap, the later one holds."""
    weights = np.zeros(len(COMBOS))
    read_into(weights, text)
    return weights


def read_into(weights: FloatArray, text: str) -> None:
    """Set the weights of the combinations that the text names."""
    check_length("a range", text, _LONGEST_TEXT, CardError)
    reader = _Reader(_tidied(text))
    reader.read()
    _check_neighbours(reader.pieces)
    if "+" in text:
        _check_connectors(reader.pieces, weights)
    for piece in reader.pieces:
        weights[piece.combos] = piece.weight


def _check_neighbours(read_pieces: list[_Piece]) -> None:
    """Refuse a piece that could be hands or a word about its neighbour, as in ``AKs 50%``."""
    # Two plain percentages make no sense as hands, since the larger holds the smaller.
    percents = [piece for piece in read_pieces if not piece.has_weight and _is_percent(piece)]
    for first, second in pairwise(read_pieces):
        if first.has_weight or second.has_weight:
            continue
        is_spaced = bool(second.gap) and not second.gap.strip(" {}")
        for word, hands in (first, second), (second, first):
            if _is_percent(word) and not _is_percent(hands) and (is_spaced or len(percents) > 1):
                other, apart = f"{hands.text}:{word.text}", f"{hands.text}, top {word.text}"
            elif word.name in _WEIGHTS_THAT_SPELL_HANDS and is_spaced and not hands.name.isdigit():
                other, apart = f"{hands.text}@{word.text}", f"{hands.text}, {word.text}"
            elif word.name in EVERYTHING and is_spaced:
                other, apart = hands.text, "random"
            else:
                continue
            raise CardError(
                f"{quote(word.text)} could describe {quote(hands.text)} or be hands of its own: "
                f"write {quote(other)} for the first, or {quote(apart)} for the second"
            )


def _is_percent(piece: _Piece) -> bool:
    return piece.name.endswith("%") and bool(_BARE_NUMBER.fullmatch(piece.name))


def _check_connectors(read_pieces: list[_Piece], weights_before: FloatArray) -> None:
    """Refuse ``76s+``, unless the range comes out the same under both of its meanings.

    Some programs raise only the lower card, and others raise both.
    """
    names = [piece.name.replace("10", "t") for piece in read_pieces]
    connectors = list(map(_CONNECTOR_AND_UP.fullmatch, names))
    if not any(connectors):
        return
    alone, raised = weights_before.copy(), weights_before.copy()
    runs = []
    for piece, found in zip(read_pieces, connectors, strict=True):
        alone[piece.combos] = raised[piece.combos] = piece.weight
        if found:
            hand = found[1].upper() + found[2]
            run = f"{hand}-AK{found[2]}"
            raised[pieces.combos(run.lower())] = piece.weight
            runs.append((hand, run))
    for hand, run in runs:
        if (alone != raised)[pieces.combos(run.lower())].any():
            raise CardError(
                f"programs differ on '{hand}+': write '{hand}' for that hand alone, or '{run}' for "
                "the higher connectors too"
            )


def _tidied(text: str) -> str:
    """Leave spaces only between pieces, and take off whatever wraps the whole text."""
    tidy = " ".join((text if text.isascii() else text.translate(_PLAIN_SIGNS)).split())
    if quoted := _IN_QUOTES.fullmatch(tidy):
        tidy = quoted[2]
    if (bracketed := _IN_BRACKETS.fullmatch(tidy)) and not re.fullmatch(_TAG, tidy):
        tidy = bracketed[1]
    if " " in tidy:
        tidy = _SPACED_CARDS.sub(r"\1", _SPACE_TO_DROP.sub("", tidy))
    if "suited" in tidy.lower() or "off" in tidy.lower():
        tidy = _SUIT_WORD.sub(r"\1\2", tidy)
    return tidy


class _Reader:
    """Turns a tidied text into pieces, keeping track of the tag or heading that is in force."""

    def __init__(self, text: str) -> None:
        self.pieces: list[_Piece] = []
        self._bare_percents: dict[str, float] = {}
        """The weights that are out of 100 with no percent sign, by how they were written."""
        self._carried_over: tuple[str, str] | None = None
        """A heading without braces, and a piece that does not stand right after it."""
        self._has_full_heading = False
        self._text = text
        self._tokens = list(_TOKEN.finditer(text))
        self._group: _Group | None = None

    def read(self) -> None:
        for token in self._tokens:
            check_length("a piece of a range", token[0], _LONGEST_PIECE, CardError)
        for first, second in pairwise(self._tokens):
            if second[0][0].isdigit() and first[0][-1].isdigit():
                _check_not_one_number(self._text[first.start() : second.end()])
        previous_end = 0
        for token in self._tokens:
            gap = self._text[previous_end : token.start()]
            previous_end = token.end()
            if self._group and not self._group.is_tag and "}" in gap:
                self._group = None
            if token["piece"] is None:
                self._read_tag(token)
            else:
                self._read_piece(token, gap)
        if self._group and self._group.is_tag:
            opening = self._group.opening
            raise CardError(f"{quote(opening)} in a range is never closed: add '[/{opening[1:]}'")
        self._check_weights_are_plain()

    def _check_weights_are_plain(self) -> None:
        """Refuse ``JJ@0.5`` and ``50: JJ, AK``, unless another weight shows how they are meant."""
        if 0 < max(self._bare_percents.values(), default=0) <= 1:
            text, number = max(self._bare_percents.items(), key=lambda item: item[1])
            raise CardError(
                f"the weight in {quote(text)} could be out of 1 or out of 100: write it as "
                f"{number * 100:g}% or as {number:g}%"
            )
        # If "100:" is used, full weights are marked, so an unmarked piece follows its heading.
        if self._carried_over and not self._has_full_heading:
            heading, text = self._carried_over
            raise CardError(
                f"{quote(text)} could have the weight {quote(heading)} or be in full: put the "
                f"hands of that weight in braces, as in {quote(f'{heading}{{JJ,{text}}}')}, or "
                f"write {quote(f'100:{text}')}"
            )

    def _read_tag(self, tag: re.Match[str]) -> None:
        is_closing, number, percent_sign = tag.group(1, 2, 3)
        number = number.replace(",", ".")
        open_tag = self._group if self._group and self._group.is_tag else None
        if is_closing and open_tag and (not number or float(number) == open_tag.percent):
            self._group = None
        elif open_tag:
            raise CardError(
                f"{quote(open_tag.opening)} in a range must be closed before {quote(tag[0])}"
            )
        elif is_closing:
            raise CardError(f"{quote(tag[0])} in a range closes a weight that was not opened")
        else:
            self._open_group(tag[0], float(number), has_sign=bool(percent_sign), has_braces=True)

    def _open_group(
        self, opening: str, percent: float, *, has_sign: bool, has_braces: bool
    ) -> None:
        if percent > 100:
            raise CardError(f"the weight {quote(opening)} in a range must be from 0 to 100")
        if not has_sign:
            self._bare_percents[opening] = percent
        self._group = _Group(opening, percent, has_braces)

    def _read_piece(self, token: re.Match[str], gap: str) -> None:
        text = token[0]
        heading = self._heading(token) if ":" in text else None
        if heading:
            if self._group and self._group.is_tag:
                raise self._two_weights(text)
            text = heading["rest"]
            self._open_group(
                token[0].removesuffix(text),
                float(heading["number"]),
                has_sign=bool(heading["percent_sign"]),
                has_braces="{" in gap or not text,
            )
            self._has_full_heading |= float(heading["number"]) == 100
            if not text:
                return
        name, suffix = _name_and_suffix(text)
        combos = pieces.combos(name)
        if combos is None and not suffix:
            combos = _joined_by_slashes(name)
        if combos is None:
            raise _unreadable(token[0])
        if self._group is None:
            weight = self._own_weight(text, suffix)
        elif suffix:
            raise self._two_weights(text)
        else:
            weight = self._group.percent / 100
            if not heading and not self._group.has_braces:
                self._carried_over = self._carried_over or (self._group.opening, text)
        self.pieces.append(_Piece(gap, text, name, bool(suffix or self._group), weight, combos))

    def _heading(self, token: re.Match[str]) -> re.Match[str] | None:
        """Match a weight that comes before its hands, as in ``75:AQs``."""
        found = _HEADING.fullmatch(token[0])
        if not found:
            return None
        before_colon, _, after_colon = token[0].partition(":")
        if not after_colon:
            return found if self._text.startswith("{", token.end()) else None
        # "75:0.5" and "99:75" weigh a hand, but "75:99" after another heading is one too.
        if pieces.combos(before_colon) and _BARE_NUMBER.fullmatch(after_colon.lower()):
            is_hand = len(after_colon) == 2 and set(after_colon) <= set("23456789")
            return found if is_hand and self._group else None
        name, _ = _name_and_suffix(after_colon)
        return found if pieces.combos(name) is not None else None

    def _own_weight(self, text: str, suffix: str) -> float:
        """Return the weight that a suffix gives: out of 1 after a colon, or out of 100 after @."""
        if not suffix:
            return 1
        if found := _SUFFIX.fullmatch(suffix):
            weight = float(found["number"])
            if found["percent_sign"]:
                weight /= 100
            elif found["mark"] == "@":
                self._bare_percents[text] = weight
                weight /= 100
            if weight <= 1:
                return weight
        raise CardError(f"the weight in {quote(text)} must be from :0 to :1, or from @0 to @100")

    def _two_weights(self, text: str) -> CardError:
        opening = self._group.opening if self._group else ""
        return CardError(f"{quote(text)} has a weight of its own and that of {quote(opening)}")


def _check_not_one_number(two_pieces: str) -> None:
    if _DECIMAL_COMMA.fullmatch(two_pieces):
        raise CardError(
            f"{quote(two_pieces)} could have a decimal comma, but commas part the pieces of a "
            f"range: write {quote(two_pieces.replace(',', '.'))} for one number, or put a space "
            "after the comma for two pieces"
        )


def _unreadable(piece: str) -> CardError:
    if piece == "+":
        advice = "write 'JJ+,AK' for the higher pairs too, or 'JJ,AK' for those two alone"
    elif _BARE_NUMBER.fullmatch(piece.strip("()").lower()):
        advice = "if it is a weight, join it to its hands, as in 'KQo:0.5' or 'KQo:50%'"
    else:
        advice = "write pieces like 'QQ+', 'A5s-A2s', 'AhKh', 'KQo:0.5' or '15%'"
    return CardError(f"cannot read {quote(piece)} in a range: {advice}")


def _name_and_suffix(piece: str) -> tuple[str, str]:
    """Split ``AKs:0.5`` into ``aks`` and ``:0.5``, without any quotation marks."""
    lower = piece.lower()
    name = lower.partition(":")[0].partition("@")[0]
    return name.strip("'\""), lower[len(name) :].rstrip("'\"")


def _joined_by_slashes(name: str) -> list[int] | None:
    """Read ``AA/KK``, but not ``AKs/25`` or ``AK/AQs``, which have other meanings."""
    parts = re.split("[/|]", name)
    named = [pieces.combos(part) for part in parts]
    may_have_weight = any(re.fullmatch(r"(\d)(?!\1)\d|.*%", part) for part in parts)
    has_unpaired_ranks = any(re.fullmatch(r"(\w)(?!\1)\w", part) for part in parts[:-1])
    may_share_suits = has_unpaired_ranks and parts[-1].endswith(("s", "o"))
    if None in named or may_have_weight or may_share_suits:
        return None
    return [combo for combos in named if combos for combo in combos]
