"""A resumed game goes on as if it had never stopped, and a profile counts it once."""

import re
import shutil

import attrs
import pytest

from deckkit import Deck, dumps, loads, poker
from deckkit import blackjack as bj
from deckkit.cli.shared import profiles
from deckkit.cli.shared.profiles import Profile
from deckkit.cli.shared.session import Session
from tests.cli.keyboard import lines
from tests.cli.quick import slow_but

# An answer that does not suit a question is refused, so one cycle of answers plays any cards.
BLACKJACK_ANSWERS = ["1", "7", "p", "i", "h", "12", "s", "s"]
POKER_ANSWERS = ["1", "c", "1 2", "r", "c"]
GAMES = {
    "blackjack alone": ("blackjack --bot counter --decks 1 --trainer", BLACKJACK_ANSWERS),
    "blackjack for two": (
        "blackjack --players Bob --profile Ada --bot dealer --decks 1",
        BLACKJACK_ANSWERS,
    ),
    "draw": ("poker --bots 1 --limit fixed-limit --wild 2", POKER_ANSWERS),
    "hold'em": ("poker --game holdem --bots 2 --limit fixed-limit --profile Ada", POKER_ANSWERS),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.json"


def state_in(path):
    """Return a save's text, without the random key by which profiles know it."""
    saved = loads(path.read_text())
    terminal = saved["terminal"] | {"key": None, "profiles": list(saved["terminal"]["profiles"])}
    return dumps(saved | {"terminal": terminal})


def summary(out):
    """Return the table of statistics, and what follows it, from a session's last words."""
    start = list(re.finditer(r"Player +(Rounds|Hands)", out))[-1].start()
    return [line for line in out[start:].splitlines() if not line.startswith(("Saved.", "Game ID"))]


def play_in_pieces(deckkit, path, command, pieces):
    """Play a game afresh with a run for each list of answers, and return all that it leaves."""
    path.unlink(missing_ok=True)
    shutil.rmtree(profiles.data_folder(), ignore_errors=True)
    arguments = [*command.split(), "--game-id", 3, "--save", path]
    for answers in pieces:
        run = deckkit(*arguments, typed=lines(*answers))
        assert run.err == ""
        arguments = [arguments[0], "--resume", path]
    return state_in(path), Profile("Ada").accounts, summary(run.out)


@pytest.mark.parametrize("cycles", [1, pytest.param(25, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", GAMES)
def test_a_game_cut_at_every_prompt_ends_as_the_uncut_one(deckkit, path, game, cycles):
    command, cycle = GAMES[game]
    answers = cycle * cycles
    uncut = play_in_pieces(deckkit, path, command, [answers])
    assert play_in_pieces(deckkit, path, command, [[], *([each] for each in answers)]) == uncut


@pytest.mark.parametrize("game", slow_but(GAMES, "blackjack for two", "draw"))
def test_saving_changes_neither_the_game_nor_the_profile(deckkit, monkeypatch, path, game):
    # Without a save, the round in which the answers run out would be played to its end.
    monkeypatch.setattr(Session, "_play_out_round", lambda _: None)
    command, cycle = GAMES[game]
    out = deckkit(*command.split(), "--game-id", 3, typed=lines(*cycle * 3)).out
    unsaved = Profile("Ada").accounts
    _, accounts, last_words = play_in_pieces(deckkit, path, command, [cycle * 3])
    assert last_words == summary(out)
    assert accounts == unsaved


def test_a_bet_that_is_placed_is_not_asked_for_again(deckkit, path):
    deckkit("blackjack", "--players", "Ada,Bob", "--game-id", 1, "--save", path, typed=lines(1, 25))
    out = deckkit("blackjack", "--resume", path, typed=lines(5)).out
    assert "Ada, you have" not in out
    assert [seat.bets for seat in loads(path.read_text())["game"].view(None).seats] == [(25,), (5,)]


def test_a_shared_keyboard_is_passed_before_any_cards_are_shown(deckkit, path):
    deckkit("poker", "--players", "Ada,Bob", "--bots", 0, "--save", path, typed=lines(1, ""))
    out = deckkit("poker", "--resume", path).out
    assert "Pass the keyboard to Bob" in out
    assert "Your cards" not in out


def test_resuming_tells_the_hand_so_far(deckkit, path):
    command = ["poker", "--players", "Ada", "--game", "holdem", "--game-id", 5, "--save", path]
    deckkit(*command, typed=lines(1, "c", "c"))
    out = deckkit("poker", "--resume", path).out
    for expected in ("Hand 1", "posts a blind", "Flop:", "Your cards"):
        assert expected in out


def test_a_finished_game_says_so(deckkit, path):
    command = ["blackjack", "--players", "Ada", "--chips", 10, "--game-id", 1, "--save", path]
    out = deckkit(*command, typed=lines(1, 10, *"hhhhhh")).out
    assert "out of chips" in out
    assert "To go on" not in out
    run = deckkit("blackjack", "--resume", path)
    assert run.status == 2
    assert "is finished" in run.err


class TestProfiles:
    NEW = ("blackjack", "--game-id", 1, "--profile")

    @pytest.fixture
    def unbroken(self, deckkit):
        """The account of someone who plays the same round without stopping."""
        deckkit(*self.NEW, "Bob", typed=lines(1, 30, "s"))
        return Profile("Bob").accounts

    @pytest.fixture(autouse=True)
    def _left_in_a_round(self, deckkit, path):
        deckkit(*self.NEW, "Ada", "--save", path, typed=lines(1, 30))

    def test_the_stake_is_on_the_table_until_the_game_is_resumed(self):
        assert Profile("Ada").accounts["blackjack"].chips == 70

    @pytest.mark.parametrize("second_answers", [[], ["s"], ["h", "h", "h", "h", 1, 50, "s"]])
    def test_a_save_that_is_resumed_twice_counts_once(
        self, deckkit, path, tmp_path, unbroken, second_answers
    ):
        copy = shutil.copy(path, tmp_path / "copy.json")
        deckkit("blackjack", "--resume", path, typed=lines("s"))
        run = deckkit("blackjack", "--resume", copy, typed=lines(*second_answers))
        assert Profile("Ada").accounts == unbroken
        assert run.err.count("Ada's profile is left as it is") == 1

    def test_another_game_in_between_adds_up(self, deckkit, path, unbroken):
        deckkit(*self.NEW, "Ada", typed=lines(1, 30, "s"))
        deckkit("blackjack", "--resume", path, typed=lines("s"))
        account = Profile("Ada").accounts["blackjack"]
        assert account.chips == 100 + 2 * unbroken["blackjack"].net
        assert account.counts["rounds"] == 2

    def test_a_crash_between_the_save_and_the_profile_is_made_good(
        self, deckkit, path, monkeypatch, unbroken
    ):
        advance = Profile.advance

        def crash_after_the_round(self, game, key, counted, account, display):
            if account.counts["rounds"]:
                raise OSError("the power failed")
            return advance(self, game, key, counted, account, display)

        with monkeypatch.context() as patch:
            patch.setattr(Profile, "advance", crash_after_the_round)
            assert deckkit("blackjack", "--resume", path, typed=lines("s")).status == 2
        deckkit("blackjack", "--resume", path)
        assert Profile("Ada").accounts == unbroken

    def test_a_profile_that_does_not_know_the_save_is_left_alone(self, deckkit, path, unbroken):
        shutil.copy(Profile("Bob").path, Profile("Ada").path)
        run = deckkit("blackjack", "--resume", path, typed=lines("s"))
        assert "no record of the game" in run.err
        assert Profile("Ada").accounts == unbroken

    def test_play_away_from_the_profile_is_counted_on_return(
        self, deckkit, path, tmp_path, monkeypatch, unbroken
    ):
        with monkeypatch.context() as patch:
            patch.setenv("DECKKIT_DATA_DIR", str(tmp_path / "elsewhere"))
            deckkit("blackjack", "--resume", path, typed=lines("s"))
        deckkit("blackjack", "--resume", path)
        assert Profile("Ada").accounts == unbroken

    def test_the_game_that_was_played_longest_ago_is_forgotten(
        self, deckkit, path, tmp_path, monkeypatch
    ):
        monkeypatch.setattr(profiles, "_MOST_SAVED_GAMES", 2)
        deckkit(*self.NEW, "Ada", "--save", tmp_path / "second.json")
        deckkit("blackjack", "--resume", path)
        deckkit(*self.NEW, "Ada", "--save", tmp_path / "third.json")
        assert deckkit("blackjack", "--resume", path).err == ""
        assert "no record" in deckkit("blackjack", "--resume", tmp_path / "second.json").err


def test_a_profile_that_buys_in_again_does_so_once(deckkit, path):
    deckkit("poker", "--profile", "Ada", "--game-id", 1, typed=lines(1))
    profile = Profile("Ada")
    profile.save("poker", attrs.evolve(profile.accounts["poker"], chips=0), {})
    deckkit("poker", "--profile", "Ada", "--chips", 60, "--save", path)
    deckkit("poker", "--resume", path)
    assert Profile("Ada").accounts["poker"].chips == 60


class TestAProgramsGame:
    @pytest.fixture
    def blackjack(self, path):
        def write(*names):
            players = [bj.Player(name, 50) for name in names]
            deck = Deck.stacked("Ts 9s 7c Td 9d Tc")
            table = bj.Table(bj.Rules(), players, deck=deck)
            table.deal([5, 10])
            path.write_text(dumps(table))

        return write

    @pytest.fixture
    def holdem(self, path):
        def write(*names):
            table = poker.Table(poker.Rules(), [100] * 4, names=["Gone", *names], rng=1)
            table.leave(0)
            table.deal()
            path.write_text(dumps(table))

        return write

    def test_everyone_at_a_blackjack_table_is_a_person(self, deckkit, path, blackjack):
        blackjack("Ada", "Bob")
        out = deckkit("blackjack", "--resume", path, typed=lines("s", "s")).out
        assert "Bob: (H)it" in out
        assert loads(path.read_text())["game"].stacks == (55, 60)

    def test_players_names_the_people(self, deckkit, path, blackjack):
        blackjack("Ada", "Bob")
        deckkit("blackjack", "--resume", path, "--players", "bob")
        out = deckkit("blackjack", "--resume", path).out
        assert "Ada stands" in out
        assert "Bob: (H)it" in out

    @pytest.mark.parametrize(
        ("option", "words"),
        [
            ("--players Eve", "not at the saved table"),
            ("--players 3", "seats 2"),
            ("--profile Ada", "--profile differs"),
            ("--chips 5", "--chips differs"),
        ],
    )
    def test_options_that_do_not_fit(self, deckkit, path, blackjack, option, words):
        blackjack("Ada", "Bob")
        assert words in deckkit("blackjack", "--resume", path, *option.split()).err

    def test_the_first_poker_player_is_the_person(self, deckkit, path, holdem):
        holdem("Ada", "Ada", "Cy")
        out = deckkit("poker", "--resume", path, "--style", "loose", typed=lines("f")).out
        assert loads(path.read_text())["terminal"]["bots"] == [None, None, "loose", "loose"]
        assert summary(out)[2].split() == ["Ada", "1", "0", "-1"]

    def test_a_player_without_chips_leaves_before_the_bets(self, deckkit, path):
        path.write_text(dumps(bj.Table(bj.Rules(), [bj.Player("Ada", 0), bj.Player("Bob")])))
        out = deckkit("blackjack", "--resume", path, typed=lines(1)).out
        assert "Ada, you have" not in out
        assert "Bob, you have 100" in out

    @pytest.mark.parametrize("game", ["blackjack", "poker"])
    def test_names_stay_text(self, deckkit, path, blackjack, holdem, game):
        names = ["\x1b[2J[red]A", "B\n\u202eb"]
        if game == "blackjack":
            blackjack(*names)
        else:
            holdem(*names, "Cy")
        out = "".join(
            deckkit(game, "--resume", path, typed=lines(*answers)).out
            for answers in (["s", "s", "f"], ["1"])
        )
        assert "?[2J[red]A" in out
        assert "B??b" in out
        assert not re.search("[\x1b\u202e]", out)
