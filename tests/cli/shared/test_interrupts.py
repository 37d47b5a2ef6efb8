"""No round is lost: not to a signal, another program or a terminal that has gone."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from deckkit._support import files
from deckkit.cli.blackjack import display
from deckkit.cli.shared.profiles import Profile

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
        if hasattr(signal, "SIGHUP"):  # Under nohup, the programs would inherit ignoring it.
            stack.callback(
                signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL)
            )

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


@pytest.mark.slow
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


@posix_only
@pytest.mark.slow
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
@pytest.mark.parametrize("name", ["SIGTERM", pytest.param("SIGHUP", marks=pytest.mark.slow)])
def test_a_signal_in_a_round_settles_the_bet(start, folder, name):
    child = start(*COMMAND, *BLACKJACK)
    os.write(child.stdin.fileno(), b"1\n30\n")
    read_until(child.stdout.fileno(), b"(S)tand")
    child.send_signal(getattr(signal, name))
    child.wait(60)
    assert saved(folder)["net"] == "30"


@posix_only
@pytest.mark.parametrize("hangs_up", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_game_whose_terminal_closes_is_saved(start, folder, hangs_up):
    window, terminal = os.openpty()
    # Only the controlling terminal of a session sends SIGHUP; any other just fails.
    login = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    launcher = [sys.executable, "-c", login] if hangs_up else []
    child = start(*launcher, *COMMAND, *BLACKJACK, stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    os.write(window, b"1\n30\n")
    read_until(window, b"(S)tand")
    os.close(window)
    assert child.wait(60) == 128 + signal.SIGHUP
    assert saved(folder)["net"] == "30"


@posix_only
@pytest.mark.slow
def test_a_game_whose_reader_leaves_is_saved(start, folder):
    child = start(*COMMAND, *BLACKJACK)
    os.write(child.stdin.fileno(), b"1\n30\n")
    read_until(child.stdout.fileno(), b"(S)tand")
    child.stdout.close()
    os.write(child.stdin.fileno(), b"h\n")
    child.wait(60)
    assert saved(folder)["counts"]["rounds"] == 1
    assert child.stderr.read() == b""


@posix_only
@pytest.mark.slow
def test_a_game_under_nohup_goes_on(start):
    child = start("nohup", *COMMAND, *BLACKJACK)
    read_until(child.stdout.fileno(), b"2 to exit:")
    child.send_signal(signal.SIGHUP)
    child.communicate(b"2\n", timeout=60)
    assert child.returncode == 0


@pytest.mark.parametrize(("module", "step"), [(files, "write_text"), (display, "show_board")])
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


@posix_only
@pytest.mark.parametrize("name", ["SIGKILL", pytest.param("SIGINT", marks=pytest.mark.slow)])
def test_a_game_that_is_stopped_from_outside_loses_nothing(deckkit, start, tmp_path, name):
    stopped, left = tmp_path / "stopped.json", tmp_path / "left.json"
    command = ["blackjack", "--players", "Ada", "--game-id", "3", "--save"]
    child = start(*COMMAND, *command, stopped)
    os.write(child.stdin.fileno(), b"1\n30\n")
    read_until(child.stdout.fileno(), b"(S)tand")
    child.send_signal(getattr(signal, name))
    child.wait(60)
    deckkit(*command, left, typed="1\n30\n")
    assert stopped.read_text() == left.read_text()
