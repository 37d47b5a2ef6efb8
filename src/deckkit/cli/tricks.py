"""What any trick game shows, and :func:`deckkit.cli.play_tricks` for a user's own."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from deckkit import Card, GameRules, Suit, tricks
from deckkit._core.catalog import GameEntry, entries_in
from deckkit._frontends.games.tricks import bid_text, line_for, trick_text
from deckkit._support.checks import listing, plural, quote
from deckkit.cli.shared.interrupts import INTERRUPTED
from deckkit.cli.shared.people import People, checked_name
from deckkit.cli.shared.players import Players
from deckkit.cli.shared.question import Question, with_spans
from deckkit.cli.shared.screen import Screen
from deckkit.cli.shared.session import Session
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.game import Bot, bot_for


class _TrickQuestion(Question):
    """A question that knows of nil, and why a card may not be played."""

    def _choices_text(self) -> str:
        if isinstance(self._view, tricks.SpadesView) and self._choices[0] == 0:
            return listing(["nil", *with_spans(self._choices[1:])])
        return super()._choices_text()

    def _reason_against(self, card: Card) -> str:
        view = self._view
        following = view.trick.trumps.following(view.cards, view.trick.led)
        if card not in following and all(playable in following for playable in view.playable):
            return ", since you must follow suit"
        if isinstance(view, tricks.SpadesView) and card.suit is Suit.SPADES:
            return " until spades are broken"
        if isinstance(view.rules, tricks.HeartsRules):
            return " until hearts are broken" if view.tricks else " in the first trick"
        return " now"


class TrickScreen(Screen):
    """Shows any trick game, and says more about the games that it knows."""

    game: tricks.TrickGame[Any, Any]
    round_name = "hand"

    def __init__(self, players: Players) -> None:
        super().__init__(players)
        players.rounds = self.game.hands_dealt - (self.game.turn is not None)

    def title(self) -> str:
        if isinstance(self.game, tricks.Hearts):
            return f"Hearts to {self.game.rules.target}: the lowest score wins."
        if isinstance(self.game, tricks.Euchre | tricks.Spades):
            south, west, north, east = self.players.names().values()
            sides = f"{south} and {north} against {west} and {east}"
            return f"{super().title()[:-1]} to {self.game.rules.target}: {sides}."
        return super().title()

    def choices(self, view: tricks.View[Any, Any]) -> Question:
        return _TrickQuestion(view, self.terminal, self.wording, self.game.read)

    def read(self, view: tricks.View[Any, Any], answer: str) -> object:
        return self.choices(view).read(answer)

    def tell_event(self, event: object) -> None:
        listeners = self.players.own_seats()
        self.terminal.tell(line_for(event, self.wording, self.game.dealer, listeners))

    def _trick_text(self, trick: tricks.Trick) -> Text:
        return self.terminal.text(trick_text(trick, self.wording))

    def show_position(self, view: tricks.View[Any, Any]) -> None:
        say = self.terminal.say
        self.show_rows(self.score_rows() | self._progress_rows())
        self._show_trumps(view)
        # A stock of one card is there to be turned up, and not to be drawn from.
        if self.game.stock_size > 1 and self.game.stock:
            say(("Stock: ", "bold"), plural(len(self.game.stock), "card"))
        if view.tricks:
            say(("Last trick: ", "dim"), self._trick_text(view.tricks[-1]))
        if view.trick.plays:
            say(("This trick: ", "bold"), self._trick_text(view.trick))

    def score_rows(self) -> dict[str, Sequence[object]]:
        view = self.game.view(None)
        bags = {"Bags": view.bags} if isinstance(view, tricks.SpadesView) else {}
        return {"Score": view.scores, **bags}

    def result_rows(self) -> dict[str, Sequence[object]]:
        return self._progress_rows() | {"This hand": self.game.results}

    def _progress_rows(self) -> dict[str, Sequence[object]]:
        view = self.game.view(None)
        rows: dict[str, Sequence[object]] = {}
        if isinstance(view, tricks.SpadesView):
            rows["Bid"] = [bid_text(bid) for bid in view.bids]
        takers = [event.seat for event in view.events if isinstance(event, tricks.TrickWon)]
        rows["Tricks"] = [takers.count(seat) for seat in range(self.game.seats)]
        return rows

    def _show_trumps(self, view: tricks.View[Any, Any]) -> None:
        suit = view.trick.trumps.suit
        for event in view.events:
            if isinstance(event, tricks.TurnedUp) and suit is None:
                dealer, card = self.players.names()[view.dealer], self.terminal.cards([event.card])
                self.terminal.say((f"Turned up by {dealer}: ", "bold"), card)
        if suit is None or isinstance(view, tricks.SpadesView):
            return
        text = suit.label
        for event in view.events:
            match event:
                case tricks.Called(seat, tricks.Bid() as bid) if bid.suit is suit:
                    text = f"{bid}, called by {self.players.names()[seat]}"
        self.terminal.say(("Trumps: ", "bold"), text)


def play_own_game(game: object, bots: Any, player: object, text_suits: bool, color: bool) -> None:
    """Do the work of :func:`deckkit.cli.play_tricks`, which returns where a command would exit."""
    if not isinstance(game, tricks.TrickGame):
        raise ArgumentError(f"expected a game made from a TrickGame class, not {quote(game)}")
    if not isinstance(player, str | None):
        raise ArgumentError(f"player must be a name, not {quote(player)}")
    if game.turn is None and game.winners:
        raise IllegalActionError("the match is over")
    people = People(None, None, text_suits, color)
    if player is not None:
        people.names.append(checked_name(player))
    seated = _seated_bots(bots, game.seats)
    adviser = bots if callable(bots) else next(iter(seated.values()), None)
    hints = {"own": lambda _rules, _rng: adviser} if adviser else {}
    entry = GameEntry(type(game).__name__, "", type(game), GameRules, game.seats, hints)
    entry = next((ours for ours in entries_in("tricks") if ours.game_class is type(game)), entry)
    players = Players(entry, game, people)
    players.bots = seated
    status = Session(TrickScreen(players)).run()
    if status == INTERRUPTED:
        raise KeyboardInterrupt
    if status:  # A signal asked the whole program to end.
        raise SystemExit(status)


def _seated_bots(bots: Any, seats: int) -> dict[int, Bot[Any, Any]]:
    """Return the bots by seat, leaving out the person's seat."""
    if callable(bots):
        return dict.fromkeys(range(1, seats), bots)
    if isinstance(bots, Sequence) and len(bots) != seats:
        raise ArgumentError(f"the game has {plural(seats, 'seat')}, but the list is {quote(bots)}")
    seated = {seat: bot for seat in range(seats) if (bot := bot_for(seat, bots)) is not None}
    if len(seated) != seats - 1:
        raise ArgumentError("the list of bots needs exactly one None, for the person's seat")
    return seated
