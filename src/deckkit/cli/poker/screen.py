"""The poker table on screen."""

from collections.abc import Callable, Sequence

from rich.text import Text

from deckkit import poker
from deckkit.cards import Cards
from deckkit.cli.shared.terminal import Terminal

_STREETS = {3: "Flop", 4: "Turn", 5: "River"}


class Narrator:
    """Tells one hand's events, at the table or from a history."""

    def __init__(
        self,
        terminal: Terminal,
        rules: poker.Rules,
        names: Sequence[str],
        chips: Callable[[int], str] = str,
    ) -> None:
        self._terminal, self._rules, self._names, self._chips = terminal, rules, names, chips
        self._board = Cards()
        self._shown: dict[int, Cards] = {}
        self._has_bet = False

    def tell(self, event: object) -> None:
        terminal, chips = self._terminal, self._chips
        if isinstance(event, poker.BoardDealt):
            self._board, self._has_bet = self._board + event.cards, False
            title = f"{_STREETS[len(self._board)]}:"
            terminal.say(
                (title, "bold"),
                "\n" if terminal.draws_cards else " ",
                terminal.picture(self._board),
            )
            return
        line: list[str | Text]
        match event:
            case poker.Posted(seat, kind, amount):
                self._has_bet |= kind == "blind"
                line = [f"posts {'an' if kind == 'ante' else 'a'} {kind} of {chips(amount)}"]
            case poker.Received(seat, cards):
                line = ["has ", terminal.cards(cards) if cards else "unknown cards"]
            case poker.Acted(seat):
                line = [self._action(event) + " and is all in" * event.all_in]
            case poker.Drew(seat, count):
                self._has_bet = False
                line = [f"draws {count}" if count else "stands pat (draws no cards)"]
            case poker.Returned(seat, amount):
                line = [f"takes back {chips(amount)} that no one called"]
            case poker.Showed(seat, cards):
                self._shown[seat] = cards
                line = ["shows ", terminal.cards(cards)] if cards else ["mucks (does not show)"]
            case poker.Won(seat):
                line = [Text(self._win(event), "bold green")]
            case _:
                return
        terminal.say(f"{self._names[seat]} ", *line, ".")

    def _action(self, event: poker.Acted) -> str:
        if isinstance(event.action, poker.RaiseTo):
            verb, self._has_bet = "raises to" if self._has_bet else "bets", True
            return f"{verb} {self._chips(event.action.amount)}"
        if isinstance(event.action, poker.Fold):
            return "folds"
        return f"calls {self._chips(event.paid)}" if event.paid else "checks"

    def _win(self, event: poker.Won) -> str:
        text = f"wins {self._chips(event.amount)}" + f" from side pot {event.pot}" * bool(event.pot)
        if cards := self._shown.get(event.seat):
            ranking = self._rules.low if event.low and self._rules.low else self._rules.ranking
            use = self._rules.use if len(self._board) >= 3 else None
            text += f" with {poker.evaluate(cards, board=self._board, ranking=ranking, use=use)}"
        return text


def show_seats(terminal: Terminal, view: poker.View) -> None:
    rows: list[list[str | Text]] = [
        [
            Text(
                seat.name + " (button)" * (index == view.button),
                "bold cyan" if index == view.turn else "" if seat.in_hand else "dim",
            ),
            "folded" if not seat.in_hand else "" if seat.chips else "all in",
            str(seat.bet or ""),
            str(seat.chips),
        ]
        for index, seat in enumerate(view.seats)
        if seat
    ]
    terminal.say()
    terminal.table([f"Pot {view.pot}", "", "Bet", "Chips"], rows, left=2)


def show_own_cards(terminal: Terminal, view: poker.View) -> None:
    gap = "\n" if terminal.draws_cards else " "
    if view.board:
        terminal.say("Board:", gap, terminal.picture(view.board))
    use = view.rules.use
    hand = ""
    if view.board or use is None:
        best = poker.evaluate(view.cards, board=view.board, ranking=view.rules.ranking, use=use)
        hand = f" ({best})"
    terminal.say(f"Your cards{hand}:", gap, terminal.picture(in_order(view.cards)))
    if view.legal_actions.draws and terminal.draws_cards:
        terminal.say("".join(f"{place:^5} " for place in range(1, len(view.cards) + 1)))


def in_order(cards: Cards) -> Cards:
    return cards.sorted(reverse=True)
