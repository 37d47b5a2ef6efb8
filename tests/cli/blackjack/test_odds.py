import json

import pytest

from deckkit import blackjack as bj
from tests.programs import run


def test_edge(deckkit):
    assert "House edge: 0.4029%" in deckkit("edge").out
    rules = bj.Rules.preset("simple").replace(decks=1)
    data = json.loads(deckkit("edge", "--rules", "simple", "--decks", 1, "--removal", "--json").out)
    without_an_ace = json.loads(
        deckkit("edge", "--rules", "simple", "--decks", 1, "--seen", "A", "--json").out
    )
    assert data["house_edge"] == bj.house_edge(rules)
    assert (
        data["effects_of_removal"]["A"] == without_an_ace["expected_value"] - data["expected_value"]
    )


def test_a_saved_chart_can_be_played(deckkit, tmp_path):
    out = deckkit("chart", "--output", tmp_path / "chart.csv").out
    assert "  18  S   Ds  Ds  Ds  Ds  S   S   H   H   H" in out
    assert "House edge: 0.4059%" in deckkit("edge", "--chart", tmp_path / "chart.csv").out
    assert json.loads(deckkit("chart", "--json").out)["chart"][-1]["A"] == "P"


def test_advise(deckkit):
    assert "Best: hit" in deckkit("advise", "T", 6, "v", 10).out
    data = json.loads(deckkit("advise", "T 6", "T", "--seen", "5 5 4 4", "--json").out)
    assert data["best"] == "stand"
    assert list(data["values"]) == ["hit", "stand", "double"]


def test_simulate(deckkit):
    options = [
        "--rounds",
        "20k",
        "--count",
        "hi-lo",
        "--bets",
        "-1:0,2:4",
        "--deviations",
        "i18",
        "--game-id",
        4,
    ]
    data = json.loads(deckkit("simulate", *options, "--json").out)
    result = bj.simulate(
        bj.Rules(), 20_000, count="hi-lo", bets={-1: 0, 2: 4}, deviations=bj.ILLUSTRIOUS_18, rng=4
    )
    assert data["mean"] == result.mean
    assert sum(row["rounds"] for row in data["by_count"]) == 20_000
    out = deckkit("simulate", *options, "--bankroll", 100).out
    assert f"{result.mean:+.5f}" in out
    assert "Risk of losing 100" in out
    assert json.loads(deckkit("simulate", "--rounds", 1, "--json").out)["stderr"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("advise T 6", "then the upcard"),
        ("advise T v 2 6", "one card"),
        ("chart --output chart.xlsx", "writes CSV"),
        ("advise 16 v T", "cannot read '16'"),
        ("edge --decks 1 --seen AAAAA", "5 cards of value A"),
        ("edge --chart absent.csv", "No such file"),
        ("simulate --rounds 1.5", "--rounds must"),
        ("simulate --count ko --bets 2-4", "--bets takes"),
        ("simulate --count zen --deviations i19", "did you mean 'i18'"),
        ("simulate --bets 2:4", "need a count"),
    ],
)
def test_bad_arguments(deckkit, arguments, message):
    status, _, err = deckkit(*arguments.split())
    assert status == 2
    assert message in err


def test_a_casino_is_saved_priced_and_printed(deckkit, tmp_path):
    casino = tmp_path / "casino.toml"
    deckkit("rules", "--min-bet", 25, "--penetration", "60%", "--output", casino)
    assert bj.Rules.read(casino) == bj.Rules(min_bet=25, penetration=0.6)
    assert deckkit("rules", "--rules", casino).out == casino.read_text()
    assert "Cost of an hour: 8.06, betting 25" in deckkit("edge", "--rules", casino).out
    assert "Cost of an hour: 4.03" in deckkit("edge", "--bet", 10, "--rounds-per-hour", 100).out
    deckkit("chart", "--rules", casino, "--output", tmp_path / "card.pdf")
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")


def test_simulate_spells_out_its_bets_and_warns_of_noise(deckkit):
    options = ["simulate", "--rounds", "20k", "--count", "hi-lo", "--min-bet", 25, "--game-id", 1]
    out = deckkit(*options, "--bets", "0:2,3:8", "--bankroll", 100).out
    assert "Bets, in units of 25: 1 below +0, 2 from +0, 8 from +3" in out
    assert "100 units (2,500 chips)" in out
    assert "more --rounds" in out
    assert "0 below +2" in deckkit(*options, "--bets", "2:4", "--base-bet", 0).out
    assert "more --rounds" not in deckkit("simulate", "--rules", "simple", "--rounds", "200k").out


@pytest.mark.parametrize(
    ("options", "message"),
    [("--count zen", "for Hi-Lo"), ("--count hi-lo --hit-soft-17", "soft 17")],
)
def test_simulate_warns_of_indices_that_do_not_fit(options, message):
    done = run("-m", "deckkit", "simulate", "--rounds=100", "--deviations=i18", *options.split())
    assert message in done.stderr
