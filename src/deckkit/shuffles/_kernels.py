"""Compiled twins of the batch shuffles, for decks of up to 256 cards."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._compiled.numba_tools import kernel, step, store_word
from deckkit._compiled.random_kernels import State, fill_below, lent
from deckkit.arrays import Int8Array
from deckkit.randomness import RandomStream
from deckkit.shuffles._methods import Shuffle, Swap

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TILE = 1024
"""Decks at a time: few enough for the fastest cache."""


def deal(shuffle: Shuffle, live: bytes, random: RandomStream, dealt: Int8Array) -> None:
    cards, (rows, keep) = np.frombuffer(live, np.uint8), dealt.shape
    with lent(random) as state:
        if type(shuffle) is Swap:
            _swap(state, cards, dealt)
            return
        picks = strike_out(state, rows, len(cards), keep)
    if live != bytes(range(len(live))):
        look_up(cards, picks, picks)
    _transpose(picks, dealt.reshape(-1).view(np.uint8))


@kernel
def _draw(state: State, size: int, fewer: int, places: int, rows: int) -> NDArray[np.uint8]:
    """Shape (places, rows), where each place has ``fewer`` choices than the one before."""
    picks = np.empty((places, rows), np.uint8)
    for place in range(places):
        fill_below(state, size - place * fewer, picks[place])
    return picks


@step
def step_over(earlier: NDArray[np.uint8], later: NDArray[np.uint8]) -> None:
    for row in range(len(later)):
        later[row] += later[row] >= earlier[row]


@kernel
def strike_out(state: State, rows: int, size: int, keep: int) -> NDArray[np.uint8]:
    picks = _draw(state, size, 1, keep, rows)
    for start in range(0, rows, _TILE):
        stop = start + _TILE
        for place in range(keep - 2, -1, -1):
            for later in range(place + 1, keep):
                step_over(picks[place, start:stop], picks[later, start:stop])
    return picks


@kernel
def look_up(table: NDArray[np.uint8], places: NDArray[np.uint8], out: NDArray[np.uint8]) -> None:
    """``take`` for bytes, which NumPy would first widen."""
    for row in range(len(places)):
        for at in range(places.shape[1]):
            out[row, at] = table[places[row, at]]


@step
def _gather_bytes(
    picks: NDArray[np.uint8], first: int, start: int, words: NDArray[np.int64]
) -> None:
    last = len(picks) - 1
    for row in range(len(words)):
        word = 0
        for byte in range(8):
            word |= picks[np.uintp(min(first + byte, last)), np.uintp(start + row)] << 8 * byte
        words[row] = word


@kernel
def _transpose(picks: NDArray[np.uint8], out: NDArray[np.uint8]) -> None:
    """Move eight cards at a time. What spills into the next row is written over later."""
    keep, rows = picks.shape
    words, tile = np.empty(_TILE, np.int64), np.empty(_TILE * keep + 8, np.uint8)
    for start in range(0, rows, _TILE):
        some = words[: rows - start]
        for first in range((keep - 1) // 8 * 8, -1, -8):
            _gather_bytes(picks, first, start, some)
            for row in range(len(some)):
                store_word(tile, row * keep + first, some[row])
        target = out[start * keep : (start + len(some)) * keep]
        for at in range(len(target)):
            target[at] = tile[at]


@kernel
def _swap(state: State, cards: NDArray[np.uint8], dealt: Int8Array) -> None:
    (rows, keep), size = dealt.shape, len(cards)
    picks, decks = _draw(state, size, 0, size, rows), np.empty((_TILE, size), np.int8)
    for start in range(0, rows, _TILE):
        tile = dealt[start : start + _TILE]
        for row in range(len(tile)):
            for place in range(size):
                decks[row, place] = cards[place]
        for here in range(size):
            picked = picks[here, start : start + _TILE]
            for row in range(len(tile)):
                there = picked[row]
                decks[row, here], decks[row, there] = decks[row, there], decks[row, here]
        for row in range(len(tile)):
            for place in range(keep):
                tile[row, place] = decks[row, place]
