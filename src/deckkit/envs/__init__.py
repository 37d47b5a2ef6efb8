"""Environments for reinforcement learning, from the ``rl`` extra. An episode is one round."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from deckkit._support.checks import needs_extra, unknown_name
from deckkit.errors import ArgumentError

__all__ = ["gymnasium_env", "pettingzoo_env"]

_FOR_SEVERAL = ("poker", "hearts", "euchre", "spades")
_FOR_ONE = ("blackjack", "klondike")


def pettingzoo_env(
    game: Literal["poker", "hearts", "euchre", "spades"],
    *,
    rules: object = None,
    stacks: Iterable[int] | None = None,
    bets: Iterable[float] | None = None,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Any:
    """Return a PettingZoo ``AECEnv``, in which the agents take turns.

    :param rules: the game's own, such as :class:`deckkit.poker.Rules`.
    :param stacks: for poker, each seat's chips; by default two seats of 100 least bets.
    :param bets: for poker, the sizes as shares of the pot; by default half and all of it.

    >>> from deckkit import envs
    >>> env = envs.pettingzoo_env("hearts")
    >>> env.reset(seed=1)
    >>> env.agent_selection, int(env.observe("player_0")["action_mask"].sum())
    ('player_0', 13)
    """
    _check_name(game, _FOR_SEVERAL, _FOR_ONE, "gymnasium_env")
    with needs_extra("rl"):
        from deckkit.envs._pettingzoo import TurnTakingEnv
    if game == "poker":
        from deckkit.envs._poker import PokerCoding

        return TurnTakingEnv(game, PokerCoding(rules, stacks, bets), render_mode)
    if stacks is not None or bets is not None:
        raise ArgumentError("stacks and bets are only for poker")
    from deckkit.envs._tricks import TrickCoding

    return TurnTakingEnv(game, TrickCoding(game, rules), render_mode)


def gymnasium_env(
    game: Literal["blackjack", "klondike"],
    *,
    rules: object = None,
    render_mode: Literal["ansi", "human"] | None = None,
) -> Any:
    """Return a Gymnasium ``Env``, with the action mask in each ``info``.

    >>> from deckkit import envs
    >>> env = envs.gymnasium_env("blackjack")
    >>> observation, info = env.reset(seed=1)
    >>> observation.shape, info["action_mask"].shape
    ((7,), (7,))
    """
    _check_name(game, _FOR_ONE, _FOR_SEVERAL, "pettingzoo_env")
    with needs_extra("rl"):
        from deckkit.envs._gymnasium import OnePlayerEnv
    if game == "blackjack":
        from deckkit.envs._blackjack import BlackjackCoding

        return OnePlayerEnv(BlackjackCoding(rules), render_mode)
    from deckkit.envs._klondike import KlondikeCoding

    return OnePlayerEnv(KlondikeCoding(rules), render_mode)


def _check_name(game: object, known: tuple[str, ...], others: tuple[str, ...], maker: str) -> None:
    if game in others:
        raise ArgumentError(f"for {game}, use {maker}")
    if game not in known:
        raise ArgumentError(unknown_name("game", game, known))
