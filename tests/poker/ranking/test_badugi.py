from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, CardError, poker

BADUGI = {"ranking": poker.BADUGI}
hands = st.lists(st.integers(0, 51), min_size=1, max_size=7, unique=True)


def by_the_book(codes):
    """Return a key that is greater for the better hand."""

    def key(cards):
        heights = sorted(((card // 4 + 1) % 13 for card in cards), reverse=True)
        return len(cards), [-height for height in heights]

    return max(
        key(cards)
        for size in range(1, 5)
        for cards in combinations(codes, size)
        if len({card // 4 for card in cards}) == len({card % 4 for card in cards}) == size
    )


@given(hands, hands)
def test_hands_compare_as_the_rules_say(one, other):
    ours, theirs = (poker.strength(hand, **BADUGI) for hand in (one, other))
    assert (ours < theirs) == (by_the_book(one) < by_the_book(other))
    assert (ours == theirs) == (by_the_book(one) == by_the_book(other))


def test_all_hands_of_four_in_a_batch():
    every_hand = np.array(list(combinations(range(52), 4)), np.uint8)
    strengths = poker.evaluate_batch(every_hand, **BADUGI)
    some = slice(None, None, 211)
    assert strengths[some].tolist() == [poker.strength(hand, **BADUGI) for hand in every_hand[some]]
    words = Counter(text.split()[-1] for text in poker.descriptions(strengths, **BADUGI))
    assert words["badugi"] == 52 * 36 * 22 * 10 // 24
    assert np.count_nonzero(strengths == poker.BADUGI.top) == 24


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("As 3d 5h 8c", "8-5-3-A badugi"),
        ("2s 4d 7h Kh", "three-card 7-4-2"),
        ("As Ad 2s 2d", "two-card 2-A"),
        ("Ks Qs Js 3s", "one-card 3"),
    ],
)
def test_hands_in_words(cards, words):
    assert str(poker.evaluate(cards, **BADUGI)) == words


def test_bad_input_is_refused():
    with pytest.raises(CardError, match="duplicate"):
        poker.evaluate_batch(["As As 2d 3h"], **BADUGI)
    with pytest.raises(ArgumentError, match="does not go with badugi"):
        poker.evaluate("As 2d 3h 4c", board="5s 6s 7s", use=2, **BADUGI)
