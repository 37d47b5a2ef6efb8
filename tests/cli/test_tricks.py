import re

import pytest

from deckkit import SearchBot, dumps, tricks
from tests.cli.keyboard import lines
from tests.cli.quick import slow_but


def test_a_match_of_hearts(deckkit):
    typed = lines(1, "Ada", "1 2", "1 2 3", *[*range(1, 14)] * 13)
    status, out, _ = deckkit("hearts", "--game-id", 1, "--target", 1, typed=typed)
    assert status == 0
    assert out.count("takes it.") == 13
    assert out.count("Last trick") + out.count("Your only move") == 13  # The first card is forced.
    for expected in (
        "Passing left.",
        "is not legal",
        "East passed you",
        "wins the match.",
        "Game ID: 1",
    ):
        assert expected in out
    assert re.search(r"Your cards: \[1\]\S+ .*\[13\]", out)
    # Cards that cannot be played are unmarked.
    assert re.search(r"Your cards: \w\S* .*\[\d+\]", out)


def test_a_hand_of_euchre_replays(deckkit):
    typed = lines(1, "dunno", "order up", *[*range(1, 6)] * 6)
    first = deckkit("euchre", "--player", "Ada", "--text-suits", typed=typed).out
    assert "East deals and turns up" in first
    assert "Ada calls" in first
    assert "Trumps: " in first
    assert "This hand" in first
    assert (
        deckkit(
            "euchre", "--player", "Ada", "--text-suits", "--game-id", first.split()[-1], typed=typed
        ).out
        == first
    )


def test_a_refusal_says_why_and_writes_cards_as_they_are_shown(deckkit):
    typed = lines(1, "1 1 2", "1 2 3", "As", 4, "")
    out = deckkit("hearts", "--player", "Ada", "--game-id", 1, typed=typed).out
    assert "'1 1 2' is not legal: choose three different cards" in out
    assert "You do not hold the A♠: choose [9]6♠, [10]9♠, [11]10♠ or [12]K♠." in out
    assert "The K♦ is not legal, since you must follow suit: choose [9]6♠" in out
    assert "\nChoose [9]6♠" in out


def test_a_lone_legal_card_is_played_and_undo_goes_back_past_it(deckkit):
    out = deckkit("hearts", "--player", "Ada", "--game-id", 1, typed=lines(1, "1 2 3", "u")).out
    assert "Your only move: play Q♣." in out
    assert "Pass which three" in out.partition("Back to your last choice.")[2]


def test_people_who_share_a_keyboard_see_only_their_own_cards(deckkit, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    typed = lines(1, "hint", "", "1 2 3", "", "hint", "1 2 3", "")
    options = ["--players", "Ada,Bob", "--game-id", 1, "--text-suits", "--no-color"]
    out = deckkit("hearts", *options, typed=typed).out
    public = re.sub(r"(?s)\x1b\[\?1049h.*?\x1b\[\?1049l", "", out)
    assert "Hint: pass" in out
    assert "Ada passes" in out
    assert "Pass the keyboard to Bob" in public
    assert " of " not in public


def test_a_bad_option_is_named_as_it_was_typed(deckkit):
    assert "--target must" in deckkit("euchre", "--target", 0).err


ANY_CARD = list(range(1, 14))
"""Answers of which one is sure to be legal."""


def test_a_match_of_spades(deckkit):
    typed = lines(1, "nil", *ANY_CARD * 13)
    status, out, _ = deckkit(
        "spades", "--player", "Ada", "--game-id", 1, "--target", 1, typed=typed
    )
    assert status == 0
    assert out.count("takes it.") == 13
    for expected in ("Your bid: nil or 1 to 13?", "Ada bids nil.", "West and East win the match."):
        assert expected in out
    assert re.search(r"Bid +nil( +\w+){3}\s+Tricks .*\s+This hand .*\s+Score .*\s+Bags ", out)


def test_spades_says_why_an_answer_will_not_do(deckkit):
    out = deckkit(
        "spades", "--player", "Ada", "--game-id", 1, typed=lines(1, 14, "bid 3", "Ks")
    ).out
    assert "'14' is not legal: choose nil or 1 to 13." in out
    assert "The K♠ is not legal until spades are broken" in out


def test_the_penalty_for_bags_is_told(deckkit):
    options = ["--player", "Ada", "--game-id", 1, "--bag-limit", 1, "--bag-penalty", 7]
    out = deckkit("spades", *options, typed=lines(1, 1, *ANY_CARD[::-1] * 13)).out
    assert re.search(r"\w+ and \w+ lose (7|14|21|28|35) for their bags", out)


@pytest.mark.parametrize("command", ["hearts", "euchre", "spades"])
def test_rules_come_from_a_file(deckkit, tmp_path, command):
    path = tmp_path / "house.toml"
    path.write_text("target = 77\n")
    assert f"{command.title()} to 77" in deckkit(command, "--rules", path).out


def test_an_option_overrides_the_file_even_with_its_default(deckkit, tmp_path):
    path = tmp_path / "house.toml"
    tricks.HeartsRules(target=77, passing=False).write(path)
    out = deckkit("hearts", "--rules", path, "--target", 100, typed=lines(1, "Ada")).out
    assert "Hearts to 100" in out
    assert "No passing this hand." in out


def test_another_games_rules_file_is_refused(deckkit, tmp_path):
    path = tmp_path / "house.toml"
    tricks.HeartsRules().write(path)
    status, _, err = deckkit("spades", "--rules", path)
    assert status == 2
    assert "Hearts" in err


@pytest.mark.parametrize("value", [200, "low"])
def test_a_bad_losing_score_is_named(deckkit, value):
    assert "--losing-score must" in deckkit("spades", "--losing-score", value).err


FIRST_CHOICES = {"hearts": ("1 2 3", "4 5 6"), "euchre": ("pass", "order up"), "spades": (5, 2)}


@pytest.mark.parametrize("command", FIRST_CHOICES)
def test_undo_lets_the_person_choose_again(deckkit, command):
    regretted, chosen = FIRST_CHOICES[command]
    options = [command, "--player", "Ada", "--game-id", 1]
    undone = deckkit(*options, typed=lines(1, regretted, "undo", chosen)).out
    direct = deckkit(*options, typed=lines(1, chosen)).out
    assert "Back to your last choice." in undone
    assert undone.endswith(direct[direct.index("Your cards") :])


@pytest.mark.parametrize("command", slow_but(FIRST_CHOICES, "euchre"))
def test_a_resumed_game_goes_on_as_if_it_had_not_stopped(deckkit, tmp_path, command):
    path = tmp_path / "game.json"
    start = [1, FIRST_CHOICES[command][1]]
    rest = ANY_CARD * 13
    options = [command, "--player", "Ada", "--game-id", 1]
    deckkit(*options, "--save", path, typed=lines(*start))
    resumed = deckkit(command, "--resume", path, typed=lines(*rest)).out
    unbroken = deckkit(*options, typed=lines(*start, *rest)).out
    without_farewell = re.sub(r"Saved\. .*\n", "", resumed)
    assert "This hand" in resumed
    assert unbroken.removesuffix("Game ID: 1\n").endswith(
        without_farewell[without_farewell.index("Your cards") :]
    )


def test_an_undo_is_saved(deckkit, tmp_path):
    path = tmp_path / "game.json"
    deckkit("spades", "--player", "Ada", "--save", path, typed=lines(1, 3, "undo"))
    assert "Your bid" in deckkit("spades", "--resume", path).out


def test_a_programs_game_is_resumed_with_its_own_rules(deckkit, tmp_path):
    game = tricks.Spades(tricks.SpadesRules(target=300), rng=1)
    game.deal()
    path = tmp_path / "game.json"
    path.write_text(dumps(game))
    out = deckkit("spades", "--resume", path, "--player", "Ada", typed=lines(3)).out
    assert "Spades to 300" in out
    assert "Ada bids 3." in out


def test_rules_that_contradict_a_resumed_game_are_refused(deckkit, tmp_path):
    path, rules = tmp_path / "game.json", tmp_path / "house.toml"
    tricks.SpadesRules(nil_bonus=50).write(rules)
    deckkit("spades", "--save", path)
    assert "--rules differs" in deckkit("spades", "--resume", path, "--rules", rules).err
    assert "--target differs" in deckkit("spades", "--resume", path, "--target", 9).err


def test_a_finished_match_is_not_resumed(deckkit, tmp_path):
    path = tmp_path / "game.json"
    options = ["--player", "Ada", "--game-id", 1, "--target", 1, "--save", path]
    deckkit("spades", *options, typed=lines(1, 1, *ANY_CARD * 13))
    assert "is finished" in deckkit("spades", "--resume", path).err


def test_the_hard_level_searches_and_is_saved(deckkit, monkeypatch, tmp_path):
    asked = []

    def search(bot, view):
        asked.append(view.seat)
        return tricks.euchre_bot(view)

    monkeypatch.setattr(SearchBot, "__call__", search)
    options = ["euchre", "--player", "Ada", "--game-id", 1]
    deckkit(*options, typed=lines(1, "pass"))
    assert not asked
    deckkit(*options, "--level", "hard", "--save", tmp_path / "game.json")
    deckkit("euchre", "--resume", tmp_path / "game.json", typed=lines(1, "pass"))
    assert asked


def test_bids_fit_the_screen_and_the_upcard_stays_in_sight(deckkit, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "NO_COLOR": "1", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    out = deckkit("euchre", "--player", "Ada", "--game-id", 1, typed=lines(1, "pass")).out
    assert "diamonds alone, spades or\nspades alone? " in out
    assert out.count("Turned up by East: ") == 2
