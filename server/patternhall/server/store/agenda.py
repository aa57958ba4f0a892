"""The rows from which agendas are made. Each query serves many players at once."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.rooms import Summary, decode_summary

KEYS_PER_QUERY = 1000
_LAST_ROW = "FROM log WHERE log.room = code ORDER BY seq DESC LIMIT 1"


class GameRow(NamedTuple):
    player: str
    room: str
    seat: int | None
    busy: int
    created_ms: int
    last_ms: int
    last_row: bytes
    """The newest row of its log, which was written at `last_ms`."""
    summary: Summary


class OfferRow(NamedTuple):
    room: str
    player: str
    sender: str
    challenge: int
    created_ms: int
    summary: Summary


class EntryRow(NamedTuple):
    player: str
    tournament: str
    title: str
    summary: bytes


def games(sql: Sql, player_ids: Sequence[str]) -> list[GameRow]:
    """The players' unfinished rooms, newest first."""
    rows = sql.execute(
        f"SELECT player, code, seat, busy, created_ms, (SELECT wall_ms {_LAST_ROW}), "
        f"(SELECT body {_LAST_ROW}), summary FROM members JOIN rooms ON code = room "
        f"WHERE player IN ({marks(player_ids)}) AND members.finished_ms IS NULL "
        "ORDER BY created_ms DESC, code",
        player_ids,
    )
    return [GameRow._make(row) for row in _readable(rows.fetchall())]


def offers(sql: Sql, player_ids: Sequence[str]) -> list[OfferRow]:
    """The offers that the players have made or received, newest first."""
    rows = sql.execute(
        "SELECT room, player, sender, challenge, created_ms, summary "
        f"FROM offers JOIN rooms ON code = room WHERE player IN ({marks(player_ids)}) "
        f"OR sender IN ({marks(player_ids)}) ORDER BY created_ms DESC, room, player",
        (*player_ids, *player_ids),
    )
    return [OfferRow._make(row) for row in _readable(rows.fetchall())]


def challenged(sql: Sql, player_ids: Sequence[str]) -> list[str]:
    """Those of the players who have a challenge to answer."""
    if not player_ids:
        return []
    query = f"SELECT player FROM offers WHERE challenge = 1 AND player IN ({marks(player_ids)})"
    return [player_id for (player_id,) in sql.execute(query, player_ids).fetchall()]


def entries(sql: Sql, player_ids: Sequence[str]) -> list[EntryRow]:
    """The unfinished tournaments in which the players are to be given games, newest first."""
    rows = sql.execute(
        "SELECT player, code, title, summary FROM tournament_members "
        f"JOIN tournaments ON code = tournament WHERE player IN ({marks(player_ids)}) "
        "AND entered = 1 AND finished_ms IS NULL ORDER BY created_ms DESC, code",
        player_ids,
    )
    return [EntryRow._make(row) for row in rows.fetchall()]


def summaries(sql: Sql, codes: Collection[str]) -> dict[str, Summary]:
    rows = _among(sql, "SELECT code, summary FROM rooms WHERE code", codes)
    return {code: decode_summary(summary) for code, summary in rows}


def titles(sql: Sql, codes: Collection[str]) -> dict[str, str]:
    return dict(_among(sql, "SELECT code, title FROM tournaments WHERE code", codes))


def names(sql: Sql, player_ids: Collection[str]) -> dict[str, str]:
    """The players' names, however many they are. Deleted players are missing."""
    return dict(_among(sql, "SELECT id, name FROM players WHERE id", player_ids))


def bots(sql: Sql, player_ids: Collection[str]) -> set[str]:
    rows = _among(sql, "SELECT id, bot FROM players WHERE bot = 1 AND id", player_ids)
    return {player_id for player_id, _ in rows}


def _readable(rows: Iterable[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Decode the summary that ends each row, and leave out the rooms that are written off."""
    decoded = [(*row[:-1], decode_summary(row[-1])) for row in rows]
    return [row for row in decoded if not row[-1].written_off]


def _among(sql: Sql, select: str, keys: Collection[str]) -> list[tuple[str, Any]]:
    ordered, rows = sorted(keys), []
    for start in range(0, len(ordered), KEYS_PER_QUERY):
        some = ordered[start : start + KEYS_PER_QUERY]
        rows += sql.execute(f"{select} IN ({marks(some)})", some).fetchall()
    return rows
