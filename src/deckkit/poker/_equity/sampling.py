"""Equity from random deals: first the ranges, and then any cards that are left."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._compiled import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.live_evaluator import Judge, Places
from deckkit.poker._equity.pot_shares import CATEGORIES, EQUITY, TIE, WIN
from deckkit.poker._equity.question import Spot, place_bits
from deckkit.poker._equity.range_dealer import FEWEST_TRIALS, USUAL_ATTEMPTS, Picks, RangeDealer
from deckkit.poker._ranking.category import Category
from deckkit.poker._ranking.evaluator import SECONDS_A_HAND
from deckkit.randomness import Purpose, side_stream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TRIALS_AT_ONCE, _LOOKUPS_AT_ONCE = 2**17, 2**22
_USUAL_TRIALS, _USUAL_LOOKUPS = 1_000_000, 20_000_000


class Sample:
    """Sums over trials."""

    def __init__(self, spot: Spot) -> None:
        self.figures = np.zeros((len(spot.players), CATEGORIES + len(Category)))
        self.squares = np.zeros(len(spot.players))
        self.by_holding = [
            np.zeros((2, 0 if own is None else len(own.weights))) for own in spot.holdings
        ]
        """For each player: how often each holding came, and the shares that it won."""

    def __iadd__(self, other: Sample) -> Sample:
        self.figures += other.figures
        self.squares += other.squares
        for mine, theirs in zip(self.by_holding, other.by_holding, strict=True):
            mine += theirs
        return self


class Sampler:
    def __init__(self, spot: Spot, game_id: int) -> None:
        self._spot, self._game_id = spot, game_id
        self._listed = {
            player: own
            for player, own in enumerate(spot.holdings)
            if own is not None and not spot.is_random[player]
        }
        ranges = {player: own for player, own in self._listed.items() if own.places.any()}
        self._ranges = RangeDealer(spot.live, ranges, side_stream(game_id, Purpose.EQUITY, 0))
        self._randoms = [player for player, is_random in enumerate(spot.is_random) if is_random]
        self._parts = {
            player: [judge.parts(own.cards, spot.use) for judge in spot.judges]
            for player, own in self._listed.items()
        }
        self._lookups = spot.lookups * len(spot.players)

    def usual_trials(self) -> int:
        attempts = int(USUAL_ATTEMPTS * self._ranges.fit)
        affordable = min(_USUAL_TRIALS, _USUAL_LOOKUPS // self._lookups, attempts)
        return max(FEWEST_TRIALS, round(affordable, -3))

    def run(self, trials: int, detail: bool, workers: int, progress: Progress | None) -> Sample:
        spot = self._spot
        is_compiled = all(
            judge.is_plain_lookup(spot.size) for judge in spot.judges
        ) and engine_choice.wants_kernels("ranking", trials * self._lookups * SECONDS_A_HAND)
        make_judge, ranges = Judge, self._ranges
        if is_compiled:
            from deckkit.poker._equity.kernels import CompiledDealer, CompiledJudge

            make_judge, ranges = CompiledJudge, CompiledDealer(ranges)
        judges = [make_judge(judge, spot) for judge in spot.judges]
        more = spot.missing + spot.hand_size * len(self._randoms)

        def block(start: int, stop: int) -> Sample:
            random = side_stream(self._game_id, Purpose.EQUITY, 1 + start)
            picks, rest = ranges.deal(stop - start, more, random)
            strengths = np.empty((len(spot.judges), len(spot.players), stop - start), np.int16)
            self._rank(picks, rest, strengths, judges, judges[0].hands_at_once(workers))
            return self._add_up(picks, rest, list(strengths), detail)

        total = Sample(spot)
        size = min(_TRIALS_AT_ONCE, _LOOKUPS_AT_ONCE // self._lookups)
        size = max(64, int(size * min(1, 8 * self._ranges.fit)))
        for sample in blocks.in_blocks(block, trials, size, workers, progress):
            total += sample
        return total

    def _random_hands(self, rest: Places) -> dict[int, Places]:
        hands = rest[self._spot.missing :].reshape(-1, self._spot.hand_size, rest.shape[1])
        return dict(zip(self._randoms, hands, strict=True))

    def _rank(
        self, picks: Picks, rest: Places, out: NDArray[np.int16], judges: list[Judge], at_once: int
    ) -> None:
        spot = self._spot
        step = at_once * len(judges) // spot.lookups
        for start in range(0, rest.shape[1], step):
            some = slice(start, start + step)
            dealt = self._random_hands(rest[:, some])
            for index, judge in enumerate(judges):
                shared = judge.board_parts(rest[: spot.missing, some])
                for player, row in enumerate(out[index]):
                    held = (
                        judge.hand_parts(dealt[player])
                        if player in dealt
                        else self._parts[player][index]
                    )
                    chosen = picks[player][some] if player in picks else None
                    judge.rank(held, chosen, shared, row[some])

    def _add_up(
        self, picks: Picks, rest: Places, strengths: list[NDArray[np.int16]], detail: bool
    ) -> Sample:
        spot, count, sample = self._spot, rest.shape[1], Sample(self._spot)
        halves = pot_shares.half_winners(strengths)
        # Most pots go whole to one player, so only the others need arithmetic.
        split = pot_shares.is_split(halves).nonzero()[0]
        sharing = [won.take(split, axis=1) for won in halves]
        parts, wins = pot_shares.shares(sharing), _count(halves[0]) - _count(sharing[0])
        sample.figures[:, WIN], sample.figures[:, TIE] = wins, _count(parts > 0)
        sample.figures[:, EQUITY] = wins + parts.sum(axis=1)
        sample.squares = wins + (parts * parts).sum(axis=1)
        if not detail:
            return sample
        kinds = pot_shares.by_category(strengths[0], _count, spot.judges[0].ladder)
        sample.figures[:, CATEGORIES:] = np.transpose(kinds)
        shares, dealt = pot_shares.shares(halves), self._random_hands(rest)
        for player, own in enumerate(spot.holdings):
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
