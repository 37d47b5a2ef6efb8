"""Playing a batch of shoes from the top to the cut card, a round of each at a time.

Cards behind the cut card are seldom needed, so the shoes are dealt only a little ahead of the play.
A round that reads past the dealt cards gets a stand-in card, and is played again once there are
more. If the whole shoe has been dealt by then, the further cards are its discards.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.blackjack._simulation import round_batch
from deckkit.blackjack._simulation.round_batch import Played
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.transition_tables import Tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Shoes = TypeVar("_Shoes", bound=Shoes)

_CARDS_AHEAD_PER_HAND = 6


class Rounds(NamedTuple):
    """The first seat's round in each of some shoes."""

    shoes: NDArray[np.intp]
    """The lanes of the shoes, in rising order."""
    points: NDArray[np.signedinteger]
    openings: NDArray[np.uint16]
    counts: NDArray[np.int32]
    """The count before the deal."""

    def head(self, length: int) -> Rounds:
        """Return the rounds of the first ``length`` shoes."""
        return Rounds(
            self.shoes[:length], self.points[:length], self.openings[:length], self.counts[:length]
        )


def play_shoes(
    rules: Rules,
    tables: Tables,
    shoes: _Shoes,
    play_rounds: Callable[[Tables, _Shoes, NDArray[np.intp]], Played] = round_batch.play_rounds,
) -> Iterator[Rounds]:
    """Yield the first round of every shoe, then the second, and so on to the cut card."""
    lanes = shoes.lanes
    seats = len(tables.players)
    # The greatest depth at which a round may start.
    last_start = min(rulings.cut_card(rules, shoes.size) - 1, shoes.size - cards_to_start(seats))
    in_play = np.arange(lanes)
    starts = in_play  # At depth 0, a shoe's place is its lane.
    deepest = 0
    while len(starts):
        shoes.deal_to(deepest + _CARDS_AHEAD_PER_HAND * (seats + 1))
        ends, points, openings = play_rounds(tables, shoes, starts)
        deepest = int(ends.max()) // lanes
        refilled = False
        while deepest > shoes.depth and not refilled:
            overran = (ends >= (shoes.depth + 1) * lanes).nonzero()[0]
            refilled = shoes.depth == shoes.size
            if refilled:
                shoes.refill(in_play[overran], discards=starts[overran] // lanes)
            else:
                shoes.deal_to(deepest + _CARDS_AHEAD_PER_HAND)
            ends[overran], points[overran], _ = play_rounds(tables, shoes, starts[overran])
            deepest = int(ends.max()) // lanes
        if refilled:  # A round that even the discards could not finish is void.
            points[ends > starts + shoes.size * lanes] = 0
        yield Rounds(in_play, points, openings, shoes.counts_before(starts))

        starts = ends
        if deepest > last_start:
            going = (ends < (last_start + 1) * lanes).nonzero()[0]
            in_play, starts = in_play.take(going), ends.take(going)
            deepest = last_start
