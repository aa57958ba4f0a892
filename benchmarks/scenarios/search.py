"""A search of names and a page of reports with ten times the store, on both databases."""

from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import CLOCK_THREAD_CPUTIME_ID, clock_gettime
from typing import get_args

from benchmarks.rig.figures import Figure
from patternhall.protocol.moderation import Complaint
from patternhall.protocol.values import Player
from patternhall.server.adapters.db.postgres import Connection, Postgres
from patternhall.server.adapters.db.postgres_import import import_folder
from patternhall.server.adapters.db.sqlite import Sqlite
from patternhall.server.base.ids import new_player_id
from patternhall.server.players.names import guest_name
from patternhall.server.store import name_index, name_search, players, reports
from patternhall.server.store.interface import Sql
from patternhall.tools.harness.private_services import PrivatePostgres

SLOWEST = 2.0
PLAYERS_PER_REPORT = 10
READS: dict[str, Callable[[Sql], object]] = {
    "search for a rare name": partial(name_search.offered, typed="ZOE", asker_id=""),
    "search for a common part": partial(name_search.offered, typed="er", asker_id=""),
    "moderator's search": partial(name_search.search, typed="er"),
    "page of reports": partial(reports.reported, start=0, limit=50),
}


async def run(stored: int = 100_000, rounds: int = 30) -> AsyncIterator[Figure]:
    """Time the store's reads with a tenth of the players and reports, and with all of them.

    Each figure is the median CPU time of a read, with that of PostgreSQL's own process.
    """
    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory()))
        postgres = stack.enter_context(PrivatePostgres(root, durable=False))
        stores: dict[str, list[Sql]] = {"SQLite": [], "PostgreSQL": []}
        for size in (stored // 10, stored):
            (folder := root / str(size)).mkdir()
            sql = stack.enter_context(closing(Sqlite(folder).connect()))
            _fill(sql, size)
            import_folder(folder, url := postgres.new_database())
            stores["SQLite"].append(sql)
            stores["PostgreSQL"].append(stack.enter_context(closing(Postgres(url).connect())))
        for name, both in stores.items():
            for what, read in READS.items():
                times = [[_cpu_ms(read, each) for each in both] for _ in range(rounds)]
                small, large = map(median, zip(*times, strict=True))
                label = f"{name}: {what}"
                yield Figure(f"{label}, {stored:,} players", large, "ms")
                yield Figure(f"{label}, against a tenth", large / small, "×", at_most=SLOWEST)


def _fill(sql: Sql, size: int) -> None:
    """Add players with made-up names, and reports of a few of them."""
    rng = Random(1)
    added = [Player(new_player_id(rng), guest_name(rng), False) for _ in range(size - 1)]
    sql.execute("BEGIN")
    for player in (Player("rare", "Zoë", False), *added):
        players.add(sql, player, player.id, 0)
    while name_index.waiting(sql, 1):
        name_index.add_batch(sql)
    reported = added[: size // PLAYERS_PER_REPORT // 3 + 1]
    for at_ms in range(size // PLAYERS_PER_REPORT):
        reason = rng.choice(get_args(Complaint))
        reports.add(sql, rng.choice(added).id, rng.choice(reported), reason, None, at_ms)
    sql.execute("COMMIT")
    sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _cpu_ms(read: Callable[[Sql], object], sql: Sql) -> float:
    clocks = [CLOCK_THREAD_CPUTIME_ID]
    if isinstance(sql, Connection):
        clocks.append(~sql.driver.info.backend_pid << 3 | 2)  # Linux's id of a process's CPU clock.
    began = sum(map(clock_gettime, clocks))
    read(sql)
    return 1000 * (sum(map(clock_gettime, clocks)) - began)
