import copy
import pickle
from collections import Counter

import pytest

from deckkit import CardError, CustomDeck, Deck, DeckkitError, Suit, deal_batch, dumps, loads, packs
from deckkit.packs import TAROT, TarotCard
from tests.programs import run


def test_there_are_78_different_cards():
    assert len(set(TAROT)) == len({card.name for card in TAROT}) == len(TAROT) == 78


@pytest.mark.parametrize("suit", Suit)
def test_a_suit_has_fourteen_cards(suit):
    assert [card.rank for card in TAROT if card.suit is suit] == list(range(1, 15))


def test_there_are_21_trumps():
    assert [card.rank for card in TAROT if card.is_trump] == list(range(1, 22))


def test_the_points_are_the_federations():
    assert Counter(card.points for card in TAROT) == {4.5: 7, 3.5: 4, 2.5: 4, 1.5: 4, 0.5: 59}
    assert sum(card.points for card in TAROT) == 91


@pytest.mark.parametrize(
    ("name", "suit", "rank", "points", "kinds"),
    [
        ("ace of clubs", Suit.CLUBS, 1, 0.5, set()),
        ("jack of spades", Suit.SPADES, 11, 1.5, set()),
        ("knight of hearts", Suit.HEARTS, 12, 2.5, set()),
        ("queen of diamonds", Suit.DIAMONDS, 13, 3.5, set()),
        ("king of clubs", Suit.CLUBS, 14, 4.5, set()),
        ("1 of trumps", None, 1, 4.5, {"trump", "oudler"}),
        ("14 of trumps", None, 14, 0.5, {"trump"}),
        ("21 of trumps", None, 21, 4.5, {"trump", "oudler"}),
        ("Excuse", None, 0, 4.5, {"excuse", "oudler"}),
    ],
)
def test_cards(name, suit, rank, points, kinds):
    card = TarotCard(name)
    assert card.name == str(card) == f"{card}" == name
    assert card.suit is suit
    assert card.rank == rank
    assert card.points == points
    assert {kind for kind in ("trump", "oudler", "excuse") if getattr(card, f"is_{kind}")} == kinds


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        lambda card: pickle.loads(pickle.dumps(card)),
        lambda card: loads(dumps(card)),
        lambda card: eval(repr(card)),
    ],
)
def test_a_duplicate_is_equal(duplicate):
    assert tuple(map(duplicate, TAROT)) == TAROT


def test_a_name_may_have_digits_and_any_case():
    assert TarotCard(" 7  of Clubs") == TarotCard("seven of clubs")


@pytest.mark.parametrize("name", ["22 of trumps", "12 of hearts", "Qh", 5, None, []])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(CardError, match="as a Tarot card"):
        TarotCard(name)


@pytest.mark.parametrize("attribute", ["points", "_rank", "colour"])
def test_a_card_cannot_be_changed(attribute):
    with pytest.raises(AttributeError):
        setattr(TAROT[0], attribute, 3)


def test_cards_sort_into_the_order_of_the_pack():
    assert tuple(sorted(CustomDeck(TAROT, rng=1).shuffle())) == TAROT


@pytest.mark.parametrize("pack", [TAROT, list(TAROT[60:]), TAROT[0], "tarot"])
def test_an_ordinary_deck_points_to_custom_deck(pack):
    with pytest.raises(DeckkitError, match="CustomDeck"):
        Deck(pack)


def test_a_batch_points_to_custom_deck():
    with pytest.raises(CardError, match="CustomDeck"):
        deal_batch(1, 2, pack=packs.TAROT)


def test_a_saved_deck_goes_on_identically():
    deck = CustomDeck(TAROT, rng=1).shuffle()
    deck.discard(deck.take(6))
    loaded = loads(dumps(deck))
    assert loaded.shuffle_in_discards().cards == deck.shuffle_in_discards().cards


def test_importing_does_not_make_the_pack():
    loaded = run("-c", "import deckkit, sys; print(*sys.modules)").stdout.split()
    assert "deckkit.packs._tarot" not in loaded


def test_the_pack_does_not_load_attrs():
    program = "import deckkit, sys; deckkit.packs.TAROT; print(*sys.modules)"
    assert "attrs" not in run("-c", program).stdout.split()
