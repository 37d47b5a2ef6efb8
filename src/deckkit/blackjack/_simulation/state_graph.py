"""Every state that a player's hand can be in under some rules and strategy, and what follows it.

A state keeps only what the rules or the strategy could tell apart, which keeps the graph small.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import chain, product
from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.arrays import BoolArray
from deckkit.blackjack._counting import index_plays
from deckkit.blackjack._counting.index_plays import CardCounter
from deckkit.blackjack._house import payouts, rulings
from deckkit.blackjack._house.bonuses import Bonus
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import (
    ACE,
    OPENING_STAKE,
    TEN,
    BonusHand,
    Ending,
    Situation,
    Stake,
)
from deckkit.blackjack._simulation.encoding import Symbol, Symbols
from deckkit.cards import Suit


class _Held(NamedTuple):
    """A hand's cards, kept only while they could still make a hand that a bonus names."""

    values: tuple[int, ...] = ()
    suit: Suit | None = None


class Finished(NamedTuple):
    ending: Ending
    total: int = 0
    stake: Stake = OPENING_STAKE
    bonus: Bonus | None = None


class Deciding(NamedTuple):
    situation: Situation
    held: _Held


class Drawing(NamedTuple):
    total: int
    soft: bool
    cards: int
    upcard: int
    hands: int
    stake: Stake
    held: _Held


SPLITTING = None
State: TypeAlias = Finished | Deciding | Drawing | None
_ACTIONS = tuple(Action)


def _numbered_action(_situation: Situation, legal: tuple[Action, ...], number: int) -> Action:
    """Return the action with this number or, if it is not legal, the most passive one."""
    if _ACTIONS[number] in legal:
        return _ACTIONS[number]
    return Action.STAND if Action.STAND in legal else Action.DECLINE


class StateGraph:
    """The states that one player's hands can reach. ``None`` is one who may do anything."""

    def __init__(self, rules: Rules, symbols: Symbols, player: CardCounter | None) -> None:
        self._rules = rules
        self._symbols = symbols
        self._legal_actions = cache(partial(rulings.legal_actions, rules))
        self._state = cache(self._make_state)
        self._named_hands = rulings.named_hands(rules)
        self._most_cards = rulings.cards_that_matter(rules)
        self._keeps_split = rulings.split_matters_later(rules)
        self._decide: Callable[[Situation, tuple[Action, ...], int], Action] = _numbered_action
        self.indices = list(range(1, len(Action)))
        if player is not None:
            self._decide = cache(partial(index_plays.decide, player, rules))
            self.indices = sorted({deviation.index for deviation in player.deviations})
            self._most_cards = max(self._most_cards, player.chart._cards_that_matter())
        self.count_of_level = [min(self.indices, default=0) - 1, *self.indices]

        self.first = self._two_card_states(hands=1, is_first_hand=True)
        """By opening."""
        self.after_split = [
            state
            for is_first_hand in (False, True)
            for hands in (2, rules.max_split_hands or 2)
            for state in self._two_card_states(hands, is_first_hand)
        ]
        """By whether it is the split's first hand, whether the limit is reached, and opening."""
        self.after_decision: dict[Deciding, list[State]] = {}
        """What follows at each level."""
        self.after_card: dict[Drawing, list[State]] = {}
        """What follows each symbol."""
        self._explore(list(dict.fromkeys(self.first + self.after_split)))

    def _explore(self, pending: list[State]) -> None:
        while pending:
            state = pending.pop()
            if isinstance(state, Deciding) and state not in self.after_decision:
                legal = self._legal_actions(state.situation)
                actions = [
                    self._decide(state.situation, legal, count) for count in self.count_of_level
                ]
                after = {action: self._after_action(state, action) for action in actions}
                self.after_decision[state] = [after[action] for action in actions]
                pending += after.values()
            elif isinstance(state, Drawing) and state not in self.after_card:
                self.after_card[state] = [
                    self._after_card(state, kind) for kind in self._symbols.kinds
                ]
                pending += self.after_card[state]

    def reached(self) -> Iterable[State]:
        """Return every state, many of them more than once."""
        successors = [*self.after_decision.values(), *self.after_card.values()]
        return chain(self.first, self.after_split, *successors)

    def accepts(self, offer: Phase, action: Action) -> BoolArray:
        """Tabulate, by level and opening, whether the player answers an offer with this action."""

        @cache
        def by_level(state: State, upcard: int) -> list[bool]:
            if isinstance(state, Deciding):
                situation = state.situation
            else:  # Only a blackjack finishes on its first two cards.
                situation = Situation.of_cards((ACE, TEN), upcard, pair=False)
            ending = state.ending if isinstance(state, Finished) else None
            is_asked = rulings.may_take(offer, ending)
            return [
                is_asked and self._decide(situation, (action, Action.DECLINE), count) is action
                for count in self.count_of_level
            ]

        accepted = np.zeros((len(self.count_of_level), len(self.first)), np.bool_)
        for symbol, upcard in enumerate(self._symbols.values):
            if offer in rulings.offers(self._rules, upcard):
                with_upcard = slice(symbol, None, self._symbols.width)
                answers = [by_level(state, upcard) for state in self.first[with_upcard]]
                accepted[:, with_upcard] = np.transpose(answers)
        return accepted

    def _two_card_states(self, hands: int, is_first_hand: bool) -> list[State]:
        """Return the state of each opening, for a player who holds this many hands."""
        upcards = self._symbols.values
        states: list[State] = []
        for first, second in product(self._symbols.kinds, repeat=2):
            are_cards = first.copies > 0 and second.copies > 0
            pair = are_cards and rulings.is_pair(self._rules, first.code // 4, second.code // 4)
            stake = OPENING_STAKE
            if not is_first_hand:
                split_pair = Situation.of_cards((first.value, first.value), TEN, pair=True)
                stake = payouts.plain_stake_of_new_hand(self._rules, split_pair)
            held = self._with_card(_Held((first.value,), first.suit), second)
            values = first.value, second.value
            hand = Situation.of_cards(values, TEN, pair=pair, hands=hands, stake=stake)
            states += [self._state(hand._replace(upcard=upcard), held) for upcard in upcards]
        return states

    def _with_card(self, held: _Held, card: Symbol) -> _Held:
        values = tuple(sorted((*held.values, card.value)))
        may_be_named = bool(held.values) and any(
            all(values.count(value) <= named.count(value) for value in values)
            for named in self._named_hands
        )
        if not may_be_named:
            return _Held()
        return _Held(values, held.suit if held.suit == card.suit else None)

    def _make_state(self, hand: Situation, held: _Held) -> State:
        """Return the state of a hand that has just got a card."""
        ending = rulings.forced_ending(self._rules, hand.total, hand.cards, hand.hands > 1)
        return Deciding(hand, held) if ending is None else self._finished(ending, hand, held)

    def _finished(self, ending: Ending, hand: Situation, held: _Held) -> Finished:
        described = BonusHand(hand.total, hand.cards, hand.hands > 1, *held)
        bonus = rulings.bonus_for(self._rules, described, hand.stake)
        return Finished(ending, rulings.total_that_counts(ending, hand.total), hand.stake, bonus)

    def _after_action(self, state: Deciding, action: Action) -> State:
        hand, held = state
        if action is Action.SPLIT:
            return SPLITTING
        if action is Action.STAND:
            return self._finished(Ending.STOOD, hand, held)
        if action is Action.SURRENDER:
            return self._finished(rulings.ending_by_surrender(hand.stake), hand, held)
        stake = hand.stake
        if action is Action.DOUBLE:
            stake = rulings.stake_after_double(self._rules, hand)
        hands = min(hand.hands, 2) if self._keeps_split else 1
        cards = min(hand.cards, self._most_cards - 1)
        return Drawing(hand.total, hand.soft, cards, hand.upcard, hands, stake, held)

    def _after_card(self, state: Drawing, card: Symbol) -> State:
        total, soft = rulings.add_card(state.total, state.soft, card.value)
        hand = Situation.of_total(
            total, soft, state.upcard, cards=state.cards + 1, hands=state.hands, stake=state.stake
        )
        return self._state(hand, self._with_card(state.held, card))
