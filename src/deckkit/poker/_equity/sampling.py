"""Equity from random deals.

Each trial deals the ranges first, and then the *rest* from the cards that they leave: what the
board lacks, followed by the hand of each ``"random"`` player. Trials go in blocks, and each block
has a random stream of its own, so the result does not depend on the threads or the engine.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._numba import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.live_evaluator import LiveEvaluator, Places
from deckkit.poker._equity.pot_shares import CATEGORIES, EQUITY, TIE, WIN
from deckkit.poker._equity.question import Question, to_place_bits
from deckkit.poker._equity.range_dealer import FEWEST_TRIALS, USUAL_ATTEMPTS, Picks, RangeDealer
from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluator import SECONDS_A_HAND
from deckkit.randomness import Purpose, side_stream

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


class Sample:
    """Totals over some trials."""

    figures: NDArray[np.float64]
    """In shape (players, figures)."""
    squares: NDArray[np.float64]
    """By player, the sum of the squares of their shares, for the standard error."""
    by_holding: list[NDArray[np.float64]]
    """For each player, two rows: how often each holding came, and the shares that it won."""

    def __init__(self, question: Question) -> None:
        self.figures = np.zeros((len(question.players), CATEGORIES + len(Category)))
        self.squares = np.zeros(len(question.players))
        self.by_holding = [
            np.zeros((2, 0 if own is None else len(own.weights))) for own in question.holdings
        ]

    def __iadd__(self, other: Sample) -> Sample:
        self.figures += other.figures
        self.squares += other.squares
        for mine, theirs in zip(self.by_holding, other.by_holding, strict=True):
            mine += theirs
        return self


class Sampler:
    """Deals and plays the trials of one question. Every run gives the same deals."""

    def __init__(self, question: Question, game_id: int) -> None:
        self._question = question
        self._game_id = game_id
        self._lookups_a_trial = question.lookups * len(question.players)
        self._random_players = [
            player for player, is_random in enumerate(question.is_random) if is_random
        ]
        listed = {
            player: own
            for player, own in enumerate(question.holdings)
            if own is not None and not question.is_random[player]
        }
        self._listed_parts = {
            player: [evaluator.parts(own.cards, question.use) for evaluator in question.evaluators]
            for player, own in listed.items()
        }
        # A known hand takes no live cards, and needs no dealing.
        ranges = {player: own for player, own in listed.items() if own.place_bits.any()}
        self._dealer = RangeDealer(question.live, ranges, side_stream(game_id, Purpose.EQUITY, 0))

    def usual_trials(self) -> int:
        """Return a million, or a round number fewer if each trial is a lot of work."""
        affordable = min(
            _USUAL_TRIALS,
            _USUAL_LOOKUPS // self._lookups_a_trial,
            int(USUAL_ATTEMPTS * self._dealer.success_rate),
        )
        return max(FEWEST_TRIALS, round(affordable, -3))

    def run(self, trials: int, detail: bool, workers: int, progress: Progress | None) -> Sample:
        """Play the trials. Only with ``detail`` are categories and holdings totalled."""
        question = self._question
        dealer, evaluators = self._dealer_and_evaluators(trials)
        rest_size = question.cards_to_come + question.hand_size * len(self._random_players)

        def play_block(start: int, stop: int) -> Sample:
            random = side_stream(self._game_id, Purpose.EQUITY, 1 + start)
            picks, rest = dealer.deal(stop - start, rest_size, random)
            strengths = self._rank(picks, rest, evaluators, workers)
            halves = high_low.half_winners(strengths)
            sample = self._total_shares(halves)
            if detail:
                self._add_detail(sample, picks, rest, strengths[0], halves)
            return sample

        total = Sample(question)
        for sample in blocks.in_blocks(play_block, trials, self._block_size(), workers, progress):
            total += sample
        return total

    def _dealer_and_evaluators(self, trials: int) -> tuple[RangeDealer, list[LiveEvaluator]]:
        """Choose between NumPy and the compiled kernels."""
        question = self._question
        has_kernels = all(
            evaluator.is_plain_lookup(question.ranked_size) for evaluator in question.evaluators
        )
        seconds = trials * self._lookups_a_trial * SECONDS_A_HAND
        dealer = self._dealer
        evaluator_class = LiveEvaluator
        if has_kernels and engine_choice.wants_kernels("ranking", seconds):
            from deckkit.poker._equity import kernels  # Importing it loads Numba.

            dealer = kernels.CompiledDealer(dealer)
            evaluator_class = kernels.CompiledEvaluator
        return dealer, [evaluator_class(evaluator, question) for evaluator in question.evaluators]

    def _block_size(self) -> int:
        full_size = min(_MOST_TRIALS_A_BLOCK, _MOST_LOOKUPS_A_BLOCK // self._lookups_a_trial)
        fraction = min(1, _ATTEMPTS_A_TRIAL * self._dealer.success_rate)
        return max(_FEWEST_TRIALS_A_BLOCK, int(full_size * fraction))

    def _random_hands(self, rest: Places) -> dict[int, Places]:
        """Return, by player, the rows of ``rest`` that are a random player's hand."""
        after_board = rest[self._question.cards_to_come :]
        hands = after_board.reshape(-1, self._question.hand_size, rest.shape[1])
        return dict(zip(self._random_players, hands, strict=True))

    def _rank(
        self, picks: Picks, rest: Places, evaluators: list[LiveEvaluator], workers: int
    ) -> list[NDArray[np.int16]]:
        """Return, for each ranking, the strengths in shape (players, trials)."""
        question = self._question
        trials = rest.shape[1]
        strengths = np.empty((len(evaluators), len(question.players), trials), np.int16)
        step = evaluators[0].hands_at_once(workers) * len(evaluators) // question.lookups
        for start in range(0, trials, step):
            span = slice(start, start + step)
            random_hands = self._random_hands(rest[:, span])
            for index, evaluator in enumerate(evaluators):
                shared = evaluator.board_parts(rest[: question.cards_to_come, span])
                for player, out in enumerate(strengths[index]):
                    if player in random_hands:
                        held = evaluator.hand_parts(random_hands[player])
                    else:
                        held = self._listed_parts[player][index]
                    chosen = picks[player][span] if player in picks else None
                    evaluator.rank(held, chosen, shared, out[span])
        return list(strengths)

    def _total_shares(self, halves: high_low.Halves) -> Sample:
        # Most pots go whole to one player and are just counted. Only the others need dividing.
        split_trials = high_low.is_split(halves).nonzero()[0]
        split_halves = [won.take(split_trials, axis=1) for won in halves]
        split_shares = high_low.shares(split_halves)
        wins = _count_trials(halves[0]) - _count_trials(split_halves[0])
        sample = Sample(self._question)
        sample.figures[:, EQUITY] = wins + split_shares.sum(axis=1)
        sample.figures[:, WIN] = wins
        sample.figures[:, TIE] = _count_trials(split_shares > 0)
        sample.squares = wins + (split_shares * split_shares).sum(axis=1)
        return sample

    def _add_detail(
        self,
        sample: Sample,
        picks: Picks,
        rest: Places,
        high: NDArray[np.int16],
        halves: high_low.Halves,
    ) -> None:
        """Total the categories, and the shares that each holding won."""
        hand_order = self._question.evaluators[0].hand_order
        by_category = pot_shares.by_category(high, _count_trials, hand_order)
        sample.figures[:, CATEGORIES:] = np.transpose(by_category)

        shares = high_low.shares(halves)
        random_hands = self._random_hands(rest)
        for player, own in enumerate(self._question.holdings):
            if own is None:
                continue
            chosen: NDArray[np.integer]
            if player in random_hands:
                # A random player's holdings are listed in the order of their bits.
                chosen = np.searchsorted(own.place_bits, to_place_bits(random_hands[player].T))
            elif player in picks:
                chosen = picks[player]
            else:
                chosen = np.zeros(rest.shape[1], np.intp)
            sample.by_holding[player] += [
                np.bincount(chosen, minlength=len(own.weights)),
                np.bincount(chosen, shares[player], minlength=len(own.weights)),
            ]


def _count_trials(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Count each player's marked trials. ``count_nonzero`` is quick only without an axis."""
    return np.array([np.count_nonzero(row) for row in marked], np.float64)
