"""How each kind of hold'em hand does all in against each other, in the order of ``BEST_FIRST``.

Working the table out takes half a minute, so it is kept in a file beside this one. Run this module
to write that again. The tests compare it with :func:`equity`.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.cards import Cards
from deckkit.poker._equity.equity import equity
from deckkit.poker._ranges.starting_hands import (
    BEST_FIRST,
    COMBO_BITS,
    COMBOS,
    combos_of,
    kind_by_combo,
)

_FILE = Path(__file__).with_suffix(".npy")


@cache
def edges() -> FloatArray:
    """Return how much more often the row's kind wins than it loses, from -1 to 1."""
    return np.asarray(2 * np.load(_FILE).astype(float) - 1)


@cache
def meetings() -> FloatArray:
    """Return the chance that the row's kind and the column's are dealt together."""
    is_of_kind = np.eye(len(BEST_FIRST))[kind_by_combo()]
    ways = is_of_kind.T @ ((COMBO_BITS[:, None] & COMBO_BITS) == 0) @ is_of_kind
    return np.asarray(ways / ways.sum())


def _work_out_equities() -> FloatArray:
    table = np.full((len(BEST_FIRST), len(BEST_FIRST)), 0.5)
    for row, kind in enumerate(BEST_FIRST):
        hand = Cards(COMBOS[combos_of(kind)[0]])  # Every combination of a kind does as well.
        for column, other in enumerate(BEST_FIRST[:row]):
            table[row, column] = equity([hand, str(other)], exact=True).equity[0]
            table[column, row] = 1 - table[row, column]
    return table


if __name__ == "__main__":
    np.save(_FILE, _work_out_equities().astype(np.float32))
