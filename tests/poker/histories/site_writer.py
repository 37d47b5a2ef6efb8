"""Random hands from a table, written as PokerStars writes them."""

import random

from deckkit import poker
from tests.poker.play.test_table import random_action

STREETS = {3: "FLOP", 4: "TURN", 5: "RIVER"}
GAMES = {
    "Hold'em No Limit": poker.Rules(blinds=(5, 10)),
    "Hold'em Limit": poker.Rules(blinds=(5, 10), limit="fixed-limit"),
    "Omaha Pot Limit": poker.Rules.preset("omaha").replace(blinds=(5, 10), ante=2),
    "Omaha Hi/Lo Limit": poker.Rules.preset("omaha-8").replace(blinds=(5, 10)),
}


def dollars(cents):
    return f"${cents // 100}.{cents % 100:02}"


def random_hand(number, game="Hold'em No Limit", names=("Ada", "Bob", "Cy", "Di", "Ed", "Flo")):
    """Return the text of a hand, and what each name won in cents."""
    chooser = random.Random(number)
    names = names[: chooser.randint(2, len(names))]
    stacks = [chooser.choice([chooser.randint(13, 200), 1000]) for _ in names]
    table = poker.Table(GAMES[game], stacks, rng=number)
    table.deal()
    while table.turn is not None:
        table.play(random_action(table.legal_actions, chooser))
    stakes = "$0.10/$0.20" if GAMES[game].limit == "fixed-limit" else "$0.05/$0.10"
    lines = [
        f"PokerStars Hand #{number}:  {game} ({stakes} USD) - 2024/03/01 20:15:00 ET",
        f"Table 'Vega' 6-max Seat #{table.button + 1} is the button",
        *(
            f"Seat {seat + 1}: {name} ({dollars(stacks[seat])} in chips)"
            for seat, name in enumerate(names)
        ),
        *_play_of(table, names),
    ]
    return "\n".join(lines) + "\n\n\n", dict(zip(names, table.results, strict=True))


def _play_of(table, names):
    board, bet, pot = "", 10, 0
    blinds = ["big", "small"]
    for event in table.events:
        name = names[getattr(event, "seat", 0)]
        match event:
            case poker.Posted(kind="ante"):
                yield f"{name}: posts the ante {dollars(event.amount)}"
            case poker.Posted():
                yield f"{name}: posts {blinds.pop()} blind {dollars(event.amount)}"
                if not blinds:
                    yield "*** HOLE CARDS ***"
                    yield f"Dealt to {names[0]} [{table.view(0).cards}]"
            case poker.Acted():
                yield f"{name}: {_deed(event, bet)}{' and is all-in' * event.all_in}"
                bet = getattr(event.action, "amount", bet)
            case poker.BoardDealt():
                before = f"[{board}] " * bool(board)
                board, bet = f"{board} {event.cards}".strip(), 0
                yield f"*** {STREETS[len(board.split())]} *** {before}[{event.cards}]"
            case poker.Returned():
                yield f"Uncalled bet ({dollars(event.amount)}) returned to {name}"
            case poker.Showed():
                yield f"{name}: shows [{event.cards}]"
            case poker.Won():
                pot += event.amount
                yield f"{name} collected {dollars(event.amount)} from pot"
    yield "*** SUMMARY ***"
    yield f"Total pot {dollars(pot)} | Rake $0"


def _deed(acted, bet):
    match acted.action:
        case poker.RaiseTo(amount) if bet:
            return f"raises {dollars(amount - bet)} to {dollars(amount)}"
        case poker.RaiseTo(amount):
            return f"bets {dollars(amount)}"
        case poker.Call():
            return f"calls {dollars(acted.paid)}" if acted.paid else "checks"
    return "folds"
