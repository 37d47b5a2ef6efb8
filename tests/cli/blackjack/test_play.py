import io
import json
import re
from fractions import Fraction

import pytest

from deckkit import Deck, dumps
from deckkit import blackjack as bj
from deckkit.cli.shared.profiles import Account, Profile
from tests.cli.keyboard import lines
from tests.cli.quick import slow_but


def test_a_round_with_a_split_and_bad_answers(deckkit, stack):
    stack("8c 6h 8d Th 3s Ks Ts 9d")
    typed = lines("3", 1, "", "Ada", "lots", 101, 7.5, "fold", "r", "P", "Double", "stay", 2)
    status, out, _ = deckkit("blackjack", typed=typed)
    assert status == 0
    for expected in [
        "4 decks, S17, DAS, unlimited splits", "'3' is neither 1 nor 2", "A name has 1 to",
        "not 'lots'", "has only 100", "Dealer: 6♥ ?? (showing 6)", "Ada: 8♣ 8♦ (16)",
        "Ada: (H)it, (S)tand, (D)ouble or s(P)lit?", "'fold' is not one", "may not surrender",
        "Ada, hand 2: (H)it, (S)tand or (D)ouble?", "Dealer: 6♥ 10♥ 9♦ (25, bust)",
    ]:  # fmt: skip
        assert expected in out
    assert re.search(r"Ada, hand 1 +win +\+15 *\nAda, hand 2 +win +\+7.5 +122.5", out)


def test_insurance_surrender_and_leaving_broke(deckkit, stack):
    stack("Tc 9c Ah 6c 9d 9h")
    options = ["--players", "Ada,Bob", "--rules", "atlantic-city", "--chips", 20, "--text-suits"]
    out = deckkit("blackjack", *options, typed=lines(1, 10, 20, "y", "r", "s", 1, 0, 2)).out
    assert "Dealer: ace of hearts, a face-down card" in out
    assert "Insurance costs 5, and wins 10 if the dealer has blackjack." in out
    assert re.search(r"Ada +surrender +-5 *\nAda +insurance lost +-5 +10", out)
    assert "Bob is out of chips and leaves" in out
    assert out.count("Bob, you have") == 1
    assert "No one bet" in out


def test_insurance_that_wins_is_shown_apart_from_the_hand(deckkit, stack):
    stack("Tc Ah 9d Ks")
    out = deckkit("blackjack", "--players", "Ada", "--insurance", typed=lines(1, 10, "i")).out
    assert re.search(r"Ada +lose +-10 *\nAda +insurance won +\+10 +100", out)


def test_bets_are_whole_cents_and_chips_are_never_a_fraction(deckkit, stack):
    stack("As 9c Kd 7h")
    options = ["--players", "Ada", "--blackjack-pays", "4:3"]
    out = deckkit("blackjack", *options, typed=lines(1, "1/3", "0.125", 10, 1)).out
    assert out.count("A bet must be in whole cents") == 2
    assert re.search(r"blackjack +\+13.33 +113.33", out)
    assert "you have 113.33." in out


def test_a_bet_may_be_typed_as_money(deckkit, stack):
    stack("As 9c Kd 7h")
    typed = lines(1, "$0", 1, "1,50", "$1,000")
    out = deckkit("blackjack", "--players", "Ada", "--chips", 2000, typed=typed).out
    assert "No one bet" in out
    assert "not '1,50'" in out
    assert re.search(r"blackjack +\+1500 +3500", out)


def test_a_stored_usual_bet_is_offered_in_whole_cents(deckkit):
    Profile("Ada").save("blackjack", Account(Fraction(299, 3), Fraction(1, 3)), {})
    assert "[0.33]" in deckkit("blackjack", "--profile", "Ada", typed=lines(1)).out


@pytest.mark.parametrize("preset", bj.PRESETS)
def test_every_abbreviation_in_the_title_is_explained(deckkit, preset):
    title, _, rest = deckkit("blackjack", "--rules", preset).out.partition("\n")
    abbreviations = re.findall(r"\b[A-Z][A-Z0-9]+\b", title)
    assert abbreviations
    assert [short for short in abbreviations if f"{short} = " not in rest] == []


def test_the_game_id_replays(deckkit):
    typed = lines(1, "", "", *"sssss")
    first = deckkit("blackjack", "--players", 2, typed=typed).out
    game_id = first.split()[-1]
    assert "Player 2, you have 100" in first
    assert deckkit("blackjack", "--players", 2, "--game-id", game_id, typed=typed).out == first


def test_rules_come_from_a_file_and_overrides(deckkit, tmp_path):
    bj.Rules(decks=2, charlie=5).write(tmp_path / "mine.toml")
    options = [
        "--charlie",
        "none",
        "--hit-soft-17",
        "--blackjack-pays",
        "6:5",
        "--max-split-hands",
        2,
    ]
    out = deckkit("blackjack", "--rules", tmp_path / "mine.toml", *options).out
    assert out.startswith("Blackjack: 2 decks, H17, DAS, split once, 6:5\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rules", "vegas"], "did you mean 'vegas-strip'"),
        (["--rules", "absent.toml"], "absent.toml: No such file"),
        (["--decks", "0"], "--decks must"),
        (["--chips", "-1"], "--chips must"),
        (["--min-bet", "500"], "below the table minimum"),
        (["--players", "0"], "--players must"),
        (["--players", "Ada,ada"], "same name"),
        (["--players", "30", "--decks", "1"], "cannot seat 30 players"),
        (["--players", "120"], "raise --decks"),
        (["--players", "25", "--decks", "1", "--bot", "basic"], "25 players and 1 bot"),
        (["--min-bet", "50", "--max-bet", "5"], "--min-bet 50 is above --max-bet 5"),
        (["--max-split-hands", "0"], "--max-split-hands must"),
        (["--max-bet", "0.001"], "maximum bet must be at least 0.01"),
    ],
)
def test_bad_options(deckkit, options, message):
    status, _, err = deckkit("blackjack", *options)
    assert status == 2
    assert message in err


def test_names_stay_text(deckkit, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    out = deckkit("blackjack", "--game-id", 3, typed=lines(1, "[red]:smile:\x1b[2J", 5, "s")).out
    assert "[red]:smile:?[2J, you have" in out
    assert "╭───╮" in out
    assert "\x1b" not in out


def test_red_suits_are_red_in_a_terminal(deckkit, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    assert re.search(r"\x1b\[38;5;160;107m ♥ ", deckkit("evaluate", "Th").out)


def test_ctrl_c_still_shows_the_game_id(deckkit):
    class Interrupted(io.StringIO):
        def readline(self, size):
            raise KeyboardInterrupt

    status, out, err = deckkit("blackjack", "--game-id", 5, typed=Interrupted())
    assert status == 130
    assert out.endswith("Game ID: 5\n")
    assert err == ""


def test_nothing_is_stored_without_a_profile(deckkit, tmp_path):
    assert "Net" in deckkit("blackjack", "--game-id", 3, typed=lines(1, "Ada", 5, "s")).out
    assert not list(tmp_path.iterdir())


def test_a_profile_carries_over(deckkit, stack, tmp_path):
    stack("As 9c Kd 7h")
    deckkit("blackjack", "--profile", "../Ada", "--text-suits", typed=lines(1, 5))
    out = deckkit("blackjack", "--profile", "../ada", typed=lines(1, "")).out
    assert "you have 107.5. Your bet (0 sits out) [5]" in out
    assert "ace of spades" in out
    assert re.search(r"\(all time\) +2 +2 +0 +0 +2 +0 +\+15", out)
    assert [path.parent.name for path in tmp_path.rglob("*.json")] == ["data"]


FORMAT_1 = {
    "format": 1,
    "name": "Ada",
    "display": {"text_suits": True, "color": False},
    "games": {
        "blackjack": {"chips": "0", "usual_bet": "2", "net": "-100", "counts": {"rounds": 9}},
        "other": {"chips": "1/3", "usual_bet": None, "net": "0", "counts": {}},
    },
}


@pytest.fixture
def profile(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "profile-ada.json"


def test_format_1_keeps_opening_and_a_broke_player_buys_in(deckkit, stack, profile):
    stack("As 9c Kd 7h")
    profile.write_text(json.dumps(FORMAT_1), "utf-8-sig")
    assert "buying in again" in deckkit("blackjack", "--profile", "Ada", typed=lines(1, "")).out
    saved = json.loads(profile.read_text())
    game = saved["games"]["blackjack"]
    assert game["chips"] == "103"
    assert game["net"] == "-97"
    assert game["counts"]["rounds"] == 10
    assert saved["display"] == FORMAT_1["display"]
    assert saved["games"]["other"] == FORMAT_1["games"]["other"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        (json.dumps(FORMAT_1)[:50], "damaged"),
        (json.dumps(FORMAT_1).replace('"0"', '"-3"'), "chips is '-3'"),
        (json.dumps(FORMAT_1).replace("9", '"many"'), "'rounds' is 'many'"),
        ('{"format": 2}', "newer deckkit"),
    ],
)
def test_a_damaged_or_newer_profile_is_left_untouched(deckkit, profile, content, message):
    profile.write_text(content)
    status, _, err = deckkit("blackjack", "--profile", "Ada", typed=lines(1, 5, "s"))
    assert status == 2
    assert message in err
    assert str(profile) in err
    assert profile.read_text() == content


def test_advice_the_trainer_and_bots(deckkit, stack):
    stack("Tc 5c 9c 6h 6c 6d 7d Th Ts 2s 9d 9s")
    options = ["--players", "Ada", "--bot", "counter", "--bot", "dealer", "--trainer"]
    out = deckkit("blackjack", *options, typed=lines(1, 10, "hint", "h", 2)).out
    assert re.search(r"Best: stand\n.*\n.*\nstand +-0\.1\d+\nhit +-0\.4", out)
    assert re.search(
        r"Mistake: stand was best. To hit costs 2\d\.\d\d% of the bet \(2\.\d\d chips\)", out
    )
    for expected in ("Counter bot doubles.", "Dealer bot hits.", "Trainer: 1 mistake, costing 2."):
        assert expected in out


def test_leaving_mid_round_stands_and_two_runs_add_up(deckkit, stack, profile):
    stack("Ts Tc 6d 7h")
    out = deckkit("blackjack", "--profile", "Ada", typed=lines(1, 60, "d", "q")).out
    assert "too few chips to double" in out
    first, second = Profile("Ada"), Profile("Ada")
    assert first.accounts["blackjack"].chips == 40
    assert first.accounts["blackjack"].net == -60
    first.save("blackjack", Account(45, None, -55, {"rounds": 2}), {})
    second.save("blackjack", Account(30, None, -70, {"rounds": 2}), {})
    first.save("blackjack", Account(50, None, -50, {"rounds": 3}), {})
    assert Profile("Ada").accounts["blackjack"] == Account(
        40, None, -60, {"rounds": 4, "losses": 1}
    )


@pytest.mark.parametrize(
    "rule", slow_but(["--hit-soft-17", "--no-dealer-peeks", "--surrender=early"], "--hit-soft-17")
)
def test_the_counting_bot_keeps_to_plays_that_suit_the_table(deckkit, rule):
    run = deckkit(
        "blackjack", rule, "--bot", "counter", "--game-id", 1, typed=lines(1, "Ada", 10, *"sn" * 5)
    )
    assert "Counter bot" in run.out
    assert run.err == ""


@pytest.mark.parametrize(
    ("cards", "chips"), [("Ts Tc Td 7h", 150), ("Ts Ac Td 7h", 150), ("Ts Tc 7d 7h", 100)]
)
def test_the_hand_of_someone_who_hangs_up_is_settled(deckkit, stack, profile, cards, chips):
    stack(cards)
    deckkit("blackjack", "--profile", "Ada", "--insurance", typed=lines(1, 50))
    account = Profile("Ada").accounts["blackjack"]
    assert (account.chips, account.counts["rounds"]) == (chips, 1)


@pytest.mark.parametrize(
    ("preset", "cards", "typed", "shown"),
    [
        (
            "free-bet",
            "8c 6h 8d Kh 3s Ks Qc 6c",
            "p d s",
            ["free s(P)lit", "10 + 10 free", "pushes)"],
        ),
        ("spanish-21", "7s 9h 7s Kh 7s", "h", ["win: spades 7-7-7 pays 3:1", "+30"]),
        (
            "spanish-21",
            "6c 9h 5c Kh 2d",
            "d hint r",
            ["(S)tand or (R)escue", "Best: rescue", "-10"],
        ),
    ],
)
def test_variants_at_the_terminal(deckkit, tmp_path, preset, cards, typed, shown):
    table = bj.Table(bj.Rules.preset(preset), [bj.Player("Ada")], deck=Deck.stacked(cards))
    table.deal([10])
    (tmp_path / "game.json").write_text(dumps(table))
    answers = "".join(f"{answer}\n" for answer in typed.split())
    out = deckkit("blackjack", "--resume", tmp_path / "game.json", typed=answers).out
    assert [text for text in shown if text not in out] == []


def test_side_bets_are_placed_with_the_bet_and_outlast_a_save(
    deckkit, stack, tmp_path, monkeypatch
):
    stack("Qh Kh Qh 7s")
    path = tmp_path / "game.json"
    typed = lines(
        1, "10 21+3=500", "10 pairs=1", "10 21+3=1 21+3=2", "0 21+3=1", "10 21+3=5 perfect-pairs=2"
    )
    out = deckkit("blackjack", "--players", "Ada", "--save", path, typed=typed).out
    assert "has only 90 besides the main bet" in out
    assert "is there twice" in out
    assert "needs a bet on the hand" in out
    monkeypatch.undo()  # The stacked deck is in the save.
    out = deckkit("blackjack", "--resume", path, typed=lines("s")).out
    assert re.search(r"21\+3.*flush.*\+45", out)
    assert re.search(r"perfect pair.*\+50 +205", out)


def test_one_who_sat_out_waits_for_the_shuffle(deckkit, stack):
    stack("Tc Th 9d Ks 9c 8h Td Kd")
    typed = lines(1, 10, 0, "s", 1, 10, "s")
    out = deckkit("blackjack", "--players", "Ada,Bob", "--no-mid-shoe-entry", typed=typed).out
    assert "Bob must wait for the shuffle." in out
    assert out.count("Bob, you have") == 1
