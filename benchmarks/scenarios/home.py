"""A crowd on a busy home page: what it costs to keep them all up to date."""

import asyncio
from collections.abc import AsyncIterator
from time import perf_counter

from benchmarks.rig import machine
from benchmarks.rig.figures import Figure
from benchmarks.rig.server import running_server
from patternhall.engine.catalogue import MODES
from patternhall.tools.load.client import Client
from patternhall.tools.load.generator import InvalidRun, Load

PAIRS = 60
"""More than a page of the lobby."""
GAMES_PER_SECOND = 5
MODE = next(m.facts for m in MODES.values() if m.facts.quick_match)


async def run(viewers: int = 2000, seconds: float = 30) -> AsyncIterator[Figure]:
    with Load() as load, running_server() as server:
        crowd = [Client(load) for _ in range(viewers)]
        players = [Client(load) for _ in range(2 * PAIRS)]
        await load.each(crowd + players, lambda client: client.connect(server.url))
        rooms: dict[int, str] = {}

        async def next_game(pair: int) -> None:
            """Make a result, a public game and a new name, which together change both pages."""
            host, guest = players[2 * pair : 2 * pair + 2]
            if pair in rooms:
                await guest.ask("resign", room=rooms[pair])
            created = await host.ask("create", game=MODE.game, mode=MODE.mode, public=True)
            rooms[pair] = created.room
            await guest.ask("join", room=created.room)
            await guest.ask("rename", name=f"Guest {created.room}")

        async def follow(client: Client) -> None:
            await client.ask("lobby")
            await client.ask("online", follow=True)
            await client.ask("tournaments", follow=True)

        for pair in range(PAIRS):
            await next_game(pair)
        await load.each(crowd, follow)

        began, cpu = perf_counter(), machine.cpu_seconds(server.pid)
        for number in range(round(seconds * GAMES_PER_SECOND)):
            await next_game(number % PAIRS)
            await asyncio.sleep(began + (number + 1) / GAMES_PER_SECOND - perf_counter())
        lasted = perf_counter() - began
        percent = (machine.cpu_seconds(server.pid) - cpu) / lasted * 100
        if not all(client.lobby_pushes and client.online_pushes for client in crowd):
            raise InvalidRun("some viewers were never told of a change: run for longer")

    yield Figure(f"server CPU with {viewers:,} on a busy home page", percent, "%", at_most=10)
    pushes = sum(client.lobby_pushes + client.online_pushes for client in crowd)
    yield Figure("pushes", pushes / lasted, "/s")
