"""Where profiles are kept, and how games share them."""

import sys
from fractions import Fraction
from pathlib import Path

import filelock
import pytest

from deckkit.cli.shared import profiles
from deckkit.cli.shared.profiles import Account, Profile


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("DECKKIT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def test_a_save_keeps_the_counts_and_display_choices_of_another_game():
    mine, theirs = Profile("Ada"), Profile("Ada")
    theirs.save("poker", Account(Fraction(9), counts={"hands": 4}), {"color": False})
    mine.save("poker", Account(Fraction(9)), {})
    assert Profile("Ada").accounts["poker"].counts == {"hands": 4}
    assert Profile("Ada").display == {"color": False}


def test_a_lock_that_is_never_released_is_named(monkeypatch, folder):
    monkeypatch.setattr(profiles, "_SECONDS_TO_WAIT", 0)
    folder.mkdir()
    with filelock.FileLock(folder / "profile-ada.lock"), pytest.raises(OSError, match="locked"):
        Profile("Ada").save("poker", Account(Fraction(9)), {})


@pytest.mark.skipif(sys.platform != "linux", reason="platformdirs chooses its system on import")
@pytest.mark.parametrize(
    ("system", "variables", "expected"),
    [
        ("linux", {}, "/home/ada/.local/share/deckkit"),
        ("linux", {"XDG_DATA_HOME": ""}, "/home/ada/.local/share/deckkit"),
        ("linux", {"XDG_DATA_HOME": "data"}, "data/deckkit"),
        ("linux", {"XDG_DATA_HOME": "/data", "DECKKIT_DATA_DIR": "/mine"}, "/mine"),
        ("darwin", {"XDG_DATA_HOME": "/data"}, "/home/ada/Library/Application Support/deckkit"),
        ("win32", {"LOCALAPPDATA": "/local", "XDG_DATA_HOME": "/data"}, "/local/deckkit"),
    ],
)
def test_where_profiles_are_kept(monkeypatch, system, variables, expected):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        for name in ("DECKKIT_DATA_DIR", "XDG_DATA_HOME"):
            patch.delenv(name, raising=False)
        for name, value in (variables | {"HOME": "/home/ada"}).items():
            patch.setenv(name, value)
        found = profiles.data_folder()
    assert found == Path(expected)


def test_someone_who_leaves_a_poker_hand_checks_it_down(deckkit):
    command = ["poker", "--game", "holdem", "--bots", 0, "--profile", "Ada", "--profile", "Bob"]
    deckkit(*command, "--game-id", 1, typed="1\n\ncall\n")
    assert sorted(Profile(name).accounts["poker"].chips for name in ("Ada", "Bob")) == [198, 202]


def test_a_profile_is_read_under_its_lock(monkeypatch, folder):
    Profile("Ada").save("poker", Account(Fraction(9)), {})
    monkeypatch.setattr(profiles, "_SECONDS_TO_WAIT", 0)
    with filelock.FileLock(folder / "profile-ada.lock"), pytest.raises(OSError, match="locked"):
        Profile("Ada")
