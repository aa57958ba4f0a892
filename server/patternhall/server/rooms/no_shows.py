"""Forfeiting a tournament game for those who have not shown up."""

from functools import partial

from patternhall.engine.match import Move
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.server.rooms import endings
from patternhall.server.rooms.calls import Call, ForfeitNoShows
from patternhall.server.rooms.room import Room


def forfeit_no_shows(room: Room, call: Call, request: ForfeitNoShows) -> None:
    """Forfeit the seats of those who have not shown up.

    A no-show has never acted, and has been away for the whole wait or let a turn run out. An outage
    starts the wait again. The reply is `ok` once nobody can be one any more, and until then
    `illegal`.
    """
    match, seats = room.state.match, room.state.head.seats
    if match is None or room.state.over:
        return call.reply(Ok(id=call.id))
    silent = {
        seat: room.viewers.away_since(who.id)
        for seat in match.in_play()
        if (who := seats[seat]) and who.kind != "ai" and not match.acted[seat]
    }
    if not silent:
        return call.reply(Ok(id=call.id))
    not_yet = Refusal("illegal", "not everyone has acted yet")
    no_shows = [
        seat
        for seat, since in silent.items()
        if (match.numbers[seat] > 1 if since is None else since + request.seconds <= call.arrived)
    ]
    waited = room.viewers.counted_since + request.seconds <= call.arrived
    if not no_shows or not waited:
        raise not_yet
    since = max(silent[seat] or room.viewers.counted_since for seat in no_shows)
    if not room.router.in_touch(room.code, since + request.seconds):
        raise not_yet
    at_ms = room.game_clock.game_ms(call.arrived, match)
    causes = [
        "idle" if silent[seat] is None else "absent" if seat in room.viewers.never_came else "left"
        for seat in no_shows
    ]
    forfeit: Move = {**endings.forfeit(no_shows, "abandoned", at_ms), "endings": causes}
    return room.commit([forfeit], call, partial(call.refuse, not_yet))
