"""Canonical rows, against trying all 24 ways to rename the suits."""

import tracemalloc
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, CardError, Cards, deal_batch, format_batch, poker

RENAMINGS = list(permutations(range(4)))


def renamed(cards, suits):
    return [card if card >= 52 else card // 4 * 4 + suits[card % 4] for card in cards]


def class_of(*groups):
    """The least of all the spellings of some groups of cards."""
    return min(
        tuple(tuple(sorted(renamed(group, suits))) for group in groups) for suits in RENAMINGS
    )


def every(size):
    return np.array(list(combinations(range(52), size)), np.int8)


def count_distinct(*arrays):
    numbers = np.zeros(len(arrays[0]), np.int64)
    for column in np.hstack(arrays).T:
        numbers = numbers * 64 + column
    return len(np.unique(numbers))


@st.composite
def spots(draw):
    """A hand and a board, often from a few ranks so that suits tie."""
    pack = draw(st.sampled_from([range(52), range(12), [*range(40, 54), 52, 53]]))
    cards = draw(st.permutations(pack))
    held, shared = draw(st.integers(1, 7)), draw(st.integers(0, 5))
    return cards[:held], cards[held : held + shared]


def canonical_lists(hand, board):
    return tuple(cards.tolist() for cards in poker.canonical(hand, board=board))


@given(spots())
def test_a_canonical_row_is_a_spelling_of_the_row(spot):
    assert class_of(*canonical_lists(*spot)) == class_of(*spot)


@given(spots(), st.randoms(use_true_random=True))
def test_every_spelling_has_the_same_canonical_row(spot, random):
    hands, boards = (
        np.array([random.sample(renamed(group, suits), len(group)) for suits in RENAMINGS], int)
        for group in spot
    )
    rows = np.hstack(poker.canonical(hands, board=boards))
    assert (rows == rows[0]).all()


@given(spots())
def test_a_canonical_row_stays_as_it_is(spot):
    once = canonical_lists(*spot)
    assert canonical_lists(*once) == once


def test_a_canonical_board_does_not_depend_on_the_hand():
    dealt = deal_batch(5000, 6, rng=1)
    _, boards = poker.canonical(dealt[:, :2], board=dealt[:, 2:])
    assert np.array_equal(boards, poker.canonical(dealt[:, 2:])[0])


@pytest.mark.parametrize(("size", "classes"), [(1, 13), (2, 169), (3, 1755), (4, 16_432)])
def test_the_number_of_hands(size, classes):
    assert count_distinct(*poker.canonical(every(size))) == classes


def test_the_number_of_flops():
    assert count_distinct(*poker.canonical("", board=every(3))) == 1755


@pytest.mark.slow
def test_the_number_of_flop_situations():
    flops, seen = every(3), np.zeros(52**5, np.bool_)
    for hand in every(2):
        live = flops[~np.isin(flops, hand).any(axis=1)]
        seen[np.hstack(poker.canonical(hand, board=live)) @ 52 ** np.arange(5)] = True
    assert np.count_nonzero(seen) == 1_286_792


def test_the_players_of_a_deal_are_renamed_together():
    dealt = deal_batch(1500, 7, pack=Cards(range(8)), rng=1)
    hands, boards = dealt[:, :6].reshape(-1, 3, 2), dealt[:, 6:]
    new_hands, new_boards = poker.canonical(hands, board=boards)
    before = [class_of(*deal, board) for deal, board in zip(hands.tolist(), boards, strict=True)]
    after = [class_of(*deal, board) for deal, board in zip(new_hands, new_boards, strict=True)]
    assert after == before
    assert count_distinct(new_hands.reshape(-1, 6), new_boards) == len(set(before))


def test_a_whole_pack_is_sorted():
    hands, _ = poker.canonical(deal_batch(3, 54, jokers=2, rng=1))
    assert hands.tolist() == [list(range(53, -1, -1))] * 3


@pytest.mark.parametrize(
    ("hands", "board", "shapes"),
    [
        ("Ad Kd", None, [(2,), (0,)]),
        (51, None, [(1,), (0,)]),
        ("Ad Kd", ["2c 3c 4c", "2h 3c 4c"], [(2, 2), (2, 3)]),
        (["Ad Kd", "7c 7d"], "2c 3c 4c", [(2, 2), (2, 3)]),
        ([["Ad Kd", "7c 7d"]], ["2c 3c 4c"], [(1, 2, 2), (1, 3)]),
        ([["Ad Kd", "Ad 7d"]], [["2c 3c 4c", "2c 3c 5c"]], [(1, 2, 2), (1, 2, 3)]),
        (np.empty((0, 2), int), np.empty((0, 3), int), [(0, 2), (0, 3)]),
    ],
)
def test_shapes(hands, board, shapes):
    assert [cards.shape for cards in poker.canonical(hands, board=board)] == shapes


@pytest.mark.parametrize(
    "held_as",
    [
        lambda codes: codes.astype(">i4"),
        np.asfortranarray,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda codes: pl.Series(format_batch(codes)),
    ],
)
def test_any_batch_reads_the_same(held_as):
    dealt = deal_batch(100, 7, rng=1)
    expected = poker.canonical(dealt[:, :2], board=dealt[:, 2:])
    found = poker.canonical(held_as(dealt[:, :2]), board=held_as(dealt[:, 2:]))
    assert np.array_equal(np.hstack(found), np.hstack(expected))


def test_the_input_is_left_alone():
    hand = np.array([[0, 50]], np.int8)
    poker.canonical(hand)
    assert hand.tolist() == [[0, 50]]


def test_workers_change_nothing():
    dealt = deal_batch(300_000, 4, rng=1)
    assert np.array_equal(poker.canonical(dealt, workers=2)[0], poker.canonical(dealt)[0])


@pytest.mark.parametrize("code", [-1, 54, 127, 256, 2**40])
def test_an_unknown_code_is_named_with_its_row(code):
    dealt = deal_batch(70_000, 5, jokers=2, rng=1).astype(np.int64)
    dealt[69_000, 3] = code
    with pytest.raises(CardError, match=f"row 69000: .*{code}"):
        poker.canonical(dealt[:, :2], board=dealt[:, 2:])


@pytest.mark.parametrize(("hand", "board"), [("As As", "2c 3c"), ("As Kd", "2c As")])
def test_a_duplicate_is_named_with_its_label(hand, board):
    frame = pd.DataFrame({"hand": ["7c 7d", hand], "board": ["2c 3c", board]}, index=["a", "b"])
    with pytest.raises(CardError, match=r"row 1 \(index 'b'\): duplicate card As"):
        poker.canonical(frame.hand, board=frame.board)


def test_rows_that_do_not_pair_are_refused():
    with pytest.raises(ArgumentError, match="do not fit"):
        poker.canonical(["As Kd"] * 3, board=["2c 3c 4c"] * 2)


def test_too_many_cards_are_refused():
    with pytest.raises(CardError, match="at most 60 cards"):
        poker.canonical([52] * 1000)


def test_working_memory_is_flat():
    dealt = deal_batch(2_000_000, 5, rng=1)
    poker.canonical("As Kd")  # The first batch of all makes one large, untouched allocation.
    tracemalloc.start()
    poker.canonical(dealt[:, :2], board=dealt[:, 2:])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak - dealt.nbytes < 5e6
