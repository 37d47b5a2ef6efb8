"""A process that does jobs for the server. Each request and each reply is a line of JSON."""

import faulthandler
import json
import os
import sys
import threading
from queue import SimpleQueue
from typing import TextIO

from deckkit.errors import FormatError
from deckkit.web.games import ServedGame, our_games, own_game
from deckkit.web.jobs import Jobs
from deckkit.web.limits import Limits, RefusedError
from deckkit.web.snapshots import Json

_NICENESS = 5


def _listen(requests: TextIO, queue: SimpleQueue[str]) -> None:
    """Pass on the requests. When the server has gone, stop even in the middle of a job."""
    for line in requests:
        queue.put(line)
    os._exit(0)


def _games_for(setting: Json) -> list[ServedGame]:
    if not setting["source"]:
        return our_games()
    game = own_game(setting["source"])
    if game.fingerprint != setting["fingerprint"]:
        raise FormatError("it has changed since the server started", path=game.source)
    return [game]


def _reply_to(request: Json, game: ServedGame, jobs: Jobs) -> Json:
    try:
        return {"result": getattr(jobs, request["job"])(**request["arguments"])}
    except RefusedError as error:
        return {"refused": str(error), "field": error.field}
    except Exception as error:
        located = game.own.located(error) if game.own else error
        return {"fault": f"{error!r}" if located is error else str(located)}


def main() -> None:
    # A user's game may print, or ask for input. Neither must touch the talk with the server.
    requests, replies = open(os.dup(0), encoding="ascii"), open(os.dup(1), "w", encoding="ascii")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        os.nice(_NICENESS)  # People's moves come before bots' thoughts.
    queue: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, queue), daemon=True).start()

    setting = json.loads(queue.get())
    try:
        games = {game.name: game for game in _games_for(setting)}
    except Exception as error:
        print(json.dumps({"fault": str(error)}), file=replies, flush=True)
        return
    limits = Limits(**setting["limits"])
    jobs = {name: Jobs(game.host, limits) for name, game in games.items()}
    reply: Json = {"result": "ready"}
    while True:
        print(json.dumps(reply), file=replies, flush=True)
        request = json.loads(queue.get())
        if setting["source"]:  # Show its author where a job is stuck, before it is stopped.
            faulthandler.dump_traceback_later(0.9 * limits.job_seconds)
        reply = _reply_to(request, games[request["game"]], jobs[request["game"]])
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
