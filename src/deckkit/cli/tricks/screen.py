"""What a trick game shows: its events, the scores, the trick so far and the person's hand."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from deckkit import tricks
from deckkit._support.checks import listing, plural
from deckkit.cli.shared.terminal import Terminal
from deckkit.cli.tricks.question import Question
from deckkit.cli.tricks.wording import Wording

_MOST_SEATS_ACROSS = 5
"""With more seats than this, a table gives each a row, so that it fits the screen."""


def _bid_text(bid: int | None) -> str:
    return {None: "", 0: "nil"}.get(bid, str(bid))


class Screen:
    """Shows any trick game to one seat, and says more about the games that it knows."""

    def __init__(self, terminal: Terminal, names: Sequence[str], seat: int) -> None:
        self._terminal = terminal
        self._names = names
        self._seat = seat
        self.wording = Wording(terminal, names)

    def tell(self, event: object, dealer: int) -> None:
        """Narrate an event that the person may know of."""
        say = self._terminal.say
        cards = self._terminal.cards
        names = self._names
        match event:
            case tricks.Played() | tricks.Scored():
                pass  # A card is shown with its trick, and the points in a table.
            case tricks.TrickWon(seat, trick):
                say(self._trick_text(trick), (f"  {names[seat]} takes it.", "bold"))
            case tricks.Passing(steps):
                say(self._passing_text(steps))
            case tricks.CardsPassed(seat, to, passed) if to == self._seat:
                say(f"{names[seat]} passed you ", cards(passed), ".")
            case tricks.CardsPassed(seat, to, passed):
                say(f"{names[seat]} passes ", cards(passed), f" to {names[to]}.")
            case tricks.TurnedUp(card):
                say(f"{names[dealer]} deals and turns up ", cards([card]), ".")
            case tricks.Called(seat, tricks.Bid() as bid):
                say(f"{names[seat]} passes." if bid.suit is None else f"{names[seat]} calls {bid}.")
            case tricks.Discarded(seat, card):
                say(f"{names[seat]} discards ", cards([card]), ".")
            case tricks.Drew(seat, drawn):
                say(
                    "You draw " if seat == self._seat else f"{names[seat]} draws ",
                    cards(drawn),
                    ".",
                )
            case tricks.Dealt(seat):
                say(f"{names[seat]} deals.")
            case tricks.TricksBid(seat, count):
                say(f"{names[seat]} bids {_bid_text(count)}.")
            case tricks.BagsPaid(team, points):
                side = [name for seat, name in enumerate(names) if tricks.team(seat) == team]
                say((f"{listing(side, 'and')} lose {points} for their bags.", "bold"))
            case _:
                say(self.wording.event(event))

    def _passing_text(self, steps: int) -> str:
        seats = len(self._names)
        if steps % seats == 0:
            return "No passing this hand."
        directions = {seats - 1: "right", 1: "left", seats / 2: "across"}
        return f"Passing {directions.get(steps % seats, f'{steps} seats to the left')}."

    def _trick_text(self, trick: tricks.Trick) -> Text:
        plays = (
            Text.assemble(f"{self._names[play.seat]} ", self._terminal.cards([play.card]))
            for play in trick.plays
        )
        return Text(", ").join(plays)

    def show_turn(self, view: tricks.View[Any, Any], question: Question, stock: int) -> None:
        """Show all that the person needs to answer. ``stock`` counts the cards left to draw."""
        say = self._terminal.say
        say()
        self._show_table({"Score": view.scores} | self._bags_row(view) | self._progress_rows(view))
        self._show_trumps(view)
        if stock:
            say(("Stock: ", "bold"), plural(stock, "card"))
        if view.tricks:
            say(("Last trick: ", "dim"), self._trick_text(view.tricks[-1]))
        if view.trick.plays:
            say(("This trick: ", "bold"), self._trick_text(view.trick))
        self._show_hand(view, question)
        for number, text in enumerate(question.menu, 1):
            say((f"[{number}] ", "bold green"), text)

    def show_result(self, view: tricks.View[Any, Any], results: Sequence[int]) -> None:
        """Show the points of the hand that has ended, and the scores."""
        rows = self._progress_rows(view) | {"This hand": results, "Score": view.scores}
        self._terminal.say()
        self._show_table(rows | self._bags_row(view))

    def show_scores(self, view: tricks.View[Any, Any]) -> None:
        self._show_table({"Score": view.scores} | self._bags_row(view))

    def show_winners(self, seats: Sequence[int]) -> None:
        winners = listing([self._names[seat] for seat in seats], "and")
        verb = "wins" if len(seats) == 1 else "win"
        self._terminal.say((f"{winners} {verb} the match.", "bold green"))

    def _progress_rows(self, view: tricks.View[Any, Any]) -> dict[str, Sequence[object]]:
        rows: dict[str, Sequence[object]] = {}
        if isinstance(view, tricks.SpadesView):
            rows["Bid"] = [_bid_text(bid) for bid in view.bids]
        takers = [event.seat for event in view.events if isinstance(event, tricks.TrickWon)]
        rows["Tricks"] = [takers.count(seat) for seat in range(len(self._names))]
        return rows

    def _bags_row(self, view: tricks.View[Any, Any]) -> dict[str, Sequence[object]]:
        return {"Bags": view.bags} if isinstance(view, tricks.SpadesView) else {}

    def _show_table(self, rows: dict[str, Sequence[object]]) -> None:
        """Show labelled rows that have a figure for each seat."""
        lines = [["", *self._names], *([label, *map(str, row)] for label, row in rows.items())]
        if len(self._names) > _MOST_SEATS_ACROSS:
            lines = [list(column) for column in zip(*lines, strict=True)]
        self._terminal.table(lines[0], lines[1:])

    def _show_trumps(self, view: tricks.View[Any, Any]) -> None:
        suit = view.trick.trumps.suit
        if suit is None or isinstance(view, tricks.SpadesView):
            return
        text = suit.label
        for event in view.events:
            match event:
                case tricks.Called(seat, tricks.Bid() as bid) if bid.suit is suit:
                    text = f"{bid}, called by {self._names[seat]}"
        self._terminal.say(("Trumps: ", "bold"), text)

    def _show_hand(self, view: tricks.View[Any, Any], question: Question) -> None:
        """Show the person's cards, with a number on each one that they may choose."""
        terminal = self._terminal
        labels = [
            f"[{place}]" if card in question.numbered else ""
            for place, card in enumerate(view.cards, 1)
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
            if any(labels[row]):
                terminal.say((" ".join(f"{label:^5}" for label in labels[row]), "bold green"))
