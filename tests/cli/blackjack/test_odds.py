import errno
import json
import os

import pytest

from deckkit import blackjack as bj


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


def test_a_casino_is_saved_and_priced(deckkit, tmp_path):
    casino = tmp_path / "casino.toml"
    deckkit("rules", "--min-bet", 25, "--penetration", "60%", "--output", casino)
    assert bj.Rules.read(casino) == bj.Rules(min_bet=25, penetration=0.6)
    assert deckkit("rules", "--rules", casino).out == casino.read_text()
    assert "Cost of an hour: 8.06, betting 25" in deckkit("edge", "--rules", casino).out
    assert "Cost of an hour: 4.03" in deckkit("edge", "--bet", 10, "--rounds-per-hour", 100).out


@pytest.mark.slow
def test_a_chart_is_printed(deckkit, tmp_path):
    deckkit("chart", "--output", tmp_path / "card.pdf")
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")


def test_simulate_spells_out_its_bets_and_warns_of_noise(deckkit):
    options = ["simulate", "--rounds", "20k", "--count", "hi-lo", "--min-bet", 25, "--game-id", 1]
    out = deckkit(*options, "--bets", "0:50,3:200").out
    assert "Bets, in chips: 25 below 0, 50 from 0, 200 from +3" in out
    assert "more --rounds" in out
    assert "sit out below +2" in deckkit(*options, "--bets", "2:100", "--base-bet", 0).out
    assert "more --rounds" not in deckkit("simulate", "--rules", "simple", "--rounds", "200k").out


@pytest.mark.parametrize(
    ("options", "steps"), [((), {}), (("--count", "hi-lo", "--bets", "2:50"), {2: 5})]
)
def test_simulate_is_in_chips_throughout(deckkit, options, steps):
    options = ("simulate", "--rounds", "20k", "--game-id", 1, "--min-bet", 10, *options)
    options += ("--bankroll", 300, "--hours", 5)
    in_tens = bj.simulate(bj.Rules(), 20_000, count="hi-lo", bets=steps, rng=1)
    report = json.loads(deckkit(*options, "--json").out)
    assert report["mean"] == pytest.approx(10 * in_tens.mean)
    assert report["trip_risk_of_ruin"] == pytest.approx(in_tens.risk_of_ruin(30, rounds=400))
    assert f"{report['win_per_hour']:+,.2f}" in deckkit(*options).out


@pytest.mark.parametrize(
    ("command", "name"), [("rules", "f.toml"), ("chart", "f.csv"), ("chart", "f.svg")]
)
def test_a_file_is_replaced_only_by_force_and_in_one_step(
    deckkit, tmp_path, monkeypatch, command, name
):
    path = tmp_path / name
    path.write_text("mine")
    assert "--force" in deckkit(command, "--output", path).err

    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        assert "No space" in deckkit(command, "--output", path, "--force").err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    assert deckkit(command, "--output", path, "--force").status == 0
    assert path.read_text() != "mine"


@pytest.mark.parametrize(
    "command",
    [
        "rules --rules f.toml",
        "blackjack --rules f.toml --players Ada",
        "edge --chart f.csv",
        "simulate --rounds 10 --chart f.csv",
        "drill --chart f.csv",
    ],
)
def test_a_file_in_another_encoding_needs_its_name(deckkit, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "f.toml").write_text("# Café\ndecks = 2\n", "cp1252")
    (tmp_path / "f.csv").write_text("Café\n" + bj.basic_strategy(bj.Rules()).to_csv(), "cp1252")
    assert "--encoding" in deckkit(*command.split(), typed="q\n").err
    assert deckkit(*command.split(), "--encoding", "cp1252", typed="q\n").status == 0
