"""``deckkit poker``: the table as a player sees it, the moves that are typed, and hints."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar

import typer
from rich.text import Text

from deckkit import poker
from deckkit._core.catalog import GameEntry
from deckkit._frontends.games.poker import Narrator, draw_rule, hand_name, in_order, raise_by_pot
from deckkit._frontends.wording import printable
from deckkit._support.checks import listing, quote
from deckkit.cli.poker.recording import Recorder
from deckkit.cli.shared.people import People
from deckkit.cli.shared.playing import Bots, Chips, Style, set_up_table
from deckkit.cli.shared.screen import TableScreen
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import IllegalActionError

_POT_SIZE = re.compile(r"(?:(?:raise|bet|r|b) )?(?:(?P<half>half(?: pot)?)|pot)")
_REASONS = {
    "value": "your hand is ahead of the hands that they may hold, so make them pay",
    "bluff": "your hand is behind, but your strong hands bet too, and they may fold",
    "call": "the price is low enough, and folding such hands would invite bluffs",
    "check": "a bet would gain little, and your checks need hands of every kind",
    "fold": "the price is too high for this hand",
    "draw": "that gives the best chance against the hands that they may hold",
}


def set_up_poker(
    entry: GameEntry,
    table: poker.Table,
    people: People,
    bots: Bots = 3,
    style: Style = None,
    chips: Chips = 200,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add each hand to this .phhs file.")
    ] = None,
) -> "PokerScreen":
    screen = PokerScreen(set_up_table(entry, table, people, bots, style, chips).players)
    screen.recorder = None if record is None else Recorder(record, table.rules)
    return screen


class PokerScreen(TableScreen):
    """Hands of poker. People who share the keyboard each see only their own cards."""

    game: poker.Table
    recorder: Recorder | None = None
    keys: ClassVar = {
        "f, c": "fold (give up the hand); check, or call (match the bet)",
        "20, r": "bet or raise to 20 in all; r alone is the least raise",
        "half, pot, max": "bet half the pot, the pot, or the most that you may",
        "1 3, 2c 7d": "in a draw, the cards to discard, by their places or names",
    }

    def title(self) -> str:
        return f"Poker: {self.game.rules}"

    def start_round(self) -> None:
        super().start_round()
        names = self.players.names()
        by_seat = [names.get(seat, "") for seat in range(len(self.game.stacks))]
        self._narrator = Narrator(self.game.rules, by_seat)

    def events(self) -> Sequence[object]:
        return self.game.events

    def tell_event(self, event: object) -> None:
        self.terminal.tell(self._narrator.line_for(event))

    def show_turn(self, view: poker.View) -> None:
        _show_seats(self.terminal, view)
        _show_own_cards(self.terminal, view)
        if view.legal_actions.draws:
            self.terminal.say(_draw_rule(view.legal_actions))

    def question(self, view: poker.View) -> str:
        name, legal = self.players.names()[view.seat or 0], view.legal_actions
        if legal.draws:
            return f"{name}: discard which? (such as 1 3, or 2c 7d)"
        return f"{name}: {listing(_choices(legal))}?"

    def read(self, view: poker.View, answer: str) -> poker.Action:
        legal, text = view.legal_actions, answer.lower()
        action = _read_draw(view, text) if legal.draws else _read_bet(view, text)
        if action is None or action not in legal:
            fault = f"{quote(answer)} will not do: " if answer else ""
            if legal.draws:
                raise IllegalActionError(f"{fault}name each card once. {_draw_rule(legal)[:-1]}")
            raise IllegalActionError(f"{fault}choose {listing(_choices(legal))}")
        return action

    def describe(self, view: poker.View, action: object) -> Text:
        to_call = view.legal_actions.to_call
        match action:
            case poker.Draw(cards) if cards:
                return Text.assemble("discard ", self.terminal.cards(in_order(cards)))
            case poker.Draw():
                return Text("keep all your cards")
            case poker.Call():
                return Text(f"call {to_call}" if to_call else "check")
            case poker.RaiseTo(amount) if not to_call:
                return Text(f"bet {amount}")
        return Text(str(action))

    def show_hint(self, view: poker.View) -> None:
        decision, legal = poker.Opponent(rng=0).decide(view), view.legal_actions
        is_forced = legal.is_forced and isinstance(decision.action, poker.Call)
        reason = "the bring-in must be paid" if is_forced else _REASONS[decision.reason]
        figures = f"Your equity (your average share of the pot) is about {decision.equity:.0%}"
        if legal.can_fold:
            figures += (
                f", and a call is {legal.to_call / (view.pot + legal.to_call):.0%} of the pot"
            )
        action = self.describe(view, decision.action)
        self.terminal.say("Hint: ", action, f", because {reason}.\n{figures}.")

    def show_result(self) -> None:
        if self.recorder is not None:
            self.recorder.add(self.game.history())
        super().show_result()


def _show_seats(terminal: Terminal, view: poker.View) -> None:
    """Show the pot, and each player's bet and chips."""
    rows: list[list[str | Text]] = []
    has_cards_up = any(seat.up for seat in view.seats if seat)
    for index, seat in enumerate(view.seats):
        if seat is None:
            continue
        name = printable(seat.name)
        if index == view.button and not view.rules.variant.has_bring_in:
            name += " (button)"
        style = ""
        status = ""
        if not seat.in_hand:
            style = "dim"
            status = "folded"
        elif not seat.chips:
            status = "all in"
        if index == view.turn:
            style = "bold cyan"
        bet = str(seat.bet) if seat.bet else ""
        showing = [terminal.cards(seat.up)] if has_cards_up else []
        rows.append([Text(name, style), status, *showing, bet, str(seat.chips)])
    terminal.say()
    words = [f"Pot {view.pot}", "", "Face up"] if has_cards_up else [f"Pot {view.pot}", ""]
    terminal.table([*words, "Bet", "Chips"], rows, left=len(words))


def _show_own_cards(terminal: Terminal, view: poker.View) -> None:
    """Show the board and the player's cards, with the hand that they make."""
    if view.board:
        terminal.show_cards("Board:", view.board)
    name = hand_name(view.rules, view.cards, view.board)
    hand = f" ({name})" if name else ""
    terminal.show_cards(f"Your cards{hand}:", in_order(view.cards))
    if view.legal_actions.draws and terminal.draws_cards:
        terminal.say("".join(f"{place:^5} " for place in range(1, len(view.cards) + 1)))


def _draw_rule(legal: poker.LegalActions) -> str:
    return draw_rule(legal) + " Enter keeps them all." * (poker.Draw("") in legal)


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


def _read_draw(view: poker.View, text: str) -> poker.Action | None:
    """Read the cards to exchange, which may be given by their places on the screen."""
    if re.fullmatch(rf"[1-{min(len(view.cards), 9)}\s,]*", text):
        shown = in_order(view.cards)
        cards = [str(shown[int(place) - 1]) for place in re.findall(r"\d", text)]
        text = " ".join(["draw", *cards])
    return view.legal_actions.parse(text) or view.legal_actions.parse(f"draw {text}")


def _read_bet(view: poker.View, text: str) -> poker.Action | None:
    """Read a betting action. A bare "raise" is the least raise, and a bare number is a raise."""
    legal = view.legal_actions
    share = _POT_SIZE.fullmatch(text)
    if share and legal.min_raise_to and legal.max_raise_to:
        return poker.RaiseTo(raise_by_pot(view, 0.5 if share["half"] else 1))
    if text in ("r", "b", "raise", "bet") and legal.min_raise_to:
        return poker.RaiseTo(legal.min_raise_to)
    return legal.parse(f"raise {text}" if text.isdecimal() else text)
