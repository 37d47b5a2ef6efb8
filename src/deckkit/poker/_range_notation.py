"""Hand ranges to and from text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, groupby

import numpy as np

from deckkit import _notation
from deckkit._checks import check_length, quote
from deckkit._notation import BLACK_JOKER, RANK_LETTERS
from deckkit.arrays import FloatArray
from deckkit.cards import Rank
from deckkit.errors import CardError
from deckkit.poker._starting_hands import BEST_FIRST, COMBO_INDEX, COMBOS, Kind, combos_of

EVERYTHING = ("random", "any", "all", "xx", "*")
_LONGEST_TEXT, _LONGEST_PIECE = 100_000, 100
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e-\d+)?"
_KIND = r"([2-9tjqka])([2-9tjqkax])([so]?)"


def read(text: str) -> FloatArray:
    """Return each combination's weight. Where pieces overlap, the later one holds."""
    check_length("a range", text, _LONGEST_TEXT, CardError)
    tidy = re.sub("[–—−]", "-", " ".join(text.replace("\ufeff", "").split()))
    tidy = re.sub(r" ?([-:@]) ?", r"\1", re.sub(r" ([+%])", r"\1", tidy))
    weights = np.zeros(len(COMBOS))
    for piece in re.findall(r"(?i)(?:top )?[^\s,;{}]+", tidy):
        check_length("a piece of a range", piece, _LONGEST_PIECE, CardError)
        body, *weight = re.split("(?=[:@])", piece.lower(), maxsplit=1)
        combos = _combos(body.removeprefix("top ") if body.endswith("%") else body)
        if combos is None:
            raise CardError(
                f"cannot read {quote(piece)} in a range: write pieces like 'QQ+', 'A5s-A2s', "
                "'AhKh', 'KQo:0.5' or '15%'"
            )
        weights[combos] = _weight(piece, *weight) if weight else 1
    return weights


def _weight(piece: str, text: str) -> float:
    found = re.fullmatch(rf"([:@])({_NUMBER})(%?)", text)
    weight = float(found[2]) / (100 if found[1] == "@" or found[3] else 1) if found else -1
    if not 0 <= weight <= 1:
        raise CardError(f"the weight in {quote(piece)} must be from :0 to :1, or from @0 to @100")
    return weight


def _combos(body: str) -> list[int] | None:
    if body in EVERYTHING:
        return list(range(len(COMBOS)))
    if share := re.fullmatch(rf"(?:({_NUMBER})%?-)?({_NUMBER})%", body):
        start, stop = sorted([float(share[1] or 0), float(share[2])])
        kinds = (
            list(BEST_FIRST[_kinds_in_top(start) : _kinds_in_top(stop)]) if stop <= 100 else None
        )
    elif run := re.fullmatch(rf"{_KIND}(?:(\+)|-{_KIND})?", body.replace("10", "t")):
        kinds = _run(run)
    else:
        return _one_combo(body)
    return None if kinds is None else [combo for kind in kinds for combo in combos_of(kind)]


@cache
def _running_sizes() -> FloatArray:
    return np.array([0, *accumulate(len(combos_of(kind)) for kind in BEST_FIRST)], np.float64)


def _kinds_in_top(percent: float) -> int:
    nearest = int(abs(_running_sizes() - percent * len(COMBOS) / 100).argmin())
    return max(nearest, percent > 0)


def _kind(first: str, second: str, suits: str) -> Kind | None:
    ranks = sorted((RANK_LETTERS.find(letter.upper()) for letter in (first, second)), reverse=True)
    return None if ranks[0] == ranks[1] and suits else Kind(ranks[0], ranks[1], suits)


def _run(found: re.Match[str]) -> list[Kind] | None:
    start = _kind(found[1], found[2], found[3])
    if start is None or (start.low < 0 and (found[4] or found[5] or not start.high)):
        return None
    if start.low < 0:  # "Axs" is any lower kicker.
        return [start._replace(low=low) for low in range(start.high)]
    end: Kind | None = start
    if found[4]:
        end = (
            Kind(Rank.ACE, Rank.ACE, "")
            if start.high == start.low
            else start._replace(low=start.high - 1)
        )
    elif found[5]:
        end = _kind(found[5], found[6], found[7])
    if end is None or end.low < 0 or end.suits != start.suits:
        return None
    start, end = sorted([start, end])
    if end.high - end.low == start.high - start.low:
        return [
            Kind(start.high + up, start.low + up, start.suits)
            for up in range(end.high - start.high + 1)
        ]
    if start.high == end.high != end.low:
        return [start._replace(low=low) for low in range(start.low, end.low + 1)]
    return None


def _one_combo(body: str) -> list[int] | None:
    try:
        codes = _notation.read(body)
    except CardError:
        return None
    if len(set(codes)) == len(codes) == 2 and max(codes) < BLACK_JOKER:
        return [int(COMBO_INDEX[codes[0], codes[1]])]
    return None


def write(weights: FloatArray) -> str:
    return ",".join(
        piece + ("" if weight == 1 else f":{weight!r}")
        for weight in sorted(set(weights.tolist()) - {0}, reverse=True)
        for piece in _pieces(set((weights == weight).nonzero()[0].tolist()))
    )


def _pieces(combos: set[int]) -> Iterator[str]:
    if len(combos) == len(COMBOS):
        yield EVERYTHING[0]
        return
    loose = set(combos)

    def runs(line: list[Kind]) -> Iterator[str]:
        """``line`` goes down from the kind that a plus sign reaches."""
        for is_whole, group in groupby(line, lambda kind: combos.issuperset(combos_of(kind))):
            if is_whole:
                kinds = list(group)
                loose.difference_update(*map(combos_of, kinds))
                top, bottom = kinds[0], kinds[-1]
                yield (
                    f"{top}"
                    if top == bottom
                    else f"{bottom}+"
                    if top == line[0]
                    else f"{top}-{bottom}"
                )

    yield from runs([Kind(rank, rank, "") for rank in reversed(range(len(Rank)))])
    for high in reversed(range(1, len(Rank))):
        suited, offsuit = (
            list(runs([Kind(high, low, suits) for low in reversed(range(high))])) for suits in "so"
        )
        both = [piece for piece in suited if piece.replace("s", "o") in offsuit]
        yield from (piece.replace("s", "") if piece in both else piece for piece in suited)
        yield from (piece for piece in offsuit if piece.replace("o", "s") not in both)
    yield from (_notation.write(COMBOS[combo]).replace(" ", "") for combo in sorted(loose))
