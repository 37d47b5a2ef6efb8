"""Blackjack with any house rules."""

from deckkit._money import Money
from deckkit.blackjack._events import (
    Acted,
    BetPlaced,
    CardDealt,
    DealerPeeked,
    Event,
    HoleCardRevealed,
    Result,
    Settled,
    Shuffled,
)
from deckkit.blackjack._hand import Hand
from deckkit.blackjack._records import Stats
from deckkit.blackjack._rules import PRESETS, DoubleOn, Preset, Rules, Surrender
from deckkit.blackjack._table import Player, Table
from deckkit.blackjack._terms import Action, Outcome, Phase
from deckkit.blackjack._view import Seat, View

__all__ = [
    "PRESETS",
    "Acted",
    "Action",
    "BetPlaced",
    "CardDealt",
    "DealerPeeked",
    "DoubleOn",
    "Event",
    "Hand",
    "HoleCardRevealed",
    "Money",
    "Outcome",
    "Phase",
    "Player",
    "Preset",
    "Result",
    "Rules",
    "Seat",
    "Settled",
    "Shuffled",
    "Stats",
    "Surrender",
    "Table",
    "View",
]
