"""Memory for a connection and its half of a live room, beside Colyseus."""

from collections.abc import AsyncIterator

from benchmarks.peers.entrants import COLYSEUS, OURS, Entrant, entrants
from benchmarks.rig import machine
from benchmarks.rig.figures import Figure
from patternhall.tools.load.generator import Load

TUNED = COLYSEUS[1]
"""It has the same state and fewer timers, and its rooms do not tick while others are set up."""


async def run(rooms: int = 3000) -> AsyncIterator[Figure]:
    each = {}
    for name in (OURS, TUNED):
        empty_kib, full_kib = await resident(entrants()[name], rooms)
        each[name] = (full_kib - empty_kib) / (2 * rooms)
        yield Figure(f"{name}: a connection", each[name], "KiB")
        yield Figure("    the empty server", empty_kib / 1024, "MiB")
    ratio = each[OURS] / each[TUNED]
    yield Figure("memory a connection ÷ Colyseus's", ratio, "×", at_most=0.5)


async def resident(entrant: Entrant, rooms: int) -> tuple[int, int]:
    """Read the server's memory with no connection, and once every room is some moves in."""
    with Load() as load:
        async with entrant(load) as server:
            empty_kib = machine.resident_kib(server.pid)
            await load.seat(server.drivers(rooms))
            return empty_kib, machine.resident_kib(server.pid)
