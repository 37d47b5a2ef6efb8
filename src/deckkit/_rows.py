"""Reading batches of any dtype, layout and leading shape, a block of rows at a time."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from deckkit._checks import plural
from deckkit._columns import parse_batch, parse_table
from deckkit._notation import CODES
from deckkit.arrays import Int8Array
from deckkit.cards import Card, Cards, CardsLike, to_code, to_codes
from deckkit.errors import CardError

if TYPE_CHECKING:
    from numpy.typing import NDArray

BatchLike: TypeAlias = CardsLike | Iterable[CardsLike] | Iterable[Iterable[CardsLike]]


def as_code_array(batch: object) -> NDArray[np.integer]:
    """Return an integer array with cards along its last axis. Its values are not yet checked."""
    if hasattr(batch, "__array__"):
        array = np.asarray(batch)
        if isinstance(batch, np.ndarray) and np.any(getattr(batch, "mask", False)):
            raise CardError("the array has masked cells, which hold no card")
        if array.dtype.kind in "iu":
            return array
        is_text = array.dtype.kind in "OUT"
        if not array.size:
            return np.empty(array.shape + (0,) * is_text, np.int8)
        if is_text and array.ndim == 1 and isinstance(array[0], str):
            return parse_batch(array)  # A column is rows, even with one card in each.
        if is_text and array.ndim == 2 and all(isinstance(cell, str) for cell in array[0]):
            return parse_table(array)
        if not is_text:
            raise CardError(f"card codes must be integers, not {array.dtype}{_first_gap(array)}")
        batch = array.tolist()
    if isinstance(batch, Cards | str | bytes | bytearray):
        return Cards(batch).codes
    if not isinstance(batch, Iterable):
        return np.array(to_code(batch), np.int8)
    return _from_items(list(batch))


def _first_gap(array: NDArray[np.generic]) -> str:
    """Point at a missing value, the usual reason why pandas holds codes as floats."""
    if array.dtype.kind != "f" or array.ndim < 2 or not np.isnan(array).any():
        return ""
    row = int(np.isnan(array).any(axis=-1).argmax())
    return f"; {row_name(row, array.shape[:-1])} has a missing value"


def _from_items(items: list[Any]) -> NDArray[np.integer]:
    kinds = set(map(type, items))
    texts = {kind for kind in kinds if issubclass(kind, str)}
    others = kinds - texts
    if not any(issubclass(kind, Iterable) for kind in others):
        if not texts or any(issubclass(kind, Card | int | np.integer) for kind in others):
            return Cards(items).codes
        codes = parse_batch(items)
        return codes[:, 0] if codes.shape[1] == 1 else codes
    if kinds <= {list, tuple, Cards} and len(set(map(len, items))) == 1:
        with suppress(CardError, ValueError):  # The slow way below names the row.
            return _from_even_rows(items, kinds)
    rows: list[NDArray[np.integer]] = []
    for index, item in enumerate(items):
        try:
            rows.append(checked(as_code_array(item)))
        except CardError as error:
            within_row = re.sub(r"\brow (?=\d)", "item ", str(error))
            raise CardError(f"row {index}: {within_row}") from None
        if rows[-1].shape != rows[0].shape:
            raise CardError(
                f"row {index} has {_extent(rows[-1])}, but row 0 has {_extent(rows[0])}"
            )
    return np.array(rows)


def _from_even_rows(rows: list[Any], kinds: set[type]) -> NDArray[np.integer]:
    """The quick way for the usual lists: of Cards, or of lists of codes or of Card objects."""
    cells: set[type] = set() if kinds == {Cards} else set(map(type, chain.from_iterable(rows)))
    if cells == {str} and Cards not in kinds:
        return parse_table(np.array(rows, object))
    if not cells:
        codes = b"".join(map(to_codes, rows))
    elif cells == {int}:
        codes = bytes(chain.from_iterable(rows))
    else:
        codes = bytes(map(to_code, chain.from_iterable(rows)))
    return np.frombuffer(codes, np.uint8).reshape(len(rows), len(rows[0]))


def _extent(row: NDArray[np.integer]) -> str:
    return plural(row.size, "card") if row.ndim <= 1 else f"shape {row.shape}"


def row_name(row: int, leading: tuple[int, ...]) -> str:
    """Name a row of a flattened batch as the user would index it."""
    if len(leading) <= 1:
        return f"row {row}"
    return f"row {tuple(map(int, np.unravel_index(row, leading)))}"


def within(values: NDArray[np.integer], least: int, most: int) -> bool:
    return not values.size or (least <= int(values.min()) and int(values.max()) <= most)


def first_outside(values: NDArray[np.integer], least: int, most: int) -> tuple[str, int]:
    """Return a prefix that names the row of the first stray value, and that value."""
    position = int(((values < least) | (values > most)).argmax())
    row = position // values.shape[-1] if values.ndim > 1 else None
    prefix = "" if row is None else f"{row_name(row, values.shape[:-1])}: "
    return prefix, int(values.flat[position])


def checked(codes: NDArray[np.integer]) -> Int8Array:
    """Return the codes as int8, or raise for the first that is no card."""
    if not within(codes, 0, CODES - 1):
        prefix, value = first_outside(codes, 0, CODES - 1)
        try:
            to_code(value)
        except CardError as error:
            raise CardError(f"{prefix}{error}") from None
    return codes.astype(np.int8, copy=False)


class Rows:
    """An array whose leading axes count as one, read without copying more than a block."""

    def __init__(self, array: NDArray[np.integer], row_axes: int = 1) -> None:
        self.leading: tuple[int, ...] = array.shape[: array.ndim - row_axes]
        self.count = math.prod(self.leading)
        self._is_flat = len(self.leading) <= 1 or array.flags.c_contiguous
        row_shape = array.shape[len(self.leading) :]
        self._array = array.reshape(self.count, *row_shape) if self._is_flat else array

    @property
    def is_read_in_place(self) -> bool:
        return self._is_flat and self._array.itemsize == 1

    def raw(self, start: int, stop: int) -> NDArray[np.integer]:
        if self._is_flat:
            return self._array[start:stop]
        return self._array[np.unravel_index(np.arange(start, stop), self.leading)]

    def as_bytes(self, start: int, stop: int) -> NDArray[np.uint8]:
        """Return rows as bytes, in which a value that is no card is still no card."""
        block = self.raw(start, stop)
        if block.itemsize == 1:
            return block.view(np.uint8)
        if not within(block, 0, CODES):
            block = np.where((block < 0) | (block > CODES), CODES, block)
        return block.astype(np.uint8, order="C")

    def prefix(self, row: int) -> str:
        """The start of an error message about a row."""
        return f"{row_name(row, self.leading)}: " if self.leading else ""
