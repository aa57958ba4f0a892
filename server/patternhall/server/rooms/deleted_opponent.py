"""Nobody is left waiting in a two-seat room whose other seat is kept for a deleted player."""

from collections.abc import Sequence
from contextlib import suppress

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.players.names import DELETED
from patternhall.server.rooms.calls import ForceClose
from patternhall.server.rooms.internal_calls import call_room
from patternhall.server.rooms.room import Room
from patternhall.server.store import players
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant


def check_opponent(sql: Sql, reserved: Sequence[Occupant | None]) -> None:
    """Raise Refusal if a two-seat room keeps a seat for a deleted player."""
    awaited = _pair(reserved)
    if len(players.names(sql, awaited)) < len(awaited):
        raise Refusal("no_player", "your opponent's player has been deleted")


def close_if_kept_for(room: Room, deleted_id: str) -> None:
    waiting = room.loaded and room.state.status == "waiting"
    if waiting and deleted_id in _pair(room.state.head.created.reserved):
        room.context.spawn(_close(room, Player(deleted_id, DELETED, False)))


async def _close(room: Room, deleted: Player) -> None:
    with suppress(Refusal):  # The room then stays, and its creator can still close it.
        await call_room(room.context, room.router, deleted, ForceClose(room.code, id=0))


def _pair(reserved: Sequence[Occupant | None]) -> list[str]:
    """The people and bots for whom a two-seat room keeps its seats.

    A larger room can start without one of its players.
    """
    return [who.id for who in reserved if who and not who.level] if len(reserved) == 2 else []
