"""``simulate``: blocks of rounds that each have their own random stream, on any executor."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

import attrs
import numpy as np

from deckkit._compiled import engine_choice
from deckkit._support import blocks as _work
from deckkit._support.blocks import Progress
from deckkit._support.checks import quote, whole_number
from deckkit.blackjack._exact.basic_strategy import basic_strategy
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Outcome
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import VALUE_OF_CODE
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.blackjack._play.events import Result
from deckkit.blackjack._play.table import Player, Table
from deckkit.blackjack._play.view import View
from deckkit.blackjack._simulation import transition_tables
from deckkit.blackjack._simulation.result import Simulation, summarise
from deckkit.blackjack._simulation.round_batch import Rounds, play_shoes
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.tally import Tally
from deckkit.blackjack._simulation.transition_tables import POINTS_PER_BET, STRIDE, Tables
from deckkit.blackjack._strategy.chart import Chart
from deckkit.blackjack._strategy.counting import Count, CountLike, Ramp, RampLike, to_count, to_ramp
from deckkit.blackjack._strategy.index_plays import (
    CardCounter,
    Deviation,
    insurance_at,
    to_deviations,
    warn_of_unsuited_rules,
)
from deckkit.errors import ArgumentError
from deckkit.game import Bot
from deckkit.randomness import Purpose, RandomStream, RngLike, side_stream, to_game_id

_MOST_SEATS = 7
_MOST_ROUNDS = 10**15
_CARDS_PER_HAND, _MOST_CARDS_A_HAND = 2.76, 9
# Enough shoes that threads seldom meet at the GIL. With a power of two, rows would fight for cache.
_MOST_LANES, _MOST_CARDS_AT_ONCE = 140_000, 60_000_000
_SECONDS_A_HAND = 80e-9
_LEAST_BLOCK, _TABLE_BLOCK = 2**19, 2**13
_ENDLESS_CHIPS = 10**12


def simulate(
    rules: Rules,
    rounds: int,
    *,
    strategy: Bot[View, Action] | None = None,
    count: CountLike | None = None,
    deviations: Iterable[Deviation] = (),
    insurance_index: int | None = None,
    bets: RampLike | None = None,
    seats: int = 1,
    rng: RngLike = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Deal ``rounds`` from real shoes, and return the first seat's results.

    :param strategy: a :class:`Chart` (by default the rules' basic strategy) or a
        :class:`CardCounter`, which brings its own count, deviations and bets. Any other bot plays
        through a :class:`Table`, some hundreds of times more slowly.
    :param count: a :class:`Count`, a system's name or ten tags.
    :param deviations: index plays, such as ``ILLUSTRIOUS_18 + FAB_4``. Those two give a
        warning with a count or rules that they are not for.
    :param insurance_index: the count from which to insure.
    :param bets: a :class:`Ramp`, or its steps. Someone else plays the cards of a round sat out.
    :param seats: from 1 to 7. The others play basic strategy.
    :param executor: runs the blocks of rounds, in place of ``workers`` threads.

    Chips never run out, and the table limits do not apply. The same ``rng`` gives the same result
    for any ``workers`` or ``executor``, within a release.

    >>> bj.simulate(bj.Rules(), 1_000_000, rng=1)
    <Simulation: 1,000,000 rounds, mean ... +/- 0.0011..., std 1.15...>
    """
    rules = checked_rules(rules)
    rounds = whole_number("rounds", rounds, 1, _MOST_ROUNDS)
    seats = whole_number("seats", seats, 1, _MOST_SEATS)
    indices = to_deviations(deviations) + (
        () if insurance_index is None else (insurance_at(insurance_index),)
    )
    if strategy is not None and not callable(strategy):
        raise ArgumentError(f"strategy must be a Chart or a bot, not {quote(strategy)}")
    if isinstance(strategy, CardCounter):
        if count is not None or indices or bets is not None:
            raise ArgumentError("a CardCounter brings its own count, deviations and bets")
        count, indices, bets = strategy.count, strategy.deviations, strategy.bets
        strategy = strategy.chart
    if count is None and (indices or bets is not None):
        raise ArgumentError(
            "deviations, insurance_index and bets need a count, such as count='hi-lo'"
        )

    counting, ramp = (
        None if count is None else to_count(count),
        to_ramp({} if bets is None else bets),
    )
    bot = basic_strategy(rules) if strategy is None else strategy
    if isinstance(bot, Chart) or indices:
        bot = CardCounter(bot, count=counting or Count(), deviations=indices)  # type: ignore[arg-type]
    warn_of_unsuited_rules(indices, rules)
    others = (CardCounter(basic_strategy(rules)),) * (seats - 1) if seats > 1 else ()
    is_compiled = isinstance(bot, CardCounter) and engine_choice.wants_kernels(
        "simulation", rounds * seats * _SECONDS_A_HAND
    )
    job = _Job(rules, bot, others, counting, ramp, to_game_id(rng), is_compiled)
    total = Tally()
    for tally in _work.in_blocks(job, rounds, job.block(rounds), workers, progress, executor):
        total += tally
    return summarise(rules, ramp, job.game_id, total)


@attrs.frozen
class _Job:
    """All that a worker needs, in a form that pickles."""

    rules: Rules
    bot: Bot[View, Action]
    others: tuple[CardCounter, ...]
    count: Count | None
    ramp: Ramp
    game_id: int
    is_compiled: bool

    def _lanes(self) -> int:
        size = sum(full_shoe(self.rules))
        spare = size - rulings.cut_card(self.rules, size)
        may_run_out = spare < _MOST_CARDS_A_HAND * (len(self.others) + 2)  # That takes more memory.
        return min(_MOST_LANES, _MOST_CARDS_AT_ONCE // size // (3 if may_run_out else 1))

    def _rounds_per_shoe(self) -> float:
        """An estimate on the low side, so that one set of shoes is usually enough."""
        cut = rulings.cut_card(self.rules, sum(full_shoe(self.rules)))
        return max(1, cut / (_CARDS_PER_HAND * (len(self.others) + 2)))

    def block(self, rounds: int) -> int:
        if not isinstance(self.bot, CardCounter):
            return _TABLE_BLOCK
        at_once = int(self._lanes() * self._rounds_per_shoe())
        blocks = -(-rounds // (at_once * math.ceil(_LEAST_BLOCK / at_once)))
        return -(-rounds // (blocks + blocks % 2 * (blocks > 1)))  # Equal, and in pairs.

    def __call__(self, start: int, stop: int) -> Tally:
        random, tally = side_stream(self.game_id, Purpose.SIMULATION, start), Tally()
        if not isinstance(self.bot, CardCounter):
            played = self._through_a_table(stop - start, random)
            tally.add(self.rules, self.ramp, played, stop - start)
            return tally
        seats = [
            transition_tables.compiled(self.rules, player) for player in (self.bot, *self.others)
        ]
        while start < stop:
            lanes = min(self._lanes(), math.ceil((stop - start) / self._rounds_per_shoe()))
            start += self._add_shoes(tally, seats, lanes, stop - start, random)
        return tally

    def _add_shoes(
        self, tally: Tally, seats: list[Tables], lanes: int, most: int, random: RandomStream
    ) -> int:
        rules, setup = self.rules, (self.rules, lanes, self.count, random)
        if not (
            self.is_compiled and engine_choice.numba_works()
        ):  # A remote worker may lack Numba.
            return tally.add(rules, self.ramp, [*play_shoes(rules, seats, Shoes(*setup))], most)
        from deckkit.blackjack._simulation import round_kernels, shoe_kernels

        played = play_shoes(
            rules, seats, shoe_kernels.CompiledShoes(*setup), round_kernels.play_rounds
        )
        return tally.add(rules, self.ramp, list(played), most, round_kernels.add_rounds)

    def _through_a_table(self, rounds: int, random: RandomStream) -> list[Rounds]:
        bots = [self.bot, *(other.chart for other in self.others)]
        players = [Player(f"seat {seat}", _ENDLESS_CHIPS) for seat in range(len(bots))]
        table = Table(
            self.rules.replace(min_bet=None, max_bet=None),
            players,
            rng=random.below_each([2**32] * 4),
        )
        by_number: list[list[tuple[int, int, int, int]]] = []
        shoe, number = -1, 0
        for _ in range(rounds):
            before = table.view(0)
            shoe, number = (shoe + 1, 0) if before.shuffle_due else (shoe, number + 1)
            results = table.play_round([1] * len(bots), bots)[0]
            first, second, upcard = (
                table._round.boxes[0].first_cards + table._round.dealer[:1]
            ).translate(VALUE_OF_CODE)
            cell = ((first - 1) * STRIDE + second - 1) * STRIDE + upcard - 1
            by_number += [[]] * (number == len(by_number))
            by_number[number].append(
                (shoe, points_of(results), cell, self.count(before) if self.count else 0)
            )
        return [Rounds(*np.array(rows).T) for rows in by_number]


def points_of(results: Sequence[Result]) -> int:
    if results[0].outcome is Outcome.BLACKJACK:
        return 1 + int(results[0].insurance * POINTS_PER_BET)
    return int(sum(result.net for result in results) * POINTS_PER_BET)
