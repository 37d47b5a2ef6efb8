import copy
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    Card,
    CardError,
    Cards,
    Deck,
    DeckkitError,
    NotEnoughCardsError,
    packs,
)


def test_a_new_deck_is_in_order():
    deck = Deck()
    assert deck.codes.tolist() == list(range(52))
    assert deck.ranks.tolist() == [index // 4 for index in range(52)]
    assert deck.suits.tolist() == [index % 4 for index in range(52)]
    for array in (deck.codes, deck.ranks, deck.suits):
        assert array.dtype == np.int8
        assert not array.flags.writeable


@pytest.mark.parametrize(
    ("pack", "ranks", "copies", "jokers"),
    [
        (packs.STANDARD, "23456789TJQKA", 1, 0),
        (packs.EUCHRE, "9TJQKA", 1, 0),
        (packs.PIQUET, "789TJQKA", 1, 0),
        (packs.SHORT_DECK, "6789TJQKA", 1, 0),
        (packs.SPANISH_21, "23456789JQKA", 1, 0),
        (packs.PINOCHLE, "9TJQKA", 2, 0),
        (packs.CANASTA, "23456789TJQKA", 2, 2),
    ],
)
def test_packs(pack, ranks, copies, jokers):
    expected = [rank + suit for rank in ranks for suit in "cdhs"] * copies + ["Xb", "Xr"] * jokers
    assert Counter(map(str, Deck(pack))) == Counter(expected)


def test_jokers_are_per_deck():
    assert Deck("As Kd", decks=2, jokers=3).cards == Cards("As Kd Xb Xr Xb As Kd Xb Xr Xb")
    assert len(Deck()) == len(packs.STANDARD) == 52


def test_dealing():
    deck = Deck.stacked("As Kd 9c 9c 2h 3h 4h 5h 6h 7h 8h")
    assert deck.is_stacked is True
    assert Deck().is_stacked is False
    assert deck.peek(2) == Cards("As Kd")
    assert deck.draw() == Card("As")
    assert deck.take(2) == Cards("Kd 9c")
    assert deck.deal(hands=2, cards=2) == (Cards("9c 2h"), Cards("3h 4h"))
    assert deck.deal(2, 2, round_robin=True) == (Cards("5h 7h"), Cards("6h 8h"))
    assert not deck
    with pytest.raises(NotEnoughCardsError, match="empty"):
        deck.draw()


def test_moving_cards():
    deck = Deck.stacked("2c 3c 4c 5c 6c")
    assert deck.cut(2).cards == Cards("4c 5c 6c 2c 3c")
    assert deck.remove("3c 5c 6c") == Cards("3c 5c 6c")
    deck.put_top("3c 6c")
    deck.put_bottom("5c")
    assert deck.cards == Cards("3c 6c 4c 2c 5c")
    deck.discard(deck.take(2))
    assert deck.discards == Cards("3c 6c")
    assert repr(deck) == "<Deck: 3 of 5 cards left, 2 discarded>"
    assert deck.shuffle_in_discards().cards.sorted() == deck.all_cards
    assert not deck.discards


def test_a_random_cut_leaves_a_card_in_each_part():
    assert {str(Deck("2c 3c 4c", rng=seed).cut().draw()) for seed in range(30)} == {"3c", "4c"}


def test_one_copy_is_removed_from_two_packs():
    deck = Deck(decks=2)
    deck.remove("As")
    assert len(deck) == 103
    assert deck.cards.count("As") == 1


def test_four_packs_with_jokers_stay_216_cards():
    deck = Deck(decks=4, jokers=2, rng=1).shuffle()
    first = deck.cards
    for hand in deck.deal(4, 13):
        deck.discard(hand)
    assert len(deck.shuffle_in_discards()) == 216
    deck.take(9)
    assert deck.reset().shuffle().cards.sorted() == first.sorted()
    assert deck.cards != first


def failing_shuffle(size, random):
    return [random.below(2)] * size


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda deck: deck.take(60), NotEnoughCardsError, "60 cards: the deck has 50"),
        (lambda deck: deck.take(-1), ArgumentError, "-1"),
        (lambda deck: deck.take(1.0), ArgumentError, "1.0"),
        (lambda deck: deck.take(True), ArgumentError, "True"),
        (lambda deck: deck.peek(51), NotEnoughCardsError, "51"),
        (lambda deck: deck.cut(51), NotEnoughCardsError, "51"),
        (lambda deck: deck.deal(11, 5), NotEnoughCardsError, "55"),
        (lambda deck: deck.deal(-2, -2), ArgumentError, "hands"),
        (lambda deck: deck.deal(np.int8(16), np.int8(16)), NotEnoughCardsError, "256"),
        (lambda deck: deck.remove("As 2c"), CardError, "2c is not in the deck"),
        (lambda deck: deck.put_top("2c As"), CardError, "duplicate card As"),
        (lambda deck: deck.put_bottom("2d"), CardError, "duplicate card 2d"),
        (lambda deck: deck.discard("2c 2c"), CardError, "duplicate card 2c"),
        (lambda deck: deck.discard("Xb"), CardError, "Xb is not in this pack"),
        (lambda deck: deck.shuffle("rifle"), ArgumentError, "did you mean 'riffle'"),
        (lambda deck: deck.shuffle(failing_shuffle), ArgumentError, "failing_shuffle must"),
        (lambda deck: deck.shuffle_in_discards(failing_shuffle), ArgumentError, "without repeats"),
    ],
)
def test_a_refused_call_changes_nothing(call, error, message):
    deck = Deck(rng=3)
    deck.discard(deck.take(2)[1])
    twin = copy.copy(deck)
    with pytest.raises(error, match=message):
        call(deck)
    assert deck.cards == twin.cards
    assert deck.discards == twin.discards
    assert deck.shuffle().cards == twin.shuffle().cards


@pytest.mark.parametrize(
    "options",
    [
        {"decks": 0},
        {"decks": 2000},
        {"jokers": -1},
        {"rng": -1},
        {"rng": 1.5},
        {"rng": "7"},
        {"rng": True},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ArgumentError, match=r"deck|jokers|rng"):
        Deck(**options)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda deck: pickle.loads(pickle.dumps(deck))]
)
def test_a_copy_goes_on_identically_and_independently(clone):
    deck = Deck().shuffle()
    deck.discard(deck.take(5))
    twin = clone(deck)
    expected = deck.shuffle_in_discards().take(20)
    assert len(twin) == 47
    assert twin.shuffle_in_discards().take(20) == expected


steps = st.sampled_from(["take", "discard", "put_top", "put_bottom", "cut", "remove", "gather"])


@given(st.lists(st.tuples(steps, st.integers(0, 30)), max_size=25))
def test_cards_are_conserved(moves):
    deck = Deck(packs.EUCHRE, decks=2, jokers=1, rng=0).shuffle()
    held = Cards()
    for step, count in moves:
        try:
            if step == "take":
                held += deck.take(count)
            elif step == "remove":
                held += deck.remove(count + 23)
            elif step == "cut":
                deck.cut(count)
            elif step == "gather":
                deck.shuffle_in_discards("riffle")
            else:
                getattr(deck, step)(held[:count])
                held = held[count:]
        except DeckkitError:
            assert step in ("take", "remove", "cut")
        assert (deck.cards + deck.discards + held).sorted() == deck.all_cards.sorted()


@pytest.mark.parametrize(("pack", "hint"), [(52, "decks="), ("short deck", "packs.SHORT_DECK")])
def test_a_number_or_a_name_is_no_pack(pack, hint):
    with pytest.raises(ArgumentError, match=hint):
        Deck(pack)


def test_discards_turn_over_in_order():
    deck = Deck.stacked("2c 3c 4c")
    deck.discard(deck.take(2))
    assert deck.turn_over_discards().cards == Cards("4c 2c 3c")
    assert deck.discards == Cards()


def test_a_deep_copy_takes_what_was_added_to_the_deck():
    deck = Deck(rng=1)
    deck.notes = [deck]
    twin = copy.deepcopy(deck)
    assert twin.notes[0] is twin
    assert twin.shuffle().cards == deck.shuffle().cards


def test_going_back_to_a_mark_repeats_the_cards_and_the_later_shuffles():
    deck = Deck(rng=1).shuffle()
    deck.discard(deck.take(3))
    mark = deck.mark()
    first = deck.discards, deck.take(5), deck.shuffle_in_discards().cards
    deck.go_back_to(mark)
    assert (deck.discards, deck.take(5), deck.shuffle_in_discards().cards) == first


@pytest.mark.parametrize("mark", [Deck(rng=2).mark(), Deck(decks=2, rng=1).mark(), None])
def test_the_mark_of_another_deck_is_refused(mark):
    with pytest.raises(ArgumentError, match="this deck"):
        Deck(rng=1).go_back_to(mark)


def test_arranging_sets_up_a_position_or_changes_nothing():
    deck = Deck(rng=1).arrange("As Kd", discards="2c")
    with pytest.raises(CardError, match="duplicate card As"):
        deck.arrange("As", discards="As")
    assert (deck.cards, deck.discards) == (Cards("As Kd"), Cards("2c"))
    deck.put_top("7h")  # The rest are out.
    assert deck.draw() == Card("7h")


def test_codes_are_taken_as_far_as_they_go_and_no_more_come_back():
    deck = Deck("2c 2d 2h")
    assert deck.take_codes(5) == bytes([0, 1, 2])
    deck.discard_codes(bytes([0, 1]))
    with pytest.raises(CardError, match="fewer are out"):
        deck.discard_codes(bytes([1, 2]))
    assert deck.discards == Cards("2c 2d")
