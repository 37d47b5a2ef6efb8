"""Blackjack's hands, results, actions and advice as they are shown, in a game or outside one."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from deckkit import blackjack as bj
from deckkit._frontends.chips import chips_text
from deckkit._frontends.games import blackjack as wording
from deckkit._frontends.wording import printable
from deckkit._support.checks import quote
from deckkit.cli.shared.terminal import Terminal, signed
from deckkit.errors import IllegalActionError

_CHOICES = {
    "hit": "(H)it",
    "stand": "(S)tand",
    "double": "(D)ouble",
    "free double": "free (D)ouble",
    "redouble": "re(D)ouble",
    "split": "s(P)lit",
    "free split": "free s(P)lit",
    "surrender": "su(R)render",
    "rescue": "(R)escue",
    "insure": "(I)nsurance",
    "decline": "(N)o",
}


def choice_text(action: bj.Action, view: bj.View | None = None) -> str:
    """Write an action with the letter to type for it, as the table in a view would name it."""
    return _CHOICES[action.value if view is None else wording.action_name(view, action)]


def read_action(answer: str, choices: Sequence[bj.Action]) -> bj.Action:
    """Return the action that an answer names, which need not be among the choices."""
    if bj.Action.DECLINE in choices and answer.lower() in ("y", "yes"):
        return next(offer for offer in choices if offer is not bj.Action.DECLINE)
    try:
        return bj.Action.parse(answer)
    except IllegalActionError:
        fault = f"{quote(answer)} is not one of the choices: " if answer else ""
        raise IllegalActionError(f"{fault}type the letter in brackets, or q to quit") from None


class _ShownHand(NamedTuple):
    label: Text
    hand: bj.Hand
    total: str
    note: str = ""
    face_down: int = 0


def hand_name(seat: bj.Seat, index: int) -> str:
    """Name a hand by its player, and by its number if they have split."""
    name = printable(seat.name)
    return f"{name}, hand {index + 1}" if len(seat.hands) > 1 else name


def show_board(terminal: Terminal, view: bj.View) -> None:
    """Show the dealer's cards, and every hand with its total."""
    face_down = 0 if view.phase is bj.Phase.OVER else 1
    terminal.say()
    dealer = _ShownHand(
        Text("Dealer", "bold"), view.dealer, _dealer_text(view), face_down=face_down
    )
    _show_hands(terminal, [dealer])
    hands = []
    for number, seat in enumerate(view.seats):
        if seat is None:
            continue
        for index, hand in enumerate(seat.hands):
            label = Text(hand_name(seat, index), "bold")
            if (number, index) == (view.turn, view.hand_index):
                pointer = "▶" if terminal.has_symbols else ">"
                label = Text(f"{pointer} {label}", "bold cyan")
            note = f"  bet {wording.stake_text(seat, index)}"
            if seat.insurance and index == 0:
                note += f", insurance {chips_text(seat.insurance)}"
            for name, amount in seat.side_bets if index == 0 else ():
                note += f", {printable(name)} {chips_text(amount)}"
            hands.append(_ShownHand(label, hand, str(hand), note))
    _show_hands(terminal, hands)


def _dealer_text(view: bj.View) -> str:
    if view.phase is bj.Phase.OVER:
        return wording.dealer_total(view)
    return "showing an ace" if view.dealer.soft else f"showing {view.dealer.total}"


def _show_hands(terminal: Terminal, hands: list[_ShownHand]) -> None:
    """Show hands side by side if cards are drawn, or else on a line each."""
    boxes = []
    for label, hand, total, note, face_down in hands:
        cards = terminal.picture(hand.cards, face_down=face_down)
        if terminal.draws_cards:
            boxes.append(Group(label, cards, Text.assemble((total, "bold"), (note, "dim"))))
        else:
            terminal.say(label, ": ", cards, f" ({total}){note}")
    if boxes:
        terminal.show(Columns(boxes, padding=(0, 4)))


def show_results(terminal: Terminal, view: bj.View) -> None:
    """Show what each hand won or lost, with any insurance and side bets on their own rows."""
    rows: list[list[str | Text]] = []
    for seat in filter(None, view.seats):
        for index, result in enumerate(seat.results):
            hand_net = result.net - result.insurance - sum(side.net for side in result.side_bets)
            outcome = f"{result.outcome}: {result.bonus}" if result.bonus else str(result.outcome)
            if result.outcome is bj.Outcome.SURRENDER and seat.doubles[index]:
                outcome = "rescue"
            rows.append([hand_name(seat, index), outcome, signed(hand_net), ""])
        if seat.results and (insurance := seat.results[0].insurance):
            outcome = "insurance won" if insurance > 0 else "insurance lost"
            rows.append([printable(seat.name), outcome, signed(insurance), ""])
        for side in seat.results[0].side_bets if seat.results else ():
            outcome = printable(f"{side.name}: {side.outcome}")
            rows.append([printable(seat.name), outcome, signed(side.net), ""])
        if not seat.results:
            rows.append([printable(seat.name), "sat out", "", ""])
        rows[-1][-1] = chips_text(seat.chips)  # Only a player's last row has their chips.
    terminal.say()
    terminal.table(["Player", "Result", "Net", "Chips"], rows, left=2)
    terminal.say()


def show_advice(
    terminal: Terminal, advice: bj.Advice, view: bj.View | None = None, *, is_doubled: bool = False
) -> None:
    """Show the best action, and the value of each from the best down."""
    ranked = sorted(advice.values, key=advice.cost)
    plain = wording.AFTER_A_DOUBLE if is_doubled else {}
    names = {
        action: wording.action_name(view, action) if view else plain.get(action, action.value)
        for action in ranked
    }
    terminal.say(("Best: ", "bold"), (names[advice.best], "bold green"))
    rows = [[names[action], f"{advice.values[action]:+.4f}"] for action in ranked]
    terminal.table(["Action", "Average gain per chip bet"], rows)
