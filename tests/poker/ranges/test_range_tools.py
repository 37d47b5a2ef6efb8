from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, CardError, Cards, deal_batch, packs, poker
from deckkit.poker import Category, Range

A, B = Range("22+,AK:0.8"), Range("TT+:0.5,AK,QJs")


def test_operators_work_by_combination():
    assert Range("22+,AK,QJs") == A | B
    assert Range("TT+:0.5,AK:0.8") == A & B
    assert Range("22-99,TT+:0.5") == A - B
    assert A * 0.5 == np.float64(0.5) * A == Range("22+:0.5,AK:0.4")
    assert Range("22+") == A - "AK"


@given(st.dictionaries(st.integers(0, 1325), st.floats(0, 1), max_size=9))
def test_weights_go_there_and_back_and_are_never_shared(by_combo):
    weights = np.array([by_combo.get(combo, 0.0) for combo in range(1326)])
    hands = Range.from_weights(weights)
    assert [hands.weight(cards) for cards in Range("random")] == weights.tolist()
    weights[:] = hands.weights[:] = 0.123
    assert Range.from_weights(hands.weights.tolist()) == hands
    assert 0.123 not in hands.weights


@pytest.mark.parametrize(
    ("hand", "board", "names"),
    [
        ("7s7d", "Kh7h2c", "set"),
        ("Ks9d", "KhKc2c", "trips"),
        ("Ks7d", "Kh7h2c", "two pair"),
        ("Ks2d", "Kh7h7c2c", "top pair"),
        ("AsAd", "KhKc2d", "overpair"),
        ("Ah7d", "Kh7h2c", "middle pair, backdoor flush draw"),
        ("9s9d", "Kh7h2c", "middle pair"),
        ("5s5d", "Kh7h2c", "weak pair"),
        ("2s2d", "KhKc7h7c", "nothing"),
        ("AsQd", "7h7c7d", "ace high, overcards"),
        ("Ah3h", "Kh7h2c", "ace high, flush draw, nut flush draw"),
        ("Kh3d", "Ah7h2h", "nothing, flush draw, nut flush draw"),
        ("Ks3d", "Ah7h2h9h", "nothing"),
        ("9s8d", "7h6c2d", "nothing, straight draw, overcards"),
        ("Js7d", "9h8c5d", "nothing, straight draw"),
        ("As5d", "4h3cKd", "ace high, gutshot"),
        ("2s2d", "9h8c7d6s", "weak pair"),
        ("9s2d", "9h8c7d6s5s", "nothing"),
        ("Ts2d", "9h8c7d6s5s", "straight"),
        ("AsAd", "9h9c9d9s", "nothing, overcards"),
        ("2s2d", "9h9c9d", "full house"),
    ],
)
def test_holdings_are_what_the_hole_cards_add(hand, board, names):
    assert [name for name, share in Range(hand).breakdown(board).items() if share] == names.split(
        ", "
    )


@pytest.mark.parametrize("size", [3, 4])
def test_batches_agree_with_trying_each_next_card(size):
    deals = deal_batch(400, 2 + size, rng=size)
    holds = poker.breakdown_batch(deals[:, :2], board=deals[:, 2:])
    for row, deal in enumerate(deals):
        cards, board = Cards(deal), Cards(deal[2:])
        category = poker.evaluate(cards).category
        outs = Counter()
        for card in packs.STANDARD - cards:
            made, shared = poker.evaluate([*cards, card]), poker.evaluate([*board, card])
            suited = [own for own in (*cards, card) if own.suit == card.suit]
            outs["flush"] += len(suited) == 5 and not set(suited) <= {*board, card}
            if made.category is Category.STRAIGHT and made > shared:
                outs[card.rank] += 1
        assert holds["flush draw"][row] == (category < Category.FLUSH and outs.pop("flush") > 0)
        if category < Category.STRAIGHT and max(Counter(card.suit for card in cards).values()) < 5:
            assert holds["gutshot"][row] == (len(outs) == 1)
            assert holds["straight draw"][row] == (len(outs) > 1)
        if category >= Category.STRAIGHT:
            assert holds[category.label][row]


@settings(max_examples=10)
@given(st.lists(st.integers(0, 51), min_size=3, max_size=5, unique=True))
def test_the_made_hands_share_out_a_range(board):
    shares = A.breakdown(board)
    made = list(shares)[: list(shares).index("nothing") + 1]
    assert A.filter(board, *made) == A.without(board)
    for name, share in shares.items():
        assert A.filter(board, name).share == pytest.approx(share * A.without(board).share)


def test_the_multiway_order_follows_equity_against_three():
    assert Range.top(30) == Range("30%")
    bands = [
        Range.top(top, order="multiway") - Range.top(top - 10, order="multiway")
        for top in range(10, 101, 10)
    ]
    equities = [
        poker.equity([band, *["random"] * 3], trials=60_000, rng=1).equity[0] for band in bands
    ]
    assert equities == sorted(equities, reverse=True)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: A * 2, ArgumentError, "past 1"),
        (lambda: A * float("nan"), ArgumentError, "must be a number"),
        (lambda: Range.from_weights([1] * 169), ArgumentError, "1,326 weights"),
        (lambda: Range.from_weights(np.full(1326, 50)), ArgumentError, "item 0 is 50"),
        (lambda: Range.from_weights(["1"] * 1326), ArgumentError, "must be a number"),
        (lambda: A.breakdown("Kh 7h"), CardError, "3, 4 or 5"),
        (lambda: A.breakdown("Kh 7h Kh"), CardError, "duplicate"),
        (lambda: A.filter("Kh7h2c", "top-pair"), ArgumentError, "did you mean 'top pair'"),
        (lambda: Range.top(30, order="best"), ArgumentError, "unknown order"),
        (lambda: poker.breakdown_batch(["AsAd", "KhKd"], board="Kh7h2c"), CardError, "row 1"),
        (lambda: poker.breakdown_batch(["AsAdKs"], board="Kh7h2c"), CardError, "2 cards, not 3"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()
