"""Solitaire: Klondike."""

from deckkit.solitaire._actions import Draw, GiveUp, KlondikeAction, Move
from deckkit.solitaire._hint import klondike_hint
from deckkit.solitaire._klondike import Klondike
from deckkit.solitaire._rules import KlondikeRules
from deckkit.solitaire._view import (
    Column,
    Drew,
    Ended,
    Finishing,
    KlondikeView,
    Moved,
    TurnedOver,
    TurnedUp,
)

__all__ = [
    "Column",
    "Draw",
    "Drew",
    "Ended",
    "Finishing",
    "GiveUp",
    "Klondike",
    "KlondikeAction",
    "KlondikeRules",
    "KlondikeView",
    "Move",
    "Moved",
    "TurnedOver",
    "TurnedUp",
    "klondike_hint",
]
