"""Shuffles that take their randomness from the operating system, and can still be replayed."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence

_SEED_BYTES = 32
_KEY_BYTES = 16  # Two cards all but never get the same key.


class SystemShuffle:
    """A shuffle that is still to come, in a chain of them.

    Its seed is drawn only when it is first made. The seed then stays, so a deck that goes back to
    a mark, or a copy of the deck, repeats the shuffle. Undo and saves rely on that.
    """

    __slots__ = ("_made",)

    def __init__(self) -> None:
        self._made: tuple[bytes, SystemShuffle] | None = None

    @classmethod
    def with_seeds(cls, seeds: Sequence[str]) -> SystemShuffle:
        """Return the start of a chain whose first seeds are those that :meth:`seeds` gave."""
        chain = cls()
        for seed in reversed(seeds):
            earlier = cls()
            earlier._made = bytes.fromhex(seed), chain
            chain = earlier
        return chain

    def make(self) -> tuple[bytes, SystemShuffle]:
        """Return this shuffle's seed, and the next shuffle."""
        if self._made is None:
            self._made = os.urandom(_SEED_BYTES), SystemShuffle()
        return self._made

    def seeds(self) -> list[str]:
        """List the seeds that are already drawn, from this one on."""
        seeds, shuffle = [], self
        while shuffle._made is not None:
            seed, shuffle = shuffle._made
            seeds.append(seed.hex())
        return seeds


def order_from(seed: bytes, count: int) -> list[int]:
    """Return a random order of so many places. No part of it tells anything of the seed."""
    keys = hashlib.shake_256(seed).digest(count * _KEY_BYTES)
    return sorted(range(count), key=lambda at: keys[at * _KEY_BYTES : (at + 1) * _KEY_BYTES])
