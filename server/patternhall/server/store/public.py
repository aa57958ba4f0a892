"""What the store shows to anyone: results of public games, and who may be challenged."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec

from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import lock
from patternhall.server.store.rooms import Summary

_decode_summary = msgspec.msgpack.Decoder(Summary).decode


class PublicResult(NamedTuple):
    room: str
    finished_ms: int
    summary: Summary


def show_result(sql: Sql, code: str) -> None:
    sql.execute("UPDATE members SET public = 1 WHERE room = ?", (code,))


def results(sql: Sql, limit: int, player_id: str | None = None) -> list[PublicResult]:
    """The results of public games, newest first. Everyone's, or one player's."""
    whose, values = ("AND player = ?", (player_id, limit)) if player_id else ("", (limit,))
    rows = sql.execute(
        "SELECT code, newest.finished_ms, summary FROM rooms JOIN ("
        f"SELECT DISTINCT finished_ms, room FROM members WHERE public = 1 {whose} "
        "ORDER BY finished_ms DESC, room DESC LIMIT ?) AS newest ON room = code "
        "ORDER BY newest.finished_ms DESC, code DESC",
        values,
    )
    return [PublicResult(code, ms, _decode_summary(body)) for code, ms, body in rows.fetchall()]


def allow_challenges(sql: Sql, player_id: str, allow: bool) -> None:
    lock(sql, player_id)  # A challenge is stored before this, or sees it.
    sql.execute("UPDATE players SET challenges = ? WHERE id = ?", (int(allow), player_id))


def challengeable(sql: Sql, player_ids: Collection[str]) -> set[str]:
    """Those of the players who allow challenges."""
    if not player_ids:
        return set()
    rows = sql.execute(
        f"SELECT id, bot, challenges FROM players WHERE id IN ({marks(player_ids)})",
        list(player_ids),
    )
    return {id for id, bot, chosen in rows.fetchall() if (not bot if chosen is None else chosen)}
