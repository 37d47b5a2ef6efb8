"""Position matrices: the chance that a shuffle moves a card from one place to another."""

from __future__ import annotations

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import whole_number
from deckkit.arrays import FloatArray, IntArray
from deckkit.errors import ArgumentError
from deckkit.randomness import Purpose, RngLike, side_stream, to_game_id
from deckkit.shuffles import _methods
from deckkit.shuffles._methods import FisherYates, Riffle, Shuffle, ShuffleName, Swap

_LARGEST_MATRIX = 1000


def position_matrix(shuffle: ShuffleName | Shuffle = "swap", size: int = 52) -> FloatArray:
    """Return the exact chance that a built-in shuffle moves the card at *row* to *column*.

    A fair shuffle has ``1 / size`` in every cell. ``size`` is at most 1,000.

    >>> from deckkit import shuffles
    >>> shuffles.position_matrix("swap", 3) * 27
    array([[ 9.,  9.,  9.],
           [10.,  8.,  9.],
           [ 8., 10.,  9.]])
    """
    size = whole_number("size", size, 1, _LARGEST_MATRIX)
    method = _methods.resolve(shuffle)
    if type(method) is FisherYates:
        return np.full((size, size), 1 / size)
    if type(method) is Swap:
        return _swap_matrix(size)
    if type(method) is Riffle:
        return np.linalg.matrix_power(_riffle_matrix(size), method.passes)
    raise ArgumentError(
        "only the built-in shuffles have an exact matrix; use measure_position_matrix"
    )


def _swap_matrix(size: int) -> FloatArray:
    """Return the swap shuffle's matrix, following every card's chances from swap to swap."""
    matrix = np.eye(size)
    for here in range(size):
        # A card at this position goes anywhere; any other is drawn to it once in ``size`` times.
        matrix = matrix * (1 - 1 / size) + matrix[:, [here]] / size
        matrix[:, here] = 1 / size
    return matrix


def _riffle_matrix(size: int) -> FloatArray:
    """Return the matrix of one riffle.

    A riffle tosses a coin for each new position, and heads takes the next card of the top packet.
    So card ``n`` lands at a position if that toss is heads and exactly ``n`` earlier tosses were.
    The bottom packet is the same, seen from the other end of the deck.
    """
    from_top = np.zeros((size, size))
    chance_of_heads = np.ones(1)  # Indexed by the number of heads so far.
    for position in range(size):
        from_top[: position + 1, position] = chance_of_heads / 2
        chance_of_heads = np.convolve(chance_of_heads, [0.5, 0.5])
    return from_top + from_top[::-1, ::-1]


def measure_position_matrix(
    shuffle: ShuffleName | Shuffle,
    size: int = 52,
    *,
    trials: int = 100_000,
    rng: RngLike = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> FloatArray:
    """Estimate the matrix of :func:`position_matrix` for any shuffle, from ``trials`` shuffles.

    >>> from deckkit import shuffles
    >>> shuffles.measure_position_matrix("swap", 3, rng=1)[1].round(2)
    array([0.37, 0.3 , 0.33])
    """
    size = whole_number("size", size, 1, _LARGEST_MATRIX)
    trials = whole_number("trials", trials, 1, blocks.MOST_TRIALS)
    method = _methods.resolve(shuffle)
    game_id = to_game_id(rng)

    def count_moves(start: int, stop: int) -> IntArray:
        """Count, for each cell of the flattened matrix, the cards that made that move."""
        random = side_stream(game_id, Purpose.BATCH, start)
        orders = _methods.many_orders(method, stop - start, size, size, random)
        cells = orders.astype(np.intp) * size + np.arange(size)
        return np.bincount(cells.reshape(-1), minlength=size * size)

    counts = np.zeros(size * size, np.int64)
    block = _methods.rows_per_block(method, size, size)
    for block_counts in blocks.in_blocks(count_moves, trials, block, workers, progress):
        counts += block_counts
    return counts.reshape(size, size) / trials
