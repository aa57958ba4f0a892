"""Who let a game between strangers be aborted (R5). It is forgotten with the game's record."""

from collections.abc import Iterable

from patternhall.server.store.interface import Sql


def blame(sql: Sql, room: str, player_ids: Iterable[str]) -> None:
    for player_id in player_ids:
        query = "UPDATE members SET aborted = 1 WHERE room = ? AND player = ?"
        sql.execute(query, (room, player_id))


def count(sql: Sql, player_id: str, since_ms: int) -> int:
    query = "SELECT count(*) FROM members WHERE player = ? AND finished_ms >= ? AND aborted = 1"
    return int(sql.execute(query, (player_id, since_ms)).fetchone()[0])
