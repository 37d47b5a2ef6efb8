"""Finding the best bets by count, from the edge and the spread of results at each count.

For a given win, the variance is least when each bet is in proportion to its edge over its mean
square, as far as the least and the greatest bet allow. So every ramp worth trying is given by a
least bet and that constant of proportion. Each is rounded to whole chips and then scored as it is,
with the losses of the bets made while waiting for an edge.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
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
_STARTS_OF_SPREADING = 3
_NOISE = 0.02
_LEAST_SQUARE = 1e-9  # A few rounds may all have tied.
_KELLY_BANKS = np.geomspace(1, 1e12, 2500)  # About 1% apart.
_NONE_WINS = (
    "no ramp within these limits wins in this simulation; it takes a wider spread, fewer poor "
    "rounds played, more rounds simulated or a better game"
)


class ByCount(NamedTuple):
    """What a unit bet on each hand does at each count, from the lowest up."""

    counts: IntArray
    hands: IntArray
    frequencies: FloatArray
    edges: FloatArray
    """Of all the hands together, as are the mean squares."""
    mean_squares: FloatArray
    as_dealt: ByCount | None = None
    """The same figures before they were smoothed."""

    def usual_squares(self) -> FloatArray:
        """Return, for each count, the mean square over all rounds with as many hands."""
        weighted = np.bincount(self.hands, self.frequencies * self.mean_squares)
        usual: FloatArray = (
            weighted[self.hands] / np.bincount(self.hands, self.frequencies)[self.hands]
        )
        return usual


class Limits(NamedTuple):
    least: float
    """The table's minimum."""
    most: float
    spread: float
    may_sit_out: bool
    chip: float = 0
    """Every bet is a multiple of it. With 0, each is one of the minimum, or else the greatest."""


class Goal(NamedTuple):
    """The ramp that is wanted: of the best SCORE or, with a bankroll, the best win at some risk."""

    limits: Limits
    bankroll: float | None
    risk: float

    def bets(self, table: ByCount) -> FloatArray:
        if self.bankroll is None:
            return best_score(table, self.limits)
        return best_win(table, self.limits, self.bankroll, self.risk)

    def worth(self, table: ByCount) -> float:
        """Return how well the best ramp does or, with none, minus the bankroll that it needs."""
        try:
            mean, variance = _moments(table, self.bets(table))
        except ArgumentError:
            modest = _candidates(table, _modest(self.limits), self.limits.least)
            return -float(_bankrolls(table, modest, -math.log(self.risk)).min())
        return float(mean if self.bankroll else mean**2 / variance)


def simplest_best(worths: Sequence[float]) -> int:
    """Return the place of the first worth that is as good as any, but for the noise of trials."""
    best = max(worths)
    return next(place for place, worth in enumerate(worths) if worth >= best - _NOISE * abs(best))


def hands_to_try(table: ByCount, most: int) -> list[dict[int, int]]:
    """List the ways to spread that may be best, the simplest first: soon after there is an edge."""
    winning = table.counts[table.edges > 0][:_STARTS_OF_SPREADING].tolist()
    return [{}, *({start: hands} for hands in range(2, most + 1) for start in reversed(winning))]


def as_dealt(
    counts: IntArray, hands: IntArray, gains: FloatArray, times: IntArray, time: float
) -> ByCount:
    """Sum a simulation's table up by count. ``time`` also has the rounds that it lacks."""
    distinct, first, groups = np.unique(counts, return_index=True, return_inverse=True)
    rounds = np.bincount(groups, times)
    edges, squares = (np.bincount(groups, times * gains**power) / rounds for power in (1, 2))
    return ByCount(distinct, hands[first], rounds / time, edges, squares)


def smoothed(
    counts: IntArray, hands: IntArray, gains: FloatArray, times: IntArray, time: float
) -> ByCount:
    """Sum up as :func:`as_dealt` does, without letting a rare count's luck pass for an edge.

    Each hand's edge is drawn towards a parabola through them all, the further the fewer its rounds.
    """
    width = math.ceil((np.ptp(counts) + 1) / _MOST_COUNTS)
    dealt = as_dealt(counts // width * width, hands, gains, times, time)
    rounds = dealt.frequencies * time

    def curve(observed: FloatArray, degree: int) -> FloatArray:
        degree = min(degree, len(rounds) - 1)
        fit = np.polynomial.Polynomial.fit(dealt.counts, observed, degree, w=np.sqrt(rounds))
        return np.asarray(fit(dealt.counts))

    usual = np.maximum(dealt.usual_squares(), _LEAST_SQUARE)
    mean_squares = usual * np.maximum(curve(dealt.mean_squares / usual, degree=1), 1 / 2)
    noise = mean_squares / dealt.hands**2 / rounds
    trust = _STRAY_FROM_THE_CURVE**2 / (_STRAY_FROM_THE_CURVE**2 + noise)
    observed = dealt.edges / dealt.hands
    edges = trust * observed + (1 - trust) * curve(observed, degree=2)

    # The curve may turn at either end, so make the edges rise from the commonest count outwards.
    commonest = int(rounds.argmax())
    edges[commonest:] = np.maximum.accumulate(edges[commonest:])
    edges[commonest::-1] = np.minimum.accumulate(edges[commonest::-1])
    return dealt._replace(edges=edges * dealt.hands, mean_squares=mean_squares, as_dealt=dealt)


def with_edges_of(known: ByCount, trial: ByCount) -> ByCount:
    edges = np.interp(trial.counts, known.counts, known.edges / known.hands)
    return trial._replace(edges=edges * trial.hands, as_dealt=None)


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
    modest = _modest(limits)
    limits = limits._replace(most=min(limits.most, max(limits.least, bankroll)))
    step = limits.chip or limits.least
    fewest = limits.least / step
    multiples = np.geomspace(fewest, max(fewest, limits.most // step), _MOST_LEAST_BETS)
    bets = np.vstack(
        [_candidates(table, modest, limits.least)]
        + [_candidates(table, limits, step * multiple) for multiple in np.unique(multiples.round())]
    )
    needed = _bankrolls(table, bets, -math.log(risk))
    if needed.min() > bankroll:
        raise _too_little(bankroll, risk, needed[:_SLOPES].min())
    means, _ = _moments(table, bets)
    best: FloatArray = bets[np.argmax(np.where(needed <= bankroll, means, -np.inf))]
    return best


def _modest(limits: Limits) -> Limits:
    return limits._replace(most=min(limits.most, limits.least * _WIDEST_USEFUL_SPREAD))


def kelly(
    dealt: ByCount,
    bankroll: float,
    fraction: float,
    least: float,
    most: float,
) -> FloatArray:
    """Return Kelly stakes, scaled down if need be to the risk that their fraction stands for."""
    line = np.polyfit(dealt.counts, dealt.edges / dealt.hands, 1, w=np.sqrt(dealt.frequencies))
    unit_stakes = np.polyval(line, dealt.counts) * dealt.hands / dealt.usual_squares()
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
        f"these limits: that takes {math.ceil(needed):,}; bring more, accept more risk, or find "
        "a lower minimum"
    )


def _candidates(table: ByCount, limits: Limits, least: float) -> FloatArray:
    """Return the ramps that start from one least bet, with a row of bets for each."""
    most = min(limits.most, least * limits.spread)
    step = limits.chip or limits.least
    if limits.chip:
        most = max(least, math.floor(round(most / step, 9)) * step)
    # The bets on all the hands together never fall as the count rises.
    shape = np.maximum.accumulate(table.edges / table.mean_squares * table.hands) / table.hands
    winning = shape[shape > 0]
    if not len(winning):
        return np.full((1, len(shape)), least)
    slopes = np.geomspace(least / winning.max(), most / winning.min(), _SLOPES)
    wanted = np.outer(slopes, shape)
    bets: FloatArray = np.clip((wanted / step).round() * step, least, most)
    if limits.may_sit_out:
        bets[wanted < least / 2] = 0
    return bets


def _moments(table: ByCount, bets: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the mean and the variance of a round under each ramp."""
    means = bets @ (table.frequencies * table.edges)
    return means, bets**2 @ (table.frequencies * table.mean_squares) - means**2


def ramp_of(counts: IntArray, bets: FloatArray, hands: dict[int, int]) -> Ramp:
    """Return the ramp that has a step wherever the bet changes."""
    bets = bets.round(12)  # So that three chips of 0.1 are 0.3.
    changes = np.flatnonzero(np.diff(bets)) + 1
    steps = dict(zip(counts[changes].tolist(), bets[changes].tolist(), strict=True))
    return Ramp(steps, base=bets[0], hands=hands)
