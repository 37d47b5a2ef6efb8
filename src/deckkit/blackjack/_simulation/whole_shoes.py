"""Playing a batch of shoes from the top to the cut card, a round of each at a time.

Cards behind the cut card are seldom needed, so the shoes are dealt only a little ahead of the play.
A round that reads past the dealt cards gets a stand-in card, and is played again once there are
more. If the whole shoe has been dealt by then, the further cards are its discards.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.payouts import dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.blackjack._simulation import round_batch
from deckkit.blackjack._simulation.encoding import STRIDE
from deckkit.blackjack._simulation.round_batch import Played
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.tactics import Outcomes, Tactics
from deckkit.blackjack._simulation.transition_tables import Tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Shoes = TypeVar("_Shoes", bound=Shoes)

_CARDS_AHEAD_PER_HAND = 6
_CARDS_AHEAD_IF_LEAVING = 3  # What is dealt ahead is wasted in each shoe that is left.
_LEAST_SHARE_IN_PLAY = 0.45
"""Once fewer of the shoes are still played, the others are dropped."""
NO_SHOES = np.empty(0, np.intp)


class Rounds(NamedTuple):
    """The player's round in each of some shoes."""

    shoes: NDArray[np.intp]
    """The numbers of the shoes, in rising order."""
    points: NDArray[np.signedinteger]
    """These and the openings are of the first hand."""
    openings: NDArray[np.uint16]
    counts: NDArray[np.int32]
    """The count before the deal."""
    outcomes: NDArray[np.signedinteger]
    """As ``Outcomes`` packs them. With one hand and no side bet, they are the points."""
    barred: NDArray[np.intp] = NO_SHOES
    """The rows in which the player has sat out before, and may not enter again."""
    left: NDArray[np.intp] = NO_SHOES
    """The shoes that the player leaves after this round."""

    def head(self, length: int) -> Rounds:
        """Return the rounds of the first ``length`` shoes."""
        columns = self.shoes, self.points, self.openings, self.counts, self.outcomes
        return Rounds(*(column[:length] for column in columns))  # type: ignore[arg-type]


def play_shoes(
    rules: Rules,
    tables: Tables,
    shoes: _Shoes,
    tactics: Tactics,
    play_rounds: Callable[
        [Tables, _Shoes, NDArray[np.intp], int], Played
    ] = round_batch.play_rounds,
) -> Iterator[Rounds]:
    """Yield the first round of every shoe, then the second, and so on to the cut card."""
    ramp = tactics.ramp
    dealer = _Dealer(rules, tables, shoes, tactics, play_rounds)
    # The greatest depth at which a round may start.
    last_start = min(
        rulings.cut_card(rules, shoes.size) - 1, shoes.size - cards_to_start(dealer.most_seats)
    )
    in_play = np.arange(shoes.lanes)
    has_sat_out = np.zeros(shoes.lanes, np.bool_)
    starts = in_play  # At depth 0, a shoe's place is its lane.
    counts = shoes.counts_before(starts)
    deepest = 0
    while len(starts):
        barred = NO_SHOES if rules.mid_shoe_entry else has_sat_out[in_play].nonzero()[0]
        hands = None
        if ramp.hands:
            hands = _by_count(ramp.hands, 1, counts)
            hands[barred] = 1
        ends, deepest, points, openings, outcomes = dealer.play(starts, deepest, hands)
        rounds = Rounds(in_play, points, openings, counts, outcomes, barred)
        if not rules.mid_shoe_entry:
            has_sat_out[in_play] |= _by_count(ramp.steps, ramp.base, counts) == 0

        starts = ends
        if deepest > last_start:
            going = (ends < (last_start + 1) * shoes.lanes).nonzero()[0]
            in_play, starts = in_play.take(going), ends.take(going)
            deepest = last_start
        counts = shoes.counts_before(starts)
        if tactics.leave_below is not None:
            leaves = counts < tactics.leave_below
            rounds = rounds._replace(left=in_play.take(leaves.nonzero()[0]))
            going = (~leaves).nonzero()[0]
            in_play, starts, counts = in_play.take(going), starts.take(going), counts.take(going)
            if 0 < len(starts) < _LEAST_SHARE_IN_PLAY * shoes.lanes:
                depths = starts // shoes.lanes
                shoes.keep(starts - depths * shoes.lanes)
                starts = depths * shoes.lanes + np.arange(shoes.lanes)
        yield rounds


def _by_count(
    steps: Mapping[int, float], below: float, counts: NDArray[np.int32]
) -> NDArray[np.signedinteger | np.floating]:
    """Look up what holds from each of some counts up."""
    least = min(steps, default=0) - 1
    places = np.searchsorted(list(steps), np.arange(least, max(steps, default=0) + 1), "right")
    return np.array([below, *steps.values()])[places].take(counts - least, mode="clip")


class _Dealer(Generic[_Shoes]):
    """Plays the next round of each shoe to its end, however many cards and hands it takes."""

    def __init__(
        self,
        rules: Rules,
        tables: Tables,
        shoes: _Shoes,
        tactics: Tactics,
        play_rounds: Callable[[Tables, _Shoes, NDArray[np.intp], int], Played],
    ) -> None:
        self._tables, self._shoes, self._play_rounds = tables, shoes, play_rounds
        self._others = len(tables.players) - 1
        self.most_seats = self._others + tactics.ramp.most_hands
        ahead = _CARDS_AHEAD_PER_HAND if tactics.leave_below is None else _CARDS_AHEAD_IF_LEAVING
        self._cards_ahead = ahead * (self.most_seats + 1)
        self._numbers_of_hands = sorted({1, *tactics.ramp.hands.values()})
        self._outcomes = Outcomes(rules, tactics)
        self._is_blackjack = tables.dealer.first == dealer_finals(rules).blackjack * STRIDE

    def play(
        self, starts: NDArray[np.intp], deepest: int, hands: NDArray[Any] | None
    ) -> tuple[NDArray[np.intp], int, NDArray[Any], NDArray[np.uint16], NDArray[Any]]:
        """Return the rounds' ends, the deepest end, and their points, openings and outcomes."""
        shoes, lanes = self._shoes, self._shoes.lanes
        shoes.deal_to(deepest + self._cards_ahead)
        ends, points, openings, totals = self._attempt(starts, hands)
        deepest = int(ends.max()) // lanes
        refilled = False
        while deepest > shoes.depth and not refilled:
            overran = (ends >= (shoes.depth + 1) * lanes).nonzero()[0]
            refilled = shoes.depth == shoes.size
            if refilled:
                shoes.refill(starts[overran] % lanes, discards=starts[overran] // lanes)
            else:
                shoes.deal_to(deepest + _CARDS_AHEAD_PER_HAND)
            again = self._attempt(starts[overran], None if hands is None else hands[overran])
            ends[overran], points[overran], _, totals[overran] = again
            deepest = int(ends.max()) // lanes
        side_points = self._side_points(starts, hands)
        if refilled:  # A round that even the discards could not finish is void.
            is_void = ends > starts + shoes.size * lanes
            for gained in (points, totals, *side_points):
                gained[is_void] = 0
        return ends, deepest, points, openings, self._outcomes.packed(totals, side_points)

    def _groups(self, hands: NDArray[Any] | None) -> Iterator[tuple[int, NDArray[np.intp] | slice]]:
        """Yield each number of hands, with the rows that play so many."""
        if hands is None:
            yield 1, slice(None)
            return
        for number in self._numbers_of_hands:
            if len(rows := (hands == number).nonzero()[0]):
                yield number, rows

    def _attempt(
        self, starts: NDArray[np.intp], hands: NDArray[Any] | None
    ) -> tuple[NDArray[np.intp], NDArray[Any], NDArray[np.uint16], NDArray[Any]]:
        """Play with the cards dealt so far. The last array has the points of all the hands."""
        if hands is None:
            ends, points, openings, _ = self._play_rounds(self._tables, self._shoes, starts, 1)
            return ends, points, openings, points
        kinds = np.intp, self._tables.players[0].points.dtype, np.uint16, np.int64
        ends, points, openings, totals = (np.empty(len(starts), kind) for kind in kinds)
        for number, rows in self._groups(hands):
            played = self._play_rounds(self._tables, self._shoes, starts[rows], number)
            ends[rows], points[rows], openings[rows], further = played
            totals[rows] = played[1] + further if number > 1 else played[1]
        return ends, points, openings, totals

    def _side_points(
        self, starts: NDArray[np.intp], hands: NDArray[Any] | None
    ) -> list[NDArray[np.int64]]:
        """Return, for each side bet, its points on all the player's hands."""
        digits = self._outcomes.digits
        by_bet = [np.zeros(len(starts), np.int64) for _ in digits]
        lanes, codes = self._shoes.lanes, self._shoes.codes.reshape(-1)
        for number, rows in self._groups(hands) if digits else ():
            lap = (self._others + number + 1) * lanes  # One card each, the dealer's last.
            firsts = starts[rows]
            upcards, holes = firsts + lap - lanes, firsts + 2 * lap - lanes
            dealer_cards = self._shoes.cards_at(upcards).astype(np.intp) * STRIDE
            has_blackjack = self._is_blackjack[dealer_cards + self._shoes.cards_at(holes)]
            for own in (firsts + seat * lanes for seat in range(number)):
                deal = has_blackjack.view(np.uint8), codes[own], codes[own + lap], codes[upcards]
                for digit, points in zip(digits, by_bet, strict=True):
                    points[rows] += digit.by_deal[deal]
        return by_bet
