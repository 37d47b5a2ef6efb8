"""Each player's share of the pot in many spots, a spot a row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import attrs
import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import MOST_TRIALS, Progress
from deckkit._support.checks import new_array, quote, whole_number
from deckkit.arrays import Columns, FloatArray
from deckkit.batch._rows import BatchLike, naming_labels
from deckkit.cards import CardsLike
from deckkit.errors import ArgumentError
from deckkit.poker._equity import batch_checks
from deckkit.poker._equity.batch_rows import Batch
from deckkit.poker._equity.batch_runner import Runner
from deckkit.poker._equity.pot_shares import EQUITY, STDERR, TIE, WIN
from deckkit.poker._ranking.rankings import HIGH, Ranking
from deckkit.randomness import RngLike, to_game_id

_BY_VALUE = attrs.cmp_using(np.array_equal)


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

    :param hands: a list with an item for each *player*: a :doc:`column </batches>` of hands, or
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
    dead = batch_checks.checked_dead(batch, dead, ranking, low)
    results = new_array((STDERR + 1, batch.rows, len(batch.players)), np.float64)
    results[STDERR] = 0
    if batch.rows:
        with naming_labels(batch.labels):
            setting = batch_checks.checked_setting(batch, dead, ranking, use, low)
        runner = Runner(batch, setting, results, workers, progress)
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
