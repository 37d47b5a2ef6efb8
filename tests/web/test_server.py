import asyncio
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from deckkit import Deck
from deckkit import blackjack as bj
from deckkit.web.client import Client
from deckkit.web.limits import Limits
from deckkit.web.room import Room, bots_for
from tests.web.serving import Site, serving

CARDS = "2c 9d 6h 3c Td Qs 4c 5c 8h 7s"


def dealt(site):
    """Deal a round to Ada and Bob. Return the table, them, and the state at Ada's turn."""
    table = site.open_table()
    ada, bob = site.seat(table, "Ada"), site.seat(table, "Bob")
    ada.send("bet", amount="7.5", step=0)
    bob.send("bet", amount=10, step=0)
    return table, ada, bob, ada.wait(test=lambda state: state["turn"] == "Ada")


def cards_of(state, player=0):
    return [card["code"] for card in state["players"][player]["hands"][0]["cards"]]


def test_a_round_with_a_hint_a_repeat_and_a_return():
    with serving(CARDS) as site:
        table, ada, bob, state = dealt(site)
        assert state["you"]["legal"] == ["hit", "stand", "double"]
        assert state["edge"] == bj.house_edge(bj.Rules())
        ada.send("hint")
        assert ada.wait("hint")["values"] == bj.advise(site.tables[0].view(0)).values
        assert "not your turn" in bob.refusal("act", action="hit", step=state["step"])
        assert "not your turn" in bob.refusal("hint")
        assert "cannot split" in ada.refusal("act", action="split", step=state["step"])
        for _ in range(2):
            ada.send("act", action="hit", step=state["step"])
        assert "not a kind" in ada.refusal("ping")
        ada.socket.close()
        bob.wait(test=lambda state: state["players"][0]["absent"])

        again, stranger = site.connect(table), site.connect(table)
        stranger.send("hello", token=ada.token[:-1] + "é")
        assert stranger.wait()["you"] is None
        assert "take a seat" in stranger.refusal("act", action="stand", step=state["step"] + 1)
        again.send("hello", token=ada.token)
        state = again.wait(test=lambda state: state["you"])
        assert state["you"]["name"] == "Ada"
        assert cards_of(state) == ["2c", "3c", "4c"]

        everything = "".join(ada.heard + bob.heard + again.heard + stranger.heard)
        for secret in ('"Qs"', "queen", '"5c"', str(site.tables[0].game_id)):
            assert secret not in everything
        assert ada.token not in "".join(bob.heard + stranger.heard)
        again.send("act", action="stand", step=state["step"])
        bob.send(
            "act", action="stand", step=bob.wait(test=lambda state: state["turn"] == "Bob")["step"]
        )
        state = bob.wait(test=lambda state: state["phase"] == "over")
        assert [player["chips"] for player in state["players"]] == ["992.5", "990"]


def test_the_table_goes_on_without_those_who_stall():
    with serving(CARDS, turn_seconds=0.3) as site:
        table = site.open_table()
        ada = site.seat(table, "Ada")
        site.seat(table, "Never bets")
        ada.send("add_bot", kind="dealer")
        ada.send("bet", amount=10, step=0)
        assert 0 < ada.wait(test=lambda state: state["turn"] == "Ada")["seconds"] <= 0.3
        state = ada.wait(test=lambda state: state["phase"] == "over")
        assert cards_of(state) == ["2c", "3c"]
        assert state["players"][1]["hands"] == []
        assert cards_of(state, 2) == ["9d", "Td"]


@pytest.mark.parametrize(
    ("packet", "message"),
    [
        ("{", "JSON object"),
        ("[]", "JSON object"),
        (b"\xff", "JSON object"),
        ("[" * 3000, "JSON object"),
        (" " * 5000, "4,096 bytes"),
        ('{"type": []}', "not a kind"),
        ('{"type": "add_bot", "kind": {}}', "no bot"),
        ('{"type": "bet", "amount": "1e999999", "step": 0}', "a bet must"),
        ('{"type": "bet", "amount": 5000, "step": 0}', "has only"),
        ('{"type": "remove_bot", "name": "Ada"}', "only a bot"),
        ('{"type": "rebuy"}', "no longer bet"),
    ],
    ids=range(11),
)
def test_a_bad_message_is_refused_and_disturbs_no_one(packet, message):
    with serving() as site:
        table = site.open_table()
        ada, bob = site.seat(table, "Ada"), site.seat(table, "Bob")
        bob.socket.send(packet)
        assert message in bob.wait("error")["message"]
        ada.send("bet", amount=10, step=0)
        assert bob.wait(test=lambda state: state["players"][0]["bet"])["round"] == 0


def test_limits():
    with serving(
        hello_seconds=0.1,
        tables=1,
        seats=2,
        connections_per_table=3,
        message_burst=8,
        messages_per_second=1,
    ) as site:
        table = site.open_table()
        assert site.request("/api/tables", {}) == (
            503,
            '{"error":"the server has its limit of 1 tables open"}',
        )
        assert site.request("/api/edge", b" " * 5000)[0] == 400
        assert "decks must" in site.request("/api/edge", {"decks": "0"})[1]
        site.seat(table, "Ada")
        late = site.connect(table)
        for name, reason in [
            ("x" * 21, "1 to 20"),
            ("\x1b[2J", "printable"),
            (7, "1 to 20"),
            ("ADA", "already"),
        ]:
            assert reason in late.refusal("sit", name=name)
        flooder = site.seat(table, "Bob")
        assert "seats are taken" in late.refusal("sit", name="Cy")
        assert "3 connections" in site.connect(table).wait("error")["message"]
        assert "no such table" in site.connect("other").wait("error")["message"]
        for _ in range(8):
            flooder.send("hello", token=flooder.token)
        assert "messages a second" in flooder.wait("error")["message"]
        late.wait(test=lambda state: state["players"][-1]["absent"])


def test_idle_tables_expire():
    with serving(idle_seconds=0.5, tables=1) as site:
        ada = site.seat(site.open_table(), "Ada")
        assert "idle" in ada.wait("error")["message"]
        with pytest.raises(ConnectionClosed):
            ada.wait()
        assert site.request("/api/tables", {})[0] == 201


def test_host_and_origin_are_checked():
    with serving() as site:
        assert site.request("/", Host="localhost:1")[0] == 200
        assert site.request("/", Host="other.example")[0] == 403
        assert site.request("/", Host="[")[0] == 403
        assert site.request("/api/tables", {}, Origin=site.url)[0] == 201
        assert site.request("/api/tables", {}, Origin="null")[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            site.connect(site.open_table(), origin="http://other.example")


def test_play_goes_on_while_an_analysis_runs(monkeypatch):
    started, release = threading.Event(), threading.Event()

    def stalled_analysis(rules):
        started.set()
        release.wait(20)
        return 0.0

    with serving(CARDS, waiting_analyses=1) as site, ThreadPoolExecutor(1) as pool:
        _, ada, _, state = dealt(site)
        monkeypatch.setattr(bj, "house_edge", stalled_analysis)
        slow = pool.submit(site.request, "/api/edge", {})
        assert started.wait(20)
        ada.send("act", action="stand", step=state["step"])
        ada.wait(test=lambda state: state["turn"] == "Bob")
        assert site.request("/api/edge", {})[0] == 503
        assert not slow.done()
        release.set()


def test_a_client_that_never_reads_costs_one_state_and_is_dropped():
    async def fill():
        client = Client(socket=None, most_unsent=4)
        for step in range(1000):
            client.send({"type": "state", "step": step})
        assert list(client._unsent) == [{"type": "state", "step": 999}]
        assert not client.closing.done()
        for _ in range(4):
            client.refuse("no")
        assert client.closing.done()

    asyncio.run(fill())


def test_coming_and_going_around_a_round():
    rules = bj.Rules(insurance=False)
    room = Room(bj.Table(rules, deck=Deck.stacked(CARDS)), 0, bots_for(rules), Limits())
    ada = room.sit("Ada", 0)
    room.bet(ada, 10, 0, 0)
    bob = room.sit("Bob", 1)
    assert room.actor == ada
    assert bob.seat is None
    room.leave(ada, 2)
    assert room.deadline == 2
    assert room.holder(ada.token) is None
    room.tick(2)
    assert room.players == [bob]
    assert room.table.players == (bj.Player("Bob", 1000),)
    bob.absent_since = 2
    room.look_ahead(1000)
    assert not room.players


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_the_command_serves_on_loopback_until_ctrl_c():
    with subprocess.Popen(
        [sys.executable, "-m", "deckkit", "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = process.stdout.readline().split()[2]
            assert address.startswith("http://127.0.0.1:")
            site = Site(address.rstrip("/").rpartition(":")[2], ExitStack())
            assert "european" in json.loads(site.request("/api/options")[1])["presets"]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(20) == 0
        assert process.stderr.read() == ""
