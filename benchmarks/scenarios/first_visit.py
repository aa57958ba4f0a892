"""A first visit through Caddy, at 150 ms and 1.6 Mbit/s: until the home page, and then a board."""

from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.async_api import Browser, async_playwright

from benchmarks.peers.earlier import checked_out, python_path
from benchmarks.rig import machine
from benchmarks.rig.browser import behind_caddy, chromium
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.server import running_server

LINE = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
READING_MS = 3000
"""How long the visitor looks at the home page before choosing a game."""

# The page takes its own times, so that the driver's delays do not count.
STOPWATCH = """
localStorage['patternhall.knows.hidden-patterns'] = 'true';
window.times = {};
addEventListener('click', () => (times.tap = performance.now()), true);
new MutationObserver(() => {
  if (document.querySelector('.game-card')) times.drawn ??= performance.now();
  if (document.querySelector('.online-count')?.textContent) times.home ??= performance.now();
  if (document.querySelector('svg.arrows')) times.board ??= performance.now();
}).observe(document, { subtree: true, childList: true, characterData: true });
"""
FETCHES = """['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type))
  .filter((entry) => entry.startTime < times.drawn && !entry.name.endsWith('/healthz'))
  .map((entry) => [entry.startTime, entry.responseEnd, entry.transferSize])"""


class Fetch(NamedTuple):
    began: float
    ended: float
    size: int


class Visit(NamedTuple):
    home_s: float
    board_s: float
    fetches: list[Fetch]
    """Those that began before the home page was drawn."""

    @property
    def round_trips(self) -> int:
        """The most fetches of which each began after the one before it had ended."""
        trips, free_at = 0, 0.0
        for began, ended, _ in sorted(self.fetches, key=lambda fetch: fetch.ended):
            if began >= free_at:
                trips, free_at = trips + 1, ended
        return trips


async def visit(browser: Browser, url: str) -> Visit:
    async with await browser.new_context(ignore_https_errors=True) as context:
        await context.add_init_script(STOPWATCH)
        page = await context.new_page()
        devtools = await context.new_cdp_session(page)
        await devtools.send("Network.enable")
        await devtools.send("Network.emulateNetworkConditions", LINE)
        await page.goto(url)
        await page.locator(".online-count:not(:empty)").wait_for()
        await page.wait_for_timeout(READING_MS)
        await page.get_by_role("link", name="Practice: Play").click()
        await page.locator("svg.arrows").wait_for()
        times = await page.evaluate("times")
        fetches = [Fetch(*entry) for entry in await page.evaluate(FETCHES)]
    return Visit(times["home"] / 1000, (times["board"] - times["tap"]) / 1000, fetches)


async def visit_often(rounds: int, commit: str | None) -> list[Visit]:
    with ExitStack() as stack:
        if commit:
            stack.enter_context(python_path(stack.enter_context(checked_out(commit))))
        server = stack.enter_context(running_server())
        folder = Path(stack.enter_context(TemporaryDirectory()))
        stack.enter_context(machine.on_cores(*machine.CORES))
        url = stack.enter_context(behind_caddy(server, folder))
        async with async_playwright() as driver, await chromium(driver) as browser:
            return [await visit(browser, url) for _ in range(rounds)]


async def run(rounds: int = 5, against: str | None = None) -> AsyncIterator[Figure]:
    for commit in (None, against) if against else (None,):
        visits = await visit_often(rounds, commit)
        of = f"{commit}: " if commit else ""
        home = median_of(f"{of}until the home page is usable", [v.home_s for v in visits], "s")
        board = median_of(f"{of}from a tap until the board", [v.board_s for v in visits], "s")
        yield home if commit else home._replace(at_most=2.1)
        yield board if commit else board._replace(at_most=0.45)
        yield median_of(f"{of}requests for the home page", [len(v.fetches) for v in visits])
        sizes = [sum(fetch.size for fetch in v.fetches) / 1000 for v in visits]
        yield median_of(f"{of}their size", sizes, "KB")
        yield median_of(
            f"{of}their round trips, one after another", [v.round_trips for v in visits]
        )
