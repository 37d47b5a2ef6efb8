"""Poker: rankings and evaluation, ranges and equity."""

from typing import TYPE_CHECKING

from deckkit._lazy import lazy_names
from deckkit.poker._batch import categories, category_labels, evaluate_batch, winners_batch
from deckkit.poker._category import Category
from deckkit.poker._hand import Hand
from deckkit.poker._rankings import (
    ACE_TO_FIVE,
    DEUCE_TO_SEVEN,
    EIGHT_OR_BETTER,
    HIGH,
    SHORT_DECK,
    Ranking,
    ShortDeck,
    Wild,
)
from deckkit.poker._single import evaluate, strength, winners

# Ranking a hand should not wait for the rest to load.
if TYPE_CHECKING:
    from deckkit.poker._draws import DrawOdds, draw_odds, outs
    from deckkit.poker._equity import Equity, equity
    from deckkit.poker._range import Range
    from deckkit.poker._spot import HoldingLike
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            **dict.fromkeys(["DrawOdds", "draw_odds", "outs"], "_draws"),
            **dict.fromkeys(["Equity", "equity"], "_equity"),
            "Range": "_range",
            "HoldingLike": "_spot",
        },
    )

__all__ = [
    "ACE_TO_FIVE",
    "DEUCE_TO_SEVEN",
    "EIGHT_OR_BETTER",
    "HIGH",
    "SHORT_DECK",
    "Category",
    "DrawOdds",
    "Equity",
    "Hand",
    "HoldingLike",
    "Range",
    "Ranking",
    "ShortDeck",
    "Wild",
    "categories",
    "category_labels",
    "draw_odds",
    "equity",
    "evaluate",
    "evaluate_batch",
    "outs",
    "strength",
    "winners",
    "winners_batch",
]
