"""Two numbers for each card, whose sums over a hand say all that ranking it needs.

The *mask* has one bit for the card, in a 16-bit lane for its suit. Adding a duplicate carries and
a bad code adds nothing, so a hand is sound exactly when its mask has as many bits as it has cards.

The *key* counts ranks in base 5 (deuce to eight in the low field, nine to ace in the high field),
and above those counts each suit in four bits. A wild card has no rank and counts for every suit;
the key's top bits count wild cards, and the jokers among them, which have no bit in the mask.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

RANKS = 13
LANE_BITS = 16
LOW_RANKS = 7
LOW_BITS, HIGH_BITS = 17, 14
LOW_FIELD, HIGH_FIELD = (1 << LOW_BITS) - 1, (1 << HIGH_BITS) - 1
SUIT_SHIFT = 32
WILD_SHIFT, JOKER_SHIFT, COUNT_FIELD = 52, 58, 63
WILD_KEY = (0x1111 << SUIT_SHIFT) + (1 << WILD_SHIFT)
JOKER_KEY = WILD_KEY + (1 << JOKER_SHIFT)

# With three added to each suit's count, its top bit is set from five cards up.
FLUSH_BIAS = 0x3333 << SUIT_SHIFT
FLUSH_BITS = 0x8888 << SUIT_SHIFT

RANK_KEYS = [5**rank for rank in range(LOW_RANKS)] + [
    5**rank << LOW_BITS for rank in range(RANKS - LOW_RANKS)
]
CARD_MASKS = [1 << LANE_BITS * (code % 4) + code // 4 for code in range(52)]
CARD_KEYS = [RANK_KEYS[code // 4] + (1 << SUIT_SHIFT + 4 * (code % 4)) for code in range(52)]


def lanes(masks: NDArray[np.uint64]) -> NDArray[np.uint16]:
    """Split masks into shape (4, rows): the ranks held in each suit."""
    return np.ascontiguousarray(masks, "<u8").view("<u2").reshape(-1, 4).T


class RankIndex:
    """Numbers every multiset of up to ``most`` ranks, without gaps, from its key."""

    def __init__(self, most: int) -> None:
        lows, low_sizes = _field_values(LOW_RANKS, most)
        highs, high_sizes = _field_values(RANKS - LOW_RANKS, most)
        # High fields go smallest first, so those that fit beside a low field are the first few.
        fitting = np.searchsorted(high_sizes, most - low_sizes, side="right")
        starts = fitting.cumsum() - fitting
        self.low_starts = np.zeros(5**LOW_RANKS, np.intp)
        self.low_starts[lows] = starts
        self.high_places = np.zeros(5 ** (RANKS - LOW_RANKS), np.intp)
        self.high_places[highs] = np.arange(len(highs))

        places = np.arange(fitting.sum()) - starts.repeat(fitting)
        self.keys: NDArray[np.int64] = lows.repeat(fitting) + (highs << LOW_BITS).take(places)
        self.sizes: NDArray[np.int8] = low_sizes.repeat(fitting) + high_sizes.take(places)

    def __call__(self, keys: NDArray[np.int64]) -> NDArray[np.intp]:
        index: NDArray[np.intp] = self.low_starts.take(keys & LOW_FIELD, mode="wrap")
        high = keys >> LOW_BITS
        high &= HIGH_FIELD
        index += self.high_places.take(high, mode="wrap")
        return index


def _field_values(ranks: int, most: int) -> tuple[NDArray[np.int64], NDArray[np.int8]]:
    """The base-5 numbers whose digits add up to at most ``most``, and those sums, sorted."""
    sizes = np.zeros(1, np.int8)
    for _ in range(ranks):
        sizes = np.add.outer(np.arange(5, dtype=np.int8), sizes).reshape(-1)
    values = (sizes <= most).nonzero()[0]
    values = values[sizes[values].argsort(kind="stable")]
    return values.astype(np.int64), sizes[values]


def rank_counts(keys: NDArray[np.int64], rank: int) -> NDArray[np.int64]:
    """How many cards of a rank each key holds."""
    field = keys & LOW_FIELD if rank < LOW_RANKS else keys & HIGH_FIELD << LOW_BITS
    above: NDArray[np.int64] = field // RANK_KEYS[rank]
    return above - above // 5 * 5


rank_index = cache(RankIndex)
