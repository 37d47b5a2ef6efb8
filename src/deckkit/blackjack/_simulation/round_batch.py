"""Playing a round in many shoes at once, card for card as the table would."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

import numpy as np

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.blackjack._simulation.shoe_batch import Shoes, clipped
from deckkit.blackjack._simulation.transition_tables import (
    CELLS,
    INSURANCE_POINTS,
    NO_HAND,
    STRIDE,
    Machine,
    Tables,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Index: TypeAlias = "NDArray[np.intp]"
_Symbols: TypeAlias = "NDArray[np.uint8]"
_Shoes = TypeVar("_Shoes", bound=Shoes)

# Cards to deal ahead for each hand. A round that needs more is played again on a deeper deal.
_CARDS_AHEAD = 6


class Rounds(NamedTuple):
    """The first seat's round in each of some shoes."""

    shoes: _Index
    """Which shoes, in rising order."""
    points: NDArray[np.int16]
    cells: NDArray[np.uint16]
    """The first two cards and the upcard."""
    counts: NDArray[np.int32]
    """The count before the deal."""


Played: TypeAlias = "tuple[_Index, NDArray[np.int16], NDArray[np.uint16]]"
"""For each round, the place after its last card, and the first seat's points and cell."""


def play_rounds(seats: Sequence[Tables], shoes: Shoes, starts: _Index) -> Played:
    return _Round(seats, shoes, starts).play()


def play_shoes(
    rules: Rules,
    seats: Sequence[Tables],
    shoes: _Shoes,
    play: Callable[[Sequence[Tables], _Shoes, _Index], Played] = play_rounds,
) -> Iterator[Rounds]:
    """Yield the first round of every shoe, then the second, and so on to the cut card."""
    lanes = shoes.lanes
    last_start = min(
        rulings.cut_card(rules, shoes.size) - 1, shoes.size - cards_to_start(len(seats))
    )
    which = starts = np.arange(lanes)
    deepest = 0
    while len(starts):
        shoes.deal_to(deepest + _CARDS_AHEAD * (len(seats) + 1))
        ends, points, cells = play(seats, shoes, starts)
        refilled = False
        while (deepest := int(ends.max()) // lanes) > shoes.depth and not refilled:
            again = (ends >= (shoes.depth + 1) * lanes).nonzero()[0]
            refilled = shoes.depth == shoes.size
            if refilled:
                shoes.refill(which[again], starts[again] // lanes)
            else:
                shoes.deal_to(deepest + _CARDS_AHEAD)
            ends[again], points[again], _ = play(seats, shoes, starts[again])
        if refilled:  # A round that even the discards could not finish is void.
            points[ends > starts + shoes.size * lanes] = 0
        yield Rounds(which, points, cells, shoes.counts_before(starts))
        starts = ends
        if deepest > last_start:
            going = (ends < (last_start + 1) * lanes).nonzero()[0]
            which, starts, deepest = which.take(going), ends.take(going), last_start


class _Round:
    def __init__(self, seats: Sequence[Tables], shoes: Shoes, starts: _Index) -> None:
        self._seats, self._shoes, self._step = seats, shoes, shoes.lanes
        opening = cards_to_start(len(seats))
        # Reading from a later start of the array saves adding to every index.
        self._first_cards = [
            shoes.cards[card * self._step :].take(starts, mode="clip") for card in range(opening)
        ]
        self._upcards, self._holes = self._first_cards[len(seats)], self._first_cards[-1]
        self._places = starts + opening * self._step

    def play(self) -> Played:
        dealer = self._seats[0].dealer
        both = (self._upcards * STRIDE + self._holes).astype(np.intp)
        dealt = (
            self._places.copy()
            if any(len(seat.machine.indices) for seat in self._seats)
            else self._places
        )
        peeked = dealer.peek_ends.take(both, mode="wrap").nonzero()[0]
        plays = [self._play_seat(seat, dealt, peeked) for seat in range(len(self._seats))]
        first = plays[0]
        needed = first.live
        for other in plays[1:]:
            needed |= other.live

        nodes = dealer.first.take(both, mode="wrap")
        needed &= nodes >= dealer.first_drawing
        rows = needed.nonzero()[0]
        drawing, places = nodes.take(rows, mode="wrap"), self._places.take(rows, mode="wrap")
        while len(rows):
            drawing += self._shoes.cards_at(places)
            drawing = dealer.after_card[drawing]
            places += self._step
            nodes[rows], self._places[rows] = drawing, places
            more = (drawing >= dealer.first_drawing).nonzero()[0]
            rows, drawing, places = rows[more], drawing[more], places[more]

        # A dealer who had no need to draw is as good as any total without a blackjack.
        finals = np.minimum(nodes // STRIDE, len(dealer.finals) - 1)
        table = self._seats[0].points
        points = table.take(first.nodes + finals, mode="wrap")
        for rows, split_nodes in first.further_hands:
            points[rows] += table.take(split_nodes + finals.take(rows))
        points[first.insured] += np.where(finals.take(first.insured), *INSURANCE_POINTS).astype(
            np.int16
        )
        return self._places, points, first.cells

    def _play_seat(self, seat: int, dealt: _Index, peeked: _Index) -> _Play:
        machine = self._seats[seat].machine
        first, second = self._first_cards[seat], self._first_cards[len(self._seats) + 1 + seat]
        cells = (first * STRIDE + second).astype(np.uint16) * STRIDE + self._upcards
        nodes = machine.first.take(cells, mode="wrap")
        self._decide(machine, nodes, self._places, self._holes)
        nodes[peeked] = machine.after_peek.take(cells.take(peeked))

        insured = np.empty(0, np.intp)
        if machine.takes_offers:
            rows = machine.has_offer.take(self._upcards, mode="wrap").nonzero()[0]
            spots = cells.take(rows) + CELLS * self._levels(
                machine, dealt.take(rows), self._holes.take(rows)
            )
            nodes[rows[machine.surrenders.take(spots)]] = machine.surrendered
            insured = rows[machine.insures.take(spots)]

        splits = (nodes == machine.split).nonzero()[0]
        self._draw(machine, nodes, self._places, self._holes)
        hands = list(self._play_splits(machine, splits, cells.take(splits)))
        nodes[splits] = NO_HAND
        live = machine.is_live.take(nodes, mode="wrap")
        for rows, split_nodes in hands:
            live[rows] |= machine.is_live.take(split_nodes)
        return _Play(nodes, hands, live, insured, cells)

    def _play_splits(
        self, machine: Machine, rows: _Index, cells: NDArray[np.uint16]
    ) -> Iterator[tuple[_Index, _Index]]:
        """Give each waiting hand in turn its second card, and yield the hands as they finish."""
        without_second = (cells & 0xF0F).astype(np.intp)
        hands, waiting = np.full((2, len(rows)), 2)
        while len(rows):
            places, holes = self._places[rows], self._holes[rows]
            seconds = self._shoes.cards_at(places) * STRIDE
            places += self._step
            nodes = machine.after_split[
                without_second + seconds + CELLS * (hands >= machine.most_hands)
            ]
            self._decide(machine, nodes, places, holes)
            again = nodes == machine.split
            self._draw(machine, nodes, places, holes)
            self._places[rows] = places
            nodes[again] = NO_HAND
            yield rows, nodes
            hands += again
            waiting += 2 * again - 1
            more = waiting.nonzero()[0]
            rows, without_second, hands, waiting = (
                rows[more],
                without_second[more],
                hands[more],
                waiting[more],
            )

    def _draw(
        self, machine: Machine, all_nodes: _Index, all_places: _Index, holes: _Symbols
    ) -> None:
        """Deal to the hands that want a card until none does, updating both arrays."""
        rows = (all_nodes > machine.split).nonzero()[0]
        nodes, places = all_nodes[rows], all_places[rows]
        while len(rows):
            nodes += self._shoes.cards_at(places)
            nodes = machine.after_card[nodes]
            places += self._step
            if len(machine.indices):
                self._decide(machine, nodes, places, holes[rows])
            all_nodes[rows], all_places[rows] = nodes, places
            more = (nodes > machine.split).nonzero()[0]
            rows, nodes, places = rows[more], nodes[more], places[more]

    def _decide(self, machine: Machine, nodes: _Index, places: _Index, holes: _Symbols) -> None:
        """Settle, in place, the few decisions that hang on the count."""
        if len(machine.indices) and len(rows := (nodes >= machine.first_undecided).nonzero()[0]):
            levels = self._levels(machine, places[rows], holes[rows])
            nodes[rows] = machine.decided[levels, nodes[rows] // STRIDE]

    def _levels(self, machine: Machine, places: _Index, holes: _Symbols) -> _Index:
        if not len(machine.indices):
            return np.zeros(len(places), np.intp)
        counts = self._shoes.counts(places, holes)
        counts -= machine.indices[0] - 1
        return clipped(machine.level_of_count, counts)


class _Play(NamedTuple):
    nodes: _Index
    further_hands: list[tuple[_Index, _Index]]
    live: NDArray[np.bool_]
    insured: _Index
    cells: NDArray[np.uint16]
