"""The compiled twin of ``Judge``. Sampled hands are sound, so nothing is checked."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._jit import add_row, kernel
from deckkit.poker._evaluator import COMPILED_HANDS_AT_ONCE, choices
from deckkit.poker._judge import Judge, Parts, Places
from deckkit.poker._kernels import Tables, Width, strength_of, tables_for

if TYPE_CHECKING:
    from numpy.typing import NDArray


class CompiledJudge(Judge):
    @staticmethod
    def hands_at_once(workers: int) -> int:
        return COMPILED_HANDS_AT_ONCE

    def _parts(self, places: Places, known: NDArray[np.uint8], use: int | None) -> Parts:
        singles, size = self._evaluator.singles.view(np.int64), len(places) + len(known)
        cards = np.concatenate([self._spot.live, known])
        rows = np.empty((size, places.shape[1]), np.uint8)
        rows[: len(places)] = places
        rows[len(places) :] = np.arange(len(self._spot.live), len(cards))[:, None]
        picks = choices(size, size if use is None else use)
        sums = np.empty((len(picks), rows.shape[1], 2), np.int64)
        _add_up(singles[cards], rows, picks, (0,) * picks.shape[1], sums)
        return sums.view(np.uint64)

    def rank(self, held: Parts, shared: Parts, out: NDArray[np.int16]) -> None:
        tables = tables_for(self._evaluator, self._spot.size)
        _best(tables, held.view(np.int64), shared.view(np.int64), out)


@kernel
def _add_up(
    singles: NDArray[np.int64],
    places: Places,
    picks: NDArray[np.intp],
    width: Width,
    sums: NDArray[np.int64],
) -> None:
    for way in range(len(picks)):
        for deal in range(places.shape[1]):
            total = 0, 0
            for at in range(len(width)):
                total = add_row(total, singles, places[np.uintp(picks[way, at]), deal])
            sums[way, deal, 0], sums[way, deal, 1] = total


@kernel
def _best(
    tables: Tables, held: NDArray[np.int64], shared: NDArray[np.int64], out: NDArray[np.int16]
) -> None:
    stride = int(held.shape[1] > 1)
    if len(held) == len(shared) == 1:
        for deal in range(len(out)):
            mask, key = add_row((shared[0, deal, 0], shared[0, deal, 1]), held[0], deal * stride)
            out[deal] = strength_of(tables, mask, key)
        return
    for deal in range(len(out)):
        best, at = 0, np.uintp(deal * stride)
        for one in range(len(held)):
            own_mask, own_key = held[one, at, 0], held[one, at, 1]
            for other in range(len(shared)):
                mask, key = own_mask + shared[other, deal, 0], own_key + shared[other, deal, 1]
                best = max(best, strength_of(tables, mask, key))
        out[deal] = best
