"""Whole matches in a real browser, with restarts and through a proxy."""

import asyncio
import re
import shutil
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from deckkit import poker
from tests.sampling import slow
from tests.web.pages import (
    IS_IN_PLAIN_SIGHT,
    PHONE,
    SIZES,
    button,
    own_cards,
    photograph,
    play_until,
)
from tests.web.serving import EXAMPLES, command, serving

MATCH_IS_WON = re.compile("wins? the match")
QUICK = {"messages_per_second": 1000, "turn_seconds": 300}


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("Hearts", {"target": "20"}),
        ("Cribbage", {"target": "31", "players": "3"}),
        ("Crazy Eights", {"target": "1", "players": "3"}),
        slow("Hearts", {}),
        slow("Euchre", {}),
        slow("Spades", {"target": "100", "losing_score": "-100"}),
        slow("Cribbage", {"players": "4"}),
    ],
)
def test_two_people_and_bots_play_a_whole_match(browser, game, rules):
    with serving(games=[EXAMPLES / "crazy_eights.py"] * (game == "Crazy Eights"), **QUICK) as site:
        ada = browser.opening(site.url, game, rules=rules)
        bob = browser.joining(ada.url, "<b>Bob</b>", **PHONE)
        play_until([ada, bob], MATCH_IS_WON)
        button(bob, "Scores").click()
        sheet = ada.locator("aside .scores").inner_text()
        assert bob.locator("#scores .scores").inner_text() == sheet
        assert "<b>Bob</b>" in sheet
        assert "Bot 1" in sheet
        expect(button(ada, "New match")).to_be_focused()


@pytest.mark.parametrize("preset", ["draw", *(slow(name) for name in poker.Rules.presets)])
def test_two_people_and_a_bot_play_a_hand_of_poker(browser, preset):
    with serving(**QUICK) as site:
        ada = browser.opening(site.url, "Poker", preset)
        bob = browser.joining(ada.url, "Bob", **PHONE)
        button(ada, "Friends and bots").click()
        button(ada, "Add bot").click()
        button(ada, "Close").click()
        play_until([ada, bob], re.compile("The hand is over"))
        nets = ada.locator("aside td:nth-child(3)").all_inner_texts()
        assert (len(nets), sum(map(int, nets)), any(map(int, nets))) == (3, 0, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_open_pages_come_back_by_themselves_after_a_kill_in_mid_hand(browser, tmp_path):
    path = tmp_path / "tables.sqlite3"
    with command(path) as site:
        ada = browser.opening(site.url, "Gin Rummy")
        bob = browser.joining(ada.url, "Bob", **PHONE)
        for page in (ada, bob):
            button(page, "Deal").click()
        button(ada, "pile: take").click()
        expect(ada.locator("#own .card")).to_have_count(11)
        hands = [own_cards(ada), own_cards(bob)]
        site.process.kill()
        expect(ada.locator("#news")).to_contain_text("Reconnecting")
    with command(path, port=site.port):
        for page in (ada, bob):
            expect(page.locator("#news")).to_contain_text("Ada takes")
        assert [own_cards(ada), own_cards(bob)] == hands
        play_until([ada], re.compile("Bob's turn|is over"))
        expect(bob.locator("#news")).not_to_contain_text(re.compile("from the pile.$"))


@contextmanager
def https_proxy(folder, port):
    """End TLS on a port of loopback, and pass what is inside on to another."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    arguments = [shutil.which("openssl"), *making.split(), "-keyout", key, "-out", certificate]
    subprocess.run(arguments, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def copy(reader, writer):
        try:
            with suppress(OSError):
                while data := await reader.read(65536):
                    writer.write(data)
        finally:
            writer.transport.abort()

    async def relay(reader, writer):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))

    started, running = threading.Event(), {}

    async def run():
        server = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)
        running.update(loop=asyncio.get_running_loop(), stop=asyncio.Event(), server=server)
        started.set()
        await running["stop"].wait()
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
    thread.start()
    started.wait(20)
    try:
        yield f"https://localhost:{running['server'].sockets[0].getsockname()[1]}"
    finally:
        running["loop"].call_soon_threadsafe(running["stop"].set)
        thread.join(20)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_match_through_an_https_proxy(browser, tmp_path):
    with serving(**QUICK) as site, https_proxy(tmp_path, site.port) as url:
        ada = browser.opening(url, "Euchre", rules={"target": "1"}, ignore_https_errors=True)
        bob = browser.joining(ada.url, "Bob", ignore_https_errors=True)
        with bob.expect_websocket() as socket:
            bob.reload()
        assert socket.value.url.startswith(url.replace("https", "wss"))
        play_until([ada, bob], MATCH_IS_WON)
        for page in (ada, bob):
            page.context.close()


def test_every_game_fits_every_screen_and_names_its_controls(browser):
    games = ["blackjack", "poker", "hearts", "euchre", "spades", "gin", "cribbage", "klondike"]
    with serving(games=[EXAMPLES / "go_fish.py"], **QUICK) as site:
        page = browser.new_page()
        for game in [*games, "own-go-fish"]:
            table, ada = site.open_table(game)
            for _ in range({"blackjack": 6, "poker": 8}.get(game, 0)):
                ada.send("add_bot", kind="basic" if game == "blackjack" else "tight")
            while not ada.state["you"]["choices"]:
                if ada.state["turn"] is None:
                    ada.send("ready", wager={"bet": 10})
                step = ada.state["step"]
                ada.wait(test=lambda state, step=step: state["step"] > step)
            page.goto(site.url)
            page.evaluate(f"sessionStorage.setItem('{table}', '\"{ada.token}\"')")
            page.goto(f"{site.url}/t/{table}")
            expect(page.locator("#status")).to_contain_text("Your turn")
            for width, height in SIZES:
                page.set_viewport_size({"width": width, "height": height})
                page.evaluate("new Promise(requestAnimationFrame)")
                photograph(page, f"{game}-{width}")
                parts = page.locator("#moves button, #hint, #menu button, #own .plate")
                for part in parts.filter(visible=True).all():
                    assert part.evaluate(IS_IN_PLAIN_SIGHT), (game, width, part.inner_text())
                is_cut_off = (
                    "node => node.scrollHeight > node.clientHeight + 1"
                    " || node.scrollWidth > node.clientWidth + 1"
                )
                for whole in ("html", "#around", "#own"):
                    assert not page.locator(whole).evaluate(is_cut_off), (game, width, whole)
            assert not re.search(
                r"- (button|img|textbox|slider)$", page.locator("body").aria_snapshot(), re.M
            )
