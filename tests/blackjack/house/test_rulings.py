import pytest

from deckkit import blackjack as bj
from deckkit.blackjack._house.rulings import ACE, Situation, legal_actions


@pytest.mark.parametrize(
    ("values", "hands", "actions"),
    [
        ((ACE, 5), 1, "hit stand double"),
        ((ACE, 5), 2, "stand"),
        ((5, ACE), 2, "hit stand double"),
        ((5, ACE, 2), 2, "hit stand"),
    ],
)
def test_only_a_split_hand_that_began_with_an_ace_is_held_to_one_card(values, hands, actions):
    situation = Situation.of_cards(values, upcard=6, pair=False, hands=hands)
    assert list(legal_actions(bj.Rules(), situation)) == actions.split()


def test_a_hand_known_by_its_total_is_the_same_as_by_its_cards():
    by_cards = Situation.of_cards((ACE, 2, 4), upcard=6, pair=False)
    assert Situation.of_total(17, soft=True, upcard=6) == by_cards
