"""Running sums over simulated rounds. Their size does not depend on how many rounds there are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray, IntArray
from deckkit.blackjack._counting.counting import LARGEST_COUNT
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._simulation.encoding import Symbols, gains
from deckkit.blackjack._simulation.tactics import Outcomes, Tactics
from deckkit.blackjack._simulation.whole_shoes import Rounds
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_COLUMNS = 80
"""Beyond this many possible numbers, the sums keep a column only for each that occurred."""
_LARGEST_LOOKUP = 2**20


class Sums(NamedTuple):
    """The sums over one batch of shoes. Counts, outcomes and points index from their least."""

    least_count: int
    least_outcome: int
    least_points: int
    net: FloatArray
    """By count and outcome, what a round nets at the player's bets."""
    fills_by_count: bool
    """It need not be, if there is only one count and the outcomes are the points."""
    by_count: IntArray
    """By count and outcome, how many rounds there were."""
    by_opening: IntArray
    """By the first hand's points and opening, how many rounds there were."""
    by_shoe: FloatArray
    """Each shoe's net."""


def add_rounds(sums: Sums, rounds: Rounds) -> None:
    """Add one round of each of some shoes to the sums."""
    points = np.subtract(rounds.points, sums.least_points, dtype=np.intp)
    count_and_outcome: NDArray[np.integer] = points
    if sums.fills_by_count:
        count_and_outcome = np.multiply(rounds.counts, sums.net.shape[1], dtype=np.intp)
        count_and_outcome += rounds.outcomes
        count_and_outcome -= sums.least_count * sums.net.shape[1] + sums.least_outcome
        _count_into(sums.by_count, count_and_outcome)
    has_every_shoe = len(rounds.shoes) == len(sums.by_shoe)
    lanes = slice(None) if has_every_shoe else rounds.shoes  # A slice is much the faster.
    sums.by_shoe[lanes] += sums.net.take(count_and_outcome, mode="wrap")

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
        """How many rounds had each count and outcome."""
        self.barred = 0
        """The other rounds, which the player was not allowed to enter."""
        self.moves = 0
        """How often the player left a shoe."""
        self.by_start = np.zeros((10, 10, 10, 4))
        """Wins, losses, pushes and gain, by the values of the first two cards and the upcard."""
        self.shoes = 0
        self.shoe_products = np.zeros(3)
        """For the standard error: over shoes that net x in n rounds, the sums of x², xn and n²."""

    def __iadd__(self, other: Tally) -> Tally:
        self.rounds.update(other.rounds)
        self.barred += other.barred
        self.moves += other.moves
        self.by_start += other.by_start
        self.shoes += other.shoes
        self.shoe_products += other.shoe_products
        return self

    def add(
        self,
        rules: Rules,
        symbols: Symbols,
        tactics: Tactics,
        played: Sequence[Rounds],
        most_rounds: int,
        add_rounds: Callable[[Sums, Rounds], None] = add_rounds,
    ) -> int:
        """Add a batch of shoes, up to ``most_rounds``, and return how many rounds that was.

        ``played`` has every shoe's first round, then every second round, and so on. Shoes are taken
        whole, and only the last is cut short, since otherwise early rounds would weigh too much.
        """
        whole_lengths = _shoe_lengths(played)
        lengths = np.diff(np.minimum(whole_lengths.cumsum(), most_rounds), prepend=0)
        lengths = lengths[: np.count_nonzero(lengths)]
        are_outcomes_points = all(rounds.outcomes is rounds.points for rounds in played)
        points = _columns([rounds.points for rounds in played])
        outcomes = points if are_outcomes_points else _columns([one.outcomes for one in played])
        counts = _count_range(played)
        net = tactics.stakes_at(counts) @ Outcomes(rules, tactics).gains(outcomes.values).T
        if any(len(rounds.barred) for rounds in played):  # They get a row after the last count's.
            net = np.pad(net, [(0, 1), (0, 0)])
        sums = Sums(
            least_count=counts.start,
            least_outcome=outcomes.least,
            least_points=points.least,
            net=net,
            fills_by_count=len(net) > 1 or not are_outcomes_points,
            by_count=np.zeros(net.shape, np.int64),
            by_opening=np.zeros((len(points.values), symbols.width**3), np.int64),
            by_shoe=np.zeros(len(lengths)),
        )
        for number, rounds in enumerate(played):
            rounds = rounds._replace(points=points.items[number], outcomes=outcomes.items[number])
            if len(rounds.barred):
                rounds = rounds._replace(counts=rounds.counts.copy())
                rounds.counts[rounds.barred] = counts.stop
            shoes_wanted = len(lengths) if number < lengths[-1] else len(lengths) - 1
            add_rounds(sums, rounds.head(int(np.searchsorted(rounds.shoes, shoes_wanted))))

        self._add_counts(sums, len(counts), outcomes.values)
        self._add_starts(symbols, sums.by_opening, gains(rules, points.values))
        left = np.concatenate([rounds.left for rounds in played])
        left = left[left < len(lengths) - (lengths[-1] < whole_lengths[len(lengths) - 1])]
        self.moves += len(left)
        times = lengths.astype(float)
        times[left] += tactics.rounds_to_move
        self._add_shoes(sums.by_shoe, times)
        return int(lengths.sum())

    def _add_counts(self, sums: Sums, counts: int, outcome_of_column: IntArray) -> None:
        if not sums.fills_by_count:
            sums.by_count[0] = sums.by_opening.sum(axis=1)
        self.barred += int(sums.by_count[counts:].sum())
        for row, column in np.argwhere(sums.by_count[:counts]).tolist():
            count, outcome = row + sums.least_count, int(outcome_of_column[column])
            self.rounds[count, outcome] += int(sums.by_count[row, column])

    def _add_starts(self, symbols: Symbols, by_opening: IntArray, gain: FloatArray) -> None:
        measures = np.array([gain > 0, gain < 0, gain == 0, gain])
        # Sum over points (p), for each opening (o) and measure (m).
        by_symbols = np.einsum("mp,po->om", measures, by_opening)
        by_symbols = by_symbols.reshape(symbols.width, symbols.width, symbols.width, len(measures))
        index_of_symbol = np.array(symbols.values) - 1
        by_values = np.ix_(index_of_symbol, index_of_symbol, index_of_symbol)
        np.add.at(self.by_start, by_values, by_symbols)

    def _add_shoes(self, nets: FloatArray, lengths: FloatArray) -> None:
        self.shoes += len(lengths)
        products = (nets * nets, nets * lengths, lengths * lengths)
        self.shoe_products += [product.sum() for product in products]


class _Columns(NamedTuple):
    """Some arrays of numbers, ready to index the columns of a table once ``least`` is taken off."""

    values: IntArray
    """The number that each column stands for."""
    least: int
    items: Sequence[NDArray[np.signedinteger]]


def _columns(arrays: Sequence[NDArray[np.signedinteger]]) -> _Columns:
    least, most = _bounds(arrays)
    if most - least < _MOST_COLUMNS:
        return _Columns(np.arange(least, most + 1), least, arrays)
    if most - least > _LARGEST_LOOKUP:
        distinct = np.unique(np.concatenate([np.unique(array) for array in arrays]))
        columns = [distinct.searchsorted(array).astype(np.int32) for array in arrays]
    else:  # Looking up is several times as fast as searching.
        occurs = np.zeros(most - least + 1, np.bool_)
        for array in arrays:
            occurs[np.subtract(array, least, dtype=np.intp)] = True
        distinct = np.flatnonzero(occurs) + least
        column_of = (occurs.cumsum() - 1).astype(np.int32)
        columns = [column_of.take(np.subtract(array, least, dtype=np.intp)) for array in arrays]
    return _Columns(distinct.astype(np.int64), 0, columns)


def _shoe_lengths(played: Sequence[Rounds]) -> IntArray:
    """Return how many rounds each shoe has."""
    lanes = len(played[0].shoes)
    in_every_shoe = sum(1 for rounds in played if len(rounds.shoes) == lanes)
    lengths = np.full(lanes, in_every_shoe)
    for rounds in played[in_every_shoe:]:
        lengths[rounds.shoes] += 1
    return lengths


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
