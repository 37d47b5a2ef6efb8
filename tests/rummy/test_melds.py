"""Deadwood and lay-offs, against trying everything."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deckkit import CardError, packs, rummy
from deckkit.rummy._melds import deadwood_without, mask_of

# Few ranks make melds that compete for cards. The king is there to tempt a run round the corner.
CROWDED = [card for card in packs.STANDARD if card.rank.pips in (1, 2, 3, 4, 5, 13)]
hands = st.sampled_from([CROWDED, list(packs.STANDARD)]).flatmap(
    lambda pack: st.permutations(pack).map(lambda cards: cards[:11])
)


def is_meld(cards):
    pips = sorted(card.rank.pips for card in cards)
    in_a_row = pips == list(range(pips[0], pips[0] + len(pips)))
    is_run = in_a_row and len({card.suit for card in cards}) == 1
    return len(cards) >= 3 and (is_run or len(set(pips)) == 1)


def value(cards):
    return sum(min(card.rank.pips, 10) for card in cards)


def least_deadwood(cards):
    """The first card is either deadwood, or in a meld with some of the others."""
    if not cards:
        return 0
    first, *rest = cards
    related = [card for card in rest if card.rank is first.rank or card.suit is first.suit]
    melded = [
        least_deadwood([card for card in rest if card not in others])
        for size in range(2, len(related) + 1)
        for others in combinations(related, size)
        if is_meld([first, *others])
    ]
    return min([value([first]) + least_deadwood(rest), *melded])


@settings(max_examples=100)
@given(hands)
def test_deadwood_is_the_least_and_the_melds_leave_it(hand):
    melds = rummy.best_melds(hand)
    melded = [card for meld in melds for card in meld]
    assert all(map(is_meld, melds))
    assert len(set(melded) & set(hand)) == len(melded)
    assert rummy.deadwood(hand) == least_deadwood(hand) == value(hand) - value(melded)


@settings(max_examples=20)
@given(hands)
def test_the_deadwood_after_each_discard(hand):
    expected = {card: least_deadwood([kept for kept in hand if kept != card]) for card in hand}
    assert deadwood_without(mask_of(hand)) == expected


@pytest.mark.parametrize(
    ("cards", "count"), [("", 0), ("Qs Ks As", 21), ("Qc Kc Ad", 21), ("7c 7d 7h 7s 8s 9s", 0)]
)
def test_known_hands(cards, count):
    assert rummy.deadwood(cards) == count


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("As As 2s", "more than once"),
        (packs.STANDARD, "at most 15"),
        ("As Xb", "jokers"),
    ],
)
def test_what_is_no_hand_is_refused(cards, cause):
    for function in (rummy.deadwood, rummy.best_melds):
        with pytest.raises(CardError, match=cause):
            function(cards)
