"""The chances of the dealer's final totals, for many shoes at once.

Without regard to order, the dealer can stand on a few thousand *final hands*, upcard included. The
chance of one does not depend on the order in which its cards come. Write ``(x)_k`` for the falling
factorial ``x * (x - 1) * ...`` with ``k`` factors. If the hand has ``d`` cards of a value of which
the shoe has ``n``, and ``k`` cards in all from a shoe of ``N``, then its chance is::

    orders * product over the values of (n)_d / (n_up * (N - 1)_(k - 1))

``orders`` counts the ways to draw the hand from the upcard without stopping early, and dividing by
``n_up``, the shoe's count of the upcard's value, takes the upcard as given. Only those two depend
on the upcard, so one matrix product serves all ten. Whatever chance is left over is a bust.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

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
"""The last two columns."""

# Within each of these groups of values, thousands of shoes have only a few different counts. So the
# group's part of the product is worked out once for each of those, and then shared.
_VALUE_GROUPS = (slice(0, 2), slice(2, 5), slice(5, 10))
_FLOATS_IN_CACHE = 2**16


class _FinalHands(NamedTuple):
    """The hands on which the dealer stands, sorted by outcome."""

    counts: IntArray
    orders: FloatArray
    """By hand and upcard, in how many orders the dealer can draw the rest of the hand."""
    rows_of_outcome: list[slice]


class _Factor(NamedTuple):
    """One factor of the chance of each final hand, stored once for all the shoes that share it."""

    table: FloatArray
    """A row for each different case, and a column for each final hand."""
    row_of_shoe: IntArray


def dealer_odds(rules: Rules, shoes: IntArray, upcards: tuple[int, ...]) -> FloatArray:
    """Return the chances by shoe, upcard and outcome. Each shoe still includes the upcard."""
    finals = _final_hands(rules, upcards)
    shoes = np.maximum(shoes, 0)  # A hand that the shoe cannot make leaves negative counts.
    factors = [_ways_to_draw(shoes[:, group], finals.counts[:, group]) for group in _VALUE_GROUPS]

    # Many of the shoes are equal, and only one of each is worked out.
    keys = np.zeros(len(shoes), np.int64)
    for factor in factors:
        keys = keys * len(factor.table) + factor.row_of_shoe
    _, distinct, distinct_of_shoe = np.unique(keys, return_index=True, return_inverse=True)
    shoes = shoes[distinct]
    factors = [_Factor(factor.table, factor.row_of_shoe[distinct]) for factor in factors]
    factors.append(_chance_of_one_way(shoes, finals))

    odds = np.empty((len(OUTCOMES), len(shoes), len(upcards)))
    _sum_by_outcome(factors, finals, out=odds)
    odds[:BUST] /= np.maximum(shoes[:, np.array(upcards) - 1], 1)  # The upcard is given.
    odds[BUST] = np.maximum(1 - odds[:BUST].sum(axis=0), 0)
    return np.ascontiguousarray(odds.transpose(1, 2, 0))[distinct_of_shoe]


@lru_cache(maxsize=32)
def _final_hands(rules: Rules, upcards: tuple[int, ...]) -> _FinalHands:
    tree = hand_tree.tree(())
    totals, sizes = tree.totals.tolist(), tree.sizes.tolist()
    draws = np.array(
        [
            rulings.dealer_draws(rules, total, soft)
            for total, soft in zip(totals, tree.soft.tolist(), strict=True)
        ]
    )
    # From each upcard alone, every hand that draws passes its orders on to the larger hands.
    orders = np.zeros((len(tree) + 1, len(upcards)))  # The extra row collects the busts.
    orders[tree.rows_of(ONE_CARD[np.array(upcards) - 1]), np.arange(len(upcards))] = 1
    for layer in reversed(tree.layers):
        for larger_hands in tree.after_card[layer].T:
            orders[larger_hands] += orders[layer] * draws[layer, None]

    rows = np.flatnonzero(~draws & orders[:-1].any(axis=1))
    outcomes = np.array(
        [
            OUTCOMES.index((totals[row], rulings.is_blackjack(totals[row], sizes[row])))
            for row in rows
        ]
    )
    rows = rows[outcomes.argsort(kind="stable")]
    starts = np.searchsorted(np.sort(outcomes), np.arange(len(OUTCOMES)))
    rows_of_outcome = [slice(starts[outcome], starts[outcome + 1]) for outcome in range(BUST)]
    return _FinalHands(tree.counts[rows], orders[rows], rows_of_outcome)


def _ways_to_draw(shoes: IntArray, hands: IntArray) -> _Factor:
    """Return the product of ``(n)_d`` over one group of values, given the counts of that group."""
    above_least = shoes - shoes.min(axis=0)
    keys = np.ravel_multi_index(tuple(above_least.T), np.ptp(shoes, axis=0) + 1)
    _, distinct, row_of_shoe = np.unique(keys, return_index=True, return_inverse=True)
    ways = np.ones((len(distinct), len(hands)))
    for in_shoe, in_hand in zip(shoes[distinct].T, hands.T, strict=True):
        ways *= _falling_factorials(in_shoe, in_hand)
    return _Factor(ways, row_of_shoe)


def _chance_of_one_way(shoes: IntArray, finals: _FinalHands) -> _Factor:
    """Return ``1 / (N - 1)_(k - 1)``: the chance that given cards follow the upcard in order."""
    shoe_sizes, row_of_shoe = np.unique(shoes.sum(axis=1), return_inverse=True)
    all_ways = _falling_factorials(shoe_sizes - 1, finals.counts.sum(axis=1) - 1)
    return _Factor(1 / np.maximum(all_ways, 1), row_of_shoe)


def _falling_factorials(tops: IntArray, lengths: IntArray) -> FloatArray:
    """Return ``(top)_length``, with a row for each top and a column for each length."""
    terms = np.maximum(tops[:, None] - np.arange(-1.0, lengths.max()), 0)
    terms[:, 0] = 1  # Each row is 1, top, top - 1 and so on.
    return terms.cumprod(axis=1).take(lengths, axis=1)


def _sum_by_outcome(factors: list[_Factor], finals: _FinalHands, out: FloatArray) -> None:
    """Multiply the factors and the orders, and sum over each outcome's hands into ``out[outcome]``.

    The shoes go through in blocks small enough to stay in the processor's cache.
    """
    first, *others = factors
    block_size = max(1, _FLOATS_IN_CACHE // len(finals.counts))
    for start in range(0, len(first.row_of_shoe), block_size):
        block = slice(start, start + block_size)
        chances = first.table[first.row_of_shoe[block]]
        for table, row_of_shoe in others:
            chances *= table[row_of_shoe[block]]
        for outcome, rows in enumerate(finals.rows_of_outcome):
            np.matmul(chances[:, rows], finals.orders[rows], out=out[outcome, block])
