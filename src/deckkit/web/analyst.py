"""Exact analysis, kept off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from deckkit.errors import DeckkitError

_Result = TypeVar("_Result")


class BusyError(DeckkitError):
    """A limit of the server has been reached."""


class Analyst:
    """Runs slow work on one thread, and refuses more when too much is already waiting."""

    def __init__(self, most_waiting: int) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._free_places = most_waiting

    async def run(self, work: Callable[[], _Result]) -> _Result:
        if not self._free_places:
            raise BusyError("the server is busy working out odds; try again in a moment")
        self._free_places -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self._free_places += 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
