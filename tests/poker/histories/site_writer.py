"""Random hands from a table, written as each room writes them."""

import json
import random
import re

from deckkit import poker
from tests.poker.play.test_table import random_action

ROOMS = ("PokerStars", "Winamax", "WPN", "OHH")
STREETS = {3: "FLOP", 4: "TURN", 5: "RIVER"}
STUD_STREETS = {3: "3rd STREET", 4: "4th STREET", 5: "5th STREET", 6: "6th STREET", 7: "RIVER"}
STUD = {"ante": 1, "bring_in": 3, "min_bet": 10, "big_bet": 20}
GAMES = {
    "Hold'em No Limit": poker.Rules(blinds=(5, 10)),
    "Hold'em Limit": poker.Rules(blinds=(5, 10), limit="fixed-limit"),
    "Omaha Pot Limit": poker.Rules.preset("omaha").replace(blinds=(5, 10), ante=2),
    "Omaha Hi/Lo Limit": poker.Rules.preset("omaha-8").replace(blinds=(5, 10)),
    "7 Card Stud Hi/Lo Limit": poker.Rules.preset("stud-8").replace(**STUD),
    "Razz Limit": poker.Rules.preset("razz").replace(**STUD),
    "Triple Draw 2-7 Lowball Limit": poker.Rules.preset("triple-draw").replace(blinds=(5, 10)),
    "Badugi Limit": poker.Rules.preset("badugi").replace(blinds=(5, 10)),
}
NAMES = ("Ada", "Bob", "Cy", "Di", "Ed", "Flo")


def dollars(cents):
    return f"${cents // 100}.{cents % 100:02}"


def random_hand(number, game="Hold'em No Limit", names=NAMES, room="PokerStars"):
    """Return the text of a hand, and what each name won in cents."""
    chooser = random.Random(number)
    names = names[: chooser.randint(2, len(names))]
    stacks = [chooser.choice([chooser.randint(13, 200), 1000]) for _ in names]
    table = poker.Table(GAMES[game], stacks, rng=number)
    table.deal()
    discards = []
    while table.turn is not None:
        action = random_action(table.legal_actions, chooser)
        discards += [action.cards] if isinstance(action, poker.Draw) and table.turn == 0 else []
        table.play(action)
    if room == "OHH":
        text = _as_ohh(number, table, names, stacks)
    else:
        text = as_text(number, game, table, names, stacks, room, discards)
    return text, dict(zip(names, table.results, strict=True))


def as_text(number, game, table, names, stacks, room="PokerStars", discards=()):
    """Write a hand as the player in seat 0 would export it."""
    stakes = "$0.10/$0.20" if table.rules.limit == "fixed-limit" else "$0.05/$0.10"
    button = f"6-max Seat #{table.button + 1} is the button"
    time = "2024/03/01 20:15:00"
    game_name, limit = re.fullmatch(r"(.*?) ((?:No |Pot )?Limit)", game).groups()
    heading = {
        "PokerStars": f"PokerStars Hand #{number}:  {game} ({stakes} USD) - {time} ET\n"
        f"Table 'Vega' {button}",
        "Winamax": f"Winamax Poker - CashGame - HandId: #1-2-{number} - {game.lower()} ({stakes})"
        f" - {time} UTC\nTable: 'Vega' {button}",
        "WPN": f"Hand #{number} - {game_name}({limit}) - {stakes} - {time} UTC\nVega {button}",
    }[room]
    in_chips = " in chips" * (room == "PokerStars")
    lines = [
        heading,
        *(
            f"Seat {seat + 1}: {name} ({dollars(stacks[seat])}{in_chips})"
            for seat, name in enumerate(names)
        ),
        *_play_of(table, names, room, iter(discards)),
    ]
    text = "\n".join(lines) + "\n\n\n"
    return re.sub(r"\$(\d+\.\d\d)", r"\1€", text) if room == "Winamax" else text


def _play_of(table, names, room, discards):
    board, bet, pot = "", 10, 0
    held, most_held = [0] * len(names), 0
    blinds = ["big", "small"]
    is_stud = table.rules.variant.has_bring_in
    for event in _all_events(table):
        seat = getattr(event, "seat", 0)
        name = names[seat]
        who = f"{name}:" if room == "PokerStars" else name
        match event:
            case poker.Posted(kind="ante"):
                yield f"{who} posts the ante {dollars(event.amount)}"
            case poker.Posted(kind="bring-in"):
                yield f"{who} brings in for {dollars(bet := event.amount)}"
            case poker.Posted():
                yield f"{who} posts {blinds.pop()} blind {dollars(event.amount)}"
                if not blinds:
                    yield "*** HOLE CARDS ***"
            case poker.Received(_, cards) if is_stud:
                held[seat] += len(cards)
                if held[seat] > most_held:
                    most_held, bet = held[seat], 0
                    yield f"*** {STUD_STREETS[most_held]} ***"
                if seat == 0 or most_held < 7:
                    yield f"Dealt to {name} [{cards if seat == 0 else cards[-1]}]"
            case poker.Received(0, cards) if cards:
                yield f"Dealt to {name} [{cards}]"
            case poker.Drew(_, count):
                own = next(discards) if seat == 0 else ""
                yield (
                    f"{who} discards {count} cards{f' [{own}]' if own else ''}"
                    if count
                    else f"{who} stands pat"
                )
                bet = 0
            case poker.Acted():
                yield f"{who} {_deed(event, bet, room)}{' and is all-in' * event.all_in}"
                bet = getattr(event.action, "amount", bet)
            case poker.BoardDealt():
                before = f"[{board}] " * bool(board)
                board, bet = f"{board} {event.cards}".strip(), 0
                yield f"*** {STREETS[len(board.split())]} *** {before}[{event.cards}]"
            case poker.Returned() if room == "Winamax":
                pot += event.amount
                yield f"{name} collected {dollars(event.amount)} from side pot 9"
            case poker.Returned():
                yield f"Uncalled bet ({dollars(event.amount)}) returned to {name}"
            case poker.Showed():
                yield f"{who} shows [{event.cards}]"
            case poker.Won():
                pot += event.amount
                yield f"{name} collected {dollars(event.amount)} from pot"
    yield "*** SUMMARY ***"
    yield f"Total pot {dollars(pot)} | Rake $0"


def _all_events(table):
    """Return the events with everyone's cards, by the table's seats."""
    return table._this_round.log.with_secrets()


def _deed(acted, bet, room):
    match acted.action:
        case poker.RaiseTo(amount) if bet:
            by = acted.paid if room == "WPN" else amount - bet
            return f"raises {dollars(by)} to {dollars(amount)}"
        case poker.RaiseTo(amount):
            return f"bets {dollars(amount)}"
        case poker.Call():
            return f"calls {dollars(acted.paid)}" if acted.paid else "checks"
    return "folds"


def _as_ohh(number, table, names, stacks):
    rounds, wins = [{"street": "Preflop", "actions": []}], []
    blinds = ["Post BB", "Post SB"]

    def add(action, chips=0, **more):
        rounds[-1]["actions"].append(
            {"player_id": event.seat, "action": action, "amount": chips / 100, **more}
        )

    for event in table.view(0).events:
        match event:
            case poker.Posted():
                add("Post Ante" if event.kind == "ante" else blinds.pop(), event.amount)
            case poker.Received() | poker.Showed():
                action = "Shows Cards" if isinstance(event, poker.Showed) else "Dealt Cards"
                add(action, cards=str(event.cards).split())
            case poker.Acted(action=action, paid=paid):
                words = {poker.Fold: "Fold", poker.RaiseTo: "Raise"}
                add(
                    words.get(type(action), "Call" if paid else "Check"),
                    paid,
                    is_allin=event.all_in,
                )
            case poker.BoardDealt():
                street = ["Flop", "Turn", "River"][len(rounds) - 1]
                rounds.append({"street": street, "cards": str(event.cards).split(), "actions": []})
            case poker.Won():
                wins.append(event)
    rules = table.rules
    hand = {
        "site_name": "OHH",
        "game_number": str(number),
        "start_date_utc": "2024-03-01T20:15:00Z",
        "game_type": "Holdem" if rules.game == "holdem" else "OmahaHiLo" if rules.low else "Omaha",
        "bet_limit": {"bet_type": f"{rules.limit[0].upper()}L"},
        "currency": "USD",
        "dealer_seat": table.button + 1,
        "small_blind_amount": 0.05,
        "big_blind_amount": 0.1,
        "players": [
            {"id": seat, "seat": seat + 1, "name": name, "starting_stack": stacks[seat] / 100}
            for seat, name in enumerate(names)
        ],
        "rounds": rounds,
        "pots": [
            {
                "amount": win.amount / 100,
                "rake": 0,
                "player_wins": [{"player_id": win.seat, "win_amount": win.amount / 100}],
            }
            for win in wins
        ],
    }
    return json.dumps({"ohh": hand}, indent=1) + "\n\n"
