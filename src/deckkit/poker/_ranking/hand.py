"""A ranked poker hand, and how it is put into words.

A hand keeps only its cards and its strength, so that making one is quick. Its category, its words
and the cards that play are worked out when they are asked for, from its *shape*: the category and
pattern of ranks that the strength stands for.
"""

from __future__ import annotations

from collections import Counter
from functools import total_ordering
from itertools import combinations_with_replacement

from deckkit._support.checks import plural
from deckkit.cards import Cards, Rank, from_codes
from deckkit.cards._notation import BLACK_JOKER
from deckkit.errors import ArgumentError, NotEnoughCardsError
from deckkit.poker._ranking import badugi
from deckkit.poker._ranking.evaluator import evaluator_for
from deckkit.poker._ranking.hand_order import GROUPS, HAND_SIZE, SUITED, Category, Pattern
from deckkit.poker._ranking.rankings import ACE_TO_FIVE, Ranking

_Shape = tuple[Category, Pattern]

_SUITS_FROM_SPADES = (3, 2, 1, 0)
NO_LOW = "does not qualify"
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
    """What :func:`evaluate` returns. The greater hand wins, in lowball too, and equal hands tie.

    A hand of one to four cards counts only like ranks and high cards. It compares with any other
    hand, and a missing kicker loses to every card. Comparing hands of different rankings raises
    :class:`~deckkit.ArgumentError`.

    >>> from deckkit import poker
    >>> hand = poker.evaluate("Ks Kd 5h 5c Kh 2d 9s")
    >>> hand.cards, hand.strength, hand > poker.evaluate("As Ks Qs Js 9s")
    (Cards('Ks Kd Kh 5h 5c'), 7276, True)
    """

    __slots__ = ("_codes", "_ranking", "_strength")

    def __init__(self, codes: bytes, strength: int, ranking: Ranking) -> None:
        self._codes = codes
        self._ranking = ranking
        self._strength = strength  # 0 for fewer than five cards, or no low

    @property
    def ranking(self) -> Ranking:
        """The ranking that the hand was evaluated under."""
        return self._ranking

    @property
    def strength(self) -> int:
        """From 1 to :attr:`Ranking.top`, or 0 for a low that does not qualify.

        Except in badugi, fewer than five cards raise :class:`~deckkit.NotEnoughCardsError`.
        """
        if len(self._codes) < HAND_SIZE and not self._strength:
            raise too_few_for_strength(len(self._codes))
        return self._strength

    @property
    def qualifies(self) -> bool:
        """False only for an eight-or-better low that is not one. All such hands tie.

        Their category and cards are those of the best ace-to-five low.
        """
        return bool(self._strength) or not self._ranking._may_not_qualify

    @property
    def category(self) -> Category:
        """The kind of hand."""
        return self._shape()[0]

    @property
    def cards(self) -> Cards:
        """The five cards that play (or all of fewer), in the order in which they count."""
        return from_codes(bytes(held for held, _ in self._playing()))

    @property
    def stands_for(self) -> Cards:
        """:attr:`cards`, with each wild card replaced by the card that it stands for."""
        return from_codes(bytes(meant for _, meant in self._playing()))

    def _shape(self) -> _Shape:
        if not self.qualifies:
            return self._as_ace_to_five()._shape()
        if self._ranking._order.is_badugi:
            return Category.HIGH_CARD, badugi.PATTERNS[self._strength]
        if self._strength:
            hand_order = self._ranking._hand_order
            return hand_order.categories[self._strength], hand_order.patterns[self._strength]
        # Fewer than five cards have no strength, so try every rank for each wild card.
        naturals, bugs, wilds = self._naturals_bugs_and_wilds()
        ranks = [code // 4 for code in naturals] + [Rank.ACE] * len(bugs)
        shapes = (
            self._short_shape([*ranks, *wild_ranks])
            for wild_ranks in combinations_with_replacement(Rank, len(wilds))
        )
        return max(shapes, key=self._sort_key_of)

    def _as_ace_to_five(self) -> Hand:
        """Rank the same cards as a low that needs no qualifier."""
        if len(self._codes) < HAND_SIZE:
            return Hand(self._codes, 0, ACE_TO_FIVE)
        [strength] = evaluator_for(ACE_TO_FIVE).strengths_of_codes([self._codes]).tolist()
        return Hand(self._codes, strength, ACE_TO_FIVE)

    def _short_shape(self, ranks: list[int]) -> _Shape:
        """Return the shape of fewer than five ranks, which make no straight or flush."""
        counts = Counter(ranks)
        highest_first = self._ranking._order.ranks
        groups = tuple(sorted((size for size in counts.values() if size > 1), reverse=True))
        pattern = sorted(ranks, key=lambda rank: (-counts[rank], highest_first.index(rank)))
        return _CATEGORY_OF_GROUPS[groups], tuple(pattern)

    def _sort_key_of(self, shape: _Shape) -> tuple[int, ...]:
        """Return a tuple that is greater for a better shape, of any number of cards."""
        category, pattern = shape
        order = self._ranking._order
        heights = (
            order.categories.index(category),
            *(-order.ranks.index(rank) for rank in pattern),
        )
        return tuple(-height for height in heights) if order.lowest_wins else heights

    def _sort_key(self) -> tuple[int, ...]:
        return self._sort_key_of(self._shape()) if self.qualifies else ()

    def _naturals_bugs_and_wilds(self) -> tuple[list[int], list[int], list[int]]:
        """Part the cards into the natural ones, the bugs, and those that are fully wild."""
        naturals, bugs, wilds = [], [], []
        for code in self._codes:
            if code not in self._ranking._wild:
                naturals.append(code)
            elif code >= BLACK_JOKER and self._ranking._bug:
                bugs.append(code)
            else:
                wilds.append(code)
        return naturals, bugs, wilds

    def _playing(self) -> list[tuple[int, int]]:
        """Return each card that plays, with the card that it stands for."""
        category, pattern = self._shape()
        naturals, bugs, wilds = self._naturals_bugs_and_wilds()
        suits = (_flush_suit(naturals, pattern),) if category in SUITED else _SUITS_FROM_SPADES
        spare = [code for code in naturals if code % 4 in suits]
        playing: list[tuple[int, int]] = []
        for rank in pattern:
            of_rank = [code for code in spare if code // 4 == rank]
            if of_rank:
                spare.remove(of_rank[0])
                playing.append((of_rank[0], of_rank[0]))
                continue
            # A wild card repeats a card only if it must, and a bug is kept for an ace if it can be.
            taken = [meant for _, meant in playing]
            meant = min((rank * 4 + suit for suit in suits), key=taken.count)
            preferred, other = (bugs, wilds) if rank == Rank.ACE else (wilds, bugs)
            stand_ins = preferred if preferred else other
            playing.append((stand_ins.pop(0), meant))
        if category not in SUITED and len(pattern) == HAND_SIZE:
            _break_flush(playing, pattern, spare)
        return playing

    def _check_comparable(self, other: Hand) -> None:
        if self._ranking is not other._ranking and self._ranking != other._ranking:
            raise ArgumentError(
                f"cannot compare hands ranked by {self._ranking} and {other._ranking}"
            )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        self._check_comparable(other)
        if self._strength and other._strength:
            return self._strength == other._strength
        return self._sort_key() == other._sort_key()

    def __lt__(self, other: Hand) -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        self._check_comparable(other)
        if self._strength and other._strength:
            return self._strength < other._strength
        return self._sort_key() < other._sort_key()

    def __hash__(self) -> int:
        return hash((self._ranking, self._sort_key()))

    def __str__(self) -> str:
        if not self.qualifies:
            return NO_LOW
        if self._ranking._order.is_badugi:
            return badugi.describe(self._strength)
        category, pattern = self._shape()
        if category is Category.HIGH_CARD and self._ranking._order.lowest_wins:
            return "-".join(Rank(rank).letter for rank in pattern) + " low"
        if category is Category.STRAIGHT_FLUSH and pattern[0] == Rank.ACE:
            return "royal flush"
        words = [Rank(rank).label for rank in dict.fromkeys(pattern)]
        top = words[0]
        second = words[1] if len(words) > 1 else top
        return _DESCRIPTIONS[category].format(
            top=top, tops=_plural_rank(top), seconds=_plural_rank(second)
        )

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        cards = (
            f"{Cards(held)}={Cards(meant)}" if held in self._ranking._wild else str(Cards(held))
            for held, meant in self._playing()
        )
        return f"<Hand: {self} ({' '.join(cards)})>"

    def _repr_html_(self) -> str:
        return f"<div>{self.cards.svg()}<div>{self}</div></div>"


def _flush_suit(naturals: list[int], pattern: Pattern) -> int:
    """Return the suit in which the most of a flush's ranks are held."""
    return max(
        _SUITS_FROM_SPADES, key=lambda suit: sum(rank * 4 + suit in naturals for rank in pattern)
    )


def _break_flush(playing: list[tuple[int, int]], pattern: Pattern, spare: list[int]) -> None:
    """If the cards picked for a hand that is no flush are all of one suit, swap in a spare one.

    In deuce-to-seven, that card is what makes the hand a low.
    """
    is_one_suit = len({meant % 4 for _, meant in playing}) == 1
    substitutes = [code for code in spare if code // 4 in pattern]
    if is_one_suit and substitutes:
        code = substitutes[0]
        playing[pattern.index(code // 4)] = (code, code)


def _plural_rank(rank_word: str) -> str:
    return rank_word + ("es" if rank_word.endswith("x") else "s")


def too_few_for_strength(size: int) -> NotEnoughCardsError:
    return NotEnoughCardsError(
        f"a strength needs at least five cards, not {plural(size, 'card')}; "
        "evaluate and winners also compare shorter hands"
    )
