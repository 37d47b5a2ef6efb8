"""Ranking arrays of hands."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._compiled import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import new_array, whole_number
from deckkit.arrays import BoolArray, Int16Array
from deckkit.batch._code_arrays import Rows
from deckkit.batch._reading import BatchLike, reading_deals
from deckkit.cards import to_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranking.evaluator import (
    COMPILED_HANDS_AT_ONCE,
    MOST_CARDS,
    SECONDS_A_HAND,
    checked_use,
    evaluator_for,
    hands_at_once,
    ways_to_pick,
)
from deckkit.poker._ranking.hand import too_few_for_strength
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking, checked_ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A thread takes a block in parts that are about as large as a core's cache allows.
_HANDS_A_PART, _PARTS_A_BLOCK = 3 * 2**14, 6


class _Deals:
    """Rows of one or more hands that share a board."""

    def __init__(
        self,
        hands: NDArray[np.integer],
        shared: NDArray[np.integer],
        ranking: Ranking,
        use: int | None,
    ) -> None:
        self._evaluator = evaluator_for(checked_ranking(ranking))
        # Boards line up with the first axes, so that all the hands of a deal share its board.
        missing_axes = max(0, hands.ndim - 1 - shared.ndim)
        shared = shared.reshape(*shared.shape[:-1], *(1,) * missing_axes, shared.shape[-1])
        *_, self.players, self._held = hands.shape
        self._size = self._held + shared.shape[-1]
        try:
            leading = np.broadcast_shapes(hands.shape[:-2], shared.shape[:-1])
        except ValueError:
            raise ArgumentError(
                f"boards in shape {shared.shape[:-1]} do not fit rows in shape {hands.shape[:-2]}"
            ) from None
        self.hands = Rows(np.broadcast_to(hands, leading + hands.shape[-2:]), row_axes=2)
        self._boards = Rows(np.broadcast_to(shared, leading + shared.shape[-1:]))
        self._dealt = self.players * self._held + shared.shape[-1]
        if self.hands.count and self._dealt > MOST_CARDS:
            if self._dealt <= 10 * MOST_CARDS:
                self._explain(0)
            raise CardError(f"a deal has at most {MOST_CARDS} cards, not {self._dealt:,}")
        whole_number("the number of players", self.players, 1, MOST_CARDS)
        if self._size < HAND_SIZE and (self.hands.count or self._held):
            raise too_few_for_strength(self._size)
        self._use = None if use is None else checked_use(use, self._held, shared.shape[-1])
        self._lookups = self.players * ways_to_pick(self._use, self._held, shared.shape[-1])
        self._is_compiled = self._evaluator.is_plain_lookup(
            self._size if use is None else HAND_SIZE
        ) and engine_choice.wants_kernels(
            "ranking", self.hands.count * self._lookups * SECONDS_A_HAND
        )

    def block(self, workers: int) -> int:
        needs_no_copy = self.hands.is_read_in_place and self._boards.is_read_in_place
        if self._is_compiled and needs_no_copy:
            hands = COMPILED_HANDS_AT_ONCE
        elif self._use is None and workers != 1:
            hands = _PARTS_A_BLOCK * _HANDS_A_PART
        else:
            hands = hands_at_once(workers)
        return max(1, hands // self._lookups)

    def rank(self, start: int, stop: int, out: NDArray[np.int16]) -> None:
        """Check some rows, and rank them in shape (players, rows)."""
        if self._is_compiled:
            from deckkit.poker._ranking import kernels

            sound = start + kernels.rank(self._evaluator, *self._cards(start, stop), self._use, out)
            if sound < stop:
                self._explain(sound)
        elif self._use is None:
            self._rank_whole_hands(start, stop, out)
        else:
            self._checked_sums(start, stop)
            cards, boards = self._cards(start, stop)
            held = self._evaluator.parts(cards.swapaxes(0, 1).reshape(-1, self._held), self._use)
            shared = self._evaluator.parts(boards, HAND_SIZE - self._use)
            out[:] = self._evaluator.best(
                held.reshape(len(held), self.players, -1, 2), shared[:, None], HAND_SIZE
            )

    def _rank_whole_hands(self, start: int, stop: int, out: NDArray[np.int16]) -> None:
        step, players = _HANDS_A_PART // self.players, self.players
        if stop - start <= step:
            sums = self._checked_sums(start, stop)
            out[:] = self._evaluator.strengths(sums, self._size).reshape(players, -1)
            return
        spans = [(first, min(first + step, stop)) for first in range(start, stop, step)]
        parts = (self._checked_sums(*span) for span in spans)
        strengths = self._evaluator.joined_strengths(parts, self._size)
        for first, last in np.subtract(spans, start).tolist():
            out[:, first:last] = strengths[first * players : last * players].reshape(players, -1)

    def _cards(self, start: int, stop: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        return self.hands.as_bytes(start, stop), self._boards.as_bytes(start, stop)

    def _checked_sums(self, start: int, stop: int) -> NDArray[np.uint64]:
        """The sums of each hand with its board, one player after another."""
        evaluator = self._evaluator
        cards, boards = map(np.ascontiguousarray, self._cards(start, stop))
        by_player = [evaluator.add_up(cards[:, player]) for player in range(self.players)]
        whole_deal = sum(by_player[1:], by_player[0])
        if boards.size:
            board = evaluator.add_up(boards)
            whole_deal = whole_deal + board
            for sums in by_player:
                sums += board
        sound = evaluator.sound_cards(whole_deal)
        if sound.min() != self._dealt:
            self._explain(start + int((sound != self._dealt).argmax()))
        return by_player[0] if self.players == 1 else np.concatenate(by_player)

    def _explain(self, row: int) -> None:
        """Raise what the one-hand functions would for an unsound row."""
        parts = self.hands.raw(row, row + 1), self._boards.raw(row, row + 1)
        try:
            self._evaluator.ranking._check(b"".join(to_codes(part.reshape(-1)) for part in parts))
        except CardError as error:
            raise CardError(error, row=self.hands.index_of(row)) from None


def best_of(strengths: NDArray[np.int16]) -> NDArray[np.bool_]:
    """Mark the winners along the first axis. A low that does not qualify never wins."""
    best = strengths.max(axis=0)
    winning: NDArray[np.bool_] = strengths == best + (best == 0)
    return winning


def evaluate_batch(
    codes: BatchLike,
    *,
    board: BatchLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> Int16Array:
    """Rank hands of 5 to 52 cards: shape ``(..., cards)`` gives strengths in shape ``(...)``.

    It takes any :doc:`batch </batches>`: an array of codes, a column or a table. ``board`` is one
    board for all rows, or one for each index of the first axes. A duplicate, a joker or an unknown
    code raises :class:`.CardError`, naming the card and its row.

    >>> poker.evaluate_batch(["As Ks Qs Js Ts", "7c 5d 4h 3s 2c"])
    array([7462,    1], dtype=int16)
    """
    with reading_deals(codes, board) as (hands, boards):
        if hands.shape == (0,) and not isinstance(codes, str):  # An empty list has no rows.
            return np.empty(0, np.int16)
        deals = _Deals(np.atleast_1d(hands)[..., None, :], boards, ranking, use)
        result = new_array((deals.hands.count,), np.int16)

        def rank_block(start: int, stop: int) -> None:
            deals.rank(start, stop, result[None, start:stop])

        blocks.run_blocks(rank_block, len(result), deals.block(workers), workers, progress)
    return result.reshape(deals.hands.leading)


def winners_batch(
    hands: BatchLike,
    *,
    board: BatchLike | None = None,
    ranking: Ranking = HIGH,
    use: int | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> BoolArray:
    """Mark who wins or ties each deal: shape ``(..., players, cards)`` gives ``(..., players)``.

    A :doc:`table </batches>`, or a list of its columns, has a row for each deal and a column for
    each player. ``board`` is one board for all deals or one for each. No card may appear twice
    in a deal.

    >>> poker.winners_batch([["As Ad", "Ks Kd"]], board=["2c 7d 9h 3s Kc"])
    array([[False,  True]])
    """
    with reading_deals(hands, board) as (held, boards):
        if held.ndim < 2 or not held.shape[-2] or held.ndim <= boards.ndim:
            raise ArgumentError(
                f"hands must have the shape (deals, players, cards) with a player, "
                f"not {held.shape}; "
                "reshape a row of cards into players, or to play the same hands on many boards, "
                "give them as one deal: [hands]"
            )
        deals = _Deals(held, boards, ranking, use)
        result = new_array((deals.hands.count, deals.players), np.bool_)

        def rank_block(start: int, stop: int) -> None:
            strengths = np.empty((deals.players, stop - start), np.int16)
            deals.rank(start, stop, strengths)
            result[start:stop] = best_of(strengths).T

        blocks.run_blocks(rank_block, len(result), deals.block(workers), workers, progress)
    return result.reshape(*deals.hands.leading, deals.players)
