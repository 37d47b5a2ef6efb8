"""The combinations that one piece of range notation names, such as ``QQ+`` or ``15%``."""

from __future__ import annotations

import re
from functools import cache
from itertools import accumulate

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.cards import Rank, _notation
from deckkit.cards._notation import BLACK_JOKER, RANK_LETTERS, SUIT_LETTERS
from deckkit.errors import CardError
from deckkit.poker._ranges.starting_hands import BEST_FIRST, COMBO_INDEX, COMBOS, Kind, combos_of

EVERYTHING = ("random", "any", "all", "xx", "*", "**", "any two", "any2", "atc")
NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"

_RANK = "[2-9tjqka]"
_SHARE = re.compile(rf"(?:top ?)?(?:({NUMBER})%?-)?({NUMBER})%")
# The far end of a run may leave out its first rank, as in "A2s-5s".
_RUN = re.compile(
    rf"({_RANK})({_RANK}|x)([so]|[cdhs]{{2}}|)(?:([+-])|-({_RANK})?({_RANK})([so]|[cdhs]{{2}}|))?"
)
_TWO_CARDS = re.compile(rf"({_RANK})([cdhsw-z])({_RANK})([cdhsw-z])")
_PATTERN = re.compile(rf"({_RANK}|[*x])([cdhsw-z]?)({_RANK}|[*x])([cdhsw-z]?)")
_SUIT_LETTERS = str.maketrans(_notation.SUIT_SYMBOLS + _notation.SUIT_OUTLINES, SUIT_LETTERS * 2)


def combos(name: str) -> list[int] | None:
    """Return the combinations that a lower-case name stands for, or None if it is no name."""
    if name in EVERYTHING:
        return list(range(len(COMBOS)))
    if share := _SHARE.fullmatch(name):
        return _band(float(share[1] or 0), float(share[2]))
    return _run(name.replace("10", "t")) or _one_combo(name) or _rarer_name(name)


def _rarer_name(name: str) -> list[int] | None:
    """Read exclusions, runs of cards with their suits, and stars."""
    if "!" in name:
        kept, *removed = (combos(part) for part in name.split("!"))
        if kept is None or None in removed:
            return None
        return sorted(set(kept).difference(*filter(None, removed)))
    name = name.replace("10", "t").translate(_SUIT_LETTERS)
    return _run(_TWO_CARDS.sub(_ranks_first, name)) or _pattern(name)


def _band(one_end: float, other_end: float) -> list[int] | None:
    start, stop = sorted([one_end, other_end])
    if stop > 100:
        return None
    kinds = BEST_FIRST[_kinds_in_top(start) : _kinds_in_top(stop)]
    return [combo for kind in kinds for combo in combos_of(kind)]


@cache
def _running_sizes() -> FloatArray:
    return np.array([0, *accumulate(len(combos_of(kind)) for kind in BEST_FIRST)], np.float64)


def _kinds_in_top(percent: float) -> int:
    nearest = int(abs(_running_sizes() - percent * len(COMBOS) / 100).argmin())
    return max(nearest, percent > 0)


def _kind(first: str, second: str, suits: str) -> Kind | None:
    """Return a kind, whose ``suits`` may here be two letters: one for each card."""
    high, low = RANK_LETTERS.find(first.upper()), RANK_LETTERS.find(second.upper())
    if high < low:
        high, low, suits = low, high, suits[::-1]
    is_impossible_pair = high == low and len(set(suits)) == 1
    return None if is_impossible_pair else Kind(high, low, suits)


def _run(name: str) -> list[int] | None:
    found = _RUN.fullmatch(name)
    kinds = found and _kinds_in_run(found)
    if not kinds:
        return None
    if len(kinds[0].suits) < 2:
        return [combo for kind in kinds for combo in combos_of(kind)]
    one, other = map(SUIT_LETTERS.index, kinds[0].suits)
    return [int(COMBO_INDEX[kind.high * 4 + one, kind.low * 4 + other]) for kind in kinds]


def _kinds_in_run(found: re.Match[str]) -> list[Kind] | None:
    first, second, suits, sign, far_first, far_second, far_suits = found.groups()
    # Suits that are given at one end only hold for both, as in "KQ-T9s".
    start = _kind(first, second, suits or far_suits or "")
    if start is None:
        return None
    if second == "x":  # Any lower kicker.
        is_alone = not sign and not far_second
        return [start._replace(low=low) for low in range(start.high)] if is_alone else None
    if far_second:
        end = _kind(far_first or first, far_second, far_suits or suits)
        is_clear = far_first or first not in (second, far_second)
        return _between(start, end) if end and is_clear else None
    if not sign:
        return [start]
    if start.high == start.low:
        last = Rank.ACE if sign == "+" else 0
        return _between(start, Kind(last, last, start.suits))
    if sign == "-" and start.high == start.low + 1:  # Programs differ on which card goes down.
        return None
    return _between(start, start._replace(low=start.high - 1 if sign == "+" else 0))


def _between(one: Kind, other: Kind) -> list[Kind] | None:
    start, end = sorted([one, other])
    if end.suits != start.suits:
        return None
    if end.high - end.low == start.high - start.low:
        return [
            Kind(start.high + up, start.low + up, start.suits)
            for up in range(end.high - start.high + 1)
        ]
    if start.high == end.high != end.low:
        return [start._replace(low=low) for low in range(start.low, end.low + 1)]
    return None


def _one_combo(name: str) -> list[int] | None:
    try:
        codes = _notation.read(name)
    except CardError:
        return None
    if len(set(codes)) == len(codes) == 2 and max(codes) < BLACK_JOKER:
        return [int(COMBO_INDEX[codes[0], codes[1]])]
    return None


def _ranks_first(cards: re.Match[str]) -> str:
    """Turn ``AhTh`` into ``AThh``, and with letters for any suit, ``AxTx`` into ``ATs``."""
    first, first_suit, second, second_suit = cards.groups()
    if first_suit in SUIT_LETTERS or second_suit in SUIT_LETTERS:
        return first + second + first_suit + second_suit
    if first_suit == second_suit:
        return first + second + "s"
    return first + second + ("" if first == second else "o")


def _pattern(name: str) -> list[int] | None:
    """Read two cards of which at least one may have any rank: ``A*``, ``Ah*`` or ``*h*h``."""
    found = _PATTERN.fullmatch(name)
    if not found:
        return None
    ranks, suits = (found[1], found[3]), (found[2], found[4])
    # "x" is a rank only beside named suits, as in "AhXh".
    has_any_rank = "*" in ranks or ("x" in ranks and all(s and s in SUIT_LETTERS for s in suits))
    # "A*s" is any suited ace to most people, but an ace and a spade to ProPokerTools.
    is_unclear = not all(suits) and any(
        suit and rank == "*" for rank, suit in zip(ranks, suits, strict=True)
    )
    if not has_any_rank or is_unclear:
        return None
    fits = np.ones((52, 52), np.bool_)
    card_ranks, card_suits = np.divmod(np.arange(52), 4)
    for by_card, rank, suit in zip((fits, fits.T), ranks, suits, strict=True):
        if rank not in "*x":
            by_card[card_ranks != RANK_LETTERS.index(rank.upper())] = False
        if suit and suit in SUIT_LETTERS:
            by_card[card_suits != SUIT_LETTERS.index(suit)] = False
    if all(suit not in SUIT_LETTERS for suit in suits):  # Like letters are like suits.
        fits &= (card_suits[:, None] == card_suits) == (suits[0] == suits[1])
    np.fill_diagonal(fits, False)
    return sorted(set(COMBO_INDEX[fits].tolist())) or None
