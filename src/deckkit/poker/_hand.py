"""A ranked poker hand, and how it is put into words."""

from __future__ import annotations

from collections import Counter
from functools import total_ordering

from deckkit._checks import plural
from deckkit.cards import Cards, Rank, from_codes
from deckkit.errors import NotEnoughCardsError
from deckkit.poker._category import GROUPS, SUITED, Category
from deckkit.poker._ladder import Pattern, high_ladder

_DESCRIPTIONS = {
    Category.HIGH_CARD: "{top} high",
    Category.PAIR: "pair of {tops}",
    Category.TWO_PAIR: "two pair, {tops} and {seconds}",
    Category.THREE_OF_A_KIND: "three of a kind, {tops}",
    Category.STRAIGHT: "{top}-high straight",
    Category.FLUSH: "{top}-high flush",
    Category.FULL_HOUSE: "full house, {tops} over {seconds}",
    Category.FOUR_OF_A_KIND: "four of a kind, {tops}",
    Category.STRAIGHT_FLUSH: "{top}-high straight flush",
    Category.FIVE_OF_A_KIND: "five of a kind, {tops}",
}
_CATEGORY_OF_GROUPS = {groups: category for category, groups in GROUPS.items()}


@total_ordering
class Hand:
    """What :func:`evaluate` returns. The greater hand wins, and equal hands tie.

    A hand of one to four cards counts only like ranks and high cards. It compares with any other
    hand, and a missing kicker loses to every card.
    """

    __slots__ = ("_codes", "_strength")

    def __init__(self, codes: bytes, strength: int) -> None:
        self._codes = codes
        self._strength = strength  # 0 for fewer than five cards

    @property
    def strength(self) -> int:
        """From 1 to 7,462. With fewer than five cards, raises :class:`.NotEnoughCardsError`."""
        if not self._strength:
            raise too_few_for_strength(len(self._codes))
        return self._strength

    @property
    def category(self) -> Category:
        """The kind of hand."""
        return self._standing()[0]

    @property
    def cards(self) -> Cards:
        """The five cards that play (or all of fewer), in the order in which they count."""
        category, pattern = self._standing()
        pool = list(self._codes)
        if category in SUITED:
            suit = next(
                code % 4 for code in pool if all(rank * 4 + code % 4 in pool for rank in pattern)
            )
            return from_codes(bytes(rank * 4 + suit for rank in pattern))
        chosen = bytearray()
        for rank in pattern:
            chosen.append(next(code for code in pool if code // 4 == rank))
            pool.remove(chosen[-1])
        return from_codes(bytes(chosen))

    def _standing(self) -> tuple[Category, Pattern]:
        if self._strength:
            ladder = high_ladder()
            return ladder.categories[self._strength], ladder.patterns[self._strength]
        counts = Counter(code // 4 for code in self._codes)
        groups = tuple(sorted((size for size in counts.values() if size > 1), reverse=True))
        pattern = sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)
        return _CATEGORY_OF_GROUPS[groups], tuple(pattern)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        return self._standing() == other._standing()

    def __lt__(self, other: Hand) -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        if self._strength and other._strength:
            return self._strength < other._strength
        return self._standing() < other._standing()

    def __hash__(self) -> int:
        return hash(self._standing())

    def __str__(self) -> str:
        category, pattern = self._standing()
        if category is Category.STRAIGHT_FLUSH and pattern[0] == Rank.ACE:
            return "royal flush"
        top, second, *_ = [Rank(rank).label for rank in dict.fromkeys(pattern)] * 2
        return _DESCRIPTIONS[category].format(top=top, tops=_many(top), seconds=_many(second))

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"<Hand: {self} ({self.cards})>"

    def _repr_html_(self) -> str:
        return f"<div>{self.cards.svg()}<div>{self}</div></div>"


def _many(rank_word: str) -> str:
    return rank_word + ("es" if rank_word.endswith("x") else "s")


def too_few_for_strength(size: int) -> NotEnoughCardsError:
    return NotEnoughCardsError(
        f"a strength needs at least five cards, not {plural(size, 'card')}; "
        "evaluate and winners also compare shorter hands"
    )
