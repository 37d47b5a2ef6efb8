import json
import re

import pytest

from deckkit import poker
from tests.cli.keyboard import lines
from tests.cli.quick import slow_but


def test_two_people_play_a_hand_of_draw(deckkit, stack, monkeypatch):
    stack("As Ks Ad Kd 2c 3c 7d 8d 9h Th Ah Ac 4s 5s")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    typed = lines(
        1, "", "raise 3", "6", "", "c", "", "1 2 3 4", "3 4 5", "", "3c", "", "b", "", "call", 2
    )
    out = deckkit(
        "poker", "--players", "Ada,Bob", "--bots", 0, "--text-suits", "--no-color", typed=typed
    ).out
    for expected in (
        "(R)aise to 4-200",
        "up to 3 cards, or 4 if you keep an ace",
        "Ada draws 3",
        "Bob draws 1",
        "Ada bets 2",
    ):
        assert expected in out
    assert "Ada wins 16 with four of a kind, aces" in out
    public = re.sub(r"(?s)\x1b\[\?1049h.*?\x1b\[\?1049l", "", out).partition("shows")[0]
    assert "Your cards" in out
    assert " of spades" not in public
    assert "3c" not in public


@pytest.mark.parametrize("game", slow_but(["draw", "holdem", "omaha"], "draw"))
def test_a_game_against_bots_replays_and_is_saved(deckkit, tmp_path, game):
    typed = lines(1, *["c", "1"] * 5)
    first = deckkit("poker", "--game", game, "--profile", "Ada", "--game-id", 5, typed=typed)
    assert first.status == 0
    assert "Tight bot" in first.out
    saved = json.loads((tmp_path / "data" / "profile-ada.json").read_text())["games"]["poker"]
    assert int(saved["chips"]) - int(saved["net"]) == 200
    assert saved["counts"]["hands"] == first.out.count("Net   Chips") > 0
    again = deckkit("poker", "--game", game, "--players", "Ada", "--game-id", 5, typed=typed)
    assert again.out.startswith(first.out.partition("The round is played out")[0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bots 0", "two players"),
        ("--bots 9", "at most 9"),
        ("--blinds 2", "like 1/2"),
        ("--limit none", "--limit must"),
        ("--high-low --ranking ace-to-five", "--ranking ace-to-five is a low one"),
        ("--max-draw 9", "--max-draw must"),
        ("--blinds 5/2", "small blind first"),
        ("--players 30", "30 players and 3 bots"),
    ],
)
def test_bad_options(deckkit, options, message):
    status, _, err = deckkit("poker", *options.split())
    assert status == 2
    assert message in err


def test_the_title_gives_the_ranking_in_words(deckkit):
    assert "deuces and 1 joker wild" in deckkit("poker", "--wild", 2, "--jokers", 1).out


def test_a_draw_is_explained_and_hands_are_sorted(deckkit, stack):
    stack("2d Ks As Kd 9s 3c 3d Kc 7h Th 4c 5c 6c 8d Ah 2c")
    typed = lines(1, "", "c", "", "c", "", "hint", "", "", "", "", "c", "", "c")
    out = deckkit("poker", "--players", "Ada,Bob", "--bots", 0, typed=typed).out
    assert "A♠ 9♠ 7♥ 3♦ 2♦\nYou may exchange up to 3 cards, or 4 if you keep an ace." in out
    assert re.search(r"Hint: discard (\w+. )+\w+., because", out)
    assert "Ada shows A♠ 9♠ 7♥ 3♦ 2♦." in out


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ("", "fixed-limit hold'em, deuces wild, blinds 5/10/20, ante 1"),
        ("--ante 0 --game draw", "fixed-limit five-card draw, deuces wild, blinds 5/10/20"),
        ("--blinds 1/2 --ranking high", "fixed-limit hold'em, blinds 1/2, ante 1"),
        ("--limit no-limit --wild 3", "no-limit hold'em, threes wild, blinds 5/10/20, ante 1"),
    ],
)
def test_options_override_a_rules_file_even_at_their_defaults(deckkit, tmp_path, options, title):
    wild = poker.Wild(ranks="2")
    rules = poker.Rules(limit="fixed-limit", blinds=(5, 10), straddles=[20], ante=1, ranking=wild)
    rules.write(tmp_path / "home.toml")
    out = deckkit("poker", "--rules", tmp_path / "home.toml", *options.split()).out
    assert out.startswith(f"Poker: {title}\n")


def test_a_fault_in_a_rules_file_is_placed(deckkit, tmp_path):
    (tmp_path / "home.toml").write_text("ante = 1\nlimit = 'some'\n")
    status, _, err = deckkit("poker", "--rules", tmp_path / "home.toml")
    assert status == 2
    assert "home.toml: line 2" in err


@pytest.mark.parametrize(("size", "amount"), [("pot", 6), ("half", 4)])
def test_a_hint_and_sizes_at_the_table(deckkit, size, amount):
    typed = lines(1, "", "hint", size)
    out = deckkit("poker", "--game", "holdem", "--players", "Ada,Bob", "--bots", 0, typed=typed).out
    assert "Hint: " in out
    assert f"raises to {amount}" in out
