"""Make docs/screenshot.png by playing both games against the AI. Needs chromium on PATH."""

import base64
import re
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from patternhall.engine.hidden_patterns import find_matches
from patternhall.tools.harness.private_server import PrivateServer

PICTURE = Path(__file__).parents[1] / "docs/screenshot.png"
FADE_MS = 3000
"""For the light on a completed goal to go out."""
LETTERS = {"up": "N", "right": "E", "down": "S", "left": "W"}
PATIENCE_MS = 120_000
TILES_SHOWN = 13
COLLAGE = """
<body style="margin: 0; height: 100vh; display: flex; gap: 28px; align-items: center;
             justify-content: center; background: #0d5b58">
  <img src="{duel}" height="640" style="border-radius: 14px; box-shadow: 0 12px 32px #0006">
  <img src="{show}" height="640" style="border-radius: 22px; box-shadow: 0 12px 32px #0006">
"""


def open_page(browser: Browser, url: str, width: int, height: int, dark: bool) -> Page:
    page = browser.new_page(
        viewport={"width": width, "height": height},
        color_scheme="dark" if dark else "light",
        reduced_motion="reduce",
        device_scale_factor=2,
    )
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    page.get_by_role("button", name="Skip it").click()
    return page


def play_duel(page: Page) -> None:
    """Follows the hints into the middle game, and stops with a tile about to be placed."""
    status, hint = page.locator(".status.ours"), page.get_by_role("button", name="Hint", exact=True)
    hint.click()
    page.get_by_role("button", name="Show a hint").click()
    while True:
        expect(status).to_contain_text("Hint: ")
        verb = status.locator("h2").inner_text().split()[1]
        if verb == "place" and page.locator(".placed").count() >= TILES_SHOWN:
            return
        page.keyboard.press({"burn": "b", "draw": "d"}.get(verb, "p"))
        expect(page.locator(".status")).not_to_contain_text("Hint: ")
        hint.click()


def play_show(page: Page) -> None:
    """Answers until it is our turn with finds of both sides on the board."""
    while True:
        expect(page.locator(".status h2")).to_contain_text("Your turn")
        if page.locator(".frame.side-0").count() and page.locator(".frame.side-1").count():
            return
        found = page.locator(".frame").evaluate_all("(all) => all.map((it) => it.dataset.block)")
        left = [square for square in read_matches(page) if square not in found]
        page.keyboard.type(f"{left[0]}\np" if left else ".")
        expect(page.locator(".status h2")).not_to_contain_text("Your turn")


def read_matches(page: Page) -> tuple[str, ...]:
    parts = page.locator(".target svg, .square")
    labels = " ".join(parts.evaluate_all("(all) => all.map((it) => it.ariaLabel)"))
    arrows = "".join(LETTERS[word] for word in re.findall("up|right|down|left", labels))
    board = [arrows[start : start + 10] for start in range(4, 84, 10)]
    return find_matches(board, [arrows[:2], arrows[2:4]])


def as_data_url(page: Page) -> str:
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    page.wait_for_timeout(FADE_MS)
    picture = page.screenshot()
    page.close()
    return "data:image/png;base64," + base64.b64encode(picture).decode()


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("screenshot.py needs chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        tempfile.TemporaryDirectory() as folder,
        PrivateServer(Path(folder), ["--unlimited", "--workers", "1"]) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        page = open_page(browser, f"{server.http_url}/#/play/duel/normal", 1200, 750, dark=False)
        play_duel(page)
        duel = as_data_url(page)
        page = open_page(browser, f"{server.http_url}/#/play/show/hard", 375, 690, dark=True)
        play_show(page)
        show = as_data_url(page)
        collage = browser.new_page(viewport={"width": 1480, "height": 704})
        collage.set_content(COLLAGE.format(duel=duel, show=show))
        collage.screenshot(path=PICTURE)
    print(f"wrote {PICTURE}")


if __name__ == "__main__":
    main()
