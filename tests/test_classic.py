import numpy as np
import pytest

import deckkit
from deckkit import CardError, Cards, Deck, classic


@pytest.fixture(params=[list, np.array, np.int8, np.float64])
def deck(request):
    ranks, suits = request.param([0] * 52), request.param([0] * 52)
    assert classic.create_52_card_deck(ranks, suits) == 0
    return ranks, suits


def test_print_card(capsys):
    assert [classic.print_card(*card) for card in [(1, 0), (0, 1), (np.int8(12), 3)]] == [0] * 3
    assert capsys.readouterr().out == "three of clubs\ndeuce of diamonds\nace of spades\n"


@pytest.mark.parametrize("card", [(13, 0), (-1, 0), (0, 4), (0, -1), (1.5, 0), ("A", 0), (True, 0)])
def test_print_card_prints_error(card, capsys):
    assert classic.print_card(*card) == -1
    assert capsys.readouterr().out == "ERROR\n"


def test_the_deck_is_filled_in_place(deck):
    assert list(zip(*deck, strict=True)) == [divmod(index, 4) for index in range(52)]


def test_arrays_that_cannot_hold_a_deck_stay_as_they_were():
    ranks = [9] * 52
    for suits in ([9] * 51, (9,) * 52, Deck().suits, ranks, None, np.zeros((52, 2), int)):
        assert classic.create_52_card_deck(ranks, suits) == -1
        assert classic.shuffle(ranks, suits, 52) == -1
    assert ranks == [9] * 52


@pytest.mark.parametrize("game_id", [0, 12345])
def test_shuffle_agrees_with_deck(deck, game_id):
    assert classic.shuffle(*deck, 52, rng=game_id) == 0
    assert classic.cards(*deck, range(52)) == Deck(rng=game_id).shuffle("swap").cards


def test_shuffle_moves_only_the_first_cards(deck):
    assert classic.shuffle(*deck, 10, rng=1, shuffle="fisher-yates") == 0
    assert classic.cards(*deck, range(52)) == Deck(range(10), rng=1).shuffle().cards + range(10, 52)


@pytest.mark.parametrize(("n_cards", "code"), [(0, 0), (1, 0), (-1, -1), (53, -1), (2.0, -1)])
def test_shuffle_return_codes(deck, n_cards, code):
    assert classic.shuffle(*deck, n_cards) == code
    assert classic.cards(*deck, range(52)) == Deck().cards


def test_print_hand(deck, capsys):
    assert classic.print_hand(*deck, [51, 4, 999], 2, 52) == 0
    assert classic.print_hand(*deck, [], 0, 0) == 0
    assert capsys.readouterr().out == "ace of spades\nthree of clubs\n"


@pytest.mark.parametrize(
    "arguments",
    [([0], -1, 52), ([0], 1, -1), ([0, -1], 2, 52), ([0, 10], 2, 10), ([0], 2, 52), ([52], 1, 53)],
)
def test_print_hand_fails_without_printing(deck, arguments, capsys):
    assert classic.print_hand(*deck, *arguments) == -1
    assert capsys.readouterr().out == ""


def test_cards_reads_indices_not_codes():
    assert classic.cards([12, 0], [3, 1], np.array([1, 0])) == Cards("2d As")
    with pytest.raises(CardError, match="-1 is not an index"):
        classic.cards([12, 0], [3, 1], [-1])


def test_ranks_suits_and_categories_print_in_words():
    card, category = deckkit.Card("Ks"), deckkit.poker.Category.TWO_PAIR
    assert (
        f"{card.rank} of {card.suit:>7}; {card.rank:02d}; {category}"
        == "king of  spades; 11; two pair"
    )


@pytest.mark.parametrize(
    ("mistake", "hint"),
    [
        (lambda: deckkit.poker.evaluate(Deck().deal(2, 5)), "look like 2 hands"),
        (lambda: deckkit.poker.strength(Deck().deal(3, 2)), "look like 3 hands"),
        (lambda: deckkit.poker.winners([deckkit.poker.evaluate("As")]), "compare directly"),
        (lambda: deckkit.plot.position_heatmap(np.ones((3, 3))), "adds up to 1"),
        (lambda: deckkit.plot.position_heatmap("swap"), "position_matrix"),
        (lambda: deckkit.shuffles.measure_position_matrix(classic.shuffle), "'swap'"),
        (lambda: Deck(12345), "rng=12345"),
        (lambda: Deck().shuffle(42), "rng="),
    ],
)
def test_a_students_mistakes_get_hints(mistake, hint):
    with pytest.raises(deckkit.DeckkitError, match=hint):
        mistake()
