"""Ways to shuffle, and how fair they are."""

from __future__ import annotations

from deckkit.shuffles._fairness import measure_position_matrix, position_matrix
from deckkit.shuffles._methods import BatchShuffle, FisherYates, Riffle, Shuffle, ShuffleName, Swap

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
