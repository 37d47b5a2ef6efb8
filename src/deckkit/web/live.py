"""A room's connections: reading messages, running its timer and telling everyone the result."""

import asyncio
import json
from collections import deque
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from deckkit import blackjack as bj
from deckkit.errors import DeckkitError, IllegalActionError
from deckkit.web import snapshots
from deckkit.web.analyst import Analyst
from deckkit.web.room import Room, Sitter
from deckkit.web.snapshots import Json

# Close codes: a page comes back after the first, and not after the second.
TRY_AGAIN, FINAL = 4000, 4001
_SECONDS_TO_CLOSE = 2


class Client:
    """Sending never waits: a slow reader skips to the latest state, or is dropped."""

    def __init__(self, socket: WebSocket, most_unsent: int) -> None:
        self.socket, self._most_unsent = socket, most_unsent
        self.sitter: Sitter | None = None
        self.hint: asyncio.Task[None] | None = None
        self._unsent: deque[Json] = deque()
        self._has_mail = asyncio.Event()
        self.closing: asyncio.Future[int] = asyncio.get_running_loop().create_future()

    def send(self, message: Json) -> None:
        if message["type"] == "state":
            self._unsent = deque(old for old in self._unsent if old["type"] != "state")
        self._unsent.append(message)
        self._has_mail.set()
        if len(self._unsent) > self._most_unsent:
            self.close("the connection is too slow", TRY_AGAIN)

    def refuse(self, reason: object) -> None:
        self.send({"type": "error", "message": str(reason)})

    def close(self, reason: str, code: int) -> None:
        if not self.closing.done():
            self.closing.set_result(code)
            self._unsent = deque([{"type": "error", "message": reason}])

    async def write(self) -> None:
        while True:
            await self._has_mail.wait()
            self._has_mail.clear()
            await self._flush()

    async def finish(self) -> None:
        with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
            async with asyncio.timeout(_SECONDS_TO_CLOSE):
                await self._flush()
                await self.socket.close(self.closing.result())

    async def _flush(self) -> None:
        while self._unsent:
            await self.socket.send_text(json.dumps(self._unsent.popleft()))


class LiveRoom:
    def __init__(self, room: Room, analyst: Analyst) -> None:
        self.room, self._analyst = room, analyst
        self.clients: set[Client] = set()
        self.last_used = monotonic()
        self._timer: asyncio.TimerHandle | None = None

    async def serve(self, client: Client) -> None:
        self.clients.add(client)
        tasks = [asyncio.create_task(client.write()), asyncio.create_task(self._read(client))]
        try:
            endings: list[asyncio.Future[Any]] = [*tasks, client.closing]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in filter(None, [*tasks, client.hint]):
                task.cancel()
            self.clients.discard(client)
            self._seat(client, None)
            self.room.look_ahead(monotonic())  # The others need not wait for this player's bet.
            self._publish()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception) and not isinstance(
                outcome, WebSocketDisconnect | RuntimeError
            ):
                raise outcome
        if client.closing.done():
            await client.finish()

    def close(self, reason: str) -> None:
        self.room.deadline = None
        if self._timer:
            self._timer.cancel()
        for client in self.clients:
            client.close(reason, FINAL)

    async def _read(self, client: Client) -> None:
        limits = self.room.limits
        allowance, last = float(limits.message_burst), monotonic()
        while (packet := await client.socket.receive())["type"] == "websocket.receive":
            now, text = monotonic(), packet.get("text") or ""
            allowance = (
                min(limits.message_burst, allowance + (now - last) * limits.messages_per_second) - 1
            )
            last = now
            if allowance < 0:
                client.close(
                    f"the limit is {limits.messages_per_second:g} messages a second", TRY_AGAIN
                )
                return
            try:
                self._handle(client, _parsed(text, limits.message_bytes), now)
            except DeckkitError as error:
                client.refuse(error)
            await asyncio.sleep(0)  # A burst that has already arrived must not hog the loop.

    def _handle(self, client: Client, message: Json, now: float) -> None:
        room, kind, step = self.room, message.get("type"), message.get("step")
        sitter = None if client.sitter is None or client.sitter.is_leaving else client.sitter
        match kind:
            case "hello":
                self._seat(client, room.holder(message.get("token")))
            case "sit" if sitter is None:
                self._seat(client, seated := room.sit(message.get("name"), now))
                client.send({"type": "seated", "token": seated.token})
            case "sit":
                return
            case _ if sitter is None:
                raise IllegalActionError("take a seat first")
            case "bet":
                room.bet(sitter, message.get("amount"), step, now)
            case "act":
                room.act(sitter, message.get("action"), step, now)
            case "hint":
                view = room.view_to_act(sitter)
                if client.hint is None or client.hint.done():
                    client.hint = asyncio.create_task(self._hint(client, view, room.step))
                return
            case "add_bot":
                room.add_bot(message.get("kind"), now)
            case "remove_bot":
                room.remove_bot(message.get("name"), now)
            case "rebuy":
                room.rebuy(sitter)
            case "leave":
                room.leave(sitter, now)
            case _:
                raise IllegalActionError("that is not a kind of message that the server knows")
        self.last_used = now
        self._publish()

    def _seat(self, client: Client, sitter: Sitter | None) -> None:
        former, client.sitter = client.sitter, sitter
        if sitter is not None:
            sitter.absent_since = None
        if former is not None and not any(other.sitter is former for other in self.clients):
            former.absent_since = monotonic()

    async def _hint(self, client: Client, view: bj.View, step: int) -> None:
        try:
            advice = await self._analyst.run(partial(bj.advise, view))
        except DeckkitError as error:
            client.refuse(error)
        else:
            client.send(
                {"type": "hint", "step": step, "best": advice.best, "values": advice.values}
            )

    def _publish(self) -> None:
        now = monotonic()
        if self._timer:
            self._timer.cancel()
        if self.room.deadline is not None:
            self._timer = asyncio.get_running_loop().call_later(
                self.room.deadline - now, self._tick
            )
        state = snapshots.public_state(self.room, now)
        for client in self.clients:
            sitter = None if client.sitter is None or client.sitter.is_leaving else client.sitter
            if not client.closing.done():
                client.send(state | {"you": snapshots.own_state(self.room, sitter)})

    def _tick(self) -> None:
        self.room.tick(monotonic())
        self._publish()


def _parsed(text: str, most_bytes: int) -> Json:
    if len(text.encode(errors="replace")) > most_bytes:
        raise IllegalActionError(f"a message has at most {most_bytes:,} bytes")
    return json_object(text)


def json_object(text: str | bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(text), dict):
            return message
    raise IllegalActionError("a message must be a JSON object")
