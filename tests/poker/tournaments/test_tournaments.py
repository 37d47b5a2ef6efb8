from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, poker
from deckkit.poker._ranges.starting_hands import BEST_FIRST
from deckkit.poker._tournaments import preflop_equities


@given(
    st.lists(st.integers(1, 10**6), min_size=1, max_size=6),
    st.lists(st.integers(0, 1000), max_size=7).map(lambda prizes: sorted(prizes, reverse=True)),
)
def test_icm_agrees_with_listing_every_finish(stacks, prizes):
    money = [0.0] * len(stacks)
    for order in permutations(range(len(stacks))):
        chips = [stacks[player] for player in order]
        chance = np.prod([own / sum(chips[place:]) for place, own in enumerate(chips)])
        for player, prize in zip(order, prizes, strict=False):
            money[player] += chance * prize
    assert poker.icm(stacks, prizes) == pytest.approx(money)


def test_players_without_chips_share_the_last_places():
    assert poker.icm([0, 10, 0], [50, 30, 20]) == (25, 50, 25)


def test_prizes_in_rising_order_are_refused():
    with pytest.raises(ArgumentError, match="from the first place down"):
        poker.icm([50, 30, 20], [20, 30, 50])
    assert poker.icm([9, 1, 5], [10, 10, 10]) == pytest.approx([10, 10, 10])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: poker.icm([1] * 21, [1]), "at most 20"),
        (lambda: poker.icm([1, -1], [1]), "each of the stacks"),
        (lambda: poker.icm({"Ada": 1}, [1]), "list of numbers"),
        (lambda: poker.icm([0, 0], [1]), "must have chips"),
        (lambda: poker.push_fold(1500), "in big blinds"),
        (lambda: poker.push_fold(1.1, ante=0.2), "cannot post"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ArgumentError, match=message):
        call()


@given(st.integers(0, 168), st.integers(0, 168))
def test_the_stored_equities_are_exact(row, column):
    exact = poker.equity([str(BEST_FIRST[row]), str(BEST_FIRST[column])], exact=True).equity[0]
    assert preflop_equities.edges()[row, column] == pytest.approx(2 * exact - 1, abs=1e-6)


def test_push_fold_agrees_with_holdem_resources():
    assert poker.push_fold(7).push.weight("T3s") == 1
    assert poker.push_fold(7.7).push.weight("T3s") > 0.5
    assert poker.push_fold(7.8).push.weight("T3s") == 0
    assert poker.push_fold(5.6).call.weight("Q2o") == 1
    assert poker.push_fold(5.7).call.weight("Q2o") == 0


@pytest.mark.parametrize("hand", ["Qh5h", "Kh2d", "Jh7d", "5h4h", "9h7d", "Th2h", "Qh7d"])
def test_each_hand_takes_its_better_action(hand):
    stack, ante = 12, 0.125
    solution = poker.push_fold(stack, ante=ante)
    assert solution.exploitability < 1e-4

    def all_in(against):
        return stack * (2 * poker.equity([hand, against], exact=True).equity[0] - 1)

    called = solution.call.without(hand).weights.sum() / 1225
    pushing = called * all_in(solution.call) + (1 - called) * (1 + ante)
    gains = [pushing + 0.5 + ante, all_in(solution.push) + 1 + ante]
    for gain, hands in zip(gains, (solution.push, solution.call), strict=True):
        assert abs(gain) < 0.01 or hands.weight(hand) == (gain > 0)
