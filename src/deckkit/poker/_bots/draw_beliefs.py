"""Beliefs in draw games, where every other player is taken to draw in the usual way."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.cards import Rank
from deckkit.poker._bots.beliefs import OWN_HAND, Beliefs, percentiles, strengths_of
from deckkit.poker._play.actions import Draw
from deckkit.poker._play.view import View
from deckkit.poker._ranking import badugi
from deckkit.poker._ranking.hand_order import Category
from deckkit.poker._ranking.rankings import Ranking
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SAMPLE_SIZE = 1200
_TRIALS_OF_EACH_DRAW = 400
_TRIALS_FOR_A_SCORE = 5
_UNUSUAL_DRAW = 0.2
"""The odds that a draw of some number of cards is made by a hand that usually takes another."""
_LARGE_DRAW = 3
"""Draws of this many cards or more all tell the same about a hand."""


class DrawBeliefs(Beliefs):
    """Beliefs in a draw game. Each hand of the sample is followed through all the draws."""

    def __init__(self, view: View, random: RandomStream) -> None:
        super().__init__(view, random, _SAMPLE_SIZE)
        self._ranking = view.rules.ranking
        self._draws = len(view.rules.variant.streets) - 1
        self._size = len(self._own_cards)
        dealt = self._piles(self._sample_size, 1 + self._draws)
        hands = np.vstack([self._own_cards, dealt[0]])
        self._hands_by_street = [hands]
        self._draw_sizes = []
        """By draw, how many cards each hand exchanges."""
        for replacements in dealt[1:]:
            kept = usually_kept(self._ranking, hands)
            self._draw_sizes.append(self._size - kept.sum(axis=1))
            hands = np.where(kept, hands, np.vstack([self._own_cards, replacements]))
            hands[OWN_HAND] = self._own_cards
            self._hands_by_street.append(hands)
        self._final_strengths = strengths_of(self._ranking, hands)
        self._own_piles = self._piles(_TRIALS_OF_EACH_DRAW, self._draws)
        self.made_scores = self._made_scores(view.street)

    def _piles(self, rows: int, count: int) -> list[NDArray[np.uint8]]:
        """Deal each row some piles of a hand's size. In a tiny pack they are the same cards."""
        if len(self._unseen) < count * self._size:
            return [self._deal(rows, self._size)] * count
        return np.split(self._deal(rows, count * self._size), count, axis=1)

    def _made_scores(self, street: int) -> FloatArray:
        return strengths_of(self._ranking, self._hands_by_street[street]).astype(float)

    def _work_out_scores(self, street: int) -> FloatArray:
        """Score a high hand as it is, and a low one, which is seldom made, by what it draws to."""
        draws_left = self._draws - street
        if not draws_left or not self._ranking._order.lowest_wins:
            return self._made_scores(street)
        hands = self._hands_by_street[street].repeat(_TRIALS_FOR_A_SCORE, axis=0)
        finals = self._after_usual_draws(hands, self._piles(len(hands), draws_left))
        standings = percentiles(finals.astype(float), np.ones(len(finals)))
        scores: FloatArray = standings.reshape(-1, _TRIALS_FOR_A_SCORE).mean(axis=1)
        return scores

    def _after_usual_draws(
        self, hands: NDArray[np.uint8], piles: list[NDArray[np.uint8]]
    ) -> NDArray[np.int16]:
        for replacements in piles:
            hands = np.where(usually_kept(self._ranking, hands), hands, replacements)
        return strengths_of(self._ranking, hands)

    def equity(self, weights: FloatArray) -> float:
        hands = np.tile(self._own_cards, (_TRIALS_OF_EACH_DRAW, 1))
        finals = self._after_usual_draws(hands, self._own_piles[self._view.street :])
        return float(self._share_by_strength(weights)[finals].mean())

    def equities(self, weights: FloatArray, draws: list[Draw]) -> list[float]:
        next_pile, *later_piles = self._own_piles[self._view.street :]
        discarded = np.array(
            [[code in draw.cards.code_bytes for code in self._own_cards] for draw in draws]
        )
        # The axes are the draw, the trial and the card.
        hands = np.where(discarded[:, np.newaxis], next_pile, self._own_cards)
        later_piles = [np.tile(pile, (len(draws), 1)) for pile in later_piles]
        finals = self._after_usual_draws(hands.reshape(-1, self._size), later_piles)
        by_draw_and_trial = self._share_by_strength(weights)[finals].reshape(len(draws), -1)
        shares: list[float] = by_draw_and_trial.mean(axis=1).tolist()
        return shares

    def _share_by_strength(self, weights: FloatArray) -> FloatArray:
        at_strength = np.bincount(self._final_strengths, weights, self._ranking.top + 1)
        shares: FloatArray = at_strength.cumsum() - at_strength / 2
        return shares

    def _likelihood_of_draw(self, number: int, count: int) -> FloatArray:
        return likelihood_of_draw(self._draw_sizes[number], count)


def likelihood_of_draw(usual_counts: NDArray[np.intp], count: int) -> FloatArray:
    """Return how likely each hand is to exchange so many cards, given how many it usually would."""
    is_usual = np.minimum(usual_counts, _LARGE_DRAW) == min(count, _LARGE_DRAW)
    return np.where(is_usual, 1, _UNUSUAL_DRAW * max(is_usual.mean(), 1e-3))


def _kept_for_badugi(hands: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Keep a whole badugi, or else the low cards that no lower card shares a rank or suit with."""
    heights = (hands // 4 + 1) % len(Rank)  # From 0 for an ace.
    suits = hands % 4
    clash = (heights[:, :, None] == heights[:, None, :]) | (suits[:, :, None] == suits[:, None, :])
    order = heights * 4 + suits
    is_spoilt = (clash & (order[:, None, :] < order[:, :, None])).any(axis=2)
    is_whole = (~is_spoilt).sum(axis=1, keepdims=True) == badugi.FULL_SIZE
    return np.asarray(~is_spoilt & (is_whole | (heights <= Rank.EIGHT + 1)))


def usually_kept(ranking: Ranking, hands: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Mark the cards of each hand that a player would keep.

    That is the first of these that the hand has: a straight or better; pairs and wild cards; four
    cards of a suit; its two highest cards. A wild card keeps the highest cards with it. In lowball,
    it is one card of each rank up to the eight.
    """
    order = ranking._order
    if order.is_badugi:
        return _kept_for_badugi(hands)
    ranks = hands // 4
    suits = hands % 4
    # These compare each card of a hand, along axis 1, with every card of it, along axis 2.
    same_rank = ranks[:, :, np.newaxis] == ranks[:, np.newaxis, :]
    if order.lowest_wins:
        eight_or_lower = (
            order.ranks[order.ranks.index(Rank.EIGHT) :]
            if Rank.EIGHT in order.ranks
            else order.ranks
        )
        repeats_a_rank = np.tril(same_rank, -1).any(axis=2)
        return np.asarray(np.isin(ranks, eight_or_lower) & ~repeats_a_rank)
    same_suit = suits[:, :, np.newaxis] == suits[:, np.newaxis, :]
    outranked = ranks[:, :, np.newaxis] < ranks[:, np.newaxis, :]

    wild = np.isin(hands, list(ranking._wild))
    paired = (same_rank.sum(axis=2) > 1) | wild
    in_flush_draw = same_suit.sum(axis=2) == 4
    highest = outranked.sum(axis=2) < 2
    is_pat = ranking._hand_order.category_array[strengths_of(ranking, hands)] >= Category.STRAIGHT

    with_pair = paired | (highest & _in_any_card(wild))
    without_pair = np.where(_in_any_card(in_flush_draw), in_flush_draw, highest)
    kept = np.where(_in_any_card(paired), with_pair, without_pair)
    return np.asarray(kept | is_pat[:, np.newaxis])


def _in_any_card(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return a column that says whether each hand has a marked card."""
    return np.asarray(marks.any(axis=1, keepdims=True))
