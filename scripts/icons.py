"""Remake the home-screen icons from `icon.svg`. Needs chromium."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

WEB = Path(__file__).parents[1] / "server/patternhall/server/web"
# Phones crop an icon to a shape of their own, which spares the middle 80%.
PAGE = '<body style="margin: 14vw; background: #f5f0e6; overflow: hidden; line-height: 0">'


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in (192, 512):
            page = browser.new_page(viewport={"width": size, "height": size})
            page.set_content(PAGE + (WEB / "icon.svg").read_text())
            page.screenshot(path=WEB / f"icon-{size}.png")


if __name__ == "__main__":
    main()
