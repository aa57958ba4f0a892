"""The servers that are compared: how each is started, and how its rooms are filled."""

import os
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.peers import drivers
from benchmarks.rig import machine
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.server import audit, running_server
from patternhall.tools.harness.launcher import Child, free_port
from patternhall.tools.load.generator import Driver, InvalidRun, Load

OURS, AUTOBAHN, BOARDGAME = "Patternhall", "stock Autobahn", "boardgame.io"
COLYSEUS = ("Colyseus as it comes", "Colyseus tuned")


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


@asynccontextmanager
async def _peer(
    command: list[str], flags: list[str], dialect: Callable[[int], drivers.Dialect], load: Load
) -> AsyncIterator[Running]:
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

    def toy_drivers(count: int) -> list[Driver]:
        return [drivers.ToyDriver(load, port, dialect(room)) for room in range(count)]

    with process:
        await load.until(listening, command[-1])
        yield Running(process.pid, toy_drivers)
        await load.rest()  # A move that the peer refused would never land.
