"""Driving the page in a real Chromium. DECKKIT_SCREENSHOTS names a folder for its pictures."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 585}}
SIZES = [(1280, 585), (375, 667), (320, 568), (740, 360)]

# Whether each corner of an element is on screen with nothing on top of it.
IS_IN_PLAIN_SIGHT = """node => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  return [left + 6, right - 6].every((x) => [top + 6, bottom - 6].every(
    (y) => node.contains(document.elementFromPoint(x, y))));
}"""


class Browser:
    """Opens pages, and notes any error in their scripts."""

    def __init__(self, chromium):
        self._chromium = chromium
        self.faults = []

    def new_page(self, context=None, **options):
        page = (context or self._chromium.new_context(**options or LAPTOP)).new_page()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda note: "Policy" in note.text and self.faults.append(note.text))
        return page

    def opening(self, url, game, preset=None, rules=None, **options):
        """Open a table from the lobby, as Ada."""
        page = self.new_page(**options)
        page.goto(url)
        page.get_by_role("radio", name=game, exact=True).check()
        if preset:
            page.locator("#preset").select_option(preset)
        for name, value in (rules or {}).items():
            page.locator("#changes").evaluate("details => details.open = true")
            page.locator(f"[name={name}]").fill(value)
        page.locator("#host-name").fill("Ada")
        button(page, "Open the table").click()
        expect(page.locator("#felt")).to_be_visible()
        return page

    def joining(self, url, name, **options):
        page = self.new_page(**options)
        page.goto(url)
        page.locator("#name").fill(name)
        button(page, "Take a seat").click()
        expect(page.locator("#own h2")).to_contain_text(name)
        return page


@pytest.fixture
def browser():
    paths = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    path = next(filter(None, paths), None)
    if path is None:
        if os.environ.get("DECKKIT_NEED_BROWSER"):
            pytest.fail("no Chromium is on the PATH")
        pytest.skip("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        opened = Browser(chromium)
        yield opened
        chromium.close()
    assert not opened.faults


def photograph(page, name):
    if folder := os.environ.get("DECKKIT_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", animations="disabled")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """Press Enter on a button that has the focus, once it is ready."""
    expect(button(page, name)).to_be_focused()
    expect(button(page, name)).to_be_enabled()
    page.keyboard.press("Enter")


def own_cards(page):
    return page.locator("#own .card").evaluate_all("cards => cards.map((card) => card.ariaLabel)")


# Plays by the page's own controls, until its status matches. Clicks from outside are too slow.
PLAY_UNTIL = """async (pattern) => {
  const any = (nodes) => nodes[Math.floor(Math.random() * nodes.length)];
  const all = (selector) => [...document.querySelectorAll(selector)];
  while (!new RegExp(pattern).test(document.getElementById("status").textContent)) {
    const buttons = all("#moves .primary:not([aria-disabled], [data-key=amount])");
    const cards = all("#game:not(.busy) #felt button.card:not(.picked)");
    const isPicking = all(".picked").length > 0;
    const prefersButton = isPicking || !cards.length || Math.random() < 0.3;
    any(buttons.length && prefersButton ? buttons : cards)?.click();
    await new Promise((resume) => setTimeout(resume, 5));
  }
}"""


def play_until(pages, status):
    for page in pages:
        page.evaluate(f"(pattern) => {{ ({PLAY_UNTIL})(pattern); }}", status.pattern)
    for page in pages:
        expect(page.locator("#status")).to_have_text(status, timeout=240_000)
