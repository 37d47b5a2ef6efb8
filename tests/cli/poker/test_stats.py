import csv
import io
import json

import pytest

from deckkit import poker
from tests.poker.histories.test_sites import RAKED


@pytest.fixture
def stats(deckkit, tmp_path):
    def run(text, *options):
        (tmp_path / "hands.txt").write_text(text, "utf-8")
        return deckkit("stats", tmp_path / "hands.txt", *options)

    return run


def test_the_table(stats):
    run = stats(RAKED * 2)
    (ada,) = [line.split() for line in run.out.splitlines() if "Ada" in line]
    assert ada[:9] == ["Ada", "2", "100", "100", "-", "-", "100", "100", "+4,850.0"]
    assert (run.status, run.err) == (0, "")


def test_json_has_null_for_a_chance_that_never_came(stats):
    (row,) = json.loads(stats(RAKED, "--json", "--player", "Ada", "--by-position").out)
    assert (row["position"], row["bb_per_100"], row["three_bet"]) == ("SB", 4850, None)


@pytest.mark.parametrize("name", ["=1+1", "+Ada", "-Ada", "@Ada", "007"])
def test_a_name_stays_text_in_a_spreadsheet(stats, name):
    rows = csv.DictReader(io.StringIO(stats(RAKED.replace("Ada", name), "--csv").out))
    assert f"'{name}" in [row["player"] for row in rows]


def test_a_name_stays_text_in_the_terminal(stats):
    out = stats(RAKED.replace("Ada", "[red]\x1b[2JA")).out
    assert "[red]" in out
    assert "\x1b" not in out


def test_a_bad_hand_is_reported_and_the_rest_are_counted(stats):
    run = stats(RAKED.replace("$197", "$190") + RAKED, "--json")
    assert "hands.txt: line 22: hand '7': it does not add up" in run.err
    assert json.loads(run.out)[0]["hands"] == 1


def test_a_file_that_cannot_be_read_is_not_counted_as_one_hand(deckkit, tmp_path):
    (tmp_path / "good.txt").write_text(RAKED, "utf-8")
    (tmp_path / "damaged.txt").write_text(RAKED * 3 + "\0", "utf-8")
    assert "left out 1 file\n" in deckkit("stats", tmp_path).err


def test_the_picture(stats, tmp_path):
    pytest.importorskip("matplotlib")
    assert stats(RAKED, "--plot", tmp_path / "won.png").status == 0
    assert (tmp_path / "won.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--player", "Zed"], "no hand of 'Zed'"),
        (["--csv", "--json"], "not both"),
        (["--plot", "won.doc"], "PDF, PNG, JPG or SVG"),
    ],
)
def test_refusals(stats, options, message):
    run = stats(RAKED, *options)
    assert run.status == 2
    assert message in run.err


def test_replay_takes_the_same_files(deckkit, tmp_path):
    (tmp_path / "hands.txt").write_text(RAKED)
    assert "Ada wins 197" in deckkit("replay", tmp_path).out


@pytest.mark.parametrize("preset", poker.PRESETS)
def test_every_game_is_played_against_bots_and_recorded(deckkit, tmp_path, preset):
    record = tmp_path / "mine.phhs"
    for session in (1, 2):
        options = ["--game", preset, "--players", "Ada", "--bots", 2, "--record", record]
        # Whatever is not an answer to a question is asked again, until the input ends.
        run = deckkit("poker", *options, "--game-id", session, typed="1\n" + "c\n\n" * 12)
        assert run.status == 0
    hands = list(poker.read_hands(record))
    assert len(hands) >= 2
    assert [hand.name for hand in hands] == [str(number + 1) for number in range(len(hands))]
    assert all(hand.replay(strict=True).stacks == hand.finishing_stacks for hand in hands)


def test_recording_never_adds_to_a_file_of_another_kind(deckkit, tmp_path):
    (tmp_path / "mine.phhs").write_text(RAKED)
    run = deckkit("poker", "--game", "holdem", "--record", tmp_path / "mine.phhs")
    assert run.status == 2
    assert (tmp_path / "mine.phhs").read_text() == RAKED
