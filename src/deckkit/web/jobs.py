"""All the work that runs a game's code, as functions from plain data to plain data.

A table's text is the only truth about it. A job is given the text and returns the next, so it can
run in any process, and a job that fails or whose result cannot be stored leaves nothing behind.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from deckkit._core.saves._kinds import is_deckkits
from deckkit._frontends.hosts.host import ChipsHost, Host
from deckkit.errors import ArgumentError, RulesError
from deckkit.web import rule_form, snapshots
from deckkit.web.kept_game import KeptGame
from deckkit.web.limits import Limits, RefusedError
from deckkit.web.players import Player
from deckkit.web.room import Progress, Room
from deckkit.web.snapshots import Json

WATCHERS = ""
"""Stands for those without a seat, where a seat's token hash would be."""


class Jobs:
    """The jobs of one game."""

    def __init__(self, host: Host, limits: Limits) -> None:
        self._host = host
        self._limits = limits
        self._rooms: dict[str, Room] = {}
        """The latest rooms by their text, which saves reading them again."""

    def summary(self, form: Json) -> str:
        """Describe the rules that a form gives, or refuse them."""
        return self._host.summary(self._new_game(form).rules)

    def open(self, form: Json) -> str:
        """Return the text of a new table."""
        host, game = self._host, self._new_game(form)
        seats = host.count_seats(game)
        about = {
            "summary": host.summary(game.rules),
            "rules": host.rules_in_full(game.rules),
            "wager_fields": host.wager_fields(game.rules) if isinstance(host, ChipsHost) else [],
        }
        kept, progress = KeptGame(host, game), Progress([""] * seats)
        text = Room(host, self._limits, kept, [None] * seats, progress, about).to_text()
        Room.from_text(host, self._limits, text)  # A table that would not come back is not opened.
        return text

    def _new_game(self, form: Json) -> Any:
        kind = self._host.entry.rules_class
        try:
            rules = rule_form.read_rules(kind, form)
            with rule_form.blaming(kind, None):
                return self._host.new_game(rules)
        except (RulesError, ArgumentError) as error:
            raise RefusedError(error, getattr(error, "field", None)) from None

    def step(self, text: str, message: Json, sender: str, here: list[str], now: float) -> Json:
        """Carry out a message, and return the table's new text with all that follows from it.

        ``sender`` and ``here`` are token hashes: of who sent it, and of everyone who is connected.
        """
        with self._room(text) as room:
            room.now = now
            if message["type"] == "wake":  # Whoever was here when the table was stored has gone.
                room.note_who_is_here(())
            room.note_who_is_here(here)
            self._carry_out(room, message, sender)
        shared = snapshots.shared_state(room)
        viewers = {who: room.holder(who) for who in (*here, sender)}
        own = {player: snapshots.own_state(room, player) for player in set(viewers.values())}
        outcome = {
            "text": room.to_text(),
            "seated": [person.token_hash for person in room.people],
            "deadline": room.deadline,
            "needs_bot": room.needs_bot,
            "step": room.progress.step,
            "states": {who: shared | own[player] for who, player in viewers.items()},
            "about": self._about(room) if message["type"] == "wake" else None,
        }
        self._keep(str(outcome["text"]), room)
        return outcome

    def _about(self, room: Room) -> Json:
        host = self._host
        return room.about | {
            "type": "about",
            "title": host.title,
            "round_name": host.round_name,
            "is_for_chips": isinstance(host, ChipsHost),
            # A user's game may name a seat by its number.
            "shows_seat_numbers": not is_deckkits(host.entry.game_class),
            "bots": list(host.entry.bots),
            "turn_seconds": self._limits.turn_seconds,
        }

    def _carry_out(self, room: Room, message: Json, sender: str) -> None:
        kind, player = message["type"], room.holder(sender)
        is_late = message.get("step") != room.progress.step
        if kind in ("wake", "look"):
            return
        if kind == "tick":
            if not is_late and room.deadline is not None and room.deadline <= room.now:
                self._do_what_is_due(room, message["thought"])
        elif kind == "sit":
            if player is None:  # Or else it is a repeat.
                room.sit(message.get("name"), sender)
        elif player is None:
            raise RefusedError("take a seat first")
        elif kind in _FOR_ONE_DECISION:
            if not is_late:
                _FOR_ONE_DECISION[kind](room, player, message)
        else:
            _FOR_ANY_TIME[kind](room, player, message)

    def _do_what_is_due(self, room: Room, thought: Any) -> None:
        if room.game.turn is None:
            room.deal(thought or {})
        else:
            room.act_for_actor(thought)

    def think(self, text: str) -> object:
        """Return a bot's choice for the seat to act or, between rounds, the bots' wagers."""
        host, room = self._host, Room.from_text(self._host, self._limits, text)
        game, actor = room.game, room.actor
        if game.turn is None and isinstance(host, ChipsHost):
            view = game.view(None)
            return {
                player.name: host.bot_wager(host.bot(player.bot, game.rules), view, player.chips)
                for player in room.players
                if player.bot
            }
        view = game.view(game.turn)
        if actor is None and isinstance(host, ChipsHost):
            return host.plain_move(view)
        action = host.bot(actor.bot if actor else None, game.rules)(view)
        host.play(game, str(action))  # If it will not do, that is a fault of the bot.
        return str(action)

    def hint(self, text: str, sender: str) -> Json:
        room = Room.from_text(self._host, self._limits, text)
        player = room.holder(sender)
        if player is None or player is not room.actor:
            raise RefusedError("a hint is for a move: it is not your turn")
        words, action = self._host.hint(room.view_of(player), room.wording)
        return {"type": "hint", "step": room.progress.step, "text": words, "action": action}

    @contextmanager
    def _room(self, text: str) -> Iterator[Room]:
        """Lend the room that a text stands for. It is forgotten unless it is surely unchanged."""
        room = self._rooms.pop(text, None) or Room.from_text(self._host, self._limits, text)
        try:
            yield room
        except RefusedError:
            self._keep(text, room)
            raise

    def _keep(self, text: str, room: Room) -> None:
        self._rooms[text] = room
        if len(self._rooms) > self._limits.tables:
            del self._rooms[next(iter(self._rooms))]


_Handlers = dict[str, Callable[[Room, Player, Json], None]]
_FOR_ONE_DECISION: _Handlers = {
    "act": lambda room, player, message: room.act(player, message.get("action")),
    "undo": lambda room, player, _: room.undo(player),
    "ready": lambda room, player, message: room.get_ready(player, message.get("wager")),
    "withdraw": lambda room, player, _: room.withdraw(player),
}
"""These name the step that they answer, and do nothing if the table has moved on."""
_FOR_ANY_TIME: _Handlers = {
    "add_bot": lambda room, _, message: room.add_bot(message.get("kind")),
    "send_away": lambda room, _, message: room.send_away(message.get("name")),
    "move": lambda room, player, message: room.move(player, message.get("seat")),
    "buy_in": lambda room, player, _: room.buy_in(player),
    "leave": lambda room, player, _: room.leave(player),
}
PLAYERS_MESSAGES = (*_FOR_ONE_DECISION, *_FOR_ANY_TIME)
