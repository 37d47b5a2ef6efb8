"""All the hands that anyone could hold in hold'em or draw, and how they compare in each round.

A model knows only what is public, so it is the same for both players and for every deal. A *range*
is a weight for each of its hands.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.batch import deal_batch
from deckkit.cards import Cards
from deckkit.poker._bots.beliefs import card_masks, strengths_of
from deckkit.poker._bots.board_beliefs import hands_beaten
from deckkit.poker._bots.draw_beliefs import likelihood_of_draw, usually_kept
from deckkit.poker._play.rules import Rules
from deckkit.poker._ranges.starting_hands import COMBO_INDEX, COMBOS, kind_by_combo
from deckkit.poker._ranking.card_sums import NATURAL_CARDS
from deckkit.poker._ranking.evaluator import evaluator_for
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking
from deckkit.poker._tournaments import preflop_equities

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LEVELS = 96
"""Strengths are rounded to so many steps of equal weight, to compare classes of hands."""
_DRAW_SAMPLE = 20_000


class StreetHands(NamedTuple):
    """The hands in one round of betting."""

    scores: FloatArray
    """Only their order matters."""
    is_possible: FloatArray
    endings: NDArray[np.int16]
    """By hand and run-out, its final strength, or 0 if the two share a card."""


class HandModel(ABC):
    @abstractmethod
    def hands_on(self, street: int, board: Cards) -> StreetHands: ...

    @abstractmethod
    def score_of(self, cards: Cards, hands: StreetHands) -> float:
        """Score a player's own cards as ``hands`` are scored."""

    def after_draw(self, weights: FloatArray, count: int) -> FloatArray:
        """Weigh a range by how likely each hand is to exchange so many cards."""
        return weights

    def edges(self, hands: StreetHands, classes: IntArray, ranges: list[FloatArray]) -> FloatArray:
        """Return how much more often each class of one range beats each of the other than loses."""
        endings = hands.endings
        run_outs = endings.shape[1]
        weights = [(own[:, None] * (endings > 0)).ravel() for own in ranges]
        below = np.bincount(endings.ravel(), weights[0] + weights[1]).cumsum()
        levels = (below * ((_LEVELS - 1) / below[-1])).astype(np.intp).take(endings)
        cells = ((classes[:, None] * run_outs + np.arange(run_outs)) * _LEVELS + levels).ravel()
        shape = (classes.max() + 1, run_outs, _LEVELS)
        first, second = (np.bincount(cells, own, np.prod(shape)).reshape(shape) for own in weights)
        up_to = second.cumsum(axis=2)
        weaker_less_stronger = 2 * up_to - second - up_to[..., -1:]
        won = first.reshape(shape[0], -1) @ weaker_less_stronger.reshape(shape[0], -1).T
        return np.asarray(won / np.maximum(first.sum(axis=2) @ up_to[..., -1].T, 1e-300))


class _Holdem(HandModel):
    """Every combination of two cards."""

    def hands_on(self, street: int, board: Cards) -> StreetHands:
        if board:
            return _hands_on_board(board)
        return StreetHands(
            -kind_by_combo().astype(float), np.ones(len(COMBOS)), np.empty(0, np.int16)
        )

    def score_of(self, cards: Cards, hands: StreetHands) -> float:
        return float(hands.scores[COMBO_INDEX[cards[0].code, cards[1].code]])

    def edges(self, hands: StreetHands, classes: IntArray, ranges: list[FloatArray]) -> FloatArray:
        if hands.endings.size:
            return super().edges(hands, classes, ranges)
        by_kind = preflop_equities.edges()
        cells, shape = classes * len(by_kind) + kind_by_combo(), (classes.max() + 1, len(by_kind))
        first, second = (np.bincount(cells, own, np.prod(shape)).reshape(shape) for own in ranges)
        return np.asarray(first @ by_kind @ second.T / np.outer(first.sum(1), second.sum(1)))


@lru_cache(maxsize=32)
def _hands_on_board(board: Cards) -> StreetHands:
    """Score each hand by how many others it beats, on average, once the board is complete."""
    shared = board.codes.view(np.uint8)
    live = np.setdiff1d(np.arange(NATURAL_CARDS, dtype=np.uint8), shared)
    # Each card comes once as the turn and once as the river, beside one of an unrelated kind.
    mixed = live[np.arange(len(live)) * 11 % len(live)]
    to_come = np.column_stack([live, np.roll(mixed, 1)])[:, : HAND_SIZE - len(board)]
    if len(board) == HAND_SIZE:
        to_come = to_come[:1]
    elif to_come.shape[1] == 2:
        to_come = to_come[to_come[:, 0] != to_come[:, 1]]
    boards = np.hstack([np.tile(shared, (len(to_come), 1)), to_come])
    evaluator = evaluator_for(HIGH)
    hand_parts, board_parts = evaluator.parts(COMBOS, None), evaluator.parts(boards, None)
    endings = evaluator.best(hand_parts[:, :, None], board_parts[:, None], HAND_SIZE + 2)
    fits = card_masks(COMBOS)[:, None] & card_masks(boards) == 0
    endings *= fits
    scores = (hands_beaten(endings) * fits).sum(axis=1) / np.maximum(fits.sum(axis=1), 1)
    return StreetHands(scores, fits.any(axis=1).astype(float), endings)


class _Draw(HandModel):
    """A fixed sample of five-card hands, each followed through its usual draw."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        cards = deal_batch(_DRAW_SAMPLE, 2 * HAND_SIZE, pack=ranking.pack, rng=0).view(np.uint8)
        dealt, replacements = np.split(cards, 2, axis=1)
        kept = usually_kept(ranking, dealt)
        self._draw_sizes = HAND_SIZE - kept.sum(axis=1)
        before = strengths_of(ranking, dealt)
        after = strengths_of(ranking, np.where(kept, dealt, replacements))
        self._by_street = [
            StreetHands(scores.astype(float), np.ones(_DRAW_SAMPLE), after[:, None])
            for scores in (before, after)
        ]

    def hands_on(self, street: int, board: Cards) -> StreetHands:
        return self._by_street[street]

    def score_of(self, cards: Cards, hands: StreetHands) -> float:
        return float(strengths_of(self._ranking, cards.codes.view(np.uint8)[None])[0])

    def after_draw(self, weights: FloatArray, count: int) -> FloatArray:
        return weights * likelihood_of_draw(self._draw_sizes, count)


_HOLDEM = _Holdem()
_draw = cache(_Draw)


def model_for(rules: Rules) -> HandModel | None:
    if rules.low is None and rules.game == "holdem" and rules.ranking == HIGH:
        return _HOLDEM
    if rules.low is None and rules.game == "draw" and not rules.ranking._order.lowest_wins:
        return _draw(rules.ranking)
    return None
