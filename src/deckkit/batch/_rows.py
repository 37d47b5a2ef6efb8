"""Reading a batch: whatever a user gives becomes an array of card codes.

Every batch function comes in here, so they all agree on what is a row, a player and a card.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from deckkit._support import frames
from deckkit._support.blocks import Progress
from deckkit._support.checks import is_integer, plural, quote
from deckkit._support.frames import Cells
from deckkit.arrays import Int8Array
from deckkit.batch._code_arrays import checked, row_at
from deckkit.batch._containers import Column, Table, as_text, labels_of, table_of_rows, unpack
from deckkit.batch._parsing import MISSING, parse_texts
from deckkit.cards import Card, Cards, CardsLike, to_code, to_codes
from deckkit.cards._numbered_columns import check_numbers_are_cards, check_row
from deckkit.errors import CardError, placed, within_row

if TYPE_CHECKING:
    from numpy.typing import NDArray

BatchLike: TypeAlias = CardsLike | Iterable[object]

Codes: TypeAlias = "NDArray[np.integer]"
"""Integers with the cards along the last axis. They are not yet known to be card codes."""

_ARRAYS_AT_ONCE = 1024


def parse_batch(column: Iterable[object], *, progress: Progress | None = None) -> Int8Array:
    """Read a column with a hand in each row into shape ``(rows, cards)``.

    A hand is text in any spelling that :class:`Cards` reads, its bytes, :class:`Cards`, or a list
    of cards. A row that is missing, unreadable or of another length than the first raises
    :class:`CardError`, naming its position from 0.

    >>> from deckkit import parse_batch
    >>> parse_batch(["As Kd", "10h 2c"])
    array([[51, 45],
           [34,  0]], dtype=int8)
    """
    unpacked = unpack(column)
    if isinstance(unpacked, list | tuple) or getattr(unpacked, "shape", None) == (0,):
        unpacked = Column(frames.cells_of(unpacked))
    if isinstance(unpacked, Table):
        columns = plural(len(unpacked.columns), "column")
        raise CardError(f"expected one column of hands, not a table with {columns}")
    if not isinstance(unpacked, Column):
        raise CardError(f"expected one column of hands, not {quote(column)}; Cards reads one hand")
    with naming_labels(unpacked.labels):
        if len(unpacked.cells) and is_integer(unpacked.cells[0]):
            raise CardError(f"expected a hand, not the number {quote(unpacked.cells[0])}", row=0)
        codes = checked(read_rows(unpacked.cells, progress))
    return codes if codes.flags.writeable else codes.copy()


@contextmanager
def reading(batch: object) -> Iterator[Codes]:
    """Read a batch. A :class:`CardError` about a row, in the block too, gains that row's label."""
    unpacked = unpack(batch)
    with naming_labels(labels_of(unpacked)):
        yield read(unpacked)


@contextmanager
def naming_labels(labels: Any) -> Iterator[None]:
    """Give a :class:`CardError` in the block the pandas label of its row."""
    try:
        yield
    except CardError as error:
        row = error.row[0] if isinstance(error.row, tuple) else error.row
        if labels is None or row is None or row >= len(labels):
            raise
        raise placed(error, label=labels[row : row + 1].tolist()[0]) from None


def read(unpacked: object) -> Codes:
    """Read what ``unpack`` gives."""
    if isinstance(unpacked, np.ndarray):
        return _read_numbers(unpacked)
    if isinstance(unpacked, Table):
        return _read_table(unpacked)
    if isinstance(unpacked, Column):
        if unpacked.is_flat and (numbered := frames.numbered_texts(unpacked.series)):
            texts, numbers = numbered
            with suppress(CardError):  # Reading the cells names the first bad row.
                return _cards_or_hands(parse_texts(texts).take(numbers, axis=0))
        rows = read_rows(unpacked.cells)
        if not holds_codes(unpacked.cells):
            return rows
        check_row(unpacked.cells, unpacked.series)
        return rows[:, 0]
    if isinstance(unpacked, list | tuple):
        return _read_list(unpacked)
    if isinstance(unpacked, str | bytes | bytearray | Cards):
        return np.frombuffer(to_codes(as_text(unpacked)), np.int8)
    return np.array(to_code(unpacked), np.int8)


def holds_codes(cells: Cells) -> bool:
    """Whether a column is a flat run of numbers or of :class:`Card`, which is one hand."""
    if isinstance(cells, np.ndarray):
        return cells.ndim == 1
    return bool(cells) and (isinstance(cells[0], Card) or is_integer(cells[0]))


def _read_numbers(array: NDArray[Any]) -> Codes:
    if array.dtype.kind in "iu":
        return array
    if not array.size:
        return np.empty(array.shape, np.int8)
    if array.dtype.kind != "f":
        raise CardError(f"card codes must be integers, not {array.dtype}")
    # A missing value is the usual reason why a frame holds codes as floats.
    if (is_missing := np.isnan(array)).any():
        raise CardError(MISSING, row=row_at(int(is_missing.argmax()), array.shape))
    raise CardError(f"card codes must be integers, not {array.dtype}: convert them with astype")


def _read_list(items: Sequence[Any]) -> Codes:
    """Read a list as rows, or as one row if its items are single cards."""
    kinds = set(map(type, items))
    if kinds == {np.ndarray} and not any(item.ndim for item in items):
        return _read_list([item.item() for item in items])
    if any(map(_is_nested, kinds)):
        return read_rows(items)
    if not any(issubclass(kind, str | bytes | bytearray) for kind in kinds):
        if not kinds <= {int, Card} and any(map(frames.is_missing, items)):
            raise CardError(MISSING)
        check_row(items)
        return Cards(items).codes
    rows = read_rows(items)
    return rows[:, 0] if rows.shape[1] == 1 else rows


def _is_nested(kind: type) -> bool:
    """Whether a value of this type holds other values, which text does not."""
    is_text = issubclass(kind, str | bytes | bytearray)
    return not is_text and (issubclass(kind, Iterable) or hasattr(kind, "as_py"))


def _read_table(table: Table) -> Codes:
    """Read shape (rows, columns, cards), or (rows, cards) if the columns make up one hand."""
    if table.block is not None or not table.rows or not table.columns:
        return read_side_by_side(table)
    columns = _read_columns(table)
    has_lists = any(_is_nested(type(cells[0])) for _, cells in table.columns)
    if not has_lists and all(codes.shape[1] == 1 for codes in columns):
        return np.concatenate(columns, axis=1)
    for (name, _), codes in zip(table.columns, columns, strict=True):
        if codes.shape != columns[0].shape:
            sizes = f"has {_extent(codes[0])}, but the first has {_extent(columns[0][0])}"
            raise CardError(f"{sizes}; give a board as board=", row=0, column=name)
    return np.stack(columns, axis=1)


def read_side_by_side(table: Table) -> Codes:
    """Join the cards of each row, as of a flop, a turn and a river."""
    if not table.rows or not table.columns:
        shape = (table.rows, len(table.columns))
        are_codes = all(holds_codes(cells) for _, cells in table.columns)
        return np.empty(shape if are_codes else (*shape, 0), np.int8)
    if table.block is not None:
        check_columns(table)
        return table.block
    return np.hstack([codes.reshape(table.rows, -1) for codes in _read_columns(table)])


def check_columns(table: Table) -> None:
    """Refuse a table whose numbers may be anything but cards."""
    check_numbers_are_cards((name, _first_value(cells)) for name, cells in table.columns)


def is_column_of_codes(unpacked: object) -> bool:
    """Whether this is a ``Series`` that could be one run of cards, or a card for each row."""
    return isinstance(unpacked, Column) and holds_codes([_first_value(unpacked.cells)])


def _first_value(cells: Cells) -> object:
    """Return a column's first cell that is not missing, which shows what the column holds."""
    return next((cell for cell in cells if not frames.is_missing(cell)), None)


def _read_columns(table: Table) -> list[Int8Array]:
    check_columns(table)
    columns = []
    for name, cells in table.columns:
        try:
            columns.append(checked(read_rows(cells)))
        except CardError as error:
            raise placed(error, column=name) from None
    return columns


def read_rows(cells: Cells | Sequence[Any], progress: Progress | None = None) -> Codes:
    """Read a row from each cell, in shape (rows, cards) or (rows, players, cards)."""
    if isinstance(cells, np.ndarray):
        return _read_numbers(cells[:, None] if cells.ndim == 1 else cells)
    kinds = set(map(type, cells))
    if kinds & {bytes, bytearray, np.bytes_}:
        with suppress(CardError):  # The row is named below.
            cells = list(map(as_text, cells))
    has_objects = Card in kinds or any(map(_is_nested, kinds))
    if not cells or (isinstance(cells[0], str) and not has_objects):
        return parse_texts(cells, progress)
    codes = None
    with suppress(CardError, ValueError):  # Reading them one by one names the first bad row.
        codes = _read_alike_rows(cells, kinds)
    if codes is None:
        codes = _read_rows_one_by_one(cells, any(issubclass(kind, str | bytes) for kind in kinds))
    if progress is not None:
        progress(len(cells), len(cells))
    return codes


def _read_alike_rows(rows: Sequence[Any], kinds: set[type]) -> Codes | None:
    """Read the usual rows all at once, or return ``None`` if they are of mixed kinds or lengths."""
    if kinds <= {int, Card}:
        return Cards(rows).codes[:, None]
    if kinds == {np.ndarray}:
        dtype_kinds = {dtype.kind for dtype in set(map(attrgetter("dtype"), rows))}
        if dtype_kinds in ({"i"}, {"u"}) and rows[0].ndim:
            return checked(np.array(rows))
        if not dtype_kinds <= set("OUTS"):
            return None
        with suppress(CardError, ValueError, TypeError):  # They are not all flat arrays of text.
            if rows[0].size and len(set(map(len, rows))) == 1:
                return _read_arrays_of_text(rows)
        rows = [row.tolist() for row in rows]
        kinds = set(map(type, rows))
    if not kinds <= {list, tuple, Cards} or len(set(map(len, rows))) > 1:
        return None
    item_kinds = set() if kinds == {Cards} else set(map(type, chain.from_iterable(rows)))
    if not item_kinds:
        codes = b"".join(map(to_codes, rows))
    elif item_kinds == {int}:
        codes = bytes(chain.from_iterable(rows))
    elif all(issubclass(kind, Card | int | np.integer) for kind in item_kinds):
        codes = bytes(map(to_code, chain.from_iterable(rows)))
    elif item_kinds == {str}:
        return _read_lists_of_text(list(chain.from_iterable(rows)), len(rows))
    else:
        table = table_of_rows(rows)
        return None if table is None else _read_table(table)
    return checked(np.frombuffer(codes, np.uint8).reshape(len(rows), len(rows[0])))


def _read_arrays_of_text(rows: Sequence[NDArray[Any]]) -> Codes:
    """Read arrays of one length, as pandas has from Parquet, in blocks that stay in cache."""
    parts = []
    for start in range(0, len(rows), _ARRAYS_AT_ONCE):
        block = rows[start : start + _ARRAYS_AT_ONCE]
        parts.append(_read_lists_of_text(np.concatenate(block, dtype=object).tolist(), len(block)))
    return np.concatenate(parts)


def _read_lists_of_text(texts: Sequence[str], rows: int) -> Codes:
    """Parse all the rows' texts as one column, which is the quickest way, and regroup them."""
    codes = parse_texts(texts)
    return _cards_or_hands(codes.reshape(rows, len(texts) // rows, codes.shape[1]))


def _cards_or_hands(codes: Codes) -> Codes:
    """Drop the last axis of shape (rows, texts, cards), if each text is one card."""
    return codes[..., 0] if codes.shape[2] == 1 else codes


def _read_rows_one_by_one(cells: Sequence[Any], has_text: bool) -> Codes:
    rows: list[Codes] = []
    for position, cell in enumerate(cells):
        try:
            rows.append(read_cell(cell, has_text))
        except CardError as error:
            raise within_row(error, position) from None
        if rows[-1].shape != rows[0].shape:
            raise CardError(
                f"has {_extent(rows[-1])}, but row 0 has {_extent(rows[0])}", row=position
            )
    return np.array(rows)


def read_cell(cell: object, is_among_text: bool) -> Int8Array:
    """Read one row. An array or a Series in a cell is a list of cards or hands, not a column."""
    if is_among_text and is_integer(cell):
        raise CardError(f"the number {quote(cell)} is among text: write every card as text")
    unpacked = unpack(cell)
    if frames.is_missing(unpacked):
        raise CardError(MISSING)
    if isinstance(unpacked, Column):
        check_row(unpacked.cells, unpacked.series)
        unpacked = unpacked.cells
    return np.atleast_1d(checked(read(unpacked)))


def _extent(row: Codes) -> str:
    return plural(row.size, "card") if row.ndim <= 1 else f"shape {row.shape}"
