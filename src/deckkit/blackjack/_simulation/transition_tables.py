"""The rulings and a strategy, compiled into lookup tables for the simulator.

A card is a *symbol*: its value less one, except that tens have four symbols where pairs go by rank.
A hand is a *node*. Nodes are numbered in steps of ``STRIDE``, so that ``node + symbol`` indexes the
table of what a card leads to, and in this order: finished hands, the split, hands about to draw,
and hands whose decision hangs on the count.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from deckkit.arrays import BoolArray, Int16Array, IntArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import (
    ACE,
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    TEN,
    VALUE_LABELS,
    Ending,
    Situation,
)
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.blackjack._strategy import index_plays
from deckkit.blackjack._strategy.index_plays import CardCounter
from deckkit.cards import Rank

STRIDE = 16
CELLS = STRIDE**3
PAST_THE_END = 13
"""Read beyond the cards dealt so far: a ten that pairs with nothing, so that every hand ends."""
VALUE_OF_SYMBOL = (*range(ACE, TEN), *(TEN,) * (STRIDE - TEN + 1))

# A round's gain is a sum of *points*: two for half a bet, and one more marks a paid blackjack.
POINTS_PER_BET = 4

NO_HAND = 0
"""A finished node that gains nothing, for a hand that was split."""


class _Finished(NamedTuple):
    ending: Ending
    total: int
    stake: int


class _Open(NamedTuple):
    situation: Situation
    cards: int


class _Drawing(NamedTuple):
    total: int
    soft: bool
    cards: int
    upcard: int
    doubled: bool


_Hand = _Finished | _Open | _Drawing | None
"""None is the decision to split."""


def symbol_counts(rules: Rules) -> tuple[int, ...]:
    return (4 * rules.decks,) * len(Rank) if rules.split_by_rank else full_shoe(rules)


class Machine:
    """Tables indexed by ``cell`` take ``(first * STRIDE + second) * STRIDE + upcard``."""

    def __init__(self, rules: Rules, player: CardCounter) -> None:
        self._rules = rules
        self._legal = cache(partial(rulings.legal_actions, rules))
        self._decide = partial(index_plays.decide, player, rules)
        indices = sorted({deviation.index for deviation in player.deviations})
        self.indices = np.array(indices, np.intp)
        """A count's *level* is how many of these it reaches."""
        self._counts = [min(indices, default=0) - 1, *indices]
        span = np.arange(self._counts[0], self._counts[-1] + 1)
        self.level_of_count = np.searchsorted(self.indices, span, side="right")
        self.most_hands = rules.max_split_hands or 2**15

        self._two_cards = cache(self._two_cards_uncached)
        firsts = self._cells(lambda *cell: self._two_cards(*cell, 1))
        splits = self._cells(lambda *cell: self._two_cards(*cell, 2))
        splits += self._cells(lambda *cell: self._two_cards(*cell, rules.max_split_hands or 2))
        decisions, draws = self._explore([*firsts, *splits])
        # A decision that is the same at every count is made here, once.
        settled: dict[_Hand, _Hand] = {
            hand: choices[0] for hand, choices in decisions.items() if len(set(choices)) == 1
        }
        undecided = [hand for hand in decisions if hand not in settled]
        stood, surrendered = _finished(Ending.STOOD, 0, 1), _finished(Ending.SURRENDERED, 0, 1)
        reached = [_finished(Ending.BUST, 0, 0), stood, surrendered, *firsts, *splits]
        reached += [hand for hands in (*decisions.values(), *draws.values()) for hand in hands]
        self.finished = [*dict.fromkeys(hand for hand in reached if isinstance(hand, _Finished))]
        ordered: list[_Hand] = [*self.finished, None, *draws, *undecided]
        node = {hand: at * STRIDE for at, hand in enumerate(ordered)}

        def numbered(hands: Iterable[_Hand]) -> IntArray:
            return np.array([node[settled.get(hand, hand)] for hand in hands])

        self.nodes, self.split, self.surrendered = len(node), node[None], node[surrendered]
        self.first_undecided = (len(node) - len(undecided)) * STRIDE
        self.first = numbered(firsts)
        self.after_peek = numbered(
            hand if isinstance(hand, _Finished) else stood for hand in firsts
        )
        self.after_split = numbered(splits)
        """By cell, and then again by cell for a player who has all the hands allowed."""
        self.after_card = np.zeros(self.first_undecided, np.intp)
        self.after_card[self.split + STRIDE :] = numbered(chain.from_iterable(draws.values()))
        self.decided = np.zeros((len(self._counts), len(node)), np.intp)
        """By level and ``node // STRIDE``."""
        for hand in undecided:
            self.decided[:, node[hand] // STRIDE] = numbered(decisions[hand])
        self.is_live = np.repeat([hand.ending is Ending.STOOD for hand in self.finished], STRIDE)
        self.has_offer = np.array([bool(rulings.offers(rules, up)) for up in VALUE_OF_SYMBOL])
        self.surrenders, self.insures = self._offers(firsts)
        self.takes_offers = bool(self.surrenders.any() or self.insures.any())

    @staticmethod
    def _cells(make: Callable[[int, int, bool, int], _Hand]) -> list[_Hand]:
        return [
            make(
                VALUE_OF_SYMBOL[first],
                VALUE_OF_SYMBOL[second],
                first == second < PAST_THE_END,
                upcard,
            )
            for first, second, upcard in product(range(STRIDE), range(STRIDE), VALUE_OF_SYMBOL)
        ]

    def _two_cards_uncached(
        self, first: int, second: int, pair: bool, upcard: int, hands: int
    ) -> _Hand:
        total, _ = rulings.best_total(first + second, ACE in (first, second))
        ending = rulings.forced_ending(self._rules, total, 2, hands > 1)
        situation = Situation.of_cards((first, second), upcard, pair=pair, hands=hands)
        return _Open(situation, 2) if ending is None else _finished(ending, total, 1)

    def _explore(
        self, hands: list[_Hand]
    ) -> tuple[dict[_Open, list[_Hand]], dict[_Drawing, list[_Hand]]]:
        """Follow the strategy at each level, and each card, to every hand that can arise."""
        decisions: dict[_Open, list[_Hand]] = {}
        draws: dict[_Drawing, list[_Hand]] = {}
        while hands:
            hand = hands.pop()
            if isinstance(hand, _Open) and hand not in decisions:
                legal = self._legal(hand.situation)
                actions = [self._decide(hand.situation, legal, count) for count in self._counts]
                decisions[hand] = [self._after_action(hand, action) for action in actions]
                hands += decisions[hand]
            elif isinstance(hand, _Drawing) and hand not in draws:
                by_value = {value: self._after_card(hand, value) for value in VALUE_LABELS}
                draws[hand] = [by_value[value] for value in VALUE_OF_SYMBOL]
                hands += by_value.values()
        return decisions, draws

    def _after_action(self, hand: _Open, action: Action) -> _Hand:
        situation = hand.situation
        if action is Action.SPLIT:
            return None
        if action in (Action.HIT, Action.DOUBLE):
            return _Drawing(
                situation.total,
                situation.soft,
                hand.cards,
                situation.upcard,
                action is Action.DOUBLE,
            )
        return _finished(
            Ending.STOOD if action is Action.STAND else Ending.SURRENDERED, situation.total, 1
        )

    def _after_card(self, hand: _Drawing, value: int) -> _Hand:
        total, soft = rulings.add_card(hand.total, hand.soft, value)
        cards = hand.cards + 1 if self._rules.charlie else 3  # Only a Charlie counts further.
        ending = rulings.forced_ending(self._rules, total, cards, False)
        if ending is None and not hand.doubled:
            return _Open(Situation.of_total(total, soft, hand.upcard), cards)
        return _finished(ending or Ending.STOOD, total, 1 + hand.doubled)

    def _offers(self, firsts: list[_Hand]) -> tuple[BoolArray, BoolArray]:
        """By level and cell, whether the hand surrenders early and whether it insures."""
        taken = np.zeros((2, len(self._counts), len(firsts)), np.bool_)

        @cache
        def answers(hand: _Hand, upcard: int) -> tuple[list[bool], list[bool]]:
            ending = hand.ending if isinstance(hand, _Finished) else None
            situation = (
                hand.situation
                if isinstance(hand, _Open)
                else Situation.of_cards((ACE, TEN), upcard, pair=False)
            )
            asked = [
                offer
                for offer in rulings.offers(self._rules, upcard)
                if rulings.may_take(offer, ending)
            ]
            surrenders, insures = (
                [
                    offer in asked and self._decide(situation, (yes, Action.DECLINE), count) is yes
                    for count in self._counts
                ]
                for offer, yes in (
                    (Phase.EARLY_SURRENDER, Action.SURRENDER),
                    (Phase.INSURANCE, Action.INSURE),
                )
            )
            return surrenders, insures

        for cell, hand in enumerate(firsts):
            if self.has_offer[cell % STRIDE]:
                taken[:, :, cell] = answers(hand, VALUE_OF_SYMBOL[cell % STRIDE])
        return taken[0], taken[1] & ~taken[0]


def _finished(ending: Ending, total: int, stake: int) -> _Finished:
    return _Finished(ending, total if ending is Ending.STOOD else 0, stake)


class Dealer:
    """The dealer's hand as nodes: first those that are final, with the blackjack at 0."""

    def __init__(self, rules: Rules) -> None:
        hands = [
            (total, soft)
            for total in range(2, 23)
            for soft in (False, True)
            if not soft or 11 <= total <= 21
        ]
        drawing = [hand for hand in hands if rulings.dealer_draws(rules, *hand)]
        self.finals = [(21, True), *((total, False) for total in range(17, 23))]
        """The total, and whether it is a blackjack."""
        self.first_drawing = len(self.finals) * STRIDE

        def node(total: int, soft: bool, cards: int) -> int:
            if (total, soft) in drawing:
                return self.first_drawing + drawing.index((total, soft)) * STRIDE
            return self.finals.index((min(total, 22), rulings.is_blackjack(total, cards))) * STRIDE

        self.first = np.array(
            [
                node(*rulings.best_total(up + hole, ACE in (up, hole)), 2)
                for up, hole in product(VALUE_OF_SYMBOL, repeat=2)
            ]
        )
        """By ``upcard * STRIDE + hole card``."""
        self.peek_ends = (self.first == 0) & np.repeat(
            [rulings.dealer_peeks(rules, up) for up in VALUE_OF_SYMBOL], STRIDE
        )
        self.after_card = np.array(
            [0] * self.first_drawing
            + [
                node(*rulings.add_card(*hand, value), 3)
                for hand in drawing
                for value in VALUE_OF_SYMBOL
            ]
        )


def _points(rules: Rules, hand: _Finished, dealer: tuple[int, bool]) -> int:
    outcome, gain = rulings.settle(rules, hand.ending, hand.total, *dealer)
    return 1 if outcome is Outcome.BLACKJACK else int(gain * hand.stake * POINTS_PER_BET)


class Tables(NamedTuple):
    machine: Machine
    dealer: Dealer
    points: Int16Array
    """By a finished node plus the dealer's final ``node // STRIDE``."""


INSURANCE_POINTS = tuple(
    int(gain * INSURANCE_STAKE * POINTS_PER_BET) for gain in (-1, INSURANCE_PAYS)
)


@lru_cache(maxsize=16)
def compiled(rules: Rules, player: CardCounter) -> Tables:
    machine, dealer = Machine(rules, player), Dealer(rules)
    points = np.zeros((len(machine.finished), STRIDE), np.int16)
    for row, hand in zip(points, machine.finished, strict=True):
        row[: len(dealer.finals)] = [_points(rules, hand, final) for final in dealer.finals]
    return Tables(machine, dealer, points.reshape(-1))
