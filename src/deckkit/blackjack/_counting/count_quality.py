"""How good a count's tags are: for betting, for playing and for insurance.

Each figure compares the tags with *effects of removal*, card by card over a pack. The measures are
Peter Griffin's, from The Theory of Blackjack.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._exact import analysis
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._exact.chart_choices import measure_choices
from deckkit.blackjack._exact.hand_tree import ONE_CARD
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import TEN, VALUE_OF_CODE
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.cards import to_codes

_CARDS_LEFT = 20
"""Playing efficiency is by custom that of one pack, with this many cards unseen."""


def tags_of_pack(by_code: Sequence[int], rules: Rules) -> tuple[FloatArray, IntArray]:
    """Return the whole tag of each card of a pack, and the index of its value."""
    codes = to_codes(rulings.pack(rules))
    tags = np.array([by_code[code] for code in codes], float)
    return tags, np.array([VALUE_OF_CODE[code] - 1 for code in codes])


def _correlations(by_code: Sequence[int], rules: Rules, effects: FloatArray) -> FloatArray:
    """Correlate the tags with each row of effects by value. Without any spread, that gives 0."""
    tags, value_indices = tags_of_pack(by_code, rules)
    by_card = effects[:, value_indices]
    covariances = (by_card - by_card.mean(axis=1, keepdims=True)) @ tags / len(tags)
    spreads = by_card.std(axis=1) * tags.std()
    correlations: FloatArray = covariances / np.where(spreads, spreads, 1)
    return correlations


def betting_correlation(by_code: Sequence[int], rules: Rules) -> float:
    effects = analysis.effects_of_removal(rules, strategy=basic_strategy(rules))
    return float(_correlations(by_code, rules, np.array([list(effects.values())]))[0])


def insurance_correlation(by_code: Sequence[int], rules: Rules) -> float:
    effects = np.where(ONE_CARD[TEN - 1], -1.0, 0.0)  # Only taking out a ten hurts.
    return float(_correlations(by_code, rules, effects[None])[0])


def playing_efficiency(by_code: Sequence[int], rules: Rules) -> float:
    chances, shortfalls, effects = _effects_on_choices(rules)
    _, value_indices = tags_of_pack(by_code, rules)
    pack = len(value_indices)
    # How far a margin strays once all but some cards of one pack have been dealt at random.
    effect_sizes = effects[:, value_indices].std(axis=1) * (sum(full_shoe(rules)) - 1)
    spreads = effect_sizes * math.sqrt((pack - _CARDS_LEFT) / (pack - 1) / _CARDS_LEFT)
    seen_spreads = spreads * np.abs(_correlations(by_code, rules, effects))
    by_count = chances @ [*map(_gain_by_switching, shortfalls, seen_spreads)]
    perfect = chances @ [*map(_gain_by_switching, shortfalls, spreads)]
    return float(by_count / perfect)


def _gain_by_switching(shortfall: float, spread: float) -> float:
    """Return the mean gain from taking an action only when it is the better one.

    It is worse by ``shortfall`` on average, give or take a normal deviate of this spread.
    """
    if not spread:
        return 0.0
    z = shortfall / spread
    density = math.exp(-z * z / 2) / math.sqrt(math.tau)
    return spread * density - shortfall * math.erfc(z / math.sqrt(2)) / 2


@lru_cache(maxsize=16)
def _effects_on_choices(rules: Rules) -> tuple[FloatArray, FloatArray, FloatArray]:
    """For each choice, return its chance, the size of its margin, and its effects."""
    chart, shoe = basic_strategy(rules), np.array(full_shoe(rules))
    whole = measure_choices(rules, chart, shoe)
    without = [measure_choices(rules, chart, shoe - card) for card in ONE_CARD]
    choices = [choice for choice in whole if all(choice in after for after in without)]
    margins = np.array([whole[choice].margin for choice in choices])
    after_removal = np.array([[after[choice].margin for after in without] for choice in choices])
    chances = np.array([whole[choice].chance for choice in choices])
    return chances, np.abs(margins), after_removal - margins[:, None]
