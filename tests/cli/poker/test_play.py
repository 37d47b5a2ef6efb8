import json
import re

import pytest

from deckkit import Deck, poker
from tests.cli.keyboard import lines
from tests.poker.histories.test_history import DEALT, phh


@pytest.fixture
def stack(monkeypatch):
    """Have the command deal these cards."""

    def use(cards):
        table = poker.Table
        monkeypatch.setattr(
            poker, "Table", lambda *given, rng=None: table(*given, deck=Deck.stacked(cards))
        )

    return use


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
        "four only to an ace",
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


@pytest.mark.parametrize("game", ["draw", "holdem", "omaha"])
def test_a_game_against_bots_replays_and_is_saved(deckkit, tmp_path, game):
    typed = lines(1, *["c", ""] * 15)
    first = deckkit("poker", "--game", game, "--profile", "Ada", "--game-id", 5, typed=typed)
    assert first.status == 0
    assert "Tight bot" in first.out
    saved = json.loads((tmp_path / "data" / "profile-ada.json").read_text())["games"]["poker"]
    assert int(saved["chips"]) - int(saved["net"]) == 200
    assert saved["counts"]["hands"] == 1
    assert (
        deckkit("poker", "--game", game, "--players", "Ada", "--game-id", 5, typed=typed).out
        == first.out
    )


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


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--wild 2 --jokers 1", "wild: every 2 and jokers"),
        ("--ranking deuce-to-seven", "lowest hand wins (deuce-to-seven)"),
    ],
)
def test_the_title_gives_the_ranking_in_words(deckkit, options, words):
    out = deckkit("poker", *options.split()).out
    assert out.startswith(f"Poker: no-limit five-card draw, blinds 1/2, {words}\n")


def test_replay(deckkit, tmp_path):
    good = phh([*DEALT, "p3 cbr 6.5", "p1 f", "p2 f"], players='["Ada", "\\u001b[2J", "Cy"]')
    (tmp_path / "hands.phhs").write_text(f"[1]\n{phh([*DEALT, 'p1 f'])}\n[2]\n{good}")
    status, out, err = deckkit("replay", tmp_path / "hands.phhs")
    assert status == 2
    assert "hand '1': action 4" in err
    assert "Ada has A♠ A♦" in out
    assert "Cy raises to 6.5" in out
    assert "?[2J folds" in out
    assert "Cy wins 5.0" in out
    assert (
        "raises"
        not in deckkit("replay", tmp_path / "hands.phhs", "--hand", 2, "--step", typed="q\n").out
    )
    data = json.loads(deckkit("replay", tmp_path / "hands.phhs", "--hand", 2, "--json").out)
    assert data == [{"hand": "2", "finished": True, "stacks": ["99.0", "98.0", "33.0"]}]


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ("", "fixed-limit hold'em, blinds 5/10/20, ante 1, wild: every 2"),
        ("--ante 0 --game draw", "fixed-limit five-card draw, blinds 5/10/20, wild: every 2"),
        ("--blinds 1/2 --ranking high", "fixed-limit hold'em, blinds 1/2, ante 1"),
        ("--limit no-limit --wild 3", "no-limit hold'em, blinds 5/10/20, ante 1, wild: every 3"),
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
