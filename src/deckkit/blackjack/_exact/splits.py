"""The value of a split, resplits included, as a weighted sum of the values of single hands.

Each split hand is played on its own cards. So all that matters about the other hands is whether
each second card was a *pair card*, which allows another split. Two facts then remove the cards that
were not: "no pair card" is "any card" less "a pair card", and taking out any card, unseen, changes
no expectation. What remains is a sum over ``further``, the number of pair cards known to be out
besides the pair itself::

    split = sum of no_pair[further] * Z(further) + any_card[further] * X(further)

X is the value of one hand, averaged over its second card, from the shoe without those pair cards.
It stands for a hand that keeps whatever it gets, because the limit on hands has been reached. Z is
the part of X that comes from cards that make no pair, and stands for a hand that could have been
split again. The solver finds X and Z, and this module finds their weights.

The first hand keeps the pair's stake, which may pay otherwise than the new hands' stakes. So its
own part of each weight is given too. It draws pair cards until another comes or the limit stops it.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from math import ceil, comb
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.blackjack._exact.hand_tree import Shoes
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import TEN, Situation
from deckkit.blackjack._house.shoe import full_shoe

TOLERANCE = 1e-10
"""The most that the terms left out of the sum may be worth."""
_LARGEST_STAKE = 8
_MOST_TERMS = 1000


class Weights(NamedTuple):
    """The terms of the sum for one pair. Each array is by ``further`` and upcard."""

    pair_chances: FloatArray
    """The chance that the next card is a pair card."""
    no_pair: FloatArray
    any_card: FloatArray
    first_no_pair: FloatArray
    first_any_card: FloatArray

    @property
    def terms(self) -> int:
        return len(self.no_pair)


def most_hands(rules: Rules, value: int, hands: int = 1) -> int | None:
    """Return how many hands a pair may become, or ``None`` if there is no limit.

    ``hands`` is how many the player holds already, the pair included.
    """
    # Without a limit on hands, what is allowed after one more split is allowed ever after.
    last_to_try = hands + 1 if rules.max_split_hands is None else rules.max_split_hands
    for held in range(hands, last_to_try + 1):
        # No rule about splitting depends on the upcard.
        situation = Situation.of_cards((value, value), upcard=TEN, pair=True, hands=held)
        if Action.SPLIT not in rulings.legal_actions(rules, situation):
            return held - hands + 1
    return None


def same_rank_chance(rules: Rules, value: int, held: int) -> float:
    """Return the chance that one more card of this value pairs with ``held`` cards that all pair.

    It is 1 except for tens that pair by rank. Only values are counted, so the tens that are left
    are taken to be a random part of a full shoe's.
    """
    if value != TEN or not rules.split_by_rank:
        return 1.0
    of_one_rank, ten_valued = 4 * rules.decks, full_shoe(rules)[TEN - 1]
    return max(0, of_one_rank - held) / max(1, ten_valued - held)


def weights(
    rules: Rules, shoe: Shoes, value: int, upcards: tuple[int, ...], limit: int | None
) -> Weights:
    """Return the weights for a pair that may become ``limit`` hands, without negligible terms.

    ``shoe`` still holds the pair and the upcard.
    """
    pair_chances = _pair_chances(rules, shoe, value, upcards, limit)
    # The chance of ``further`` pair cards in a row.
    run_chances = np.vstack([np.ones(len(upcards)), pair_chances[:-1]]).cumprod(axis=0)
    further = np.arange(len(run_chances))[:, None]
    most_resplits = len(run_chances) if limit is None else limit - 2
    first_no_pair = run_chances * (further < most_resplits)
    first_any_card = run_chances * (further == most_resplits)
    no_pair: FloatArray
    if limit is None:
        # Every hand could be split again, and each pair card turns one hand into two.
        no_pair = 2.0 ** (further + 1) * run_chances
        any_card = np.zeros_like(no_pair)
    else:
        no_pair_coefficients, any_card_coefficients = _coefficients(limit)
        no_pair = _as_column(no_pair_coefficients, len(run_chances)) * run_chances
        any_card = _as_column(any_card_coefficients, len(run_chances)) * run_chances
    term_sizes = (np.abs(no_pair) + np.abs(any_card)).max(axis=1)
    tail_sizes = term_sizes[::-1].cumsum()[::-1]
    terms = max(1, int(np.count_nonzero(tail_sizes * _LARGEST_STAKE > TOLERANCE)))
    parts = pair_chances, no_pair, any_card, first_no_pair, first_any_card
    return Weights(*(part[:terms] for part in parts))


def _pair_chances(
    rules: Rules, shoe: Shoes, value: int, upcards: tuple[int, ...], limit: int | None
) -> FloatArray:
    """Return the chance of a pair card, by ``further`` and upcard."""
    besides_the_pair = shoe[value - 1] - 2
    # A split into ``limit`` hands deals fewer than twice as many second cards.
    most_terms = _MOST_TERMS if limit is None else 2 * limit
    terms = min(max(0, ceil(besides_the_pair)) + 1, most_terms)
    further = np.arange(terms)[:, None]
    of_the_value = np.where(np.array(upcards) == value, besides_the_pair - 1, besides_the_pair)
    unseen = shoe.sum() - 3
    value_chances = np.maximum(of_the_value - further, 0) / np.maximum(unseen - further, 1)
    same_rank = np.array([same_rank_chance(rules, value, 2 + out) for out in range(terms)])
    chances: FloatArray = value_chances * same_rank[:, None]
    return chances


@lru_cache(maxsize=32)
def _coefficients(limit: int) -> tuple[Counter[int], Counter[int]]:
    """Return the whole-number parts of the weights of Z and of X, by ``further``.

    This goes through every state short of the limit: ``resplits`` pair cards have come, and
    ``others`` other second cards. In that state the next hand adds a Z. If a pair card there would
    reach the limit, each hand that then still waits adds an X.
    """
    no_pair, any_card = Counter[int](), Counter[int]()
    if limit == 2:  # The first split reaches the limit.
        any_card[0] = 2
    sequences = [1, 1]  # By ``others``, how many sequences of second cards lead to the state.
    for resplits in range(limit - 2):
        is_last_resplit = resplits == limit - 3
        for others, ways in enumerate(sequences):
            # Expand ("any card" - "a pair card") ** others by the binomial theorem.
            for as_pair_cards in range(others + 1):
                term = ways * (-1) ** as_pair_cards * comb(others, as_pair_cards)
                further = resplits + as_pair_cards
                no_pair[further] += term
                if is_last_resplit:
                    any_card[further + 1] += term * (limit - others)
        sequences = [sum(sequences[: others + 1]) for others in range(len(sequences) + 1)]
    return no_pair, any_card


def _as_column(coefficients: Counter[int], terms: int) -> FloatArray:
    return np.array([float(coefficients[further]) for further in range(terms)])[:, None]
