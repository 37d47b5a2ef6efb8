"""Telling a hand of poker, naming its hands and sizing its raises."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from deckkit import poker
from deckkit._frontends.wording import Line, written
from deckkit._support.checks import plural
from deckkit.cards import Cards


class Narrator:
    """Tells one hand's events, at the table or from a history."""

    def __init__(
        self,
        rules: poker.Rules,
        names: Sequence[str],
        amount_text: Callable[[int], str] = str,
    ) -> None:
        """``names`` are by seat, and ``amount_text`` writes a number of chips."""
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

    def line_for(self, event: object) -> Line | None:
        """Word the next event, if it is one that players would see."""
        match event:
            case poker.BoardDealt():
                return self._board_line(event)
            case poker.Posted(seat, kind, amount):
                if kind in ("blind", "bring-in"):
                    self._street_with_a_bet = 0
                article = "an" if kind == "ante" else "a"
                deed = f"posts {article} {kind} of {self._amount_text(amount)}"
            case poker.Received(seat, cards):
                if not cards and seat in self._have_cards:
                    return None
                verb = "gets " if seat in self._have_cards else "has "
                self._have_cards.add(seat)
                deed = verb + (written(cards) or "unknown cards")
            case poker.Exposed(seat, cards) if cards:
                self._face_up[seat] = self._face_up.get(seat, Cards()) + cards
                deed = f"has {written(self._face_up[seat])} face up"
            case poker.Discarded(seat, count):
                deed = f"discards {count}"
            case poker.Acted(seat):
                deed = self._action_text(event) + " and is all in" * event.all_in
                if isinstance(event.action, poker.RaiseTo):
                    self._street_with_a_bet = event.street
            case poker.Drew(seat, count):
                deed = f"draws {count}" if count else "stands pat (draws no cards)"
            case poker.Returned(seat, amount):
                deed = f"takes back {self._amount_text(amount)} that no one called"
            case poker.Showed(seat, cards):
                self._shown[seat] = cards
                deed = f"shows {written(in_order(cards))}" if cards else "mucks (does not show)"
            case poker.Won(seat):
                return Line(f"{self._names[seat]} {self._win_text(event)}.", "win")
            case _:
                return None
        return Line(f"{self._names[seat]} {deed}.")

    def _board_line(self, event: poker.BoardDealt) -> Line:
        # In stud, the last card is shared if the pack runs short.
        street = next(self._streets, None) or poker.Street("shared card", board=len(event.cards))
        self._board += event.cards
        self._board_size += street.board
        self._unknown_board_cards = self._board_size - len(self._board)
        cards = [*self._board, *[None] * self._unknown_board_cards]
        return Line(f"{street.name.capitalize() or 'Board'}:", "major", cards)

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


def hand_name(rules: poker.Rules, cards: Cards, board: Cards) -> str:
    """Name the best hand that some cards make so far, if they make one."""
    if not (cards and can_use(rules, cards, board)):
        return ""
    return str(poker.evaluate(cards, board=board, ranking=rules.ranking, use=rules.use))


def raise_by_pot(view: poker.View, share: float) -> int:
    """Return the legal raise that is nearest to a share of the pot, as it would be after a call."""
    legal, own = view.legal_actions, view.seats[view.seat or 0]
    pot = view.pot + legal.to_call
    amount = (own.bet if own else 0) + legal.to_call + int(pot * Fraction(share))
    return min(max(amount, legal.min_raise_to or 0), legal.max_raise_to or 0)


def draw_rule(legal: poker.LegalActions) -> str:
    """Say how many cards may be discarded."""
    sizes = [len(draw.cards) for draw in legal.draws]
    if min(sizes):
        return f"You must discard {plural(min(sizes), 'card')}."
    most = plural(max(sizes), "card")
    # There are five ways to exchange four cards. If only some are legal, they keep an ace.
    if max(sizes) == 4 and sizes.count(4) < 5 <= sizes.count(1):
        most = "3 cards, or 4 if you keep an ace"
    return f"You may exchange up to {most}."


def in_order(cards: Cards) -> Cards:
    """Sort a player's cards as the screen shows them, the highest first."""
    return cards.sorted(reverse=True)
