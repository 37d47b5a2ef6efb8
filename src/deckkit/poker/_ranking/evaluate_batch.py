"""Ranking arrays of hands.

Both public calls see their input as *deals*: rows of one or more hands that share a board. The
deals are taken a block at a time, so that memory stays flat, and a block is checked by the same
sums that rank it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._numba import engine_choice
from deckkit._support import blocks
from deckkit._support.blocks import Progress
from deckkit._support.checks import new_array, whole_number
from deckkit.arrays import BoolArray, Int16Array
from deckkit.batch._boards import reading_deals
from deckkit.batch._rows import BatchLike
from deckkit.errors import ArgumentError, NotEnoughCardsError
from deckkit.poker._ranking import badugi
from deckkit.poker._ranking.deals import DealRows
from deckkit.poker._ranking.evaluator import (
    MOST_CARDS,
    NUMBA_HANDS_AT_ONCE,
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


class _Deals(DealRows):
    """Hands in shape (..., players, cards) with their boards, as numbered rows to be ranked."""

    def __init__(
        self,
        hands: NDArray[np.integer],
        boards: NDArray[np.integer],
        ranking: Ranking,
        use: int | None,
    ) -> None:
        self._evaluator = evaluator_for(ranking)
        super().__init__(hands, boards, ranking)
        self._cards_a_player = self.held + self.shared
        self._check_sizes()
        self._use = None if use is None else checked_use(use, self.held, self.shared)
        self._lookups_a_deal = self.players * ways_to_pick(self._use, self.held, self.shared)

        has_kernel = self._evaluator.is_plain_lookup(
            self._cards_a_player if use is None else HAND_SIZE
        )
        seconds = self.hands.count * self._lookups_a_deal * SECONDS_A_HAND
        self._uses_kernels = has_kernel and engine_choice.wants_kernels("ranking", seconds)

    def _check_sizes(self) -> None:
        whole_number("the number of players", self.players, 1, MOST_CARDS)
        # An empty column gives no rows and no cards, and is not an error.
        if self._cards_a_player < HAND_SIZE and (self.hands.count or self.held):
            raise too_few_for_strength(self._cards_a_player)

    def block_size(self, workers: int) -> int:
        """Return how many deals to rank in one call."""
        needs_no_copy = self.hands.is_read_in_place and self.boards.is_read_in_place
        if self._uses_kernels and needs_no_copy:
            hands = NUMBA_HANDS_AT_ONCE
        else:
            hands = hands_at_once(workers)
        return max(1, hands // self._lookups_a_deal)

    def rank(self, start: int, stop: int, out: NDArray[np.int16]) -> None:
        """Check some deals, and write their strengths to ``out`` in shape (players, deals)."""
        if self._uses_kernels:
            self._rank_with_kernel(start, stop, out)
        elif self._use is None:
            self._rank_whole_hands(start, stop, out)
        else:
            self._rank_by_parts(start, stop, self._use, out)

    def _rank_with_kernel(self, start: int, stop: int, out: NDArray[np.int16]) -> None:
        from deckkit.poker._ranking import kernels  # Importing it loads Numba.

        hands, boards = self.cards(start, stop)
        sound_deals = kernels.rank(self._evaluator, hands, boards, self._use, out)
        if start + sound_deals < stop:
            self.raise_for_bad_card(start + sound_deals)

    def _rank_whole_hands(self, start: int, stop: int, out: NDArray[np.int16]) -> None:
        sums = self._checked_sums(start, stop)
        out[:] = self._evaluator.strengths(sums, self._cards_a_player).reshape(self.players, -1)

    def _rank_by_parts(self, start: int, stop: int, use: int, out: NDArray[np.int16]) -> None:
        self._checked_sums(start, stop)  # Only for the check, which must see all the cards.
        hands, boards = self.cards(start, stop)
        hands_by_player = hands.swapaxes(0, 1).reshape(-1, self.held)
        held = self._evaluator.parts(hands_by_player, use)
        held = held.reshape(len(held), self.players, -1, 2)
        shared = self._evaluator.parts(boards, HAND_SIZE - use)
        out[:] = self._evaluator.best(held, shared[:, None], HAND_SIZE)

    def _checked_sums(self, start: int, stop: int) -> NDArray[np.uint64]:
        """Check some deals, and return the sums of each hand with its board, player by player."""
        evaluator = self._evaluator
        hands, boards = map(np.ascontiguousarray, self.cards(start, stop))
        by_player = [evaluator.add_up(hands[:, player]) for player in range(self.players)]
        whole_deal = sum(by_player[1:], by_player[0])
        if boards.size:
            board = evaluator.add_up(boards)
            whole_deal = whole_deal + board  # Not in place: it may be the only player's array.
            for sums in by_player:
                sums += board
        sound_cards = evaluator.sound_cards(whole_deal)
        if sound_cards.min() != self.cards_a_deal:
            first_unsound = int((sound_cards != self.cards_a_deal).argmax())
            self.raise_for_bad_card(start + first_unsound)
        return by_player[0] if self.players == 1 else np.concatenate(by_player)


class _BadugiDeals(_Deals):
    """Deals that are checked like any others, but ranked by ``badugi``."""

    def __init__(
        self, hands: NDArray[np.integer], boards: NDArray[np.integer], use: int | None
    ) -> None:
        super().__init__(hands, boards, HIGH, None)
        badugi.check_size(self._cards_a_player, use)

    def _check_sizes(self) -> None:
        whole_number("the number of players", self.players, 1, MOST_CARDS)
        if self.hands.count and not self._cards_a_player:
            raise NotEnoughCardsError("a hand needs at least one card")

    def block_size(self, workers: int) -> int:
        return max(1, hands_at_once(workers) // self.players)

    def rank(self, start: int, stop: int, out: NDArray[np.int16]) -> None:
        self._checked_sums(start, stop)
        hands, boards = self.cards(start, stop)
        for player in range(self.players):
            out[player] = badugi.strengths(np.hstack([hands[:, player], boards]))


def _deals(
    hands: NDArray[np.integer], boards: NDArray[np.integer], ranking: Ranking, use: int | None
) -> _Deals:
    if checked_ranking(ranking)._order.is_badugi:
        return _BadugiDeals(hands, boards, use)
    return _Deals(hands, boards, ranking, use)


def _mark_winners(strengths: NDArray[np.int16]) -> NDArray[np.bool_]:
    """Mark the best along the first axis. A low that does not qualify, at 0, never wins."""
    winning_strength = np.maximum(strengths.max(axis=0), 1)
    is_winner: NDArray[np.bool_] = strengths == winning_strength
    return is_winner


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

    It takes any :ref:`batch <batches>`: an array of codes, a column or a table. ``board`` is one
    board for all rows, or one for each index of the first axes. A duplicate, a joker or an unknown
    code raises :class:`.CardError`, naming the card and its row.

    >>> from deckkit import poker
    >>> poker.evaluate_batch(["As Ks Qs Js Ts", "7c 5d 4h 3s 2c"])
    array([7462,    1], dtype=int16)
    """
    with reading_deals(codes, board) as (hands, boards):
        if hands.shape == (0,) and not isinstance(codes, str):  # An empty list has no rows.
            return np.empty(0, np.int16)
        one_player_a_deal = np.atleast_1d(hands)[..., None, :]
        deals = _deals(one_player_a_deal, boards, ranking, use)
        result = new_array((deals.hands.count,), np.int16)

        def rank_block(start: int, stop: int) -> None:
            deals.rank(start, stop, result[None, start:stop])

        blocks.run_blocks(rank_block, len(result), deals.block_size(workers), workers, progress)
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

    A :ref:`table <batches>`, or a list of its columns, has a row for each deal and a column for
    each player. ``board`` is one board for all deals or one for each. No card may appear twice
    in a deal.

    >>> from deckkit import poker
    >>> poker.winners_batch([["As Ad", "Ks Kd"]], board=["2c 7d 9h 3s Kc"])
    array([[False,  True]])
    """
    with reading_deals(hands, board, players_meet=True, needs_players=True) as (held, boards):
        if held.ndim < 2 or not held.shape[-2] or held.ndim <= boards.ndim:
            raise ArgumentError(
                f"hands must have the shape (deals, players, cards) with a player, "
                f"not {held.shape}; "
                "reshape a row of cards into players, or to play the same hands on many boards, "
                "give them as one deal: [hands]"
            )
        deals = _deals(held, boards, ranking, use)
        result = new_array((deals.hands.count, deals.players), np.bool_)

        def rank_block(start: int, stop: int) -> None:
            strengths = np.empty((deals.players, stop - start), np.int16)
            deals.rank(start, stop, strengths)
            result[start:stop] = _mark_winners(strengths).T

        blocks.run_blocks(rank_block, len(result), deals.block_size(workers), workers, progress)
    return result.reshape(*deals.hands.leading, deals.players)
