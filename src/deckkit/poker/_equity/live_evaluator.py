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
"""In shape (cards, deals)."""
Parts: TypeAlias = "NDArray[np.uint64]"
"""As ``Evaluator.parts`` gives them."""
Picked: TypeAlias = "NDArray[np.int32] | None"


class LiveEvaluator:
    hands_at_once = staticmethod(hands_at_once)

    def __init__(self, evaluator: Evaluator, question: Question) -> None:
        self._evaluator, self._question = evaluator, question

    def hand_parts(self, places: Places) -> Parts:
        return self._parts(places, self._question.board[:0], self._question.use)

    def board_parts(self, places: Places) -> Parts:
        """The places complete the question's board."""
        use = self._question.use
        return self._parts(places, self._question.board, None if use is None else HAND_SIZE - use)

    def _parts(self, places: Places, known: NDArray[np.uint8], use: int | None) -> Parts:
        cards = np.empty((places.shape[1], len(places) + len(known)), np.uint8)
        for column, some in enumerate(places):
            cards[:, column] = self._question.live.take(some, mode="wrap")
        for column, card in enumerate(known, len(places)):
            cards[:, column] = card
        return self._evaluator.parts(cards, use)

    def rank(self, held: Parts, picks: Picked, shared: Parts, out: NDArray[np.int16]) -> None:
        """Without ``picks`` to choose from it, ``held`` is for each deal, or the same for all."""
        held = held if picks is None else held.take(picks, axis=1, mode="wrap")
        out[:] = self._evaluator.best(held, shared, self._question.size)
