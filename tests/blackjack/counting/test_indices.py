"""Generated index plays and the measures of a count, against published figures and simulation."""

import numpy as np
import pytest

from deckkit import ArgumentError
from deckkit import blackjack as bj
from tests.blackjack.reference import rows
from tests.sampling import slow

RAMP = {1: 2, 2: 4, 3: 8, 4: 12}
NO_RESPLITS = bj.Rules(max_split_hands=2)  # Much quicker to solve, and nearly the same to count.


@pytest.fixture(scope="module", params=[NO_RESPLITS, slow(bj.Rules())])
def hi_lo(request):
    return bj.indices(request.param, "hi-lo")


def index_of(plays):
    return {(play.hand, play.upcard, play.at_or_above): play.index for play in plays}


def test_the_illustrious_18_land_within_a_point(hi_lo):
    found = index_of(hi_lo)
    for play, published in index_of(bj.ILLUSTRIOUS_18).items():
        assert found[play] == pytest.approx(published, abs=1)


def test_plays_are_ranked_by_their_gains(hi_lo):
    gains = [play.gain for play in hi_lo]
    assert gains == sorted(gains, reverse=True)
    assert gains[-1] > 0
    assert {play.hand for play in hi_lo[:2]} == {"insurance", "16"}


@pytest.mark.slow
def test_the_fab_4_land_within_a_point():
    found = index_of(bj.indices(bj.Rules(surrender="late")))
    for play, published in index_of(bj.FAB_4).items():
        assert found[play] == pytest.approx(published, abs=1)


def simulated_gain(rules, count, plays, bets, rounds):
    """What some plays add to a round, and its standard error."""
    with_plays, without = (
        bj.simulate(rules, rounds, count=count, deviations=used, bets=bets, rng=1, workers=2)
        for used in (plays, ())
    )
    return with_plays.mean - without.mean, np.hypot(with_plays.stderr, without.stderr)


@pytest.mark.slow
def test_a_simulation_wins_the_predicted_gain():
    rules = bj.Rules(decks=1, max_split_hands=2, penetration=0.6)
    plays = bj.indices(rules, "hi-opt-ii")
    gain, error = simulated_gain(rules, "hi-opt-ii", plays, {}, 8_000_000)
    assert gain > 5 * error
    assert gain == pytest.approx(sum(play.gain for play in plays), abs=3 * error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "count", "bets"),
    [
        (bj.Rules(surrender="early", dealer_peeks=False), "hi-lo", RAMP),
        (bj.Rules(decks=2), "red-seven", {0: 2, 2: 6}),
        (bj.Rules(), "ko", {-2: 4, 2: 8}),
        (bj.Rules.preset("spanish-21"), "hi-lo", {-2: 4, 0: 8}),
        (bj.Rules.preset("free-bet"), "wong-halves", RAMP),
    ],
    ids=str,
)
def test_other_games_win_the_predicted_gain(rules, count, bets):
    plays = bj.indices(rules, count, bets=bets)
    gain, error = simulated_gain(rules, count, plays, bets, 100_000_000)
    assert gain == pytest.approx(sum(play.gain for play in plays), abs=3 * error)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:the indices of:deckkit.DeckkitWarning")
def test_under_h17_the_generated_plays_beat_the_published():
    rules = bj.Rules(hit_soft_17=True)
    generated, published = (
        bj.simulate(
            rules, 300_000_000, count="hi-lo", deviations=plays, bets=RAMP, rng=1, workers=2
        )
        for plays in (bj.indices(rules), bj.ILLUSTRIOUS_18)
    )
    assert generated.mean > published.mean


@pytest.mark.parametrize(
    ("rules", "count", "message"),
    [
        (bj.Rules(penetration=0), "hi-lo", "every round follows a shuffle"),
        (bj.Rules(), [1] * 10, "tags are all equal"),
        ("vegas-strip", "hi-lo", "expected blackjack Rules"),
    ],
)
def test_questions_without_an_answer(rules, count, message):
    with pytest.raises(ArgumentError, match=message):
        bj.indices(rules, count)


def check_quality(count, betting, playing, insurance, rules=NO_RESPLITS):
    assert count.betting_correlation(rules) == pytest.approx(betting, abs=0.015)
    assert count.playing_efficiency(rules) == pytest.approx(playing, abs=0.04)
    assert count.insurance_correlation(rules) == pytest.approx(insurance, abs=0.01)


@pytest.mark.parametrize("rules", [NO_RESPLITS, slow(bj.Rules())])
def test_published_quality_of_counts(reference, rules):
    for row in rows(reference, "count_tags"):
        figures = (row[name] for name in ("betting_corr", "playing_eff", "insurance_corr"))
        check_quality(bj.Count(row["system"]), *map(float, figures), rules)


def test_published_quality_of_red_seven():
    check_quality(bj.Count("Red 7"), 0.98, 0.54, 0.78)


def test_counts_that_are_perfect_or_useless():
    assert bj.Count([4] * 9 + [-9]).insurance_correlation() == pytest.approx(1)
    effects = bj.effects_of_removal(NO_RESPLITS, strategy=bj.basic_strategy(NO_RESPLITS))
    as_tags = bj.Count({card: round(1000 * effect, 2) for card, effect in effects.items()})
    assert as_tags.betting_correlation(NO_RESPLITS) == pytest.approx(1, abs=0.001)
    check_quality(bj.Count([0] * 10), 0, 0, 0)
