"""The arithmetic of one shuffle, in plain loops that mypyc compiles well.

``seed_words`` gives what ``numpy.random.SeedSequence`` does, which is Melissa O'Neill's
``seed_seq_fe`` with a pool of four words. It is worked out here because making NumPy's objects
takes longer than the whole shuffle. The constants are hers, and the tests compare the two.
"""

from __future__ import annotations

from struct import Struct
from typing import TYPE_CHECKING, Final, TypeVar

if TYPE_CHECKING:
    from mypy_extensions import i64

_Item = TypeVar("_Item")

POOL_BITS: Final = 128
"""The size of the largest game ID that ``seed_words`` takes."""

MULTIPLIER: Final = 0x2360ED051FC65DA44385DF649FCCF645
"""PCG64 goes from one state to the next by multiplying by this, and adding its increment."""
STATE_BITS: Final = 2**128 - 1

_pack_words: Final = Struct("<8I").pack
_unpack_halves: Final = Struct("<4Q").unpack

_POOL_WORDS: Final = 4
_WORD: Final = 0xFFFFFFFF


def _signed(word: int) -> int:
    """Read a word as signed. A product then fits in 64 bits, and its low 32 bits are the same."""
    return word - 2**32 if word >= 2**31 else word


def _hash_keys(key: int, multiplier: int, count: int) -> list[tuple[int, int]]:
    """Return, for each of a series of hashes, what it flips and what it multiplies by."""
    keys = []
    for _ in range(count):
        next_key = (key * multiplier) & _WORD
        keys.append((key, _signed(next_key)))
        key = next_key
    return keys


_POOL_KEYS: Final = _hash_keys(0x43B0D7E5, 0x931E8875, _POOL_WORDS * _POOL_WORDS)
_OUTPUT_KEYS: Final = _hash_keys(0x8B51F9DD, 0x58F38DED, 2 * _POOL_WORDS)
_OWN_WEIGHT: Final = 0xCA01F9DD - 2**32
_OTHERS_WEIGHT: Final = 0x4973F715

# Each word of the pool is stirred into each other word: (source, target, flip, multiplier).
_PAIRS: Final = [
    (source, target)
    for source in range(_POOL_WORDS)
    for target in range(_POOL_WORDS)
    if source != target
]
_STIRS: Final = [
    (source, target, flip, multiplier)
    for (source, target), (flip, multiplier) in zip(_PAIRS, _POOL_KEYS[_POOL_WORDS:], strict=True)
]


def seed_words(game_id: int) -> list[int]:
    """Return the eight 32-bit words that seed a game ID's generator.

    The hash is written out in each loop, since in plain Python a call would double its cost.
    """
    value: i64
    flip: i64
    multiplier: i64
    pool: list[int] = []
    for position in range(_POOL_WORDS):
        flip, multiplier = _POOL_KEYS[position]
        value = game_id & _WORD
        game_id >>= 32
        value = ((value ^ flip) * multiplier) & _WORD
        pool.append(value ^ (value >> 16))

    for source, target, flip, multiplier in _STIRS:
        value = pool[source]
        value = ((value ^ flip) * multiplier) & _WORD
        own: i64 = pool[target]
        value = (_OWN_WEIGHT * own - _OTHERS_WEIGHT * (value ^ (value >> 16))) & _WORD
        pool[target] = value ^ (value >> 16)

    words: list[int] = []
    for position in range(2 * _POOL_WORDS):
        flip, multiplier = _OUTPUT_KEYS[position]
        value = pool[position % _POOL_WORDS]
        value = ((value ^ flip) * multiplier) & _WORD
        words.append(value ^ (value >> 16))
    return words


def first_position(game_id: int) -> tuple[int, int]:
    """Return the state and the increment with which ``numpy.random.PCG64(game_id)`` starts."""
    first, second, third, fourth = _unpack_halves(_pack_words(*seed_words(game_id)))
    start = first << 64 | second
    stream = third << 64 | fourth
    increment = (stream << 1 | 1) & STATE_BITS
    return ((increment + start) * MULTIPLIER + increment) & STATE_BITS, increment


def swap_onwards(items: list[_Item], distances: list[int]) -> list[_Item]:
    """Swap each item in turn with the one that is its distance further on, and return the list."""
    here = 0
    for distance in distances:
        there = here + distance
        items[here], items[there] = items[there], items[here]
        here += 1  # noqa: SIM113 - quicker than enumerate
    return items
