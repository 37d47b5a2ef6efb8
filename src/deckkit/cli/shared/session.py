"""The driver that every terminal game runs on: the menu, turns, saving and the game ID."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, Generic

import attrs
import typer

from deckkit import Saved
from deckkit._frontends.chips import chips_text
from deckkit._support.checks import quote
from deckkit.cli.shared.interrupts import INTERRUPTED
from deckkit.cli.shared.people import People as People
from deckkit.cli.shared.profiles import Account
from deckkit.cli.shared.saving import SaveFile
from deckkit.cli.shared.terminal import Quit, printable
from deckkit.errors import ArgumentError
from deckkit.game import ActionT, Bot, Game, ViewT


class Session(ABC, Generic[ViewT, ActionT]):
    """Plays rounds of a game until the people stop. Each game fills in the abstract methods."""

    title: str
    account_name = ""
    """What profiles call this game, if they keep accounts for it."""

    def __init__(self, people: People, game: Game[ViewT, ActionT], game_id: int) -> None:
        self.people = people
        self.terminal = people.terminal
        self.bots: dict[int, Bot[ViewT, ActionT]] = {}
        self._game = game
        self._game_id = game_id
        self._is_dealing = False
        """Whether the people have asked for a round that is not yet dealt."""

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
        """Show the round's outcome, and return whether another can follow."""

    def passive_action(self, view: ViewT) -> ActionT:
        """Return what a person who has left does. A game that keeps accounts must say."""
        raise NotImplementedError

    def sum_up(self) -> None:
        """Show whatever is due when the people stop."""

    def accounts(self) -> dict[str, Account]:
        """Return each person's account by name, without what they have at stake."""
        return {}

    def saved_fields(self) -> dict[str, object]:
        """Return the session's own state as plain values, to be saved beside the game."""
        return {}

    def is_finished(self) -> bool:
        """Whether a resumed game, which is between rounds, can have no more."""
        return False

    def show_position(self) -> None:
        """Show where a resumed game stands. The events of its round are told after this."""

    def open_account(self, name: str, chips: Fraction, least: Fraction) -> Account:
        """Return a person's account; one who is new, or cannot bet ``least``, buys ``chips``."""
        game = self.account_name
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
        saves = self.people.saves
        with interrupts.held():
            if saves is not None and saves.game is not None:
                self._resume(saves)
            else:
                self._start()
            status = self._play_rounds()
            if self._game.turn is not None:
                if saves is None and self.people.profiles:
                    self._settle_round()
                self._save_with_profiles()
            self.sum_up()
            if saves is None:
                self.terminal.say(f"Game ID: {self._game_id}")
            elif farewell := saves.farewell(self._game_id, is_over=self._is_over()):
                self.terminal.say(farewell)
        raise typer.Exit(interrupts.status or status)

    def _settle_round(self) -> None:
        """Play out a round that no save can resume, so that no one's stake is simply lost."""
        self.terminal.say("The round is played out, with nothing more staked for those who left.")
        events_told = len(self._game.events)
        while (seat := self._game.turn) is not None:
            self._game.play(self.bots.get(seat, self.passive_action)(self._game.view(seat)))
        for event in self._game.events[events_told:]:
            self.tell(event)
        self.finish()

    def _start(self) -> None:
        if self.people.saves is not None:
            self.people.start_saved_game(self.account_name, self.accounts())
            self.save()
        self.terminal.say((self.title, "bold"))

    def _resume(self, saves: SaveFile[Any]) -> None:
        if saves.fields is not None:
            with saves.reading_fields():
                self._restore(saves.fields)
        # A crash may have come between the save and the profiles.
        self.people.save_profiles(self.account_name, self.accounts())
        if self._is_over():
            raise ArgumentError(f"the game in {saves.source} is finished: start a new one")
        if saves.path != saves.source:
            self.save()
        self.terminal.say((self.title, "bold"))
        self.terminal.say(printable(f"Resumed from {saves.source}."))
        self.show_position()

    def _restore(self, fields: Saved) -> None:
        self._is_dealing = fields.get("dealing", bool)
        if self._is_dealing and self._game.turn is not None:
            raise ValueError("a round is both being dealt and being played")
        if not self.people.profiles.keys() <= self.accounts().keys():
            raise ValueError("a profile has no account in the game")

    def _is_over(self) -> bool:
        return self._game.turn is None and self.is_finished()

    def save(self) -> None:
        """Save the game, if that was asked for."""
        if self.people.saves is not None:
            fields = self.people.saved_fields() | {"dealing": self._is_dealing}
            self.people.saves.keep(self._game, fields | self.saved_fields())

    def _save_with_profiles(self) -> None:
        # The game goes first: resuming can catch a profile up, but cannot take it back.
        self.save()
        if self.people.profiles:
            self.people.save_profiles(self.account_name, self.accounts())
            self.save()  # The save notes what the profiles have counted.

    def _play_rounds(self) -> int:
        """Play until the people stop, and return the exit status."""
        try:
            while self._game.turn is not None or self._start_round():
                self._play_round()
                can_go_on = self.finish()
                self._save_with_profiles()
                if not can_go_on:
                    break
        except Quit:
            pass
        except KeyboardInterrupt:
            self.terminal.say()
            return INTERRUPTED
        return 0

    def _start_round(self) -> bool:
        """Offer the menu until a round is dealt, or return false if the people choose to exit."""
        while self._is_dealing or self.terminal.ask("Enter 1 to play, 2 to exit:", _read_menu):
            self._is_dealing = True
            self.save()
            self._name_person()
            is_dealt = self.deal()
            self._is_dealing = False
            if is_dealt:
                return True
            self.save()
        return False

    def _name_person(self) -> None:
        """Ask for a name, if no option or save has given one."""
        if not self.people.names:
            self.people.names.append(self.people.ask_for_a_name())
            self.seat_person(self.people.names[0])
            self.save()

    def _play_round(self) -> None:
        """Narrate the events and take each seat's action, until no one has the turn."""
        self._name_person()  # A program's game may be resumed in the middle of a round.
        events_told = 0
        while True:
            events = self._game.events
            for event in events[events_told:]:
                self.tell(event)
            events_told = len(events)
            seat = self._game.turn
            if seat is None:
                return  # The last action is saved together with what finish() makes of it.
            self.save()
            view = self._game.view(seat)
            action = self.bots[seat](view) if seat in self.bots else self.ask(seat, view)
            self._game.play(action)


def _read_menu(answer: str) -> bool:
    """Return whether the answer is to play another round."""
    if answer.lower() not in ("1", "2", "play"):
        raise ArgumentError(f"{quote(answer)} is neither 1 nor 2")
    return answer != "2"
