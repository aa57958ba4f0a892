"""Whom an organiser has approved, for all the events of a series."""

from collections.abc import Iterable

from patternhall.server.store.interface import Sql

_SERIES = "(SELECT series FROM tournaments WHERE code = ?)"


def add(sql: Sql, code: str, player_id: str) -> None:
    """Admit a player to the series of this event, unless they have been deleted."""
    sql.execute(
        f"INSERT INTO admissions (series, player) SELECT {_SERIES}, id FROM players WHERE id = ? "
        "ON CONFLICT DO NOTHING",
        (code, player_id),
    )


def remove(sql: Sql, code: str, player_ids: Iterable[str]) -> None:
    query = f"DELETE FROM admissions WHERE series = {_SERIES} AND player = ?"
    for player_id in player_ids:
        sql.execute(query, (code, player_id))


def has(sql: Sql, code: str, player_id: str) -> bool:
    query = f"SELECT 1 FROM admissions WHERE series = {_SERIES} AND player = ?"
    return sql.execute(query, (code, player_id)).fetchone() is not None


def is_new(sql: Sql, code: str, player_id: str) -> bool:
    """Whether the player is in no other event of this one's series."""
    row = sql.execute(
        "SELECT 1 FROM tournament_members JOIN tournaments ON code = tournament "
        f"WHERE player = ? AND series = {_SERIES} AND code <> ? LIMIT 1",
        (player_id, code, code),
    ).fetchone()
    return row is None
