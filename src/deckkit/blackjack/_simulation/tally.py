"""Running sums over simulated rounds. Their size does not depend on how many there are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._simulation.round_batch import Rounds
from deckkit.blackjack._simulation.transition_tables import (
    CELLS,
    POINTS_PER_BET,
    STRIDE,
    VALUE_OF_SYMBOL,
)
from deckkit.blackjack._strategy.counting import LARGEST_COUNT, Ramp
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def gains(rules: Rules, points: NDArray[np.integer]) -> FloatArray:
    """The net for each unit bet."""
    blackjacks = points & 1
    return np.asarray(
        (points - blackjacks) / POINTS_PER_BET + blackjacks * float(rules.blackjack_pays)
    )


class Sums(NamedTuple):
    """Counts and points are indexed from the least that occurs."""

    least_count: int
    least_points: int
    net: FloatArray
    """By count and points, what a round nets at the ramp's bet."""
    by_count: IntArray
    """How many rounds had each count and points; left empty if there is only one count."""
    by_cell: IntArray
    """How many had each points and cell."""
    by_shoe: FloatArray


def add_rounds(sums: Sums, part: Rounds) -> None:
    index = points = np.subtract(part.points, sums.least_points, dtype=np.intp)
    if len(sums.net) > 1:
        index = (part.counts - sums.least_count) * sums.net.shape[1] + points
        sums.by_count[:] += np.bincount(index, minlength=sums.net.size).reshape(sums.net.shape)
    which = slice(None) if len(index) == len(sums.by_shoe) else part.shoes
    sums.by_shoe[which] += sums.net.take(index, mode="wrap")
    points *= CELLS
    points += part.cells
    sums.by_cell[:] += np.bincount(points, minlength=sums.by_cell.size).reshape(-1, CELLS)


class Tally:
    def __init__(self) -> None:
        self.rounds = Counter[tuple[int, int]]()
        """By count and points."""
        self.by_start = np.zeros((10, 10, 10, 4))
        """Wins, losses, pushes and gain, by the values of the first two cards and the upcard."""
        self.shoes = 0
        self.shoe_products = np.zeros(3)
        """Over shoes with net x in n rounds: the sums of x², xn and n²."""

    def __iadd__(self, other: Tally) -> Tally:
        self.rounds.update(other.rounds)
        self.by_start += other.by_start
        self.shoes += other.shoes
        self.shoe_products += other.shoe_products
        return self

    def add(
        self,
        rules: Rules,
        ramp: Ramp,
        played: Sequence[Rounds],
        most: int,
        add_rounds: Callable[[Sums, Rounds], None] = add_rounds,
    ) -> int:
        """Add the rounds of whole shoes in turn, up to ``most``, and return how many that was."""
        lanes = len(played[0].shoes)
        lengths = np.full(lanes, sum(len(part.shoes) == lanes for part in played))
        for part in played[lengths[0] :]:
            lengths[part.shoes] += 1
        lengths = np.diff(np.minimum(lengths.cumsum(), most), prepend=0)
        used = int(np.count_nonzero(lengths))

        least_points, most_points = _bounds([part.points for part in played])
        least_count, most_count = _bounds([part.counts for part in played])
        if (extreme := max(-least_count, most_count)) > LARGEST_COUNT:
            raise ArgumentError(
                f"a count is at most {LARGEST_COUNT:,} in size, not {extreme:,}: use smaller tags"
            )
        gain = gains(rules, np.arange(least_points, most_points + 1))
        net = np.outer([ramp(count) for count in range(least_count, most_count + 1)], gain)
        by_count, by_cell = np.zeros(net.shape, np.int64), np.zeros((len(gain), CELLS), np.int64)
        nets = np.zeros(used)
        for number, part in enumerate(played):
            stop = np.searchsorted(part.shoes, used - (lengths[used - 1] <= number))
            add_rounds(
                Sums(least_count, least_points, net, by_count, by_cell, nets),
                Rounds(*(column[:stop] for column in part)),  # type: ignore[arg-type]
            )

        if len(net) == 1:
            by_count[0] = by_cell.sum(axis=1)
        for count, points in np.argwhere(by_count).tolist():
            self.rounds[count + least_count, points + least_points] += int(by_count[count, points])
        measures = np.array([gain > 0, gain < 0, gain == 0, gain])
        sums = np.einsum("mp,pc->cm", measures, by_cell)
        values = np.array(VALUE_OF_SYMBOL) - 1
        np.add.at(
            self.by_start, np.ix_(values, values, values), sums.reshape(STRIDE, STRIDE, STRIDE, -1)
        )
        self.shoes += used
        self.shoe_products += [
            (nets * nets).sum(),
            (nets * lengths[:used]).sum(),
            (lengths * lengths).sum(),
        ]
        return int(lengths.sum())


def _bounds(arrays: Sequence[NDArray[np.integer]]) -> tuple[int, int]:
    arrays = [array if array.strides[0] else array[:1] for array in arrays]  # A broadcast constant.
    return min(int(array.min()) for array in arrays), max(int(array.max()) for array in arrays)
