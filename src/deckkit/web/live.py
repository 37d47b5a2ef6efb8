"""A room's connections: reading messages, running its timer and telling everyone the result."""

import asyncio
import json
from collections import Counter, deque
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
# The field of the page that a refusal belongs beside, by the kind of message refused.
_FIELDS = {"sit": "name", "bet": "amount"}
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

    @property
    def player(self) -> Sitter | None:
        """Whom this connection plays for; ``None`` if it only watches."""
        return None if self.sitter is None or self.sitter.is_leaving else self.sitter

    def refuse(self, reason: object, **details: object) -> None:
        self.send({"type": "error", "message": str(reason), **details})

    def close(self, reason: str, code: int, **details: object) -> None:
        if not self.closing.done():
            self.closing.set_result(code)
            self._unsent = deque([{"type": "error", "message": reason, **details}])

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
        self.clients: list[Client] = []
        """In the order that they came."""
        self._why_closed: str | None = None
        self.last_used = monotonic()
        self._timer: asyncio.TimerHandle | None = None

    def is_deserted(self) -> bool:
        """Whether no one watches or holds a seat, and no one has used the table for a while."""
        is_unused = monotonic() - self.last_used >= self.room.limits.deserted_seconds
        return is_unused and not self.clients and not self.room.people

    async def serve(self, client: Client) -> None:
        """Talk to a connection until it ends. A crowded table takes only those who hold a seat."""
        if not self._is_crowded():
            await self._talk(client, None)
            return
        token = await self._token_from(client)
        if self._why_closed is not None:
            client.close(self._why_closed, FINAL)
        elif sitter := self.room.holder(token):
            self._make_way_for(sitter)
            await self._talk(client, sitter)
            return
        else:
            self._turn_away(client)
        await client.finish()

    def _staying(self) -> list[Client]:
        return [client for client in self.clients if not client.closing.done()]

    def _is_crowded(self) -> bool:
        return len(self._staying()) >= self.room.limits.connections_per_table

    async def _token_from(self, client: Client) -> object:
        limits = self.room.limits
        with suppress(TimeoutError, DeckkitError):
            async with asyncio.timeout(limits.hello_seconds):
                packet = await client.socket.receive()
            return _parsed(packet.get("text") or "", limits.message_bytes).get("token")
        return None

    def _make_way_for(self, sitter: Sitter) -> None:
        """Drop an older window of this player's, or the latest watcher, or someone's spare one."""
        if not self._is_crowded():
            return
        clients = self._staying()
        windows = Counter(client.player for client in clients)
        own = [client for client in clients if client.player is sitter]
        watchers = [client for client in reversed(clients) if client.player is None]
        spares = [client for client in clients if windows[client.player] > 1]
        if candidates := own or watchers or spares:
            self._turn_away(candidates[0])

    def _turn_away(self, client: Client) -> None:
        most = self.room.limits.connections_per_table
        reason = f"this table is full: it takes {most} connections, counting those who watch"
        client.close(reason, FINAL, crowded=True)

    async def _talk(self, client: Client, sitter: Sitter | None) -> None:
        self.clients.append(client)
        if sitter is not None:
            self._seat(client, sitter)
            self.last_used = monotonic()
            self._publish()
        tasks = [asyncio.create_task(client.write()), asyncio.create_task(self._read(client))]
        try:
            endings: list[asyncio.Future[Any]] = [*tasks, client.closing]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in filter(None, [*tasks, client.hint]):
                task.cancel()
            self.clients.remove(client)
            self._seat(client, None)
            self._publish()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception) and not isinstance(
                outcome, WebSocketDisconnect | RuntimeError
            ):
                raise outcome
        if client.closing.done():
            await client.finish()

    def close(self, reason: str) -> None:
        self._why_closed = reason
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
            message: Json = {}
            try:
                message = _parsed(text, limits.message_bytes)
                self._handle(client, message, now)
            except DeckkitError as error:
                client.refuse(error, field=_FIELDS.get(str(message.get("type"))))
            await asyncio.sleep(0)  # A burst that has already arrived must not hog the loop.

    def _handle(self, client: Client, message: Json, now: float) -> None:
        room, kind, step = self.room, message.get("type"), message.get("step")
        sitter = client.player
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
            case "withdraw":
                room.withdraw(sitter, step, now)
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
            self.room.come_back(sitter, monotonic())
        if former is not None and not any(other.sitter is former for other in self.clients):
            self.room.go_away(former, monotonic())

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
        if self._why_closed is not None:
            return
        if (wake_at := self.room.wake_at) is not None:
            self._timer = asyncio.get_running_loop().call_later(wake_at - now, self._tick)
        state = snapshots.public_state(self.room, now)
        for client in self._staying():
            client.send(state | {"you": snapshots.own_state(self.room, client.player)})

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
