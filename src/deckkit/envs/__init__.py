"""Environments for reinforcement learning, from the ``rl`` extra. An episode is one round."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from deckkit._core.catalog import entry_named
from deckkit._core.coding import Coding
from deckkit._support.checks import listing, needs_extra
from deckkit.errors import ArgumentError

__all__ = ["gymnasium_env", "pettingzoo_env"]


def pettingzoo_env(
    game: str,
    *,
    rules: object = None,
    stacks: Iterable[int] | None = None,
    bets: Iterable[float] | None = None,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Any:
    """Return a PettingZoo ``AECEnv``, in which the agents take turns.

    :param game: the name of a game for several, such as ``"poker"`` or ``"hearts"``.
    :param rules: the game's own, such as :class:`deckkit.poker.Rules`.
    :param stacks: for poker, each seat's chips; by default two seats of 100 least bets.
    :param bets: for poker, the sizes as shares of the pot; by default half and all of it.

    >>> from deckkit import envs
    >>> env = envs.pettingzoo_env("hearts")
    >>> env.reset(seed=1)
    >>> env.agent_selection, int(env.observe("player_0")["action_mask"].sum())
    ('player_0', 13)
    """
    coding = _coding_of(game, rules, {"stacks": stacks, "bets": bets}, is_for_one=False)
    with needs_extra("rl"):
        from deckkit.envs._pettingzoo import TurnTakingEnv
    return TurnTakingEnv(game, coding, render_mode)


def gymnasium_env(
    game: str,
    *,
    rules: object = None,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Any:
    """Return a Gymnasium ``Env`` for a game of one player, with the mask in each ``info``.

    >>> from deckkit import envs
    >>> env = envs.gymnasium_env("blackjack")
    >>> observation, info = env.reset(seed=1)
    >>> observation.shape, info["action_mask"].shape
    ((7,), (7,))
    """
    coding = _coding_of(game, rules, {}, is_for_one=True)
    with needs_extra("rl"):
        from deckkit.envs._gymnasium import OnePlayerEnv
    return OnePlayerEnv(coding, render_mode)


def _coding_of(name: str, rules: object, options: dict[str, Any], *, is_for_one: bool) -> Coding:
    kind = entry_named(name).coding
    if kind is None:
        raise ArgumentError(f"{name} has no environment")
    if kind.is_for_one != is_for_one:
        raise ArgumentError(f"for {name}, use {'pettingzoo' if is_for_one else 'gymnasium'}_env")
    given = {option: value for option, value in options.items() if value is not None}
    if unknown := given.keys() - kind.options:
        raise ArgumentError(f"{name} takes no {listing(sorted(unknown))}")
    return kind(rules, **given)
