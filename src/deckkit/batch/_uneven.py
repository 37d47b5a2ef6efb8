"""Reading boards that need not have one length, as in a column of flops, turns and rivers.

What is a row and what is a card is decided in ``_reading``, as for any batch. This module only
hands it the cells of one length at a time.
"""

from __future__ import annotations

from collections.abc import Sequence, Sized
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import is_integer, quote, warn
from deckkit._support.frames import Cells
from deckkit.batch._code_arrays import checked
from deckkit.batch._containers import Column, Table, check_columns_hold_cards, unpack
from deckkit.batch._parsing import MISSING
from deckkit.batch._reading import _FULL_BOARD, _read, _read_rows, read_cell
from deckkit.errors import ArgumentError, CardError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BLOCK_ROWS = 2**15
_STREETS_OF_ONE_BOARD = ([3, 1], [3, 1, 1])


class Boards(NamedTuple):
    """A board for each row."""

    cards: NDArray[np.int8]
    """In shape (rows, places). A row's places after its size mean nothing."""
    sizes: NDArray[np.uint8]


def read_boards(unpacked: object) -> Boards | NDArray[np.int8]:
    """Return a board for each row, or the codes of the one board that all the rows share."""
    if isinstance(unpacked, Table):
        check_columns_hold_cards(unpacked)
        return _even(unpacked.block) if unpacked.block is not None else _join_streets(unpacked)
    try:
        codes = np.atleast_1d(_read(unpacked, is_board=True))
    except CardError:
        if not isinstance(unpacked, Column | list | tuple):
            raise
        return _read_uneven_column(unpacked.cells if isinstance(unpacked, Column) else unpacked)
    if codes.ndim > 1:
        return _even(codes)
    if len(codes) > _FULL_BOARD:
        advice = "for a card in each row give a table, as in frame[['river']]"
        hint = f"; a flat run of cards is one board, so {advice}"
        raise CardError(_too_long(len(codes)) + (hint if isinstance(unpacked, Column) else ""))
    return checked(codes)


def _even(codes: NDArray[np.integer]) -> Boards:
    if codes.ndim != 2:
        raise ArgumentError(f"boards must have the shape (rows, cards), not {codes.shape}")
    rows, size = codes.shape
    if rows and size > _FULL_BOARD:
        raise CardError(_too_long(size), row=0)
    return Boards(checked(codes), np.full(rows, min(size, _FULL_BOARD), np.uint8))


def _too_long(size: int) -> str:
    return f"a board has at most {_FULL_BOARD} cards, not {size:,}"


def _read_uneven_column(cells: Cells | Sequence[Any]) -> Boards:
    boards = _read_cells(cells, may_hold_codes=False)
    if len(cells) < _FULL_BOARD and boards.sizes.tolist() in _STREETS_OF_ONE_BOARD:
        warn(
            f"{quote(list(cells))} is read as {len(cells)} boards, one for each row: if it is the "
            "streets of one board, join them with Cards(...)"
        )
    return boards


def _join_streets(table: Table) -> Boards:
    """Join a table's columns, such as the flop, turn and river. A row may stop at any of them."""
    cards = np.zeros((table.rows, _FULL_BOARD), np.int8)
    sizes = np.zeros(table.rows, np.uint8)
    has_stopped = np.zeros(table.rows, np.bool_)
    for name, cells in zip(table.names, table.columns, strict=True):
        try:
            street = _read_street(cells)
        except CardError as error:
            raise error._placed(column=name) from None
        if (follows_gap := has_stopped & (street.sizes > 0)).any():
            reason = "has a card, but an earlier column of the board is empty"
            raise CardError(reason, row=int(follows_gap.argmax()), column=name)
        if (is_too_long := sizes + street.sizes > _FULL_BOARD).any():
            row = int(is_too_long.argmax())
            raise CardError(_too_long(sizes[row] + street.sizes[row]), row=row, column=name)
        for place in range(int(street.sizes.max(initial=0))):
            rows = (street.sizes > place).nonzero()[0]
            cards[rows, sizes[rows] + place] = street.cards[rows, place]
        sizes += street.sizes
        has_stopped |= street.sizes == 0
    return Boards(cards, sizes)


def _read_street(cells: Cells) -> Boards:
    """Read one column of a table. As in every batch, a number is a code only if no cell is text."""
    if not isinstance(cells, np.ndarray):
        has_text = any(issubclass(kind, str | bytes) for kind in set(map(type, cells)))
        return _read_cells(cells, may_hold_codes=not has_text)
    if cells.ndim == 1 and cells.dtype.kind == "f" and (is_missing := np.isnan(cells)).any():
        # One missing value turns a column of codes into floats.
        numbers = np.where(is_missing, 0, cells)
        if (np.abs(numbers) < 2**31).all() and (numbers == numbers.round()).all():
            return Boards(checked(numbers.astype(np.int32)[:, None]), (~is_missing).view(np.uint8))
    return _even(_read_rows(cells, is_board=True))


def _read_cells(cells: Cells | Sequence[Any], *, may_hold_codes: bool) -> Boards:
    boards = Boards(np.zeros((len(cells), _FULL_BOARD), np.int8), np.zeros(len(cells), np.uint8))
    for start in range(0, len(cells), _BLOCK_ROWS):
        span = slice(start, start + _BLOCK_ROWS)
        block = list(cells[span])
        target = Boards(boards.cards[span], boards.sizes[span])
        with suppress(CardError, ArgumentError):
            _read_by_length(block, target, may_hold_codes)
            continue
        # Reading them one by one takes any mix of spellings, and names the first bad row.
        for row, cell in enumerate(block):
            try:
                codes = _read_one(cell, may_hold_codes)
            except CardError as error:
                raise error._within_row(start + row) from None
            target.cards[row, : len(codes)] = codes
            target.sizes[row] = len(codes)
    return boards


def _read_by_length(cells: list[Any], target: Boards, may_hold_codes: bool) -> None:
    """Read together the cells of each length, which in a tidy column hold as many cards."""
    lengths = np.array([len(cell) if type(cell) is str else _length(cell) for cell in cells])
    for length in np.unique(lengths[lengths > 0]):
        rows = (lengths == length).nonzero()[0]
        alike = [cells[row] for row in rows.tolist()]
        if length == 1 and not may_hold_codes and any(map(is_integer, alike)):
            raise CardError("a number is not a board")
        cards, sizes = _even(_read_rows(alike, is_board=True))
        target.cards[rows, : cards.shape[1]] = cards
        target.sizes[rows] = sizes


def _length(cell: Any) -> int:
    if frames.is_missing(cell):
        return 0
    is_scalar_array = getattr(cell, "ndim", None) == 0
    return len(cell) if isinstance(cell, Sized) and not is_scalar_array else 1


def _read_one(cell: object, may_hold_codes: bool) -> NDArray[np.int8]:
    if is_integer(cell) and not may_hold_codes:
        raise CardError(f"expected a board, not the number {quote(cell)}")
    unpacked = unpack(cell)
    if isinstance(unpacked, Column):
        unpacked = unpacked.cells
    if isinstance(unpacked, list | tuple):
        unpacked = _without_streets_to_come(unpacked)
    if frames.is_missing(unpacked):
        return np.empty(0, np.int8)
    codes = np.atleast_1d(checked(read_cell(unpacked, is_board=True)))
    if codes.ndim > 1:
        raise CardError(f"has the shape {codes.shape}, but a board is one run of cards")
    if len(codes) > _FULL_BOARD:
        raise CardError(_too_long(len(codes)))
    return codes


def _without_streets_to_come(parts: Sequence[object]) -> list[object]:
    """Drop the missing or empty values that end a row, as in ``["2c 7d Jh", "3s", None]``."""
    dealt = list(parts)
    while dealt and not _length(dealt[-1]):
        dealt.pop()
    if any(map(frames.is_missing, dealt)):
        raise CardError(MISSING)
    return dealt
