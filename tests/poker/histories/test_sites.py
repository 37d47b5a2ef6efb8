"""Hands in the rooms' own formats. The nets of the written-out hands follow from their lines."""

import random
import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pytest

from deckkit import FormatError, poker
from tests.poker.histories.site_writer import GAMES, ROOMS, random_hand

HEADER = "PokerStars Hand #7:  Hold'em No Limit ($1/$2 USD) - 2024/03/01 20:15:00 ET"
BLINDS = "Ada: posts small blind $1\nBob: posts big blind $2\n"
ALL_IN = """*** HOLE CARDS ***
Cy: folds
Di: folds
Ada: raises $98 to $100 and is all-in
Bob: calls $98 and is all-in
"""
ANTES = "".join(f"{name}: posts the ante $1\n" for name in ("Ada", "Bob", "Cy", "Di"))
STEAL = "*** HOLE CARDS ***\nCy: folds\nDi: raises $4 to $6\nAda: folds\nBob: folds\n"
BOARD = """*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [3s]
*** RIVER *** [2c 7d 9h 3s] [4h]
*** SHOW DOWN ***
Ada: shows [As Ad] (a pair of Aces)
Bob: shows [Ks Kd] (a pair of Kings)
"""


def hand(play, total, header=HEADER):
    seats = "".join(
        f"Seat {seat}: {name} ($100 in chips)\n"
        for seat, name in enumerate(["Ada", "Bob", "Cy", "Di"], 1)
    )
    table = "Table 'Vega' 6-max Seat #4 is the button"
    return f"{header}\n{table}\n{seats}{play.strip()}\n*** SUMMARY ***\nTotal pot {total}\n\n"


RAKED = hand(BLINDS + ALL_IN + BOARD + "Ada collected $197 from pot", "$200 | Rake $3")


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "hands.txt").write_text(text, "utf-8")
        return list(poker.read_hands(tmp_path / "hands.txt"))

    return read_text


def nets_of(history):
    """Return each name's net, once it is known to be the same after a trip through PHH."""
    nets = history.replay().nets
    assert poker.parse_phh(history.to_phh())[0].replay().nets == nets
    return dict(zip(history.players, nets, strict=True))


WRITERS = [
    *((game, "PokerStars") for game in GAMES),
    *((game, "Winamax") for game in GAMES),
    *((game, room) for game in list(GAMES)[:4] for room in ("WPN", "OHH")),
]


@pytest.mark.parametrize(("game", "room"), WRITERS)
def test_random_hands_come_back_with_their_results(read, game, room):
    hands = (random_hand(number, game, room=room) for number in range(80))
    texts, results = zip(*hands, strict=True)
    for history, cents in zip(read("".join(texts)), results, strict=True):
        assert nets_of(history) == {name: Decimal(net) / 100 for name, net in cents.items()}


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize(
    "names",
    [
        ("a: folds", "Seat 1: (x)", "李 [Ks]", "b", "$5 collected", "*** FLOP ***"),
        ("Dealt", "Uncalled", "Al", "Al B", "Big Hand #1", "Total pot"),
    ],
)
def test_a_name_can_hold_anything(read, room, names):
    hands = (random_hand(number, names=names, room=room) for number in range(60))
    texts, results = zip(*hands, strict=True)
    for history, cents in zip(read("".join(texts)), results, strict=True):
        assert {name: 100 * net for name, net in nets_of(history).items()} == cents


CASES = {
    "rake": (RAKED, [97, -100, 0, 0]),
    "other fees": (
        RAKED.replace("Rake $3", "Rake $1.5 | Jackpot $1 | Bingo $0.5 | Tax $0"),
        [97, -100, 0, 0],
    ),
    "a raise that counts from the player's own bet": (
        RAKED.replace("raises $98", "raises $99"),
        [97, -100, 0, 0],
    ),
    "no-break spaces": (RAKED.replace(" ", "\xa0"), [97, -100, 0, 0]),
    "euros": (RAKED.replace("$", "€").replace("USD", "EUR"), [97, -100, 0, 0]),
    "a tournament": (
        RAKED.replace("$", "").replace(
            " Hold'em No Limit (1/2 USD)",
            "Tournament #9, $0.98+$0.12 USD Hold'em No Limit - Level I (1/2)",
        ),
        [97, -100, 0, 0],
    ),
    "chat and comings and goings": (
        RAKED.replace(
            "Cy: folds",
            'Ada said, "Bob: calls $50"\nEd joins the table at seat #6\nCy has timed out\n'
            'Di said, "Di collected $9 from pot"\nCy: folds\nCy is sitting out',
        ),
        [97, -100, 0, 0],
    ),
    "sitting out": (
        RAKED.replace("Cy: folds\n", "").replace("Cy ($100 in chips)", "Cy ($0) is sitting out"),
        [97, -100, 0],
    ),
    "a straddle": (
        hand(
            BLINDS + "Cy: posts straddle $4\n*** HOLE CARDS ***\nDi: folds\nAda: folds\n"
            "Bob: folds\nUncalled bet ($2) returned to Cy\nCy collected $5 from pot",
            "$5 | Rake $0",
        ),
        [-1, -2, 3, 0],
    ),
    "a late blind with a dead one": (
        hand(
            BLINDS + "Di: posts small & big blinds $3\n*** HOLE CARDS ***\n"
            "Cy: raises $4 to $6\nDi: folds\nAda: folds\nBob: folds\n"
            "Uncalled bet ($4) returned to Cy\nCy collected $8 from pot",
            "$8 | Rake $0",
        ),
        [-1, -2, 6, -3],
    ),
    "no small blind": (
        hand(
            "Ada: posts big blind $2\n*** HOLE CARDS ***\nBob: raises $4 to $6\nCy: folds\n"
            "Di: folds\nAda: folds\nUncalled bet ($4) returned to Bob\nBob collected $4 from pot",
            "$4 | Rake $0",
        ),
        [-2, 2, 0, 0],
    ),
    "a cap": (
        hand(
            BLINDS + "*** HOLE CARDS ***\nCy: folds\nDi: folds\n"
            "Ada: raises $38 to $40 and has reached the $40 cap\n"
            "Bob: calls $38 and has reached the $40 cap\n" + BOARD + "Ada collected $80 from pot",
            "$80 | Rake $0",
            HEADER.replace("$2 USD", "$2 - $40 Cap -  USD"),
        ),
        [40, -40, 0, 0],
    ),
    "run twice": (
        hand(
            BLINDS + ALL_IN + "*** FIRST FLOP *** [2c 7d 9h]\n*** FIRST TURN *** [2c 7d 9h] [3s]\n"
            "*** FIRST RIVER *** [2c 7d 9h 3s] [4h]\n*** SECOND FLOP *** [Kc 8d 5h]\n"
            "*** SECOND TURN *** [Kc 8d 5h] [Js]\n*** SECOND RIVER *** [Kc 8d 5h Js] [2h]\n"
            "*** FIRST SHOW DOWN ***\nAda: shows [As Ad]\nBob: shows [Ks Kd]\n"
            "Ada collected $99 from pot\n*** SECOND SHOW DOWN ***\nBob collected $99 from pot",
            "$200 | Rake $2",
        ),
        [-1, -1, 0, 0],
    ),
    "the winner cashed out": (
        hand(
            BLINDS + ALL_IN + BOARD + "Ada cashed out the hand for $160 | Cash Out Fee $1.60",
            "$200 | Rake $3",
        ),
        [60, -100, 0, 0],
    ),
    "rupees": (RAKED.replace("$", "Rs. ").replace("USD", "INR"), [97, -100, 0, 0]),
    "another room": (RAKED.replace("PokerStars", "Lucky Star Club"), [97, -100, 0, 0]),
    "a heading in capitals": (RAKED.replace(HEADER, HEADER.upper()), [97, -100, 0, 0]),
    "a total pot after rake": (RAKED.replace("pot $200", "pot: $197"), [97, -100, 0, 0]),
    "a tax within the rake": (RAKED.replace("Rake $3", "Rake $3 | Tax $1"), [97, -100, 0, 0]),
    "a tax beside the rake": (RAKED.replace("Rake $3", "Rake $2 | Tax $1"), [97, -100, 0, 0]),
    "a flop that is sorted again": (
        RAKED.replace("[2c 7d 9h] [3s]", "[9h 7d 2c] [3s]"),
        [97, -100, 0, 0],
    ),
    "insurance": (
        RAKED.replace(
            "Ada collected",
            "Ada: get an all-in insurance (premium ($0/$5/$0) for ($0/$20/$0))\n"
            "Ada: pay premium of all-in insurance ($5)\nAda collected",
        ),
        [92, -100, 0, 0],
    ),
    "no line for an uncalled bet": (
        hand(BLINDS + STEAL + "Di collected $5 from pot", "$5 | Rake $0"),
        [-1, -2, 0, 3],
    ),
    "an uncalled bet that is collected": (
        hand(BLINDS + STEAL + "Di collected $9 from pot", "$9 | Rake $0"),
        [-1, -2, 0, 3],
    ),
    "a called bluff that is mucked": (
        hand(
            BLINDS
            + "*** HOLE CARDS ***\nCy: folds\nDi: folds\nAda: calls $1\nBob: checks\n"
            + "".join(f"{street}\nAda: checks\nBob: checks\n" for street in BOARD.split("\n")[:2])
            + BOARD.split("\n")[2]
            + "\nAda: Bet & Muck $3\nBob: calls $3\nAda: Bet & Muck folds\n"
            + "Bob collected $10 from pot",
            "$10 | Rake $0",
        ),
        [-5, 5, 0, 0],
    ),
    "one who is all in and sitting out is folded": (
        hand(
            "Ada: posts small blind $1\nBob: posts big blind $1.50 and is all-in\n"
            "*** HOLE CARDS ***\nCy: calls $2\nDi: folds\nAda: folds\nBob: folds\n"
            "Uncalled bet ($0.50) returned to Cy\nCy collected $4 from pot",
            "$4 | Rake $0",
        ).replace("Bob ($100", "Bob ($1.50"),
        [-1, -1.5, 2.5, 0],
    ),
    "the big blind is all in for the ante": (
        hand(
            ANTES.replace("Bob: posts the ante $1", "Bob: posts the ante $1 and is all-in")
            + "Ada: posts small blind $1\n*** HOLE CARDS ***\nCy: calls $2\nDi: folds\nAda: folds\n"
            + "Uncalled bet ($1) returned to Cy\n"
            + BOARD.replace("Ada", "Cy")
            + "Cy collected $6 from pot",
            "$6 | Rake $0",
        ).replace("Bob ($100", "Bob ($1"),
        [-2, -1, 4, -1],
    ),
    "a bomb pot": (
        hand(
            ANTES + "*** HOLE CARDS ***\n*** FLOP *** [2c 7d 9h]\nAda: bets $3\nBob: folds\n"
            "Cy: folds\nDi: folds\nUncalled bet ($3) returned to Ada\nAda collected $4 from pot",
            "$4 | Rake $0",
        ),
        [3, -1, -1, -1],
    ),
    "short deck with a button blind": (
        hand(
            ANTES
            + "Di: posts button blind $1\n*** HOLE CARDS ***\nAda: raises $3 to $4\nBob: folds\n"
            "Cy: folds\nDi: folds\nUncalled bet ($3) returned to Ada\nAda collected $6 from pot",
            "$6 | Rake $0",
            HEADER.replace(
                "Hold'em No Limit ($1/$2", "6+ Hold'em No Limit (Button Blind $1 - Ante $1"
            ),
        ),
        [4, -1, -1, -2],
    ),
    "GGPoker with a cash drop": (
        hand(
            "Cash Drop to Pot : total $20\n"
            + BLINDS
            + ALL_IN
            + BOARD
            + "Ada collected $217 from pot",
            "$220 | Rake $3 | Jackpot $0",
            "Poker Hand #RC7: Hold'em No Limit ($1/$2) - 2024/03/01 20:15:00",
        ),
        [117, -100, 0, 0],
    ),
}


@pytest.mark.parametrize(("text", "nets"), CASES.values(), ids=CASES)
def test_what_sites_add_to_a_hand(read, text, nets):
    (history,) = read(text)
    assert list(nets_of(history).values()) == nets


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("collected $197", "collected $198", 22, "the winnings and fees come to 201"),
        ("Total pot $200", "Total pot $210", 22, "the bets come to 200"),
        ("Ada collected", "Bob collected", 22, "'Bob' collects 197, but their cards win 0"),
        ("Ada collected", "Cy collected", 22, "collects what they cannot win"),
        ("Cy: folds\nDi: folds", "Di: folds\nCy: folds", 10, "it is the turn of 'Cy'"),
        ("Cy: folds", "Zed: folds", 10, "'Zed' plays in it, but has no seat"),
        ("Cy: folds", "Cy: wagers $5", 10, "not an action that deckkit knows"),
        ("[Ks Kd]", "[Ks As]", None, "As"),
        ("[2c 7d 9h] [3s]", "[2c 7d 8h] [3s]", 15, "does not follow"),
        ("Hold'em No Limit", "Razz Limit", 1, "its stakes are impossible"),
        ("Hold'em No Limit", "Swap Hold'em No Limit", 1, "does not play"),
        ("Hold'em No Limit", "Pineapple No Limit", 1, "names no game"),
        (
            "Ada collected $197",
            "Uncalled bet ($5) returned to Cy\nAda collected $192",
            23,
            "add up",
        ),
        ("Total pot", "Tot", 1, "cut off"),
        ("raises $98 to", "raises $7 to", 12, "a raise of 7 is not to 100"),
    ],
)
def test_a_hand_that_does_not_add_up_is_reported_and_the_rest_go_on(read, old, new, line, message):
    bad, good = read(RAKED.replace(old, new) + RAKED.replace("#7", "#8"))
    with pytest.raises(FormatError, match=f"hand '7': .*{message}") as raised:
        bad.replay()
    assert line is None or raised.value.line == line
    assert good.replay().rake == 3


@pytest.mark.parametrize(("name", "hands", "refused"), [("pokerstars", 52, 1), ("ggpoker", 147, 0)])
def test_real_hands_add_up(reference, name, hands, refused):
    histories = list(poker.read_hands(reference / "poker" / "sites" / f"{name}.txt"))
    readable = [history for history in histories if history.error is None]
    assert (len(readable), len(histories)) == (hands, hands + refused)
    for history in readable:
        stacks = zip(history.finishing_stacks, history.starting_stacks, strict=True)
        assert list(nets_of(history).values()) == [after - before for after, before in stacks]


def test_real_hands_of_every_room_add_up_or_say_why_not(reference, tmp_path):
    files = sorted((reference / "poker" / "rooms").glob("*/*"))
    sound, causes = [], Counter()
    for history in (history for file in files for history in poker.read_hands(file)):
        try:
            assert sum(nets_of(history).values()) <= history.fields.get("_cash_drop", 0) + sum(
                history.replay().cash_outs
            )
            sound.append(history)
        except poker.HistoryError as fault:
            causes[fault.cause] += 1
    assert len(sound) == 211
    assert causes == {"does not add up": 6, "cut off": 3, "cancelled": 2, "impossible play": 2}
    poker.write_phh(tmp_path / "all.phhs", sound)
    as_phh = poker.hand_results(poker.read_hands(tmp_path / "all.phhs"))
    results = poker.hand_results(sound)
    del as_phh["hand"], results["hand"]
    assert sorted(map(repr, zip(*as_phh.values(), strict=True))) == sorted(
        map(repr, zip(*results.values(), strict=True))
    )


RESAVED = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines added": lambda text: text.replace("\n", "\n \n"),
    "blank lines lost": lambda text: re.sub(r"\n+", "\n", text).strip(),
    "indented": lambda text: text.replace("\n", " \n  "),
}


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_a_file_reads_the_same_however_its_lines_were_saved(read, room, resave):
    text = "".join(random_hand(number, room=room)[0] for number in range(1, 60))
    clean = poker.hand_results(read(text))
    assert set(clean["site"]) == {room}
    np.testing.assert_equal(poker.hand_results(read(resave(text))), clean)


@pytest.mark.parametrize(("game", "room"), WRITERS)
def test_a_damaged_hand_is_refused_or_keeps_its_money(read, game, room):
    """Only a line about cards or a stack, or one that says nothing new, can go unmissed."""
    chooser = random.Random(1)
    for number in range(1, 25):
        text, cents = random_hand(number, game, room=room)
        first, *lines = text.strip().split("\n")
        place = chooser.randrange(len(lines))
        lines[place : place + 1] = chooser.choice([[], [lines[place]] * 2, [lines[place][:-3]]])
        try:
            (history,) = read("\n".join([first, *lines]))
            nets = nets_of(history)
        except FormatError:
            continue
        assert {name: 100 * net for name, net in nets.items() if net} == {
            name: net for name, net in cents.items() if net
        }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"players"', '"people"', "lacks 'players'"),
        ('"Holdem"', '"Stud"', "only hold'em and Omaha"),
        ('"Post SB"', '"Post Bail"', "not an action"),
        ('"starting_stack": ', '"starting_stack": -', "starting_stack cannot be"),
        ('"rounds": [', '"rounds": [7, ', "not as Open Hand History has it"),
        ('"rounds": [', '"rounds": ', "not valid JSON"),
        ('"rake": 0', '"rake": 0.01', "does not add up"),
    ],
)
def test_a_broken_open_hand_history_is_reported_and_the_rest_go_on(read, old, new, message):
    bad, good = read(
        random_hand(1, room="OHH")[0].replace(old, new) + random_hand(2, room="OHH")[0]
    )
    with pytest.raises(FormatError, match=message):
        bad.replay()
    assert good.replay().finished
