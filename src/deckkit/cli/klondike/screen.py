"""``deckkit klondike``: the board with its news, and what is typed under it."""

import time
from collections.abc import Sequence
from copy import copy
from typing import ClassVar

from rich.text import Text

from deckkit import ArgumentError, IllegalActionError, solitaire
from deckkit._frontends.games.klondike import place_name, sentence_for
from deckkit._support.checks import plural
from deckkit.cli.klondike.board import show_board, view_after
from deckkit.cli.klondike.typed_moves import MoveReader, as_typed
from deckkit.cli.shared.players import Players
from deckkit.cli.shared.screen import Ask, Screen

_SECONDS_A_CARD = 0.04
"""The pace at which a finish is shown."""
_OPENING = "Press Enter to draw, or type a move such as 3 5 or w f. Type ? for help."
_WHAT_NEXT = "Type n for a new game, u to undo or q to quit."
_NEW_GAME = ("n", "new", "new game")


class KlondikeScreen(Screen):
    """Redraws the board in place or, where it cannot, prints it again when it has changed."""

    game: solitaire.Klondike
    round_name = "game"
    short_forms: ClassVar = {**Screen.short_forms, "h": "hint"}
    keys: ClassVar = {
        "Enter, d": "draw, or turn the waste over when the stock is empty",
        "3 5, 35": "from column 3 to column 5: the card or the run that fits",
        "w 5": "from the waste, whose top card is on the right, to column 5",
        "3 f, w f": "to a foundation; f alone sends up any card that can go",
        "f 5": "from a foundation back to column 5",
        "7h 5, 7h 8s": "a card by its name, to a column or onto another card",
        "7h, 3, w": "to its foundation if it can go, or else to a column",
        "n, give up": "deal a new game, or end this one",
        "( 7h) [ 8s]": "on the board, red cards have round brackets",
    }

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        self._redraws = self.terminal.draws_cards and not self.terminal.console.is_dumb_terminal
        self._on_screen: solitaire.KlondikeView | None = None
        self._news = Text()
        self._wants_new_game = not self.game.events

    def show_title(self) -> None:
        """Show nothing, since the board has a heading."""

    def start_round(self) -> None:
        self._on_screen, self._news = None, Text(_OPENING)

    def wants_round(self, ask: Ask) -> bool:
        if not self._wants_new_game:
            self.show_turn(self.game.view(0))
            ask("What next?", self._read_what_next)
        self._wants_new_game = False
        return True

    def _read_what_next(self, answer: str) -> None:
        if " ".join(answer.lower().split()) not in _NEW_GAME:
            raise IllegalActionError("this game is over")
        self._check_for_cards()

    def _check_for_cards(self) -> None:
        """Raise, with this game still in place, if a stacked deck has no cards for another."""
        trial = copy(self.game)
        if trial.turn is not None:
            trial.play(solitaire.GiveUp())
        trial.deal()

    def show_result(self) -> None:
        """Show nothing, since the next question comes under the last board."""

    def note(self, remark: Text) -> None:
        self._news = remark
        self.show_turn(self.game.view(0))

    def show_turn(self, view: solitaire.KlondikeView) -> None:
        if self._redraws or view != self._on_screen:
            self._show_board(view)
        if self._news:
            self.terminal.say(self._news)
        if not self._redraws:
            self._news = Text()
        if view.outcome == "won":
            won = f"You won in {plural(len(self.game.actions), 'move')}! "
            self.terminal.say((won, "bold green"), _WHAT_NEXT)
        elif view.outcome is not None:
            ending = "No move is left. " if view.outcome == "stuck" else "You gave up. "
            self.terminal.say((ending, "bold"), _WHAT_NEXT)

    def _show_board(self, view: solitaire.KlondikeView) -> None:
        if self._redraws:
            self.terminal.console.clear()
        else:
            self.terminal.say()
        show_board(self.terminal, view, len(self.game.actions))
        self._on_screen = view

    def question(self, view: solitaire.KlondikeView) -> str:
        return "Your move:"

    def read(self, view: solitaire.KlondikeView, answer: str) -> solitaire.KlondikeAction:
        words = " ".join(answer.lower().split())
        if words in _NEW_GAME:
            self._check_for_cards()
            if self.game.can_undo and not self.terminal.ask("Leave this game? (y/n)", _is_yes):
                raise IllegalActionError("this game goes on")
            self._wants_new_game = True
            return solitaire.GiveUp()
        if words in ("give up", "resign"):
            return solitaire.GiveUp()
        if words not in ("", "d", "draw", "s", "stock"):
            return MoveReader(self.terminal, view).read(answer)
        if solitaire.Draw() not in view.legal_actions:
            reason = "that was your last pass" if view.waste else "so is the waste"
            raise IllegalActionError(f"the stock is empty, and {reason}")
        return solitaire.Draw()

    def describe(self, view: solitaire.KlondikeView, action: object) -> Text:
        match action:
            case solitaire.Move(card, column):
                target = place_name("foundation" if column is None else column)
                return self.terminal.cards([card]) + f" to {target}. Type {as_typed(action)}"
            case solitaire.Draw():
                return Text(f"{'draw' if view.stock_size else 'turn the waste over'}. Press Enter")
        return Text(f"nothing useful is left. {_WHAT_NEXT[:-1]}")

    def tell(self, events: Sequence[object]) -> None:
        """Make news of the last move. A deal, or a game so far, needs only its board."""
        if self._on_screen is None or not events:
            return
        if solitaire.Finishing() not in events:
            self._news = self.terminal.text(" ".join(filter(None, map(sentence_for, events))))
            return
        if self._redraws:
            self._show_finish(self._on_screen, events)
        finish = events[events.index(solitaire.Finishing()) :]
        cards = plural(sum(isinstance(event, solitaire.Moved) for event in finish), "card")
        self._news = Text(f"The win was certain, so the game played {cards} for you.")

    def _show_finish(self, view: solitaire.KlondikeView, events: Sequence[object]) -> None:
        """Show the cards going up one by one, from the view before the player's last action."""
        for event in events:
            view = view_after(view, event)
            if isinstance(event, solitaire.Moved):
                self._show_board(view)
                time.sleep(_SECONDS_A_CARD)


def _is_yes(answer: str) -> bool:
    if answer.lower() not in ("y", "yes", "n", "no"):
        raise ArgumentError("answer y or n")
    return answer.lower() in ("y", "yes")
