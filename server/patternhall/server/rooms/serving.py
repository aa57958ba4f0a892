"""What each request does to a room. Each refuses, replies, or commits and then replies."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins
from msgspec.structs import replace

from patternhall.protocol import requests as ask
from patternhall.protocol.codec import Refusal
from patternhall.protocol.replies import Joined, Ok
from patternhall.server.clock import utc_day
from patternhall.server.limits import over_limit
from patternhall.server.rooms import aids
from patternhall.server.rooms.calls import Call, Shut, TakeUp
from patternhall.server.rooms.entries import (
    Closed,
    Entry,
    Occupant,
    RematchOffered,
    Seated,
    Started,
)
from patternhall.server.rooms.founding import rematch_order
from patternhall.server.rooms.rights import check_may_see, seat_or_refuse
from patternhall.server.store import rooms as stored
from patternhall.server.store.interface import Sql

if TYPE_CHECKING:
    from patternhall.server.rooms.room import Room

MAX_WITHDRAWN = 20
"""A `rematch` visits every offer that was withdrawn, at the cost of a load or of stack."""


def act(room: "Room", call: Call, request: ask.Act) -> None:
    head, match = room.table.head, room.table.match
    seat = seat_or_refuse(head, call.viewer.player.id)
    number = request.prompt
    if match is None or number != match.numbers[seat] or not match.prompt(seat):
        applied = match is not None and number == match.acted[seat] > 0
        why = "was answered already" if applied else "is not open"
        raise Refusal("stale", f"prompt {number} {why}: act on the newest update", applied=applied)

    def done() -> None:
        call.reply(Ok(id=call.id))
        if room.audience.anyone_away:
            room.audience.heard_from(call.viewer.player.id, call.arrived)
        metrics = room.hall.metrics
        metrics.actions.inc(head.created.game)
        metrics.action_seconds.observe(room.hall.clock.now() - call.arrived)

    room.play(seat, to_builtins(request.action), call.arrived, call, done)


def watch(room: "Room", call: Call, request: ask.RoomRequest) -> None:
    head, viewer, settings = room.table.head, call.viewer, room.hall.settings
    seat = head.seat_of(viewer.player.id)
    if seat is None and viewer not in room.audience and viewer.player.id != head.created.creator:
        check_may_see(head, viewer.player.id, utc_day(room.hall.clock.wall_ms()))
        if room.audience.spectators(room.table) >= settings.spectators_per_room:
            raise over_limit(settings, "spectators_per_room")
    if seat is not None and not viewer.gone:
        room.keeper.note_overdue(room.table, room.audience, call.arrived)
    call.reply(Joined(id=call.id, room=room.code, seat=seat))
    room.attach(viewer)


def join(room: "Room", call: Call, request: ask.RoomRequest) -> None:
    table, player = room.table, call.viewer.player
    head, created = table.head, table.head.created
    if head.seat_of(player.id) is not None:
        return watch(room, call, request)
    check_may_see(head, player.id, utc_day(room.hall.clock.wall_ms()))
    me = Occupant.of(player)
    reserved = created.reserved or (None,) * len(head.seats)
    free = [s for s, who in enumerate(head.seats) if not who and reserved[s] in (None, me)]
    if table.status != "waiting" or not free:
        why = "has closed" if head.closed else "has no seat for you: watch it instead"
        raise Refusal("room_full", f"this room {why}")

    entries: list[Entry] = [Seated(free[0], me)]
    is_creator = player.id == created.creator
    if head.seats.count(None) == 1 and (is_creator or room.audience.present(created.creator or "")):
        entries.append(Started())

    def seated() -> None:
        call.reply(Joined(id=call.id, room=room.code, seat=free[0]))
        room.audience.names[player.id] = call.viewer.player.name
        room.attach(call.viewer, announce=False)

    def quota(sql: Sql) -> None:
        stored.check_quota(sql, room.hall.settings, player.id, head.has_ai)

    return room.commit(entries, call, seated, None if is_creator else quota)


def leave(room: "Room", call: Call, request: ask.Leave) -> None:
    call.reply(Ok(id=call.id))
    room.detach(call.viewer)


def start(room: "Room", call: Call, request: ask.Start) -> None:
    head = room.table.head
    if call.viewer.player.id != head.created.creator:
        raise Refusal("forbidden", "only the room's creator can start it")
    if room.table.status != "waiting":
        raise Refusal("illegal", "this room is not waiting any more")
    needed = head.mode.facts.seats[0]
    if len(head.seats) - head.seats.count(None) < needed:
        raise Refusal("illegal", f"wait until {needed} seats are taken")
    _commit_and_reply(room, call, Started())


def resign(room: "Room", call: Call, request: ask.Resign) -> None:
    table, player_id = room.table, call.viewer.player.id
    if table.status == "waiting" and player_id == table.head.created.creator:
        return _commit_and_reply(room, call, Closed())
    seat = seat_or_refuse(table.head, player_id)
    if table.status == "waiting":
        return _commit_and_reply(room, call, Seated(seat, None))
    return _forfeit(room, call, [seat], "resigned")


def shut(room: "Room", call: Call, request: Shut) -> None:
    if room.table.status == "waiting":
        return _commit_and_reply(room, call, Closed())
    return _forfeit(room, call, room.table.match.in_play() if room.table.match else [], "closed")


def rematch(room: "Room", call: Call, request: ask.RoomRequest) -> None:
    hall, head, player = room.hall, room.table.head, call.viewer.player
    if Occupant.of(player) not in head.created.reserved:
        seat_or_refuse(head, player.id)
    if not room.table.over:
        raise Refusal("illegal", "finish this game before asking for a rematch")
    if head.rematch:
        withdrawn = request.withdrawn + 1 if isinstance(request, TakeUp) else 0
        if withdrawn >= MAX_WITHDRAWN:
            raise Refusal("room_full", "this rematch was withdrawn too often: create a new room")
        onward = TakeUp(head.rematch, withdrawn, id=request.id)
        return hall.rooms.submit(replace(call, request=onward))
    order = rematch_order(head, player.id)
    founding = hall.rooms.deal(order)
    code, names = founding.table.head.code, {player.id: player.name}

    def store(sql: Sql) -> None:
        stored.check_quota(sql, hall.settings, player.id, order.has_ai)
        founding.store(sql)

    def offered() -> None:
        call.reply(Joined(id=call.id, room=code, seat=founding.table.head.seat_of(player.id)))
        hall.rooms.open(founding, names, [call.viewer])

    return room.commit([RematchOffered(code)], call, offered, store)


def take_up(room: "Room", call: Call, request: TakeUp) -> None:
    """If the offer was withdrawn, asking again makes a new one."""
    (rematch if room.table.head.closed else join)(room, call, request)


def _forfeit(room: "Room", call: Call, seats: list[int], reason: str) -> None:
    match = room.table.match
    if match is None or room.table.over or not set(seats) <= set(match.in_play()):
        raise Refusal("illegal", "there is nothing left to give up in this room")
    at_ms = room.keeper.game_ms(call.arrived, match)
    _commit_and_reply(
        room, call, {"type": "forfeit", "at_ms": at_ms, "seats": seats, "reason": reason}
    )


def _commit_and_reply(room: "Room", call: Call, entry: Entry) -> None:
    room.commit([entry], call, partial(call.reply, Ok(id=call.id)))


SERVE: dict[type[ask.RoomRequest], Callable[["Room", Call, Any], None]] = {
    ask.Act: act,
    ask.Watch: watch,
    ask.Join: join,
    ask.Leave: leave,
    ask.Start: start,
    ask.Resign: resign,
    ask.Rematch: rematch,
    ask.Hint: aids.hint,
    ask.Par: aids.par,
    Shut: shut,
    TakeUp: take_up,
}
