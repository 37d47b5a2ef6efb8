"""Each player's share of the pot in many spots, a spot a row.

The rows go in *runs* of a fixed length, so that memory does not grow with the batch, and each run
is split by the size of its boards. Nothing here depends on the number of workers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import attrs
import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import MOST_TRIALS, Progress
from deckkit._support.checks import new_array, plural, quote, warn, whole_number
from deckkit.arrays import Columns, FloatArray
from deckkit.batch._rows import BatchLike, naming_labels
from deckkit.cards import CardsLike
from deckkit.errors import ArgumentError
from deckkit.poker._equity import matchups
from deckkit.poker._equity.batch_rows import Batch, checked_dead, checked_setting
from deckkit.poker._equity.exact import planning
from deckkit.poker._equity.exact.planning import Method, OneByOne
from deckkit.poker._equity.matchups import Classes
from deckkit.poker._equity.pot_shares import EQUITY, STDERR, TIE, WIN, Figures
from deckkit.poker._equity.sampled.sampler import Sampler
from deckkit.poker._equity.setting import Setting, Spots
from deckkit.poker._ranking.rankings import HIGH, Ranking
from deckkit.randomness import RngLike, to_game_id

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BY_VALUE = attrs.cmp_using(np.array_equal)
# A run's length decides which deals a row gets, so changing it changes what a game ID gives.
_ROWS_A_RUN = 2**16
_ROWS_A_MERGED_RUN = 2**20
"""Equal spots are found only within a run, so those runs are longer."""
_SECONDS_WORTH_MERGING = 30e-6
"""Finding a row's equals takes about a thirtieth of this."""
_LONG_BATCH_SECONDS = 300.0


@attrs.frozen(unsafe_hash=False)
class EquityBatch:
    """What :func:`equity_batch` returns. Each array has the shape ``(rows, players)``.

    >>> from deckkit import poker
    >>> result = poker.equity_batch([["AhKh", "9c9d"], "QsQc"], board="2h 7h Jc 3d")
    >>> result.win.round(2)
    array([[0.34, 0.66],
           [0.05, 0.95]])
    """

    equity: FloatArray = attrs.field(eq=_BY_VALUE)
    """The share of the pot that the player gets on average. Each row adds up to 1."""
    win: FloatArray = attrs.field(eq=_BY_VALUE)
    """The chance of taking the whole pot."""
    tie: FloatArray = attrs.field(eq=_BY_VALUE)
    """The chance of taking a part of it."""
    stderr: FloatArray = attrs.field(eq=_BY_VALUE)
    """The standard error of each equity; 0 if it is exact."""
    exact: bool
    """Whether every deal was counted."""
    trials: int | None
    """How many deals were sampled for each row, if they were."""
    game_id: int | None
    """The ``rng`` that samples the same deals for the same batch again, if any were."""

    def columns(self, names: Sequence[str] | None = None) -> Columns:
        """Return the columns ``equity_0``, ``win_0``, ``tie_0``, ``stderr_0``, ``equity_1``, ...

        :param names: a name for each player, in place of their number.

        >>> from deckkit import poker
        >>> result = poker.equity_batch([["AhKh", "9c9d"], "QsQc"], board="2h 7h Jc")
        >>> result.columns(["hero", "villain"])["equity_hero"].round(2)
        array([0.54, 0.1 ])
        """
        players = self.equity.shape[1]
        suffixes = [str(name) for name in (range(players) if names is None else names)]
        if isinstance(names, str) or not len(suffixes) == len(set(suffixes)) == players:
            raise ArgumentError(
                f"names must be a list of {players} different names, not {quote(names)}"
            )
        figures = {"equity": self.equity, "win": self.win, "tie": self.tie, "stderr": self.stderr}
        return {
            f"{figure}_{suffix}": values[:, player].copy()
            for player, suffix in enumerate(suffixes)
            for figure, values in figures.items()
        }


def equity_batch(
    hands: Iterable[object],
    *,
    board: BatchLike | None = None,
    dead: CardsLike = (),
    ranking: Ranking = HIGH,
    use: int | None = None,
    low: Ranking | None = None,
    trials: int | None = None,
    rng: RngLike = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> EquityBatch:
    """Return what 2 to 10 players win in each row, as :func:`equity` does for one deal.

    A bad row raises :class:`.CardError`, which names it, before any row is worked out.

    :param hands: a list with an item for each *player*: a :ref:`column <batches>` of hands, or
        one hand or range for all the rows. A frame with a column for each player will do too, or
        an array in shape ``(rows, players, cards)``.
    :param board: one board for all the rows, or a board for each. These may differ in length, and
        an empty or missing cell is no board.
    :param dead: cards that are out of the deck in every row.
    :param trials: how many deals to sample for each row. Without it the answer is exact, and a
        long job gives a warning first.
    :param progress: is called with the rows that are done, and their total.

    >>> from deckkit import poker
    >>> heroes, boards = ["AhKh", "9c9d", "7s2d"], ["2h 7h Jc", "", "Ks Kd 4c 7c"]
    >>> poker.equity_batch([heroes, "random"], board=boards).equity[:, 0].round(3)
    array([0.721, 0.721, 0.736])
    """
    if trials is not None:
        trials = whole_number("trials", trials, 2, MOST_TRIALS)
    game_id = None if trials is None and rng is None else to_game_id(rng)
    blocks.run_blocks(lambda start, stop: None, 0, 1, workers, progress)  # Checks these two.
    batch = Batch(hands, board, use)
    dead = checked_dead(batch, dead, ranking, low)
    results = new_array((STDERR + 1, batch.rows, len(batch.players)), np.float64)
    results[STDERR] = 0
    if batch.rows:
        with naming_labels(batch.labels):
            setting = checked_setting(batch, dead, ranking, use, low)
        runner = _Runner(batch, setting, results, workers, progress)
        if trials is None or game_id is None:
            runner.count()
        else:
            runner.sample(trials, game_id)
    return EquityBatch(
        equity=results[EQUITY],
        win=results[WIN],
        tie=results[TIE],
        stderr=results[STDERR],
        exact=trials is None,
        trials=trials,
        game_id=None if trials is None else game_id,
    )


class _Street(NamedTuple):
    """The rows whose boards have one size, and how to work them out."""

    size: int
    rows: int
    method: Method
    first_classes: Classes | None
    """If equal spots are worked out once, those of the first run."""
    seconds: float


class _Runner:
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

    def sample(self, trials: int, game_id: int) -> None:
        sampler = Sampler(self._setting, game_id)
        engine = sampler.engine(self._batch.rows * trials, self._workers)

        def sample_rows(rows: NDArray[np.intp]) -> Figures:
            return sampler.figures(engine, self._spots(rows), int(rows[0]), trials)

        rows_at_once = sampler.rows_at_once(trials)
        workers = self._workers if rows_at_once else 1
        for size in self._batch.board_sizes:
            for rows in self._batch.runs(size, _ROWS_A_RUN):
                self._work_out(sample_rows, rows, rows_at_once or 1, workers, len(rows))

    def count(self) -> None:
        """Plan every street, warn if that shows a long job, and work them out exactly."""
        streets = list(map(self._plan, self._batch.board_sizes))
        _warn_if_long(streets)
        for street in streets:
            self._count_street(street)

    def _plan(self, size: int) -> _Street:
        count = int(np.count_nonzero(self._batch.boards.sizes == size))
        example = self._spots(next(self._batch.runs(size, _ROWS_A_RUN))[:1])
        method_for = partial(planning.quickest_method, self._setting, example)
        method = method_for(count, self._workers)
        seconds_a_row = (method.seconds(count) - method.seconds(0)) / count
        if count == 1 or seconds_a_row < _SECONDS_WORTH_MERGING:
            return _Street(size, count, method, None, method.seconds(count))
        rows = next(self._batch.runs(size, _ROWS_A_MERGED_RUN))
        firsts, _ = classes = self._classes(rows)
        distinct = len(firsts) * count // len(rows)
        if 2 * distinct <= count:
            method = method_for(distinct, self._workers)
        return _Street(size, count, method, classes, method.seconds(distinct))

    def _count_street(self, street: _Street) -> None:
        method = street.method
        workers = 1 if isinstance(method, OneByOne) else self._workers

        def count_rows(rows: NDArray[np.intp]) -> Figures:
            return method.figures(self._spots(rows))

        if street.first_classes is None:
            for rows in self._batch.runs(street.size, _ROWS_A_RUN):
                self._work_out(count_rows, rows, method.rows_at_once, workers, len(rows))
            return
        for run, rows in enumerate(self._batch.runs(street.size, _ROWS_A_MERGED_RUN)):
            firsts, classes = self._classes(rows) if run else street.first_classes
            first_rows = rows[firsts]
            self._work_out(count_rows, first_rows, method.rows_at_once, workers, len(rows))
            for start in range(0, len(rows), _ROWS_A_RUN):
                span = slice(start, start + _ROWS_A_RUN)
                self._results[:, rows[span]] = self._results[:, first_rows[classes[span]]]

    def _classes(self, rows: NDArray[np.intp]) -> Classes:
        """Sort rows into classes that fare alike."""
        spots = self._spots(rows)
        suit_kinds = matchups.kinds_of_suit(self._setting, ranges=self._setting.ranges.values())
        return matchups.suit_classes(suit_kinds, [*spots.hands.swapaxes(0, 1), spots.boards])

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
