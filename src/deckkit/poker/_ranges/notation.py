"""Reading a range from text: cutting it into pieces, and finding the weight of each.

Programs write weights in three ways, and all are read::

    AQs:0.5  AQs@50  AQs:50%    a *suffix*, for one piece
    [50]AQs,JJ[/50]             a *tag*, for the pieces up to its closing tag
    50: AQs, JJ                 a *heading*, for the pieces up to the next heading or "}"

The text is first tidied, so that spaces are left only between pieces. It is then cut into
*tokens*, each of which is a tag or a piece, and these are read in order.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from deckkit._support.checks import check_length, quote, warn
from deckkit.arrays import FloatArray
from deckkit.errors import CardError
from deckkit.poker._ranges import doubts, pieces
from deckkit.poker._ranges.doubts import Piece
from deckkit.poker._ranges.pieces import NUMBER
from deckkit.poker._ranges.starting_hands import BEST_FIRST, COMBOS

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
# A space beside a sign that belongs to its piece, as in "A2s - A5s" or "QQ : .5".
_SPACE_TO_DROP = re.compile(r" (?=[-:@+%!])|(?<=[-:@!]) ")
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


class _Group(NamedTuple):
    """Pieces that share a weight: between ``[25]`` and ``[/25]``, or after ``25:``."""

    opening: str
    percent: float

    @property
    def is_tag(self) -> bool:
        return self.opening.startswith("[")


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
    for piece in reader.pieces:
        weights[piece.combos] = piece.weight
    for doubt in doubts.find(text, reader.pieces, reader.bare_percents, weights):
        warn(doubt)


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
        self.pieces: list[Piece] = []
        self.bare_percents: list[tuple[str, float]] = []
        """The weights that are out of 100 with no percent sign, as (text, number)."""
        self._text = text
        self._tokens = list(_TOKEN.finditer(text))
        self._group: _Group | None = None

    def read(self) -> None:
        previous_end = 0
        for index, token in enumerate(self._tokens):
            check_length("a piece of a range", token[0], _LONGEST_PIECE, CardError)
            gap = self._text[previous_end : token.start()]
            previous_end = token.end()
            if self._group and not self._group.is_tag and "}" in gap:
                self._group = None
            if token["piece"] is None:
                self._read_tag(token)
                continue
            try:
                self._read_piece(token, gap)
            except CardError as error:
                raise self._likelier_cause(index) or error from None
        if self._group and self._group.is_tag:
            opening = self._group.opening
            raise CardError(f"{quote(opening)} in a range is never closed: add '[/{opening[1:]}'")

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
            self._open_group(tag[0], float(number), has_sign=bool(percent_sign))

    def _open_group(self, opening: str, percent: float, *, has_sign: bool) -> None:
        if percent > 100:
            raise CardError(f"the weight {quote(opening)} in a range must be from 0 to 100")
        if not has_sign:
            self.bare_percents.append((opening, percent))
        self._group = _Group(opening, percent)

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
            )
            if not text:
                return
        name, suffix = _name_and_suffix(text)
        combos = pieces.combos(name)
        if combos is None and not suffix:
            combos = _joined_by_slashes(name)
        if combos is None:
            raise CardError(
                f"cannot read {quote(token[0])} in a range: write pieces like 'QQ+', 'A5s-A2s', "
                "'AhKh', 'KQo:0.5' or '15%'"
            )
        if self._group is None:
            weight, opening = self._own_weight(text, suffix), ""
        elif suffix:
            raise self._two_weights(text)
        else:
            weight, opening = self._group.percent / 100, self._group.opening
        self.pieces.append(Piece(text, gap, name, suffix, opening, bool(heading), combos, weight))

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
                self.bare_percents.append((text, weight))
                weight /= 100
            if weight <= 1:
                return weight
        raise CardError(f"the weight in {quote(text)} must be from :0 to :1, or from @0 to @100")

    def _two_weights(self, text: str) -> CardError:
        opening = self._group.opening if self._group else ""
        return CardError(f"{quote(text)} has a weight of its own and that of {quote(opening)}")

    def _likelier_cause(self, index: int) -> CardError | None:
        """Explain a piece that cannot be read by the pieces around it, where they do explain it."""
        if len(self._tokens) >= len(BEST_FIRST) and all(
            _BARE_NUMBER.fullmatch(token[0].lower()) for token in self._tokens
        ):
            return CardError(
                "this is a list of weights with no hands, whose order differs between programs: "
                "export the range as text, like 'AA,KQs:0.5'"
            )
        # Try the piece with the one before it, and then with the one after.
        for first in range(max(index - 1, 0), min(index + 1, len(self._tokens) - 1)):
            both = self._text[self._tokens[first].start() : self._tokens[first + 1].end()]
            if doubts.has_decimal_comma(both):
                return CardError(
                    f"{quote(both)} has a decimal comma, but commas part the pieces of a range: "
                    f"write {quote(both.replace(', ', ',').replace(',', '.'))}"
                )
        text = self._tokens[index][0]
        if index > 0 and _BARE_NUMBER.fullmatch(text.strip("()").lower()):
            return CardError(
                f"cannot read {quote(text)} in a range: if it is a weight, join it to its hands, "
                "as in 'KQo:0.5' or 'KQo:50%'"
            )
        return None


def _name_and_suffix(piece: str) -> tuple[str, str]:
    """Part ``AKs:0.5`` into ``aks`` and ``:0.5``, without any quotation marks."""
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
