"""Reducing whatever holds a batch to a few plain forms, before any card is read.

A batch leaves here as a NumPy array of numbers, a :class:`Column`, a :class:`Table`, a list, or
a single value. The manual's page on batches states the rule that this follows.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import as_sequence, is_integer, plural, quote, warn
from deckkit._support.frames import Cells
from deckkit.cards import Card, Cards, _notation
from deckkit.errors import ArgumentError, CardError

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A deal has at most 60 cards, so a longer list of Series can only be a list of rows.
_MOST_COLUMNS = 60
# What pandas calls its index, once it has been saved as a column and read back.
_SAVED_INDEX_NAMES = ("", "index", "Unnamed: 0", "__index_level_0__")
# Names such as "hand_id", "class", "rank1" or "S1" (a suit) suggest numbers that are no card codes.
_NAME_OF_OTHER_NUMBERS = re.compile(
    r"(?!card)(.*[_ ])?(id|no|number|row|hand|deal|game|seed|class|label|winner|strength)"
    r"|.*(rank|suit).*|s\d",
    re.IGNORECASE,
)


class Column:
    """One cell for each row, and the rows' pandas index if they have one."""

    def __init__(self, cells: Cells, labels: Any = None) -> None:
        self.cells, self.labels = cells, labels


class Table:
    """Named columns of one length, and the rows' pandas index if they have one."""

    def __init__(
        self,
        named_columns: Iterable[tuple[object, Any]],
        rows: int,
        block: NDArray[np.integer] | None = None,
    ) -> None:
        pairs = list(named_columns)
        self.block = block  # All the columns as one array, if they are already held so.
        self.rows = rows
        self.names = [name for name, _ in pairs]
        self.columns = [frames.cells_of(column) for _, column in pairs]
        for name, cells in zip(self.names, self.columns, strict=True):
            if len(cells) != rows:
                raise ArgumentError(
                    f"column {quote(name)} has {plural(len(cells), 'row')}, "
                    f"but column {quote(self.names[0])} has {rows:,}"
                )
        self.labels = frames.shared_labels([frames.row_labels(column) for _, column in pairs])


def unpack(batch: Any) -> object:
    """Return a batch in one of the plain forms."""
    if type(batch) is np.ndarray and batch.dtype.kind in "iu":
        return batch
    if isinstance(batch, str | bytes | bytearray | Cards):
        return batch
    batch = frames.in_memory(batch)
    if frames.is_table(batch):
        return Table(frames.named_columns(batch), len(batch), frames.integer_block(batch))
    if frames.is_column(batch):
        return _unpack_column(frames.cells_of(batch), frames.row_labels(batch))
    if hasattr(batch, "__array__"):
        return _unpack_array(np.asanyarray(batch))
    if isinstance(batch, Mapping):
        return _unpack_mapping(batch)
    if isinstance(batch, Iterable) and not isinstance(batch, str | bytes):
        return _unpack_list(as_sequence(batch, CardError))
    return batch


def labels_of(unpacked: object) -> Any:
    """Return the pandas index of a batch's rows, or ``None``."""
    return unpacked.labels if isinstance(unpacked, Column | Table) else None


def is_code(cell: object) -> bool:
    """Whether a cell is one card as a number or a :class:`Card`, and not as text."""
    return isinstance(cell, Card) or is_integer(cell)


def as_text(cell: object) -> object:
    """Decode a cell of bytes, as HDF5 and some Parquet files hold text. Leave any other."""
    return cell.decode(errors="replace") if isinstance(cell, bytes | bytearray) else cell


def check_columns_hold_cards(table: Table) -> None:
    """Guard against a column of row numbers, since small numbers pass for card codes."""
    if not table.rows:
        return
    columns = list(zip(table.names, table.columns, strict=True))
    numbered = [name for name, cells in columns if is_integer(cells[0])]
    for name in numbered:
        if name in _SAVED_INDEX_NAMES:
            raise CardError(f"column {quote(name)} holds row numbers, not cards: leave it out")
    if doubtful := [name for name in numbered if _NAME_OF_OTHER_NUMBERS.fullmatch(str(name))]:
        warn(
            f"the numbers in column {quote(doubtful[0])} are read as card codes, whatever its name "
            "suggests: leave it out if it holds no cards, or use encode for ranks and suits"
        )
    elif numbered and any(isinstance(cells[0], str | bytes) for _, cells in columns):
        warn(
            f"the numbers in column {quote(numbered[0])} are read as card codes, though other "
            "columns hold text: leave it out if it holds no cards, or write its cards as text too"
        )


def _unpack_column(cells: Cells, labels: Any = None) -> Column | Table:
    if isinstance(cells, list) and _are_records(cells):
        return _table_of_records(cells)
    return Column(cells, labels)


def _unpack_array(array: Any) -> object:
    if array.dtype.names and array.ndim == 1:
        return Table([(name, array[name]) for name in array.dtype.names], len(array))
    if array.dtype.kind not in "OUTS" and not np.any(getattr(array, "mask", False)):
        return np.asarray(array)
    if array.ndim == 1:
        return _unpack_column(frames.cells_of(array))
    if array.ndim == 2:
        return Table(enumerate(array.T), len(array))
    return array.tolist()


def _unpack_mapping(mapping: Mapping[Any, Any]) -> object:
    columns = [frames.in_memory(value) for value in mapping.values()]
    if columns and all(map(_can_be_a_column, columns)):
        return Table(zip(mapping, columns, strict=True), len(columns[0]))
    if any(map(is_integer, mapping)):
        raise CardError("the keys of a dict would be read as cards: give its .values()")
    return list(mapping.values() if _is_record(mapping) else mapping)


def _is_record(value: object) -> bool:
    """Whether this is a row as JSON has it: a dict whose keys are names, and not cards."""
    if not isinstance(value, Mapping):
        return False
    return any(isinstance(key, str) and _card_count(key) is None for key in value)


def _are_records(rows: Sequence[object]) -> bool:
    if not rows or not _is_record(rows[0]):
        return False
    return all(row is None or isinstance(row, Mapping) for row in rows)


def _table_of_records(records: Sequence[Any]) -> Table:
    """Gather the columns by name, since the keys need not be in one order."""
    rows = [record or {} for record in records]
    names = dict.fromkeys(name for row in rows for name in row)
    return Table([(name, [row.get(name) for row in rows]) for name in names], len(rows))


def _can_be_a_column(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, list | tuple) or frames.is_column(value)


def _unpack_list(items: Sequence[Any]) -> object:
    """Return a list as it is, unless it holds the records or the columns of a table."""
    if _are_records(items):
        return _table_of_records(items)
    if not 0 < len(items) <= _MOST_COLUMNS:
        return items
    if any(map(frames.is_from_a_library, items)):
        return _unpack_list_of_series(items)
    if len(items) > 1 and all(map(_is_array_of_hands, items)):
        warn(
            "each NumPy array in a list is read as one row of the batch; to make each a player, "
            "write np.stack([first, second], axis=1), and for rows np.stack([first, second])"
        )
    return items


def _is_array_of_hands(item: object) -> bool:
    """Whether this could be a column of hands, taken out of its frame by ``to_numpy``."""
    if not isinstance(item, np.ndarray) or item.ndim != 1 or item.dtype.kind not in "OUTS":
        return False
    return len(item) > 0 and not _starts_with_one_card(item)


def _unpack_list_of_series(items: Sequence[Any]) -> object:
    """Read Series as the columns of a table, unless they were the rows of one."""
    items = [frames.in_memory(item) for item in items]
    if any(map(frames.is_table, items)):
        warn(
            "each table in a list is read as one row of the batch; to make each a player, "
            "write np.stack([first, second], axis=1), and for rows np.stack([first, second])"
        )
    series = [item for item in items if frames.is_column(item)]
    origins = set(map(frames.origin, series))
    if not series or "row" in origins or not all(map(_can_be_a_column, items)):
        return items
    if "column" not in origins and _starts_with_one_card(series[0]):
        warn(
            "these Series could be the rows or the columns of a table, and are read as its rows; "
            "give the table itself, as in frame[['a', 'b']], or lists for rows"
        )
        return items
    names = [getattr(item, "name", None) or at for at, item in enumerate(items)]
    return Table(zip(names, items, strict=True), len(items[0]))


def _starts_with_one_card(series: object) -> bool:
    cells = frames.cells_of(series)
    first = as_text(cells[0]) if len(cells) else None
    return _card_count(first) == 1 if isinstance(first, str) else is_code(first)


def _card_count(text: str) -> int | None:
    """How many cards a text names, or ``None`` if it is not a text of cards."""
    try:
        return len(_notation.read(text))
    except CardError:
        return None
