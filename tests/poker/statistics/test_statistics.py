"""Each figure on a few small hands, with the working beside it."""

import math
import statistics
from itertools import combinations

import numpy as np
import pytest

from deckkit import ArgumentError, Cards, FormatError, packs, plot, poker
from tests.poker.histories.test_history import DEALT, phh
from tests.poker.histories.test_sites import RAKED
from tests.poker.play.test_table import table_after

SB, BB, BTN = "Seat 0", "Seat 1", "Seat 2"


def hand(actions, stacks=(100, 100, 100), board="2c7d9h3s4h"):
    return table_after(list(stacks), actions, ["AsAd", "KsKd", "QsQd"], board).history()


HANDS = [
    # The button opens, the small blind three-bets, bets the flop and takes it: +21, -2, -19.
    hand("6, 19, f, c, 10, f"),
    # The button opens, the big blind calls, and they check it down: -1, +7, -6.
    hand("6, f, c" + ", c" * 6),
    # A walk: -1, +1, 0.
    hand("f, f"),
    # The button opens and both call. The small blind leads, so no one can continue: +12, -6, -6.
    hand("6, c, c, 10, f, f"),
]
NETS = {SB: [21, -1, -1, 12], BB: [-2, 7, 1, -6], BTN: [-19, -6, 0, -6]}


def row_of(table, key):
    index = next(iter(table.values())).tolist().index(key)
    return {name: column[index].item() for name, column in table.items()}


@pytest.mark.parametrize(
    ("figure", "shares"),
    [
        ("hands", [4, 4, 4]),
        ("vpip", [2 / 4, 2 / 3, 3 / 4]),
        ("pfr", [1 / 4, 0, 3 / 4]),
        ("three_bet", [1 / 3, 0 / 2, math.nan]),
        ("continuation_bet", [1 / 1, math.nan, 0 / 1]),
        ("went_to_showdown", [0 / 2, 1 / 2, 1 / 3]),
        ("won_at_showdown", [math.nan, 1 / 1, 0 / 1]),
        ("won", [31, 0, -31]),
        ("steal", [0 / 1, math.nan, 3 / 4]),
        ("steal_chances", [1, 0, 4]),
        ("fold_to_three_bet", [math.nan, math.nan, 0 / 1]),
        ("four_bet", [math.nan, 0 / 1, 0 / 1]),
        ("fold_to_continuation_bet", [math.nan, math.nan, 1 / 1]),
        ("aggression", [2 / 2, 0 / 1, 0 / 2]),
        ("aggression_chances", [2, 1, 2]),
        ("aggression_factor", [math.inf, math.nan, math.nan]),
    ],
)
def test_habits(figure, shares):
    np.testing.assert_allclose(poker.player_stats(HANDS)[figure], shares)


@pytest.mark.parametrize(
    ("actions", "stacks", "shares"),
    [
        ("f, f", (100, 100, 100), [math.nan] * 3),  # A walk.
        ("all in, f, c", (100, 100, 20), [1, math.nan, math.nan]),  # No one can call a raise.
        ("50, f, c", (100, 20, 100), [1, math.nan, math.nan]),  # A call takes all that they have.
        ("6, f, c" + ", c" * 6, (100, 100, 100), [1, 0, 0]),
        ("6, f", (100, 2, 100), [math.nan] * 3),  # The blind has put them all in.
    ],
)
def test_a_chance_counts_only_if_the_big_blind_could_take_it(actions, stacks, shares):
    row = row_of(poker.player_stats(hand(actions, stacks)), BB)
    np.testing.assert_equal([row["vpip"], row["pfr"], row["three_bet"]], shares)


@pytest.mark.parametrize(
    ("actions", "figure", "shares"),
    [
        ("6, 19, f, f", "fold_to_three_bet", [math.nan, math.nan, 1]),
        ("6, 19, 50, f, f", "fold_to_three_bet", [math.nan] * 3),  # It was a 4-bet by then.
        ("6, 19, 50, f, f", "four_bet", [math.nan, 1, math.nan]),
        ("c, 8, f, f", "steal", [math.nan, math.nan, 0]),  # A limp leaves nothing to steal.
        ("f, 6, f", "steal", [1, math.nan, 0]),
        ("6, c, c, c, c, 10, f, c" + ", c" * 4, "fold_to_continuation_bet", [1, 0, math.nan]),
        ("6, c, c, c, c, 10, 30, f, f", "fold_to_continuation_bet", [0, math.nan, math.nan]),
        ("6, f, c, c, 10, 30, c, 9, c, c, c", "aggression", [math.nan, 1, 1 / 3]),
        ("6, f, c, c, 10, 30, c, 9, c, c, c", "aggression_factor", [math.nan, math.inf, 1 / 2]),
    ],
)
def test_the_chances_of_later_habits(actions, figure, shares):
    np.testing.assert_allclose(poker.player_stats(hand(actions))[figure], shares)


@pytest.mark.parametrize("name", NETS)
def test_winnings_and_their_error(name):
    row = row_of(poker.player_stats(HANDS), name)
    big_blinds = [net / 2 for net in NETS[name]]
    assert row["bb_per_100"] == pytest.approx(100 * statistics.mean(big_blinds))
    assert row["bb_per_100_stderr"] == pytest.approx(100 * statistics.stdev(big_blinds) / 2)
    assert row["adjusted_bb_per_100"] == row["bb_per_100"]
    assert poker.hand_results(HANDS, player=name)["net"].tolist() == NETS[name]


def test_by_position():
    table = poker.player_stats(HANDS, by="position")
    assert table["position"].tolist() == ["BTN", "SB", "BB"]
    assert table["vpip"].tolist() == [3 / 4, 2 / 4, 2 / 3]
    assert poker.player_stats(HANDS, by="position", player=BB)["position"].tolist() == ["BB"]


@pytest.mark.parametrize(
    "positions",
    ["BTN BB", "CO BTN SB BB", "UTG HJ CO BTN SB BB", "UTG UTG+1 UTG+2 LJ HJ CO BTN SB BB"],
)
def test_positions_in_order_of_play(positions):
    players = len(positions.split())
    history = table_after([9] * players, "c," * 4 * players).history()
    assert poker.action_table(history)["position"][:players].tolist() == positions.split()


def test_all_in_luck_is_taken_out_of_each_pot():
    flop = Cards("2c7d9h")
    holes = [Cards("AsAd"), Cards("KsKd"), Cards("QsQd")]
    history = hand("c, c, c, 18, 48, c", stacks=(20, 50, 90), board="2c7d9hQh4h")
    unseen = packs.STANDARD - flop - holes[0] - holes[1] - holes[2]
    expected = [-20.0, -50.0, -50.0]
    for rest in combinations(unseen, 2):
        strengths = [poker.strength(hole + flop + Cards(rest)) for hole in holes]
        for chips, seats in ((60, [0, 1, 2]), (60, [1, 2])):
            best = max(strengths[seat] for seat in seats)
            winners = [seat for seat in seats if strengths[seat] == best]
            for seat in winners:
                expected[seat] += chips / len(winners) / math.comb(len(unseen), 2)
    results = poker.hand_results(history)
    assert results["net"].tolist() == [-20, -50, 70]
    assert results["adjusted_net"] == pytest.approx(expected)
    assert poker.player_stats(history)["adjusted_bb_per_100"] == pytest.approx(
        [50 * chips for chips in expected]
    )


def test_an_all_in_on_the_river_has_no_luck():
    results = poker.hand_results(hand("f" + ", c" * 6 + ", all in, c"))
    assert results["adjusted_net"].tolist() == results["net"].tolist() == [100, -100, 0]


def test_the_action_table():
    table = poker.action_table(HANDS[0])
    columns = ["player", "street", "action", "amount", "to_call", "pot", "stack", "cards", "board"]
    assert list(zip(*(table[name].tolist() for name in columns), strict=True)) == [
        (BTN, "preflop", "raise", 6, 2, 3, 100, "Qs Qd", ""),
        (SB, "preflop", "raise", 18, 5, 9, 99, "As Ad", ""),
        (BB, "preflop", "fold", 0, 17, 27, 98, "Ks Kd", ""),
        (BTN, "preflop", "call", 13, 13, 27, 94, "Qs Qd", ""),
        (SB, "flop", "bet", 10, 0, 40, 81, "As Ad", "2c 7d 9h"),
        (BTN, "flop", "fold", 0, 10, 50, 81, "Qs Qd", "2c 7d 9h"),
    ]


@pytest.mark.parametrize("tabulate", [poker.action_table, poker.player_stats, poker.hand_results])
def test_a_hand_is_left_out_only_on_request(tabulate):
    hands = [*HANDS, *poker.parse_phh(phh([*DEALT, "p1 f"])), *poker.parse_phh(phh(DEALT))]
    with pytest.raises(FormatError, match=r"p3's turn.*on_error="):
        tabulate(hands)
    faults = []
    np.testing.assert_equal(tabulate(hands, on_error=faults.append), tabulate(HANDS))
    assert len(faults) == 2
    assert "does not say how it ended" in str(faults[1])


def test_a_file_is_left_out_only_on_request(tmp_path):
    (tmp_path / "hands.txt").write_text(RAKED, "utf-8")
    (tmp_path / "more.xml").write_text("<hands/>", "utf-8")
    with pytest.raises(FormatError, match=r"more\.xml: it is not read.*on_error="):
        poker.player_stats(poker.read_hands(tmp_path), player="Ada")


def test_a_broken_hand_of_other_players_is_no_part_of_ones_own():
    others = poker.parse_phh(phh([*DEALT, "p1 f"], players=["Ada", "Bob", "Cy"]))
    assert poker.player_stats(HANDS + others, player=SB)["hands"].tolist() == [4]


@pytest.mark.parametrize("unknown", ["", " ", "Anonymous"])
def test_unknown_players_are_not_one_person(unknown):
    hands = poker.parse_phh(phh([*DEALT, "p3 f", "p1 f"], players=[unknown, unknown, "Cy"]))
    assert poker.player_stats(hands)["player"].tolist() == ["Cy"]
    assert poker.hand_results(hands)["player"].tolist() == ["", "", "Cy"]
    with pytest.raises(ArgumentError, match="no hand of"):
        poker.hand_results(hands, player=unknown)


def test_hands_without_names_have_figures_only_by_position():
    hands = poker.parse_phh(phh([*DEALT, "p3 f", "p1 f"]))
    assert poker.player_stats(hands, by="position")["bb_per_100"].tolist() == [0, -50, 50]
    with pytest.raises(ArgumentError, match="by='position'"):
        poker.player_stats(hands)


@pytest.mark.parametrize("tabulate", [poker.action_table, poker.player_stats, poker.hand_results])
def test_no_hands_give_empty_columns_and_a_path_is_refused(tabulate):
    assert tabulate([])["player"].shape == (0,)
    with pytest.raises(ArgumentError, match="read_hands"):
        tabulate("hands.txt")


@pytest.mark.parametrize(("money", "unit"), [(False, 2), (True, 1)])
def test_the_plot_has_the_usual_four_lines(money, unit):
    figure = pytest.importorskip("matplotlib.figure").Figure()
    axes = plot.winnings(poker.hand_results(HANDS, player=BB), money=money, ax=figure.subplots())
    lines = [line for line in axes.get_lines() if line.get_label()[0] != "_"]
    assert {line.get_label(): list(unit * line.get_ydata()) for line in lines} == {
        "won": [0, -2, 5, 6, 0],
        "all-in adjusted": [0, -2, 5, 6, 0],
        "showdown": [0, 0, 7, 7, 7],
        "non-showdown": [0, -2, -2, -1, -7],
    }


@pytest.mark.parametrize("tabulate", [poker.player_stats, poker.hand_results])
def test_a_player_who_is_in_no_hand_is_refused(tabulate):
    with pytest.raises(ArgumentError, match="no hand of 'seat 0'"):
        tabulate(HANDS, player="seat 0")
