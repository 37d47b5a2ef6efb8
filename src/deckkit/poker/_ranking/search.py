"""Finding the best hand by trying each in turn from the top, for what no table covers.

That is hands of more than ten cards, and deuce-to-seven lows whose best ranks make a flush.

Ranks are compared as *tallies*. A tally is four rank sets, laid out like a mask of ``card_sums``,
but they count copies and not suits: the first has the ranks that are there at least once, the next
those that are there at least twice, and so on. ``needed & ~held`` has a bit for each missing card.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit.cards import Rank
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import RANK_SET_BITS, SUITS
from deckkit.poker._ranking.hand_order import Category, HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

_EVERY_SET = np.uint64(0x0001_0001_0001_0001)
"""Multiplying a rank set by this copies it into all four."""
_FIRST_SET = 0xFFFF
# There is no set for a fifth copy, so it gets a spare bit that only a wild card can make up for.
# Aces have their own, since a bug may be a fifth ace.
_FIFTH_CARD_BIT = 14
_FIFTH_ACE_BIT = 15
_ACES = (_EVERY_SET << np.uint64(Rank.ACE)) | np.uint64(1 << _FIFTH_ACE_BIT)

_FEWEST_TRIED_AT_ONCE = 32
_MOST_COMPARISONS_AT_ONCE = 2**18


@cache
def needed_tallies(hand_order: HandOrder) -> NDArray[np.uint64]:
    """Return, by strength, the tally of the ranks that make the hand."""
    ranks = hand_order.rank_array.astype(np.uint64)
    is_same_rank = ranks[:, :, None] == ranks[:, None, :]
    earlier_copies = np.tril(is_same_rank, -1).sum(axis=2, dtype=np.uint64)
    spare_bits = np.where(ranks == Rank.ACE, _FIFTH_ACE_BIT, _FIFTH_CARD_BIT)
    bits = np.where(earlier_copies < SUITS, earlier_copies * RANK_SET_BITS + ranks, spare_bits)
    tallies: NDArray[np.uint64] = (np.uint64(1) << bits.astype(np.uint64)).sum(axis=1)
    return tallies


def _held_tallies(masks: NDArray[np.uint64]) -> NDArray[np.uint64]:
    tallies = np.zeros(len(masks), np.uint64)
    for suit in card_sums.rank_sets(masks):
        # Each card enters the first set, and the set above any that has its rank already.
        open_bits = (tallies << RANK_SET_BITS) | _FIRST_SET
        tallies |= open_bits & (suit * _EVERY_SET)
    return tallies


def lone_ranks(masks: NDArray[np.uint64]) -> NDArray[np.uint16]:
    """Return, in shape (4, rows), the ranks that are held in each suit and in no other."""
    suits = card_sums.rank_sets(masks)
    clubs, diamonds, hearts, spades = suits
    in_two_suits = (clubs | diamonds) & (hearts | spades)
    in_two_suits |= (clubs & diamonds) | (hearts & spades)
    lone: NDArray[np.uint16] = suits & ~in_two_suits
    return lone


def must_be_flush(needed: NDArray[np.uint64], lone: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Mark the rows whose needed ranks are all held in the same one suit, and in no other."""
    is_flush: NDArray[np.bool_] = ((needed & ~lone) == 0).any(axis=0)
    return is_flush


def best_unsuited(
    hand_order: HandOrder,
    masks: NDArray[np.uint64],
    wilds: NDArray[np.int64] | None = None,
    bugs: NDArray[np.int64] | None = None,
) -> NDArray[np.int16]:
    """Return the strength of each row's best hand that is not a flush, or 0 if it has none.

    ``masks`` hold the natural cards, ``wilds`` counts the rest, and ``bugs`` some of those.
    """
    held = _held_tallies(masks)
    lone = lone_ranks(masks).astype(np.uint64)
    strengths = np.zeros(len(masks), np.int16)
    rows = np.arange(len(masks))  # Those that have no hand yet.
    untried = hand_order.unsuited[::-1]
    at_once = _FEWEST_TRIED_AT_ONCE
    while len(rows) and len(untried):
        tried, untried = untried[:at_once], untried[at_once:]
        needed = needed_tallies(hand_order)[tried]
        missing = needed[:, None] & ~held[rows]  # In shape (tried, rows), as is ``fits``.
        fits = missing == 0 if wilds is None else np.bitwise_count(missing) <= wilds[rows]
        if wilds is not None and bugs is not None:
            is_straight = hand_order.category_array[tried, None] == Category.STRAIGHT
            missing_but_aces = np.bitwise_count(missing & ~_ACES)
            fits &= is_straight | (missing_but_aces <= (wilds - bugs)[rows])
        if hand_order.avoids_flushes:
            hand, row = fits.nonzero()
            fits[hand, row] = ~must_be_flush(needed[hand], lone[:, rows[row]])
        is_found = fits.any(axis=0)
        strengths[rows[is_found]] = tried[fits[:, is_found].argmax(axis=0)]
        rows = rows[~is_found]
        # Most rows find a hand early, so the few that are left can try more at a time.
        affordable = _MOST_COMPARISONS_AT_ONCE // max(1, len(rows))
        at_once = max(_FEWEST_TRIED_AT_ONCE, min(4 * at_once, affordable))
    return strengths
