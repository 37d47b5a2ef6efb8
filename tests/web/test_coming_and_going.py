"""Sitting out, leaving, reloading and opening tables, over the real protocol."""

import json
import mimetypes

import attrs
import pytest

from deckkit import blackjack as bj
from deckkit.web.directory import household
from tests.web.serving import DIRECT, serving

CARDS = "2c 9d 6h 3c Td Qs 4c 5c 8h 7s"


def test_the_bots_play_when_the_only_person_sits_out():
    with serving(CARDS) as site:
        ada = site.seat(site.open_table(), "Ada")
        ada.send("add_bot", kind="basic")
        ada.send("bet", amount=None, step=0)
        state = ada.wait(test=lambda state: state["round"] == 1 and state["phase"] == "over")
        assert [player["stats"]["rounds"] for player in state["players"]] == [0, 1]
        assert not state["you"]["ready"]


def test_the_betting_starts_again_when_everyone_sits_out():
    with serving(CARDS) as site:
        table = site.open_table()
        ada, bob = site.seat(table, "Ada"), site.seat(table, "Bob")
        for player in (ada, bob):
            player.send("bet", amount=None, step=0)
        state = ada.wait(test=lambda state: state["you"]["notice"])
        assert state["you"]["notice"] == "No one bet, so no cards were dealt."
        assert [player["ready"] for player in state["players"]] == [False, False]


def test_the_same_name_sits_down_afresh():
    with serving("As 9c Kd 7h") as site:
        ada = site.seat(site.open_table(), "Ada")
        ada.send("bet", amount=10, step=0)
        ada.wait(test=lambda state: state["players"][0]["stats"]["net"] == "+15")
        ada.send("leave")
        ada.send("sit", name="Ada")
        ada.wait("seated")
        assert ada.wait()["players"][0]["stats"] == attrs.asdict(bj.Stats()) | {"net": "0"}


def test_a_reload_after_a_friend_has_bet_keeps_the_time_that_is_left():
    with serving(CARDS, turn_seconds=300, reload_seconds=100) as site:
        table = site.open_table()
        ada, bob = site.seat(table, "Ada"), site.seat(table, "Bob")
        bob.send("bet", amount=10, step=0)
        before = ada.wait(test=lambda state: state["seconds"])["seconds"]
        ada.socket.close()
        bob.wait(test=lambda state: state["players"][0]["absent"])
        again = site.connect(table)
        again.send("hello", token=ada.token)
        state = again.wait(test=lambda state: state["you"])
        assert state["round"] == 0
        assert 100 < state["seconds"] <= before


def watcher(site, table):
    player = site.connect(table)
    player.send("hello", token=None)
    player.wait()
    return player


def test_a_seated_player_returns_to_a_table_that_watchers_have_filled():
    with serving(connections_per_table=2) as site:
        table = site.open_table()
        ada, first = site.seat(table, "Ada"), watcher(site, table)
        ada.socket.close()
        first.wait(test=lambda state: state["players"][0]["absent"])
        latest = watcher(site, table)
        assert "table is full" in site.connect(table).refusal("hello", token="wrong")

        again = site.connect(table)
        again.send("hello", token=ada.token)
        assert again.wait()["you"]["name"] == "Ada"
        assert latest.wait("error")["crowded"]
        first.wait(test=lambda state: not state["players"][0]["absent"])


def test_a_reload_at_a_crowded_table_replaces_the_players_stale_connection():
    with serving(connections_per_table=2) as site:
        table = site.open_table()
        ada, onlooker = site.seat(table, "Ada"), watcher(site, table)
        again = site.connect(table)
        again.send("hello", token=ada.token)
        assert ada.wait("error")["crowded"]
        again.send("add_bot", kind="basic")
        onlooker.wait(test=lambda state: len(state["players"]) == 2)


def test_one_address_cannot_take_every_table():
    with serving(tables=3, tables_per_address=2) as site:
        assert [site.request("/api/tables", {})[0] for _ in range(3)] == [201, 201, 429]
        through_a_proxy = {"X-Forwarded-For": "192.0.2.7"}
        assert site.request("/api/tables", {}, **through_a_proxy)[0] == 201


@pytest.mark.parametrize("limit", ["tables", "tables_per_address"])
def test_only_a_deserted_table_makes_way_for_a_new_one(limit):
    with serving(deserted_seconds=0, **{limit: 2}) as site:
        used, deserted = site.open_table(), site.open_table()
        ada = site.seat(used, "Ada")
        ada.socket.close()  # Her seat is kept, and so is her table.
        site.seat(site.open_table(), "Bob")
        assert "no such table" in site.connect(deserted).wait("error")["message"]
        assert "limit" in site.request("/api/tables", {})[1]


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
        ("/static/style.css", "text/css"),
    ],
)
def test_types_do_not_come_from_the_system(monkeypatch, path, media_type):
    mimetypes.init()
    for suffix in (".html", ".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("main.js")[0] == "text/plain"
    with serving() as site, DIRECT.open(site.url + path) as reply:
        assert reply.headers.get_content_type() == media_type


def test_every_rule_has_a_label_that_its_refusal_uses():
    with serving() as site:
        fields = json.loads(site.request("/api/options")[1])["fields"]
        labels = {field["name"]: field["label"] for field in fields}
        for name in attrs.fields_dict(bj.Rules):
            refusal = json.loads(site.request("/api/edge", {name: "?"})[1])
            assert refusal["field"] == name
            assert refusal["error"].startswith(f"{labels[name]} must")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"min_bet": 50, "max_bet": 5}, "minimum bet 50 is above maximum bet 5"),
        ({"max_bet": "0.001"}, "maximum bet must be at least 0.01"),
        ({"min_bet": "1/3", "max_bet": "1/3"}, "maximum bet must be at least 0.34"),
    ],
)
def test_limits_that_allow_no_bet_are_refused(rules, message):
    with serving() as site:
        assert message in site.request("/api/tables", rules)[1]
