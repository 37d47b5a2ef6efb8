"""Cribbage's record in the list of games."""

from deckkit.cribbage._game import Cribbage
from deckkit.kit._entry import entry_for

ENTRIES = (entry_for(Cribbage),)
