"""Exact equity of known hands in hold'em and Omaha, by counting run-outs as ``patterns`` does.

The hands are first played on every pattern as if there were no flushes. Then the run-outs that
could give someone a flush are played with flushes and without, and the difference is added.
"""

from __future__ import annotations

from functools import cache, lru_cache, partial
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.exact import patterns
from deckkit.poker._equity.exact.patterns import FROM_BOARD, PAIR, FlushCases
from deckkit.poker._equity.pot_shares import PARTS_OF_A_POT, CountBoards, Figures
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._equity.setting import Setting, Spots
from deckkit.poker._ranking.card_sums import SUITS, rank_sets_of
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE, HandOrder

if TYPE_CHECKING:
    from numpy.typing import NDArray

_PATTERNS_AT_ONCE = 2**18
_FEWEST_ROWS_AT_ONCE = 64
_SECONDS_A_CALL = 400e-6
_SECONDS_A_PATTERN = 6e-9
_PREFLOP_HANDS_AT_ONCE = 32
_PREFLOP_SECONDS_A_HAND = 0.15e-3
_NO_FLUSH = BOARD_SIZE + 1
"""More cards of a suit than a board can have."""


def counter_for(setting: Setting, cards_to_come: int) -> Counted | None:
    """Return the method that counts run-outs of this size, if the game allows it."""
    if not cards_to_come or not patterns.suit_the_game(setting):
        return None
    return (_CountedPreflop if cards_to_come == BOARD_SIZE else Counted)(setting, cards_to_come)


class Counted:
    """The method for spots in which every hand is known. Strengths have the rows last."""

    def __init__(self, setting: Setting, cards_to_come: int) -> None:
        self._setting = setting
        self._cards_to_come = cards_to_come
        self._pattern_count = len(patterns.keys(cards_to_come))
        self.rows_at_once = max(
            _FEWEST_ROWS_AT_ONCE, _PATTERNS_AT_ONCE // (self._pattern_count + 32)
        )

    def seconds(self, rows: int) -> float:
        setting = self._setting
        pairs = setting.players * comb(setting.hand_size, PAIR) * len(setting.evaluators)
        return _SECONDS_A_CALL + (rows + 8) * self._pattern_count * (pairs + 1) * _SECONDS_A_PATTERN

    def figures(self, spots: Spots, detail: bool = False) -> Figures:
        setting, size = self._setting, self._cards_to_come
        high = setting.evaluators[0]
        hand_order = high.hand_order if detail else None
        hands = spots.hands.T  # In shape (cards, players, rows).
        # In shape (2, ways to pick them, players, rows), the pairs that each hand may play.
        pairs = hands[choices(setting.hand_size, PAIR).T]
        on_board, in_hands = rank_sets_of(spots.boards.T), rank_sets_of(hands)
        known = on_board | np.bitwise_or.reduce(in_hands, axis=1)
        live_by_suit = rank_sets_of(setting.live[:, None]) & ~known
        live_by_rank = patterns.rank_counts(live_by_suit).sum(axis=0, dtype=np.uint8)

        run_out_count = setting.run_out_count(size)
        unsuited = self._unsuited_strengths(spots, patterns.numbers(patterns.keys_of(pairs)))
        count_ways = self._way_counter(patterns.ways(size, live_by_rank))
        totals = pot_shares.figures(unsuited, count_ways, run_out_count, hand_order)

        if len(high.hand_order.suited):
            lacking = self._needed_on_board(in_hands) - np.bitwise_count(on_board)
            in_pairs = np.moveaxis(rank_sets_of(pairs), 0, -2)
            changes = np.zeros((len(totals), SUITS, *totals.shape[1:]))
            for cases in patterns.flush_cases(size, lacking, live_by_suit, live_by_rank):
                starts = patterns.flush_starts().take(in_pairs[..., cases.suits, cases.rows])
                starts += on_board[cases.suits, cases.rows]
                change = self._flush_change(cases, starts, unsuited, hand_order)
                changes[:, cases.suits, cases.rows] += change
            totals += changes.sum(axis=1)
        # Thirds that cancel leave a rounding error, which counting in whole parts removes.
        return np.abs(np.rint(totals * PARTS_OF_A_POT)) / (run_out_count * PARTS_OF_A_POT)

    def _needed_on_board(self, in_hands: NDArray[np.uint16]) -> NDArray[np.integer]:
        """Return how many of a suit the board needs for anyone's flush, in shape (suits, rows)."""
        most_held: NDArray[np.int8] = np.bitwise_count(in_hands).max(axis=1).astype(np.int8)
        if self._setting.use is None:
            return HAND_SIZE - most_held
        return np.where(most_held >= PAIR, FROM_BOARD, _NO_FLUSH)

    def _best_flushes(
        self, starts: NDArray[np.intp], drawn: NDArray[np.uint16]
    ) -> NDArray[np.int16]:
        """Return each hand's best flush with each rank set that is drawn, or 0.

        A drawn rank that is already on the board gives a strength that counts in no way.
        """
        table = patterns.flush_strengths(self._setting.evaluators[0], self._setting.use)
        best: NDArray[np.int16] = table.take(starts[0] | drawn, mode="wrap")
        for by_player in starts[1:]:
            np.maximum(best, table.take(by_player | drawn, mode="wrap"), out=best)
        return best

    def _unsuited_strengths(
        self, spots: Spots, pair_patterns: NDArray[np.intp]
    ) -> list[NDArray[np.int16]]:
        """Return each ranking's strengths without flushes, in shape (players, patterns, rows)."""
        by_known_pattern = patterns.joined(self._cards_to_come, spots.boards.shape[1])
        known_pattern = patterns.numbers(patterns.keys_of(spots.boards.T))
        board_starts = by_known_pattern.take(known_pattern, axis=1, mode="wrap")
        board_starts *= len(patterns.keys(PAIR))

        by_ranking = []
        for evaluator in self._setting.evaluators:
            table = patterns.unsuited_strengths(evaluator, self._setting.use).reshape(-1)
            strengths = np.zeros((self._setting.players, *board_starts.shape), np.int16)
            for by_player in pair_patterns:
                for best, pair_pattern in zip(strengths, by_player, strict=True):
                    np.maximum(best, table.take(board_starts + pair_pattern, mode="wrap"), out=best)
            by_ranking.append(strengths)
        return by_ranking

    def _way_counter(self, ways: NDArray[np.unsignedinteger]) -> CountBoards:
        return partial(patterns.count_ways, ways, self._cards_to_come)

    def _flush_change(
        self,
        cases: FlushCases,
        starts: NDArray[np.intp],
        unsuited: list[NDArray[np.int16]],
        hand_order: HandOrder | None,
    ) -> Figures:
        """Return the cases' figures with flushes, less their figures without.

        ``starts`` has each pair's entry in the table of flushes before any card is drawn, in shape
        (ways to pick a pair, players, cases).
        """
        classes = cases.draws.whole_pattern
        strengths = [
            table.take(cases.rows, axis=2, mode="wrap").take(classes.reshape(-1), axis=1)
            for table in unsuited
        ]
        count_ways = self._way_counter(cases.ways())
        # Flushes change who wins a board, but not how many boards there are.
        without = pot_shares.figures(strengths, count_ways, 0, hand_order)
        flushes = self._best_flushes(starts[:, :, None], cases.draws.rank_sets)
        high = strengths[0].reshape(len(flushes), *classes.shape, -1)
        np.maximum(high, flushes[:, :, None], out=high)
        return pot_shares.figures(strengths, count_ways, 0, hand_order) - without


class _CountedPreflop(Counted):
    """The same, with the rows before the patterns in each array of strengths.

    A whole board has thousands of patterns, so a block has few rows, and NumPy is up to twice as
    quick with the longer axis last.
    """

    def __init__(self, setting: Setting, cards_to_come: int) -> None:
        super().__init__(setting, cards_to_come)
        self.rows_at_once = _PREFLOP_HANDS_AT_ONCE // setting.players

    def seconds(self, rows: int) -> float:
        setting = self._setting
        hands = rows * setting.players * len(setting.evaluators)
        return hands * _PREFLOP_SECONDS_A_HAND * setting.hand_size / PAIR

    def _unsuited_strengths(
        self, spots: Spots, pair_patterns: NDArray[np.intp]
    ) -> list[NDArray[np.int16]]:
        return [
            _strengths_by_pair(evaluator, self._setting.use).take(pair_patterns, axis=0).max(axis=0)
            for evaluator in self._setting.evaluators
        ]

    def _way_counter(self, ways: NDArray[np.unsignedinteger]) -> CountBoards:
        by_row = np.ascontiguousarray(ways.T, np.float64)
        return lambda marked: np.einsum("prb,rb->pr", marked, by_row)

    def _flush_change(
        self,
        cases: FlushCases,
        starts: NDArray[np.intp],
        unsuited: list[NDArray[np.int16]],
        hand_order: HandOrder | None,
    ) -> Figures:
        rank_sets, is_real, classes = _padded_draws(cases.draws.in_suit)
        # Strengths have the shape (players, 2, cases, other patterns, rank sets). The axis of two
        # is for with flushes and without, so that one call plays both.
        rows_twice = np.array([cases.rows, cases.rows])
        strengths = [
            table.take(classes, axis=2, mode="wrap").take(rows_twice, axis=1) for table in unsuited
        ]
        with_flushes = strengths[0][:, 0]
        flushes = self._best_flushes(starts[..., None], rank_sets)
        np.maximum(with_flushes, flushes[:, :, None], out=with_flushes)
        is_possible = ((rank_sets & ~cases.live_in_suit[:, None]) == 0) & is_real
        possible = pot_shares.pack(is_possible)[:, None]

        def change_in_boards(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
            counts = pot_shares.count_allowed(possible, marked)
            gained = (counts[:, 0] - counts[:, 1]) * cases.other_ways.T
            change: NDArray[np.float64] = gained.sum(axis=-1)
            return change

        return pot_shares.figures(strengths, change_in_boards, 0, hand_order)


@lru_cache(maxsize=16)
def _strengths_by_pair(evaluator: Evaluator, use: int | None) -> NDArray[np.int16]:
    return np.ascontiguousarray(patterns.unsuited_strengths(evaluator, use).T)


@cache
def _padded_draws(in_suit: int) -> tuple[NDArray[np.uint16], NDArray[np.bool_], NDArray[np.intp]]:
    """Repeat some rank sets of whole boards, so that they fill whole words of packed bits.

    Return them, which of them are not repeats, and their patterns as (other patterns, rank sets).
    """
    draws = patterns.suited_draws(BOARD_SIZE, in_suit)
    count = len(draws.rank_sets)
    padded = np.arange(pot_shares.padded_length(count))
    classes = np.ascontiguousarray(draws.whole_pattern[padded % count].T)
    return draws.rank_sets[padded % count, 0], padded < count, classes
