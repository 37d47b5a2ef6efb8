"""Tables of the strength of the best five cards among some more.

A hand is looked up twice, and the greater strength holds. An *unsuited* table ignores suits, and
has an entry for each multiset of ranks, as ``card_sums.RankIndex`` numbers them. A *suited* table
knows only flushes, and has an entry for each set of ranks in one suit, as a rank set of a mask.

Each table starts with the five-card hands of a ``HandOrder`` and grows a card at a time: the best
of six cards is the best that is left when one is taken away.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Final

import numpy as np

from deckkit.cards import Rank
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import RANK_KEYS, RANKS, SUITS
from deckkit.poker._ranking.hand_order import HAND_SIZE, Category, HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

USUAL_SIZE: Final = 7
"""Hands of up to this many cards share one index."""


@cache
def unsuited_table(
    hand_order: HandOrder, most: int, only_straights: bool = False
) -> NDArray[np.int16]:
    """Return the best hand that ignores suits, for each multiset of five to ``most`` ranks."""
    index = card_sums.rank_index(most)
    hands = hand_order.strengths_in(Category.STRAIGHT) if only_straights else hand_order.unsuited
    hands = hands[hand_order.category_array[hands] != Category.FIVE_OF_A_KIND]  # These have no key.
    hand_keys = np.array(RANK_KEYS).take(hand_order.rank_array[hands]).sum(axis=1)
    table = np.zeros(len(index.keys), np.int16)
    table[index(hand_keys)] = hands
    for size in range(HAND_SIZE, most):
        smaller = (index.sizes == size).nonzero()[0]
        keys = index.keys[smaller]
        strengths = table[smaller]
        for rank, rank_key in enumerate(RANK_KEYS):
            has_room = card_sums.rank_counts(keys, rank) < SUITS
            larger = index(keys[has_room] + rank_key)
            table[larger] = np.maximum(table.take(larger), strengths[has_room])
    return table


@cache
def wild_table(hand_order: HandOrder, size: int, bugs: int) -> NDArray[np.int16]:
    """Return the unsuited table for hands of exactly ``size`` cards, some of which are wild.

    A key holds only the natural cards' ranks, so whatever it lacks of ``size`` is wild. Of those,
    ``bugs`` can only be aces or fill a straight.
    """
    most = max(size, USUAL_SIZE)
    fives = hand_order.strengths_in(Category.FIVE_OF_A_KIND)
    table = unsuited_table(hand_order, most).copy()
    for naturals in reversed(range(size)):
        is_bug = size - naturals <= bugs
        _fill_in_a_wild_card(table, most, naturals, [Rank.ACE] if is_bug else list(Rank), fives)
    if bugs:
        straights = unsuited_table(hand_order, most, only_straights=True).copy()
        for naturals in reversed(range(size)):
            _fill_in_a_wild_card(straights, most, naturals, list(Rank), np.zeros_like(fives))
        np.maximum(table, straights, out=table)
    return table


def _fill_in_a_wild_card(
    table: NDArray[np.int16], most: int, naturals: int, ranks: list[Rank], fives: NDArray[np.intp]
) -> None:
    """Give each multiset of ``naturals`` ranks the best that one more of ``ranks`` leads to.

    A key cannot hold five of a kind, so ``fives`` gives those strengths, by rank.
    """
    index = card_sums.rank_index(most)
    rows = (index.sizes == naturals).nonzero()[0]
    keys = index.keys[rows]
    best = np.zeros(len(rows), np.int16)
    for rank in ranks:
        is_fifth = card_sums.rank_counts(keys, rank) == SUITS
        larger_keys = np.where(is_fifth, keys, keys + RANK_KEYS[rank])
        strengths = np.where(is_fifth, fives[rank], table[index(larger_keys)])
        best = np.maximum(best, strengths).astype(np.int16)
    table[rows] = best


@cache
def suited_table(hand_order: HandOrder, wilds: int = 0) -> NDArray[np.int16]:
    """Return the best flush that each rank set makes with some wild cards, or else 0."""
    if wilds:
        rank_bits = 1 << np.arange(RANKS)
        with_one_more = np.arange(2**RANKS) | rank_bits[:, None]
        best: NDArray[np.int16] = suited_table(hand_order, wilds - 1)[with_one_more].max(axis=0)
        return best
    flush_ranks = hand_order.rank_array[hand_order.suited].astype(np.intp)
    table = np.zeros(2**RANKS, np.int16)
    table[(1 << flush_ranks).sum(axis=1)] = hand_order.suited
    spread_to_larger_sets(table)
    return table


def spread_to_larger_sets(table: NDArray[np.int16]) -> None:
    """Give each rank set, along the table's last axis, the best entry of any set within it."""
    for rank in range(RANKS):
        # Two views of the table, which pair each set that lacks this rank with one that holds it.
        lacking, holding = table.reshape(-1, 2, 2**rank).swapaxes(0, 1)
        np.maximum(holding, lacking, out=holding)
