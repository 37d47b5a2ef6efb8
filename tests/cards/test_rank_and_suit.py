"""Making a card from a rank and a suit."""

import itertools
import re

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from deckkit import Card, CardError, Rank, Suit

RANK_TEXTS = [
    "2 two deuce", "3 three", "4 four", "5 five", "6 six", "7 seven", "8 eight", "9 nine",
    "T 10 ten", "J jack", "Q queen", "K king", "A ace",
]  # fmt: skip
SUIT_TEXTS = ["c club clubs ♣ ♧", "d diamond diamonds ♦ ♢", "h heart hearts ♥ ♡", "s spades ♠ ♤"]


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
def test_every_rank_goes_with_every_suit_in_every_spelling(case):
    for rank, suit in itertools.product(range(13), range(4)):
        ranks = [Rank(rank), *case(RANK_TEXTS[rank]).split()]
        suits = [Suit(suit), suit, *case(SUIT_TEXTS[suit]).split()]
        assert {Card(*pair).code for pair in itertools.product(ranks, suits)} == {rank * 4 + suit}


@pytest.mark.parametrize("pair", [(" Q ", "h\n"), ("Q", "♥\ufe0f"), (np.str_("Q"), np.str_("h"))])
def test_text_from_files_and_arrays_reads(pair):
    assert Card(*pair) is Card("Qh")


@pytest.mark.parametrize("pair", [(10, 2), (np.int8(10), Suit.HEARTS), (np.int8(10), np.uint64(2))])
def test_a_number_with_a_numbered_suit_counts_from_zero(pair):
    assert Card(*pair) is Card("Qh")


@pytest.mark.parametrize("number", [*range(14), np.int8(10)])
def test_a_number_with_a_suit_in_text_is_refused(number):
    with pytest.raises(CardError):
        Card(number, "h")


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        ((10, "h"), "Card(Rank(10), 'h') for the queen, or Card('10', 'h') for the ten"),
        ((10, Suit.HEARTS), "Suit.HEARTS) for the queen, or Card('10', Suit.HEARTS) for the ten"),
        ((1, "s"), "Card(Rank(1), 's') for the three, or Card('A', 's') for the ace"),
        ((0, "c"), "Card(Rank(0), 'c') for the deuce"),
        ((13, "h"), "13 is not a rank: give a Rank, or text"),
        (("h", "Q"), "give the rank first"),
        ((Suit.HEARTS, Rank.TWO), "give the rank first"),
        (("11", "h"), "'11' is not a rank"),
        (("0", "h"), "'0' is not a rank"),
        (("Qh", "s"), "'Qh' is not a rank"),
        (("", ""), "'' is not a rank"),
        ((True, 2), "True is not a rank"),
        ((10.0, 2), "10.0 is not a rank"),
        (([1], "h"), "[1] is not a rank"),
        (("Q", "harts"), "'harts' is not a suit"),
        (("Q", "2"), "'2' is not a suit"),
        (("Q", 4), "4 is not a suit"),
        (("Q", Rank.TWO), "<Rank.TWO: 0> is not a suit"),
        (("Q", b"h"), "b'h' is not a suit"),
    ],
)
def test_errors_name_the_cause(pair, words):
    with pytest.raises(CardError, match=re.escape(words)):
        Card(*pair)


@seed(1)
@given(st.text("QqT10ha ", max_size=2), st.text("hS♥Q ", max_size=2))
def test_a_pair_of_texts_is_refused_or_agrees_with_the_card_in_words(rank, suit):
    try:
        card = Card(rank, suit)
    except CardError:
        return
    assert card is Card(f"{rank} of {suit}")
