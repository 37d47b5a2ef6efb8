"""The record of a kit game, which follows from its class."""

from __future__ import annotations

import re
from typing import Any

import attrs

from deckkit._core.catalog import GameEntry
from deckkit._core.rules.fields import missing_from
from deckkit._core.rules.game_rules import GameRules
from deckkit._core.search import SearchBot, normal_and_hard

_ROLLOUTS_BY_LEVEL = {"normal": 30, "hard": 150}


@attrs.frozen
class NoRules(GameRules):
    """The rules of a game that has no options."""


def entry_for(
    game_class: type[Any], name: str | None = None, rules_class: type[GameRules] | None = None
) -> GameEntry:
    """Return a game's record. Its bots use its own ``bot`` if it has one, and otherwise search.

    It suits a ``TrickGame`` too, which need not know its ``rules_class``.
    """
    rules_class = rules_class or getattr(game_class, "rules_class", None)
    if rules_class is None or not issubclass(rules_class, GameRules):
        rules_class = NoRules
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
        rules_class=rules_class,
        seats=_usual_seats(game_class, rules_class),
        bots=normal_and_hard(own_bot) if own_bot else searchers,
    )


def _usual_seats(game_class: type[Any], rules_class: type[GameRules]) -> int:
    if missing_from(rules_class, ()):  # There is no usual game to ask.
        return game_class.seats if isinstance(game_class.seats, int) else 2
    rules = [] if rules_class is NoRules else [rules_class()]
    seats: int = game_class(*rules, rng=0).seats
    return seats
