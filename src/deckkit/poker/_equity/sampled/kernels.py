"""Numba's twins of the two slowest steps of sampling, which give the same results as NumPy.

Casting an index to an unsigned type spares Numba's test for a negative one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._numba.numba_tools import add_row, kernel
from deckkit._numba.random_kernels import lent
from deckkit.cards._notation import CODES
from deckkit.poker._equity.sampled.dealer import Ranker
from deckkit.poker._equity.setting import Parts, Places
from deckkit.poker._ranking.evaluator import NUMBA_HANDS_AT_ONCE, choices
from deckkit.poker._ranking.kernels import Tables, Width, strength_of, tables_for, width_of
from deckkit.randomness import RandomStream
from deckkit.shuffles._kernels import strike_out

if TYPE_CHECKING:
    from numpy.typing import NDArray


def draw_numbers(count: int, size: int, keep: int, random: RandomStream) -> Places:
    """For each of ``count`` deals, draw ``keep`` different numbers below ``size``."""
    with lent(random) as state:
        return strike_out(state, count, size, keep)


class NumbaRanker(Ranker):
    """A ranker that adds up and ranks in kernels."""

    @staticmethod
    def hands_at_once(workers: int) -> int:
        return NUMBA_HANDS_AT_ONCE

    def parts(self, places: Places, known: NDArray[np.uint8], use: int | None) -> Parts:
        # One table has every code and then every place, so that the kernel treats all cards alike.
        sums_by_code = self._evaluator.sums_by_code.view(np.int64)
        sums_by_place = np.concatenate([sums_by_code[:CODES], sums_by_code[self._live]])
        size = len(places) + len(known)
        deals = places.shape[1]
        all_places = np.empty((size, deals), np.uint8)
        np.add(places, CODES, out=all_places[: len(places)])
        all_places[len(places) :] = known

        ways = choices(size, size if use is None else use)
        parts = np.empty((len(ways), deals, 2), np.int64)
        _add_up_parts(sums_by_place, all_places, ways, width_of(ways.shape[1]), parts)
        return parts.view(np.uint64)

    def rank(
        self, held: Parts, picks: NDArray[np.int32] | None, shared: Parts, out: NDArray[np.int16]
    ) -> None:
        tables = tables_for(self._evaluator, self._ranked_size)
        _rank_best_parts(tables, held.view(np.int64), picks, shared.view(np.int64), out)


@kernel
def _add_up_parts(
    sums_by_place: NDArray[np.int64],
    places: Places,
    ways: NDArray[np.intp],
    width: Width,
    parts: NDArray[np.int64],
) -> None:
    """Fill ``parts`` with the sums of each way to pick from each deal's cards."""
    for way in range(len(ways)):
        for deal in range(places.shape[1]):
            sums = 0, 0
            for pick in range(len(width)):
                sums = add_row(sums, sums_by_place, places[np.uintp(ways[way, pick]), deal])
            parts[way, deal, 0], parts[way, deal, 1] = sums


@kernel
def _rank_best_parts(
    tables: Tables,
    held: NDArray[np.int64],
    picks: NDArray[np.int32] | None,
    shared: NDArray[np.int64],
    out: NDArray[np.int16],
) -> None:
    """Write one player's strength in each deal to ``out``, as ``Ranker.rank`` does."""
    rows_a_deal = 1 if held.shape[1] > 1 else 0  # A known hand has one row for all the deals.
    if len(held) == len(shared) == 1:  # Hold'em is quicker without the loops over ways.
        for deal in range(len(out)):
            hand_row = deal * rows_a_deal if picks is None else picks[deal]
            mask, key = add_row((shared[0, deal, 0], shared[0, deal, 1]), held[0], hand_row)
            out[deal] = strength_of(tables, mask, key)
        return
    for deal in range(len(out)):
        row = np.uintp(deal * rows_a_deal if picks is None else picks[deal])
        best = 0
        for hand_way in range(len(held)):
            hand_mask, hand_key = held[hand_way, row, 0], held[hand_way, row, 1]
            for board_way in range(len(shared)):
                mask = hand_mask + shared[board_way, deal, 0]
                key = hand_key + shared[board_way, deal, 1]
                best = max(best, strength_of(tables, mask, key))
        out[deal] = best
