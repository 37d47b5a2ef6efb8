"""Screening a column or a table for rows that cannot be read or ranked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import quote
from deckkit._support.frames import Cells
from deckkit.arrays import IntArray
from deckkit.batch._containers import Column, Table, table_of_rows, unpack
from deckkit.batch._rows import read_cell
from deckkit.cards import _notation
from deckkit.cards._numbered_columns import names_a_card
from deckkit.errors import CardError, DeckkitError

_BLOCK_ROWS, _REMEMBERED_TEXTS = 8192, 2**16
_JOKERS = bytes([_notation.BLACK_JOKER, _notation.RED_JOKER])


class _Contents(NamedTuple):
    """What one cell holds. Jokers may repeat, so only the other cards are checked for it."""

    cards: int
    natural_cards: int = 0
    natural_bits: int = 0


_EMPTY, _UNREADABLE = _Contents(0), _Contents(-1)


def count_batch(table: Iterable[object]) -> IntArray:
    """Count the cards in each cell of a column or a table, without raising for any.

    A missing or empty cell has 0, and one that cannot be read has -1. So does every cell of a row
    that holds a card twice, and a number that the other functions would not take for a card. Use it
    to drop bad rows, and to group those of equal length.

    >>> from deckkit import count_batch
    >>> rows = [["As Kd", "2c 7d 9h"], ["As ??", None], ["As Kd", "As 7d 9h"]]
    >>> count_batch(rows).tolist()
    [[2, 3], [-1, 0], [-1, -1]]
    """
    unpacked = unpack(table)
    if isinstance(unpacked, np.ndarray) and unpacked.ndim > 1:
        unpacked = Table(enumerate(unpacked.swapaxes(0, 1)), unpacked)
    if isinstance(unpacked, list | tuple) or getattr(unpacked, "ndim", None) == 1:
        cells = frames.cells_of(unpacked)
        unpacked = table_of_rows(cells) or Column(cells)
    if isinstance(unpacked, Column):
        return _count(Table([(0, unpacked.cells)]))[:, 0]
    if isinstance(unpacked, Table):
        return _count(unpacked)
    raise CardError(f"expected a column or a table of hands, not {quote(table)}")


def _count(table: Table) -> IntArray:
    rows, columns = table.rows, [cells for _, cells in table.columns]
    counts = np.empty((rows, len(columns)), np.int64)
    has_text = any(map(_has_text, columns))
    readers = [_cell_reader(names_a_card(name) and not has_text) for name, _ in table.columns]
    for start in range(0, rows if columns else 0, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        found = [
            list(map(read, cells[block])) for read, cells in zip(readers, columns, strict=True)
        ]
        numbers = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.int64)
        cards, natural_cards, natural_bits = numbers.reshape(len(columns), -1, 3).T
        distinct = np.bitwise_count(np.bitwise_or.reduce(natural_bits, axis=1))
        cards[distinct < natural_cards.sum(axis=1)] = _UNREADABLE.cards
        counts[block] = cards
    return counts


def _has_text(cells: Cells) -> bool:
    return isinstance(cells, list) and any(isinstance(cell, str | bytes) for cell in cells)


def _cell_reader(may_hold_codes: bool) -> Callable[[object], _Contents]:
    read_text = lru_cache(_REMEMBERED_TEXTS)(_text_contents)

    def read(cell: Any) -> _Contents:
        if isinstance(cell, str):
            return read_text(cell)
        if frames.is_missing(cell):
            return _EMPTY
        if isinstance(cell, float | np.floating) and cell.is_integer():
            cell = int(cell)  # One missing value turns a column of codes into floats.
        try:
            return _contents(read_cell(cell, not may_hold_codes).tobytes())
        except DeckkitError:
            return _UNREADABLE

    return read


def _text_contents(text: str) -> _Contents:
    try:
        return _contents(_notation.read(text))
    except CardError:
        return _UNREADABLE


def _contents(codes: bytes) -> _Contents:
    naturals = codes.translate(None, _JOKERS)
    return _Contents(len(codes), len(naturals), sum([1 << code for code in set(naturals)]))
