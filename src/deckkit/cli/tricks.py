"""``deckkit hearts`` and ``deckkit euchre``, which share one front end for trick games."""

from functools import partial
from typing import Annotated, TypeVar

import typer
from rich.text import Text

from deckkit import tricks
from deckkit._support.checks import listing, quote
from deckkit.cards import Card
from deckkit.cli.shared import options
from deckkit.cli.shared.session import People, Session
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError
from deckkit.game import Bot

Name = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Your name.", show_default="asked")
]
_DIRECTIONS = {1: "left", 2: "across", 3: "right"}
_QUESTIONS = {
    "play": "Play which card? Give a marked number or the card:",
    "discard": "Discard which card? Give a marked number or the card:",
    "pass": "Pass which three cards? Give their numbers or the cards:",
}


def hearts(
    player: Name = None,
    queen_breaks_hearts: Annotated[
        bool, typer.Option(help="The queen of spades breaks hearts.")
    ] = False,
    jack_of_diamonds: Annotated[
        bool, typer.Option(help="The jack of diamonds counts -10.")
    ] = False,
    passing: Annotated[bool, typer.Option(help="Pass three cards before a hand.")] = True,
    target: Annotated[int, typer.Option(help="The score that ends the match.")] = 100,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play Hearts with three computer players."""
    with options.named_as_options("target"):
        rules = tricks.HeartsRules(
            queen_breaks_hearts=queen_breaks_hearts,
            jack_of_diamonds=jack_of_diamonds,
            passing=passing,
            target=target,
        )
    people = People([player] if player else None, None, text_suits, color)
    title = f"Hearts to {target}: the lowest score wins."
    TrickSession(people, tricks.Hearts(rules, rng=game_id), tricks.hearts_bot, title).run()


def euchre(
    player: Name = None,
    stick_the_dealer: Annotated[bool, typer.Option(help="The dealer may not pass twice.")] = False,
    target: Annotated[int, typer.Option(help="The score that wins the match.")] = 10,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play Euchre with a computer partner against two more."""
    with options.named_as_options("target"):
        rules = tricks.EuchreRules(stick_the_dealer=stick_the_dealer, target=target)
    people = People([player] if player else None, None, text_suits, color)
    title = f"Euchre to {target}: North is your partner."
    TrickSession(people, tricks.Euchre(rules, rng=game_id), tricks.euchre_bot, title).run()


RulesT = TypeVar("RulesT")
ChoiceT = TypeVar("ChoiceT")


class TrickSession(Session[tricks.View[RulesT, ChoiceT], Card | ChoiceT]):
    """A match of a trick game between one person, in seat 0, and three computer players."""

    def __init__(
        self,
        people: People,
        game: tricks.TrickGame[RulesT, ChoiceT],
        bot: Bot[tricks.View[RulesT, ChoiceT], Card | ChoiceT],
        title: str,
    ) -> None:
        super().__init__(people, game, game.game_id)
        if len(people.names) > 1:
            raise ArgumentError("this game seats one person")
        self.title = title
        self._table = game
        self.bots = dict.fromkeys((1, 2, 3), bot)
        own_name = people.names[0] if people.names else ""  # Without one, they are asked.
        self._names = [own_name, "West", "North", "East"]

    def seat_person(self, name: str) -> None:
        self._names[0] = name

    def deal(self) -> bool:
        self._table.deal()
        self.terminal.rule(f"Hand {self._table.hands_dealt}")
        return True

    def tell(self, event: object) -> None:
        terminal = self.terminal
        names = self._names
        match event:
            case tricks.Passing(steps):
                terminal.say(f"Passing {_DIRECTIONS[steps]}." if steps else "No passing this hand.")
            case tricks.TurnedUp(card):
                terminal.say(
                    f"{names[self._table.dealer]} deals and turns up ", terminal.cards([card]), "."
                )
            case tricks.Called(seat, bid):
                call = "passes" if bid.suit is None else f"calls {bid}"
                terminal.say(f"{names[seat]} {call}.")
            case tricks.TrickWon(seat, trick):
                terminal.say(self._trick_text(trick), (f"  {names[seat]} takes it.", "bold"))

    def _trick_text(self, trick: tricks.Trick) -> Text:
        plays = (
            Text.assemble(f"{self._names[play.seat]} ", self.terminal.cards([play.card]))
            for play in trick.plays
        )
        return Text(", ").join(plays)

    def ask(self, seat: int, view: tricks.View[RulesT, ChoiceT]) -> Card | ChoiceT:
        self.terminal.say()
        self._show_scores(view)
        self._show_play_so_far(seat, view)
        self._show_hand(view)
        question = _QUESTIONS.get(view.phase, f"Your bid: {listing(view.legal_actions)}?")
        return self.terminal.ask(question, partial(self._read, view))

    def _show_play_so_far(self, seat: int, view: tricks.View[RulesT, ChoiceT]) -> None:
        terminal = self.terminal
        for event in view.events:
            if isinstance(event, tricks.CardsPassed) and event.to == seat and not view.tricks:
                terminal.say(
                    f"{self._names[event.seat]} passed you ", terminal.cards(event.cards), "."
                )
        if view.trick.trumps.suit is not None:
            call = [event for event in view.events if isinstance(event, tricks.Called)][-1]
            terminal.say(("Trumps: ", "bold"), f"{call.bid}, called by {self._names[call.seat]}")
        if view.tricks:
            terminal.say(("Last trick: ", "dim"), self._trick_text(view.tricks[-1]))
        if view.trick.plays:
            terminal.say(("This trick: ", "bold"), self._trick_text(view.trick))

    def _show_hand(self, view: tricks.View[RulesT, ChoiceT]) -> None:
        """Show the person's cards, with a number on each one that they may choose."""
        terminal = self.terminal
        marked = view.cards if view.phase == "pass" else view.playable
        labels = [
            f"[{place}]" if card in marked else "" for place, card in enumerate(view.cards, 1)
        ]
        if not terminal.draws_cards:
            cards = (
                Text.assemble(label, terminal.cards([card]))
                for label, card in zip(labels, view.cards, strict=True)
            )
            terminal.say("Your cards: ", Text(", " if terminal.text_suits else " ").join(cards))
            return
        per_row = terminal.cards_per_row
        for start in range(0, len(labels), per_row):
            row = slice(start, start + per_row)
            terminal.say(terminal.picture(view.cards[row]))
            terminal.say((" ".join(f"{label:^5}" for label in labels[row]), "bold green"))

    def _read(self, view: tricks.View[RulesT, ChoiceT], answer: str) -> Card | ChoiceT:
        """Return the legal action that an answer names, or raise saying why it will not do."""
        words = answer.replace(",", " ").split()
        text = answer
        # A number is a place in the hand, except in a bid or in a name such as "2 of clubs".
        if view.phase != "bid" and "of" not in words:
            by_place = {str(place): str(card) for place, card in enumerate(view.cards, 1)}
            text = " ".join(by_place.get(word, word) for word in words)
        try:
            action = self._table.read(text)
        except DeckkitError:
            action = None
        if action is None or action not in view.legal_actions:
            raise IllegalActionError(self._refusal(view, answer, action))
        return action

    def _refusal(self, view: tricks.View[RulesT, ChoiceT], answer: str, action: object) -> str:
        """Say why an answer will not do, with the cards written as they are on screen."""
        if view.phase == "bid":
            advice = f"choose {listing(view.legal_actions)}"
        elif view.phase == "pass":
            advice = "choose three different cards from your hand, such as 1 2 3"
        else:
            advice = "choose " + listing(
                f"[{place}]{self.terminal.cards([card])}"
                for place, card in enumerate(view.cards, 1)
                if card in view.playable
            )
        if view.phase != "play" or not isinstance(action, Card):
            return f"{quote(answer)} is not legal: {advice}" if answer else advice
        card = self.terminal.cards([action])
        if action not in view.cards:
            return f"you do not hold the {card}: {advice}"
        led = view.trick.led
        trumps = view.trick.trumps
        if led is not None and trumps.suit_of(view.playable[0]) == trumps.suit_of(led):
            return f"the {card} is not legal, since you must follow suit: {advice}"
        return f"the {card} is not legal yet: {advice}"

    def _show_scores(self, view: tricks.View[RulesT, ChoiceT]) -> None:
        takers = [trick.best.seat for trick in view.tricks]
        taken = [takers.count(seat) for seat in range(len(self._names))]
        rows = [["Score", *map(str, view.scores)], ["Tricks", *map(str, taken)]]
        self.terminal.table(["", *self._names], rows)

    def finish(self) -> bool:
        game = self._table
        rows = [["This hand", *map(str, game.results)], ["Score", *map(str, game.scores)]]
        self.terminal.say()
        self.terminal.table(["", *self._names], rows)
        if game.winners:
            winners = listing([self._names[seat] for seat in game.winners], "and")
            verb = "wins" if len(game.winners) == 1 else "win"
            self.terminal.say((f"{winners} {verb} the match.", "bold green"))
        return not game.winners
