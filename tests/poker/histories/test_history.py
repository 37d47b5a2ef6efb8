from decimal import Decimal

import pytest

from deckkit import FormatError, RulesError, poker
from tests.poker.play.test_table import table_after

DEALT = ["d dh p1 AsAd", "d dh p2 KsKd", "d dh p3 ????"]
BOARD = ["d db 2c7d9h", "d db 3s", "d db 4h"]


def phh(actions, **changes):
    fields = {"variant": "'NT'", "antes": [0, 0, 0], "blinds_or_straddles": [1, 2, 0], "min_bet": 2}
    fields |= {"starting_stacks": [100, 100, 30], "actions": actions} | changes
    return "".join(f"{key} = {value}\n" for key, value in fields.items())


def replay(actions, **changes):
    return poker.parse_phh(phh(actions, **changes))[0].replay()


def largest_gap(history):
    """The most by which a replayed stack differs from the recorded one."""
    stacks = zip(history.replay().stacks, history.finishing_stacks, strict=True)
    return max(abs(replayed - recorded) for replayed, recorded in stacks)


def test_recorded_hands_reach_their_finishing_stacks(reference, tmp_path):
    pluribus = poker.read_phh(reference / "poker" / "pluribus_600.phhs")
    gaps = [largest_gap(history) for history in pluribus]
    assert gaps.count(0) == 592
    assert gaps.count(0.5) == 8
    wsop = poker.read_phh(reference / "poker" / "wsop_2023_43_day5.phhs")
    assert [largest_gap(history) for history in wsop] == [0] * 83
    assert list(poker.read_hands(reference / "poker" / "wsop_2023_43_day5.phhs")) == wsop
    poker.write_phh(tmp_path / "again.phhs", wsop)
    assert poker.read_phh(tmp_path / "again.phhs") == wsop


@pytest.mark.parametrize(
    ("actions", "stacks", "finished"),
    [
        (
            ["p3 f", "", "p1 cbr 6 # a comment", "# only a comment", "p2 f", "p1 sm AsAd"],
            (102, 98, 30),
            True,
        ),
        (["p3 cbr 6"], (99, 98, 24), False),
        (["p3 cbr 30", "p1 f", "p2 cc", "p3 sm 9c9d", "p2 sm -", *BOARD], (99, 70, 61), True),
        (["p3 cbr 30", "p1 f", "p2 cc", *BOARD, "p3 sm ????", "p2 sm -"], (99, 131, 0), True),
        (["p3 cbr 30", "p1 f", "p2 cc", *BOARD], (99, 70, 0), False),
        (["p3 f", "p1 cbr 100", "p2 cc", *BOARD], (200, 0, 30), True),
        (["p3 f", "p1 cbr 100", "p2 cc", "p1 sm"], (0, 200, 30), True),
        (
            ["p3 cbr 30", "p1 cbr 100", "p2 cc", *BOARD, "p3 sm 9c9d", "p1 sm", "p2 sm"],
            (0, 140, 90),
            True,
        ),
        (["p3 f", "p1 cc", "p2 f"], (102, 98, 30), True),
    ],
)
def test_the_forms_of_a_history(actions, stacks, finished):
    result = replay(DEALT + actions)
    assert result.stacks == stacks
    assert result.finished == finished


def test_decimal_and_endless_amounts():
    actions = [*DEALT, "p3 cbr 0.3", "p1 f", "p2 f"]
    result = replay(
        actions, blinds_or_straddles=[0.05, 0.1, 0], min_bet=0.1, starting_stacks="[inf, 10, 2.2]"
    )
    assert result.stacks == (Decimal("inf"), Decimal("9.9"), Decimal("2.35"))
    assert result.unit == Decimal("0.01")


def test_heads_up_blinds_and_antes_are_reversed():
    fields = {"antes": [0, 3], "blinds_or_straddles": [1, 2], "starting_stacks": [50, 50]}
    assert replay(DEALT[:2], **fields).stacks == (45, 49)


@pytest.mark.parametrize(
    ("actions", "changes", "message"),
    [
        (["p1 cc"], {}, "action 4 'p1 cc': it is p3's turn"),
        (["p3 cbr 3"], {}, "action 4 'p3 cbr 3': p3 may only fold, call 2 or raise to 4-30"),
        (["p3 f", "p1 f", "p2 cc"], {}, "action 6 .*the hand is over"),
        (["d db 2c7d9h"], {}, "no board card is due"),
        (["p3 cc", "p1 cc", "p2 cc", "d db As7d9h"], {}, "duplicate card As"),
        (["p3 cc", "p1 cc", "p2 cc", "d db 7d9h"], {}, "expected 3 cards"),
        (["p3 f", "p1 cbr 100", "p2 cc", "p1 sm AhAc"], {}, "was dealt As Ad"),
        (["p3 sm 2c2d"], {}, "cannot show now"),
        (["p4 f"], {}, "no player 'p4'"),
        (["p3 sd 2c"], {}, "not an action"),
        ([], {"variant": "'XYZ'"}, "variant 'XYZ'"),
        ([], {"players": ["Ada"]}, "1 name for 3 stacks"),
        ([], {"antes": [0]}, "antes must list"),
        ([], {"min_bet": "'2'"}, "min_bet cannot be"),
        ([], {"min_bet": "nan"}, "min_bet cannot be"),
        ([], {"starting_stacks": [9, 0, 9]}, "starting_stacks cannot be"),
    ],
)
def test_faults_name_the_hand_and_action(actions, changes, message):
    with pytest.raises(FormatError, match=f"hand '1': .*{message}"):
        replay(DEALT + actions, **changes)


def test_a_broken_hand_leaves_the_others_readable(tmp_path):
    good = phh([*DEALT, "p3 f", "p1 f"])
    text = f"[a]\n{good}\n[b]\n{good.replace('min_bet =', 'min_bet')}\n[c]\n{good}"
    (tmp_path / "hands.phhs").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    first, broken, last = poker.read_phh(tmp_path / "hands.phhs")
    assert first.replay().stacks == (99, 101, 30)
    assert last.replay().stacks == (99, 101, 30)
    with pytest.raises(FormatError, match=r"line 13: hand 'b': not valid TOML"):
        broken.replay()
    for nothing in ("", "variant NT", "x = 1"):
        with pytest.raises(FormatError):
            poker.parse_phh(nothing)


def test_a_table_writes_its_hands(tmp_path):
    table = poker.Table(poker.Rules(), [50, 50], names=['Zoë "Z"\x7f\n', "Bob"], rng=1)
    table.deal()
    table.play("fold")
    poker.write_phh(tmp_path / "hand.phh", table.history())
    assert poker.read_phh(tmp_path / "hand.phh") == [table.history()]
    with pytest.raises(RulesError, match="PHH has no such game"):
        table_after([9, 9], "f", ranking=poker.Wild()).history()
