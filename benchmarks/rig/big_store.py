"""Big stores in seconds: games that were really played, copied many times under new codes."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.server import running_server
from patternhall.server.adapters.db.sqlite import FILE_NAME
from patternhall.server.base.ids import new_code
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.load.generator import AT_ONCE, Load

ROOMS_PLAYED = 100
_LIVE = "SELECT number, code FROM stock.rooms WHERE awake = 1"
_NEWEST = "SELECT number, code FROM stock.rooms WHERE awake = 0 ORDER BY finished_ms DESC LIMIT ?"
_COPIES = "copies (new_number INTEGER PRIMARY KEY, new_code TEXT, old_number INT, old_code TEXT)"


@asynccontextmanager
async def played_games(rooms: int = ROOMS_PLAYED) -> AsyncIterator[Path]:
    """A database of whole games of the show, and of live ones at every stage."""
    with running_server("--time-scale", "20") as server:
        with Load() as load:
            await load.seat(patternhall_drivers(load, [server.url], rooms))
            load.keep_under_way(AT_ONCE)
            await load.until(lambda: load.counts["games"] >= 2 * rooms, "whole games")
            await load.rest()
            server.kill()
        yield database(server)


def fill(server: PrivateServer, source: Path, live: int = 0, finished: int = 0) -> float:
    """Stop a server that has stored nothing, and give it games. Returns their mean of log rows."""
    server.kill()
    rng = Random(1)
    with closing(sqlite3.connect(database(server))) as sql:
        sql.execute("ATTACH ? AS stock", [str(source)])
        sql.execute(f"CREATE TEMP TABLE {_COPIES}")
        playing = sql.execute(_LIVE).fetchall()
        # The newest, since each driver's first game was resigned.
        whole = sql.execute(_NEWEST, [len(playing) // 2 + 1]).fetchall()
        models = [*islice(cycle(whole), finished), *islice(cycle(playing), live)]
        copies = [(new_code(rng), *model) for model in models]
        sql.executemany("INSERT INTO copies VALUES (NULL, ?, ?, ?)", copies)
        sql.execute("INSERT INTO main.players SELECT * FROM stock.players")
        # As in any store, rooms are numbered in the order of their age.
        created_ms = "(SELECT min(created_ms) FROM stock.rooms) + new_number"
        new = {"number": "new_number", "code": "new_code", "created_ms": created_ms}
        _copy(sql, "rooms", "number = old_number", **new)
        _copy(sql, "members", "room = old_code", room="new_code")
        # Live rooms' rows lie among each other's, as they arrived, and so cost more to load.
        order = " ORDER BY seq, new_number" if live else ""
        rows = _copy(sql, "log_rows", "room_number = old_number" + order, room_number="new_number")
        sql.commit()
    return rows / len(models)


def live_rooms(server: PrivateServer) -> int:
    """Count the live rooms in the store. Games can end while the server runs."""
    with closing(sqlite3.connect(database(server))) as sql:
        return int(sql.execute("SELECT count(*) FROM rooms WHERE awake = 1").fetchone()[0])


def _copy(sql: sqlite3.Connection, table: str, join: str, **replaced: str) -> int:
    names = [name for _, name, *_ in sql.execute(f"PRAGMA main.table_info({table})")]
    columns = ", ".join(replaced.get(name, name) for name in names)
    source = f"copies CROSS JOIN stock.{table} ON {join}"
    return sql.execute(f"INSERT INTO main.{table} SELECT {columns} FROM {source}").rowcount


def database(server: PrivateServer) -> Path:
    return server.data / FILE_NAME
