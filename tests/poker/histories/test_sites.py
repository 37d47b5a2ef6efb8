"""Hands from PokerStars and GGPoker. The nets of the written-out hands are worked out by hand."""

from decimal import Decimal

import pytest

from deckkit import FormatError, poker
from tests.poker.histories.site_writer import GAMES, random_hand

HEADER = "PokerStars Hand #7:  Hold'em No Limit ($1/$2 USD) - 2024/03/01 20:15:00 ET"
BLINDS = "Ada: posts small blind $1\nBob: posts big blind $2\n"
ALL_IN = """*** HOLE CARDS ***
Cy: folds
Di: folds
Ada: raises $98 to $100 and is all-in
Bob: calls $98 and is all-in
"""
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


@pytest.mark.parametrize("game", GAMES)
def test_random_hands_come_back_with_their_results(read, game):
    texts, results = zip(*(random_hand(number, game) for number in range(150)), strict=True)
    for history, cents in zip(read("".join(texts)), results, strict=True):
        assert nets_of(history) == {name: Decimal(net) / 100 for name, net in cents.items()}


def test_a_name_can_hold_anything(read):
    names = ("a: folds", "Seat 1: (x)", "李 [Ks]", "b", "$5 collected", "*** FLOP ***")
    texts, results = zip(*(random_hand(number, names=names) for number in range(60)), strict=True)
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
        ("Hold'em No Limit", "Razz Limit", 1, "only hold'em and Omaha"),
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
