"""The strength of any two cards on any whole board, in games where a hand plays two at most.

As in ``lookup_tables``, a strength is the greater of two entries. One is for the patterns of the
two cards and of the board, and the other is for their lanes in one suit.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._batch_equity import draws
from deckkit.poker._batch_equity.draws import LANES
from deckkit.poker._batch_equity.spots import Setting
from deckkit.poker._equity.board_patterns import FROM_BOARD, RANK_KEYS
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._ranking import lookup_tables
from deckkit.poker._ranking.card_sums import RANKS
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

PAIR = HAND_SIZE - FROM_BOARD


def applies(setting: Setting) -> bool:
    """Whether a flush takes three cards of the board, and never does harm."""
    for evaluator in setting.evaluators:
        if evaluator.is_wild or evaluator.hand_order.avoids_flushes:
            return False
    return (setting.hand_size if setting.use is None else setting.use) == PAIR


@lru_cache(maxsize=16)
def unsuited(evaluator: Evaluator, use: int | None) -> NDArray[np.int16]:
    """Return the strengths without flushes, in shape (patterns of a board, patterns of a pair)."""
    pair_keys = draws.patterns(PAIR).keys
    boards = draws.patterns(BOARD_SIZE)
    if use is None:
        return evaluator.unsuited(boards.keys[:, None] + pair_keys, BOARD_SIZE + PAIR)
    by_triple = evaluator.unsuited(draws.patterns(FROM_BOARD).keys[:, None] + pair_keys, HAND_SIZE)
    triple_keys = RANK_KEYS[boards.ranks.T[choices(BOARD_SIZE, FROM_BOARD)]].sum(axis=1)
    best: NDArray[np.int16] = by_triple[draws.pattern_numbers(triple_keys)].max(axis=0)
    return best


@cache
def _pair_lanes() -> NDArray[np.uint16]:
    """Return the 92 lanes that two cards can have in a suit."""
    return np.concatenate([draws.lanes_with(size) for size in range(PAIR + 1)])


@cache
def flush_starts() -> NDArray[np.intp]:
    """By a pair's lane, where its entries start in :func:`flushes`."""
    starts = np.zeros(LANES, np.intp)
    starts[_pair_lanes()] = np.arange(len(_pair_lanes())) * LANES
    return starts


@lru_cache(maxsize=16)
def flushes(evaluator: Evaluator, use: int | None) -> NDArray[np.int16]:
    """Return the best flush, or 0, at ``flush_starts()[a pair's lane] + a board's lane``."""
    board_lanes = np.arange(LANES, dtype=np.uint16)
    suited = lookup_tables.suited_table(evaluator.hand_order)
    table = suited.take(_pair_lanes()[:, None] | board_lanes)
    if use is not None:
        # Keep the flushes that take three of the board, and give each larger lane the best in it.
        table[:, np.bitwise_count(board_lanes) != FROM_BOARD] = 0
        for rank in range(RANKS):
            lacking, holding = table.reshape(-1, 2, 2**rank).swapaxes(0, 1)
            np.maximum(holding, lacking, out=holding)
    return table.reshape(-1)
