"""Single values that belong to the whole server."""

import msgspec

from patternhall.server.base.ageing import Calendar
from patternhall.server.config.site import Site
from patternhall.server.store.interface import Sql


def daily_secret(sql: Sql, candidate: str) -> str:
    """The secret from which every Daily is dealt. The first candidate ever offered becomes it."""
    return _first_offered(sql, "daily_secret", candidate)


def push_secret(sql: Sql, candidate: str) -> str:
    """The key that signs notifications. The first candidate ever offered becomes it."""
    return _first_offered(sql, "push_secret", candidate)


def calendar(sql: Sql, now_ms: int) -> Calendar:
    """Read the stored calendar.

    A database that has none yet was last in use when a player was last seen.
    """
    if row := sql.execute("SELECT value FROM meta WHERE name = 'calendar'").fetchone():
        return msgspec.json.decode(row[0], type=Calendar)
    return Calendar(sql.execute("SELECT max(seen_ms) FROM players").fetchone()[0] or now_ms)


def set_calendar(sql: Sql, calendar: Calendar) -> None:
    _set(sql, "calendar", msgspec.json.encode(calendar).decode())


def site(sql: Sql) -> Site:
    """The site's settings, as the last server to start had them."""
    row = sql.execute("SELECT value FROM meta WHERE name = 'site'").fetchone()
    return msgspec.json.decode(row[0], type=Site) if row else Site()


def set_site(sql: Sql, new: Site) -> None:
    if new != site(sql):
        _set(sql, "site", msgspec.json.encode(new).decode())


def probe(sql: Sql, wall_ms: int) -> None:
    """Make a real write, to learn whether the store takes them again."""
    _set(sql, "probed_ms", str(wall_ms))


def _first_offered(sql: Sql, name: str, candidate: str) -> str:
    query = "INSERT INTO meta (name, value) VALUES (?, ?) ON CONFLICT DO NOTHING"
    sql.execute(query, (name, candidate))
    return str(sql.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()[0])


def _set(sql: Sql, name: str, value: str) -> None:
    sql.execute(
        "INSERT INTO meta (name, value) VALUES (?, ?) "
        "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        (name, value),
    )
