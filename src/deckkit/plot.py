"""Pictures, drawn with Matplotlib (the ``plot`` extra).

Each function draws on ``ax``, or on a new figure, and returns the axes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._checks import needs_extra
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

__all__ = ["position_heatmap"]


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    with needs_extra("plot"):
        import matplotlib.pyplot as plt
    return plt.subplots(layout="constrained")[1]


def position_heatmap(matrix: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Show a shuffle's position matrix as percentages above or below a fair shuffle's."""
    chances = np.asarray(matrix, float)
    if chances.ndim != 2 or not 0 < len(chances) == chances.shape[1]:
        raise ArgumentError(f"a position matrix is square, not of shape {chances.shape}")
    excess = (chances * len(chances) - 1) * 100
    reach = max(float(np.abs(excess).max()), 1.0)
    ax = _axes(ax)
    image = ax.imshow(excess, cmap="RdBu_r", vmin=-reach, vmax=reach)
    ax.set(xlabel="to position", ylabel="from position")
    ax.figure.colorbar(image, ax=ax, label="% more likely than fair")
    return ax
