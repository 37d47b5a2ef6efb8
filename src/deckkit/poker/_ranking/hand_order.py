"""The categories and the order of five-card hands. Every table and description comes from them."""

from __future__ import annotations

from functools import cache
from itertools import combinations, permutations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.cards import Rank
from deckkit.cards._rank_and_suit import Labelled

if TYPE_CHECKING:
    from numpy.typing import NDArray

HAND_SIZE = 5

Pattern = tuple[int, ...]
"""The ranks of a hand as they are compared: groups first, then kickers from the highest."""


class Category(Labelled):
    """A kind of poker hand: an ``IntEnum`` that prints as its :attr:`label`.

    A royal flush is the highest ``STRAIGHT_FLUSH``.

    >>> from deckkit import poker
    >>> poker.Category.FLUSH.label, poker.Category.FLUSH > poker.Category.STRAIGHT
    ('flush', True)
    """

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_OF_A_KIND = 9

    @property
    def label(self) -> str:
        """The category in words, such as ``"full house"``."""
        return super().label


# The sizes of the groups of like ranks that make each category, kickers left out.
GROUPS: dict[Category, tuple[int, ...]] = {
    Category.HIGH_CARD: (),
    Category.PAIR: (2,),
    Category.TWO_PAIR: (2, 2),
    Category.THREE_OF_A_KIND: (3,),
    Category.FULL_HOUSE: (3, 2),
    Category.FOUR_OF_A_KIND: (4,),
    Category.FIVE_OF_A_KIND: (5,),
}
SUITED = (Category.FLUSH, Category.STRAIGHT_FLUSH)
STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)


class Order(NamedTuple):
    """The rules by which a ranking orders five cards. The defaults are those of high poker."""

    categories: tuple[Category, ...] = tuple(Category)[: Category.FIVE_OF_A_KIND]
    """From the lowest up. Straights and flushes that are left out count as high cards."""
    ranks: Pattern = tuple(range(Rank.ACE, -1, -1))
    """From the highest down."""
    ace_starts_straight: bool = True
    lowest_wins: bool = False
    is_badugi: bool = False
    """Such hands are not of five cards, so ``badugi.py`` orders them instead."""


class HandOrder:
    """Every distinct five-card hand from the weakest up; a hand's strength is its position.

    Position 0 is no hand.
    """

    patterns: list[Pattern]
    """By strength. ``rank_array`` holds the same in shape (strengths, 5)."""
    categories: list[Category]
    """By strength. ``category_array`` holds the same, but with -1 for no hand."""
    suited: NDArray[np.intp]
    """The strengths of the flushes and straight flushes. ``unsuited`` has the rest."""
    avoids_flushes: bool
    """Whether a flush spoils a hand, as in deuce-to-seven."""

    def __init__(self, order: Order) -> None:
        self.order = order
        straights = _straights(order)
        patterns: list[Pattern] = []
        categories: list[Category] = []
        for category in order.categories:
            highest_first = _patterns(category, order.ranks, straights)
            patterns += reversed(highest_first)
            categories += [category] * len(highest_first)
        if order.lowest_wins:
            patterns.reverse()
            categories.reverse()
        self.top = len(patterns)
        self.patterns = [(0,) * HAND_SIZE, *patterns]
        self.categories = [Category.HIGH_CARD, *categories]

        # The first evaluation waits for these arrays, and bytes are the quickest way to make them.
        all_ranks = b"".join(map(bytes, self.patterns))
        self.rank_array = np.frombuffer(all_ranks, np.uint8).reshape(-1, HAND_SIZE)
        category_values = np.frombuffer(bytes(self.categories), np.int8)
        self.category_array = np.append(np.int8(-1), category_values[1:])
        is_suited = np.array([category in SUITED for category in Category])[category_values]
        self.suited = is_suited.nonzero()[0]
        self.unsuited = (~is_suited).nonzero()[0][1:]
        self.avoids_flushes = order.lowest_wins and len(self.suited) > 0

    def strengths_in(self, category: Category) -> NDArray[np.intp]:
        """Return the strengths of a category's hands, weakest first."""
        return np.flatnonzero(self.category_array == category)


hand_order_of = cache(HandOrder)


def _straights(order: Order) -> list[Pattern]:
    """List the straights from the highest down."""
    if Category.STRAIGHT not in order.categories:
        return []
    ranks = order.ranks
    if order.ace_starts_straight:
        ranks = (*ranks, ranks[0])
    return [ranks[top : top + HAND_SIZE] for top in range(len(ranks) - HAND_SIZE + 1)]


def _patterns(category: Category, ranks: Pattern, straights: list[Pattern]) -> list[Pattern]:
    """List a category's hands from the highest down."""
    if category in STRAIGHTS:
        return straights
    groups = GROUPS.get(category, ())
    if not groups:  # High cards and flushes are any five ranks that are not a straight.
        ace_first = {tuple(rank for rank in ranks if rank in straight) for straight in straights}
        return [pattern for pattern in combinations(ranks, HAND_SIZE) if pattern not in ace_first]
    # Two pairs are the same in either order, but kings full of fives is not fives full of kings.
    choose = combinations if len(set(groups)) == 1 else permutations
    patterns: list[Pattern] = []
    for chosen in choose(ranks, len(groups)):
        made = tuple(rank for rank, size in zip(chosen, groups, strict=True) for _ in range(size))
        others = [rank for rank in ranks if rank not in chosen]
        patterns += [made + kickers for kickers in combinations(others, HAND_SIZE - len(made))]
    return patterns
