"""An open table: its connections, its timer, and storing each step before anyone is told of it."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from time import monotonic, time
from typing import Any

from starlette.websockets import WebSocketDisconnect

from deckkit._frontends.wording import printable
from deckkit.errors import DeckkitError
from deckkit.web.client import FINAL, TRY_AGAIN, Allowance, Client, read_message
from deckkit.web.jobs import PLAYERS_MESSAGES, WATCHERS
from deckkit.web.limits import FaultError, Limits, RefusedError
from deckkit.web.players import hash_of
from deckkit.web.snapshots import Json
from deckkit.web.store import StoreError
from deckkit.web.workers import Runner

GAME_FAILED = "the game's code failed, so nothing has changed; the server's terminal says where"

_TOKEN_BYTES = 24
_NOT_STORED = ("wake", "look")
"""These change only who is here, so a table can be looked at even when the disk is full."""

log = logging.getLogger("deckkit.serve")


class LiveRoom:
    """A table with the connections to it, each of which is sent the state after every step."""

    def __init__(
        self, runner: Runner, text: str, save: Callable[[str], Awaitable[None]], limits: Limits
    ) -> None:
        self._runner = runner
        self._text = text
        self._save = save
        self._limits = limits
        self.clients: list[Client] = []
        """In the order that they came."""
        self.last_used = monotonic()
        self._about: Json = {}
        self._seated: list[str] = []
        self._one_step_at_a_time = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None
        self._due: tuple[int, float | None] | None = None
        """The step and the deadline that the timer is for."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._last_fault = ""
        self._is_closed = False

    def is_deserted(self) -> bool:
        """Whether no one is connected, and no one has used the table for a while."""
        return not self.clients and monotonic() - self.last_used >= self._limits.deserted_seconds

    def close(self, reason: str) -> None:
        self._is_closed = True
        if self._timer:
            self._timer.cancel()
        for client in self.clients:
            client.close(reason, FINAL, can_retry=True)

    # Connections

    async def serve(self, client: Client, tokens: list[object]) -> None:
        """Talk to a connection until it ends. A crowded table takes only those who hold a seat."""
        if not self._about:
            await self._step({"type": "wake"})
        token = self._token_to_use(tokens)
        client.seat = WATCHERS if token is None else hash_of(token)
        if len(self._staying()) >= self._limits.connections_per_table:
            self._turn_away(self._who_makes_way_for(client))
        if self._is_closed:
            client.close("the table is being put away", TRY_AGAIN)
        if not client.closing.done():
            client.send(self._about)
            if token is not None:
                client.send({"type": "seated", "token": token})
                self.last_used = monotonic()
            await self._talk(client)

    def _token_to_use(self, tokens: list[object]) -> object:
        """Pick a tab's own seat, which is first, or else an unused one of its browser's."""
        held = [token for token in tokens if hash_of(token) in self._seated]
        in_use = {client.seat for client in self._staying()}
        unused = [token for token in held if token == tokens[0] or hash_of(token) not in in_use]
        return next(iter(unused + held), None)

    def _staying(self) -> list[Client]:
        """Return the connections that are not about to close."""
        return [client for client in self.clients if not client.closing.done()]

    def _who_makes_way_for(self, newcomer: Client) -> Client:
        """Pick an older window of this player's, or the latest watcher, or someone's spare one."""
        if newcomer.seat == WATCHERS:
            return newcomer
        clients = self._staying()
        windows = Counter(client.seat for client in clients)
        own = [client for client in clients if client.seat == newcomer.seat]
        watchers = [client for client in reversed(clients) if client.seat == WATCHERS]
        spares = [client for client in clients if windows[client.seat] > 1]
        return [*own, *watchers, *spares, newcomer][0]

    def _turn_away(self, client: Client) -> None:
        most = self._limits.connections_per_table
        reason = f"this table is full: it takes {most} connections, counting those who watch"
        client.close(reason, FINAL, can_retry=True)

    async def _talk(self, client: Client) -> None:
        """Read from a connection and write to it, until either side ends it."""
        self.clients.append(client)
        tasks = [asyncio.create_task(client.write()), asyncio.create_task(self._read(client))]
        try:
            endings: list[asyncio.Future[Any]] = [*tasks, client.closing]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in filter(None, [*tasks, client.hint]):
                task.cancel()
            self.clients.remove(client)
            if client.seat != WATCHERS:
                self._start(self._reporting(None, self._step({"type": "look"})))
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            # Starlette raises one of these two when the browser has gone.
            has_gone = isinstance(outcome, WebSocketDisconnect | RuntimeError)
            if isinstance(outcome, Exception) and not has_gone:
                raise outcome

    async def _read(self, client: Client) -> None:
        """Act on each message of a connection, until it closes or sends too many."""
        limits = self._limits
        allowance = Allowance(limits, monotonic())
        await self._reporting(client, self._step({"type": "look"}))
        while (packet := await client.socket.receive())["type"] == "websocket.receive":
            if not allowance.take(monotonic()):
                reason = f"the limit is {limits.messages_per_second:g} messages a second"
                client.close(reason, TRY_AGAIN)
                return
            await self._reporting(client, self._handle(client, packet.get("text") or ""))
            await asyncio.sleep(0)  # A burst that has already arrived must not hog the loop.

    async def _handle(self, client: Client, text: str) -> None:
        message = read_message(text, self._limits.message_bytes)
        kind = message.get("type")
        if kind == "hint":
            if client.hint is None or client.hint.done():
                client.hint = self._start(self._reporting(client, self._send_hint(client)))
        elif kind == "sit" and client.seat == WATCHERS:
            await self._step(message, client, secrets.token_urlsafe(_TOKEN_BYTES))
        elif kind == "sit" or kind in PLAYERS_MESSAGES:
            await self._step(message, client)
        else:
            raise RefusedError("that is not a kind of message that the server knows")

    async def _send_hint(self, client: Client) -> None:
        client.send(await self._runner.analyse("hint", text=self._text, sender=client.seat))

    async def seat_opener(self, name: object) -> str:
        """Seat whoever has opened the table, which stores it, and return their token."""
        token = secrets.token_urlsafe(_TOKEN_BYTES)
        await self._step({"type": "sit", "name": name}, None, token)
        return token

    # Steps

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The event loop would not keep it alive.
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task

    async def _step(self, message: Json, client: Client | None = None, new_token: str = "") -> None:
        """Take a step. It is carried through even if whoever asked for it hangs up."""
        await asyncio.shield(self._start(self._step_in_turn(message, client, new_token)))

    async def _step_in_turn(self, message: Json, client: Client | None, new_token: str) -> None:
        async with self._one_step_at_a_time:
            if self._is_closed:
                return
            sender = hash_of(new_token) if new_token else client.seat if client else WATCHERS
            clients = self._staying()
            here = list({one.seat for one in clients})
            outcome = await self._runner.step(
                text=self._text, message=message, sender=sender, here=here, now=time()
            )
            if message["type"] not in _NOT_STORED and outcome["text"] != self._text:
                await self._save(outcome["text"])
                self.last_used = monotonic()
            self._text, self._seated = outcome["text"], outcome["seated"]
            self._about = outcome["about"] or self._about
            if client is not None and new_token:
                client.seat = sender
                client.send({"type": "seated", "token": new_token})
            for one in clients:
                one.send(outcome["states"][one.seat])
                one.seat = one.seat if one.seat in self._seated else WATCHERS
            self._set_timer(outcome)

    def _set_timer(self, outcome: Json) -> None:
        due = outcome["step"], outcome["deadline"]
        if self._is_closed or (due == self._due and self._timer and not self._timer.done()):
            return
        if self._timer:
            self._timer.cancel()
        self._due, self._timer = due, None
        if outcome["deadline"] is not None:
            self._timer = self._start(self._tick_at(*due, outcome["needs_bot"]))

    async def _tick_at(self, step: int, deadline: float, needs_bot: bool) -> None:
        """Do what is due at a time, and after a fault try again. The next step cancels this."""
        while True:
            while (seconds := deadline - time()) > 0:
                await asyncio.sleep(seconds)
            thought = None
            try:
                thought = await self._runner.think(self._text) if needs_bot else None
            except FaultError as fault:
                self._log(fault, "a bot")
            tick = {"type": "tick", "step": step, "thought": thought}
            await self._reporting(None, self._step(tick))
            deadline = time() + self._limits.retry_seconds

    # Faults

    async def _reporting(self, client: Client | None, work: Awaitable[None]) -> None:
        """Do some work. If it fails, tell whoever asked for it, or else everyone."""
        try:
            await work
        except DeckkitError as error:
            if isinstance(error, FaultError | StoreError):
                self._log(error, "a table")
            for one in [client] if client else self._staying():
                one.send({"type": "error", **for_a_page(error)})

    def _log(self, error: DeckkitError, culprit: str) -> None:
        if str(error) != self._last_fault:
            log.error("%s of %s: %s", culprit, self._runner.game.host.title, printable(str(error)))
        self._last_fault = str(error)


def for_a_page(error: Exception) -> Json:
    """Say what went wrong, without hidden cards or the server's paths."""
    if isinstance(error, FaultError):
        return {"message": GAME_FAILED}
    if isinstance(error, StoreError):
        return {"message": f"the server cannot use its database, so nothing changed: {error.cause}"}
    return {"message": str(error), "field": getattr(error, "field", None)}
