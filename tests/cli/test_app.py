"""What all commands do alike, and ``deckkit deal``."""

import json

import pytest

from deckkit import Deck, __version__, packs
from deckkit.poker._ranking import high_lookup
from tests.programs import run


def test_version(deckkit):
    build = "pure Python" if high_lookup.__file__.endswith(".py") else "compiled"
    assert deckkit("--version").out == f"deckkit {__version__} ({build})\n"


def test_deal(deckkit):
    assert (
        deckkit("deal", "--hands", 1, "--game-id", 12345).out
        == "Hand 1: 4♦ 7♠ 10♠ 7♦ A♦\nGame ID: 12345\n"
    )
    data = json.loads(deckkit("deal", "--pack", "euchre", "--shuffle", "riffle", "--json").out)
    hands = Deck(packs.EUCHRE, rng=int(data["game_id"])).shuffle("riffle").deal(4, 5)
    assert data["hands"] == [str(hand).split() for hand in hands]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "As", "As"], "duplicate card As"),
        (["deal", "--hands", "11"], "55 cards"),
        (["deal", "--pack", "eucre"], "did you mean 'euchre'"),
    ],
)
def test_errors_are_one_line(deckkit, arguments, message):
    status, out, err = deckkit(*arguments)
    assert status == 2
    assert out == ""
    assert err.count("\n") == 1
    assert message in err


def test_output_that_cannot_hold_symbols_gets_words():
    done = run("-m", "deckkit", "evaluate", "Th", PYTHONIOENCODING="cp1252")
    assert done.stdout == "ten of hearts\nten high\n"


def test_a_missing_extra_is_one_line():
    done = run("-c", "import sys; sys.modules['typer'] = None; import deckkit.cli as c; c.main()")
    assert done.stderr == 'deckkit: this needs typer; install it with: pip install "deckkit[cli]"\n'
