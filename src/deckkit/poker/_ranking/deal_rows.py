"""Hands and boards as numbered *deals*: rows of one or more hands that share a board."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit.batch._code_arrays import Rows
from deckkit.cards import to_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranking.evaluator import MOST_CARDS
from deckkit.poker._ranking.rankings import Ranking

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_CARDS_TO_EXPLAIN = 10 * MOST_CARDS


class DealRows:
    """Hands (..., players, cards) and boards (..., cards), broadcast to one row each a deal.

    Only their number of cards is checked here. Whoever finds a deal unsound calls
    :meth:`raise_for_bad_card`, which looks for a card that ``ranking`` has no place for.
    """

    def __init__(
        self, hands: NDArray[np.integer], boards: NDArray[np.integer], ranking: Ranking
    ) -> None:
        self._ranking = ranking
        self.hands, self.boards = _paired_rows(hands, boards)
        self.players, self.held = hands.shape[-2:]
        self.shared = boards.shape[-1]
        self.cards_a_deal = self.players * self.held + self.shared
        if self.hands.count and self.cards_a_deal > MOST_CARDS:
            if self.cards_a_deal <= _MOST_CARDS_TO_EXPLAIN:
                self.raise_for_bad_card(0)  # Naming a duplicate says more than the count does.
            raise CardError(f"a deal has at most {MOST_CARDS} cards, not {self.cards_a_deal:,}")

    def cards(self, start: int, stop: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Return the hands and the boards of some deals."""
        return self.hands.as_bytes(start, stop), self.boards.as_bytes(start, stop)

    def raise_for_bad_card(self, row: int) -> None:
        """Raise what the one-hand functions would for an unsound deal, and name its row."""
        hands = self.hands.raw(row, row + 1).reshape(-1)
        board = self.boards.raw(row, row + 1).reshape(-1)
        try:
            self._ranking._check(to_codes(hands) + to_codes(board))
        except CardError as error:
            raise CardError(error, row=self.hands.index_of(row)) from None


def _paired_rows(hands: NDArray[np.integer], boards: NDArray[np.integer]) -> tuple[Rows, Rows]:
    """Broadcast hands (..., players, cards) and boards (..., cards) to one row each a deal."""
    # Boards line up with the first axes, so that all the hands of a deal share its board.
    missing_axes = max(0, hands.ndim - 1 - boards.ndim)
    board_axes = boards.shape[:-1] + (1,) * missing_axes
    boards = boards.reshape(*board_axes, boards.shape[-1])
    try:
        leading = np.broadcast_shapes(hands.shape[:-2], board_axes)
    except ValueError:
        raise ArgumentError(
            f"boards in shape {board_axes} do not fit rows in shape {hands.shape[:-2]}"
        ) from None
    return (
        Rows(np.broadcast_to(hands, leading + hands.shape[-2:]), row_axes=2),
        Rows(np.broadcast_to(boards, leading + boards.shape[-1:])),
    )
