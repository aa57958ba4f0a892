"""Pairing and seating each round of a Swiss of 128."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from time import perf_counter

from benchmarks.rig.figures import Figure
from benchmarks.rig.server import running_server
from patternhall.client import Client, Room, connect
from patternhall.engine.catalogue import GAMES

ENTRANTS = 128


async def run(rounds: int = 7) -> AsyncIterator[Figure]:
    for game in GAMES:
        with running_server() as server:
            async with AsyncExitStack() as stack:
                clients = [
                    await stack.enter_async_context(connect(server.url)) for _ in range(ENTRANTS)
                ]
                waits = await _waits(clients, game, rounds)
        yield Figure(f"{game}: until all are seated, worst round", max(waits), "s", 2, runs=waits)


async def _waits(clients: list[Client], game: str, rounds: int) -> list[float]:
    """Time how long it takes until all have a room in each round.

    Each wait counts from the start, or from sending the last resignation of the round before."""
    tournament = await clients[0].create_tournament("Benchmark", game, "swiss", rounds=rounds)
    games = [(await client.enter(tournament.code)).games() for client in clients]

    async def next_room(own: AsyncIterator[Room]) -> Room:
        return await anext(own)

    waits, begin = [], tournament.start
    for _ in range(rounds):
        seating = asyncio.gather(*map(next_room, games))
        await asyncio.sleep(1)
        began = perf_counter()
        await begin()
        rooms = await seating
        waits.append(perf_counter() - began)
        *others, last = (room for room in rooms if room.update.seat == 0)
        await asyncio.gather(*(room.resign() for room in others))
        begin = last.resign
    return waits
