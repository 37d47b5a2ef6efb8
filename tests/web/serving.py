"""A real server on loopback, and players who speak its protocol."""

import json
import signal
import subprocess
import sys
import tempfile
import threading
import urllib.error
import urllib.request
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from websockets.sync.client import connect

from deckkit import Deck
from deckkit.web.app import create_app
from deckkit.web.directory import Directory
from deckkit.web.games import our_games, own_game
from deckkit.web.limits import Limits
from deckkit.web.server import listen, server_for
from deckkit.web.store import Store
from tests.web.rooms import with_deck

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
EXAMPLES = Path(__file__).parents[2] / "examples"


class Player:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []
        self.state = self.token = None

    def send(self, kind, /, **fields):
        step = {"step": self.state["step"]} if self.state else {}
        self.socket.send(json.dumps({"type": kind, **step, **fields}))

    def wait(self, kind="state", test=lambda message: True):
        """Return the next message of this kind that passes the test."""
        while True:
            self.heard.append(self.socket.recv(timeout=60))
            message = json.loads(self.heard[-1])
            if message["type"] == "state":
                self.state = message
            if message["type"] == "seated":
                self.token = message["token"]
            if message["type"] == kind and test(message):
                return message

    def until(self, test):
        """Return the latest state if it passes the test, or else the next that does."""
        return self.state if self.state and test(self.state) else self.wait(test=test)

    def choices(self):
        """Wait for this player's turn, and list the texts of the choices."""
        state = self.until(lambda state: state["you"]["choices"])
        return [choice["text"] for choice in state["you"]["choices"]]

    def act(self, action):
        """Play on this player's turn, and return the state that acknowledges it."""
        self.choices()
        step = self.state["step"]
        self.send("act", action=action)
        return self.wait(test=lambda state: state["step"] > step)

    def refusal(self, kind, /, **fields):
        """Send a message, and return why the server refuses it."""
        self.send(kind, **fields)
        return self.wait("error")["message"]


class Site:
    def __init__(self, port, stack):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self._stack = stack

    def request(self, path, body=None, **headers):
        """Return the status and the text of a GET, or with a body of a POST."""
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        try:
            with DIRECT.open(
                urllib.request.Request(self.url + path, data, headers), timeout=60
            ) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def try_to_open(self, game="hearts", rules=None, name="Ada", **headers):
        body = {"game": game, "rules": rules or {}, "name": name}
        return self.request("/api/tables", body, **headers)

    def open_table(self, game="hearts", /, **rules):
        """Return a new table, and Ada, who has opened it and sits at it."""
        status, text = self.try_to_open(game, rules)
        assert status == 201, text
        opened = json.loads(text)
        ada = self.connect(opened["table"], opened["token"])
        ada.wait()
        return opened["table"], ada

    def connect(self, table, *tokens, **options):
        address = f"{self.url.replace('http', 'ws')}/ws/{table}"
        socket = connect(address, proxy=None, close_timeout=0.2, max_queue=None, **options)
        player = Player(self._stack.enter_context(socket))
        player.send("hello", tokens=tokens)
        return player

    def seat(self, table, name):
        player = self.connect(table)
        player.send("sit", name=name)
        player.wait(test=lambda state: state["you"])
        return player


@contextmanager
def serving(cards=None, *, games=(), path=None, port=0, **limits):
    """Run a server in a thread, with these limits and these games of a user's.

    With ``cards``, each new table of deckkit's games deals just those.
    """
    with ExitStack() as stack:
        path = path or Path(stack.enter_context(tempfile.TemporaryDirectory()), "tables.sqlite3")
        store = stack.enter_context(closing(Store(path)))
        if cards is not None:
            stack.enter_context(_dealing(cards))
        served = [*(own_game(str(source)) for source in games), *our_games()]
        app = create_app(store, served, Limits(**{"bot_seconds": 0.001} | limits))
        server = server_for(app)
        listener = stack.enter_context(listen("127.0.0.1", port))
        site = Site(listener.getsockname()[1], stack.enter_context(ExitStack()))
        site.store = store
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield site
        finally:
            server.should_exit = True
            thread.join(20)


@contextmanager
def _dealing(cards):
    original = Directory.open

    def stacked(directory, game, text, *rest):
        return original(directory, game, with_deck(game.host, text, Deck.stacked(cards)), *rest)

    with patch.object(Directory, "open", stacked):
        yield


@contextmanager
def command(path, *options, port=0):
    """Run ``deckkit serve`` itself. The site has the ``process``, which is killed at the end."""
    arguments = ["serve", "--port", port, "--database", path, *options]
    with (
        subprocess.Popen(
            [sys.executable, "-m", "deckkit", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
        ExitStack() as stack,
    ):
        try:
            banner = process.stdout.readline()
            assert banner.startswith("Cards at http://127.0.0.1:"), process.stderr.read()
            site = Site(int(banner.split()[2].rstrip("/").rpartition(":")[2]), stack)
            site.process = process
            yield site
        finally:
            process.kill()
