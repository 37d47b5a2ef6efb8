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

TABLES, PLAYERS, ROUNDS, THINKING_SECONDS, MOST_SECONDS = 50, 4, 10, 0.25, 120


async def play(address: str, name: str, latencies: list[float]) -> None:
    """Hit below 17, and check that the chips are the buy-in plus every result that was shown."""
    async with connect(address, proxy=None) as socket:
        await socket.send(json.dumps({"type": "sit", "name": name}))
        answered, sent, nets = None, None, {}
        async for text in socket:
            state = json.loads(text)
            if state["type"] == "error":
                raise RuntimeError(state["message"])
            if (
                state["type"] != "state"
                or len(state["players"]) < PLAYERS
                or state["step"] == answered
            ):
                continue
            if sent is not None:
                latencies.append(time.perf_counter() - sent)
                sent = None
            me = next(player for player in state["players"] if player["name"] == name)
            if state["phase"] == "over":
                nets[state["round"]] = sum(Fraction(hand["net"]) for hand in me["hands"])
                if state["round"] == ROUNDS:
                    if Fraction(me["chips"]) != 1000 + sum(nets.values()) or len(nets) <= ROUNDS:
                        raise RuntimeError(f"{name}'s chips do not add up")
                    return
                message = {"type": "bet", "amount": 5}
            elif legal := state["you"]["legal"]:
                is_low = int(me["hands"][0]["total"].split()[-1].replace("blackjack", "21")) < 17
                message = {
                    "type": "act",
                    "action": "decline" if "decline" in legal else "hit" if is_low else "stand",
                }
            else:
                continue
            await asyncio.sleep(THINKING_SECONDS)
            answered, sent = (
                state["step"],
                time.perf_counter() if message["type"] == "act" else None,
            )
            await socket.send(json.dumps(message | {"step": answered}))


async def run(url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    tables = [json.load(direct.open(f"{url}api/tables", b"{}"))["table"] for _ in range(TABLES)]
    latencies: list[float] = []
    start = time.perf_counter()
    async with asyncio.timeout(MOST_SECONDS), asyncio.TaskGroup() as group:
        for table in tables:
            for player in range(PLAYERS):
                group.create_task(
                    play(f"ws{url.removeprefix('http')}ws/{table}", f"P{player}", latencies)
                )
    median, slow, worst = np.percentile(latencies, [50, 99, 100]) * 1e3
    print(f"{len(latencies):,} actions in {time.perf_counter() - start:.0f} s; all chips add up")
    print(f"action to new state: median {median:.1f} ms, 99% {slow:.1f} ms, worst {worst:.1f} ms")


def main() -> None:
    heading(f"Browser table, {TABLES} tables of {PLAYERS}")
    command = [sys.executable, "-m", "deckkit", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            asyncio.run(run(server.stdout.readline().split()[2]))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
