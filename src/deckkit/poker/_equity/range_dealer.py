"""Dealing hands from weighted ranges.

Ranges are drawn independently and the whole deal is thrown away if two of them clash, which is what
keeps card removal unbiased.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit.errors import CardError
from deckkit.poker._equity import matchups as _matchups
from deckkit.poker._equity.live_evaluator import Places
from deckkit.poker._equity.matchups import Matchups
from deckkit.poker._equity.question import Holdings
from deckkit.randomness import RandomStream
from deckkit.shuffles import _methods

if TYPE_CHECKING:
    from numpy.typing import NDArray

Picks: TypeAlias = "dict[int, NDArray[np.int32]]"
"""By player and deal, an index into that player's holdings."""

FEWEST_TRIALS, USUAL_ATTEMPTS = 2_000, 20_000_000
_MOST_JOINED = 2**19
_PROBES_AT_ONCE, _ATTEMPTS_AT_ONCE = 2**14, 2**18
_CHANCE_STEPS = 2**32


class Group:
    """Match-ups in order of weight, so that a draw only has to search the distinct weights."""

    def __init__(self, matchups: Matchups) -> None:
        self.players, self.picks, weights, self.places = matchups
        self._line = None
        if np.ptp(weights):
            order = weights.argsort(kind="stable")
            self.picks, self.places = self.picks.take(order, axis=1), self.places[order]
            distinct, counts = np.unique(weights, return_counts=True)
            edges = np.append(0, distinct * counts).cumsum()
            self._line = edges * (_CHANCE_STEPS / edges[-1]) - 0.5, np.append(0.0, counts).cumsum()

    def draw(self, count: int, random: RandomStream) -> NDArray[np.intp]:
        if self._line is None:
            return random.integers(len(self.places), count)
        rows: NDArray[np.float64] = np.interp(random._pieces(4, count), *self._line)
        return rows.astype(np.intp)


class RangeDealer:
    def __init__(
        self, live: NDArray[np.uint8], ranges: dict[int, Holdings], random: RandomStream
    ) -> None:
        self._live = len(live)
        self._groups = [Group(group) for group in _matchups.groups(ranges, _MOST_JOINED)]
        self._places = {
            player: np.searchsorted(live, own.cards)
            .astype(np.uint8, order="C")
            .view(np.uint16)[:, 0]
            for player, own in ranges.items()
        }
        """Each holding's two places, as one number."""
        self.fit = self._measure_fit(random) if len(self._groups) > 1 else 1.0
        """The share of attempts in which the ranges do not clash."""

    def _measure_fit(self, random: RandomStream) -> float:
        fitted = tried = 0
        while fitted < 200 and tried < USUAL_ATTEMPTS // 10:
            fitted += len(self._attempt(_PROBES_AT_ONCE, random)[0])
            tried += _PROBES_AT_ONCE
        if fitted / tried < FEWEST_TRIALS / USUAL_ATTEMPTS:
            raise CardError(
                f"the ranges overlap too much: {fitted} of {tried:,} random deals gave everyone a "
                "hand. Widen them, or name some of the hands"
            )
        return fitted / tried

    def _attempt(self, count: int, random: RandomStream) -> list[NDArray[np.intp]]:
        """Return each group's rows, for the attempts without a clash."""
        first, *others = self._groups
        rows = [first.draw(count, random)]
        taken = first.places.take(rows[0] if others else [])
        for group in others:
            rows.append(group.draw(len(taken), random))
            places = group.places.take(rows[-1])
            kept = ((taken & places) == 0).nonzero()[0]
            rows, taken = [row.take(kept) for row in rows], (taken | places).take(kept)
        return rows

    def deal(self, count: int, more: int, random: RandomStream) -> tuple[Picks, Places]:
        """Deal the ranges, and then ``more`` of the cards that they leave."""
        attempts, missing = [], count
        while self._groups and missing > 0:
            attempts.append(self._attempt(min(_ATTEMPTS_AT_ONCE, int(missing / self.fit)), random))
            missing -= len(attempts[-1][0])
        picks: Picks = {}
        for index, group in enumerate(self._groups):
            rows = np.concatenate([rows[index] for rows in attempts])[:count]
            picks.update(
                zip(group.players, group.picks.take(rows, axis=1, mode="wrap"), strict=True)
            )
        rest = self._strike_out(count, self._live - 2 * len(picks), more, random)
        if picks:
            self._step_over(picks, rest)
        return picks, rest

    def _strike_out(self, count: int, size: int, keep: int, random: RandomStream) -> Places:
        return _methods.strike_out(count, size, keep, random).view(np.uint8)

    def _step_over(self, picks: Picks, rest: Places) -> None:
        """Turn places among the cards that the ranges left into places among all live cards."""
        taken = np.empty((2 * len(picks), rest.shape[1]), np.uint8)
        for at, (player, chosen) in enumerate(picks.items()):
            both = self._places[player].take(chosen, mode="wrap")
            taken[2 * at], taken[2 * at + 1] = both, both >> 8
        for at in range(1, len(taken)):  # Each card's place among those that earlier ones left.
            taken[at:] -= (taken[at:] > taken[at - 1]).view(np.uint8)
        for place in taken[::-1]:
            rest += (rest >= place).view(np.uint8)
