"""Fail if anything in the built manual scrolls sideways in a window 1280 pixels wide."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

FIND_SCROLLING = """() => [document.documentElement, ...document.querySelectorAll("article *")]
    .filter(element => element.scrollWidth > element.clientWidth + 1)
    .filter(element => element === document.documentElement
        || getComputedStyle(element).overflowX === "auto")
    .map(element => element.innerText.slice(0, 60))"""


def main() -> None:
    pages = sorted(Path(sys.argv[1]).resolve().rglob("*.html"))
    if not pages:
        sys.exit(f"{sys.argv[1]} has no pages")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        for page in pages:
            tab.goto(page.as_uri())
            faults += [f"{page.name}: {text!r}" for text in tab.evaluate(FIND_SCROLLING)]
    if faults:
        sys.exit("these scroll sideways:\n" + "\n".join(faults))
    print(f"nothing scrolls sideways in {len(pages)} pages")


if __name__ == "__main__":
    main()
