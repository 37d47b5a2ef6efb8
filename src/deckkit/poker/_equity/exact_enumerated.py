"""Exact equity by listing the boards, and ranking each holding once on each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import pot_shares
from deckkit.poker._equity.live_evaluator import LiveEvaluator
from deckkit.poker._equity.packed_bits import WORD, bits, count, padded, words
from deckkit.poker._equity.question import Holdings, Question, place_bits
from deckkit.poker._equity.subsets import subsets
from deckkit.poker._ranking.evaluator import hands_at_once

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BOARDS_AT_ONCE, _HANDS_A_BLOCK, _MOST_CELLS = 2048, 2**18, 2**23
_COMPARISONS_A_HAND = 16
"""Comparing this many strengths takes about the time and memory of ranking one hand."""
_SECONDS_TO_RANK, _SECONDS_TO_COMPARE = 25e-9, 0.6e-9


def seconds(question: Question, holdings: Sequence[Holdings], matchups: int) -> float:
    ranked = sum(min(len(own.weights), matchups) for own in holdings) * question.lookups
    compared = matchups * len(holdings) * len(question.evaluators)
    boards = comb(len(question.live), question.missing)
    return boards * ranked * _SECONDS_TO_RANK + max(boards, WORD) * compared * _SECONDS_TO_COMPARE


def figures(
    question: Question,
    holdings: Sequence[Holdings],
    picks: NDArray[np.int32],
    detail: bool,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """Return shape (players, match-ups, figures), summed over the boards that each allows."""
    starts = np.cumsum([0, *(len(own.weights) for own in holdings[:-1])])
    rows = picks + starts[:, None]
    is_used = np.bincount(rows.reshape(-1)) > 0
    used, rows = is_used.nonzero()[0], (is_used.cumsum() - 1).take(rows)
    cards = np.concatenate([own.cards for own in holdings])[used]
    places = np.concatenate([own.places for own in holdings])[used]
    held = [evaluator.parts(cards, question.use) for evaluator in question.evaluators]
    every_board = subsets(np.arange(len(question.live), dtype=np.uint8), question.missing)
    hand_order = question.evaluators[0].hand_order if detail else None
    at_once = hands_at_once(workers)
    block = min(
        _MOST_CELLS // len(used),
        max(_BOARDS_AT_ONCE, _HANDS_A_BLOCK // len(used) // question.lookups),
    )
    block = max(block, WORD)
    # After the flop there are too few boards to share out, so the threads share each step instead.
    inner = workers if len(every_board) <= block else 1

    def some_boards(start: int, stop: int) -> NDArray[np.float64]:
        drawn, size = every_board[start:stop], stop - start
        # Rows are padded to whole words with boards that no one is allowed.
        shape, board_places = (len(used), padded(size)), place_bits(drawn)
        is_allowed = np.zeros(shape, np.bool_)
        strengths = [np.zeros(shape, np.int16) for _ in question.evaluators]
        shared = [
            LiveEvaluator(evaluator, question).board_parts(drawn.T)[:, None]
            for evaluator in question.evaluators
        ]

        def rank(first: int, last: int) -> None:
            some = slice(first, last)
            np.equal(places[some, None] & board_places, 0, out=is_allowed[some, :size])
            for evaluator, own, common, table in zip(
                question.evaluators, held, shared, strengths, strict=True
            ):
                table[some, :size] = evaluator.best(own[:, some, None], common, question.size)

        def compare(first: int, last: int) -> NDArray[np.float64]:
            chosen = rows[:, first:last]
            in_play = np.bitwise_and.reduce(allowed.take(chosen, axis=0))
            tables = [table.take(chosen, axis=0) for table in strengths]
            return pot_shares.figures(tables, partial(count, in_play), bits(in_play), hand_order)

        blocks.run_blocks(rank, len(used), max(1, at_once // size // question.lookups), inner)
        allowed = words(is_allowed)
        step = max(1, _COMPARISONS_A_HAND * at_once // shape[1] // len(rows))
        return np.concatenate([*blocks.in_blocks(compare, picks.shape[1], step, inner)], axis=1)

    parts = blocks.in_blocks(some_boards, len(every_board), block, workers, progress)
    return reduce(np.add, parts)
