"""The betting of one hand, in every poker game: whose turn it is, what is legal, and the pots.

A *player* here is a position in the hand, from 0 at the button's left. This code runs at every
action, so it compares numbers with ``if``, which is quicker than ``min``, and writes out loops
where Python would take longer to start a comprehension than to run it.
"""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache
from typing import Final

from deckkit.poker._play.actions import LegalActions
from deckkit.poker._play.rules import Rules, least_bet

_YET_TO_ACT: Final = -1
_NOT_KEPT: Final = -1


@lru_cache(maxsize=1024)
def _without_raising(to_call: int) -> LegalActions:
    return LegalActions(can_call=True, to_call=to_call)


class Betting:
    """Everyone's chips during one hand. Its methods take each action to be legal."""

    def __init__(self, rules: Rules, stacks: list[int]) -> None:
        players = len(stacks)
        self._rules = rules
        self._half_bet_counts = rules.half_bet_reopens and rules.limit == "fixed-limit"
        self.stacks = stacks.copy()
        """Each player's chips that are not at stake."""
        self.bets = [0] * players
        """What each player has bet in this round."""
        self.pot = 0
        """All the chips at stake, this round's bets included."""
        self.active = list(range(players))
        """The players who have not folded."""
        self.waiting: list[int] = []
        """The players who must still act in this round, in order."""
        self.street = 0
        """The round of betting, from 0."""
        self.last_raiser: int | None = None
        self.bet_to_match = 0
        self._put_in = [0] * players
        """What each player has put in during the whole hand, without dead money."""
        self._dead_money = 0
        """Antes that belong to the main pot, and that no one need match."""
        self._unpaid_blinds = 0
        """What players who were short of their blinds could not post."""
        self._full_raise = 0
        """The least by which a raise must go up, unless it is all in."""
        self._bets_made = 0
        """The full bets and raises of this round, which fixed limit caps."""
        self._acted_at = [_YET_TO_ACT] * players
        """The bet to match when each player last acted in this round."""
        self._full_bet = _NOT_KEPT
        """The last whole bet, while a raise counts from it and not from the bet to match.

        That is so until a bring-in is completed, and throughout under ``half_bet_reopens``.
        """
        self.bring_in_due = 0
        """The bring-in, until someone has paid it or completed it to a whole bet."""

    def copy_from(self, other: Betting) -> None:
        """Take on the state of other betting under the same rules, sharing none of its lists."""
        self.stacks = other.stacks.copy()
        self.bets = other.bets.copy()
        self.pot = other.pot
        self.active = other.active.copy()
        self.waiting = other.waiting.copy()
        self.street = other.street
        self.last_raiser = other.last_raiser
        self.bet_to_match = other.bet_to_match
        self._put_in = other._put_in.copy()
        self._dead_money = other._dead_money
        self._unpaid_blinds = other._unpaid_blinds
        self._full_raise = other._full_raise
        self._bets_made = other._bets_made
        self._acted_at = other._acted_at.copy()
        self._full_bet = other._full_bet
        self.bring_in_due = other.bring_in_due

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class can be made only through its constructor.
        return Betting, (self._rules, []), self.__getstate__()

    def post_ante(self, player: int, amount: int, *, dead: bool) -> int:
        """Take an ante, as far as the player's chips go, and return what was paid."""
        paid = min(amount, self.stacks[player])
        self.stacks[player] -= paid
        self.pot += paid
        if dead:
            self._dead_money += paid
        else:
            self._put_in[player] += paid
        return paid

    def post_blind(self, player: int, amount: int) -> int:
        """Take a blind, as far as the player's chips go, and return what was paid."""
        paid = self._pay(player, amount)
        self._unpaid_blinds += amount - paid
        return paid

    def add_dead_money(self, amount: int) -> None:
        """Put chips that are no player's into the main pot."""
        self.pot += amount
        self._dead_money += amount

    def open_round(self, street: int, first: int, blind: int = 0) -> None:
        """Start a round of betting at the player ``first``.

        ``blind`` is the bet to match, in full even if the player who posted it was short.
        """
        least = least_bet(self._rules, street)
        self.street = street
        self.bet_to_match = blind
        self._acted_at = [_YET_TO_ACT] * len(self.stacks)
        self._full_raise = least if blind <= least or self._rules.limit == "fixed-limit" else blind
        self._bets_made = blind // least
        self._full_bet = blind if self._half_bet_counts else _NOT_KEPT
        self._queue_from(first)
        if self.waiting:
            self.last_raiser = None

    def require_bring_in(self) -> None:
        """Have the first player of a round that has just opened pay the bring-in."""
        if self.waiting:
            self.bring_in_due = self.bet_to_match = self._rules.bring_in
            self._full_bet = 0

    def active_from(self, first: int) -> list[int]:
        """Return the players who have not folded, in order of play from the position ``first``."""
        start = bisect_left(self.active, first)
        return self.active[start:] + self.active[:start]

    def most_opposed(self, player: int) -> int:
        """Return the largest bet that any other player could match."""
        stacks, bets = self.stacks, self.bets
        most = 0
        for other in self.active:
            if other != player and stacks[other] + bets[other] > most:
                most = stacks[other] + bets[other]
        return most

    def _is_opposed_beyond(self, player: int, bet: int) -> bool:
        """Whether :meth:`most_opposed` is more than a bet. The first rival usually settles it."""
        for other in self.active:
            if other != player and self.stacks[other] + self.bets[other] > bet:
                return True
        return False

    def legal_actions(self) -> LegalActions:
        """Return what the next player may do, with a bring-in as a call."""
        rules = self._rules
        player = self.waiting[0]
        own_bet = self.bets[player]
        to_match = self.bet_to_match
        all_in = own_bet + self.stacks[player]
        if all_in <= to_match or not self._is_opposed_beyond(player, to_match):
            opposed = self.most_opposed(player)
            most_at_risk = all_in if all_in < opposed else opposed
            return _without_raising(most_at_risk - own_bet if most_at_risk > own_bet else 0)

        to_call = to_match - own_bet
        # A player who has acted may raise again only after a full raise. All-ins that each fall
        # short of one count together.
        acted_at = self._acted_at[player]
        if self._full_bet != _NOT_KEPT:
            if acted_at >= self._full_bet:
                return _without_raising(to_call)
            least = self._full_bet + self._full_raise
        elif acted_at != _YET_TO_ACT and to_match - acted_at < self._full_raise:
            return _without_raising(to_call)
        else:
            least = to_match + self._full_raise
        if least > all_in:
            least = all_in
        if rules.limit == "no-limit":
            most = all_in
        elif rules.limit == "pot-limit":
            pot_after_call = self._pot_for_limit() + to_call
            most = min(all_in, max(least, to_match + pot_after_call))
        elif rules.cap is not None and self._bets_made >= rules.cap:
            return _without_raising(to_call)
        else:
            most = least
        return LegalActions(True, to_call, least, most)

    def fold(self) -> None:
        self.active.remove(self.waiting.pop(0))
        if len(self.waiting) == 1:
            self._excuse_if_unopposed()

    def forfeit(self, player: int) -> None:
        """Take a player who is all in out of the hand."""
        self.active.remove(player)
        if len(self.waiting) == 1:
            self._excuse_if_unopposed()

    def call(self, amount: int) -> None:
        player = self.waiting.pop(0)
        self.bring_in_due = 0
        if amount:
            self._pay(player, amount)
        self._acted_at[player] = self.bet_to_match
        if len(self.waiting) == 1:
            self._excuse_if_unopposed()

    def raise_to(self, amount: int) -> None:
        player = self.waiting[0]
        self._pay(player, amount - self.bets[player])
        raised_by = amount - self.bet_to_match
        if self._full_bet != _NOT_KEPT:
            self._raise_from_full_bet(amount)
        elif raised_by >= self._full_raise:
            self._bets_made += 1
            # Fixed limit keeps its step, even if a history records a larger raise.
            if self._rules.limit != "fixed-limit":
                self._full_raise = raised_by
        self.last_raiser = player
        self.bet_to_match = self._acted_at[player] = amount
        self._queue_from(player, leave_out=player)

    def _raise_from_full_bet(self, amount: int) -> None:
        self.bring_in_due = 0
        raised_by = amount - self._full_bet
        if self._half_bet_counts:
            if 2 * raised_by >= self._full_raise:
                self._bets_made += 1
                self._full_bet = amount
        elif raised_by >= self._full_raise:
            # The bring-in is completed. That is the first bet, so anyone may raise it.
            self._bets_made += 1
            self._full_bet = _NOT_KEPT
            self._acted_at = [_YET_TO_ACT] * len(self.stacks)
            if self._rules.limit != "fixed-limit":
                self._full_raise = raised_by

    def close_round(self) -> tuple[int, int]:
        """Gather the bets, and give back the part of the largest that no one matched.

        Return the player who made that bet, and how much they got back, which may be 0.
        """
        most = second_most = 0
        for paid in self._put_in:
            if paid > most:
                second_most = most
                most = paid
            elif paid > second_most:
                second_most = paid
        player = self._put_in.index(most)
        unmatched = 0
        if most > second_most and player in self.active:
            unmatched = most - second_most
            self.stacks[player] += unmatched
            self._put_in[player] -= unmatched
            self.pot -= unmatched
        self.bets = [0] * len(self.bets)
        self.bring_in_due = 0
        return player, unmatched

    def pots(self) -> list[tuple[int, list[int]]]:
        """Return the main pot and then each side pot, with the players who can win it."""
        return pots_of(self._put_in, self.active, self._dead_money)

    def empty_pot(self) -> None:
        """Clear the chips at stake, once they have been paid to the winners."""
        self._put_in = [0] * len(self._put_in)
        self._dead_money = self.pot = 0

    def _pay(self, player: int, amount: int) -> int:
        """Add to a player's bet, as far as their chips go, and return what was paid."""
        stack = self.stacks[player]
        paid = amount if amount < stack else stack
        self.stacks[player] = stack - paid
        self.bets[player] += paid
        self._put_in[player] += paid
        self.pot += paid
        return paid

    def _pot_for_limit(self) -> int:
        """Return the pot as pot limit counts it.

        In the first round, short blinds count in full, and a big-blind ante does not count at all.
        """
        if self.street > 0:
            return self.pot
        big_blind_ante = self._dead_money if self._rules.big_blind_ante else 0
        return self.pot + self._unpaid_blinds - big_blind_ante

    def _queue_from(self, first: int, leave_out: int | None = None) -> None:
        """Give a turn to each active player who has chips left, from the position ``first``."""
        stacks = self.stacks
        from_first = []
        before_first = []
        for player in self.active:
            if stacks[player] and player != leave_out:
                if player >= first:
                    from_first.append(player)
                else:
                    before_first.append(player)
        self.waiting = from_first + before_first
        if len(self.waiting) == 1:
            self._excuse_if_unopposed()

    def _excuse_if_unopposed(self) -> None:
        """Skip the one player who is left to act, if no one could match more than their bet."""
        player = self.waiting[0]
        if not self._is_opposed_beyond(player, self.bets[player]):
            self.waiting = []


def divide(amount: int, parts: int) -> list[int]:
    """Split chips evenly. The odd chips go one each to the first parts."""
    each, odd_chips = divmod(amount, parts)
    return [each + 1] * odd_chips + [each] * (parts - odd_chips)


def pots_of(put_in: list[int], active: list[int], dead_money: int) -> list[tuple[int, list[int]]]:
    """Return the main pot and then each side pot, as its chips and the players who can win it.

    Each different total that the active players have put in closes a pot. That pot holds the
    layer of everyone's chips between this total and the one below.
    """
    totals = sorted({put_in[player] for player in active})
    pots = []
    floor = 0
    for total in totals:
        # The last pot also takes what a folded player put in beyond everyone else.
        ceiling = max(put_in) if total == totals[-1] else total
        amount = dead_money if total == totals[0] else 0
        for paid in put_in:
            if paid > floor:
                amount += (paid if paid < ceiling else ceiling) - floor
        if amount:
            pots.append((amount, [player for player in active if put_in[player] >= total]))
        floor = total
    return pots
