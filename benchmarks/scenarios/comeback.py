"""A crowd returns after a restart: `hello` alone, and with all that Home asks for."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from benchmarks.rig import machine
from benchmarks.rig.figures import Figure, median_of
from benchmarks.rig.server import crash_and_restart, running_server
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.load.client import Client
from patternhall.tools.load.generator import Load

HOME: tuple[tuple[str, dict[str, Any]], ...] = (
    ("agenda", {"follow": True}),
    ("lobby", {}),
    ("online", {"follow": True}),
    ("tournaments", {"follow": True}),
)
PLAYING = 0.05
"""The share of the crowd who have a game with a clock to return to."""
AT_ONCE = 500
SETTLE_SECONDS = 3
"""For the pushes that the last arrivals cause."""


class Comeback(NamedTuple):
    cpu_seconds: float
    mib: float
    seconds: float
    playing_seconds: float
    """The longest that a player with a clock waited, from their connection to their room."""


async def run(viewers: int = 4000, rounds: int = 3) -> AsyncIterator[Figure]:
    cost = {}
    for count in viewers // 10, viewers:
        with running_server() as server:
            players = await _gather(server, count)
            runs: dict[bool, list[Comeback]] = {False: [], True: []}
            for _ in range(rounds):
                for home, readings in runs.items():
                    await crash_and_restart(server)
                    readings.append(await _come_back(server, players, home))
        for home, readings in runs.items():
            name = f"{count:,} players, {'with Home' if home else '`hello` alone'}"
            yield median_of(f"{name}: CPU", [each.cpu_seconds for each in readings], "s")
            yield median_of("    memory", [each.mib for each in readings], "MiB")
            yield median_of("    until all are served", [each.seconds for each in readings], "s")
            waits = [each.playing_seconds for each in readings]
            yield median_of("    longest wait of a player with a clock", waits, "s")
            cost[count, home] = Comeback(*map(median, zip(*readings, strict=True)))
    alone, whole, tenth = cost[viewers, False], cost[viewers, True], cost[viewers // 10, True]
    yield Figure("CPU with Home ÷ alone", whole.cpu_seconds / alone.cpu_seconds, "×", at_most=1.3)
    yield Figure("memory with Home ÷ alone", whole.mib / alone.mib, "×", at_most=1.3)
    growth = whole.cpu_seconds / tenth.cpu_seconds
    yield Figure("CPU for ten times the players", growth, "×", at_most=10)


async def _gather(server: PrivateServer, count: int) -> list[tuple[str | None, str | None]]:
    """Make the crowd, and give each one's token and room. Those who play are spread through it."""
    with Load() as load:
        clients = [Client(load) for _ in range(count)]
        await load.each(clients, lambda client: client.connect(server.url))
        rooms: list[str | None] = [None] * count
        for first in range(0, count - 1, round(2 / PLAYING)):
            made = await clients[first].ask(
                "create", game="pattern-king", mode="duel", options={"turn_seconds": 600}
            )
            await clients[first + 1].ask("join", room=made.room)
            rooms[first] = rooms[first + 1] = made.room
        return [(client.token, room) for client, room in zip(clients, rooms, strict=True)]


async def _come_back(
    server: PrivateServer, players: Sequence[tuple[str | None, str | None]], home: bool
) -> Comeback:
    waits, lanes = [], asyncio.Semaphore(AT_ONCE)

    async def come(load: Load, token: str | None, room: str | None) -> None:
        client = Client(load)
        client.token = token
        async with lanes:
            connected = perf_counter()
            await client.connect(server.url)
        if room:
            await client.ask("join", room=room)
            waits.append(perf_counter() - connected)
        await asyncio.gather(*(client.ask(kind, **fields) for kind, fields in HOME * home))

    with Load() as load:
        began, cpu = perf_counter(), partial(machine.cpu_seconds, server.pid)
        before = cpu()
        await asyncio.gather(*(come(load, *player) for player in players))
        lasted = perf_counter() - began
        await asyncio.sleep(SETTLE_SECONDS)
        load.check()
        return Comeback(cpu() - before, machine.resident_kib(server.pid) / 1024, lasted, max(waits))
