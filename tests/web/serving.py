"""A real server on loopback, and players who speak its protocol."""

import json
import threading
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager

from websockets.sync.client import connect

from deckkit import Deck
from deckkit import blackjack as bj
from deckkit.web.app import create_app
from deckkit.web.limits import Limits
from deckkit.web.server import listen, server_for

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Player:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []

    def send(self, kind, /, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def wait(self, kind="state", test=lambda message: True):
        """Return the next message of this kind that passes the test."""
        while True:
            self.heard.append(self.socket.recv(timeout=20))
            message = json.loads(self.heard[-1])
            if message["type"] == kind and test(message):
                return message

    def refusal(self, kind, /, **fields):
        """Send a message, and return why the server refuses it."""
        self.send(kind, **fields)
        return self.wait("error")["message"]


class Site:
    def __init__(self, port, stack):
        self.url = f"http://127.0.0.1:{port}"
        self.tables = []
        self._stack = stack

    def request(self, path, body=None, **headers):
        """Return the status and the text of a GET, or with a body of a POST."""
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        try:
            with DIRECT.open(
                urllib.request.Request(self.url + path, data, headers), timeout=30
            ) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def open_table(self, **rules):
        return json.loads(self.request("/api/tables", rules)[1])["table"]

    def connect(self, table, **options):
        address = f"{self.url.replace('http', 'ws')}/ws/{table}"
        return Player(
            self._stack.enter_context(connect(address, proxy=None, close_timeout=0.2, **options))
        )

    def seat(self, table, name):
        player = self.connect(table)
        player.send("sit", name=name)
        player.token = player.wait("seated")["token"]
        return player


@contextmanager
def serving(cards=None, **limits):
    """Run a server with these limits, whose tables deal these cards."""

    def new_table(rules):
        site.tables.append(bj.Table(rules, deck=None if cards is None else Deck.stacked(cards)))
        return site.tables[-1]

    server = server_for(create_app(Limits(**{"bot_seconds": 0.01} | limits), new_table=new_table))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        port = listener.getsockname()[1]
        thread.start()
        try:
            with ExitStack() as stack:
                site = Site(port, stack)
                yield site
        finally:
            server.should_exit = True
            thread.join(10)
