"""The order of five-card hands. Every table and every description derives from this list."""

from __future__ import annotations

from functools import cache
from itertools import combinations, permutations

import numpy as np

from deckkit.cards import Rank
from deckkit.poker._category import GROUPS, STRAIGHTS, SUITED, Category

HAND_SIZE = 5

Pattern = tuple[int, ...]
"""The ranks of a hand as they are compared: groups first, then kickers from the highest."""


class Ladder:
    """Every distinct five-card hand from the weakest up; a hand's strength is its position.

    Position 0 is no hand.
    """

    def __init__(self) -> None:
        ranks = tuple(range(Rank.ACE, -1, -1))
        ace_both_ends = (*ranks, ranks[0])
        straights = [ace_both_ends[top : top + HAND_SIZE] for top in range(len(ranks) - 3)]

        self.patterns: list[Pattern] = [(0,) * HAND_SIZE]
        self.categories = [Category.HIGH_CARD]
        for category in list(Category)[: Category.FIVE_OF_A_KIND]:
            patterns = _patterns(category, ranks, straights)
            self.patterns += reversed(patterns)
            self.categories += [category] * len(patterns)

        self.top = len(self.patterns) - 1
        self.rank_array = np.frombuffer(b"".join(map(bytes, self.patterns)), np.uint8).reshape(
            -1, HAND_SIZE
        )
        self.category_array = np.frombuffer(bytes(self.categories), np.int8)
        is_suited = np.array([category in SUITED for category in Category])[self.category_array]
        self.suited = is_suited.nonzero()[0]
        self.unsuited = (~is_suited).nonzero()[0][1:]


def _patterns(category: Category, ranks: Pattern, straights: list[Pattern]) -> list[Pattern]:
    """List a category's hands from the highest down; ``ranks`` run from the highest down too."""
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


@cache
def high_ladder() -> Ladder:
    return Ladder()
