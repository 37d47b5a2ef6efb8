"""Hands in pandas, as analysts have them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    count_batch,
    deal_batch,
    format_batch,
    parse_batch,
    poker,
)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_tables_of_text_rank_as_their_codes_do(dtype):
    codes = deal_batch(500, 9, rng=1)
    hands, boards = codes[:, :4].reshape(-1, 2, 2), codes[:, 4:]
    players = pd.DataFrame(format_batch(hands, "symbol")).astype(dtype)
    singles = pd.DataFrame(format_batch(codes[:, :7, None], "name")).astype(dtype)
    for table in (players, players.to_numpy().tolist()):
        won = poker.winners_batch(table, board=pd.Series(format_batch(boards)))
        assert (won == poker.winners_batch(hands, board=boards)).all()
    assert (poker.evaluate_batch(singles) == poker.evaluate_batch(codes[:, :7])).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda frame: parse_batch(frame.b),
        lambda frame: poker.starting_hands(frame.b),
        lambda frame: poker.evaluate_batch(frame.a, board=frame.b),
        lambda frame: poker.evaluate_batch(frame.a, board="Qh 3c 4c"),
        lambda frame: poker.winners_batch(frame, board="2c 3c 4c"),
    ],
)
def test_errors_name_the_index_too(call):
    frame = pd.DataFrame({"a": ["As Ad", "Qh Qd"], "b": ["Ks Kd", "??"]}, index=["x", "y"])
    with pytest.raises(CardError, match=r"row 1 \(index 'y'\)"):
        call(frame)


def test_columns_that_would_be_paired_wrongly_are_refused():
    hands = pd.Series(["As Ad", "Ks Kd"], [1, 2])
    boards = pd.Series(["Kh Kc 2d", "Ah Ac 2d"], [2, 1])
    with pytest.raises(ArgumentError, match="different indexes"):
        poker.evaluate_batch(hands, board=boards)
    with pytest.raises(ArgumentError, match="different indexes"):
        poker.winners_batch([hands, hands[::-1]], board="2c 3c 4c")
    with pytest.raises(ArgumentError, match="equity_batch"):
        poker.equity(pd.DataFrame({"a": hands, "b": hands}))
    with pytest.raises(ArgumentError, match="missing"):
        poker.category_labels(pd.Series([1, None], dtype="Int16"))


cells = st.sampled_from([None, np.nan, pd.NA, "", "As ?", 77]) | st.lists(
    st.integers(44, 53), max_size=3
).map(lambda codes: f"{Cards(codes):symbol}")


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5))
def test_counts_agree_with_reading_each_row(rows):
    def counts(row):
        read = [Cards(cell if isinstance(cell, str) and "?" not in cell else "") for cell in row]
        naturals = [card for cards in read for card in cards if not card.is_joker]
        is_repeated = len(set(naturals)) < len(naturals)
        return [
            -1 if is_repeated or str(cell) in ("As ?", "77") else len(cards)
            for cell, cards in zip(row, read, strict=True)
        ]

    assert count_batch(pd.DataFrame(rows, dtype=object)).tolist() == list(map(counts, rows))
    assert count_batch(row[0] for row in rows).tolist() == [counts(row[:1])[0] for row in rows]


def test_counting_nothing():
    assert count_batch([]).shape == (0,)
    with pytest.raises(CardError, match="a column or a table"):
        count_batch("As Kd")


@pytest.mark.parametrize(
    "ranking", [poker.HIGH, poker.EIGHT_OR_BETTER, poker.DEUCE_TO_SEVEN, poker.Wild(ranks="2")]
)
def test_descriptions_are_those_of_single_hands(ranking):
    codes = deal_batch(300, 7, rng=1)
    found = poker.descriptions(poker.evaluate_batch(codes, ranking=ranking), ranking=ranking)
    assert found.tolist() == [str(poker.evaluate(row, ranking=ranking)) for row in codes]


def test_starting_hands_name_the_range_that_holds_them():
    hands = list(poker.Range("random"))
    names = poker.starting_hands(hands)
    assert len(set(names)) == 169
    assert all(hand in poker.Range(name) for hand, name in zip(hands, names, strict=True))
    for bad in ("As As", "As joker", "As Kd Qh"):
        with pytest.raises(CardError, match="starting hand has two"):
            poker.starting_hands([bad, bad])


def test_the_rows_of_a_frame_are_never_played_against_each_other():
    frame = pd.DataFrame({"c1": ["Ah", "2c", "5s"], "c2": ["Ad", "7d", "6s"]})
    for rows in (frame, frame.c1 + frame.c2):
        with pytest.raises(ArgumentError, match="a row is a deal"):
            poker.winners_batch(rows, board="3c 4d 9s Ts Jh")
