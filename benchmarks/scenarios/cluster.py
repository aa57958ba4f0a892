"""Two nodes on PostgreSQL and Redis: a move from one to the other, and moving all the rooms.

Everything shares the machine's cores with the generator, so CPU times carry over to a real cluster
and the highest rate does not.
"""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks.rig import machine
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure
from benchmarks.rig.server import SCRATCH
from patternhall.server.adapters.net.admin_client import ask_server
from patternhall.tools.games.pattern_king.load_players import KING
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.harness.private_services import PrivatePostgres, PrivateRedis
from patternhall.tools.load.generator import InvalidRun, Load

RATES = (200, 1500)
"""At the first, nearly every move has its commit and its messages to itself."""


class Cluster(NamedTuple):
    postgres: PrivatePostgres
    redis: PrivateRedis
    nodes: list[PrivateServer]

    def cpu_seconds(self) -> dict[str, float]:
        parts = {
            "both nodes": [node.pid for node in self.nodes],
            "PostgreSQL": self.postgres.daemon.pids(),
            "Redis": self.redis.daemon.pids(),
        }
        return {name: sum(map(machine.cpu_seconds, pids)) for name, pids in parts.items()}


@contextmanager
def cluster() -> Iterator[Cluster]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        with machine.on_cores(*machine.CORES):
            folder = Path(stack.enter_context(TemporaryDirectory(dir=SCRATCH)))
            postgres = stack.enter_context(PrivatePostgres(folder))
            redis = stack.enter_context(PrivateRedis(folder))
            flags = ["--unlimited", "--workers", "0", "--database", postgres.url()]
            nodes = [
                PrivateServer(folder / name, [*flags, "--redis", redis.url()]) for name in "ab"
            ]
            for node in nodes:
                stack.callback(node.start().kill)
        yield Cluster(postgres, redis, nodes)


async def run(
    rooms: int = 1000, seconds: float = 5, rate: float | None = None
) -> AsyncIterator[Figure]:
    with cluster() as parts:
        with Load() as load:
            async for figure in _moves(parts, load, rooms, seconds, (rate,) if rate else RATES):
                yield figure
        with machine.on_cores(*machine.CORES):
            _start_afresh(parts)
        with Load() as load:
            async for figure in _handovers(parts, load, rooms):
                yield figure


async def _moves(
    parts: Cluster, load: Load, rooms: int, seconds: float, rates: tuple[float, ...]
) -> AsyncIterator[Figure]:
    """Measure the moves of the show.

    One seat is on the room's own node and the other is not, as in most games.
    """
    await load.seat(patternhall_drivers(load, [node.url for node in parts.nodes], rooms))
    stretches: dict[str, Callable[[float], Awaitable[None]]] = {
        f"{rate:,.0f} moves a second": partial(load.pace, rate) for rate in rates
    }
    for name, stretch in (*stretches.items(), ("saturation", load.saturate)):
        await stretch(min(1, seconds))
        before = parts.cpu_seconds()
        reading = await measure(load, [node.pid for node in parts.nodes], stretch(seconds))
        spent = {part: after - before[part] for part, after in parts.cpu_seconds().items()}
        yield Figure(f"at {name}: moves a second", reading.rate)
        for part, cpu_seconds in spent.items():
            yield Figure(f"    CPU a move, {part}", cpu_seconds / reading.moves * 1e6, "µs")
        yield Figure("    move to opponent, p50", reading.latency_ms(50), "ms")
        yield Figure("    move to opponent, p99", reading.latency_ms(99), "ms")
        strangers = reading.other_seconds - spent["PostgreSQL"] - spent["Redis"]
        yield Figure("    other processes busy", max(0, strangers) / reading.seconds * 100, "%")
    await load.rest()
    from patternhall.server.adapters.db.postgres import Postgres  # The others need no extra.

    sql = Postgres(parts.postgres.url()).connect()
    query = "SELECT pg_total_relation_size('log')::float / count(*) FROM log"
    yield Figure("log and its index, a row", sql.execute(query).fetchone()[0], "bytes")
    sql.close()


def _start_afresh(parts: Cluster) -> None:
    database = parts.postgres.new_database()
    for node in parts.nodes:
        node.kill()
    for node in parts.nodes:
        node.flags += ["--database", database]
        node.start()


async def _handovers(parts: Cluster, load: Load, rooms: int) -> AsyncIterator[Figure]:
    """Measure how duels move between nodes.

    All players are on the heir, and all rooms on the node that is about to lose them.
    """
    heir, owner = parts.nodes
    drivers = list(patternhall_drivers(load, [heir.url], rooms, KING))
    for driver in drivers:
        driver.resigns_after = None
    await load.seat(drivers)
    events: dict[str, tuple[Callable[[], object], float]] = {
        "admin drain": (lambda: _drain(owner, True), 2),
        "SIGTERM": (lambda: os.kill(owner.pid, signal.SIGTERM), 2),
        "kill -9": (lambda: os.kill(owner.pid, signal.SIGKILL), 2),
        "SIGSTOP": (lambda: os.kill(owner.pid, signal.SIGSTOP), 10),
    }
    for name, (event, target) in events.items():
        _drain(heir, True)
        await _until_it_has(load, owner, rooms)
        _drain(heir, False)
        await asyncio.sleep(1.5)  # For the owner to learn that there is an heir.
        began, before = perf_counter(), load.moves
        event()
        await _until_it_has(load, heir, rooms)
        load.keep_under_way(rooms)
        await load.rest()
        if load.moves - before != rooms:
            raise InvalidRun(f"{load.moves - before} of {rooms} rooms moved after {name}")
        label = f"{name}: until all {rooms:,} rooms have had a move elsewhere"
        yield Figure(label, perf_counter() - began, "s", at_most=target)
        owner.kill()
        with machine.on_cores(*machine.CORES):
            owner.start()


def _drain(node: PrivateServer, draining: bool) -> None:
    ask_server(node.data, {"type": "drain", "undo": not draining})


async def _until_it_has(load: Load, node: PrivateServer, rooms: int) -> None:
    def has_them() -> bool:
        return ask_server(node.data, {"type": "status"})[0]["rooms"] == rooms

    await load.until(has_them, "the rooms to move")
