"""Lookup tables of the best hand, grown from a hand_order one card at a time."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit.cards import Rank
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.hand_order import HAND_SIZE, HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

USUAL_SIZE = 7


@cache
def unsuited_table(
    hand_order: HandOrder, most: int, only_straights: bool = False
) -> NDArray[np.int16]:
    """The best hand that ignores suits, for each multiset of five to ``most`` ranks."""
    index = card_sums.rank_index(most)
    rungs = hand_order.rungs(Category.STRAIGHT) if only_straights else hand_order.unsuited
    rungs = rungs[hand_order.category_array[rungs] != Category.FIVE_OF_A_KIND]
    table = np.zeros(len(index.keys), np.int16)
    table[index(np.array(card_sums.RANK_KEYS).take(hand_order.rank_array[rungs]).sum(axis=1))] = (
        rungs
    )
    for size in range(HAND_SIZE, most):
        smaller = (index.sizes == size).nonzero()[0]
        keys, strengths = index.keys[smaller], table[smaller]
        for rank, rank_key in enumerate(card_sums.RANK_KEYS):
            has_room = card_sums.rank_counts(keys, rank) < 4
            larger = index(keys[has_room] + rank_key)
            table[larger] = np.maximum(table.take(larger), strengths[has_room])
    return table


@cache
def wild_table(hand_order: HandOrder, size: int, bugs: int) -> NDArray[np.int16]:
    """The same for hands of ``size``, in which the cards that a multiset lacks are wild.

    ``bugs`` of those can only be aces or fill a straight.
    """
    most = max(size, USUAL_SIZE)
    fives = hand_order.rungs(Category.FIVE_OF_A_KIND)
    table = unsuited_table(hand_order, most).copy()
    for held in reversed(range(size)):
        _add_a_card(table, most, held, [Rank.ACE] if size - held <= bugs else list(Rank), fives)
    if bugs:
        straights = unsuited_table(hand_order, most, True).copy()
        for held in reversed(range(size)):
            _add_a_card(straights, most, held, list(Rank), fives * 0)
        np.maximum(table, straights, out=table)
    return table


def _add_a_card(
    table: NDArray[np.int16], most: int, held: int, ranks: list[Rank], fives: NDArray[np.intp]
) -> None:
    """Give each multiset of ``held`` ranks the best that one more of these ranks leads to."""
    index = card_sums.rank_index(most)
    rows = (index.sizes == held).nonzero()[0]
    keys, best = index.keys[rows], np.zeros(len(rows), np.int16)
    for rank in ranks:
        is_fifth = card_sums.rank_counts(keys, rank) == 4
        larger = table[index(keys + card_sums.RANK_KEYS[rank] * ~is_fifth)]
        best = np.maximum(best, np.where(is_fifth, fives[rank], larger)).astype(np.int16)
    table[rows] = best


@cache
def suited_table(hand_order: HandOrder, wilds: int = 0) -> NDArray[np.int16]:
    """The best flush among each set of ranks of one suit, with some wild cards, or 0."""
    if wilds:
        fewer, masks = suited_table(hand_order, wilds - 1), np.arange(2**card_sums.RANKS)
        best: NDArray[np.int16] = fewer[masks | 1 << np.arange(card_sums.RANKS)[:, None]].max(
            axis=0
        )
        return best
    table = np.zeros(2**card_sums.RANKS, np.int16)
    table[(1 << hand_order.rank_array[hand_order.suited].astype(np.intp)).sum(axis=1)] = (
        hand_order.suited
    )
    for rank in range(card_sums.RANKS):
        lacking, holding = table.reshape(-1, 2, 2**rank).swapaxes(0, 1)
        np.maximum(holding, lacking, out=holding)
    return table
