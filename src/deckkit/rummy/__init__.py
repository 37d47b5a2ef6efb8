"""Rummy: Gin Rummy, and the melds of a hand."""

from deckkit.rummy._gin import GinRules, GinRummy
from deckkit.rummy._melds import best_melds, deadwood

__all__ = ["GinRules", "GinRummy", "best_melds", "deadwood"]
