"""The screen of any :class:`~deckkit.CardGame`."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from deckkit import CardGame, GameRules, kit
from deckkit._frontends.games.kit import Narrator
from deckkit._frontends.wording import as_words, printable
from deckkit.cli.kit.question import KitQuestion
from deckkit.cli.shared.players import Players
from deckkit.cli.shared.screen import Screen

_View = kit.View[Any, Any]


class KitScreen(Screen):
    """Draws a kit game from its picture, and tells its events as sentences."""

    game: CardGame[Any, Any]
    asks_for_only_move = True  # Or else whole rounds could go by, without a sight of the table.
    has_turns_of_several_moves = True

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        players.rounds = self.game.rounds_dealt - (self.game.turn is not None)

    def title(self) -> str:
        rules = self.game.rules
        house = f" ({rules.describe()})" if isinstance(rules, GameRules) else ""
        lowest = " The lowest score wins." if self.game.lowest_wins else ""
        return printable(f"{as_words(type(self.game).__name__).title()}{house}.{lowest}")

    def result_rows(self) -> dict[str, Sequence[object]]:
        return {"This round": self.game.view(None).points}

    def tell(self, events: Sequence[object]) -> None:
        own_seat = None if self.is_private else self.players.own_seats()[0]
        for line in Narrator(self.wording, own_seat).lines(events):
            self.terminal.tell(line)

    def show_turn(self, view: _View) -> None:
        if self.is_private:  # This screen starts empty, so it goes back to the person's last move.
            own_moves = [
                index
                for index, event in enumerate(view.events)
                if isinstance(event, kit.Acted) and event.seat == view.seat
            ]
            self.tell(view.events[max(own_moves, default=0) :])
        self.terminal.say()
        KitQuestion(view, self.terminal, self.wording).show()

    def question(self, view: _View) -> str:
        return KitQuestion(view, self.terminal, self.wording).text

    def read(self, view: _View, answer: str) -> object:
        return KitQuestion(view, self.terminal, self.wording).read(answer)

    def describe(self, view: _View, action: object) -> Text:
        return KitQuestion(view, self.terminal, self.wording).describe(action)
