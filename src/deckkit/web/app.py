"""The server's routes: the page and its files, the lobby's requests and each table's socket."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket

from deckkit._frontends.wording import printable
from deckkit._support.checks import unknown_name
from deckkit.cards import Card
from deckkit.errors import DeckkitError
from deckkit.web import rule_form
from deckkit.web.client import FINAL, TRY_AGAIN, Client, json_object, read_message
from deckkit.web.directory import Directory, ShareError, household
from deckkit.web.games import ServedGame
from deckkit.web.guard import Guard
from deckkit.web.limits import BusyError, FaultError, Limits, RefusedError
from deckkit.web.live import for_a_page, log
from deckkit.web.players import checked_name
from deckkit.web.server import PageFiles
from deckkit.web.snapshots import Json
from deckkit.web.store import Store, StoreError
from deckkit.web.workers import Runner, Workers

_TIDIES_PER_IDLE_TIME = 10
_MOST_TOKENS = 16
_STATUS_OF_ERROR = {ShareError: 429, BusyError: 503, StoreError: 507, FaultError: 500}


def create_app(
    store: Store, games: Sequence[ServedGame], limits: Limits, host_names: Collection[str] = ()
) -> Starlette:
    """Return the application, which answers to ``host_names`` as well as to localhost."""
    tables = _Tables(store, games, limits)
    files = PageFiles()
    return Starlette(
        routes=[
            Route("/", files.page),
            Route("/t/{table}", files.page),
            Route("/cards/{card}.svg", _card),
            Route("/api/games", tables.games),
            Route("/api/summary", tables.summary, methods=["POST"]),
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
    return JSONResponse({"error": _reported(error)}, _STATUS_OF_ERROR.get(type(error), 400))


def _reported(error: Exception) -> Json:
    """Return an error as a page may see it. The server's own faults go to the terminal in full."""
    if isinstance(error, FaultError | StoreError):
        log.error("%s", printable(str(error)))
    return for_a_page(error)


class _Tables:
    """The handlers that need the server's state: its games, its tables and its workers."""

    def __init__(self, store: Store, games: Sequence[ServedGame], limits: Limits) -> None:
        self._limits = limits
        ours, self._analysts = Workers(limits, limits.workers), Workers(limits, 2)
        self._runners = {game.name: Runner(game, limits, ours, self._analysts) for game in games}
        self._directory = Directory(store, self._runners, limits)
        self._lobby = [
            {"name": game.name, "title": game.host.title}
            | rule_form.form_for(game.host.entry.rules_class)
            for game in games
        ]

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        tidier = asyncio.create_task(self._keep_tidy())
        for runner in self._runners.values():
            if runner.game.own:  # At once, so that the file is read before it can be edited.
                runner.workers.start_another()
        try:
            yield
        finally:
            tidier.cancel()
            self._directory.close()
            for workers in {self._analysts, *(one.workers for one in self._runners.values())}:
                await workers.close()

    async def _keep_tidy(self) -> None:
        while True:
            try:
                await self._directory.tidy()
            except StoreError as error:
                _reported(error)
            await asyncio.sleep(self._limits.idle_seconds / _TIDIES_PER_IDLE_TIME)

    async def games(self, _: Request) -> Response:
        """Send what the lobby needs to build its forms."""
        return JSONResponse({"games": self._lobby})

    async def summary(self, request: Request) -> Response:
        runner, asked = await self._game_in(request)
        return JSONResponse({"summary": await runner.analyse("summary", form=asked["rules"])})

    async def open_table(self, request: Request) -> Response:
        runner, asked = await self._game_in(request)
        address = request.client.host if request.client else ""
        # A refusal should cost no analysis.
        name = checked_name(asked.get("name"), self._limits.name_length)
        self._directory.make_space(household(address))
        text = await runner.analyse("open", form=asked["rules"])
        return JSONResponse(await self._directory.open(runner.game, text, address, name), 201)

    async def connect(self, socket: WebSocket) -> None:
        await socket.accept()
        client = Client(socket, self._limits.unsent_messages)
        tokens = await self._tokens_from(socket)
        try:
            if tokens is None:
                client.close("a connection must start with a hello", TRY_AGAIN)
            else:
                live = await self._directory.find(socket.path_params["table"])
                await live.serve(client, tokens)
        except DeckkitError as error:
            client.close(_reported(error)["message"], FINAL, can_retry=True)
        if client.closing.done():
            await client.finish()

    async def _tokens_from(self, socket: WebSocket) -> list[object] | None:
        """Return the tokens in a connection's first message, or ``None`` if it is no hello."""
        with suppress(TimeoutError, RefusedError):
            async with asyncio.timeout(self._limits.hello_seconds):
                packet = await socket.receive()
            hello = read_message(packet.get("text") or "", self._limits.message_bytes)
            tokens = hello.get("tokens", [])
            if hello.get("type") == "hello" and isinstance(tokens, list):
                return tokens[:_MOST_TOKENS]
        return None

    async def _game_in(self, request: Request) -> tuple[Runner, Json]:
        """Read a request's body, stopping as soon as it is too long, and find the game it names."""
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._limits.message_bytes:
                raise RefusedError(f"a message has at most {self._limits.message_bytes:,} bytes")
        asked: Json = {"rules": {}} | json_object(body)
        game = asked.get("game")
        if not isinstance(game, str) or game not in self._runners:
            raise RefusedError(unknown_name("game", game, self._runners))
        if not isinstance(asked["rules"], dict):
            raise RefusedError("the rules must be a JSON object")
        return self._runners[game], asked
