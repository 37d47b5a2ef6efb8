"""Telling a hand of poker, at the table or from a history."""

from collections.abc import Callable, Sequence

from rich.text import Text

from deckkit import poker
from deckkit.cards import Cards
from deckkit.cli.shared.terminal import Terminal


class Narrator:
    """Tells one hand's events, at the table or from a history."""

    def __init__(
        self,
        terminal: Terminal,
        rules: poker.Rules,
        names: Sequence[str],
        amount_text: Callable[[int], str] = str,
    ) -> None:
        """``names`` are by seat, and ``amount_text`` writes a number of chips."""
        self._terminal = terminal
        self._rules = rules
        self._names = names
        self._amount_text = amount_text
        self._streets = iter(street for street in rules.variant.streets if street.board)
        self._board_size = 0
        self._face_up: dict[int, Cards] = {}
        self.names_hands = True
        """Whether a win says with what, which is wrong for a sum won on two boards or halves."""
        self._board = Cards()
        self._unknown_board_cards = 0  # A history may not record them all.
        self._have_cards: set[int] = set()
        self._shown: dict[int, Cards] = {}
        self._street_with_a_bet = -1
        """The last that has one, so that the next bet there is a raise."""

    def tell(self, event: object) -> None:
        """Print a line for an event, if it is one that players would see."""
        line: list[str | Text]
        match event:
            case poker.BoardDealt():
                self._tell_board(event)
                return
            case poker.Posted(seat, kind, amount):
                if kind in ("blind", "bring-in"):
                    self._street_with_a_bet = 0
                article = "an" if kind == "ante" else "a"
                line = [f"posts {article} {kind} of {self._amount_text(amount)}"]
            case poker.Received(seat, cards):
                if not cards and seat in self._have_cards:
                    return
                verb = "gets " if seat in self._have_cards else "has "
                self._have_cards.add(seat)
                line = [verb, self._terminal.cards(cards) if cards else "unknown cards"]
            case poker.Exposed(seat, cards) if cards:
                self._face_up[seat] = self._face_up.get(seat, Cards()) + cards
                line = ["has ", self._terminal.cards(self._face_up[seat]), " face up"]
            case poker.Discarded(seat, count):
                line = [f"discards {count}"]
            case poker.Acted(seat):
                line = [self._action_text(event)]
                if event.all_in:
                    line.append(" and is all in")
                if isinstance(event.action, poker.RaiseTo):
                    self._street_with_a_bet = event.street
            case poker.Drew(seat, count):
                line = [f"draws {count}" if count else "stands pat (draws no cards)"]
            case poker.Returned(seat, amount):
                line = [f"takes back {self._amount_text(amount)} that no one called"]
            case poker.Showed(seat, cards):
                self._shown[seat] = cards
                shown = self._terminal.cards(in_order(cards))
                line = ["shows ", shown] if cards else ["mucks (does not show)"]
            case poker.Won(seat):
                line = [Text(self._win_text(event), "bold green")]
            case _:
                return
        self._terminal.say(f"{self._names[seat]} ", *line, ".")

    def _tell_board(self, event: poker.BoardDealt) -> None:
        # In stud, the last card is shared if the pack runs short.
        street = next(self._streets, None) or poker.Street("shared card", board=len(event.cards))
        self._board += event.cards
        self._board_size += street.board
        self._unknown_board_cards = self._board_size - len(self._board)
        label = (f"{street.name.capitalize() or 'Board'}:", "bold")
        self._terminal.show_cards(label, self._board, face_down=self._unknown_board_cards)

    def _action_text(self, event: poker.Acted) -> str:
        if isinstance(event.action, poker.RaiseTo):
            verb = "raises to" if self._street_with_a_bet == event.street else "bets"
            return f"{verb} {self._amount_text(event.action.amount)}"
        if isinstance(event.action, poker.Fold):
            return "folds"
        return f"calls {self._amount_text(event.paid)}" if event.paid else "checks"

    def _win_text(self, event: poker.Won) -> str:
        text = f"wins {self._amount_text(event.amount)}"
        if event.pot:
            text += f" from side pot {event.pot}"
        cards = self._shown.get(event.seat)
        if cards and self.names_hands and not self._unknown_board_cards:
            ranking = self._rules.low if event.low and self._rules.low else self._rules.ranking
            use = self._rules.use if can_use(self._rules, cards, self._board) else None
            text += f" with {poker.evaluate(cards, board=self._board, ranking=ranking, use=use)}"
        return text


def can_use(rules: poker.Rules, cards: Cards, board: Cards) -> bool:
    """Whether there are cards enough for a hand. Omaha's make none before the flop."""
    return rules.use is None or (len(cards) >= rules.use and len(board) + rules.use >= 5)


def in_order(cards: Cards) -> Cards:
    """Sort a player's cards as the screen shows them, the highest first."""
    return cards.sorted(reverse=True)
