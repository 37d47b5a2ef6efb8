"""Taking a batch's rows through their methods, a block at a time.

The rows go in *runs* of a fixed length, so that memory does not grow with the batch, and each run
is split by the size of its boards. Nothing here depends on the number of workers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import plural, warn
from deckkit.poker._equity import matchups
from deckkit.poker._equity.batch_rows import Batch
from deckkit.poker._equity.exact import planning
from deckkit.poker._equity.exact.planning import Method, OneByOne
from deckkit.poker._equity.pot_shares import Figures
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._equity.sampled.sampler import Sampler
from deckkit.poker._equity.setting import Setting, Spots

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A run's length decides which deals a row gets, so changing it changes what a game ID gives.
_ROWS_A_RUN = 2**16
_ROWS_A_MERGED_RUN = 2**20
"""Equal spots are found only within a run, so those runs are longer."""
_SECONDS_WORTH_MERGING = 30e-6
"""Finding a row's equals takes about a thirtieth of this."""
_LONG_BATCH_SECONDS = 300.0


class _Street(NamedTuple):
    """The rows whose boards have one size, and how to work them out."""

    size: int
    rows: int
    method: Method
    merges: bool
    """Whether equal spots are worked out once."""
    seconds: float


class Runner:
    """Fills ``results``, in shape (figures, rows, players), and reports the rows that are done."""

    def __init__(
        self,
        batch: Batch,
        setting: Setting,
        results: NDArray[np.float64],
        workers: int,
        progress: Progress | None,
    ) -> None:
        self._batch = batch
        self._setting = setting
        self._results = results
        self._workers = workers
        self._progress = progress
        self._rows_done = 0
        self._first_merges: dict[int, tuple[NDArray[np.intp], NDArray[np.intp]]] = {}

    def sample(self, trials: int, game_id: int) -> None:
        sampler = Sampler(self._setting, game_id)
        engine = sampler.engine(self._batch.rows * trials, self._workers)

        def sample_rows(rows: NDArray[np.intp]) -> Figures:
            return sampler.figures(engine, self._spots(rows), int(rows[0]), trials)

        rows_at_once = sampler.rows_at_once(trials)
        workers = self._workers if rows_at_once else 1
        for size in range(BOARD_SIZE + 1):
            for rows in self._runs(size, _ROWS_A_RUN):
                self._work_out(sample_rows, rows, rows_at_once or 1, workers, len(rows))

    def count(self) -> None:
        """Plan every street, warn if that shows a long job, and work them out exactly."""
        streets = [street for size in range(BOARD_SIZE + 1) if (street := self._plan(size))]
        _warn_if_long(streets)
        for street in streets:
            self._count_street(street)

    def _plan(self, size: int) -> _Street | None:
        count = int(np.count_nonzero(self._batch.boards.sizes == size))
        if not count:
            return None
        example = self._spots(next(self._runs(size, _ROWS_A_RUN))[:1])
        method_for = partial(planning.quickest_method, self._setting, example)
        method = method_for(count, self._workers)
        seconds_a_row = (method.seconds(count) - method.seconds(0)) / count
        if count == 1 or seconds_a_row < _SECONDS_WORTH_MERGING:
            return _Street(size, count, method, False, method.seconds(count))
        rows = next(self._runs(size, _ROWS_A_MERGED_RUN))
        firsts, _ = self._first_merges[size] = self._classes(rows)
        distinct = len(firsts) * count // len(rows)
        if 2 * distinct <= count:
            method = method_for(distinct, self._workers)
        return _Street(size, count, method, True, method.seconds(distinct))

    def _count_street(self, street: _Street) -> None:
        method = street.method
        workers = 1 if isinstance(method, OneByOne) else self._workers

        def count_rows(rows: NDArray[np.intp]) -> Figures:
            return method.figures(self._spots(rows))

        for rows in self._runs(street.size, _ROWS_A_MERGED_RUN if street.merges else _ROWS_A_RUN):
            if not street.merges:
                self._work_out(count_rows, rows, method.rows_at_once, workers, len(rows))
                continue
            merged = self._first_merges.pop(street.size, None)
            firsts, classes = merged or self._classes(rows)
            first_rows = rows[firsts]
            self._work_out(count_rows, first_rows, method.rows_at_once, workers, len(rows))
            for start in range(0, len(rows), _ROWS_A_RUN):
                span = slice(start, start + _ROWS_A_RUN)
                self._results[:, rows[span]] = self._results[:, first_rows[classes[span]]]

    def _classes(self, rows: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Sort rows into classes that fare alike. Return the first of each, and each row's class."""
        spots = self._spots(rows)
        suit_kinds = matchups.kinds_of_suit(self._setting, ranges=self._setting.ranges.values())
        return matchups.suit_classes(suit_kinds, [*spots.hands.swapaxes(0, 1), spots.boards])

    def _runs(self, size: int, length: int) -> Iterator[NDArray[np.intp]]:
        """Yield, for each run that has any, the rows whose boards have this size."""
        for start in range(0, self._batch.rows, length):
            rows = (self._batch.boards.sizes[start : start + length] == size).nonzero()[0]
            if len(rows):
                yield start + rows

    def _spots(self, rows: NDArray[np.intp]) -> Spots:
        return self._batch.spots(rows, self._setting.hand_size)

    def _work_out(
        self,
        figures_of: Callable[[NDArray[np.intp]], Figures],
        rows: NDArray[np.intp],
        rows_at_once: int,
        workers: int,
        rows_answered: int,
    ) -> None:
        """Store the figures of some rows, which with their equals make ``rows_answered``."""

        def store_block(start: int, stop: int) -> None:
            block = rows[start:stop]
            for seat, own in enumerate(figures_of(block)):
                for results, values in zip(self._results, own.T, strict=False):
                    results[:, seat][block] = values

        def report(done: int, total: int) -> None:
            if self._progress is not None:
                self._progress(self._rows_done + rows_answered * done // total, self._batch.rows)

        blocks.run_blocks(store_block, len(rows), rows_at_once, workers, report)
        self._rows_done += rows_answered


def _warn_if_long(streets: list[_Street]) -> None:
    """Warn if the batch is a long job, or if one of its rows is long by the measure of equity."""
    seconds = sum(street.seconds for street in streets)
    has_long_rows = any(street.method.seconds(1) > planning.LONG_SECONDS for street in streets)
    if seconds > _LONG_BATCH_SECONDS or has_long_rows:
        rows = plural(sum(street.rows for street in streets), "row")
        warn(
            f"an exact answer for {rows} may take {planning.duration(seconds)} on one core: "
            "give trials= to sample"
        )
