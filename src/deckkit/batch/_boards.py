"""Reading the boards of a batch: one for all the rows, or one for each.

What is a row and what is a card is decided in ``_rows``, as for any batch. A board differs in
that its columns are streets, which are joined, and that ``equity_batch`` takes several lengths.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from deckkit._support import frames
from deckkit._support.frames import Cells
from deckkit.batch import _rows
from deckkit.batch._code_arrays import checked
from deckkit.batch._containers import (
    MOST_PLAYERS,
    Column,
    Table,
    is_one_card,
    labels_of,
    rows_or_players,
    table_of_rows,
    unpack,
)
from deckkit.batch._rows import Codes, naming_labels, read, read_cell, read_rows
from deckkit.cards._numbered_columns import check_row
from deckkit.errors import ArgumentError, CardError, placed, within_row

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FULL_BOARD, _FLOP = 5, 3
_BLOCK_ROWS = 2**15


class Boards(NamedTuple):
    """A board for each row."""

    cards: NDArray[np.int8]
    """In shape (rows, places). A row's places after its size mean nothing."""
    sizes: NDArray[np.uint8]


@contextmanager
def reading_deals(
    hands: object, board: object, *, players_meet: bool = False, needs_players: bool = False
) -> Iterator[tuple[Codes, Codes]]:
    """Read hands and their boards, as ``reading`` does one batch.

    ``players_meet`` says that the answer for a hand depends on the others in its row, and
    ``needs_players`` that a row of a table must have several hands.
    """
    shared = unpack(() if board is None else board)
    held = unpack(hands, labels_of(shared))
    with naming_labels(frames.shared_labels([labels_of(held), labels_of(shared)])):
        hand_codes = read(held)
        try:
            board_codes = _read_even_boards(shared)
        except CardError as error:
            raise placed(error, argument="board") from None
        if needs_players and hand_codes.ndim == 2 and isinstance(held, Table | Column):
            raise ArgumentError(
                "a row is a deal, but these rows have one hand each: give a column for each "
                "player with their whole hand in it, or for one deal a list of its hands"
            )
        is_deals = hand_codes.ndim == 3 and not hasattr(hands, "__array__")
        if is_deals and isinstance(held, list | tuple):
            _check_are_rows(held, board_codes, players_meet)
        yield hand_codes, board_codes


def _check_are_rows(rows: Sequence[Any], boards: Codes, players_meet: bool) -> None:
    """Refuse lists of hands that would also fit the boards as players, and give another answer.

    A tuple is a row, as ``zip`` and a frame's iterators make it.
    """
    if not 2 <= len(rows) <= MOST_PLAYERS or not isinstance(rows[0], list | np.ndarray):
        return
    has_own_boards = boards.ndim > 1 and len(boards) > 1
    if len(boards) == len(rows[0]) if has_own_boards else players_meet:
        raise rows_or_players()


def _read_even_boards(unpacked: object) -> Codes:
    """Read one board, or boards that are all of one length."""
    if isinstance(unpacked, Table):
        boards = _rows.read_side_by_side(unpacked)
        if len(unpacked.columns) > 1 and unpacked.rows and boards.shape[1] > _FULL_BOARD:
            raise CardError(_too_long(boards.shape[1]), row=0)
        return boards if unpacked.rows else boards.reshape(0, boards.shape[-1])
    if _rows.is_column_of_codes(unpacked):
        raise ArgumentError(
            "a column of codes could be one board or a card for each row: for one board give "
            "Cards(column), and for a card in each row a table, as in frame[['river']]"
        )
    cells = _cells_of(unpacked)
    if cells and _lists_streets(cells[0]) and (streets := table_of_rows(cells)):
        return _read_even_boards(streets)
    return np.atleast_1d(read(unpacked))


def _cells_of(unpacked: object) -> Sequence[Any]:
    cells = unpacked.cells if isinstance(unpacked, Column) else unpacked
    return cells if isinstance(cells, list | tuple) else []


def _lists_streets(cell: Any) -> bool:
    """Whether a cell is a list that starts with a whole flop, and not with one card.

    A second flop makes it a list of boards.
    """
    is_list = isinstance(cell, list | tuple | np.ndarray) and np.iterable(cell)
    if not is_list or len(cell) == 0 or is_one_card(cell[0]):
        return False
    try:
        return len(cell) == 1 or len(read_cell(cell[1], is_among_text=False)) < _FLOP
    except CardError:  # Reading it as streets says where the fault is.
        return True


def read_boards(unpacked: object) -> Boards | NDArray[np.int8]:
    """Return a board of any length for each row, or the codes of the one that all rows share."""
    if isinstance(unpacked, Table):
        return _join_streets(unpacked)
    try:
        codes = _read_even_boards(unpacked)
    except CardError:
        if not isinstance(unpacked, Column | list | tuple):
            raise
        cells = list(unpacked.cells if isinstance(unpacked, Column) else unpacked)
        streets = table_of_rows(cells)
        boards = _join_streets(streets) if streets else _read_uneven(cells)
    else:
        if codes.ndim == 1:
            return _even(codes[None]).cards.reshape(-1)
        boards = _even(codes)
    sizes = boards.sizes[: _FULL_BOARD + 1].tolist()
    could_be_parts = sum(sizes) <= _FULL_BOARD and any(0 < size < _FLOP for size in sizes[1:])
    if could_be_parts and _cells_of(unpacked):
        raise ArgumentError(
            "these could be the parts of one board, or a board for each row: join the parts with "
            "Cards(...), or give the boards as a table, as in {'board': boards}"
        )
    return boards


def _even(codes: Codes) -> Boards:
    if codes.ndim != 2:
        raise ArgumentError(f"boards must have the shape (rows, cards), not {codes.shape}")
    rows, size = codes.shape
    if rows and size > _FULL_BOARD:
        raise CardError(_too_long(size), row=0 if rows > 1 else None)
    return Boards(checked(codes), np.full(rows, min(size, _FULL_BOARD), np.uint8))


def _too_long(size: int) -> str:
    return f"a board has at most {_FULL_BOARD} cards, not {size:,}"


def _join_streets(table: Table) -> Boards:
    """Join a table's columns, such as the flop, turn and river. A row may stop at any of them."""
    _rows.check_columns(table)
    if table.block is not None:
        return _even(table.block)
    cards = np.zeros((table.rows, _FULL_BOARD), np.int8)
    sizes = np.zeros(table.rows, np.uint8)
    has_stopped = np.zeros(table.rows, np.bool_)
    for name, cells in table.columns:
        try:
            street = _read_street(cells)
        except CardError as error:
            raise placed(error, column=name) from None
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
    """Read one column of a table, in which a cell may be missing or have any number of cards."""
    if isinstance(cells, list):
        with suppress(CardError):
            return _even(read_rows(cells))
        return _read_uneven(cells)
    if cells.ndim == 1 and cells.dtype.kind == "f" and (is_missing := np.isnan(cells)).any():
        numbers = np.where(is_missing, 0, cells)  # One missing value turns codes into floats.
        if (np.abs(numbers) < 2**31).all() and (numbers == numbers.round()).all():
            return Boards(checked(numbers.astype(np.int32)[:, None]), (~is_missing).view(np.uint8))
    return _even(read_rows(cells))


def _read_uneven(cells: Sequence[Any]) -> Boards:
    has_text = any(issubclass(kind, str | bytes) for kind in set(map(type, cells)))
    boards = Boards(np.zeros((len(cells), _FULL_BOARD), np.int8), np.zeros(len(cells), np.uint8))

    def fill(rows: Any, codes: Codes) -> None:
        cards, sizes = _even(codes)
        boards.cards[rows, : cards.shape[1]], boards.sizes[rows] = cards, sizes

    for start in range(0, len(cells), _BLOCK_ROWS):
        block = cells[start : start + _BLOCK_ROWS]
        lengths = np.array([len(cell) if type(cell) is str else _length(cell) for cell in block])
        with suppress(CardError, ArgumentError):
            # In a tidy column, cells of one length hold as many cards, and are read together.
            if not (has_text and (lengths == 1).any()):
                for length in np.unique(lengths[lengths > 0]):
                    rows = (lengths == length).nonzero()[0]
                    fill(start + rows, read_rows([block[row] for row in rows.tolist()]))
                continue
        # Reading them one by one takes any mix of spellings, and names the first bad row.
        for row in (start + lengths.nonzero()[0]).tolist():
            try:
                fill([row], _read_one_board(cells[row], has_text)[None])
            except CardError as error:
                raise within_row(error, row) from None
    return boards


def _read_one_board(cell: Any, is_among_text: bool) -> Codes:
    """Read a cell, which may be a list of streets."""
    if not isinstance(cell, list | tuple | np.ndarray) or not np.iterable(cell):
        return read_cell(cell, is_among_text)
    check_row(cell)
    return np.hstack([read_cell(street, is_among_text=False) for street in cell])


def _length(cell: Any) -> int:
    if frames.is_missing(cell):
        return 0
    return len(cell) if isinstance(cell, Sized) and np.iterable(cell) else 1
