"""Arrays of codes, ranks, suits or strengths in any dtype and layout: checking them, and blocks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._support import frames
from deckkit.arrays import Int8Array
from deckkit.batch._containers import Column, Table, labels_of, unpack
from deckkit.cards import to_code
from deckkit.cards._notation import CODES
from deckkit.errors import CardError, DeckkitError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def row_at(position: int, shape: tuple[int, ...]) -> int | tuple[int, ...] | None:
    """Return the row that holds a flat position of an array, as the user would index it."""
    index = tuple(int(coordinate) for coordinate in np.unravel_index(position, shape)[:-1])
    if not index:
        return None
    return index[0] if len(index) == 1 else index


def within(values: NDArray[np.integer], least: int, most: int) -> bool:
    """Whether every value is from ``least`` to ``most``."""
    if not values.size:
        return True
    return least <= int(values.min()) and int(values.max()) <= most


def first_outside(values: NDArray[np.integer], least: int, most: int) -> int:
    """Return the flat position of the first value that is out of bounds."""
    return int(((values < least) | (values > most)).argmax())


def checked(codes: NDArray[np.integer]) -> Int8Array:
    """Return the codes as int8, or raise for the first that is no card."""
    if not within(codes, 0, CODES - 1):
        position = first_outside(codes, 0, CODES - 1)
        try:
            to_code(int(codes.flat[position]))  # Raises, in the words used for a single card.
        except CardError as error:
            raise CardError(error, row=row_at(position, codes.shape)) from None
    return codes.astype(np.int8, copy=False)


class Rows:
    """An array seen as one numbered list of rows, however many axes the rows lie along.

    The last ``row_axes`` axes make up a row, and the others are the ``leading`` axes. Rows are read
    a block at a time, so that no layout in memory forces a copy of the whole array.
    """

    def __init__(self, array: NDArray[np.integer], row_axes: int = 1) -> None:
        self.leading: tuple[int, ...] = array.shape[: array.ndim - row_axes]
        self.count = math.prod(self.leading)
        # Only then can reshape merge the leading axes without copying.
        self._is_flat = len(self.leading) <= 1 or array.flags.c_contiguous
        row_shape = array.shape[len(self.leading) :]
        self._array = array.reshape(self.count, *row_shape) if self._is_flat else array

    @property
    def is_read_in_place(self) -> bool:
        """Whether :meth:`as_bytes` gives views of the array, and so copies nothing."""
        return self._is_flat and self._array.itemsize == 1

    def raw(self, start: int, stop: int) -> NDArray[np.integer]:
        """Return a block of rows in the array's own dtype."""
        if self._is_flat:
            return self._array[start:stop]
        return self._array[np.unravel_index(np.arange(start, stop), self.leading)]

    def as_bytes(self, start: int, stop: int) -> NDArray[np.uint8]:
        """Return a block of rows as bytes. A value that is no card stays no card."""
        block = self.raw(start, stop)
        if block.itemsize == 1:
            return block.view(np.uint8)
        if not within(block, 0, CODES):  # A plain cast would wrap 256 round to the deuce of clubs.
            block = np.where((block < 0) | (block > CODES), CODES, block)
        return block.astype(np.uint8, order="C")

    def index_of(self, row: int) -> int | tuple[int, ...] | None:
        """Return a row's place as the user would index it, or ``None`` if there is just the one."""
        return row_at(row, (*self.leading, 1))


def read_numbers(
    batches: Mapping[str, object], error: type[DeckkitError]
) -> list[NDArray[np.integer]]:
    """Read batches whose rows belong together. Each key is the noun for one of its numbers."""
    unpacked = {noun: unpack(batch) for noun, batch in batches.items()}
    frames.shared_labels([labels_of(batch) for batch in unpacked.values()])
    return [_as_integers(noun, batch, error) for noun, batch in unpacked.items()]


def _as_integers(noun: str, unpacked: object, error: type[DeckkitError]) -> NDArray[np.integer]:
    try:
        array = _as_array(unpacked)
    except ValueError:
        raise error(f"the rows of {noun}s differ in length") from None
    if array.dtype.kind in "iu":
        return array
    if not array.size:
        return np.empty(array.shape, np.int8)
    if array.dtype.kind in "fO":
        is_missing = np.isnan(array) if array.dtype.kind == "f" else _missing_cells(array)
        if is_missing.any():
            row = int(np.argwhere(np.atleast_1d(is_missing))[0, 0])
            reason = f"a {noun} is missing or masked; leave such rows out"
            if error is CardError:
                raise CardError(reason, row=row)
            raise error(f"row {row}: {reason}")
    raise error(f"{noun}s must be integers, not {array.dtype}")


def _as_array(unpacked: object) -> NDArray[Any]:
    if isinstance(unpacked, Table):
        return np.array([cells for _, cells in unpacked.columns]).T
    return np.asarray(unpacked.cells if isinstance(unpacked, Column) else unpacked)


def _missing_cells(array: NDArray[np.object_]) -> NDArray[np.bool_]:
    return np.array([frames.is_missing(cell) for cell in array.flat]).reshape(array.shape)
