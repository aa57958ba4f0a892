"""Who is told what, among a room's viewers and in the lobby, after each kind of change."""

from typing import TYPE_CHECKING

from patternhall.engine.mode import Event
from patternhall.protocol.values import Listing
from patternhall.server.rooms.state import RoomState

if TYPE_CHECKING:
    from patternhall.server.rooms.room import Room


def after_commit(
    room: "Room", before: RoomState, events: tuple[Event, ...], paused: bool, now: float
) -> None:
    """`paused` is whether the clock stood still before the commit."""
    state, viewers, game_clock = room.state, room.viewers, room.game_clock
    beyond_a_move = state.head is not before.head or state.over
    everyone = beyond_a_move and (viewers.refresh(state) or _marks(state) != _marks(before))
    if beyond_a_move or paused or viewers.anyone_away:
        game_clock.take_attendance(state, viewers, now)
    viewers.broadcast(
        state, events, everyone, game_clock.game_ms(now, state.match), game_clock.paused
    )
    if beyond_a_move:
        relist(room)


def after_reload(room: "Room", before: RoomState, shown: tuple[object, ...]) -> None:
    """A commit that seemed to fail may have landed. `shown` is `public_state` from before."""
    state, viewers, paused = room.state, room.viewers, room.game_clock.paused
    if public_state(room) != shown:
        viewers.broadcast(state, (), True, room.now_ms(), paused)
    elif state.match and before.match:
        # Even an empty update would tell a racer of a rival's answer (H21).
        for viewer in viewers:
            seat = state.head.seat_of(viewer.player.id)
            if seat is not None and state.match.numbers[seat] != before.match.numbers[seat]:
                viewers.show(viewer, state, room.now_ms(), paused)


def after_company_changed(room: "Room") -> bool:
    """Someone came, went or was renamed. Says whether everyone was sent an update."""
    state, viewers = room.state, room.viewers
    room.game_clock.take_attendance(state, viewers, room.app.clock.now())
    changed = viewers.refresh(state)
    if changed:
        viewers.broadcast(state, (), True, room.now_ms(), room.game_clock.paused)
    relist(room)
    return changed


def public_state(room: "Room") -> tuple[object, ...]:
    seq = room.state.match.seq if room.state.match else 0
    return seq, room.game_clock.paused, room.viewers.cards, _marks(room.state)


def listing(room: "Room") -> Listing:
    created, status, seats = room.state.head.created, room.state.status, room.viewers.cards
    return Listing(room.code, created.game, created.mode, created.options, status, seats)


def relist(room: "Room") -> None:
    state, created = room.state, room.state.head.created
    if created.public and not room.unloaded:
        joinable = room.viewers.present(created.creator or "") and not created.reserved
        listed = not state.over and (state.match is not None or joinable)
        room.app.lobby.publish(room.code, listing(room) if listed else None)


def _marks(state: RoomState) -> tuple[object, ...]:
    return state.head.closed, state.head.assisted, state.head.rematch
