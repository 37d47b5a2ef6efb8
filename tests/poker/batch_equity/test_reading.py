"""``equity_batch`` reads players and boards as people hold them, or names the row at fault."""

import numpy as np
import pytest

from deckkit import ArgumentError, CardError, Cards, DeckkitWarning, parse_batch, poker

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
        (["QsQc", "AK,QQ", "3c3d"], {}, "player 1: row 1: a column holds single hands, not ranges"),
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
            [HEROES, villains], progress=lambda *done: reports.append(done), **options
        )
    assert not reports


def test_columns_must_line_up(frame):
    with pytest.raises(ArgumentError, match="player 1 has 2 rows, but player 0 has 3"):
        poker.equity_batch([HEROES, VILLAINS[:2]])
    with pytest.raises(ArgumentError, match="different indexes"):
        poker.equity_batch([frame.hero, frame.villain.iloc[::-1]])
    with pytest.raises(ArgumentError, match="dead= is the same for every row"):
        poker.equity_batch([frame.hero, frame.villain], dead=frame.board)


def test_zipped_rows_are_not_silently_read_as_players():
    with pytest.warns(DeckkitWarning, match="each tuple is read as one player's column"):
        poker.equity_batch(zip(HEROES, VILLAINS, strict=True), board="2h 7h Jc")
    with pytest.raises(ArgumentError, match="give rows of hands as a frame"):
        poker.equity_batch([("AhKh", "QsQc")] * 11)


def test_the_result_becomes_columns_of_a_frame(frame):
    result = poker.equity_batch([frame.hero, frame.villain], board=frame.board)
    frame = frame.assign(**result.columns(["hero", "villain"]))
    assert frame.equity_villain.tolist() == pytest.approx([row[1] for row in EXPECTED])
    assert list(result.columns())[:5] == ["equity_0", "win_0", "tie_0", "stderr_0", "equity_1"]
    with pytest.raises(ArgumentError, match="2 different names"):
        result.columns(["hero", "hero"])
