"""Gin Rummy's record in the list of games."""

from deckkit.kit._entry import entry_for
from deckkit.rummy._gin import GinRummy

ENTRIES = (entry_for(GinRummy, "gin"),)
