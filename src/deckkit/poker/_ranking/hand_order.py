"""The order of five-card hands. Every table and every description derives from such a list."""

from __future__ import annotations

from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from deckkit.cards import Rank
from deckkit.poker._ranking.category import GROUPS, STRAIGHTS, SUITED, Category

HAND_SIZE = 5

Pattern = tuple[int, ...]
"""The ranks of a hand as they are compared: groups first, then kickers from the highest."""


class Order(NamedTuple):
    """How a ranking orders five natural cards."""

    categories: tuple[Category, ...] = tuple(Category)[: Category.FIVE_OF_A_KIND]
    """From the lowest up. Straights and flushes that are left out count as high cards."""
    ranks: Pattern = tuple(range(Rank.ACE, -1, -1))
    """From the highest down."""
    ace_starts_straight: bool = True
    lowest_wins: bool = False


class HandOrder:
    """Every distinct five-card hand from the weakest up; a hand's strength is its position.

    Position 0 is no hand.
    """

    def __init__(self, order: Order) -> None:
        self.order = order
        line = order.ranks + order.ranks[:1] * order.ace_starts_straight
        straights = [line[top : top + HAND_SIZE] for top in range(len(line) - HAND_SIZE + 1)]
        if Category.STRAIGHT not in order.categories:
            straights = []

        patterns: list[Pattern] = []
        categories: list[Category] = []
        for category in order.categories:
            found = _patterns(category, order.ranks, straights)
            patterns += reversed(found)
            categories += [category] * len(found)
        direction = -1 if order.lowest_wins else 1
        self.patterns = [(0,) * HAND_SIZE, *patterns[::direction]]
        self.categories = [Category.HIGH_CARD, *categories[::direction]]

        self.top = len(patterns)
        self.rank_array = np.frombuffer(b"".join(map(bytes, self.patterns)), np.uint8).reshape(
            -1, HAND_SIZE
        )
        kinds = np.frombuffer(bytes(self.categories), np.int8)
        self.category_array = np.append(np.int8(-1), kinds[1:])  # Strength 0 has no category.
        is_suited = np.array([category in SUITED for category in Category])[kinds]
        self.suited = is_suited.nonzero()[0]
        self.unsuited = (~is_suited).nonzero()[0][1:]
        self.avoids_flushes = order.lowest_wins and len(self.suited) > 0

    def rungs(self, category: Category) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
        return np.flatnonzero(self.category_array[1:] == category) + 1


def _patterns(category: Category, ranks: Pattern, straights: list[Pattern]) -> list[Pattern]:
    """List a category's hands from the highest down."""
    if category in STRAIGHTS:
        return straights
    groups = GROUPS.get(category, ())
    if not groups:
        runs = {tuple(rank for rank in ranks if rank in straight) for straight in straights}
        return [pattern for pattern in combinations(ranks, HAND_SIZE) if pattern not in runs]
    patterns: list[Pattern] = []
    choose = combinations if len(set(groups)) == 1 else permutations
    for chosen in choose(ranks, len(groups)):
        made = tuple(rank for rank, size in zip(chosen, groups, strict=True) for _ in range(size))
        others = [rank for rank in ranks if rank not in chosen]
        patterns += [made + kickers for kickers in combinations(others, HAND_SIZE - len(made))]
    return patterns


hand_order_of = cache(HandOrder)
