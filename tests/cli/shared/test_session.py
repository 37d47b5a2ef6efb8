"""Help, hint, undo and quit mean the same in every game."""

import re
import textwrap

import pytest

from deckkit import loads
from deckkit._core.catalog import PACKAGE_OF_GAME
from deckkit.cli.shared.profiles import Profile
from tests.cli.keyboard import lines

# The answers up to a first choice, a choice that leaves the round going, and words of the help.
GAMES = {
    "blackjack": ("--game-id 9", [1, "Ada", 10], "h", "pays 3:2"),
    "poker": ("--game-id 1 --game holdem --bots 1", [1, "Ada"], "c", "full house, flush"),
    "hearts": ("--game-id 1", [1, "Ada"], "1 2 3", "queen of spades 13"),
    "euchre": ("--game-id 1", [1, "Ada"], "order up", "4 for all five alone"),
    "spades": ("--game-id 1", [1, "Ada"], "3", "10 bags cost 100"),
    "gin": ("--game-id 1", [1, "Ada"], "take", "undercut"),
    "cribbage": ("--game-id 1", [1, "Ada"], "Ks Th", "fifteen"),
    "klondike": ("--game-id 1", [], "d", "from ace to king"),
}
each_game = pytest.mark.parametrize("game", PACKAGE_OF_GAME)


@pytest.fixture
def play(deckkit, tmp_path, monkeypatch):
    """Answer at a game's first choice, and return what followed and the save that is left."""
    monkeypatch.setenv("COLUMNS", "80")
    path = tmp_path / "game.json"

    def run(game, *answers):
        options, opening, *_ = GAMES[game]
        path.unlink(missing_ok=True)
        done = deckkit(game, *options.split(), "--save", path, typed=lines(*opening, *answers))
        assert (done.status, done.err) == (0, "")
        return done.out, path.read_text()

    return run


@each_game
def test_help_gives_the_rules_and_the_keys_on_one_screen(play, game):
    (out, saved), (plain, unchanged) = play(game, "?"), play(game)
    assert saved == unchanged
    assert GAMES[game][3] in out
    assert all(re.search(rf"\n  {word}\b", out) for word in ("help", "hint", "undo", "quit"))
    rows = [
        sum(len(textwrap.wrap(line, 80)) or 1 for line in text.splitlines())
        for text in (out, plain)
    ]
    assert rows[0] - rows[1] <= 24


@each_game
def test_a_hint_changes_nothing(play, game):
    out, saved = play(game, "hint")
    assert re.search(r"\n(Hint|Best): ", out)
    assert saved == play(game)[1]


@each_game
@pytest.mark.parametrize("word", ["undo", pytest.param("u", marks=pytest.mark.slow)])
def test_undo_goes_back_to_the_last_choice_and_no_further(play, game, word):
    out, saved = play(game, GAMES[game][2], word, word)
    assert out.count("Back to your last choice.") == 1
    assert out.count("nothing to undo") == 1
    assert loads(saved)["game"].view(0) == loads(play(game)[1])["game"].view(0)


@each_game
def test_quit_leaves_the_game_where_it_is(play, game):
    assert play(game, "quit", GAMES[game][2])[1] == play(game)[1]


@each_game
def test_every_question_fits_80_columns(play, game):
    out, _ = play(game, GAMES[game][2], "~")
    assert all(len(line) <= 78 for line in out.splitlines() if line.endswith(" ~"))
    assert " ~\n" in out


def test_a_poker_hand_is_told_rightly_after_an_undo(play):
    out, _ = play("poker", "c", "c", "undo", "undo", "c", "c")
    before, _, after = out.partition("Back to your last choice.")
    streets = re.compile(r"^(?:Flop|Turn|River): .*", re.MULTILINE)
    assert streets.findall(after) == streets.findall(before) != []


@pytest.mark.parametrize("game", ["blackjack", "poker"])
@pytest.mark.parametrize("others", [[], ["--players", "Bob"]])
def test_no_one_may_undo_at_a_table_where_a_profile_keeps_chips(deckkit, game, others):
    options, opening, choice, _ = GAMES[game]
    bets = opening[2:] * (1 + bool(others))
    answers = [1, *bets, *[""] * (game == "poker" and bool(others)), choice]
    command = [game, *options.split(), *others, "--profile"]
    out = deckkit(*command, "Ada", typed=lines(*answers, "undo")).out
    deckkit(*command, "Eve", typed=lines(*answers))
    assert "no undo while a profile keeps the chips" in out
    assert Profile("Ada").accounts == Profile("Eve").accounts


def test_a_resumed_game_with_a_profile_has_no_undo_either(deckkit, tmp_path):
    path = tmp_path / "game.json"
    deckkit("blackjack", "--game-id", 9, "--profile", "Ada", "--save", path, typed=lines(1, 5, "h"))
    assert "no undo while a profile" in deckkit("blackjack", "--resume", path, typed="u\n").out


def test_a_settled_bet_cannot_be_undone(play):
    out, _ = play("blackjack", "s", "undo", 1, "undo")
    assert out.count("once the bets are settled") == 2


def test_the_last_choice_of_a_hand_can_be_undone_before_the_next_deal(play):
    answers = ["order up"]
    while "This hand" not in (out := play("euchre", *answers)[0]):
        answers.append(re.findall(r"\[(\d)\]", out.rpartition("Your cards")[2])[0])
    out, _ = play("euchre", *answers, "undo", answers[-1], 1)
    assert out.count("This hand") == 2
    assert re.findall(r"─ Hand (\d)", out) == ["1", "2"]


def test_the_words_work_at_the_menu_and_when_a_name_is_asked(deckkit):
    out = deckkit("hearts", typed=lines("HELP", "hint", 1, "?", "q", "Ada")).out
    assert out.count("shoot the moon") == 2
    assert "ask on your turn" in out
    assert "Hand 1" not in out


@pytest.mark.parametrize("answer", ["1", "", "y", "Yes", "play", "2", "n", "no"])
def test_the_menu_takes_enter_yes_and_no(deckkit, answer):
    out = deckkit("hearts", "--player", "Ada", typed=lines(answer)).out
    assert ("Hand 1" in out) == (answer not in ("2", "n", "no"))
    assert "neither" not in out
