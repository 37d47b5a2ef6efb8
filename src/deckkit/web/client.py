"""One browser's connection: the messages waiting to go to it, and limits on those it sends."""

import asyncio
import json
from collections import deque
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from deckkit.web.jobs import WATCHERS
from deckkit.web.limits import Limits, RefusedError
from deckkit.web.snapshots import Json

# The codes with which a connection closes. The page reconnects after any but the final one.
TRY_AGAIN = 4000
FINAL = 4001
_SECONDS_TO_CLOSE = 2


class Client:
    """A connection. Sending never waits: a slow reader skips to the latest state, or is dropped."""

    def __init__(self, socket: WebSocket, most_unsent: int) -> None:
        self.socket = socket
        self._most_unsent = most_unsent
        self.seat = WATCHERS
        """The hash of the token of the seat that this connection plays for."""
        self.hint: asyncio.Task[None] | None = None
        self._unsent: deque[Json] = deque()
        self._has_unsent = asyncio.Event()
        self.closing: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        """Gets the close code when the server decides to end the connection."""

    def send(self, message: Json) -> None:
        """Queue a message. A state takes the place of any earlier one that is still unsent."""
        if message["type"] == "state":
            self._unsent = deque(old for old in self._unsent if old["type"] != "state")
        self._unsent.append(message)
        self._has_unsent.set()
        if len(self._unsent) > self._most_unsent:
            self.close("the connection is too slow", TRY_AGAIN)

    def close(self, reason: str, code: int, **details: object) -> None:
        """Decide to end the connection, leaving only the reason to be sent."""
        if not self.closing.done():
            self.closing.set_result(code)
            self._unsent = deque([{"type": "error", "message": reason, **details}])

    async def write(self) -> None:
        """Send messages as they are queued, until cancelled."""
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            await self._flush()

    async def finish(self) -> None:
        """Send what is left and close the socket, unless the browser is too slow or has gone."""
        with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
            async with asyncio.timeout(_SECONDS_TO_CLOSE):
                await self._flush()
                await self.socket.close(self.closing.result())

    async def _flush(self) -> None:
        while self._unsent:
            await self.socket.send_text(json.dumps(self._unsent.popleft()))


class Allowance:
    """Counts a connection's messages against a steady rate, with room for a burst."""

    def __init__(self, limits: Limits, now: float) -> None:
        self._limits = limits
        self._left = float(limits.message_burst)
        self._counted_at = now

    def take(self, now: float) -> bool:
        """Count one message, and return whether it is within the limit."""
        earned = (now - self._counted_at) * self._limits.messages_per_second
        self._left = min(self._limits.message_burst, self._left + earned) - 1
        self._counted_at = now
        return self._left >= 0


def read_message(text: str, most_bytes: int) -> Json:
    if len(text.encode(errors="replace")) > most_bytes:
        raise RefusedError(f"a message has at most {most_bytes:,} bytes")
    return json_object(text)


def json_object(text: str | bytes) -> Json:
    with suppress(ValueError, RecursionError):
        message = json.loads(text)
        if isinstance(message, dict):
            return message
    raise RefusedError("a message must be a JSON object")
