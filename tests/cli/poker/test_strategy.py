import json

import pytest

SPOT = ["AA,65s", "QQ", "--board", "2c3d7h8sKd", "--pot", 100, "--stack", 100, "--bets", "all-in"]


def test_a_range_is_drawn_with_what_it_holds(deckkit):
    rows = [
        line.split()
        for line in deckkit("range", "AKs,77:0.5", "--board", "Kh7h2c").out.splitlines()
    ]
    assert rows[1][:4] == ["A", ".", "AKs", "."]
    assert rows[8][8] == "50%"
    assert ["set", "33.3%", "3"] in rows


def test_a_range_as_json(deckkit):
    assert json.loads(deckkit("range", "QQ+", "--json").out)["combinations"] == 18


def test_a_solve_draws_each_line(deckkit):
    out = deckkit("solve", *SPOT, "--line", "", "--line", "bet 100").out
    assert "First player on 2c 3d 7h 8s Kd. Pot: 100." in out
    assert "Second player on 2c 3d 7h 8s Kd, after bet 100. Pot: 200." in out


def test_a_solve_as_json(deckkit):
    report = json.loads(deckkit("solve", *SPOT, "--json").out)
    assert report["value"] == pytest.approx(90, abs=0.5)
    assert report["decisions"][0]["hands"][0]["strategy"]["bet 100"] > 0.99


def test_bad_sizes_are_named(deckkit):
    assert "--raises must be numbers" in deckkit("solve", *SPOT, "--raises", "big").err
