import copy
import pickle
import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, Card, CardError, Cards, Rank, Suit

TEN_OF_HEARTS = [
    "Th", "10h", "TH", "th", "T♥", "10♡", "♥T", "HT", "0H", "T♥\ufe0f", "ten of hearts",
    "\U0001f0ba", "h10", " Th\n", "Ten  Of Hearts", "10 of hearts", "\ufeffTh", "♥\ufe0f10",
]  # fmt: skip
TWO_CARDS = [
    "AhKh", "Ah,Kh", "ah kh", "Ah\tKh", "Ah\r\nKh\r\n", "Ah\xa0Kh", "Ah, Kh", "[Ah Kh]", "hAhK",
    "['Ah', 'Kh']", "A♥\ufe0fK♥\ufe0f", "ace of hearts, king of hearts", "\U0001f0b1\U0001f0be",
]  # fmt: skip
code_lists = st.lists(st.integers(0, 53), max_size=12)


@pytest.mark.parametrize("text", TEN_OF_HEARTS)
def test_every_spelling_reads(text):
    assert Card(text).code == 34


@pytest.mark.parametrize("text", TWO_CARDS)
def test_every_way_to_list_cards_reads(text):
    assert Cards(text).codes.tolist() == [50, 46]


def test_tens_and_jokers_read_without_spaces():
    assert Cards("10h10s") == Cards([34, 35])
    assert Cards("joker JK Xb xr red joker Asjoker hJKs") == Cards(
        [52, 52, 52, 53, 53, 51, 52, 38, 47]
    )


@pytest.mark.parametrize(
    ("bad", "quoted"),
    [
        ("1h", "'1h'"), ("Ahx", "'Ahx'"), ("Ah K", "'K'"), ("A h", "'A'"), ("110h", "'110h'"),
        ("2s-5s", "'2s-5s'"), ("ten of harts", "'ten of harts'"), ("ace of", "'ace of'"),
        ("\U0001f0ac", "\U0001f0ac"), ("\x1b[31m", r"\x1b"), (-1, "-1"), (54, "54"), (256, "256"),
        (1.5, "1.5"), (2.0, "2.0"), (True, "True"), (None, "None"), ([0, True], "True"),
        (np.array([1.0]), "1.0"), (np.array([True]), "True"), (np.array([300]), "300"),
        (Rank.TEN, "Rank.TEN"), ([Suit.CLUBS], "Suit.CLUBS"), (b"23", "b'23'"),
        (np.zeros((2, 2), int), "(2, 2)"),
    ],
)  # fmt: skip
def test_errors_quote_the_bad_part(bad, quoted):
    with pytest.raises(CardError, match=re.escape(quoted)):
        Cards(bad)


def test_errors_stay_short():
    for huge in ("x" * 100_000, 10**5000):
        with pytest.raises(CardError) as caught:
            Cards(huge)
        assert len(str(caught.value)) < 200


@pytest.mark.parametrize(
    "arguments", [("",), ("As Ks",), (13, 0), (0, 4), (-1, 0), (Suit.CLUBS, Rank.TWO), (Rank.TEN,)]
)
def test_a_card_is_exactly_one_card(arguments):
    with pytest.raises(CardError):
        Card(*arguments)


def test_a_card_knows_its_parts():
    card = Card(Rank.TEN, Suit.HEARTS)
    assert card == Card(34) == Card(np.int8(34)) == Card(card) == Card(8, 2)
    assert str(card) == "Th"
    assert repr(card) == "Card('Th')"
    assert card.name == "ten of hearts"
    assert card.rank == Rank.TEN
    assert card.suit == Suit.HEARTS
    assert card.color == "red"
    assert Card(0).name == "deuce of clubs"
    assert Card("Ad").name == "ace of diamonds"
    assert [rank.pips for rank in Rank] == [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 1]
    assert [suit.color for suit in Suit] == ["black", "red", "red", "black"]
    assert Rank.parse("10") == 8
    assert Rank.parse("Two") == Rank.DEUCE
    assert Suit.parse("♠\ufe0f") == 3
    with pytest.raises(CardError, match="'1' as a rank"):
        Rank.parse("1")


def test_unicode_cards_match_the_unicode_database():
    for card in Cards(range(54)):
        expected = "PLAYING CARD " + card.name.replace("deuce", "two").upper()
        assert unicodedata.name(card.unicode) == expected


def test_jokers_have_a_color_but_no_rank_or_suit():
    assert all(card.is_joker for card in Cards("Xb Xr"))
    assert [card.color for card in Cards("Xb Xr")] == ["black", "red"]
    for part in ("rank", "suit"):
        with pytest.raises(CardError, match=f"red joker has no {part}"):
            getattr(Card("Xr"), part)
    assert Cards("Xb Th").ranks.tolist() == [-1, 8]
    assert Cards("Xb Th").suits.tolist() == [-1, 2]


@given(code_lists, st.sampled_from(["", "short", "symbol", "unicode", "name"]))
def test_what_is_written_reads_back(codes, style):
    assert Cards(format(Cards(codes), style)).codes.tolist() == codes


@given(st.text("AKT10hs♥ ,ofxJ\ufe0f", max_size=8) | st.text(max_size=6))
def test_any_text_reads_or_raises_card_error(text):
    try:
        cards = Cards(text)
    except CardError:
        return
    assert len(cards) <= len(text)


def test_formats_pad_and_suggest():
    assert f"{Card('As'):>4}|{Cards('As Th'):symbol:<7}|" == "  As|A♠ 10♥ |"
    with pytest.raises(ArgumentError, match="did you mean 'symbol'"):
        format(Card("As"), "symbols")


@given(code_lists, code_lists)
def test_cards_behave_like_tuples(first, second):
    a, b = Cards(first), Cards(second)
    assert (a == b) is (first == second)
    assert (a < b) is (first < second)
    assert (a >= b) is (first >= second)
    assert [card.code for card in a + b] == first + second
    assert a[1::2] == Cards(first[1::2])
    assert (a + b - a).sorted() == Cards(sorted(second))
    assert hash(a) == hash(Cards(first))


def test_searching_and_sorting():
    hand = Cards("Kd As Xb 2s Kd")
    assert "As" in hand
    assert "Ah" not in hand
    assert hand.count("Kd") == 2
    assert hand.index("Kd", 1) == 4
    assert hand[-1] == Card("Kd")
    assert hand.sorted(by="suit") == Cards("Kd Kd 2s As Xb")
    assert hand.sorted(reverse=True) == Cards("Xb As Kd Kd 2s")
    assert hand - "Kd" == Cards("As Xb 2s Kd")
    assert np.array([0]) + Cards("As") == "2c" + Cards("As") == Cards("2c As")
    with pytest.raises(CardError, match="Ah is not in"):
        hand - "Ah"
    with pytest.raises(CardError, match="As is named 2 times"):
        hand - "As As"


@pytest.mark.parametrize("value", [Card("Th"), Card("Xr"), Cards("As Kd"), Cards()])
def test_values_copy_and_pickle(value):
    assert {copy.copy(value), copy.deepcopy(value), pickle.loads(pickle.dumps(value))} == {value}


def test_values_cannot_be_changed():
    with pytest.raises(AttributeError):
        Card("As").code = 0
    source = np.array([1, 2])
    cards = Cards(source)
    source[0] = 9
    assert cards == Cards([1, 2])
    for array in (cards.codes, cards.ranks, cards.suits):
        assert array.dtype == np.int8
        assert not array.flags.writeable


def test_sum_does_not_add_a_deuce_of_clubs():
    hands = [Cards("As"), Cards("Kd")]
    assert Cards(hands) == sum(hands, Cards()) == Cards("As Kd")
    with pytest.raises(CardError, match="joins hands"):
        sum(hands)
