"""What a player can work out about hidden hands: a sample of them, weighted by the betting.

The sample is drawn from the cards that the viewer has not seen. A player's *range* is an array
with a weight for each hand of the sample. The weights start equal, and each of the player's actions
multiplies them by how likely that action is with each hand, which is Bayes' rule.

Every array over the sample has one more item in front, at ``OWN_HAND``, for the viewer's own hand.
So the viewer's hand is scored along with the rest, but its weight in any range is 0.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.cards import to_codes
from deckkit.poker._play.actions import Draw, RaiseTo
from deckkit.poker._play.events import Acted, Drew, Received
from deckkit.poker._play.view import View
from deckkit.poker._ranking import badugi
from deckkit.poker._ranking.evaluator import evaluator_for
from deckkit.poker._ranking.rankings import Ranking
from deckkit.randomness import RandomStream
from deckkit.shuffles import _methods

if TYPE_CHECKING:
    from numpy.typing import NDArray

TRAPS = 0.2
"""How often a strong hand only checks or calls, while there are cards to come."""
_SOFTNESS = 0.06
"""How gradually, in percentiles, a habit sets in."""


class Habit(NamedTuple):
    weak: float
    """How likely an action is with a weak hand."""
    strong: float
    from_percentile: float
    """How far up the player's range the strong hands start."""

    def likelihood(self, standings: FloatArray) -> FloatArray:
        """Return how likely the action is with each hand, given its percentile in the range."""
        softness = min(_SOFTNESS, (1 - self.from_percentile) / 3)
        is_strong = (1 + np.tanh((standings - self.from_percentile) / softness / 2)) / 2
        return np.asarray(self.weak + (self.strong - self.weak) * is_strong)


_OPEN = Habit(weak=0.08, strong=1, from_percentile=0.45)
_BET = Habit(weak=0.15, strong=1, from_percentile=0.65)
_RAISE = Habit(weak=0.05, strong=1, from_percentile=0.82)
_CALL = Habit(weak=0.12, strong=1, from_percentile=0.35)
_CHECK = Habit(weak=1, strong=TRAPS, from_percentile=_BET.from_percentile)


def habit_of(acted: Acted, *, is_raised: bool) -> Habit:
    """Return the habit behind an action. The more that it puts in, the fewer hands would."""
    if not acted.paid:
        return _CHECK
    if isinstance(acted.action, RaiseTo):
        habit = _RAISE if is_raised else _BET if acted.street else _OPEN
        pots = (acted.paid - acted.to_call) / (acted.pot + acted.to_call or 1)
    else:
        habit = _CALL
        pots = acted.paid / max(acted.pot - acted.paid, acted.paid / 100)
    share = min(max(pots, 1), 100) ** -0.5
    return Habit(habit.weak * share, habit.strong, 1 - (1 - habit.from_percentile) * share)


def percentiles(scores: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the share of a range that each score beats, from 0 to 1, counting ties as half."""
    _, levels = np.unique(scores, return_inverse=True)
    at_level = np.bincount(levels, weights)
    beaten = at_level.cumsum() - at_level / 2
    shares: FloatArray = beaten[levels] / at_level.sum()
    return shares


OWN_HAND = 0


# A maniac raises with anything, so the betting says nothing about a maniac's hand. Each raise makes
# it likelier that a player is one, and any other action makes it less likely.
_MANIAC_ODDS = 0.03
_MANIAC_RAISES = 0.95
_LEAST_MANIAC_CHANCE = 0.04


class Beliefs(ABC):
    """One seat's beliefs at one decision. A subclass scores the hands of its kind of poker."""

    made_scores: FloatArray
    """How the hands rank as they are, before any cards to come."""

    def __init__(self, view: View, random: RandomStream, sample_size: int) -> None:
        self._view = view
        self._random = random
        self._sample_size = sample_size
        self._own_cards = view.cards.codes.view(np.uint8)
        received = [event.cards for event in view.events if isinstance(event, Received)]
        others_up = [
            seat.up for number, seat in enumerate(view.seats) if seat and number != view.seat
        ]
        unseen = view.rules.ranking.pack.code_bytes
        for code in to_codes([*received, *others_up, view.board]):
            unseen = unseen.replace(bytes([code]), b"", 1)
        self._unseen = np.frombuffer(unseen, np.uint8)
        self._scores_by_street: dict[int, FloatArray] = {}

    def scores(self, street: int) -> FloatArray:
        """Return how good each hand looked in a round of betting. Only their order matters."""
        if street not in self._scores_by_street:
            self._scores_by_street[street] = self._work_out_scores(street)
        return self._scores_by_street[street]

    @abstractmethod
    def _work_out_scores(self, street: int) -> FloatArray: ...

    @abstractmethod
    def equity(self, weights: FloatArray) -> float:
        """Return the viewer's share of the pot against one player with this range."""

    def range_of(self, seat: int) -> FloatArray:
        """Weigh the hands by how well each explains what the seat has done."""
        unweighted = self._prior(seat)
        weights: FloatArray = unweighted / unweighted.sum()
        maniac_range = unweighted
        maniac_odds = _MANIAC_ODDS
        street = draws_made = 0
        is_raised = False
        for event in self._view.events:
            if isinstance(event, Drew) and event.seat == seat:
                likelihood = self._likelihood_of_draw(draws_made, event.count)
                draws_made += 1
                maniac_range *= likelihood
                weights *= likelihood
                weights /= weights.sum()
            elif isinstance(event, Acted):
                if event.street != street:
                    street, is_raised = event.street, False
                is_raise = isinstance(event.action, RaiseTo)
                if event.seat == seat:
                    standings = percentiles(self.scores(street), weights)
                    weights *= habit_of(event, is_raised=is_raised).likelihood(standings)
                    chance_if_maniac = _MANIAC_RAISES if is_raise else 1 - _MANIAC_RAISES
                    chance_otherwise = weights.sum()
                    maniac_odds *= chance_if_maniac / chance_otherwise
                    weights /= chance_otherwise
                if is_raise:
                    is_raised = True

        if seat == self._view.seat:
            return weights  # The viewer knows that it is no maniac.
        maniac_chance = max(_LEAST_MANIAC_CHANCE, maniac_odds / (1 + maniac_odds))
        as_maniac = maniac_chance * maniac_range / maniac_range.sum()
        blend: FloatArray = (1 - maniac_chance) * weights + as_maniac
        return blend

    def equities(self, weights: FloatArray, draws: list[Draw]) -> list[float]:
        """Return the viewer's share against one player's range, after each of these draws."""
        return [self.equity(weights)] * len(draws)

    def _prior(self, seat: int) -> FloatArray:
        """Mark the hands of the sample that a seat could hold with a 1."""
        return np.append(0.0, np.ones(self._sample_size))

    def _likelihood_of_draw(self, number: int, count: int) -> FloatArray:
        """Return how likely each hand is to exchange so many cards in draw ``number``, from 0."""
        return np.ones(self._sample_size + 1)

    def _deal(self, rows: int, cards: int) -> NDArray[np.uint8]:
        """Deal rows of unseen cards at random. No row repeats a card, but two rows may overlap."""
        picks = _methods.FisherYates().batch(rows, len(self._unseen), cards, self._random)
        return self._unseen.take(picks)


def card_masks(rows: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Return a number for each row of cards, in which the bit of each card's code is set."""
    masks: NDArray[np.uint64] = np.bitwise_or.reduce(np.uint64(1) << rows, axis=1)
    return masks


def strengths_of(ranking: Ranking, hands: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Rank rows of cards without checking them. A row that repeats a card means nothing."""
    if ranking._order.is_badugi:
        return badugi.strengths(hands)
    evaluator = evaluator_for(ranking)
    return evaluator.strengths(evaluator.add_up(np.ascontiguousarray(hands)), hands.shape[1])
