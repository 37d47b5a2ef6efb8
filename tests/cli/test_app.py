import json

import pytest

from deckkit import Deck, __version__, packs, poker
from deckkit.poker._ranking import high_lookup
from tests.programs import run


def test_version(deckkit):
    build = "pure Python" if high_lookup.__file__.endswith(".py") else "compiled"
    assert deckkit("--version").out == f"deckkit {__version__} ({build})\n"


def test_deal(deckkit):
    assert (
        deckkit("deal", "--hands", 1, "--game-id", 12345).out
        == "Hand 1: 4♦ 7♠ 10♠ 7♦ A♦\nGame ID: 12345\n"
    )
    data = json.loads(deckkit("deal", "--pack", "euchre", "--shuffle", "riffle", "--json").out)
    hands = Deck(packs.EUCHRE, rng=int(data["game_id"])).shuffle("riffle").deal(4, 5)
    assert data["hands"] == [str(hand).split() for hand in hands]


def test_evaluate(deckkit):
    assert "pair of aces\n" in deckkit("evaluate", "ace", "of", "spades", "A♥").out
    assert json.loads(deckkit("evaluate", "AsKs", "--board", "Qs Js 10s", "--json").out) == {
        "description": "royal flush",
        "category": "straight flush",
        "cards": ["As", "Ks", "Qs", "Js", "Ts"],
        "stands_for": ["As", "Ks", "Qs", "Js", "Ts"],
        "strength": 7462,
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "As", "As"], "duplicate card As"),
        (["deal", "--hands", "11"], "55 cards"),
        (["deal", "--pack", "eucre"], "did you mean 'euchre'"),
    ],
)
def test_errors_are_one_line(deckkit, arguments, message):
    status, out, err = deckkit(*arguments)
    assert status == 2
    assert out == ""
    assert err.count("\n") == 1
    assert message in err


def test_output_that_cannot_hold_symbols_gets_words():
    done = run("-m", "deckkit", "evaluate", "Th", PYTHONIOENCODING="cp1252")
    assert done.stdout == "ten of hearts\nten high\n"


def test_a_missing_extra_is_one_line():
    done = run("-c", "import sys; sys.modules['typer'] = None; import deckkit.cli as c; c.main()")
    assert done.stderr == 'deckkit: this needs typer; install it with: pip install "deckkit[cli]"\n'


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("Ac Ad Ah joker 2c --wild 2", "five of a kind, aces"),
        ("Kc Kd 9h 4h joker --bug", "Xb stands for A♠"),
        ("Ac 2c 3c 4c 5c --ranking ace-to-five", "5-4-3-2-A low"),
        ("AsKsQdJd --board 2s7sTh9d3c --use 2", "ace high"),
    ],
)
def test_evaluate_with_a_ranking(deckkit, arguments, expected):
    assert expected in deckkit("evaluate", *arguments.split()).out


def test_equity(deckkit):
    out = deckkit("equity", "AhKh", "QsQc", "--categories").out
    assert "46.21%" in out
    assert "full house" in out
    assert "Exact." in out
    options = [
        "AhKh",
        "QQ+",
        "--board",
        "2c7dJh",
        "--wild",
        "2",
        "--sample",
        "--trials",
        500,
        "--game-id",
        1,
    ]
    data = json.loads(deckkit("equity", *options, "--json").out)
    result = poker.equity(
        ["AhKh", "QQ+"],
        board="2c7dJh",
        ranking=poker.Wild(ranks="2"),
        exact=False,
        trials=500,
        rng=1,
    )
    assert not data["exact"]
    assert data["players"][1]["equity"] == result.equity[1]
    assert "Sampled: 500 deals" in deckkit("equity", *options).out
