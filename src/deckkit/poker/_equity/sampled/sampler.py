"""Playing random deals, for one spot or for many rows at once.

Each trial deals the ranges first, and then the *rest* from the cards that they leave: the run-out,
followed by the hand of each ``"random"`` player. Trials go in blocks, and each block has a random
stream of its own, so the result does not depend on the threads or the engine.
"""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._numba import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.pot_shares import EQUITY, Answer, Figures
from deckkit.poker._equity.sampled.dealer import (
    FEWEST_TRIALS,
    USUAL_ATTEMPTS,
    Dealer,
    DrawNumbers,
    Picks,
    Ranker,
)
from deckkit.poker._equity.setting import Places, Setting, Spots, to_place_bits
from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.evaluator import SECONDS_A_HAND
from deckkit.randomness import Purpose, RandomStream, side_stream
from deckkit.shuffles._methods import strike_out

if TYPE_CHECKING:
    from numpy.typing import NDArray

_USUAL_TRIALS = 1_000_000
_USUAL_LOOKUPS = 20_000_000
# A block's size decides which deals it gets, so changing these changes what a game ID gives.
_FEWEST_TRIALS_A_BLOCK = 64
_MOST_TRIALS_A_BLOCK = 2**17
_MOST_LOOKUPS_A_BLOCK = 2**22
_ATTEMPTS_A_TRIAL = 8
"""Where ranges clash so often that a trial takes more attempts than this, blocks are smaller."""
_MOST_TRIALS_TOGETHER = 2**15
"""A row of a batch that has more trials is a job by itself, which the workers share."""


class Engine(NamedTuple):
    """NumPy's way to deal and rank, or Numba's. Both give the same results."""

    draw_numbers: DrawNumbers
    rankers: list[Ranker]
    workers: int


class _Totals(NamedTuple):
    """Sums over some trials."""

    figures: Figures
    """After the figures comes the sum of the squares of the shares, for the standard error."""
    by_holding: dict[int, NDArray[np.float64]]

    def plus(self, other: _Totals) -> _Totals:
        by_holding = {seat: own + other.by_holding[seat] for seat, own in self.by_holding.items()}
        return _Totals(self.figures + other.figures, by_holding)

    def means(self, trials: int) -> Figures:
        """Return the figures as chances, followed by the standard error of the equity."""
        means = self.figures / trials
        variance = np.maximum(means[..., -1] - means[..., EQUITY] ** 2, 0)
        means[..., -1] = np.sqrt(variance / (trials - 1))
        return means


class Sampler:
    """Deals and plays the trials of a setting. Every run gives the same deals."""

    def __init__(self, setting: Setting, game_id: int) -> None:
        self._setting = setting
        self._game_id = game_id
        self._lookups_a_trial = setting.question.lookups * setting.players
        self._dealer = Dealer(setting, side_stream(game_id, Purpose.EQUITY, 0))
        self._range_parts = {
            seat: setting.hand_parts(own.cards) for seat, own in setting.ranges.items()
        }

    def usual_trials(self) -> int:
        """Return a million, or a round number fewer if each trial is a lot of work."""
        affordable = min(
            _USUAL_TRIALS,
            _USUAL_LOOKUPS // self._lookups_a_trial,
            int(USUAL_ATTEMPTS * self._dealer.success_rate),
        )
        return max(FEWEST_TRIALS, round(affordable, -3))

    def engine(self, deals: int, workers: int) -> Engine:
        """Choose the engine for a job of this many deals."""
        setting = self._setting
        size = setting.question.ranked_size
        has_kernels = all(evaluator.is_plain_lookup(size) for evaluator in setting.evaluators)
        seconds = deals * self._lookups_a_trial * SECONDS_A_HAND
        draw_numbers: DrawNumbers = strike_out
        ranker = Ranker
        if has_kernels and engine_choice.wants_kernels("ranking", seconds):
            from deckkit.poker._equity.sampled import kernels  # Importing it loads Numba.

            draw_numbers, ranker = kernels.draw_numbers, kernels.NumbaRanker
        rankers = [ranker(evaluator, setting) for evaluator in setting.evaluators]
        return Engine(draw_numbers, rankers, workers)

    def answer(self, trials: int, workers: int, detail: bool, progress: Progress | None) -> Answer:
        """Sample the one spot that the setting was made for."""
        engine, spot = self.engine(trials, workers), self._setting.spot

        def play_block(start: int, stop: int) -> _Totals:
            random = side_stream(self._game_id, Purpose.EQUITY, 1 + start)
            picks = self._dealer.deal_ranges(stop - start, random)
            return self._play(engine, spot, stop - start, picks, random, detail)

        full_size = min(_MOST_TRIALS_A_BLOCK, _MOST_LOOKUPS_A_BLOCK // self._lookups_a_trial)
        fraction = min(1, _ATTEMPTS_A_TRIAL * self._dealer.success_rate)
        block_size = max(_FEWEST_TRIALS_A_BLOCK, int(full_size * fraction))
        by_block = blocks.in_blocks(play_block, trials, block_size, workers, progress)
        totals = reduce(_Totals.plus, by_block)
        means = totals.means(trials)[:, 0]
        return Answer(means[:, :-1], means[:, -1], totals.by_holding)

    def rows_at_once(self, trials: int) -> int:
        """Return how many rows of a batch make a block, or 0 if each is a job by itself."""
        if trials > _MOST_TRIALS_TOGETHER:
            return 0
        deals = min(_MOST_TRIALS_TOGETHER, _MOST_LOOKUPS_A_BLOCK // self._lookups_a_trial)
        return max(1, deals // trials)

    def figures(self, engine: Engine, spots: Spots, first_row: int, trials: int) -> Figures:
        """Sample a block of a batch's rows. The standard error follows the figures."""
        setting = self._setting
        random = side_stream(self._game_id, Purpose.EQUITY, 1 + first_row)
        figures = np.empty((setting.players, spots.rows, pot_shares.STDERR + 1))
        is_dealt = np.zeros(spots.rows, np.bool_)
        goes_together = self.rows_at_once(trials) > 0
        if goes_together:
            taken = to_place_bits(setting.places_taken(spots))
            picks, is_dealt = self._dealer.deal_ranges_around(taken, trials, random)
            if is_dealt.any():
                rows = is_dealt.nonzero()[0]
                totals = self._play(engine, spots.select(rows), trials, picks, random, False)
                figures[:, rows] = totals.means(trials)
        # A row that leaves little of the ranges gets its own setting, which lists that little.
        for row in (~is_dealt).nonzero()[0].tolist():
            game_id = (random.below(2**32) << 32) | random.below(2**32)
            alone = Sampler(Setting(setting.question_at(spots, row)), game_id)
            answer = alone.answer(trials, 1 if goes_together else engine.workers, False, None)
            figures[:, row] = np.column_stack([answer.figures, answer.stderr])
        return figures

    def _play(
        self,
        engine: Engine,
        spots: Spots,
        trials: int,
        picks: Picks,
        random: RandomStream,
        detail: bool,
    ) -> _Totals:
        """Finish and play the deals whose ranges are picked: ``trials`` for each row in turn."""
        setting = self._setting
        rest_size = spots.cards_to_come + setting.hand_size * len(setting.random_seats)
        taken = setting.places_taken(spots).repeat(trials, axis=1)
        rest = self._dealer.deal_rest(taken, picks, rest_size, engine.draw_numbers, random)
        hands = rest[spots.cards_to_come :].reshape(-1, setting.hand_size, rest.shape[1])
        random_hands = dict(zip(setting.random_seats, hands, strict=True))
        run_outs = rest[: spots.cards_to_come]
        strengths = self._rank(engine, spots, run_outs, picks, random_hands)
        halves = high_low.half_winners(strengths)
        *columns, squares = _total_shares(halves, spots.rows)
        by_holding = {}
        if detail:
            hand_order = setting.evaluators[0].hand_order
            columns += pot_shares.by_category(strengths[0][:, None], pot_shares.count, hand_order)
            by_holding = self._total_by_holding(picks, random_hands, high_low.shares(halves))
        return _Totals(np.stack([*columns, squares], axis=-1), by_holding)

    def _rank(
        self,
        engine: Engine,
        spots: Spots,
        run_outs: Places,
        picks: Picks,
        random_hands: dict[int, Places],
    ) -> list[NDArray[np.int16]]:
        """Return, for each ranking, the strengths in shape (players, deals)."""
        setting, rankers = self._setting, engine.rankers
        deals = run_outs.shape[1]
        trials = deals // spots.rows
        boards = spots.boards.T.repeat(trials, axis=1)
        listed_parts = dict(self._range_parts)
        for seat, hands in zip(setting.known_seats, spots.hands.swapaxes(0, 1), strict=True):
            listed_parts[seat] = setting.hand_parts(hands)
        if spots.rows > 1:  # A column of hands is like a range, from which each deal picks its row.
            row_by_deal = np.arange(spots.rows, dtype=np.int32).repeat(trials)
            picks = picks | dict.fromkeys(setting.known_seats, row_by_deal)

        strengths = np.empty((len(rankers), setting.players, deals), np.int16)
        step = rankers[0].hands_at_once(engine.workers) * len(rankers) // setting.question.lookups
        for start in range(0, deals, step):
            span = slice(start, start + step)
            for index, ranker in enumerate(rankers):
                shared = ranker.parts(run_outs[:, span], boards[:, span], setting.board_use)
                for seat, out in enumerate(strengths[index]):
                    if seat in random_hands:
                        held = ranker.parts(
                            random_hands[seat][:, span], boards[:0, span], setting.use
                        )
                    else:
                        held = listed_parts[seat][index]
                    chosen = picks[seat][span] if seat in picks else None
                    ranker.rank(held, chosen, shared, out[span])
        return list(strengths)

    def _total_by_holding(
        self, picks: Picks, random_hands: dict[int, Places], shares: NDArray[np.float64]
    ) -> dict[int, NDArray[np.float64]]:
        """Count how often each holding came, and total the shares that it won."""
        by_holding = {}
        for seat, own in self._setting.holdings.items():
            chosen: NDArray[np.integer]
            if seat in random_hands:
                # A random player's holdings are listed in the order of their bits.
                chosen = np.searchsorted(own.place_bits, to_place_bits(random_hands[seat]))
            else:
                chosen = picks.get(seat, np.zeros(shares.shape[1], np.intp))
            totals = [np.bincount(chosen, won, len(own.weights)) for won in (None, shares[seat])]
            by_holding[seat] = np.array(totals, np.float64)
        return by_holding


def _total_shares(halves: high_low.Halves, rows: int) -> list[NDArray[np.float64]]:
    """Total the shares, wins, ties and squares of the shares, each in shape (players, rows)."""
    players, deals = halves[0].shape
    # Most pots go whole to one player and are just counted. Only the others need dividing.
    split_deals = high_low.is_split(halves).nonzero()[0]
    split_halves = [won.take(split_deals, axis=1) for won in halves]
    shares = high_low.shares(split_halves)
    bounds = np.searchsorted(split_deals, np.arange(rows + 1) * (deals // rows))
    split_rows = np.diff(bounds).nonzero()[0]

    def by_row(values: NDArray[np.generic]) -> NDArray[np.float64]:
        totals = np.zeros((players, rows))
        totals[:, split_rows] = np.add.reduceat(values, bounds[split_rows], 1, np.float64)
        return totals

    wins = pot_shares.count(halves[0].reshape(players, rows, -1)) - by_row(split_halves[0])
    return [wins + by_row(shares), wins, by_row(shares > 0), wins + by_row(shares * shares)]
