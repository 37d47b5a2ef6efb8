"""Every hand that has not bust, and the hand that each further card turns it into.

The order of a hand's cards does not matter, so a hand is ten counts, one for each value. There are
only 3,083 of them, and whatever is known about hands is kept in arrays with a row for each. None of
this depends on the shoe or the rules.
"""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from deckkit.arrays import BoolArray, IntArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rulings import ACE, TEN
from deckkit.blackjack._house.shoe import counts_of

Shoes: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.int64 | np.float64]]
"""The counts of one shoe, or rows of them. An average shoe has fractions of cards."""

VALUES = np.arange(ACE, TEN + 1)
ONE_CARD = np.eye(len(VALUES), dtype=np.int64)
"""Row ``value - 1`` counts one card of that value."""
TOTALS = range(22)
"""Every total, and every number of cards, that a hand can have without busting."""

# A hand's key is its counts read as the digits of a number in base 32, which no count reaches.
_KEY_OF_CARD = 32 ** np.arange(len(VALUES))


@cache
def _all_hands() -> IntArray:
    """Return the counts of every hand from hard 21 down to the empty hand."""
    hands = np.zeros((1, len(VALUES)), np.int64)
    for value, card in zip(VALUES, ONE_CARD, strict=True):
        extended = np.concatenate([hands + copies * card for copies in range(21 // value + 1)])
        hands = extended[extended @ VALUES <= 21]
    return hands[np.argsort(-(hands @ VALUES), kind="stable")]


class Tree:
    """The hands that some first cards, the *root*, can grow into.

    Each array has a row for each hand, from the highest hard total down, so the root comes last.
    """

    def __init__(self, root: tuple[int, ...]) -> None:
        all_hands = _all_hands()
        self.counts: IntArray = all_hands[(all_hands >= counts_of(root)).all(axis=1)]
        self.sizes: IntArray = self.counts.sum(axis=1)
        hard = self.counts @ VALUES
        has_ace = np.minimum(self.counts[:, ACE - 1], 1)
        best_totals = np.array(
            [[rulings.best_total(total, ace) for ace in (False, True)] for total in TOTALS]
        )
        self.totals, soft = best_totals[hard, has_ace].T
        self.soft: BoolArray = soft.astype(bool)

        self._keys = self.counts @ _KEY_OF_CARD
        self._rows_by_key = self._keys.argsort()
        self.busts: BoolArray = hard[:, None] + VALUES > 21
        """By hand and card, whether the card busts the hand."""
        larger_hands = self._rows_with(self._keys[:, None] + _KEY_OF_CARD)
        self.after_card: IntArray = np.where(self.busts, len(self), larger_hands)
        """By hand and card, the row of the larger hand; one past the last row if it busts."""
        total_changes = (np.flatnonzero(np.diff(hard)) + 1).tolist()
        self.layers = [slice(*ends) for ends in pairwise([0, *total_changes, len(self)])]
        """The rows of each hard total. A card always leads to an earlier layer."""

    def __len__(self) -> int:
        return len(self.counts)

    def rows_of(self, counts: IntArray) -> IntArray:
        """Return the rows of hands that are given as counts."""
        return self._rows_with(counts @ _KEY_OF_CARD)

    def row(self, values: tuple[int, ...]) -> int:
        """Return the row of the hand whose cards have these values."""
        return int(self.rows_of(counts_of(values)))

    def _rows_with(self, keys: IntArray) -> IntArray:
        """Look hands up by key. One that is not in the tree gets an arbitrary row."""
        places = np.searchsorted(self._keys, keys, sorter=self._rows_by_key)
        return self._rows_by_key.take(places, mode="clip")


@lru_cache(maxsize=64)
def tree(root: tuple[int, ...]) -> Tree:
    """Return the tree that grows from some card values. Callers share it, so none may change it."""
    return Tree(root)
