"""The places in the quick-match queue. Their table is `seekers`."""

from collections.abc import Sequence
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.store.interface import Sql, marks
from patternhall.server.store.locks import for_update, lock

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
    ask: bool = False
    delay_ms: int = 0
    room: str | None = None


def enter(sql: Sql, place: Place) -> None:
    """Put a player in the queue.

    This takes over any other place of theirs, with its wait if the game is the same.
    """
    ticket, player, node, game, rating, mixed, since_ms, ask, delay_ms, _ = place
    lock(sql, player.id)
    again = "UPDATE seekers SET node = ?, ask = ? WHERE ticket = ?"
    if sql.execute(again, (node, int(ask), ticket)).rowcount:
        return
    sql.execute(
        "INSERT INTO seekers (ticket, player, node, game, rating, mixed, since_ms, ask, delay_ms) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player) WHERE room IS NULL DO UPDATE SET "
        "ticket = excluded.ticket, node = excluded.node, game = excluded.game, "
        "ask = excluded.ask, delay_ms = excluded.delay_ms, "
        "rating = excluded.rating, mixed = excluded.mixed, since_ms = CASE "
        "WHEN seekers.game = excluded.game AND seekers.node IS NOT NULL THEN seekers.since_ms "
        "ELSE excluded.since_ms END",
        (ticket, player.id, node, game, rating, mixed, since_ms, int(ask), delay_ms),
    )


def remove(sql: Sql, tickets: Sequence[str], player_ids: Sequence[str]) -> dict[str, str]:
    """Take places out of the queue, and give the rooms that some got at the last moment."""
    rooms = {}
    if tickets:
        which = f"FROM seekers WHERE ticket IN ({marks(tickets)})"
        rows = sql.execute(f"SELECT ticket, room {which} ORDER BY ticket{for_update(sql)}", tickets)
        rooms = {ticket: room for ticket, room in rows.fetchall() if room}
        sql.execute(f"DELETE {which}", tickets)
    if player_ids:
        query = f"DELETE FROM seekers WHERE player IN ({marks(player_ids)}) AND room IS NULL"
        sql.execute(query, player_ids)
    return rooms


def seen_by(sql: Sql, node: str) -> list[Place]:
    """Everyone who waits, and this node's places that have been given a room."""
    rows = sql.execute(
        "SELECT ticket, id, name, bot, node, game, rating, mixed, since_ms, ask, delay_ms, room "
        "FROM seekers JOIN players ON id = player "
        "WHERE node = ? OR (node IS NOT NULL AND room IS NULL) ORDER BY since_ms, ticket",
        (node,),
    )
    return [
        Place(
            ticket, Player(id, name, bool(bot)), at, game, rating, bool(mixed), ms, bool(ask), *rest
        )
        for ticket, id, name, bot, at, game, rating, mixed, ms, ask, *rest in rows.fetchall()
    ]


def seat(sql: Sql, tickets: Sequence[str], room: str) -> None:
    """Give these tickets a room, or raise Refusal unless they all still wait."""
    seated = sql.execute(
        "UPDATE seekers SET room = ? WHERE ticket IN (SELECT ticket FROM seekers "
        f"WHERE ticket IN ({marks(tickets)}) AND room IS NULL AND ask = 0 "
        f"ORDER BY ticket{for_update(sql)})",
        (room, *tickets),
    )
    if seated.rowcount != len(tickets):
        raise Refusal("stale", "one of them has left the queue")


def forget_all(sql: Sql) -> None:
    """Empty the queue as a single server starts, since the connections of its last run are gone."""
    sql.execute("DELETE FROM seekers WHERE node IS NOT NULL")


def forget_uncollected(sql: Sql, wall_ms: int) -> None:
    """Delete the places that no node has collected in time.

    A node that lost its lease comes back for its places; one that died does not.
    """
    query = "DELETE FROM seekers WHERE node IS NULL AND since_ms < ?"
    sql.execute(query, (wall_ms - UNCOLLECTED_MS,))
