"""Taking a batch's rows through their methods, a block at a time.

The rows go in *runs* of a fixed length, so that memory does not grow with the batch, and each run
is split by the size of its boards. Nothing here depends on the number of workers.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import plural, warn
from deckkit.errors import DeckkitWarning
from deckkit.poker._batch_equity import planning
from deckkit.poker._batch_equity.one_by_one import OneByOne
from deckkit.poker._batch_equity.reading import Batch
from deckkit.poker._batch_equity.sampled import Sampled
from deckkit.poker._batch_equity.spots import Figures, Method, Setting, Spots
from deckkit.poker._equity.equity import _LONG_SECONDS
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.randomness import Purpose, side_stream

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
        sampled = Sampled(self._setting, trials, self._workers)

        def sample_rows(rows: NDArray[np.intp]) -> Figures:
            random = side_stream(game_id, Purpose.EQUITY, int(rows[0]))
            return sampled.figures(self._spots(rows), random)

        workers = 1 if sampled.goes_one_by_one else self._workers
        for size in range(BOARD_SIZE + 1):
            for rows in self._runs(size, _ROWS_A_RUN):
                self._work_out(sample_rows, rows, sampled.rows_at_once, workers, len(rows))

    def count(self) -> None:
        """Plan every street, warn if that shows a long job, and work them out exactly."""
        streets = [street for size in range(BOARD_SIZE + 1) if (street := self._plan(size))]
        with ExitStack() as stack:
            if _warn_if_long(streets):  # One warning is enough: equity would give one a row.
                stack.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", "an exact answer covers", DeckkitWarning)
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
        firsts, _ = self._first_merges[size] = planning.distinct_spots(
            self._setting, self._spots(rows)
        )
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
            firsts, classes = merged or planning.distinct_spots(self._setting, self._spots(rows))
            first_rows = rows[firsts]
            self._work_out(count_rows, first_rows, method.rows_at_once, workers, len(rows))
            for start in range(0, len(rows), _ROWS_A_RUN):
                span = slice(start, start + _ROWS_A_RUN)
                self._results[:, rows[span]] = self._results[:, first_rows[classes[span]]]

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
            for seat, own in zip(self._setting.seats, figures_of(block), strict=True):
                for results, values in zip(self._results, own.T, strict=False):
                    results[:, seat][block] = values

        def report(done: int, total: int) -> None:
            if self._progress is not None:
                self._progress(self._rows_done + rows_answered * done // total, self._batch.rows)

        blocks.run_blocks(store_block, len(rows), rows_at_once, workers, report)
        self._rows_done += rows_answered


def _warn_if_long(streets: list[_Street]) -> bool:
    """Warn if the batch is a long job, or if one of its rows is long by the measure of equity."""
    seconds = sum(street.seconds for street in streets)
    has_long_rows = any(street.method.seconds(1) > _LONG_SECONDS for street in streets)
    if seconds <= _LONG_BATCH_SECONDS and not has_long_rows:
        return False
    if seconds < 90:
        duration = "a minute"
    elif seconds < 2 * 3600:
        duration = f"{seconds / 60:.0f} minutes"
    else:
        duration = f"{seconds / 3600:,.0f} hours"
    rows = plural(sum(street.rows for street in streets), "row")
    warn(f"an exact answer for {rows} may take {duration} on one core: give trials= to sample")
    return True
