"""What the next cards can do for a hand: its outs, and the odds of each way to draw to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import attrs
import numpy as np

from deckkit._support.checks import plural, whole_number
from deckkit.arrays import IntArray
from deckkit.cards import Card, Cards, CardsLike, from_codes, to_codes
from deckkit.errors import CardError, NotEnoughCardsError
from deckkit.poker._equity.question import evaluators_for, live_cards
from deckkit.poker._equity.setting import subsets
from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.deals import read_hands, read_shared_cards
from deckkit.poker._ranking.evaluate_batch import evaluate_batch
from deckkit.poker._ranking.evaluate_one import evaluate
from deckkit.poker._ranking.evaluator import Evaluator, evaluator_for
from deckkit.poker._ranking.hand import Hand
from deckkit.poker._ranking.hand_order import GROUPS, HAND_SIZE, Category
from deckkit.poker._ranking.rankings import HIGH, Ranking, checked_ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ROUNDING_ERROR = 1e-9
_DRAWS_AT_ONCE = 2**14


def outs(
    hands: Iterable[CardsLike],
    *,
    board: CardsLike,
    dead: CardsLike = (),
    ranking: Ranking = HIGH,
    use: int | None = None,
    low: Ranking | None = None,
) -> tuple[Cards, ...]:
    """Return, for each hand on the flop or turn, the next cards that raise its share of the pot.

    The share is what a showdown would give before and after that one card.

    >>> from deckkit import poker
    >>> poker.outs(["AhKh", "QsQc"], board="2c 7d Jc")
    (Cards('Kc Kd Ks Ac Ad As'), Cards(''))

    With no opponent, they are the cards that improve the hand: to a better category, unless the
    gain is all on the board, or to any better low.

    >>> poker.outs(["8s8d"], board="2c 7d Jc")
    (Cards('8c 8h'),)
    """
    held = read_hands(hands)
    shared = from_codes(read_shared_cards(board))
    if len(shared) not in (3, 4):
        raise CardError(f"outs need a flop or a turn, not a board of {plural(len(shared), 'card')}")
    rankings = [evaluator.ranking for evaluator in evaluators_for(ranking, low)]
    live = live_cards(ranking, to_codes([*held, shared, Cards(dead)]))
    _check_not_single_cards(hands, held)
    if len(held) == 1:
        by_ranking = [_improves(held[0], shared, Cards(live), half, use) for half in rankings]
        return (Cards(live[np.any(by_ranking, axis=0)]),)
    next_boards = np.column_stack([np.tile(shared.codes, (len(live), 1)), live])
    before = _shares(held, shared.codes[None], rankings, use)
    after = _shares(held, next_boards, rankings, use)
    return tuple(Cards(live[is_out]) for is_out in after > before + _ROUNDING_ERROR)


def _check_not_single_cards(given: object, held: Sequence[Cards]) -> None:
    """Refuse the cards of one hand given as the list of hands, as in ``outs(["Ah", "Kh"])``."""
    if len(held) < 2 or any(len(hand) != 1 for hand in held):
        return
    if not isinstance(given, list | tuple) or any(type(hand) is not Cards for hand in given):
        raise NotEnoughCardsError(
            f"each of the {len(held)} items would be read as a player who holds one card: write "
            f"[{str(from_codes(to_codes(held)))!r}] for one player who holds them all, or give "
            "each player as Cards"
        )


def _shares(
    held: Sequence[Cards], boards: NDArray[np.integer], rankings: Sequence[Ranking], use: int | None
) -> NDArray[np.float64]:
    """Return each player's share of the pot on each board."""
    strengths = [
        np.array([evaluate_batch(hand, board=boards, ranking=ranking, use=use) for hand in held])
        for ranking in rankings
    ]
    return high_low.shares(high_low.half_winners(strengths))


def _improves(
    hand: Cards, board: Cards, live: Cards, ranking: Ranking, use: int | None
) -> NDArray[np.bool_]:
    """Say for each live card whether it improves a hand that has no opponent."""
    before = evaluate(hand, board=board, ranking=ranking, use=use)

    board_can_play = use is None and len(board) + 1 == HAND_SIZE

    def is_out(card: Card) -> bool:
        after = evaluate(hand, board=board + card, ranking=ranking, use=use)
        if after <= before:
            return False
        if board_can_play and after == evaluate(board + card, ranking=ranking):
            return False
        if ranking._order.lowest_wins:
            return True
        if after.category == before.category:
            return False
        made = _cards_that_improved(after, card)
        return any(own in made for own in hand)

    return np.array([is_out(card) for card in live], np.bool_)


def _cards_that_improved(after: Hand, new_card: Card) -> Cards:
    """Return the cards that make a hand's new category, without its kickers."""
    groups = GROUPS.get(after.category)
    if groups is None:  # Straights and flushes take all five.
        return after.cards
    made = after.cards[: sum(groups)]  # The cards that play come in order, with kickers last.
    if after.category is Category.TWO_PAIR:  # Only the new pair: on the board, it is everyone's.
        higher, lower = made[:2], made[2:]
        return higher if new_card in higher else lower
    return made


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
        counts = _strength_counts(evaluator, keeps, np.ascontiguousarray(subsets(live, size).T))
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
