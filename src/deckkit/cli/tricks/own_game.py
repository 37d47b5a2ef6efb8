"""The terminal for a user's own trick game."""

import typer

from deckkit import tricks
from deckkit._support.checks import quote
from deckkit.cli.shared.interrupts import INTERRUPTED
from deckkit.cli.shared.people import People, checked_name
from deckkit.cli.tricks.session import AnyBots, AnyGame, TrickSession
from deckkit.cli.tricks.wording import as_words
from deckkit.errors import ArgumentError, IllegalActionError


def play_own_game(
    game: AnyGame, bots: AnyBots, player: str | None, text_suits: bool, color: bool
) -> None:
    """Do the work of :func:`deckkit.cli.play_tricks`, which returns where a command would exit."""
    if not isinstance(game, tricks.TrickGame):
        raise ArgumentError(f"expected a game made from a TrickGame class, not {quote(game)}")
    if not isinstance(player, str | None):
        raise ArgumentError(f"player must be a name, not {quote(player)}")
    if game.turn is None and game.winners:
        raise IllegalActionError("the match is over")
    people = People(None, None, text_suits, color)
    if player is not None:
        people.names.append(checked_name(player))
    title = as_words(type(game).__name__).title()
    try:
        TrickSession(people, game, bots, f"{title}.").run()
    except typer.Exit as stop:
        if stop.exit_code == INTERRUPTED:
            raise KeyboardInterrupt from None
        if stop.exit_code:  # A signal asked the whole program to end.
            raise SystemExit(stop.exit_code) from None
