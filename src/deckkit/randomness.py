"""From a game ID to unbiased integers, by steps that no NumPy release can change."""

from __future__ import annotations

import os
from collections.abc import Sequence, Sized
from enum import IntEnum
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from deckkit._support.checks import is_integer, quote, whole_number
from deckkit.arrays import IntArray
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The quoted names keep numpy.random from loading with deckkit.
RngLike: TypeAlias = Union[
    int,
    np.integer,
    Sequence[int],
    "np.random.Generator",
    "np.random.BitGenerator",
    "np.random.SeedSequence",
    "np.random.RandomState",
    None,
]

_WORD_VALUES = 2**64
_LARGEST_BOUND = 2**32
LARGEST_NARROW_BOUND = 2**10
_HIGH_HALF = b"\xff" * 4
_ID_BYTES = 16
_LARGEST_ID_BITS, _LONGEST_SEED = 4096, 10_000
_MOST_NUMBERS = 10**9


class Purpose(IntEnum):
    """Names the side streams of a game ID, which never move its cards."""

    BATCH = 1
    SIMULATION = 2
    EQUITY = 3
    BOT = 4
    MATCH = 5


def to_game_id(rng: RngLike) -> int:
    """Return the game ID that an ``rng=`` argument stands for."""
    if rng is None:
        return int.from_bytes(os.urandom(_ID_BYTES))
    if is_integer(rng):
        if int(rng).bit_length() > _LARGEST_ID_BITS:
            raise ArgumentError(f"a game ID has at most {_LARGEST_ID_BITS:,} bits")
        return whole_number("rng", rng) if rng < 0 else int(rng)
    if isinstance(rng, Sequence) and len(rng) > _LONGEST_SEED:
        raise ArgumentError(f"a seed has at most {_LONGEST_SEED:,} numbers, not {len(rng):,}")
    try:
        if isinstance(rng, bool):
            raise TypeError
        if isinstance(rng, np.random.RandomState):  # default_rng takes one only from NumPy 2.2.
            return int.from_bytes(rng.bytes(_ID_BYTES))
        return int.from_bytes(np.random.default_rng(rng).bytes(_ID_BYTES))
    except (TypeError, ValueError):
        raise ArgumentError(
            f"rng must be a game ID (a whole number), a NumPy Generator or None, not {quote(rng)}"
        ) from None


class RandomStream:
    """The random numbers of one game ID, as a shuffle receives them.

    >>> random = RandomStream(12345)
    >>> random.below(52), random.below_each([6, 6, 6])
    (9, [4, 3, 4])
    """

    __slots__ = ("_bits",)

    def __init__(self, rng: RngLike = None) -> None:
        self._bits = np.random.PCG64(to_game_id(rng))

    def below(self, bound: int) -> int:
        """Return an integer from 0 to ``bound - 1``, each equally likely.

        The bound is at most 2**32.
        """
        bound = whole_number("bound", bound, 1, _LARGEST_BOUND)
        fair_words = _WORD_VALUES - _WORD_VALUES % bound
        while (word := int(self._bits.random_raw())) >= fair_words:
            pass
        return word % bound

    def below_each(self, bounds: Sequence[int] | IntArray) -> list[int]:
        """Return what :meth:`below` would for each bound in turn, only faster."""
        if isinstance(bounds, Sized):
            whole_number("the number of bounds", len(bounds), 0, _MOST_NUMBERS)
        limits = np.asarray(bounds)
        if not limits.size:
            return []
        if (
            limits.ndim != 1
            or limits.dtype.kind not in "iu"
            or not 1 <= limits.min() <= limits.max() <= _LARGEST_BOUND
        ):
            raise ArgumentError(f"bounds must be whole numbers from 1 to 2**32: {quote(bounds)}")
        return self._below_each(limits.astype(np.uint64))

    def _below_each(self, limits: NDArray[np.uint64]) -> list[int]:
        words = self._bits.random_raw(len(limits))
        if _HIGH_HALF in words.tobytes():
            # A word that starts so may be an unfair one, which shifts all that follow it.
            self._bits.advance(-len(limits) % 2**128)
            return [self.below(bound) for bound in limits]
        values: list[int] = (words % limits).tolist()
        return values

    def integers(self, bound: int, size: int) -> IntArray:
        """Return an array of ``size`` integers below ``bound``, for shuffling batches.

        They are unbiased, but repeat only within a release.
        """
        bound = whole_number("bound", bound, 1, _LARGEST_BOUND)
        return self._narrow_integers(bound, whole_number("size", size, 0, _MOST_NUMBERS)).astype(
            np.int64
        )

    def _narrow_integers(self, bound: int, size: int) -> NDArray[np.unsignedinteger]:
        """Like :meth:`integers`, spending only 16 or 32 bits on each where that is enough."""
        width = 2 if bound <= LARGEST_NARROW_BOUND else 4 if bound <= 2**24 else 8
        if bound == 1:
            return np.zeros(size, np.uint16)
        # NumPy divides by a scalar with SIMD instructions, which it cannot do for a remainder.
        values = self._pieces(width, size)
        values //= values.dtype.type(256**width // bound)
        unfair = (values >= bound).nonzero()[0]
        if len(unfair):
            values[unfair] = self._narrow_integers(bound, len(unfair))
        return values

    def _pieces(self, width: int, size: int) -> NDArray[np.unsignedinteger]:
        """Cut raw words into ``size`` unsigned integers of ``width`` bytes."""
        words = self._bits.random_raw(-(-size * width // 8))
        return words.astype("<u8", copy=False).view(f"<u{width}")[:size]

    def __copy__(self) -> RandomStream:
        twin = RandomStream(0)
        twin._bits.state = self._bits.state
        return twin


def side_stream(game_id: int, purpose: Purpose, index: int = 0) -> RandomStream:
    """Return a stream that is independent of the game's own and of every other side stream."""
    stream = object.__new__(RandomStream)
    stream._bits = np.random.PCG64(np.random.SeedSequence(game_id, spawn_key=(purpose, index)))
    return stream
