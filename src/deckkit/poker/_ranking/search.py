"""Finding the best hand by walking down the hand_order, for what no table covers."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit.cards import Rank
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.hand_order import HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

_EVERY_LANE = np.uint64(0x0001_0001_0001_0001)
_ACES = _EVERY_LANE << np.uint64(Rank.ACE)
_FIRST_STEP, _MOST_CELLS = 32, 2**18


@cache
def needs(hand_order: HandOrder) -> NDArray[np.uint64]:
    """For each hand, a bit in lane n for each rank that it needs more than n of.

    A fifth card of a rank gets a spare bit that no hand holds: one bit for aces, one for the rest.
    """
    ranks = hand_order.rank_array.astype(np.uint64)
    earlier = np.tril(ranks[:, :, None] == ranks[:, None, :], -1).sum(axis=2, dtype=np.uint64)
    places = np.where(earlier < 4, earlier * card_sums.LANE_BITS + ranks, 14 + (ranks == Rank.ACE))
    bits: NDArray[np.uint64] = (np.uint64(1) << places.astype(np.uint64)).sum(axis=1)
    return bits


def lone_ranks(masks: NDArray[np.uint64]) -> NDArray[np.uint16]:
    """By suit, the ranks that are held in that suit alone."""
    suits = card_sums.lanes(masks)
    a, b, c, d = suits
    lone: NDArray[np.uint16] = suits & ~((a | b) & (c | d) | a & b | c & d)
    return lone


def best_unsuited(
    hand_order: HandOrder,
    masks: NDArray[np.uint64],
    wilds: NDArray[np.int64] | None = None,
    bugs: NDArray[np.int64] | None = None,
) -> NDArray[np.int16]:
    """``masks`` hold the natural cards; ``wilds`` counts the rest, and ``bugs`` some of those."""
    held = np.zeros(len(masks), np.uint64)
    for suit in card_sums.lanes(masks):
        held |= (held << card_sums.LANE_BITS | 0xFFFF) & suit * _EVERY_LANE
    lone = lone_ranks(masks).astype(np.uint64)
    result = np.zeros(len(masks), np.int16)
    rows, rungs, step = np.arange(len(masks)), hand_order.unsuited[::-1], _FIRST_STEP
    while len(rows) and len(rungs):
        tried, rungs = rungs[:step], rungs[step:]
        needed = needs(hand_order)[tried, None]
        missing = needed & ~held[rows]
        fits = missing == 0 if wilds is None else np.bitwise_count(missing) <= wilds[rows]
        if wilds is not None and bugs is not None:
            is_straight = hand_order.category_array[tried, None] == Category.STRAIGHT
            others = np.bitwise_count(missing & ~(_ACES | np.uint64(1 << 15)))
            fits &= is_straight | (others <= (wilds - bugs)[rows])
        if hand_order.avoids_flushes:
            rung, row = fits.nonzero()
            fits[rung, row] = (needed[rung, 0] & ~lone[:, rows[row]]).all(axis=0)
        found = fits.any(axis=0)
        result[rows[found]] = tried[fits[:, found].argmax(axis=0)]
        rows = rows[~found]
        step = max(_FIRST_STEP, min(4 * step, _MOST_CELLS // max(1, len(rows))))
    return result
