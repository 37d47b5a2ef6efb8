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
    """One thread with a short queue."""

    def __init__(self, most_waiting: int) -> None:
        self._pool, self._room = ThreadPoolExecutor(1), most_waiting

    async def run(self, work: Callable[[], _Result]) -> _Result:
        if not self._room:
            raise BusyError("the server is busy working out odds; try again in a moment")
        self._room -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        finally:
            self._room += 1

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
