"""The betting of one hand, for every game. Players go by position, from the button's left."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from deckkit.poker._play.actions import LegalActions
from deckkit.poker._play.rules import Rules, least_bet


@lru_cache(maxsize=1024)
def _only_calling(amount: int) -> LegalActions:
    return LegalActions(True, amount)


class Betting:
    def __init__(self, rules: Rules, stacks: Sequence[int]) -> None:
        self._rules = rules
        self.stacks = list(stacks)
        self.bets = [0] * len(stacks)
        """In this round of betting."""
        self.put_in = [0] * len(stacks)
        """In the whole hand, without dead money."""
        self.dead = self.pot = 0
        self.active = list(range(len(stacks)))
        """Those who have not folded."""
        self.waiting: list[int] = []
        """Those who must still act in this round, in order."""
        self.street = 0
        self.last_raiser: int | None = None
        self.level = 0
        """The bet to match in this round."""
        self.unpaid_blinds = 0
        """What players who were short of their blinds could not post."""
        self._full_raise = self._bets_made = 0
        self._acted_at: dict[int, int] = {}

    def post_ante(self, player: int, amount: int, *, dead: bool) -> int:
        paid = min(amount, self.stacks[player])
        self.stacks[player] -= paid
        self.pot += paid
        if dead:
            self.dead += paid
        else:
            self.put_in[player] += paid
        return paid

    def pay(self, player: int, amount: int) -> int:
        paid = amount if amount < self.stacks[player] else self.stacks[player]
        self.stacks[player] -= paid
        self.bets[player] += paid
        self.put_in[player] += paid
        self.pot += paid
        return paid

    def open_round(self, street: int, first: int, blind: int = 0) -> None:
        """``blind`` is the bet to call, in full even if its poster was short."""
        self.street, self.level, self._acted_at = street, blind, {}
        bet = least_bet(self._rules, street)
        self._full_raise = bet if self._rules.limit == "fixed-limit" else max(bet, blind)
        self._bets_made = blind // bet
        self._queue_from(first)
        if self.waiting:
            self.last_raiser = None

    def _queue_from(self, first: int, leave_out: int | None = None) -> None:
        stacks, active = self.stacks, self.active
        split = bisect_left(active, first)
        self.waiting = [p for p in active[split:] + active[:split] if stacks[p] and p != leave_out]
        self._drop_if_unopposed()

    def _drop_if_unopposed(self) -> None:
        """No one acts once the hand is won, or against players who can put in no more."""
        if (
            len(self.waiting) == 1
            and self.most_opposed(self.waiting[0]) <= self.bets[self.waiting[0]]
        ):
            self.waiting = []

    def most_opposed(self, player: int) -> int:
        """The largest bet that any other player could match."""
        stacks, bets, most = self.stacks, self.bets, 0
        for other in self.active:
            if other != player and stacks[other] + bets[other] > most:
                most = stacks[other] + bets[other]
        return most

    def legal(self) -> LegalActions:
        player, rules = self.waiting[0], self._rules
        bet, opposed = self.bets[player], self.most_opposed(player)
        all_in = bet + self.stacks[player]
        level, full_raise = self.level, self._full_raise
        reach = all_in if all_in < opposed else opposed
        if reach <= level:
            return _only_calling(max(0, reach - bet))
        # An all-in that is short of a full raise reopens the betting only when they add up to one.
        if player in self._acted_at and level - self._acted_at[player] < full_raise:
            return _only_calling(level - bet)
        least, most = min(level + full_raise, all_in), all_in
        if rules.limit == "fixed-limit":
            if rules.cap is not None and self._bets_made >= rules.cap:
                return _only_calling(level - bet)
            most = least
        elif rules.limit == "pot-limit":
            pot = self.pot
            if not self.street:  # Short blinds count in full, and a big-blind ante not at all.
                pot += self.unpaid_blinds - (self.dead if rules.big_blind_ante else 0)
            most = min(all_in, max(least, level + pot + level - bet))
        return LegalActions(True, level - bet, least, most)

    def fold(self) -> None:
        self.active.remove(self.waiting.pop(0))
        self._drop_if_unopposed()

    def call(self, amount: int) -> None:
        player = self.waiting.pop(0)
        if amount:
            self.pay(player, amount)
        self._acted_at[player] = self.level
        self._drop_if_unopposed()

    def raise_to(self, amount: int) -> None:
        player = self.last_raiser = self.waiting[0]
        self.pay(player, amount - self.bets[player])
        if amount - self.level >= self._full_raise:
            self._bets_made += 1
            if self._rules.limit != "fixed-limit":  # There, only a history can raise by more.
                self._full_raise = amount - self.level
        self.level = self._acted_at[player] = amount
        self._queue_from(player, leave_out=player)

    def close_round(self) -> tuple[int, int]:
        """Gather the bets, and return who got back how much that no one matched."""
        second, most = sorted(self.put_in)[-2:]
        player = self.put_in.index(most)
        unmatched = most - second if player in self.active else 0
        self.stacks[player] += unmatched
        self.put_in[player] -= unmatched
        self.pot -= unmatched
        self.bets = [0] * len(self.bets)
        return player, unmatched

    def pots(self) -> list[tuple[int, list[int]]]:
        """The main pot and each side pot, with those who can win it."""
        pots, below = [], 0
        levels = sorted({self.put_in[player] for player in self.active})
        for level in levels:
            top = max(self.put_in) if level == levels[-1] else level
            amount = sum(
                [(paid if paid < top else top) - below for paid in self.put_in if paid > below]
            )
            contenders = [player for player in self.active if self.put_in[player] >= level]
            pots.append((amount + (self.dead if level == levels[0] else 0), contenders))
            below = level
        return [pot for pot in pots if pot[0]]

    def empty_pot(self) -> None:
        self.put_in, self.dead, self.pot = [0] * len(self.put_in), 0, 0


def divide(amount: int, parts: int) -> list[int]:
    """Split chips evenly; the odd ones go one each to the first parts."""
    each, odd = divmod(amount, parts)
    return [each + (part < odd) for part in range(parts)]
