"""``deckkit klondike``: its options, and the loop that shows the board and obeys the player."""

import time
from collections.abc import Sequence
from copy import copy
from typing import Annotated

import typer
from rich.text import Text

from deckkit import ArgumentError, DeckkitError, IllegalActionError, solitaire
from deckkit._support.checks import plural
from deckkit.cli.klondike.board import show_board
from deckkit.cli.klondike.frames import view_after
from deckkit.cli.klondike.typed_moves import MoveReader, as_typed
from deckkit.cli.shared import options
from deckkit.cli.shared.interrupts import INTERRUPTED
from deckkit.cli.shared.saving import SaveFile
from deckkit.cli.shared.terminal import Quit, Terminal, printable

_SECONDS_A_CARD = 0.04
"""The pace at which a finish is shown."""
_OPENING = "Press Enter to draw, or type a move such as 3 5 or w f. Type ? for help."
_WHAT_NEXT = "Type n for a new game, u to undo or q to quit."
_HELP = """\
Build each foundation up by suit, from ace to king. Build the columns down, in
alternating colours. Only a king goes to an empty column.

  Enter or d   draw, or turn the waste over when the stock is empty
  3 5          from column 3 to column 5: the card or the run that fits
  w 5          from the waste to column 5
  3 f, w f     to a foundation; f alone sends up any card that can go
  f 5          from a foundation back to column 5
  7h 5, 7h 8s  a card by its name, to a column or onto another card
  7h, 3, w     to its foundation if it can go, or else to a column

  u  undo      h  hint      n  new game      give up      q  quit

Between two piles the space is optional: 35, w5, 3f. The top of the waste is
its rightmost card. Red cards are in (round) brackets, black in [square] ones.
"""


def klondike(
    context: typer.Context,
    draw: Annotated[int, typer.Option(help="Cards to a draw: 1 or 3.")] = 1,
    passes: Annotated[
        int | None,
        typer.Option(help="How often you may go through the stock.", show_default="no limit"),
    ] = None,
    auto_finish: Annotated[
        bool, typer.Option(help="Play the game out once the win is certain.")
    ] = True,
    game_id: options.GameId = None,
    save: options.Save = None,
    resume: options.Resume = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play Klondike solitaire, with undo and hints."""
    with options.named_as_options("draw", "passes"):
        rules = solitaire.KlondikeRules(draw=draw, passes=passes, auto_finish=auto_finish)
    saves = SaveFile(context, solitaire.Klondike, rules, save, resume)
    game = saves.game or solitaire.Klondike(rules, rng=game_id)
    terminal = Terminal(text_suits=bool(text_suits), color=color is not False)
    KlondikeSession(terminal, game, saves).run()


class KlondikeSession:
    """Deals and plays rounds of Klondike until the person stops.

    On a terminal the board is redrawn in place. Anywhere else, and with suits as words, it is
    printed again only when it has changed.
    """

    def __init__(
        self, terminal: Terminal, game: solitaire.Klondike, saves: SaveFile[solitaire.Klondike]
    ) -> None:
        self._terminal = terminal
        self._game = game
        self._saves = saves
        self._redraws = terminal.draws_cards and not terminal.console.is_dumb_terminal
        self._on_screen: solitaire.KlondikeView | None = None

    def run(self) -> None:
        """Play the whole session, and leave the program with its exit status."""
        terminal = self._terminal
        status = 0
        with terminal.interrupts.held():
            try:
                self._play()
            except Quit:
                pass
            except KeyboardInterrupt:
                terminal.say()
                status = INTERRUPTED
            terminal.say(self._saves.farewell(self._game.game_id, is_over=False))
        raise typer.Exit(terminal.interrupts.status or status)

    def _play(self) -> None:
        if not self._game.events:
            self._game.deal()
        self._saves.keep(self._game)
        news = Text(_OPENING if self._game.outcome is None else "")
        while True:
            self._show(news)
            question = "Your move:" if self._game.outcome is None else "What next?"
            answer = self._terminal.ask(question, str)
            before = self._game.view(0)
            try:
                news = self._obey(answer)
            except DeckkitError as error:
                reason = printable(str(error))
                news = Text(f"{reason[:1].upper()}{reason[1:]}.", "yellow")
            if self._game.view(0) != before:
                self._saves.keep(self._game)

    def _show(self, news: Text) -> None:
        view = self._game.view(0)
        if self._redraws or view != self._on_screen:
            self._show_board(view)
        if news:
            self._terminal.say(news)
        if view.outcome is not None:
            self._terminal.say(self._ending(view.outcome), " ", _WHAT_NEXT)

    def _show_board(self, view: solitaire.KlondikeView) -> None:
        if self._redraws:
            self._terminal.console.clear()
        else:
            self._terminal.say()
        show_board(self._terminal, view, len(self._game.actions))
        self._on_screen = view

    def _ending(self, outcome: str) -> tuple[str, str]:
        if outcome == "won":
            return f"You won in {plural(len(self._game.actions), 'move')}!", "bold green"
        return "No move is left." if outcome == "stuck" else "You gave up.", "bold"

    def _obey(self, answer: str) -> Text:
        """Carry out what was typed, and return the news of it."""
        match " ".join(answer.lower().split()):
            case "?" | "help":
                return self._help()
            case "u" | "undo":
                self._game.undo()
                return Text("Undone.")
            case "n" | "new" | "new game":
                return self._new_game()
            case _ if self._game.outcome is not None:
                return Text("This game is over.", "yellow")
            case "h" | "hint":
                return self._hint()
            case "give up" | "resign":
                return self._act(solitaire.GiveUp())
            case "" | "d" | "draw" | "s" | "stock":
                return self._draw()
            case _:
                return self._act(MoveReader(self._terminal, self._game.view(0)).read(answer))

    def _help(self) -> Text:
        if not self._redraws:
            return Text(_HELP)
        self._terminal.console.clear()
        self._terminal.say(_HELP)
        self._terminal.ask("Press Enter to go back to the game:", str)
        return Text()

    def _new_game(self) -> Text:
        is_under_way = self._game.turn is not None and self._game.can_undo
        if is_under_way and not self._terminal.ask("Leave this game? (y/n)", _read_yes_or_no):
            return Text()
        game = copy(self._game)  # A stacked deck may have no more cards, and then this game stays.
        if game.turn is not None:
            game.play(solitaire.GiveUp())
        game.deal()
        self._game = game
        return Text("A new game.")

    def _hint(self) -> Text:
        view = self._game.view(0)
        match solitaire.klondike_hint(view):
            case solitaire.Move(card, column) as move:
                card_text = self._terminal.cards([card])
                target = _place_name("foundation" if column is None else column)
                return Text.assemble("Hint: ", card_text, f" to {target}. Type {as_typed(move)}.")
            case solitaire.Draw():
                advice = "draw" if view.stock_size else "turn the waste over"
                return Text(f"Hint: {advice}. Press Enter.")
            case _:
                return Text(f"Hint: nothing useful is left. {_WHAT_NEXT}")

    def _draw(self) -> Text:
        if solitaire.Draw() not in self._game.legal_actions:
            has_waste = bool(self._game.view(0).waste)
            reason = "that was your last pass" if has_waste else "so is the waste"
            raise IllegalActionError(f"the stock is empty, and {reason}")
        return self._act(solitaire.Draw())

    def _act(self, action: solitaire.KlondikeAction) -> Text:
        """Play an action, show the finish if one follows, and return the news."""
        before = self._game.view(0)
        self._game.play(action)
        events = self._game.events[len(before.events) :]
        if solitaire.Finishing() not in events:
            return Text(" ").join(filter(None, map(self._sentence, events)))

        if self._redraws:
            self._show_finish(before, events)
        finish = events[events.index(solitaire.Finishing()) :]
        count = sum(isinstance(event, solitaire.Moved) for event in finish)
        return Text(f"The win was certain, so the game played {plural(count, 'card')} for you.")

    def _show_finish(self, view: solitaire.KlondikeView, events: Sequence[object]) -> None:
        """Show the cards going up one by one, from the view before the player's last action."""
        for event in events:
            view = view_after(view, event)
            if isinstance(event, solitaire.Moved):
                self._show_board(view)
                time.sleep(_SECONDS_A_CARD)

    def _sentence(self, event: object) -> Text:
        cards = self._terminal.cards
        match event:
            case solitaire.Drew(drawn):
                return Text.assemble("Drew ", cards(drawn), ".")
            case solitaire.TurnedOver():
                return Text("Turned the waste over.")
            case solitaire.Moved(run, _, target):
                more = f" and {len(run) - 1} more" if len(run) > 1 else ""
                return Text.assemble("Moved ", cards(run[:1]), f"{more} to {_place_name(target)}.")
            case solitaire.TurnedUp(card):
                return Text.assemble("Turned up ", cards([card]), ".")
        return Text()


def _place_name(place: int | str) -> str:
    return f"column {place + 1}" if isinstance(place, int) else f"the {place}"


def _read_yes_or_no(answer: str) -> bool:
    if answer.lower() not in ("y", "yes", "n", "no"):
        raise ArgumentError("answer y or n")
    return answer.lower() in ("y", "yes")
