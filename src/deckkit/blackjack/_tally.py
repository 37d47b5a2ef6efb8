"""Running sums over simulated rounds. Their size does not depend on how many there are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.blackjack._counting import Ramp
from deckkit.blackjack._lockstep import Rounds
from deckkit.blackjack._machine import POINTS_PER_BET, STRIDE, VALUE_OF_SYMBOL
from deckkit.blackjack._rules import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray


def gains(rules: Rules, points: NDArray[np.integer]) -> FloatArray:
    """The net for each unit bet."""
    blackjacks = points & 1
    return np.asarray(
        (points - blackjacks) / POINTS_PER_BET + blackjacks * float(rules.blackjack_pays)
    )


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

    def add(self, rules: Rules, ramp: Ramp, played: Sequence[Rounds], lanes: int, most: int) -> int:
        """Add the rounds of whole shoes in turn, up to ``most``, and return how many that was."""
        shoes = [part.starts - part.starts // lanes * lanes for part in played]
        lengths = np.zeros(lanes, np.intp)
        for number, which in enumerate(shoes, 1):
            lengths[which if len(which) < lanes else slice(None)] = number
        lengths = np.diff(np.minimum(lengths.cumsum(), most), prepend=0)
        used = int(np.count_nonzero(lengths))

        least_points, most_points = _bounds([part.points for part in played])
        least_count, most_count = _bounds([part.counts for part in played])
        gain = gains(rules, np.arange(least_points, most_points + 1))
        bets = np.array([ramp(count) for count in range(least_count, most_count + 1)])
        net = np.outer(bets, gain).reshape(-1)
        by_count, by_cell = np.zeros(len(net), np.int64), np.zeros(STRIDE**3 * len(gain), np.int64)
        nets = np.zeros(lanes)
        for number, (part, which) in enumerate(zip(played, shoes, strict=True)):
            stop = int(np.searchsorted(which, used - (lengths[used - 1] <= number)))
            points = part.points[:stop].astype(np.intp) - least_points
            index = (
                points
                if len(bets) == 1
                else (part.counts[:stop] - least_count) * len(gain) + points
            )
            by_count += np.bincount(index, minlength=len(net))
            found = net.take(index, mode="wrap")
            nets[which[:stop] if len(which) < lanes else slice(stop)] += found
            np.add.at(by_cell, points * STRIDE**3 + part.cells[:stop], 1)

        for index_of in by_count.nonzero()[0].tolist():
            count, points_above = divmod(index_of, len(gain))
            self.rounds[count + least_count, points_above + least_points] += int(by_count[index_of])
        measures = np.array([gain > 0, gain < 0, gain == 0, gain])
        sums = np.einsum("mp,pc->cm", measures, by_cell.reshape(len(gain), -1))
        values = np.array(VALUE_OF_SYMBOL) - 1
        np.add.at(
            self.by_start, np.ix_(values, values, values), sums.reshape(STRIDE, STRIDE, STRIDE, -1)
        )
        self.shoes += used
        self.shoe_products += [
            (nets * nets).sum(),
            (nets * lengths).sum(),
            (lengths * lengths).sum(),
        ]
        return int(lengths.sum())


def _bounds(arrays: Sequence[NDArray[np.integer]]) -> tuple[int, int]:
    return min(int(array.min()) for array in arrays), max(int(array.max()) for array in arrays)
