"""Poker: rank one hand or millions, and name the winners."""

from deckkit.poker._batch import categories, category_labels, evaluate_batch, winners_batch
from deckkit.poker._category import Category
from deckkit.poker._hand import Hand
from deckkit.poker._single import evaluate, strength, winners

__all__ = [
    "Category",
    "Hand",
    "categories",
    "category_labels",
    "evaluate",
    "evaluate_batch",
    "strength",
    "winners",
    "winners_batch",
]
