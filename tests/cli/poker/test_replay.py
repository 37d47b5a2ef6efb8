import json

import pytest

from tests.poker.histories.test_history import BOARD, DEALT, phh

SMALL_RAISE = phh([*DEALT, "p1 cbr 6", "p2 f", "p3 f"], blinds_or_straddles=[1, 2, 4])
FOLDS = [*DEALT, "p3 f", "p1 f"]


@pytest.fixture
def replay(deckkit, tmp_path):
    def run(text, *options, saved_as="utf-8"):
        (tmp_path / "hand.phh").write_text(text, saved_as)
        return deckkit("replay", tmp_path / "hand.phh", *options)

    return run


def test_notes_are_shown(replay):
    run = replay(SMALL_RAISE)
    assert run.status == 0
    assert "Note: action 4 'p1 cbr 6': it is less than a full raise" in run.out


def test_notes_are_in_the_json(replay):
    (report,) = json.loads(replay(SMALL_RAISE, "--json").out)
    assert "less than a full raise" in report["notes"][0]


def test_strict_refuses_with_the_place(replay):
    run = replay(SMALL_RAISE, "--strict")
    assert run.status == 2
    assert "hand.phh: line 6: hand '1': action 4" in run.err


def test_unknown_stacks_show_their_nets(replay):
    text = phh(FOLDS, starting_stacks="[inf, inf, inf]")
    assert replay(text).out.splitlines()[-2].split() == ["p2", "unknown", "unknown", "+1"]
    assert json.loads(replay(text, "--json").out)[0]["nets"] == ["-1", "1", "0"]


def test_unknown_board_cards_are_face_down_and_make_no_hand(replay):
    actions = [*DEALT, "p3 f", "p1 cbr 100", "p2 cc", "p1 sm -", "d db 2c????", *BOARD[1:]]
    out = replay(phh(actions, winnings=[200, 0, 0])).out
    assert "Turn: 2♣ 3♠ ?? ??" in out
    assert "p1 wins 200.\n" in out


def test_unreadable_finishing_stacks_do_not_stop_the_file(replay):
    run = replay(f"[1]\n{phh(FOLDS, finishing_stacks=[-1, 0, 0])}[2]\n{phh(FOLDS)}")
    assert "finishing_stacks cannot be -1" in run.err
    assert "Hand 2" in run.out


def test_encoding(replay):
    text = phh(FOLDS, players=["José", "Bob", "Cy"])
    refused = replay(text, saved_as="cp1252")
    assert (refused.status, refused.out) == (2, "")
    assert "--encoding cp1252" in refused.err
    run = replay(text, "--encoding", "cp1252", saved_as="cp1252")
    assert "José folds" in run.out
    assert run.err == ""


def test_an_unknown_encoding_is_refused(replay):
    run = replay(phh(FOLDS), "--encoding", "klingon")
    assert run.status == 2
    assert "'klingon'" in run.err


def test_hands_are_told_and_a_bad_one_is_named(deckkit, tmp_path):
    good = phh([*DEALT, "p3 cbr 6.5", "p1 f", "p2 f"], players='["Ada", "\\u001b[2J", "Cy"]')
    (tmp_path / "hands.phhs").write_text(f"[1]\n{phh([*DEALT, 'p1 f'])}\n[2]\n{good}")
    status, out, err = deckkit("replay", tmp_path / "hands.phhs")
    assert status == 2
    assert "hand '1': action 4" in err
    assert "Ada has A♠ A♦" in out
    assert "Cy raises to 6.5" in out
    assert "?[2J folds" in out
    assert "Cy wins 5.0" in out
    assert (
        "raises"
        not in deckkit("replay", tmp_path / "hands.phhs", "--hand", 2, "--step", typed="q\n").out
    )
    data = json.loads(deckkit("replay", tmp_path / "hands.phhs", "--hand", 2, "--json").out)
    assert data == [{"hand": "2", "finished": True, "stacks": ["99.0", "98.0", "33.0"]}]
