import csv
import pickle
from itertools import combinations

import numpy as np
import pokerkit
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    NotEnoughCardsError,
    Rank,
    RulesError,
    deal_batch,
    poker,
)
from tests.poker.ranking.every_hand import strength_counts
from tests.poker.ranking.oracle import rank_five, rank_wild

DEUCES = poker.Wild(ranks="2")
DEALS = {
    "5 cards": (5, poker.HIGH), "6 cards": (6, poker.HIGH), "7 cards": (7, poker.HIGH),
    "short deck 5": (5, poker.SHORT_DECK), "short deck 7 (straight > trips)": (7, poker.SHORT_DECK),
    "5, 1 joker": (5, poker.Wild()), "7, 1 joker": (7, poker.Wild()),
    "5, 2 jokers": (5, poker.Wild(jokers=2)), "7, 2 jokers": (7, poker.Wild(jokers=2)),
    "5, 1 bug": (5, poker.Wild(bug=True)), "7, 1 bug": (7, poker.Wild(bug=True)),
    "5, 2 bugs": (5, poker.Wild(bug=True, jokers=2)),
    "5, deuces wild": (5, DEUCES), "7, deuces wild": (7, DEUCES),
}  # fmt: skip


@pytest.mark.parametrize(
    "deal",
    [
        pytest.param(deal, marks=pytest.mark.slow) if size > 5 else deal
        for deal, (size, _) in DEALS.items()
    ],
)
def test_reference_category_counts(reference, deal):
    with (reference / "poker" / "category_counts.csv").open() as file:
        table = {name: counts for name, *counts in list(csv.reader(file))[1:]}
    size, ranking = DEALS[deal]
    counts = strength_counts(
        ranking.pack, size, lambda codes: poker.evaluate_batch(codes, ranking=ranking)
    )
    seen = counts.nonzero()[0]
    royals = counts[poker.strength("As Ks Qs Js Ts", ranking=ranking)]
    *lower, straight_flushes, fives = np.bincount(
        poker.categories(seen, ranking=ranking), counts[seen], 10
    )
    assert set(table) == set(DEALS)
    assert [fives, royals, straight_flushes - royals, *lower[::-1], counts.sum()] == list(
        map(int, table[deal])
    )


@pytest.mark.parametrize(
    ("cards", "ranking", "words", "stands_for"),
    [
        ("4c 5h 6d 8c 3d 2s 9h", DEUCES, "nine-high straight", "9h 8c 7s 6d 5h"),
        ("Ac Ad Ah Xb Xr", poker.Wild(), "five of a kind, aces", "Ac Ad Ah As As"),
        ("Ah Kh 9h 4h Xb", poker.Wild(), "ace-high flush", "Ah Kh Qh 9h 4h"),
        ("Kc Kd 9h 4h Xb", poker.Wild(bug=True), "pair of kings", "Kc Kd As 9h 4h"),
        (
            "Kc Kd 2h 4h Xb",
            poker.Wild(ranks="2", bug=True),
            "three of a kind, kings",
            "Kc Kd Ks As 4h",
        ),
        ("6c 7d 9h Th Xb", poker.Wild(bug=True), "ten-high straight", "Th 9h 8s 7d 6c"),
        ("Js Jd 9h 4h 3c", poker.Wild(cards="Js Jh"), "pair of jacks", "Jd Js 9h 4h 3c"),
        ("Xb Xb Xb Xr Xr", poker.Wild(), "five of a kind, aces", "As Ah Ad Ac As"),
        ("9h 2c", DEUCES, "pair of nines", "9h 9s"),
        ("Ah 2h 3h 4h 5h Kc", poker.ACE_TO_FIVE, "5-4-3-2-A low", "5h 4h 3h 2h Ah"),
        ("Ah Ad 3h 3c 5h Kc", poker.ACE_TO_FIVE, "pair of aces", "Ah Ad Kc 5h 3h"),
        ("Ah 2c 3h 4h 5h", poker.DEUCE_TO_SEVEN, "A-5-4-3-2 low", "Ah 5h 4h 3h 2c"),
        ("7h 5h 4h 3h 2h 2c", poker.DEUCE_TO_SEVEN, "7-5-4-3-2 low", "7h 5h 4h 3h 2c"),
        ("7h 5h 4h 3h 2h Kc", poker.DEUCE_TO_SEVEN, "K-5-4-3-2 low", "Kc 5h 4h 3h 2h"),
        ("8h 7c 4h 3h 2h", poker.EIGHT_OR_BETTER, "8-7-4-3-2 low", "8h 7c 4h 3h 2h"),
        ("9h 7c 4h 3h 2h", poker.EIGHT_OR_BETTER, "does not qualify", "9h 7c 4h 3h 2h"),
        ("Ah 6c 7d 8s 9h", poker.SHORT_DECK, "nine-high straight", "9h 8s 7d 6c Ah"),
    ],
)
def test_hands_are_described(cards, ranking, words, stands_for):
    hand = poker.evaluate(cards, ranking=ranking)
    assert str(hand) == words
    assert hand.stands_for == Cards(stands_for)
    assert len(Cards(cards) - hand.cards) == max(0, len(Cards(cards)) - 5)
    assert pickle.loads(pickle.dumps(hand)) == hand


wild_hands = st.tuples(
    st.sampled_from(
        [range(52), range(32, 52), range(0, 52, 4), [*range(12), *range(44, 52)]]
    ).flatmap(lambda pack: st.lists(st.sampled_from(pack), min_size=1, max_size=6, unique=True)),
    st.lists(st.sampled_from([52, 53]), max_size=2),
).map(lambda parts: parts[0] + parts[1])
named_wild_cards = st.sampled_from(["", "2c 2d", "Js Jh Ac"])


@settings(max_examples=40)
@given(wild_hands, named_wild_cards, st.booleans())
def test_wild_hands_agree_with_substitution(codes, named, bug):
    check_against_substitution(codes, named, bug)


@pytest.mark.slow
@settings(max_examples=500)
@given(wild_hands, named_wild_cards, st.booleans())
def test_many_wild_hands_agree_with_substitution(codes, named, bug):
    check_against_substitution(codes, named, bug)


def check_against_substitution(codes, named, bug):
    ranking = poker.Wild(cards=named, bug=bug)
    hand = poker.evaluate(codes, ranking=ranking)
    expected = rank_wild(codes, Cards(named).codes.tolist(), bug)
    assert hand.category == expected[0]
    assert rank_five(hand.stands_for.codes.tolist()) == expected
    assert hand == poker.evaluate(hand.cards, ranking=ranking)
    for held, meant in zip(hand.cards, hand.stands_for, strict=True):
        is_wild = held.is_joker or held in Cards(named)
        if not is_wild:
            assert held == meant


@pytest.mark.parametrize("size", [6, 8, 11, 12])
@pytest.mark.parametrize(
    "ranking",
    [
        poker.Wild(ranks="2", jokers=2),
        poker.Wild(ranks="K", bug=True, jokers=4),
        poker.Wild(bug=True, jokers=3),
        poker.ACE_TO_FIVE,
        poker.DEUCE_TO_SEVEN,
        poker.EIGHT_OR_BETTER,
        poker.SHORT_DECK,
        poker.ShortDeck(trips_beat_straight=True),
    ],
    ids=str,
)
def test_larger_hands_are_their_best_five(ranking, size):
    mostly_clubs = [card for card in ranking.pack if card.code % 4 == 0 or card.code > 45]
    codes = np.vstack(
        [deal_batch(150, size, pack=pack, rng=1) for pack in (ranking.pack, mostly_clubs)]
    )
    best = poker.evaluate_batch(codes[:, list(combinations(range(size), 5))], ranking=ranking).max(
        axis=1
    )
    assert (poker.evaluate_batch(codes, ranking=ranking) == best).all()
    for row, strength in zip(codes[::5], best[::5], strict=True):
        assert (
            poker.strength(poker.evaluate(row, ranking=ranking).cards, ranking=ranking) == strength
        )


@pytest.mark.parametrize("effort", [1, pytest.param(5, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("peer", "ranking", "held", "shared", "use"),
    [
        (pokerkit.RegularLowHand, poker.ACE_TO_FIVE, 5, 0, None),
        (pokerkit.RegularLowHand, poker.ACE_TO_FIVE, 7, 0, None),
        (pokerkit.StandardLowHand, poker.DEUCE_TO_SEVEN, 5, 0, None),
        (pokerkit.StandardLowHand, poker.DEUCE_TO_SEVEN, 7, 0, None),
        (pokerkit.EightOrBetterLowHand, poker.EIGHT_OR_BETTER, 7, 0, None),
        (pokerkit.ShortDeckHoldemHand, poker.SHORT_DECK, 2, 5, None),
        (pokerkit.OmahaHoldemHand, poker.HIGH, 4, 5, 2),
        (pokerkit.OmahaHoldemHand, poker.HIGH, 5, 3, 2),
        (pokerkit.OmahaHoldemHand, poker.HIGH, 6, 4, 2),
        (pokerkit.OmahaEightOrBetterLowHand, poker.EIGHT_OR_BETTER, 4, 5, 2),
        (pokerkit.OmahaEightOrBetterLowHand, poker.EIGHT_OR_BETTER, 6, 5, 2),
    ],
)
def test_order_agrees_with_pokerkit(peer, ranking, held, shared, use, effort):
    two_suits = [card for card in ranking.pack if card.code % 2]
    count = effort * (300 if held + shared == 5 else 20)
    codes = np.vstack(
        [deal_batch(count, held + shared, pack=pack, rng=1) for pack in (ranking.pack, two_suits)]
    )
    strengths = poker.evaluate_batch(
        codes[:, :held], board=codes[:, held:], ranking=ranking, use=use
    )
    previous_strength = 0
    previous_theirs = None
    for row, strength in sorted(
        zip(map(Cards, codes), strengths, strict=True), key=lambda pair: pair[1]
    ):
        assert poker.strength(row[:held], row[held:], ranking, use) == strength
        theirs = peer.from_game_or_none(str(row[:held]), str(row[held:]))
        assert (theirs is None) == (strength == 0)
        if previous_strength:
            assert (theirs > previous_theirs) == (strength > previous_strength)
            assert (theirs == previous_theirs) == (strength == previous_strength)
        previous_strength = strength
        previous_theirs = theirs


def test_short_deck_orders():
    trips = "6c 6d 6h 7s 8s"
    straight = "Ac 6d 7h 8s 9s"
    full = "Ac Ad Ah Ks Kd"
    flush = "6s 7s 8s 9s Js"
    for ranking, order in [
        (poker.SHORT_DECK, [trips, straight, full, flush]),
        (poker.ShortDeck(trips_beat_straight=True), [straight, trips, full, flush]),
    ]:
        assert (
            sorted(sorted(order), key=lambda cards: poker.evaluate(cards, ranking=ranking)) == order
        )


def test_omaha_uses_exactly_two():
    hand = poker.evaluate("As Ks Qd Jd", board="2s 7s Th 9d 3c", use=2)
    assert str(hand) == "ace high"
    assert hand.cards == Cards("As Ks Th 9d 7s")
    dealt = deal_batch(300, 5 + 3 * 4, rng=1)
    hands, boards = dealt[:, 5:].reshape(-1, 3, 4), dealt[:, :5]
    for ranking in (poker.HIGH, poker.EIGHT_OR_BETTER, DEUCES):
        won = poker.winners_batch(hands, board=boards, ranking=ranking, use=2)
        assert [tuple(row.nonzero()[0]) for row in won] == [
            poker.winners(deal, board=board, ranking=ranking, use=2)
            for deal, board in zip(hands, boards, strict=True)
        ]


def test_lows_that_do_not_qualify():
    low = poker.EIGHT_OR_BETTER
    hands = [
        poker.evaluate(cards, ranking=low)
        for cards in ("Ac 2c 3c 4c 9c", "Kc Kd", "8c 7c 6c 5c 4c")
    ]
    assert hands[0] == hands[1]
    assert hands[1] < hands[2]
    assert hands[0].strength == 0
    assert hands[0].qualifies is False
    assert hands[2].strength == 1
    assert low.top == 56
    assert poker.winners(["Kc Kd", "Ac 2c"], board="3d 9h Th", ranking=low) == ()
    assert poker.category_labels([0, 1], ranking=low).tolist() == ["does not qualify", "high card"]


def test_short_lows_compare():
    order = ["2c 2d", "Ac Ad", "Kc 2d", "3c 2d", "3c Ad"]
    assert (
        sorted(sorted(order), key=lambda cards: poker.evaluate(cards, ranking=poker.ACE_TO_FIVE))
        == order
    )


def test_rankings_are_values():
    same = [poker.Wild(ranks=ranks) for ranks in ("2", "deuces", Rank.TWO, ["2"])] + [
        poker.Wild(cards=range(4))
    ]
    assert set(same) == {DEUCES, pickle.loads(pickle.dumps(DEUCES))}
    assert (
        repr(poker.Wild(ranks="10, 3", cards="Jh", jokers=2))
        == "Wild(ranks='3 T', cards='Jh', jokers=2)"
    )
    assert len(DEUCES.pack) == 52
    assert len(poker.Wild().pack) == 53
    assert len(poker.ShortDeck().pack) == 36


@pytest.mark.parametrize(
    ("cards", "options", "error", "message"),
    [
        ("2c 2c 5d 6d 7d", {"ranking": DEUCES}, CardError, "duplicate card 2c"),
        ("Xb 9c 9c 6d 7d", {"ranking": DEUCES}, CardError, "duplicate card 9c"),
        ("Xb 2c 5d 6d 7d", {"ranking": poker.ACE_TO_FIVE}, CardError, "Xb is a joker"),
        ("5c 6c 7c 8c 9c", {"ranking": poker.SHORT_DECK}, CardError, "5c is not in this pack"),
        ("5c 6c 7c 8c 9c", {"ranking": "low"}, RulesError, "ranking must"),
        ("5c 6c 7c 8c", {"use": 2, "board": "2d 3d"}, NotEnoughCardsError, "3 on the board"),
        ("5c 6c 7c 8c", {"use": 2, "board": "2d 3d 5c"}, CardError, "duplicate card 5c"),
        ("5c 6c 7c 8c 9c", {"use": 6}, ArgumentError, "use must"),
        ("Xb" * 61, {"ranking": DEUCES}, CardError, "at most 60"),
    ],
)
@pytest.mark.parametrize("function", [poker.evaluate, poker.evaluate_batch])
def test_impossible_hands(function, cards, options, error, message):
    with pytest.raises(error, match=message):
        function(cards, **options)


def test_rankings_do_not_mix():
    high, low = (
        poker.evaluate("2c 3d 4h 5s 7c", ranking=r) for r in (poker.HIGH, poker.DEUCE_TO_SEVEN)
    )
    for compare in (high.__lt__, high.__ge__, high.__eq__):
        with pytest.raises(ArgumentError, match="HIGH and DEUCE_TO_SEVEN"):
            compare(low)
    with pytest.raises(CardError, match="as text"):
        poker.Wild(ranks=2)
