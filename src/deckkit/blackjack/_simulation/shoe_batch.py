"""Thousands of shoes side by side, dealt only as deep as they are played."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import numpy as np

from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._simulation.transition_tables import (
    PAST_THE_END,
    VALUE_OF_SYMBOL,
    symbol_counts,
)
from deckkit.blackjack._strategy import counting
from deckkit.blackjack._strategy.counting import Count
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray


_Item = TypeVar("_Item", bound=np.generic)
_FEW = 500
_SHUFFLED_AT_ONCE = 2**19


def clipped(items: NDArray[_Item], at: NDArray[np.intp]) -> NDArray[_Item]:
    """``take`` gives up the GIL even for a few items, and threads then spend their time waking."""
    if len(at) > _FEW:
        return items.take(at, mode="clip")
    return items[np.maximum(np.minimum(at, len(items) - 1), 0)]


class Shoes:
    """A *place* is ``depth * lanes + lane``, so the next card of a shoe is ``lanes`` further on.

    Depths past the shoe's size hold the discards of a shoe that ran out during a round.
    """

    def __init__(self, rules: Rules, lanes: int, count: Count | None, random: RandomStream) -> None:
        counts = symbol_counts(rules)
        self.lanes, self.size, self.depth = lanes, sum(counts), 0
        self._random, self._count = random, count
        self.grid = np.empty((self.size + 1, lanes), np.uint8)
        edges = np.cumsum(counts[:-1])
        self._edges = (
            np.repeat(edges, lanes).reshape(-1, lanes).astype(np.min_scalar_type(edges[-1] + 1))
        )
        self._below = np.empty(self._edges.shape, np.bool_)
        self._refilled = np.zeros(lanes, np.intp)
        if count is not None:
            whole = counting.whole_tags(count)
            tags = [whole.tags[value - 1] for value in VALUE_OF_SYMBOL]
            swings = np.multiply(tags[: len(counts)], counts)
            extremes = whole.start(rules.decks) + np.array(
                [swings.clip(0), swings.clip(None, 0)]
            ).sum(axis=1)
            self._tags = np.array(
                tags, np.min_scalar_type(-max(*abs(extremes), *map(abs, tags)) - 1)
            )
            self._running = np.empty(self.grid.shape, self._tags.dtype)
            self._running[0] = whole.start(rules.decks)
            self._divisors = counting.divisors(count, np.arange(self.size + 2))
        self.deal_to(0)

    def deal_to(self, depth: int) -> None:
        """Draw each shoe's next cards from the counts that it has left."""
        depth = min(depth, self.size)
        if depth > self.depth:
            self._deal_rows(self.depth, depth)
            self.depth = depth
        self._mark_end(self.depth)

    def _deal_rows(self, start: int, stop: int) -> None:
        for row in range(start, stop):
            self._deal_row(row)

    def _deal_row(self, row: int) -> None:
        edges, picks = self._edges, self._random._narrow_integers(self.size - row, self.lanes)
        if picks.itemsize > edges.itemsize:
            picks = picks.clip(None, np.iinfo(edges.dtype).max).astype(edges.dtype)
        steps = np.less(picks, edges, out=self._below).view(np.uint8)
        edges -= steps
        np.subtract(len(edges), np.add.reduce(steps, axis=0, dtype=np.uint8), out=self.grid[row])
        if self._count is not None:
            tags = self._tags.take(self.grid[row], mode="wrap")
            np.add(self._running[row], tags, out=self._running[row + 1])

    def _mark_end(self, depth: int) -> None:
        self.grid[depth] = PAST_THE_END
        self.cards: NDArray[np.uint8] = self.grid.reshape(-1)[: depth * self.lanes + 1]
        """To be read with ``mode="clip"``."""
        self._last_row = depth

    def refill(self, lanes: NDArray[np.intp], discards: NDArray[np.intp]) -> None:
        """Put the first ``discards`` cards of each of these shoes under it, shuffled."""
        size = self.size
        if len(self.grid) == size + 1:
            self.grid = np.pad(self.grid, [(0, size), (0, 0)], constant_values=PAST_THE_END)
            if self._count is not None:
                self._running = np.pad(self._running, [(0, size), (0, 0)])
        self._mark_end(2 * size)
        step = _SHUFFLED_AT_ONCE // size
        for start in range(0, len(lanes), step):
            self._shuffle_in(lanes[start : start + step], discards[start : start + step])

    def _shuffle_in(self, lanes: NDArray[np.intp], discards: NDArray[np.intp]) -> None:
        size, most = self.size, int(discards.max())
        absent = np.arange(most)[:, None] >= discards
        keys = self._random._pieces(8, absent.size).reshape(absent.shape) >> 1
        keys[absent] = np.iinfo(np.uint64).max
        pile = np.take_along_axis(
            self.grid[:most, lanes], keys.argsort(axis=0, kind="stable"), axis=0
        )
        pile[absent] = PAST_THE_END
        self.grid[size : size + most, lanes] = pile
        self._refilled[lanes] = discards
        if self._count is not None:  # The count starts again from the cards on the table.
            on_table = (
                self._running[size, lanes] - self._running[discards, lanes] + self._running[0, 0]
            )
            self._running[size + 1 : size + most + 1, lanes] = on_table + self._tags[pile].cumsum(
                axis=0
            )

    def cards_at(self, places: NDArray[np.intp]) -> NDArray[np.uint8]:
        return clipped(self.cards, places)

    def counts_before(self, starts: NDArray[np.intp]) -> NDArray[np.int32]:
        if self._count is None:
            return np.broadcast_to(np.int32(0), len(starts))
        return self.counts(starts).astype(np.int32)

    def counts(
        self, places: NDArray[np.intp], holes: NDArray[np.uint8] | None = None
    ) -> NDArray[np.intp]:
        """The count once the cards before these places, but for any hole card, have been seen."""
        if self._count is None:
            return np.zeros(len(places), np.intp)
        running = clipped(self._running[: self._last_row + 1].reshape(-1), places)
        unseen = self.size - places // self.lanes
        if self._last_row > self.size:
            unseen += (unseen < 0) * self._refilled.take(places % self.lanes)
        if holes is not None:
            running = np.subtract(running, self._tags[holes.astype(np.intp)], dtype=np.int32)
            unseen += 1
        return counting.rounded_count(self._count, running, clipped(self._divisors, unseen))
