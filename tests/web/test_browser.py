"""The page in a real Chromium. DECKKIT_SCREENSHOTS names a folder for their pictures."""

import mimetypes
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.sampling import slow
from tests.web.serving import serving

expect.set_options(timeout=20_000)


@pytest.fixture
def browser():
    paths = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    path = next(filter(None, paths), None)
    if path is None:
        if os.environ.get("DECKKIT_NEED_BROWSER"):
            pytest.fail("no Chromium is on the PATH")
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        arguments = [
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ]
        chromium = playwright.chromium.launch(executable_path=path, args=arguments)
        yield chromium
        chromium.close()


def photograph(page, name):
    if folder := os.environ.get("DECKKIT_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", animations="disabled")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_two_pages_play_a_round_with_a_split_and_a_reload(browser):
    with serving("8c Ah 2d 6h 8d Kd 3s Th 3h Ks Qc 2h 4c 5d 9d", turn_seconds=120) as site:
        desktop = browser.new_context(viewport={"width": 1100, "height": 720}).new_page()
        phone = browser.new_context(viewport={"width": 375, "height": 740}).new_page()
        faults, addresses = [], []
        for page in (desktop, phone):
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "console", lambda note: faults.append(note.text) if note.type == "error" else None
            )
            page.on("request", lambda request: addresses.append(request.url))

        desktop.goto(site.url)
        expect(desktop.locator("#edge")).to_contain_text("house edge 0.347%")
        desktop.get_by_text("Change the rules").click()
        desktop.get_by_label("Decks").fill("6")
        desktop.locator("#host-name").fill("Ada")
        expect(desktop.locator("#edge")).to_contain_text("house edge 0.403%")
        photograph(desktop, "lobby")
        button(desktop, "Open the table").dblclick()
        expect(button(desktop, "Add bot")).to_be_visible()
        assert len(site.tables) == 1

        # This player uses the keyboard alone.
        name = "Bob" if "DECKKIT_SCREENSHOTS" in os.environ else "<b>Bob</b>"
        phone.goto(desktop.url)
        expect(phone.locator("#name")).to_be_focused()
        phone.keyboard.type(f"{name}\n")
        expect(desktop.get_by_role("heading", name=name)).to_be_visible()
        button(desktop, "Add bot").dblclick()
        expect(phone.get_by_role("heading", name="Basic bot")).to_have_count(1)
        expect(button(phone, "Bet")).to_be_focused()
        phone.keyboard.press("Enter")
        desktop.get_by_label("Your bet").fill("25")
        button(desktop, "Bet").click()

        button(desktop, "Split").click()
        expect(phone.locator("#status")).to_have_text("Ada is playing.")
        desktop.reload()
        expect(desktop.locator("#status")).to_have_text("Your turn: 11 against the six of hearts.")
        desktop.keyboard.press("?")
        expect(desktop.locator("#advice")).to_contain_text("Best: double")
        expect(desktop.get_by_role("timer")).to_be_visible()
        expect(phone.get_by_role("img", name="face-down card")).to_be_visible()
        photograph(desktop, "table")
        expect(phone.locator("#dealer img")).to_be_in_viewport()
        expect(phone.get_by_role("timer")).to_be_in_viewport()
        desktop.keyboard.press("d")
        expect(desktop.locator("#status")).to_contain_text("Your turn: 18")
        button(desktop, "Hit").dblclick(delay=60)
        expect(desktop.locator("#status")).to_contain_text("Your turn: 20")
        button(desktop, "Stand").click()

        expect(desktop.locator("#status")).to_have_text(
            "Dealer has 25, bust. You: win +50, win +25."
        )
        expect(phone.locator("#status")).to_contain_text("You: blackjack +15.")
        expect(phone.get_by_role("row", name="Ada")).to_contain_text("+75")
        photograph(phone, "phone")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 375
        assert not faults
        assert all(address.startswith(site.url) for address in addresses)
        desktop.close()
        phone.close()


def new_page(browser, width=1100, height=720):
    return browser.new_context(viewport={"width": width, "height": height}).new_page()


def seated(browser, site, table, name, **viewport):
    page = new_page(browser, **viewport)
    page.goto(f"{site.url}/t/{table}")
    page.locator("#name").fill(name)
    button(page, "Take a seat").click()
    expect(button(page, "Leave the table")).to_be_visible()
    return page


def bet(page, amount, label="Bet"):
    page.get_by_label("Your bet").fill(str(amount))
    button(page, label).click()


def test_sitting_out_changing_a_bet_and_reloading(browser, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")  # As some Windows machines do.
    with serving("2c 9d 6h 3c Td Qs", turn_seconds=300, reload_seconds=100) as site:
        table = site.open_table()
        ada = seated(browser, site, table, "Ada")
        button(ada, "Sit out").click()
        expect(ada.locator("#notice")).to_have_text("No one bet, so no cards were dealt.")

        bob = seated(browser, site, table, "Bob")
        bet(ada, "1/3")
        expect(ada.locator("#amount-error")).to_contain_text("whole cents")
        ada.get_by_label("Your bet").fill("20")
        expect(ada.locator("#amount-error")).to_be_empty()
        button(ada, "Bet").click()
        expect(ada.locator("#status")).to_have_text("You bet 20. Waiting for Bob.")
        button(ada, "Take back").click()
        expect(ada.locator("#status")).to_have_text("Place your bets.")
        expect(button(ada, "Bet")).to_be_focused()
        bet(ada, 5)
        bet(ada, 7.5, "Change bet")
        expect(bob.locator("#players")).to_contain_text("next bet 7.5")

        bob.reload()
        expect(bob.get_by_role("timer")).to_have_text(re.compile(r"(2\d\d|300) s"))
        bet(bob, 10)
        expect(ada.locator(".own .stake")).to_have_text("bet 7.5")


def test_insurance_going_broke_buying_in_and_leaving(browser):
    with serving("Tc Ah 9d Ks Tc 9h 6d Ks") as site:
        ada = seated(browser, site, site.open_table(), "Ada")
        bet(ada, 10)
        expect(ada.locator("#offer")).to_have_text(
            "Insurance costs 5, and wins 10 if the dealer has blackjack."
        )
        button(ada, "Insure").click()
        expect(ada.locator(".own .result")).to_have_text(["lose -10", "insurance +10"])
        expect(ada.locator("#status")).to_contain_text("You: lose -10. Insurance: +10.")

        bet(ada, 1000)
        button(ada, "Stand").click()
        expect(button(ada, "Buy in again")).to_be_focused()
        button(ada, "Sit out").click()
        expect(ada.locator("#notice")).to_contain_text("No one bet")
        button(ada, "Buy in again").click()
        expect(button(ada, "Bet")).to_be_focused()

        button(ada, "Leave the table").click()
        photograph(ada, "leaving")
        button(ada, "Stay").click()
        expect(button(ada, "Leave the table")).to_be_focused()
        button(ada, "Leave the table").click()
        button(ada, "Leave").click()
        expect(ada.locator("#name")).to_be_focused()
        ada.keyboard.press("Enter")
        expect(ada.locator("#stats td")).to_have_text(["0"] * 7)


def test_a_refused_name_is_cleared_once_it_is_free(browser):
    with serving("Tc Td 9h 6d 7c Ks", turn_seconds=120) as site:
        table = site.open_table()
        bob = site.seat(table, "Bob")
        ada = seated(browser, site, table, "Ada")
        bob.send("bet", amount=10, step=0)
        bet(ada, "$1,000")
        expect(ada.locator(".own .stake")).to_have_text("bet 1000")
        button(ada, "Leave the table").click()
        button(ada, "Leave").click()
        button(ada, "Take a seat").click()
        expect(ada.locator("#name-error")).to_contain_text("Ada still has a hand in play")
        bob.send("act", action="stand", step=1)
        expect(ada.locator("#name-error")).to_be_empty()


def test_each_press_removes_a_bot(browser):
    with serving() as site:
        ada = seated(browser, site, site.open_table(), "Ada")
        for seats in (2, 3, 4):
            button(ada, "Add bot").click()
            expect(ada.locator(".seat")).to_have_count(seats)
        button(ada, "Remove a bot").dblclick()
        expect(ada.locator(".seat")).to_have_count(2)
        button(ada, "Remove a bot").click()
        expect(button(ada, "Add bot")).to_be_focused()


# Whether each corner of an element is on screen with nothing on top of it.
IS_IN_PLAIN_SIGHT = """node => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return [left + 5, right - 5].every((x) => [top + 5, bottom - 5].every(
    (y) => node.contains(document.elementFromPoint(x, y))));
}"""


@pytest.mark.parametrize(("width", "height"), [slow(375, 667), (320, 568), slow(740, 360)])
def test_a_round_at_seven_seats_ends_with_your_hand_in_view(browser, width, height):
    first, second = "8c 2c Tc 9c 4c Ac 3c", "8d 3d Td 7d 8h Kd 2h"
    draws = "Ts 9s 4h 5h 6s Ks 5s 3h 4s 5d 7c 9h Qh Jh"
    with serving(f"{first} Ah {second} 6h {draws}", turn_seconds=120) as site:
        table = site.open_table()
        page = seated(browser, site, table, "Wilhelmina Ashworth", width=width, height=height)
        for seats in range(2, 8):
            button(page, "Add bot").click()
            expect(page.locator(".seat")).to_have_count(seats)
        bet(page, 125.5)
        expect(button(page, "Insure")).to_be_visible()
        photograph(page, f"seven-{width}-offer")
        for action in ("Insure", "Split", "Stand"):
            button(page, action).click()
        expect(page.locator("#status")).to_contain_text("Your turn: 17")
        page.evaluate("window.scrollTo(0, 2000)")
        page.keyboard.press("s")
        expect(page.locator("#status")).to_contain_text("Dealer has")
        page.wait_for_function("() => document.getAnimations().length === 0")
        photograph(page, f"seven-{width}")
        for part in ("#dealer .cards", ".own .hands", ".own .plate", "#status"):
            assert page.locator(part).evaluate(IS_IN_PLAIN_SIGHT), part
        assert page.evaluate("document.documentElement.scrollWidth") <= width

        page.locator("#leave").scroll_into_view_if_needed()
        photograph(page, f"seven-{width}-statistics")
        expect(page.get_by_role("cell", name="+62.75")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("width", "height"), [(375, 667), slow(1100, 720)])
def test_the_last_seat_sees_four_split_hands(browser, width, height):
    cards = "Tc Tc Tc Tc Tc 8c 7h Td Td Td Td Td 8d Ts 8h 8s Ks Ks Ks Ks"
    with serving(cards, turn_seconds=120) as site:
        table = site.open_table()
        host = site.seat(table, "Host")
        for _ in range(5):
            host.send("add_bot", kind="basic")
        host.wait(test=lambda state: state["free_seats"] == 1)
        page = seated(browser, site, table, "Ada", width=width, height=height)
        host.send("bet", amount=None, step=0)
        bet(page, 10)
        for hands in (2, 3, 4):
            button(page, "Split").click()
            expect(page.locator(".own .hand")).to_have_count(hands)
        for hand in range(4):
            expect(page.locator(".own .hand").nth(hand)).to_have_class("hand active")
            button(page, "Stand").click()
        expect(page.locator("#status")).to_contain_text("Dealer has")
        page.wait_for_function("() => document.getAnimations().length === 0")
        photograph(page, f"last-{width}")
        for part in ("#dealer .cards", ".own .hands", ".own .plate"):
            assert page.locator(part).evaluate(IS_IN_PLAIN_SIGHT), part


def test_the_page_says_when_the_timer_stood_a_hand(browser):
    with serving("Tc 9h 6d Ks", turn_seconds=0.2) as site:
        ada = seated(browser, site, site.open_table(), "Ada")
        bet(ada, 10)
        expect(ada.locator("#notice")).to_have_text("Time ran out, so you stood on 16.")


def test_the_page_says_when_a_table_is_full_or_closed(browser):
    with serving(seats=1, connections_per_table=2) as site:
        table = site.open_table()
        site.seat(table, "Ada")
        watcher, latecomer = new_page(browser), new_page(browser)
        watcher.goto(f"{site.url}/t/{table}")
        expect(watcher.get_by_text("This table is full, so you are watching")).to_be_visible()
        latecomer.goto(watcher.url)
        expect(latecomer.get_by_role("heading", name="This table is full")).to_be_visible()
        latecomer.goto(f"{site.url}/t/gone")
        expect(latecomer.get_by_role("heading", name="This table has closed")).to_be_focused()
        photograph(latecomer, "closed")
        latecomer.get_by_role("link", name="Open a new table").click()
        expect(button(latecomer, "Open the table")).to_be_visible()


def test_the_lobby_speaks_plainly(browser):
    with serving() as site:
        page = new_page(browser, 375, 740)
        page.goto(site.url)
        expect(page.locator("#edge")).to_contain_text("4 decks, dealer stands on soft 17")
        page.locator("#host-name").fill("Ada")
        page.get_by_text("Change the rules").click()
        minimum = page.get_by_label("Minimum bet")
        minimum.fill("lots")
        minimum.press("Enter")
        expect(minimum).to_have_accessible_description(re.compile("^Minimum bet must be a number"))
        expect(page.locator("#min_bet-error")).to_be_in_viewport()
        photograph(page, "lobby-fault")
        minimum.fill("5")
        minimum.blur()
        expect(page.locator("#edge")).to_contain_text("minimum bet 5")
        expect(page.locator("#min_bet-error")).to_be_empty()

        page.context.set_offline(True)
        button(page, "Open the table").click()
        expect(page.locator("#open-error")).to_contain_text("The server cannot be reached")


def open_table(browser, site, preset, edge):
    page = browser.new_context(viewport={"width": 1100, "height": 900}).new_page()
    page.goto(site.url)
    page.locator("#preset").select_option(preset)
    expect(page.locator("#edge")).to_contain_text(f"house edge {edge}")
    page.get_by_text("Change the rules").click()
    photograph(page, f"{preset}-lobby")
    page.locator("#host-name").fill("Ada")
    button(page, "Open the table").click()
    button(page, "Bet").click()
    return page


def test_free_bet_names_what_is_free(browser):
    with serving("8c 6h 8d Kh 3s Ks Qc 6c", turn_seconds=120) as site:
        page = open_table(browser, site, "free-bet", "1.014%")
        button(page, "Free split").click()
        button(page, "Free double").click()
        expect(page.locator(".stake")).to_have_text(["bet 10 + 10 free", "bet 10 free"])
        button(page, "Stand").click()
        expect(page.locator("#status")).to_have_text("Dealer has 22, which pushes. You: tie, tie.")
        photograph(page, "free-bet")


def test_spanish_21_pays_a_bonus_and_rescues(browser):
    with serving("7s 9h 7s Kh 7s 6c 9h 5c Kh 2d", turn_seconds=120) as site:
        page = open_table(browser, site, "spanish-21", "0.365%")
        button(page, "Hit").click()
        expect(page.locator(".result")).to_have_text("win +30 (spades 7-7-7 pays 3:1)")
        photograph(page, "spanish-21")
        button(page, "Bet").click()
        button(page, "Double").click()
        button(page, "Rescue").click()
        expect(page.locator(".result")).to_have_text("surrender -10")
