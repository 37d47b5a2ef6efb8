import csv
import io
import json
import sys
from xml.etree import ElementTree

import pytest

from deckkit import poker
from tests.poker.histories.site_writer import random_hand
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
    ada, habits = [line.split() for line in run.out.splitlines() if "Ada" in line]
    assert ada[:9] == ["Ada", "2", "100", "100", "-", "-", "100", "100", "+4,850.0"]
    assert (ada[-1], habits[:3]) == ("+194.00", ["Ada", "100", "(2)"])
    assert (run.status, run.err) == (0, "")


def test_each_game_has_its_own_table(stats):
    out = stats(RAKED + numbered(8).replace("$", "").replace(" USD", "")).out
    assert "no-limit hold'em, cash, USD" in out
    assert "no-limit hold'em, play" in out
    assert out.count("Ada") == 4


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
        (["--by", "table"], "by must be"),
        (["--position", "UTG,HJ"], "no hand that fits"),
        (["--since", "03/01/2024"], "since must be"),
        (["--csv", "--json"], "not both"),
        (["--plot", "won.doc"], "PDF, PNG, JPG or SVG"),
    ],
)
def test_refusals(stats, options, message):
    run = stats(RAKED, *options)
    assert run.status == 2
    assert message in run.err


def test_what_is_left_out_is_counted_by_cause_beside_the_totals(stats):
    bad = [("$197", "$190"), ("$197", "$191"), ("Total", "Tot")]
    out = stats("".join(RAKED.replace(*change) for change in bad) + RAKED).out
    assert "lack 3 hands (does not add up: 2, cut off: 1)" in out


def test_a_win_rate_by_stake_in_one_month(stats):
    higher = numbered(8).replace("($1/$2", "($2/$2").replace("/03/", "/04/")
    options = "--player", "Ada", "--by", "stake,month", "--json", "--workers", "2"
    rows = json.loads(stats(RAKED + higher, *options).out)
    assert [(row["stake"], row["month"]) for row in rows] == [
        ("1/2", "2024-03"),
        ("2/2", "2024-04"),
    ]
    (row,) = json.loads(stats(RAKED + higher, *options, "--month", "2024-04").out)
    assert (row["hands"], row["won"]) == (1, 97)


def test_the_hands_behind_a_figure_are_listed_and_replayed(stats, deckkit, tmp_path):
    others = "".join(random_hand(number)[0] for number in range(10, 40))
    (row,) = json.loads(stats(others, "--player", "Ada", "--json").out)
    filters = "--player", "Ada", "--did", "pfr", "--json"
    listed = [row["hand"] for row in json.loads(stats(others, "--hands", *filters).out)]
    assert len(listed) == round(row["pfr"] * row["pfr_chances"]) > 0
    assert [
        hand["hand"] for hand in json.loads(deckkit("replay", tmp_path, *filters).out)
    ] == listed


def test_the_picture_takes_no_second_reading(stats, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    readings, read_hands = [], poker.read_hands
    monkeypatch.setattr(
        poker, "read_hands", lambda *path, **more: readings.append(1) or read_hands(*path, **more)
    )
    assert stats(RAKED, "--plot", tmp_path / "won.svg", "--money").status == 0
    assert readings == [1]


def test_replay_takes_the_same_files(deckkit, tmp_path):
    (tmp_path / "hands.txt").write_text(RAKED)
    assert "Ada wins 197" in deckkit("replay", tmp_path).out
