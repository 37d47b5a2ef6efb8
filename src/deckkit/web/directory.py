"""The open tables, and each client's share of them."""

import ipaddress
import secrets
from time import monotonic

from deckkit._support.checks import plural
from deckkit.web.analyst import BusyError
from deckkit.web.limits import Limits
from deckkit.web.live import LiveRoom

_IPV6_HOUSEHOLD_BITS = 64


class ShareError(BusyError):
    """One address has as many tables as it may."""


def household(address: str) -> str:
    """Name the client that an address stands for. In IPv6, a client has a whole network."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    if parsed.ipv4_mapped:
        return str(parsed.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(parsed), _IPV6_HOUSEHOLD_BITS), strict=False))


class Directory:
    """Finds tables by their secret names, and keeps their number within the limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._rooms: dict[str, LiveRoom] = {}
        self._openers: dict[str, str] = {}

    def find(self, name: str) -> LiveRoom | None:
        return self._rooms.get(name)

    def add(self, live: LiveRoom, address: str) -> str:
        """List a table that this address opens, and return its secret name."""
        self.make_space(address)
        name = secrets.token_urlsafe(9)
        self._rooms[name] = live
        self._openers[name] = household(address)
        return name

    def make_space(self, address: str) -> None:
        """Make sure that this address can open a table, by closing a deserted one if need be."""
        limits = self._limits
        client = household(address)
        own = [name for name, opener in self._openers.items() if opener == client]
        if len(own) >= limits.tables_per_address and not self._close_one_deserted(own):
            raise ShareError(
                f"your network already has {plural(len(own), 'table')} open, which is the limit; "
                "join one of them, or try again when one is empty"
            )
        if len(self._rooms) >= limits.tables and not self._close_one_deserted(list(self._rooms)):
            raise BusyError(f"the server has its limit of {limits.tables} tables open")

    def close_idle(self) -> None:
        for name, live in list(self._rooms.items()):
            if monotonic() - live.last_used > self._limits.idle_seconds:
                self._close(name)

    def _close_one_deserted(self, names: list[str]) -> bool:
        """Close the longest unused of these that is deserted, and return whether there was one."""
        deserted = [name for name in names if self._rooms[name].is_deserted()]
        if deserted:
            self._close(min(deserted, key=lambda name: self._rooms[name].last_used))
        return bool(deserted)

    def _close(self, name: str) -> None:
        del self._openers[name]
        self._rooms.pop(name).close("this table was idle, and has closed")
