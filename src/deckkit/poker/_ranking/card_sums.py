"""Two numbers for each card, whose sums over a hand say all that ranking it needs.

Sums can be made in any order, so a board is added up once and then added to each player's cards.

The *mask* says which cards are held. A *rank set* has a bit for each rank, the deuce lowest, and
a mask has one for each suit, 16 bits apart::

    bits  48-60    32-44    16-28     0-12
          spades   hearts   diamonds  clubs

Adding a duplicate carries and a bad code adds nothing, so a hand is *sound* exactly when its mask
has as many bits as it has cards.

The *key* counts what is held::

    bits  58-63   52-57       32-47             17-30          0-16
          jokers  wild cards  cards by suit,    nines to aces  deuces to eights
                              four bits each    (high field)   (low field)

The two fields of ranks are numbers in base 5, with a digit from 0 to 4 for each rank. A wild card
has no rank and counts for every suit. Jokers count among the wild cards, and again by themselves
because they have no bit in the mask.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Final

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

RANKS: Final = 13
SUITS: Final = 4
NATURAL_CARDS: Final = RANKS * SUITS
RANK_SET_BITS: Final = 16

_BASE: Final = SUITS + 1
LOW_RANKS: Final = 7
HIGH_RANKS: Final = RANKS - LOW_RANKS
LOW_BITS: Final = 17
HIGH_BITS: Final = 14
LOW_FIELD: Final = (1 << LOW_BITS) - 1
HIGH_FIELD: Final = (1 << HIGH_BITS) - 1

SUIT_SHIFT: Final = 32
SUIT_COUNT_BITS: Final = 4
WILD_SHIFT: Final = 52
JOKER_SHIFT: Final = 58
COUNT_FIELD: Final = 0b111111
"""Picks out the count of wild cards or of jokers, once that is shifted down."""

_ONE_OF_EACH_SUIT: Final = 0x1111 << SUIT_SHIFT
WILD_KEY: Final = _ONE_OF_EACH_SUIT + (1 << WILD_SHIFT)
JOKER_KEY: Final = WILD_KEY + (1 << JOKER_SHIFT)

# With three added to a suit's count, five cards make eight, which sets the count's top bit. So
# (key + FLUSH_BIAS) & FLUSH_BITS is not zero if the hand holds a flush.
FLUSH_BIAS: Final = 3 * _ONE_OF_EACH_SUIT
FLUSH_BITS: Final = 8 * _ONE_OF_EACH_SUIT

RANK_KEYS: list[int] = [
    *(_BASE**digit for digit in range(LOW_RANKS)),
    *(_BASE**digit << LOW_BITS for digit in range(HIGH_RANKS)),
]
SUIT_KEYS: Final = [1 << (SUIT_SHIFT + SUIT_COUNT_BITS * suit) for suit in range(SUITS)]

# By card code, which is rank * 4 + suit.
CARD_MASKS = [1 << (RANK_SET_BITS * suit + rank) for rank in range(RANKS) for suit in range(SUITS)]
CARD_KEYS: Final = [rank_key + suit_key for rank_key in RANK_KEYS for suit_key in SUIT_KEYS]


def rank_sets(masks: NDArray[np.uint64]) -> NDArray[np.uint16]:
    """Split masks into shape (4, rows): the ranks held in each suit."""
    return np.ascontiguousarray(masks, "<u8").view("<u2").reshape(-1, SUITS).T


_MASK_BY_CODE = np.array([*CARD_MASKS, 0, 0], np.uint64)  # The two jokers have no suit.


def rank_sets_of(cards: NDArray[np.integer]) -> NDArray[np.uint16]:
    """Return the rank sets of card codes in shape (cards, ...), as (suits, ...)."""
    masks = np.bitwise_or.reduce(_MASK_BY_CODE.take(cards), axis=0)
    return np.ascontiguousarray(rank_sets(masks.reshape(-1))).reshape(SUITS, *cards.shape[1:])


class RankIndex:
    """Numbers every multiset of up to ``most`` ranks without gaps. Call it with their keys.

    A key is too large to index a table, but each of its two fields is small enough. Multisets
    with the same low field get a run of consecutive numbers, so that the index of a key is
    ``low_starts[low field] + high_offsets[high field]``. The high fields are ordered by their
    number of cards: those that fit beside any low field are then the first few, and one table of
    offsets serves every run.
    """

    keys: NDArray[np.int64]
    """By index, the key of the multiset."""
    sizes: NDArray[np.int8]
    """By index, its number of cards."""

    def __init__(self, most: int) -> None:
        lows, low_sizes = _field_values(LOW_RANKS, most)
        highs, high_sizes = _field_values(HIGH_RANKS, most)
        run_lengths = np.searchsorted(high_sizes, most - low_sizes, side="right")
        run_starts = run_lengths.cumsum() - run_lengths
        self.low_starts = np.zeros(_BASE**LOW_RANKS, np.intp)
        self.low_starts[lows] = run_starts
        self.high_offsets = np.zeros(_BASE**HIGH_RANKS, np.intp)
        self.high_offsets[highs] = np.arange(len(highs))

        offsets = np.arange(run_lengths.sum()) - run_starts.repeat(run_lengths)
        self.keys = lows.repeat(run_lengths) + (highs << LOW_BITS).take(offsets)
        self.sizes = low_sizes.repeat(run_lengths) + high_sizes.take(offsets)

    def __call__(self, keys: NDArray[np.int64]) -> NDArray[np.intp]:
        # Here and wherever arrays are ranked, "wrap" keeps an unsound hand inside the table, and
        # is quicker than the default of checking each index.
        index: NDArray[np.intp] = self.low_starts.take(keys & LOW_FIELD, mode="wrap")
        high = keys >> LOW_BITS
        high &= HIGH_FIELD
        index += self.high_offsets.take(high, mode="wrap")
        return index


rank_index = cache(RankIndex)


def _field_values(digits: int, most: int) -> tuple[NDArray[np.int64], NDArray[np.int8]]:
    """Return each value of a field with at most ``most`` cards, fewest first, and those counts."""
    digit_sums = np.zeros(1, np.int8)  # By value.
    for _ in range(digits):
        digit_sums = np.add.outer(np.arange(_BASE, dtype=np.int8), digit_sums).reshape(-1)
    values = (digit_sums <= most).nonzero()[0]
    values = values[digit_sums[values].argsort(kind="stable")]
    return values.astype(np.int64), digit_sums[values]


def rank_counts(keys: NDArray[np.int64], rank: int) -> NDArray[np.int64]:
    """Return how many cards of a rank each key holds."""
    field = LOW_FIELD if rank < LOW_RANKS else HIGH_FIELD << LOW_BITS
    digits: NDArray[np.int64] = (keys & field) // RANK_KEYS[rank]
    return digits - digits // _BASE * _BASE  # The last digit. NumPy's % is much slower than //.
