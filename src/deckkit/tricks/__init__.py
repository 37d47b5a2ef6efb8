"""Trick-taking: a small core, and Hearts, Euchre and Spades built on it."""

from deckkit.tricks._euchre import (
    Bid,
    Called,
    Discarded,
    Euchre,
    EuchreRules,
    EuchreView,
    TurnedUp,
    euchre_trumps,
)
from deckkit.tricks._euchre_bot import euchre_bot
from deckkit.tricks._game import TrickGame
from deckkit.tricks._hearts import CardsPassed, Hearts, HeartsRules, HeartsView, PassCards, Passing
from deckkit.tricks._hearts_bot import hearts_bot
from deckkit.tricks._spades import BagsPaid, Dealt, Spades, SpadesRules, SpadesView, TricksBid
from deckkit.tricks._spades_bot import spades_bot
from deckkit.tricks._trick import Played, Trick, Trumps, partner, team
from deckkit.tricks._view import Drew, Scored, TrickWon, View

__all__ = [
    "BagsPaid",
    "Bid",
    "Called",
    "CardsPassed",
    "Dealt",
    "Discarded",
    "Drew",
    "Euchre",
    "EuchreRules",
    "EuchreView",
    "Hearts",
    "HeartsRules",
    "HeartsView",
    "PassCards",
    "Passing",
    "Played",
    "Scored",
    "Spades",
    "SpadesRules",
    "SpadesView",
    "Trick",
    "TrickGame",
    "TrickWon",
    "TricksBid",
    "Trumps",
    "TurnedUp",
    "View",
    "euchre_bot",
    "euchre_trumps",
    "hearts_bot",
    "partner",
    "spades_bot",
    "team",
]
