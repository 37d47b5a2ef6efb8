from collections import Counter
from itertools import combinations, pairwise

import pytest

from deckkit import CardError, RulesError, deal_batch, poker

DEALS = deal_batch(250, 52, rng=1).tolist()
GROUPS = {
    (1, 1, 1, 1, 1): "high card",
    (2, 1, 1, 1): "pair",
    (2, 2, 1): "two pair",
    (3, 1, 1): "three of a kind",
    (3, 2): "full house",
    (4, 1): "four of a kind",
}
USUAL = [category.label for category in sorted(poker.Category)][:9]
NO_FLUSHES = [label for label in USUAL if "flush" not in label]
STRAIGHT_OVER_FLUSH = [*USUAL[:4], "flush", "straight", *USUAL[6:]]
TWO_PAIR_OVER_TRIPS = [*USUAL[:2], "three of a kind", "two pair", *USUAL[4:]]


def rank_five(codes, categories, ace):
    heights = [-1 if ace == "low" and code // 4 == 12 else code // 4 for code in codes]
    counts = Counter(heights)
    heights.sort(key=lambda height: (counts[height], height), reverse=True)
    group = GROUPS[tuple(sorted(counts.values(), reverse=True))]
    run = [3, 2, 1, 0, -1] if ace == "both" and heights == [12, 3, 2, 1, 0] else heights
    is_straight = group == "high card" and run[0] - run[4] == 4
    is_flush = len({code % 4 for code in codes}) == 1
    fits = [("straight flush", run)] * (is_straight and is_flush)
    fits += [("straight", run)] * is_straight + [("flush", heights)] * is_flush + [(group, heights)]
    return max((categories.index(label), ranks) for label, ranks in fits if label in categories)


@pytest.mark.parametrize("lowest_wins", [False, True])
@pytest.mark.parametrize("ace", ["high", "low", "both"])
@pytest.mark.parametrize(
    "categories", [USUAL, NO_FLUSHES, STRAIGHT_OVER_FLUSH, TWO_PAIR_OVER_TRIPS]
)
def test_hands_are_in_the_order_that_brute_force_gives(categories, ace, lowest_wins):
    ranking = poker.CustomRanking(categories, ace=ace, lowest_wins=lowest_wins)
    # Few ranks, around the ace, make the rare categories common.
    pack = [rank * 4 + suit for rank in (0, 1, 2, 3, 4, 5, 12) for suit in range(4)]
    hands = [[pack[place] for place in row if place < 28][:7] for row in DEALS]
    pick = min if lowest_wins else max
    keys = [
        pick(rank_five(five, categories, ace) for five in combinations(hand, 5)) for hand in hands
    ]
    strengths = poker.evaluate_batch(hands, ranking=ranking).tolist()
    assert strengths == [poker.strength(hand, ranking=ranking) for hand in hands]
    in_order = sorted(zip(keys, strengths, strict=True), reverse=lowest_wins)
    for (key, strength), (next_key, next_strength) in pairwise(in_order):
        assert next_strength == strength if next_key == key else next_strength > strength


def test_a_qualifier_of_eight_is_eight_or_better():
    eight = poker.CustomRanking(ace="low", lowest_wins=True, qualifier="8")
    hands = [row[:7] for row in DEALS]
    expected = poker.evaluate_batch(hands, ranking=poker.EIGHT_OR_BETTER)
    assert poker.evaluate_batch(hands, ranking=eight).tolist() == expected.tolist()


def test_a_stripped_pack():
    manila = poker.CustomRanking(lowest_rank="7")
    assert len(manila.pack) == 32
    assert poker.evaluate("As 7d 8h 9c Ts", ranking=manila).category is poker.Category.STRAIGHT
    with pytest.raises(CardError, match="6s is not in this pack"):
        poker.evaluate("6s 7d 8h 9c Ts", ranking=manila)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ace": "wild"}, "ace must be"),
        ({"categories": USUAL[:3]}, "each category once"),
        ({"categories": USUAL[::-1]}, "start with high card"),
        ({"categories": USUAL[:-1]}, "a straight flush goes with"),
        ({"categories": "high card, par"}, "did you mean 'pair'"),
        ({"lowest_rank": "J"}, "at most the nine"),
        ({"qualifier": "8"}, "a qualifier needs"),
    ],
)
def test_an_order_that_cannot_be_is_refused(options, message):
    with pytest.raises(RulesError, match=message):
        poker.CustomRanking(**options)
