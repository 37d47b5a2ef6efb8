"""Hosts: all that a server needs to know of a game in order to run a table of it."""

from deckkit import CardGame
from deckkit._core.catalog import GameEntry
from deckkit._frontends.hosts.blackjack import BlackjackHost
from deckkit._frontends.hosts.host import Host
from deckkit._frontends.hosts.matches import KitHost, KlondikeHost, TrickHost
from deckkit._frontends.hosts.poker import PokerHost
from deckkit.blackjack import Table as BlackjackTable
from deckkit.poker import Table as PokerTable
from deckkit.solitaire import Klondike
from deckkit.tricks import TrickGame

_HOST_OF_CLASS: dict[type, type[Host]] = {
    BlackjackTable: BlackjackHost,
    PokerTable: PokerHost,
    Klondike: KlondikeHost,
    TrickGame: TrickHost,
    CardGame: KitHost,
}


def host_for(entry: GameEntry) -> Host:
    """Return the host that knows a game best. Any game with a picture can have the plain one."""
    known = (_HOST_OF_CLASS[kind] for kind in entry.game_class.__mro__ if kind in _HOST_OF_CLASS)
    return next(known, Host)(entry)
