"""The values of standing, hitting, doubling and rescuing, for every hand of one tree.

Each hand leaves a different shoe behind, and ``dealer_odds`` gives the dealer's chances for each.
They settle the value of standing. A hit is worth the average, over the next card, of the larger
hand's value, so the tree is swept from hard 21 down. A double is the same average over hands with
the doubled stake, which are valued first.

The hole card is treated as if it were drawn last, which changes no chance. Where the dealer peeks,
a value here counts the dealer's blackjacks as zero. Divide it by the chance of no blackjack for the
value after the peek, or add the loss to those blackjacks for the value before it.

Arrays have a *row* for each hand of the tree and a *column* for each upcard.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from deckkit.arrays import BoolArray, FloatArray, IntArray
from deckkit.blackjack._exact import hand_rulings
from deckkit.blackjack._exact.hand_rulings import CODE_OF, UNFINISHED
from deckkit.blackjack._exact.hand_tree import Shoes, Tree
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.payouts import dealer_finals
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import ACE, TEN, Stake
from deckkit.cards import Card

Policy: TypeAlias = Callable[[Stake], IntArray]
"""For a stake, gives the code of the action of each hand that has drawn, by row and column."""


class Remainders(NamedTuple):
    """What each hand of a tree leaves behind."""

    shoes: Shoes
    """By hand, the counts of the other cards, upcard included."""
    odds: FloatArray
    """By hand, upcard and final, the dealer's chances from that shoe."""


class Values(NamedTuple):
    """What the hands of a tree are worth with one stake."""

    by_action: dict[Action, FloatArray]
    """An action's value means nothing where it is not legal. A hand that has ended stands."""
    choices: IntArray
    """The code of the action that a hand takes, if it has drawn to those cards."""
    played: FloatArray
    """The value of that action. Busts lead to an extra row of zeros."""


class Sweep:
    """Values one tree for a player who holds ``hands`` hands, with each stake that is asked for.

    Hands follow the ``policy`` or, without one, do what is worth most. ``held`` has the cards
    whose suits are known.
    """

    def __init__(
        self,
        rules: Rules,
        tree: Tree,
        upcards: tuple[int, ...],
        remainders: Remainders,
        hands: int,
        policy: Policy | None,
        held: tuple[Card, ...] = (),
    ) -> None:
        self._rules = rules
        self._tree = tree
        self._upcards = upcards
        self._hands = hands
        self._policy = policy
        self._held = held
        self._odds = remainders.odds
        self._blackjack = dealer_finals(rules).blackjack
        self._upcard_indices = np.array(upcards) - 1
        self._columns = np.arange(len(upcards))
        self._peeks = np.array([rulings.dealer_peeks(rules, upcard) for upcard in upcards])
        self._is_unfinished = hand_rulings.forced_endings(rules, tree, hands > 1) == UNFINISHED
        self._cards = np.maximum(remainders.shoes, 0).astype(float)
        self._unseen = np.maximum(self._cards.sum(axis=1, keepdims=True) - 1, 1)  # Not the upcard.
        self._bust_chance, self._bust_and_blackjack_chance = self._bust_chances()
        self._values: dict[Stake, Values] = {}

    def values(self, stake: Stake) -> Values:
        if stake not in self._values:
            self._values[stake] = self._work_out(stake)
        return self._values[stake]

    def card_chances(self, rows: slice | IntArray) -> FloatArray:
        """Return the chance of drawing each card value, by hand, value and upcard."""
        is_upcard = np.eye(TEN)[:, self._upcard_indices]
        copies = np.maximum(self._cards[rows, :, None] - is_upcard, 0)
        chances: FloatArray = copies / self._unseen[rows, :, None]
        return chances

    def _work_out(self, stake: Stake) -> Values:
        rules, tree = self._rules, self._tree
        stand = self._against_the_dealer(
            hand_rulings.final_gains(rules, tree, self._hands > 1, stake, self._held)
        )
        by_action = {Action.STAND: stand, Action.DOUBLE: self._double_values(stake)}
        options = hand_rulings.later_options(rules, self._upcards, self._hands, stake)
        if Action.SURRENDER in options:
            gains = hand_rulings.gains_by_ending(rules, stake)[rulings.ending_by_surrender(stake)]
            by_action[Action.SURRENDER] = self._against_the_dealer(gains[tree.totals])

        # First settle what each hand does if it does not hit.
        fixed = None if self._policy is None else self._policy(stake)
        choices = np.full(stand.shape, CODE_OF[Action.STAND])
        played = np.vstack([stand, np.zeros(len(self._upcards))])
        for action in (Action.DOUBLE, Action.SURRENDER):
            if action in options:
                value = by_action[action]
                wants = value > played[:-1] if fixed is None else fixed == CODE_OF[action]
                takes = wants & self._where_legal(options[action])
                choices[takes] = CODE_OF[action]
                played[:-1][takes] = value[takes]
        if stake.doubles and Action.HIT not in options:
            return Values(by_action, choices, played)

        by_action[Action.HIT] = hit = np.zeros_like(stand)
        may_hit = self._is_unfinished[:, None]
        if Action.HIT in options:
            may_hit = self._where_legal(options[Action.HIT])
        bust_part = self._bust_part(stake)
        for rows in tree.layers:
            hit[rows] = self._average_after_a_card(played, rows) + bust_part[rows]
            wants = (
                hit[rows] > played[rows] if fixed is None else fixed[rows] == CODE_OF[Action.HIT]
            )
            hits = wants & may_hit[rows]
            np.copyto(choices[rows], CODE_OF[Action.HIT], where=hits)
            np.copyto(played[rows], hit[rows], where=hits)
        return Values(by_action, choices, played)

    def _where_legal(self, by_total: BoolArray) -> BoolArray:
        legal: BoolArray = by_total[self._tree.totals, self._tree.soft.astype(int)]
        legal &= self._is_unfinished[:, None]
        return legal

    def _against_the_dealer(self, gains: FloatArray) -> FloatArray:
        """Average gains, by hand and final, over the dealer's chances."""
        values: FloatArray = np.matmul(self._odds, gains[:, :, None])[:, :, 0]
        blackjack = self._blackjack
        values -= self._odds[:, :, blackjack] * gains[:, blackjack, None] * self._peeks
        return values

    def _double_values(self, stake: Stake) -> FloatArray:
        values = np.zeros(self._odds.shape[:2])
        groups = hand_rulings.rows_by_doubled_stake(self._rules, self._tree, self._hands, stake)
        for doubled, rows in groups.items():
            after_the_card = self._average_after_a_card(self.values(doubled).played, rows)
            values[rows] = after_the_card + self._bust_part(doubled)[rows]
        return values

    def _average_after_a_card(self, played: FloatArray, rows: slice | IntArray) -> FloatArray:
        """Return what the cards that do not bust add to the value of drawing one."""
        by_card = played[self._tree.after_card[rows]]  # By hand, card and upcard.
        sum_over_cards = np.matmul(self._cards[rows, None], by_card)[:, 0]
        upcard_itself = by_card[:, self._upcard_indices, self._columns]  # It cannot be drawn.
        average: FloatArray = (sum_over_cards - upcard_itself) / self._unseen[rows]
        return average

    def _bust_part(self, stake: Stake) -> FloatArray:
        """Return what the cards that bust add. Rounds that the peek would have ended count as 0."""
        usual_gain, against_blackjack = hand_rulings.bust_gains(self._rules, stake)
        change_by_blackjack = np.where(self._peeks, 0, against_blackjack) - usual_gain
        return (
            usual_gain * self._bust_chance + change_by_blackjack * self._bust_and_blackjack_chance
        )

    def _bust_chances(self) -> tuple[FloatArray, FloatArray]:
        """Return the chance that the next card busts, and that the dealer has a blackjack too."""
        busting = self._cards * self._tree.busts
        busts = busting.sum(axis=1, keepdims=True) - self._tree.busts[:, self._upcard_indices]
        # Count the ways to draw a busting card and then a hole card that makes a blackjack.
        is_ace, is_ten = self._upcard_indices == ACE - 1, self._upcard_indices == TEN - 1
        hole = np.where(is_ace, TEN - 1, ACE - 1)
        ways = (busts * self._cards[:, hole] - busting[:, hole]) * (is_ace | is_ten)
        return busts / self._unseen, ways / self._unseen / np.maximum(self._unseen - 1, 1)
