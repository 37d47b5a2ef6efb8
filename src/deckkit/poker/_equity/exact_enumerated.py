"""Exact equity by listing every way to complete the board.

A holding is in many match-ups, so it is ranked only once on each board, into a table of holdings
by boards. Each match-up then compares its rows of that table, on the boards that take none of its
cards. The boards go a block at a time, which keeps the table small.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import packed_bits, pot_shares
from deckkit.poker._equity.live_evaluator import LiveEvaluator
from deckkit.poker._equity.packed_bits import WORD_BITS
from deckkit.poker._equity.question import Holdings, Question, to_place_bits
from deckkit.poker._equity.subsets import subsets
from deckkit.poker._ranking.evaluator import hands_at_once

if TYPE_CHECKING:
    from numpy.typing import NDArray

_USUAL_BOARDS_A_BLOCK = 2048
_FEWEST_LOOKUPS_A_BLOCK = 2**18
_LARGEST_TABLE = 2**23
_COMPARISONS_A_HAND = 16
"""Comparing this many strengths takes about the time and memory of ranking one hand."""
_SECONDS_TO_RANK = 25e-9
_SECONDS_TO_COMPARE = 0.6e-9


def seconds(question: Question, holdings: Sequence[Holdings], matchups: int) -> float:
    """Estimate how long :func:`figures` takes on one core."""
    boards = comb(len(question.live), question.cards_to_come)
    lookups = sum(min(len(own.weights), matchups) for own in holdings) * question.lookups
    comparisons = matchups * len(holdings) * len(question.evaluators)
    ranking_time = boards * lookups * _SECONDS_TO_RANK
    comparing_time = max(boards, WORD_BITS) * comparisons * _SECONDS_TO_COMPARE
    return ranking_time + comparing_time


def figures(
    question: Question,
    holdings: Sequence[Holdings],
    picks: NDArray[np.int32],
    detail: bool,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """Return shape (players, match-ups, figures), summed over the boards that each allows."""
    showdowns = _Showdowns(question, holdings, picks, detail, workers)
    boards = subsets(np.arange(len(question.live), dtype=np.uint8), question.cards_to_come)
    block_size = showdowns.boards_a_block()
    # After the flop there are too few boards to share out, so the threads share each step instead.
    step_workers = workers if len(boards) <= block_size else 1

    def figures_of_block(start: int, stop: int) -> NDArray[np.float64]:
        return showdowns.figures(boards[start:stop], step_workers)

    by_block = blocks.in_blocks(figures_of_block, len(boards), block_size, workers, progress)
    return reduce(np.add, by_block)


class _Showdowns:
    """Plays some match-ups on any block of boards."""

    def __init__(
        self,
        question: Question,
        holdings: Sequence[Holdings],
        picks: NDArray[np.int32],
        detail: bool,
        workers: int,
    ) -> None:
        self._question = question
        self._hand_order = question.evaluators[0].hand_order if detail else None
        self._hands_at_once = hands_at_once(workers)

        # Put all the players' holdings end to end, and give a row to each that is in a match-up.
        player_starts = np.cumsum([0, *(len(own.weights) for own in holdings[:-1])])
        joined_picks = picks + player_starts[:, None]
        is_used = np.bincount(joined_picks.reshape(-1)) > 0
        used = is_used.nonzero()[0]
        self._row_count = len(used)
        self._rows = (is_used.cumsum() - 1).take(joined_picks)
        """In shape (players, match-ups), the row of each player's holding."""

        cards = np.concatenate([own.cards for own in holdings])[used]
        self._place_bits = np.concatenate([own.place_bits for own in holdings])[used]
        self._parts = [evaluator.parts(cards, question.use) for evaluator in question.evaluators]

    def boards_a_block(self) -> int:
        """Return enough boards to be worth a call, but few enough for their table to be small."""
        enough = _FEWEST_LOOKUPS_A_BLOCK // self._row_count // self._question.lookups
        most = _LARGEST_TABLE // self._row_count
        return max(WORD_BITS, min(most, max(enough, _USUAL_BOARDS_A_BLOCK)))

    def figures(self, boards: NDArray[np.uint8], workers: int) -> NDArray[np.float64]:
        """Return every match-up's figures on some boards, given as rows of places."""
        tables, allowed = self._rank(boards, workers)

        def compare(start: int, stop: int) -> NDArray[np.float64]:
            rows = self._rows[:, start:stop]
            allowed_by_all = np.bitwise_and.reduce(allowed.take(rows, axis=0))
            return pot_shares.figures(
                [table.take(rows, axis=0) for table in tables],
                partial(packed_bits.count_allowed, allowed_by_all),
                packed_bits.count_bits(allowed_by_all),
                self._hand_order,
            )

        players, matchups = self._rows.shape
        comparisons_at_once = _COMPARISONS_A_HAND * self._hands_at_once
        step = max(1, comparisons_at_once // tables[0].shape[1] // players)
        return np.concatenate(list(blocks.in_blocks(compare, matchups, step, workers)), axis=1)

    def _rank(
        self, boards: NDArray[np.uint8], workers: int
    ) -> tuple[list[NDArray[np.int16]], NDArray[np.uint64]]:
        """Return each ranking's table of strengths, and the boards that each holding allows.

        The second is in packed bits, so rows are padded to whole words with boards that no holding
        allows.
        """
        question = self._question
        count = len(boards)
        shape = (self._row_count, packed_bits.padded_length(count))
        is_allowed = np.zeros(shape, np.bool_)
        tables = [np.zeros(shape, np.int16) for _ in question.evaluators]
        board_bits = to_place_bits(boards)
        board_parts = [
            LiveEvaluator(evaluator, question).board_parts(boards.T)[:, None]
            for evaluator in question.evaluators
        ]

        def rank_rows(start: int, stop: int) -> None:
            rows = slice(start, stop)
            np.equal(self._place_bits[rows, None] & board_bits, 0, out=is_allowed[rows, :count])
            for evaluator, held, shared, table in zip(
                question.evaluators, self._parts, board_parts, tables, strict=True
            ):
                table[rows, :count] = evaluator.best(
                    held[:, rows, None], shared, question.ranked_size
                )

        step = max(1, self._hands_at_once // count // question.lookups)
        blocks.run_blocks(rank_rows, self._row_count, step, workers)
        return tables, packed_bits.pack(is_allowed)
