"""Listing every way to pick some cards."""

from __future__ import annotations

from math import comb
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


def subsets(items: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """Return shape (ways, size). Those that end on an earlier item come first."""
    columns = np.zeros((0, 1), np.uint8)
    for width in range(size):
        counts = [comb(last, width) for last in range(len(items))]
        firsts = np.concatenate([columns[:, :count] for count in counts], axis=1)
        columns = np.vstack([firsts, items.repeat(counts)])
    return np.ascontiguousarray(columns.T)
