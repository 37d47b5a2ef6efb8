"""50 tables of four on loopback, in mixed games: how soon moves are answered, and what kills lose.

It runs a server of its own, with its database in a temporary folder.
"""

from measure import heading

# isort: split
import asyncio
import gc
import json
import random
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

TABLES = 50
PLAYERS = 4
GAMES = [
    ("blackjack", {}),
    ("poker", {}),
    ("hearts", {}),
    ("euchre", {}),
    ("spades", {}),
    ("cribbage", {"players": 4}),
    ("poker", {"game": "triple-draw", "limit": "fixed-limit"}),
]
THINKING_SECONDS = (1, 0.25)
"""On average, before each move: brisk people, and then a rush, in which the kills come too."""
TIMED_SECONDS = 30
KILLS = 20


class Server:
    """``deckkit serve``, which comes back on the same port and the same file."""

    def __init__(self, database: Path) -> None:
        self._database, self.port = database, 0

    async def start(self) -> None:
        options = ["--port", str(self.port), "--database", str(self._database)]
        command = [sys.executable, "-m", "deckkit", "serve", *options]
        self._process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
        banner = await self._process.stdout.readline()
        self.port = int(banner.split()[2].rstrip(b"/").rpartition(b":")[2])

    async def kill(self) -> None:
        self._process.kill()
        await self._process.wait()

    def open_table(self, game: str, rules: dict) -> dict:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        body = json.dumps({"game": game, "rules": rules, "name": "P0"}).encode()
        return json.load(direct.open(f"http://127.0.0.1:{self.port}/api/tables", body))


class Player:
    """A person who plays at random, reconnects, and checks that the table never goes back."""

    def __init__(self, address: str, name: str, token: str | None) -> None:
        self._address, self._name, self._token = address, name, token
        self._last: dict | None = None
        self.is_playing = False
        self.thinking_seconds = THINKING_SECONDS[0]
        self.waits: list[float] = []
        self.returns = self.losses = 0

    async def run(self) -> None:
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(self._address, proxy=None) as socket:
                    await self._play(socket)
            self.is_playing = False
            await asyncio.sleep(0.25)

    async def _play(self, socket: ClientConnection) -> None:
        await socket.send(json.dumps({"type": "hello", "tokens": [self._token]}))
        if self._token is None:
            await socket.send(json.dumps({"type": "sit", "name": self._name}))
        answered, sent_at = None, None
        async for text in socket:
            state = json.loads(text)
            if state["type"] == "error":
                raise RuntimeError(state["message"])
            self._token = state.get("token", self._token)
            if state["type"] != "state" or self._token is None:
                continue
            if self._last is not None and not self.is_playing:
                self._check_return(state)
            self._last, self.is_playing = state, True
            if sent_at is not None and state["step"] > answered[0]:
                self.waits.append(time.perf_counter() - sent_at)
                sent_at = None
            message = next_message(state)
            if message and (state["step"], message["type"]) != answered:
                answered = state["step"], message["type"]
                await asyncio.sleep(random.uniform(0, 2 * self.thinking_seconds))
                sent_at = time.perf_counter() if message["type"] == "act" else None
                await socket.send(json.dumps(message | {"step": state["step"]}))

    def _check_return(self, state: dict) -> None:
        """The table may be ahead of the last state that was read, but never behind or different."""
        last = self._last
        is_same = all(state[part] == last[part] for part in ("areas", "facts", "log"))
        is_whole = state["step"] > last["step"] or (state["step"] == last["step"] and is_same)
        self.returns += 1
        self.losses += not (is_whole and state["you"]["seat"] == last["you"]["seat"])


def next_message(state: dict) -> dict | None:
    you = state["you"]
    people = [seat["player"] for seat in state["seats"] if seat["player"]]
    if you is None or len(people) < PLAYERS:
        return None
    if state["turn"] is None:
        return {"type": "buy_in"} if you["may_buy_in"] else {"type": "ready", "wager": {"bet": 5}}
    if not you["choices"]:
        return None
    choice = random.choice(you["choices"])
    amount = f" {choice['amounts'][0]}" if "amounts" in choice else ""
    return {"type": "act", "action": choice["text"] + amount}


async def until_all_play(players: list[Player]) -> None:
    async with asyncio.timeout(60):
        while not all(player.is_playing for player in players):
            await asyncio.sleep(0.1)


def count_actions(players: list[Player]) -> int:
    return sum(len(player.waits) for player in players)


async def measure(server: Server, players: list[Player]) -> None:
    await until_all_play(players)
    for seconds in THINKING_SECONDS:
        for player in players:
            player.thinking_seconds = seconds
            player.waits.clear()
        await asyncio.sleep(TIMED_SECONDS)
        waits = [wait for player in players for wait in player.waits]
        median, slow = np.percentile(waits, [50, 99]) * 1e3
        rate = len(waits) / TIMED_SECONDS
        print(
            f"{rate:.0f} actions a second: answers in a median {median:.1f} ms, 99% {slow:.1f} ms"
        )

    for _ in range(KILLS):
        await asyncio.sleep(random.uniform(0.5, 1.5))
        await server.kill()
        await server.start()
        await until_all_play(players)
    returns = sum(player.returns for player in players)
    losses = sum(player.losses for player in players)
    actions = count_actions(players) - len(waits)
    print(f"{KILLS} kills among {actions:,} actions: {losses} of {returns:,} returns found a loss")


async def run(server: Server) -> None:
    await server.start()
    try:
        players = []
        for game, rules in islice(cycle(GAMES), TABLES):
            opened = server.open_table(game, rules)
            address = f"ws://127.0.0.1:{server.port}/ws/{opened['table']}"
            tokens = [opened["token"], *[None] * (PLAYERS - 1)]
            players += [Player(address, f"P{seat}", token) for seat, token in enumerate(tokens)]
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(player.run()) for player in players]
            await measure(server, players)
            for task in tasks:
                task.cancel()
    finally:
        await server.kill()


def main() -> None:
    heading(f"Browser tables, {TABLES} of {PLAYERS}")
    gc.disable()  # The players' own pauses would be counted against the server.
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(Server(Path(folder, "tables.sqlite3"))))


if __name__ == "__main__":
    main()
