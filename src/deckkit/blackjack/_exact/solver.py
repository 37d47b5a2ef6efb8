"""The exact value of every action of every hand, for one shoe.

Each hand leaves a different shoe behind, and ``dealer_odds`` gives the dealer's chances for each.
They settle the value of standing. A hit is worth the average, over the next card, of the larger
hand's value, so the solver sweeps the hand tree from hard 21 down. A double is twice that average
with a stand to follow. A split takes further sweeps, over shoes that lack more of the pair's cards,
which are added up with the weights from ``splits``.

The hole card is treated as if it were drawn last, which changes no chance. Where the dealer peeks,
a value here counts the dealer's blackjacks as zero. Divide it by the chance of no blackjack for the
value after the peek, or add the loss to those blackjacks for the value before it.

Arrays have a *row* for each hand of a tree and a *column* for each upcard.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.arrays import BoolArray, FloatArray, IntArray
from deckkit.blackjack._exact import dealer_odds, hand_tree, splits
from deckkit.blackjack._exact.dealer_odds import BLACKJACK, OUTCOMES
from deckkit.blackjack._exact.hand_tree import ONE_CARD, TOTALS, Tree
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, VALUE_LABELS, Ending, Situation

Strategy: TypeAlias = Callable[[Situation, tuple[Action, ...]], Action]
"""Picks one of the legal actions."""

_UNFINISHED = -1
_LEAST_HARD_TOTAL, _LEAST_SOFT_TOTAL = 4, 12
_ROOT = -1
"""The row of a tree's first cards."""


@lru_cache(maxsize=32)
def payoffs(rules: Rules) -> FloatArray:
    """Tabulate the gain on a stake of 1 by ending, player's total and dealer's outcome."""
    gains = np.empty((len(Ending), len(TOTALS), len(OUTCOMES)))
    for ending in Ending:
        for total in TOTALS:
            settled = [rulings.settle(rules, ending, total, *dealer) for dealer in OUTCOMES]
            gains[ending, total] = [gain for _, gain in settled]
    return gains


@lru_cache(maxsize=64)
def _forced_endings(rules: Rules, from_split: bool) -> IntArray:
    """Tabulate the forced ending, or else ``_UNFINISHED``, by total and number of cards."""
    endings = [
        [rulings.forced_ending(rules, total, cards, from_split) for cards in TOTALS]
        for total in TOTALS
    ]
    return np.array([[_UNFINISHED if end is None else end for end in row] for row in endings])


class Values(NamedTuple):
    """What each action is worth, by hand and upcard."""

    stand: FloatArray
    """For a hand that has ended by itself, the value of that ending."""
    hit: FloatArray
    double: FloatArray
    hits: BoolArray
    """Whether the hand hits when it may only hit or stand."""

    def of(self, action: Action) -> FloatArray:
        return {Action.STAND: self.stand, Action.HIT: self.hit, Action.DOUBLE: self.double}[action]


class _Remainders(NamedTuple):
    """What each hand of a tree leaves behind."""

    shoes: IntArray
    """By hand, the counts of the other cards, upcard included."""
    odds: FloatArray
    """By hand, upcard and outcome, the dealer's chances from that shoe."""


class Solver:
    """Solves the hands that grow from the card values ``root``, and the splits of ``pairs``.

    ``shoe`` still holds the player's cards and the upcard. ``pairs`` maps a card value to the most
    hands that its pair may become. Without a strategy, play is the best for each hand's cards, and
    a split hand plays as the same cards would unsplit.
    """

    def __init__(
        self,
        rules: Rules,
        shoe: IntArray,
        upcards: tuple[int, ...],
        root: tuple[int, ...],
        pairs: Mapping[int, int | None],
        strategy: Strategy | None = None,
    ) -> None:
        self.rules = rules
        self.shoe = shoe
        self.upcards = upcards
        self.tree = hand_tree.tree(root)
        self._strategy = strategy
        self._upcard_indices = np.array(upcards) - 1
        self._peeks = np.array([rulings.dealer_peeks(rules, upcard) for upcard in upcards])

        split_weights = {
            value: splits.weights(rules, shoe, value, upcards, limit)
            for value, limit in pairs.items()
        }
        unsplit, after_splits = self._remainders(split_weights)
        self.odds = unsplit.odds
        self.values = self._sweep(self.tree, unsplit, self._strategy_hits(), from_split=False)
        self.split_values = {
            value: self._split_value(value, weights, after_splits[value])
            for value, weights in split_weights.items()
        }

    def ending(self, row: int) -> Ending | None:
        """Return the ending that an unsplit hand has reached by itself, if any."""
        ending = _forced_endings(self.rules, False)[self.tree.totals[row], self.tree.sizes[row]]
        return None if ending == _UNFINISHED else Ending(ending)

    def peek_chance(self, row: int, column: int) -> float:
        """Return the chance that the peek ends the round."""
        return float(self.odds[row, column, BLACKJACK]) if self._peeks[column] else 0.0

    def ending_value(self, row: int, column: int, ending: Ending) -> float:
        """Return what a hand is worth if it finishes with this ending."""
        gains = payoffs(self.rules)[ending, self.tree.totals[row]]
        at_the_peek = self.peek_chance(row, column) * gains[BLACKJACK]
        return float(self.odds[row, column] @ gains - at_the_peek)

    def action_values(
        self, row: int, column: int, legal: tuple[Action, ...]
    ) -> dict[Action, float]:
        values = {}
        for action in legal:
            if action is Action.SPLIT:
                pair_value = int(self.tree.counts[row].argmax()) + 1
                value = self.split_values[pair_value][column]
            elif action is Action.SURRENDER:
                value = self.ending_value(row, column, Ending.SURRENDERED)
            else:
                value = self.values.of(action)[row, column]
            values[action] = float(value)
        return values

    def _remainders(
        self, split_weights: Mapping[int, splits.Weights]
    ) -> tuple[_Remainders, dict[int, list[_Remainders]]]:
        """Return the remainders of the unsplit hands, and of each term of each pair's split.

        They all go through ``dealer_odds`` in one call, since many of the shoes are equal.
        """
        shoes = [self.shoe - self.tree.counts]
        for value, weights in split_weights.items():
            split_hands = hand_tree.tree((value,)).counts
            for further in range(weights.terms):
                # The other card of the pair is gone too.
                shoes.append(self.shoe - split_hands - (1 + further) * ONE_CARD[value - 1])
        all_odds = dealer_odds.dealer_odds(self.rules, np.concatenate(shoes), self.upcards)
        odds = np.split(all_odds, np.cumsum([len(part) for part in shoes[:-1]]))
        remainders = map(_Remainders, shoes, odds)
        unsplit = next(remainders)
        after_splits = {
            value: list(islice(remainders, weights.terms))
            for value, weights in split_weights.items()
        }
        return unsplit, after_splits

    def _strategy_hits(self) -> BoolArray | None:
        """Ask the strategy, if there is one, which hands hit when they may only hit or stand."""
        if self._strategy is None:
            return None
        by_total = np.zeros((len(TOTALS), 2, len(self.upcards)), bool)
        for total, soft, column in np.ndindex(by_total.shape):
            least_total = _LEAST_SOFT_TOTAL if soft else _LEAST_HARD_TOTAL
            if least_total <= total < 21:
                situation = Situation.of_total(total, bool(soft), self.upcards[column])
                action = self._strategy(situation, rulings.legal_actions(self.rules, situation))
                by_total[total, soft, column] = action is Action.HIT
        hits: BoolArray = by_total[self.tree.totals, self.tree.soft.astype(int)]
        return hits

    def _sweep(
        self,
        tree: Tree,
        remainders: _Remainders,
        fixed_hits: BoolArray | None,
        *,
        from_split: bool,
    ) -> Values:
        """Value every hand of a tree, from hard 21 down, since a hit leads to a larger hand.

        Hands hit where ``fixed_hits`` says so or, without it, where that is worth more.
        """
        endings = _forced_endings(self.rules, from_split)[tree.totals, tree.sizes]
        is_unfinished = endings == _UNFINISHED
        gains = payoffs(self.rules)[np.where(is_unfinished, Ending.STOOD, endings), tree.totals]
        stand = np.matmul(remainders.odds, gains[:, :, None])[:, :, 0]
        stand -= remainders.odds[:, :, BLACKJACK] * gains[:, BLACKJACK, None] * self._peeks

        cards = np.maximum(remainders.shoes, 0).astype(float)
        unseen = np.maximum(cards.sum(axis=1, keepdims=True) - 1, 1)  # All but the upcard.
        bust_part = self._bust_part(tree, cards, unseen)
        columns = np.arange(len(self.upcards))
        # What each hand is worth as it is played. Until the sweep reaches a hand, it stands.
        # Busts lead to the extra row of zeros, since ``bust_part`` has their value.
        played = np.vstack([stand, np.zeros(len(columns))])

        def average_after_a_card(rows: slice | IntArray) -> FloatArray:
            by_card = played[tree.after_card[rows]]  # By hand, card and upcard.
            sum_over_cards = np.matmul(cards[rows, None], by_card)[:, 0]
            upcard_itself = by_card[:, self._upcard_indices, columns]  # It cannot be drawn.
            average: FloatArray = (sum_over_cards - upcard_itself) / unseen[rows] + bust_part[rows]
            return average

        double = np.zeros_like(stand)
        two_card_rows = np.flatnonzero(tree.sizes == 2)
        double[two_card_rows] = 2 * average_after_a_card(two_card_rows)

        hit = np.zeros_like(stand)
        hits = np.zeros(stand.shape, bool)
        for rows in tree.layers:
            hit[rows] = average_after_a_card(rows)
            wants_a_card = hit[rows] > stand[rows] if fixed_hits is None else fixed_hits[rows]
            hits[rows] = is_unfinished[rows, None] & wants_a_card
            played[rows] = np.where(hits[rows], hit[rows], stand[rows])
        return Values(stand, hit, double, hits)

    def _bust_part(self, tree: Tree, cards: FloatArray, unseen: FloatArray) -> FloatArray:
        """Return what the cards that bust add to the value of a hit.

        Each loses the stake, except in the rounds that the peek would have ended, which count as 0.
        """
        busting = cards * tree.busts
        busts = busting.sum(axis=1, keepdims=True) - tree.busts[:, self._upcard_indices]
        # Count the ways to draw a busting card and then a hole card that makes a blackjack.
        hole = np.where(self._upcard_indices == ACE - 1, TEN - 1, ACE - 1)
        ways = busts * cards[:, hole] - busting[:, hole]
        busts_with_blackjack = ways / np.maximum(unseen - 1, 1)
        gain = payoffs(self.rules)[Ending.BUST, 0, 0]
        part: FloatArray = gain * (busts - busts_with_blackjack * self._peeks) / unseen
        return part

    def _split_value(
        self, value: int, weights: splits.Weights, remainders: list[_Remainders]
    ) -> FloatArray:
        """Return the value of splitting a pair, by upcard, as the sum that ``splits`` describes."""
        tree = hand_tree.tree((value,))
        rows = tree.after_card[_ROOT]  # By second card.
        unsplit_rows = self.tree.rows_of(tree.counts)
        actions = self._actions_after_split(value, unsplit_rows[rows])
        hits, doubles = actions == Action.HIT, actions == Action.DOUBLE
        later_hits = self.values.hits[unsplit_rows]

        total = np.zeros(len(self.upcards))
        for further, remainder in enumerate(remainders):
            values = self._sweep(tree, remainder, later_hits, from_split=True)
            played = np.where(doubles, values.double[rows], values.stand[rows])
            played = np.where(hits, values.hit[rows], played)
            # How many cards of each value could come second, against each upcard.
            seconds = remainder.shoes[_ROOT, :, None] - ONE_CARD[:, self._upcard_indices]
            seconds = np.maximum(seconds, 0)
            any_card = (seconds * played).sum(axis=0) / np.maximum(seconds.sum(axis=0), 1)
            no_pair = any_card - weights.pair_chances[further] * played[value - 1]
            total += weights.no_pair[further] * no_pair + weights.any_card[further] * any_card
        return total

    def _actions_after_split(self, value: int, unsplit_rows: IntArray) -> np.ndarray:
        """Return the first action of a hand that is not split again, by second card and upcard."""
        actions = np.full((len(unsplit_rows), len(self.upcards)), Action.STAND, object)
        endings = _forced_endings(self.rules, True)
        for second, row in zip(VALUE_LABELS, unsplit_rows, strict=True):
            if endings[self.tree.totals[row], 2] != _UNFINISHED:
                continue
            for column, upcard in enumerate(self.upcards):
                situation = Situation.of_cards((value, second), upcard, pair=False, hands=2)
                actions[second - 1, column] = self._choose(row, column, situation)
        return actions

    def _choose(self, row: int, column: int, situation: Situation) -> Action:
        """Return the strategy's action or, without one, the best for the same cards unsplit."""
        legal = rulings.legal_actions(self.rules, situation)
        if self._strategy is not None:
            return self._strategy(situation, legal)
        return max(legal, key=lambda action: self.values.of(action)[row, column])
