"""The chances of the dealer's final totals, for many shoes at once.

Without regard to order, the dealer can stop on a few thousand *final hands*, upcard included. The
chance of one does not depend on the order in which its cards come. Write ``(x)_k`` for the falling
factorial ``x * (x - 1) * ...`` with ``k`` factors. If the hand has ``d`` cards of a value of which
the shoe has ``n``, and ``k`` cards in all from a shoe of ``N``, then its chance is::

    orders * product over the values of (n)_d / (n_up * (N - 1)_(k - 1))

``orders`` counts the ways to draw the hand from the upcard without stopping early, and dividing by
``n_up``, the shoe's count of the upcard's value, takes the upcard as given. Only those two depend
on the upcard, so one matrix product serves all ten. The columns of the odds are those of
``dealer_finals``. The last is a bust, and gets whatever chance is left over.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._exact import hand_tree
from deckkit.blackjack._exact.hand_tree import ONE_CARD, VALUES, Shoes
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.payouts import DealerFinal, dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import TEN

# Within each of these groups of values, thousands of shoes have only a few different counts. So the
# group's part of the product is worked out once for each of those, and then shared.
_VALUE_GROUPS = (slice(0, 2), slice(2, 5), slice(5, 10))
_FLOATS_IN_CACHE = 2**16
_ROUNDING_ERROR = 1e-9


class _FinalHands(NamedTuple):
    """The hands on which the dealer stops, sorted by outcome, but for those of the last outcome."""

    counts: IntArray
    orders: FloatArray
    """By hand and upcard, in how many orders the dealer can draw the rest of the hand."""
    rows_of_outcome: list[slice]


class _Factor(NamedTuple):
    """One factor of the chance of each final hand, stored once for all the shoes that share it."""

    table: FloatArray
    """A row for each different case, and a column for each final hand."""
    row_of_shoe: IntArray


def dealer_odds(rules: Rules, shoes: Shoes, upcards: tuple[int, ...]) -> FloatArray:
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

    odds = np.empty((len(finals.rows_of_outcome) + 1, len(shoes), len(upcards)))
    _sum_by_outcome(factors, finals, out=odds)
    upcard_counts = shoes[:, np.array(upcards) - 1]
    odds[:-1] /= np.where(upcard_counts, upcard_counts, 1)  # The upcard is given.
    odds[-1] = np.maximum(1 - odds[:-1].sum(axis=0), 0)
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

    finals = dealer_finals(rules)
    last_outcome = len(finals.distinct) - 1
    is_reached = orders[:-1].any(axis=1)
    rows = np.flatnonzero(~draws & is_reached)
    outcomes = np.array(
        [
            finals.places[DealerFinal(totals[row], rulings.is_blackjack(totals[row], sizes[row]))]
            for row in rows
        ]
    )
    counts, final_orders = tree.counts[rows], orders[rows]

    # A bust that the rules single out is a hand that draws, and one more card.
    hard_totals = tree.counts @ VALUES
    for final, outcome in finals.places.items():
        if final.total > 21 and outcome != last_outcome:
            rows = np.flatnonzero(draws & is_reached & (hard_totals + TEN >= final.total))
            busts = tree.counts[rows] + ONE_CARD[final.total - hard_totals[rows] - 1]
            counts = np.vstack([counts, busts])
            final_orders = np.vstack([final_orders, orders[rows]])
            outcomes = np.append(outcomes, [outcome] * len(rows))

    by_outcome = outcomes.argsort(kind="stable")
    starts = np.searchsorted(outcomes[by_outcome], np.arange(last_outcome + 1))
    rows_of_outcome = [slice(*ends) for ends in pairwise(starts)]
    return _FinalHands(counts[by_outcome], final_orders[by_outcome], rows_of_outcome)


def _ways_to_draw(shoes: Shoes, hands: IntArray) -> _Factor:
    """Return the product of ``(n)_d`` over one group of values, given the counts of that group."""
    # Shoes differ by whole cards, even where their counts are fractions.
    above_least = np.ceil(shoes - shoes.min(axis=0) - _ROUNDING_ERROR).astype(np.int64)
    keys = np.ravel_multi_index(tuple(above_least.T), above_least.max(axis=0) + 1)
    _, distinct, row_of_shoe = np.unique(keys, return_index=True, return_inverse=True)
    ways = np.ones((len(distinct), len(hands)))
    for in_shoe, in_hand in zip(shoes[distinct].T, hands.T, strict=True):
        ways *= _falling_factorials(in_shoe, in_hand)
    return _Factor(ways, row_of_shoe)


def _chance_of_one_way(shoes: Shoes, finals: _FinalHands) -> _Factor:
    """Return ``1 / (N - 1)_(k - 1)``: the chance that given cards follow the upcard in order."""
    shoe_sizes, row_of_shoe = np.unique(shoes.sum(axis=1), return_inverse=True)
    all_ways = _falling_factorials(shoe_sizes - 1, finals.counts.sum(axis=1) - 1)
    return _Factor(1 / np.maximum(all_ways, 1), row_of_shoe)


def _falling_factorials(tops: Shoes, lengths: IntArray) -> FloatArray:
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
