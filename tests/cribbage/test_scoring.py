"""The show and the play, against published counts and a scorer that tries every combination."""

import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, product

import pytest

from deckkit import CardError, Cards, Rank, Suit, cribbage, packs
from deckkit.cribbage._scoring import play_points

CARD = {(card.rank, card.suit): card for card in packs.STANDARD}


def plain_score(hand, starter, crib):
    cards = [*hand, starter]
    groups = [
        sorted(card.rank.pips for card in group)
        for size in range(2, 6)
        for group in combinations(cards, size)
    ]
    points = 2 * sum(sum(min(pip, 10) for pip in pips) == 15 for pips in groups)
    points += 2 * sum(len(pips) == 2 and pips[0] == pips[1] for pips in groups)
    runs = [len(p) for p in groups if len(p) > 2 and p == list(range(p[0], p[0] + len(p)))]
    points += sum(length for length in runs if length == max(runs))
    if all(card.suit is starter.suit for card in hand):
        points += 5
    elif not crib and all(card.suit is hand[0].suit for card in hand):
        points += 4
    return points + (CARD[Rank.JACK, starter.suit] in hand)


def test_a_sample_of_hands():
    chooser = random.Random(1)
    for pack in (list(packs.STANDARD), list(packs.STANDARD)[:24], list(packs.STANDARD)[::2]):
        for crib in (False, True) * 250:
            *hand, starter = chooser.sample(pack, 5)
            assert cribbage.score(hand, starter, crib=crib) == plain_score(hand, starter, crib)


@pytest.mark.slow
def test_the_counts_of_all_hands():
    """Suits are alike, so the starter is a spade. Hands of the same ranks are scored once for each
    way that suits can matter: a flush in spades or in another suit, and the jack of spades."""
    counts = Counter()
    for ranks in combinations_with_replacement(Rank, 4):
        choices = [
            combinations([CARD[rank, suit] for suit in Suit], copies)
            for rank, copies in Counter(ranks).items()
        ]
        classes = {}
        for parts in product(*choices):
            hand = sum(parts, ())
            spades = frozenset(card.rank for card in hand if card.suit is Suit.SPADES)
            is_flush = len({card.suit for card in hand}) == 1
            classes.setdefault((spades, is_flush), []).append(hand)
        for (spades, _), hands in classes.items():
            for rank in set(Rank) - spades:
                counts[cribbage.score(hands[0], CARD[rank, Suit.SPADES])] += 4 * len(hands)
    assert counts.total() == 12_994_800
    assert (counts[0], counts[28], counts[29]) == (1_009_008, 76, 4)
    assert set(range(30)) - counts.keys() == {19, 25, 26, 27}
    assert round(sum(points * n for points, n in counts.items()) / counts.total(), 4) == 4.7692


@pytest.mark.parametrize(
    ("series", "points"),
    [
        ("7c 8c", {"fifteen": 2}),
        ("Kc Qc", {}),
        ("5c 5d 5h", {"fifteen": 2, "three of a kind": 6}),
        ("3c 7c 7d 7h 7s", {"thirty-one": 2, "four of a kind": 12}),
        ("4c 2c 3d 3h", {"a pair": 2}),
        ("4c 2c 3d 3h 5c", {}),
        ("7c Ac 5d 2h 6c 3s 4c", {"a run of 7": 7}),
        ("Qc Kc Ac", {}),
    ],
)
def test_what_a_card_pegs(series, points):
    assert play_points(list(Cards(series))) == points


@pytest.mark.parametrize(
    ("hand", "starter", "cause"),
    [
        ("5h 5d 5c", "5s", "4 cards"),
        ("5h 5d 5c Js", "5s 6s", "1 starter"),
        ("5h 5d 5c Js", "5h", "more than once"),
        ("5h 5d 5c Js", "Xb", "jokers"),
    ],
)
def test_what_is_no_show_is_refused(hand, starter, cause):
    with pytest.raises(CardError, match=cause):
        cribbage.score(hand, starter)
