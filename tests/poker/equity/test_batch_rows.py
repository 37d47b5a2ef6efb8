"""``equity_batch`` reads players and boards as people hold them, or names the row at fault."""

import numpy as np
import pytest

from deckkit import ArgumentError, CardError, Cards, parse_batch, poker

pd = pytest.importorskip("pandas")

HEROES = ["AhKh", "9c9d", "7s2d"]
VILLAINS = ["QsQc", "AsKs", "3c3d"]
BOARDS = ["2h 7h Jc", "2c 5d 9h 4s Js", "Ks Kd 4c 7c"]
EXPECTED = [
    poker.equity([hero, villain], board=board).equity
    for hero, villain, board in zip(HEROES, VILLAINS, BOARDS, strict=True)
]


@pytest.fixture
def frame():
    columns = {"hero": HEROES, "villain": VILLAINS, "board": BOARDS}
    return pd.DataFrame(columns, index=[10, 20, 30])


def assert_is_read(hands, board):
    np.testing.assert_allclose(poker.equity_batch(hands, board=board).equity, EXPECTED, atol=1e-12)


def test_lists_and_arrays():
    assert_is_read([HEROES, VILLAINS], BOARDS)
    assert_is_read([parse_batch(HEROES), np.array(VILLAINS)], np.array(BOARDS))
    assert_is_read(np.stack([parse_batch(HEROES), parse_batch(VILLAINS)], axis=1), BOARDS)
    assert_is_read([list(map(Cards, HEROES)), VILLAINS], list(map(Cards, BOARDS)))
    assert_is_read({"hero": HEROES, "villain": VILLAINS}, BOARDS)


def test_pandas(frame):
    assert_is_read([frame.hero, frame.villain], frame.board)
    assert_is_read(frame[["hero", "villain"]], frame.board.str.split())
    assert_is_read([frame.hero.astype("category"), frame.villain], frame.board.astype("string"))


def test_polars_and_pyarrow():
    columns = {"hero": HEROES, "villain": VILLAINS, "board": BOARDS}
    for table in (
        pytest.importorskip("polars").DataFrame(columns),
        pytest.importorskip("pyarrow").table(columns),
    ):
        assert_is_read([table["hero"], table["villain"]], table["board"])
        assert_is_read(table.select(["hero", "villain"]), table["board"])


def test_a_column_for_each_street():
    streets = pd.DataFrame(
        {
            "flop": ["2h 7h Jc", "2c 5d 9h", "Ks Kd 4c"],
            "turn": [None, "4s", "7c"],
            "river": [None, "Js", ""],
        }
    )
    assert_is_read([HEROES, VILLAINS], streets)
    with pytest.raises(CardError, match=r"^board: row .*an earlier column of the board is empty"):
        poker.equity_batch([HEROES, VILLAINS], board=streets[["river", "turn", "flop"]])


@pytest.mark.parametrize("blank", [None, "", np.nan, pd.NA])
def test_a_blank_cell_is_no_board(blank):
    boards = pd.Series([blank, "2h 7h Jc"])
    result = poker.equity_batch(["AhKh", "QsQc"], board=boards)
    assert result.equity[:, 0] == pytest.approx([0.46214457, 539 / 990])


def test_a_column_that_is_all_blank_is_before_the_flop():
    result = poker.equity_batch(["AhKh", "QsQc"], board=pd.Series([np.nan, np.nan]))
    assert result.equity[:, 0] == pytest.approx([0.46214457] * 2)


def test_no_rows():
    assert poker.equity_batch([[], "random"]).equity.shape == (0, 2)


def test_a_bad_row_is_named_with_its_label_and_column(frame):
    frame.loc[20, "villain"] = "9c8s"
    with pytest.raises(
        CardError, match=r"^row 1 \(index 20\): column 'villain': duplicate card 9c"
    ):
        poker.equity_batch([frame.hero, frame.villain], board=frame.board)


@pytest.mark.parametrize(
    ("villains", "options", "message"),
    [
        (["QsQc", "Zz9s", "3c3d"], {}, "player 1: row 1: cannot read 'Zz9s'"),
        (["QsQc", "9c8s", "3c3d"], {}, "player 1: row 1: duplicate card 9c"),
        (["QsQc", None, "3c3d"], {}, "player 1: row 1: a value is missing"),
        (["QsQc", "AK,QQ", "3c3d"], {}, "player 1: row 1: .*a column holds single hands"),
        (VILLAINS, {"board": ["", "", "3c 4c 5c"]}, "board: row 2: duplicate card 3c"),
        (VILLAINS, {"board": ["", "2c 3h 4c 5c 6c 7c", ""]}, "board: row 1.* 6"),
        (VILLAINS, {"dead": "3d"}, "player 1: row 2: duplicate card 3d"),
        (VILLAINS, {"ranking": poker.SHORT_DECK}, "player 0: row 2: 2d is not in this pack"),
        ("99", {"dead": "9s"}, "row 1: player 1 can hold no hand"),
    ],
)
def test_a_bad_row_is_named_before_any_work(villains, options, message):
    reports = []
    with pytest.raises(CardError, match=f"^{message}"):
        poker.equity_batch(
            [np.array(HEROES), villains], progress=lambda *done: reports.append(done), **options
        )
    assert not reports


def test_columns_must_line_up(frame):
    with pytest.raises(ArgumentError, match="player 1 has 2 rows, but player 0 has 3"):
        poker.equity_batch([HEROES, VILLAINS[:2]])
    with pytest.raises(ArgumentError, match="different indexes"):
        poker.equity_batch([frame.hero, frame.villain.iloc[::-1]])
    with pytest.raises(ArgumentError, match="dead= is the same for every row"):
        poker.equity_batch([frame.hero, frame.villain], dead=frame.board)


@pytest.mark.parametrize("inner", [list, tuple])
def test_lists_that_could_be_rows_or_players_are_refused(inner):
    rows = list(map(inner, zip(HEROES, VILLAINS, strict=True)))
    for hands, board in (rows, "2h 7h Jc"), (rows, None), (rows[:2], BOARDS[:2]), (rows, BOARDS):
        with pytest.raises(ArgumentError, match="a row or a player"):
            poker.equity_batch(hands, board=board)
    assert_is_read(np.array(rows), BOARDS)
    assert_is_read([inner(HEROES), inner(VILLAINS)], BOARDS)  # The boards fit only one way.
    assert poker.equity_batch([HEROES * 4, VILLAINS * 4], board="2h 7h Jc").equity.shape == (12, 2)
    with pytest.raises(ArgumentError, match="give rows of hands as a frame"):
        poker.equity_batch([("AhKh", "QsQc")] * 11)


def test_rows_of_a_frame_are_not_players(frame):
    deals = frame[["hero", "villain"]]
    with pytest.raises(ArgumentError, match="rows or the columns"):
        poker.equity_batch([row for _, row in deals.iterrows()])
    assert_is_read(deals.itertuples(index=False), BOARDS)


@pytest.mark.parametrize("holder", [list, np.array, pd.Series])
@pytest.mark.parametrize("parts", [["2h 7h Jc", "3s"], ["2h 7h Jc", "3s 4s"], ["2h", "7h", "Jc"]])
def test_the_parts_of_one_board_are_not_a_board_each(holder, parts):
    hands, expected = ["AhKh", "QsQc"], poker.equity(["AhKh", "QsQc"], board=parts).equity
    if holder is list and len(parts) == 3:  # A list of single cards is one board.
        assert poker.equity_batch(hands, board=parts).equity[0] == pytest.approx(expected)
        return
    with pytest.raises(ArgumentError, match="parts of one board"):
        poker.equity_batch(hands, board=holder(parts))
    assert len(poker.equity_batch(hands, board={"board": parts}).equity) == len(parts)


@pytest.mark.parametrize("holder", [list, pd.Series, lambda rows: np.array(rows, object)])
def test_a_row_may_list_its_streets(holder):
    streets = [["2h 7h Jc", None, None], ["2c 5d 9h", "4s", "Js"], ["Ks Kd 4c", "7c", ""]]
    assert_is_read([HEROES, VILLAINS], holder(streets))
    assert_is_read([HEROES, VILLAINS], holder([list(filter(None, row)) for row in streets]))


def test_streets_of_codes_may_stop_but_other_numbers_are_no_street():
    streets = pd.DataFrame([dict(enumerate(Cards(board).codes)) for board in BOARDS])
    streets = streets.add_prefix("board")
    assert_is_read([HEROES, VILLAINS], streets)
    with pytest.raises(CardError, match="column 'pot' may not be cards"):
        poker.equity_batch([HEROES, VILLAINS], board=streets.rename(columns={"board4": "pot"}))


def test_the_result_becomes_columns_of_a_frame(frame):
    result = poker.equity_batch([frame.hero, frame.villain], board=frame.board)
    frame = frame.assign(**result.columns(["hero", "villain"]))
    assert frame.equity_villain.tolist() == pytest.approx([row[1] for row in EXPECTED])
    assert list(result.columns())[:5] == ["equity_0", "win_0", "tie_0", "stderr_0", "equity_1"]
    with pytest.raises(ArgumentError, match="2 different names"):
        result.columns(["hero", "hero"])
