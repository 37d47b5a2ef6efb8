"""The exact odds of each way to draw to five cards."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import attrs
import numpy as np

from deckkit._support.checks import whole_number
from deckkit.arrays import IntArray
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.errors import CardError, NotEnoughCardsError
from deckkit.poker._equity.question import live_cards
from deckkit.poker._equity.setting import subsets
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluator import Evaluator, evaluator_for
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking, checked_ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DRAWS_AT_ONCE = 2**14


@attrs.frozen
class DrawOdds:
    """One way to draw to five cards, and every way that it can end."""

    keep: Cards
    discard: Cards
    counts: IntArray = attrs.field(repr=False, eq=False)
    """By strength, how many of the possible draws end with it."""
    _ranking: Ranking = attrs.field(repr=False)

    @property
    def categories(self) -> dict[Category, float]:
        """The chance of each category that can come. Lows that do not qualify are in none."""
        ways = np.bincount(self._ranking._hand_order.category_array[1:], self.counts[1:])
        return {
            Category(value): float(count / self.counts.sum())
            for value, count in enumerate(ways)
            if count
        }

    @property
    def mean_strength(self) -> float:
        """The average strength after the draw."""
        return float(np.average(np.arange(len(self.counts)), weights=self.counts))

    def value(self, pays: Mapping[int, float]) -> float:
        """Return the average payout. Each strength in ``pays`` holds up to the next one."""
        payout = np.zeros(len(self.counts))
        for strength in sorted(pays):
            weakest_paid = whole_number("a strength", strength, 0, len(payout) - 1)
            payout[weakest_paid:] = pays[strength]
        return float(np.average(payout, weights=self.counts))


def draw_odds(
    cards: CardsLike, *, dead: CardsLike = (), ranking: Ranking = HIGH
) -> tuple[DrawOdds, ...]:
    """Return the exact odds of all 32 ways to draw to five cards, fewest discards first.

    >>> from deckkit import Cards, poker
    >>> options = poker.draw_odds("Ah Kh 7h 2h 9c")
    >>> flush_draw = next(option for option in options if option.discard == Cards("9c"))
    >>> round(flush_draw.categories[poker.Category.FLUSH] * 47)
    9
    """
    hand = Cards(cards)
    evaluator = evaluator_for(checked_ranking(ranking))
    if len(hand) != HAND_SIZE:
        raise CardError(f"a draw is to five cards, not {len(hand)}")
    live = live_cards(ranking, to_codes(hand + dead))
    if len(live) < HAND_SIZE:
        raise NotEnoughCardsError(f"five cards may be drawn, but {len(live)} are left")
    options = []
    for size in range(HAND_SIZE + 1):
        discards = [from_codes(bytes(codes)) for codes in combinations(hand.code_bytes, size)]
        keeps = [hand - discard for discard in discards]
        counts = _strength_counts(
            evaluator, keeps, np.ascontiguousarray(live[subsets(len(live), size)].T)
        )
        for keep, discard, by_strength in zip(keeps, discards, counts, strict=True):
            options.append(DrawOdds(keep, discard, by_strength, ranking))
    return tuple(options)


def _strength_counts(
    evaluator: Evaluator, keeps: Sequence[Cards], draws: NDArray[np.uint8]
) -> IntArray:
    """Count, for each set of kept cards, how many of the draws end with each strength."""
    kept_sums = [evaluator.add_up(keep.codes.view(np.uint8)[None]) for keep in keeps]
    counts = np.zeros((len(keeps), evaluator.hand_order.top + 1), np.int64)
    for start in range(0, len(draws), _DRAWS_AT_ONCE):
        drawn_sums = evaluator.add_up(draws[start : start + _DRAWS_AT_ONCE])
        for by_strength, kept in zip(counts, kept_sums, strict=True):
            strengths = evaluator.strengths(drawn_sums + kept, HAND_SIZE)
            by_strength += np.bincount(strengths, minlength=len(by_strength))
    counts.flags.writeable = False
    return counts
