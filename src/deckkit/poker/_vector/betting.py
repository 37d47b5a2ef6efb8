"""The betting of many hands at once. ``_play/betting.py`` has the same rules for one.

Chips are in arrays with a row for each position, from 0 at the button's left, and a column for each
game. A *set* of positions is a number with a bit for each. Most steps work on every game under a
mask, since that is quicker than picking the games out.
"""

from __future__ import annotations

import numpy as np

from deckkit.arrays import BoolArray, IntArray
from deckkit.poker._play.positions import first_to_act, stakes_of
from deckkit.poker._play.rules import Rules, least_bet

_YET_TO_ACT = -1


class ManyBettings:
    """Everyone's chips in each game. Its methods take each action to be legal."""

    def __init__(self, rules: Rules, players: int, games: int) -> None:
        self._rules = rules
        self._is_fixed = rules.limit == "fixed-limit"
        self._half_bet_counts = rules.half_bet_reopens and self._is_fixed
        self._stakes = stakes_of(rules, players).by_position()
        streets = range(len(rules.variant.streets))
        self._least_bets = np.array([least_bet(rules, street) for street in streets])
        self._games = np.arange(games)
        self._positions = np.arange(players)[:, None]
        self._bits = 1 << self._positions
        self._next_in_set = _next_in_sets(players)

        self.stacks, self.bets, self.put_in, self._acted_at = np.zeros(
            (4, players, games), np.int64
        )
        self.in_hand = np.zeros((players, games), np.bool_)
        self.pot, self.dead_money, self.street, self.actor = np.zeros((4, games), np.int64)
        self.waiting = np.zeros(games, np.int64)
        """The set of those who must still act in this round."""
        self.to_call, self.own_bet, self.least, self.most = np.zeros((4, games), np.int64)
        """The actor's choices. ``most`` is 0 where there is no raise."""
        self._to_match, self._full_raise, self._full_bet, self._bets_made = np.zeros(
            (4, games), np.int64
        )
        self._pot_correction = np.zeros(games, np.int64)
        """What pot limit adds in the first round: short blinds, less a big-blind ante."""

    def start(self, games: IntArray, stacks: IntArray) -> None:
        """Post the antes and blinds of new hands, and open their betting."""
        antes, blinds, are_dead = self._stakes
        paid_antes = np.minimum(stacks, np.array(antes)[:, None])
        bets = np.minimum(stacks - paid_antes, np.array(blinds)[:, None])
        stacks = stacks - paid_antes - bets
        for position in range(len(stacks)):  # Whole rows are quicker to index than columns.
            self.stacks[position, games] = stacks[position]
            self.bets[position, games] = bets[position]
            self.put_in[position, games] = bets[position] + paid_antes[position] * (not are_dead)
            self._acted_at[position, games] = _YET_TO_ACT
            self.in_hand[position, games] = True
        all_antes, all_blinds = paid_antes.sum(axis=0), bets.sum(axis=0)
        self.pot[games] = all_antes + all_blinds
        self.dead_money[games] = all_antes * are_dead
        self._pot_correction[games] = sum(blinds) - all_blinds - all_antes * are_dead

        blind, least = max(blinds), self._least_bets[0]
        self.street[games] = 0
        self._to_match[games] = self._full_bet[games] = blind
        self._full_raise[games] = least if self._is_fixed else max(least, blind)
        self._bets_made[games] = blind // least
        self.waiting[games] = self._set_of(stacks > 0)
        self.actor[games] = first_to_act(blinds) % len(stacks)

    def act(self, folds: BoolArray, raises_to: IntArray, is_live: BoolArray) -> IntArray:
        """Fold, call, or raise where ``raises_to`` is not 0. Return what each actor paid."""
        raises = raises_to > 0
        paid: IntArray = np.where(raises, raises_to - self.own_bet, self.to_call * ~folds)
        is_actor = self._positions == self.actor
        by_position = is_actor * paid
        self.stacks -= by_position
        self.bets += by_position
        self.put_in += by_position
        self.pot += paid
        self.in_hand &= ~(is_actor & folds & is_live)

        if self._half_bet_counts:
            is_full = raises & (2 * (raises_to - self._full_bet) >= self._full_raise)
            self._full_bet = np.where(is_full, raises_to, self._full_bet)
        else:
            raised_by = raises_to - self._to_match
            is_full = raised_by >= self._full_raise
            if not self._is_fixed:
                self._full_raise = np.maximum(self._full_raise, raised_by)
        self._bets_made += is_full
        self._to_match = np.maximum(self._to_match, raises_to)
        self._acted_at.reshape(-1)[self._actors_places()] = self._to_match
        self.waiting = np.where(raises, self._set_of(self.can_bet()), self.waiting)
        self.waiting &= ~(1 << self.actor)
        return paid

    def can_bet(self) -> BoolArray:
        return self.in_hand & (self.stacks > 0)

    def pass_turn(self) -> None:
        """Make the actor the first who waits, from the actor on, and work out their choices."""
        self.actor = self._next_in_set.take(self.waiting * len(self.stacks) + self.actor)
        places = self._actors_places()
        self.own_bet = self.bets.take(places)
        reach = (self.stacks + self.bets) * self.in_hand
        all_in = reach.take(places)
        reach.reshape(-1)[places] = 0
        opposed = reach.max(axis=0)
        # The last one to wait is skipped, if no one could match more than their bet.
        self.waiting *= (self.waiting != 1 << self.actor) | (opposed > self.own_bet)

        to_match, at_risk = self._to_match, np.minimum(all_in, opposed)
        self.to_call = np.maximum(np.minimum(at_risk, to_match) - self.own_bet, 0)
        acted_at = self._acted_at.take(places)
        if self._half_bet_counts:
            may_raise = acted_at < self._full_bet
            least = self._full_bet + self._full_raise
        else:
            may_raise = (acted_at == _YET_TO_ACT) | (to_match - acted_at >= self._full_raise)
            least = to_match + self._full_raise
        self.least, most = np.minimum(least, all_in), all_in
        if self._is_fixed:
            most = self.least
            if self._rules.cap is not None:
                may_raise &= self._bets_made < self._rules.cap
        elif self._rules.limit == "pot-limit":
            pot = self.pot + self._pot_correction * (self.street == 0)
            most = np.minimum(all_in, np.maximum(least, to_match + pot + self.to_call))
        self.most = most * (may_raise & (at_risk > to_match))

    def close_rounds(self, closes: BoolArray) -> BoolArray:
        """Gather the bets of some games, open their next round, and tell which of them are over."""
        self._return_unmatched(closes)
        self.bets *= ~closes
        can_bet = self.can_bet()
        is_last = self.street == len(self._least_bets) - 1
        is_over: BoolArray = closes & (is_last | (can_bet.sum(axis=0, dtype=np.uint8) < 2))
        games = (closes & ~is_over).nonzero()[0]
        self.street[games] += 1
        self._full_raise[games] = self._least_bets.take(self.street.take(games))
        for figure in self._to_match, self._full_bet, self._bets_made, self.actor:
            figure[games] = 0
        self._acted_at[:, games] = _YET_TO_ACT
        self.waiting[games] = self._set_of(can_bet.take(games, axis=1))
        return is_over

    def _return_unmatched(self, closes: BoolArray) -> None:
        most, second_most = self.put_in[0], np.zeros_like(self.pot)
        for paid in self.put_in[1:]:
            second_most = np.maximum(second_most, np.minimum(most, paid))
            most = np.maximum(most, paid)
        unmatched = np.maximum(self.put_in - second_most, 0) * (self.in_hand & closes)
        self.stacks += unmatched
        self.put_in -= unmatched
        self.pot -= unmatched.sum(axis=0)

    def _actors_places(self) -> IntArray:
        """Return where each actor's item is, in a flattened array by position."""
        return self.actor * len(self._games) + self._games

    def _set_of(self, members: BoolArray) -> IntArray:
        sets: IntArray = (members * self._bits).sum(axis=0)
        return sets


def _next_in_sets(players: int) -> IntArray:
    """Tabulate, by set and position, the first member from that position round the table."""
    sets, starts, steps = np.ogrid[: 2**players, :players, :players]
    is_member = sets >> (starts + steps) % players & 1
    firsts: IntArray = (starts[..., 0] + is_member.argmax(axis=2)) % players
    return firsts.reshape(-1)
