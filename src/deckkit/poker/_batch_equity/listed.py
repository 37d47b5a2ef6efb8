"""Exact equity of known hands, by ranking them on every run-out. It suits any game."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._batch_equity.spots import Figures, Setting, Spots
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._equity.subsets import subsets
from deckkit.poker._ranking.evaluator import SECONDS_A_HAND

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LOOKUPS_AT_ONCE = 2**16
_MOST_LOOKUPS_A_ROW = 2**22
_SECONDS_A_CALL = 100e-6
_SECONDS_A_BOARD = 20e-9


class Listed:
    """The method for spots in which every hand is known."""

    @staticmethod
    def applies(setting: Setting, cards_to_come: int) -> bool:
        """Whether one row's run-outs are few enough to be held at once."""
        return _lookups_a_row(setting, cards_to_come) <= _MOST_LOOKUPS_A_ROW

    def __init__(self, setting: Setting, cards_to_come: int) -> None:
        self._setting = setting
        self._cards_to_come = cards_to_come
        self.rows_at_once = max(1, _LOOKUPS_AT_ONCE // _lookups_a_row(setting, cards_to_come))

    def seconds(self, rows: int) -> float:
        boards = self._setting.run_out_count(self._cards_to_come)
        lookups = _lookups_a_row(self._setting, self._cards_to_come)
        return _SECONDS_A_CALL + rows * (boards * _SECONDS_A_BOARD + lookups * SECONDS_A_HAND)

    @cached_property
    def _run_outs(self) -> NDArray[np.intp]:
        """In shape (cards, run-outs), the places among a row's live cards."""
        live_count = self._setting.live_count(self._cards_to_come, len(self._setting.seats))
        places = subsets(np.arange(live_count, dtype=np.uint8), self._cards_to_come)
        return np.ascontiguousarray(places.T, np.intp)

    def figures(self, spots: Spots) -> Figures:
        setting = self._setting
        run_out_count = self._run_outs.shape[1]
        boards = np.empty((spots.rows, run_out_count, BOARD_SIZE), np.uint8)
        for place, known in enumerate(spots.boards.T):
            boards[:, :, place] = known[:, None]
        if self._cards_to_come:
            live = setting.live_cards(spots)
            for place, picked in enumerate(self._run_outs, start=spots.boards.shape[1]):
                boards[:, :, place] = live.take(picked, axis=1, mode="wrap")

        held = setting.hand_parts(spots.hands.swapaxes(0, 1)[:, :, None])
        shared = setting.board_parts(boards.reshape(-1, BOARD_SIZE))
        strengths = [
            evaluator.best(
                hand_parts,
                board_parts.reshape(-1, 1, spots.rows, run_out_count, 2),
                setting.ranked_size,
            )
            for evaluator, hand_parts, board_parts in zip(
                setting.evaluators, held, shared, strict=True
            )
        ]
        totals = pot_shares.figures(strengths, _count_run_outs, run_out_count, None)
        chances: Figures = totals / run_out_count
        return chances


def _lookups_a_row(setting: Setting, cards_to_come: int) -> int:
    return setting.run_out_count(cards_to_come) * len(setting.seats) * setting.lookups


def _count_run_outs(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
    counts: NDArray[np.uint32] = np.add.reduce(marked.view(np.uint8), axis=-1, dtype=np.uint32)
    return counts.astype(np.float64)
