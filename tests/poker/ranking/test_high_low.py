from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit.poker._ranking import high_low

# Each player has a high and a low strength. Few values make ties and missing lows common.
showdowns = st.lists(st.tuples(st.integers(1, 3), st.integers(0, 2)), min_size=1, max_size=5)


def expected_shares(players, has_low_ranking):
    highs, lows = zip(*players, strict=True)
    deciding = [highs, lows] if has_low_ranking and any(lows) else [highs]
    shares = [Fraction(0)] * len(players)
    for strengths in deciding:
        for player, strength in enumerate(strengths):
            if strength == max(strengths):
                shares[player] += Fraction(1, len(deciding) * strengths.count(strength))
    return shares


def as_arrays(players, has_low_ranking):
    high, low = np.array(players, np.int16).T[:, :, None]
    return [high, low] if has_low_ranking else [high]


@given(showdowns, st.booleans())
def test_shares_of_arrays(players, has_low_ranking):
    shares = high_low.shares(high_low.half_winners(as_arrays(players, has_low_ranking)))
    assert shares[:, 0].tolist() == pytest.approx(expected_shares(players, has_low_ranking))


@given(showdowns, st.booleans())
def test_winners_of_one_pot(players, has_low_ranking):
    high = {player: strengths[0] for player, strengths in enumerate(players)}
    low = {player: strengths[1] for player, strengths in enumerate(players) if has_low_ranking}
    halves = high_low.pot_winners(list(high), high, low)
    shares = [
        sum(Fraction(1, len(halves) * len(winners)) for winners in halves if player in winners)
        for player in high
    ]
    assert shares == expected_shares(players, has_low_ranking)


@given(showdowns, st.booleans())
def test_the_first_share_against_each(players, has_low_ranking):
    shares = high_low.first_share_against_each(as_arrays(players, has_low_ranking))
    expected = [expected_shares([players[0], other], has_low_ranking)[0] for other in players]
    assert shares[:, 0].tolist() == expected


def test_a_low_outside_the_pot_does_not_split_it():
    assert high_low.pot_winners([2, 1], high={0: 9, 1: 5, 2: 5}, low={0: 7, 1: 0}) == [[2, 1]]
