"""The exact value of every action of every hand, for one shoe.

One ``Sweep`` values the hands as they are. A split takes further sweeps, over shoes that lack more
of the pair's cards, which are added up with the weights from ``splits``. Values, rows and columns
are as in ``sweep.py``.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from itertools import islice

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._exact import dealer_odds, hand_rulings, hand_tree, splits
from deckkit.blackjack._exact.hand_rulings import CODE_OF, UNFINISHED
from deckkit.blackjack._exact.hand_tree import ONE_CARD, Shoes
from deckkit.blackjack._exact.sweep import Remainders, Sweep, Values
from deckkit.blackjack._house import payouts, rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.payouts import dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import (
    OPENING_STAKE,
    TEN,
    VALUE_LABELS,
    Ending,
    Situation,
    Stake,
)
from deckkit.cards import Card

_ROOT = -1
"""The row of a tree's first cards."""
_AFTER_A_SPLIT = 2
"""A number of hands. No rule but the limit on splits tells any two such numbers apart."""


class Solver:
    """Solves the hands that grow from the card values ``root``, and the splits of ``pairs``.

    ``shoe`` still holds the player's cards and the upcard. ``pairs`` maps a card value to the most
    hands that its pair may become. The player holds ``hands`` hands, with ``stake`` on this one,
    whose cards are ``held`` if their suits matter.
    Without a chart, play is the best for each hand's cards, and a split hand chooses as if they
    were the only cards gone.
    """

    def __init__(
        self,
        rules: Rules,
        shoe: Shoes,
        upcards: tuple[int, ...],
        root: tuple[int, ...],
        pairs: Mapping[int, int | None],
        *,
        chart: Chart | None = None,
        hands: int = 1,
        stake: Stake = OPENING_STAKE,
        held: tuple[Card, ...] = (),
    ) -> None:
        self.rules = rules
        self.shoe = shoe
        self.upcards = upcards
        self.tree = hand_tree.tree(root)
        self._chart = chart
        self._from_split = hands > 1
        self._stake = stake
        self._held = held
        self._blackjack = dealer_finals(rules).blackjack
        self._peeks = [rulings.dealer_peeks(rules, upcard) for upcard in upcards]
        self._endings = hand_rulings.forced_endings(rules, self.tree, self._from_split)

        split_weights = {
            value: splits.weights(rules, shoe, value, upcards, limit)
            for value, limit in pairs.items()
        }
        self._unsplit, after_splits = self._remainders(split_weights)
        self.sweep = self._sweep_of_tree(min(hands, _AFTER_A_SPLIT), held)
        self.values = self.sweep.values(stake)
        self.split_hand_sweep = self.sweep
        """The same cards as a split hand, from which split hands take their choices."""
        if pairs and (held or rulings.split_matters_later(rules)):
            self.split_hand_sweep = self._sweep_of_tree(_AFTER_A_SPLIT)
        self.split_values = {
            value: self._split_value(value, weights, after_splits[value])
            for value, weights in split_weights.items()
        }

    def ending(self, row: int) -> Ending | None:
        """Return the ending that a hand has reached by itself, if any."""
        return None if self._endings[row] == UNFINISHED else Ending(self._endings[row])

    def blackjack_chance(self, row: int, column: int) -> float:
        return float(self._unsplit.odds[row, column, self._blackjack])

    def peek_chance(self, row: int, column: int) -> float:
        """Return the chance that the peek ends the round."""
        return self.blackjack_chance(row, column) if self._peeks[column] else 0.0

    def gain_against_blackjack(self, row: int, ending: Ending | None = None) -> float:
        """Return what a hand gains against a blackjack, as it is or with this ending."""
        return float(self._gains(row, ending)[self._blackjack])

    def _gains(self, row: int, ending: Ending | None) -> FloatArray:
        """Return a hand's gain against each of the dealer's finals."""
        if ending is None:
            by_row = hand_rulings.final_gains(
                self.rules, self.tree, self._from_split, self._stake, self._held
            )
            return np.asarray(by_row[row])
        by_total = hand_rulings.gains_by_ending(self.rules, self._stake)[ending]
        return np.asarray(by_total[self.tree.totals[row]])

    def action_values(
        self, row: int, column: int, legal: tuple[Action, ...]
    ) -> dict[Action, float]:
        values = {}
        for action in legal:
            if action is Action.SPLIT:
                pair_value = int(self.tree.counts[row].argmax()) + 1
                value = self.split_values[pair_value][column]
            elif action is Action.SURRENDER:
                gains = self._gains(row, rulings.ending_by_surrender(self._stake))
                at_the_peek = self.peek_chance(row, column) * gains[self._blackjack]
                value = self._unsplit.odds[row, column] @ gains - at_the_peek
            else:
                value = self.values.by_action[action][row, column]
            values[action] = float(value)
        return values

    def _sweep_of_tree(self, hands: int, held: tuple[Card, ...] = ()) -> Sweep:
        policy = None
        if self._chart is not None:
            asked = (self.rules, self._chart, self.tree, self.upcards, hands)
            policy = partial(hand_rulings.later_choices, *asked)
        return Sweep(self.rules, self.tree, self.upcards, self._unsplit, hands, policy, held)

    def _remainders(
        self, split_weights: Mapping[int, splits.Weights]
    ) -> tuple[Remainders, dict[int, list[Remainders]]]:
        """Return the remainders of the unsplit hands, and of each term of each pair's split.

        They all go through ``dealer_odds`` in one call, since many of the shoes are equal.
        """
        shoes: list[Shoes] = [np.asarray(self.shoe - self.tree.counts)]
        for value, weights in split_weights.items():
            split_hands = hand_tree.tree((value,)).counts
            for further in range(weights.terms):
                # The other card of the pair is gone too.
                gone = split_hands + (1 + further) * ONE_CARD[value - 1]
                shoes.append(np.asarray(self.shoe - gone))
        all_odds = dealer_odds.dealer_odds(self.rules, np.concatenate(shoes), self.upcards)
        odds = np.split(all_odds, np.cumsum([len(part) for part in shoes[:-1]]))
        remainders = map(Remainders, shoes, odds)
        unsplit = next(remainders)
        after_splits = {
            value: list(islice(remainders, weights.terms))
            for value, weights in split_weights.items()
        }
        return unsplit, after_splits

    def _split_value(
        self, value: int, weights: splits.Weights, remainders: list[Remainders]
    ) -> FloatArray:
        """Return the value of splitting a pair, by upcard, as the sum that ``splits`` describes."""
        tree = hand_tree.tree((value,))
        rows = tree.after_card[_ROOT]  # By second card.
        unsplit_rows = self.tree.rows_of(tree.counts)
        pair = Situation.of_cards((value, value), TEN, pair=True, stake=self._stake)
        new_stake = payouts.plain_stake_of_new_hand(self.rules, pair)
        first_actions = {
            stake: self._actions_after_split(value, unsplit_rows[rows], stake)
            for stake in {new_stake, self._stake}
        }

        @cache
        def policy(stake: Stake) -> IntArray:
            choices: IntArray = self.split_hand_sweep.values(stake).choices[unsplit_rows]
            return choices

        total = np.zeros(len(self.upcards))
        for further, remainder in enumerate(remainders):
            sweep = Sweep(self.rules, tree, self.upcards, remainder, _AFTER_A_SPLIT, policy)
            second_card_chances = sweep.card_chances(np.array([_ROOT]))[0]
            any_card, no_pair = {}, {}
            for stake, actions in first_actions.items():
                played = _values_of(actions, sweep.values(stake), rows)
                any_card[stake] = (second_card_chances * played).sum(axis=0)
                no_pair[stake] = any_card[stake] - weights.pair_chances[further] * played[value - 1]
            total += weights.no_pair[further] * no_pair[new_stake]
            total += weights.any_card[further] * any_card[new_stake]
            # That has counted the first hand too with the new stake, where it keeps the pair's.
            total += weights.first_no_pair[further] * (no_pair[self._stake] - no_pair[new_stake])
            total += weights.first_any_card[further] * (any_card[self._stake] - any_card[new_stake])
        return total

    def _actions_after_split(self, value: int, unsplit_rows: IntArray, stake: Stake) -> IntArray:
        """Return the first action of a hand that is not split again, by second card and upcard."""
        actions = np.full((len(unsplit_rows), len(self.upcards)), CODE_OF[Action.STAND])
        endings = hand_rulings.forced_endings(self.rules, self.tree, True)
        for second, row in zip(VALUE_LABELS, unsplit_rows, strict=True):
            if endings[row] != UNFINISHED:
                continue
            for column, upcard in enumerate(self.upcards):
                situation = Situation.of_cards(
                    (value, second), upcard, pair=False, hands=_AFTER_A_SPLIT, stake=stake
                )
                actions[second - 1, column] = CODE_OF[self._choose(row, column, situation)]
        return actions

    def _choose(self, row: int, column: int, situation: Situation) -> Action:
        """Return a split hand's action: the chart's or, without one, the best for those cards."""
        legal = rulings.legal_actions(self.rules, situation)
        if self._chart is not None:
            return self._chart._decide(self.rules, situation, legal)
        by_action = self.split_hand_sweep.values(situation.stake).by_action
        return max(legal, key=lambda action: by_action[action][row, column])


def _values_of(actions: IntArray, values: Values, rows: IntArray) -> FloatArray:
    """Return the value of an action, given by its code, for each of some rows and each column."""
    is_taken = [actions == CODE_OF[action] for action in values.by_action]
    return np.select(is_taken, [by_row[rows] for by_row in values.by_action.values()])
