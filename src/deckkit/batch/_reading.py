"""The one door for batches: whatever a user gives becomes an array of card codes.

Every batch function comes in here, so they all agree on what is a row, a player and a card.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from deckkit._support import frames
from deckkit._support.blocks import Progress
from deckkit._support.checks import is_integer, plural, quote, warn
from deckkit._support.frames import Cells
from deckkit.arrays import Int8Array
from deckkit.batch import _containers
from deckkit.batch._code_arrays import checked, row_at
from deckkit.batch._containers import Column, Table, as_text, is_code, labels_of, unpack
from deckkit.batch._parsing import MISSING, parse_texts
from deckkit.cards import Card, Cards, CardsLike, to_code, to_codes
from deckkit.errors import ArgumentError, CardError

if TYPE_CHECKING:
    from numpy.typing import NDArray

BatchLike: TypeAlias = CardsLike | Iterable[object]

Codes: TypeAlias = "NDArray[np.integer]"
"""Integers with the cards along the last axis. They are not yet known to be card codes."""

_FULL_BOARD = 5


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
    if isinstance(unpacked, list | tuple):
        unpacked = Column(list(unpacked))
    if isinstance(unpacked, np.ndarray) and unpacked.shape == (0,):
        unpacked = Column([])
    if isinstance(unpacked, Table):
        columns = plural(len(unpacked.names), "column")
        raise CardError(f"expected one column of hands, not a table with {columns}")
    if not isinstance(unpacked, Column):
        raise CardError(f"expected one column of hands, not {quote(column)}; Cards reads one hand")
    with _naming_labels(unpacked.labels):
        if len(unpacked.cells) and is_integer(unpacked.cells[0]):
            raise CardError(f"expected a hand, not the number {quote(unpacked.cells[0])}", row=0)
        codes = checked(_read_rows(unpacked.cells, progress))
    return codes if codes.flags.writeable else codes.copy()


@contextmanager
def reading(batch: object) -> Iterator[Codes]:
    """Read a batch. A :class:`CardError` about a row, in the block too, gains that row's label."""
    unpacked = unpack(batch)
    with _naming_labels(labels_of(unpacked)):
        yield _read(unpacked)


@contextmanager
def reading_deals(hands: object, board: object) -> Iterator[tuple[Codes, Codes]]:
    """Read hands and their boards, as :func:`reading` does one batch."""
    held, shared = unpack(hands), unpack(() if board is None else board)
    with _naming_labels(frames.shared_labels([labels_of(held), labels_of(shared)])):
        hand_codes = _read(held)
        try:
            board_codes = np.atleast_1d(_read(shared, is_board=True))
        except CardError as error:
            raise error._placed(argument="board") from None
        if isinstance(shared, Column) and board_codes.ndim == 1 < hand_codes.ndim:
            _question_column_of_codes(len(board_codes), len(hand_codes))
        yield hand_codes, board_codes


def _question_column_of_codes(cards: int, rows: int) -> None:
    """A flat run of codes is one board, but with a card for each row it may be a river column."""
    if cards != rows or rows < 2:
        return
    advice = "for a card in each row give a table, as in frame[['river']]"
    if cards > _FULL_BOARD:
        raise ArgumentError(f"a column of codes is read as one board for all rows; {advice}")
    warn(f"this column of codes is read as one board for all rows, as a list is; {advice}")


@contextmanager
def _naming_labels(labels: Any) -> Iterator[None]:
    try:
        yield
    except CardError as error:
        row = error.row[0] if isinstance(error.row, tuple) else error.row
        if labels is None or row is None or row >= len(labels):
            raise
        raise error._placed(label=labels[row : row + 1].tolist()[0]) from None


def _read(unpacked: object, *, is_board: bool = False) -> Codes:
    if isinstance(unpacked, np.ndarray):
        return _read_numbers(unpacked)
    if isinstance(unpacked, Table):
        _containers.check_columns_hold_cards(unpacked)
        return _read_table(unpacked, is_board=is_board)
    if isinstance(unpacked, Column):
        return _read_column(unpacked.cells)
    if isinstance(unpacked, list | tuple):
        return _read_list(unpacked, is_board=is_board)
    if isinstance(unpacked, str | bytes | bytearray | Cards):
        return np.frombuffer(to_codes(as_text(unpacked)), np.int8)
    return np.array(to_code(unpacked), np.int8)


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


def _read_column(cells: Cells) -> Codes:
    """Read a column as rows, or as one flat row if it holds codes."""
    rows = _read_rows(cells)
    holds_codes = rows.ndim == 2 and rows.shape[1] == 1 and not _holds_hands(cells)
    return rows[:, 0] if holds_codes else rows


def _holds_hands(cells: Cells) -> bool:
    return cells.ndim > 1 if isinstance(cells, np.ndarray) else not is_code(cells[0])


def _read_list(items: Sequence[Any], *, is_board: bool = False) -> Codes:
    """Read a list as rows, or as one row if its items are single cards."""
    kinds = set(map(type, items))
    if kinds == {np.ndarray} and not any(item.ndim for item in items):
        return _read_list([item.item() for item in items])
    if any(map(_is_nested, kinds)):
        return _read_rows(items, is_board=is_board)
    if not any(issubclass(kind, str | bytes | bytearray) for kind in kinds):
        if not kinds <= {int, Card} and any(map(frames.is_missing, items)):
            raise CardError(MISSING)
        return Cards(items).codes
    if any(issubclass(kind, Card | int | np.integer) for kind in kinds):
        return Cards(map(as_text, items)).codes  # type: ignore[arg-type]
    rows = _read_rows(items)
    return rows[:, 0] if rows.shape[1] == 1 else rows


def _is_nested(kind: type) -> bool:
    """Whether a value of this type holds other values, which text does not."""
    is_text = issubclass(kind, str | bytes | bytearray)
    return not is_text and (issubclass(kind, Iterable) or hasattr(kind, "as_py"))


def _read_table(table: Table, *, is_board: bool) -> Codes:
    """Read shape (rows, columns, cards), or (rows, cards) if the columns make up one hand."""
    if table.block is not None:
        return table.block
    if not table.rows or not table.columns:
        shape = (table.rows, len(table.columns))
        are_codes = all(getattr(cells, "ndim", None) == 1 for cells in table.columns)
        return np.empty(shape if are_codes else (*shape, 0), np.int8)
    columns = []
    for name, cells in zip(table.names, table.columns, strict=True):
        try:
            columns.append(checked(_read_rows(cells)))
        except CardError as error:
            raise error._placed(column=name) from None
    has_lists = any(_is_nested(type(cells[0])) for cells in table.columns)
    if not has_lists and all(codes.shape[1] == 1 for codes in columns):
        return np.concatenate(columns, axis=1)
    for name, codes in zip(table.names, columns, strict=True):
        if codes.shape == columns[0].shape:
            continue
        if is_board and all(street.ndim == 2 for street in columns):
            return np.concatenate(columns, axis=1)  # The flop, the turn and the river.
        raise CardError(
            f"has {_extent(codes[0])}, but the first has {_extent(columns[0][0])}; "
            "give a board as board=",
            row=0,
            column=name,
        )
    return np.stack(columns, axis=1)


def _read_rows(
    cells: Cells | Sequence[Any], progress: Progress | None = None, *, is_board: bool = False
) -> Codes:
    """Read a row from each cell, in shape (rows, cards) or (rows, players, cards)."""
    if isinstance(cells, np.ndarray):
        return _read_numbers(cells[:, None] if cells.ndim == 1 else cells)
    kinds = set(map(type, cells))
    if kinds & {bytes, bytearray, np.bytes_}:
        cells = list(map(as_text, cells))
    if not cells or (isinstance(cells[0], str) and not any(map(_can_hold_codes, kinds))):
        return parse_texts(cells, progress)
    try:
        codes = _read_alike_rows(cells, kinds, is_board=is_board)
    except (CardError, ValueError):  # Reading them one by one names the first bad row.
        codes = None
    if codes is None:
        codes = _read_rows_one_by_one(cells, is_board=is_board)
    if progress is not None:
        progress(len(cells), len(cells))
    return codes


def _can_hold_codes(kind: type) -> bool:
    """Whether a cell of this type belongs among text. A bare number there is a mistake."""
    return kind is Card or _is_nested(kind)


def _read_alike_rows(rows: Sequence[Any], kinds: set[type], *, is_board: bool) -> Codes | None:
    """Read the usual rows all at once, or return ``None`` if they are of mixed kinds or lengths."""
    if kinds <= {int, Card}:
        return Cards(rows).codes[:, None]
    if kinds == {np.ndarray}:
        dtype_kinds = {row.dtype.kind for row in rows}
        if dtype_kinds in ({"i"}, {"u"}) and rows[0].ndim:
            return checked(np.array(rows))
        if not dtype_kinds <= set("OUTS"):
            return None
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
    elif item_kinds == {str} and not (is_board and _are_streets(rows[0])):
        return _read_lists_of_text(rows)
    else:
        columns = ([row[at] for row in rows] for at in range(len(rows[0])))
        return _read_table(Table(enumerate(columns), len(rows)), is_board=is_board)
    return checked(np.frombuffer(codes, np.uint8).reshape(len(rows), len(rows[0])))


def _read_lists_of_text(rows: Sequence[Sequence[str]]) -> Codes:
    """Parse all the texts as one column, which is the quickest way, and regroup them."""
    codes = parse_texts(list(chain.from_iterable(rows)))
    texts_a_row, cards_a_text = len(rows[0]), codes.shape[1]
    if cards_a_text == 1:
        return codes.reshape(len(rows), texts_a_row)
    return codes.reshape(len(rows), texts_a_row, cards_a_text)


def _read_rows_one_by_one(cells: Sequence[Any], *, is_board: bool) -> Codes:
    rows: list[Codes] = []
    for position, cell in enumerate(cells):
        try:
            rows.append(np.atleast_1d(checked(read_cell(cell, is_board=is_board))))
        except CardError as error:
            raise error._within_row(position) from None
        if rows[-1].shape != rows[0].shape:
            raise CardError(
                f"has {_extent(rows[-1])}, but row 0 has {_extent(rows[0])}", row=position
            )
    return np.array(rows)


def read_cell(cell: object, *, is_board: bool = False) -> Codes:
    """Read one row. An array or a Series in a cell is a list of cards or hands, not a column."""
    unpacked = unpack(cell)
    if frames.is_missing(unpacked):
        raise CardError(MISSING)
    if isinstance(unpacked, Column):
        unpacked = unpacked.cells
    if is_board and isinstance(unpacked, list | tuple) and _are_streets(unpacked):
        return np.frombuffer(to_codes(map(as_text, unpacked)), np.int8)
    return _read(unpacked)


def _are_streets(parts: Sequence[object]) -> bool:
    """Whether the parts of a board differ in size, as a flop and a turn do."""
    return len({read_cell(part).size for part in parts}) > 1


def _extent(row: Codes) -> str:
    return plural(row.size, "card") if row.ndim <= 1 else f"shape {row.shape}"
