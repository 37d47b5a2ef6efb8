import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    NotEnoughCardsError,
    deal_batch,
    encode,
    format_batch,
    packs,
    poker,
)
from tests.poker.ranking.every_hand import strength_counts

CODES = deal_batch(60, 7, rng=1)
STRENGTHS = np.array([poker.strength(row) for row in CODES])


# The published frequencies of poker hands, from high card to straight flush.
@pytest.mark.parametrize(
    ("size", "distinct", "royals", "expected"),
    [
        (5, 7462, 4, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]),
        pytest.param(
            6, 6075, 188, [6612900, 9730740, 2532816, 732160, 361620, 205792, 165984, 14664, 1844],
            marks=pytest.mark.slow,
        ),
        pytest.param(
            7, 4824, 4324,
            [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584],
            marks=pytest.mark.slow,
        ),
    ],
)  # fmt: skip
def test_every_hand(size, distinct, royals, expected):
    counts = strength_counts(packs.STANDARD, size, poker.evaluate_batch)
    seen = counts.nonzero()[0]
    assert len(seen) == distinct
    assert seen[-1] == 7462
    assert counts[7462] == royals
    assert np.bincount(poker.categories(seen), counts[seen]).tolist() == expected


def test_every_uci_label(reference):
    data = np.loadtxt(reference / "poker" / "uci_poker_hand.csv", int, delimiter=",")
    strengths = poker.evaluate_batch(encode((data[:, 1:10:2] - 2) % 13, data[:, 0:10:2] - 1))
    assert len(data) == 25_010
    # The data set gives the royal flush a label of its own.
    labels = np.where(strengths == 7462, 9, poker.categories(strengths))
    assert (labels == data[:, 10]).all()


@pytest.mark.parametrize(
    "form",
    [
        *(
            lambda codes, kind=kind: codes.astype(kind)
            for kind in ["u1", "i2", ">i4", "i8", "u8", "O"]
        ),
        np.asfortranarray,
        lambda codes: codes[:, ::-1],
        lambda codes: codes.repeat(2, axis=0)[::2],
        lambda codes: np.pad(codes, ((0, 0), (1, 2)))[:, 1:8],
        lambda codes: codes.tolist(),
        lambda codes: list(codes),
        lambda codes: [Cards(row) for row in codes],
        lambda codes: [list(Cards(row)) for row in codes],
        lambda codes: [str(Cards(row)).split() for row in codes],
        pd.DataFrame,
        lambda codes: pd.DataFrame(codes).astype("Int64"),
        lambda codes: pd.Series(format_batch(codes)),
    ],
)
def test_any_dtype_layout_or_container(form):
    strengths = poker.evaluate_batch(form(CODES))
    assert strengths.tolist() == STRENGTHS.tolist()
    assert strengths.dtype == np.int16


def test_any_leading_shape():
    cube = CODES.reshape(3, 4, 5, 7)
    assert (poker.evaluate_batch(cube) == STRENGTHS.reshape(3, 4, 5)).all()
    assert (poker.evaluate_batch(cube.swapaxes(0, 2)) == STRENGTHS.reshape(3, 4, 5).T).all()
    assert poker.evaluate_batch(CODES[0]).tolist() == STRENGTHS[0]
    for shape in [(0, 7), (3, 0, 5), (0, 0)]:
        assert poker.evaluate_batch(np.empty(shape, int)).shape == shape[:-1]
    assert poker.categories(poker.evaluate_batch([])).shape == (0,)
    assert poker.winners_batch(np.empty((0, 3, 5), int)).shape == (0, 3)


def test_boards_broadcast():
    assert (poker.evaluate_batch(CODES[:, :2], board=CODES[:, 2:]) == STRENGTHS).all()
    boards = deal_batch(50, 5, dead="As Ks", rng=1)
    expected = [poker.strength("As Ks", board=board) for board in boards]
    assert poker.evaluate_batch("As Ks", board=boards).tolist() == expected
    assert poker.evaluate_batch(boards, board="As Ks").tolist() == expected
    with pytest.raises(ArgumentError, match="do not fit"):
        poker.evaluate_batch(CODES[:, :2], board=boards)


@pytest.mark.parametrize(
    ("dtype", "value", "message"),
    [
        ("i1", -1, "-1 is not"), ("i1", 54, "54 is not"), ("u1", 255, "255 is not"),
        ("i2", 256, "256 is not"), ("i8", -256, "-256 is not"), ("u8", 2**63, str(2**63)),
        ("i1", 53, "Xr is a joker"), ("i4", 39, "duplicate card Js"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("workers", [1, 2])
def test_the_first_bad_row_and_card_are_named(dtype, value, message, workers):
    codes = np.tile(Cards("As Ks Qs Js 9d").codes, (150_000, 1)).astype(dtype)
    codes[[70_001, 140_000], 1] = value
    with pytest.raises(CardError, match=f"^row 70001: {message}"):
        poker.evaluate_batch(codes, workers=workers)
    with pytest.raises(CardError, match=re.escape(f"row (7, 1): {message}")):
        poker.evaluate_batch(codes.reshape(15, 10_000, 5), workers=workers)


def test_unusable_batches():
    with pytest.raises(CardError, match="float64"):
        poker.evaluate_batch(CODES.astype(float))
    with pytest.raises(NotEnoughCardsError, match="not 4"):
        poker.evaluate_batch(CODES[:, :4])
    with pytest.raises(CardError, match="row 0: duplicate"):
        poker.evaluate_batch(np.zeros((2, 300), int))
    with pytest.raises(ArgumentError, match="players"):
        poker.winners_batch(CODES[0])


@pytest.mark.parametrize(
    ("players", "held", "shared"), [(6, 2, 5), (10, 5, 0), (1, 7, 0), (3, 4, 3)]
)
def test_winners_agree_with_one_deal_at_a_time(players, held, shared):
    dealt = deal_batch(500, shared + players * held, rng=2)
    boards, hands = dealt[:, :shared], dealt[:, shared:].reshape(-1, players, held)
    won = poker.winners_batch(hands, board=boards)
    assert won.dtype == bool
    assert [tuple(row.nonzero()[0]) for row in won] == [
        poker.winners(deal, board=board) for deal, board in zip(hands, boards, strict=True)
    ]


def test_no_card_is_in_two_places_in_a_deal():
    with pytest.raises(CardError, match="row 1: duplicate card As"):
        poker.winners_batch([("As Ad", "Ks Kd"), ("As Ad", "As Kd")], board="2c 3c 9h")
    with pytest.raises(CardError, match="row 1: duplicate card Kd"):
        poker.winners_batch([["As Ad", "Ks Kd"]], board=["2c 3c 9h", "2c 3c Kd"])


def test_workers_and_progress():
    codes = deal_batch(200_000, 7, rng=3)
    calls = []
    threaded = poker.evaluate_batch(codes, workers=2, progress=lambda *call: calls.append(call))
    assert (threaded == poker.evaluate_batch(codes)).all()
    assert calls[-1] == (200_000, 200_000)


@pytest.mark.parametrize(
    "ranking", [poker.HIGH, poker.ACE_TO_FIVE, poker.DEUCE_TO_SEVEN, poker.Wild(bug=True)]
)
def test_threads_put_every_block_in_its_place(ranking):
    deals = deal_batch(100_001, 11, pack=ranking.pack, rng=4)
    hands = deals[:, 5:].reshape(-1, 3, 2)
    options = {"board": deals[:, :5], "ranking": ranking}
    strengths = poker.evaluate_batch(hands, workers=2, **options)
    assert (strengths == poker.evaluate_batch(hands, **options)).all()
    winners = poker.winners_batch(hands, workers=2, **options)
    assert (winners == (strengths == strengths.max(axis=1, keepdims=True))).all()
    deals[[50_000, 70_000], 0] = deals[[50_000, 70_000], 1] = 0
    with pytest.raises(CardError, match=r"row 50,?000"):
        poker.winners_batch(hands, workers=2, **options)


def test_working_memory_does_not_grow_with_the_batch(monkeypatch):
    monkeypatch.setenv("DECKKIT_ENGINE", "numpy")  # Loading Numba halfway would be counted.
    codes = np.broadcast_to(CODES.astype(np.int64), (40_000, 60, 7))
    poker.evaluate_batch(CODES)
    tracemalloc.start()
    try:
        output = poker.evaluate_batch(codes).nbytes
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak - output < 5e6


def test_categories_and_labels():
    assert poker.categories([[1, 1277], [1278, 7462]]).tolist() == [[0, 0], [1, 8]]
    assert poker.category_labels(STRENGTHS).tolist() == [
        poker.evaluate(row).category.label for row in CODES
    ]
    for bad in ([0], [-1], [7463], [1.0], poker.Category.FLUSH):
        with pytest.raises(ArgumentError, match="strength"):
            poker.categories(bad)


def test_boards_belong_to_deals_not_to_players():
    hands, boards = [("As Ad", "7c 2d"), ("Ks Kd", "8h 3d")], ["Ah Ac 9d", "Qc Qh 4s"]
    expected = [
        [poker.strength(hand, b) for hand in deal] for deal, b in zip(hands, boards, strict=True)
    ]
    assert poker.evaluate_batch(hands, board=boards).tolist() == expected
    with pytest.raises(ArgumentError, match="as one deal"):
        poker.winners_batch(hands[0], board=boards)
    with pytest.raises(CardError, match="board: row 1: cannot read 'Qx'"):
        poker.winners_batch(hands, board=["Ah Ac 9d", "Qx"])
    with pytest.raises(CardError, match="row 0: item 1: cannot read 'Kx'"):
        poker.winners_batch([["As Ad", "Ks Kx"]])


def test_a_column_is_rows_however_short():
    frame = pd.DataFrame(
        {"hand": ["As Ks Qs Js"] * 2, "other": ["2c 2h 4c 4h"] * 2, "river": ["Ts", "3d"]}
    )
    for river in (frame.river, frame.river.to_numpy()):
        assert poker.categories(poker.evaluate_batch(frame.hand, board=river)).tolist() == [8, 0]
    none = frame[:0]
    assert poker.evaluate_batch(none.hand, board=none.river).shape == (0,)
    assert poker.winners_batch(none[["hand", "other"]], board="2d 7d 9h").shape == (0, 2)
