"""Equity's shortcuts hold in any order of categories: each agrees with playing every board."""

from itertools import combinations

import numpy as np
import pytest

from deckkit import Cards, poker
from tests.poker.ranking.odd_orders import ODD_ORDERS

pytestmark = pytest.mark.parametrize("ranking", ODD_ORDERS, ids=str)

# With few ranks left, flushes often come with pairs and straights, and there are few boards.
DEAD = Cards([rank + suit for rank in "234QKA" for suit in "cdhs"])


def share_of_first(first, second, board, ranking, use=None):
    known = [Cards(cards).codes.tolist() for cards in (first, second, board)]
    left = sorted(set(range(52)) - set(DEAD.codes.tolist()).union(*known))
    boards = np.array([[*known[2], *rest] for rest in combinations(left, 5 - len(known[2]))])
    own, other = (
        poker.evaluate_batch([hand] * len(boards), board=boards, ranking=ranking, use=use)
        for hand in known[:2]
    )
    return np.mean((own > other) + (own == other) / 2)


@pytest.mark.parametrize("board", ["", "5h 9h 9c", "5h 9h Th 9c", "5h 9h Th 9c 9d"])
@pytest.mark.parametrize(
    ("hands", "use"), [(["6h 7h", "Jh Jd"], None), (["6h 7h 8c 6s", "Jh Jd 8h 5d"], 2)]
)
def test_two_hands(hands, use, board, ranking):
    expected = pytest.approx(share_of_first(*hands, board, ranking, use))
    options = {"dead": DEAD, "ranking": ranking, "use": use}
    assert poker.equity(hands, board=board, exact=True, **options).equity[0] == expected
    assert (
        poker.equity_batch([[hands[0]], hands[1]], board=[board], **options).equity[0, 0]
        == expected
    )


@pytest.mark.parametrize("board", ["5h 9h 9c", "5h 9h Th 9c"])
def test_a_hand_against_any_other(board, ranking):
    hand = "6h 7h"
    taken = {*DEAD, *Cards(hand), *Cards(board)}
    others = combinations([card for card in ranking.pack if card not in taken], 2)
    expected = np.mean([share_of_first(hand, other, board, ranking) for other in others])
    options = {"dead": DEAD, "ranking": ranking}
    alone = poker.equity([hand, "random"], board=board, exact=True, **options)
    in_a_batch = poker.equity_batch([[hand], "random"], board=[board], **options)
    assert [alone.equity[0], in_a_batch.equity[0, 0]] == pytest.approx([expected] * 2)
