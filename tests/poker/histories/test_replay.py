"""Histories as other houses and programs write them."""

import decimal
import pickle
from decimal import Decimal

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, Cards, FormatError, poker
from tests.poker.histories.test_history import BOARD, DEALT, phh, replay
from tests.poker.play.test_table import table_after
from tests.sampling import given_some

HIDDEN = ["d dh p1 ????", "d dh p2 ????", "d dh p3 ????"]
OMAHA = [f"{action}????" for action in HIDDEN]
HEADS_UP = {"antes": [0, 0], "blinds_or_straddles": [1, 2], "starting_stacks": [50, 50]}
FIXED = {"variant": "'FT'", "small_bet": 2, "big_bet": 4}
STRADDLE = {"blinds_or_straddles": [1, 2, 4]}
LIMPS = ["p3 cc", "p1 cc", "p2 cc"]
# A main pot of 90 for all three, and a side pot of 140 for p1 and p2.
ALL_IN = ["p3 cbr 30", "p1 cbr 100", "p2 cc"]


def history(actions, **changes):
    return poker.parse_phh(phh(actions, **changes))[0]


HOUSE_RULES = [
    ([*HIDDEN, "p1 cbr 7", "p2 f", "p3 f"], STRADDLE, (6, -2, -4), "less than a full raise"),
    (
        [*OMAHA, "p3 cbr 20", "p1 f", "p2 f"],
        {"variant": "'PO'"},
        (-1, -2, 3),
        "over the pot limit",
    ),
    (
        [*HIDDEN, "p3 cbr 9", "p1 cbr 11", "p2 f", "p3 f"],
        FIXED,
        (11, -2, -9),
        "over the fixed limit",
    ),
    (
        [*HIDDEN, "p3 cbr 3", "p1 cbr 4", "p2 cbr 6", "p1 f", *BOARD, "p3 sm"],
        FIXED | {"starting_stacks": [50, 50, 3]},
        (-4, 7, -3),
        "less than a full raise",
    ),
    (
        [*HIDDEN, "p3 cc", "p1 cbr 3", "p2 cc", "p3 cbr 9", "p2 f", "p1 sm"],
        {"starting_stacks": [3, 50, 50]},
        (-3, -3, 6),
        "not reopened",
    ),
    (
        [*HIDDEN, "p3 cbr 30", "p1 f", "p2 cbr 100", "p3 sm"],
        {},
        (-1, 31, -30),
        "no one can call",
    ),
    (
        [*HIDDEN, "p3 cbr 15", "p1 f", "p2 sm"],
        {"blinds_or_straddles": [5, 10, 0], "min_bet": 10, "starting_stacks": [90, 3, 90]},
        (-5, -3, 8),
        "a short blind is not called in full",
    ),
    (
        [*HIDDEN[:2], "p1 cbr 6", "p2 f"],
        HEADS_UP | {"blinds_or_straddles": [2, 2]},
        (2, -2),
        "the betting starts at p1",
    ),
    (
        [*HIDDEN[:2], "p2 cbr 9", "p1 f"],
        HEADS_UP | {"blinds_or_straddles": [2, 1]},
        (-1, 1),
        "the betting starts at p2",
    ),
    (
        [*HIDDEN, "p3 f", "p1 cc", "p2 f"],
        {"starting_stacks": [2, 50, 50]},
        (2, -2, 0),
        "no one left to bet against",
    ),
]


@pytest.mark.parametrize(("actions", "changes", "nets", "note"), HOUSE_RULES)
def test_a_broken_house_rule_is_carried_out_and_noted(actions, changes, nets, note):
    result = replay(actions, **changes)
    assert result.nets == nets
    assert result.finished
    assert len(result.notes) == 1
    assert note in result.notes[0]


@pytest.mark.parametrize(("actions", "changes"), [case[:2] for case in HOUSE_RULES])
def test_a_strict_replay_refuses_a_broken_house_rule(actions, changes):
    with pytest.raises(FormatError, match=r"action \d"):
        history(actions, **changes).replay(strict=True)


@pytest.mark.parametrize(
    ("actions", "changes", "message"),
    [
        (["p1 cbr 5"], STRADDLE, "may only fold, call 3 or raise to 8-100"),
        (["p1 cbr 10", "p2 cbr 15"], STRADDLE, "raise to 16-100"),
        (["p3 cbr 10", "p1 cbr 17"], {}, "raise to 18-100"),
        (["p3 cbr 10", "p1 cbr 10"], {}, "raise to 18-100"),
        ([*LIMPS, BOARD[0], "p1 cbr 1"], {}, "check or raise to 2-98"),
        (["p3 cbr 3"], FIXED, "raise to 4$"),
        (["p3 cbr 0"], {}, "may only"),
        (["p3 cbr 2.5"], {}, r"call 2.0 or raise to 4.0-30.0$"),
        (["p3 cbr 3"], {"starting_stacks": "[inf, inf, inf]"}, "raise to at least 4$"),
        (["p3 cbr 31"], {}, "p3 has only 30 to bet"),
        (["p3 cbr 1,000"], {}, "must be a number"),
        (["p3 cbr 4.123456789"], {}, "more than 8 decimal places"),
        (["p2 f"], STRADDLE, "it is p1's turn"),
        ([*LIMPS, "d db 2c", "p1 cc"], {}, "expected 3 cards for the flop"),
        ([*LIMPS, "d db 2c", "d db 2c"], {}, "duplicate card 2c"),
        ([*LIMPS, "d db 2c3c4c5c"], {}, "expected 3 cards"),
        (["d dh p1 2c"], {}, "already has cards"),
    ],
)
def test_what_no_house_allows_raises(actions, changes, message):
    with pytest.raises(FormatError, match=message):
        replay(HIDDEN + actions, **changes)


def test_a_hand_by_the_usual_rules_has_no_notes():
    assert replay([*DEALT, "p3 f", "p1 cbr 100", "p2 cc", *BOARD]).notes == ()


@pytest.mark.parametrize(
    ("shows", "winnings", "stacks"),
    [
        (["p1 sm ????", "p2 sm ????", "p3 sm ????"], None, None),
        (["p1 sm -", "p2 sm As??", "p3 sm"], None, None),
        (["p1 sm ????", "p3 sm"], None, None),
        (["p1 sm ????", "p2 sm ????", "p3 sm AsAd"], None, None),
        (["p1 sm ????", "p2 sm ????", "p3 sm ????"], [0, 0, 0], None),
        (["p1 sm ????", "p2 sm", "p3 sm"], None, (230, 0, 0)),
        (["p1 sm ????", "p2 sm", "p3 sm AsAd"], None, (140, 0, 90)),
        (["p1 sm ????", "p2 sm KsKd", "p3 sm ????"], None, (0, 230, 0)),
        (["p1 sm ????", "p2 sm KsKd", "p1 sm AsAd", "p3 sm"], None, (230, 0, 0)),
        (["p1 sm ????", "p2 sm KsKd", "p3 sm ????"], [0, 140, 90], (0, 140, 90)),
        (["p1 sm ????", "p2 sm KsKd", "p3 sm ????"], [0, 225, 0], (0, 225, 0)),
        ([], [70, 70, 90], (70, 70, 90)),
        ([], [0, 227.25, 0], (0, Decimal("227.25"), 0)),
    ],
)
def test_no_winner_is_guessed(shows, winnings, stacks):
    recorded = {} if winnings is None else {"winnings": winnings}
    result = history([*HIDDEN, *ALL_IN, *BOARD, *shows], **recorded).replay(strict=True)
    assert result.finished == (stacks is not None)
    assert result.stacks == (stacks or (0, 0, 0))


@pytest.mark.parametrize("winnings", [[231, 0, 0], [0, 0, 91], [0, 9, 0], [130, -100, -30], [230]])
def test_winnings_that_cannot_be_true_are_refused(winnings):
    with pytest.raises(FormatError, match=r"line 7: .*(winnings|cannot win)"):
        replay([*HIDDEN, *ALL_IN, *BOARD, "p2 sm"], winnings=winnings)


ACES_WIN = [*DEALT, "p3 f", "p1 cbr 100", "p2 cc", *BOARD]
ACES_SPLIT = [action.replace("KsKd", "AhAc") for action in ACES_WIN]
UNSEEN = [*HIDDEN, *ACES_WIN[3:]]


@pytest.mark.parametrize(
    ("actions", "recorded", "nets", "rake"),
    [
        (ACES_WIN, {"winnings": [190, 0, 0]}, (90, -100, 0), 10),
        (ACES_WIN, {"winnings": [197.5, 0, 0]}, (97.5, -100, 0), 2.5),
        (ACES_WIN, {"winnings": [0, 0, 0]}, (100, -100, 0), 0),
        (ACES_WIN, {"finishing_stacks": [199, 0, 30]}, (99, -100, 0), 1),
        (ACES_WIN, {"winnings": [190, 0, 0], "finishing_stacks": [190, 0, 30]}, (90, -100, 0), 10),
        (ACES_SPLIT, {"winnings": [95, 95, 0]}, (-5, -5, 0), 10),
        (UNSEEN, {"winnings": [0, 190, 0]}, (-100, 90, 0), 10),
        (UNSEEN, {"finishing_stacks": [0, 190, 30]}, (-100, 90, 0), 10),
        ([*DEALT, "p3 cbr 20", "p1 f", "p2 f"], {"winnings": [0, 0, 4]}, (-1, -2, 2), 1),
    ],
)
def test_a_recorded_result_is_after_rake(actions, recorded, nets, rake):
    result = history(actions, **recorded).replay(strict=True)
    assert (result.nets, result.rake, result.finished) == (nets, rake, True)


@pytest.mark.parametrize(
    ("actions", "recorded"),
    [
        (ACES_WIN, {"winnings": [0, 190, 0]}),
        (ACES_WIN, {"winnings": [201, 0, 0]}),
        (ACES_SPLIT, {"winnings": [100, 0, 0]}),
        (ACES_WIN, {"finishing_stacks": [0, 200, 30]}),
        (ACES_WIN, {"finishing_stacks": [200, 0, 25]}),
        (ACES_WIN, {"winnings": [190, 0, 0], "finishing_stacks": [180, 0, 30]}),
    ],
)
def test_a_recorded_result_that_the_play_contradicts_is_refused(actions, recorded):
    with pytest.raises(FormatError, match="does not add up"):
        replay(actions, **recorded)


@pytest.mark.parametrize("net", [-10, -5])
def test_the_finishing_stacks_say_whether_a_short_blind_was_called_in_full(net):
    actions = ["d dh p1 KsKd", "d dh p2 QsQd", "d dh p3 AsAd", "p3 cc", "p1 cc"]
    checks = [step for street in BOARD for step in (street, "p1 cc", "p3 cc")]
    stakes = {"blinds_or_straddles": [5, 10, 0], "min_bet": 10, "starting_stacks": [90, 3, 90]}
    stacks = [90 + net, 0, 93 - net]
    assert replay(actions + checks, **stakes, finishing_stacks=stacks).nets == (net, -3, 3 - net)


@pytest.mark.parametrize(
    "actions",
    [
        ["p3 f", "p1 cbr 6", "p2 f"],
        ["p3 f", "p1 cc", "p2 cc", *(step for db in BOARD for step in (db, "p1 cc", "p2 cc"))],
    ],
    ids=["a fold", "a showdown"],
)
def test_a_trimmed_ante_comes_back_before_the_deal(actions):
    trimmed = history(DEALT + actions, antes=[0, 2, 0], ante_trimming_status="true")
    assert trimmed.replay(strict=True).nets == (2, -2, 0)
    assert replay(DEALT + actions, antes=[0, 2, 0]).nets == (4, -4, 0)
    with pytest.raises(FormatError, match="ante_trimming_status = false"):
        replay(DEALT + actions, antes=[2, 2, 0], ante_trimming_status="true")


@pytest.mark.parametrize("flop", ["??????", "2c????", "2c7d?h", "2c7dQ?"])
@pytest.mark.parametrize(
    ("ending", "changes", "stacks"),
    [
        (["p1 sm -", "p2 sm -"], {}, (0, 0, 30)),
        (["p1 sm", "p2 sm -"], {}, (0, 200, 30)),
        ([], {"winnings": [0, 200, 0]}, (0, 200, 30)),
    ],
)
def test_an_unknown_board_decides_no_showdown(flop, ending, changes, stacks):
    actions = [*DEALT, "p3 f", "p1 cbr 100", "p2 cc", f"d db {flop}", *BOARD[1:], *ending]
    assert replay(actions, **changes).stacks == stacks


def test_betting_goes_on_over_an_unknown_board():
    checks = ["p1 cc", "p2 cc", "p3 cc"]
    streets = ["d db ??????", *checks, "d db 4h", *checks, "d db ??", "p1 cbr 5", "p2 f", "p3 f"]
    assert replay([*HIDDEN, *LIMPS, *streets]).nets == (4, -2, -2)


@pytest.mark.parametrize(
    "board", [["2c", "7d", "9h", "3s", "4h"], ["2c7d", "9h", "3s4h"], ["2c7d9h3s4h"]]
)
def test_cards_may_be_dealt_in_any_portions(board):
    holes = ["p1 As", "p2 Ks", "p3 ??", "p1 Ad", "p2 Kd", "p3 ??"]
    betting = ["p3 f", "p1 cbr 100", "p2 cc"]
    in_parts = [*(f"d dh {hole}" for hole in holes), *betting, *(f"d db {part}" for part in board)]
    assert replay(in_parts) == replay([*DEALT, *betting, *BOARD])


@pytest.mark.parametrize("after", [[], ["p3 f"]])
def test_a_missing_hole_card_is_named(after):
    with pytest.raises(FormatError, match="expected 2 cards for p2, who has 1"):
        replay(["d dh p1 AsAd", "d dh p2 Ks", "d dh p3 ????", *after])


def test_a_hand_that_stays_unknown_is_not_told_as_a_muck():
    events = replay([*HIDDEN, *ALL_IN, *BOARD, "p1 sm ????", "p2 sm"]).events
    assert [event for event in events if isinstance(event, poker.Showed)] == [
        poker.Showed(1, Cards())
    ]


def test_heads_up_the_smaller_blind_acts_first():
    hand = history([*HIDDEN[:2], "p1 f"], **HEADS_UP | {"blinds_or_straddles": [10, 5]})
    assert hand.replay(strict=True).nets == (-5, 5)


def test_nets_are_known_when_stacks_are_not():
    actions = [*HIDDEN, "p3 cbr 6.5", "p1 cc", "p2 f", BOARD[0], "p1 cbr 9", "p3 f"]
    result = replay(actions, starting_stacks="[inf, 40, inf]")
    assert result.nets == (Decimal("8.5"), -2, Decimal("-6.5"))


@settings(max_examples=60)
@given(st.lists(st.integers(20, 10**6), min_size=1, max_size=6))
def test_sums_of_floats_read_as_the_cents_that_were_meant(cents):
    noisy = sum(part / 100 for part in cents)
    meant = Decimal(sum(cents)) / 100
    hand = history(
        [*HIDDEN, f"p3 cbr {noisy}", "p1 f", "p2 f"],
        blinds_or_straddles=[0.15 - 0.1, 0.1, 0],
        min_bet=0.3 - 0.2,
        starting_stacks=[5, 5, noisy],
    )
    assert hand.starting_stacks[2] == meant
    assert hand.replay().stacks == (Decimal("4.95"), Decimal("4.9"), meant + Decimal("0.15"))


@pytest.mark.parametrize("amount", ["1E+1", "1e1", "10.", "10.000000000000"])
def test_the_spellings_of_an_amount(amount):
    assert replay([*HIDDEN, f"p3 cbr {amount}"]).nets == (-1, -2, -10)


def test_the_callers_decimal_precision_changes_nothing():
    with decimal.localcontext(prec=3):
        result = replay([*HIDDEN, "p3 f", "p1 f"], starting_stacks=[1234.56, 50, 50])
    assert result.stacks[0] == Decimal("1233.56")


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize(
    "stakes", [{"ante": 3}, {"big_blind_ante": 3}, {"blinds": (0, 0), "ante": 1}, {}]
)
def test_a_replay_has_the_stakes_of_the_table(seats, stakes):
    table = table_after([20] * seats, "all in" + ", c" * (seats - 1), **stakes)
    assert str(table.history().replay().rules) == str(table.rules)


@pytest.mark.parametrize(("blinds", "straddles"), [([1, 2, 4], (4,)), ([1, 2, 2], ())])
def test_a_replay_has_the_straddles(blinds, straddles):
    assert replay(HIDDEN, blinds_or_straddles=blinds).rules.straddles == straddles


@pytest.mark.parametrize(
    "rules", [{}, {"limit": "fixed-limit", "blinds": (5 * 10**14, 10**15)}], ids=["NT", "FT"]
)
def test_the_largest_stacks_are_written_and_read_back(rules):
    table = table_after([10**15] * 2, "all in", ["AsAd", "KsKd"], "2c7d9h3s4h", **rules)
    if table.turn is not None:
        table.play("call")
    (hand,) = poker.parse_phh(table.history().to_phh())
    assert hand.finishing_stacks == (2 * 10**15, 0)
    assert hand.replay().stacks == (2 * 10**15, 0)


TWO_HANDS = f"""\
# Friday
[first]
{phh([*HIDDEN, "p3 f", "p1 f"])}
[second]
variant = 'NT'
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [50, 50]
actions = [  # It's "heads-up"
    'd dh p1 ????', "d dh p2 ???? # Bob's",
    # 'p2 f',
    'p2 cc',
    'p1 cbr 8',
]
"""


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("p1 cbr 8", "p2 cbr 8", 20),
        ("'p2 cc'", "'p1 cc'", 19),
        ("d dh p2 ???? #", "d dh p2 Xx #", 17),
        ("[50, 50]", "[50, -50]", 15),
        ("[50, 50]", "[50 50]", 15),
        ("antes = [0, 0]\n", "\n", None),
    ],
)
def test_a_fault_has_its_line(tmp_path, old, new, line):
    text = TWO_HANDS.replace(old, new)
    path = tmp_path / "hands.phhs"
    path.write_text(text)
    for hands, named in (poker.parse_phh(text), None), (poker.read_phh(path), str(path)):
        with pytest.raises(FormatError, match="hand 'second'") as caught:
            pickle.loads(pickle.dumps(hands[1])).replay()
        assert caught.value.line == line
        assert caught.value.path == named


def test_a_file_with_no_readable_hand_has_the_line(tmp_path):
    (tmp_path / "hand.phh").write_text(phh(HIDDEN, min_bet="two"))
    with pytest.raises(FormatError) as caught:
        poker.read_phh(tmp_path / "hand.phh")
    assert caught.value.line == 4


def test_a_copy_with_other_fields_claims_no_line():
    hand = history(HIDDEN)
    with pytest.raises(FormatError) as caught:
        attrs.evolve(hand, fields={**hand.fields, "min_bet": 0}).replay()
    assert caught.value.line is None


def test_a_hand_without_a_heading_does_not_hide_those_after_it():
    assert len(poker.parse_phh(phh(HIDDEN) + TWO_HANDS)) == 3


@pytest.mark.parametrize("histories", ["text", ["text"], None])
def test_only_histories_are_written(tmp_path, histories):
    with pytest.raises(ArgumentError, match="History"):
        poker.write_phh(tmp_path / "hands.phhs", histories)


@pytest.mark.parametrize("as_list", [False, True])
def test_a_file_has_the_form_that_its_suffix_names(tmp_path, as_list):
    pokerkit = pytest.importorskip("pokerkit")
    hand = history(ACES_WIN)
    for name in ("one.phh", "one.PHHS"):
        poker.write_phh(tmp_path / name, [hand] if as_list else hand)
    alone = pokerkit.HandHistory.loads((tmp_path / "one.phh").read_text())
    (among_many,) = pokerkit.HandHistory.loads_all((tmp_path / "one.PHHS").read_text())
    assert alone.actions == among_many.actions == ACES_WIN


@pytest.mark.parametrize("hands", [0, 2])
def test_a_phh_file_holds_one_hand(tmp_path, hands):
    with pytest.raises(ArgumentError, match=r"\.phhs"):
        poker.write_phh(tmp_path / "hands.phh", [history(ACES_WIN)] * hands)
    assert not list(tmp_path.iterdir())


WORDS = [*HIDDEN, *BOARD, "d db ??", "d dh p1 As"] + [
    f"p{player} {action}"
    for player in (1, 2, 3)
    for action in ("f", "cc", "cbr 5", "cbr 30", "cbr 100", "sm", "sm -", "sm ????", "sm QsQd")
]


@given_some(
    15, 200, st.randoms(use_true_random=False), st.lists(st.integers(1, 40), min_size=3, max_size=3)
)
def test_any_actions_are_refused_clearly_or_keep_every_chip(chooser, stacks):
    actions = list(HIDDEN)
    result = replay(HIDDEN, starting_stacks=stacks)
    for _ in range(25):
        action = chooser.choice(WORDS)
        try:
            result = replay([*actions, action], starting_stacks=stacks)
        except FormatError:
            continue
        actions.append(action)
    assert min(result.stacks) >= 0
    assert (sum(result.nets) == 0) == result.finished
