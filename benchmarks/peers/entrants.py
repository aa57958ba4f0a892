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

from benchmarks.peers import tables
from benchmarks.rig import machine
from benchmarks.rig.hall import audit, hall
from benchmarks.rig.load import Load, Spoiled, Table
from benchmarks.rig.tables import hall_tables

OURS, AUTOBAHN, BOARDGAME = "Patternhall", "stock Autobahn", "boardgame.io"
COLYSEUS = ("Colyseus as it comes", "Colyseus tuned")


class Running(NamedTuple):
    pid: int
    tables: Callable[[int], Sequence[Table]]
    """Makes this many, not yet open."""


Entrant = Callable[[Load], AbstractAsyncContextManager[Running]]


def entrants(*our_flags: str) -> dict[str, Entrant]:
    return {
        OURS: partial(_patternhall, our_flags),
        AUTOBAHN: partial(_peer, [sys.executable, "autobahn_server.py"], [], tables.Autobahn),
        COLYSEUS[0]: partial(_peer, ["node", "colyseus_server.mjs"], [], tables.Colyseus),
        COLYSEUS[1]: partial(_peer, ["node", "colyseus_server.mjs"], ["tuned"], tables.Colyseus),
        BOARDGAME: partial(_peer, ["node", "boardgame_server.cjs"], [], tables.Boardgame),
    }


@asynccontextmanager
async def _patternhall(flags: Sequence[str], load: Load) -> AsyncIterator[Running]:
    with hall(*flags) as server:
        yield Running(server.pid, lambda count: list(hall_tables(load, [server.url], count)))
        await audit(load, server)


@asynccontextmanager
async def _peer(
    command: list[str], flags: list[str], dialect: Callable[[int], tables.Dialect], load: Load
) -> AsyncIterator[Running]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with machine.on_cores(machine.SERVER_CORE):
        process = subprocess.Popen(
            [*command, str(port), *flags],
            cwd=Path(__file__).parent,
            env=os.environ | {"NODE_ENV": "production"},
            stdout=subprocess.DEVNULL,
        )

    def listening() -> bool:
        if process.poll() is not None:
            raise Spoiled(f"{command[-1]} ended: `make bench` installs what it needs")
        with socket.socket() as knock:
            return knock.connect_ex(("127.0.0.1", port)) == 0

    def toy_tables(count: int) -> list[Table]:
        return [tables.ToyTable(load, port, dialect(room)) for room in range(count)]

    try:
        await load.until(listening, command[-1])
        yield Running(process.pid, toy_tables)
        await load.rest()  # A move that the peer refused would never land.
    finally:
        process.kill()
        process.wait()
