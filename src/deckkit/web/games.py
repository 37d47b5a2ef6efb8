"""The games that a server offers: deckkit's, and those that its user has written."""

import hashlib
import inspect
import sys
from collections.abc import Mapping
from typing import NamedTuple

from deckkit._core.catalog import PACKAGE_OF_GAME, entry_named
from deckkit._frontends.hosts import host_for
from deckkit._frontends.hosts.host import Host
from deckkit._frontends.own_game import OwnGame, modules_of
from deckkit.web.store import Label


class ServedGame(NamedTuple):
    name: str
    """What the lobby and the database call it."""
    host: Host
    own: OwnGame | None = None
    fingerprint: str = ""
    """For a user's game, a digest of its code. A table goes on only under the same code."""

    @property
    def source(self) -> str:
        """What ``--game`` was given; empty for one of deckkit's."""
        return self.own.source if self.own else ""


def our_games() -> list[ServedGame]:
    return [ServedGame(name, host_for(entry_named(name))) for name in PACKAGE_OF_GAME]


def own_game(source: str) -> ServedGame:
    """Run a user's code, and return its game."""
    own = OwnGame(source)
    try:
        entry = own.entry()
    except Exception as error:
        raise own.located(error) from None
    modules = sorted(modules_of(entry.game_class))
    code = "".join(inspect.getsource(sys.modules[name]) for name in modules)
    digest = hashlib.sha256(code.encode()).hexdigest()
    return ServedGame(f"own-{entry.name}", host_for(entry), own, digest)


def why_not_served(label: Label, games: Mapping[str, ServedGame]) -> str | None:
    """Say why a stored table cannot go on, if it cannot."""
    if label.game not in games:
        return "the game is not being served"
    if label.fingerprint != games[label.game].fingerprint:
        return "the game's code has changed"
    return None
