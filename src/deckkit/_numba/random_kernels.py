"""Random integers inside kernels, the very same that ``narrow_integers`` gives.

Calling NumPy's generator for each word would be slow, so its PCG64 algorithm is repeated here. The
state is a number of 128 bits. Each step makes it ``state * multiplier + increment``, and scrambles
the result into one word of output.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit._numba.numba_tools import high_product, kernel, step
from deckkit.randomness import LARGEST_TWO_BYTE_BOUND, RandomStream, move_to, state_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

State: TypeAlias = "NDArray[np.uint64]"
"""The high and low words of the generator's state, and then of its increment."""
_Wide: TypeAlias = tuple[np.uint64, np.uint64]
"""128 bits, the high word first."""
_Unsigned: TypeAlias = "NDArray[np.unsignedinteger]"

_WORD_VALUES = 2**64
_ZERO = np.uint64(0), np.uint64(0)
_MULTIPLIER = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)
_WORDS_AT_ONCE = 256
_VALUES_SCANNED_AT_ONCE = 128


@contextmanager
def lent(random: RandomStream) -> Iterator[State]:
    """Lend a stream's state to kernels. The stream then goes on from where they stopped."""
    position, increment = state_of(random)
    state = np.array([*divmod(position, _WORD_VALUES), *divmod(increment, _WORD_VALUES)], np.uint64)
    yield state
    move_to(random, (int(state[0]) * _WORD_VALUES + int(state[1]), increment))


@step
def _multiply_add(value: _Wide, multiplier: _Wide, increment: _Wide) -> _Wide:
    """Return the low 128 bits of ``value * multiplier + increment``."""
    value_high, value_low = value
    multiplier_high, multiplier_low = multiplier
    increment_high, increment_low = increment
    low = value_low * multiplier_low + increment_low
    sum_overflowed = low < increment_low
    carry = high_product(value_low, multiplier_low) + np.uint64(sum_overflowed)
    high = value_high * multiplier_low + value_low * multiplier_high + increment_high + carry
    return high, low


@step
def _output(state: _Wide) -> np.uint64:
    """Return a state's word: the XOR of its halves, rotated right by its top six bits."""
    high, low = state
    word = high ^ low
    rotation = high >> np.uint64(58)
    return (word >> rotation) | (word << (-rotation & np.uint64(63)))


@step
def _fill_words(state: State, words: NDArray[np.uint64]) -> None:
    """Fill ``words`` with the generator's next words, and move ``state`` on.

    Each step has to wait for the one before it. So the words at even and at odd places come from
    two states that each take double steps, which the processor can work on at the same time.
    """
    increment = state[2], state[3]
    double_multiplier = _multiply_add(_MULTIPLIER, _MULTIPLIER, _ZERO)
    double_increment = _multiply_add(increment, _MULTIPLIER, increment)
    odd = state[0], state[1]
    even = _multiply_add(odd, _MULTIPLIER, increment)
    for pair in range(len(words) // 2):
        odd = _multiply_add(odd, double_multiplier, double_increment)
        words[2 * pair] = _output(even)
        words[2 * pair + 1] = _output(odd)
        even = _multiply_add(even, double_multiplier, double_increment)
    if len(words) % 2:
        words[-1] = _output(even)
        state[0], state[1] = even
    else:
        state[0], state[1] = odd


@step
def _divide(pieces: _Unsigned, reciprocal: np.floating, out: _Unsigned) -> None:
    """Fill ``out`` with ``pieces // divisor``, given the divisor's reciprocal."""
    # The processor multiplies many floats at a time, but divides integers one by one. Adding a
    # half keeps each product clear of whole numbers, so that rounding cannot change the result.
    for index in range(len(out)):
        piece = type(reciprocal)(pieces[index])
        out[index] = np.int32((piece + np.float32(0.5)) * reciprocal)


@kernel
def _fill_with_unfair(state: State, bound: int, out: _Unsigned) -> None:
    """Fill ``out`` with integers below ``bound``, or a larger one where a draw is unfair."""
    words = np.empty(_WORDS_AT_ONCE, np.uint64)
    halves, quarters = words.view(np.uint32), words.view(np.uint16)
    pieces_per_word = 4 if bound <= LARGEST_TWO_BYTE_BOUND else 2
    piece_values = 1 << (64 // pieces_per_word)
    reciprocal = 1 / (piece_values // bound)
    pieces_at_once = pieces_per_word * _WORDS_AT_ONCE
    for start in range(0, len(out), pieces_at_once):
        part = out[start : start + pieces_at_once]
        word_count = (len(part) + pieces_per_word - 1) // pieces_per_word  # Rounded up.
        _fill_words(state, words[:word_count])
        if pieces_per_word == 4:
            _divide(quarters, np.float32(reciprocal), part)
        else:
            _divide(halves, np.float64(reciprocal), part)


@step
def _list_unfair(values: _Unsigned, bound: int, unfair: NDArray[np.intp]) -> int:
    """Write the places of the values that are not below ``bound``, and return how many they are."""
    count = 0
    largest_fair = values.dtype.type(bound - 1)
    for start in range(0, len(values), _VALUES_SCANNED_AT_ONCE):
        part = values[start : start + _VALUES_SCANNED_AT_ONCE]
        # Most parts have none, and their maximum shows that many values at a time.
        largest = largest_fair
        for index in range(len(part)):
            largest = max(largest, part[index])
        if largest > largest_fair:
            for index in range(len(part)):
                if part[index] > largest_fair:
                    unfair[count] = start + index
                    count += 1
    return count


@kernel
def fill_below(state: State, bound: int, out: _Unsigned) -> None:
    """Fill ``out`` with what ``narrow_integers`` would return. Bytes do for bounds to 256."""
    if bound == 1:
        out[:] = 0
        return
    _fill_with_unfair(state, bound, out)
    unfair = np.empty(len(out), np.intp)
    count = _list_unfair(out, bound, unfair)
    while count:
        redrawn = np.empty(count, out.dtype)
        _fill_with_unfair(state, bound, redrawn)
        count = 0
        for index in range(len(redrawn)):
            out[unfair[index]] = redrawn[index]
            if redrawn[index] >= bound:
                unfair[count] = unfair[index]
                count += 1
