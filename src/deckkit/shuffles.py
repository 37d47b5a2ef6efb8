"""Ways to shuffle, and how fair they are."""

from __future__ import annotations

from deckkit._fairness import measure_position_matrix, position_matrix
from deckkit._shuffles import BatchShuffle, FisherYates, Riffle, Shuffle, ShuffleName, Swap

__all__ = [
    "BatchShuffle",
    "FisherYates",
    "Riffle",
    "Shuffle",
    "ShuffleName",
    "Swap",
    "measure_position_matrix",
    "position_matrix",
]
