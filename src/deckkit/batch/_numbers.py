"""The door for batches of plain integers: ranks, suits and strengths."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from deckkit._support import frames
from deckkit.batch._containers import Column, Table, labels_of, unpack
from deckkit.errors import CardError, DeckkitError

if TYPE_CHECKING:
    from numpy.typing import NDArray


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
