"""Finding the best bets by count, from the edge and the spread of results at each count.

For a given win, the variance is least when each bet is in proportion to its edge over its mean
square, as far as the least and the greatest bet allow. So every ramp worth trying is given by a
least bet and that constant of proportion. Each is rounded to whole chips and then scored as it is,
with the losses of its waiting bets.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._strategy.counting import Ramp

_SLOPES = 600
_MOST_LEAST_BETS = 60
_MOST_COUNTS = 200
"""With more counts than this, as very large tags give, neighbours share a bet."""
_STRAY_FROM_THE_CURVE = 0.001
"""About how far the true edge at a count lies from a smooth curve through all of them."""


class ByCount(NamedTuple):
    """What a unit bet does at each count, from the lowest up."""

    counts: IntArray
    frequencies: FloatArray
    edges: FloatArray
    """They never fall as the count rises."""
    mean_squares: FloatArray


class Limits(NamedTuple):
    least: float
    """The table's minimum. Every bet is a multiple of it, or else the greatest."""
    most: float
    spread: float
    may_sit_out: bool


def smoothed(counts: IntArray, gains: FloatArray, times: IntArray) -> ByCount:
    """Sum a simulation's table up by count, without letting a rare count's luck pass for an edge.

    Each edge is drawn towards a parabola through them all, the further the fewer its rounds.
    """
    width = math.ceil((np.ptp(counts) + 1) / _MOST_COUNTS)
    distinct, groups = np.unique(counts // width * width, return_inverse=True)
    rounds = np.bincount(groups, times)
    observed_edges = np.bincount(groups, times * gains) / rounds
    observed_squares = np.bincount(groups, times * gains**2) / rounds

    def curve(observed: FloatArray, degree: int) -> FloatArray:
        degree = min(degree, len(distinct) - 1)
        fit = np.polynomial.Polynomial.fit(distinct, observed, degree, w=np.sqrt(rounds))
        return np.asarray(fit(distinct))

    usual_square = np.average(observed_squares, weights=rounds)
    mean_squares = np.maximum(curve(observed_squares, degree=1), usual_square / 2)
    trust = _STRAY_FROM_THE_CURVE**2 / (_STRAY_FROM_THE_CURVE**2 + mean_squares / rounds)
    edges = trust * observed_edges + (1 - trust) * curve(observed_edges, degree=2)

    # The curve may turn at either end, so make the edges rise from the commonest count outwards.
    commonest = int(rounds.argmax())
    edges[commonest:] = np.maximum.accumulate(edges[commonest:])
    edges[commonest::-1] = np.minimum.accumulate(edges[commonest::-1])
    return ByCount(distinct, rounds / rounds.sum(), edges, mean_squares)


def best_score(table: ByCount, limits: Limits) -> FloatArray:
    """Return the bets by count that have the greatest win for their standard deviation."""
    bets = _candidates(table, limits, limits.least)
    means, variances = _moments(table, bets)
    best: FloatArray = bets[np.argmax(means / np.sqrt(variances))]
    return best


def best_win(table: ByCount, limits: Limits, bankroll: float, risk: float) -> FloatArray:
    """Return the bets that win most within a risk of ruin or, if none is within it, the safest."""
    limits = limits._replace(most=min(limits.most, max(limits.least, bankroll)))
    most_multiples = max(1, limits.most // limits.least)
    multiples = np.unique(np.geomspace(1, most_multiples, _MOST_LEAST_BETS).round())
    bets = np.vstack(
        [_candidates(table, limits, limits.least * multiple) for multiple in multiples]
    )
    means, variances = _moments(table, bets)
    safety = 2 * means * bankroll / variances  # The risk is exp(-safety).
    is_safe = safety >= -math.log(risk)
    if means.max() <= 0:
        return best_score(table, limits)
    best: FloatArray = bets[
        np.argmax(np.where(is_safe, means, -np.inf) if is_safe.any() else safety)
    ]
    return best


def _candidates(table: ByCount, limits: Limits, least: float) -> FloatArray:
    """Return the ramps that start from one least bet, with a row of bets for each."""
    most = min(limits.most, least * limits.spread)
    shape = np.maximum.accumulate(table.edges / table.mean_squares)
    winning = shape[shape > 0]
    if not len(winning):
        return np.full((1, len(shape)), least)
    slopes = np.geomspace(least / winning.max(), most / winning.min(), _SLOPES)
    wanted = np.outer(slopes, shape)
    bets: FloatArray = np.clip((wanted / limits.least).round() * limits.least, least, most)
    if limits.may_sit_out:
        bets[wanted < least / 2] = 0
    return bets


def _moments(table: ByCount, bets: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the mean and the variance of a round under each ramp."""
    means = bets @ (table.frequencies * table.edges)
    return means, bets**2 @ (table.frequencies * table.mean_squares) - means**2


def ramp_of(counts: IntArray, bets: FloatArray) -> Ramp:
    """Return the ramp that has a step wherever the bet changes."""
    bets = bets.round(12)  # So that three chips of 0.1 are 0.3.
    changes = np.flatnonzero(np.diff(bets)) + 1
    return Ramp(
        dict(zip(counts[changes].tolist(), bets[changes].tolist(), strict=True)), base=bets[0]
    )
