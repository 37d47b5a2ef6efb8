"""Deciding by rules of thumb, in any game and against any number of players.

At each decision it works out a range for every other player (see ``beliefs``). It then takes the
first of these that applies:

1. Bet or raise for value, if its hand is likely enough to be ahead of all those ranges. It
   sometimes sets a trap instead, so that its checks and calls can be strong too.
2. Bluff, with as many of its other hands as keep a call from being profitable.
3. Check, if that is free.
4. Call if its equity covers the pot odds, and otherwise fold.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.poker._bots.beliefs import OWN_HAND, TRAPS, Beliefs, percentiles
from deckkit.poker._bots.board_beliefs import BoardBeliefs
from deckkit.poker._bots.decisions import Decision, Leanings, Reason
from deckkit.poker._bots.draw_beliefs import DrawBeliefs
from deckkit.poker._bots.round_games import seats_in_hand
from deckkit.poker._bots.short_stacks import SHORT_STACK
from deckkit.poker._bots.stud_beliefs import StudBeliefs
from deckkit.poker._play.actions import CALL, FOLD, RaiseTo
from deckkit.poker._play.events import Acted
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.view import Seat, View
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BET_SIZES = (0.5, 0.75, 1.0)
"""As shares of the pot."""

# The chance of being ahead that it takes to open the first round, to bet, and to raise. It takes
# a little less in position, which means acting after all the others.
_TO_OPEN = 0.38
_TO_BET = 0.68
_TO_RAISE = 0.93
_POSITION_MARGIN = 0.03

# Self-play shows that the bot overrates the value hands in its own range, so it bluffs less.
_BLUFF_SCALE = 0.75
_WEIGHT_OF_BEING_AHEAD = 0.1
"""In choosing semi-bluffs, how much being ahead counts beside the chance to improve."""

_DEFENCE_DISCOUNT = 0.8
"""A hand that is too high in its range to fold needs only this share of the pot odds."""
_CHANCE_OF_STAYING = 0.5
"""How much a player who has yet to match the bet counts against its equity."""
# With betting still to come, a hand gets to show down only this share of its equity.
_REALISED_IN_POSITION = 0.95
_REALISED_OUT_OF_POSITION = 0.82
_DEEP = 4
"""With stacks of less than this many pots, a hand shows down more of its equity."""


class RulesOfThumb:
    """Makes one decision, by the steps above."""

    def __init__(self, view: View, seat: int, leanings: Leanings, random: RandomStream) -> None:
        self._view = view
        self._seat = seat
        self._leanings = leanings
        self._random = random
        self._to_call = view.legal_actions.to_call
        self._in_hand: dict[int, Seat] = {
            index: player for index, player in enumerate(view.seats) if player and player.in_hand
        }
        self._rivals = [index for index in self._in_hand if index != seat]
        self._in_position = seats_in_hand(view)[-1] == seat
        self._is_last_round = view.street + 1 == len(view.rules.variant.streets)
        self._beliefs = _kind_of_beliefs(view.rules)(view, random)
        self._ranges = [self._beliefs.range_of(rival) for rival in self._rivals]

    def decide(self) -> Decision:
        if self._view.legal_actions.draws:
            return self._best_draw()
        equity = self._equity()
        if bet := self._choose_bet():
            return Decision(*bet, equity)
        if not self._to_call:
            return Decision(CALL, "check", equity)
        if self._view.legal_actions.is_forced or self._is_worth_calling(equity):
            return Decision(CALL, "call", equity)
        return Decision(FOLD, "fold", equity)

    def _best_draw(self) -> Decision:
        draws = list(self._view.legal_actions.draws)
        against_each = [self._beliefs.equities(weights, draws) for weights in self._ranges]
        against_all = np.prod(against_each, axis=0)
        return Decision(draws[against_all.argmax()], "draw", float(against_all.max()))

    def _equity(self) -> float:
        """Estimate the share of the pot, as the product of the shares against each rival."""
        largest_bet = max(player.bet for player in self._view.seats if player)
        against_each = []
        for rival, weights in zip(self._rivals, self._ranges, strict=True):
            player = self._in_hand[rival]
            equity = self._beliefs.equity(weights)
            may_yet_fold = player.bet < largest_bet and player.chips > 0
            against_each.append(equity**_CHANCE_OF_STAYING if may_yet_fold else equity)
        return float(np.prod(against_each))

    def _choose_bet(self) -> tuple[RaiseTo, Reason] | None:
        """Return a bet or raise with its reason, or ``None`` if it cannot or will not make one."""
        legal = self._view.legal_actions
        if legal.min_raise_to is None or legal.max_raise_to is None:
            return None
        # The size is picked before the hand is looked at, so it tells nothing.
        own = self._in_hand[self._seat]
        bet_after_call = own.bet + self._to_call
        pot_after_call = self._view.pot + self._to_call
        wanted_size = _BET_SIZES[self._random.below(len(_BET_SIZES))]
        wanted = bet_after_call + round(wanted_size * pot_after_call)
        is_short = own.bet + own.chips <= SHORT_STACK * self._view.rules.blinds[1]
        if is_short and not self._view.street:
            wanted = legal.max_raise_to
        amount = min(max(wanted, legal.min_raise_to), legal.max_raise_to)
        size = (amount - bet_after_call) / pot_after_call

        scores = self._beliefs.scores(self._view.street)
        chance_ahead = np.prod([percentiles(scores, weights) for weights in self._ranges], axis=0)
        bets_for_value = chance_ahead > self._needed_for_value()
        may_trap = self._view.street and not self._is_last_round
        if may_trap and self._random.below(100) < 100 * TRAPS:
            return None
        if bets_for_value[OWN_HAND]:
            return RaiseTo(amount), "value"
        if self._should_bluff(size, chance_ahead, bets_for_value):
            return RaiseTo(amount), "bluff"
        return None

    def _needed_for_value(self) -> float:
        """Return the chance of being ahead above which a hand bets for value."""
        if _is_raised(self._view):
            needed = _TO_RAISE
        elif self._view.street == 0 and self._to_call:
            needed = _TO_OPEN
        else:
            needed = _TO_BET
        needed += self._leanings.bet_margin
        return needed - _POSITION_MARGIN if self._in_position else needed

    def _should_bluff(
        self, size: float, chance_ahead: FloatArray, bets_for_value: NDArray[np.bool_]
    ) -> bool:
        """Whether its hand is among the best bluffs of its range, for a bet of ``size`` pots."""
        if _is_raised(self._view) and not self._is_last_round and self._random.below(2):
            return False  # Half of the semi-bluffing hands call or fold instead.
        own_range = self._beliefs.range_of(self._seat)
        # With size / (1 + size) bluffs to each value bet, a call breaks even.
        balanced_share = own_range[bets_for_value].sum() * size / (1 + size)
        bluff_share = balanced_share * _BLUFF_SCALE * self._leanings.bluffing / len(self._rivals)

        merit = self._merit_as_bluff(own_range, chance_ahead)
        candidates = np.where(bets_for_value, 0, own_range)
        better = candidates[merit > merit[OWN_HAND]].sum()
        equal = candidates[merit == merit[OWN_HAND]].sum()
        share_before_it = better + equal * self._random.below(100) / 100  # Ties go by chance.
        return bool(share_before_it < bluff_share)

    def _merit_as_bluff(self, own_range: FloatArray, chance_ahead: FloatArray) -> FloatArray:
        """Score the hands as bluffs: the weakest at the end, and before that the best draws."""
        if self._is_last_round:
            return -chance_ahead
        with_cards_to_come = percentiles(self._beliefs.scores(self._view.street), own_range)
        as_made = percentiles(self._beliefs.made_scores, own_range)
        return with_cards_to_come - as_made + _WEIGHT_OF_BEING_AHEAD * chance_ahead

    def _is_worth_calling(self, equity: float) -> bool:
        if not self._is_last_round:
            realised = _REALISED_IN_POSITION if self._in_position else _REALISED_OUT_OF_POSITION
            equity *= 1 - (1 - realised) * min(1, self._pots_left_to_bet() / _DEEP)
        pot_odds = self._to_call / (self._pot_within_reach() + self._to_call)
        # Folding more of its range than this would let any two cards bet at a profit.
        most_to_fold = pot_odds / (1 - pot_odds) * len(self._rivals)
        scores = self._beliefs.scores(self._view.street)
        own_percentile = percentiles(scores, self._beliefs.range_of(self._seat))[OWN_HAND]
        needed = pot_odds * _DEFENCE_DISCOUNT if own_percentile > most_to_fold else pot_odds
        return equity >= needed + self._leanings.call_margin

    def _pots_left_to_bet(self) -> float:
        """Return what it could still lose after a call, as a multiple of the pot."""
        own = self._in_hand[self._seat].chips - self._to_call
        deepest_rival = max(self._in_hand[rival].chips for rival in self._rivals)
        return min(own, deepest_rival) / (self._view.pot + self._to_call)

    def _pot_within_reach(self) -> int:
        """Return the pot without the parts of bets that its call would be too short to match."""
        matched = self._in_hand[self._seat].bet + self._to_call
        unmatched = sum(max(0, player.bet - matched) for player in self._view.seats if player)
        return self._view.pot - unmatched


def _kind_of_beliefs(rules: Rules) -> Callable[[View, RandomStream], Beliefs]:
    """Pick the beliefs that suit a game's streets. Those for stud can cope with any."""
    first, *later = rules.variant.streets
    if first.up or any(street.down or street.up or street.discard for street in later):
        return StudBeliefs
    if later and all(street.draw and not street.board for street in later):
        return DrawBeliefs
    is_badugi = any(ranking and ranking._order.is_badugi for ranking in (rules.ranking, rules.low))
    has_usual_board = [street.board for street in later] == [3, 1, 1] and not is_badugi
    is_usual = has_usual_board and first.down > 1 and not any(street.draw for street in later)
    return BoardBeliefs if is_usual and rules.use in (None, 2) else StudBeliefs


def _is_raised(view: View) -> bool:
    """Whether anyone has bet or raised in this round. A blind does not count."""
    return any(
        isinstance(event, Acted)
        and event.street == view.street
        and isinstance(event.action, RaiseTo)
        for event in view.events
    )
