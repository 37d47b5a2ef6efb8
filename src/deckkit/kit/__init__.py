"""A kit for any card game: say where the cards lie and who sees them, and write the moves."""

from deckkit._core.picture import Area, Choice, Fact, Picture
from deckkit.kit._actions import Action, Move, move
from deckkit.kit._events import (
    Acted,
    Announced,
    ChoseInSecret,
    Dealt,
    Event,
    Moved,
    Scored,
    Shown,
    Shuffled,
    ZoneName,
)
from deckkit.kit._game import CardGame
from deckkit.kit._view import View
from deckkit.kit._zones import Zone, ZoneCards

__all__ = [
    "Acted",
    "Action",
    "Announced",
    "Area",
    "CardGame",
    "Choice",
    "ChoseInSecret",
    "Dealt",
    "Event",
    "Fact",
    "Move",
    "Moved",
    "Picture",
    "Scored",
    "Shown",
    "Shuffled",
    "View",
    "Zone",
    "ZoneCards",
    "ZoneName",
    "move",
]
