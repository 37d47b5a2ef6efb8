"""The driver that every terminal game runs on: people, the menu, turns and the game ID."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Generic

import attrs
import typer

from deckkit._frontends.chips import chips_text
from deckkit._support.checks import quote, whole_number
from deckkit.cli.shared.interrupts import INTERRUPTED
from deckkit.cli.shared.profiles import Account, Profile
from deckkit.cli.shared.terminal import Quit, Terminal, printable
from deckkit.errors import ArgumentError
from deckkit.game import ActionT, Bot, Game, ViewT

_MOST_PEOPLE = 1000
_MOST_DIGITS = 20  # Enough to be refused as too many; Python cannot convert thousands of digits.
_LONGEST_NAME = 40


def checked_name(text: str) -> str:
    """Return a player's name as it is safe to show, or refuse it."""
    name = printable(text.strip())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise ArgumentError(f"a name has 1 to {_LONGEST_NAME} characters, not {quote(text)}")
    return name


def _read_players(players: Sequence[str]) -> tuple[list[str], int]:
    """Return the names that ``--players`` gives, and how many people it asks for."""
    parts = [part for text in players for part in text.split(",")]
    if len(parts) == 1 and parts[0].strip().removeprefix("-").isdecimal():
        count = int(parts[0][:_MOST_DIGITS])
        return [], whole_number("--players", count, 1, _MOST_PEOPLE)
    return [checked_name(part) for part in parts], len(parts)


class People:
    """Who is at the keyboard, from ``--players`` and ``--profile``, and how they like it shown."""

    def __init__(
        self,
        players: Sequence[str] | None,
        profiles: Sequence[str] | None,
        text_suits: bool | None,
        color: bool | None,
    ) -> None:
        self.names, wanted = _read_players(players or ())
        self.profiles: dict[str, Profile] = {}
        for name in profiles or ():
            self._open_profile(checked_name(name))
        if wanted > 1:  # One person alone is asked for a name instead.
            self.names += [f"Player {number + 1}" for number in range(len(self.names), wanted)]
        if len({name.casefold() for name in self.names}) < len(self.names):
            raise ArgumentError("two players have the same name")

        chosen = {"text_suits": text_suits, "color": color}
        self.chosen_display = {name: value for name, value in chosen.items() if value is not None}
        # The screen is shared, so the first profile's choices hold for everyone.
        kept = next((profile.display for profile in self.profiles.values()), {})
        display = kept | self.chosen_display
        self.terminal = Terminal(
            text_suits=display.get("text_suits", False), color=display.get("color", True)
        )

    def _open_profile(self, name: str) -> None:
        """Give the player of this name a profile, adding them if ``--players`` did not."""
        same = [known for known in self.names if known.casefold() == name.casefold()]
        if same:
            name = same[0]
        else:
            self.names.append(name)
        self.profiles[name] = Profile(name)

    def save(self, name: str, game: str, account: Account) -> None:
        """Save a player's account in a game, if they have a profile."""
        if profile := self.profiles.get(name):
            profile.save(game, account, self.chosen_display)

    def ask_for_a_name(self) -> str:
        return self.terminal.ask("What is your name?", checked_name, may_quit=False)


class Session(ABC, Generic[ViewT, ActionT]):
    """Plays rounds of a game until the people stop. Each game fills in the abstract methods."""

    title: str

    def __init__(self, people: People, game: Game[ViewT, ActionT], game_id: int) -> None:
        self.people = people
        self.terminal = people.terminal
        self.bots: dict[int, Bot[ViewT, ActionT]] = {}
        self._game = game
        self._game_id = game_id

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
        """Show and save whatever is due when the people stop."""

    def resume(self, name: str, game: str, chips: Fraction, least: Fraction) -> Account:
        """Return a person's account; one who is new, or cannot bet ``least``, buys ``chips``."""
        profile = self.people.profiles.get(name)
        if profile is None or game not in profile.accounts:
            return Account(chips)
        account = profile.accounts[game]
        ending = "."
        if not account.chips or account.chips < least:
            account = attrs.evolve(account, chips=account.chips + chips)
            ending = ", after buying in again."
        self.title += f"\nWelcome back, {name}. You have {chips_text(account.chips)} chips{ending}"
        return account

    def run(self) -> None:
        """Play the whole session, and leave the program with its exit status."""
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
                if not self.deal():
                    continue
                self._play_round()
                if not self.finish():
                    break
        except Quit:
            pass
        except KeyboardInterrupt:
            self.terminal.say()
            return INTERRUPTED
        return 0

    def _play_round(self) -> None:
        """Narrate the events and take each seat's action, until no one has the turn."""
        events_told = 0
        while True:
            events = self._game.events
            for event in events[events_told:]:
                self.tell(event)
            events_told = len(events)
            seat = self._game.turn
            if seat is None:
                return
            view = self._game.view(seat)
            action = self.bots[seat](view) if seat in self.bots else self.ask(seat, view)
            self._game.play(action)


def _read_menu(answer: str) -> bool:
    """Return whether the answer is to play another round."""
    if answer.lower() not in ("1", "2", "play"):
        raise ArgumentError(f"{quote(answer)} is neither 1 nor 2")
    return answer != "2"
