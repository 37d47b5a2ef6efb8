"""The blackjack table on screen."""

from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from deckkit import blackjack as bj
from deckkit._frontends.chips import chips_text
from deckkit.cli.shared.terminal import Terminal, signed

_VERBS = {
    bj.Action.HIT: "hits",
    bj.Action.STAND: "stands",
    bj.Action.DOUBLE: "doubles",
    bj.Action.SPLIT: "splits",
    bj.Action.SURRENDER: "surrenders",
    bj.Action.INSURE: "takes insurance",
    bj.Action.DECLINE: "declines",
}


def title(rules: bj.Rules) -> str:
    """Give the rules in short, and under them what each piece of shorthand means."""
    key = [f"  {short} = {meaning}" for short, meaning in rules.glossary().items()]
    return "\n".join([f"Blackjack: {rules}", *key])


def hand_name(seat: bj.Seat, index: int) -> str:
    return f"{seat.name}, hand {index + 1}" if len(seat.hands) > 1 else seat.name


def show_board(terminal: Terminal, view: bj.View) -> None:
    """Show the dealer's cards, and every hand with its total."""
    hidden = int(view.phase is not bj.Phase.OVER)
    terminal.say()
    _show_hands(terminal, [(Text("Dealer", "bold"), view.dealer, "", hidden)])
    hands = []
    for number, seat in enumerate(view.seats):
        if seat is None:
            continue
        for index, (hand, stake) in enumerate(zip(seat.hands, seat.bets, strict=True)):
            label = Text(hand_name(seat, index), "bold")
            if (number, index) == (view.turn, view.hand_index):
                label = Text(f"{'▶' if terminal.has_symbols else '>'} {label}", "bold cyan")
            is_insured = seat.insurance and index == 0
            insured = f", insurance {chips_text(seat.insurance)}" if is_insured else ""
            hands.append((label, hand, f"  bet {chips_text(stake)}{insured}", 0))
    _show_hands(terminal, hands)


def _show_hands(terminal: Terminal, hands: list[tuple[Text, bj.Hand, str, int]]) -> None:
    boxes = []
    for label, hand, note, hidden in hands:
        total = f"showing {'an ace' if hand.soft else hand.total}" if hidden else str(hand)
        cards = terminal.picture(hand.cards, face_down=hidden)
        if terminal.draws_cards:
            boxes.append(Group(label, cards, Text.assemble((total, "bold"), (note, "dim"))))
        else:
            terminal.say(label, ": ", cards, f" ({total}){note}")
    if boxes:
        terminal.show(Columns(boxes, padding=(0, 4)))


def tell(terminal: Terminal, view: bj.View, event: object) -> None:
    """Narrate what the board alone would not show."""
    names = [seat.name if seat else "" for seat in view.seats]
    match event:
        case bj.Shuffled(mid_round):
            line = (
                "The shoe ran out: the discards come back." if mid_round else "The dealer shuffles."
            )
        case bj.Acted(seat, _, action):
            line = f"{names[seat]} {_VERBS[action]}."
        case bj.DealerPeeked(blackjack):
            line = f"The dealer peeks: {'blackjack!' if blackjack else 'no blackjack.'}"
        case _:
            return
    terminal.say((line, "dim"))


def show_results(terminal: Terminal, view: bj.View) -> None:
    rows: list[list[str | Text]] = []
    for seat in filter(None, view.seats):
        for index, result in enumerate(seat.results):
            hand_net = result.net - result.insurance
            rows.append([hand_name(seat, index), result.outcome, signed(hand_net), ""])
        if seat.results and (insurance := seat.results[0].insurance):
            outcome = "insurance won" if insurance > 0 else "insurance lost"
            rows.append([seat.name, outcome, signed(insurance), ""])
        if not seat.results:
            rows.append([seat.name, "sat out", "", ""])
        rows[-1][-1] = chips_text(seat.chips)
    terminal.say()
    terminal.table(["Player", "Result", "Net", "Chips"], rows, left=2)
    terminal.say()


def show_advice(terminal: Terminal, advice: bj.Advice) -> None:
    ranked = sorted(advice.values, key=advice.cost)
    terminal.say(("Best: ", "bold"), (advice.best, "bold green"))
    rows = [[action, f"{advice.values[action]:+.4f}"] for action in ranked]
    terminal.table(["Action", "Average gain per chip bet"], rows)
