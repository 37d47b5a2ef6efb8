"""``simulate``: checking its arguments, and making a job of them."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor

from deckkit._numba import engine_choice
from deckkit._support.blocks import Progress
from deckkit._support.checks import quote, warn, whole_number
from deckkit._support.money import to_money
from deckkit.blackjack._charts.chart import Chart
from deckkit.blackjack._counting.counting import (
    MOST_SEATS,
    Count,
    CountLike,
    RampLike,
    checked_index,
    to_count,
    to_ramp,
)
from deckkit.blackjack._counting.index_plays import (
    CardCounter,
    Deviation,
    fitted_to,
    insurance_at,
    to_deviations,
)
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._play.view import View
from deckkit.blackjack._simulation.job import Job, fits_the_tables
from deckkit.blackjack._simulation.result import Simulation, run
from deckkit.blackjack._simulation.tactics import SideRampsLike, Tactics, read_side_bets
from deckkit.errors import ArgumentError
from deckkit.game import Bot
from deckkit.randomness import RngLike, to_game_id

_MOST_ROUNDS = 10**15
_NUMPY_SECONDS_PER_HAND = 80e-9


def simulate(
    rules: Rules,
    rounds: int,
    *,
    strategy: Bot[View, Action] | None = None,
    count: CountLike | None = None,
    deviations: Iterable[Deviation] = (),
    insurance_index: int | None = None,
    bets: RampLike | None = None,
    side_bets: SideRampsLike | None = None,
    leave_below: int | None = None,
    rounds_to_move: float = 0,
    seats: int = 1,
    rng: RngLike = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Deal ``rounds`` from real shoes, and return the first player's results.

    :param strategy: a :class:`Chart` (by default the rules' basic strategy) or a
        :class:`CardCounter`, which brings its own count, deviations and bets. Any other bot plays
        through a :class:`Table`, some hundreds of times more slowly.
    :param count: a :class:`Count`, a system's name or ten tags.
    :param deviations: index plays, such as ``ILLUSTRIOUS_18 + FAB_4``. Those two are
        :ref:`fitted to the rules, or refused <published-indices>`.
    :param insurance_index: the count from which to insure.
    :param bets: a :class:`Ramp`, or its steps. Someone else plays the cards of a round sat out.
    :param side_bets: for each :class:`SideBet` or its name, the amount on every hand, or a ramp.
        Below the lowest step of a dict, nothing is staked.
    :param leave_below: at a lower count than this, go to a fresh shoe before betting.
    :param rounds_to_move: the time that each such move takes, in rounds.
    :param seats: the players, from 1 to 7. The others play basic strategy. A ramp's further hands
        take further seats, up to 7 in all.
    :param executor: runs the blocks of rounds, in place of ``workers`` threads.

    Rules and a count that tell more than 31 kinds of card apart, by rank, suit and colour, are
    played through a :class:`Table` too, with a warning.

    Bets are in any unit that you like, so the table limits do not apply, and they never run out.
    The same ``rng`` gives the same result for any ``workers`` or ``executor``, within a release.

    >>> from deckkit import blackjack as bj
    >>> bj.simulate(bj.Rules(), 1_000_000, rng=1)
    <Simulation: 1,000,000 rounds, mean ... +/- 0.0011..., std 1.15...>
    """
    rules = checked_rules(rules)
    rounds = whole_number("rounds", rounds, 1, _MOST_ROUNDS)
    seats = whole_number("seats", seats, 1, MOST_SEATS)
    plays = to_deviations(deviations)
    if insurance_index is not None:
        plays += (insurance_at(insurance_index),)
    if strategy is not None and not callable(strategy):
        raise ArgumentError(f"strategy must be a Chart or a bot, not {quote(strategy)}")
    if isinstance(strategy, CardCounter):
        if count is not None or plays or bets is not None:
            raise ArgumentError("a CardCounter brings its own count, deviations and bets")
        count, plays, bets = strategy.count, strategy.deviations, strategy.bets
        strategy = strategy.chart
    ramp = to_ramp({} if bets is None else bets)
    system = None if count is None else to_count(count)
    tactics = Tactics(
        ramp,
        None if leave_below is None else checked_index("leave_below", leave_below),
        float(to_money("rounds_to_move", rounds_to_move, zero=True)),
        read_side_bets({} if side_bets is None else side_bets),
    )
    ramps = [ramp, *(side_ramp for _, side_ramp in tactics.side_bets)]
    goes_by_count = leave_below is not None or any(one.steps or one.hands for one in ramps)
    if system is None and (plays or goes_by_count):
        raise ArgumentError(
            "deviations, insurance_index, leave_below and bets need a count, such as count='hi-lo'"
        )

    plays = fitted_to(rules, plays)
    bot = basic_strategy(rules) if strategy is None else strategy
    if isinstance(bot, Chart) or plays:
        # Given plays for a bot that is no chart, CardCounter raises the error that says so.
        bot = CardCounter(bot, count=system or Count(), deviations=plays)  # type: ignore[arg-type]
    if isinstance(bot, CardCounter) and not fits_the_tables(rules, system):
        warn(
            "these rules and this count tell too many kinds of card apart for the fast simulator, "
            "so a Table plays the rounds, some hundreds of times more slowly; drop split_by_rank, "
            "a bonus in a suit or tags by colour to avoid that"
        )
    others = tuple(CardCounter(basic_strategy(rules)) for _ in range(seats - 1))
    wants_kernels = isinstance(bot, CardCounter) and engine_choice.wants_kernels(
        "simulation", rounds * seats * _NUMPY_SECONDS_PER_HAND
    )

    job = Job(rules, bot, others, system, tactics, to_game_id(rng), wants_kernels)
    return run(job, rounds, workers, progress, executor)
