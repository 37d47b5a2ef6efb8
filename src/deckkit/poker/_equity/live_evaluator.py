"""An evaluator for cards that are given by their places among a question's live cards."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from deckkit.poker._equity.question import Question
from deckkit.poker._ranking.evaluator import Evaluator, hands_at_once
from deckkit.poker._ranking.hand_order import HAND_SIZE

if TYPE_CHECKING:
    from numpy.typing import NDArray

Places: TypeAlias = "NDArray[np.uint8]"
"""Indices into the live cards, in shape (cards, deals)."""
Parts: TypeAlias = "NDArray[np.uint64]"
"""The sums of each way to use some cards, in shape (ways, rows, 2): see ``Evaluator.parts``."""
PlayerPicks: TypeAlias = "NDArray[np.int32] | None"
"""By deal, which of one player's holdings they were dealt; None if they have no range."""

_NO_CARDS = np.empty(0, np.uint8)


class LiveEvaluator:
    """Adds up and ranks the dealt cards of a question, under one of its rankings."""

    hands_at_once = staticmethod(hands_at_once)

    def __init__(self, evaluator: Evaluator, question: Question) -> None:
        self._evaluator = evaluator
        self._question = question

    def hand_parts(self, places: Places) -> Parts:
        """Return the parts of the hands at these places."""
        return self._parts(places, _NO_CARDS, self._question.use)

    def board_parts(self, places: Places) -> Parts:
        """Return the parts of the question's board, once the cards at these places complete it."""
        use = self._question.use
        return self._parts(places, self._question.board, None if use is None else HAND_SIZE - use)

    def _parts(self, places: Places, known: NDArray[np.uint8], use: int | None) -> Parts:
        """Return the parts of each deal's cards together with ``known``, which are card codes."""
        cards = np.empty((places.shape[1], len(places) + len(known)), np.uint8)
        # Filling one long column at a time is quicker than filling many short rows.
        for column, place_by_deal in enumerate(places):
            cards[:, column] = self._question.live.take(place_by_deal, mode="wrap")
        for column, code in enumerate(known, start=len(places)):
            cards[:, column] = code
        return self._evaluator.parts(cards, use)

    def rank(self, held: Parts, picks: PlayerPicks, shared: Parts, out: NDArray[np.int16]) -> None:
        """Write one player's strength in each deal to ``out``.

        With ``picks``, ``held`` has a row for each of the player's holdings. Without, it has a row
        for each deal, or one row for them all.
        """
        if picks is not None:
            held = held.take(picks, axis=1, mode="wrap")
        out[:] = self._evaluator.best(held, shared, self._question.ranked_size)
