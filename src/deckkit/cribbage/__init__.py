"""Cribbage, and the score of a hand."""

from deckkit.cribbage._game import Cribbage, CribbageRules
from deckkit.cribbage._scoring import score

__all__ = ["Cribbage", "CribbageRules", "score"]
