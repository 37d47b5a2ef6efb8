"""Running jobs in other processes, so that code which is slow, endless or fatal can be stopped."""

import asyncio
import json
import sys
from asyncio import StreamReader, StreamWriter
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from typing import Any, cast

import attrs

from deckkit.web.games import ServedGame
from deckkit.web.jobs import Jobs
from deckkit.web.limits import BusyError, FaultError, Limits, RefusedError
from deckkit.web.snapshots import Json

_SECONDS_BEFORE_ANOTHER = 0.25
"""A process is slow to start, so a job first waits this long for one that is at work."""
_SECONDS_TO_START = 60
_LONGEST_REPLY = 2**26


class Workers:
    """Processes for deckkit's games, or for one game of a user's. They start as they are needed."""

    def __init__(self, limits: Limits, most: int, own: ServedGame | None = None) -> None:
        self._most = most
        self._setting = {
            "limits": attrs.asdict(limits),
            "source": own.source if own else "",
            "fingerprint": own.fingerprint if own else "",
        }
        self._processes: set[Process] = set()
        self._idle: asyncio.Queue[Process | FaultError] = asyncio.Queue()
        """A fault is in the place of a process that could not start."""
        self._starting: asyncio.Task[None] | None = None

    async def run(self, request: Json, seconds: float) -> Any:
        """Return a job's result, or raise as it did."""
        process = await self._take()
        reply = await self._ask(process, request, seconds)
        self._idle.put_nowait(process)
        if "refused" in reply:
            raise RefusedError(reply["refused"], reply["field"])
        if "fault" in reply:
            raise FaultError(reply["fault"])
        return reply["result"]

    async def _take(self) -> Process:
        taking = asyncio.create_task(self._idle.get())
        try:
            if not self._processes:
                self.start_another()
            while not (await asyncio.wait([taking], timeout=_SECONDS_BEFORE_ANOTHER))[0]:
                self.start_another()
        except asyncio.CancelledError:
            if not taking.cancel():
                self._idle.put_nowait(taking.result())
            raise
        if isinstance(taken := taking.result(), FaultError):
            raise taken
        return taken

    def start_another(self) -> None:
        """Start a process, unless one is starting or there are enough."""
        is_starting = self._starting is not None and not self._starting.done()
        if not is_starting and len(self._processes) < self._most:
            self._starting = asyncio.create_task(self._start())

    async def _start(self) -> None:
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "deckkit.web.worker"),
                stdin=PIPE,
                stdout=PIPE,
                limit=_LONGEST_REPLY,
                start_new_session=True,  # Ctrl-C is for the server alone.
            )
            self._processes.add(process)
            reply = await self._ask(process, self._setting, _SECONDS_TO_START)
            if "fault" in reply:
                self._stop(process)
                raise FaultError(reply["fault"])
            self._idle.put_nowait(process)
        except (FaultError, OSError) as error:
            if not self._processes:  # Or else the jobs can wait for those that are at work.
                self._idle.put_nowait(FaultError(str(error)))

    async def _ask(self, process: Process, request: Json, seconds: float) -> Json:
        """Return a process's reply. One that gives none is stopped."""
        requests, replies = (
            cast("StreamWriter", process.stdin),
            cast("StreamReader", process.stdout),
        )
        line = b""
        try:
            requests.write(f"{json.dumps(request)}\n".encode())
            async with asyncio.timeout(seconds):
                line = await replies.readline()
        except TimeoutError:
            raise FaultError(f"it took more than {seconds:g} seconds, and was stopped") from None
        except ValueError:
            raise FaultError(f"it gave more than {_LONGEST_REPLY:,} bytes") from None
        finally:
            if not line:
                self._stop(process)
        if not line:
            raise FaultError("it ended the process that ran it")
        reply: Json = json.loads(line)
        return reply

    def _stop(self, process: Process) -> None:
        self._processes.discard(process)
        with suppress(ProcessLookupError):
            process.kill()

    async def close(self) -> None:
        processes = list(self._processes)
        if self._starting is not None:
            self._starting.cancel()
        for process in processes:
            self._stop(process)
        for process in processes:
            await process.wait()


class Runner:
    """Runs one game's jobs, each in the place that suits it."""

    def __init__(self, game: ServedGame, limits: Limits, ours: Workers, analysts: Workers) -> None:
        """``ours`` and ``analysts`` are shared by deckkit's games."""
        self.game = game
        self._limits = limits
        self._jobs = Jobs(game.host, limits)
        self.workers = Workers(limits, limits.workers, game) if game.own else ours
        # Apart, so that people trying out rules never hold up a bot.
        self._analysts = self.workers if game.own else analysts
        self._waiting = {"summary": 0, "open": 0, "hint": 0}

    async def step(self, **arguments: Any) -> Json:
        """Run the job of that name: at once if the code is deckkit's, since it is quick."""
        if self.game.own:
            outcome: Json = await self._run(self.workers, "step", arguments)
            return outcome
        try:
            return self._jobs.step(**arguments)
        except RefusedError:
            raise
        except Exception as error:
            raise FaultError(repr(error)) from error

    async def think(self, text: str) -> object:
        return await self._run(self.workers, "think", {"text": text})

    async def analyse(self, job: str, **arguments: Any) -> Any:
        """Run a job that a person asked for, or refuse if too many like it are waiting."""
        if self._waiting[job] >= self._limits.waiting_analyses:
            raise BusyError("the server is busy working out odds; try again in a moment")
        self._waiting[job] += 1
        try:
            workers = self.workers if job == "hint" else self._analysts
            return await self._run(workers, job, arguments)
        finally:
            self._waiting[job] -= 1

    async def _run(self, workers: Workers, job: str, arguments: Json) -> Any:
        limits = self._limits
        seconds = limits.job_seconds if self.game.own else limits.analysis_seconds
        request = {"game": self.game.name, "job": job, "arguments": arguments}
        # A job that is abandoned still runs to its end, so that its process can be used again.
        task = asyncio.create_task(workers.run(request, seconds))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(task)
