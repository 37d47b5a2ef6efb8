"""The combinations that one piece of range notation names, such as ``QQ+`` or ``15%``.

Names come here in lower case and without their weights. Each reader returns rows of ``COMBOS``,
or None if the name is not of its form, so that the next reader can try. The forms are::

    random  15%  10%-20%                   everything, or a band of the best hands
    aks  qq+  a5s-a2s  jts-76s  k4s-  axs  a *run*: one kind, or kinds in a row
    ahkh                                   one combination
    ahqh+  aqhh+  axqx+                    a run with its suits
    a*  ah*  *h*h                          a star for any rank
    qq+!kk                                 any of these, less some others
"""

from __future__ import annotations

import re

import numpy as np

from deckkit.arrays import BoolArray
from deckkit.cards import Rank, _notation
from deckkit.cards._notation import RANK_LETTERS, SUIT_LETTERS
from deckkit.errors import CardError
from deckkit.poker._ranges.starting_hands import (
    COMBO_INDEX,
    COMBOS,
    Kind,
    best_kinds,
    combo_of,
    combos_of,
)

EVERYTHING = ("random", "any", "all", "xx", "*", "**", "any two", "any2", "atc")
NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"

_RANK = "[2-9tjqka]"
_SUITS_OF_RUN = "[so]|[cdhs]{2}|"  # Suited or offsuit, or a suit for each card, or nothing.
_SUIT = "[cdhsw-z]"  # The letters w to z stand for any suit: like letters for like suits.
_BAND = re.compile(rf"(?:top ?)?(?:(?P<start>{NUMBER})%?-)?(?P<stop>{NUMBER})%")
# The far end of a run may leave out its first rank, as in "A2s-5s".
_RUN = re.compile(
    rf"(?P<first>{_RANK})(?P<second>{_RANK}|x)(?P<suits>{_SUITS_OF_RUN})"
    r"(?:(?P<sign>[+-])"
    rf"|-(?P<far_first>{_RANK})?(?P<far_second>{_RANK})(?P<far_suits>{_SUITS_OF_RUN}))?"
)
_TWO_CARDS = re.compile(rf"({_RANK})({_SUIT})({_RANK})({_SUIT})")
_STARRED = re.compile(rf"({_RANK}|[*x])({_SUIT}?)({_RANK}|[*x])({_SUIT}?)")
_SYMBOLS_TO_LETTERS = str.maketrans(
    _notation.SUIT_SYMBOLS + _notation.SUIT_OUTLINES, SUIT_LETTERS * 2
)
_CARD_RANKS, _CARD_SUITS = np.divmod(np.arange(52), 4)


def combos(name: str) -> list[int] | None:
    """Return the combinations that a lower-case name stands for, or None if it is no name."""
    if name in EVERYTHING:
        return list(range(len(COMBOS)))
    if band := _BAND.fullmatch(name):
        return _band(float(band["start"] or 0), float(band["stop"]))
    if run := _run(name.replace("10", "t")):
        return run
    if combo := _one_combo(name):
        return combo
    if "!" in name:
        return _with_exclusions(name)
    name = name.replace("10", "t").translate(_SYMBOLS_TO_LETTERS)
    if run := _run(_TWO_CARDS.sub(_ranks_first, name)):
        return run
    return _starred(name)


def _with_exclusions(name: str) -> list[int] | None:
    """Read a name such as ``qq+!kk``, in which each part after the first is taken away."""
    parts = []
    for part in name.split("!"):
        named = combos(part)
        if named is None:
            return None
        parts.append(named)
    kept, *removed = parts
    return sorted(set(kept).difference(*removed))


def _band(one_end: float, other_end: float) -> list[int] | None:
    """Return the hands that lie between two percentages from the top."""
    start, stop = sorted([one_end, other_end])
    if stop > 100:
        return None
    kinds = best_kinds(stop)[len(best_kinds(start)) :]
    return [combo for kind in kinds for combo in combos_of(kind)]


def _kind(first: str, second: str, suits: str) -> Kind | None:
    """Return the kind with two ranks in either order, or None for a pair such as ``aas``.

    Here ``suits`` may also be two letters: one for each card.
    """
    high, low = RANK_LETTERS.find(first.upper()), RANK_LETTERS.find(second.upper())
    if high < low:
        high, low, suits = low, high, suits[::-1]
    is_impossible_pair = high == low and len(set(suits)) == 1
    return None if is_impossible_pair else Kind(high, low, suits)


def _run(name: str) -> list[int] | None:
    found = _RUN.fullmatch(name)
    kinds = _kinds_in_run(found) if found else None
    if not kinds:
        return None
    if len(kinds[0].suits) < 2:
        return [combo for kind in kinds for combo in combos_of(kind)]
    high_suit, low_suit = map(SUIT_LETTERS.index, kinds[0].suits)
    return [int(COMBO_INDEX[kind.high * 4 + high_suit, kind.low * 4 + low_suit]) for kind in kinds]


def _kinds_in_run(found: re.Match[str]) -> list[Kind] | None:
    first, second, suits, sign, far_first, far_second, far_suits = found.groups()
    # Suits that are given at one end only hold for both, as in "KQ-T9s".
    start = _kind(first, second, suits or far_suits or "")
    if start is None:
        return None
    if second == "x":  # Any lower kicker, which cannot be part of a longer run.
        if sign or far_second:
            return None
        return [start._replace(low=low) for low in range(start.high)]
    if far_second:
        if not far_first and first in (second, far_second):  # "77-5" could be pairs or kickers.
            return None
        end = _kind(far_first or first, far_second, far_suits or suits)
        return _between(start, end) if end else None
    return _open_run(start, sign) if sign else [start]


def _open_run(start: Kind, sign: str) -> list[Kind] | None:
    """Go up (``+``) or down (``-``) as far as possible: a pair as a whole, or else its kicker."""
    if start.high == start.low:
        last = Rank.ACE if sign == "+" else Rank.TWO
        return _between(start, Kind(last, last, start.suits))
    if sign == "+":
        return _between(start, start._replace(low=start.high - 1))
    if start.high == start.low + 1:  # Programs differ on which card of a connector goes down.
        return None
    return _between(start, start._replace(low=Rank.TWO))


def _between(one_end: Kind, other_end: Kind) -> list[Kind] | None:
    """List the kinds between two that have the same gap, or the same high card."""
    start, end = sorted([one_end, other_end])
    if end.suits != start.suits:
        return None
    if end.high - end.low == start.high - start.low:
        return [
            Kind(start.high + step, start.low + step, start.suits)
            for step in range(end.high - start.high + 1)
        ]
    if start.high == end.high and end.low != end.high:
        return [start._replace(low=low) for low in range(start.low, end.low + 1)]
    return None


def _one_combo(name: str) -> list[int] | None:
    try:
        combo = combo_of(_notation.read(name))
    except CardError:
        return None
    return None if combo is None else [combo]


def _ranks_first(cards: re.Match[str]) -> str:
    """Turn ``AhTh`` into ``AThh``, and with letters for any suit, ``AxTx`` into ``ATs``."""
    first, first_suit, second, second_suit = cards.groups()
    if first_suit in SUIT_LETTERS or second_suit in SUIT_LETTERS:
        return first + second + first_suit + second_suit
    if first_suit == second_suit:
        return first + second + "s"
    return first + second + ("" if first == second else "o")


def _starred(name: str) -> list[int] | None:
    """Read two cards of which at least one may have any rank: ``A*``, ``Ah*`` or ``*h*h``."""
    found = _STARRED.fullmatch(name)
    if not found:
        return None
    ranks, suits = (found[1], found[3]), (found[2], found[4])
    has_named_suits = all(suit and suit in SUIT_LETTERS for suit in suits)
    # "x" is a rank only beside named suits, as in "AhXh".
    has_any_rank = "*" in ranks or ("x" in ranks and has_named_suits)
    # "A*s" is any suited ace to most people, but an ace and a spade to ProPokerTools.
    is_unclear = not all(suits) and any(
        suit and rank == "*" for rank, suit in zip(ranks, suits, strict=True)
    )
    if not has_any_rank or is_unclear:
        return None
    first_fits, second_fits = map(_cards_that_fit, ranks, suits)
    fits = first_fits[:, None] & second_fits  # By the codes of the two cards.
    if all(suit and suit not in SUIT_LETTERS for suit in suits):  # Like letters are like suits.
        is_suited = _CARD_SUITS[:, None] == _CARD_SUITS
        fits &= is_suited if suits[0] == suits[1] else ~is_suited
    np.fill_diagonal(fits, False)
    return sorted(set(COMBO_INDEX[fits].tolist())) if fits.any() else None


def _cards_that_fit(rank: str, suit: str) -> BoolArray:
    """Mark, by code, the cards of a rank and a suit, either of which may be left open."""
    fits = np.ones(len(_CARD_RANKS), np.bool_)
    if rank not in "*x":
        fits[np.not_equal(_CARD_RANKS, RANK_LETTERS.index(rank.upper()))] = False
    if suit and suit in SUIT_LETTERS:
        fits[np.not_equal(_CARD_SUITS, SUIT_LETTERS.index(suit))] = False
    return fits
