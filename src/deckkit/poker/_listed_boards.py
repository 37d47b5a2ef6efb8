"""Exact equity by listing the boards, and ranking each holding once on each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit import _work
from deckkit._work import Progress
from deckkit.poker import _showdown
from deckkit.poker._spot import Holdings, Spot, place_bits
from deckkit.poker._subsets import subsets

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Larger temporaries come fresh from the system each time, which costs more than the extra calls.
_RANKED_AT_ONCE, _COMPARED_AT_ONCE, _LEAST_BOARDS = 2**13, 2**17, 1024
_WORD = 64
_SECONDS_TO_RANK, _SECONDS_TO_COMPARE = 25e-9, 0.6e-9


def seconds(spot: Spot, holdings: Sequence[Holdings], matchups: int) -> float:
    ranked = sum(min(len(own.weights), matchups) for own in holdings) * spot.lookups
    compared = matchups * len(holdings) * len(spot.judges)
    boards = comb(len(spot.live), spot.missing)
    return boards * ranked * _SECONDS_TO_RANK + max(boards, _WORD) * compared * _SECONDS_TO_COMPARE


def figures(
    spot: Spot,
    holdings: Sequence[Holdings],
    picks: NDArray[np.int32],
    detail: bool,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """Return shape (players, match-ups, figures), summed over the boards that each allows."""
    starts = np.cumsum([0, *(len(own.weights) for own in holdings[:-1])])
    used, rows = np.unique(picks + starts[:, None], return_inverse=True)
    rows = rows.reshape(picks.shape)
    cards = np.concatenate([own.cards for own in holdings])[used]
    places = np.concatenate([own.places for own in holdings])[used]
    held = [judge.parts(cards, spot.use) for judge in spot.judges]
    every_board = subsets(np.arange(len(spot.live), dtype=np.uint8), spot.missing)
    ladder = spot.judges[0].ladder if detail else None

    def some_boards(start: int, stop: int) -> NDArray[np.float64]:
        drawn, size = every_board[start:stop], stop - start
        boards = spot.with_board(drawn)
        # Rows are padded to whole words with boards that no one is allowed.
        is_allowed = np.zeros((len(used), size + -size % _WORD), np.bool_)
        np.equal(places[:, None] & place_bits(drawn), 0, out=is_allowed[:, :size])
        allowed = _words(is_allowed)
        strengths = [np.zeros(is_allowed.shape, np.int16) for _ in spot.judges]
        step = max(1, _RANKED_AT_ONCE // size)
        for judge, parts, table in zip(spot.judges, held, strengths, strict=True):
            shared = spot.board_parts(judge, boards)[:, None]
            for at in range(0, len(used), step):
                some = slice(at, at + step)
                table[some, :size] = judge.best(parts[:, some, None], shared, spot.size)
        step = max(1, _COMPARED_AT_ONCE // is_allowed.shape[1])
        found = []
        for at in range(0, picks.shape[1], step):
            chosen = rows[:, at : at + step]
            in_play = np.bitwise_and.reduce(allowed.take(chosen, axis=0))
            tables = [table.take(chosen, axis=0) for table in strengths]
            found.append(
                _showdown.figures(tables, partial(_count, in_play), _bits(in_play), ladder)
            )
        return np.concatenate(found, axis=1)

    block = max(2 * _LEAST_BOARDS if len(used) < 4000 else 64, _RANKED_AT_ONCE // len(used))
    parts = _work.in_blocks(some_boards, len(every_board), block, workers, progress)
    return sum(parts, np.zeros(()))


def _words(marked: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(marked.reshape(-1)).view(np.uint64).reshape(*marked.shape[:-1], -1)


def _count(allowed: NDArray[np.uint64], marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    return _bits(_words(marked) & allowed)


def _bits(words: NDArray[np.uint64]) -> NDArray[np.float64]:
    # A product adds up a short axis faster than a sum does.
    total: NDArray[np.float64] = np.bitwise_count(words).astype(np.float64) @ np.ones(
        words.shape[-1]
    )
    return total
