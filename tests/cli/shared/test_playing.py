"""A game that is one package and one line in the catalog has a whole command."""

import re
import shutil
import sys
from pathlib import Path

import pytest

import deckkit as package
from deckkit import Deck
from deckkit._core import catalog
from deckkit.cli.app import make_app
from tests.cli.keyboard import lines

NEW = ["high-card", "--player", "Ada", "--game-id", 1, "--hand-size", 3]
DEALT = Deck(rng=1).shuffle().take(6)
OWN, OTHER = ([card.symbol for card in DEALT[seat::2].sorted()] for seat in (0, 1))


@pytest.fixture(scope="module", autouse=True)
def _listed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games") / "high_card"
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("high_card.py"), folder / "_entries.py")
    (folder / "__init__.py").write_text("from ._entries import HighCard, HighCardRules\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(package, "__path__", [*package.__path__, str(folder.parent)])
        patch.setitem(catalog.PACKAGE_OF_GAME, "high-card", "high_card")
        yield
    del sys.modules["deckkit.high_card"], sys.modules["deckkit.high_card._entries"]
    del package.high_card


def test_it_is_listed_with_its_options(deckkit):
    assert re.search(r"high-card +Play High Card\.", deckkit("--help").out)
    out = deckkit("high-card", "--help").out
    for expected in ("--hand-size", "--rules", "--level", "bold and timid", "--save", "--resume"):
        assert expected in out
    assert "--profile" not in out


def test_a_round_is_shown_from_its_views_and_events(deckkit):
    out = deckkit(*NEW, typed=lines(1, OTHER[0], 2, "highest")).out
    assert f"Your cards: [1]{OWN[0]} [2]{OWN[1]} [3]{OWN[2]}\n" in out
    assert "You do not hold" in out
    assert f"Ada: laid {OWN[1]}.\nNorth: laid {OTHER[2]}.\n" in out
    assert f"Table cards: {OWN[1]} {OTHER[2]}\n" in out
    assert f"Ada: laid {OWN[2]}." in out  # The game's own word for that move.
    assert f"Your only move: play {OWN[0]}." in out
    assert re.search(r"Ada +North\s+\S+\s+This round +\d +\d", out)


def test_the_rules_may_come_from_a_file_and_the_bots_have_levels(deckkit, tmp_path):
    (tmp_path / "house.toml").write_text("hand_size = 3\n")
    options = [*NEW[:-2], "--rules", tmp_path / "house.toml", "--level", "timid"]
    assert f"North: laid {OTHER[0]}." in deckkit(*options, typed=lines(1, 1)).out


def test_help_hint_and_undo(deckkit):
    out = deckkit(*NEW, typed=lines(1, "?", "hint", 1, "undo", 3)).out
    assert "The higher one scores a point." in out
    assert f"Hint: play {OWN[2]}." in out
    assert f"Table cards: {OWN[2]} {OTHER[2]}\n" in out


def test_a_resumed_game_goes_on_as_if_it_had_not_stopped(deckkit, tmp_path):
    cut, whole = tmp_path / "cut.json", tmp_path / "whole.json"
    deckkit(*NEW, "--level", "timid", "--save", whole, typed=lines(*[1] * 5))
    deckkit(*NEW, "--level", "timid", "--save", cut, typed=lines(1, 1))
    assert "--hand-size differs" in deckkit("high-card", "--resume", cut, "--hand-size", 2).err
    assert "Round 2" in deckkit("high-card", "--resume", cut, typed=lines(*[1] * 3)).out
    assert cut.read_text() == whole.read_text()


@pytest.mark.parametrize(
    ("option", "words"), [("--players 3", "seats 2"), ("--level bolt", "did you mean 'bold'")]
)
def test_players_that_it_cannot_seat_are_refused(deckkit, option, words):
    run = deckkit("high-card", *option.split())
    assert (run.status, run.out) == (2, "")
    assert words in run.err


def test_a_table_needs_nothing_written_for_it_either(deckkit, monkeypatch):
    monkeypatch.setattr("deckkit.cli.app._OWN_SET_UPS", {})
    typed = lines(1, "hint", "call", "undo", "fold")
    out = deckkit(
        "poker", "--players", "Ada", "--bots", 1, "--chips", 4, "--game-id", 1, typed=typed
    ).out
    assert "Pot: " in out
    assert "Hint: " in out
    assert re.search(r"Player +Hands +Won +Net", out)


def test_only_the_command_that_is_named_is_built():
    assert [command.name for command in make_app("hearts").registered_commands] == ["hearts"]
