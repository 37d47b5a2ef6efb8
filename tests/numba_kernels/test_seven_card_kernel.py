"""The kernel that sorts seven cards gives what NumPy gives, for sound rows and for bad ones."""

from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import CardError, deal_batch, poker
from tests.numba_kernels.engines import needs_numba, on_both_engines
from tests.poker.ranking.odd_orders import ODD_ORDERS

pytestmark = needs_numba

RANKINGS = [poker.HIGH, poker.ACE_TO_FIVE, poker.EIGHT_OR_BETTER, *ODD_ORDERS]
ROWS = 700  # Two whole strips and part of a third.


def every_set_of_ranks():
    """Seven cards for each choice of ranks. The suits go round, so none is a flush."""
    ranks = [
        chosen
        for chosen in combinations_with_replacement(range(13), 7)
        if max(map(chosen.count, chosen)) <= 4
    ]
    return np.array(ranks) * 4 + np.arange(7) % 4


def every_flush():
    """Each set of five to seven ranks in one suit, filled up with cards of other suits."""
    random = np.random.default_rng(1)
    hands = []
    for size in (5, 6, 7):
        for ranks in combinations(range(13), size):
            suit = random.integers(4)
            others = [code for code in range(52) if code % 4 != suit]
            filling = random.choice(others, 7 - size, replace=False)
            hands.append([*(rank * 4 + suit for rank in ranks), *filling])
    return np.array(hands)


@pytest.mark.parametrize("ranking", RANKINGS)
def test_every_set_of_ranks_and_every_flush(ranking):
    hands = np.concatenate([every_set_of_ranks(), every_flush()]).astype(np.int8)
    hands = np.random.default_rng(2).permuted(hands, axis=1)
    with_numpy, with_numba = on_both_engines(lambda: poker.evaluate_batch(hands, ranking=ranking))
    assert np.array_equal(with_numpy, with_numba)


def test_the_short_deck():
    pack = poker.SHORT_DECK.pack.codes
    hands = np.random.default_rng(3).permuted(np.tile(pack, (20_000, 1)), axis=1)[:, :7].copy()
    with_numpy, with_numba = on_both_engines(
        lambda: poker.evaluate_batch(hands, ranking=poker.SHORT_DECK)
    )
    assert np.array_equal(with_numpy, with_numba)
    hands[300, 4] = 15  # The five of spades.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DECKKIT_ENGINE", "numba")
        with pytest.raises(CardError, match="row 300"):
            poker.evaluate_batch(hands, ranking=poker.SHORT_DECK)


@pytest.mark.parametrize("held", [2, 4])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, np.asarray])
def test_a_hand_and_a_board_in_any_layout(held, layout):
    cards = deal_batch(ROWS, 7, rng=4)
    hands, boards = layout(cards[:, :held]), layout(cards[:, held:])
    with_numpy, with_numba = on_both_engines(lambda: poker.evaluate_batch(hands, board=boards))
    assert np.array_equal(with_numpy, with_numba)


@given(st.integers(0, ROWS - 1), st.integers(0, 6), st.integers(-128, 127))
def test_any_byte_in_any_place_gets_the_same_answer_or_error(row, column, code):
    hands = deal_batch(ROWS, 7, rng=5)
    hands[row, column] = code

    def answer():
        try:
            return poker.evaluate_batch(hands).tolist()
        except CardError as error:
            return str(error)

    with_numpy, with_numba = on_both_engines(answer)
    assert with_numpy == with_numba
