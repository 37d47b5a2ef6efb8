"""The compiled twin of ``Evaluator``, whose tables it reads."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from deckkit._compiled.numba_tools import add_row, bit_count, kernel, step
from deckkit.poker._ranking import card_sums
from deckkit.poker._ranking.card_sums import (
    COUNT_FIELD,
    FLUSH_BIAS,
    FLUSH_BITS,
    HIGH_FIELD,
    JOKER_SHIFT,
    LANE_BITS,
    LOW_BITS,
    LOW_FIELD,
    RANKS,
    WILD_SHIFT,
)
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.lookup_tables import USUAL_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Bytes: TypeAlias = "NDArray[np.uint8]"
_Ints: TypeAlias = "NDArray[np.int64]"
_Strengths: TypeAlias = "NDArray[np.int16]"
_Picks: TypeAlias = "NDArray[np.intp]"
Width: TypeAlias = tuple[int, ...]
"""A number of cards, as a tuple's length: that is part of its type, so loops over it unroll."""

_LANE = 2**RANKS - 1


class Tables(NamedTuple):
    singles: _Ints
    natural: int
    low_starts: NDArray[np.uint32]
    high_places: NDArray[np.uint16]
    unsuited: _Strengths
    suited: _Strengths


@lru_cache(maxsize=32)
def tables_for(evaluator: Evaluator, size: int) -> Tables:
    index = card_sums.rank_index(max(size, USUAL_SIZE))
    return Tables(
        evaluator.singles.view(np.int64),
        int(evaluator.natural),
        index.low_starts.astype(np.uint32),  # Narrower, to stay in cache.
        index.high_places.astype(np.uint16),
        evaluator.unsuited_table(size),
        evaluator.suited,
    )


@step
def strength_of(tables: Tables, mask: int, key: int) -> int:
    """Only for a sound hand: any other may read beyond the tables."""
    index = tables.low_starts[key & LOW_FIELD] + tables.high_places[key >> LOW_BITS & HIGH_FIELD]
    best: int = tables.unsuited[index]
    if key + FLUSH_BIAS & FLUSH_BITS:
        mask &= tables.natural
        wilds = min(key >> WILD_SHIFT & COUNT_FIELD, HAND_SIZE) << RANKS
        for suit in range(4):
            best = max(best, tables.suited[wilds + (mask >> suit * LANE_BITS & _LANE)])
    return best


@step
def _sound_cards(mask: int, key: int) -> int:
    return bit_count(mask) + (key >> JOKER_SHIFT & COUNT_FIELD)


@step
def _add_up(singles: _Ints, cards: _Bytes, width: Width) -> tuple[int, int]:
    sums = 0, 0
    for at in range(len(width)):
        sums = add_row(sums, singles, cards[at])
    return sums


def rank(
    evaluator: Evaluator, hands: _Bytes, boards: _Bytes, use: int | None, out: _Strengths
) -> int:
    """Rank (deals, players, cards) on (deals, cards) into (players, deals).

    Return how many deals came before the first unsound one.
    """
    (_, players, held), shared = hands.shape, boards.shape[1]
    if use is not None:
        picks = choices(held, use), choices(shared, HAND_SIZE - use)
        return _rank_picks(tables_for(evaluator, HAND_SIZE), hands, boards, *picks, out)
    tables = tables_for(evaluator, held + shared)
    if players == 1 and not shared:
        return _rank_hands(tables, hands[:, 0], (0,) * held, out[0])
    return _rank_deals(tables, hands, boards, (0,) * held, (0,) * shared, out)


@kernel
def _rank_hands(tables: Tables, hands: _Bytes, held: Width, out: _Strengths) -> int:
    for at in range(len(out)):
        mask, key = _add_up(tables.singles, hands[at], held)
        if _sound_cards(mask, key) != len(held):
            return at
        out[at] = strength_of(tables, mask, key)
    return len(out)


@kernel
def _rank_deals(
    tables: Tables, hands: _Bytes, boards: _Bytes, held: Width, shared: Width, out: _Strengths
) -> int:
    for deal in range(len(hands)):
        board_mask, board_key = _add_up(tables.singles, boards[deal], shared)
        seen_mask, seen_key, seen = board_mask, board_key, len(shared)
        for player in range(len(out)):
            mask, key = _add_up(tables.singles, hands[deal, player], held)
            seen_mask, seen_key, seen = seen_mask + mask, seen_key + key, seen + len(held)
            if _sound_cards(seen_mask, seen_key) != seen:
                return deal
            out[player, deal] = strength_of(tables, mask + board_mask, key + board_key)
    return len(hands)


@step
def _add_picks(singles: _Ints, cards: _Bytes, picks: _Picks, sums: _Ints) -> tuple[int, int]:
    """Fill in the sums of each way to pick, and return those of all the cards."""
    for way in range(len(picks)):
        some = 0, 0
        for at in range(picks.shape[1]):
            some = add_row(some, singles, cards[np.uintp(picks[way, at])])
        sums[way, 0], sums[way, 1] = some
    every = 0, 0
    for at in range(len(cards)):
        every = add_row(every, singles, cards[at])
    return every


@kernel
def _rank_picks(
    tables: Tables, hands: _Bytes, boards: _Bytes, held: _Picks, shared: _Picks, out: _Strengths
) -> int:
    own, common = np.empty((len(held), 2), np.int64), np.empty((len(shared), 2), np.int64)
    for deal in range(len(hands)):
        seen_mask, seen_key = _add_picks(tables.singles, boards[deal], shared, common)
        seen = boards.shape[1]
        for player in range(len(out)):
            mask, key = _add_picks(tables.singles, hands[deal, player], held, own)
            seen_mask, seen_key, seen = seen_mask + mask, seen_key + key, seen + hands.shape[2]
            if _sound_cards(seen_mask, seen_key) != seen:
                return deal
            best = 0
            for one in range(len(own)):
                for other in range(len(common)):
                    mask, key = own[one, 0] + common[other, 0], own[one, 1] + common[other, 1]
                    best = max(best, strength_of(tables, mask, key))
            out[player, deal] = best
    return len(hands)
