"""What a simulation found, and the bankroll figures that follow from it."""

from __future__ import annotations

import math

import attrs
import numpy as np

from deckkit._support.checks import quote, whole_number
from deckkit._support.money import to_fraction, to_money
from deckkit.arrays import Columns, FloatArray, IntArray
from deckkit.blackjack._counting.counting import Ramp, RampLike, to_ramp
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._play.stats import starting_hand_columns
from deckkit.blackjack._simulation import ramp_search
from deckkit.blackjack._simulation.encoding import gains
from deckkit.blackjack._simulation.tally import Tally
from deckkit.errors import ArgumentError
from deckkit.randomness import RandomStream, RngLike

_MOST_PATH_POINTS = 10**8
_CHANCE_STEPS = 2**32


@attrs.frozen(repr=False)
class Simulation:
    """The first seat's results, in units of a bet of 1. A round sat out counts as 0.

    >>> from deckkit import blackjack as bj
    >>> result = bj.simulate(bj.Rules(), 1_000_000, rng=1)
    >>> result.rounds, round(result.std, 1), round(result.stderr, 3)
    (1000000, 1.2, 0.001)
    """

    rules: Rules
    game_id: int
    """The ``rng`` that repeats this run."""
    rounds: int
    mean: float
    """The net for each round dealt."""
    std: float
    """The standard deviation of a round's net."""
    stderr: float
    """The standard error of the mean. It is taken over whole shoes, whose rounds are correlated,
    and is NaN if there was only one."""
    mean_bet: float
    """The opening bet for each round dealt."""
    # The rounds as a table: an item for each pair of a count and a unit bet's gain that occurred,
    # with the bet at that count and how many times it occurred.
    _counts: IntArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _gains: FloatArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _bets: FloatArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _times: IntArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _by_start: FloatArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)

    @property
    def edge(self) -> float:
        """The player's net for each unit of opening bet."""
        return self.mean / self.mean_bet if self.mean_bet else 0.0

    @property
    def n0(self) -> float:
        """The rounds until the expected win is one standard deviation; infinite without a win."""
        return (self.std / self.mean) ** 2 if self.mean > 0 else math.inf

    @property
    def score(self) -> float:
        """SCORE: the win in 100 rounds with a bankroll of 10,000 at Kelly stakes; ``1e6 / n0``."""
        return 1e6 / self.n0 if self.n0 else math.inf

    def risk_of_ruin(self, bankroll: float, *, rounds: int | None = None) -> float:
        """Return the chance of losing a bankroll within some ``rounds``, or else ever.

        The second is ``exp(-2 * mean * bankroll / std**2)``. Both treat the running total as
        smooth, which overstates the risk of a bankroll of only a few top bets.
        """
        units = float(to_money("bankroll", bankroll))
        return risk_of_ruin(self.mean, self.std, units, _trip_length(rounds))

    def bankroll_for(self, risk: float, *, rounds: int | None = None) -> float:
        """Return the bankroll that has this risk of ruin within some ``rounds``, or else ever.

        No bankroll lasts for ever in a game that does not win, so that gives infinity.
        """
        return bankroll_for(self.mean, self.std, _checked_risk(risk), _trip_length(rounds))

    def with_bets(self, bets: RampLike) -> Simulation:
        """Return the result of these very rounds under another ramp, without dealing again.

        Bets change no card, so every figure is what :func:`simulate` would give for the same game
        ID, but for ``stderr``, which here takes the rounds as independent.

        >>> from deckkit import blackjack as bj
        >>> flat = bj.simulate(bj.Rules(), 1_000_000, count="hi-lo", rng=1)
        >>> round(flat.with_bets({2: 4, 4: 8}).mean_bet, 1)
        1.7
        """
        ramp = to_ramp(bets)
        if ramp.steps:
            self._require_count("a ramp")
        by_item = np.array([ramp(count) for count in self._counts.tolist()])
        mean, std, mean_bet = _figures(self._gains, by_item, self._times)
        stderr = std / math.sqrt(self.rounds - 1) if self.rounds > 1 else math.nan
        return attrs.evolve(
            self, mean=mean, std=std, stderr=stderr, mean_bet=mean_bet, bets=by_item
        )

    def optimal_ramp(
        self,
        spread: float | None = None,
        *,
        bankroll: float | None = None,
        risk: float = 0.05,
        min_bet: float = 1,
        max_bet: float | None = None,
        sit_out: bool = False,
    ) -> Ramp:
        """Return the best bets by count, with the cost of those made while waiting for an edge.

        Without a bankroll, that is the ramp from ``min_bet`` up with the best :attr:`score`. With
        one, it is the ramp that wins most at no more than ``risk`` of ever losing it, and it may
        start higher. If no ramp wins, or none is that safe, :class:`~deckkit.ArgumentError` says so
        and names the bankroll needed.

        :param spread: the greatest bet over the least.
        :param min_bet: the table's minimum, in the bankroll's money. Bets are multiples of it.
        :param max_bet: the table's maximum.
        :param sit_out: watch the rounds that are not worth a bet.

        The edges are smoothed, so that the ramp does not chase this simulation's luck.

        >>> from deckkit import blackjack as bj
        >>> result = bj.simulate(bj.Rules(), 10_000_000, count="hi-lo", rng=1)
        >>> ramp = result.optimal_ramp(spread=12)
        >>> ramp(-1), ramp(9)
        (1.0, 12.0)
        """
        least, most = _bet_limits(min_bet, max_bet, may_be_zero=False)
        ratio = math.inf if spread is None else float(to_money("spread", spread))
        if ratio < 1:
            raise ArgumentError(
                f"spread is the greatest bet over the least, so not {quote(spread)}"
            )
        limits = ramp_search.Limits(least, most, ratio, bool(sit_out))
        chance = _checked_risk(risk)
        units = None if bankroll is None else float(to_money("bankroll", bankroll))
        if spread is None and max_bet is None and units is None:
            raise ArgumentError("give a spread, such as spread=12, or a max_bet or a bankroll")
        self._require_count("an optimal ramp")
        table = ramp_search.smoothed(self._counts, self._gains, self._times)
        if units is None:
            bets = ramp_search.best_score(table, limits)
        else:
            bets = ramp_search.best_win(table, limits, units, chance)
        return ramp_search.ramp_of(table.counts, bets)

    def _require_count(self, wanted: str) -> None:
        if self._counts.min() == self._counts.max():
            raise ArgumentError(f"{wanted} needs a simulation with count= whose count varied")

    def kelly_ramp(
        self,
        bankroll: float,
        *,
        fraction: float = 1,
        min_bet: float = 1,
        max_bet: float | None = None,
    ) -> Ramp:
        """Return the ramp that bets ``fraction`` of the Kelly stake, in whole units.

        The edge at each count comes from a straight line fitted over all rounds, since rare counts
        are noisy. A ``min_bet`` of 0 sits out counts without an edge.

        Kelly stakes have a risk of ruin of ``exp(-2 / fraction)``. The bets made while waiting for
        an edge add to it, so the stakes are scaled down until the ramp has no more than that risk
        over this simulation's rounds. Where that cannot be done, :class:`~deckkit.ArgumentError`
        names the bankroll needed. :meth:`optimal_ramp` takes any risk, and wins more for it.
        """
        units = to_money("bankroll", bankroll)
        share = to_money("fraction", fraction)
        least, most = _bet_limits(min_bet, max_bet, may_be_zero=True)
        self._require_count("a Kelly ramp")
        table = self.by_count()
        counts = np.asarray(table["count"], np.intp)
        frequencies, edges, stds = (
            np.asarray(table[name], float) for name in ("frequency", "edge", "std")
        )
        dealt = ramp_search.ByCount(counts, frequencies, edges, stds**2 + edges**2)
        line = np.polyfit(counts, edges, 1, w=np.sqrt(frequencies))
        stakes = np.polyval(line, counts) / (frequencies @ dealt.mean_squares)
        bets = ramp_search.kelly(dealt, stakes, float(units), float(share), least, most)
        return ramp_search.ramp_of(counts, bets)

    def outcomes(self) -> Columns:
        """Tabulate the rounds played by a unit bet's ``net``: ``rounds`` and ``frequency``."""
        played = self._bets > 0
        nets, groups = np.unique(self._gains[played].round(12), return_inverse=True)
        rounds = np.bincount(groups, self._times[played]).astype(np.int64)
        return {"net": nets, "rounds": rounds, "frequency": rounds / max(1, rounds.sum())}

    def by_count(self) -> Columns:
        """Tabulate by ``count`` before the deal: ``rounds``, ``frequency``, ``bet``, and the
        ``edge``, ``std`` and ``stderr`` of a unit bet, whether or not the round was sat out.
        """
        counts, first, groups = np.unique(self._counts, return_index=True, return_inverse=True)
        rounds = np.bincount(groups, self._times)
        sums = np.bincount(groups, self._times * self._gains)
        squares = np.bincount(groups, self._times * self._gains**2)
        edge = sums / rounds
        std = np.sqrt(np.maximum(squares / rounds - edge**2, 0))
        return {
            "count": counts,
            "rounds": rounds.astype(np.int64),
            "frequency": rounds / self.rounds,
            "bet": self._bets[first],
            "edge": edge,
            "std": std,
            "stderr": np.where(rounds > 1, std / np.sqrt(np.maximum(rounds - 1, 1)), np.nan),
        }

    def by_starting_hand(self) -> Columns:
        """Tabulate a unit bet's results in every round, as :meth:`Table.by_starting_hand` does."""
        return starting_hand_columns(self._by_start)

    def bankroll_paths(self, rounds: int, paths: int = 20, *, rng: RngLike = None) -> FloatArray:
        """Draw running totals in shape ``(paths, rounds)``, from independent rounds like these."""
        paths = whole_number("paths", paths, 1, _MOST_PATH_POINTS)
        rounds = whole_number("rounds", rounds, 1, _MOST_PATH_POINTS // paths)
        draws = RandomStream(rng).integers(_CHANCE_STEPS, paths * rounds) / _CHANCE_STEPS
        picks = np.searchsorted(self._times.cumsum() / self.rounds, draws, side="right")
        return (self._gains * self._bets)[picks].reshape(paths, rounds).cumsum(axis=1)

    def __repr__(self) -> str:
        return (
            f"<Simulation: {self.rounds:,} rounds, mean {self.mean:+.5f} +/- {self.stderr:.5f}, "
            f"std {self.std:.4f}>"
        )


def _figures(gains: FloatArray, bets: FloatArray, times: IntArray) -> tuple[float, float, float]:
    """Return the mean and the standard deviation of a round's net, and the mean bet."""
    nets = gains * bets
    mean = float(np.average(nets, weights=times))
    std = math.sqrt(np.average((nets - mean) ** 2, weights=times))
    return mean, std, float(np.average(bets, weights=times))


def _trip_length(rounds: int | None) -> float:
    return math.inf if rounds is None else whole_number("rounds", rounds, 1)


def _checked_risk(risk: float) -> float:
    chance = to_fraction(risk)
    if chance is None or not 0 < chance < 1:
        raise ArgumentError(f"risk must be between 0 and 1, such as 0.05, not {quote(risk)}")
    return float(chance)


def _bet_limits(min_bet: float, max_bet: float | None, *, may_be_zero: bool) -> tuple[float, float]:
    least = float(to_money("min_bet", min_bet, zero=may_be_zero))
    most = math.inf if max_bet is None else float(to_money("max_bet", max_bet))
    if least > most:
        raise ArgumentError(f"min_bet {least:g} is above max_bet {most:g}")
    return least, most


def summarise(rules: Rules, ramp: Ramp, game_id: int, tally: Tally) -> Simulation:
    """Turn the sums over all the rounds into a result."""
    rows = sorted((count, points, times) for (count, points), times in tally.rounds.items())
    counts, points, times = np.array(rows).T
    gain = gains(rules, points)
    bets = np.array([ramp(count) for count in counts.tolist()])
    rounds = int(times.sum())
    mean, std, mean_bet = _figures(gain, bets, times)
    return Simulation(
        rules=rules,
        game_id=game_id,
        rounds=rounds,
        mean=mean,
        std=std,
        stderr=_standard_error(tally, mean, rounds),
        mean_bet=mean_bet,
        counts=counts,
        gains=gain,
        bets=bets,
        times=times,
        by_start=tally.by_start,
    )


def _standard_error(tally: Tally, mean: float, rounds: int) -> float:
    """Return the standard error of the mean, with each shoe as one independent sample."""
    if tally.shoes < 2:
        return math.nan
    # The sum of (x - mean * n)² over shoes that net x in n rounds, multiplied out.
    squared_errors = max(0.0, float(tally.shoe_products @ [1, -2 * mean, mean**2]))
    return math.sqrt(squared_errors * tally.shoes / (tally.shoes - 1)) / rounds


_FAR_TAIL = -30  # Below this, a normal tail is too small for a float.
_HALVINGS = 60


def risk_of_ruin(mean: float, std: float, bankroll: float, rounds: float = math.inf) -> float:
    """Return the chance of being ``bankroll`` down at some time within the rounds."""
    if not std:
        return 1.0 if mean < 0 and -mean * rounds >= bankroll else 0.0
    exponent = -2 * mean * bankroll / std**2
    if rounds == math.inf:
        return math.exp(min(0, exponent))
    drift, spread = mean * rounds, std * math.sqrt(rounds)
    ends_ruined = math.exp(_log_normal_below((-bankroll - drift) / spread))
    would_recover = math.exp(exponent + _log_normal_below((-bankroll + drift) / spread))
    return min(1.0, ends_ruined + would_recover)


def _log_normal_below(z: float) -> float:
    """Return the logarithm of the chance that a standard normal deviate is below ``z``."""
    if z < _FAR_TAIL:
        return -z * z / 2 - math.log(-z * math.sqrt(math.tau))
    return math.log(math.erfc(-z / math.sqrt(2)) / 2)


def bankroll_for(mean: float, std: float, risk: float, rounds: float = math.inf) -> float:
    """Return the bankroll that has this risk within the rounds."""
    if rounds == math.inf:
        return -math.log(risk) * std**2 / (2 * mean) if mean > 0 else math.inf
    if not std:
        return max(0.0, -mean * rounds)
    too_little, enough = 0.0, std
    while risk_of_ruin(mean, std, enough, rounds) > risk:
        too_little, enough = enough, 2 * enough
    for _ in range(_HALVINGS):
        middle = (too_little + enough) / 2
        if risk_of_ruin(mean, std, middle, rounds) > risk:
            too_little = middle
        else:
            enough = middle
    return enough
