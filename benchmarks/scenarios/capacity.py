"""A full server on real clocks: a move's way to the opponent, and how late turns run out."""

from collections.abc import AsyncIterator
from time import perf_counter

from benchmarks.rig import machine
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure, percentile
from benchmarks.rig.server import audit, running_server
from patternhall.engine.hidden_patterns.show import TURN_MS
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.load.client import Client, Message
from patternhall.tools.load.drivers import PatternhallDriver
from patternhall.tools.load.generator import Load

LEFT_TO_RUN_OUT = 0.03
SETTLE_SECONDS = 3


class SleepyDriver(PatternhallDriver):
    """Leaves a few turns to run out.

    Such a turn began when the move before it was sent, at the earliest. So its lateness here
    includes both trips and the grace that the server gives a player for their round trip.
    """

    lateness: list[float] | None = None
    """Set to begin."""
    _moved = (0, 0.0)
    """The `seq` that the last move led to, and when it was sent."""
    _sleeping = False

    def move(self) -> bool:
        prompt = self.turn and self.turn[1].prompt
        fresh_turn = prompt and "answer" in prompt.actions and self.seq == self._moved[0]
        if fresh_turn and self.lateness is not None and self._load.rng.random() < LEFT_TO_RUN_OUT:
            self.turn, self._sleeping = None, True
        elif self.turn:
            self._moved = self.seq + 1, perf_counter()
        return super().move()

    def updated(self, client: Client, update: Message, data: bytes) -> None:
        if self._sleeping and update.seq > self.seq and self.lateness is not None:
            self._sleeping = False
            self.lateness.append(perf_counter() - self._moved[1] - TURN_MS / 1000)
        super().updated(client, update, data)


async def run(rooms: int = 5000, rate: float = 2000, seconds: float = 60) -> AsyncIterator[Figure]:
    lateness: list[float] = []
    with Load() as load, running_server() as server:
        drivers = [SleepyDriver(load, [server.url] * 2, SHOW) for _ in range(rooms)]
        await load.seat(drivers)
        await load.pace(rate, SETTLE_SECONDS)
        for driver in drivers:
            driver.lateness = lateness
        reading = await measure(load, [server.pid], load.pace(rate, seconds))
        sockets = server.metrics()["patternhall_connections"]
        resident_kib = machine.resident_kib(server.pid)
        await audit(load, server)

    yield Figure("sockets", sockets)
    yield Figure("moves a second", reading.rate, at_least=rate * 0.99)
    yield Figure("server CPU a move", reading.move_us, "µs")
    yield Figure("server busy", reading.server_percent, "%")
    yield Figure("server memory", resident_kib / 1024, "MiB")
    yield Figure("other processes busy", reading.other_percent, "%")
    yield Figure("move to opponent, p50", reading.latency_ms(50), "ms")
    yield Figure("move to opponent, p99", reading.latency_ms(99), "ms", at_most=10)
    yield Figure("move to opponent, worst", reading.latency_ms(100), "ms")
    yield Figure("turns that were left to run out", len(lateness))
    if lateness:
        yield Figure("timer lateness, p50", percentile(lateness, 50) * 1000, "ms")
        yield Figure("timer lateness, p99", percentile(lateness, 99) * 1000, "ms", at_most=50)
