"""The compiled twin of ``Shoes``."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._compiled.numba_tools import kernel, step
from deckkit._compiled.random_kernels import State, fill_below, lent
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.transition_tables import STRIDE
from deckkit.blackjack._strategy import counting

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TILE = 1024
_NO_TAGS = np.zeros(STRIDE, np.int8)
_rounded = step(counting.rounded)


class Dealt(NamedTuple):
    """What kernels read of the shoes."""

    lanes: int
    per_lane: float
    """The inverse of ``lanes``, since multiplying is quicker than dividing."""
    size: int
    cards: NDArray[np.uint8]
    refilled: NDArray[np.intp]
    running: NDArray[np.signedinteger]
    tags: NDArray[np.signedinteger]
    divisors: NDArray[np.float64]
    rounding: int


class CompiledShoes(Shoes):
    def dealt(self) -> Dealt:
        shape = self.lanes, 1 / self.lanes, self.size, self.cards, self._refilled
        if self._count is None:
            return Dealt(*shape, _NO_TAGS, _NO_TAGS, np.ones(self.size + 2), 0)
        running = self._running[: self._last_row + 1].reshape(-1)
        rounding = counting.ROUNDINGS.index(self._count.rounding)
        return Dealt(*shape, running, self._tags, self._divisors, rounding)

    def _deal_rows(self, start: int, stop: int) -> None:
        with lent(self._random) as state:
            _deal(state, self.size - start, self._edges, self.grid[start:stop])
        if self._count is not None:
            _run_on(self._tags, self.grid[start:stop], self._running[start:])

    def counts_before(self, starts: NDArray[np.intp]) -> NDArray[np.int32]:
        if self._count is None:
            return super().counts_before(starts)
        return _counts_before(self.dealt(), starts)


@kernel
def _deal(
    state: State, left: int, edges: NDArray[np.unsignedinteger], rows: NDArray[np.uint8]
) -> None:
    picks, some = np.empty(rows.shape[1], np.uint16), np.empty(_TILE, edges.dtype)
    most = np.iinfo(edges.dtype).max
    for row in range(len(rows)):
        fill_below(state, left - row, picks)
        for start in range(0, len(picks), _TILE):
            wide, symbols = picks[start : start + _TILE], rows[row, start : start + _TILE]
            for lane in range(len(symbols)):
                some[lane], symbols[lane] = min(wide[lane], most), len(edges)
            for symbol in range(len(edges)):
                _take_below(some, edges[symbol, start : start + _TILE], symbols)


@step
def _take_below(
    picks: NDArray[np.unsignedinteger],
    edges: NDArray[np.unsignedinteger],
    symbols: NDArray[np.uint8],
) -> None:
    for lane in range(len(symbols)):
        is_below = picks[lane] < edges[lane]
        edges[lane] -= is_below
        symbols[lane] -= is_below


@kernel
def _run_on(
    tags: NDArray[np.signedinteger], rows: NDArray[np.uint8], running: NDArray[np.signedinteger]
) -> None:
    """Add each tag as the sum of the steps up to it: few are not 0, and they go many at a time."""
    for row in range(len(rows)):
        for start in range(0, rows.shape[1], _TILE):
            some = slice(start, start + _TILE)
            before, after, symbols, tag = (
                running[row, some],
                running[row + 1, some],
                rows[row, some],
                tags[0],
            )
            for lane in range(len(after)):
                after[lane] = before[lane] + tag
            for symbol in range(1, len(tags)):
                rise, least = tags[symbol] - tags[symbol - 1], np.uint8(symbol)
                for lane in range(len(after) if rise else 0):
                    after[lane] += rise if symbols[lane] >= least else 0


@step
def card_at(shoes: Dealt, place: int) -> int:
    card: int = shoes.cards[np.uintp(min(place, len(shoes.cards) - 1))]
    return card


@step
def _running_and_divisor(shoes: Dealt, place: int, hidden_cards: int) -> tuple[int, float]:
    unseen = shoes.size - int((place + 0.5) * shoes.per_lane)
    if unseen < 0:
        unseen = max(-hidden_cards, unseen + shoes.refilled[place % shoes.lanes])
    running = shoes.running[np.uintp(min(place, len(shoes.running) - 1))]
    return running, shoes.divisors[np.uintp(unseen + hidden_cards)]


@step
def count_at(shoes: Dealt, place: int, hole: int) -> int:
    running, divisor = _running_and_divisor(shoes, place, 1)
    return int(_rounded(running - shoes.tags[np.uintp(hole)], divisor, shoes.rounding))


@kernel
def _counts_before(shoes: Dealt, starts: NDArray[np.intp]) -> NDArray[np.int32]:
    counts = np.empty(len(starts), np.int32)
    running, divisors = np.empty(_TILE, np.int32), np.empty(_TILE)
    for start in range(0, len(starts), _TILE):
        places, out = starts[start : start + _TILE], counts[start : start + _TILE]
        for at in range(len(out)):
            running[at], divisors[at] = _running_and_divisor(shoes, places[at], 0)
        for at in range(len(out)):
            out[at] = np.int32(_rounded(running[at], divisors[at], shoes.rounding))
    return counts
