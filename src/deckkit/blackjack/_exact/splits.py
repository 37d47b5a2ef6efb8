"""What resplitting adds up to.

While each split hand is played on its own cards, all that matters about the others is whether their
second cards were pair cards. "Not a pair card" is "any card" less "a pair card", and removing any
card changes no expectation. So a split is a sum over ``a``, the further pair cards known to be out:

    sum of chance(a pair cards in a row) * (open[a] * Z(a) + closed[a] * X(a))

X is one hand's value over its second card, and Z the part of X from cards that make no pair.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from math import comb

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, Spot

TOLERANCE = 1e-10
_LARGEST_STAKE = 2


def pair_spot(value: int, upcard: int, hands: int) -> Spot:
    total, soft = rulings.best_total(2 * value, value == ACE)
    return Spot(total, soft, True, True, upcard, hands, hands > 1 and value == ACE)


def most_hands(rules: Rules, value: int, hands: int = 1) -> int | None:
    """How many hands a pair may become, for a player who has ``hands`` with it; None for any."""
    for held in range(hands, (rules.max_split_hands or hands + 1) + 1):
        if Action.SPLIT not in rulings.legal_actions(rules, pair_spot(value, TEN, held)):
            return held - hands + 1
    return None


def same_rank_chance(rules: Rules, value: int, held: int) -> float:
    """The chance that one more card of this value pairs with ``held`` cards that all pair.

    Only values are counted, so the tens that are left are a random part of the shoe's.
    """
    if value != TEN or not rules.split_by_rank:
        return 1.0
    return max(0, 4 * rules.decks - held) / max(1, 16 * rules.decks - held)


@lru_cache(maxsize=32)
def _coefficients(limit: int) -> tuple[Counter[int], Counter[int]]:
    """Sum over the sequences of ``pairs`` pair cards and ``others`` other second cards."""
    opened, closed = Counter[int](), Counter[int]()
    if limit == 2:
        closed[0] = 2
    paths = [1, 1]
    for pairs in range(limit - 2):
        for others, ways in enumerate(paths):
            for more in range(others + 1):
                term = ways * (-1) ** more * comb(others, more)
                opened[pairs + more] += term
                if pairs == limit - 3:
                    closed[pairs + 1 + more] += term * (limit - others)
        paths = [sum(paths[: others + 1]) for others in range(len(paths) + 1)]
    return opened, closed


def weights(limit: int | None, pair_chances: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the weights of Z and X by ``a`` and upcard, without a tail below the tolerance.

    ``pair_chances[a]`` is the chance of a pair card once ``a`` more are out.
    """
    opened: FloatArray
    closed: FloatArray
    runs = np.cumprod(np.vstack([np.ones(pair_chances.shape[1]), pair_chances[:-1]]), axis=0)
    if limit is None:
        opened = 2 * np.vstack([runs[0], 2 * pair_chances[:-1]]).cumprod(axis=0, dtype=np.float64)
        closed = np.zeros_like(opened)
    else:
        opened, closed = (
            np.array([float(counter[a]) for a in range(len(runs))])[:, None] * runs
            for counter in _coefficients(limit)
        )
    tails = (np.abs(opened) + np.abs(closed)).max(axis=1)[::-1].cumsum()[::-1]
    terms = max(1, int((tails * _LARGEST_STAKE > TOLERANCE).sum()))
    return opened[:terms], closed[:terms]
