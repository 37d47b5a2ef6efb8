"""A random stream inside kernels: NumPy's PCG64, and ``RandomStream._narrow_integers``."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit._compiled.numba_tools import high_product, kernel, step
from deckkit.randomness import LARGEST_NARROW_BOUND, RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

State: TypeAlias = "NDArray[np.uint64]"
"""The high and low words of the generator's state, and then of its increment."""
_Wide: TypeAlias = tuple[np.uint64, np.uint64]
"""128 bits, the high word first."""
_Unsigned: TypeAlias = "NDArray[np.unsignedinteger]"

_WORD = 2**64
_ZERO = np.uint64(0), np.uint64(0)
_TIMES = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)
_WORDS_AT_ONCE = 256
_SCAN = 128


@contextmanager
def lent(random: RandomStream) -> Iterator[State]:
    """Let kernels draw from a stream, which then goes on from where they stopped."""
    saved = dict(random._bits.state)
    numbers = dict(saved["state"])  # type: ignore[call-overload]
    state = np.array([*divmod(numbers["state"], _WORD), *divmod(numbers["inc"], _WORD)], np.uint64)
    yield state
    numbers["state"] = int(state[0]) * _WORD + int(state[1])
    random._bits.state = saved | {"state": numbers}  # type: ignore[assignment]


@step
def _times_plus(value: _Wide, times: _Wide, plus: _Wide) -> _Wide:
    low = value[1] * times[1] + plus[1]
    carry = high_product(value[1], times[1]) + np.uint64(low < plus[1])
    return value[0] * times[1] + value[1] * times[0] + plus[0] + carry, low


@step
def _output(value: _Wide) -> np.uint64:
    word, turn = value[0] ^ value[1], value[0] >> np.uint64(58)
    return word >> turn | word << (-turn & np.uint64(63))


@step
def _fill_words(state: State, words: NDArray[np.uint64]) -> None:
    """Odd and even words are made apart, so neither waits for the other."""
    plus = state[2], state[3]
    times_twice, plus_twice = _times_plus(_TIMES, _TIMES, _ZERO), _times_plus(plus, _TIMES, plus)
    odd = state[0], state[1]
    even = _times_plus(odd, _TIMES, plus)
    for at in range(len(words) // 2):
        odd = _times_plus(odd, times_twice, plus_twice)
        words[2 * at], words[2 * at + 1] = _output(even), _output(odd)
        even = _times_plus(even, times_twice, plus_twice)
    if len(words) % 2:
        words[-1], odd = _output(even), even
    state[0], state[1] = odd


@step
def _divide(pieces: _Unsigned, scale: np.floating, out: _Unsigned) -> None:
    # Floats divide many at a time, and the half keeps them clear of every whole number.
    for at in range(len(out)):
        out[at] = np.int32((type(scale)(pieces[at]) + np.float32(0.5)) * scale)


@kernel
def _fill_roughly(state: State, bound: int, out: _Unsigned) -> None:
    """Fill with integers below ``bound``, leaving a greater one where a draw was unfair."""
    words = np.empty(_WORDS_AT_ONCE, np.uint64)
    halves, quarters = words.view(np.uint32), words.view(np.uint16)
    per_word = 4 if bound <= LARGEST_NARROW_BOUND else 2
    scale = 1 / ((1 << 64 // per_word) // bound)
    for start in range(0, len(out), per_word * _WORDS_AT_ONCE):
        some = out[start : start + per_word * _WORDS_AT_ONCE]
        _fill_words(state, words[: -(-len(some) // per_word)])
        if per_word == 4:
            _divide(quarters, np.float32(scale), some)
        else:
            _divide(halves, np.float64(scale), some)


@step
def _list_unfair(values: _Unsigned, bound: int, unfair: NDArray[np.intp]) -> int:
    count, most = 0, values.dtype.type(bound - 1)
    for start in range(0, len(values), _SCAN):
        some, highest = values[start : start + _SCAN], most
        for at in range(len(some)):
            highest = max(highest, some[at])
        for at in range(len(some) if highest > most else 0):
            unfair[count] = start + at
            count += some[at] > most
    return count


@kernel
def fill_below(state: State, bound: int, out: _Unsigned) -> None:
    """Fill with what ``_narrow_integers`` would return, in bytes up to a bound of 256."""
    if bound == 1:
        out[:] = 0
        return
    _fill_roughly(state, bound, out)
    unfair = np.empty(len(out), np.intp)
    count = _list_unfair(out, bound, unfair)
    while count:
        again = np.empty(count, out.dtype)
        _fill_roughly(state, bound, again)
        count = 0
        for at in range(len(again)):
            out[unfair[at]] = again[at]
            unfair[count] = unfair[at]
            count += again[at] >= bound
