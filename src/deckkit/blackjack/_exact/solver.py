"""The exact value of every action of every hand, for one shoe.

The hole card is treated as drawn last. Where the dealer peeks, a value here counts the dealer's
blackjacks as zero; divide by the chance of none to get the value after the peek.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.arrays import BoolArray, FloatArray, IntArray
from deckkit.blackjack._exact import dealer_odds, hand_tree, run_out_risk, splits
from deckkit.blackjack._exact.dealer_odds import BLACKJACK, OUTCOMES
from deckkit.blackjack._exact.hand_tree import ONE_CARD, Tree
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, Ending, Spot

Strategy: TypeAlias = Callable[[Spot, tuple[Action, ...]], Action]

_UNFINISHED = -1


@lru_cache(maxsize=32)
def payoffs(rules: Rules) -> FloatArray:
    """A unit stake's gain by ending, total and dealer's outcome."""
    return np.array(
        [
            [
                [rulings.settle(rules, ending, total, *dealer)[1] for dealer in OUTCOMES]
                for total in range(22)
            ]
            for ending in Ending
        ],
        float,
    )


@lru_cache(maxsize=64)
def _endings(rules: Rules, from_split: bool) -> IntArray:
    """By total and number of cards, the forced ending if there is one."""
    endings = [
        [rulings.forced_ending(rules, total, cards, from_split) for cards in range(22)]
        for total in range(22)
    ]
    return np.array([[_UNFINISHED if end is None else end for end in row] for row in endings])


class Values(NamedTuple):
    """By hand of a tree and upcard."""

    stand: FloatArray
    """Or the value of the forced ending."""
    hit: FloatArray
    double: FloatArray
    hits: BoolArray
    """Whether the hand hits when it may only hit or stand."""

    def of(self, action: Action) -> FloatArray:
        return {Action.STAND: self.stand, Action.HIT: self.hit, Action.DOUBLE: self.double}[action]


class _Split(NamedTuple):
    pair_chances: FloatArray
    opened: FloatArray
    closed: FloatArray


class Solver:
    """Solves the hands that grow from ``root``, and the splits of ``pairs`` (value to hand limit).

    ``shoe`` still holds the player's cards and the upcard. Without a strategy, play is the best for
    each hand's cards, and a split hand plays as the same cards would unsplit.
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
        self.rules, self.shoe, self.upcards, self._strategy = rules, shoe, upcards, strategy
        self._ups = np.array(upcards) - 1
        self._peeks = np.array([rulings.dealer_peeks(rules, upcard) for upcard in upcards])
        self.tree = hand_tree.tree(root)
        self._splits = {value: self._plan_split(value, limit) for value, limit in pairs.items()}

        lefts = [shoe - self.tree.counts] + [
            shoe - hand_tree.tree((value,)).counts - (more + 1) * ONE_CARD[value - 1]
            for value, split in self._splits.items()
            for more in range(len(split.opened))
        ]
        odds = dealer_odds.dealer_odds(rules, np.concatenate(lefts), upcards)
        shoes = zip(
            lefts, np.split(odds, np.cumsum([len(left) for left in lefts[:-1]])), strict=True
        )
        left, self.odds = next(shoes)
        self.values = self._sweep(
            self.tree, left, self.odds, self._strategy_hits(), from_split=False
        )
        self.split_values = {
            value: self._split_value(value, split, [next(shoes) for _ in split.opened])
            for value, split in self._splits.items()
        }

    def ending(self, row: int) -> Ending | None:
        ending = _endings(self.rules, False)[self.tree.totals[row], self.tree.sizes[row]]
        return None if ending == _UNFINISHED else Ending(ending)

    def peek_chance(self, row: int, column: int) -> float:
        """The chance that the peek ends the round."""
        return float(self.odds[row, column, BLACKJACK] * self._peeks[column])

    def ending_value(self, row: int, column: int, ending: Ending) -> float:
        gains = payoffs(self.rules)[ending, self.tree.totals[row]]
        return float(
            self.odds[row, column] @ gains - self.peek_chance(row, column) * gains[BLACKJACK]
        )

    def action_values(
        self, row: int, column: int, legal: tuple[Action, ...]
    ) -> dict[Action, float]:
        values = {}
        for action in legal:
            if action is Action.SPLIT:
                value = self.split_values[int(self.tree.counts[row].argmax()) + 1][column]
            elif action is Action.SURRENDER:
                value = self.ending_value(row, column, Ending.SURRENDERED)
            else:
                value = self.values.of(action)[row, column]
            values[action] = float(value)
        return values

    def _choose(self, row: int, column: int, spot: Spot) -> Action:
        legal = rulings.legal_actions(self.rules, spot)
        if self._strategy is not None:
            return self._strategy(spot, legal)
        return max(legal, key=lambda action: self.values.of(action)[row, column])

    def spot(
        self, row: int, column: int, *, pair: bool, hands: int = 1, aces: bool = False
    ) -> Spot:
        total, soft, size = self.tree.totals[row], self.tree.soft[row], self.tree.sizes[row]
        return Spot(
            int(total), bool(soft), bool(size == 2), pair, self.upcards[column], hands, aces
        )

    def _strategy_hits(self) -> BoolArray | None:
        if self._strategy is None:
            return None
        table = np.zeros((22, 2, len(self.upcards)), bool)
        for total, soft, column in np.ndindex(table.shape):
            if (12 if soft else 4) <= total < 21:
                spot = Spot(total, bool(soft), False, False, self.upcards[column])
                action = self._strategy(spot, rulings.legal_actions(self.rules, spot))
                table[total, soft, column] = action is Action.HIT
        hits: BoolArray = table[self.tree.totals, self.tree.soft.astype(int)]
        return hits

    def _sweep(
        self,
        tree: Tree,
        left: IntArray,
        odds: FloatArray,
        hits: BoolArray | None,
        *,
        from_split: bool,
    ) -> Values:
        """Work down from hard 21, since a hit's value needs those of all larger hands."""
        endings = _endings(self.rules, from_split)[tree.totals, tree.sizes]
        is_open = (endings == _UNFINISHED)[:, None]
        gains = payoffs(self.rules)[np.maximum(endings, Ending.STOOD), tree.totals]
        stand = np.matmul(odds, gains[:, :, None])[:, :, 0]
        stand -= odds[:, :, BLACKJACK] * gains[:, BLACKJACK, None] * self._peeks

        cards = np.maximum(left, 0).astype(float)
        unseen = np.maximum(cards.sum(axis=1, keepdims=True) - 1, 1)
        bust = self._bust_part(tree, cards, unseen)
        columns = np.arange(len(self._ups))

        def after_a_card(values: FloatArray, rows: slice | IntArray) -> FloatArray:
            larger = values[tree.plus[rows]]
            sums = np.matmul(cards[rows, None], larger)[:, 0] - larger[:, self._ups, columns]
            result: FloatArray = sums / unseen[rows] + bust[rows]
            return result

        best = np.vstack([stand, np.zeros(len(columns))])
        double, starts = np.zeros_like(stand), np.flatnonzero(tree.sizes == 2)
        double[starts] = 2 * after_a_card(best, starts)
        hit, chosen = np.zeros_like(stand), np.zeros(stand.shape, bool)
        for rows in tree.levels:
            hit[rows] = after_a_card(best, rows)
            chosen[rows] = is_open[rows] & (hit[rows] > stand[rows] if hits is None else hits[rows])
            best[rows] = np.where(chosen[rows], hit[rows], stand[rows])
        return Values(stand, hit, double, chosen)

    def _bust_part(self, tree: Tree, cards: FloatArray, unseen: FloatArray) -> FloatArray:
        """What the cards that bust add to the value of a hit."""
        busting = cards * tree.busts
        count = busting.sum(axis=1, keepdims=True) - tree.busts[:, self._ups]
        needed = np.where(self._ups == ACE - 1, TEN - 1, ACE - 1)
        blackjacks = (count * cards[:, needed] - busting[:, needed]) / np.maximum(unseen - 1, 1)
        loss = payoffs(self.rules)[Ending.BUST, 0, 0]
        part: FloatArray = loss * (count - blackjacks * self._peeks) / unseen
        return part

    def _plan_split(self, value: int, limit: int | None) -> _Split:
        more = np.arange(max(0, self.shoe[value - 1] - 2) + 1)[: 2 * (limit or 500), None]
        same = [[splits.same_rank_chance(self.rules, value, 2 + out)] for out in range(len(more))]
        pair_cards = self.shoe[value - 1] - 2 - (self._ups == value - 1)
        chances = np.maximum(pair_cards - more, 0) / np.maximum(self.shoe.sum() - 3 - more, 1)
        return _Split(chances * same, *splits.weights(limit, chances * same))

    def _split_value(
        self, value: int, split: _Split, shoes: list[tuple[IntArray, FloatArray]]
    ) -> FloatArray:
        tree = hand_tree.tree((value,))
        rows, unsplit = tree.plus[-1], self.tree.rows_of(tree.counts)
        actions = np.full((len(rows), len(self.upcards)), Action.STAND, object)
        for (second, column), _ in np.ndenumerate(actions):
            row = unsplit[rows[second]]
            if _endings(self.rules, True)[self.tree.totals[row], 2] == _UNFINISHED:
                spot = self.spot(row, column, pair=False, hands=2, aces=value == ACE)
                actions[second, column] = self._choose(row, column, spot)
        hits, doubles = actions == Action.HIT, actions == Action.DOUBLE

        total = np.zeros(len(self.upcards))
        for more, (left, odds) in enumerate(shoes):
            values = self._sweep(tree, left, odds, self.values.hits[unsplit], from_split=True)
            played = np.where(
                hits, values.hit[rows], np.where(doubles, values.double[rows], values.stand[rows])
            )
            seconds = np.maximum(left[-1, :, None] - ONE_CARD[:, self._ups], 0)
            any_card = (seconds * played).sum(axis=0) / np.maximum(seconds.sum(axis=0), 1)
            no_pair = any_card - split.pair_chances[more] * played[value - 1]
            total += split.opened[more] * no_pair + split.closed[more] * any_card
        return total


def split_risk(rules: Rules, shoe: IntArray, value: int, upcard: int, limit: int | None) -> float:
    left = np.maximum(shoe - 2 * ONE_CARD[value - 1] - ONE_CARD[upcard - 1], 0)
    pair_cards = left[value - 1] * splits.same_rank_chance(rules, value, 2)
    return run_out_risk.split_risk(left, value, upcard, limit, pair_cards)
