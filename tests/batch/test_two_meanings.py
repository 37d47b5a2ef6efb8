"""A batch that could mean two things is refused, and each meaning can be written."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    DeckkitError,
    count_batch,
    deal_batch,
    format_batch,
    parse_batch,
    poker,
    ranks,
)

FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
SERIES = [pd.Series, pl.Series, pa.array]
HEROES, VILLAINS = ["Ah Ad", "2c 7d"], ["Kh Kd", "Qs Qc"]
BOARD = "3c 8d 9h Js 4s"
WON = [[True, False], [False, True]]
CODES = deal_batch(3, 6, dead="2c 2d 2h", rng=1)
NUMBERED = {f"card{at}": CODES[:, at] for at in range(6)}
TABLES = {
    "pandas": lambda frame: frame,
    "polars": lambda frame: pl.DataFrame(frame.to_dict("list")),
    "pyarrow": lambda frame: pa.table(frame.to_dict("list")),
    "dict": lambda frame: frame.to_dict("list"),
    "records": lambda frame: frame.to_dict("records"),
    "record array": lambda frame: frame.to_records(index=False),
    "list of Series": lambda frame: [frame[name] for name in frame],
    "one record": lambda frame: frame.to_dict("records")[0],
    "one row": lambda frame: frame.iloc[0],
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize(
    "name", ["seat", "pot", "idx", "row_nr", "Unnamed: 0.1", "S1", "card_count", "n_board", "x"]
)
def test_numbers_under_another_name_are_not_cards(table, name):
    frame = pd.DataFrame({name: [0, 1, 2]} | NUMBERED)
    for call in poker.evaluate_batch, ranks:
        with pytest.raises(CardError, match=f"column '{name}' may not be cards.*to_numpy"):
            call(table(frame))
    assert (ranks(frame.to_numpy())[:, 1:] == CODES // 4).all()


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "pattern", ["c{}", "Card {}", "hero_card_{}", "hole{}", "flop{}", "{}", "column_{}"]
)
def test_numbers_whose_names_say_so_are_cards(frame, pattern):
    table = frame({pattern.format(at): CODES[:, at] for at in range(6)})
    assert (poker.evaluate_batch(table) == poker.evaluate_batch(CODES)).all()


def test_an_index_is_not_a_card(tmp_path):
    frame = pd.DataFrame(NUMBERED)
    frame.to_csv(tmp_path / "hands.csv")
    for table in (
        pd.read_csv(tmp_path / "hands.csv"),
        pl.read_csv(tmp_path / "hands.csv"),
        pa.Table.from_pandas(frame, preserve_index=True),
        frame.reset_index(),
        frame.itertuples(),
    ):
        with pytest.raises(CardError, match="may not be cards"):
            poker.evaluate_batch(table)
    for row in next(frame.itertuples()), frame.reset_index().iloc[0]:
        with pytest.raises(CardError, match="may not be cards"):
            poker.evaluate(row)
    expected = poker.evaluate_batch(CODES).tolist()
    assert poker.evaluate_batch(frame.itertuples(index=False)).tolist() == expected
    assert poker.strength(frame.iloc[0]) == expected[0]


@pytest.mark.parametrize(
    "table",
    [
        *TABLES.values(),
        pd.DataFrame.to_numpy,
        lambda frame: frame.to_numpy().tolist(),
        lambda frame: frame.to_numpy().tolist()[0],
        lambda frame: list(frame.itertuples(index=False, name=None)),
    ],
)
@pytest.mark.parametrize("name", ["hand_id", "card0"])
@pytest.mark.parametrize("place", [0, 5])
def test_numbers_never_mix_with_text(table, name, place):
    frame = pd.DataFrame([["As", "Ks", "Qs", "Js", "9d"]] * 2).add_prefix("card_")
    frame.insert(place, name, [3, 4])
    with pytest.raises(CardError, match=r"number|expected text"):
        poker.evaluate_batch(table(frame))


def test_a_row_with_a_number_among_its_text_is_no_hand_and_no_deal():
    frame = pd.DataFrame({"seat": [3], "hero": ["Ah Ad"], "board": ["Kh Kd 9c"]})
    for row in frame.iloc[0], frame.to_numpy()[0], tuple(frame.iloc[0]):
        for call in poker.evaluate, poker.strength, poker.winners:
            with pytest.raises(CardError, match="numbers"):
                call(row)
    assert poker.strength(frame.iloc[0, 1:]) == poker.strength("Ah Ad Kh Kd 9c")
    with pytest.raises(CardError, match="'stacks' holds numbers"):
        poker.winners_batch({"hero": HEROES, "stacks": [[20, 40], [30, 35]]}, board=BOARD)


def test_numbers_that_are_no_cards_are_not_counted_or_taken_for_duplicates():
    assert count_batch({"seat": [51], "hand": ["As Kd"]}).tolist() == [[-1, 2]]
    assert count_batch({"seat": [51], "c1": [51]}).tolist() == [[-1, 1]]


@pytest.mark.parametrize("inner", [list, np.array])
@pytest.mark.parametrize("call", [poker.winners_batch, poker.canonical])
def test_lists_that_could_be_rows_or_players_are_refused(inner, call):
    for rows, board in (2, BOARD), (2, [BOARD] * 2), (1, BOARD):
        with pytest.raises(ArgumentError, match="a row or a player"):
            call([inner(HEROES[:rows]), inner(VILLAINS[:rows])], board=board)


def test_rows_and_players_can_each_be_written():
    rows = list(zip(HEROES, VILLAINS, strict=True))
    for table in rows, np.array(rows), {"hero": HEROES, "villain": VILLAINS}:
        assert poker.winners_batch(table, board=BOARD).tolist() == WON
    assert poker.winners_batch([list(rows[0])], board=BOARD).tolist() == WON[:1]
    assert poker.winners_batch([*map(list, rows)] * 6, board=BOARD).tolist() == WON * 6


@given(st.integers(1, 12), st.integers(2, 10), st.booleans(), st.sampled_from([list, np.array]))
def test_a_list_of_players_is_never_taken_for_rows(deals, seats, has_own_boards, inner):
    dealt = deal_batch(deals, 5 + 2 * seats, dead=BOARD, rng=deals)
    hands = format_batch(dealt[:, 5:].reshape(deals, seats, 2))
    board = dealt[:, :5] if has_own_boards else BOARD
    with pytest.raises(DeckkitError):
        poker.winners_batch(list(map(inner, hands.T.tolist())), board=board)
    if has_own_boards and deals != seats:  # Then only rows fit.
        won = poker.winners_batch(list(map(inner, hands.tolist())), board=board)
        assert (won == poker.winners_batch(hands, board=board)).all()


def test_ranking_each_hand_is_refused_only_where_the_way_round_matters():
    strengths = poker.evaluate_batch([HEROES, VILLAINS], board=BOARD)
    assert strengths[1, 0] == poker.strength(VILLAINS[0], BOARD)
    with pytest.raises(ArgumentError, match="a row or a player"):
        poker.evaluate_batch([HEROES, VILLAINS], board=[BOARD, "3d 8c 9s Jh 4h"])


def test_series_that_could_be_rows_are_refused():
    deals = pd.DataFrame({"hero": HEROES, "villain": VILLAINS, "board": BOARD}, index=["x", "y"])
    players = deals[["hero", "villain"]]
    for series in (
        [row for _, row in players.iterrows()],
        [row for _, row in players.reset_index(drop=True).iterrows()],
        [row for _, row in pd.DataFrame(CODES).iterrows()],
        list(pl.Series(CODES)),
    ):
        with pytest.raises(ArgumentError, match="rows or the columns"):
            poker.evaluate_batch(series, board="2c 2d 2h")
    # An index that the boards share is that of the rows.
    assert poker.winners_batch([deals.hero, deals.villain], board=deals.board).tolist() == WON
    with pytest.raises(ArgumentError, match="players or rows"):
        poker.winners_batch([players, players], board=BOARD)


@pytest.mark.parametrize("series", SERIES)
@pytest.mark.parametrize("call", [poker.evaluate_batch, poker.canonical])
def test_a_column_of_codes_is_no_board(series, call):
    with pytest.raises(ArgumentError, match="one board or a card for each row"):
        call(CODES[:, :5], board=series(CODES[:, 5]))
    with pytest.raises(ArgumentError, match="one board or a card for each row"):
        poker.equity_batch(["2c 2d", "random"], board=series(CODES[0, :3]))
    by_row = poker.evaluate_batch(CODES[:, :5], board={"river": series(CODES[:, 5])})
    assert (by_row == poker.evaluate_batch(CODES)).all()


def test_a_column_of_codes_is_no_player():
    with pytest.raises(CardError, match="one hand or a card for each row"):
        poker.equity_batch([pd.Series(HEROES), pd.Series([1, 2], name="seat")], board=BOARD)


@pytest.mark.parametrize("board", [pd.Series, np.array, list])
def test_several_boards_are_not_one(board):
    flops = board(["3c 8d 9h", "3d 7c 7s"])
    with pytest.raises(DeckkitError, match=r"evaluate_batch|look like 2"):
        poker.evaluate("Ah Ad", board=flops)
    for call in poker.winners, poker.equity, poker.outs:
        with pytest.raises(DeckkitError, match=r"winners_batch|look like 2"):
            call(["Ah Ad", "Kh Kd"], board=flops)
    streets = board(["3c 8d 9h", "Js", "4s"])
    assert poker.strength("Ah Ad", streets) == poker.strength("Ah Ad", BOARD)


def test_a_table_of_boards_is_joined_whatever_its_columns():
    flops = pd.DataFrame({"flop": ["3c 8d 9h", "3d 7c 7s"]})
    expected = [poker.strength(*deal) for deal in zip(HEROES, flops.flop, strict=True)]
    for board in flops, flops.to_numpy().tolist():
        assert poker.evaluate_batch(HEROES, board=board).tolist() == expected
    with pytest.raises(CardError, match="at most 5 cards, not 6"):
        poker.evaluate_batch(HEROES, board=flops.assign(second="Tc Td Th"))
    assert poker.evaluate_batch(CODES, board=pd.DataFrame(NUMBERED)[[]]).shape == (3,)


@pytest.mark.parametrize("holder", [list, tuple, iter, np.array, *SERIES])
def test_several_hands_are_not_one(holder):
    hands = ["AhKh", "QhJh", "Th2c"]
    with pytest.raises(CardError, match="look like 3 hands"):
        poker.evaluate(holder(hands))
    assert poker.strength(Cards(holder(hands))) == poker.strength(holder(["AhKh", "QhJhTh"]))


def test_the_keys_of_a_dict_are_not_its_cards():
    hands = {"AD": "Ah Kh Qh Jh Th", "KC": "2c 3c 4c 5c 7d"}
    for call in poker.evaluate, poker.evaluate_batch, ranks:
        with pytest.raises(ArgumentError, match=r"\.values\(\)"):
            call(hands)


@pytest.mark.parametrize("call", [parse_batch, ranks])
def test_bytes_that_are_not_text_are_named(call):
    with pytest.raises(CardError, match=r"row 1: .*not UTF-8"):
        call([b"As Kd", b"Qh\xa0Qd"])
    assert count_batch([b"As Kd", b"Qh\xa0Qd"]).tolist() == [2, -1]
