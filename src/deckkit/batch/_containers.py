"""Reducing whatever holds a batch to a few plain forms, before any card is read.

A batch leaves here as a NumPy array of numbers, a :class:`Column`, a :class:`Table`, a list, or
a single value. The manual's page on batches states the rule that this follows.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import as_sequence, plural, quote
from deckkit._support.frames import Cells
from deckkit.cards import Cards, to_code, to_codes
from deckkit.cards._numbered_columns import check_numbers_are_cards
from deckkit.errors import ArgumentError, CardError

MOST_PLAYERS = 10
_MOST_CARDS = 60
"""A longer run of hands, or of cards, is no row of a table."""


class Column:
    """One cell for each row, and the rows' pandas index if they have one."""

    def __init__(self, cells: Cells | None, series: Any = None) -> None:
        self._cells, self.series, self.labels = cells, series, frames.row_labels(series)
        self.is_flat = cells is None
        """Whether the series holds lists of text in one flat array, which is quicker to read."""

    @property
    def cells(self) -> Cells:
        if self._cells is None:
            self._cells = frames.cells_of(self.series)
        return self._cells


class Table:
    """Named columns of one length, and the rows' pandas index if they have one."""

    def __init__(self, named_columns: Iterable[tuple[object, Any]], frame: Any = ()) -> None:
        pairs = list(named_columns)
        self.block = frames.integer_block(frame)  # The columns as one array, if they are held so.
        self.columns = [(name, frames.cells_of(column)) for name, column in pairs]
        self.rows = len(self.columns[0][1] if pairs else frame)
        for name, cells in self.columns:
            if len(cells) != self.rows:
                raise ArgumentError(
                    f"column {quote(name)} has {plural(len(cells), 'row')}, "
                    f"but column {quote(pairs[0][0])} has {self.rows:,}"
                )
        self.labels = frames.shared_labels([frames.row_labels(column) for _, column in pairs])


def unpack(batch: Any, row_labels: Any = None) -> object:
    """Return a batch in one of the plain forms. ``row_labels`` are those of its boards."""
    if type(batch) is np.ndarray and batch.dtype.kind in "iu":
        return batch
    if isinstance(batch, str | bytes | bytearray | Cards):
        return batch
    batch = frames.in_memory(batch)
    if frames.is_table(batch):
        return Table(frames.named_columns(batch), batch)
    if frames.is_column(batch):
        if frames.holds_lists_of_text(batch):
            return Column(None, batch)
        cells = frames.cells_of(batch)
        return _table_of_records(cells) or Column(cells, batch)
    if hasattr(batch, "__array__"):
        return _unpack_array(np.asanyarray(batch))
    if isinstance(batch, Mapping):
        return _unpack_mapping(batch)
    if not isinstance(batch, Iterable):
        return batch
    items = as_sequence(batch, CardError)
    if len(items) <= _MOST_CARDS and any(map(frames.is_from_a_library, items)):
        items = list(map(frames.in_memory, items))
        if all(map(_is_sequence, items)) and any(map(frames.is_column, items)):
            check_are_columns(items, row_labels)
            return Table(with_names(items))
        if any(map(frames.is_table, items)):
            raise ArgumentError(
                "the tables in a list could be players or rows: write np.stack(tables, axis=1) "
                "for players, or np.stack(tables) for rows"
            )
    return _table_of_records(items) or items


def labels_of(unpacked: object) -> Any:
    """Return the pandas index of a batch's rows, or ``None``."""
    return unpacked.labels if isinstance(unpacked, Column | Table) else None


def with_names(columns: Iterable[Any]) -> Iterable[tuple[object, Any]]:
    """Pair each item of a list with its name as a ``Series``, or else with its place."""
    return ((frames.name_of(column) or at, column) for at, column in enumerate(columns))


def is_record(row: object) -> bool:
    """Whether this is a row whose cells have names: a dict or a named tuple."""
    return isinstance(row, Mapping) or hasattr(row, "_fields")


def _table_of_records(rows: Cells | Sequence[Any]) -> Table | None:
    """Gather dicts or named tuples into columns by name, or return None for any other rows."""
    if not len(rows) or not is_record(rows[0]):
        return None
    if not isinstance(rows[0], Mapping):
        rows = [row._asdict() if hasattr(row, "_fields") else row for row in rows]
    if not all(issubclass(kind, Mapping | None) for kind in set(map(type, rows))):
        return None
    records = [row or {} for row in rows]
    names = dict.fromkeys(chain.from_iterable(records))
    return Table((name, [record.get(name) for record in records]) for name in names)


def table_of_rows(rows: Cells | Sequence[Any]) -> Table | None:
    """Gather lists of one length into columns, or return None for any other rows."""
    are_lists = set(map(type, rows)) <= {list, tuple} or all(map(_is_sequence, rows))
    if not are_lists or len(set(map(len, rows))) != 1 or not len(rows[0]):
        return None
    return Table((at, [row[at] for row in rows]) for at in range(len(rows[0])))


def check_are_columns(items: Sequence[Any], row_labels: Any) -> None:
    """Refuse a list of ``Series`` that could as well be the rows of a frame."""
    if not all(frames.may_be_a_row(item, row_labels) for item in items):
        return
    cells = frames.cells_of(items[0])
    most = _MOST_CARDS if len(cells) and is_one_card(cells[0]) else MOST_PLAYERS
    if 0 < len(cells) <= most:
        raise ArgumentError(
            "these Series could be the rows or the columns of a table: give the table itself, as "
            "in frame[['a', 'b']] or frame.iloc[[0, 1]], or a dict of its columns"
        )


def rows_or_players() -> ArgumentError:
    """Return the refusal of nested lists that fit the boards both as rows and as players."""
    return ArgumentError(
        "each inner list of hands could be a row or a player: for rows write np.array(rows), and "
        "for players a dict, as in {'hero': first, 'villain': second}"
    )


def is_one_card(cell: object) -> bool:
    try:
        to_code(as_text(cell))
    except CardError:
        return False
    return True


def as_text(cell: object) -> object:
    """Decode a cell of bytes, as HDF5 and some Parquet files hold text. Leave any other."""
    try:
        return cell.decode() if isinstance(cell, bytes | bytearray) else cell
    except UnicodeDecodeError:
        raise CardError(f"{quote(cell)} is not UTF-8: decode it to text first") from None


def _unpack_array(array: Any) -> object:
    if array.dtype.names and array.ndim == 1:
        return Table((name, array[name]) for name in array.dtype.names)
    if array.dtype.kind not in "OUTS" and not np.any(getattr(array, "mask", False)):
        return np.asarray(array)
    if array.ndim == 1:
        cells = frames.cells_of(array)
        return _table_of_records(cells) or Column(cells)
    return Table(enumerate(array.T), array) if array.ndim == 2 else array.tolist()


def _unpack_mapping(mapping: Mapping[Any, Any]) -> object:
    """Read a dict of columns as a table, and any other as one row of it."""
    values = list(map(frames.in_memory, mapping.values()))
    if values and all(map(_is_sequence, values)):
        return Table(zip(mapping, values, strict=True))
    with suppress(CardError):
        to_codes(mapping)
        raise ArgumentError(
            "the keys of this dict could be its cards: give its .values(), or its .keys()"
        )
    check_numbers_are_cards(mapping.items())
    return values


def _is_sequence(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, list | tuple) or frames.is_column(value)
