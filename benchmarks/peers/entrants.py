"""The servers that are compared: how each is started, and how its rooms are filled."""

import os
import socket
import sqlite3
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.peers import drivers
from benchmarks.peers.colyseus_show import ColyseusShowDriver
from benchmarks.rig import machine
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.server import SCRATCH, audit, running_server
from patternhall.tools.harness.launcher import Child, free_port
from patternhall.tools.load.generator import Driver, InvalidRun, Load

OURS, AUTOBAHN, BOARDGAME = "Patternhall", "stock Autobahn", "boardgame.io"
COLYSEUS = ("Colyseus as it comes", "Colyseus tuned")
SAME_JOB = "Colyseus on the same job"


class Running(NamedTuple):
    pid: int
    drivers: Callable[[int], Sequence[Driver]]
    """Makes this many, not yet open."""


Entrant = Callable[[Load], AbstractAsyncContextManager[Running]]


def entrants(*our_flags: str) -> dict[str, Entrant]:
    return {
        OURS: partial(_patternhall, our_flags),
        AUTOBAHN: partial(_peer, [sys.executable, "autobahn_server.py"], [], drivers.Autobahn),
        COLYSEUS[0]: partial(_peer, ["node", "colyseus_server.mjs"], [], drivers.Colyseus),
        COLYSEUS[1]: partial(_peer, ["node", "colyseus_server.mjs"], ["tuned"], drivers.Colyseus),
        BOARDGAME: partial(_peer, ["node", "boardgame_server.cjs"], [], drivers.Boardgame),
    }


@asynccontextmanager
async def _patternhall(flags: Sequence[str], load: Load) -> AsyncIterator[Running]:
    with running_server(*flags) as server:
        yield Running(
            server.pid, lambda count: list(patternhall_drivers(load, [server.url], count))
        )
        await audit(load, server)


def same_job(time_scale: str) -> Entrant:
    return partial(_colyseus_show, time_scale)


@asynccontextmanager
async def _colyseus_show(time_scale: str, load: Load) -> AsyncIterator[Running]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=SCRATCH) as folder:
        file = Path(folder, "log.sqlite3")
        command, flags = ["node", "colyseus_show_server.mjs"], [str(file), time_scale]
        async with _started(command, flags, load) as (pid, port):
            yield Running(pid, lambda count: [ColyseusShowDriver(load, port) for _ in range(count)])
        with closing(sqlite3.connect(file)) as database:
            acts = "SELECT count(*) FROM log WHERE json_extract(body, '$.type') = 'act'"
            (stored,) = database.execute(acts).fetchone()
    if stored != (counted := load.moves - load.counts["stale"]):
        raise InvalidRun(f"counted {counted} moves, but Colyseus stored {stored}")


@asynccontextmanager
async def _peer(
    command: list[str], flags: list[str], dialect: Callable[[int], drivers.Dialect], load: Load
) -> AsyncIterator[Running]:
    async with _started(command, flags, load) as (pid, port):
        yield Running(
            pid, lambda count: [drivers.ToyDriver(load, port, dialect(n)) for n in range(count)]
        )


@asynccontextmanager
async def _started(
    command: list[str], flags: list[str], load: Load
) -> AsyncIterator[tuple[int, int]]:
    """Run a peer, and give its pid and its port."""
    port = free_port()
    with machine.on_cores(machine.SERVER_CORE):
        process = Child(
            [*command, str(port), *flags],
            cwd=Path(__file__).parent,
            env=os.environ | {"NODE_ENV": "production"},
            stdout=subprocess.DEVNULL,
        )

    def listening() -> bool:
        if process.poll() is not None:
            raise InvalidRun(f"{command[-1]} ended: `make bench` installs what it needs")
        with socket.socket() as knock:
            return knock.connect_ex(("127.0.0.1", port)) == 0

    with process:
        await load.until(listening, command[-1])
        yield process.pid, port
        await load.rest()  # A move that the peer refused would never land.
