"""A bounded load run on loopback: 50 tables of 4 players, against a server of its own."""

from measure import heading

# isort: split
import asyncio
import json
import subprocess
import sys
import time
import urllib.request
from fractions import Fraction

import numpy as np
from websockets.asyncio.client import connect

TABLES = 50
PLAYERS = 4
ROUNDS = 10
THINKING_SECONDS = 0.25
MOST_SECONDS = 120
BUY_IN = 1000


def choose_action(legal: list[str], total: str) -> str:
    """Decline any offer, and hit below 17. ``total`` is as the page shows it, such as "soft 18"."""
    if "decline" in legal:
        return "decline"
    return "hit" if total != "blackjack" and int(total.split()[-1]) < 17 else "stand"


def check_chips(player: dict, net_by_round: dict[int, Fraction]) -> None:
    """Check that a player's chips are the buy-in plus every result that they were shown."""
    saw_every_round = len(net_by_round) == ROUNDS + 1  # Round 0 is the table before any deal.
    if not saw_every_round or Fraction(player["chips"]) != BUY_IN + sum(net_by_round.values()):
        raise RuntimeError(f"{player['name']}'s chips do not add up")


async def play(address: str, name: str, latencies: list[float]) -> None:
    """Play every round as one person, noting how long each action waits for the next state."""
    async with connect(address, proxy=None) as socket:
        await socket.send(json.dumps({"type": "sit", "name": name}))
        answered_step = None
        acted_at = None
        net_by_round = {}
        async for text in socket:
            state = json.loads(text)
            if state["type"] == "error":
                raise RuntimeError(state["message"])
            if state["type"] != "state":
                continue
            if len(state["players"]) < PLAYERS or state["step"] == answered_step:
                continue
            if acted_at is not None:
                latencies.append(time.perf_counter() - acted_at)
                acted_at = None
            own = next(player for player in state["players"] if player["name"] == name)
            if state["phase"] == "over":
                net_by_round[state["round"]] = sum(Fraction(hand["net"]) for hand in own["hands"])
                if state["round"] == ROUNDS:
                    check_chips(own, net_by_round)
                    return
                message = {"type": "bet", "amount": 5}
            elif legal := state["you"]["legal"]:
                message = {"type": "act", "action": choose_action(legal, own["hands"][0]["total"])}
            else:
                continue
            await asyncio.sleep(THINKING_SECONDS)
            answered_step = state["step"]
            if message["type"] == "act":
                acted_at = time.perf_counter()
            await socket.send(json.dumps(message | {"step": answered_step}))


async def run(url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    tables = [json.load(direct.open(f"{url}api/tables", b"{}"))["table"] for _ in range(TABLES)]
    latencies: list[float] = []
    start = time.perf_counter()
    async with asyncio.timeout(MOST_SECONDS), asyncio.TaskGroup() as group:
        for table in tables:
            address = f"ws{url.removeprefix('http')}ws/{table}"
            for player in range(PLAYERS):
                group.create_task(play(address, f"P{player}", latencies))
    median, slow, worst = np.percentile(latencies, [50, 99, 100]) * 1e3
    print(f"{len(latencies):,} actions in {time.perf_counter() - start:.0f} s; all chips add up")
    print(f"action to new state: median {median:.1f} ms, 99% {slow:.1f} ms, worst {worst:.1f} ms")


def main() -> None:
    heading(f"Browser table, {TABLES} tables of {PLAYERS}")
    command = [sys.executable, "-m", "deckkit", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[2]  # From "Blackjack at http://...".
            asyncio.run(run(url))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
