"""The session that every game is played in: rounds and turns, help, hints, undo and saving."""

from collections.abc import Callable
from copy import deepcopy

from rich.text import Text

from deckkit import Saved
from deckkit._frontends.wording import printable
from deckkit.cli.shared.interrupts import INTERRUPTED
from deckkit.cli.shared.people import checked_name
from deckkit.cli.shared.players import AnyGame
from deckkit.cli.shared.saving import SaveFile
from deckkit.cli.shared.screen import Screen
from deckkit.cli.shared.terminal import Answer, Quit, refusal
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError


class _Undone(Exception):
    """A choice was taken back, so the question that was being asked does not stand."""


class Session:
    """Plays rounds until the people stop. All that differs between games is in the screen."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._players = screen.players
        self._game = screen.game
        self._people = screen.players.people
        self._terminal = screen.terminal
        self._is_dealing = False
        """Whether the people have asked for a round that is not yet dealt."""
        self._events_told = 0
        self._seat_at_keyboard: int | None = None

    def run(self) -> int:
        """Play the whole session, and return the exit status."""
        status = 0
        with self._terminal.interrupts.held():
            if self._people.resumed is None:
                self._start()
            else:
                self._resume(self._people.resumed)
            try:
                self._play_rounds()
            except Quit:
                pass
            except KeyboardInterrupt:
                self._terminal.say()
                status = INTERRUPTED
            self._stop()
        return self._terminal.interrupts.status or status

    # Starting, saving and stopping

    def _start(self) -> None:
        if self._people.saves is not None:
            self._people.start_saved_game(self._players.entry.name, self._players.accounts())
            self._save()
        self._screen.show_title()

    def _resume(self, saves: SaveFile) -> None:
        saves.restore(self._restore)
        # A crash may have come between the save and the profiles.
        self._people.save_profiles(self._players.entry.name, self._players.accounts())
        if self._is_over():
            raise ArgumentError(f"the game in {saves.source} is finished: start a new one")
        self._screen.show_title()
        self._terminal.say(printable(f"Resumed from {saves.source}."))
        if self._game.turn is None:
            self._screen.show_standing()

    def _restore(self, fields: Saved) -> None:
        self._is_dealing = fields.get("dealing", bool)
        if self._is_dealing and self._game.turn is not None:
            raise ValueError("a round is both being dealt and being played")
        if self._people.profiles.keys() != self._players.accounts().keys():
            raise ValueError("a profile has no account in the game")

    def _save(self) -> None:
        if self._people.saves is not None:
            fields = self._people.saved_fields() | {"dealing": self._is_dealing}
            fields |= self._players.saved_fields() | self._screen.saved_fields()
            self._people.saves.keep(self._game, fields)

    def _save_with_profiles(self) -> None:
        # The game goes first: resuming can catch a profile up, but cannot take it back.
        self._save()
        if self._people.profiles:
            self._people.save_profiles(self._players.entry.name, self._players.accounts())
            self._save()  # The save notes what the profiles have counted.

    def _is_over(self) -> bool:
        return self._game.turn is None and self._players.are_done()

    def _stop(self) -> None:
        saves, game = self._people.saves, self._game
        if game.turn is not None:
            if saves is None and self._people.profiles:
                self._play_out_round()
            self._save_with_profiles()
        self._screen.show_summary()
        if saves is None:
            self._terminal.say(f"Game ID: {game.game_id}")
        elif farewell := saves.farewell(game.game_id, is_over=self._is_over()):
            self._terminal.say(farewell)

    def _play_out_round(self) -> None:
        """Finish a round that no save can resume, so that no one's stake is simply lost."""
        self._terminal.say("The round is played out, with nothing more staked for those who left.")
        while (seat := self._game.turn) is not None:
            player = self._players.bots.get(seat, self._players.passive_action)
            self._game.play(player(self._game.view(seat)))
        self._finish_round()

    # Rounds and turns

    def _play_rounds(self) -> None:
        if self._game.turn is not None:
            self._screen.start_round()
        while not self._is_over():
            try:
                if self._game.turn is not None or self._deal():
                    self._play_round()
            except _Undone:  # By now any private screen has gone, so that everyone is told.
                self._screen.note(Text("Back to your last choice."))

    def _play_round(self) -> None:
        self._name_person()  # A program's game may be resumed in the middle of a round.
        while (seat := self._game.turn) is not None:
            self._tell_news()
            self._game.play(self._action_of(seat))
        self._finish_round()
        self._save_with_profiles()  # The last action is saved together with its result.

    def _deal(self) -> bool:
        """Deal once the people ask for it, and return whether anyone is in the round."""
        if not (self._is_dealing or self._screen.wants_round(self._ask)):
            raise Quit
        self._is_dealing = True
        self._name_person()
        self._players.seat_waiting_bots()
        self._screen.start_round()
        is_dealt = self._screen.deal(self._ask)
        self._is_dealing, self._events_told = False, 0
        return is_dealt

    def _name_person(self) -> None:
        """Ask for a name, if no option or save has given one and there are others to play."""
        if not self._people.names and self._players.count_seats() != 1:
            self._people.names.append(self._ask("What is your name?", checked_name))
            self._players.seat_people()

    def _tell_news(self) -> None:
        events = self._screen.events()
        self._screen.tell(events[self._events_told :])
        self._events_told = len(events)

    def _finish_round(self) -> None:
        self._tell_news()
        self._seat_at_keyboard = None
        self._screen.show_result()
        self._players.settle()

    def _action_of(self, seat: int) -> object:
        screen, view = self._screen, self._game.view(seat)
        if seat in self._players.bots:
            self._save()
            return self._players.bots[seat](view)
        if not self._is_a_choice(self._game):
            (action,) = self._game.legal_actions
            self._terminal.say("Your only move: ", screen.describe(view, action), ".")
            return action
        if screen.is_private and seat != self._seat_at_keyboard:
            self._seat_at_keyboard = None
            self._ask(f"Pass the keyboard to {self._players.names()[seat]}, then press Enter.", str)
            if screen.has_turns_of_several_moves:
                self._seat_at_keyboard = seat
        with self._terminal.private_screen(screen.is_private):
            screen.show_turn(view)
            return self._ask(screen.question(view), lambda answer: screen.read(view, answer), view)

    def _is_a_choice(self, game: AnyGame) -> bool:
        """Whether a person is asked. Among others they always are, or it would give a hand away."""
        screen = self._screen
        return screen.is_private or screen.asks_for_only_move or len(game.legal_actions) > 1

    # The words that every question takes

    def _ask(self, question: str, read: Callable[[str], Answer], view: object = None) -> Answer:
        """Save, and ask until ``read`` accepts an answer. A ``view`` is the turn on the screen."""
        self._save()
        while True:
            answer = self._terminal.ask(question, str)
            try:
                match self._screen.short_forms.get(answer.lower(), answer.lower()):
                    case "help":
                        self._help(view)
                    case "hint" if view is None:
                        raise IllegalActionError("a hint is for a move: ask on your turn")
                    case "hint":
                        self._screen.show_hint(view)
                    case "undo":
                        self._undo()
                    case _:
                        return read(answer)
            except DeckkitError as error:
                self._screen.note(refusal(error))

    def _help(self, view: object) -> None:
        self._screen.show_help()
        if view is not None and self._terminal.console.is_terminal:  # The cards have scrolled off.
            self._terminal.ask("Press Enter to go back to the game:", str)
            self._screen.show_turn(view)

    def _undo(self) -> None:
        """Go back to the last choice that a person made in this round."""
        self._players.check_undo()
        trial, steps = deepcopy(self._game), 0
        while not steps or trial.turn in self._players.bots or not self._is_a_choice(trial):
            if not trial.can_undo:
                raise IllegalActionError(
                    f"there is nothing to undo in this {self._screen.round_name}"
                )
            trial.undo()
            steps += 1
        if self._game.turn is None:
            self._players.rounds = max(0, self._players.rounds - 1)
        for _ in range(steps):
            self._game.undo()
        self._is_dealing, self._events_told = False, 0
        with self._terminal.console.capture():  # The screen catches up with the round, unseen.
            self._screen.start_round()
            self._tell_news()
        raise _Undone
