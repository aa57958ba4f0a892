"""Finding players: by part of a name, or as someone's recent opponents."""

from typing import NamedTuple

from patternhall.protocol.moderation import FoundPlayer
from patternhall.protocol.values import Player
from patternhall.server.base.clock import iso_time
from patternhall.server.store import bans, name_index
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.name_index import PART_LETTERS, fold

MAX_FOUND = 100
MAX_OFFERED = 20
MAX_UNINDEXED = 2000
"""A search reads this many. More wait only while an older database is first being indexed."""
RECENT_GAMES = 200

_COLUMNS = "id, name, bot, seen_ms, name_locked"
_OFFERED = (
    "coalesce(challenges, 1 - bot) = 1 "
    "AND NOT EXISTS (SELECT 1 FROM bans WHERE subject = id) "
    "AND NOT EXISTS (SELECT 1 FROM blocks WHERE blocks.player = ? AND blocked = id) "
    "AND NOT EXISTS (SELECT 1 FROM blocks WHERE blocks.player = id AND blocked = ?)"
)
"""Of a row of `players`, given the asker's id twice: the asker could challenge them."""


class _Row(NamedTuple):
    id: str
    name: str
    bot: int
    seen_ms: int
    name_locked: int

    @property
    def player(self) -> Player:
        return Player(self.id, self.name, bool(self.bot))


def search(sql: Sql, typed: str) -> list[FoundPlayer]:
    """Find any players by part of a name, for a moderator."""
    rows = _matching(sql, typed, MAX_FOUND, "1 = 1")
    banned = bans.among(sql, [row.id for row in rows])
    return [
        FoundPlayer(row.player, iso_time(row.seen_ms), bool(row.name_locked), row.id in banned, [])
        for row in rows
    ]


def offered(sql: Sql, typed: str, asker_id: str) -> list[Player]:
    """Find, by part of a name, players whom the asker could challenge."""
    return [row.player for row in _matching(sql, typed, MAX_OFFERED, _OFFERED, asker_id, asker_id)]


def recent_opponents(sql: Sql, player_id: str) -> list[Player]:
    """Find those from a player's last games whom they could challenge, the latest first."""
    rows = sql.execute(
        "SELECT id, name, bot FROM (SELECT room, finished_ms FROM members "
        "WHERE player = ? AND finished_ms IS NOT NULL ORDER BY finished_ms DESC LIMIT ?) AS own "
        "JOIN members AS theirs ON theirs.room = own.room JOIN players ON id = theirs.player "
        f"WHERE id <> ? AND {_OFFERED} GROUP BY id ORDER BY max(own.finished_ms) DESC, id LIMIT ?",
        (player_id, RECENT_GAMES, player_id, player_id, player_id, MAX_OFFERED),
    )
    return [Player(found, name, bool(bot)) for found, name, bot in rows.fetchall()]


def _matching(sql: Sql, typed: str, limit: int, condition: str, *values: str) -> list[_Row]:
    """Find players who meet a condition, by their id or by part of their name.

    The index gives whole names first, so they are found however many others hold that part.
    """
    part, whole_id = fold(typed), typed.strip()
    # The unindexed come first, so that a name which is indexed meanwhile is not missed.
    unindexed = name_index.waiting(sql, MAX_UNINDEXED)
    ids = [whole_id, *(player_id for player_id, name in unindexed if part in fold(name))]
    query = f"SELECT {_COLUMNS} FROM players WHERE id IN ({marks(ids)}) AND {condition}"
    rows = sql.execute(query, (*ids, *values)).fetchall()
    if part:
        start = part[:PART_LETTERS]
        # CROSS JOIN holds SQLite to this order of the tables.
        rows += sql.execute(
            f"SELECT {_COLUMNS} FROM name_parts CROSS JOIN players "
            "WHERE id = name_parts.player AND part >= ? AND part < ? "
            f"AND replace(search_name, ?, '') <> search_name AND {condition} "
            "ORDER BY part, size, name_parts.player LIMIT ?",
            (start, start + "\U0010ffff", part, *values, 2 * limit),
        ).fetchall()
    found = {_Row._make(row) for row in rows}
    return sorted(found, key=lambda r: (r.id != whole_id, len(r.name), -r.seen_ms, r.id))[:limit]
