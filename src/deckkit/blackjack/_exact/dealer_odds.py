"""The dealer's final hand, for many shoes at once.

The dealer stops on a few thousand multisets, upcard included. One with ``d`` cards of each value
and ``k`` in all has the chance ``orders * prod((n)_d) / (N)_k``, where ``(x)_k`` is a falling
factorial. The product does not depend on which card is up, so all ten upcards share it.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._exact import hand_tree
from deckkit.blackjack._exact.hand_tree import ONE_CARD
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules

OUTCOMES = (
    (17, False),
    (18, False),
    (19, False),
    (20, False),
    (21, False),
    (21, True),
    (22, False),
)
"""The dealer's total and whether it is a blackjack, for each column of the odds."""
BLACKJACK, BUST = 5, 6

# Shoes differ in few ways within each of these groups of values, so factors are made per group.
_GROUPS = (slice(0, 2), slice(2, 5), slice(5, 10))
_CELLS_IN_CACHE = 2**16


@lru_cache(maxsize=32)
def _final_hands(
    rules: Rules, upcards: tuple[int, ...]
) -> tuple[IntArray, FloatArray, list[slice]]:
    """The dealer's standing hands, their legal orders by upcard, and each outcome's rows."""
    hands = hand_tree.tree(())
    facts = list(zip(hands.totals.tolist(), hands.soft.tolist(), hands.sizes.tolist(), strict=True))
    draws = np.array([rulings.dealer_draws(rules, total, soft) for total, soft, _ in facts])
    orders = np.zeros((len(hands) + 1, len(upcards)))
    orders[hands.rows_of(ONE_CARD[np.array(upcards) - 1]), np.arange(len(upcards))] = 1
    for level in reversed(hands.levels):
        for larger in hands.plus[level].T:
            orders[larger] += orders[level] * draws[level, None]
    rows = np.flatnonzero(~draws & orders[:-1].any(axis=1))
    outcomes = np.array(
        [OUTCOMES.index((facts[row][0], rulings.is_blackjack(*facts[row][::2]))) for row in rows]
    )
    rows = rows[outcomes.argsort(kind="stable")]
    edges = np.searchsorted(np.sort(outcomes), np.arange(BUST + 1))
    return hands.counts[rows], orders[rows], [slice(edges[at], edges[at + 1]) for at in range(BUST)]


def _falling(tops: IntArray, depths: IntArray) -> FloatArray:
    """``(top)_depth`` for each top and each depth."""
    factors = np.maximum(tops[:, None] - np.arange(-1.0, depths.max()), 0)
    factors[:, 0] = 1
    return factors.cumprod(axis=1).take(depths, axis=1)


def dealer_odds(rules: Rules, shoes: IntArray, upcards: tuple[int, ...]) -> FloatArray:
    """Return shape (shoes, upcards, outcomes). Each shoe's counts still include the upcard."""
    finals, orders, outcome_rows = _final_hands(rules, upcards)
    shoes = np.maximum(shoes, 0)
    factors, picks = [], []
    combined = np.zeros(len(shoes), np.int64)
    for group in _GROUPS:
        part = shoes[:, group]
        keys = np.ravel_multi_index(tuple((part - part.min(axis=0)).T), np.ptp(part, axis=0) + 1)
        _, first, pick = np.unique(keys, return_index=True, return_inverse=True)
        factor = np.ones((len(first), len(finals)))
        for tops, depths in zip(part[first].T, finals[:, group].T, strict=True):
            factor *= _falling(tops, depths)
        factors.append(factor)
        picks.append(pick)
        combined = combined * len(first) + pick
    _, distinct, back = np.unique(combined, return_index=True, return_inverse=True)
    shoes, picks = shoes[distinct], [pick[distinct] for pick in picks]

    sizes, pick = np.unique(shoes.sum(axis=1), return_inverse=True)
    factors.append(1 / np.maximum(_falling(sizes - 1, finals.sum(axis=1) - 1), 1))
    picks.append(pick)

    odds = np.empty((len(OUTCOMES), len(shoes), len(upcards)))
    step = max(1, _CELLS_IN_CACHE // len(finals))
    for start in range(0, len(shoes), step):
        block = slice(start, start + step)
        chances = factors[0][picks[0][block]]
        for factor, pick in zip(factors[1:], picks[1:], strict=True):
            chances *= factor[pick[block]]
        for outcome, rows in enumerate(outcome_rows):
            np.matmul(chances[:, rows], orders[rows], out=odds[outcome, block])
    odds[:BUST] /= np.maximum(shoes[:, np.array(upcards) - 1], 1)  # The upcard is given.
    odds[BUST] = np.maximum(1 - odds[:BUST].sum(axis=0), 0)
    return np.ascontiguousarray(odds.transpose(1, 2, 0))[back]
