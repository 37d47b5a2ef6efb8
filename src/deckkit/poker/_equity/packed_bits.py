"""Counting along rows of booleans, packed 64 to a word."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

WORD = 64


def padded(length: int) -> int:
    return length + -length % WORD


def words(marked: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The last axis has a padded length."""
    return np.packbits(marked.reshape(-1)).view(np.uint64).reshape(*marked.shape[:-1], -1)


def bits(packed: NDArray[np.uint64]) -> NDArray[np.float64]:
    # A product adds up a short axis faster than a sum does.
    total: NDArray[np.float64] = np.bitwise_count(packed) @ np.ones(packed.shape[-1])
    return total


def count(allowed: NDArray[np.uint64], marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    return bits(words(marked) & allowed)
