"""Sampled equity is unbiased, gives its error, and repeats."""

import pickle

import numpy as np
import pytest

from deckkit import (
    poker,
)


def test_sampling_is_unbiased_where_ranges_clash(monkeypatch):
    # Every range is drawn alone.
    monkeypatch.setattr("deckkit.poker._equity.sampled.dealer._MOST_JOINED", 1)
    hands, board = ["AA,77:0.2", "AK,AA", "AQs+,KK"], "Kd 7h 2s 2c"
    exact, sampled = (
        poker.equity(hands, board=board, exact=way, trials=100_000, rng=1) for way in (True, False)
    )
    assert (abs(np.array(sampled.equity) - exact.equity) < 4 * np.array(sampled.stderr)).all()
    assert sampled.by_combination(2) == pytest.approx(exact.by_combination(2), abs=0.02)


@pytest.mark.parametrize(("hand", "use"), [("AhKh", None), ("AhKh9c9d", 2)])
def test_random_hands(hand, use):
    options = {"board": "Kd 7h 2s 2c 8h", "use": use, "trials": 60_000, "rng": 1}
    exact, sampled = (poker.equity([hand, "random"], exact=way, **options) for way in (True, False))
    assert abs(sampled.equity[0] - exact.equity[0]) < 4 * sampled.stderr[0]
    if use is None:  # On the river, each combination's result is certain.
        assert sampled.by_combination(1) == exact.by_combination(1)


def test_the_standard_error_matches_the_spread():
    runs = [poker.equity(["AK", "AQ"], exact=False, trials=500, rng=seed) for seed in range(200)]
    assert np.std([run.equity[0] for run in runs]) == pytest.approx(
        np.mean([run.stderr[0] for run in runs]), rel=0.2
    )


def test_large_questions_are_sampled_and_repeat():
    calls = []
    result = poker.equity(
        ["random"] * 9 + ["20%"],
        trials=40_000,
        rng=1,
        workers=2,
        progress=lambda *c: calls.append(c),
    )
    assert result.exact is False
    assert calls[-1] == (40_000, 40_000)
    assert sum(result.equity) == pytest.approx(1)
    assert result == poker.equity(["random"] * 9 + ["20%"], trials=40_000, rng=1)
    assert pickle.loads(pickle.dumps(result)).categories == result.categories


def test_nearly_impossible_deals_get_a_right_answer():
    result = poker.equity(["QQ+"] * 6, rng=1, trials=30_000)
    assert result.equity == pytest.approx([1 / 6] * 6, abs=0.01)


def test_a_sampled_result_can_be_repeated_from_its_game_id():
    result = poker.equity(["AhKh", "QQ+:0.5,JJ"], exact=False, trials=1000)
    assert (
        poker.equity(["AhKh", "QQ+:0.5,JJ"], exact=False, trials=1000, rng=result.game_id) == result
    )
