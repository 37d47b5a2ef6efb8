"""Equity's shortcuts hold in any order of categories: each agrees with playing every board."""

from itertools import combinations

import pytest

from deckkit import Cards, poker
from tests.poker.equity.brute_force import brute_force
from tests.poker.ranking.odd_orders import ODD_ORDERS

pytestmark = pytest.mark.parametrize("ranking", ODD_ORDERS, ids=str)

# With few ranks left, flushes often come with pairs and straights, and there are few boards.
DEAD = Cards([rank + suit for rank in "234QKA" for suit in "cdhs"])


def live_cards(ranking, board):
    return [card for card in ranking.pack if card not in DEAD and card not in Cards(board)]


@pytest.mark.parametrize("board", ["", "5h 9h 9c", "5h 9h Th 9c", "5h 9h Th 9c 9d"])
@pytest.mark.parametrize(
    ("hands", "use"), [(["6h 7h", "Jh Jd"], None), (["6h 7h 8c 6s", "Jh Jd 8h 5d"], 2)]
)
def test_two_hands(hands, use, board, ranking):
    holdings = [{Cards(hand): 1} for hand in hands]
    live = live_cards(ranking, board)
    (equities, _, _), _, _ = brute_force(holdings, Cards(board), live, ranking, use=use)
    options = {"dead": DEAD, "ranking": ranking, "use": use}
    alone = poker.equity(hands, board=board, exact=True, **options)
    in_a_batch = poker.equity_batch([[hands[0]], hands[1]], board=[board], **options)
    assert alone.equity[0] == pytest.approx(equities[0])
    assert in_a_batch.equity[0, 0] == pytest.approx(equities[0])


@pytest.mark.parametrize("board", [pytest.param("5h 9h 9c", marks=pytest.mark.slow), "5h 9h Th 9c"])
def test_a_hand_against_any_other(board, ranking):
    hand = "6h 7h"
    live = live_cards(ranking, board)
    holdings = [{Cards(hand): 1}, {Cards(other): 1 for other in combinations(live, 2)}]
    (equities, _, _), _, _ = brute_force(holdings, Cards(board), live, ranking)
    options = {"dead": DEAD, "ranking": ranking}
    alone = poker.equity([hand, "random"], board=board, exact=True, **options)
    in_a_batch = poker.equity_batch([[hand], "random"], board=[board], **options)
    assert alone.equity[0] == pytest.approx(equities[0])
    assert in_a_batch.equity[0, 0] == pytest.approx(equities[0])
