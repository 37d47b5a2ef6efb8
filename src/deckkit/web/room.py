"""One table's people, bets and timers. It does no I/O, and leaves every rule to ``Table``."""

import secrets
from fractions import Fraction
from math import inf

import attrs

from deckkit import blackjack as bj
from deckkit._frontends.chips import least_bet, read_bet
from deckkit._frontends.stock_bots import BotKind, bot_bet, make_bot
from deckkit._support.checks import quote
from deckkit.errors import IllegalActionError
from deckkit.game import Bot, bot_name
from deckkit.web.limits import Limits

_BUY_IN, _BUY_IN_BETS = Fraction(1000), 20


@attrs.define(eq=False)
class Sitter:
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


class Room:
    """Methods take the time as ``now``; the caller runs :meth:`tick` when ``wake_at`` comes."""

    def __init__(self, table: bj.Table, edge: float, chart: bj.Chart, limits: Limits) -> None:
        self.table, self.edge, self.limits, self._chart = table, edge, limits, chart
        self.places: list[Sitter | None] = [None] * limits.seats
        self.round = 0
        self.step = 0
        """Numbers the decisions, so that a repeated or late message cannot answer the next one."""
        self.deadline: float | None = None
        """When the table deals, or acts for whoever has the turn."""
        self._bets_close_at: float | None = None
        self.buy_in = max(_BUY_IN, _BUY_IN_BETS * least_bet(table.rules))

    @property
    def sitters(self) -> list[Sitter]:
        return [sitter for sitter in self.places if sitter]

    @property
    def people(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters if not sitter.bot]

    @property
    def wake_at(self) -> float | None:
        """The deadline or, if it comes sooner, when an absent player's seat is given up."""
        if self.table.turn is not None:
            return self.deadline
        times = [self.deadline, *map(self._seat_kept_until, self.people)]
        return min((time for time in times if time is not None), default=None)

    @property
    def actor(self) -> Sitter | None:
        turn = self.table.turn
        return None if turn is None else next(one for one in self.sitters if one.seat == turn)

    def holder(self, token: object) -> Sitter | None:
        given = str(token).encode(errors="replace")
        people = (one for one in self.people if not one.is_leaving)
        return next(
            (one for one in people if secrets.compare_digest(one.token.encode(), given)), None
        )

    def chips(self, sitter: Sitter) -> Fraction:
        return self.buy_in if sitter.seat is None else self.table.stacks[sitter.seat]

    def is_broke(self, sitter: Sitter) -> bool:
        return self.table.turn is None and self.chips(sitter) < least_bet(self.table.rules)

    def sit(self, name: object, now: float) -> Sitter:
        longest = self.limits.name_length
        tidy = " ".join(name.split()) if isinstance(name, str) else ""
        if not (0 < len(tidy) <= longest and tidy.isprintable()):
            raise IllegalActionError(f"a name has 1 to {longest} printable characters")
        return self._add(Sitter(tidy), now)

    def add_bot(self, kind: object, now: float) -> None:
        if kind not in list(BotKind):
            raise IllegalActionError(f"there is no bot called {quote(kind)}")
        name = bot_name(str(kind), [sitter.name for sitter in self.sitters])
        self._add(Sitter(name, make_bot(BotKind(str(kind)), self.table.rules, self._chart)), now)

    def remove_bot(self, name: object, now: float) -> None:
        """Send a bot away: without a name, the last one that is not already leaving."""
        bots = [sitter for sitter in self.sitters if sitter.bot]
        if name is None:
            chosen = [bot for bot in bots if not bot.is_leaving]
            if not chosen:
                raise IllegalActionError("there is no bot left to remove")
        else:
            chosen = [bot for bot in bots if bot.name == name]
            if not chosen:
                raise IllegalActionError("only a bot can be sent away")
        self.leave(chosen[-1], now)

    def leave(self, sitter: Sitter, now: float) -> None:
        """Give up a seat: at once, or after the round if they have a hand in it."""
        sitter.is_leaving = True
        if sitter is self.actor:
            self.deadline = now
        if sitter in self.places and not self._is_playing(sitter):
            self.places[self.places.index(sitter)] = None
        self.look_ahead(now)

    def go_away(self, sitter: Sitter, now: float) -> None:
        """Note that a player's last connection has gone, as it does in a reload."""
        sitter.absent_since = now
        self.look_ahead(now)

    def come_back(self, sitter: Sitter, now: float) -> None:
        sitter.absent_since = None
        self.look_ahead(now)

    def rebuy(self, sitter: Sitter) -> None:
        if sitter.seat is None or not self.is_broke(sitter):
            raise IllegalActionError("you can buy in again when you can no longer bet")
        self.table.add_chips(sitter.seat, self.buy_in)

    def bet(self, sitter: Sitter, amount: object, step: object, now: float) -> None:
        """Place or change a bet. An amount of ``None`` sits the round out."""
        if step != self.step:
            return
        self._require_betting()
        if amount is None:
            sitter.bet = None
        else:
            sitter.bet = read_bet(self.table.rules, sitter.name, self.chips(sitter), amount)
        sitter.is_ready, sitter.notice = True, None
        self.look_ahead(now)

    def withdraw(self, sitter: Sitter, step: object, now: float) -> None:
        """Take back a bet, or the choice to sit out, and be waited for again."""
        if step != self.step:
            return
        self._require_betting()
        sitter.bet, sitter.is_ready = None, False
        self.look_ahead(now)

    def view_to_act(self, sitter: Sitter) -> bj.View:
        if sitter is not self.actor:
            raise IllegalActionError("it is not your turn")
        return self.table.view(sitter.seat)

    def act(self, sitter: Sitter, action: object, step: object, now: float) -> None:
        if step == self.step:
            self.view_to_act(sitter)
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

    def _awaited_until(self, person: Sitter) -> float:
        """Someone who is away is waited for only as long as a reload may take."""
        if person.absent_since is None:
            return inf
        return person.absent_since + self.limits.reload_seconds

    def _seat_kept_until(self, sitter: Sitter) -> float | None:
        if sitter.absent_since is None:
            return None
        return sitter.absent_since + self.limits.absent_seconds

    def _is_playing(self, sitter: Sitter) -> bool:
        if self.table.turn is None or sitter.seat is None:
            return False
        seat = self.table.view(None).seats[sitter.seat]
        return seat is not None and bool(seat.hands)

    def _require_betting(self) -> None:
        if self.table.turn is not None:
            raise IllegalActionError("wait for the round to end")

    def _settle_seats(self, now: float) -> None:
        """Between rounds, bring the ``Table`` into line with who has come and gone."""
        if self.table.turn is not None:
            return
        for sitter in self.sitters:
            kept_until = self._seat_kept_until(sitter)
            if sitter.is_leaving or (kept_until is not None and now >= kept_until):
                sitter.is_leaving = True
                self.places[self.places.index(sitter)] = None
        held = {sitter.seat for sitter in self.sitters}
        for seat, player in enumerate(self.table.players):
            if player is not None and seat not in held:
                self.table.leave(seat, forget=True)
        for sitter in self.sitters:
            if sitter.seat is None:
                sitter.seat = self.table.join(bj.Player(sitter.name, self.buy_in))

    def _add(self, sitter: Sitter, now: float) -> Sitter:
        self._settle_seats(now)
        for other in self.sitters:
            if other.name.casefold() != sitter.name.casefold():
                continue
            if other.is_leaving:
                raise IllegalActionError(
                    f"{other.name} still has a hand in play; the name is free after this round"
                )
            raise IllegalActionError(f"someone here is already called {sitter.name}")
        if None not in self.places:
            raise IllegalActionError(f"the table is full: all {len(self.places)} seats are taken")
        self.places[self.places.index(None)] = sitter
        self.look_ahead(now)
        return sitter

    def _deal(self, now: float) -> None:
        """Close the betting and deal. If not even a bot bets, the betting starts again."""
        bets: list[Fraction | None] = [None] * len(self.table.stacks)
        for sitter in self.sitters:
            if sitter.seat is None:
                continue
            if sitter.bot:
                if self.is_broke(sitter):
                    self.rebuy(sitter)
                bets[sitter.seat] = bot_bet(sitter.bot, self.table.view(sitter.seat))
            else:
                bets[sitter.seat] = sitter.bet
        for person in self.people:
            if not any(bets):
                person.notice = "No one bet, so no cards were dealt."
            elif person.is_ready:
                person.notice = None
            else:
                person.notice = "Time ran out before you bet, so the round was dealt without you."
            person.bet, person.is_ready = None, False
        self._bets_close_at = None
        if any(bets):
            self.round += 1
            self.table.deal(bets)
            self._next_decision(now)

    def _next_decision(self, now: float) -> None:
        self.step += 1
        actor, self.deadline = self.actor, None
        if actor is None:
            self.look_ahead(now)
        else:
            is_automatic = actor.bot or actor.is_leaving
            self.deadline = now + (
                self.limits.bot_seconds if is_automatic else self.limits.turn_seconds
            )
