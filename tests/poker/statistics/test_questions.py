"""Filters, groups and workers, against pandas on the plain table of results."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from deckkit import ArgumentError, plot, poker
from deckkit.poker._statistics import reading
from deckkit.poker._statistics.habits import HABITS
from tests.poker.histories.site_writer import random_hand
from tests.poker.histories.test_sites import CASES, RAKED


def varied_hand(number):
    game = "Omaha Pot Limit" if number % 7 == 0 else "Hold'em No Limit"
    text, _ = random_hand(number, game, room=["PokerStars", "Winamax", "WPN"][number % 3])
    text = text.replace("2024/03/01", f"2024/{1 + number % 4:02}/{1 + number % 28:02}")
    return text.replace("$0.05/$0.10", "$0.10/$0.10") if number % 5 == 0 else text


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three files that overlap, and a hand that does not add up."""
    path = tmp_path_factory.mktemp("hands")
    for start in (1, 60, 120):
        text = "".join(map(varied_hand, range(start, start + 80)))
        (path / f"{start:03}.txt").write_text(
            text + RAKED.replace("$197", "$1") * (start == 60), "utf-8"
        )
    return path


@pytest.fixture(scope="module")
def hands(folder):
    return list(poker.find_hands(poker.read_hands(folder), on_error=lambda fault: None))


@pytest.fixture(scope="module")
def frame(hands):
    return pd.DataFrame(poker.hand_results(hands))


@pytest.mark.parametrize(
    ("filters", "query"),
    [
        ({"since": "2024-02", "until": "2024-03"}, "'2024-02-01' <= time < '2024-04-01'"),
        ({"until": date(2024, 2, 10)}, "time < '2024-02-11'"),
        ({"since": datetime(2024, 2, 10, 20, 15, 1)}, "time >= '2024-02-11'"),
        ({"month": ["2024-01", "2024-04"]}, "time.dt.month in [1, 4]"),
        ({"site": "wpn", "until": "2024"}, "site == 'WPN'"),
        ({"currency": "eur"}, "site == 'Winamax'"),
        ({"game": "omaha"}, "game == 'pot-limit Omaha'"),
        ({"game": "No Limit Holdem", "kind": "cash"}, "game != 'pot-limit Omaha'"),
        ({"stake": "$0.05/$0.1"}, "stake == '0.05/0.10'"),
        ({"stake": 0.1, "player": "Bob"}, "player == 'Bob'"),
        ({"position": ["btn", "CO"]}, "position in ['BTN', 'CO']"),
        ({"cards": "22+"}, "cards.str.len() == 5 and cards.str[0] == cards.str[3]"),
        ({"did": "went_to_showdown", "player": None}, "showdown"),
    ],
    ids=str,
)
def test_a_filter_chooses_the_same_rows_for_every_table(hands, frame, filters, query):
    expected = frame.query(query, engine="python").reset_index(drop=True)
    assert 0 < len(expected) < len(frame)
    pd.testing.assert_frame_equal(pd.DataFrame(poker.hand_results(hands, **filters)), expected)
    assert poker.player_stats(hands, **filters)["hands"].sum() == len(expected)
    assert {hand.name for hand in poker.find_hands(hands, **filters)} == set(expected["hand"])
    actions = poker.action_table(hands, **filters)
    seats = set(zip(expected["hand"], expected["player"], strict=True))
    assert set() < set(zip(actions["hand"], actions["player"], strict=True)) <= seats


@pytest.mark.parametrize(
    "by", ["stake", "month", "site", ["player", "position"], ["month", "site"]]
)
def test_groups_have_the_sums_of_their_hands(hands, frame, by):
    keys = [*([by] if isinstance(by, str) else by), "game", "kind", "currency"]
    rows = frame.assign(month=frame.time.dt.strftime("%Y-%m"), bb=100 * frame.net / frame.big_blind)
    expected = rows.groupby(keys).agg(
        hands=("net", "size"),
        won=("net", "sum"),
        adjusted_won=("adjusted_net", "sum"),
        bb_per_100=("bb", "mean"),
        bb_per_100_stderr=("bb", "sem"),
    )
    stats = pd.DataFrame(poker.player_stats(hands, by=by)).set_index(keys).sort_index()
    pd.testing.assert_frame_equal(stats[expected.columns], expected, atol=1e-5)
    assert (stats.won == stats.won.round(2)).all()


@pytest.mark.parametrize("habit", [habit for habit in HABITS if habit != "aggression"])
def test_the_hands_behind_a_figure_make_that_figure(hands, habit):
    stats = poker.player_stats(hands, by="site", game="holdem", site="PokerStars")
    could, did, did_not = (
        len(poker.hand_results(hands, game="holdem", site="PokerStars", **{verb: habit})["net"])
        for verb in ("could", "did", "did_not")
    )
    assert could == did + did_not == stats[f"{habit}_chances"][0] > 0
    assert did / could == stats[habit][0]


def dask_executor():
    distributed = pytest.importorskip("distributed")
    return distributed.Client(processes=False, n_workers=1, dashboard_address=None)


@pytest.mark.parametrize("tabulate", [poker.player_stats, poker.hand_results, poker.action_table])
def test_workers_change_nothing(folder, hands, tabulate, monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK", 32)

    def outcome(**options):
        faults, copies = [], []
        histories = poker.read_hands(folder, on_duplicate=copies.append)
        table = tabulate(histories, on_error=faults.append, **options)
        assert next(histories, None) is None
        return (
            table,
            [(str(one), one.cause, one.line) for one in faults],
            [one.name for one in copies],
        )

    table, faults, copies = alone = outcome()
    assert (len(faults), len(copies)) == (1, 41)
    np.testing.assert_equal(outcome(workers=2), alone)
    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_equal(outcome(executor=pool), alone)
    pd.testing.assert_frame_equal(pd.DataFrame(tabulate(hands, workers=2)), pd.DataFrame(table))


@pytest.mark.slow
def test_a_dask_cluster_changes_nothing(folder):
    options = {"by": "site", "cards": "50%", "on_error": lambda fault: None}
    with dask_executor() as client:
        shared = poker.player_stats(
            poker.read_hands(folder), executor=client.get_executor(), **options
        )
    np.testing.assert_equal(shared, poker.player_stats(poker.read_hands(folder), **options))


def test_hands_that_were_already_taken_are_not_counted(folder):
    histories = poker.read_hands(folder)
    first = next(histories)
    rest = poker.hand_results(histories, on_error=lambda fault: None)
    assert (first.name in rest["hand"], len(set(rest["hand"]))) == (False, 198)


def test_memory_grows_only_by_a_fingerprint_a_hand(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_BLOCK", 50)
    text = RAKED.replace("#7", "#{}")

    def peak(count):
        (tmp_path / "hands").write_text("".join(map(text.format, range(count))))
        tracemalloc.start()
        try:
            assert poker.player_stats(poker.read_hands(tmp_path))["hands"][0] == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(1200) < peak(400) + 800 * 200


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"stakes": 1}, "did you mean 'stake'"),
        ({"since": "03/01/2024"}, "since must be"),
        ({"until": "2024-02-30"}, "until must be"),
        ({"since": "2025", "until": "2024"}, "later than"),
        ({"month": "2024"}, "month must be"),
        ({"game": "snap"}, "unknown game"),
        ({"kind": "ring"}, "unknown kind"),
        ({"stake": "NL10"}, "stake must be"),
        ({"position": "MP"}, "unknown position"),
        ({"did": "3bet"}, "unknown figure"),
        ({"site": []}, "is empty"),
        ({"by": "table"}, "by must be"),
        ({"workers": 0}, "workers must be"),
    ],
)
def test_a_question_that_is_not_understood_is_refused(filters, message):
    with pytest.raises(ArgumentError, match=message):
        poker.player_stats([], **filters)


def test_a_misspelt_site_and_hands_that_were_read_already_are_refused(folder):
    histories = poker.read_hands(folder)
    with pytest.raises(ArgumentError, match="only from 'PokerStars', 'WPN' and 'Winamax'"):
        poker.player_stats(histories, site="Stars", on_error=lambda fault: None)
    with pytest.raises(ArgumentError, match="read already"):
        poker.player_stats(histories)


def test_the_best_hand_wins_its_showdown_even_if_it_has_cashed_out(tmp_path):
    (tmp_path / "hands.txt").write_text(CASES["the winner cashed out"][0])
    assert poker.player_stats(poker.read_hands(tmp_path))["won_at_showdown"][:2].tolist() == [1, 0]


def test_two_currencies_are_not_drawn_as_one_sum_of_money(hands):
    with pytest.raises(ArgumentError, match="EUR and USD"):
        plot.winnings(poker.hand_results(hands, player="Ada"), money=True)
