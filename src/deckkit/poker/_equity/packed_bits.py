"""Counting along rows of booleans, which is quickest with them packed 64 to a word."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

WORD_BITS = 64


def padded_length(length: int) -> int:
    """Round a row's length up to fill whole words."""
    words = (length + WORD_BITS - 1) // WORD_BITS
    return words * WORD_BITS


def pack(marked: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Pack the last axis, which must have a padded length, into words."""
    return np.packbits(marked.reshape(-1)).view(np.uint64).reshape(*marked.shape[:-1], -1)


def count_bits(packed: NDArray[np.uint64]) -> NDArray[np.float64]:
    """Count the ones in each row of words."""
    # A matrix product adds up a short axis faster than a sum does.
    total: NDArray[np.float64] = np.bitwise_count(packed) @ np.ones(packed.shape[-1])
    return total


def count_allowed(allowed: NDArray[np.uint64], marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Count the items in each row that are marked and also allowed."""
    return count_bits(pack(marked) & allowed)
