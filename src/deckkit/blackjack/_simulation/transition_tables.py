"""The rulings and a strategy, turned into lookup tables for the simulator.

Each state that a hand can be in is a *node*. Nodes are numbered in steps of ``STRIDE``, so that
``after_card[node + symbol]`` is the node that a card leads to. They are sorted by kind, so that one
comparison tells what a hand does next. A player's nodes are::

    below split              finished; the first is NO_HAND
    split                    about to split
    above split              about to draw a card
    from first_undecided     waiting for a decision that depends on the count

A decision that is the same at every count has no node: the tables lead straight to what follows.
The others depend only on the count's *level*, which is how many of the strategy's indices it
reaches. The dealer's nodes are::

    below first_drawing      finished, in the order of ``dealer_finals``
    from first_drawing       about to draw a card

See ``encoding.py`` for symbols, openings and points.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import BoolArray, IntArray
from deckkit.blackjack._counting.index_plays import CardCounter
from deckkit.blackjack._house import payouts, rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.payouts import DealerFinal, dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, INSURANCE_PAYS, INSURANCE_STAKE, Ending, Stake
from deckkit.blackjack._simulation.encoding import STRIDE, Symbols, points_for
from deckkit.blackjack._simulation.state_graph import SPLITTING, Finished, State, StateGraph

if TYPE_CHECKING:
    from numpy.typing import NDArray

NO_HAND = 0
"""A finished node that gains nothing. It is left in the place of a hand that was split."""

_NO_LIMIT_ON_HANDS = 2**15


class PlayerTables(NamedTuple):
    """How one player plays. The kernels take this as it is."""

    split: int
    surrendered: int
    first_undecided: int
    most_hands: int
    width: int
    """How many symbols there are."""

    first: IntArray
    """By opening, the hand's node."""
    after_peek: IntArray
    """By opening, the hand's node if the peek finds a blackjack."""
    after_split: IntArray
    """A split hand's node, by whether it is the first, whether the player has ``most_hands``, and
    opening."""
    after_card: IntArray
    """By ``node + symbol``, the next node."""

    indices: IntArray
    """The counts at which the strategy changes, in rising order."""
    level_of_count: IntArray
    """The level of each count from one below the lowest index up to the highest."""
    decided: IntArray
    """By level and ``node // STRIDE``, the node that an undecided hand goes on to."""

    takes_offers: bool
    """Whether the player ever insures or surrenders early."""
    has_offer: BoolArray
    """By upcard, whether either is offered."""
    surrenders: BoolArray
    """By level and opening, whether the player surrenders early."""
    insures: BoolArray
    """By level and opening, whether the player insures."""

    needs_dealer: BoolArray
    """By finished node, whether the hand makes the dealer draw."""
    points: NDArray[np.signedinteger]
    """By finished node plus the dealer's final, the hand's gain."""
    insurance_points: NDArray[np.signedinteger]
    """By the dealer's final, what insurance gains."""


class DealerTables(NamedTuple):
    """How the dealer plays. The dealer's two cards are ``upcard * STRIDE + hole card``."""

    first_drawing: int
    first: IntArray
    """By the two cards, the hand's node."""
    peek_ends: BoolArray
    """By the two cards, whether the peek ends the round."""
    after_card: IntArray
    """By ``node + symbol``, the next node."""


class Tables(NamedTuple):
    """The tables of each seat, and the dealer's."""

    players: tuple[PlayerTables, ...]
    dealer: DealerTables


def tables_for(rules: Rules, symbols: Symbols, players: Sequence[CardCounter | None]) -> Tables:
    """Tabulate each player's play. For ``None``, the levels are the actions, in their order."""
    of_players = tuple(_player_tables(rules, symbols, player) for player in players)
    return Tables(of_players, _dealer_tables(rules, symbols))


class _Numbering:
    """Gives each state of a graph its node, in the order that the module's docstring shows."""

    def __init__(self, graph: StateGraph) -> None:
        no_hand = Finished(Ending.BUST, stake=Stake(own=0))
        # The peek and an early surrender end hands in these ways, whatever the strategy.
        imposed = [Finished(Ending.STOOD), Finished(Ending.SURRENDERED)]
        states = dict.fromkeys(chain([no_hand], imposed, graph.reached()))
        self.finished = [state for state in states if isinstance(state, Finished)]
        self.undecided = [
            state for state, by_level in graph.after_decision.items() if len(set(by_level)) > 1
        ]
        in_order: list[State] = [*self.finished, SPLITTING, *graph.after_card, *self.undecided]
        self.size = len(in_order)
        self.node = {state: index * STRIDE for index, state in enumerate(in_order)}
        for state, by_level in graph.after_decision.items():
            if state not in self.node:  # The same at every count, so it is decided here.
                self.node[state] = self.node[by_level[0]]

    def nodes(self, states: Iterable[State]) -> IntArray:
        return np.array([self.node[state] for state in states], np.intp)


@lru_cache(maxsize=16)
def _player_tables(rules: Rules, symbols: Symbols, player: CardCounter | None) -> PlayerTables:
    graph = StateGraph(rules, symbols, player)
    numbering = _Numbering(graph)
    split = numbering.node[SPLITTING]
    first_undecided = (numbering.size - len(numbering.undecided)) * STRIDE

    first = numbering.nodes(graph.first)
    # When the peek finds a blackjack, only a player's own blackjack has not lost its one bet.
    has_blackjack = [isinstance(state, Finished) for state in graph.first]
    after_peek = np.where(has_blackjack, first, numbering.node[Finished(Ending.STOOD)])
    after_card = np.zeros((first_undecided // STRIDE, STRIDE), np.intp)
    successors = numbering.nodes(chain.from_iterable(graph.after_card.values()))
    after_card[split // STRIDE + 1 :, : symbols.width] = successors.reshape(-1, symbols.width)

    indices = np.array(graph.indices, np.intp)
    counts = np.arange(graph.count_of_level[0], graph.count_of_level[-1] + 1)
    decided = np.zeros((len(graph.count_of_level), numbering.size), np.intp)
    for state in numbering.undecided:
        decided[:, numbering.node[state] // STRIDE] = numbering.nodes(graph.after_decision[state])

    surrenders = graph.accepts(Phase.EARLY_SURRENDER, Action.SURRENDER)
    insures = graph.accepts(Phase.INSURANCE, Action.INSURE) & ~surrenders
    stood = [state.ending is Ending.STOOD for state in numbering.finished]
    return PlayerTables(
        split=split,
        surrendered=numbering.node[Finished(Ending.SURRENDERED)],
        first_undecided=first_undecided,
        most_hands=rules.max_split_hands or _NO_LIMIT_ON_HANDS,
        width=symbols.width,
        first=first,
        after_peek=after_peek,
        after_split=numbering.nodes(graph.after_split).reshape(2, 2, -1),
        after_card=after_card.reshape(-1),
        indices=indices,
        level_of_count=np.searchsorted(indices, counts, side="right"),
        decided=decided,
        takes_offers=bool(surrenders.any() or insures.any()),
        has_offer=np.array([bool(rulings.offers(rules, upcard)) for upcard in symbols.values]),
        surrenders=surrenders,
        insures=insures,
        needs_dealer=np.repeat(stood, STRIDE),
        points=_points_table(rules, numbering.finished),
        insurance_points=_insurance_points(rules),
    )


def _points_table(rules: Rules, finished: list[Finished]) -> NDArray[np.signedinteger]:
    points = points_for(rules)
    table = np.zeros((len(finished), STRIDE), points.dtype)
    for row, hand in enumerate(finished):
        gains = payouts.gains(rules, *hand)
        table[row, : len(gains)] = [points.of(gain) for gain in gains]
    return table.reshape(-1)


def _insurance_points(rules: Rules) -> NDArray[np.signedinteger]:
    points = points_for(rules)
    odds = [INSURANCE_PAYS if final.blackjack else -1 for final in dealer_finals(rules).distinct]
    return np.array([points.of(INSURANCE_STAKE * won) for won in odds], points.dtype)


@lru_cache(maxsize=16)
def _dealer_tables(rules: Rules, symbols: Symbols) -> DealerTables:
    finals = dealer_finals(rules)
    hard_hands = [(total, False) for total in range(2, 22)]
    soft_hands = [(total, True) for total in range(11, 22)]
    drawing = [hand for hand in hard_hands + soft_hands if rulings.dealer_draws(rules, *hand)]
    first_drawing = len(finals.distinct) * STRIDE
    values = symbols.values + symbols.values[-1:] * (STRIDE - symbols.width)  # Fill each stride.

    def node(total: int, soft: bool, cards: int) -> int:
        if (total, soft) in drawing:
            return first_drawing + drawing.index((total, soft)) * STRIDE
        return finals.places[DealerFinal(total, rulings.is_blackjack(total, cards))] * STRIDE

    first = np.array(
        [
            node(*rulings.best_total(upcard + hole, ACE in (upcard, hole)), cards=2)
            for upcard, hole in product(values, repeat=2)
        ]
    )
    peeks = np.repeat([rulings.dealer_peeks(rules, upcard) for upcard in values], STRIDE)
    after_card = np.zeros(first_drawing + len(drawing) * STRIDE, np.intp)
    after_card[first_drawing:] = [
        node(*rulings.add_card(total, soft, value), cards=3)
        for total, soft in drawing
        for value in values
    ]
    peek_ends = peeks & (first == finals.blackjack * STRIDE)
    return DealerTables(first_drawing, first, peek_ends, after_card)
