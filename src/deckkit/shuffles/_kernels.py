"""The batch shuffles of ``_methods.py`` compiled with Numba, for decks of up to 256 cards.

They draw the same random numbers and deal the same cards. An array of ``picks`` has a row for each
place in the deck and a column for each deck, so that the inner loops run over many decks at once.
Those loops take a *tile* of decks at a time.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._numba.numba_tools import kernel, step, store_word
from deckkit._numba.random_kernels import State, fill_below, lent
from deckkit.arrays import Int8Array
from deckkit.randomness import RandomStream
from deckkit.shuffles._methods import Shuffle, Swap

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TILE = 1024
"""The decks in a tile: few enough for the processor's fastest cache."""
_WORD_BYTES = 8


def deal(shuffle: Shuffle, live: bytes, random: RandomStream, dealt: Int8Array) -> None:
    """Fill each row of ``dealt`` with the top cards of a shuffled copy of ``live``."""
    cards = np.frombuffer(live, np.uint8)
    rows, keep = dealt.shape
    with lent(random) as state:
        if type(shuffle) is Swap:
            _swap(state, cards, dealt)
            return
        picks = strike_out(state, rows, len(cards), keep)
    if live != bytes(range(len(live))):  # In a plain pack, a position is its own code.
        look_up(cards, picks, picks)
    _transpose(picks, dealt.reshape(-1).view(np.uint8))


@kernel
def _draw(state: State, size: int, fewer: int, places: int, rows: int) -> NDArray[np.uint8]:
    """Draw picks in shape (places, rows). Each place has ``fewer`` choices than the last."""
    picks = np.empty((places, rows), np.uint8)
    for place in range(places):
        fill_below(state, size - place * fewer, picks[place])
    return picks


@step
def step_over(earlier: NDArray[np.uint8], later: NDArray[np.uint8]) -> None:
    """Add one to each later pick that is at or past the earlier pick of the same deck."""
    for row in range(len(later)):
        later[row] += later[row] >= earlier[row]  # Without a branch, many go at a time.


@kernel
def strike_out(state: State, rows: int, size: int, keep: int) -> NDArray[np.uint8]:
    """Do what ``_methods.strike_out`` does."""
    picks = _draw(state, size, 1, keep, rows)
    for start in range(0, rows, _TILE):
        stop = start + _TILE
        for place in range(keep - 2, -1, -1):
            for later in range(place + 1, keep):
                step_over(picks[place, start:stop], picks[later, start:stop])
    return picks


@kernel
def look_up(table: NDArray[np.uint8], places: NDArray[np.uint8], out: NDArray[np.uint8]) -> None:
    """Do ``out[:] = table[places]``, without widening the bytes first as NumPy would."""
    for row in range(len(places)):
        for column in range(places.shape[1]):
            out[row, column] = table[places[row, column]]


@step
def _pack_words(
    picks: NDArray[np.uint8], first_place: int, first_deck: int, words: NDArray[np.int64]
) -> None:
    """Pack eight places of each deck into a word. Past the last place, that place is repeated."""
    last_place = len(picks) - 1
    for deck in range(len(words)):
        word = 0
        for byte in range(_WORD_BYTES):
            place = min(first_place + byte, last_place)
            word |= picks[np.uintp(place), np.uintp(first_deck + deck)] << (8 * byte)
        words[deck] = word


@kernel
def _transpose(picks: NDArray[np.uint8], out: NDArray[np.uint8]) -> None:
    """Copy picks of shape (keep, rows) into the flat array ``out``, one deck after another.

    Cards move eight at a time, as words. A deck's last word may spill into the next deck, so the
    last words are written first, and the first words then cover what was spilt.
    """
    keep, rows = picks.shape
    words = np.empty(_TILE, np.int64)
    tile = np.empty(_TILE * keep + _WORD_BYTES, np.uint8)
    last_word_place = (keep - 1) // _WORD_BYTES * _WORD_BYTES
    for start in range(0, rows, _TILE):
        tile_words = words[: rows - start]
        for place in range(last_word_place, -1, -_WORD_BYTES):
            _pack_words(picks, place, start, tile_words)
            for deck in range(len(tile_words)):
                store_word(tile, deck * keep + place, tile_words[deck])
        target = out[start * keep : (start + len(tile_words)) * keep]
        for index in range(len(target)):
            target[index] = tile[index]


@kernel
def _swap(state: State, cards: NDArray[np.uint8], dealt: Int8Array) -> None:
    """Fill each row of ``dealt`` with the top of ``cards`` after a swap shuffle."""
    rows, keep = dealt.shape
    size = len(cards)
    picks = _draw(state, size, 0, size, rows)
    decks = np.empty((_TILE, size), np.int8)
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
