"""The ``deckkit`` command. Of its Python names, only :func:`play_tricks` is public."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from deckkit._support.checks import needs_extra
from deckkit.errors import MissingExtraError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from deckkit.game import Bot
    from deckkit.tricks import TrickGame

__all__ = ["play_tricks"]


def main() -> None:
    """Run the command, or say in one line that the ``cli`` extra is missing."""
    try:
        with needs_extra("cli"):
            from deckkit.cli.app import run
    except MissingExtraError as error:
        sys.exit(f"deckkit: {error}")
    run()


def play_tricks(
    game: TrickGame[Any, Any],
    bots: Bot[Any, Any] | Sequence[Bot[Any, Any] | None],
    *,
    player: str | None = None,
    text_suits: bool = False,
    color: bool = True,
) -> None:
    """Play any :class:`~deckkit.tricks.TrickGame` in the terminal. It needs the ``cli`` extra.

    With one bot, the person has seat 0 and the bot plays the others. A list has a bot for each
    seat, and ``None`` for the person's. Without ``player``, the person is asked for a name.

    It returns when the match is over or the person quits. The game is left where it stopped, so it
    can be saved, or passed in again to go on.

    >>> from deckkit import cli, tricks
    >>> cli.play_tricks(tricks.Spades(), tricks.spades_bot)  # doctest: +SKIP
    """
    with needs_extra("cli"):
        from deckkit.cli.tricks import play_own_game
    play_own_game(game, bots, player, text_suits, color)
