"""Hands of poker between people and computer players."""

import re
from collections import Counter
from fractions import Fraction
from functools import partial

import attrs
from rich.text import Text

from deckkit import poker
from deckkit._core.seats import bot_name
from deckkit._support.checks import listing, plural, quote
from deckkit.cli.poker import screen
from deckkit.cli.poker.advice import advice
from deckkit.cli.poker.recording import Recorder
from deckkit.cli.poker.sitting import Sitting, seat_names
from deckkit.cli.shared.people import People
from deckkit.cli.shared.profiles import Account
from deckkit.cli.shared.session import Session
from deckkit.cli.shared.terminal import signed
from deckkit.errors import IllegalActionError

_POT_SIZE = re.compile(r"(?:(?:raise|bet|r|b) )?(?:(?P<half>half(?: pot)?)|pot)")


class PokerSession(Session[poker.View, poker.Action]):
    """Hands of poker at one table. People who share the keyboard each see only their own cards."""

    account_name = "poker"

    def __init__(
        self, people: People, table: poker.Table, sitting: Sitting, recorder: Recorder | None = None
    ) -> None:
        super().__init__(people, table, table.game_id)
        self.title = screen.title(table.rules)
        self._table = table
        self._sitting = sitting
        self._recorder = recorder
        for seat, style in sitting.bots.items():
            self._start_bot(seat, style)
        if not sitting.accounts:  # In a resumed game they have their seats already.
            for name in people.names:
                self.seat_person(name)

    def seat_person(self, name: str) -> None:
        account = self.open_account(name, Fraction(self._sitting.buy_in), Fraction(1))
        seat = self._table.join(int(account.chips), name)
        self._sitting.accounts[seat] = account

    def _start_bot(self, seat: int, style: poker.Style) -> None:
        self.bots[seat] = poker.Opponent(style, rng=[self._table.game_id, seat])

    def _seat_bots(self) -> None:
        sitting = self._sitting
        for style in sitting.waiting_bots:
            name = bot_name(style, seat_names(self._table).values())
            seat = self._table.join(sitting.buy_in, name)
            sitting.bots[seat] = style
            self._start_bot(seat, style)
        sitting.waiting_bots = []

    def saved_fields(self) -> dict[str, object]:
        return self._sitting.to_fields(self._table)

    def is_finished(self) -> bool:
        if self._sitting.waiting_bots:
            return False
        playing = [seat for seat, chips in enumerate(self._table.stacks) if chips]
        return len(playing) < 2 or all(seat in self.bots for seat in playing)

    def show_position(self) -> None:
        if self._table.turn is not None:
            self._announce_hand()
        elif names := seat_names(self._table):
            rows = [[name, str(self._table.stacks[seat])] for seat, name in names.items()]
            self.terminal.say()
            self.terminal.table(["Player", "Chips"], rows)
            self.terminal.say()

    def deal(self) -> bool:
        self._seat_bots()
        self._sitting.hands += 1
        self._announce_hand()
        self._table.deal()
        return True

    def _announce_hand(self) -> None:
        self.terminal.rule(f"Hand {self._sitting.hands}")
        names = seat_names(self._table)
        by_seat = [names.get(seat, "") for seat in range(len(self._table.stacks))]
        if self._sitting.hands == 1:
            self.terminal.say(('Type ? for advice. "pot" and "half" are sizes of bet.', "dim"))
        self._narrator = screen.Narrator(self.terminal, self._table.rules, by_seat)

    def tell(self, event: object) -> None:
        self._narrator.tell(event)

    def ask(self, seat: int, view: poker.View) -> poker.Action:
        name = seat_names(self._table)[seat]
        legal = view.legal_actions
        is_shared = len(self.people.names) > 1
        if is_shared:
            self.terminal.ask(f"Pass the keyboard to {name}, then press Enter.", str)
        with self.terminal.private_screen(is_shared):
            screen.show_seats(self.terminal, view)
            screen.show_own_cards(self.terminal, view)
            if legal.draws and legal.draws[0].cards:
                count = plural(len(legal.draws[0].cards), "card")
                question = f"Discard {count}: give places (1 3) or cards (2c 7d)."
            elif legal.draws:
                question = (
                    "Exchange which cards? Give places (1 3) or cards (2c 7d); Enter keeps all."
                )
            else:
                question = listing(_choices(legal)) + "?"
            read = partial(_read_answer, view)
            while (action := self.terminal.ask(f"{name}: {question}", read)) is None:
                self.terminal.say(advice(view))
            return action

    def passive_action(self, view: poker.View) -> poker.Action:
        return view.legal_actions[0]  # A fold, or else a check; in a draw, the fewest cards.

    def finish(self) -> bool:
        table = self._table
        if self._recorder is not None:
            self._recorder.add(table.history())
        rows: list[list[str | Text]] = []
        for seat, name in seat_names(table).items():
            net = table.results[seat]
            chips = table.stacks[seat]
            if not net and not chips:  # They were out before this hand.
                continue
            rows.append([name, signed(net), str(chips)])
            if seat not in self.bots:
                account = self._account(seat)
                counts = Counter(account.counts)
                counts.update(hands=1, wins=1 if net > 0 else 0)
                self._sitting.accounts[seat] = attrs.evolve(account, counts=dict(counts))
        self.terminal.say()
        self.terminal.table(["Player", "Net", "Chips"], rows)
        self._settle_those_out_of_chips()
        return not self.is_finished()

    def _settle_those_out_of_chips(self) -> None:
        """Say who has just lost their last chip. A bot buys in again."""
        for seat, name in seat_names(self._table).items():
            if self._table.stacks[seat] or not self._table.results[seat]:
                continue
            if seat in self.bots:
                self._table.add_chips(seat, self._sitting.buy_in)
                self.terminal.say(f"{name} buys in again.")
            else:
                self.terminal.say(f"{name} is out of chips.")

    def _account(self, seat: int) -> Account:
        """Return a person's account as it stands, without their chips in an unfinished pot."""
        before = self._sitting.accounts[seat]
        chips = Fraction(self._table.stacks[seat])
        return Account(chips, None, before.net + chips - before.chips, before.counts)

    def accounts(self) -> dict[str, Account]:
        names = seat_names(self._table)
        return {names[seat]: self._account(seat) for seat in self._sitting.accounts}

    def sum_up(self) -> None:
        if not self._sitting.hands:
            return
        if self._table.turn is not None and self.people.saves is not None:
            self.terminal.say("Chips in the pot stay there until you resume.")
        names = seat_names(self._table)
        rows: list[list[str | Text]] = []
        for seat in self._sitting.accounts:
            account = self._account(seat)
            counts = [str(account.counts.get(count, 0)) for count in ("hands", "wins")]
            rows.append([names[seat], *counts, signed(account.net)])
        self.terminal.table(["Player", "Hands", "Won", "Net"], rows)


def _choices(legal: poker.LegalActions) -> list[str]:
    """List the betting actions as the question offers them."""
    choices = ["(F)old", f"(C)all {legal.to_call}"] if legal.to_call else ["(C)heck"]
    verb = "(R)aise to" if legal.to_call else "(B)et"
    if legal.is_bring_in:
        choices = ["(F)old"] * legal.can_fold + [f"(C)all the bring-in of {legal.to_call}"]
    if legal.min_raise_to is not None:
        if legal.min_raise_to == legal.max_raise_to:
            choices.append(f"{verb} {legal.min_raise_to}")
        else:
            choices.append(f"{verb} {legal.min_raise_to}-{legal.max_raise_to}")
    return choices


def _read_answer(view: poker.View, answer: str) -> poker.Action | None:
    """Return the legal action that an answer names, or ``None`` if it asks for advice."""
    legal = view.legal_actions
    text = answer.lower()
    if text in ("?", "hint", "help"):
        return None
    action = _read_draw(view, text) if legal.draws else _read_bet(view, text)
    if action is None or action not in legal:
        wanted = f"{legal}, naming each once" if legal.draws else listing(_choices(legal))
        fault = f"{quote(answer)} will not do: " if answer else ""
        raise IllegalActionError(f"{fault}choose {wanted}")
    return action


def _read_draw(view: poker.View, text: str) -> poker.Action | None:
    """Read the cards to exchange, which may be given by their places on the screen."""
    if re.fullmatch(rf"[1-{min(len(view.cards), 9)}\s,]*", text):
        shown = screen.in_order(view.cards)
        cards = [str(shown[int(place) - 1]) for place in re.findall(r"\d", text)]
        text = " ".join(["draw", *cards])
    return view.legal_actions.parse(text) or view.legal_actions.parse(f"draw {text}")


def _read_bet(view: poker.View, text: str) -> poker.Action | None:
    """Read a betting action. A bare "raise" is the least raise, and a bare number is a raise."""
    legal = view.legal_actions
    share = _POT_SIZE.fullmatch(text)
    if share and legal.min_raise_to and legal.max_raise_to:
        own = view.seats[view.seat or 0]
        pot = view.pot + legal.to_call
        amount = (own.bet if own else 0) + legal.to_call + (pot // 2 if share["half"] else pot)
        return poker.RaiseTo(min(max(amount, legal.min_raise_to), legal.max_raise_to))
    if text in ("r", "b", "raise", "bet") and legal.min_raise_to:
        return poker.RaiseTo(legal.min_raise_to)
    return legal.parse(f"raise {text}" if text.isdecimal() else text)
