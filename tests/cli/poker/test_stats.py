import csv
import io
import json
import sys
from xml.etree import ElementTree

import pytest

from tests.poker.histories.test_reading import numbered
from tests.poker.histories.test_sites import RAKED


@pytest.fixture
def stats(deckkit, tmp_path):
    def run(text, *options):
        (tmp_path / "hands.txt").write_text(text, "utf-8")
        return deckkit("stats", tmp_path / "hands.txt", *options)

    return run


def test_the_table(stats):
    run = stats(numbered(1, 2))
    (ada,) = [line.split() for line in run.out.splitlines() if "Ada" in line]
    assert ada[:9] == ["Ada", "2", "100", "100", "-", "-", "100", "100", "+4,850.0"]
    assert (run.status, run.err) == (0, "")


def test_each_game_has_its_own_table(stats):
    out = stats(RAKED + numbered(8).replace("$", "").replace(" USD", "")).out
    assert "no-limit hold'em, cash, USD" in out
    assert "no-limit hold'em, play" in out
    assert out.count("Ada") == 2


def test_duplicates_are_counted(stats):
    run = stats(numbered(1, 2, 1, 2, 3), "--json")
    assert json.loads(run.out)[0]["hands"] == 3
    assert "dropped 2 duplicate hands" in run.err


def test_csv_is_utf8_under_any_code_page(stats, monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, "cp1252", write_through=True))
    stats(RAKED.replace("Ada", "Иван"), "--csv")
    assert "Иван," in written.getvalue().decode()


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
    run = deckkit("stats", tmp_path)
    assert "left out 1 file\n" in run.err
    assert "lack 1 file" in run.out


def test_the_picture(stats, tmp_path):
    pytest.importorskip("matplotlib")
    assert stats(RAKED, "--plot", tmp_path / "won.png").status == 0
    assert (tmp_path / "won.png").read_bytes().startswith(b"\x89PNG")


def test_a_picture_replaces_a_file_only_by_force_and_is_valid_with_any_name(stats, tmp_path):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "won.svg"
    picture.write_text("mine")
    text = RAKED.replace("Ada", "A\x1b<$a")
    assert "--force" in stats(text, "--plot", picture).err
    assert picture.read_text() == "mine"
    assert stats(text, "--plot", picture, "--force").status == 0
    assert ElementTree.parse(picture).getroot().tag.endswith("svg")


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
