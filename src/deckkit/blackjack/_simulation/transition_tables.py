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

    below first_drawing      finished, in the order of DEALER_FINALS
    from first_drawing       about to draw a card

See ``encoding.py`` for symbols, openings and points.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, product
from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.arrays import BoolArray, Int16Array, IntArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS, Ending, Situation
from deckkit.blackjack._simulation.encoding import (
    BLACKJACK_POINT,
    PAST_THE_END,
    POINTS_PER_BET,
    STRIDE,
    VALUE_OF_SYMBOL,
)
from deckkit.blackjack._strategy import index_plays
from deckkit.blackjack._strategy.index_plays import CardCounter

NO_HAND = 0
"""A finished node that gains nothing. It is left in the place of a hand that was split."""

_DEALER_BUST = 22
DEALER_FINALS = ((21, True), *((total, False) for total in range(17, _DEALER_BUST + 1)))
"""The dealer's total, and whether it is a blackjack, for each finished node."""
DEALER_BLACKJACK = 0
"""Both the node and its index in ``DEALER_FINALS``."""

_NO_LIMIT_ON_HANDS = 2**15


class PlayerTables(NamedTuple):
    """How one player plays. The kernels take this as it is."""

    split: int
    surrendered: int
    first_undecided: int
    most_hands: int

    first: IntArray
    """By opening, the hand's node."""
    after_peek: IntArray
    """By opening, the hand's node if the peek finds a blackjack."""
    after_split: IntArray
    """By opening, a split hand's node. Add ``OPENINGS`` once the player has ``most_hands``."""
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
    points: Int16Array
    """By finished node plus an index into ``DEALER_FINALS``, the hand's gain."""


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


def tables_for(rules: Rules, players: Sequence[CardCounter]) -> Tables:
    return Tables(tuple(_player_tables(rules, player) for player in players), _dealer_tables(rules))


class _Finished(NamedTuple):
    ending: Ending
    total: int
    stake: int


class _Deciding(NamedTuple):
    situation: Situation
    cards: int


class _Drawing(NamedTuple):
    total: int
    soft: bool
    cards: int
    upcard: int
    doubled: bool


_SPLITTING = None
_State: TypeAlias = _Finished | _Deciding | _Drawing | None


def _finished(ending: Ending, total: int = 0, stake: int = 1) -> _Finished:
    """Make a finished state. The total matters only to a hand that stood, so others drop it."""
    return _Finished(ending, total if ending is Ending.STOOD else 0, stake)


class _StateGraph:
    """Every state that a player's hand can reach, and what follows each."""

    def __init__(self, rules: Rules, player: CardCounter) -> None:
        self._rules = rules
        self._legal_actions = cache(partial(rulings.legal_actions, rules))
        self._decide = partial(index_plays.decide, player, rules)
        self.indices = sorted({deviation.index for deviation in player.deviations})
        self.count_of_level = [min(self.indices, default=0) - 1, *self.indices]

        self.first = _two_card_states(rules, hands=1)
        below_limit = _two_card_states(rules, hands=2)
        at_limit = _two_card_states(rules, hands=rules.max_split_hands or 2)
        self.after_split = below_limit + at_limit

        self.after_decision: dict[_Deciding, list[_State]] = {}
        """What follows at each level."""
        self.after_card: dict[_Drawing, list[_State]] = {}
        """What follows each symbol."""
        self._explore(self.first + self.after_split)

    def _explore(self, pending: list[_State]) -> None:
        while pending:
            state = pending.pop()
            if isinstance(state, _Deciding) and state not in self.after_decision:
                legal = self._legal_actions(state.situation)
                self.after_decision[state] = [
                    _after_action(state, self._decide(state.situation, legal, count))
                    for count in self.count_of_level
                ]
                pending += self.after_decision[state]
            elif isinstance(state, _Drawing) and state not in self.after_card:
                by_value = {value: _after_card(self._rules, state, value) for value in VALUE_LABELS}
                self.after_card[state] = [by_value[value] for value in VALUE_OF_SYMBOL]
                pending += by_value.values()

    def reached(self) -> Iterable[_State]:
        """Return every state, many of them more than once."""
        successors = [*self.after_decision.values(), *self.after_card.values()]
        return chain(self.first, self.after_split, *successors)

    def accepts(self, offer: Phase, action: Action) -> BoolArray:
        """Tabulate, by level and opening, whether the player answers an offer with this action."""

        @cache
        def by_level(state: _State, upcard: int) -> list[bool]:
            if isinstance(state, _Deciding):
                situation = state.situation
            else:  # Only a blackjack finishes on its first two cards.
                situation = Situation.of_cards((ACE, TEN), upcard, pair=False)
            ending = state.ending if isinstance(state, _Finished) else None
            is_asked = rulings.may_take(offer, ending)
            return [
                is_asked and self._decide(situation, (action, Action.DECLINE), count) is action
                for count in self.count_of_level
            ]

        accepted = np.zeros((len(self.count_of_level), len(self.first)), np.bool_)
        for symbol, upcard in enumerate(VALUE_OF_SYMBOL):
            if offer in rulings.offers(self._rules, upcard):
                with_upcard = slice(symbol, None, STRIDE)
                answers = [by_level(state, upcard) for state in self.first[with_upcard]]
                accepted[:, with_upcard] = np.transpose(answers)
        return accepted


def _two_card_states(rules: Rules, hands: int) -> list[_State]:
    """Return the state of each opening, for a player who holds this many hands."""

    @cache
    def by_upcard(first: int, second: int, pair: bool) -> list[_State]:
        states: list[_State] = []
        for upcard in VALUE_OF_SYMBOL:
            situation = Situation.of_cards((first, second), upcard, pair=pair, hands=hands)
            ending = rulings.forced_ending(rules, situation.total, cards=2, from_split=hands > 1)
            if ending is None:
                states.append(_Deciding(situation, cards=2))
            else:
                states.append(_finished(ending, situation.total))
        return states

    states: list[_State] = []
    for first, second in product(range(STRIDE), repeat=2):
        pair = first == second and first < PAST_THE_END
        states += by_upcard(VALUE_OF_SYMBOL[first], VALUE_OF_SYMBOL[second], pair)
    return states


def _after_action(state: _Deciding, action: Action) -> _State:
    situation = state.situation
    if action is Action.SPLIT:
        return _SPLITTING
    if action is Action.STAND:
        return _finished(Ending.STOOD, situation.total)
    if action is Action.SURRENDER:
        return _finished(Ending.SURRENDERED)
    doubled = action is Action.DOUBLE
    return _Drawing(situation.total, situation.soft, state.cards, situation.upcard, doubled)


def _after_card(rules: Rules, state: _Drawing, value: int) -> _State:
    total, soft = rulings.add_card(state.total, state.soft, value)
    # Without a Charlie rule all longer hands play like three cards, which saves many states.
    cards = state.cards + 1 if rules.charlie else 3
    ending = rulings.forced_ending(rules, total, cards, from_split=False)
    if ending is not None:
        return _finished(ending, total, stake=2 if state.doubled else 1)
    if state.doubled:
        return _finished(Ending.STOOD, total, stake=2)
    return _Deciding(Situation.of_total(total, soft, state.upcard), cards)


class _Numbering:
    """Gives each state of a graph its node, in the order that the module's docstring shows."""

    def __init__(self, graph: _StateGraph) -> None:
        no_hand = _finished(Ending.BUST, stake=0)
        # The peek and an early surrender end hands in these ways, whatever the strategy.
        imposed = [_finished(Ending.STOOD), _finished(Ending.SURRENDERED)]
        states = dict.fromkeys(chain([no_hand], imposed, graph.reached()))
        self.finished = [state for state in states if isinstance(state, _Finished)]
        self.undecided = [
            state for state, by_level in graph.after_decision.items() if len(set(by_level)) > 1
        ]
        in_order: list[_State] = [*self.finished, _SPLITTING, *graph.after_card, *self.undecided]
        self.size = len(in_order)
        self.node = {state: index * STRIDE for index, state in enumerate(in_order)}
        for state, by_level in graph.after_decision.items():
            if state not in self.node:  # The same at every count, so it is decided here.
                self.node[state] = self.node[by_level[0]]

    def nodes(self, states: Iterable[_State]) -> IntArray:
        return np.array([self.node[state] for state in states])


@lru_cache(maxsize=16)
def _player_tables(rules: Rules, player: CardCounter) -> PlayerTables:
    graph = _StateGraph(rules, player)
    numbering = _Numbering(graph)
    split = numbering.node[_SPLITTING]
    first_undecided = (numbering.size - len(numbering.undecided)) * STRIDE

    first = numbering.nodes(graph.first)
    # When the peek finds a blackjack, only a player's own blackjack has not lost its one bet.
    has_blackjack = [isinstance(state, _Finished) for state in graph.first]
    after_peek = np.where(has_blackjack, first, numbering.node[_finished(Ending.STOOD)])
    after_card = np.zeros(first_undecided, np.intp)
    after_card[split + STRIDE :] = numbering.nodes(chain.from_iterable(graph.after_card.values()))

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
        surrendered=numbering.node[_finished(Ending.SURRENDERED)],
        first_undecided=first_undecided,
        most_hands=rules.max_split_hands or _NO_LIMIT_ON_HANDS,
        first=first,
        after_peek=after_peek,
        after_split=numbering.nodes(graph.after_split),
        after_card=after_card,
        indices=indices,
        level_of_count=np.searchsorted(indices, counts, side="right"),
        decided=decided,
        takes_offers=bool(surrenders.any() or insures.any()),
        has_offer=np.array([bool(rulings.offers(rules, upcard)) for upcard in VALUE_OF_SYMBOL]),
        surrenders=surrenders,
        insures=insures,
        needs_dealer=np.repeat(stood, STRIDE),
        points=_points_table(rules, numbering.finished),
    )


def _points_table(rules: Rules, finished: list[_Finished]) -> Int16Array:
    points = np.zeros((len(finished), STRIDE), np.int16)
    for row, hand in enumerate(finished):
        for column, dealer in enumerate(DEALER_FINALS):
            outcome, gain = rulings.settle(rules, hand.ending, hand.total, *dealer)
            if outcome is Outcome.BLACKJACK:
                points[row, column] = BLACKJACK_POINT
            else:
                points[row, column] = int(gain * hand.stake * POINTS_PER_BET)
    return points.reshape(-1)


@lru_cache(maxsize=16)
def _dealer_tables(rules: Rules) -> DealerTables:
    hard_hands = [(total, False) for total in range(2, 22)]
    soft_hands = [(total, True) for total in range(11, 22)]
    drawing = [hand for hand in hard_hands + soft_hands if rulings.dealer_draws(rules, *hand)]
    first_drawing = len(DEALER_FINALS) * STRIDE

    def node(total: int, soft: bool, cards: int) -> int:
        if (total, soft) in drawing:
            return first_drawing + drawing.index((total, soft)) * STRIDE
        final = (min(total, _DEALER_BUST), rulings.is_blackjack(total, cards))
        return DEALER_FINALS.index(final) * STRIDE

    first = np.array(
        [
            node(*rulings.best_total(upcard + hole, ACE in (upcard, hole)), cards=2)
            for upcard, hole in product(VALUE_OF_SYMBOL, repeat=2)
        ]
    )
    peeks = np.repeat([rulings.dealer_peeks(rules, upcard) for upcard in VALUE_OF_SYMBOL], STRIDE)
    after_card = np.zeros(first_drawing + len(drawing) * STRIDE, np.intp)
    after_card[first_drawing:] = [
        node(*rulings.add_card(total, soft, value), cards=3)
        for total, soft in drawing
        for value in VALUE_OF_SYMBOL
    ]
    return DealerTables(first_drawing, first, peeks & (first == DEALER_BLACKJACK), after_card)
