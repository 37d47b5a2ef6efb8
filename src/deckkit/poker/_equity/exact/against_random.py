"""Exact equity of a hold'em hand against one random hand.

Both the run-outs and the opponent's two cards are counted as ``patterns`` explains. On a whole
board, only one suit can have three cards, and no other suit matters. So a *showdown* is known by

- a kind of board: its pattern and, if it has three or more of a suit, their ranks (42,783 kinds);
- a kind of hand: its ranks in that suit, and the pattern of its other cards (338 kinds).

A flop leads to about 350 showdowns. In a large batch most of them have come up in an earlier row,
so the call keeps the opponent's wins and ties for each showdown that it has worked out.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from deckkit.poker._equity.exact import patterns
from deckkit.poker._equity.exact.patterns import FROM_BOARD, PAIR, RANK_KEYS, RANK_SETS
from deckkit.poker._equity.pot_shares import Figures
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._equity.setting import Setting, Spots
from deckkit.poker._ranking import lookup_tables
from deckkit.poker._ranking.card_sums import RANKS, rank_sets_of
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SHOWDOWNS_A_BLOCK = 2**18
_SHOWDOWNS_AT_ONCE = 2**11
_SHOWDOWNS_WORTH_KEEPING = 2**19
"""A batch with fewer seldom meets a showdown twice."""
_SECONDS_A_CALL = 600e-6
_SECONDS_TO_PLAY = 0.5e-6
_SECONDS_TO_LOOK_UP = 20e-9
_NOT_PLAYED = -1


class _Kinds:
    """Numbers each rank set of some sizes, with each pattern of the cards that make up ``size``."""

    starts: NDArray[np.intp]
    """By rank set, its first kind. Adding the pattern of the other cards gives the kind."""
    rank_sets: NDArray[np.uint16]
    """By kind."""
    patterns: NDArray[np.intp]
    """By kind, the pattern of all its cards."""
    rank_counts: NDArray[np.uint8]
    """In shape (ranks, patterns), how many cards of each rank a pattern has."""

    def __init__(self, size: int, rank_set_sizes: Sequence[int]) -> None:
        by_size = [patterns.suited_draws(size, in_suit) for in_suit in rank_set_sizes]
        self.patterns = np.concatenate([suited.whole_pattern.ravel() for suited in by_size])
        self.rank_sets = np.concatenate(
            [suited.rank_sets.repeat(suited.whole_pattern.shape[1]) for suited in by_size]
        )
        rank_sets, firsts = np.unique(self.rank_sets, return_index=True)
        self.starts = np.zeros(RANK_SETS, np.intp)
        self.starts[rank_sets] = firsts
        is_rank = patterns.ranks(size) == np.arange(RANKS)[:, None, None]
        self.rank_counts = is_rank.sum(axis=2, dtype=np.uint8)


@cache
def _board_kinds() -> _Kinds:
    """The kinds with no rank set come first, so that such a board's kind is its pattern."""
    return _Kinds(BOARD_SIZE, [0, *range(FROM_BOARD, BOARD_SIZE + 1)])


@cache
def _hand_kinds() -> _Kinds:
    return _Kinds(PAIR, range(PAIR + 1))


@cache
def _keys_by_rank_set() -> NDArray[np.intp]:
    return np.asarray(RANK_KEYS @ patterns.rank_counts(np.arange(RANK_SETS, dtype=np.uint16)))


class AgainstRandom:
    """The method for one known hand and one random hand."""

    @staticmethod
    def applies(setting: Setting) -> bool:
        """Dead cards would make every suit differ, and a low would need a second comparison."""
        is_heads_up = (
            setting.players == 2 and len(setting.known_seats) == len(setting.random_seats) == 1
        )
        question = setting.question
        is_plain = question.use is None and question.low is None and not question.dead
        return is_heads_up and is_plain and patterns.suit_the_game(setting)

    def __init__(self, setting: Setting, cards_to_come: int, rows: int) -> None:
        self._setting = setting
        self._evaluator = setting.evaluators[0]
        self._pack_sets = rank_sets_of(setting.live[:, None])
        # It goes by a board with two cards of one suit and one of another, as most flops have.
        shown = BOARD_SIZE - cards_to_come
        self._showdowns_a_row = patterns.class_count(cards_to_come, cards_to_come) + sum(
            patterns.class_count(cards_to_come, FROM_BOARD - on_board)
            for on_board in (min(shown, 2), min(shown, 1), 0, 0)
        )
        self.rows_at_once = max(1, _SHOWDOWNS_A_BLOCK // (self._showdowns_a_row + 16))
        self._keeps_showdowns = rows * self._showdowns_a_row >= _SHOWDOWNS_WORTH_KEEPING

    def seconds(self, rows: int) -> float:
        showdowns = rows * self._showdowns_a_row
        played = min(showdowns, patterns.class_count(BOARD_SIZE, FROM_BOARD) * 338)
        return _SECONDS_A_CALL + played * _SECONDS_TO_PLAY + showdowns * _SECONDS_TO_LOOK_UP

    def figures(self, spots: Spots) -> Figures:
        size = spots.cards_to_come
        hands, boards = spots.hands[:, 0].T, spots.boards.T
        hand_sets, board_sets = rank_sets_of(hands), rank_sets_of(boards)
        hand_keys, board_keys = patterns.keys_of(hands), patterns.keys_of(boards)
        live_sets = self._pack_sets & ~(hand_sets | board_sets)
        live_by_rank = patterns.rank_counts(live_sets).sum(axis=0, dtype=np.uint8)

        # Each pattern is left with the ways that put no three cards of a suit on the board.
        plain_ways = patterns.ways(size, live_by_rank).astype(np.int32)
        totals = np.zeros((2, spots.rows))
        lacking = FROM_BOARD - np.bitwise_count(board_sets).astype(np.int8)
        for cases in patterns.flush_cases(size, lacking, live_sets, live_by_rank):
            rows, ways = cases.rows, cases.ways()
            hand_set, board_set = hand_sets[cases.suits, rows], board_sets[cases.suits, rows]
            other_keys = patterns.keys(size - cases.draws.in_suit)[:, None]
            other_keys = other_keys + (board_keys[rows] - _keys_by_rank_set()[board_set])
            rank_set_starts = _board_kinds().starts.take(cases.draws.rank_sets | board_set)
            board_kinds = rank_set_starts[:, None] + patterns.numbers(other_keys)
            hand_kinds = _hand_kinds().starts[hand_set]
            hand_kinds += patterns.numbers(hand_keys[rows] - _keys_by_rank_set()[hand_set])
            outcomes = self._total(board_kinds.reshape(ways.shape), hand_kinds, ways)
            for total, by_case in zip(totals, outcomes, strict=True):
                total += np.bincount(rows, by_case, spots.rows)
            classes = cases.draws.whole_pattern.reshape(-1, 1) * spots.rows + rows
            suited_ways = np.bincount(classes.ravel(), ways.ravel(), plain_ways.size)
            plain_ways -= suited_ways.astype(np.int32).reshape(plain_ways.shape)

        by_known_pattern = patterns.joined(size, len(boards))
        board_patterns = by_known_pattern.take(patterns.numbers(board_keys), axis=1)
        totals += self._total(board_patterns, patterns.numbers(hand_keys), plain_ways)

        cards_left = self._setting.cards_left(size)
        deals = comb(cards_left + PAIR, PAIR) * comb(cards_left, size)
        wins, ties = totals
        by_player = np.array([wins, deals - wins - ties])
        if self._setting.random_seats == [0]:
            by_player = by_player[::-1]
        shared = np.array([ties, ties])
        return np.stack([by_player + shared / 2, by_player, shared], axis=-1) / deals

    def _total(
        self, board_kinds: NDArray[np.intp], hand_kinds: NDArray[np.intp], ways: NDArray[np.integer]
    ) -> NDArray[np.float64]:
        """Add up the known hand's wins and ties over the classes, into shape (2, cases)."""
        is_possible = ways > 0
        showdowns = board_kinds * len(_hand_kinds().rank_sets) + hand_kinds
        if self._keeps_showdowns:
            outcomes = self._played.take(showdowns, axis=0, mode="wrap")
            # Both numbers are tested, as another thread may be in the middle of writing them.
            is_new = is_possible & ((outcomes[..., 0] | outcomes[..., 1]) == _NOT_PLAYED)
            if is_new.any():
                new, order = np.unique(showdowns[is_new], return_inverse=True)
                self._played[new] = new_outcomes = self._play(new)
                outcomes[is_new] = new_outcomes[order]
        else:
            outcomes = np.zeros((*showdowns.shape, 2), np.int16)
            outcomes[is_possible] = self._play(showdowns[is_possible])
        by_figure = [np.multiply(outcomes[..., figure], ways, dtype=np.int32) for figure in (0, 1)]
        return np.array([terms.sum(axis=0, dtype=np.uint32) for terms in by_figure], np.float64)

    @cached_property
    def _played(self) -> NDArray[np.int16]:
        """By showdown, the wins and ties of those that this call has worked out: 58 MB."""
        showdown_count = len(_board_kinds().rank_sets) * len(_hand_kinds().rank_sets)
        return np.full((showdown_count, 2), _NOT_PLAYED, np.int16)

    def _play(self, showdowns: NDArray[np.intp]) -> NDArray[np.int16]:
        """Count the opponent's hands that lose and that tie, in shape (showdowns, 2)."""
        outcomes = np.empty((len(showdowns), 2), np.int16)
        for start in range(0, len(showdowns), _SHOWDOWNS_AT_ONCE):
            span = slice(start, start + _SHOWDOWNS_AT_ONCE)
            board_kinds, hand_kinds = np.divmod(showdowns[span], len(_hand_kinds().rank_sets))
            outcomes[span] = self._play_kinds(board_kinds, hand_kinds).T
        return outcomes

    def _play_kinds(
        self, board_kinds: NDArray[np.intp], hand_kinds: NDArray[np.intp]
    ) -> NDArray[np.float64]:
        boards, hands = _board_kinds(), _hand_kinds()
        board_patterns, board_sets = boards.patterns[board_kinds], boards.rank_sets[board_kinds]
        hand_patterns, hand_sets = hands.patterns[hand_kinds], hands.rank_sets[hand_kinds]
        live_sets = self._pack_sets[0] & ~(board_sets | hand_sets)
        live_by_rank = (
            patterns.rank_counts(self._pack_sets).sum(axis=0, dtype=np.uint8)
            - boards.rank_counts.take(board_patterns, axis=1)
            - hands.rank_counts.take(hand_patterns, axis=1)
        )

        unsuited = patterns.unsuited_strengths(self._evaluator, None)
        suited = lookup_tables.suited_table(self._evaluator.hand_order)
        own = np.maximum(unsuited[board_patterns, hand_patterns], suited[board_sets | hand_sets])
        opposing = np.ascontiguousarray(unsuited.take(board_patterns, axis=0).T)
        totals = _losses_and_ties(opposing, own, patterns.ways(PAIR, live_by_rank))

        lacking = HAND_SIZE - np.bitwise_count(board_sets)
        for cases in patterns.flush_cases(PAIR, lacking[None], live_sets[None], live_by_rank):
            rows, ways = cases.rows, cases.ways()
            strengths = opposing.take(rows, axis=1, mode="wrap").take(cases.draws.whole_pattern, 0)
            totals[:, rows] -= _losses_and_ties(strengths, own[rows], ways)
            flushes = suited.take(cases.draws.rank_sets | board_sets[rows], mode="wrap")
            np.maximum(strengths, flushes[:, None], out=strengths)
            totals[:, rows] += _losses_and_ties(strengths, own[rows], ways)
        return totals


def _losses_and_ties(
    opposing: NDArray[np.int16], own: NDArray[np.int16], ways: NDArray[np.unsignedinteger]
) -> NDArray[np.float64]:
    """Count the opposing hands that are weaker and that are as strong, in shape (2, cases)."""
    opposing = opposing.reshape(ways.shape)
    marked = [opposing < own, opposing == own]
    return np.array([patterns.count_ways(ways, PAIR, hands) for hands in marked])
