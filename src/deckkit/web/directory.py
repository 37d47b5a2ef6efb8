"""The tables, open or put away, and each network's share of them."""

import asyncio
import ipaddress
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic, time
from typing import TypeVar

from deckkit._support.checks import plural
from deckkit.errors import DeckkitError
from deckkit.web.games import ServedGame, why_not_served
from deckkit.web.limits import BusyError, Limits, RefusedError
from deckkit.web.live import LiveRoom
from deckkit.web.snapshots import Json
from deckkit.web.store import Label, Store
from deckkit.web.workers import Runner

_Result = TypeVar("_Result")

_NAME_BYTES = 9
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
    """Finds tables by their secret names, open or stored, and keeps them within the limits."""

    def __init__(self, store: Store, runners: Mapping[str, Runner], limits: Limits) -> None:
        self._store = store
        self._runners = runners
        self._limits = limits
        self._open: dict[Label, LiveRoom] = {}
        self._labels: dict[str, Label] = {}
        """Those of the open tables, by name."""
        self._disk = ThreadPoolExecutor(1)
        self._unsaved: dict[Label, str] = {}
        self._next_save: asyncio.Task[None] | None = None
        self._one_save_at_a_time = asyncio.Lock()

    async def _on_disk(self, work: Callable[..., _Result], *arguments: object) -> _Result:
        """Use the store in its own thread, so that play goes on while the disk is waited for."""
        return await asyncio.get_running_loop().run_in_executor(self._disk, work, *arguments)

    async def _save(self, label: Label, room: str) -> None:
        """Store a table. All that come while the disk is busy share the next wait for it."""
        self._unsaved[label] = room
        self._next_save = self._next_save or asyncio.create_task(self._save_together())
        await asyncio.shield(self._next_save)

    async def _save_together(self) -> None:
        async with self._one_save_at_a_time:
            rooms, self._unsaved, self._next_save = self._unsaved, {}, None
            await self._on_disk(self._store.save, rooms, time())

    async def find(self, name: str) -> LiveRoom:
        """Return a table, opening it again if it was put away."""
        found = None if name in self._labels else await self._on_disk(self._store.load, name)
        if name in self._labels:  # Someone else may have opened it meanwhile.
            return self._open[self._labels[name]]
        if found is None:
            raise RefusedError("there is no such table; it may have been unused for too long")
        label, text = found
        games = {name: runner.game for name, runner in self._runners.items()}
        if reason := why_not_served(label, games):
            raise RefusedError(f"this table is kept, but cannot go on for now: {reason}")
        self.make_space(label.opener)
        return self._add(label, text)

    async def open(self, game: ServedGame, text: str, address: str, name: object) -> Json:
        """Open a table with its opener seated. Return its secret name, and their token."""
        opener = household(address)
        self.make_space(opener)
        secret = secrets.token_urlsafe(_NAME_BYTES)
        label = Label(secret, game.name, game.source, game.fingerprint, opener)
        try:
            token = await self._add(label, text).seat_opener(name)
        except DeckkitError:
            self._put_away(label)
            raise
        await self._on_disk(self._store.keep_at_most, self._limits.kept_tables)
        return {"table": secret, "token": token}

    def _add(self, label: Label, text: str) -> LiveRoom:
        save = partial(self._save, label)
        self._labels[label.name] = label
        live = self._open[label] = LiveRoom(self._runners[label.game], text, save, self._limits)
        return live

    def make_space(self, opener: str) -> None:
        """Make sure that a network can have another table open, by putting one away if need be."""
        limits = self._limits
        own = [label for label in self._open if label.opener == opener]
        if len(own) >= limits.tables_per_address and not self._put_away_one_deserted(own):
            raise ShareError(
                f"your network already has {plural(len(own), 'table')} open, which is the limit; "
                "join one of them, or try again when one is empty"
            )
        if len(self._open) >= limits.tables and not self._put_away_one_deserted(list(self._open)):
            raise BusyError(f"the server has its limit of {limits.tables} tables open")

    async def tidy(self) -> None:
        """Put away the tables that are idle, and forget those that have been for too long."""
        for label, live in list(self._open.items()):
            if monotonic() - live.last_used > self._limits.idle_seconds:
                self._put_away(label)
        await self._on_disk(self._store.forget_unused_since, time() - self._limits.kept_seconds)

    def _put_away_one_deserted(self, labels: list[Label]) -> bool:
        """Put away the longest unused of these that is deserted, and return if there was one."""
        deserted = [label for label in labels if self._open[label].is_deserted()]
        if deserted:
            self._put_away(min(deserted, key=lambda label: self._open[label].last_used))
        return bool(deserted)

    def _put_away(self, label: Label) -> None:
        del self._labels[label.name]
        self._open.pop(label).close("this table was idle, so it has been put away as it stood")

    def close(self) -> None:
        """Stop every table, and wait for what is being stored."""
        for label in list(self._open):
            self._put_away(label)
        self._disk.shutdown()
