"""``deckkit serve``, which runs the server of the browser tables."""

import logging
import socket
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from deckkit._frontends.wording import printable
from deckkit._support.checks import needs_extra, plural
from deckkit.cli.shared.profiles import data_folder
from deckkit.errors import ArgumentError, DeckkitError
from deckkit.web.games import ServedGame, our_games, own_game, why_not_served
from deckkit.web.limits import Limits
from deckkit.web.store import Label, Store

_USUAL = Limits()


def serve(
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Offer a game of your own, as deckkit play takes it."),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that players use.")
    ] = None,
    database: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where tables are kept.", show_default="in the data folder"
        ),
    ] = None,
    turn_seconds: Annotated[
        int, typer.Option(min=1, max=86_400, help="How long a player may keep others waiting.")
    ] = int(_USUAL.turn_seconds),
    tables_per_address: Annotated[
        int, typer.Option(min=1, help="Most tables that one network address may have open.")
    ] = _USUAL.tables_per_address,
) -> None:
    """Serve card tables to play at in a browser."""
    with needs_extra("web"):
        from deckkit.web.app import create_app
        from deckkit.web.server import listen, server_for, tune_for_latency

    is_everywhere = host in ("0.0.0.0", "::")
    name = socket.gethostname() if is_everywhere else host
    path = database or data_folder() / "tables.sqlite3"
    logging.basicConfig(format="deckkit: %(message)s")
    with closing(Store(path)) as store, suppress(KeyboardInterrupt):
        games = _games_to_serve(game or [], store.labels())
        limits = Limits(tables_per_address=tables_per_address, turn_seconds=turn_seconds)
        app = create_app(store, games, limits, [name, f"{name}.local", *(allow_host or ())])
        with listen(host, port) as listener:
            address = f"[{name}]" if ":" in name else name  # A URL brackets an IPv6 address.
            chosen_port = listener.getsockname()[1]
            print(f"Cards at http://{address}:{chosen_port}/ (Ctrl-C stops it)", flush=True)
            if is_everywhere:
                print("This machine's IP address works in place of its name.", flush=True)
            print(printable(f"Tables are kept in {path}"), flush=True)
            tune_for_latency()
            server_for(app).run([listener])


def _games_to_serve(sources: list[str], kept: list[Label]) -> list[ServedGame]:
    """Load the games, and report the kept tables that cannot go on."""
    games: dict[str, ServedGame] = {}
    for source in dict.fromkeys(sources):
        try:
            game = own_game(source)
        except (DeckkitError, OSError) as error:
            # A command that has worked before must go on serving the other tables.
            if all(label.source != source for label in kept):
                raise
            print(printable(f"deckkit: {source} is not served: {error}"), file=sys.stderr)
            continue
        if games.setdefault(game.name, game) is not game:
            other = games[game.name].source
            raise ArgumentError(f"{other} and {source} are both {game.host.title}: rename a class")
    games |= {game.name: game for game in our_games()}
    waiting = Counter((label.source, why_not_served(label, games)) for label in kept)
    for (source, reason), count in waiting.items():
        if reason:
            tables = f"{plural(count, 'table')} of --game {source}"
            print(printable(f"deckkit: keeping {tables} for later: {reason}"), file=sys.stderr)
    return list(games.values())
