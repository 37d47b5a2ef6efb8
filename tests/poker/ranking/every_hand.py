"""Enumerating every hand of a pack."""

from math import comb

import numpy as np


def index_combinations(count, size):
    """All rows of ``size`` indices below ``count``, ordered by their largest."""
    rows = np.zeros((1, 0), np.int8)
    for width in range(size):
        rows = np.concatenate(list(with_one_more_index(rows, count, width)))
    return rows


def with_one_more_index(rows, count, width):
    """Yield, for each possible largest index, the rows that it can be added to, with it added."""
    for largest in range(width, count):
        smaller = rows[: comb(largest, width)]
        yield np.column_stack([smaller, np.full(len(smaller), largest, np.int8)])


def strength_counts(pack, size, evaluate):
    """How many of the pack's hands have each strength."""
    counts = np.zeros(8000, np.int64)
    for rows in with_one_more_index(
        index_combinations(len(pack) - 1, size - 1), len(pack), size - 1
    ):
        counts += np.bincount(evaluate(pack.codes[rows]), minlength=len(counts))
    return counts
