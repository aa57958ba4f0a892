"""Single values that belong to the whole server."""

from patternhall.server.store.interface import Sql


def daily_secret(sql: Sql, candidate: str) -> str:
    """The secret from which every Daily is dealt. The first candidate ever offered becomes it."""
    sql.execute(
        "INSERT INTO meta (name, value) VALUES ('daily_secret', ?) ON CONFLICT DO NOTHING",
        (candidate,),
    )
    return str(sql.execute("SELECT value FROM meta WHERE name = 'daily_secret'").fetchone()[0])


def probe(sql: Sql, wall_ms: int) -> None:
    """A real write, to learn whether the store takes them again."""
    sql.execute(
        "INSERT INTO meta (name, value) VALUES ('probed_ms', ?) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        (str(wall_ms),),
    )
