"""The driver that every terminal game runs on: people, the menu, turns and the game ID."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Generic

import attrs
import typer

from deckkit._frontends.chips import chips_text
from deckkit._support.checks import quote, whole_number
from deckkit.cli.shared.interrupts import INTERRUPTED, Interrupts
from deckkit.cli.shared.profiles import Account, Profile
from deckkit.cli.shared.terminal import Answer, Quit, Terminal, printable
from deckkit.errors import ArgumentError
from deckkit.game import ActionT, Bot, Game, ViewT

_MOST_PEOPLE = 1000
_LONGEST_NAME = 40


def checked_name(text: str) -> str:
    name = printable(text.strip())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise ArgumentError(f"a name has 1 to {_LONGEST_NAME} characters, not {quote(text)}")
    return name


class _GameTerminal(Terminal):
    """A terminal whose questions are the only places where a game can be interrupted."""

    def __init__(self, *, text_suits: bool, color: bool) -> None:
        super().__init__(text_suits=text_suits, color=color)
        self.interrupts = Interrupts()

    def ask(self, question: str, read: Callable[[str], Answer], *, may_quit: bool = True) -> Answer:
        with self.interrupts.allowed():
            return super().ask(question, read, may_quit=may_quit)


class People:
    """Who is at the keyboard, from ``--players`` and ``--profile``, and how they like it shown."""

    def __init__(
        self,
        players: Sequence[str] | None,
        profiles: Sequence[str] | None,
        text_suits: bool | None,
        color: bool | None,
    ) -> None:
        given = [part for text in players or () for part in text.split(",")]
        wanted = None
        if len(given) == 1 and given[0].strip().removeprefix("-").isdecimal():
            wanted = whole_number("--players", int(given.pop()[:20]), 1, _MOST_PEOPLE)
        self.names = [checked_name(text) for text in given]
        self.profiles: dict[str, Profile] = {}
        for name in map(checked_name, profiles or ()):
            name = next(
                (known for known in self.names if known.casefold() == name.casefold()), name
            )
            if name not in self.names:
                self.names.append(name)
            self.profiles[name] = Profile(name)
        if wanted is not None and wanted > 1:
            self.names += [f"Player {number + 1}" for number in range(len(self.names), wanted)]
        if len({name.casefold() for name in self.names}) < len(self.names):
            raise ArgumentError("two players have the same name")

        chosen = {"text_suits": text_suits, "color": color}
        self.chosen_display = {name: value for name, value in chosen.items() if value is not None}
        kept = next((profile.display for profile in self.profiles.values()), {})
        display = kept | self.chosen_display
        self.terminal = _GameTerminal(
            text_suits=display.get("text_suits", False), color=display.get("color", True)
        )

    def save(self, name: str, game: str, account: Account) -> None:
        if profile := self.profiles.get(name):
            profile.save(game, account, self.chosen_display)

    def ask_for_a_name(self) -> str:
        return self.terminal.ask("What is your name?", checked_name, may_quit=False)


class Session(ABC, Generic[ViewT, ActionT]):
    """A game's terminal front end fills in the abstract methods."""

    title: str

    def __init__(self, people: People, game: Game[ViewT, ActionT], game_id: int) -> None:
        self.people, self.terminal = people, people.terminal
        self.bots: dict[int, Bot[ViewT, ActionT]] = {}
        self._game, self._game_id = game, game_id

    @abstractmethod
    def seat_person(self, name: str) -> None:
        """Give a person a seat."""

    @abstractmethod
    def deal(self) -> bool:
        """Start a round, or return false if no one is in it."""

    @abstractmethod
    def tell(self, event: object) -> None:
        """Narrate one public event."""

    @abstractmethod
    def ask(self, seat: int, view: ViewT) -> ActionT:
        """Show a person the game, and return a legal action."""

    @abstractmethod
    def finish(self) -> bool:
        """Show and save the round's outcome, and return whether another can follow."""

    def sum_up(self) -> None:
        """Say any last words."""

    def resume(self, name: str, game: str, chips: Fraction, least: Fraction) -> Account:
        """Return a person's account; one who is new, or cannot bet ``least``, buys ``chips``."""
        profile = self.people.profiles.get(name)
        if profile is None or game not in profile.accounts:
            return Account(chips)
        account = profile.accounts[game]
        is_broke = not account.chips or account.chips < least
        account = attrs.evolve(account, chips=account.chips + chips * is_broke)
        self.title += f"\nWelcome back, {name}. You have {chips_text(account.chips)} chips"
        self.title += ", after buying in again." if is_broke else "."
        return account

    def run(self) -> None:
        interrupts = self.terminal.interrupts
        with interrupts.held():
            self.terminal.say((self.title, "bold"))
            status = self._play_rounds()
            self.sum_up()
            self.terminal.say(f"Game ID: {self._game_id}")
        raise typer.Exit(interrupts.status or status)

    def _play_rounds(self) -> int:
        """Play until the people stop, and return the exit status."""
        try:
            while self.terminal.ask("Enter 1 to play, 2 to exit:", _read_menu):
                if not self.people.names:
                    self.people.names.append(self.people.ask_for_a_name())
                    self.seat_person(self.people.names[0])
                if self.deal() and not self._play_round():
                    break
        except Quit:
            pass
        except KeyboardInterrupt:
            self.terminal.say()
            return INTERRUPTED
        return 0

    def _play_round(self) -> bool:
        told = 0
        while True:
            events = self._game.events
            for event in events[told:]:
                self.tell(event)
            told = len(events)
            if (seat := self._game.turn) is None:
                return self.finish()
            view = self._game.view(seat)
            self._game.play(self.bots[seat](view) if seat in self.bots else self.ask(seat, view))


def _read_menu(answer: str) -> bool:
    if answer.lower() not in ("1", "2", "play"):
        raise ArgumentError(f"{quote(answer)} is neither 1 nor 2")
    return answer != "2"
