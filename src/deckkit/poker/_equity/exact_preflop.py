"""Exact equity before the flop, by counting boards instead of listing them.

Two hands leave 1,712,304 boards, but most of those differ only in ways that change nothing. So a
match-up is played in two passes, over the groups of boards in ``board_patterns``:

1. As if there were no flushes. Only a board's ranks matter then, and there are 6,175 patterns of
   them. Each is played once, and counts as often as the live cards can deal it.
2. A correction for flushes. A flush needs three board cards of its suit, which only one suit can
   have, so each suit is corrected by itself and no board is corrected twice. The boards that could
   give someone a flush are played with flushes and without, and the difference is added.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit.poker._equity import board_patterns, packed_bits, pot_shares
from deckkit.poker._equity.board_patterns import FROM_BOARD, RANK_KEYS, FlushBoards
from deckkit.poker._equity.question import BOARD_SIZE, Holdings, Question
from deckkit.poker._ranking import lookup_tables
from deckkit.poker._ranking.card_sums import NATURAL_CARDS, RANKS, SUITS
from deckkit.poker._ranking.evaluator import Evaluator, choices
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FROM_HAND = HAND_SIZE - FROM_BOARD
_SECONDS_A_PLAYER = 0.15e-3
_HANDS_AT_ONCE = 32
_HAND_PATTERNS_KEPT = 4096
OMAHA_SLOWDOWN = 15
"""About how many times longer than :func:`seconds` says a long job takes with ``use=2``."""


def applies(question: Question) -> bool:
    """Whether the whole board is to come, and a flush takes three of it and never does harm."""
    for evaluator in question.evaluators:
        if evaluator.is_wild or evaluator.hand_order.avoids_flushes:
            return False
    most_from_hand = question.hand_size if question.use is None else question.use
    return question.cards_to_come == BOARD_SIZE and most_from_hand == _FROM_HAND


def seconds(question: Question, holdings: Sequence[Holdings], matchups: int) -> float:
    """Estimate how long :func:`figures` takes on one core."""
    return matchups * len(holdings) * len(question.evaluators) * _SECONDS_A_PLAYER


def figures(
    question: Question,
    holdings: Sequence[Holdings],
    picks: NDArray[np.int32],
    detail: bool,
    workers: int,
    progress: Progress | None,
) -> NDArray[np.float64]:
    """Return shape (players, match-ups, figures), summed over the boards that each allows."""
    counter = _BoardCounter(question, detail)

    def figures_of_block(start: int, stop: int) -> NDArray[np.float64]:
        by_player = zip(holdings, picks[:, start:stop], strict=True)
        return counter.figures(np.array([own.cards[rows] for own, rows in by_player], np.intp))

    block_size = _HANDS_AT_ONCE // len(holdings)
    by_block = blocks.in_blocks(figures_of_block, picks.shape[1], block_size, workers, progress)
    return np.concatenate(list(by_block), axis=1)


class _BoardCounter:
    """Plays match-ups of one question on every board."""

    def __init__(self, question: Question, detail: bool) -> None:
        high_order = question.evaluators[0].hand_order
        self._question = question
        self._hand_order = high_order if detail else None
        self._boards = board_patterns.whole_boards()
        self._flush_boards = board_patterns.flush_boards() if len(high_order.suited) else []
        self._suited_table = lookup_tables.suited_table(high_order)
        self._unsuited_strengths = lru_cache(_HAND_PATTERNS_KEPT)(self._rank_on_every_pattern)

    def figures(self, hands: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return the figures of hands in shape (players, match-ups, cards)."""
        live_by_suit = self._live_by_suit(hands)
        live_by_rank = live_by_suit.sum(axis=1)
        tables, table_rows = self._unsuited_tables(hands)

        # The first pass. The axes of the einsum are players, match-ups and board patterns.
        ways = self._boards.ways(live_by_rank)
        totals = pot_shares.figures(
            [table.take(table_rows, axis=0) for table in tables],
            lambda marked: np.einsum("pmb,mb->pm", marked, ways),
            ways.sum(axis=1),
            self._hand_order,
        )

        # The second pass, for each match-up and suit in which someone holds enough for a flush.
        suit_bits = _rank_bits_by_suit(hands)
        most_held = np.count_nonzero(suit_bits, axis=-1).max(axis=0)
        for boards in self._flush_boards:
            needed = HAND_SIZE - boards.in_suit if self._question.use is None else _FROM_HAND
            matchups, suits = (most_held >= needed).nonzero()
            if not len(matchups):
                continue
            changes = self._flush_changes(
                boards,
                tables,
                table_rows[:, matchups],
                suit_bits[:, matchups, suits],
                live_by_suit[matchups, suits],
                live_by_rank[matchups],
            )
            # A match-up may come once for each suit, which a plain += would add only once.
            np.add.at(totals.swapaxes(0, 1), matchups, changes.swapaxes(0, 1))
        return np.maximum(totals, 0)  # Thirds that cancel may leave a rounding error below zero.

    def _live_by_suit(self, hands: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return 1 for each card that is left for the board, in shape (match-ups, suits, ranks)."""
        matchups = hands.shape[1]
        is_live = np.zeros((matchups, NATURAL_CARDS), np.intp)
        is_live[:, self._question.live] = 1
        is_live[np.arange(matchups)[:, None], hands] = 0
        return is_live.reshape(matchups, RANKS, SUITS).swapaxes(1, 2)

    def _unsuited_tables(
        self, hands: NDArray[np.intp]
    ) -> tuple[list[NDArray[np.int16]], NDArray[np.intp]]:
        """Rank the hands on every pattern of the board, as if there were no flushes.

        Return a table for each ranking, and each hand's row in them in shape (players, match-ups).
        Hands with the same ranks share a row.
        """
        players, matchups, hand_size = hands.shape
        row_of_ranks: dict[tuple[int, ...], int] = {}
        rows = [
            row_of_ranks.setdefault(tuple(ranks), len(row_of_ranks))
            for ranks in np.sort(hands // SUITS).reshape(-1, hand_size).tolist()
        ]
        tables = [
            np.array([self._unsuited_strengths(evaluator, ranks) for ranks in row_of_ranks])
            for evaluator in self._question.evaluators
        ]
        return tables, np.reshape(rows, (players, matchups))

    def _rank_on_every_pattern(
        self, evaluator: Evaluator, ranks: tuple[int, ...]
    ) -> NDArray[np.int16]:
        """Return the unsuited strength of a hand with these ranks on each pattern of the board."""
        if self._question.use is None:
            board_keys = self._boards.keys[None]
        else:
            triples = self._boards.ranks.T[choices(BOARD_SIZE, FROM_BOARD)]
            board_keys = RANK_KEYS[triples].sum(axis=1)
        card_keys = RANK_KEYS[list(ranks)]
        hand_keys = np.unique(card_keys[choices(len(ranks), _FROM_HAND)].sum(axis=1))
        size = self._question.ranked_size
        by_way = [evaluator.unsuited(board_keys + hand_key, size) for hand_key in hand_keys]
        best: NDArray[np.int16] = np.max(by_way, axis=(0, 1))
        return best

    def _flush_changes(
        self,
        boards: FlushBoards,
        tables: list[NDArray[np.int16]],
        table_rows: NDArray[np.intp],
        suit_bits: NDArray[np.intp],
        live_in_suit: NDArray[np.intp],
        live_by_rank: NDArray[np.intp],
    ) -> NDArray[np.float64]:
        """Return the figures on some boards with flushes, less the figures without.

        Here a *case* is a match-up with one suit. ``table_rows`` has the shape (players, cases),
        ``suit_bits`` (players, cases, cards), and both counts of live cards (cases, ranks).
        """
        # Strengths have the shape (players, 2, cases, others, lanes). The axis of two is for with
        # and without flushes, so that one call of pot_shares.figures plays both.
        rows_twice = np.stack([table_rows, table_rows], axis=1)
        strengths = [
            table.take(boards.whole_pattern, axis=1, mode="wrap").take(rows_twice, axis=0)
            for table in tables
        ]
        with_flushes = strengths[0][:, 0]
        flushes = self._best_flushes(suit_bits, boards)
        np.maximum(with_flushes, flushes[:, :, None], out=with_flushes)

        # The suit's cards can be dealt in one way or none, and the other cards in many.
        gone = ((1 - live_in_suit) << np.arange(RANKS)).sum(axis=1, keepdims=True)
        is_possible = ((boards.lanes & gone) == 0) & boards.is_real
        possible_lanes = packed_bits.pack(is_possible)[:, None]
        ways_of_others = boards.others.ways(live_by_rank - live_in_suit)

        def change_in_boards(marked: NDArray[np.bool_]) -> NDArray[np.float64]:
            lanes = packed_bits.count_allowed(possible_lanes, marked)
            gained_lanes = lanes[:, 0] - lanes[:, 1]
            change: NDArray[np.float64] = (gained_lanes * ways_of_others).sum(axis=-1)
            return change

        # Flushes change who wins a board, but not how many boards there are.
        return pot_shares.figures(strengths, change_in_boards, 0, self._hand_order)

    def _best_flushes(self, suit_bits: NDArray[np.intp], boards: FlushBoards) -> NDArray[np.int16]:
        """Return each hand's best flush, or 0, in shape (players, cases, lanes of the board)."""
        if self._question.use is None:
            lanes: NDArray[np.intp] = boards.lanes | suit_bits.sum(axis=-1, keepdims=True)
            return self._suited_table.take(lanes, mode="wrap")
        hand_parts = suit_bits[..., choices(suit_bits.shape[-1], _FROM_HAND)].sum(axis=-1)
        by_way = self._suited_table.take(boards.triples | hand_parts[..., None, None])
        best: NDArray[np.int16] = by_way.max(axis=(-3, -2))
        return best


def _rank_bits_by_suit(hands: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return shape (players, match-ups, suits, cards): a card's bit in its suit's lane, else 0."""
    ranks, suits = np.divmod(hands[:, :, None], SUITS)
    return np.where(suits == np.arange(SUITS)[:, None], 1 << ranks, 0)
