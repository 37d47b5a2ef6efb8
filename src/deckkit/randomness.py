"""Random numbers: from a game ID to unbiased integers, by steps that no NumPy release can change.

A game ID seeds NumPy's PCG64, which gives raw 64-bit words. NumPy promises to keep those words, but
not the methods of its ``Generator``, so this module turns words into integers itself.

Words do not always share out evenly among the integers below a bound. The few left over at the top
are called unfair, and whenever one comes up it is skipped and another is drawn.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Sequence, Sized
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Self, TypeAlias, Union

import numpy as np

from deckkit import _shuffle_steps
from deckkit._shuffle_steps import MULTIPLIER, STATE_BITS
from deckkit._support.checks import is_integer, quote, whole_number
from deckkit._support.saved import Saved
from deckkit.arrays import IntArray
from deckkit.errors import ArgumentError, FormatError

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

Position: TypeAlias = tuple[int, int]
"""A place in a stream: PCG64's state, and its increment, which the game ID fixes for good."""

_WORD_BYTES = 8
_WORD_VALUES = 2**64
_PERIOD = 2**128  # The generator repeats after this many words.
_LARGEST_BOUND = 2**32
# Every unfair word has these four bytes as its upper half, since no bound is above 2**32.
_UPPER_HALF_OF_UNFAIR_WORD = b"\xff" * 4
# Batches cut words into pieces of 2 or 4 bytes, up to bounds that leave few pieces unfair.
LARGEST_TWO_BYTE_BOUND = 2**10
_LARGEST_FOUR_BYTE_BOUND = 2**24
_ID_BYTES = 16
_LARGEST_ID_BITS = 4096
_LONGEST_SEED = 10_000
_MOST_NUMBERS = 10**9


class Purpose(IntEnum):
    """What a side stream is for. Drawing from one never changes the cards of its game ID."""

    BATCH = 1
    SIMULATION = 2
    EQUITY = 3
    BOT = 4
    MATCH = 5
    STACKS = 6


def to_game_id(rng: RngLike) -> int:
    """Return the game ID that an ``rng=`` argument stands for."""
    if type(rng) is int and 0 <= rng < _PERIOD:  # The usual game ID, checked quickly.
        return rng
    if rng is None:
        return int.from_bytes(os.urandom(_ID_BYTES))
    if is_integer(rng):
        if int(rng).bit_length() > _LARGEST_ID_BITS:
            raise ArgumentError(f"a game ID has at most {_LARGEST_ID_BITS:,} bits")
        if rng < 0:
            raise ArgumentError(f"rng must be a whole number of at least 0, not {quote(rng)}")
        return int(rng)
    if isinstance(rng, Sequence) and len(rng) > _LONGEST_SEED:
        raise ArgumentError(f"a seed has at most {_LONGEST_SEED:,} numbers, not {len(rng):,}")
    if isinstance(rng, bool):
        raise _not_an_rng(rng)
    if isinstance(rng, np.random.RandomState):  # default_rng takes one only from NumPy 2.2.
        return int.from_bytes(rng.bytes(_ID_BYTES))
    try:
        return int.from_bytes(np.random.default_rng(rng).bytes(_ID_BYTES))
    except (TypeError, ValueError):
        raise _not_an_rng(rng) from None


def _not_an_rng(rng: object) -> ArgumentError:
    return ArgumentError(
        f"rng must be a game ID (a whole number), a NumPy Generator or None, not {quote(rng)}"
    )


def first_position(game_id: int) -> Position:
    """Return where the stream of a game ID starts."""
    if game_id.bit_length() <= _shuffle_steps.POOL_BITS:
        return _shuffle_steps.first_position(game_id)
    numbers = np.random.PCG64(game_id).state["state"]
    return numbers["state"], numbers["inc"]


_spare_generators: deque[tuple[np.random.PCG64, Position | None]] = deque(maxlen=16)
"""Generators that no stream is using, each with its position if that is known. Taking one out is a
single step, so threads may share them."""


def _generator_at(position: Position) -> np.random.PCG64:
    """Return a generator that no one else is using, set to a position."""
    try:
        generator, was_left_at = _spare_generators.pop()
    except IndexError:
        generator, was_left_at = np.random.PCG64(0), None
    if was_left_at is position:  # As it is when one deck is shuffled again and again.
        return generator
    state, increment = position
    generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": state, "inc": increment},
        "has_uint32": 0,
        "uinteger": 0,
    }
    return generator


@lru_cache(maxsize=256)
def _leap(steps: int) -> tuple[int, int]:
    """Return what to multiply a state and its increment by, to go on by this many words."""
    # The increment is added at each step, and multiplied at each later one: a geometric series.
    power = pow(MULTIPLIER, steps, (MULTIPLIER - 1) * _PERIOD)
    return power % _PERIOD, (power - 1) // (MULTIPLIER - 1)


class RandomStream:
    """The random numbers of one game ID, as a shuffle receives them.

    >>> from deckkit import RandomStream
    >>> random = RandomStream(12345)
    >>> random.below(52), random.below_each([6, 6, 6])
    (9, [4, 3, 4])
    """

    # At least one of the two is set. Making a generator takes longer than a shuffle does, so a
    # stream that only shuffles whole decks has just its position, and borrows a generator.
    __slots__ = ("_generator", "_position")

    def __init__(self, rng: RngLike = None) -> None:
        self._generator: np.random.PCG64 | None = None
        self._position: Position | None = first_position(to_game_id(rng))

    @property
    def _bits(self) -> np.random.PCG64:
        """The stream's own generator, for a caller who is about to draw from it."""
        if self._generator is None:
            self._generator = _generator_at(self._tell())
        self._position = None
        return self._generator

    def _tell(self) -> Position:
        """Return the place that the stream has reached."""
        if self._position is None:
            numbers = self._bits.state["state"]
            self._position = numbers["state"], numbers["inc"]
        return self._position

    def _seek(self, position: Position) -> None:
        """Go to a place that :meth:`_tell` gave."""
        self._position = position
        self._generator = None

    def _is_stream_of(self, game_id: int) -> bool:
        """Whether this stream could be that of a game ID.

        Every stream passes through every state, so only the increments need to match.
        """
        _, increment = self._tell()
        _, increment_of_id = first_position(game_id)
        return increment == increment_of_id

    def below(self, bound: int) -> int:
        """Return an integer from 0 to ``bound - 1``, each equally likely.

        The bound is at most 2**32.
        """
        bound = whole_number("bound", bound, 1, _LARGEST_BOUND)
        fair_words = _WORD_VALUES - _WORD_VALUES % bound
        while True:
            word = int(self._bits.random_raw())
            if word < fair_words:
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
        return below_each_unchecked(self, limits.astype(np.uint64))

    def integers(self, bound: int, size: int) -> IntArray:
        """Return an array of ``size`` integers below ``bound``, for shuffling batches.

        They are unbiased, but repeat only within a release.
        """
        bound = whole_number("bound", bound, 1, _LARGEST_BOUND)
        size = whole_number("size", size, 0, _MOST_NUMBERS)
        return narrow_integers(self, bound, size).astype(np.int64)

    def to_saved(self) -> dict[str, object]:
        state, increment = self._tell()
        return {"state": state, "increment": increment}

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        state = saved.get("state", int)
        increment = saved.get("increment", int)
        if not (0 <= state < _PERIOD and 0 < increment < _PERIOD and increment % 2):
            raise FormatError("its numbers are not a state of PCG64")
        return cls._at((state, increment))

    @classmethod
    def _at(cls, position: Position) -> Self:
        stream = object.__new__(cls)
        stream._generator = None
        stream._position = position
        return stream

    def __copy__(self) -> RandomStream:
        return RandomStream._at(self._position or self._tell())

    def __deepcopy__(self, memo: object) -> Self:
        return self._at(self._tell())


def side_stream(game_id: int, purpose: Purpose, index: int = 0) -> RandomStream:
    """Return a stream that is independent of the game's own and of every other side stream."""
    stream = object.__new__(RandomStream)
    stream._generator = np.random.PCG64(np.random.SeedSequence(game_id, spawn_key=(purpose, index)))
    stream._position = None
    return stream


def below_each_unchecked(stream: RandomStream, limits: NDArray[np.uint64]) -> list[int]:
    """Do the work of ``below_each``, for bounds that are known to be valid."""
    position = stream._position or stream._tell()
    generator = _generator_at(position)
    count = len(limits)
    words = generator.random_raw(count)
    if _UPPER_HALF_OF_UNFAIR_WORD in words.tobytes():
        # Skipping an unfair word would shift all that follow, so go one at a time.
        return [stream.below(bound) for bound in limits]
    # Working out where the generator has got to is quicker than asking it.
    state, increment = position
    state_factor, increment_factor = _leap(count)
    state = (state * state_factor + increment * increment_factor) & STATE_BITS
    stream._position = position = state, increment
    stream._generator = None
    _spare_generators.append((generator, position))
    values: list[int] = (words % limits).tolist()
    return values


def narrow_integers(stream: RandomStream, bound: int, size: int) -> NDArray[np.unsignedinteger]:
    """Do the work of ``integers``, spending only 2 or 4 bytes on each if that is enough."""
    if bound == 1:
        return np.zeros(size, np.uint16)
    if bound <= LARGEST_TWO_BYTE_BOUND:
        width = 2
    elif bound <= _LARGEST_FOUR_BYTE_BOUND:
        width = 4
    else:
        width = _WORD_BYTES
    # NumPy divides by a scalar with SIMD instructions, which it cannot do for a remainder.
    values = word_pieces(stream, width, size)
    values //= values.dtype.type(256**width // bound)
    unfair = (values >= bound).nonzero()[0]
    if len(unfair):
        values[unfair] = narrow_integers(stream, bound, len(unfair))
    return values


def word_pieces(stream: RandomStream, width: int, size: int) -> NDArray[np.unsignedinteger]:
    """Cut raw words into ``size`` unsigned integers of ``width`` bytes."""
    word_count = (size * width + _WORD_BYTES - 1) // _WORD_BYTES  # Rounded up.
    words = stream._bits.random_raw(word_count)
    return words.astype("<u8", copy=False).view(f"<u{width}")[:size]


def state_of(stream: RandomStream) -> Position:
    """Return the state and the increment of a stream's generator, for a kernel to go on from."""
    return stream._tell()


def move_to(stream: RandomStream, position: Position) -> None:
    """Have a stream go on from where a kernel stopped."""
    stream._seek(position)
