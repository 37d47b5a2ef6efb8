"""A match of any trick game, between one person at the keyboard and computer players."""

import copy
from collections.abc import Sequence
from typing import Any, TypeAlias

from deckkit import tricks
from deckkit._support.checks import plural, quote
from deckkit.cli.shared.people import People
from deckkit.cli.shared.session import Session
from deckkit.cli.tricks.question import UNDO, Question
from deckkit.cli.tricks.screen import Screen
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.game import Bot, bot_for

AnyGame: TypeAlias = tricks.TrickGame[Any, Any]
AnyBots: TypeAlias = Bot[Any, Any] | Sequence[Bot[Any, Any] | None]

_NAMES_FROM_THE_LEFT = {2: ["North"], 3: ["West", "East"], 4: ["West", "North", "East"]}
"""What the other seats are called, by the size of the table."""
_TAKE_BACK = object()
"""What an answer of ``undo`` is read as, since any other value could be a game's action."""


def _seated_bots(bots: AnyBots, seats: int) -> dict[int, Bot[Any, Any]]:
    """Return the bots by seat, leaving out the person's seat."""
    if callable(bots):
        return dict.fromkeys(range(1, seats), bots)
    if isinstance(bots, Sequence) and len(bots) != seats:
        raise ArgumentError(f"the game has {plural(seats, 'seat')}, but the list is {quote(bots)}")
    seated = {seat: bot for seat in range(seats) if (bot := bot_for(seat, bots)) is not None}
    if len(seated) != seats - 1:
        raise ArgumentError("the list of bots needs exactly one None, for the person's seat")
    return seated


def _seat_names(seats: int, own_seat: int, own_name: str) -> list[str]:
    others = _NAMES_FROM_THE_LEFT.get(seats) or [f"Bot {number}" for number in range(1, seats)]
    from_own_seat = [own_name, *others]
    return [from_own_seat[(seat - own_seat) % seats] for seat in range(seats)]


class TrickSession(Session[tricks.View[Any, Any], Any]):
    """Deals hands until the match is won. It knows a game only as a ``TrickGame``."""

    def __init__(self, people: People, game: AnyGame, bots: AnyBots, title: str) -> None:
        super().__init__(people, game, game.game_id)
        if len(people.names) > 1:
            raise ArgumentError("this game seats one person")
        self.title = f"{title}\nOn your turn, {UNDO} takes back your last choice and q quits."
        self._table = game
        self.bots = _seated_bots(bots, game.seats)
        self._seat = next(seat for seat in range(game.seats) if seat not in self.bots)
        own_name = people.names[0] if people.names else "You"  # Until they are asked for one.
        self._names = _seat_names(game.seats, self._seat, own_name)
        self._screen = Screen(self.terminal, self._names, self._seat)
        self._events_told = 0

    def seat_person(self, name: str) -> None:
        self._names[self._seat] = name

    def deal(self) -> bool:
        self._table.deal()
        self._events_told = 0
        self.terminal.rule(f"Hand {self._table.hands_dealt}")
        return True

    def is_finished(self) -> bool:
        return bool(self._table.winners)

    def show_position(self) -> None:
        if self._table.turn is None:
            self._screen.show_scores(self._table.view(self._seat))
        else:
            self.terminal.rule(f"Hand {self._table.hands_dealt}")

    def tell(self, event: object) -> None:
        self._tell_news()

    def _tell_news(self) -> None:
        """Narrate from the person's own view, which also has the events that only they see."""
        events = self._table.view(self._seat).events
        for event in events[self._events_told :]:
            self._screen.tell(event, self._table.dealer)
        self._events_told = len(events)

    def ask(self, seat: int, view: tricks.View[Any, Any]) -> object:
        self._tell_news()
        while (action := self._ask_once()) is _TAKE_BACK:
            self._take_back()
        return action

    def _ask_once(self) -> object:
        game = self._table
        view = game.view(self._seat)
        question = Question(view, game.read, self.terminal, self._screen.wording)
        # A stock of one card is there to be turned up, and not to be drawn from.
        self._screen.show_turn(view, question, stock=len(game.stock) if game.stock_size > 1 else 0)

        def read(answer: str) -> object:
            if answer.lower() != UNDO:
                return question.read(answer)
            if not self._undo_to_own_turn(copy.deepcopy(game)):
                raise IllegalActionError("you have nothing to take back in this hand")
            return _TAKE_BACK

        return self.terminal.ask(question.text, read)

    def _undo_to_own_turn(self, game: AnyGame) -> bool:
        """Undo actions up to and including the person's last, and return whether there was one."""
        while game.can_undo:
            game.undo()
            if game.turn == self._seat:
                return True
        return False

    def _take_back(self) -> None:
        self._undo_to_own_turn(self._table)
        self._events_told = len(self._table.view(self._seat).events)
        self.save()
        self.terminal.say("Back to your last choice.")

    def finish(self) -> bool:
        game = self._table
        self._tell_news()
        self._screen.show_result(game.view(self._seat), game.results)
        if game.winners:
            self._screen.show_winners(game.winners)
        return not game.winners
