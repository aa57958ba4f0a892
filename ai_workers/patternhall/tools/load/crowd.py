"""One process's share of a load test's players, who play and look on at a person's pace."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import cycle
from math import inf
from time import perf_counter, process_time
from typing import NamedTuple

from patternhall.tools.games.catalogue import KITS
from patternhall.tools.games.kit import LoadPlayers
from patternhall.tools.load.client import Client
from patternhall.tools.load.drivers import PatternhallDriver
from patternhall.tools.load.generator import PATIENCE_SECONDS, Load, in_lanes

SECONDS_A_MOVE = 5
"""Of each player in a game, on average."""
SETTLE_SECONDS = 3.5
"""After the last player has come, so that the show's countdown is over."""
FIRST_MOVE_SECONDS = 20
"""How long a step that has timed no move yet is drawn out."""
DELETE_SECONDS = 20
"""Deleting is given up when no player has gone for this long."""


class Party(NamedTuple):
    """Players who come together: two for a game, one to play the AI, or one to look at Home."""

    size: int
    players: LoadPlayers | None = None
    public: bool = False


AT_HOME = Party(1)
_TEN = (Party(1), Party(2), None, Party(2, public=True), None, Party(2), None)
MIX = tuple(
    party._replace(players=kit.load_players) if party else AT_HOME
    for party in _TEN
    for kit in KITS.values()
)
"""Of ten players of each game, one plays the AI, six play each other and three are at Home."""


class Sample(NamedTuple):
    """What one crowd saw during a step. Refusals and errors count from the step before."""

    seconds: float
    cpu_seconds: float
    moves: int
    latencies: list[float]
    """Of the moves that landed, and how long the others have waited."""
    lateness: list[float]
    """How long after it was due each move was sent."""
    refusals: Counter[str]
    errors: Counter[str]
    shortages: Counter[str]
    """What this machine ran out of, such as file descriptors."""


class Crowd:
    """The players of one process.

    As `visitors` on somebody's server they are bots in private rooms, so that nobody meets them.
    """

    def __init__(self, load: Load, url: str, visitors: bool) -> None:
        self._load, self._url, self._visitors = load, url, visitors
        self._parties = cycle(MIX)
        self._clients: list[Client] = []
        self._playing = 0
        self._schedule: asyncio.Task[None] | None = None

    async def grow(self, size: int) -> None:
        """Bring players in until there are this many, or the server turns one away."""
        self._schedule = self._schedule or asyncio.create_task(
            self._load.keep_pace(lambda: self._playing / SECONDS_A_MOVE)
        )
        await in_lanes(self._newcomers(size), self._bring_in)
        await asyncio.sleep(SETTLE_SECONDS)

    async def sample(self, seconds: float, patience: float) -> Sample:
        """Measure for a while. A move under way at the end is given `patience` to land."""
        load = self._load
        load.latencies, load.lateness = [], []
        began, cpu = perf_counter(), process_time()
        await asyncio.sleep(seconds)
        give_up_at = began + FIRST_MOVE_SECONDS
        while self._playing and not (load.latencies or load.waiting_since(inf)):
            if perf_counter() > give_up_at:
                break
            await asyncio.sleep(0.1)
        ended = perf_counter()
        while load.waiting_since(ended) and perf_counter() < ended + patience:
            await asyncio.sleep(0.01)
        now, moves = perf_counter(), len(load.latencies)
        latencies = load.latencies + [now - due for due in load.waiting_since(ended)]
        troubles = load.refusals, load.errors, load.shortages
        load.refusals, load.errors, load.shortages = Counter(), Counter(), Counter()
        return Sample(now - began, process_time() - cpu, moves, latencies, load.lateness, *troubles)

    async def leave(self) -> int:
        """Delete every player, and say how many could not be."""
        self._load.stop()
        if self._schedule:
            self._schedule.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(DELETE_SECONDS) as patience:

                async def delete(client: Client) -> None:
                    await client.greeted()
                    if client.token:
                        await client.delete(self._url)
                        patience.reschedule(asyncio.get_running_loop().time() + DELETE_SECONDS)

                await in_lanes(self._clients, delete)
                while left := [client for client in self._clients if client.token]:
                    await asyncio.sleep(1)  # The server's limits hold for deleting too.
                    await in_lanes(left, delete)
        return sum(client.token is not None for client in self._clients)

    def _newcomers(self, size: int) -> Iterator[Callable[[], Awaitable[None]]]:
        load = self._load
        while (room_for := size - len(self._clients)) > 0 and not load.troubled:
            party = next(self._parties)
            if party.players is None or party.size > room_for:
                self._clients.append(client := Client(load))
                yield partial(self._look_at_home, client)
            else:
                urls, public = [self._url] * party.size, party.public and not self._visitors
                driver = PatternhallDriver(load, urls, party.players, public)
                self._clients += driver.clients
                yield partial(self._play, driver)

    async def _bring_in(self, come: Callable[[], Awaitable[None]]) -> None:
        try:
            await asyncio.wait_for(come(), PATIENCE_SECONDS)
        except TimeoutError:
            self._load.invalidate(f"a player could not get in within {PATIENCE_SECONDS} s")

    async def _play(self, driver: PatternhallDriver) -> None:
        await driver.open(bot=self._visitors)
        self._playing += len(driver.clients)

    async def _look_at_home(self, client: Client) -> None:
        await client.connect(self._url, bot=self._visitors)
        await client.ask("lobby")
        for page in ("agenda", "online", "tournaments"):
            await client.ask(page, follow=True)
