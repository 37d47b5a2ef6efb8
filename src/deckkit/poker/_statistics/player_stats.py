"""``player_stats``: the usual figures of each player, position, stake, month or site."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from deckkit._support.checks import listing, quote
from deckkit.arrays import Columns
from deckkit.errors import ArgumentError
from deckkit.poker._histories.record import MOST_PLACES
from deckkit.poker._statistics.filters import Filter, HandFilters
from deckkit.poker._statistics.habits import COUNTS, HABITS
from deckkit.poker._statistics.reading import Histories, OnError, Rows, blocks_of_rows
from deckkit.poker._statistics.replayed import POSITIONS
from deckkit.poker._statistics.seat_rows import as_results, as_text, seat_rows

if TYPE_CHECKING:
    from concurrent.futures import Executor

_ALWAYS_APART = ("game", "kind", "currency")
_ORDER_OF: dict[str, Callable[[str], Any]] = {
    "player": str,
    "position": POSITIONS.index,
    "stake": lambda stake: [float(part or 0) for part in reversed(stake.split("/"))],
    "month": str,
    "site": str,
}
_SUMS = ("hands", "won", "adjusted_won", "bb", "bb squared", "adjusted_bb", "adjusted_bb squared")
_FINEST = 10**MOST_PLACES
_FIRST_HABITS = HABITS.index("won_at_showdown") + 1


def player_stats(
    histories: Histories,
    *,
    by: str | Sequence[str] = "player",
    on_error: OnError = None,
    on_results: Callable[[Columns], object] | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    **filters: Unpack[HandFilters],
) -> Columns:
    """Tabulate the :ref:`statistics <poker-statistics>` of each player, most hands first.

    A player has a row for each ``game``, ``kind`` and ``currency``, so that figures never mix them.
    Players whose names are unknown have none. The hands are read once, and are not kept.

    :param by: ``"position"``, ``"stake"``, ``"month"`` or ``"site"`` gives a row for each of those
        instead. Several, which may include ``"player"``, give one for each combination.
    :param on_error: is given the :class:`HistoryError` of each hand or file that cannot be counted,
        which is then left out. Without it, the first one is raised.
    :param on_results: is given the rows of :func:`hand_results` for the same hands, some hundreds
        at a time, in the order of the files.
    :param workers: processes to :ref:`share the hands out <poker-many-hands>` between.
    :param executor: shares them out instead, as on a Dask cluster.
    :param filters: :ref:`choose what counts <poker-filters>`, as ``player="Ada"`` does.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], names=["Ada", "Bob"], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> stats = poker.player_stats([table.history()])
    >>> stats["player"].tolist(), stats["bb_per_100"].tolist()
    (['Ada', 'Bob'], [50.0, -50.0])
    """
    keys = list(by) if isinstance(by, Sequence) and not isinstance(by, str) else [by]
    if not all(isinstance(key, str) and key in (*_ORDER_OF, *_ALWAYS_APART) for key in keys):
        choices = listing(map(repr, _ORDER_OF))
        raise ArgumentError(f"by must be {choices}, or a list of those, not {quote(by)}")
    totals = _Totals(list(dict.fromkeys([*keys, *_ALWAYS_APART])))
    has_hands = False
    for rows in blocks_of_rows(histories, seat_rows, Filter(filters), on_error, workers, executor):
        if len(rows["net"]):
            has_hands = True
            totals.add(rows)
            if on_results is not None:
                on_results({name: as_text(column) for name, column in as_results(rows).items()})
    if has_hands and not totals.rows:
        raise ArgumentError("the hands name no player; give by='position', or --by position")
    return totals.table()


class _Totals:
    """The running sums of every row."""

    def __init__(self, keys: list[str]) -> None:
        self._keys = keys
        self.rows: dict[tuple[str, ...], int] = {}
        self._sums = np.zeros((0, len(_SUMS)))
        self._counts = np.zeros((0, len(COUNTS)), np.int64)

    def add(self, seats: Rows) -> None:
        if "player" in self._keys and not all(seats["player"]):
            seats = {name: column[seats["player"] != ""] for name, column in seats.items()}
        labels = [_months(seats) if key == "month" else seats[key] for key in self._keys]
        rows = self.rows
        row_of_seat = [rows.setdefault(key, len(rows)) for key in zip(*labels, strict=True)]
        if len(rows) > len(self._sums):
            more = ((0, max(len(rows) - len(self._sums), len(rows) // 2)), (0, 0))
            self._sums, self._counts = np.pad(self._sums, more), np.pad(self._counts, more)

        net, adjusted = seats["net"], seats["adjusted_net"]
        bb, adjusted_bb = net / seats["big_blind"], adjusted / seats["big_blind"]
        # Money is summed in whole numbers of the finest unit, so that no error builds up.
        money = np.rint(net * _FINEST), np.rint(adjusted * _FINEST)
        sums = np.column_stack([np.ones(len(net)), *money, bb, bb**2, adjusted_bb, adjusted_bb**2])
        order = np.argsort(row_of_seat, kind="stable")
        touched, starts = np.unique(np.array(row_of_seat, int)[order], return_index=True)
        self._sums[touched] += np.add.reduceat(sums[order], starts)
        self._counts[touched] += np.add.reduceat(seats["counts"][order], starts)

    def table(self) -> Columns:
        columns = zip(*self.rows, strict=True) if self.rows else [()] * len(self._keys)
        labels = {
            key: np.array(column, str) for key, column in zip(self._keys, columns, strict=True)
        }
        rows = self._order(labels)
        sums = dict(zip(_SUMS, self._sums[rows].T, strict=True))
        counts = dict(zip(COUNTS, self._counts[rows].T, strict=True))
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = {habit: counts[habit] / counts[f"{habit}_chances"] for habit in HABITS}
            factor = counts["aggression"] / counts["calls"]
            rates = _rate("bb", sums) | _rate("adjusted_bb", sums)
        return {
            **{key: column[rows] for key, column in labels.items()},
            "hands": sums["hands"].astype(int),
            **{habit: shares[habit] for habit in HABITS[:_FIRST_HABITS]},
            **rates,
            "won": sums["won"] / _FINEST,
            "adjusted_won": sums["adjusted_won"] / _FINEST,
            **{habit: shares[habit] for habit in HABITS[_FIRST_HABITS:]},
            "aggression_factor": factor,
            **{name: counts[name] for name in COUNTS if name.endswith("_chances")},
        }

    def _order(self, labels: Rows) -> NDArray[np.intp]:
        """Put the players with most hands first. Other rows go by game, and then in their order."""
        own = [_ranks(key, column) for key, column in labels.items() if key in _ORDER_OF]
        apart = [labels[key] for key in _ALWAYS_APART]
        is_by_player = self._keys == ["player", *_ALWAYS_APART]
        keys = [-self._sums[: len(self.rows), 0], *own, *apart] if is_by_player else apart + own
        return np.lexsort(keys[::-1])


def _ranks(key: str, labels: NDArray[np.str_]) -> NDArray[Any]:
    """Return something that sorts as the labels should."""
    if _ORDER_OF[key] is str:
        return labels
    in_order = sorted(set(labels.tolist()), key=_ORDER_OF[key])
    rank_of = {label: rank for rank, label in enumerate(in_order)}
    return np.array([rank_of[label] for label in labels.tolist()])


def _months(seats: Rows) -> list[str]:
    months, month_of_seat = np.unique(seats["time"].astype("datetime64[M]"), return_inverse=True)
    texts = np.array(["" if np.isnat(month) else str(month) for month in months], object)
    return list(texts[month_of_seat])


def _rate(name: str, sums: dict[str, NDArray[np.float64]]) -> Columns:
    """Return the mean of 100 hands, and its standard error."""
    hands = sums["hands"]
    mean = sums[name] / hands
    variance = np.maximum(0, sums[f"{name} squared"] - hands * mean**2) / (hands - 1)
    error = np.where(hands > 1, np.sqrt(variance / hands), np.nan)
    return {f"{name}_per_100": 100 * mean, f"{name}_per_100_stderr": 100 * error}
