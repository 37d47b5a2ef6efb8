"""``deckkit evaluate`` and ``deckkit equity``."""

import json

import pytest

from deckkit import poker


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


@pytest.mark.parametrize("typed", ["AhKh QQ+, AKs", "AhKh QQ+ ,AKs", "AhKh QQ --board 2c 7d Jh"])
def test_a_range_or_a_board_that_the_shell_has_cut_up_is_refused(deckkit, typed):
    assert "in quotes" in deckkit("equity", *typed.split()).err
