"""The server's routes: the page and its files, the lobby's requests and each table's socket.

A table is a ``Room`` (its people, bets and timers) inside a ``LiveRoom`` (its connections), and
the ``Directory`` lists them all.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket

from deckkit import blackjack as bj
from deckkit._frontends.chips import check_limits
from deckkit.cards import Card
from deckkit.errors import ArgumentError, DeckkitError
from deckkit.web import rule_form
from deckkit.web.analyst import Analyst, BusyError
from deckkit.web.client import FINAL, Client, json_object
from deckkit.web.directory import Directory, ShareError
from deckkit.web.guard import Guard
from deckkit.web.limits import Limits
from deckkit.web.live import LiveRoom
from deckkit.web.room import Room, bots_for
from deckkit.web.server import PageFiles

_SWEEPS_PER_IDLE_TIME = 10


def create_app(
    limits: Limits | None = None,
    host_names: Collection[str] = (),
    new_table: Callable[[bj.Rules], bj.Table] = bj.Table,
) -> Starlette:
    """Return the application, which answers to ``host_names`` as well as to localhost."""
    tables = _Tables(limits or Limits(), new_table)
    files = PageFiles()
    return Starlette(
        routes=[
            Route("/", files.page),
            Route("/t/{table}", files.page),
            Route("/cards/{card}.svg", _card),
            Route("/api/options", tables.options),
            Route("/api/edge", tables.edge, methods=["POST"]),
            Route("/api/tables", tables.open_table, methods=["POST"]),
            WebSocketRoute("/ws/{table}", tables.connect),
            Mount("/static", files),
        ],
        middleware=[Middleware(Guard, names=host_names)],
        exception_handlers={DeckkitError: _refusal},
        lifespan=tables.lifespan,
    )


async def _card(request: Request) -> Response:
    picture = Card(request.path_params["card"]).svg()
    return Response(picture, media_type="image/svg+xml", headers={"cache-control": "max-age=86400"})


async def _refusal(_: Request, error: Exception) -> Response:
    """Answer a request that raised one of deckkit's errors, with its reason."""
    if isinstance(error, rule_form.FieldError):
        return JSONResponse({"error": str(error), "field": error.field}, 400)
    if isinstance(error, ShareError):
        return JSONResponse({"error": str(error)}, 429)
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, BusyError) else 400)


class _Tables:
    """The handlers that need the server's state: its open tables and its analysts."""

    def __init__(self, limits: Limits, new_table: Callable[[bj.Rules], bj.Table]) -> None:
        self._limits = limits
        self._new_table = new_table
        self._directory = Directory(limits)
        # Apart, so that people trying out rules never hold up a hint.
        self._lobby_analyst = Analyst(limits.waiting_analyses)
        self._hint_analyst = Analyst(limits.waiting_analyses)

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(self._sweep())
        try:
            yield
        finally:
            sweeper.cancel()
            self._lobby_analyst.close()
            self._hint_analyst.close()

    async def _sweep(self) -> None:
        """Close idle tables for as long as the server runs."""
        while True:
            await asyncio.sleep(self._limits.idle_seconds / _SWEEPS_PER_IDLE_TIME)
            self._directory.close_idle()

    async def options(self, _: Request) -> Response:
        """Send what the lobby needs to build its form."""
        form = rule_form.form_for(bj.Rules)
        return JSONResponse(form | {"name_length": self._limits.name_length})

    async def edge(self, request: Request) -> Response:
        rules = await self._rules_in(request)
        edge = await self._lobby_analyst.run(lambda: bj.house_edge(rules))
        return JSONResponse({"rules": str(rules), "rules_in_words": rules.describe(), "edge": edge})

    async def open_table(self, request: Request) -> Response:
        rules = await self._rules_in(request)
        address = request.client.host if request.client else ""
        self._directory.make_space(address)  # A refusal should cost no analysis.
        edge, bots = await self._lobby_analyst.run(lambda: (bj.house_edge(rules), bots_for(rules)))
        live = LiveRoom(Room(self._new_table(rules), edge, bots, self._limits), self._hint_analyst)
        return JSONResponse({"table": self._directory.add(live, address)}, 201)

    async def connect(self, socket: WebSocket) -> None:
        await socket.accept()
        client = Client(socket, self._limits.unsent_messages)
        if live := self._directory.find(socket.path_params["table"]):
            await live.serve(client)
        else:
            client.close("there is no such table; it may have closed", FINAL)
            await client.finish()

    async def _rules_in(self, request: Request) -> bj.Rules:
        """Read the rules in a request's body, stopping as soon as it is too long."""
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._limits.message_bytes:
                raise ArgumentError(f"a message has at most {self._limits.message_bytes:,} bytes")
        rules = rule_form.read_rules(bj.Rules, json_object(body))
        with rule_form.blaming(bj.Rules, "max_bet"):
            check_limits(rules)
        return rules
