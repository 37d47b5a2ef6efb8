"""The lobby, and taps, drags and keys at a table, in a real browser."""

import re

from playwright.sync_api import expect

from deckkit import packs
from tests.web.pages import (
    IS_IN_PLAIN_SIGHT,
    LAPTOP,
    PHONE,
    button,
    own_cards,
    photograph,
    press,
)
from tests.web.serving import serving


def bet(page, amount):
    page.locator("#wager").fill(str(amount))
    button(page, "Bet").click()


def test_the_lobby_keeps_its_summary_in_sight_and_its_button_still(browser):
    with serving() as site:
        page = browser.new_page()
        page.goto(site.url)
        expect(page.locator("#summary")).to_contain_text("House edge 0.347%")
        page.get_by_text("Change the rules").click()
        page.locator("[name=blackjack_pays]").fill("6:5")
        page.mouse.wheel(0, 600)
        expect(page.locator("#summary")).to_contain_text(re.compile(r"edge 1\.7.*pays 6:5"))
        expect(page.locator("#summary")).to_be_in_viewport(ratio=1)

        minimum = page.locator("[name=min_bet]")
        minimum.focus()
        place = button(page, "Open the table").bounding_box()
        minimum.fill("lots")
        expect(minimum).to_have_accessible_description(re.compile("^Minimum bet must be a number"))
        assert button(page, "Open the table").bounding_box() == place
        minimum.fill("$10")
        page.locator("[name=max_bet]").fill("1,000")
        button(page, "Open the table").click()
        expect(page.locator("#host-name")).to_have_accessible_description("A name cannot be blank")
        page.keyboard.insert_text("👨\u200d💻")
        button(page, "Open the table").dblclick()
        expect(page.locator("#own h2")).to_have_text("👨\u200d💻")
        assert len(site.store.labels()) == 1

        table = page.url
        page.get_by_role("link", name="Blackjack").click()
        page.get_by_role("link", name=re.compile("^Blackjack, ")).click()
        expect(page).to_have_url(table)
        page.goto(f"{site.url}/t/gone")
        expect(page.locator("#closed-reason")).to_contain_text("no such table")


def test_blackjack_by_keyboard_with_a_side_bet_a_hint_and_a_buy_in(browser):
    with serving("8c 6h 8d Kh 3s Ts Qc Th Tc Th 6d Ks") as site:
        page = browser.opening(site.url, "Blackjack")
        button(page, "Side bets").press("Enter")
        page.get_by_label("Perfect pairs").fill("5")
        page.keyboard.press("Escape")
        page.locator("#wager").fill("1/3")
        page.keyboard.press("Enter")
        expect(page.locator("#news")).to_contain_text("whole cents")
        page.locator("#wager").fill("20")
        page.keyboard.press("Enter")
        expect(button(page, "Split")).to_be_enabled()
        page.keyboard.press("Enter")  # A repeat must not hit.
        page.keyboard.press("p")
        expect(page.locator("#status")).to_contain_text("11 against")
        expect(button(page, "Double")).to_be_enabled()
        page.keyboard.press("?")
        expect(page.locator("#news")).to_contain_text("Best: double")
        page.keyboard.press("d")
        expect(page.locator("#status")).to_contain_text("18 against")
        expect(button(page, "Stand")).to_be_enabled()
        page.keyboard.press("s")
        expect(page.locator("#own .plate")).to_contain_text("perfect pairs won 30")
        expect(page.locator("#announcer")).to_contain_text("The dealer turns up king of hearts")

        bet(page, 1085)
        button(page, "Stand").click()
        press(page, "Buy in again")
        expect(button(page, "Bet")).to_be_focused()
        expect(page.locator("#wager")).to_have_value("10")


def test_two_quick_taps_are_both_taken_or_the_second_is_visibly_refused(browser):
    with serving("2c 9h 3d Ks 2d 2h 2s 3c") as site:
        page = browser.opening(site.url, "Blackjack", **PHONE)
        bet(page, 10)
        button(page, "Hint").click()
        expect(button(page, "Hit")).to_be_enabled()
        place = button(page, "Hit").bounding_box()
        expect(page.locator("#news")).to_contain_text("Best: hit")
        assert button(page, "Hit").bounding_box() == place
        tap_twice = """async () => {
          const hit = () => document.querySelector("[data-action=hit]");
          hit().click();
          await new Promise((resume) => setTimeout(resume, 200));
          const looksReady = getComputedStyle(hit()).opacity === "1";
          hit().click();
          return looksReady;
        }"""
        cards = 2
        for _ in range(2):  # The first hit takes away Double, and the next changes no button.
            expect(button(page, "Hit")).to_be_enabled()
            cards += 1 + page.evaluate(tap_twice)
            expect(page.locator("#own .card")).to_have_count(cards)


def test_enter_on_add_bot_does_nothing_once_the_table_is_full(browser):
    with serving() as site:
        page = browser.opening(site.url, "Blackjack", **PHONE)
        button(page, "Seats").click()
        button(page, "Add bot").focus()
        place = button(page, "Add bot").bounding_box()
        for bots in [1, 2, 3, 4, 5, 6, 6, 6]:
            page.keyboard.press("Enter")
            expect(page.locator(".seat")).to_have_count(1 + bots)
        expect(button(page, "Add bot")).to_be_focused()
        assert button(page, "Add bot").bounding_box() == place
        button(page, "Remove: Bot 2").click()
        expect(page.locator(".seat")).to_have_count(6)


def test_the_last_of_seven_seats_stays_in_sight_while_bots_split(browser):
    pairs = "Tc 8c 8c 8c 8c 8c 8c"
    with serving(f"{pairs} 6h {pairs} Ts " + "8d 8h Ks Ks Ks Ks " * 6 + "Ks") as site:
        table, host = site.open_table("blackjack")
        for _ in range(5):
            host.send("add_bot", kind="basic")
        host.until(lambda state: state["seats"][5]["player"])
        page = browser.joining(f"{site.url}/t/{table}", "Bob", **LAPTOP)
        host.send("ready", wager={"bet": 5})
        bet(page, 10)
        host.act("stand")
        for hands in (2, 3, 4):
            button(page, "Split").click()
            expect(page.locator("#own .area")).to_have_count(hands)
        photograph(page, "splits")
        for part in [*page.locator("#own .cards").all(), page.locator("#own .plate")]:
            assert part.evaluate(IS_IN_PLAIN_SIGHT)
        expect(page.locator("[data-name=dealer]")).to_be_in_viewport(ratio=1)


def test_two_tabs_keep_their_own_seats_and_leaving_survives_a_cut(browser, tmp_path):
    path = tmp_path / "tables.sqlite3"
    with serving(path=path) as site:
        table, _ = site.open_table()
        first = browser.new_page()
        second = browser.new_page(first.context)
        for page in (first, second):
            page.goto(f"{site.url}/t/{table}")
            expect(page.locator("#name")).to_be_visible()
        for page, name in ((first, "Bob"), (second, "Cy")):
            page.locator("#name").fill(name)
            button(page, "Take a seat").click()
            expect(page.locator("#own h2")).to_have_text(name)
        first.reload()
        expect(first.locator("#own h2")).to_have_text("Bob")
    expect(first.locator("#news")).to_contain_text("Reconnecting")
    for name in ("Seats", "Leave the table", "Leave"):
        button(first, name).click()
    with serving(path=path, port=site.port):
        expect(second.locator("aside tbody th")).to_have_text(
            ["Ada", "Empty seat", "Cy", "Empty seat"]
        )
        expect(button(first, "Take a seat")).to_be_visible()


def test_cards_are_passed_and_played_by_keyboard_with_only_the_legal_ones_marked(browser):
    with serving(packs.STANDARD) as site:  # Each seat is dealt one suit, and the first has clubs.
        page = browser.opening(site.url, "Hearts")
        press(page, "Deal")
        expect(page.locator("#own button")).to_have_count(13)
        for key in ["ArrowRight", *["ArrowRight", "Enter"] * 3]:
            page.keyboard.press(key)
        press(page, "Pass 3 of clubs 4 of clubs 5 of clubs")
        expect(page.locator("#own button")).to_have_count(1)
        assert "3 of clubs" not in own_cards(page)
        page.keyboard.press("ArrowLeft")
        press(page, "2 of clubs")
        expect(page.get_by_role("group", name="last trick").get_by_role("img")).to_have_count(4)


def test_the_raise_control(browser):
    with serving() as site:
        table, ada = site.open_table("poker")
        page = browser.joining(f"{site.url}/t/{table}", "Bob")
        ada.send("ready", wager={})
        button(page, "Deal").click()
        button(page, "Pot").click()
        expect(button(page, "Raise to 6")).to_be_visible()
        page.get_by_role("slider").press("ArrowRight")
        expect(page.get_by_role("spinbutton")).to_have_value("7")
        page.get_by_role("spinbutton").fill("25")
        # For a moment after Deal, moves are ignored, so that a double click cannot play one.
        expect(button(page, "Raise to 25")).to_be_enabled()
        page.keyboard.press("Enter")
        assert ada.choices()[1] == "call 23"


def test_klondike_taps_drags_and_undoes(browser):
    with serving(packs.STANDARD) as site:
        page = browser.opening(site.url, "Klondike", **PHONE)
        moves, waste = page.locator("aside td").last, page.locator("[data-name=waste] .card")
        expect(page.locator(".column")).to_have_count(7)
        card = page.locator(".column .draggable").first
        name, start = card.get_attribute("aria-label"), card.bounding_box()

        def pick_up():
            page.mouse.move(start["x"] + 9, start["y"] + 9)
            page.mouse.down()
            page.mouse.move(start["x"] + 9, start["y"] + 250, steps=3)

        pick_up()
        page.mouse.up()  # Far from any place that it may go to.
        assert card.bounding_box() == start
        pick_up()
        target = page.locator(".target").first
        place, area = target.bounding_box(), target.get_attribute("data-name")
        page.mouse.move(place["x"] + 9, place["y"] + 30, steps=3)
        page.mouse.up()
        expect(page.locator(f"[data-name='{area}']").get_by_label(name)).to_be_visible()
        expect(moves).to_have_text("1")
        button(page, "stock: draw").tap()
        expect(waste).to_have_count(1)
        for left in "10":
            button(page, "Undo").tap()
            expect(moves).to_have_text(left)
        expect(button(page, "Undo")).to_be_disabled()
