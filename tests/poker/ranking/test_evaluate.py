import inspect
import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import ArgumentError, CardError, Cards, NotEnoughCardsError, Rank, deal_batch, poker
from tests.poker.ranking.oracle import rank_best, rank_five

# Narrow packs make flushes, straights and full houses common.
PACKS = [range(52), range(32, 52), range(0, 52, 2), [*range(16), *range(48, 52)]]
hands = st.sampled_from(PACKS).flatmap(
    lambda pack: st.lists(st.sampled_from(pack), min_size=1, max_size=12, unique=True)
)


@pytest.mark.parametrize(
    ("cards", "words", "playing"),
    [
        ("Ks Kd 5h 5c Kh 2d 9s", "full house, kings over fives", "Ks Kd Kh 5h 5c"),
        ("Ah 2c 3d 4s 5h", "five-high straight", "5h 4s 3d 2c Ah"),
        ("Qh Kc Ad 2s 3h", "ace high", "Ad Kc Qh 3h 2s"),
        ("9c 9d 9h 4s 4d 4c Kh", "full house, nines over fours", "9c 9d 9h 4s 4d"),
        ("Kc 2h 9h Kh 4h Jh 7h", "king-high flush", "Kh Jh 9h 7h 4h"),
        ("Ah As Ks Qs Js Ts 9s", "royal flush", "As Ks Qs Js Ts"),
        ("6h 5d 4d 3d 2d Ad", "five-high straight flush", "5d 4d 3d 2d Ad"),
        ("6c 6d 6h 6s 2c 2d 9s", "four of a kind, sixes", "6c 6d 6h 6s 9s"),
        ("2c 2d 2h 9s Jc", "three of a kind, deuces", "2c 2d 2h Jc 9s"),
        ("4s 4d Kd Ks 8c 8h Qd", "two pair, kings and eights", "Kd Ks 8c 8h Qd"),
        ("3c Ac Ad", "pair of aces", "Ac Ad 3c"),
        ("2s 3s 4s 5s", "five high", "5s 4s 3s 2s"),
        ("7d", "seven high", "7d"),
    ],
)
def test_hands_are_described(cards, words, playing):
    hand = poker.evaluate(cards)
    assert str(hand) == words
    assert hand.cards == Cards(playing)
    assert pickle.loads(pickle.dumps(hand)) == hand
    assert words in hand._repr_html_()


@pytest.mark.parametrize(
    ("board", "held", "expected"),
    [
        ("Kh 8h 4h 3h Ts", ["2h As", "9h 6c"], (1,)),
        ("5c 6d 7h 8s 9c", ["Ah 2d", "3h 2c"], (0, 1)),
        ("Kd Ks 8c 8h Qd", ["4s 4d", "Jc 2h"], (0, 1)),
        ("", ["As Kd", "2c 2d", "2h 2s"], (1, 2)),
        ("", ["As Ad", "Ah Ac 2c", "Kc Kd 9c 8c 3d"], (1,)),
    ],
)
def test_winners(board, held, expected):
    assert poker.winners(held, board=board) == expected


@settings(max_examples=50)
@given(hands, hands)
def test_hands_agree_with_brute_force(first, second):
    check_against_brute_force(first, second)


@pytest.mark.slow
@settings(max_examples=600)
@given(hands, hands)
def test_many_hands_agree_with_brute_force(first, second):
    check_against_brute_force(first, second)


def check_against_brute_force(first, second):
    hand, other = poker.evaluate(first), poker.evaluate(second)
    best, other_best = rank_best(first), rank_best(second)
    assert (hand < other) == (best < other_best)
    assert (hand == other) == (best == other_best)
    assert (hand > other) == (best > other_best)
    assert hand.category == best[0]
    assert rank_five(hand.cards.codes.tolist()) == best
    assert len(Cards(first) - hand.cards) == max(0, len(first) - 5)
    assert hash(hand) == hash(poker.evaluate(hand.cards))
    if len(first) >= 5:
        assert hand.strength == poker.strength(first)
        assert hand.strength == poker.evaluate_batch(np.array([first]))[0]


@pytest.mark.parametrize("size", [5, 6, 7])
def test_one_hand_agrees_with_the_batch(size):
    codes = deal_batch(20_000, size, rng=size)
    assert list(map(poker.strength, codes.tolist())) == poker.evaluate_batch(codes).tolist()


@pytest.mark.parametrize("size", [8, 9, 10, 11, 13, 17])
def test_large_hands_are_their_best_five(size):
    codes = deal_batch(300, size, rng=size)
    fives = poker.evaluate_batch(codes[:, list(combinations(range(size), 5))])
    assert (poker.evaluate_batch(codes) == fives.max(axis=1)).all()


def test_the_whole_pack_is_a_royal_flush():
    assert str(poker.evaluate(range(52))) == "royal flush"


@pytest.mark.parametrize("function", [poker.evaluate, poker.strength, poker.evaluate_batch])
@pytest.mark.parametrize("place", range(7))
@pytest.mark.parametrize(
    ("bad", "message"),
    [(-1, "-1"), (52, "Xb is a joker"), (256, "256"), (True, "True"), (1.0, "1.0"),
     (Rank.THREE, "Rank.THREE"), (51, "duplicate card As")],
)  # fmt: skip
def test_impossible_hands_get_no_score(function, place, bad, message):
    cards = [51, 47, 43, 39, 35, 30]
    assert poker.strength([*cards, 1]) == 7462
    cards.insert(place, bad)
    with pytest.raises(CardError, match=message):
        function(cards)


def test_duplicates_are_found_everywhere():
    for call in (
        lambda: poker.evaluate("As Ks Qs Js Js"),
        lambda: poker.evaluate("Js Js"),
        lambda: poker.strength([39] * 7),
        lambda: poker.strength([0, 1, 2, 3, 4, 5, 39], board="Js"),
        lambda: poker.winners(["Js 2c", "Js 3c"]),
        lambda: poker.winners(["Js 2c", "3c 4c"], board="Js"),
    ):
        with pytest.raises(CardError, match="duplicate card Js"):
            call()


def test_too_few_cards():
    for call in (lambda: poker.strength("As Ks"), lambda: poker.evaluate("As Ks").strength):
        with pytest.raises(NotEnoughCardsError, match="five cards, not 2"):
            call()
    with pytest.raises(NotEnoughCardsError):
        poker.evaluate("")
    for not_hands in ([], "As Kd", Cards("As Kd")):
        with pytest.raises(ArgumentError):
            poker.winners(not_hands)


def test_strength_is_an_ordinary_function_to_its_callers_in_either_build():
    assert pickle.loads(pickle.dumps(poker.strength))([51, 47, 43, 39, 35]) == 7462
    assert poker.strength(cards=(51, 47, 43), board="Js Ts", ranking=poker.HIGH, use=None) == 7462
    arguments = inspect.signature(poker.strength).parameters
    assert list(arguments) == [
        "cards",
        "board",
        "ranking",
        "use",
    ]
    assert poker.strength.__name__ == "strength"
    assert ">>>" in poker.strength.__doc__


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize("last", [0, -1, -52, 52, 53, 64, 2**64, True, 1.0, None, Rank.TEN])
def test_every_quick_path_refuses_a_bad_code(size, last):
    hand = [*range(0, 5 * (size - 1), 5), last]
    for cards in hand, tuple(hand):
        with pytest.raises(CardError):
            poker.strength(cards)
