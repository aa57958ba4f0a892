"""Who is told what, among a room's viewers and in the lobby, after each kind of change."""

from typing import TYPE_CHECKING

from patternhall.engine.mode import Event
from patternhall.protocol.values import Listing
from patternhall.server.rooms.table import Table

if TYPE_CHECKING:
    from patternhall.server.rooms.room import Room


def after_commit(
    room: "Room", before: Table, events: tuple[Event, ...], paused: bool, now: float
) -> None:
    """`paused` is whether the clock stood still before the commit."""
    table, audience, keeper = room.table, room.audience, room.keeper
    beyond_a_move = table.head is not before.head or table.over
    everyone = beyond_a_move and (audience.refresh(table) or _marks(table) != _marks(before))
    if beyond_a_move or paused or audience.anyone_away:
        keeper.take_attendance(table, audience, now)
    audience.broadcast(table, events, everyone, keeper.game_ms(now, table.match), keeper.paused)
    if beyond_a_move:
        relist(room)


def after_reload(room: "Room", before: Table, shown: tuple[object, ...]) -> None:
    """A commit that seemed to fail may have landed. `shown` is `public_state` from before."""
    table, audience, paused = room.table, room.audience, room.keeper.paused
    if public_state(room) != shown:
        audience.broadcast(table, (), True, room.now_ms(), paused)
    elif table.match and before.match:
        # Even an empty update would tell a racer of a rival's answer (H21).
        for viewer in audience:
            seat = table.head.seat_of(viewer.player.id)
            if seat is not None and table.match.numbers[seat] != before.match.numbers[seat]:
                audience.show(viewer, table, room.now_ms(), paused)


def after_company_changed(room: "Room") -> bool:
    """Someone came, went or was renamed. Says whether everyone was sent an update."""
    table, audience = room.table, room.audience
    room.keeper.take_attendance(table, audience, room.hall.clock.now())
    changed = audience.refresh(table)
    if changed:
        audience.broadcast(table, (), True, room.now_ms(), room.keeper.paused)
    relist(room)
    return changed


def public_state(room: "Room") -> tuple[object, ...]:
    seq = room.table.match.seq if room.table.match else 0
    return seq, room.keeper.paused, room.audience.cards, _marks(room.table)


def listing(room: "Room") -> Listing:
    created, status, seats = room.table.head.created, room.table.status, room.audience.cards
    return Listing(room.code, created.game, created.mode, created.options, status, seats)


def relist(room: "Room") -> None:
    table, created = room.table, room.table.head.created
    if created.public and not room.unloaded:
        joinable = room.audience.present(created.creator or "") and not created.reserved
        listed = not table.over and (table.match is not None or joinable)
        room.hall.lobby.publish(room.code, listing(room) if listed else None)


def _marks(table: Table) -> tuple[object, ...]:
    return table.head.closed, table.head.assisted, table.head.rematch
