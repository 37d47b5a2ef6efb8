import copy
import dataclasses
import pickle
from collections import Counter
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    CustomDeck,
    Deck,
    DeckkitError,
    NotEnoughCardsError,
    dumps,
    loads,
    packs,
    shuffles,
)

UNO = ["skip", "skip", "wild", ("red", 7), ("red", 7), ("blue", 1)]


@dataclasses.dataclass
class Monster:
    name: str


@pytest.mark.parametrize("shuffle", ["fisher-yates", "swap", "riffle", shuffles.Riffle(2)])
@pytest.mark.parametrize("decks", [1, 8])
def test_a_game_id_shuffles_it_as_it_does_a_deck(shuffle, decks):
    ordinary = Deck(decks=decks, rng=7)
    custom = CustomDeck(packs.STANDARD, decks=decks, rng=7)
    for _ in range(2):
        assert custom.shuffle(shuffle).cut().cards == tuple(ordinary.shuffle(shuffle).cut().cards)


SOME_CARDS = st.lists(st.sampled_from(list(Cards("2c 3c 4c 5c As"))), max_size=3)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["take", "peek", "cut", "take_discards"]), st.integers(-1, 5)),
    st.tuples(st.sampled_from(["remove", "discard", "put_top", "put_bottom"]), SOME_CARDS),
    st.tuples(st.sampled_from(["shuffle", "shuffle_in_discards", "turn_over_discards", "reset"])),
    st.tuples(st.just("deal"), st.integers(0, 3), st.integers(0, 3)),
    st.tuples(st.just("draw")),
)


def outcome(deck, verb, *arguments):
    try:
        result = getattr(deck, verb)(*arguments)
    except DeckkitError as error:
        return type(error)
    if verb == "deal":
        return [tuple(hand) for hand in result]
    return tuple(result) if isinstance(result, Cards | tuple | Deck | CustomDeck) else result


@given(st.lists(STEPS, max_size=30))
def test_every_verb_does_what_a_decks_does(steps):
    ordinary = Deck("2c 3c 4c 5c", decks=2, rng=1)
    custom = CustomDeck(Cards("2c 3c 4c 5c"), decks=2, rng=1)
    for step in steps:
        assert outcome(custom, *step) == outcome(ordinary, *step)
        assert custom.cards == tuple(ordinary.cards)
        assert custom.discards == tuple(ordinary.discards)
    for deck in ordinary, custom:
        twin = loads(dumps(deck))
        assert twin.shuffle_in_discards().cards == deck.shuffle_in_discards().cards
        assert twin.reset().shuffle().cards == deck.reset().shuffle().cards


@pytest.mark.parametrize("make", [Deck.stacked, CustomDeck.stacked])
def test_taking_discards_gives_the_latest_last(make):
    deck = make(Cards("2c 3c 4c 5c"))
    deck.discard(deck.take(3))
    with pytest.raises(NotEnoughCardsError, match="cannot take 4 discards: the pile has 3"):
        deck.take_discards(4)
    assert list(deck.take_discards(0)) == []
    assert list(deck.take_discards(2)) == list(Cards("3c 4c"))
    assert list(deck.discards) == list(Cards("2c"))
    deck.put_top(Cards("4c"))  # The cards taken are out, so they may come back.
    assert list(deck.cards) == list(Cards("4c 5c"))


def test_one_item_is_told_from_several():
    deck = CustomDeck(UNO)
    deck.take(6)
    deck.discard("skip")
    deck.discard(("red", 7))
    deck.discard(("wild", ("red", 7)))
    deck.put_top(iter([("blue", 1)]))
    assert deck.discards == ("skip", ("red", 7), "wild", ("red", 7))
    assert deck.cards == (("blue", 1),)
    assert ("blue", 1) in deck


def test_what_could_be_one_item_or_several_is_refused():
    deck = CustomDeck(["a", "b", ("a", "b")])
    hand = deck.take(2)
    deck.draw()
    with pytest.raises(CardError, match="could be one card or 2"):
        deck.discard(hand)
    deck.discard([hand])
    deck.discard(iter(hand))
    assert deck.discards == (("a", "b"), "a", "b")


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        (["skip", "reverse"], "'reverse' is not in this pack"),
        (("red", 70), r"\('red', 70\) is not in this pack"),
        (["skip", "skip"], "duplicate card 'skip'"),
        ("wild", "duplicate card 'wild'"),
        (count(), "at most 65,000"),
    ],
)
def test_a_deck_never_gains_a_card(cards, message):
    deck = CustomDeck(UNO)
    deck.draw()
    with pytest.raises(CardError, match=message):
        deck.discard(cards)
    assert deck.discards == ()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_items_need_not_be_hashable_and_come_back_as_themselves(clone):
    deck = CustomDeck([Monster("imp"), Monster("imp"), {"cost": 3}, np.arange(2)])
    deck.put_top(deck.draw())
    deck = clone(deck)
    first, second, spell, numbers = deck.take(4)
    deck.discard([second, {"cost": 3}, numbers, Monster("imp")])
    assert list(map(id, deck.discards)) == list(map(id, [second, spell, numbers, first]))


def test_the_largest_deck_goes_round():
    deck = CustomDeck([Monster(str(number)) for number in range(65_000)], rng=1).shuffle()
    deck.discard(deck.take(65_000))
    assert len(deck.shuffle_in_discards()) == 65_000
    same = CustomDeck(["token"], decks=65_000)
    assert Counter(same.remove(["token"] * 64_999)) == {"token": 64_999}
    assert repr(same) == "<CustomDeck: 1 of 65,000 cards left>"


@pytest.mark.parametrize(
    ("pack", "options", "message"),
    [
        ("skip wild", {}, "split"),
        ({"skip", "wild"}, {}, "sort it"),
        ({"skip": 8}, {}, "Counter"),
        (52, {}, "list of cards"),
        (count(), {}, "at most 65,000"),
        (UNO, {"decks": 20_000}, "not 120,000 cards"),
        (UNO, {"decks": 0}, "decks"),
    ],
)
def test_a_bad_pack_is_refused(pack, options, message):
    with pytest.raises(ArgumentError, match=message):
        CustomDeck(pack, **options)
