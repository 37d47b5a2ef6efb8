"""The protocol, with its limits and its guards."""

import asyncio
import json
import mimetypes
import re
from pathlib import Path

import attrs
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

import deckkit.web
from deckkit import blackjack as bj
from deckkit._core.catalog import PACKAGE_OF_GAME
from deckkit.web.client import Client
from deckkit.web.directory import household
from tests.web.serving import DIRECT, serving


@pytest.fixture(scope="module")
def site():
    with serving(message_burst=1000) as shared:
        yield shared


def is_away(seat):
    return lambda state: (state["seats"][seat]["player"] or {}).get("is_away")


def test_a_round_with_a_hint_a_repeat_and_a_return():
    with serving("2c 9d 6h 3c Td Qs 4c 5c 8h 7s") as site:
        table, ada = site.open_table("blackjack")
        assert f"{bj.house_edge(bj.Rules()):.3%}" in json.loads(ada.heard[0])["summary"]
        bob = site.seat(table, "Bob")
        ada.send("ready", wager={"bet": "7.5"})
        bob.send("ready", wager={"bet": 10})
        assert ada.choices() == ["hit", "stand", "double"]
        ada.send("hint")
        assert ada.wait("hint")["action"] == "hit"
        bob.until(lambda state: state["round"])
        assert "not your turn" in bob.refusal("act", action="hit")
        assert "not your turn" in bob.refusal("hint")
        assert "not one of your choices" in ada.refusal("act", action="split")
        for _ in range(2):
            ada.send("act", action="hit")
        assert "not a kind" in ada.refusal("tick", thought="hit")
        ada.socket.close()
        bob.wait(test=is_away(0))

        stranger = site.connect(table, ada.token[:-1] + "é")
        assert stranger.wait()["you"] is None
        assert "take a seat" in stranger.refusal("act", action="stand")
        again = site.connect(table, None, ada.token)
        assert again.wait()["areas"][1]["note"] == "9 · bet 7.5"
        assert ada.token not in "".join(bob.heard + stranger.heard)
        again.act("stand")
        seats = bob.act("stand")["seats"]
        assert [seat["player"]["chips"] for seat in seats[:2]] == ["992.5", "990"]


@pytest.mark.parametrize(
    ("packet", "message"),
    [
        ("{", "JSON object"),
        ("[]", "JSON object"),
        (b"\xff", "JSON object"),
        ("[" * 3000, "JSON object"),
        (" " * 5000, "4,096 bytes"),
        ('{"type": []}', "not a kind"),
        ('{"type": "wake"}', "not a kind"),
        ('{"type": "add_bot", "kind": {}}', "no bot"),
        ('{"type": "move", "seat": [1]}', "no seat"),
        ('{"type": "send_away", "name": "Ada"}', "only a bot"),
        ('{"type": "buy_in"}', "buy in again"),
    ],
    ids=range(11),
)
def test_a_bad_message_is_refused_and_disturbs_no_one(site, packet, message):
    table, ada = site.open_table()
    bob = site.seat(table, "Bob")
    bob.socket.send(packet)
    assert message in bob.wait("error")["message"]
    ada.send("ready")
    assert bob.wait(test=lambda state: state["seats"][0]["player"]["is_ready"])["round"] == 0


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b" " * 5000, "4,096 bytes"),
        ({"name": "Ada"}, "game"),
        ({"game": "gin", "name": "Ada", "rules": []}, "JSON object"),
        ({"game": "gin", "name": "Ada", "rules": {"knock": 3}}, "knock"),
        ({"game": "gin", "name": " "}, "blank"),
        ({"game": "blackjack", "name": "Ada", "rules": {"max_bet": "0.001"}}, "at least 0.01"),
        ({"game": "blackjack", "name": "Ada", "rules": {"min_bet": 50, "max_bet": 5}}, "is above"),
    ],
    ids=range(7),
)
def test_a_table_that_cannot_be_opened_is_not_kept(site, body, cause):
    kept = site.store.labels()
    status, text = site.request("/api/tables", body)
    assert (status, cause in text) == (400, True)
    assert site.store.labels() == kept


def test_every_preset_of_every_game_is_offered_and_its_form_is_taken(site):
    games = json.loads(site.request("/api/games")[1])["games"]
    assert [game["name"] for game in games] == list(PACKAGE_OF_GAME)
    for game in games[1:]:  # Each of blackjack's would take an analysis.
        for form in game["presets"].values():
            assert site.request("/api/summary", {"game": game["name"], "rules": form})[0] == 200
    labels = {field["name"]: field["label"] for field in games[0]["fields"]}
    for name in attrs.fields_dict(bj.Rules):
        asked = {"game": "blackjack", "rules": {name: "?"}}
        refusal = json.loads(site.request("/api/summary", asked)[1])["error"]
        assert refusal["field"] == name
        assert refusal["message"].startswith(f"{labels[name]} must")


def test_a_tab_gets_its_own_seat_or_else_one_that_its_browser_is_not_using(site):
    table, ada = site.open_table()
    bob = site.seat(table, "Bob")
    assert site.connect(table, ada.token, bob.token, ada.token).wait()["you"]["seat"] == 0
    bob.socket.close()
    ada.wait(test=is_away(1))
    assert site.connect(table, None, ada.token, bob.token).wait()["you"]["seat"] == 1


def test_limits_on_connections_and_messages():
    with serving(connections_per_table=2, message_burst=8, messages_per_second=1) as site:
        table, ada = site.open_table()
        watcher = site.connect(table)
        watcher.wait()
        assert "2 connections" in site.connect(table, "wrong").wait("error")["message"]
        assert "no such table" in site.connect("other").wait("error")["message"]
        again = site.connect(table, ada.token)  # It takes the place of her older window.
        assert "2 connections" in ada.wait("error")["message"]
        for _ in range(10):
            again.send("withdraw")
        assert "messages a second" in again.wait("error")["message"]
        watcher.wait(test=is_away(0))
        site.connect(table).wait()
        assert site.connect(table, ada.token).wait()["you"]  # The latest watcher makes way.
        watcher.wait(test=lambda state: not is_away(0)(state))


def test_limits_on_tables_and_analyses():
    with serving(tables=3, tables_per_address=2) as site:
        assert [site.try_to_open()[0] for _ in range(3)] == [201, 201, 429]
        through_a_proxy = {"X-Forwarded-For": "192.0.2.7"}
        assert [site.try_to_open(**through_a_proxy)[0] for _ in range(2)] == [201, 503]
    with serving(waiting_analyses=0) as site:
        assert site.try_to_open()[0] == 503


def test_a_table_that_is_put_away_is_opened_again_by_its_link():
    with serving(idle_seconds=0.5, tables=1) as site:
        table, ada = site.open_table()
        assert "put away" in ada.wait("error")["message"]
        with pytest.raises(ConnectionClosed):
            ada.wait()
        assert site.connect(table, ada.token).wait()["you"]["seat"] == 0


def test_only_a_deserted_table_makes_way_for_a_new_one():
    with serving(deserted_seconds=0, tables=2) as site:
        site.open_table()
        deserted = json.loads(site.try_to_open()[1])
        site.open_table()
        assert site.try_to_open()[0] == 503
        assert "limit" in site.connect(deserted["table"]).wait("error")["message"]
        assert len(site.store.labels()) == 3


def test_host_and_origin_are_checked(site):
    assert site.request("/", Host="localhost:1")[0] == 200
    assert site.request("/", Host="other.example")[0] == 403
    assert site.request("/", Host="[")[0] == 403
    assert site.try_to_open(Origin=site.url)[0] == 201
    assert site.try_to_open(Origin="null")[0] == 403
    with pytest.raises(InvalidStatus, match="403"):
        site.connect("any", origin="http://other.example")


def test_a_client_that_never_reads_costs_one_state_and_is_dropped():
    async def fill():
        client = Client(socket=None, most_unsent=4)
        for step in range(1000):
            client.send({"type": "state", "step": step})
        assert list(client._unsent) == [{"type": "state", "step": 999}]
        assert not client.closing.done()
        for _ in range(4):
            client.send({"type": "error"})
        assert client.closing.done()

    asyncio.run(fill())


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
    ],
)
def test_which_addresses_are_one_client(first, second, is_same):
    assert (household(first) == household(second)) == is_same


@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/", "text/html"),
        ("/t/any", "text/html"),
        ("/static/main.js", "text/javascript"),
        ("/static/page.css", "text/css"),
    ],
)
def test_types_do_not_come_from_the_system(site, monkeypatch, path, media_type):
    mimetypes.init()
    for suffix in (".html", ".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    with DIRECT.open(site.url + path) as reply:
        assert reply.headers.get_content_type() == media_type


def test_neither_the_server_nor_the_page_names_a_game():
    names = re.compile(r"blackjack|poker|euchre|\bgin\b|cribbage|klondike", re.IGNORECASE)
    files = [path for path in Path(*deckkit.web.__path__).rglob("*.*") if path.suffix != ".pyc"]
    assert len(files) > 20
    assert [path.name for path in files if names.search(path.read_text("utf-8"))] == []
