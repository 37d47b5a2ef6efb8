"""The compiled twin of ``Evaluator``: the same tables, read one hand at a time by Numba.

Each kernel checks a deal before it ranks it, stops at the first that is unsound, and returns how
many came before that one. The caller then works out what was wrong with it.

Indices are cast to ``np.uintp`` in inner loops, which spares Numba's test for a negative index.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._numba.numba_tools import add_row, bit_count, kernel, step
from deckkit.poker._ranking import card_sums, seven_card_kernel
from deckkit.poker._ranking.card_sums import (
    COUNT_FIELD,
    FLUSH_BIAS,
    FLUSH_BITS,
    HIGH_FIELD,
    JOKER_SHIFT,
    LOW_BITS,
    LOW_FIELD,
    RANK_SET_BITS,
    RANKS,
    SUITS,
    WILD_SHIFT,
)
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.lookup_tables import USUAL_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Codes: TypeAlias = "NDArray[np.uint8]"
_Sums: TypeAlias = "NDArray[np.int64]"
_Strengths: TypeAlias = "NDArray[np.int16]"
_Ways: TypeAlias = "NDArray[np.intp]"
"""The ways to pick some cards, as ``choices`` lists them."""
Width: TypeAlias = tuple[int, ...]
"""A number of cards, as a tuple's length: that is part of its type, so loops over it unroll."""

_EVERY_RANK = 2**RANKS - 1


def width_of(count: int) -> Width:
    return (0,) * count


class Tables(NamedTuple):
    """The arrays of an ``Evaluator`` and its ``RankIndex``, in a form that Numba takes."""

    sums_by_code: _Sums
    natural_mask: int
    low_starts: NDArray[np.uint32]
    high_offsets: NDArray[np.uint16]
    unsuited: _Strengths
    suited: _Strengths


@lru_cache(maxsize=32)
def tables_for(evaluator: Evaluator, size: int) -> Tables:
    """Return the tables for hands of ``size`` cards."""
    index = card_sums.rank_index(max(size, USUAL_SIZE))
    return Tables(
        evaluator.sums_by_code.view(np.int64),
        int(evaluator.natural_mask),
        index.low_starts.astype(np.uint32),  # Narrower, to stay in cache.
        index.high_offsets.astype(np.uint16),
        evaluator.unsuited_table(size),
        evaluator.suited,
    )


def rank(
    evaluator: Evaluator, hands: _Codes, boards: _Codes, use: int | None, out: _Strengths
) -> int:
    """Rank hands (deals, players, cards) on boards (deals, cards) into ``out`` (players, deals).

    Return how many deals came before the first unsound one.
    """
    _, players, held = hands.shape
    shared = boards.shape[1]
    if use is not None:
        hand_ways = choices(held, use)
        board_ways = choices(shared, HAND_SIZE - use)
        tables = tables_for(evaluator, HAND_SIZE)
        return _rank_deals_by_parts(tables, hands, boards, hand_ways, board_ways, out)
    is_one_hand_of_seven = players == 1 and held + shared == seven_card_kernel.CARDS
    if is_one_hand_of_seven and seven_card_kernel.can_rank(evaluator):
        ranked = seven_card_kernel.rank(evaluator, hands[:, 0], boards, out[0])
        if ranked == len(hands):
            return ranked
        # It knows only that one of the next rows is unsound. The kernels below find which.
    tables = tables_for(evaluator, held + shared)
    if players == 1 and not shared:
        return _rank_hands(tables, hands[:, 0], width_of(held), out[0])
    return _rank_deals(tables, hands, boards, width_of(held), width_of(shared), out)


@step
def strength_of(tables: Tables, mask: int, key: int) -> int:
    """Look up the strength of a hand, which must be sound: any other may read past the tables."""
    low_field = key & LOW_FIELD
    high_field = (key >> LOW_BITS) & HIGH_FIELD
    best: int = tables.unsuited[tables.low_starts[low_field] + tables.high_offsets[high_field]]
    if (key + FLUSH_BIAS) & FLUSH_BITS:
        mask &= tables.natural_mask
        wilds = min((key >> WILD_SHIFT) & COUNT_FIELD, HAND_SIZE)
        table_start = wilds << RANKS
        for suit in range(SUITS):
            rank_set = (mask >> (suit * RANK_SET_BITS)) & _EVERY_RANK
            best = max(best, tables.suited[table_start + rank_set])
    return best


@step
def _sound_cards(mask: int, key: int) -> int:
    """Count a hand's cards, less at least one for any duplicate or bad code."""
    jokers = (key >> JOKER_SHIFT) & COUNT_FIELD
    return bit_count(mask) + jokers


@step
def _add_up(sums_by_code: _Sums, cards: _Codes, width: Width) -> tuple[int, int]:
    """Return the mask and key of some cards."""
    sums = 0, 0
    for card in range(len(width)):
        sums = add_row(sums, sums_by_code, cards[card])
    return sums


@kernel
def _rank_hands(tables: Tables, hands: _Codes, held: Width, out: _Strengths) -> int:
    """Rank hands that have no board and no opponents."""
    for row in range(len(out)):
        mask, key = _add_up(tables.sums_by_code, hands[row], held)
        if _sound_cards(mask, key) != len(held):
            return row
        out[row] = strength_of(tables, mask, key)
    return len(out)


@kernel
def _rank_deals(
    tables: Tables, hands: _Codes, boards: _Codes, held: Width, shared: Width, out: _Strengths
) -> int:
    """Rank deals in which a player may use any of their cards and of the board."""
    for deal in range(len(hands)):
        board_mask, board_key = _add_up(tables.sums_by_code, boards[deal], shared)
        dealt_mask, dealt_key = board_mask, board_key
        dealt_count = len(shared)
        for player in range(len(out)):
            mask, key = _add_up(tables.sums_by_code, hands[deal, player], held)
            dealt_mask += mask
            dealt_key += key
            dealt_count += len(held)
            if _sound_cards(dealt_mask, dealt_key) != dealt_count:
                return deal
            out[player, deal] = strength_of(tables, mask + board_mask, key + board_key)
    return len(hands)


@step
def _add_up_parts(sums_by_code: _Sums, cards: _Codes, ways: _Ways, parts: _Sums) -> tuple[int, int]:
    """Fill ``parts`` with the sums of each way to pick, and return the sums of all the cards."""
    for way in range(len(ways)):
        part = 0, 0
        for pick in range(ways.shape[1]):
            part = add_row(part, sums_by_code, cards[np.uintp(ways[way, pick])])
        parts[way, 0], parts[way, 1] = part
    whole = 0, 0
    for card in range(len(cards)):
        whole = add_row(whole, sums_by_code, cards[card])
    return whole


@kernel
def _rank_deals_by_parts(
    tables: Tables,
    hands: _Codes,
    boards: _Codes,
    hand_ways: _Ways,
    board_ways: _Ways,
    out: _Strengths,
) -> int:
    """Rank deals in which a player must use a set number of their cards, as in Omaha."""
    # Giving tables.sums_by_code a local name here makes the compiled code 1.2 times as slow.
    hand_parts = np.empty((len(hand_ways), 2), np.int64)
    board_parts = np.empty((len(board_ways), 2), np.int64)
    for deal in range(len(hands)):
        dealt_mask, dealt_key = _add_up_parts(
            tables.sums_by_code, boards[deal], board_ways, board_parts
        )
        dealt_count = boards.shape[1]
        for player in range(len(out)):
            mask, key = _add_up_parts(
                tables.sums_by_code, hands[deal, player], hand_ways, hand_parts
            )
            dealt_mask += mask
            dealt_key += key
            dealt_count += hands.shape[2]
            if _sound_cards(dealt_mask, dealt_key) != dealt_count:
                return deal
            best = 0
            for hand_way in range(len(hand_parts)):
                for board_way in range(len(board_parts)):
                    mask = hand_parts[hand_way, 0] + board_parts[board_way, 0]
                    key = hand_parts[hand_way, 1] + board_parts[board_way, 1]
                    best = max(best, strength_of(tables, mask, key))
            out[player, deal] = best
    return len(hands)
