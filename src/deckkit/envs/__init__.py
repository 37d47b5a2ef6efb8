"""Environments for reinforcement learning, from the ``rl`` extra. An episode is one round."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

from deckkit._core.catalog import PACKAGE_OF_GAME, GameEntry, entry_named
from deckkit._core.coding import Coding, package_of_base
from deckkit._support.checks import listing, needs_extra, quote, whole_number
from deckkit.errors import ArgumentError

__all__ = ["gymnasium_env", "pettingzoo_env", "vector_env"]

_MOST_GAMES = 100_000


def pettingzoo_env(
    game: str | type,
    *,
    rules: object = None,
    stacks: Iterable[int | range] | None = None,
    bets: Iterable[float] | None = None,
    max_steps: int = 1000,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Any:
    """Return a PettingZoo ``AECEnv``, in which the agents take turns.

    :param game: the name of a game for several, such as ``"poker"`` or ``"hearts"``, or a game's
        class, such as your own :class:`~deckkit.CardGame` or :class:`~deckkit.tricks.TrickGame`.
    :param rules: the game's own, such as :class:`deckkit.poker.Rules`.
    :param stacks: for poker, each seat's chips, or a ``range`` to draw them from for each hand; by
        default two seats of 100 least bets.
    :param bets: for poker, the sizes as shares of the pot; by default half and all of it.
    :param max_steps: an episode is truncated after so many steps.

    >>> from deckkit import envs
    >>> env = envs.pettingzoo_env("hearts")
    >>> env.reset(seed=1)
    >>> env.agent_selection, int(env.observe("player_0")["action_mask"].sum())
    ('player_0', 13)
    """
    coding = _coding_of(game, rules, {"stacks": stacks, "bets": bets}, is_for_one=False)
    with needs_extra("rl"):
        from deckkit.envs._pettingzoo import TurnTakingEnv
    return TurnTakingEnv(
        _name_of(game), coding, whole_number("max_steps", max_steps, 1), render_mode
    )


def gymnasium_env(
    game: str | type,
    *,
    rules: object = None,
    max_steps: int = 1000,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Any:
    """Return a Gymnasium ``Env`` for a game of one player, with the mask in each ``info``.

    The arguments are as for :func:`pettingzoo_env`.

    >>> from deckkit import envs
    >>> env = envs.gymnasium_env("blackjack")
    >>> observation, info = env.reset(seed=1)
    >>> observation.shape, info["action_mask"].shape
    ((7,), (7,))
    """
    coding = _coding_of(game, rules, {}, is_for_one=True)
    with needs_extra("rl"):
        from deckkit.envs._gymnasium import OnePlayerEnv
    return OnePlayerEnv(coding, whole_number("max_steps", max_steps, 1), render_mode)


def vector_env(
    game: str | type,
    num_envs: int,
    *,
    rules: object = None,
    stacks: Iterable[int | range] | None = None,
    bets: Iterable[float] | None = None,
) -> Any:
    """Return a Gymnasium ``VectorEnv`` that steps up to 100,000 games of poker or blackjack.

    Observations, actions and the last three arguments are as in a single one. A finished game is
    dealt again in the same step. Rules that it cannot play raise :class:`~deckkit.RulesError`.

    >>> from deckkit import envs
    >>> env = envs.vector_env("poker", 4096, stacks=[200, 200])
    >>> observations, info = env.reset(seed=1)
    >>> observations.shape, info["action_mask"].shape
    ((4096, 262), (4096, 5))
    """
    name = _name_of(game)
    entry = _entry_of(game) if isinstance(game, type) else entry_named(game)
    if entry is None or entry.many_games is None:
        raise ArgumentError(
            f"vector_env plays poker and blackjack; for {name}, use pettingzoo_env or gymnasium_env"
        )
    count = whole_number("num_envs", num_envs, 1, _MOST_GAMES)
    coding = _coding_of(game, rules, {"stacks": stacks, "bets": bets}, is_for_one=None)
    with needs_extra("rl"):
        from deckkit.envs._vector import ManyGamesEnv
    return ManyGamesEnv(coding, entry.many_games(coding, count), count)


def _coding_of(
    game: object, rules: object, options: dict[str, Any], *, is_for_one: bool | None
) -> Coding:
    name = _name_of(game)
    entry = _entry_of(game) if isinstance(game, type) else entry_named(game)
    make: Any = entry and entry.coding
    given = {option: value for option, value in options.items() if value is not None}
    if unknown := given.keys() - (make.options if make else ()):
        raise ArgumentError(f"{name} takes no {listing(sorted(unknown))}")
    game_class: Any = entry.game_class if entry else game
    if make:
        coding: Coding = make(rules, **given)
    elif package := package_of_base(game_class):
        coding = import_module(f"deckkit.{package}._coding").ClassCoding(game_class, rules)
    else:
        raise ArgumentError(f"{name} has no environment: build it on CardGame or TrickGame")
    if is_for_one is not None and coding.is_for_one != is_for_one:
        raise ArgumentError(f"for {name}, use {'pettingzoo' if is_for_one else 'gymnasium'}_env")
    return coding


def _name_of(game: object) -> str:
    if not isinstance(game, str | type):
        raise ArgumentError(f"game must be a game's name or its class, not {quote(game)}")
    return game if isinstance(game, str) else game.__name__


def _entry_of(game_class: type) -> GameEntry | None:
    """Return the record of one of our own classes, loading no other game's package."""
    for name, package in PACKAGE_OF_GAME.items():
        is_there = game_class.__module__.startswith(f"deckkit.{package}.")
        if is_there and entry_named(name).game_class is game_class:
            return entry_named(name)
    return None


def _register_with_gymnasium() -> None:
    from gymnasium import register

    single, many = f"{__name__}:gymnasium_env", f"{__name__}:vector_env"
    register("deckkit/Blackjack-v0", single, kwargs={"game": "blackjack"}, vector_entry_point=many)
    register("deckkit/Klondike-v0", single, kwargs={"game": "klondike"})


if find_spec("gymnasium"):
    _register_with_gymnasium()
