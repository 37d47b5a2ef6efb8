"""From the sums of a hand's masks and keys to its strength."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker import _keys
from deckkit.poker._ladder import HAND_SIZE, Ladder

if TYPE_CHECKING:
    from numpy.typing import NDArray

USUAL_SIZE = 7
# Ten cards have 1.1 million rank patterns; beyond that a search is the better deal.
_LARGEST_TABLE = 10
_SEARCH_STEP = 32


@cache
def unsuited_table(ladder: Ladder, most: int) -> NDArray[np.int16]:
    """The best hand that ignores suits, for each multiset of five to ``most`` ranks."""
    index = _keys.rank_index(most)
    table = np.zeros(len(index.keys), np.int16)
    fives = np.array(_keys.RANK_KEYS).take(ladder.rank_array[ladder.unsuited]).sum(axis=1)
    table[index(fives)] = ladder.unsuited
    for size in range(HAND_SIZE, most):
        smaller = (index.sizes == size).nonzero()[0]
        keys, strengths = index.keys[smaller], table[smaller]
        for rank, rank_key in enumerate(_keys.RANK_KEYS):
            has_room = _keys.rank_counts(keys, rank) < 4
            larger = index(keys[has_room] + rank_key)
            table[larger] = np.maximum(table.take(larger), strengths[has_room])
    return table


@cache
def suited_table(ladder: Ladder) -> NDArray[np.int16]:
    """The best flush among each set of ranks of one suit, or 0."""
    table = np.zeros(2**_keys.RANKS, np.int16)
    table[(1 << ladder.rank_array[ladder.suited].astype(np.intp)).sum(axis=1)] = ladder.suited
    for rank in range(_keys.RANKS):
        lacking, holding = table.reshape(-1, 2, 2**rank).swapaxes(0, 1)
        np.maximum(holding, lacking, out=holding)
    return table


def strengths(ladder: Ladder, sums: NDArray[np.uint64], size: int) -> NDArray[np.int16]:
    """Rank sound hands of ``size`` cards from their rows of (mask, key)."""
    masks = sums[:, 0]
    if size > _LARGEST_TABLE:
        return np.maximum(_search(ladder, masks), _best_flush(ladder, masks))
    most = max(size, USUAL_SIZE)
    keys = sums[:, 1].astype(np.int64)
    result = unsuited_table(ladder, most).take(_keys.rank_index(most)(keys), mode="wrap")
    keys += _keys.FLUSH_BIAS
    keys &= _keys.FLUSH_BITS
    flushes = (keys != 0).nonzero()[0]
    result[flushes] = np.maximum(result[flushes], _best_flush(ladder, masks[flushes]))
    return result


def _best_flush(ladder: Ladder, masks: NDArray[np.uint64]) -> NDArray[np.int16]:
    best: NDArray[np.int16] = suited_table(ladder).take(_keys.lanes(masks)).max(axis=0)
    return best


@cache
def _needs(ladder: Ladder) -> NDArray[np.uint64]:
    """For each unsuited hand, a bit in lane n for each rank that it needs more than n of."""
    ranks = ladder.rank_array[ladder.unsuited].astype(np.uint64)
    earlier = np.tril(ranks[:, :, None] == ranks[:, None, :], -1).sum(axis=2, dtype=np.uint64)
    needs: NDArray[np.uint64] = (1 << earlier * _keys.LANE_BITS + ranks).sum(axis=1)
    return needs


def _search(ladder: Ladder, masks: NDArray[np.uint64]) -> NDArray[np.int16]:
    """Walk down the ladder until each hand holds the ranks for a rung."""
    held = np.zeros(len(masks), np.uint64)
    lane_starts = np.uint64(0x0001_0001_0001_0001)
    for suit in _keys.lanes(masks):
        one_more = held << _keys.LANE_BITS | 0xFFFF
        held |= one_more & suit * lane_starts
    needs, rungs = _needs(ladder)[::-1], ladder.unsuited[::-1]
    result = np.zeros(len(masks), np.int16)
    rows, lacking = np.arange(len(masks)), ~held
    for start in range(0, len(needs), _SEARCH_STEP):
        fits = (needs[start : start + _SEARCH_STEP, None] & lacking) == 0
        found = fits.any(axis=0)
        result[rows[found]] = rungs[start + fits[:, found].argmax(axis=0)]
        rows, lacking = rows[~found], lacking[~found]
        if not len(rows):
            break
    return result
