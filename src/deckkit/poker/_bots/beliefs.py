"""What a player can work out about hidden hands: a sample of them, weighted by the betting."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.cards import Cards, Rank, to_codes
from deckkit.poker._equity.question import BOARD_SIZE, evaluators_for
from deckkit.poker._play.actions import Draw, RaiseTo
from deckkit.poker._play.events import Acted, BoardDealt, Drew, Received
from deckkit.poker._play.rules import board_sizes, hole_cards
from deckkit.poker._play.view import View
from deckkit.poker._ranges.starting_hands import BEST_FIRST, COMBO_INDEX, COMBOS, combos_of
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluator import Evaluator
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.randomness import RandomStream
from deckkit.shuffles import _methods

if TYPE_CHECKING:
    from numpy.typing import NDArray

# How likely an action is with a weak hand, and from which share of the actor's range it is usual.
_HABITS = {"open": (0.08, 0.45), "bet": (0.15, 0.65), "raise": (0.05, 0.82), "call": (0.12, 0.35)}
_CHECKS_STRONG_HANDS = 0.1
_SOFTNESS = 0.06
# Some players raise with anything. Each raise makes that likelier, and any other action less so.
_WILD_ODDS, _WILD_RAISES, _LEAST_WILD = 0.03, 0.95, 0.04
_ODD_DRAW = 0.03


def standing(scores: FloatArray, weights: FloatArray) -> FloatArray:
    """The share of the weight that each score beats, counting ties as half."""
    _, levels = np.unique(scores, return_inverse=True)
    at_level = np.bincount(levels, weights)
    shares: FloatArray = (at_level.cumsum() - at_level / 2)[levels] / at_level.sum()
    return shares


def _rising(shares: FloatArray, threshold: float) -> FloatArray:
    chances: FloatArray = 1 / (1 + np.exp((threshold - shares) / _SOFTNESS))
    return chances


class Beliefs:
    """Arrays have the viewer's own hand first, and then hands that anyone else could hold."""

    made: FloatArray
    """How the hands rank now, before any cards to come."""

    def __init__(self, view: View, random: RandomStream, hands: int) -> None:
        self._view, self._random, self._hands = view, random, hands
        self._evaluators = evaluators_for(view.rules.ranking, view.rules.low)
        seen = [event.cards for event in view.events if isinstance(event, Received)]
        known, pack = to_codes([*seen, view.board]), view.rules.ranking.pack._codes
        for code in known:
            pack = pack.replace(bytes([code]), b"", 1)
        self._live = np.frombuffer(pack, np.uint8)
        self._own = view.cards.codes.view(np.uint8)

    def scores(self, street: int) -> FloatArray:
        """How good each hand looked in a round of betting."""
        raise NotImplementedError

    def equity(self, weights: FloatArray) -> float:
        """The viewer's share of the pot against one player with this range."""
        raise NotImplementedError

    def _drew(self, count: int) -> FloatArray:
        return np.ones(self._hands + 1)

    def _deal(self, rows: int, cards: int) -> NDArray[np.uint8]:
        return self._live.take(
            _methods.FisherYates().batch(rows, len(self._live), cards, self._random)
        )

    def range_of(self, seat: int) -> FloatArray:
        """Weigh the hands by how well each explains what the seat has done."""
        prior = np.append(0.0, np.ones(self._hands))
        weights, street, is_raised = prior / self._hands, 0, False
        wild_odds = _WILD_ODDS
        for event in self._view.events:
            if isinstance(event, BoardDealt | Drew):
                street, is_raised = 1 if isinstance(event, Drew) else street + 1, False
                if isinstance(event, Drew) and event.seat == seat:
                    prior *= self._drew(event.count)
                    weights *= self._drew(event.count)
                    weights /= weights.sum()
            elif isinstance(event, Acted):
                is_raise = isinstance(event.action, RaiseTo)
                if event.seat == seat:
                    shares = standing(self.scores(street), weights)
                    if is_raise or event.paid:
                        kind = (
                            "call"
                            if not is_raise
                            else "raise"
                            if is_raised
                            else "bet"
                            if street
                            else "open"
                        )
                        floor, threshold = _HABITS[kind]
                        weights *= floor + _rising(shares, threshold)
                    else:
                        weights *= 1 - (1 - _CHECKS_STRONG_HANDS) * _rising(
                            shares, _HABITS["bet"][1]
                        )
                    wild_odds *= (_WILD_RAISES if is_raise else 1 - _WILD_RAISES) / weights.sum()
                    weights /= weights.sum()
                is_raised |= is_raise
        wild = 0 if seat == self._view.seat else max(_LEAST_WILD, wild_odds / (1 + wild_odds))
        blend: FloatArray = (1 - wild) * weights + wild * prior / prior.sum()
        return blend


def _shares(strengths: list[NDArray[np.int16]]) -> FloatArray:
    """The first row's share of the pot against each row, for high and any low strengths."""
    high, *lows = (np.sign(table[:1] - table) / 2 + 0.5 for table in strengths)
    for low, table in zip(lows, strengths[1:], strict=True):
        high = np.where((table[:1] > 0) | (table > 0), (high + low) / 2, high)
    shares: FloatArray = high
    return shares


@cache
def _starting_scores() -> FloatArray:
    scores = np.zeros(len(COMBOS))
    for place, kind in enumerate(BEST_FIRST):
        scores[combos_of(kind)] = -place
    return scores


class BoardBeliefs(Beliefs):
    """For hold'em and Omaha."""

    def __init__(self, view: View, random: RandomStream) -> None:
        self._use = view.rules.use
        is_omaha = self._use is not None
        super().__init__(view, random, 80 if is_omaha else 300)
        self._runouts, self._equity_runouts = (6, 24) if is_omaha else (16, 160)
        self._cards = np.vstack([self._own, self._deal(self._hands, hole_cards(view.rules))])
        self._parts = [evaluator.parts(self._cards, self._use) for evaluator in self._evaluators]
        self._scores: dict[int, FloatArray] = {}
        board = view.board.codes.view(np.uint8)[None]
        self.made = self._rank(board)[0][:, 0].astype(float) if board.size else self.scores(0)

    def _rank(self, boards: NDArray[np.uint8]) -> list[NDArray[np.int16]]:
        use = None if self._use is None else HAND_SIZE - self._use
        size = HAND_SIZE if use else self._cards.shape[1] + boards.shape[1]
        return [
            evaluator.best(parts[:, :, None], evaluator.parts(boards, use)[:, None], size)
            for evaluator, parts in zip(self._evaluators, self._parts, strict=True)
        ]

    def _run_out(self, shown: int, count: int) -> tuple[list[NDArray[np.int16]], NDArray[np.bool_]]:
        """Strengths on some completed boards, and which hands each board leaves possible."""
        more = self._deal(count if shown < BOARD_SIZE else 1, BOARD_SIZE - shown)
        boards = np.hstack(
            [np.tile(self._view.board.codes.view(np.uint8)[:shown], (len(more), 1)), more]
        )
        held, dealt = (
            np.bitwise_or.reduce(np.uint64(1) << cards, axis=1) for cards in (self._cards, more)
        )
        return self._rank(boards), (held[:, None] & dealt) == 0

    def scores(self, street: int) -> FloatArray:
        if street not in self._scores:
            self._scores[street] = self._new_scores(street)
        return self._scores[street]

    def _new_scores(self, street: int) -> FloatArray:
        rules = self._view.rules
        if (
            not street
            and rules.game == "holdem"
            and not (rules.ranking._wild or rules.ranking._order.lowest_wins)
        ):
            return np.asarray(_starting_scores()[COMBO_INDEX[self._cards[:, 0], self._cards[:, 1]]])
        strengths, possible = self._run_out(board_sizes(rules)[street], self._runouts)
        # Each hand's place among the others on each board, found for all the boards in one sort.
        places = np.zeros(possible.shape)
        for table in strengths:
            keys = table + np.arange(table.shape[1]) * 2**13
            places += np.searchsorted(np.sort(keys, axis=None), keys) % len(table)
        scores: FloatArray = (places * possible).sum(axis=1) / np.maximum(possible.sum(axis=1), 1)
        return scores

    def equity(self, weights: FloatArray) -> float:
        if not hasattr(self, "_outcomes"):
            strengths, possible = self._run_out(len(self._view.board), self._equity_runouts)
            self._outcomes = (_shares(strengths) * possible).sum(axis=1), possible.sum(axis=1)
        won, played = self._outcomes
        return float(weights @ won / max(weights @ played, 1e-9))


class DrawBeliefs(Beliefs):
    """For five-card draw. Others are taken to draw by the book."""

    def __init__(self, view: View, random: RandomStream) -> None:
        super().__init__(view, random, 1200)
        self._evaluator = self._evaluators[0]
        dealt = self._deal(
            self._hands, 2 * HAND_SIZE if len(self._live) >= 2 * HAND_SIZE else HAND_SIZE
        )
        before = np.vstack([self._own, dealt[:, :HAND_SIZE]])
        self._before = _strengths(self._evaluator, before)
        keeps = _book_keeps(self._evaluator, before, self._before)
        self._counts = HAND_SIZE - keeps.sum(axis=1)
        after = np.where(keeps, before, np.vstack([self._own, dealt[:, -HAND_SIZE:]]))
        self._after = _strengths(self._evaluator, after)
        self.made = (self._after if view.street else self._before).astype(float)
        self._replacements = self._deal(400, HAND_SIZE)
        self._book_discards = Cards(self._own[~keeps[0]])

    def scores(self, street: int) -> FloatArray:
        return (self._after if street else self._before).astype(float)

    def _drew(self, count: int) -> FloatArray:
        return np.where(np.minimum(self._counts, 3) == min(count, 3), 1, _ODD_DRAW)

    def equity(self, weights: FloatArray) -> float:
        return self.equities(weights, [Draw() if self._view.street else Draw(self._book_discards)])[
            0
        ]

    def equities(self, weights: FloatArray, draws: list[Draw]) -> list[float]:
        """The viewer's share against one player after each of these draws."""
        at_strength = np.bincount(self._after, weights, self._evaluator.hand_order.top + 1)
        beats = at_strength.cumsum() - at_strength / 2
        thrown = np.array([[code in draw.cards._codes for code in self._own] for draw in draws])
        hands = np.where(thrown[:, None], self._replacements, self._own).reshape(-1, HAND_SIZE)
        shares: list[float] = (
            beats[_strengths(self._evaluator, hands)].reshape(len(draws), -1).mean(axis=1).tolist()
        )
        return shares


def _strengths(evaluator: Evaluator, hands: NDArray[np.uint8]) -> NDArray[np.int16]:
    return evaluator.strengths(evaluator.add_up(np.ascontiguousarray(hands)), HAND_SIZE)


def _book_keeps(
    evaluator: Evaluator, hands: NDArray[np.uint8], strengths: NDArray[np.int16]
) -> NDArray[np.bool_]:
    """Keep made hands, wild cards, pairs, four of a suit or high cards; in lowball, low cards."""
    ranks, order = hands // 4, evaluator.hand_order.order
    same = ranks[:, :, None] == ranks[:, None, :]
    if order.lowest_wins:
        is_low = np.isin(ranks, order.ranks[order.ranks.index(Rank.EIGHT) :])
        keeps = is_low & ~np.tril(same, -1).any(axis=2)
        return np.asarray(keeps)
    is_wild = np.isin(hands, list(evaluator.ranking._wild))
    paired = (same.sum(axis=2) > 1) | is_wild
    suited = (hands[:, :, None] % 4 == hands[:, None, :] % 4).sum(axis=2) == 4
    highest = (ranks[:, :, None] < ranks[:, None, :]).sum(axis=2) < 2
    keeps = np.where(suited.any(axis=1, keepdims=True), suited, highest)
    keeps = np.where(
        paired.any(axis=1, keepdims=True),
        paired | (highest & is_wild.any(axis=1, keepdims=True)),
        keeps,
    )
    keeps |= (evaluator.hand_order.category_array[strengths] >= Category.STRAIGHT)[:, None]
    return np.asarray(keeps)
