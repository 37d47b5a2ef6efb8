"""No round is lost: not to another game, a signal or a terminal that has gone."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path

import filelock
import pytest

from deckkit._support import files
from deckkit.cli.blackjack import screen
from deckkit.cli.shared import profiles
from deckkit.cli.shared.profiles import Account, Profile

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")

COMMAND = [sys.executable, "-m", "deckkit"]
BLACKJACK = ["blackjack", "--profile", "Ada", "--game-id", "1"]


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("DECKKIT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def start():
    """Start a program, which is stopped after the test if it is still running."""
    with ExitStack() as stack:

        def start(*command, **streams):
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            child = stack.enter_context(subprocess.Popen(command, **pipes | streams))
            stack.callback(child.kill)
            return child

        yield start


def saved(folder, game="blackjack"):
    return json.loads((folder / "profile-ada.json").read_text())["games"][game]


def read_until(descriptor, text):
    seen = b""
    while text not in seen:
        more = os.read(descriptor, 4096)
        assert more, seen
        seen += more


def test_games_that_save_at_once_lose_no_round(start, folder):
    program = """
from fractions import Fraction
from deckkit.cli.shared.profiles import Account, Profile
profile = Profile("Ada")
print("ready", flush=True)
input()
for won in range(1, 101):
    account = Account(Fraction(50 + won), None, Fraction(won), {"rounds": won})
    profile.save("blackjack", account, {})
"""
    games = [start(sys.executable, "-c", program) for _ in range(3)]
    for game in games:
        read_until(game.stdout.fileno(), b"ready")
    for game in games:
        os.write(game.stdin.fileno(), b"\n")
    assert [game.wait(120) for game in games] == [0, 0, 0]
    assert saved(folder)["counts"] == {"rounds": 300}
    assert saved(folder)["chips"] == "350"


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


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("game", ["blackjack", "poker", "hearts", "euchre"])
def test_a_signal_ends_every_game_with_its_last_words(start, game, name):
    child = start(*COMMAND, game, "--game-id", "1")
    read_until(child.stdout.fileno(), b"2 to exit:")
    child.send_signal(getattr(signal, name))
    assert child.wait(60) == 128 + getattr(signal, name)
    assert child.stdout.read().endswith(b"Game ID: 1\n")
    assert child.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_in_a_round_settles_the_bet(start, folder, name):
    child = start(*COMMAND, *BLACKJACK)
    os.write(child.stdin.fileno(), b"1\n30\n")
    read_until(child.stdout.fileno(), b"for advice")
    child.send_signal(getattr(signal, name))
    child.wait(60)
    assert saved(folder)["net"] == "30"


@posix_only
@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_game_whose_terminal_closes_is_saved(start, folder, hangs_up):
    window, terminal = os.openpty()
    # Only the controlling terminal of a session sends SIGHUP; any other just fails.
    login = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    launcher = [sys.executable, "-c", login] if hangs_up else []
    child = start(*launcher, *COMMAND, *BLACKJACK, stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    os.write(window, b"1\n30\n")
    read_until(window, b"for advice")
    os.close(window)
    assert child.wait(60) == 128 + signal.SIGHUP
    assert saved(folder)["net"] == "30"


@posix_only
def test_a_game_whose_reader_leaves_is_saved(start, folder):
    child = start(*COMMAND, *BLACKJACK)
    os.write(child.stdin.fileno(), b"1\n30\n")
    read_until(child.stdout.fileno(), b"for advice")
    child.stdout.close()
    os.write(child.stdin.fileno(), b"h\n")
    child.wait(60)
    assert saved(folder)["counts"]["rounds"] == 1
    assert child.stderr.read() == b""


@posix_only
def test_a_game_under_nohup_goes_on(start):
    child = start("nohup", *COMMAND, *BLACKJACK)
    read_until(child.stdout.fileno(), b"2 to exit:")
    child.send_signal(signal.SIGHUP)
    child.communicate(b"2\n", timeout=60)
    assert child.returncode == 0


@pytest.mark.parametrize(("module", "step"), [(files, "write_text"), (screen, "tell")])
def test_an_interrupt_as_a_round_ends_neither_loses_nor_repeats_it(
    deckkit, monkeypatch, folder, module, step
):
    arguments = ["blackjack", "--game-id", 1, "--profile"]
    deckkit(*arguments, "Bob", typed="1\n30\ns\n")
    original, typed = getattr(module, step), ["1\n", "30\n", "s\n"]

    class Keyboard:
        def readline(self, _):
            return typed.pop(0)

        def isatty(self):
            return False

    def interrupted(*values):
        original(*values)
        if not typed:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(module, step, interrupted)
    assert deckkit(*arguments, "Ada", typed=Keyboard()).status == 128 + signal.SIGTERM
    assert Profile("Ada").accounts == Profile("Bob").accounts
    assert saved(folder)["net"] != "0"


def test_someone_who_leaves_a_poker_hand_checks_it_down(deckkit):
    command = ["poker", "--game", "holdem", "--bots", 0, "--profile", "Ada", "--profile", "Bob"]
    deckkit(*command, "--game-id", 1, typed="1\n\ncall\n")
    assert sorted(Profile(name).accounts["poker"].chips for name in ("Ada", "Bob")) == [198, 202]


def test_a_profile_is_read_under_its_lock(monkeypatch, folder):
    Profile("Ada").save("poker", Account(Fraction(9)), {})
    monkeypatch.setattr(profiles, "_SECONDS_TO_WAIT", 0)
    with filelock.FileLock(folder / "profile-ada.lock"), pytest.raises(OSError, match="locked"):
        Profile("Ada")
