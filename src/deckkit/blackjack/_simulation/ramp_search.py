"""Finding the best bets by count, from the edge and the spread of results at each count.

For a given win, the variance is least when each bet is in proportion to its edge over its mean
square, as far as the least and the greatest bet allow. So every ramp worth trying is given by a
least bet and that constant of proportion. Each is rounded to whole chips and then scored as it is,
with the losses of the bets made while waiting for an edge.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._counting.counting import Ramp
from deckkit.errors import ArgumentError

_SLOPES = 600
_MOST_LEAST_BETS = 60
_MOST_COUNTS = 200
"""With more counts than this, as very large tags give, neighbours share a bet."""
_STRAY_FROM_THE_CURVE = 0.001
"""About how far the true edge at a count lies from a smooth curve through all of them."""
_WIDEST_USEFUL_SPREAD = 1000
_KELLY_BANKS = np.geomspace(1, 1e12, 2500)  # About 1% apart.
_NONE_WINS = (
    "no ramp within these limits wins in this simulation; spread wider, sit out the poor counts, "
    "simulate more rounds or find a better game"
)


class ByCount(NamedTuple):
    """What a unit bet does at each count, from the lowest up."""

    counts: IntArray
    frequencies: FloatArray
    edges: FloatArray
    """They never fall as the count rises."""
    mean_squares: FloatArray
    as_dealt: ByCount | None = None
    """The same figures before they were smoothed."""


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
    as_dealt = ByCount(distinct, rounds / rounds.sum(), observed_edges, observed_squares)
    return ByCount(distinct, as_dealt.frequencies, edges, mean_squares, as_dealt)


def best_score(table: ByCount, limits: Limits) -> FloatArray:
    """Return the bets by count that have the greatest win for their standard deviation."""
    bets = _candidates(table, limits, limits.least)
    wins = np.isfinite(_bankrolls(table, bets, 1))
    if not wins.any():
        raise ArgumentError(_NONE_WINS)
    means, variances = _moments(table, bets[wins])
    best: FloatArray = bets[wins][np.argmax(means / np.sqrt(variances))]
    return best


def best_win(table: ByCount, limits: Limits, bankroll: float, risk: float) -> FloatArray:
    """Return the bets that win most within a risk of ruin, or say what bankroll that takes."""
    # These ramps do not depend on the bankroll, so a bankroll that the error names will be enough.
    modest = limits._replace(most=min(limits.most, limits.least * _WIDEST_USEFUL_SPREAD))
    limits = limits._replace(most=min(limits.most, max(limits.least, bankroll)))
    most_multiples = max(1, limits.most // limits.least)
    multiples = np.unique(np.geomspace(1, most_multiples, _MOST_LEAST_BETS).round())
    bets = np.vstack(
        [_candidates(table, modest, limits.least)]
        + [_candidates(table, limits, limits.least * multiple) for multiple in multiples]
    )
    needed = _bankrolls(table, bets, -math.log(risk))
    if needed.min() > bankroll:
        raise _too_little(bankroll, risk, needed[:_SLOPES].min())
    means, _ = _moments(table, bets)
    best: FloatArray = bets[np.argmax(np.where(needed <= bankroll, means, -np.inf))]
    return best


def kelly(
    dealt: ByCount,
    unit_stakes: FloatArray,
    bankroll: float,
    fraction: float,
    least: float,
    most: float,
) -> FloatArray:
    """Return Kelly stakes, scaled down if need be to have the risk that their fraction stands for.

    ``unit_stakes`` holds the Kelly stake at each count for a bankroll of 1.
    """
    banks = np.append(_KELLY_BANKS, bankroll * fraction)
    bets = np.clip(np.outer(banks, unit_stakes).round(), least, most) + 0.0  # Not -0.0.
    needed = _bankrolls(dealt, bets, 2 / fraction)
    fits = (banks <= banks[-1]) & (needed <= bankroll)
    if not fits.any():
        enough = np.maximum(needed, banks / fraction)[:-1].min()
        raise _too_little(bankroll, math.exp(-2 / fraction), enough)
    best: FloatArray = bets[np.argmax(np.where(fits, banks, 0))]
    return best


def _bankrolls(table: ByCount, bets: FloatArray, safety: float) -> FloatArray:
    """Return the bankroll at which each ramp has a risk of ``exp(-safety)``; infinite if it loses.

    A ramp must be that safe both by the smoothed edges and over the rounds as they were dealt.
    """
    means, variances = _moments(table, bets)
    needed = np.divide(safety * variances, 2 * means, np.full(len(bets), np.inf), where=means > 0)
    if table.as_dealt is not None:
        needed = np.maximum(needed, _bankrolls(table.as_dealt, bets, safety))
    return np.asarray(needed)


def _too_little(bankroll: float, risk: float, needed: float) -> ArgumentError:
    if needed == math.inf:
        return ArgumentError(_NONE_WINS)
    return ArgumentError(
        f"a bankroll of {bankroll:,.10g} is too small for a {100 * risk:.3g}% risk of ruin within "
        f"these limits: that takes {math.ceil(needed):,}; bring more, accept more risk, bet less "
        "while waiting or sit out"
    )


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
