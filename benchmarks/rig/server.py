"""A real `patternhall serve` for one measurement."""

import asyncio
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks.rig import machine
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.load.generator import PATIENCE_SECONDS, InvalidRun, Load

SCRATCH = Path(__file__).parents[2] / "build" / "bench"
"""Not the system's temporary folder, which may be in memory, where a sync is free."""
NO_LIMITS = ("--unlimited", "--store-lag-ms", "1000000", "--ai-lag-ms", "1000000")
"""An overload must show in the figures, and not turn the load away."""
FAST_CLOCKS = ("--time-scale", "5")
"""At saturation. With 4 s reveals, too many of the rooms would have nobody to move."""
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def running_server(*flags: str, limits: Sequence[str] = NO_LIMITS) -> Iterator[PrivateServer]:
    """Run a server on its core and an empty data folder, with every default but the limits."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=SCRATCH) as folder:
        server = PrivateServer(Path(folder), [*limits, *flags])
        start(server)
        try:
            yield server
        finally:
            server.kill()


def start(server: PrivateServer, cores: Sequence[int] = (machine.SERVER_CORE,)) -> None:
    with machine.on_cores(*cores):
        server.start()


async def audit(load: Load, server: PrivateServer, seconds: float = 10) -> None:
    """End the load, and make sure that the server stored exactly the moves that were counted."""
    await load.rest()
    give_up_at = perf_counter() + seconds  # The refusal of a stale move may still be on its way.
    while True:
        counted = load.moves - load.counts["stale"]
        stored = server.metrics()["patternhall_actions_total"]
        if stored == counted:
            return
        if perf_counter() > give_up_at:
            raise InvalidRun(f"counted {counted} moves, but {stored:.0f} are stored")
        await asyncio.sleep(0.1)


class StartUp(NamedTuple):
    """How long a start took, in seconds from the launch of the process."""

    serving: float
    """Until it takes connections. A room that is asked for is loaded at once."""
    ready: float
    """Until /readyz says that every live room is back in memory."""


async def crash_and_restart(server: PrivateServer) -> StartUp:
    """Kill the server, and time its next start.

    That is on all cores, as a host would run it: the generator has nothing to do meanwhile.
    """
    server.kill()
    await asyncio.sleep(0.3)  # For our side of the sockets to close.
    began = perf_counter()
    start(server, machine.CORES)
    serving = perf_counter() - began
    while perf_counter() < began + serving + PATIENCE_SECONDS:
        try:
            with _DIRECT.open(f"{server.http_url}/readyz", timeout=PATIENCE_SECONDS):
                return StartUp(serving, perf_counter() - began)
        except urllib.error.HTTPError as not_yet:
            not_yet.close()
            await asyncio.sleep(0.02)
    raise InvalidRun("the server did not get ready")
