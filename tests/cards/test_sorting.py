"""Cards.sorted, against orders written out in letters and against Python's own sorted."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, CardError, Cards

hands = st.lists(st.integers(0, 53), max_size=15).map(Cards)
orders = st.sampled_from(["rank", "suit"])


def place(card, by, ace_low):
    rank_letter, suit_letter = str(card)
    if rank_letter == "X":
        return 99, "br".index(suit_letter)
    rank = ("A23456789TJQK" if ace_low else "23456789TJQKA").index(rank_letter)
    suit = "cdhs".index(suit_letter)
    return (suit, rank) if by == "suit" else (rank, suit)


def color(card):
    return card.color


@seed(1)
@given(hands, orders, st.booleans(), st.booleans())
def test_each_order_is_the_one_written_out(hand, by, ace_low, reverse):
    expected = sorted(hand, key=lambda card: place(card, by, ace_low), reverse=reverse)
    assert list(hand.sorted(by=by, ace_low=ace_low, reverse=reverse)) == expected


@seed(2)
@given(hands, st.booleans())
def test_a_key_alone_sorts_as_python_does(hand, reverse):
    expected = sorted(hand, key=color, reverse=reverse)
    assert list(hand.sorted(key=color, reverse=reverse)) == expected


@seed(3)
@given(hands, st.booleans())
def test_ace_low_breaks_the_ties_of_a_key(hand, reverse):
    expected = sorted(
        hand, key=lambda card: (card.color, place(card, "rank", True)), reverse=reverse
    )
    assert list(hand.sorted(key=color, ace_low=True, reverse=reverse)) == expected


@seed(4)
@given(hands, st.booleans())
def test_a_key_orders_each_suit(hand, reverse):
    def suit_then_name(card):
        return 4 if card.is_joker else card.suit, card.name

    expected = sorted(hand, key=suit_then_name, reverse=reverse)
    assert list(hand.sorted(by="suit", key=lambda card: card.name, reverse=reverse)) == expected


def test_ace_low_needs_no_other_argument():
    assert Cards("Ks As 2d").sorted(ace_low=True) == Cards("As 2d Ks")
    assert Cards("Ks 2d As").sorted(key=color, ace_low=True) == Cards("As Ks 2d")


def test_jokers_are_highest_for_a_key_that_needs_a_rank():
    hand = Cards("Xr Ks Xb As 2d")
    assert hand.sorted(key=lambda card: card.rank.pips) == Cards("As 2d Ks Xr Xb")
    assert hand.sorted(key=lambda card: card.rank.pips, reverse=True) == Cards("Xr Xb Ks 2d As")


def test_a_key_may_place_jokers_itself():
    assert Cards("Ks Xb 2d").sorted(key=lambda card: not card.is_joker) == Cards("Xb Ks 2d")


def test_a_fault_in_a_key_is_not_hidden():
    with pytest.raises(CardError, match="cannot read 'nonsense'"):
        Cards("Xb Ks").sorted(key=lambda card: Card("nonsense"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"key": "suit"}, "key must be a function"),
        ({"by": "suits"}, "did you mean 'suit'"),
        ({"by": "color", "key": color}, "unknown order 'color'"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(ArgumentError, match=words):
        Cards("Ks As").sorted(**arguments)
