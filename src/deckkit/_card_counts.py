"""Screening columns of text for rows that cannot be read or ranked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from deckkit import _notation
from deckkit._checks import quote
from deckkit.arrays import IntArray
from deckkit.errors import CardError

_BLOCK_ROWS, _REMEMBERED_CELLS = 8192, 2**16
_UNREADABLE = (-1, 0, 0)
_JOKERS = bytes([_notation.BLACK_JOKER, _notation.RED_JOKER])


def count_batch(table: Iterable[object]) -> IntArray:
    """Count the cards in each cell of a column or table of text, without raising for any.

    A missing or empty cell has 0, and one that cannot be read has -1. So does every cell of a row
    that holds a card twice. Use it to drop bad rows, and to group those of equal length.

    >>> count_batch([["As Kd", "2c 7d 9h"], ["As ??", None], ["As Kd", "As 7d 9h"]]).tolist()
    [[2, 3], [-1, 0], [-1, -1]]
    """
    is_iterator = isinstance(table, Iterator)
    cells = np.asarray([*table] if is_iterator else table, object)
    if cells.ndim not in (1, 2):
        raise CardError(f"expected a column or a table of text, not {quote(table)}")
    measure, counts = lru_cache(_REMEMBERED_CELLS)(_measure), np.empty(cells.shape, np.int64)
    for start in range(0, len(cells) if cells.size else 0, _BLOCK_ROWS):
        block = cells[start : start + _BLOCK_ROWS]
        found = [measure(cell) if isinstance(cell, str) else _not_text(cell) for cell in block.flat]
        sizes, naturals, bits = np.array(found).T.reshape(3, len(block), -1)
        repeats = np.bitwise_count(np.bitwise_or.reduce(bits, axis=1)) < naturals.sum(axis=1)
        sizes[repeats] = -1
        counts[start : start + _BLOCK_ROWS] = sizes.reshape(block.shape)
    return counts


def _measure(text: str) -> tuple[int, int, int]:
    """How many cards, how many of them are no jokers, and a bit for each of those."""
    try:
        codes = _notation.read(text)
    except CardError:
        return _UNREADABLE
    naturals = codes.translate(None, _JOKERS)
    return len(codes), len(naturals), sum([1 << code for code in {*naturals}])


def _not_text(cell: object) -> tuple[int, int, int]:
    is_missing = cell is None or str(cell) in ("nan", "<NA>")
    return (0, 0, 0) if is_missing else _UNREADABLE
