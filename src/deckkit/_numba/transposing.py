"""Turning short rows of bytes into columns, inside a kernel.

LLVM compiles a plain loop for this to a step or two for each byte. Here the same work is written
as shuffles of vectors. They name no processor's instructions, so they are right on all, but they
are chosen so that SSSE3, AVX2 and NEON do each in one.

A *tile* is 32 rows. It is held in eight vectors, each with two *halves* of 16 bytes that never mix:
one for the first 16 rows, and one for the rest. A half is eight *pairs*, and a pair holds one
column's bytes of two neighbouring rows. At first a vector has every column of a few rows; three
rounds of interleaving leave it with one column of every row.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deckkit._numba.numba_tools import check_index, intrinsic, ir, numba

TILE_ROWS = 32
_HALF_BYTES = 16
_VECTORS = 8


def _shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    """Pick bytes by their places in two vectors laid end to end."""
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), len(places))(places))


def _load_pairs(builder: Any, tile: Any, columns: int, first_row: int) -> Any:
    """Load a vector with the pairs of two rows, and of the two that lie half a tile further on."""
    half_pointer = ir.VectorType(ir.IntType(8), _HALF_BYTES).as_pointer()
    halves, places = [], []
    for half, row in enumerate([first_row, first_row + TILE_ROWS // 2]):
        # The last loads start early, so as not to read past the end of the tile.
        start = min(row * columns, TILE_ROWS * columns - _HALF_BYTES)
        address = builder.gep(tile, [ir.IntType(64)(start)])
        halves.append(builder.load(builder.bitcast(address, half_pointer), align=1))
        row_place = half * _HALF_BYTES + row * columns - start
        for pair in range(_VECTORS):
            column = min(pair, columns - 1)  # Spare pairs repeat the last column.
            places += [row_place + column, row_place + columns + column]
    return _shuffle(builder, halves[0], halves[1], places)


def _interleave(builder: Any, first: Any, second: Any, run: int, start: int) -> Any:
    """Take runs of bytes from two vectors in turn: eight bytes of each half, from ``start``."""
    places = [
        vector + half + run_start + byte
        for half in (0, _HALF_BYTES)
        for run_start in range(start, start + _HALF_BYTES // 2, run)
        for vector in (0, 2 * _HALF_BYTES)
        for byte in range(run)
    ]
    return _shuffle(builder, first, second, places)


def _load_columns(builder: Any, tile: Any, columns: int) -> list[Any]:
    """Return a vector for each column of a tile."""
    vectors = [_load_pairs(builder, tile, columns, 2 * vector) for vector in range(_VECTORS)]
    for run in (2, 4, 8):
        neighbours = list(zip(vectors[::2], vectors[1::2], strict=True))
        vectors = [
            _interleave(builder, first, second, run, start)
            for start in (0, _HALF_BYTES // 2)
            for first, second in neighbours
        ]
    # Each round sorts by one bit of the column's number, which leaves those bits reversed.
    return [vectors[place] for place in (0, 4, 2, 6, 1, 5, 3, 7)[:columns]]


def _define_transpose_tile(
    _typing_context: object, rows: Any, width: Any, target: Any, _spacing: Any
) -> object:
    """Give Numba the signature of :func:`transpose_tile`, and a function that writes its code."""

    def write_code(context: Any, builder: Any, signature: Any, arguments: Any) -> object:
        rows_value, _, target_value, spacing = arguments
        tile = context.make_array(signature.args[0])(context, builder, rows_value)
        columns = context.make_array(signature.args[2])(context, builder, target_value)
        if not len(width):
            return context.get_dummy_value()
        last_row = ir.IntType(64)(TILE_ROWS - 1)
        last_column = builder.mul(spacing, ir.IntType(64)(len(width) - 1))
        check_index(context, builder, tile, last_row)
        check_index(context, builder, columns, builder.add(last_column, last_row))
        address = columns.data
        for column in _load_columns(builder, tile.data, len(width)):
            builder.store(column, builder.bitcast(address, column.type.as_pointer()), align=1)
            address = builder.gep(address, [spacing])
        return context.get_dummy_value()

    return numba.void(rows, width, target, numba.int64), write_code


transpose_tile: Callable[[NDArray[np.uint8], tuple[int, ...], NDArray[np.uint8], int], None] = (
    intrinsic(_define_transpose_tile)
)
"""Do ``target[column * spacing + row] = rows[row, column]`` for the first ``TILE_ROWS`` rows.

The arguments are ``rows, width, target, spacing``. Both arrays must be contiguous, and ``width``
is a tuple with an item for each column, of which there are at most eight.
"""
