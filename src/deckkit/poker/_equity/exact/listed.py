"""Exact equity by listing every run-out, and ranking each hand on it. This suits any game."""

from __future__ import annotations

from functools import cached_property, partial, reduce
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.pot_shares import EQUITY, WORD_BITS, Figures
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._equity.setting import Parts, Places, Setting, Spots, subsets, to_place_bits
from deckkit.poker._ranking.evaluator import SECONDS_A_HAND, hands_at_once

if TYPE_CHECKING:
    from numpy.typing import NDArray


def _board_parts(setting: Setting, spots: Spots, run_outs: Places) -> list[Parts]:
    """Complete each row's board in some ways, into parts of shape (ways, rows, run-outs, 2).

    ``run_outs`` are indices among the live cards that a row leaves.
    """
    boards = np.empty((spots.rows, run_outs.shape[1], BOARD_SIZE), np.uint8)
    for column, known in enumerate(spots.boards.T):
        boards[:, :, column] = known[:, None]
    if len(run_outs):
        is_left = np.ones((spots.rows, len(setting.live)), np.bool_)
        is_left[np.arange(spots.rows), setting.places_taken(spots)] = False
        left = np.tile(setting.live, spots.rows)[is_left.reshape(-1)].reshape(spots.rows, -1)
        for column, picked in enumerate(run_outs, start=spots.boards.shape[1]):
            boards[:, :, column] = left.take(picked, axis=1, mode="wrap")
    return setting.board_parts(boards)


def _strengths(setting: Setting, held: list[Parts], shared: list[Parts]) -> list[NDArray[np.int16]]:
    """Rank hands on boards, under each ranking."""
    return [
        evaluator.best(hand_parts, board_parts, setting.question.ranked_size)
        for evaluator, hand_parts, board_parts in zip(setting.evaluators, held, shared, strict=True)
    ]


class Listed:
    """The method for rows of a batch in which every hand is known."""

    _LOOKUPS_AT_ONCE = 2**16
    _MOST_LOOKUPS_A_ROW = 2**22
    _SECONDS_A_CALL = 100e-6
    _SECONDS_A_BOARD = 20e-9

    def __init__(self, setting: Setting, cards_to_come: int) -> None:
        self._setting = setting
        self._cards_to_come = cards_to_come
        self._boards = setting.run_out_count(cards_to_come)
        self._lookups = self._boards * setting.players * setting.question.lookups
        self.rows_at_once = max(1, self._LOOKUPS_AT_ONCE // self._lookups)
        self.fits_in_memory = self._lookups <= self._MOST_LOOKUPS_A_ROW

    def seconds(self, rows: int) -> float:
        seconds_a_row = self._boards * self._SECONDS_A_BOARD + self._lookups * SECONDS_A_HAND
        return self._SECONDS_A_CALL + rows * seconds_a_row

    @cached_property
    def _run_outs(self) -> Places:
        return subsets(self._setting.cards_left(self._cards_to_come), self._cards_to_come)

    def figures(self, spots: Spots) -> Figures:
        setting = self._setting
        held = setting.hand_parts(spots.hands.swapaxes(0, 1)[:, :, None])
        shared = [parts[:, None] for parts in _board_parts(setting, spots, self._run_outs)]
        strengths = _strengths(setting, held, shared)
        return pot_shares.figures(strengths, pot_shares.count, self._boards, None) / self._boards


class ListedMatchups:
    """Plays the match-ups of one spot.

    A holding is in many match-ups, so it is ranked only once on each board, into a table of
    holdings by boards. Each match-up then compares its rows of that table, on the boards that take
    none of its cards. The boards go a block at a time, which keeps the table small.
    """

    _USUAL_BOARDS_A_BLOCK = 2048
    _FEWEST_LOOKUPS_A_BLOCK = 2**18
    _LARGEST_TABLE = 2**23
    _COMPARISONS_A_HAND = 16
    """Comparing this many strengths takes about the time and memory of ranking one hand."""
    _SECONDS_TO_RANK = 25e-9
    _SECONDS_TO_COMPARE = 0.6e-9

    @classmethod
    def seconds(cls, setting: Setting, matchups: int) -> float:
        """Estimate how long this many match-ups take on one core."""
        boards = comb(len(setting.live), setting.spot.cards_to_come)
        holdings = sum(min(len(own.weights), matchups) for own in setting.holdings.values())
        comparisons = matchups * setting.players * len(setting.evaluators)
        ranking_time = boards * holdings * setting.question.lookups * cls._SECONDS_TO_RANK
        return ranking_time + max(boards, WORD_BITS) * comparisons * cls._SECONDS_TO_COMPARE

    def __init__(
        self, setting: Setting, picks: NDArray[np.int32], detail: bool, workers: int
    ) -> None:
        self._setting = setting
        self._hand_order = setting.evaluators[0].hand_order if detail else None
        self._workers = workers

        # Put all the players' holdings end to end, and give a row to each that is in a match-up.
        holdings = list(setting.holdings.values())
        player_starts = np.cumsum([0, *(len(own.weights) for own in holdings[:-1])])
        joined_picks = picks + player_starts[:, None]
        is_used = np.bincount(joined_picks.reshape(-1)) > 0
        used = is_used.nonzero()[0]
        self._row_count = len(used)
        self._rows = (is_used.cumsum() - 1).take(joined_picks)
        """In shape (players, match-ups), the row of each player's holding."""
        self._place_bits = np.concatenate([own.place_bits for own in holdings])[used]
        self._parts = setting.hand_parts(np.concatenate([own.cards for own in holdings])[used])

    def figures(self, progress: Progress | None) -> Figures:
        run_outs = subsets(len(self._setting.live), self._setting.spot.cards_to_come)
        count = run_outs.shape[1]
        # A block has enough boards to be worth a call, but few enough for its table to be small.
        enough = self._FEWEST_LOOKUPS_A_BLOCK // self._row_count // self._setting.question.lookups
        most = self._LARGEST_TABLE // self._row_count
        block_size = max(WORD_BITS, min(most, max(enough, self._USUAL_BOARDS_A_BLOCK)))
        # After the flop there are too few boards to share out, so threads share each step instead.
        step_workers = self._workers if count <= block_size else 1

        def total_block(start: int, stop: int) -> Figures:
            return self._totals(run_outs[:, start:stop], step_workers)

        by_block = blocks.in_blocks(total_block, count, block_size, self._workers, progress)
        totals: Figures = reduce(np.add, by_block)
        totals /= totals[:, :, EQUITY].sum(axis=0)[:, None]  # Each board hands out one whole pot.
        return totals

    def _totals(self, run_outs: Places, workers: int) -> Figures:
        """Return every match-up's figures, summed over those of some run-outs that it allows."""
        tables, allowed = self._rank(run_outs, workers)

        def compare(start: int, stop: int) -> Figures:
            rows = self._rows[:, start:stop]
            allowed_by_all = np.bitwise_and.reduce(allowed.take(rows, axis=0))
            return pot_shares.figures(
                [table.take(rows, axis=0) for table in tables],
                partial(pot_shares.count_allowed, allowed_by_all),
                pot_shares.count_bits(allowed_by_all),
                self._hand_order,
            )

        players, matchups = self._rows.shape
        comparisons_at_once = self._COMPARISONS_A_HAND * hands_at_once(self._workers)
        step = max(1, comparisons_at_once // tables[0].shape[1] // players)
        return np.concatenate(list(blocks.in_blocks(compare, matchups, step, workers)), axis=1)

    def _rank(
        self, run_outs: Places, workers: int
    ) -> tuple[list[NDArray[np.int16]], NDArray[np.uint64]]:
        """Return each ranking's table of strengths, and the run-outs that each holding allows.

        The second is in packed bits, so rows are padded to whole words with run-outs that no
        holding allows.
        """
        setting = self._setting
        count = run_outs.shape[1]
        shape = (self._row_count, pot_shares.padded_length(count))
        is_allowed = np.zeros(shape, np.bool_)
        tables = [np.zeros(shape, np.int16) for _ in setting.evaluators]
        taken = to_place_bits(run_outs)
        shared = _board_parts(setting, setting.spot, run_outs)

        def rank_rows(start: int, stop: int) -> None:
            rows = slice(start, stop)
            np.equal(self._place_bits[rows, None] & taken, 0, out=is_allowed[rows, :count])
            held = [parts[:, rows, None] for parts in self._parts]
            for table, strengths in zip(tables, _strengths(setting, held, shared), strict=True):
                table[rows, :count] = strengths

        step = max(1, hands_at_once(self._workers) // count // setting.question.lookups)
        blocks.run_blocks(rank_rows, self._row_count, step, workers)
        return tables, pot_shares.pack(is_allowed)
