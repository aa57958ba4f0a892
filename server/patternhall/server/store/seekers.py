"""The quick-match queue that nodes share. PostgreSQL only."""

from collections.abc import Sequence
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock

UNCOLLECTED_MS = 86_400_000


class Place(NamedTuple):
    ticket: str
    """Names one wait of one connection, and is given a room at most once."""
    player: Player
    node: str
    game: str
    rating: int
    mixed: bool
    since_ms: int
    room: str | None = None


def enter(sql: Sql, place: Place) -> None:
    """Takes over any other place of the player's, with its wait if the game is the same."""
    ticket, player, node, game, rating, mixed, since_ms, _ = place
    lock(sql, player.id)
    if sql.execute("UPDATE seekers SET node = ? WHERE ticket = ?", (node, ticket)).rowcount:
        return
    sql.execute(
        "INSERT INTO seekers (ticket, player, node, game, rating, mixed, since_ms) "
        "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player) WHERE room IS NULL DO UPDATE SET "
        "ticket = excluded.ticket, node = excluded.node, game = excluded.game, "
        "rating = excluded.rating, mixed = excluded.mixed, since_ms = CASE "
        "WHEN seekers.game = excluded.game AND seekers.node IS NOT NULL THEN seekers.since_ms "
        "ELSE excluded.since_ms END",
        (ticket, player.id, node, game, rating, mixed, since_ms),
    )


def remove(sql: Sql, tickets: Sequence[str], player_ids: Sequence[str]) -> dict[str, str | None]:
    """Gives each removed ticket's room: it may have got one at the last moment."""
    rows = sql.execute(
        "DELETE FROM seekers WHERE ticket = ANY(?) OR (player = ANY(?) AND room IS NULL) "
        "RETURNING ticket, room",
        (list(tickets), list(player_ids)),
    )
    return dict(rows.fetchall())


def places(sql: Sql, node: str) -> list[Place]:
    """Everyone who waits, and this node's seekers who have been given a room."""
    rows = sql.execute(
        "SELECT ticket, id, name, bot, node, game, rating, mixed, since_ms, room "
        "FROM seekers JOIN players ON id = player "
        "WHERE node = ? OR (node IS NOT NULL AND room IS NULL) ORDER BY since_ms, ticket",
        (node,),
    )
    return [Place(r[0], Player(r[1], r[2], bool(r[3])), *r[4:]) for r in rows.fetchall()]


def seat(sql: Sql, tickets: Sequence[str], room: str) -> None:
    """Raises Refusal unless they all still wait."""
    seated = sql.execute(
        "UPDATE seekers SET room = ? WHERE ticket = ANY(ARRAY(SELECT ticket FROM seekers "
        "WHERE ticket = ANY(?) AND room IS NULL ORDER BY ticket FOR UPDATE))",
        (room, list(tickets)),
    )
    if seated.rowcount != len(tickets):
        raise Refusal("stale", "one of them has left the queue")


def forget_stranded(sql: Sql, wall_ms: int) -> None:
    """A node that lost its lease comes back for its seekers; one that died does not."""
    query = "DELETE FROM seekers WHERE node IS NULL AND since_ms < ?"
    sql.execute(query, (wall_ms - UNCOLLECTED_MS,))
