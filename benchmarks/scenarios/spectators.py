"""One room with a crowd: what a spectator costs, and who is served first."""

from collections import Counter
from collections.abc import AsyncIterator
from statistics import median
from time import perf_counter

from benchmarks.rig import machine, profilers
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.server import FAST_CLOCKS, audit, running_server
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.load.client import Client, Message
from patternhall.tools.load.drivers import PatternhallDriver
from patternhall.tools.load.generator import InvalidRun, Load

MOVES = 30
"""With the others that are made here, well within the shortest game."""


class WatchedDriver(PatternhallDriver):
    """Notes the order in which the sockets have an update to read."""

    def __init__(self, load: Load, url: str) -> None:
        super().__init__(load, [url] * 2, SHOW)
        self.resigns_after = None
        self.watchers = 0
        self.served: Counter[int] = Counter()
        """By `seq`, the spectators who have it."""
        self.moved_at = self.served_at = 0.0
        self.overtakers: dict[int, int] = {}
        """By `seq`, those who had it before the later player."""

    def updated(self, client: Client, update: Message, data: bytes) -> None:
        self.overtakers[update.seq] = self.served[update.seq]
        super().updated(client, update, data)

    def watched(self, client: Client, update: Message, data: bytes) -> None:
        self.served[update.seq] += 1
        self.served_at = perf_counter()

    async def step(self) -> float:
        """Make a move, and give the seconds until the last spectator has it."""
        await self._load.step()
        await self._load.until(lambda: self.served[self.seq] >= self.watchers, "the spectators")
        return self.served_at - self.moved_at

    def move(self) -> bool:
        self.moved_at = perf_counter()
        return super().move()


async def run(viewers: int = 1000) -> AsyncIterator[Figure]:
    with Load() as load, profilers.hooked(), running_server(*FAST_CLOCKS) as server:
        driver = WatchedDriver(load, server.url)
        crowd = [Client(load, driver.watched) for _ in range(viewers)]
        await load.each(crowd, lambda client: client.connect(server.url))
        await driver.open()

        async def encodings() -> int:
            """Count the encodings of one move.

            The least of three, since a clock may run out meanwhile.
            """
            counts = []
            for _ in range(3):
                async with profilers.counting_calls(load, server.pid):
                    await crowd[0].ask("ping")  # By now it has had the signal.
                    await driver.step()
                counts.append(sum(n for name, n, *_ in profilers.calls() if "msgpack.Enc" in name))
            return min(counts)

        if not (alone := await encodings()):
            raise InvalidRun("the profile shows no call of the server's encoder")
        await load.each(crowd, lambda client: client.ask("watch", room=driver.room))
        driver.watchers = viewers
        await load.step()
        with_crowd = await encodings()

        load.latencies, driver.overtakers = [], {}
        seq, cpu = driver.seq, machine.cpu_seconds(server.pid)
        to_the_last = [await driver.step() for _ in range(MOVES)]
        update_us = (machine.cpu_seconds(server.pid) - cpu) / (driver.seq - seq) / viewers * 1e6
        await audit(load, server)

    yield Figure(f"encodings a move for {viewers:,} spectators", with_crowd - alone, at_most=1)
    # The median, since a socket that has just been pinged is read out of turn.
    overtakers = median_of("spectators served before a player", list(driver.overtakers.values()))
    yield overtakers._replace(at_most=0)
    yield Figure("move to opponent, p50", median(load.latencies) * 1000, "ms")
    yield Figure("move to the last spectator, p50", median(to_the_last) * 1000, "ms")
    yield Figure("server CPU for one spectator's update", update_us, "µs")
