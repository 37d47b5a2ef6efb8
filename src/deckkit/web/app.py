"""The routes, and the tables in memory."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from time import monotonic

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from deckkit import blackjack as bj
from deckkit.blackjack._rules import field_value, plain_values
from deckkit.cards import Card
from deckkit.errors import ArgumentError, DeckkitError
from deckkit.web.analyst import Analyst, BusyError
from deckkit.web.guard import Guard
from deckkit.web.limits import Limits
from deckkit.web.live import FINAL, Client, LiveRoom, json_object
from deckkit.web.room import Room

_STATIC = Path(__file__).with_name("static")
_SWEEPS_PER_IDLE_TIME = 10


def create_app(
    limits: Limits | None = None,
    host_names: Collection[str] = (),
    new_table: Callable[[bj.Rules], bj.Table] = bj.Table,
) -> Starlette:
    casino = _Casino(limits or Limits(), new_table)
    return Starlette(
        routes=[
            Route("/", _page),
            Route("/t/{table}", _page),
            Route("/cards/{card}.svg", _card),
            Route("/api/options", casino.options),
            Route("/api/edge", casino.edge, methods=["POST"]),
            Route("/api/tables", casino.open_table, methods=["POST"]),
            WebSocketRoute("/ws/{table}", casino.connect),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ],
        middleware=[Middleware(Guard, names=host_names)],
        exception_handlers={DeckkitError: _refusal},
        lifespan=casino.lifespan,
    )


async def _page(_: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


async def _card(request: Request) -> Response:
    picture = Card(request.path_params["card"]).svg()
    return Response(picture, media_type="image/svg+xml", headers={"cache-control": "max-age=86400"})


async def _refusal(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, BusyError) else 400)


class _Casino:
    def __init__(self, limits: Limits, new_table: Callable[[bj.Rules], bj.Table]) -> None:
        self._limits, self._new_table = limits, new_table
        self._rooms: dict[str, LiveRoom] = {}
        # Apart, so that people trying out rules never hold up a hint.
        self._edges, self._hints = (
            Analyst(limits.waiting_analyses),
            Analyst(limits.waiting_analyses),
        )

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(self._sweep())
        try:
            yield
        finally:
            sweeper.cancel()
            self._edges.close()
            self._hints.close()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(self._limits.idle_seconds / _SWEEPS_PER_IDLE_TIME)
            for name, live in list(self._rooms.items()):
                if monotonic() - live.last_used > self._limits.idle_seconds:
                    self._rooms.pop(name).close("this table was idle, and has closed")

    async def options(self, _: Request) -> Response:
        presets = {name: plain_values(bj.Rules.preset(name)) for name in bj.PRESETS}
        return JSONResponse({"presets": presets, "name_length": self._limits.name_length})

    async def edge(self, request: Request) -> Response:
        rules = await self._rules_in(request)
        return JSONResponse(
            {"rules": str(rules), "edge": await self._edges.run(lambda: bj.house_edge(rules))}
        )

    async def open_table(self, request: Request) -> Response:
        rules = await self._rules_in(request)
        self._require_space()
        edge, chart = await self._edges.run(
            lambda: (bj.house_edge(rules), bj.basic_strategy(rules))
        )
        self._require_space()
        name = secrets.token_urlsafe(9)
        self._rooms[name] = LiveRoom(
            Room(self._new_table(rules), edge, chart, self._limits), self._hints
        )
        return JSONResponse({"table": name}, 201)

    async def connect(self, socket: WebSocket) -> None:
        await socket.accept()
        live, client = (
            self._rooms.get(socket.path_params["table"]),
            Client(socket, self._limits.unsent_messages),
        )
        if live is None:
            client.close("there is no such table; it may have closed", FINAL)
        elif len(live.clients) >= self._limits.connections_per_table:
            client.close(f"a table takes {self._limits.connections_per_table} connections", FINAL)
        else:
            await live.serve(client)
            return
        await client.finish()

    def _require_space(self) -> None:
        if len(self._rooms) >= self._limits.tables:
            raise BusyError(f"the server has its limit of {self._limits.tables} tables open")

    async def _rules_in(self, request: Request) -> bj.Rules:
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._limits.message_bytes:
                raise ArgumentError(f"a message has at most {self._limits.message_bytes:,} bytes")
        return bj.Rules().replace(
            **{name: field_value(name, value) for name, value in json_object(body).items()}
        )
