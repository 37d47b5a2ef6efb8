"""Running sums over simulated rounds. Their size does not depend on how many rounds there are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._counting.counting import LARGEST_COUNT, Ramp
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._simulation.encoding import Symbols, gains
from deckkit.blackjack._simulation.whole_shoes import Rounds
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_COLUMNS = 80
"""Beyond this many possible points, the sums keep a column only for each that occurred."""
_LARGEST_LOOKUP = 2**20


class Sums(NamedTuple):
    """The sums over one batch of shoes. Counts and points are indexed from the least that occur."""

    least_count: int
    least_points: int
    net: FloatArray
    """By count and points, what a round nets at the ramp's bet."""
    by_count: IntArray
    """By count and points, how many rounds there were. With only one count it is not filled."""
    by_opening: IntArray
    """By points and opening, how many rounds there were."""
    by_shoe: FloatArray
    """By lane, the shoe's net."""


def add_rounds(sums: Sums, rounds: Rounds) -> None:
    """Add one round of each of some shoes to the sums."""
    points = np.subtract(rounds.points, sums.least_points, dtype=np.intp)
    count_and_points: NDArray[np.integer]
    if len(sums.net) > 1:
        count_and_points = (rounds.counts - sums.least_count) * sums.net.shape[1] + points
        _count_into(sums.by_count, count_and_points)
    else:
        count_and_points = points
    has_every_shoe = len(rounds.shoes) == len(sums.by_shoe)
    lanes = slice(None) if has_every_shoe else rounds.shoes  # A slice is much the faster.
    sums.by_shoe[lanes] += sums.net.take(count_and_points, mode="wrap")

    points_and_opening = points  # Worked out in place, to save two large arrays.
    points_and_opening *= sums.by_opening.shape[1]
    points_and_opening += rounds.openings
    _count_into(sums.by_opening, points_and_opening)


def _count_into(table: IntArray, flat_indices: NDArray[np.integer]) -> None:
    table += np.bincount(flat_indices, minlength=table.size).reshape(table.shape)


class Tally:
    """All that a ``Simulation`` is made from. The tallies of separate blocks add up with ``+=``."""

    def __init__(self) -> None:
        self.rounds = Counter[tuple[int, int]]()
        """How many rounds had each count and points."""
        self.by_start = np.zeros((10, 10, 10, 4))
        """Wins, losses, pushes and gain, by the values of the first two cards and the upcard."""
        self.shoes = 0
        self.shoe_products = np.zeros(3)
        """For the standard error: over shoes that net x in n rounds, the sums of x², xn and n²."""

    def __iadd__(self, other: Tally) -> Tally:
        self.rounds.update(other.rounds)
        self.by_start += other.by_start
        self.shoes += other.shoes
        self.shoe_products += other.shoe_products
        return self

    def add(
        self,
        rules: Rules,
        symbols: Symbols,
        ramp: Ramp,
        played: Sequence[Rounds],
        most_rounds: int,
        add_rounds: Callable[[Sums, Rounds], None] = add_rounds,
    ) -> int:
        """Add a batch of shoes, up to ``most_rounds``, and return how many rounds that was.

        ``played`` has every shoe's first round, then every second round, and so on. Shoes are taken
        whole, and only the last is cut short, since otherwise early rounds would weigh too much.
        """
        lengths = _shoe_lengths(played, most_rounds)
        least_points, most_points = _bounds([rounds.points for rounds in played])
        points_of_column: IntArray
        if most_points - least_points < _MOST_COLUMNS:
            points_of_column = np.arange(least_points, most_points + 1)
        else:
            points_of_column, played = _renumbered(played, least_points, most_points)
            least_points = 0
        gain = gains(rules, points_of_column)
        counts = _count_range(played)
        sums = Sums(
            least_count=counts.start,
            least_points=least_points,
            net=np.outer([ramp(count) for count in counts], gain),
            by_count=np.zeros((len(counts), len(gain)), np.int64),
            by_opening=np.zeros((len(gain), symbols.width**3), np.int64),
            by_shoe=np.zeros(len(lengths)),
        )
        for number, rounds in enumerate(played):
            shoes_wanted = len(lengths) if number < lengths[-1] else len(lengths) - 1
            add_rounds(sums, rounds.head(int(np.searchsorted(rounds.shoes, shoes_wanted))))

        self._add_counts(sums, points_of_column)
        self._add_starts(symbols, sums.by_opening, gain)
        self._add_shoes(sums.by_shoe, lengths)
        return int(lengths.sum())

    def _add_counts(self, sums: Sums, points_of_column: IntArray) -> None:
        if len(sums.by_count) == 1:
            sums.by_count[0] = sums.by_opening.sum(axis=1)
        for row, column in np.argwhere(sums.by_count).tolist():
            count, points = row + sums.least_count, int(points_of_column[column])
            self.rounds[count, points] += int(sums.by_count[row, column])

    def _add_starts(self, symbols: Symbols, by_opening: IntArray, gain: FloatArray) -> None:
        measures = np.array([gain > 0, gain < 0, gain == 0, gain])
        # Sum over points (p), for each opening (o) and measure (m).
        by_symbols = np.einsum("mp,po->om", measures, by_opening)
        by_symbols = by_symbols.reshape(symbols.width, symbols.width, symbols.width, len(measures))
        index_of_symbol = np.array(symbols.values) - 1
        by_values = np.ix_(index_of_symbol, index_of_symbol, index_of_symbol)
        np.add.at(self.by_start, by_values, by_symbols)

    def _add_shoes(self, nets: FloatArray, lengths: IntArray) -> None:
        self.shoes += len(lengths)
        products = (nets * nets, nets * lengths, lengths * lengths)
        self.shoe_products += [product.sum() for product in products]


def _renumbered(played: Sequence[Rounds], least: int, most: int) -> tuple[IntArray, list[Rounds]]:
    """Return the points that occur, and the rounds with an index into those for their points."""
    if most - least > _LARGEST_LOOKUP:
        distinct = np.unique(np.concatenate([np.unique(rounds.points) for rounds in played]))
        columns = [distinct.searchsorted(rounds.points).astype(np.int32) for rounds in played]
    else:  # Looking up is several times as fast as searching.
        occurs = np.zeros(most - least + 1, np.bool_)
        for rounds in played:
            occurs[np.subtract(rounds.points, least, dtype=np.intp)] = True
        distinct = np.flatnonzero(occurs) + least
        column_of = (occurs.cumsum() - 1).astype(np.int32)
        columns = [
            column_of.take(np.subtract(rounds.points, least, dtype=np.intp)) for rounds in played
        ]
    renumbered = [rounds._replace(points=new) for rounds, new in zip(played, columns, strict=True)]
    return distinct.astype(np.int64), renumbered


def _shoe_lengths(played: Sequence[Rounds], most_rounds: int) -> IntArray:
    """Return how many rounds to take from each shoe, leaving out the shoes that are not needed."""
    lanes = len(played[0].shoes)
    in_every_shoe = sum(1 for rounds in played if len(rounds.shoes) == lanes)
    lengths = np.full(lanes, in_every_shoe)
    for rounds in played[in_every_shoe:]:
        lengths[rounds.shoes] += 1
    taken: IntArray = np.diff(np.minimum(lengths.cumsum(), most_rounds), prepend=0)
    return taken[: np.count_nonzero(taken)]


def _count_range(played: Sequence[Rounds]) -> range:
    least, most = _bounds([rounds.counts for rounds in played])
    extreme = max(-least, most)
    if extreme > LARGEST_COUNT:
        raise ArgumentError(
            f"a count is at most {LARGEST_COUNT:,} in size, not {extreme:,}: use smaller tags"
        )
    return range(least, most + 1)


def _bounds(arrays: Sequence[NDArray[np.integer]]) -> tuple[int, int]:
    """Return the least and the greatest item of some arrays."""
    # An array with a stride of 0 is one number broadcast, so its first item is enough.
    arrays = [array if array.strides[0] else array[:1] for array in arrays]
    return min(int(array.min()) for array in arrays), max(int(array.max()) for array in arrays)
