"""The list of deckkit's games, and the one record from which everything else learns of each."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from deckkit._support.checks import unknown_name
from deckkit.errors import ArgumentError

if TYPE_CHECKING:  # ``import deckkit`` reads the list, and must load no more than that.
    from deckkit._core.base_game import BaseGame
    from deckkit._core.coding import Coding, ManyGames
    from deckkit._core.rules.game_rules import GameRules
    from deckkit.randomness import RngLike

PACKAGE_OF_GAME = {
    "blackjack": "blackjack",
    "poker": "poker",
    "hearts": "tricks",
    "euchre": "tricks",
    "spades": "tricks",
    "gin": "rummy",
    "cribbage": "cribbage",
    "klondike": "solitaire",
}
"""A line for each game. Its package has a module ``_entries``, whose ``ENTRIES`` has its record."""


class GameEntry(NamedTuple):
    """What saves, environments and front ends know of a game."""

    name: str
    """What commands and environments call it."""
    summary: str
    """One sentence for a list of games, such as "Play blackjack."."""
    game_class: type[BaseGame[Any, Any, Any, Any, Any, Any]]
    rules_class: type[GameRules]
    seats: int | None
    """How many play, unless the game's own ``seats`` says otherwise. It is ``None`` at a table,
    with ``join(chips, name)``, ``add_chips``, ``stacks``, and ``seats`` in its views."""
    bots: Mapping[str, Callable[[Any, RngLike], Callable[[Any], object]]]
    """By name, how to make each bot from the rules and an ``rng``. The first is the usual one."""
    saved_names: tuple[str, ...] = ()
    """The package's other public classes that a save may hold. Old saves need them all."""
    coding: type[Coding] | None = None
    """Its actions and views as numbers, if it has an environment."""
    many_games: type[ManyGames] | None = None
    """The same for thousands of games at once."""
    how_to_play: Callable[[Any], str] | None = None
    """Tells a player, for some rules, how to play and what scores. By default the class's
    docstring does."""


def entry_named(name: object) -> GameEntry:
    """Return a game's record, loading its package if need be."""
    if not isinstance(name, str) or name not in PACKAGE_OF_GAME:
        raise ArgumentError(unknown_name("game", name, PACKAGE_OF_GAME))
    return next(entry for entry in entries_in(PACKAGE_OF_GAME[name]) if entry.name == name)


def entries_in(package: str) -> tuple[GameEntry, ...]:
    """Return the records of the games in one of the listed packages."""
    entries: tuple[GameEntry, ...] = import_module(f"deckkit.{package}._entries").ENTRIES
    return entries
