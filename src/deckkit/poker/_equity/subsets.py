"""Listing every way to pick some cards, far quicker than ``itertools.combinations`` can."""

from __future__ import annotations

from math import comb
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


def subsets(items: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """Return each way to pick ``size`` of the items, in shape (ways, size).

    Those that end on an earlier item come first. So the subsets of the first few items are the
    first few subsets, and each size is made by adding a last item to a leading slice of the size
    before.
    """
    columns = np.zeros((0, 1), np.uint8)  # A column for each subset: at first, just the empty one.
    for picked in range(size):
        # For each item, how many of the subsets so far end before it.
        counts = [comb(last, picked) for last in range(len(items))]
        earlier_items = np.concatenate([columns[:, :count] for count in counts], axis=1)
        columns = np.vstack([earlier_items, items.repeat(counts)])
    return np.ascontiguousarray(columns.T)
