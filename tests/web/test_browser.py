"""Two real Chromium pages at one table. DECKKIT_SCREENSHOTS names a folder for their pictures."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import serving

expect.set_options(timeout=20_000)


@pytest.fixture
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        (pytest.fail if os.environ.get("DECKKIT_NEED_BROWSER") else pytest.skip)(
            "no Chromium is on the PATH"
        )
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
        phone.mouse.wheel(0, 330)
        expect(phone.locator("#dealer img")).not_to_be_in_viewport()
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
