"""The Numba twin of ``shoe_batch.py``, which explains lanes, places and boundaries.

Lanes are handled a *tile* at a time, so that the work stays in the processor's cache, and the inner
loops have no branches, so that they become vector instructions. An index is cast to ``np.uintp``
to spare Numba's test for a negative one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._numba.numba_tools import kernel, step
from deckkit._numba.random_kernels import State, fill_below, lent
from deckkit.blackjack._counting import counting
from deckkit.blackjack._simulation.encoding import STRIDE
from deckkit.blackjack._simulation.shoe_batch import Shoes

if TYPE_CHECKING:
    from numpy.typing import NDArray

TILE_SIZE = 1024
_NO_TAGS = np.zeros(STRIDE, np.int8)
_rounded = step(counting.rounded)


class ShoeArrays(NamedTuple):
    """The parts of ``Shoes`` that kernels read."""

    lanes: int
    inverse_lanes: float
    """``1 / lanes``, since multiplying is quicker than dividing."""
    size: int
    cards: NDArray[np.uint8]
    refill_sizes: NDArray[np.intp]
    running: NDArray[np.signedinteger]
    tags: NDArray[np.signedinteger]
    divisors: NDArray[np.float64]
    rounding: int


class KernelShoes(Shoes):
    """Shoes that deal and count in kernels, to the same cards and counts."""

    def arrays(self) -> ShoeArrays:
        cards = (self.lanes, 1 / self.lanes, self.size, self.cards, self._refill_sizes)
        if self._count is None:  # Kernels need arrays all the same. These always count to 0.
            return ShoeArrays(*cards, _NO_TAGS, _NO_TAGS, np.ones(self.size + 2), rounding=0)
        rounding = counting.ROUNDINGS.index(self._count.rounding)
        return ShoeArrays(*cards, self._running_by_place(), self._tags, self._divisors, rounding)

    def _deal_rows(self, rows: NDArray[np.uint8]) -> None:
        with lent(self._random) as state:
            _deal(state, self.size - self.depth, self._boundaries, rows)

    def _count_rows(self, rows: NDArray[np.uint8]) -> None:
        _extend_running_counts(self._tags, rows, self._running[self.depth :])

    def counts_before(self, starts: NDArray[np.intp]) -> NDArray[np.int32]:
        if self._count is None:
            return super().counts_before(starts)
        return _counts_before(self.arrays(), starts)


@kernel
def _deal(
    state: State, cards_left: int, boundaries: NDArray[np.unsignedinteger], rows: NDArray[np.uint8]
) -> None:
    """Fill some rows of the grid with each shoe's next cards."""
    picks = np.empty(rows.shape[1], np.uint16)
    narrow_picks = np.empty(TILE_SIZE, boundaries.dtype)
    largest_pick = np.iinfo(boundaries.dtype).max
    for row in range(len(rows)):
        fill_below(state, cards_left - row, picks)
        for start in range(0, len(picks), TILE_SIZE):
            stop = start + TILE_SIZE
            wide_picks = picks[start:stop]
            symbols = rows[row, start:stop]
            for lane in range(len(symbols)):
                narrow_picks[lane] = min(wide_picks[lane], largest_pick)
                symbols[lane] = len(boundaries)
            for symbol in range(len(boundaries)):
                _lower_where_below(narrow_picks, boundaries[symbol, start:stop], symbols)


@step
def _lower_where_below(
    picks: NDArray[np.unsignedinteger],
    boundary: NDArray[np.unsignedinteger],
    symbols: NDArray[np.uint8],
) -> None:
    """Take one from the boundary and from the symbol, in each lane whose pick is below it."""
    for lane in range(len(symbols)):
        is_below = picks[lane] < boundary[lane]
        boundary[lane] -= is_below
        symbols[lane] -= is_below


@kernel
def _extend_running_counts(
    tags: NDArray[np.signedinteger], rows: NDArray[np.uint8], running: NDArray[np.signedinteger]
) -> None:
    """Set ``running[row + 1]`` to ``running[row]`` plus the tags of that row's cards.

    Looking tags up cannot be done many lanes at a time, but comparing can. So a card's tag is built
    from the ace's, plus each rise from one symbol's tag to the next, up to its own. Most of
    the rises are 0.
    """
    for row in range(len(rows)):
        for start in range(0, rows.shape[1], TILE_SIZE):
            tile = slice(start, start + TILE_SIZE)
            before = running[row, tile]
            after = running[row + 1, tile]
            symbols = rows[row, tile]
            ace_tag = tags[0]
            for lane in range(len(after)):
                after[lane] = before[lane] + ace_tag
            for symbol in range(1, len(tags)):
                rise = tags[symbol] - tags[symbol - 1]
                if rise:
                    narrow_symbol = np.uint8(symbol)
                    for lane in range(len(after)):
                        after[lane] += rise if symbols[lane] >= narrow_symbol else 0


@step
def card_at(shoes: ShoeArrays, place: int) -> int:
    card: int = shoes.cards[np.uintp(min(place, len(shoes.cards) - 1))]
    return card


@step
def _running_and_divisor(shoes: ShoeArrays, place: int, hidden_cards: int) -> tuple[int, float]:
    """Return what ``counting.rounded`` needs at a place, with some dealt cards still unseen."""
    # This is ``place // lanes``. The half keeps a rounding error from crossing a whole number.
    depth = int((place + 0.5) * shoes.inverse_lanes)
    unseen = shoes.size - depth
    if unseen < 0:  # The place is in the shoe's refill, or even past that.
        unseen = max(-hidden_cards, unseen + shoes.refill_sizes[place % shoes.lanes])
    running = shoes.running[np.uintp(min(place, len(shoes.running) - 1))]
    return running, shoes.divisors[np.uintp(unseen + hidden_cards)]


@step
def count_at(shoes: ShoeArrays, place: int, hole: int) -> int:
    """Return the count of the cards before a place, but for the hole card."""
    running, divisor = _running_and_divisor(shoes, place, 1)
    return int(_rounded(running - shoes.tags[np.uintp(hole)], divisor, shoes.rounding))


@kernel
def _counts_before(shoes: ShoeArrays, starts: NDArray[np.intp]) -> NDArray[np.int32]:
    counts = np.empty(len(starts), np.int32)
    running = np.empty(TILE_SIZE, np.int32)
    divisors = np.empty(TILE_SIZE)
    for start in range(0, len(starts), TILE_SIZE):
        places = starts[start : start + TILE_SIZE]
        out = counts[start : start + TILE_SIZE]
        # The divisions have a loop of their own, so that they go many at a time.
        for row in range(len(out)):
            running[row], divisors[row] = _running_and_divisor(shoes, places[row], 0)
        for row in range(len(out)):
            out[row] = np.int32(_rounded(running[row], divisors[row], shoes.rounding))
    return counts
