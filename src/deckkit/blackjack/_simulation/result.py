"""What a simulation found, and the bankroll figures that follow from it."""

from __future__ import annotations

import math
from concurrent.futures import Executor

import attrs
import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import quote, whole_number
from deckkit._support.money import Money, to_fraction, to_money
from deckkit.arrays import Columns, FloatArray, IntArray
from deckkit.blackjack._counting.counting import MOST_SEATS, Ramp, RampLike, to_ramp
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.side_bets import SideBet, letters_of
from deckkit.blackjack._play.stats import starting_hand_columns
from deckkit.blackjack._simulation import ramp_search, ruin
from deckkit.blackjack._simulation.job import Job
from deckkit.blackjack._simulation.tactics import Outcomes, Tactics
from deckkit.blackjack._simulation.tally import Tally
from deckkit.errors import ArgumentError
from deckkit.randomness import RandomStream, RngLike

_MOST_PATH_POINTS = 10**8
_CHANCE_STEPS = 2**32
_TRIAL_ROUNDS = 1_000_000


@attrs.frozen(repr=False)
class Simulation:
    """The player's results, in units of a bet of 1.

    Figures are for each round of the player's time. So a round that is sat out counts as 0, and so
    does one that is lost in moving to another table.

    >>> from deckkit import blackjack as bj
    >>> result = bj.simulate(bj.Rules(), 1_000_000, rng=1)
    >>> result.rounds, round(result.std, 1), round(result.stderr, 3)
    (1000000, 1.2, 0.001)
    """

    rules: Rules
    game_id: int
    """The ``rng`` that repeats this run."""
    rounds: int
    """The rounds dealt."""
    mean: float
    """The net of a round, on all the player's hands and side bets."""
    std: float
    """The standard deviation of a round's net."""
    stderr: float
    """The standard error of the mean. It is taken over whole shoes, whose rounds are correlated,
    and is NaN if there was only one."""
    mean_bet: float
    """The opening bets of a round, without side bets."""
    share_played: float
    """The share of the rounds in which the player bets."""
    rounds_lost: float
    """The time spent in moving between tables, beyond :attr:`rounds`."""
    _tactics: Tactics
    # The rounds as a table: a row for each count and outcome that occurred. It has the gain of a
    # unit on each hand, and then of a unit on each side bet; and how many times it occurred.
    _counts: IntArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _gains: FloatArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _times: IntArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _by_start: FloatArray = attrs.field(eq=attrs.cmp_using(np.array_equal), hash=False)
    _job: Job | None = attrs.field(eq=False)
    """How to deal again; ``None`` for a bot that needs a table, which may not even pickle."""
    _workers: int = attrs.field(eq=False)
    _dealt_again: list[Simulation] = attrs.field(factory=list, eq=False)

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
        return ruin.risk_of_ruin(self.mean, self.std, units, _trip_length(rounds))

    def bankroll_for(self, risk: float, *, rounds: int | None = None) -> float:
        """Return the bankroll that has this risk of ruin within some ``rounds``, or else ever.

        No bankroll lasts for ever in a game that does not win, so that gives infinity.
        """
        return ruin.bankroll_for(self.mean, self.std, _checked_risk(risk), _trip_length(rounds))

    def with_bets(self, bets: RampLike) -> Simulation:
        """Return the result of these very rounds under another ramp, without dealing again.

        Bets change no card, so every figure is what :func:`simulate` would give for the same game
        ID, but for ``stderr``, which here takes the rounds as independent. The rounds are dealt
        again if the ramp plays other hands, or sits out other rounds where it may not come back.

        >>> from deckkit import blackjack as bj
        >>> flat = bj.simulate(bj.Rules(), 1_000_000, count="hi-lo", rng=1)
        >>> round(flat.with_bets({2: 4, 4: 8}).mean_bet, 1)
        1.7
        """
        ramp = to_ramp(bets)
        if ramp.steps or ramp.hands:
            self._require_count("a ramp")
        tactics = attrs.evolve(self._tactics, ramp=ramp)
        dealt = self._dealt_for(tactics)
        figures = _figures(tactics, dealt._counts, dealt._gains, dealt._times, dealt._time)
        stderr = figures["std"] / math.sqrt(dealt._time - 1) if self.rounds > 1 else math.nan
        return attrs.evolve(dealt, stderr=stderr, tactics=tactics, **figures)  # type: ignore[arg-type]

    @property
    def _time(self) -> float:
        return self.rounds + self.rounds_lost

    def _dealt_for(self, tactics: Tactics) -> Simulation:
        """Return a simulation whose rounds serve some tactics."""
        for dealt in (self, *self._dealt_again):
            if dealt._tactics.deals_like(tactics, self.rules):
                return dealt
        self._dealt_again[:] = [self._deal(tactics, self.rounds)]
        return self._dealt_again[0]

    def _deal(self, tactics: Tactics, rounds: int) -> Simulation:
        if self._job is None:
            raise ArgumentError("that changes the cards, so give the ramp to simulate as bets=")
        return run(attrs.evolve(self._job, tactics=tactics), rounds, self._workers)

    def _by_count(self) -> ramp_search.ByCount:
        hands = _hands_at(self._tactics.ramp, self._counts)
        return ramp_search.smoothed(self._counts, hands, self._gains[:, 0], self._times, self._time)

    def _trial(self, tactics: Tactics) -> ramp_search.ByCount:
        """Estimate what other tactics would meet.

        They change how often each count comes, which a short run shows. They hardly change the
        edge at a count, which only a long run shows, and so that is taken from this one.
        """
        trial = self._deal(tactics, min(self.rounds, _TRIAL_ROUNDS))
        return ramp_search.with_edges_of(self._by_count(), trial._by_count())

    def optimal_ramp(
        self,
        spread: float | None = None,
        *,
        bankroll: float | None = None,
        risk: float = 0.05,
        min_bet: float = 1,
        max_bet: float | None = None,
        chip: float | None = None,
        sit_out: bool = False,
        max_hands: int | None = None,
    ) -> Ramp:
        """Return the best bets by count, with the cost of those made while waiting for an edge.

        Without a bankroll, that is the ramp from ``min_bet`` up with the best :attr:`score`. With
        one, it is the ramp that wins most at no more than ``risk`` of ever losing it, and it may
        start higher. If no ramp wins, or none is that safe, :class:`~deckkit.ArgumentError` says so
        and names the bankroll needed.

        :param spread: the greatest bet on a hand over the least.
        :param min_bet: the table's minimum, in the bankroll's money.
        :param max_bet: the table's maximum.
        :param chip: bets are multiples of it; by default, of ``min_bet``.
        :param sit_out: watch the rounds that are not worth a bet.
        :param max_hands: also choose how many hands to play, and from which count. That deals
            again. Without it, the ramp keeps the hands of this simulation.

        The edges are smoothed, so that the ramp does not chase this simulation's luck.

        >>> from deckkit import blackjack as bj
        >>> result = bj.simulate(bj.Rules(), 10_000_000, count="hi-lo", rng=1)
        >>> ramp = result.optimal_ramp(spread=12)
        >>> ramp(-1), ramp(9)
        (1.0, 12.0)
        """
        goal = goal_of(spread, bankroll, risk, min_bet, max_bet, chip, sit_out=sit_out)
        self._require_count("an optimal ramp")
        self._require_ramp_alone(sits_out=sit_out)
        hands = self._tactics.ramp.hands
        if max_hands is not None:
            most = whole_number("max_hands", max_hands, 1, MOST_SEATS)
            choices = ramp_search.hands_to_try(self._by_count(), most)
            trials = [self._trial(self._playing(hands)) for hands in choices]
            hands = choices[ramp_search.simplest_best([goal.worth(trial) for trial in trials])]
        return self._ramp_for(goal, self._playing(hands))

    def _playing(self, hands: dict[int, int]) -> Tactics:
        """Return this simulation's tactics, but with some hands that bet in every round."""
        return attrs.evolve(self._tactics, ramp=Ramp({}, hands=hands))

    def _ramp_for(self, goal: ramp_search.Goal, tactics: Tactics) -> Ramp:
        table = self._dealt_for(tactics)._by_count()
        return ramp_search.ramp_of(table.counts, goal.bets(table), tactics.ramp.hands)

    def _require_ramp_alone(self, *, sits_out: bool) -> None:
        if any(ramp.base or any(ramp.steps.values()) for _, ramp in self._tactics.side_bets):
            raise ArgumentError("side bets add to the risk, so size the ramp in a run without them")
        if sits_out and not self.rules.mid_shoe_entry:
            raise ArgumentError(
                "this table forbids entry in mid-shoe, so do not sit out: simulate with leave_below"
            )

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
        self._require_ramp_alone(sits_out=not least)
        hands = self._tactics.ramp.hands
        dealt = self._dealt_for(self._playing(hands))
        by_row = _hands_at(dealt._tactics.ramp, dealt._counts)
        table = ramp_search.as_dealt(
            dealt._counts, by_row, dealt._gains[:, 0], dealt._times, dealt._time
        )
        bets = ramp_search.kelly(table, float(units), float(share), least, most)
        return ramp_search.ramp_of(table.counts, bets, hands)

    def outcomes(self) -> Columns:
        """Tabulate the rounds played by the ``net`` of a unit on each hand, without side bets:
        ``rounds`` and ``frequency``.
        """
        played = self._stakes()[:, 0] > 0
        nets, groups = np.unique(self._gains[played, 0].round(12), return_inverse=True)
        rounds = np.bincount(groups, self._times[played]).astype(np.int64)
        return {"net": nets, "rounds": rounds, "frequency": rounds / max(1, rounds.sum())}

    def _stakes(self) -> FloatArray:
        return self._tactics.stakes_at(self._counts.tolist())

    def by_count(self, side_bet: str | SideBet | None = None) -> Columns:
        """Tabulate by ``count`` before the deal: ``rounds``, ``frequency``, ``bet``, and the
        ``edge``, ``std`` and ``stderr`` of a unit bet, whether or not the round was sat out.

        If the ramp has ``hands``, that is a further column, and the unit is shared between them.
        Name one of the simulation's side bets for its figures instead.
        """
        column = 0 if side_bet is None else 1 + self._place_of(side_bet)
        hands = _hands_at(self._tactics.ramp, self._counts)
        gains = self._gains[:, column] / hands
        counts, first, groups = np.unique(self._counts, return_index=True, return_inverse=True)
        rounds = np.bincount(groups, self._times)
        edge = np.bincount(groups, self._times * gains) / rounds
        squares = np.bincount(groups, self._times * gains**2)
        std = np.sqrt(np.maximum(squares / rounds - edge**2, 0))
        return {
            "count": counts,
            "rounds": rounds.astype(np.int64),
            "frequency": rounds / self._time,
            "bet": self._stakes()[first, column],
            "edge": edge,
            "std": std,
            "stderr": np.where(rounds > 1, std / np.sqrt(np.maximum(rounds - 1, 1)), np.nan),
            **({"hands": hands[first]} if self._tactics.ramp.hands else {}),
        }

    def _place_of(self, side_bet: str | SideBet) -> int:
        names = [letters_of(bet.name) for bet, _ in self._tactics.side_bets]
        name = side_bet.name if isinstance(side_bet, SideBet) else str(side_bet)
        if letters_of(name) not in names:
            raise ArgumentError(f"{quote(name)} was not among the simulation's side_bets")
        return names.index(letters_of(name))

    def by_starting_hand(self) -> Columns:
        """Tabulate the first hand in every round, as :meth:`Table.by_starting_hand` does."""
        return starting_hand_columns(self._by_start)

    def bankroll_paths(self, rounds: int, paths: int = 20, *, rng: RngLike = None) -> FloatArray:
        """Draw running totals in shape ``(paths, rounds)``, from independent rounds like these."""
        paths = whole_number("paths", paths, 1, _MOST_PATH_POINTS)
        rounds = whole_number("rounds", rounds, 1, _MOST_PATH_POINTS // paths)
        draws = RandomStream(rng).integers(_CHANCE_STEPS, paths * rounds) / _CHANCE_STEPS
        picks = np.searchsorted(self._times.cumsum() / self._time, draws, side="right")
        nets = np.append((self._gains * self._stakes()).sum(axis=1), 0)  # The rest gain nothing.
        return nets[picks].reshape(paths, rounds).cumsum(axis=1)

    def __repr__(self) -> str:
        return (
            f"<Simulation: {self.rounds:,} rounds, mean {self.mean:+.5f} +/- {self.stderr:.5f}, "
            f"std {self.std:.4f}>"
        )


def _hands_at(ramp: Ramp, counts: IntArray) -> IntArray:
    return np.array(list(map(ramp.hands_at, counts.tolist())))


def _figures(
    tactics: Tactics, counts: IntArray, gains: FloatArray, times: IntArray, time: float
) -> dict[str, float]:
    """Return the figures that depend on the bets. Any time beyond the table's gains nothing."""
    stakes = tactics.stakes_at(counts.tolist())
    nets, bets = (gains * stakes).sum(axis=1), stakes[:, 0]
    mean = float(times @ nets / time)
    squares = times @ (nets - mean) ** 2 + (time - times.sum()) * mean**2
    return {
        "mean": mean,
        "std": math.sqrt(squares / time),
        "mean_bet": float(times @ (bets * _hands_at(tactics.ramp, counts)) / time),
        "share_played": float(times @ (bets > 0) / time),
    }


def goal_of(
    spread: float | None,
    bankroll: float | None,
    risk: float,
    min_bet: Money,
    max_bet: Money | None,
    chip: float | None,
    *,
    sit_out: bool = False,
) -> ramp_search.Goal:
    """Check what a user asks of a ramp."""
    least, most = _bet_limits(min_bet, max_bet, may_be_zero=False)
    ratio = math.inf if spread is None else float(to_money("spread", spread))
    if ratio < 1:
        raise ArgumentError(f"spread is the greatest bet over the least, so not {quote(spread)}")
    size = None if chip is None else to_money("chip", chip)
    if size is not None and to_money("min_bet", min_bet) % size:
        raise ArgumentError(f"a least bet of {least:g} cannot be made of chips of {float(size):g}")
    limits = ramp_search.Limits(least, most, ratio, bool(sit_out), float(size or 0))
    units = None if bankroll is None else float(to_money("bankroll", bankroll))
    chance = _checked_risk(risk)
    if spread is None and max_bet is None and units is None:
        raise ArgumentError("give a spread, such as spread=12, or a max_bet or a bankroll")
    return ramp_search.Goal(limits, units, chance)


def _trip_length(rounds: int | None) -> float:
    return math.inf if rounds is None else whole_number("rounds", rounds, 1)


def _checked_risk(risk: float) -> float:
    chance = to_fraction(risk)
    if chance is None or not 0 < chance < 1:
        raise ArgumentError(f"risk must be between 0 and 1, such as 0.05, not {quote(risk)}")
    return float(chance)


def _bet_limits(min_bet: Money, max_bet: Money | None, *, may_be_zero: bool) -> tuple[float, float]:
    least = float(to_money("min_bet", min_bet, zero=may_be_zero))
    most = math.inf if max_bet is None else float(to_money("max_bet", max_bet))
    if least > most:
        raise ArgumentError(f"min_bet {least:g} is above max_bet {most:g}")
    return least, most


def run(
    job: Job,
    rounds: int,
    workers: int = 1,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Simulation:
    """Share a job's blocks out, and add up their tallies."""
    total = Tally()
    for tally in blocks.in_blocks(job, rounds, job.block_size(rounds), workers, progress, executor):
        total += tally
    return summarise(job, total, workers)


def summarise(job: Job, tally: Tally, workers: int = 1) -> Simulation:
    """Turn the sums over all the rounds into a result."""
    rows = sorted((count, outcome, times) for (count, outcome), times in tally.rounds.items())
    counts, outcomes, times = np.array(rows).T
    gains = Outcomes(job.rules, job.tactics).gains(outcomes)
    rounds, lost = int(times.sum()) + tally.barred, tally.moves * job.tactics.rounds_to_move
    figures = _figures(job.tactics, counts, gains, times, rounds + lost)
    return Simulation(
        rules=job.rules,
        game_id=job.game_id,
        rounds=rounds,
        mean=figures["mean"],
        std=figures["std"],
        stderr=_standard_error(tally, figures["mean"], rounds + lost),
        mean_bet=figures["mean_bet"],
        share_played=figures["share_played"],
        rounds_lost=lost,
        tactics=job.tactics,
        counts=counts,
        gains=gains,
        times=times,
        by_start=tally.by_start,
        job=job if job.is_tabulated else None,
        workers=workers,
    )


def _standard_error(tally: Tally, mean: float, rounds: float) -> float:
    """Return the standard error of the mean, with each shoe as one independent sample."""
    if tally.shoes < 2:
        return math.nan
    # The sum of (x - mean * n)² over shoes that net x in n rounds, multiplied out.
    squared_errors = max(0.0, float(tally.shoe_products @ [1, -2 * mean, mean**2]))
    return math.sqrt(squared_errors * tally.shoes / (tally.shoes - 1)) / rounds
