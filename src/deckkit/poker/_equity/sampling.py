"""Equity from random deals: first the ranges, and then any cards that are left."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._compiled import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.live_evaluator import LiveEvaluator, Places
from deckkit.poker._equity.pot_shares import CATEGORIES, EQUITY, TIE, WIN
from deckkit.poker._equity.question import Question, place_bits
from deckkit.poker._equity.range_dealer import FEWEST_TRIALS, USUAL_ATTEMPTS, Picks, RangeDealer
from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluator import SECONDS_A_HAND
from deckkit.randomness import Purpose, side_stream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TRIALS_AT_ONCE, _LOOKUPS_AT_ONCE = 2**17, 2**22
_USUAL_TRIALS, _USUAL_LOOKUPS = 1_000_000, 20_000_000


class Sample:
    """Sums over trials."""

    def __init__(self, question: Question) -> None:
        self.figures = np.zeros((len(question.players), CATEGORIES + len(Category)))
        self.squares = np.zeros(len(question.players))
        self.by_holding = [
            np.zeros((2, 0 if own is None else len(own.weights))) for own in question.holdings
        ]
        """For each player: how often each holding came, and the shares that it won."""

    def __iadd__(self, other: Sample) -> Sample:
        self.figures += other.figures
        self.squares += other.squares
        for mine, theirs in zip(self.by_holding, other.by_holding, strict=True):
            mine += theirs
        return self


class Sampler:
    def __init__(self, question: Question, game_id: int) -> None:
        self._question, self._game_id = question, game_id
        self._listed = {
            player: own
            for player, own in enumerate(question.holdings)
            if own is not None and not question.is_random[player]
        }
        ranges = {player: own for player, own in self._listed.items() if own.places.any()}
        self._ranges = RangeDealer(question.live, ranges, side_stream(game_id, Purpose.EQUITY, 0))
        self._randoms = [player for player, is_random in enumerate(question.is_random) if is_random]
        self._parts = {
            player: [evaluator.parts(own.cards, question.use) for evaluator in question.evaluators]
            for player, own in self._listed.items()
        }
        self._lookups = question.lookups * len(question.players)

    def usual_trials(self) -> int:
        attempts = int(USUAL_ATTEMPTS * self._ranges.fit)
        affordable = min(_USUAL_TRIALS, _USUAL_LOOKUPS // self._lookups, attempts)
        return max(FEWEST_TRIALS, round(affordable, -3))

    def run(self, trials: int, detail: bool, workers: int, progress: Progress | None) -> Sample:
        question = self._question
        is_compiled = all(
            evaluator.is_plain_lookup(question.size) for evaluator in question.evaluators
        ) and engine_choice.wants_kernels("ranking", trials * self._lookups * SECONDS_A_HAND)
        make_judge, ranges = LiveEvaluator, self._ranges
        if is_compiled:
            from deckkit.poker._equity.kernels import CompiledDealer, CompiledJudge

            make_judge, ranges = CompiledJudge, CompiledDealer(ranges)
        evaluators = [make_judge(evaluator, question) for evaluator in question.evaluators]
        more = question.missing + question.hand_size * len(self._randoms)

        def block(start: int, stop: int) -> Sample:
            random = side_stream(self._game_id, Purpose.EQUITY, 1 + start)
            picks, rest = ranges.deal(stop - start, more, random)
            strengths = np.empty(
                (len(question.evaluators), len(question.players), stop - start), np.int16
            )
            self._rank(picks, rest, strengths, evaluators, evaluators[0].hands_at_once(workers))
            return self._add_up(picks, rest, list(strengths), detail)

        total = Sample(question)
        size = min(_TRIALS_AT_ONCE, _LOOKUPS_AT_ONCE // self._lookups)
        size = max(64, int(size * min(1, 8 * self._ranges.fit)))
        for sample in blocks.in_blocks(block, trials, size, workers, progress):
            total += sample
        return total

    def _random_hands(self, rest: Places) -> dict[int, Places]:
        hands = rest[self._question.missing :].reshape(-1, self._question.hand_size, rest.shape[1])
        return dict(zip(self._randoms, hands, strict=True))

    def _rank(
        self,
        picks: Picks,
        rest: Places,
        out: NDArray[np.int16],
        evaluators: list[LiveEvaluator],
        at_once: int,
    ) -> None:
        question = self._question
        step = at_once * len(evaluators) // question.lookups
        for start in range(0, rest.shape[1], step):
            some = slice(start, start + step)
            dealt = self._random_hands(rest[:, some])
            for index, evaluator in enumerate(evaluators):
                shared = evaluator.board_parts(rest[: question.missing, some])
                for player, row in enumerate(out[index]):
                    held = (
                        evaluator.hand_parts(dealt[player])
                        if player in dealt
                        else self._parts[player][index]
                    )
                    chosen = picks[player][some] if player in picks else None
                    evaluator.rank(held, chosen, shared, row[some])

    def _add_up(
        self, picks: Picks, rest: Places, strengths: list[NDArray[np.int16]], detail: bool
    ) -> Sample:
        question, count, sample = self._question, rest.shape[1], Sample(self._question)
        halves = high_low.half_winners(strengths)
        # Most pots go whole to one player, so only the others need arithmetic.
        split = high_low.is_split(halves).nonzero()[0]
        sharing = [won.take(split, axis=1) for won in halves]
        parts, wins = high_low.shares(sharing), _count(halves[0]) - _count(sharing[0])
        sample.figures[:, WIN], sample.figures[:, TIE] = wins, _count(parts > 0)
        sample.figures[:, EQUITY] = wins + parts.sum(axis=1)
        sample.squares = wins + (parts * parts).sum(axis=1)
        if not detail:
            return sample
        kinds = pot_shares.by_category(strengths[0], _count, question.evaluators[0].hand_order)
        sample.figures[:, CATEGORIES:] = np.transpose(kinds)
        shares, dealt = high_low.shares(halves), self._random_hands(rest)
        for player, own in enumerate(question.holdings):
            if own is None:
                continue
            which: NDArray[np.integer] = picks.get(player, np.zeros(count, np.intp))
            if player in dealt:
                which = _find(own.places, place_bits(dealt[player].T))
            size = len(own.weights)
            sample.by_holding[player] += [
                np.bincount(which, minlength=size),
                np.bincount(which, shares[player], size),
            ]
        return sample


def _find(listed: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> NDArray[np.intp]:
    return np.searchsorted(listed, wanted)  # Subsets are listed in the order of their bits.


def _count(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.array([np.count_nonzero(row) for row in marked], np.float64)
