"""Big stores in seconds: games that were really played, copied many times under new codes."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.rig.hall import hall
from benchmarks.rig.load import AT_ONCE, Load
from benchmarks.rig.tables import hall_tables
from patternhall.server.adapters.sqlite import FILE_NAME
from patternhall.server.codes import new_code
from patternhall.soak.private_server import PrivateServer

TABLES = 100
ROOM_COLUMNS = {"rooms": "code", "members": "room", "log": "room"}
_LIVE = "SELECT code FROM stock.rooms WHERE awake = 1"
_NEWEST = "SELECT code FROM stock.rooms WHERE finished_ms > 0 ORDER BY finished_ms DESC LIMIT ?"


@asynccontextmanager
async def played_games(tables: int = TABLES) -> AsyncIterator[Path]:
    """A database of whole games of the show, and of live ones at every stage."""
    with hall("--time-scale", "20") as server:
        with Load() as load:
            await load.seat(hall_tables(load, [server.url], tables))
            load.keep_under_way(AT_ONCE)
            await load.until(lambda: load.counts["games"] >= 2 * tables, "whole games")
            await load.rest()
            server.kill()
        yield _database(server)


def fill(server: PrivateServer, stock: Path, live: int = 0, finished: int = 0) -> float:
    """Stop a server that has stored nothing, and give it games. Returns their mean of log rows."""
    server.kill()
    rng = Random(1)
    with closing(sqlite3.connect(_database(server))) as sql:
        sql.execute("ATTACH ? AS stock", [str(stock)])
        sql.execute("CREATE TEMP TABLE copies (new TEXT PRIMARY KEY, old TEXT) WITHOUT ROWID")
        playing = sql.execute(_LIVE).fetchall()
        # The newest, since each table's first game was resigned.
        whole = sql.execute(_NEWEST, [len(playing) // 2 + 1]).fetchall()
        for count, models in ((live, playing), (finished, whole)):
            pairs = zip((new_code(rng) for _ in range(count)), cycle(models))
            sql.executemany("INSERT INTO copies VALUES (?, ?)", ((a, b) for a, (b,) in pairs))
        sql.execute("INSERT INTO main.players SELECT * FROM stock.players")
        for table, room in ROOM_COLUMNS.items():
            names = [name for _, name, *_ in sql.execute(f"PRAGMA main.table_info({table})")]
            columns = ", ".join("new" if name == room else name for name in names)
            source = f"copies CROSS JOIN stock.{table} ON {room} = old"
            sql.execute(f"INSERT INTO main.{table} SELECT {columns} FROM {source}")
        sql.commit()
        rows: int = sql.execute("SELECT count(*) FROM main.log").fetchone()[0]
    return rows / (live + finished)


def _database(server: PrivateServer) -> Path:
    return server.data / FILE_NAME
