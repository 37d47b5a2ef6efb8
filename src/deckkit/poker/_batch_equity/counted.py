"""Exact equity of known hands in hold'em and Omaha, by counting run-outs as ``draws`` does."""

from __future__ import annotations

from functools import partial
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._batch_equity import draws, pair_tables
from deckkit.poker._batch_equity.draws import FlushCases
from deckkit.poker._batch_equity.pair_tables import PAIR
from deckkit.poker._batch_equity.spots import Figures, Setting, Spots
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.board_patterns import FROM_BOARD
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._ranking.card_sums import SUITS
from deckkit.poker._ranking.evaluator import choices
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_CLASSES_AT_ONCE = 2**18
_FEWEST_ROWS_AT_ONCE = 64
_SECONDS_A_CALL = 400e-6
_SECONDS_A_CLASS = 6e-9
_NO_FLUSH = BOARD_SIZE + 1
"""More cards of a suit than a board can have."""


class Counted:
    """The method for spots in which every hand is known."""

    @staticmethod
    def applies(setting: Setting, cards_to_come: int) -> bool:
        return cards_to_come > 0 and pair_tables.applies(setting)

    def __init__(self, setting: Setting, cards_to_come: int) -> None:
        self._setting = setting
        self._classes = len(draws.patterns(cards_to_come).keys)
        self.rows_at_once = max(_FEWEST_ROWS_AT_ONCE, _CLASSES_AT_ONCE // (self._classes + 32))

    def seconds(self, rows: int) -> float:
        setting = self._setting
        pairs = len(setting.seats) * comb(setting.hand_size, PAIR) * len(setting.evaluators)
        return _SECONDS_A_CALL + (rows + 8) * self._classes * (pairs + 1) * _SECONDS_A_CLASS

    def figures(self, spots: Spots) -> Figures:
        setting = self._setting
        size = spots.cards_to_come
        hands = spots.hands.T  # In shape (cards, players, rows).
        # In shape (2, ways to pick them, players, rows), the pairs that each hand may play.
        pairs = hands[choices(setting.hand_size, PAIR).T]
        board_lanes = draws.lanes_of(spots.boards.T)
        hand_lanes = draws.lanes_of(hands)
        known_lanes = board_lanes | np.bitwise_or.reduce(hand_lanes, axis=1)
        live_lanes = draws.lanes_of(setting.pack[:, None]) & ~known_lanes
        live_by_rank = draws.counts_of(live_lanes).sum(axis=0, dtype=np.uint8)

        run_out_count = setting.run_out_count(size)
        strengths = self._unsuited_strengths(spots, pairs)
        count_ways = partial(draws.count_ways, draws.ways(size, live_by_rank), size)
        totals = pot_shares.figures(strengths, count_ways, run_out_count, None)

        if len(setting.evaluators[0].hand_order.suited):
            lacking = self._needed_on_board(hand_lanes) - np.bitwise_count(board_lanes)
            pair_lanes = draws.lanes_of(pairs)
            changes = np.zeros((len(totals), SUITS, *totals.shape[1:]))
            for cases in draws.flush_cases(size, lacking, live_lanes, live_by_rank):
                flushes = self._best_flushes(cases, pair_lanes, board_lanes)
                changes[:, cases.suits, cases.rows] += _change(size, cases, strengths, flushes)
            totals += changes.sum(axis=1)
        # Thirds that cancel may leave a rounding error outside the bounds.
        return np.clip(totals / run_out_count, 0, 1)

    def _unsuited_strengths(
        self, spots: Spots, pairs: NDArray[np.uint8]
    ) -> list[NDArray[np.int16]]:
        """Return each ranking's strengths without flushes, in shape (players, patterns, rows)."""
        known_pattern = draws.pattern_numbers(draws.keys_of(spots.boards.T))
        by_known_pattern = draws.joined(spots.cards_to_come, spots.boards.shape[1])
        board_starts = by_known_pattern.take(known_pattern, axis=1, mode="wrap")
        board_starts *= len(draws.patterns(PAIR).keys)
        pair_patterns = draws.pattern_numbers(draws.keys_of(pairs))

        by_ranking = []
        for evaluator in self._setting.evaluators:
            table = pair_tables.unsuited(evaluator, self._setting.use).reshape(-1)
            strengths = np.zeros((pairs.shape[2], *board_starts.shape), np.int16)
            for by_player in pair_patterns:
                for best, pair_pattern in zip(strengths, by_player, strict=True):
                    np.maximum(best, table.take(board_starts + pair_pattern, mode="wrap"), out=best)
            by_ranking.append(strengths)
        return by_ranking

    def _needed_on_board(self, hand_lanes: NDArray[np.uint16]) -> NDArray[np.integer]:
        """Return how many of a suit the board needs for anyone's flush, in shape (suits, rows)."""
        most_held: NDArray[np.int8] = np.bitwise_count(hand_lanes).max(axis=1).astype(np.int8)
        if self._setting.use is None:
            return HAND_SIZE - most_held
        return np.where(most_held >= PAIR, FROM_BOARD, _NO_FLUSH)

    def _best_flushes(
        self, cases: FlushCases, pair_lanes: NDArray[np.uint16], board_lanes: NDArray[np.uint16]
    ) -> NDArray[np.int16]:
        """Return each player's best flush, or 0, in shape (players, lanes drawn, cases)."""
        table = pair_tables.flushes(self._setting.evaluators[0], self._setting.use)
        whole_lanes = cases.draws.lanes | board_lanes[cases.suits, cases.rows]
        in_the_suit = np.moveaxis(pair_lanes, 0, -2)[..., cases.suits, cases.rows]
        starts = pair_tables.flush_starts().take(in_the_suit)
        best = table.take(starts[0, :, None] + whole_lanes, mode="wrap")
        for by_player in starts[1:]:
            np.maximum(best, table.take(by_player[:, None] + whole_lanes, mode="wrap"), out=best)
        return best


def _change(
    size: int, cases: FlushCases, unsuited: list[NDArray[np.int16]], flushes: NDArray[np.int16]
) -> Figures:
    """Return the cases' figures with flushes, less their figures without."""
    classes = cases.draws.whole_pattern.reshape(-1)
    strengths = [
        table.take(cases.rows, axis=2, mode="wrap").take(classes, axis=1) for table in unsuited
    ]
    count_ways = partial(draws.count_ways, cases.ways, size)
    # Flushes change who wins a board, but not how many boards there are.
    without = pot_shares.figures(strengths, count_ways, 0, None)
    high = strengths[0].reshape(len(flushes), *cases.draws.whole_pattern.shape, -1)
    np.maximum(high, flushes[:, :, None], out=high)
    return pot_shares.figures(strengths, count_ways, 0, None) - without
