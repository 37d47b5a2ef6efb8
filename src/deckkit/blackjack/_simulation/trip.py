"""``plan_trip``: from a table's rules and a bankroll to bets, hands, leaving and indices."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import partial

import attrs

from deckkit._support.blocks import Progress
from deckkit._support.checks import whole_number
from deckkit._support.money import to_money
from deckkit.blackjack._counting.counting import MOST_SEATS, Count, CountLike, Ramp, to_count
from deckkit.blackjack._counting.index_plays import Deviation, fitted_to, to_deviations
from deckkit.blackjack._counting.indices import indices
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._simulation import ramp_search, ruin
from deckkit.blackjack._simulation.result import Simulation, goal_of
from deckkit.blackjack._simulation.simulate import simulate
from deckkit.blackjack._simulation.tactics import Tactics
from deckkit.errors import ArgumentError
from deckkit.randomness import RngLike, to_game_id

_HANDS_AN_HOUR = 420
"""The dealer's own among them. That is 210 rounds alone, and 70 at a table of five."""
_COUNTS_TO_LEAVE_AT = 3
_ROUNDS_TO_RANK_INDICES = 2_000_000
_MARGIN = 1.96  # In standard errors, for 95% confidence.


@attrs.frozen
class TripPlan:
    """How to play one table, and what to expect of it. :func:`plan_trip` makes one."""

    count: Count
    deviations: tuple[Deviation, ...]
    """The index plays to learn, the most valuable first."""
    ramp: Ramp
    leave_below: int | None
    """``None`` if it is best to stay."""
    rounds_per_hour: float
    """Any that are lost in moving among them."""
    bankroll: float
    simulation: Simulation
    """Of all that together. It has the SCORE, N0 and the risk of a trip of any length."""

    @property
    def win_per_hour(self) -> float:
        """What an hour wins on average."""
        return self.simulation.mean * self.rounds_per_hour

    @property
    def win_margin(self) -> float:
        """The margin of error of that, at 95% confidence."""
        return _MARGIN * self.simulation.stderr * self.rounds_per_hour

    @property
    def risk(self) -> float:
        """The chance of ever losing the bankroll."""
        return self.simulation.risk_of_ruin(self.bankroll)

    @property
    def risk_interval(self) -> tuple[float, float]:
        """The risk if the win is at the top of its margin, and if it is at the bottom."""
        result, margin = self.simulation, _MARGIN * self.simulation.stderr
        risk_at = partial(ruin.risk_of_ruin, std=result.std, bankroll=self.bankroll)
        return risk_at(result.mean + margin), risk_at(result.mean - margin)


def plan_trip(
    rules: Rules,
    bankroll: float,
    *,
    count: CountLike = "hi-lo",
    deviations: Iterable[Deviation] | int = 18,
    spread: float = 12,
    chip: float | None = None,
    risk: float = 0.05,
    seats: int = 1,
    max_hands: int = 2,
    minutes_to_move: float | None = 5,
    rounds_per_hour: float | None = None,
    rounds: int = 30_000_000,
    rng: RngLike = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> TripPlan:
    """Find the way to play a table that wins most in an hour, within a ``risk`` of ruin.

    The rules need a ``min_bet``. If no way is that safe, :class:`~deckkit.ArgumentError` names the
    bankroll needed. The other arguments are those of :func:`simulate` and
    :meth:`Simulation.optimal_ramp`.

    :param deviations: the index plays, or how many of the most valuable to work out.
    :param chip: by default 5, or 25 or 100 where the minimum is several of those.
    :param minutes_to_move: what it takes to find a fresh shoe; ``None`` never leaves.
    :param rounds_per_hour: with one hand. By default it is 420 over the seats and the dealer.

    >>> from deckkit import blackjack as bj
    >>> rules = bj.Rules(min_bet=15, max_bet=1000)
    >>> plan = bj.plan_trip(rules, 30_000, deviations=bj.ILLUSTRIOUS_18, rounds=3_000_000, rng=1)
    >>> plan.ramp.base, plan.risk <= 0.05
    (25.0, True)
    """
    least = checked_rules(rules).min_bet
    if least is None:
        raise ArgumentError("a plan needs the table's minimum: give the rules a min_bet")
    goal = goal_of(
        spread,
        float(to_money("bankroll", bankroll)),
        risk,
        least,
        rules.max_bet,
        _usual_chip(least) if chip is None else chip,
    )
    seats = whole_number("seats", seats, 1, MOST_SEATS)
    most_hands = min(whole_number("max_hands", max_hands, 1, MOST_SEATS), MOST_SEATS + 1 - seats)
    pace = _HANDS_AN_HOUR / (seats + 1)
    if rounds_per_hour is not None:
        pace = float(to_money("rounds_per_hour", rounds_per_hour))
    leaving: list[tuple[int | None, float]] = [(None, 0)]
    system = to_count(count)
    if minutes_to_move is not None:
        lost = float(to_money("minutes_to_move", minutes_to_move, zero=True)) * pace / 60
        fresh = system(Table(rules).view(None))
        leaving += [(fresh - below, lost) for below in reversed(range(_COUNTS_TO_LEAVE_AT))]

    rounds = whole_number("rounds", rounds, 1)
    deal = partial(simulate, rules, count=system, seats=seats, rng=to_game_id(rng), workers=workers)
    if isinstance(deviations, int):
        most = whole_number("deviations", deviations)
        plain = deal(min(rounds, _ROUNDS_TO_RANK_INDICES))
        plays = indices(rules, system, bets=_rough_ramp(plain, spread), workers=workers)[:most]
    else:
        plays = fitted_to(rules, to_deviations(deviations))
    flat = deal(rounds, deviations=plays, progress=progress)
    flat._require_count("a plan")

    def pace_of(table: ramp_search.ByCount) -> float:
        """A further hand slows a round as a further player does."""
        return pace / (1 + float(table.frequencies @ (table.hands - 1)) / (seats + 1))

    spreading = ramp_search.hands_to_try(flat._by_count(), most_hands)
    choices = [Tactics(Ramp({}, hands=hands), *leave) for hands in spreading for leave in leaving]
    trials = list(map(flat._trial, choices))
    worths = list(map(goal.worth, trials))
    hourly = [
        worth * pace_of(trial) if worth > 0 else worth
        for worth, trial in zip(worths, trials, strict=True)
    ]
    tactics = choices[ramp_search.simplest_best(hourly)]
    ramp = flat._ramp_for(goal, tactics)
    result = flat._dealt_for(tactics).with_bets(ramp)
    return TripPlan(
        system,
        plays,
        ramp,
        tactics.leave_below,
        pace_of(result._by_count()),
        float(bankroll),
        result,
    )


def _usual_chip(least: Fraction) -> float:
    for chip, fewest in (100, 3), (25, 3), (5, 1):
        if least % chip == 0 and least >= fewest * chip:
            return chip
    return float(least)


def _rough_ramp(plain: Simulation, spread: float) -> Ramp:
    """Return a ramp that is good enough to tell which indices matter: those of the large bets."""
    table = plain._by_count()
    winning = table.counts[table.edges > 0].tolist()
    return Ramp(dict(zip(winning, (spread / 3, 2 * spread / 3, spread), strict=False)), base=1)
