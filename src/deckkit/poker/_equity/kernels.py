"""The compiled twins of the dealer, the evaluator and the tally in ``sampling.py``."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._compiled.numba_tools import add_row, kernel
from deckkit._compiled.random_kernels import lent
from deckkit.poker._equity.live_evaluator import LiveEvaluator, Parts, Picked, Places
from deckkit.poker._equity.range_dealer import Picks, RangeDealer
from deckkit.poker._ranking.evaluator import COMPILED_HANDS_AT_ONCE, choices
from deckkit.poker._ranking.kernels import Tables, Width, strength_of, tables_for
from deckkit.randomness import RandomStream
from deckkit.shuffles._kernels import step_over, strike_out

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TILE = 1024


class CompiledDealer(RangeDealer):
    def __init__(self, dealer: RangeDealer) -> None:
        vars(self).update(vars(dealer))

    def _attempt(self, count: int, random: RandomStream) -> list[NDArray[np.intp]]:
        if len(self._groups) == 1:
            return super()._attempt(count, random)
        rows, taken = np.empty((len(self._groups), count), np.intp), np.zeros(count, np.uint64)
        for index, group in enumerate(self._groups):
            count = _admit(group.places, group.draw(count, random), taken, rows[: index + 1])
        return list(rows[:, :count])

    def _strike_out(self, count: int, size: int, keep: int, random: RandomStream) -> Places:
        with lent(random) as state:
            return strike_out(state, count, size, keep)

    def _step_over(self, picks: Picks, rest: Places) -> None:
        taken = np.empty((2 * len(picks), rest.shape[1]), np.uint8)
        for at, (player, chosen) in enumerate(picks.items()):
            _split_places(self._places[player], chosen, taken[2 * at], taken[2 * at + 1])
        _step_over_all(taken, rest)


@kernel
def _admit(
    places: NDArray[np.uint64],
    drawn: NDArray[np.intp],
    taken: NDArray[np.uint64],
    rows: NDArray[np.intp],
) -> int:
    """Put one more group's draws in the last row, and close up the attempts without a clash."""
    kept = 0
    for at in range(len(drawn)):
        before, own, to = taken[at], places[np.uintp(drawn[at])], np.uintp(kept)
        for group in range(len(rows) - 1):
            rows[group, to] = rows[group, at]
        rows[-1, to], taken[to] = drawn[at], before | own
        kept += before & own == 0
    return kept


@kernel
def _split_places(
    table: NDArray[np.uint16], picks: NDArray[np.int32], first: Places, second: Places
) -> None:
    for deal in range(len(picks)):
        both = table[np.uint32(picks[deal])]
        first[deal], second[deal] = both & 0xFF, both >> 8


@kernel
def _step_over_all(taken: Places, rest: Places) -> None:
    for start in range(0, rest.shape[1], _TILE):
        some = slice(start, start + _TILE)
        for card in range(len(taken)):
            for other in range(card + 1, len(taken)):
                earlier, later = taken[card, some], taken[other, some]
                for deal in range(len(later)):
                    later[deal] -= later[deal] > earlier[deal]
        for card in range(len(taken) - 1, -1, -1):
            for other in range(len(rest)):
                step_over(taken[card, some], rest[other, some])


class CompiledJudge(LiveEvaluator):
    @staticmethod
    def hands_at_once(workers: int) -> int:
        return COMPILED_HANDS_AT_ONCE

    def _parts(self, places: Places, known: NDArray[np.uint8], use: int | None) -> Parts:
        singles, size = self._evaluator.singles.view(np.int64), len(places) + len(known)
        cards = np.concatenate([self._question.live, known])
        rows = np.empty((size, places.shape[1]), np.uint8)
        rows[: len(places)] = places
        rows[len(places) :] = np.arange(len(self._question.live), len(cards))[:, None]
        picks = choices(size, size if use is None else use)
        sums = np.empty((len(picks), rows.shape[1], 2), np.int64)
        _add_up(singles[cards], rows, picks, (0,) * picks.shape[1], sums)
        return sums.view(np.uint64)

    def rank(self, held: Parts, picks: Picked, shared: Parts, out: NDArray[np.int16]) -> None:
        tables = tables_for(self._evaluator, self._question.size)
        _best(tables, held.view(np.int64), picks, shared.view(np.int64), out)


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
    tables: Tables,
    held: NDArray[np.int64],
    picks: Picked,
    shared: NDArray[np.int64],
    out: NDArray[np.int16],
) -> None:
    stride = int(held.shape[1] > 1)
    if len(held) == len(shared) == 1:
        for deal in range(len(out)):
            at = deal * stride if picks is None else picks[deal]
            mask, key = add_row((shared[0, deal, 0], shared[0, deal, 1]), held[0], at)
            out[deal] = strength_of(tables, mask, key)
        return
    for deal in range(len(out)):
        best, row = 0, np.uintp(deal * stride if picks is None else picks[deal])
        for one in range(len(held)):
            own_mask, own_key = held[one, row, 0], held[one, row, 1]
            for other in range(len(shared)):
                mask, key = own_mask + shared[other, deal, 0], own_key + shared[other, deal, 1]
                best = max(best, strength_of(tables, mask, key))
        out[deal] = best
