"""Thousands of shoes side by side, dealt only as deep as they are played.

The cards are a grid of symbols, with a column (a *lane*) for each shoe and a row for each *depth*.
A *place* is an index into the flattened grid, ``depth * lanes + lane``, so the next card of a shoe
is ``lanes`` further on. The rows are::

    below depth      the cards dealt so far
    depth            the symbol for no card, which a read beyond the dealt cards is clipped to
    from size        after a refill, the shuffled discards of the shoes that ran out

No shoe is shuffled in advance. Each keeps *boundaries*: for each symbol but the last, how many of
its remaining cards have that symbol or a lower one. To deal, pick a random number below the number
of cards left. The boundaries that it has reached give the symbol, and the others fall by one.

Side bets look at ranks and suits that the symbols leave out. For them there is a boundary for each
card of the pack, in order of symbol, so that the same picks give the same symbols.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

import numpy as np

from deckkit.blackjack._counting import counting
from deckkit.blackjack._counting.counting import Count
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._simulation.encoding import symbols_for
from deckkit.randomness import RandomStream, narrow_integers, word_pieces

if TYPE_CHECKING:
    from numpy.typing import NDArray


_Item = TypeVar("_Item", bound=np.generic)
_FEW_ITEMS = 500
_CARDS_SHUFFLED_AT_ONCE = 2**19


def take_clipped(items: NDArray[_Item], indices: NDArray[np.intp]) -> NDArray[_Item]:
    """Return ``items[indices]``, with the first or last item for an index that is out of range."""
    if len(indices) > _FEW_ITEMS:
        return items.take(indices, mode="clip")
    # ``take`` gives up the GIL even for a few items, and threads then spend their time waking.
    return items[np.maximum(np.minimum(indices, len(items) - 1), 0)]


class Shoes:
    """The cards of ``lanes`` shoes and, if there is a ``count``, the running count before each."""

    def __init__(
        self,
        rules: Rules,
        lanes: int,
        count: Count | None,
        random: RandomStream,
        *,
        keeps_codes: bool = False,
    ) -> None:
        self.symbols = symbols_for(rules, count)
        kinds = self.symbols.kinds[:-1]
        counts = [kind.copies for kind in kinds]
        if keeps_codes:
            pack = [(code, symbol) for symbol, kind in enumerate(kinds) for code in kind.codes]
            self._code_of_pick, self._symbol_of_pick = np.array(pack, np.uint8).T.copy()
            counts = [rules.decks] * len(pack)
        self.lanes = lanes
        self.size = sum(counts)
        self.depth = 0
        self.grid = np.empty((self.size + 1, lanes), np.uint8)
        self.codes = np.empty((self.size if keeps_codes else 0, lanes), np.uint8)
        """The very cards of the grid, if they are kept."""
        self._random = random
        self._count = count

        boundaries = np.cumsum(counts[:-1])
        # The narrowest type is the fastest. It must also hold a pick above every boundary.
        narrow_type = np.min_scalar_type(boundaries[-1] + 1)
        self._boundaries = np.repeat(boundaries, lanes).reshape(-1, lanes).astype(narrow_type)
        self._is_below = np.empty(self._boundaries.shape, np.bool_)
        self._refill_sizes = np.zeros(lanes, np.intp)
        if count is not None:
            self._start_counting(rules, count)
        self.deal_to(0)

    def _start_counting(self, rules: Rules, count: Count) -> None:
        whole = counting.whole_tags(count, rules.ten_spots)
        start = whole.start(rules.decks)
        tags = [whole.by_code[kind.code] for kind in self.symbols.kinds]
        swings = [tag * kind.copies for tag, kind in zip(tags, self.symbols.kinds, strict=True)]
        highest = start + sum(swing for swing in swings if swing > 0)
        lowest = start + sum(swing for swing in swings if swing < 0)
        largest = max(abs(number) for number in (highest, lowest, *tags))
        narrow_signed_type = np.min_scalar_type(-largest - 1)

        self._tags = np.array(tags, narrow_signed_type)
        self._running = np.empty(self.grid.shape, narrow_signed_type)
        """By depth and lane, the running count of the cards before that one."""
        self._running[0] = start
        self._divisors = counting.divisors(count, whole, np.arange(self.size + 2))
        """By the number of unseen cards, which may include a hole card."""

    def deal_to(self, depth: int) -> None:
        """Make sure that every shoe has been dealt this deep, or to its end."""
        depth = min(depth, self.size)
        if depth > self.depth:
            rows = self.grid[self.depth : depth]
            self._deal_rows(rows)
            if len(self.codes):
                self.codes[self.depth : depth] = self._code_of_pick[rows]
                rows[:] = self._symbol_of_pick[rows]
            if self._count is not None:
                self._count_rows(rows)
            self.depth = depth
        self._mark_end(self.depth)

    def _deal_rows(self, rows: NDArray[np.uint8]) -> None:
        """Fill the next rows with the index of the first boundary that each pick is below."""
        boundaries = self._boundaries
        for depth, row in enumerate(rows, self.depth):
            picks = narrow_integers(self._random, self.size - depth, self.lanes)
            if picks.itemsize > boundaries.itemsize:
                largest = np.full_like(picks, np.iinfo(boundaries.dtype).max)  # Beats a scalar.
                picks = np.minimum(picks, largest).astype(boundaries.dtype)
            is_below = np.less(picks, boundaries, out=self._is_below).view(np.uint8)
            boundaries -= is_below
            not_reached = np.add.reduce(is_below, axis=0, dtype=np.uint8)
            np.subtract(len(boundaries), not_reached, out=row)

    def _count_rows(self, rows: NDArray[np.uint8]) -> None:
        for depth, row in enumerate(rows, self.depth):
            tags = self._tags.take(row, mode="wrap")
            np.add(self._running[depth], tags, out=self._running[depth + 1])

    def keep(self, lanes: NDArray[np.intp]) -> None:
        """Drop every shoe but these, which have not run out, so that the rest are dealt no more."""

        def of_kept(grid: NDArray[_Item]) -> NDArray[_Item]:
            """Close the rows up in place, since fresh memory costs more than the copying."""
            height = min(len(grid), self.size + 1)
            kept = grid.reshape(-1)[: height * len(lanes)].reshape(height, len(lanes))
            for row, kept_row in zip(grid[: self.depth + 1], kept, strict=False):
                kept_row[:] = row.take(lanes, mode="wrap")
            return kept

        self.lanes = len(lanes)
        self.grid, self.codes = of_kept(self.grid), of_kept(self.codes)
        if self._count is not None:
            self._running = of_kept(self._running)
        self._boundaries = self._boundaries.take(lanes, axis=1)
        self._is_below = np.empty(self._boundaries.shape, np.bool_)
        self._refill_sizes = np.zeros(self.lanes, np.intp)
        self._mark_end(self.depth)

    def _mark_end(self, depth: int) -> None:
        self.grid[depth] = self.symbols.past_the_end
        self.cards: NDArray[np.uint8] = self.grid.reshape(-1)[: depth * self.lanes + 1]
        """By place. The last item is the symbol for no card, so clip the places that are read."""
        self._last_row = depth

    def refill(self, lanes: NDArray[np.intp], discards: NDArray[np.intp]) -> None:
        """Put the first ``discards`` cards of each of these shoes under it, shuffled."""
        size = self.size
        if len(self.grid) == size + 1:  # The first refill makes room.
            more_rows = [(0, size), (0, 0)]
            self.grid = np.pad(self.grid, more_rows, constant_values=self.symbols.past_the_end)
            if self._count is not None:
                self._running = np.pad(self._running, more_rows)
        self._mark_end(2 * size)
        step = _CARDS_SHUFFLED_AT_ONCE // size
        for start in range(0, len(lanes), step):
            self._shuffle_in(lanes[start : start + step], discards[start : start + step])

    def _shuffle_in(self, lanes: NDArray[np.intp], discards: NDArray[np.intp]) -> None:
        """Shuffle by sorting on random keys. Shorter piles are padded, and padding sorts last."""
        size = self.size
        tallest = int(discards.max())
        is_padding = np.arange(tallest)[:, None] >= discards
        # Halving the keys keeps them below the padding's.
        keys = word_pieces(self._random, 8, is_padding.size).reshape(is_padding.shape) >> 1
        keys[is_padding] = np.iinfo(np.uint64).max
        order = keys.argsort(axis=0, kind="stable")
        piles = np.take_along_axis(self.grid[:tallest, lanes], order, axis=0)
        piles[is_padding] = self.symbols.past_the_end
        self.grid[size : size + tallest, lanes] = piles
        self._refill_sizes[lanes] = discards
        if self._count is not None:  # The count starts again, from the cards on the table.
            on_table = self._running[size, lanes] - self._running[discards, lanes]
            restart = on_table + self._running[0, 0]
            running = restart + self._tags[piles].cumsum(axis=0)
            self._running[size + 1 : size + tallest + 1, lanes] = running

    def cards_at(self, places: NDArray[np.intp]) -> NDArray[np.uint8]:
        return take_clipped(self.cards, places)

    def counts_before(self, starts: NDArray[np.intp]) -> NDArray[np.int32]:
        """Return the count to bet by, for the rounds that start at these places."""
        if self._count is None:
            return np.broadcast_to(np.int32(0), len(starts))
        return self.counts(starts).astype(np.int32)

    def counts(
        self, places: NDArray[np.intp], holes: NDArray[np.uint8] | None = None
    ) -> NDArray[np.intp]:
        """Return the count of the cards before these places, but for any hole cards among them."""
        if self._count is None:
            return np.zeros(len(places), np.intp)
        running = take_clipped(self._running_by_place(), places)
        unseen = self.size - places // self.lanes
        if self._last_row > self.size:  # A place past a shoe's end is in its refill.
            unseen += np.where(unseen < 0, self._refill_sizes.take(places % self.lanes), 0)
        if holes is not None:
            running = np.subtract(running, self._tags[holes.astype(np.intp)], dtype=np.int32)
            unseen += 1
        return counting.rounded_count(self._count, running, take_clipped(self._divisors, unseen))

    def _running_by_place(self) -> NDArray[np.signedinteger]:
        return self._running[: self._last_row + 1].reshape(-1)
