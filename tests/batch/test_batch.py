import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    NotEnoughCardsError,
    Rank,
    deal_batch,
    encode,
    format_batch,
    packs,
    parse_batch,
    ranks,
    suits,
)
from tests.cards.test_cards import TEN_OF_HEARTS, TWO_CARDS


@pytest.mark.parametrize("shuffle", ["fisher-yates", "swap", "riffle"])
@pytest.mark.parametrize(
    ("pack", "decks", "jokers", "dead"),
    [
        (packs.STANDARD, 1, 0, ""),
        (packs.STANDARD, 1, 2, "As 2c"),
        (packs.PINOCHLE, 1, 0, "As"),
        (packs.STANDARD, 6, 0, ""),
        (packs.STANDARD, 30, 1, "Xb"),
    ],
)
def test_whole_decks_hold_exactly_the_live_cards(shuffle, pack, decks, jokers, dead):
    live = (Cards([*pack, *Cards("Xb Xr")[:jokers]] * decks) - dead).sorted().codes
    options = {"shuffle": shuffle, "pack": pack, "decks": decks, "jokers": jokers, "dead": dead}
    dealt = deal_batch(40, len(live), rng=1, **options)
    assert dealt.dtype == np.int8
    assert dealt.flags.c_contiguous is True
    assert (np.sort(dealt) == live).all()
    assert all(Cards(live) - row for row in deal_batch(40, 9, rng=1, **options))


def test_the_top_of_a_large_shoe_is_uniform():
    counts = np.bincount(deal_batch(104_000, 3, decks=6, rng=1)[:, 2], minlength=52)
    assert abs(counts - 2000).max() < 4 * 2000**0.5


def test_results_repeat_for_any_number_of_workers():
    calls = []
    dealt = deal_batch(300_000, 9, rng=9, workers=3, progress=lambda *call: calls.append(call))
    assert (dealt == deal_batch(300_000, 9, rng=9)).all()
    assert (dealt != deal_batch(300_000, 9, rng=10)).any()
    assert len(set(map(bytes, dealt))) == 300_000
    assert calls == sorted(set(calls))
    assert len(calls) > 1
    assert calls[-1] == (300_000, 300_000)


def test_empty_and_impossible_deals():
    assert deal_batch(0, 7).shape == (0, 7)
    assert deal_batch(3, 0).shape == (3, 0)
    with pytest.raises(NotEnoughCardsError, match="52 cards: the deck has 51"):
        deal_batch(1, 52, dead="As")
    with pytest.raises(CardError, match="2c is not in the pack"):
        deal_batch(1, 5, pack=packs.EUCHRE, dead="2c")
    with pytest.raises(ArgumentError, match="does not fit in memory"):
        deal_batch(10**18, 52)
    for options in ({"n": -1}, {"n": 1e6}, {"workers": 0}, {"progress": True}):
        with pytest.raises(ArgumentError, match=f"^{next(iter(options))} must"):
            deal_batch(**{"n": 1, "cards": 5} | options)


def test_ranks_suits_and_their_inverse():
    codes = deal_batch(6, 10, rng=1).reshape(2, 3, 10)
    assert (ranks(codes) == codes // 4).all()
    assert (suits(codes.astype(np.uint64)) == codes % 4).all()
    assert (encode(ranks(codes), suits(codes)) == codes).all()
    assert ranks(codes).dtype == np.int8
    assert suits(codes).dtype == np.int8
    assert encode([1], [1]).dtype == np.int8
    assert ranks("Xb As Xr").tolist() == [-1, 12, -1]
    assert suits([52, 51, 53]).tolist() == [-1, 3, -1]
    assert ranks(Card("Th")) == 8
    assert suits(53) == -1
    assert ranks(["As", "Kd"]).tolist() == [12, 11]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ranks(np.array([[0, 1], [2, 256]])), "row 1: 256"),
        (lambda: suits(np.array([-1], np.int8)), "-1"),
        (lambda: ranks([[0, 1], [True, 2]]), "row 1: True"),
        (lambda: ranks([[0, 1], [2**70, 2]]), "row 1: 1180591620717411303424"),
        (lambda: ranks([[Rank.TEN]]), "Rank.TEN"),
        (lambda: ranks([[0, 1], [2]]), "row 1 has 1 card, but row 0 has 2"),
        (lambda: ranks(np.array([[1.0], [np.nan]])), "row 1: a value is missing"),
        (lambda: ranks(np.ma.array([1, 2], mask=[0, 1])), "masked"),
        (lambda: encode([-1], [-1]), "-1 is not a rank"),
        (lambda: encode([[0], [0]], [[0], [260]]), "row 1: 260 is not a suit"),
        (lambda: encode([1.0], [0]), "float64"),
    ],
)
def test_values_that_are_no_cards_are_refused(call, message):
    with pytest.raises(CardError, match=re.escape(message)):
        call()


@pytest.mark.parametrize(
    "column",
    [
        list, tuple, iter, np.array, pd.Series,
        lambda rows: np.array(rows, object),
        lambda rows: np.array(rows, "S"),
        lambda rows: np.array(rows, "T"),
        lambda rows: pd.Series(rows, [7, 3], dtype="category"),
    ],
)  # fmt: skip
def test_any_kind_of_column_reads(column):
    codes = parse_batch(column(["As Kd", "10h 2c"]))
    assert codes.tolist() == [[51, 45], [34, 0]]
    assert codes.dtype == np.int8


def test_every_spelling_reads_alone_and_among_plain_rows():
    assert all(parse_batch([text]).tolist() == [[34]] for text in TEN_OF_HEARTS)
    rows = ["AhKh"] * 20_000 + TWO_CARDS
    assert parse_batch(rows).tolist() == [[50, 46]] * len(rows)
    assert parse_batch([]).shape == (0, 0)


@given(
    st.lists(
        st.sampled_from(["A", "10", "1", "0", "h", "♥", "\ufe0f", " ", ",", "\0", "Ks", "JK"]),
        max_size=6,
    )
)
def test_the_quick_reader_agrees_with_cards(pieces):
    text = "".join(pieces)
    for first in ("2c", "2c 2d", "2c 2d 2h"):
        try:
            expected = Cards(text).codes.tolist()
        except CardError:
            expected = []
        if len(expected) == len(Cards(first)):
            assert parse_batch([first, text])[1].tolist() == expected
        else:
            with pytest.raises(CardError, match="row 1"):
                parse_batch([first, text])


@pytest.mark.parametrize("bad", ["As Kx", "A sKd", "As", "As Kd Qc", "", None, float("nan"), 7])
def test_a_bad_row_is_named(bad):
    with pytest.raises(CardError, match="row 9000: "):
        parse_batch(["As Kd"] * 9000 + [bad, "2c 2d"])


def test_rows_that_make_up_for_each_other_are_refused():
    with pytest.raises(CardError, match="row 1: 'As' has 1 card, but row 0 has 2"):
        parse_batch(["As Kd", "As", "Kd Qc Jc"])
    with pytest.raises(CardError, match="column"):
        parse_batch("As Kd")
    with pytest.raises(CardError, match="one column"):
        parse_batch(pd.DataFrame({"a": ["As"], "b": ["Kd"]}))


@pytest.mark.parametrize("style", ["short", "symbol", "unicode", "name"])
def test_formatted_rows_read_back(style):
    codes = deal_batch(200, 5, jokers=2, rng=1)
    column = format_batch(np.asfortranarray(codes), style)
    assert column.tolist() == [format(Cards(row), style) for row in codes]
    assert (parse_batch(column) == codes).all()
