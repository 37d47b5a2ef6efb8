"""Range text that can be read, but probably not as its author meant it.

Such text keeps its meaning. Each finder here yields warnings for one sort of doubt, and every
warning says how to write either meaning.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from deckkit._support.checks import quote
from deckkit.arrays import FloatArray
from deckkit.poker._ranges.pieces import EVERYTHING, NUMBER, combos

_DECIMAL_COMMA = re.compile(
    r"[^,]*[:@]\d{0,3},\d+%?"  # AKs:0,5
    r"|[^,]*:0, \d+"  # AKs:0, 5
    r"|(?:\d+%?-)?\d+,\d+%"  # 12,5%
)
_TOP_PERCENT = re.compile(rf"{NUMBER}%")
_CONNECTOR_AND_UP = re.compile(r"(?:32|43|54|65|76|87|98|(?:t|10)9|j(?:t|10)|qj|kq)([so]?)\+")
_SPACED_PLUS = re.compile(r"(?<![^\s,;])([^\s,;]{1,20}) \+ ([^\s,;]{1,20})")
_PAIRS_AND_CONNECTORS = {digit * 2 for digit in "23456789"} | {"54", "65", "76", "87", "98"}
_WEIGHTS_THAT_ARE_HANDS = ("25", "75")


class Piece(NamedTuple):
    """One piece of a range, as it was written and as it was read."""

    text: str
    gap: str
    """The separators before it."""
    name: str
    """The hands, in lower case."""
    suffix: str
    """A weight of its own, such as ``:0.5``."""
    group: str
    """What gave it a shared weight, such as ``[25]`` or ``25:``."""
    has_heading: bool
    """Whether a weight such as ``25:`` stands right before it."""
    combos: list[int]
    weight: float


def has_decimal_comma(two_pieces: str) -> bool:
    """Whether two pieces and the gap between them look like one weight or percentage."""
    return bool(_DECIMAL_COMMA.fullmatch(two_pieces))


def find(
    text: str,
    pieces: Sequence[Piece],
    bare_percents: Sequence[tuple[str, float]],
    weights: FloatArray,
) -> list[str]:
    """Return a warning for the first doubt of each sort."""
    # Most ranges are short and plain, so a finder runs only if it could find something.
    finders = []
    if bare_percents:
        finders.append(_fractions_as_percents(bare_percents))
    if "+" in text:
        finders += [_connectors_and_up(pieces, weights), _plus_between_hands(text)]
    if len(pieces) > 1:
        finders += [_decimal_commas(pieces), _detached_weights(pieces), _long_headings(pieces)]
    first_doubts = [next(finder, None) for finder in finders]
    return [doubt for doubt in first_doubts if doubt is not None]


def _fractions_as_percents(percents: Sequence[tuple[str, float]]) -> Iterator[str]:
    """Find a weight such as ``JJ@0.5``, which is out of 100 but looks as if it were out of 1."""
    # One weight above 1 shows that the author counts out of 100.
    if max(percent for _, percent in percents) > 1:
        return
    for text, percent in percents:
        if not percent:
            continue
        if "@" in text:
            before, after = text.partition("@")[0] + "@", ""
        elif text.startswith("["):
            before, after = "[", "]"
        else:
            before, after = "", ":"
        yield (
            f"the weight in {quote(text)} is out of 100, so it is read as {percent:g}%: write "
            f"{quote(f'{before}{percent * 100:g}{after}')} for a weight of {percent:g}, or "
            f"{quote(f'{before}{percent:g}%{after}')} to keep it"
        )


def _connectors_and_up(pieces: Sequence[Piece], weights: FloatArray) -> Iterator[str]:
    """Find a piece such as ``76s+``, unless the range holds the higher connectors anyway."""
    for piece in pieces:
        if found := _CONNECTOR_AND_UP.fullmatch(piece.name):
            hand = piece.text[: len(piece.name) - 1]
            run = f"{hand}-AK{found[1]}"
            if piece.weight and not weights[combos(run.lower())].all():
                yield (
                    f"{quote(hand + '+')} is read as {hand} alone, since a plus raises only the "
                    f"lower card: write {quote(run)} for the higher connectors too, or "
                    f"{quote(hand)} to keep it"
                )


def _plus_between_hands(text: str) -> Iterator[str]:
    """Find ``JJ + AK``, in which the plus may mean "and"."""
    found = _SPACED_PLUS.search(text) if " + " in text else None
    if found:
        first, second = found.groups()
        yield (
            f"{quote(found[0])} is read as {quote(f'{first}+,{second}')}: write that to keep it, "
            f"or {quote(f'{first},{second}')} for those two alone"
        )


def _decimal_commas(pieces: Sequence[Piece]) -> Iterator[str]:
    """Find a comma between digits, as in ``KQs:0,25`` or ``33,3: JJ``."""
    for first, second in pairwise(pieces):
        if second.gap != ",":
            continue
        if second.has_heading and first.text.isdigit() and len(second.group) == len("5:"):
            yield (
                f"{quote(f'{first.text},{second.group}')} is read as the hands {first.text} and "
                f"then a weight: write {quote(f'{first.text}.{second.group}')} if that is a "
                "decimal comma, or put a space after it to keep them apart"
            )
        elif second.name[0].isdigit() and _may_be_one_number(first, second):
            yield (
                f"{quote(f'{first.text},{second.text}')} is read as two pieces, "
                f"{quote(first.text)} and the hands {quote(second.text)}: write "
                f"{quote(f'{first.text}.{second.text}')} if that is a decimal comma, or put a "
                "space after it to keep them apart"
            )


def _may_be_one_number(first: Piece, second: Piece) -> bool:
    if not has_decimal_comma(f"{first.text},{second.text}"):
        return False
    if not first.suffix:  # "22,5%", but not "22,15%".
        return first.name.isdigit() and len(second.name) == len("5%")
    before_comma = first.suffix[1:]
    if int(before_comma) == 0:
        return True
    # "AA:1,75" and "AA@100,75" would be too heavy, and in "TT@50,99" the 99 is a likely hand.
    is_likely_hand = second.name in _PAIRS_AND_CONNECTORS and second.name != before_comma
    return first.suffix[0] == "@" and int(before_comma) < 100 and not is_likely_hand


def _detached_weights(pieces: Sequence[Piece]) -> Iterator[str]:
    """Find a percentage, or a word for every hand, that seems to describe its neighbour."""
    # Two plain percentages make no sense as hands, since the larger holds the smaller.
    has_several_percents = len(list(filter(_is_top_percent, pieces))) > 1
    for first, second in pairwise(pieces):
        is_spaced = bool(second.gap) and not second.gap.strip(" {}")
        may_belong_together = is_spaced or has_several_percents
        if not (may_belong_together and _has_no_weight(first) and _has_no_weight(second)):
            continue
        if _is_top_percent(first) != _is_top_percent(second):
            share, hands = (first, second) if _is_top_percent(first) else (second, first)
            yield (
                f"{quote(share.text)} beside {quote(hands.text)} is read as the best {share.text} "
                f"of all hands: write {quote(f'{hands.text}:{share.text}')} for a weight, or "
                f"{quote(f'{hands.text}, top {share.text}')} to keep it"
            )
        elif is_spaced and first.name in EVERYTHING:
            yield (
                f"{quote(first.text)} before {quote(second.text)} is read as every hand: write "
                f"{quote(second.text)} for those hands only, or 'random' alone to keep it"
            )
        elif is_spaced and second.name in _WEIGHTS_THAT_ARE_HANDS and not first.name.isdigit():
            yield (
                f"{quote(second.text)} after {quote(first.text)} is read as a hand: write "
                f"{quote(f'{first.text}@{second.text}')} for a weight, or "
                f"{quote(f'{first.text}, {second.text}')} to keep it"
            )


def _has_no_weight(piece: Piece) -> bool:
    return not piece.suffix and not piece.group


def _is_top_percent(piece: Piece) -> bool:
    if not piece.name.endswith("%"):
        return False
    return _has_no_weight(piece) and bool(_TOP_PERCENT.fullmatch(piece.name))


def _long_headings(pieces: Sequence[Piece]) -> Iterator[str]:
    """Find hands that follow ``50:JJ``, and may have been meant in full."""
    # An author who writes "100:" does not leave full weights unmarked.
    if any(piece.has_heading and piece.weight == 1 for piece in pieces):
        return
    for first, second in pairwise(pieces):
        is_carried_over = second.group == first.group and not second.has_heading
        if first.has_heading and is_carried_over and "{" not in first.gap:
            yield (
                f"{quote(second.text)} takes the weight of the {quote(first.group)} before "
                f"it: write {quote(f'{first.group}{{{first.text},{second.text}}}')} to keep "
                f"that, or {quote(f'100:{second.text}')} for its full weight"
            )
