"""One table's people, bets and timers. It does no I/O, and leaves every rule to ``Table``."""

import secrets
from fractions import Fraction

import attrs

from deckkit import blackjack as bj
from deckkit._checks import quote
from deckkit._money import to_exact
from deckkit.blackjack._lineup import BotKind, bot_bet, make_bot
from deckkit.blackjack._rulebook import rulebook
from deckkit.blackjack._table import checked_bet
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


class Room:
    """Methods take the time as ``now``; the caller runs :meth:`tick` when ``deadline`` comes."""

    def __init__(self, table: bj.Table, edge: float, chart: bj.Chart, limits: Limits) -> None:
        self.table, self.edge, self.limits, self._chart = table, edge, limits, chart
        self.places: list[Sitter | None] = [None] * limits.seats
        self.round = 0
        self.step = 0
        """Numbers the decisions, so that a repeated or late message cannot answer the next one."""
        self.deadline: float | None = None
        self.buy_in = max(_BUY_IN, _BUY_IN_BETS * (table.rules.min_bet or Fraction(0)))

    @property
    def sitters(self) -> list[Sitter]:
        return [sitter for sitter in self.places if sitter]

    @property
    def actor(self) -> Sitter | None:
        turn = self.table.turn
        return None if turn is None else next(one for one in self.sitters if one.seat == turn)

    def holder(self, token: object) -> Sitter | None:
        given = str(token).encode(errors="replace")
        people = (one for one in self.sitters if not one.bot and not one.is_leaving)
        return next(
            (one for one in people if secrets.compare_digest(one.token.encode(), given)), None
        )

    def chips(self, sitter: Sitter) -> Fraction:
        return self.buy_in if sitter.seat is None else self.table.stacks[sitter.seat]

    def is_broke(self, sitter: Sitter) -> bool:
        chips = self.chips(sitter)
        return self.table.turn is None and (not chips or chips < (self.table.rules.min_bet or 0))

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
        self._add(Sitter(name, make_bot(BotKind(str(kind)), self._chart)), now)

    def remove_bot(self, name: object, now: float) -> None:
        bots = [sitter for sitter in self.sitters if sitter.bot and sitter.name == name]
        if not bots:
            raise IllegalActionError("only a bot can be sent away")
        self.leave(bots[0], now)

    def leave(self, sitter: Sitter, now: float) -> None:
        sitter.is_leaving = True
        if sitter is self.actor:
            self.deadline = now
        self.look_ahead(now)

    def rebuy(self, sitter: Sitter) -> None:
        if sitter.seat is None or not self.is_broke(sitter):
            raise IllegalActionError("you can buy in again when you can no longer bet")
        self.table.add_chips(sitter.seat, self.buy_in)

    def bet(self, sitter: Sitter, amount: object, step: object, now: float) -> None:
        """An amount of ``None`` sits the round out."""
        if step != self.step:
            return
        if self.table.turn is not None:
            raise IllegalActionError("wait for the round to end")
        book, chips = rulebook(self.table.rules), self.chips(sitter)
        sitter.bet = (
            None if amount is None else to_exact(checked_bet(book, sitter.name, chips, amount))
        )
        sitter.is_ready = True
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
        """Deal to those who have bet, or act for a bot or a player who has stalled."""
        actor = self.actor
        if actor is None:
            self._deal(now)
            return
        view = self.table.view(actor.seat)
        passive = bj.Action.STAND if bj.Action.STAND in view.legal_actions else bj.Action.DECLINE
        self.table.play(actor.bot(view) if actor.bot else passive)
        self._next_decision(now)

    def _settle_seats(self, now: float) -> None:
        if self.table.turn is not None:
            return
        for place, sitter in enumerate(self.places):
            is_gone = (
                sitter
                and sitter.absent_since is not None
                and now - sitter.absent_since > self.limits.absent_seconds
            )
            if sitter and (sitter.is_leaving or is_gone):
                sitter.is_leaving, self.places[place] = True, None
                if sitter.seat is not None:
                    self.table.leave(sitter.seat)
        for sitter in self.sitters:
            if sitter.seat is None:
                sitter.seat = self.table.join(bj.Player(sitter.name, self.buy_in))

    def look_ahead(self, now: float) -> None:
        """Between rounds: settle the seats, and deal once no one present is still to bet."""
        if self.table.turn is not None:
            return
        self._settle_seats(now)
        people = [sitter for sitter in self.sitters if not sitter.bot]
        if not any(sitter.bet for sitter in people):
            self.deadline = None
        elif all(sitter.is_ready or sitter.absent_since is not None for sitter in people):
            self._deal(now)
        elif self.deadline is None:
            self.deadline = now + self.limits.turn_seconds

    def _add(self, sitter: Sitter, now: float) -> Sitter:
        self._settle_seats(now)
        if any(other.name.casefold() == sitter.name.casefold() for other in self.sitters):
            raise IllegalActionError(f"someone here is already called {sitter.name}")
        if None not in self.places:
            raise IllegalActionError(f"all {len(self.places)} seats are taken")
        self.places[self.places.index(None)] = sitter
        self.look_ahead(now)
        return sitter

    def _deal(self, now: float) -> None:
        bets: list[Fraction | None] = [None] * len(self.table.stacks)
        for sitter in self.sitters:
            if sitter.bot and self.is_broke(sitter):
                self.rebuy(sitter)
            if sitter.seat is not None:
                bets[sitter.seat] = (
                    bot_bet(sitter.bot, self.table.view(sitter.seat)) if sitter.bot else sitter.bet
                )
            sitter.bet, sitter.is_ready = None, False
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
