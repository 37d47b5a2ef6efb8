"""Every hand that has not bust, as counts of the ten values. No shoe or rule enters here."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from deckkit.arrays import BoolArray, IntArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rulings import ACE, TEN
from deckkit.blackjack._house.shoe import counts_of

VALUES = np.arange(ACE, TEN + 1)
ONE_CARD = np.eye(len(VALUES), dtype=np.int64)
"""Row ``value - 1`` counts one card of that value."""

_DIGITS = 32 ** np.arange(len(VALUES))


@cache
def _all_hands() -> IntArray:
    """The 3,083 multisets with a hard total of at most 21, highest total first."""
    hands = np.zeros((1, len(VALUES)), np.int64)
    for value, card in zip(VALUES, ONE_CARD, strict=True):
        more = (hands + np.arange(21 // value + 1)[:, None, None] * card).reshape(-1, len(VALUES))
        hands = more[more @ VALUES <= 21]
    return hands[np.argsort(-(hands @ VALUES), kind="stable")]


class Tree:
    """The hands that some first cards can grow into. The last of them is the root."""

    def __init__(self, root: tuple[int, ...]) -> None:
        every = _all_hands()
        self.counts: IntArray = every[(every >= counts_of(root)).all(axis=1)]
        self.sizes: IntArray = self.counts.sum(axis=1)
        hard = self.counts @ VALUES
        table = np.array([[rulings.best_total(n, ace) for ace in (False, True)] for n in range(22)])
        self.totals, soft = table[hard, np.minimum(self.counts[:, 0], 1)].T
        self.soft: BoolArray = soft.astype(bool)

        self._keys = self.counts @ _DIGITS
        self._by_key = self._keys.argsort()
        self.busts: BoolArray = hard[:, None] + VALUES > 21
        self.plus: IntArray = np.where(
            self.busts, len(hard), self._find(self._keys[:, None] + _DIGITS)
        )
        """For each hand and card, the larger hand; one past the end if it busts."""
        edges = [0, *(np.flatnonzero(np.diff(hard)) + 1).tolist(), len(hard)]
        self.levels = [slice(start, stop) for start, stop in pairwise(edges)]
        """Runs of one hard total. A card always leads to an earlier run."""

    def __len__(self) -> int:
        return len(self.counts)

    def rows_of(self, counts: IntArray) -> IntArray:
        return self._find(counts @ _DIGITS)

    def row(self, values: tuple[int, ...]) -> int:
        return int(self.rows_of(counts_of(values)))

    def _find(self, keys: IntArray) -> IntArray:
        places = np.searchsorted(self._keys, keys, sorter=self._by_key)
        return self._by_key.take(places, mode="clip")


tree = lru_cache(maxsize=64)(Tree)
