"""The hands that a side bet can pay for, and the usual pay tables.

Each *line* is a test of a deal. The tests work on arrays, so the same few lines decide both one
deal at a table and all the deals that the odds are counted over.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deckkit.arrays import BoolArray, IntArray
from deckkit.blackjack._house.rulings import ACE, IS_RED_SUIT, TEN, VALUE_OF_RANK
from deckkit.cards import Card, Rank, Suit

_SUITS = len(Suit)
_VALUE_OF_RANK = np.array(VALUE_OF_RANK)
_IS_RED_SUIT = np.array(IS_RED_SUIT)
_QUEEN_OF_HEARTS = Card("Qh").code


class Deal(NamedTuple):
    """What side bets look at: the codes of a player's first two cards and of the upcard."""

    first: IntArray
    second: IntArray
    upcard: IntArray
    dealer_blackjack: BoolArray


def _values(codes: IntArray) -> IntArray:
    values: IntArray = _VALUE_OF_RANK[codes // _SUITS]
    return values


def _equal(numbers: IntArray, others: IntArray | int) -> BoolArray:
    are_equal: BoolArray = numbers == others
    return are_equal


def _same_rank(codes: IntArray, others: IntArray) -> BoolArray:
    return _equal(codes // _SUITS, others // _SUITS)


def _same_suit(codes: IntArray, others: IntArray) -> BoolArray:
    return _equal(codes % _SUITS, others % _SUITS)


def _pair(deal: Deal) -> BoolArray:
    return _same_rank(deal.first, deal.second)


def _suited(deal: Deal) -> BoolArray:
    return _same_suit(deal.first, deal.second)


def _one_color(deal: Deal) -> BoolArray:
    return _equal(_IS_RED_SUIT[deal.first % _SUITS], _IS_RED_SUIT[deal.second % _SUITS])


def _hard_total(deal: Deal) -> IntArray:
    return _values(deal.first) + _values(deal.second)


def _makes(deal: Deal, total: int) -> BoolArray:
    """Whether the two cards make a total of 12 or more, with any ace as eleven."""
    has_ace = (_values(deal.first) == ACE) | (_values(deal.second) == ACE)
    return _equal(_hard_total(deal) + TEN * has_ace, total)


def _king_and_queen(deal: Deal) -> BoolArray:
    ranks = deal.first // _SUITS, deal.second // _SUITS
    has_king = _equal(ranks[0], Rank.KING) | _equal(ranks[1], Rank.KING)
    has_queen = _equal(ranks[0], Rank.QUEEN) | _equal(ranks[1], Rank.QUEEN)
    return has_king & has_queen


def _queens_of_hearts(deal: Deal) -> BoolArray:
    return _equal(deal.first, _QUEEN_OF_HEARTS) & _equal(deal.second, _QUEEN_OF_HEARTS)


def _flush(deal: Deal) -> BoolArray:
    return _suited(deal) & _same_suit(deal.first, deal.upcard)


def _three_of_a_kind(deal: Deal) -> BoolArray:
    return _pair(deal) & _same_rank(deal.first, deal.upcard)


def _straight(deal: Deal) -> BoolArray:
    """Whether the three ranks are in a row. An ace is high or low, but not both."""
    codes = np.broadcast_arrays(deal.first, deal.second, deal.upcard)
    low, middle, high = np.sort(codes, axis=0) // _SUITS
    is_ace_two_three = _equal(middle, Rank.THREE) & _equal(high, Rank.ACE)
    return _equal(middle, low + 1) & (_equal(high, middle + 1) | is_ace_two_three)


def _three_cards_make(deal: Deal, total: int) -> BoolArray:
    """Whether the two cards and the upcard make a total from 12 to 21. An ace is 1 or 11."""
    values = np.array(np.broadcast_arrays(*map(_values, deal[:3])))
    hard = values.sum(axis=0)
    return _equal(hard + TEN * ((values == ACE).any(axis=0) & (hard + TEN <= 21)), total)


def _three_cards_are(deal: Deal, *values: int) -> BoolArray:
    """Whether the two cards and the upcard have these values, given from the lowest up."""
    low, middle, high = np.sort(np.broadcast_arrays(*map(_values, deal[:3])), axis=0)
    return _equal(low, values[0]) & _equal(middle, values[1]) & _equal(high, values[2])


def _matches(deal: Deal, *, suited: int, unsuited: int) -> BoolArray:
    """Whether just so many of the two cards have the upcard's rank, in its suit and in another."""
    in_suit = _equal(deal.first, deal.upcard) * 1 + _equal(deal.second, deal.upcard)
    in_rank = _same_rank(deal.first, deal.upcard) * 1 + _same_rank(deal.second, deal.upcard)
    return _equal(in_suit, suited) & _equal(in_rank, suited + unsuited)


# Where a deal fits two lines that pay the same, it is named after the earlier.
LINES: dict[str, Callable[[Deal], BoolArray]] = {
    # The two cards and the upcard.
    "suited three of a kind": lambda deal: _three_of_a_kind(deal) & _flush(deal),
    "straight flush": lambda deal: _straight(deal) & _flush(deal),
    "three of a kind": _three_of_a_kind,
    "straight": _straight,
    "flush": _flush,
    "suited 7-7-7": lambda deal: _three_cards_are(deal, 7, 7, 7) & _flush(deal),
    "suited 6-7-8": lambda deal: _three_cards_are(deal, 6, 7, 8) & _flush(deal),
    "7-7-7": lambda deal: _three_cards_are(deal, 7, 7, 7),
    "6-7-8": lambda deal: _three_cards_are(deal, 6, 7, 8),
    "suited three-card 21": lambda deal: _three_cards_make(deal, 21) & _flush(deal),
    "three-card 21": lambda deal: _three_cards_make(deal, 21),
    "three-card 20": lambda deal: _three_cards_make(deal, 20),
    "three-card 19": lambda deal: _three_cards_make(deal, 19),
    "two suited matches": lambda deal: _matches(deal, suited=2, unsuited=0),
    "suited and unsuited matches": lambda deal: _matches(deal, suited=1, unsuited=1),
    "suited match": lambda deal: _matches(deal, suited=1, unsuited=0),
    "two unsuited matches": lambda deal: _matches(deal, suited=0, unsuited=2),
    "unsuited match": lambda deal: _matches(deal, suited=0, unsuited=1),
    # The two cards alone.
    "queens of hearts and dealer blackjack": (
        lambda deal: _queens_of_hearts(deal) & deal.dealer_blackjack
    ),
    "queens of hearts": _queens_of_hearts,
    "matched 20": lambda deal: _makes(deal, 20) & _pair(deal) & _suited(deal),
    "suited 20": lambda deal: _makes(deal, 20) & _suited(deal),
    "any 20": lambda deal: _makes(deal, 20),
    "perfect pair": lambda deal: _pair(deal) & _suited(deal),
    "colored pair": lambda deal: _pair(deal) & _one_color(deal),
    "mixed pair": lambda deal: _pair(deal) & ~_one_color(deal),
    "any pair": _pair,
    "royal match": lambda deal: _king_and_queen(deal) & _suited(deal),
    "suited blackjack": lambda deal: _makes(deal, 21) & _suited(deal),
    "blackjack": lambda deal: _makes(deal, 21),
    "suited": _suited,
    "over 13": lambda deal: _hard_total(deal) > 13,
    "under 13": lambda deal: _hard_total(deal) < 13,
}

USUAL_PAYS: dict[str, dict[str, int]] = {
    "21+3": {"straight flush": 9, "three of a kind": 9, "straight": 9, "flush": 9},
    "perfect-pairs": {"perfect pair": 25, "colored pair": 12, "mixed pair": 6},
    "lucky-ladies": {
        "queens of hearts and dealer blackjack": 1000,
        "queens of hearts": 125,
        "matched 20": 19,
        "suited 20": 9,
        "any 20": 4,
    },
    "lucky-lucky": {
        "suited 7-7-7": 200,
        "suited 6-7-8": 100,
        "7-7-7": 50,
        "6-7-8": 30,
        "suited three-card 21": 15,
        "three-card 21": 3,
        "three-card 20": 2,
        "three-card 19": 2,
    },
    "match-the-dealer": {
        "two suited matches": 22,
        "suited and unsuited matches": 15,
        "suited match": 11,
        "two unsuited matches": 8,
        "unsuited match": 4,
    },
}
