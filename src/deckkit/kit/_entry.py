"""The record of a kit game, which follows from its class."""

from __future__ import annotations

import re
from typing import Any

import attrs

from deckkit._core.catalog import GameEntry
from deckkit._core.rules.game_rules import GameRules
from deckkit._core.search import SearchBot, normal_and_hard
from deckkit.kit._game import CardGame

_ROLLOUTS_BY_LEVEL = {"normal": 30, "hard": 150}


@attrs.frozen
class NoRules(GameRules):
    """The rules of a game that has no options."""


def entry_for(game_class: type[CardGame[Any, Any]], name: str | None = None) -> GameEntry:
    """Return a game's record. Its bots use its own ``bot`` if it has one, and otherwise search."""
    title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", game_class.__name__)
    own_bot = getattr(game_class, "bot", None)
    searchers = {
        level: lambda _rules, rng, rollouts=rollouts: SearchBot(rollouts, rng=rng)
        for level, rollouts in _ROLLOUTS_BY_LEVEL.items()
    }
    return GameEntry(
        name=name or title.lower().replace(" ", "-"),
        summary=f"Play {title}.",
        game_class=game_class,
        rules_class=game_class.rules_class or NoRules,
        seats=game_class(rng=0).seats,
        bots=normal_and_hard(own_bot) if own_bot else searchers,
    )
