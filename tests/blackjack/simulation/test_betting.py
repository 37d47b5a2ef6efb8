"""Ramps and risks: each prediction from one simulation is tried on fresh cards."""

import math
import re

import numpy as np
import pytest

from deckkit import ArgumentError
from deckkit import blackjack as bj
from deckkit.blackjack._simulation import ruin

RULES = bj.Rules(decks=2)
COUNTING = {"count": "hi-lo", "deviations": bj.ILLUSTRIOUS_18}


@pytest.fixture(scope="module")
def flat():
    return bj.simulate(RULES, 6_000_000, rng=1, **COUNTING)


@pytest.fixture(scope="module")
def fresh():
    return bj.simulate(RULES, 6_000_000, rng=2, **COUNTING)


def test_other_bets_give_what_dealing_again_does():
    ramp = {-1: 0, 0: 1, 2: 4.5, 4: 8}
    weighed = bj.simulate(RULES, 300_000, rng=1, **COUNTING).with_bets(ramp)
    dealt = bj.simulate(RULES, 300_000, rng=1, bets=ramp, **COUNTING)
    for figure in ("mean", "std", "mean_bet", "edge", "score"):
        assert getattr(weighed, figure) == getattr(dealt, figure)
    assert weighed.stderr == pytest.approx(dealt.stderr, rel=0.03)
    assert weighed.by_count()["bet"].tolist() == dealt.by_count()["bet"].tolist()
    assert weighed.outcomes()["rounds"].tolist() == dealt.outcomes()["rounds"].tolist()


def test_the_optimal_ramp_keeps_its_promise_on_fresh_cards(flat, fresh):
    ramp = flat.optimal_ramp(spread=12)
    bets = [ramp(count) for count in range(-30, 30)]
    assert bets == sorted(bets)
    assert (bets[0], bets[-1]) == (1, 12)
    predicted, found = flat.with_bets(ramp), fresh.with_bets(ramp)
    assert found.mean == pytest.approx(predicted.mean, abs=4 * found.stderr)


def test_no_ramp_found_by_trial_is_much_better(flat):
    best = flat.with_bets(flat.optimal_ramp(spread=8)).score
    random = np.random.default_rng(1)
    for _ in range(150):
        bets = np.sort(random.integers(1, 9, 7))
        tried = bj.Ramp(dict(enumerate(bets.tolist(), start=int(random.integers(-1, 3)))))
        assert flat.with_bets(tried).score < 1.02 * best


def test_waiting_bets_cost(flat):
    scores = [
        flat.with_bets(flat.optimal_ramp(spread, sit_out=sit_out)).score
        for spread, sit_out in [(2, False), (4, False), (12, False), (12, True)]
    ]
    assert scores == sorted(scores)
    assert flat.optimal_ramp(12, sit_out=True)(-1) == 0


@pytest.mark.parametrize("risk", [0.02, 0.2])
def test_a_ramp_for_a_bankroll_has_that_risk_within_the_limits(flat, fresh, risk):
    ramp = flat.optimal_ramp(bankroll=10_000, risk=risk, min_bet=5, max_bet=300)
    assert all(bet % 5 == 0 and 5 <= bet <= 300 for bet in (ramp.base, *ramp.steps.values()))
    assert math.log(fresh.with_bets(ramp).risk_of_ruin(10_000)) == pytest.approx(
        math.log(risk), rel=0.2
    )


def test_a_large_bankroll_raises_the_least_bet_to_keep_the_spread(flat):
    ramp = flat.optimal_ramp(4, bankroll=50_000)
    assert ramp.base > 10
    assert ramp(30) == 4 * ramp.base


def test_where_no_ramp_wins_none_is_given():
    six_to_five = bj.simulate(bj.Rules(blackjack_pays="6:5"), 500_000, count="hi-lo", rng=1)
    for ask in (
        lambda: six_to_five.optimal_ramp(2),
        lambda: six_to_five.optimal_ramp(2, bankroll=1000),
        lambda: six_to_five.kelly_ramp(1000, max_bet=2),
    ):
        with pytest.raises(ArgumentError, match="no ramp within these limits wins"):
            ask()


@pytest.mark.parametrize(
    ("find", "risk"),
    [
        (lambda flat, money: flat.optimal_ramp(12, bankroll=money, risk=0.05), 0.05),
        (lambda flat, money: flat.optimal_ramp(bankroll=money, risk=0.01, min_bet=2), 0.01),
        (lambda flat, money: flat.optimal_ramp(4, bankroll=money, sit_out=True), 0.05),
        (lambda flat, money: flat.kelly_ramp(money), math.exp(-2)),
        (lambda flat, money: flat.kelly_ramp(money, fraction=0.5, max_bet=12), math.exp(-4)),
        (lambda flat, money: flat.kelly_ramp(money, min_bet=0), math.exp(-2)),
    ],
)
def test_a_ramp_meets_its_risk_or_names_a_bankroll_that_does(flat, find, risk):
    refused = []
    for asked in (0.5, 40, 200, 400, 700, 1300, 20_000):
        bankroll = asked
        try:
            ramp = find(flat, bankroll)
        except ArgumentError as error:
            bankroll = int(re.search(r"takes ([\d,]+)", str(error))[1].replace(",", ""))
            assert bankroll > asked
            refused.append(asked)
            ramp = find(flat, bankroll)
        assert flat.with_bets(ramp).risk_of_ruin(bankroll) <= risk * (1 + 1e-9)
    assert 0.5 in refused
    assert 20_000 not in refused


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give a spread"),
        ({"spread": 0.5}, "greatest bet over the least"),
        ({"spread": 4, "min_bet": 0}, "min_bet must"),
        ({"min_bet": 10, "max_bet": 5}, "above max_bet"),
        ({"bankroll": 100, "risk": 5}, "between 0 and 1"),
    ],
)
def test_bad_limits(flat, options, message):
    with pytest.raises(ArgumentError, match=message):
        flat.optimal_ramp(**options)


def test_ramps_need_a_count():
    result = bj.simulate(RULES, 1000, rng=1)
    for ask in (lambda: result.optimal_ramp(12), lambda: result.with_bets({1: 2})):
        with pytest.raises(ArgumentError, match="count="):
            ask()
    assert result.with_bets(bj.Ramp({}, base=5)).mean == pytest.approx(5 * result.mean)


@pytest.mark.parametrize(("bets", "bankroll"), [({}, 40), ({1: 2, 2: 4, 3: 8}, 120)])
def test_the_risk_of_a_trip_is_how_often_trips_go_broke(flat, fresh, bets, bankroll):
    paths = fresh.with_bets(bets).bankroll_paths(1500, 3000, rng=1)
    broke = (paths.min(axis=1) <= -bankroll).mean()
    assert flat.with_bets(bets).risk_of_ruin(bankroll, rounds=1500) == pytest.approx(
        broke, abs=0.035
    )


def test_a_trip_tends_to_the_long_run(flat):
    result = flat.with_bets({1: 2, 2: 4, 3: 8})
    risks = [result.risk_of_ruin(300, rounds=10**power) for power in range(1, 10)]
    assert risks == sorted(risks)
    assert risks[-1] == pytest.approx(result.risk_of_ruin(300))
    bring = result.bankroll_for(0.1, rounds=5000)
    assert result.risk_of_ruin(bring, rounds=5000) == pytest.approx(0.1)


@pytest.mark.parametrize(("rounds", "risk"), [(9 * 10**6, 0), (10**7, 0.5), (11 * 10**6, 1)])
def test_a_steady_loss_does_not_overflow(rounds, risk):
    assert ruin.risk_of_ruin(-0.1, 1, 10**6, rounds) == pytest.approx(risk, abs=0.01)
