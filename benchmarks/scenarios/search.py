"""A search of names and a page of reports with ten times the store, on both databases."""

from collections.abc import AsyncIterator, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import get_args

from benchmarks.rig.figures import Figure
from patternhall.protocol.moderation import Complaint
from patternhall.protocol.values import Player
from patternhall.server.adapters.db.postgres import Postgres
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


async def run(stored: int = 100_000, rounds: int = 40) -> AsyncIterator[Figure]:
    """Time the store's reads with a tenth of the players and reports, and with all of them.

    Each time is the best of its rounds, since PostgreSQL's work shows only on the wall clock.
    """
    with TemporaryDirectory() as folder, PrivatePostgres(Path(folder), durable=False) as postgres:
        databases: dict[str, Sqlite | Postgres] = {
            "SQLite": Sqlite(Path(folder)),
            "PostgreSQL": Postgres(postgres.new_database()),
        }
        for name, database in databases.items():
            rng, times = Random(1), []
            with closing(database.connect()) as sql:
                players.add(sql, Player("rare", "Zoë", False), "rare", 0)
                for more in (stored // 10, stored - stored // 10):
                    _grow(sql, rng, more)
                    if name == "PostgreSQL":  # It would do so itself, within a minute.
                        sql.execute("ANALYZE")
                    times.append([_best_ms(partial(read, sql), rounds) for read in READS.values()])
            for what, small, large in zip(READS, *times, strict=True):
                label = f"{name}: {what}"
                yield Figure(f"{label}, {stored:,} players", large, "ms")
                yield Figure(f"{label}, against a tenth", large / small, "×", at_most=SLOWEST)


def _grow(sql: Sql, rng: Random, count: int) -> None:
    """Add players with made-up names, and reports of a few of them."""
    added = [Player(new_player_id(rng), guest_name(rng), False) for _ in range(count)]
    for start in range(0, count, name_index.BATCH):
        sql.execute("BEGIN")
        for player in added[start : start + name_index.BATCH]:
            players.add(sql, player, player.id, start)
        name_index.add_batch(sql)
        sql.execute("COMMIT")
    reported = added[: count // PLAYERS_PER_REPORT // 3 + 1]
    for at_ms in range(count // PLAYERS_PER_REPORT):
        reason = rng.choice(get_args(Complaint))
        sql.execute("BEGIN")
        reports.add(sql, rng.choice(added).id, rng.choice(reported), reason, None, at_ms)
        sql.execute("COMMIT")


def _best_ms(read: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        began = perf_counter()
        read()
        times.append(perf_counter() - began)
    return 1000 * min(times)
