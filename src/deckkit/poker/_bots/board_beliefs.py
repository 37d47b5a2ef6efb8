"""Beliefs in hold'em and Omaha, where a hand is scored by dealing out the rest of the board."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.poker._bots.beliefs import Beliefs, card_masks
from deckkit.poker._equity.question import BOARD_SIZE, evaluators_for
from deckkit.poker._play.view import View
from deckkit.poker._ranges.starting_hands import COMBO_INDEX, kind_by_combo
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.high_low import first_share_against_each
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray


class _Effort(NamedTuple):
    """How much is sampled for one decision."""

    hands: int
    boards_for_scores: int
    boards_for_equity: int


_HOLDEM_EFFORT = _Effort(hands=300, boards_for_scores=16, boards_for_equity=160)
# An Omaha hand has many ways to use each board, so it costs far more to rank.
_OMAHA_EFFORT = _Effort(hands=80, boards_for_scores=6, boards_for_equity=24)
_ABOVE_ANY_STRENGTH = 2**13


class BoardBeliefs(Beliefs):
    """Beliefs in a game with a board. Its tables have a row for each hand, a column each board."""

    def __init__(self, view: View, random: RandomStream) -> None:
        self._use = view.rules.use
        self._effort = _HOLDEM_EFFORT if self._use is None else _OMAHA_EFFORT
        super().__init__(view, random, self._effort.hands)
        self._evaluators = evaluators_for(view.rules.ranking, view.rules.low)
        """One for the ranking and, if the game has one, another for the low."""
        sample = self._deal(self._sample_size, len(view.cards))
        self._hands = np.vstack([self._own_cards, sample])
        self._hand_parts = [
            evaluator.parts(self._hands, self._use) for evaluator in self._evaluators
        ]
        self._board = view.board.codes.view(np.uint8)
        self._showdowns: tuple[FloatArray, NDArray[np.int64]] | None = None
        """Against each hand, the pots that the viewer won and the number played."""
        if self._board.size:
            high_strengths = self._strengths(self._board[np.newaxis])[0]
            self.made_scores = high_strengths[:, 0].astype(float)
        else:
            self.made_scores = self.scores(0)

    def equity(self, weights: FloatArray) -> float:
        if self._showdowns is None:
            strengths, possible = self._run_out(len(self._board), self._effort.boards_for_equity)
            shares = first_share_against_each(strengths)
            self._showdowns = (shares * possible).sum(axis=1), possible.sum(axis=1)
        won, played = self._showdowns
        weighted_played = max(float(weights @ played), 1e-9)  # Never divide by 0.
        return float(weights @ won) / weighted_played

    def _work_out_scores(self, street: int) -> FloatArray:
        """Score each hand by how many others it beats, on average, once the board is complete."""
        rules = self._view.rules
        is_ordinary_ranking = not rules.ranking._wild and not rules.ranking._order.lowest_wins
        if street == 0 and len(self._own_cards) == 2 and is_ordinary_ranking:
            combos = COMBO_INDEX[self._hands[:, 0], self._hands[:, 1]]
            return np.asarray(-kind_by_combo()[combos], float)
        known = sum(earlier.board for earlier in rules.variant.streets[: street + 1])
        strengths, possible = self._run_out(known, self._effort.boards_for_scores)
        beaten = np.zeros(possible.shape)
        for table in strengths:
            beaten += hands_beaten(table)
        boards_possible = np.maximum(possible.sum(axis=1), 1)
        scores: FloatArray = (beaten * possible).sum(axis=1) / boards_possible
        return scores

    def _run_out(self, known: int, count: int) -> tuple[list[NDArray[np.int16]], NDArray[np.bool_]]:
        """Complete the first ``known`` cards of the board in ``count`` random ways.

        Return the hands' strengths on those boards, and which hands each board leaves possible.
        """
        if known == BOARD_SIZE:
            count = 1
        to_come = self._deal(count, BOARD_SIZE - known)
        boards = np.hstack([np.tile(self._board[:known], (count, 1)), to_come])
        shared_cards = card_masks(self._hands)[:, np.newaxis] & card_masks(to_come)
        return self._strengths(boards), shared_cards == 0

    def _strengths(self, boards: NDArray[np.uint8]) -> list[NDArray[np.int16]]:
        """Return a table of each hand's strength on each board, and another for any low."""
        if self._use is None:
            from_board = None
            size = self._hands.shape[1] + boards.shape[1]
        else:
            from_board = HAND_SIZE - self._use
            size = HAND_SIZE
        tables = []
        for evaluator, hand_parts in zip(self._evaluators, self._hand_parts, strict=True):
            board_parts = evaluator.parts(boards, from_board)
            # The new axes pair every hand with every board.
            tables.append(
                evaluator.best(hand_parts[:, :, np.newaxis], board_parts[:, np.newaxis], size)
            )
        return tables


def hands_beaten(strengths: NDArray[np.int16]) -> NDArray[np.intp]:
    """Count, for each hand on each board, the hands that are weaker on that board."""
    hands, boards = strengths.shape
    # Lifting each board's strengths above those of the board before lets one sort serve them all.
    keys = strengths + np.arange(boards) * _ABOVE_ANY_STRENGTH
    lower_keys = np.searchsorted(np.sort(keys, axis=None), keys)
    beaten: NDArray[np.intp] = lower_keys % hands  # Leave out the keys of the earlier boards.
    return beaten
