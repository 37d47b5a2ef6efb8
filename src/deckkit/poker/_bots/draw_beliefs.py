"""Beliefs in five-card draw, where every other player is taken to draw in the usual way."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.cards import Cards, Rank
from deckkit.poker._bots.beliefs import OWN_HAND, Beliefs
from deckkit.poker._play.actions import Draw
from deckkit.poker._play.view import View
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluator import Evaluator
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SAMPLE_SIZE = 1200
_TRIALS_OF_EACH_DRAW = 400
_UNUSUAL_DRAW = 0.03
"""How likely a player is to exchange another number of cards than is usual for the hand."""
_LARGE_DRAW = 3
"""Draws of this many cards or more all tell the same about a hand."""


class DrawBeliefs(Beliefs):
    """Beliefs in five-card draw. Each hand of the sample has a strength before and after it."""

    def __init__(self, view: View, random: RandomStream) -> None:
        super().__init__(view, random, _SAMPLE_SIZE)
        self._evaluator = self._evaluators[0]
        # Each row is a hand and then its replacements. In a tiny pack they are the same cards.
        row_size = 2 * HAND_SIZE if len(self._unseen) >= 2 * HAND_SIZE else HAND_SIZE
        dealt = self._deal(self._sample_size, row_size)
        hands = np.vstack([self._own_cards, dealt[:, :HAND_SIZE]])
        replacements = np.vstack([self._own_cards, dealt[:, -HAND_SIZE:]])

        self._before_draw = _strengths(self._evaluator, hands)
        kept = _usually_kept(self._evaluator, hands, self._before_draw)
        self._after_draw = _strengths(self._evaluator, np.where(kept, hands, replacements))
        self._draw_sizes = HAND_SIZE - kept.sum(axis=1)
        self._own_usual_discards = Cards(self._own_cards[~kept[OWN_HAND]])
        self._own_replacements = self._deal(_TRIALS_OF_EACH_DRAW, HAND_SIZE)
        self.made_scores = self.scores(view.street)

    def scores(self, street: int) -> FloatArray:
        strengths = self._before_draw if street == 0 else self._after_draw
        return strengths.astype(float)

    def equity(self, weights: FloatArray) -> float:
        draw_to_come = Draw(self._own_usual_discards) if self._view.street == 0 else Draw()
        return self.equities(weights, [draw_to_come])[0]

    def equities(self, weights: FloatArray, draws: list[Draw]) -> list[float]:
        """Return the viewer's share against one player's range, after each of these draws."""
        at_strength = np.bincount(self._after_draw, weights, self._evaluator.hand_order.top + 1)
        share_by_strength = at_strength.cumsum() - at_strength / 2
        discarded = np.array(
            [[code in draw.cards._codes for code in self._own_cards] for draw in draws]
        )
        # The axes are the draw, the trial and the card.
        hands = np.where(discarded[:, np.newaxis], self._own_replacements, self._own_cards)
        strengths = _strengths(self._evaluator, hands.reshape(-1, HAND_SIZE))
        by_draw_and_trial = share_by_strength[strengths].reshape(len(draws), -1)
        shares: list[float] = by_draw_and_trial.mean(axis=1).tolist()
        return shares

    def _likelihood_of_draw(self, count: int) -> FloatArray:
        is_usual = np.minimum(self._draw_sizes, _LARGE_DRAW) == min(count, _LARGE_DRAW)
        return np.where(is_usual, 1, _UNUSUAL_DRAW)


def _strengths(evaluator: Evaluator, hands: NDArray[np.uint8]) -> NDArray[np.int16]:
    return evaluator.strengths(evaluator.add_up(np.ascontiguousarray(hands)), HAND_SIZE)


def _usually_kept(
    evaluator: Evaluator, hands: NDArray[np.uint8], strengths: NDArray[np.int16]
) -> NDArray[np.bool_]:
    """Mark the cards of each hand that a player would keep.

    That is the first of these that the hand has: a straight or better; pairs and wild cards; four
    cards of a suit; its two highest cards. A wild card keeps the highest cards with it. In lowball,
    it is one card of each rank up to the eight.
    """
    ranks = hands // 4
    suits = hands % 4
    # These compare each card of a hand, along axis 1, with every card of it, along axis 2.
    same_rank = ranks[:, :, np.newaxis] == ranks[:, np.newaxis, :]
    order = evaluator.hand_order.order
    if order.lowest_wins:
        eight_or_lower = order.ranks[order.ranks.index(Rank.EIGHT) :]
        repeats_a_rank = np.tril(same_rank, -1).any(axis=2)
        return np.asarray(np.isin(ranks, eight_or_lower) & ~repeats_a_rank)
    same_suit = suits[:, :, np.newaxis] == suits[:, np.newaxis, :]
    outranked = ranks[:, :, np.newaxis] < ranks[:, np.newaxis, :]

    wild = np.isin(hands, list(evaluator.ranking._wild))
    paired = (same_rank.sum(axis=2) > 1) | wild
    in_flush_draw = same_suit.sum(axis=2) == 4
    highest = outranked.sum(axis=2) < 2
    is_pat = evaluator.hand_order.category_array[strengths] >= Category.STRAIGHT

    with_pair = paired | (highest & _in_any_card(wild))
    without_pair = np.where(_in_any_card(in_flush_draw), in_flush_draw, highest)
    kept = np.where(_in_any_card(paired), with_pair, without_pair)
    return np.asarray(kept | is_pat[:, np.newaxis])


def _in_any_card(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return a column that says whether each hand has a marked card."""
    return np.asarray(marks.any(axis=1, keepdims=True))
