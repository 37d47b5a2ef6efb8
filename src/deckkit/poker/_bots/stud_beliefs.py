"""Beliefs in stud, and in any game that the other kinds do not suit.

Each seat shows different cards, so the sample has a block of hands for each seat that is still in:
its own cards face up, with hidden cards at random. A hand is scored by dealing out the cards still
to come. Later draws and discards are not foreseen.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.arrays import FloatArray
from deckkit.poker._bots.beliefs import OWN_HAND, Beliefs, card_masks, percentiles, strengths_of
from deckkit.poker._play.actions import Draw
from deckkit.poker._play.view import View
from deckkit.poker._ranking.evaluator import evaluator_for
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.high_low import first_share_against_each
from deckkit.poker._ranking.rankings import Ranking
from deckkit.randomness import RandomStream

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HANDS_A_SEAT = 120
_RUN_OUTS_FOR_SCORES = 14
_RUN_OUTS_FOR_EQUITY = 48


class StudBeliefs(Beliefs):
    """Beliefs about hands that are partly face up. Tables have a column for each run-out."""

    def __init__(self, view: View, random: RandomStream) -> None:
        in_hand = {number: seat for number, seat in enumerate(view.seats) if seat and seat.in_hand}
        super().__init__(view, random, _HANDS_A_SEAT * len(in_hand))
        self._rankings = [ranking for ranking in (view.rules.ranking, view.rules.low) if ranking]
        self._seat_of_row = np.append(-1, np.repeat(list(in_hand), _HANDS_A_SEAT))
        own_up = in_hand[view.seat or 0].up
        own_down = (view.cards - own_up).codes.view(np.uint8)
        self._down = np.vstack([own_down, self._deal_some(self._sample_size, len(own_down))])
        by_seat = np.array([seat.up.codes.view(np.uint8) for seat in in_hand.values()])
        self._up = np.vstack([own_up.codes.view(np.uint8), by_seat.repeat(_HANDS_A_SEAT, axis=0)])
        self._board = view.board.codes.view(np.uint8)
        later = view.rules.variant.streets[view.street + 1 :]
        self._final_size = len(view.cards) + sum(street.down + street.up for street in later)
        self._final_board = len(self._board) + sum(street.board for street in later)
        self._showdowns: dict[Draw, tuple[FloatArray, NDArray[np.int64]]] = {}
        """After each draw, and against each hand, the pots that the viewer won and played."""
        self.made_scores = self.scores(view.street)

    def _prior(self, seat: int) -> FloatArray:
        return np.asarray(self._seat_of_row == seat, float)

    def _deal_some(self, rows: int, cards: int) -> NDArray[np.uint8]:
        """Deal rows of unseen cards, using them again if there are too few."""
        dealt = self._deal(rows, min(cards, len(self._unseen)))
        return dealt.take(np.arange(cards), axis=1, mode="wrap") if cards else dealt

    def _work_out_scores(self, street: int) -> FloatArray:
        """Score each hand by its average percentile once the cards to come have been dealt."""
        so_far = self._view.rules.variant.streets[: street + 1]
        down = self._down[:, : sum(earlier.down for earlier in so_far)]
        up = self._up[:, : sum(earlier.up for earlier in so_far)]
        board = self._board[: sum(earlier.board for earlier in so_far)]
        tables, possible = self._run_out(np.hstack([down, up]), board, _RUN_OUTS_FOR_SCORES)
        weights = possible.ravel().astype(float) + 1e-9  # Never all 0.
        standings = sum(percentiles(table.ravel().astype(float), weights) for table in tables)
        totals = (np.reshape(standings, possible.shape) * possible).sum(axis=1)
        return np.asarray(totals / np.maximum(possible.sum(axis=1), 1))

    def equity(self, weights: FloatArray) -> float:
        return self.equities(weights, [Draw()])[0]

    def equities(self, weights: FloatArray, draws: list[Draw]) -> list[float]:
        shares = []
        for draw in draws:
            if draw not in self._showdowns:
                hands = np.hstack([self._down, self._up])
                tables, possible = self._run_out(hands, self._board, _RUN_OUTS_FOR_EQUITY, draw)
                won = first_share_against_each(tables) * possible
                self._showdowns[draw] = won.sum(axis=1), possible.sum(axis=1)
            won_against, played = self._showdowns[draw]
            shares.append(float(weights @ won_against) / max(float(weights @ played), 1e-9))
        return shares

    def _run_out(
        self,
        hands: NDArray[np.uint8],
        board: NDArray[np.uint8],
        count: int,
        draw: Draw | None = None,
    ) -> tuple[list[NDArray[np.int16]], NDArray[np.bool_]]:
        """Complete the hands and the board in some random ways, after any draw by the viewer.

        Return the strengths under each ranking, and which run-outs each hand leaves possible.
        """
        own = hands[OWN_HAND]
        size = self._final_size
        if draw is not None and draw.cards:
            kept = self._view.cards - draw.cards
            own = kept.codes.view(np.uint8)
            if self._view.rules.variant.streets[self._view.street + 1].discard:
                size -= len(draw.cards)
        to_others, to_board = self._final_size - hands.shape[1], self._final_board - len(board)
        to_own = size - len(own)
        if not to_others + to_board + to_own:
            count = 1
        # The viewer gets other cards than the rest do, since the two meet at a showdown.
        to_come = self._deal_some(count, to_others + to_board + to_own)
        for_others, for_board, for_own = np.split(
            to_come, [to_others, to_others + to_board], axis=1
        )
        boards = np.hstack([np.tile(board, (count, 1)), for_board])
        own_hands = np.hstack([np.tile(own, (count, 1)), for_own])
        rest = hands[OWN_HAND + 1 :]
        other_hands = np.hstack([rest.repeat(count, axis=0), np.tile(for_others, (len(rest), 1))])
        tables = [
            np.append(
                self._strengths(ranking, own_hands, boards),
                self._strengths(ranking, other_hands, np.tile(boards, (len(rest), 1))),
            ).reshape(len(hands), count)
            for ranking in self._rankings
        ]
        return tables, (card_masks(hands)[:, np.newaxis] & card_masks(to_come)) == 0

    def _strengths(
        self, ranking: Ranking, hands: NDArray[np.uint8], boards: NDArray[np.uint8]
    ) -> NDArray[np.int16]:
        use = self._view.rules.use
        if use is None:
            return strengths_of(ranking, np.hstack([hands, boards]))
        evaluator = evaluator_for(ranking)
        parts = evaluator.parts(hands, use), evaluator.parts(boards, HAND_SIZE - use)
        return evaluator.best(*parts, HAND_SIZE)
