"""A room's connections: reading messages, running its timer and telling everyone the result."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from starlette.websockets import WebSocketDisconnect

from deckkit import blackjack as bj
from deckkit.errors import DeckkitError, IllegalActionError
from deckkit.web import snapshots
from deckkit.web.analyst import Analyst
from deckkit.web.client import FINAL, TRY_AGAIN, Allowance, Client, read_message
from deckkit.web.room import Player, Room
from deckkit.web.snapshots import Json

# The field of the page that a refusal belongs beside, by the kind of message refused.
_FIELDS = {"sit": "name", "bet": "amount"}


class LiveRoom:
    """A room with the connections to it, each of which is sent the state after every change."""

    def __init__(self, room: Room, analyst: Analyst) -> None:
        self.room = room
        self._analyst = analyst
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
        elif player := self.room.holder(token):
            self._make_way_for(player)
            await self._talk(client, player)
            return
        else:
            self._turn_away(client)
        await client.finish()

    def _staying(self) -> list[Client]:
        """Return the connections that are not about to close."""
        return [client for client in self.clients if not client.closing.done()]

    def _is_crowded(self) -> bool:
        return len(self._staying()) >= self.room.limits.connections_per_table

    async def _token_from(self, client: Client) -> object:
        """Wait briefly for a connection's first message, and return the seat's token in it."""
        limits = self.room.limits
        with suppress(TimeoutError, DeckkitError):
            async with asyncio.timeout(limits.hello_seconds):
                packet = await client.socket.receive()
            return read_message(packet.get("text") or "", limits.message_bytes).get("token")
        return None

    def _make_way_for(self, player: Player) -> None:
        """Drop an older window of this player's, or the latest watcher, or someone's spare one."""
        if not self._is_crowded():
            return
        clients = self._staying()
        windows = Counter(client.player for client in clients)
        own = [client for client in clients if client.player is player]
        watchers = [client for client in reversed(clients) if client.player is None]
        spares = [client for client in clients if windows[client.player] > 1]
        candidates = own + watchers + spares
        if candidates:
            self._turn_away(candidates[0])

    def _turn_away(self, client: Client) -> None:
        most = self.room.limits.connections_per_table
        reason = f"this table is full: it takes {most} connections, counting those who watch"
        client.close(reason, FINAL, crowded=True)

    async def _talk(self, client: Client, player: Player | None) -> None:
        """Read from a connection and write to it, until either side ends it."""
        self.clients.append(client)
        if player is not None:
            self._seat(client, player)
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
            # Starlette raises one of these two when the browser has gone.
            has_gone = isinstance(outcome, WebSocketDisconnect | RuntimeError)
            if isinstance(outcome, Exception) and not has_gone:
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
        """Act on each message of a connection, until it closes or sends too many."""
        limits = self.room.limits
        allowance = Allowance(limits, monotonic())
        while (packet := await client.socket.receive())["type"] == "websocket.receive":
            now = monotonic()
            if not allowance.take(now):
                client.close(
                    f"the limit is {limits.messages_per_second:g} messages a second", TRY_AGAIN
                )
                return
            message: Json = {}
            try:
                message = read_message(packet.get("text") or "", limits.message_bytes)
                self._handle(client, message, now)
            except DeckkitError as error:
                client.refuse(error, field=_FIELDS.get(str(message.get("type"))))
            await asyncio.sleep(0)  # A burst that has already arrived must not hog the loop.

    def _handle(self, client: Client, message: Json, now: float) -> None:
        """Do what one message asks, and tell everyone if that may have changed the room."""
        room = self.room
        step = message.get("step")
        player = client.player
        match message.get("type"):
            case "hello":
                self._seat(client, room.holder(message.get("token")))
            case "sit" if player is None:
                seated = room.sit(message.get("name"), now)
                self._seat(client, seated)
                client.send({"type": "seated", "token": seated.token})
            case "sit":  # A repeat, from someone who already has a seat.
                return
            case _ if player is None:
                raise IllegalActionError("take a seat first")
            case "bet":
                room.bet(player, message.get("amount"), step, now)
            case "withdraw":
                room.withdraw(player, step, now)
            case "act":
                room.act(player, message.get("action"), step, now)
            case "hint":
                view = room.view_to_act(player)
                if client.hint is None or client.hint.done():
                    client.hint = asyncio.create_task(self._send_hint(client, view, room.step))
                return
            case "add_bot":
                room.add_bot(message.get("kind"), now)
            case "remove_bot":
                room.remove_bot(message.get("name"), now)
            case "rebuy":
                room.rebuy(player)
            case "leave":
                room.leave(player, now)
            case _:
                raise IllegalActionError("that is not a kind of message that the server knows")
        self.last_used = now
        self._publish()

    def _seat(self, client: Client, player: Player | None) -> None:
        """Have a connection play for a player, or for no one, and note who has come or gone."""
        former = client.seated
        client.seated = player
        if player is not None:
            self.room.come_back(player, monotonic())
        if former is not None and not any(other.seated is former for other in self.clients):
            self.room.go_away(former, monotonic())

    async def _send_hint(self, client: Client, view: bj.View, step: int) -> None:
        try:
            advice = await self._analyst.run(partial(bj.advise, view))
        except DeckkitError as error:
            client.refuse(error)
        else:
            client.send(
                {"type": "hint", "step": step, "best": advice.best, "values": advice.values}
            )

    def _publish(self) -> None:
        """Send everyone the state, and set the timer for whatever is due next."""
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
