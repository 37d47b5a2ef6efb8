"""One table's people, bets and timers. It does no I/O, and leaves every rule to ``Table``."""

import secrets
from collections.abc import Mapping
from fractions import Fraction
from math import inf
from typing import Any

import attrs

from deckkit import blackjack as bj
from deckkit._core.catalog import entry_named
from deckkit._core.seats import bot_name
from deckkit._frontends.chips import bot_bet, least_bet, read_bet
from deckkit._support.checks import quote
from deckkit.errors import IllegalActionError
from deckkit.game import Bot
from deckkit.web.limits import Limits

_BUY_IN = Fraction(1000)
_LEAST_BETS_IN_A_BUY_IN = 20


def bots_for(rules: bj.Rules) -> dict[str, Bot[bj.View, Any]]:
    """Make one bot of each kind, which takes an analysis. Seats share them: none has a memory."""
    return {kind: make(rules, None) for kind, make in entry_named("blackjack").bots.items()}


@attrs.define(eq=False)
class Player:
    """A person or a bot with a place in a room. A person proves it theirs with the token."""

    name: str
    bot: Bot[bj.View, bj.Action] | None = None
    token: str = attrs.field(factory=lambda: secrets.token_urlsafe(24), repr=False)
    seat: int | None = None
    """At the ``Table``, which takes newcomers only between rounds."""
    bet: Fraction | None = None
    is_ready: bool = False
    """Whether they have bet, or chosen to sit the next round out."""
    is_leaving: bool = False
    absent_since: float | None = None
    notice: str | None = None
    """What happened without their doing, such as the timer standing their hand."""

    def clear_bet(self) -> None:
        self.bet = None
        self.is_ready = False


class Room:
    """A table with those who sit at it, who may come, go and bet at any time.

    It has no clock. Methods take the time as ``now``, and the caller runs :meth:`tick` when
    ``wake_at`` comes.
    """

    def __init__(
        self,
        table: bj.Table,
        edge: float,
        bots: Mapping[str, Bot[bj.View, bj.Action]],
        limits: Limits,
    ) -> None:
        self.table = table
        self.edge = edge
        self.limits = limits
        self._bots = bots
        self.places: list[Player | None] = [None] * limits.seats
        self.round = 0
        self.step = 0
        """Numbers the decisions, so that a repeated or late message cannot answer the next one."""
        self.deadline: float | None = None
        """When the table deals, or acts for whoever has the turn."""
        self._bets_close_at: float | None = None
        self.buy_in = max(_BUY_IN, _LEAST_BETS_IN_A_BUY_IN * least_bet(table.rules))

    @property
    def players(self) -> list[Player]:
        return [player for player in self.places if player]

    @property
    def people(self) -> list[Player]:
        return [player for player in self.players if not player.bot]

    @property
    def wake_at(self) -> float | None:
        """The deadline or, if it comes sooner, when an absent player's seat is given up."""
        if self.table.turn is not None:
            return self.deadline
        times = [self.deadline, *map(self._seat_kept_until, self.people)]
        return min((time for time in times if time is not None), default=None)

    @property
    def actor(self) -> Player | None:
        """Whoever has the turn."""
        turn = self.table.turn
        if turn is None:
            return None
        return next(player for player in self.players if player.seat == turn)

    def holder(self, token: object) -> Player | None:
        """Return the person whose token this is, if they still have a seat."""
        given = str(token).encode(errors="replace")
        for person in self.people:
            if not person.is_leaving and secrets.compare_digest(person.token.encode(), given):
                return person
        return None

    def chips(self, player: Player) -> Fraction:
        return self.buy_in if player.seat is None else self.table.stacks[player.seat]

    def is_broke(self, player: Player) -> bool:
        """Whether the round is over and a player cannot make the least bet."""
        return self.table.turn is None and self.chips(player) < least_bet(self.table.rules)

    def sit(self, name: object, now: float) -> Player:
        """Seat a person under the name that they sent."""
        longest = self.limits.name_length
        tidy = " ".join(name.split()) if isinstance(name, str) else ""
        if not (0 < len(tidy) <= longest and tidy.isprintable()):
            raise IllegalActionError(f"a name has 1 to {longest} printable characters")
        return self._add(Player(tidy), now)

    def add_bot(self, kind: object, now: float) -> None:
        if not isinstance(kind, str) or kind not in self._bots:
            raise IllegalActionError(f"there is no bot called {quote(kind)}")
        name = bot_name(kind, [player.name for player in self.players])
        self._add(Player(name, self._bots[kind]), now)

    def remove_bot(self, name: object, now: float) -> None:
        """Send a bot away: without a name, the last one that is not already leaving."""
        bots = [player for player in self.players if player.bot]
        if name is None:
            chosen = [bot for bot in bots if not bot.is_leaving]
            if not chosen:
                raise IllegalActionError("there is no bot left to remove")
        else:
            chosen = [bot for bot in bots if bot.name == name]
            if not chosen:
                raise IllegalActionError("only a bot can be sent away")
        self.leave(chosen[-1], now)

    def leave(self, player: Player, now: float) -> None:
        """Give up a seat: at once, or after the round if they have a hand in it."""
        player.is_leaving = True
        if player is self.actor:
            self.deadline = now
        if player in self.places and not self._is_playing(player):
            self.places[self.places.index(player)] = None
        self.look_ahead(now)

    def go_away(self, player: Player, now: float) -> None:
        """Note that a player's last connection has gone, as it does in a reload."""
        player.absent_since = now
        self.look_ahead(now)

    def come_back(self, player: Player, now: float) -> None:
        player.absent_since = None
        self.look_ahead(now)

    def rebuy(self, player: Player) -> None:
        if player.seat is None or not self.is_broke(player):
            raise IllegalActionError("you can buy in again when you can no longer bet")
        self.table.add_chips(player.seat, self.buy_in)

    def bet(self, player: Player, amount: object, step: object, now: float) -> None:
        """Place or change a bet. An amount of ``None`` sits the round out."""
        if step != self.step:
            return
        self._require_betting()
        if amount is None:
            player.bet = None
        else:
            player.bet = read_bet(self.table.rules, player.name, self.chips(player), amount)
        player.is_ready = True
        player.notice = None
        self.look_ahead(now)

    def withdraw(self, player: Player, step: object, now: float) -> None:
        """Take back a bet, or the choice to sit out, and be waited for again."""
        if step != self.step:
            return
        self._require_betting()
        player.clear_bet()
        self.look_ahead(now)

    def view_to_act(self, player: Player) -> bj.View:
        """Return what a player sees, if it is their turn."""
        self._require_turn(player)
        return self.table.view(player.seat)

    def act(self, player: Player, action: object, step: object, now: float) -> None:
        """Play an action, unless it was sent for an earlier decision."""
        if step == self.step:
            self._require_turn(player)
            self.table.play(str(action))
            self._next_decision(now)

    def tick(self, now: float) -> None:
        """Do what time has made due: deal, or act for a bot or for a player who has stalled."""
        actor = self.actor
        if actor is None:
            self.look_ahead(now)
            return
        view = self.table.view(actor.seat)
        if actor.bot:
            self.table.play(actor.bot(view))
        elif view.phase is bj.Phase.PLAY:
            actor.notice = f"Time ran out, so you stood on {view.hand}."
            self.table.play(bj.Action.STAND)
        else:
            actor.notice = f"Time ran out, so you declined {view.phase}."
            self.table.play(bj.Action.DECLINE)
        self._next_decision(now)

    def look_ahead(self, now: float) -> None:
        """Between rounds: settle the seats, and deal or work out how long to wait for bets."""
        if self.table.turn is not None:
            return
        self._settle_seats(now)
        people = self.people
        if not any(person.bet for person in people):
            self._bets_close_at = None
        elif self._bets_close_at is None:
            self._bets_close_at = now + self.limits.turn_seconds

        self.deadline = None
        if not any(person.is_ready for person in people):
            return
        waits = [self._awaited_until(person) for person in people if not person.is_ready]
        start = max(waits, default=now)
        if self._bets_close_at is not None:
            start = min(start, self._bets_close_at)
        if start <= now:
            self._deal(now)
        elif start < inf:
            self.deadline = start

    def _awaited_until(self, person: Player) -> float:
        """Return when the deal stops waiting for a person: if they are away, after a reload."""
        if person.absent_since is None:
            return inf
        return person.absent_since + self.limits.reload_seconds

    def _seat_kept_until(self, player: Player) -> float | None:
        if player.absent_since is None:
            return None
        return player.absent_since + self.limits.absent_seconds

    def _is_playing(self, player: Player) -> bool:
        """Whether a player has a hand in a round that is not over."""
        if self.table.turn is None or player.seat is None:
            return False
        seat = self.table.view(None).seats[player.seat]
        return seat is not None and bool(seat.hands)

    def _require_turn(self, player: Player) -> None:
        if player is not self.actor:
            raise IllegalActionError("it is not your turn")

    def _require_betting(self) -> None:
        if self.table.turn is not None:
            raise IllegalActionError("wait for the round to end")

    def _settle_seats(self, now: float) -> None:
        """Between rounds, bring the ``Table`` into line with who has come and gone."""
        if self.table.turn is not None:
            return
        for player in self.players:
            kept_until = self._seat_kept_until(player)
            if player.is_leaving or (kept_until is not None and now >= kept_until):
                player.is_leaving = True
                self.places[self.places.index(player)] = None
        held = {player.seat for player in self.players}
        for seat, at_table in enumerate(self.table.players):
            if at_table is not None and seat not in held:
                self.table.leave(seat, forget=True)
        for player in self.players:
            if player.seat is None:
                player.seat = self.table.join(bj.Player(player.name, self.buy_in))

    def _add(self, player: Player, now: float) -> Player:
        """Give a newcomer the first free place, if their name is free too."""
        self._settle_seats(now)
        for other in self.players:
            if other.name.casefold() != player.name.casefold():
                continue
            if other.is_leaving:
                raise IllegalActionError(
                    f"{other.name} still has a hand in play; the name is free after this round"
                )
            raise IllegalActionError(f"someone here is already called {player.name}")
        if None not in self.places:
            raise IllegalActionError(f"the table is full: all {len(self.places)} seats are taken")
        self.places[self.places.index(None)] = player
        self.look_ahead(now)
        return player

    def _deal(self, now: float) -> None:
        """Close the betting and deal. If not even a bot bets, the betting starts again."""
        bets: list[Fraction | None] = [None] * len(self.table.stacks)
        for player in self.players:
            if player.seat is None:
                continue
            if player.bot:
                if self.is_broke(player):
                    self.rebuy(player)
                bets[player.seat] = bot_bet(player.bot, self.table.view(player.seat))
            else:
                bets[player.seat] = player.bet
        for person in self.people:
            if not any(bets):
                person.notice = "No one bet, so no cards were dealt."
            elif person.is_ready:
                person.notice = None
            else:
                person.notice = "Time ran out before you bet, so the round was dealt without you."
            person.clear_bet()
        self._bets_close_at = None
        if any(bets):
            self.round += 1
            self.table.deal(bets)
            self._next_decision(now)

    def _next_decision(self, now: float) -> None:
        """Start the clock for whoever has the turn or, after the round, for the betting."""
        self.step += 1
        self.deadline = None
        actor = self.actor
        if actor is None:
            self.look_ahead(now)
        elif actor.bot or actor.is_leaving:
            self.deadline = now + self.limits.bot_seconds
        else:
            self.deadline = now + self.limits.turn_seconds
