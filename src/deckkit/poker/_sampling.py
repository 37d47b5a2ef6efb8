"""Equity from random deals.

Ranges are drawn independently and the whole deal is thrown away if two of them clash, which is what
keeps card removal unbiased. Random hands and the board then take any cards that are left.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit import _shuffles, _work
from deckkit._work import Progress
from deckkit.errors import CardError
from deckkit.poker import _matchups, _showdown
from deckkit.poker._category import Category
from deckkit.poker._matchups import Matchups
from deckkit.poker._spot import Spot, place_bits
from deckkit.randomness import Purpose, RandomStream, side_stream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TRIALS_AT_ONCE = 2**14
_MOST_JOINED = 2**19
_USUAL_TRIALS, _FEWEST_TRIALS = 1_000_000, 2_000
_USUAL_LOOKUPS, _USUAL_ATTEMPTS = 20_000_000, 20_000_000
_CHANCE_STEPS = 2**32


class Sample:
    """Sums over trials."""

    def __init__(self, spot: Spot) -> None:
        self.figures = np.zeros((len(spot.players), _showdown.CATEGORIES + len(Category)))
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
        listed = {
            player: own
            for player, own in enumerate(spot.holdings)
            if own is not None and not spot.is_random[player]
        }
        self._groups = _matchups.groups(listed, _MOST_JOINED)
        self._edges = [
            None if np.ptp(group.weights) == 0 else group.weights.cumsum() for group in self._groups
        ]
        self._parts = {
            player: [judge.parts(own.cards, spot.use) for judge in spot.judges]
            for player, own in listed.items()
        }
        self._has_ranges = any(group.places.any() for group in self._groups)
        self._fit = self._measure_fit() if len(self._groups) > 1 else 1.0

    def _measure_fit(self) -> float:
        """The share of attempts in which the ranges do not clash."""
        random, fitted, tried = side_stream(self._game_id, Purpose.EQUITY, 0), 0, 0
        while fitted < 200 and tried < _USUAL_ATTEMPTS // 10:
            fitted += len(self._attempt(_TRIALS_AT_ONCE, random)[1])
            tried += _TRIALS_AT_ONCE
        if fitted / tried < _FEWEST_TRIALS / _USUAL_ATTEMPTS:
            raise CardError(
                f"the ranges overlap too much: {fitted} of {tried:,} random deals gave everyone a "
                "hand. Widen them, or name some of the hands"
            )
        return fitted / tried

    def usual_trials(self) -> int:
        lookups = self._spot.lookups * len(self._spot.players)
        affordable = min(_USUAL_TRIALS, _USUAL_LOOKUPS // lookups, int(_USUAL_ATTEMPTS * self._fit))
        return max(_FEWEST_TRIALS, round(affordable, -3))

    def run(self, trials: int, detail: bool, workers: int, progress: Progress | None) -> Sample:
        def block(start: int, stop: int) -> Sample:
            return self._sample(
                stop - start, side_stream(self._game_id, Purpose.EQUITY, 1 + start), detail
            )

        total = Sample(self._spot)
        size = max(64, int(_TRIALS_AT_ONCE * min(1, 64 * self._fit)))
        for sample in _work.in_blocks(block, trials, size, workers, progress):
            total += sample
        return total

    def _draw(
        self, group: Matchups, edges: NDArray[np.float64] | None, count: int, random: RandomStream
    ) -> NDArray[np.intp]:
        if edges is None:
            return random.integers(len(group.weights), count)
        points = (random.integers(_CHANCE_STEPS, count) + 0.5) * (edges[-1] / _CHANCE_STEPS)
        rows: NDArray[np.intp] = np.searchsorted(edges, points)
        return rows

    def _attempt(
        self, count: int, random: RandomStream
    ) -> tuple[list[NDArray[np.intp]], NDArray[np.uint64]]:
        """Return each group's rows and the cards taken, for the attempts without a clash."""
        rows: list[NDArray[np.intp]] = []
        taken = np.zeros(count, np.uint64)
        for group, edges in zip(self._groups, self._edges, strict=True):
            rows.append(self._draw(group, edges, len(taken), random))
            places = group.places.take(rows[-1])
            if len(rows) > 1:
                kept = ((taken & places) == 0).nonzero()[0]
                rows, taken, places = [row[kept] for row in rows], taken[kept], places[kept]
            taken |= places
        return rows, taken

    def _deal_ranges(
        self, count: int, random: RandomStream
    ) -> tuple[dict[int, NDArray[np.int32]], NDArray[np.uint64]]:
        attempts, missing = [], count
        while missing > 0:
            attempts.append(self._attempt(min(2**16, int(missing / self._fit)), random))
            missing -= len(attempts[-1][1])
        picks: dict[int, NDArray[np.int32]] = {}
        for index, group in enumerate(self._groups):
            rows = np.concatenate([rows[index] for rows, _ in attempts])[:count]
            picks.update(zip(group.players, group.picks.take(rows, axis=1), strict=True))
        return picks, np.concatenate([taken for _, taken in attempts])[:count]

    def _deal_rest(
        self, cards: int, taken: NDArray[np.uint64], random: RandomStream
    ) -> NDArray[np.uint8]:
        """Return the places of further live cards, in shape (trials, cards)."""
        live = len(self._spot.live)
        if not self._has_ranges:
            return (
                _shuffles.FisherYates()
                .batch(len(taken), live, cards, random)
                .astype(np.uint8, copy=False)
            )
        places = np.empty((cards, len(taken)), np.uint8)
        for row in places:
            row[:] = random._narrow_integers(live, len(row))
            again = (taken >> row & np.uint64(1)).astype(np.bool_).nonzero()[0]
            while len(again):
                row[again] = drawn = random._narrow_integers(live, len(again))
                again = again[(taken[again] >> drawn & np.uint64(1)).astype(np.bool_)]
            taken |= np.uint64(1) << row
        return places.T

    def _sample(self, count: int, random: RandomStream, detail: bool) -> Sample:
        spot = self._spot
        picks, taken = self._deal_ranges(count, random)
        randoms = [player for player, is_random in enumerate(spot.is_random) if is_random]
        rest = self._deal_rest(spot.missing + spot.hand_size * len(randoms), taken, random)
        boards = spot.with_board(rest)
        dealt = {
            player: rest[:, spot.missing + at * spot.hand_size :][:, : spot.hand_size]
            for at, player in enumerate(randoms)
        }

        strengths = [np.empty((len(spot.players), count), np.int16) for _ in spot.judges]
        for index, judge in enumerate(spot.judges):
            shared = spot.board_parts(judge, boards)
            for player, row in enumerate(strengths[index]):
                if player in dealt:
                    held = judge.parts(spot.live[dealt[player]], spot.use)
                else:
                    held = self._parts[player][index].take(picks[player], axis=1)
                row[:] = judge.best(held, shared, spot.size)

        sample = Sample(spot)
        figures = _showdown.figures(
            strengths, _count, count, spot.judges[0].ladder if detail else None
        )
        sample.figures[:, : figures.shape[1]] = figures
        shares = _showdown.shares(_showdown.half_winners(strengths))
        sample.squares = np.einsum("pt,pt->p", shares, shares)
        for player, own in enumerate(spot.holdings if detail else ()):
            if own is not None:
                which = (
                    _find(own.places, place_bits(dealt[player]))
                    if player in dealt
                    else picks[player]
                )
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
