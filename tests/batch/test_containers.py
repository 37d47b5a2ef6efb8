"""One rule for rows, players and cards, whatever holds the batch."""

import pickle
from itertools import count, cycle, repeat

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import example
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    Deck,
    DeckkitError,
    count_batch,
    deal_batch,
    encode,
    format_batch,
    parse_batch,
    poker,
    ranks,
    suits,
)
from deckkit import blackjack as bj
from tests.batch.containers import CELLS, HOLDERS
from tests.sampling import given_some

FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
SERIES = [pd.Series, pl.Series, pa.array]
DEALS = {"hero": ["As Ad", "7c 2d"], "villain": ["Ks Kd", "Qh Qd"]}
BOARD = "3c 8d 9h Js 4s"


def answers(held, players, singles):
    """What each batch function says of the deals, as calls to make."""
    first, board = held.column(players[0]), held.column("board")
    return {
        "winners": lambda: poker.winners_batch(held.table(players), board=board),
        "strengths": lambda: poker.evaluate_batch(held.table(players), board=board),
        "first's strength": lambda: poker.evaluate_batch(first, board=board),
        "by streets": lambda: poker.evaluate_batch(first, board=held.table(["flop", "rest"])),
        "by cards": lambda: poker.evaluate_batch(held.table(singles)),
        "codes": lambda: parse_batch(held.column("board")),
        "ranks": lambda: ranks(first),
        "suits": lambda: suits(held.table(singles)),
        "text": lambda: format_batch(held.table(players)),
        "names": lambda: poker.starting_hands(first),
        "counts": lambda: count_batch(held.table(players[:2])),
    }


@given_some(
    2,
    30,
    deals=st.integers(1, 8),
    seats=st.integers(2, 4),
    cell=st.sampled_from(list(CELLS)),
    cards_as_codes=st.booleans(),
    seed=st.integers(0, 99),
)
# Square tables are the ones that can be transposed without an error.
@example(deals=2, seats=2, cell="list of text", cards_as_codes=False, seed=0)
@example(deals=2, seats=2, cell="list of codes", cards_as_codes=True, seed=0)
@example(deals=7, seats=3, cell="text", cards_as_codes=True, seed=0)
@example(deals=3, seats=3, cell="bytes", cards_as_codes=False, seed=0)
def test_the_same_deals_give_the_same_answers_in_every_container(
    deals, seats, cell, cards_as_codes, seed
):
    dealt = deal_batch(deals, 5 + 2 * seats, rng=seed)
    boards, hands = dealt[:, :5].tolist(), dealt[:, 5:].reshape(deals, seats, 2).tolist()
    players, singles = [f"p{seat}" for seat in range(seats)], [f"c{at}" for at in range(7)]
    write, write_card = CELLS[cell], int if cards_as_codes else lambda code: str(Card(code))
    columns = {name: [write(deal[seat]) for deal in hands] for seat, name in enumerate(players)}
    columns |= {name: list(map(write_card, dealt[:, at])) for at, name in enumerate(singles)}
    for name, part in {"board": slice(5), "flop": slice(3), "rest": slice(3, 5)}.items():
        columns[name] = [write(board[part]) for board in boards]

    # The expected answers come from the functions for one hand, which have no door to pass.
    pairs = list(zip(hands, boards, strict=True))
    strengths = [[poker.strength(hand, board) for hand in deal] for deal, board in pairs]
    firsts = [Cards(deal[0]) for deal in hands]
    expected = {
        "winners": [[strength == max(row) for strength in row] for row in strengths],
        "strengths": strengths,
        "first's strength": [row[0] for row in strengths],
        "by streets": [row[0] for row in strengths],
        "by cards": [row[0] for row in strengths],
        "codes": boards,
        "ranks": [[card.rank for card in hand] for hand in firsts],
        "suits": [[card.suit for card in Cards(row[:7])] for row in dealt],
        "text": [[str(Cards(hand)) for hand in deal] for deal in hands],
        "names": [poker.starting_hands(hand).item() for hand in firsts],
        "counts": [[2, 2]] * deals,
    }
    for holder, hold in HOLDERS.items():
        for question, ask in answers(hold(columns), players, singles).items():
            if holder == "NumPy" and question == "by streets" and cell.startswith("list"):
                continue  # NumPy itself cannot hold lists of two lengths.
            try:
                answer = ask().tolist()
            except CardError:
                assert may_refuse(holder, cell, question), (holder, question)
                continue
            if question == "counts" and may_refuse(holder, cell, question):
                assert answer == [[-1, -1]] * deals, holder  # count_batch refuses by marking.
            else:
                assert answer == expected[question], (holder, question)


def may_refuse(holder, cell, question):
    """CSV keeps bytes and lists of codes only as their repr, and a 2-D array is no column."""
    if holder.endswith("CSV"):
        return cell in ("bytes", "list of codes")
    return holder == "NumPy" and question == "codes" and cell.startswith("list")


@pytest.mark.parametrize(
    "holder", sorted(set(HOLDERS) - {"NumPy", "polars, arrays"})
)  # Both are even.
@pytest.mark.parametrize("cell", ["text", "list of text"])
@pytest.mark.parametrize(("fault", "counted"), [(None, 0), ([51, 50, 49], 3), ([7, 7], -1)])
def test_a_bad_row_is_found_in_every_container(holder, cell, fault, counted):
    rows = [[0, 1], [2, 3], fault, [4, 5]]
    column = [None if row is None else CELLS[cell](row) for row in rows]
    held = HOLDERS[holder]({"hand": column, "other": ["Kc Kd"] * 4})
    for hands in held.column("hand"), held.table(["other", "hand"]):
        with pytest.raises(CardError) as refusal:
            poker.evaluate_batch(hands, board="9c 9d Th")
        assert refusal.value.row in (2, (2, 1))
    assert count_batch(held.table(["other", "hand"]))[:, 1].tolist() == [2, 2, counted, 2]


def test_an_error_carries_its_place_as_data():
    frame = pd.DataFrame({"a": ["As Ad", "Qh Qd"], "b": ["Ks Kd", "row 7"]}, index=["x", "y"])
    with pytest.raises(CardError) as refusal:
        poker.winners_batch(frame, board=BOARD)
    for error in refusal.value, pickle.loads(pickle.dumps(refusal.value)):
        assert error.row == 1
        assert error.label == "y"
        assert error.column == "b"
        assert error.reason.startswith("cannot read 'row' in 'row 7'")
        assert str(error) == f"row 1 (index 'y'): column 'b': {error.reason}"
    with pytest.raises(CardError) as refusal:
        poker.evaluate_batch(frame.a, board=frame.b)
    assert refusal.value.argument == "board"
    with pytest.raises(CardError) as refusal:
        Cards("row 7")
    assert refusal.value.row is None


def test_a_hand_split_by_polars_is_one_hand():
    frame = pl.DataFrame(DEALS).with_columns(pl.all().str.split(" "))
    strengths = poker.evaluate_batch(frame["hero"], board=BOARD)
    assert strengths.tolist() == [poker.strength(hand, BOARD) for hand in DEALS["hero"]]


@pytest.mark.parametrize("frame", FRAMES)
def test_functions_for_one_deal_never_read_labels_or_columns_as_cards(frame):
    codes = deal_batch(1, 25, rng=1).reshape(5, 5)
    table = frame({str(at): codes[:, at] for at in range(5)})
    assert poker.winners(table) == poker.winners(codes)
    for call in poker.evaluate, poker.strength, Cards, Deck:
        with pytest.raises(CardError, match="not a table"):
            call(table)
    deals = frame(DEALS)
    for hands in deals, [deals["hero"], deals["villain"]]:
        with pytest.raises(ArgumentError, match="winners_batch"):
            poker.winners(hands, board=BOARD)
    assert poker.winners(deals[1:], board=BOARD) == (1,)
    assert poker.winners(deals["villain"], board=BOARD) == (0,)
    with pytest.raises(CardError, match="look like 2 hands"):
        poker.evaluate(deals["hero"], board=BOARD)


def test_numbered_labels_are_never_cards():
    codes = deal_batch(1, 14, rng=1).reshape(2, 7)
    assert poker.winners(pd.DataFrame(codes)) == poker.winners(codes)
    with pytest.raises(CardError, match="not a table"):
        poker.evaluate(pd.DataFrame(codes).iloc[[0]])
    for call in poker.winners, poker.evaluate_batch:
        with pytest.raises(DeckkitError, match=r"\.values\(\)"):
            call(dict(enumerate(["As", "Ks", "Qs", "Js", "9s"])))


def test_records_are_matched_by_name():
    records = [{"hero": "As Ad", "villain": "Ks Kd"}, {"villain": "Qh Qd", "hero": "7c 2d"}]
    assert poker.winners_batch(records, board=BOARD).tolist() == [[True, False], [False, True]]
    assert poker.winners_batch(records[0], board=BOARD).tolist() == [True, False]
    with pytest.raises(CardError, match="row 1: column 'villain': a value is missing"):
        poker.winners_batch([records[0], {"hero": "7c 2d"}], board=BOARD)


@pytest.mark.parametrize(
    "holder", ["pandas", "pandas, Arrow", "polars", "polars, arrays", "pyarrow"]
)
@pytest.mark.parametrize("cell", ["text", "list of codes"])
def test_a_table_that_was_filtered_to_nothing_gives_no_rows(holder, cell):
    table = HOLDERS[holder]({"a": [CELLS[cell]([0, 1])], "b": [CELLS[cell]([2, 3])]}).frame[:0]
    assert poker.winners_batch(table, board=BOARD).shape == (0, 2)


@pytest.mark.parametrize("series", [pd.Series, lambda cells: pl.Series("hand", cells), pa.array])
def test_columns_made_one_by_one_are_players(series):
    won = poker.winners_batch([series(hands) for hands in DEALS.values()], board=BOARD)
    assert won.tolist() == [[True, False], [False, True]]
    with pytest.raises(ArgumentError, match=r"has 1 row, but column .* has 2"):
        poker.winners_batch([series(DEALS["hero"]), series(["Ks Kd"])], board=BOARD)


def test_masked_cells_are_missing():
    texts = np.ma.array(["As Kd", "Qh Qd"], mask=[False, True])
    numbers = np.ma.array([1, 2], mask=[False, True])
    assert count_batch(texts).tolist() == [2, 0]
    assert count_batch(np.ma.array([[1, 2]], mask=[[False, True]])).tolist() == [[1, 0]]
    for call in (
        lambda: parse_batch(texts),
        lambda: ranks(texts),
        lambda: ranks(numbers[:, None]),
        lambda: ranks(list(numbers[:, None])),
        lambda: encode(numbers, 0),
        lambda: encode(0, numbers),
        lambda: poker.categories(numbers),
        lambda: poker.descriptions(numbers),
    ):
        with pytest.raises(DeckkitError, match=r"row 1.* missing or masked"):
            call()
    assert poker.categories(np.ma.array([1, 7462])).tolist() == [0, 8]


@pytest.mark.parametrize("series", [*SERIES, lambda values: pd.Series(values, dtype="Int16")])
def test_columns_of_numbers(series):
    assert encode(series([12, 0]), series([3, 1])).tolist() == [51, 1]
    assert poker.category_labels(series([1, 7462])).tolist() == ["high card", "straight flush"]
    with pytest.raises(ArgumentError, match="row 1: a strength is missing"):
        poker.categories(series([1, None]))
    assert count_batch(series([51, None, 99])).tolist() == [1, 0, -1]


def test_tables_of_numbers_keep_their_rows():
    strengths = pd.DataFrame({"a": [1, 7462], "b": [7462, 7462]}, dtype="Int16")
    assert poker.categories(strengths).tolist() == [[0, 8], [8, 8]]
    with pytest.raises(ArgumentError, match="different indexes"):
        encode(pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0]))


def test_cells_of_cards_lists_and_bytes_are_counted_as_they_are_read():
    cells = [Cards("As Kd"), ["Qh", "Qd"], b"2c 3c", (0, 1), np.array(["7h", "7s"]), "9c 9d"]
    for column in cells, pd.Series(cells), *([cell, "Ah Ac"] for cell in cells):
        assert count_batch(column).tolist() == [2] * len(column)
        assert parse_batch(column).shape == (len(column), 2)
    assert count_batch(["As Kd", 7]).tolist() == [2, -1]
    assert count_batch([Cards("As Kd"), Cards("2c 2c")]).tolist() == [2, -1]
    combinations = list(poker.Range("AKs"))
    assert format_batch(parse_batch(combinations)).tolist() == list(map(str, combinations))


def test_lazy_frames():
    with pytest.raises(ArgumentError, match="collect"):
        poker.winners_batch(pl.LazyFrame(DEALS), board=BOARD)
    frame = pytest.importorskip("dask.dataframe").from_pandas(pd.DataFrame(DEALS), npartitions=2)
    for hands in frame, [frame.hero, frame.villain]:
        assert poker.winners_batch(hands, board=BOARD).tolist() == [[True, False], [False, True]]
    assert count_batch(frame).tolist() == [[2, 2], [2, 2]]
    assert parse_batch(frame.hero).tolist() == [[51, 49], [20, 1]]


@pytest.mark.parametrize(
    "call",
    [
        lambda: Cards(cycle(["As", "Kd"])),
        lambda: parse_batch(repeat("As Kd")),
        lambda: count_batch(repeat("As Kd")),
        lambda: poker.evaluate_batch([repeat("As")]),
        lambda: poker.categories(count(1)),
        lambda: bj.action_values(bj.Rules(), repeat("T"), "6"),
    ],
)
def test_an_endless_iterator_is_cut_off(call):
    with pytest.raises(CardError, match="at most 10,000,000 items in an iterator"):
        call()


def test_a_legacy_random_state_seeds_as_its_bit_generator_does():
    bits = np.random.MT19937(1)
    expected = Deck(rng=np.random.Generator(np.random.MT19937(1))).game_id
    assert Deck(rng=np.random.RandomState(bits)).game_id == expected


LIST_COLUMNS = {
    "pyarrow": lambda rows: pa.array([["2c"], *rows])[1:],
    "chunks": lambda rows: pa.chunked_array([rows[:1], rows[1:]], pa.large_list(pa.string())),
    "polars": lambda rows: pl.Series("hand", [["2c"], *rows])[1:],
    "pandas": lambda rows: pa.array(rows).to_pandas(),
    "pandas on Arrow": lambda rows: pd.Series(rows, dtype=pd.ArrowDtype(pa.list_(pa.string()))),
}


@pytest.mark.parametrize("column", LIST_COLUMNS.values(), ids=LIST_COLUMNS)
@pytest.mark.parametrize(
    "second",
    [
        ["10h", "j♥", "Qh", "Kh", "Ah"],
        ["Th", "Jh", "Qh", "Kh", "Kh"],
        ["Th", "Jh", "Qh", "Kh", "Zz"],
        ["Th", "Jh", "Qh", "Kh", None],
        ["Th", "Jh", "Qh", "Kh Ah", ""],
        ["Th", "Jh", "Qh", "Kh"],
        [],
        None,
    ],
)
def test_a_flat_column_of_lists_reads_as_its_cells_do(column, second):
    def outcome(batch):
        try:
            return poker.evaluate_batch(batch).tolist()
        except CardError as error:
            return error.row, error.reason

    rows = [["2c", "3d", "4h", "5s", "7c"], second, ["As", "Ad", "4h", "5s", "7c"]]
    assert outcome(column(rows)) == outcome(pd.Series(rows, dtype=object))


def test_columns_of_one_width_and_of_several_hands_are_read_flat_too():
    rows = [["As Ks Qs Js Ts", "2c 3d 4h 5s 7c"]] * 3
    for column in (
        pl.Series("hands", rows, pl.Array(pl.String, 2)),
        pa.array(rows, pa.list_(pa.string(), 2)),
    ):
        assert poker.evaluate_batch(column).tolist() == [[7462, 1]] * 3


def test_a_long_column_of_arrays_reads_as_its_text_and_names_a_bad_row():
    codes = deal_batch(2500, 3, rng=1)
    rows = [np.array(text.split(), object) for text in format_batch(codes)]
    assert np.array_equal(parse_batch(pd.Series(rows)), codes)
    rows[2100] = np.array([Card(code) for code in codes[2100]], object)
    assert np.array_equal(parse_batch(pd.Series(rows)), codes)
    for bad in (["As", "Kd"], ["As", "Kd", None], ["As", "Kd", "Zz"]):
        rows[2100] = np.array(bad, object)
        with pytest.raises(CardError) as refusal:
            parse_batch(pd.Series(rows))
        assert refusal.value.row == 2100
