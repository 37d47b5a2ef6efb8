"""Playing one round in each of many shoes at once, card for card as the table would.

Arrays have a *row* for each round. A step that only some rounds need, such as drawing another card,
lists their rows and works on those, and the list shrinks until it is empty. A hand is a node of
``transition_tables.py``, and a round's next card is a place of ``shoe_batch.py``.

``take(..., mode="wrap")`` appears where every index is in range: it is faster than the default.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.blackjack._simulation.encoding import STRIDE
from deckkit.blackjack._simulation.shoe_batch import Shoes, take_clipped
from deckkit.blackjack._simulation.transition_tables import NO_HAND, PlayerTables, Tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Index: TypeAlias = "NDArray[np.intp]"
_Symbols: TypeAlias = "NDArray[np.uint8]"
_Openings: TypeAlias = "NDArray[np.uint16]"

Played: TypeAlias = "tuple[_Index, NDArray[np.signedinteger], _Openings, NDArray[np.int64]]"
"""For each round: the place after its last card, the points and the opening of the player's first
hand, and the points of their further hands. With one hand, the last is empty."""


def play_rounds(tables: Tables, shoes: Shoes, starts: _Index, hands: int) -> Played:
    """Play the rounds whose first cards are at these places. The player has the first seats."""
    return _RoundBatch(tables, shoes, starts, hands).play()


class _SeatResult(NamedTuple):
    """One seat's finished hands in every round."""

    openings: _Openings
    nodes: _Index
    """The unsplit hand, or ``NO_HAND`` after a split."""
    split_hands: list[tuple[_Index, _Index]]
    """Rows, and the node of one split hand in each."""
    insured_rows: _Index
    needs_dealer: NDArray[np.bool_]


class _RoundBatch:
    def __init__(self, tables: Tables, shoes: Shoes, starts: _Index, hands: int) -> None:
        player, *others = tables.players
        self._players, self._dealer, self._hands = [player] * hands + others, tables.dealer, hands
        self._shoes = shoes
        self._lanes = shoes.lanes
        seats = len(self._players)
        # The deal goes round twice, to the dealer last. Reading from a later start of the array
        # saves adding to every place.
        dealt = [
            shoes.cards[depth * self._lanes :].take(starts, mode="clip")
            for depth in range(cards_to_start(seats))
        ]
        self._first_cards = dealt[:seats]
        self._upcards = dealt[seats]
        self._second_cards = dealt[seats + 1 : -1]
        self._holes = dealt[-1]
        self._starts = starts
        self._deal_length = len(dealt) * self._lanes
        self._places = starts + self._deal_length
        """Where each round's next card is."""

    def play(self) -> Played:
        dealer_cards = _joined(self._upcards, STRIDE, self._holes).astype(np.intp)
        ended_by_peek = self._dealer.peek_ends.take(dealer_cards, mode="wrap").nonzero()[0]
        first, *others = [
            self._play_seat(seat, ended_by_peek) for seat in range(len(self._players))
        ]
        needs_dealer = first.needs_dealer
        for other in others:
            needs_dealer |= other.needs_dealer
        finals = self._play_dealer(dealer_cards, needs_dealer)
        player = self._players[0]
        further = np.zeros(len(finals) * (self._hands > 1), np.int64)
        for seat in others[: self._hands - 1]:
            further += _points(player, seat, finals)
        return self._places, _points(player, first, finals), first.openings, further

    def _play_seat(self, seat: int, ended_by_peek: _Index) -> _SeatResult:
        player = self._players[seat]
        firsts, seconds = self._first_cards[seat], self._second_cards[seat]
        openings = _joined(_joined(firsts, player.width, seconds), player.width, self._upcards)
        nodes = player.first.take(openings, mode="wrap")
        self._decide(player, nodes, self._places, self._holes)
        nodes[ended_by_peek] = player.after_peek.take(openings.take(ended_by_peek))
        insured_rows = self._take_offers(player, openings, nodes)

        split_rows = (nodes == player.split).nonzero()[0]
        self._draw(player, nodes, self._places, self._holes)
        split_hands = list(self._play_splits(player, split_rows, firsts, seconds))
        nodes[split_rows] = NO_HAND

        needs_dealer = player.needs_dealer.take(nodes, mode="wrap")
        for rows, split_nodes in split_hands:
            needs_dealer[rows] |= player.needs_dealer.take(split_nodes)
        return _SeatResult(openings, nodes, split_hands, insured_rows, needs_dealer)

    def _take_offers(self, player: PlayerTables, openings: _Openings, nodes: _Index) -> _Index:
        """Write the early surrenders into ``nodes``, and return the rows that insure."""
        if not player.takes_offers:
            return np.empty(0, np.intp)
        rows = player.has_offer.take(self._upcards, mode="wrap").nonzero()[0]
        # Offers come before any seat draws, so they go by the count just after the deal.
        after_deal = self._starts.take(rows) + self._deal_length
        levels = self._levels(player, after_deal, self._holes.take(rows))
        level_and_opening = openings.take(rows) + len(player.first) * levels
        nodes[rows[player.surrenders.take(level_and_opening)]] = player.surrendered
        return rows[player.insures.take(level_and_opening)]

    def _play_splits(
        self, player: PlayerTables, rows: _Index, firsts: _Symbols, seconds: _Symbols
    ) -> Iterator[tuple[_Index, _Index]]:
        """Play one waiting hand of each row at a time, and yield the rows and the hands' nodes."""
        # Each row has a stack of the first cards of its waiting hands, with the next to play on
        # top. The stacks are interleaved, so the card above another is ``step`` further on.
        step = len(rows)
        stacks = np.concatenate([seconds[rows], firsts[rows]]).astype(np.intp)
        tops = np.arange(step, 2 * step)
        hands = np.full(step, 2)
        hands_if_always_split = 2
        while len(rows):
            places, holes = self._places[rows], self._holes[rows]
            own_cards, new_cards = stacks[tops], self._shoes.cards_at(places)
            places += self._lanes
            openings = (own_cards * player.width + new_cards) * player.width + self._upcards[rows]
            # Which of the four parts of ``after_split`` applies.
            parts = 2 * (hands == hands_if_always_split) + (hands >= player.most_hands)
            nodes = player.after_split.reshape(-1)[parts * len(player.first) + openings]
            self._decide(player, nodes, places, holes)
            again = (nodes == player.split).nonzero()[0]
            self._draw(player, nodes, places, holes)
            self._places[rows] = places
            nodes[again] = NO_HAND
            yield rows, nodes

            if len(again):
                stacks = np.concatenate([stacks, stacks[:step]])  # Room for one more each.
                stacks[tops[again]] = new_cards[again]
                stacks[tops[again] + step] = own_cards[again]
                tops[again] += 2 * step
                hands[again] += 1
            tops -= step
            hands_if_always_split += 1
            going = (tops >= 0).nonzero()[0]
            rows, tops, hands = rows[going], tops[going], hands[going]

    def _draw(
        self, player: PlayerTables, all_nodes: _Index, all_places: _Index, holes: _Symbols
    ) -> None:
        """Deal to the hands that want a card until none does, updating nodes and places."""
        rows = (all_nodes > player.split).nonzero()[0]
        nodes, places = all_nodes[rows], all_places[rows]
        while len(rows):
            nodes += self._shoes.cards_at(places)
            nodes = player.after_card[nodes]
            places += self._lanes
            if len(player.indices):
                self._decide(player, nodes, places, holes[rows])
            all_nodes[rows], all_places[rows] = nodes, places
            going = (nodes > player.split).nonzero()[0]
            rows, nodes, places = rows[going], nodes[going], places[going]

    def _decide(self, player: PlayerTables, nodes: _Index, places: _Index, holes: _Symbols) -> None:
        """Make, in ``nodes``, the few decisions that depend on the count."""
        if not len(player.indices):
            return
        rows = (nodes >= player.first_undecided).nonzero()[0]
        if len(rows):
            levels = self._levels(player, places[rows], holes[rows])
            nodes[rows] = player.decided[levels, nodes[rows] // STRIDE]

    def _levels(self, player: PlayerTables, places: _Index, holes: _Symbols) -> _Index:
        """Return the level of the count that a player has reached at these places."""
        if not len(player.indices):
            return np.zeros(len(places), np.intp)
        counts = self._shoes.counts(places, holes)
        counts -= player.indices[0] - 1  # Where ``level_of_count`` starts.
        return take_clipped(player.level_of_count, counts)

    def _play_dealer(self, dealer_cards: _Index, is_needed: NDArray[np.bool_]) -> _Index:
        """Draw where a hand needs it, and return the place of each round's final."""
        dealer = self._dealer
        all_nodes = dealer.first.take(dealer_cards, mode="wrap")
        rows = (is_needed & (all_nodes >= dealer.first_drawing)).nonzero()[0]
        nodes, places = all_nodes.take(rows, mode="wrap"), self._places.take(rows, mode="wrap")
        while len(rows):
            nodes += self._shoes.cards_at(places)
            nodes = dealer.after_card[nodes]
            places += self._lanes
            all_nodes[rows], self._places[rows] = nodes, places
            going = (nodes >= dealer.first_drawing).nonzero()[0]
            rows, nodes, places = rows[going], nodes[going], places[going]
        # A dealer who had no need to draw counts as the last final: any but a blackjack would do.
        finals: _Index = np.minimum(all_nodes // STRIDE, dealer.first_drawing // STRIDE - 1)
        return finals


def _points(player: PlayerTables, seat: _SeatResult, finals: _Index) -> NDArray[np.signedinteger]:
    """Add up what a seat gains in each round, on all its hands and on insurance."""
    points = player.points.take(seat.nodes + finals, mode="wrap")
    for rows, nodes in seat.split_hands:
        points[rows] += player.points.take(nodes + finals.take(rows))
    points[seat.insured_rows] += player.insurance_points.take(finals.take(seat.insured_rows))
    return points


def _joined(high: _Symbols | _Openings, base: int, low: _Symbols) -> _Openings:
    """Return ``high * base + low``, in a type that holds it."""
    joined: _Openings = high.astype(np.uint16, copy=False) * base
    joined += low
    return joined
