"""One table of any game: who sits where, when to deal, and who acts for whom.

A room does no I/O and has no clock. It can be written as text at any moment, and read back. A
method that raises ``RefusedError`` has changed nothing.
"""

import json
from collections.abc import Container, Mapping
from itertools import count
from math import inf
from typing import Any

import attrs

from deckkit._core.picture import Choice
from deckkit._frontends.hosts.host import ChipsHost, Entrant, Host, Wager
from deckkit._frontends.wording import Wording
from deckkit._support.checks import quote
from deckkit.errors import IllegalActionError
from deckkit.web.kept_game import KeptGame
from deckkit.web.limits import Limits, RefusedError
from deckkit.web.players import Player, as_it_looks, checked_name

_PLAYERS_WITH_BOTS = 4
"""Someone who is alone at a game that needs opponents gets bots up to so many players."""
_TOP_UP_BELOW = 10
"""Players can buy in again once their chips would go into a buy-in this many times."""


@attrs.define
class Progress:
    """How far a table has got, as plain data."""

    names_at_deal: list[str]
    """By seat; empty for one that was not dealt in."""
    round: int = 0
    step: int = 0
    """Numbers the decisions, so that a repeated or late message cannot answer the next one."""
    step_at_deal: int = 0
    waiting_since: float = 0
    """When the turn began, or between rounds when the first player was ready."""


@attrs.define(eq=False)
class Room:
    """A game with those who sit at it, who may come and go at any time."""

    host: Host
    limits: Limits
    kept: KeptGame
    seats: list[Player | None]
    progress: Progress
    about: dict[str, Any]
    """What a page is told just once, such as the rules."""
    now: float = 0
    """The time, which the caller sets."""

    def to_text(self) -> str:
        seats = [player and attrs.asdict(player, recurse=False) for player in self.seats]
        return json.dumps(
            {
                "game": self.kept.save,
                "actions": self.kept.actions,
                "seats": seats,
                "progress": attrs.asdict(self.progress, recurse=False),
                "about": self.about,
            }
        )

    @classmethod
    def from_text(cls, host: Host, limits: Limits, text: str) -> "Room":
        fields = json.loads(text)
        kept = KeptGame.restored(host, fields["game"], fields["actions"])
        seats = [player and Player(**player) for player in fields["seats"]]
        return cls(host, limits, kept, seats, Progress(**fields["progress"]), fields["about"])

    # Who is here

    @property
    def game(self) -> Any:
        return self.kept.game

    @property
    def players(self) -> list[Player]:
        return [player for player in self.seats if player]

    @property
    def people(self) -> list[Player]:
        return [player for player in self.players if not player.bot]

    @property
    def actor(self) -> Player | None:
        """Whoever has the turn; ``None`` also if the holder of its cards has left."""
        player = None if self.game.turn is None else self.seats[self.game.turn]
        return player if player and player.holds_cards else None

    @property
    def wording(self) -> Wording:
        return Wording(dict(enumerate(self.progress.names_at_deal)))

    def holder(self, token_hash: str | None) -> Player | None:
        return next((person for person in self.people if person.token_hash == token_hash), None)

    def view_of(self, player: Player | None) -> Any:
        """Return all that a player, or with ``None`` a watcher, may know."""
        return self.game.view(self.seats.index(player) if player and player.holds_cards else None)

    def note_who_is_here(self, token_hashes: Container[str | None]) -> None:
        """Note who has a connection. A clock that had stopped starts from the beginning."""
        was_stopped = self.deadline is None
        was_empty = all(person.away_since is not None for person in self.people)
        for person in self.people:
            if person.token_hash in token_hashes:
                person.away_since = None
            elif person.away_since is None or was_empty:
                person.away_since = self.now
        if was_stopped:
            self.progress.waiting_since = self.now

    def can_be_replaced(self, player: Player) -> bool:
        """Whether a player is a bot, or has been away for long."""
        away_since = inf if player.away_since is None else player.away_since
        return bool(player.bot) or self.now - away_since >= self.limits.absent_seconds

    def seat_for_newcomer(self) -> int | None:
        """Return an empty seat, or else a bot's, or else that of someone who is long away."""
        seats = list(enumerate(self.seats))
        free = [seat for seat, player in seats if player is None]
        free += [seat for seat, player in seats if player and player.bot]
        free += [seat for seat, player in seats if player and self.can_be_replaced(player)]
        return free[0] if free else None

    # Coming and going

    def sit(self, name: object, token_hash: str) -> None:
        player = Player(checked_name(name, self.limits.name_length), token_hash=token_hash)
        seat = self.seat_for_newcomer()
        if seat is None:
            raise RefusedError(f"the table is full: all {len(self.seats)} seats are taken", "name")
        for other in self.players:
            is_namesake = as_it_looks(other.name) == as_it_looks(player.name)
            if is_namesake and (other.bot or not self.can_be_replaced(other)):
                raise RefusedError(f"someone here is already called {player.name}", "name")
            if is_namesake:  # They have probably lost their token, so the old seat is not needed.
                seat = self.seats.index(other)
        was_stopped = self.deadline is None
        self._put(player, seat)
        # A newcomer waits for a deal, or a player could sit down again to look at a bot's cards.
        player.holds_cards = len(self.seats) == 1 and self.progress.round > 0
        if was_stopped:
            self.progress.waiting_since = self.now

    def move(self, player: Player, seat: object) -> None:
        """Before a match, change seats with a bot or with no one, as to choose a partner."""
        if not self.is_between_matches:
            raise RefusedError("seats can be changed only before a match")
        if type(seat) is not int or not 0 <= seat < len(self.seats):
            raise RefusedError(f"there is no seat {quote(seat)}")
        other, former = self.seats[seat], self.seats.index(player)
        if other is not None and not other.bot:
            raise RefusedError("that seat is taken")
        self.seats[seat], self.seats[former] = player, other
        for moved in filter(None, (player, other)):
            moved.holds_cards, moved.is_new = False, True

    def add_bot(self, kind: object) -> None:
        if not isinstance(kind, str) or kind not in self.host.entry.bots:
            raise RefusedError(f"there is no bot called {quote(kind)}")
        if None not in self.seats:
            raise RefusedError(f"the table is full: all {len(self.seats)} seats are taken")
        # Short, since a phone has little room. Not one from this round, which the log still names.
        taken = [*(player.name for player in self.players), *self.progress.names_at_deal]
        numbered = (f"Bot {number}" for number in count(1))
        name = next(name for name in numbered if as_it_looks(name) not in map(as_it_looks, taken))
        self._put(Player(name, bot=kind), self.seats.index(None))

    def send_away(self, name: object) -> None:
        player = next((player for player in self.players if player.name == name), None)
        if player is None or not self.can_be_replaced(player):
            raise RefusedError("only a bot, or someone who is long away, can be sent away")
        self.leave(player)

    def leave(self, player: Player) -> None:
        """Give up a seat at once. Any cards in it are played out for them."""
        self.seats[self.seats.index(player)] = None

    def _put(self, player: Player, seat: int) -> None:
        self.seats[seat] = player
        if isinstance(self.host, ChipsHost):
            player.buy(self.host.buy_in(self.game.rules))

    # Between rounds

    @property
    def is_between_matches(self) -> bool:
        """Whether a game with fixed seats has yet to start, or has been won."""
        if isinstance(self.host, ChipsHost) or self.game.turn is not None:
            return False
        return not self.progress.round or bool(getattr(self.game, "winners", ()))

    def may_buy_in(self, player: Player) -> bool:
        if not isinstance(self.host, ChipsHost) or self.game.turn is not None:
            return False
        return player.chips * _TOP_UP_BELOW < self.host.buy_in(self.game.rules)

    def is_broke(self, player: Player) -> bool:
        host = self.host
        return isinstance(host, ChipsHost) and player.chips < host.least_chips(self.game.rules)

    def buy_in(self, player: Player) -> None:
        if not (isinstance(self.host, ChipsHost) and self.may_buy_in(player)):
            raise RefusedError("you can buy in again between rounds, once you have few chips left")
        player.buy(self.host.buy_in(self.game.rules))
        player.last_wager = None

    def get_ready(self, player: Player, typed: object) -> None:
        """Ask for the next round, with a wager if the game takes one. ``None`` sits it out."""
        self._require_round_over()
        wager: Wager | None = {}
        if isinstance(self.host, ChipsHost):
            wager = None if typed is None else self._read_wager(self.host, player, typed)
        if not any(person.wager is not None for person in self.people):
            self.progress.waiting_since = self.now
        player.is_ready, player.wager, player.notice = True, wager, ""
        if self.deadline is not None and self.deadline <= self.now and not self.needs_bot:
            self.deal({})

    def _read_wager(self, host: ChipsHost, player: Player, typed: object) -> Wager:
        if self.is_broke(player):
            raise RefusedError("you have too few chips: buy in again", "wager")
        if not isinstance(typed, dict):
            raise RefusedError("a wager must be a JSON object", "wager")
        try:
            return host.read_wager(self.game.rules, player.name, player.chips, typed)
        except IllegalActionError as error:
            raise RefusedError(error, "wager") from None

    def withdraw(self, player: Player) -> None:
        """Take back a wager, or the choice to sit out, and be waited for again."""
        self._require_round_over()
        player.is_ready, player.wager = False, None

    def _require_round_over(self) -> None:
        if self.game.turn is not None:
            raise RefusedError(f"wait for the {self.host.round_name} to end")

    def deal(self, bots_wagers: Mapping[str, Wager | None]) -> None:
        """Deal to those who are playing. ``bots_wagers`` are by name."""
        if isinstance(self.host, ChipsHost):
            playing = self._deal_for_chips(self.host, bots_wagers)
        else:
            playing = self._deal_to_every_seat()
        for player in self.players:
            player.last_wager = player.wager or player.last_wager
            player.is_ready, player.wager = False, None
        if playing:
            for player in self.players:
                player.holds_cards, player.is_new = player in playing, False
            progress = self.progress
            progress.names_at_deal = [
                one.name if one and one in playing else "" for one in self.seats
            ]
            progress.round += 1
            progress.step_at_deal = progress.step
            self.kept.save_again()
            self._next_decision()

    def _deal_to_every_seat(self) -> list[Player]:
        kinds = [player.bot for player in self.players if player.bot]
        while None in self.seats:
            self.add_bot(kinds[-1] if kinds else next(iter(self.host.entry.bots)))
        if getattr(self.game, "winners", ()):
            self._start_new_match()
        self.game.deal()
        for person in self.people:
            person.notice = ""
        return self.players

    def _start_new_match(self) -> None:
        self.kept = KeptGame(self.host, self.host.new_game(self.game.rules))
        self.progress.round = 0

    def _deal_for_chips(
        self, host: ChipsHost, bots_wagers: Mapping[str, Wager | None]
    ) -> list[Player]:
        if len(self.players) < host.fewest_players:
            for kind in list(host.entry.bots)[: min(_PLAYERS_WITH_BOTS, len(self.seats)) - 1]:
                self.add_bot(kind)
        for player in self.players:
            if player.bot:
                player.wager = bots_wagers.get(player.name) if host.takes_wagers else {}
        playing = [player for player in self.players if player.wager is not None]
        waiting = [
            one for one in playing if host.must_wait(self.game, self.seats.index(one), one.is_new)
        ]
        if len(waiting) == len(playing):
            waiting = []  # The dealer starts afresh for them.
        for player in waiting:
            player.last_wager, player.wager = player.wager, None
            playing.remove(player)
        if len(playing) < host.fewest_players:
            who = "No one is" if not playing else "Too few are"
            for person in self.people:
                person.notice = f"{who} playing, so no cards were dealt."
            return []
        for person in self.people:
            late = f"You were not ready, so this {host.round_name} was dealt without you."
            person.notice = "" if person.is_ready else late
            if person in waiting:
                person.notice = "You must wait for the shuffle to come in."
        entrants = {
            seat: Entrant(player.chips, player.wager, player.is_new)
            for seat, player in enumerate(self.seats)
            if player
        }
        host.deal(self.game, entrants)
        return playing

    # In a round

    def act(self, player: Player, text: object) -> None:
        if player is not self.actor:
            raise RefusedError("it is not your turn")
        choices = self.view_of(player).picture().choices
        if not any(_is_choice(choice, text) for choice in choices):
            for choice in choices:
                if choice.amounts and str(text).startswith(choice.text):
                    least, most = choice.amounts
                    raise RefusedError(f"{choice.text} a whole number from {least} to {most}")
            raise RefusedError(f"{quote(text)} is not one of your choices")
        player.notice = ""
        self._play(str(text))

    def act_for_actor(self, text: str | None) -> None:
        """Play what a bot chose for the seat to act. ``None`` is for a bot that failed."""
        actor, view = self.actor, self.game.view(self.game.turn)
        if text is None:
            for person in self.people:
                person.notice = "A bot failed to choose in time, so a plain move was made for it."
        if actor and not actor.bot:
            actor.notice = "Your time ran out, so a bot played for you."
        self._play(self.host.plain_move(view) if text is None else text)

    def can_undo(self, player: Player) -> bool:
        """Whether the last move can be taken back, which is only fair with no one to play."""
        return len(self.seats) == 1 and player.holds_cards and self.game.can_undo

    def undo(self, player: Player) -> None:
        if not self.can_undo(player):
            raise RefusedError("there is no move to take back")
        self.game.undo()
        self.kept.save_again()
        self._next_decision()

    def _play(self, text: str) -> None:
        self.kept.play(text)
        moves = self.progress.step - self.progress.step_at_deal
        if moves >= self.limits.moves_per_round and not isinstance(self.host, ChipsHost):
            self._start_new_match()
            for person in self.people:
                person.notice = f"The {self.host.round_name} was given up after {moves:,} moves."
        self._next_decision()

    def _next_decision(self) -> None:
        self.progress.step += 1
        self.progress.waiting_since = self.now
        if not isinstance(self.host, ChipsHost):
            return
        game = self.game
        for player, chips, gain in zip(self.seats, game.stacks, game.payoffs, strict=True):
            if player and player.holds_cards:
                player.exact_chips = str(chips)
            if player and player.holds_cards and game.turn is None:
                player.exact_net = str(player.net + gain)
                if player.bot and self.is_broke(player):
                    self.buy_in(player)

    # The clock

    @property
    def deadline(self) -> float | None:
        """When the table deals, or a bot acts. No clock runs unless someone is kept waiting."""
        limits, since = self.limits, self.progress.waiting_since
        here = [person for person in self.people if person.away_since is None]
        if not here:
            return None
        if self.game.turn is None:
            return self._time_to_deal()
        actor = self.actor
        if actor is None or actor.bot:
            return since + limits.bot_seconds
        if here == [actor]:
            return None
        return max(
            since + limits.bot_seconds, min(since + limits.turn_seconds, self._awaited_until(actor))
        )

    def _time_to_deal(self) -> float | None:
        if not any(person.is_ready for person in self.people):
            return None
        waits = [self._awaited_until(person) for person in self.people if not person.is_ready]
        start = max(waits, default=self.now)
        if any(person.wager is not None for person in self.people):
            start = min(start, self.progress.waiting_since + self.limits.turn_seconds)
        return None if start == inf else start

    def _awaited_until(self, person: Player) -> float:
        """Return when the table stops waiting for a person: if they are away, after a reload."""
        return inf if person.away_since is None else person.away_since + self.limits.reload_seconds

    @property
    def needs_bot(self) -> bool:
        """Whether a bot must think before the table can do what is due at the deadline."""
        if self.game.turn is not None:
            return True
        takes_wagers = isinstance(self.host, ChipsHost) and self.host.takes_wagers
        return takes_wagers and any(player.bot for player in self.players)


def _is_choice(choice: Choice, text: object) -> bool:
    if choice.amounts is None or not isinstance(text, str):
        return text == choice.text
    start, _, amount = text.rpartition(" ")
    least, most = choice.amounts
    is_number = amount.isascii() and amount.isdecimal()
    return start == choice.text and is_number and least <= int(amount) <= most
