"""What each request does to a room. Each refuses, replies, or commits and then replies."""

from functools import partial

from msgspec import to_builtins
from msgspec.structs import replace

from patternhall.protocol import requests as ask
from patternhall.protocol.challenges import Decline, Say
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Joined, Ok
from patternhall.server.base.clock import utc_day
from patternhall.server.limits.rates import over_limit
from patternhall.server.rooms import endings, hints, social
from patternhall.server.rooms.calls import AcceptRematch, Call, Expel, ForceClose, ForfeitNoShows
from patternhall.server.rooms.create import rematch_spec
from patternhall.server.rooms.events import Closed, Entry, RematchOffered, Seated
from patternhall.server.rooms.no_shows import forfeit_no_shows
from patternhall.server.rooms.permissions import check_may_see, seat_or_refuse
from patternhall.server.rooms.room import Command, Room
from patternhall.server.store import rooms as stored
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import Occupant

MAX_WITHDRAWN = 20
"""A `rematch` visits every offer that was withdrawn, at the cost of a load or of stack."""


def act(room: Room, call: Call, request: ask.Act) -> None:
    head, match = room.state.head, room.state.match
    seat = seat_or_refuse(head, call.viewer.player.id)
    number = request.prompt
    if match is None or number != match.numbers[seat] or not match.prompt(seat):
        applied = match is not None and number == match.acted[seat] > 0
        why = "was answered already" if applied else "is not open"
        raise Refusal("stale", f"prompt {number} {why}: act on the newest update", applied=applied)
    room.services.admission.admit_entry(room.state, number)

    def done() -> None:
        call.reply(Ok(id=call.id))
        if room.viewers.anyone_away:
            room.viewers.heard_from(call.viewer.player.id, call.arrived)
        metrics = room.context.metrics
        metrics.actions.inc(head.created.game)
        metrics.action_seconds.observe(room.context.clock.now() - call.arrived)

    room.play(seat, to_builtins(request.action), call.arrived, call, done)


def watch(room: Room, call: Call, request: ask.RoomRequest) -> None:
    head, viewer, settings = room.state.head, call.viewer, room.context.settings
    seat = head.seat_of(viewer.player.id)
    if seat is None and viewer not in room.viewers and viewer.player.id != head.created.creator:
        check_may_see(head, viewer.player.id, utc_day(room.context.clock.wall_ms()))
        if room.viewers.spectators(room.state) >= settings.spectators_per_room:
            raise over_limit(settings, "spectators_per_room")
    if seat is not None and not viewer.gone:
        room.game_clock.note_overdue(room.state, room.viewers, call.arrived)
    call.reply(Joined(id=call.id, room=room.code, seat=seat))
    room.attach(viewer)


def join(room: Room, call: Call, request: ask.RoomRequest) -> None:
    state, player = room.state, call.viewer.player
    head, created = state.head, state.head.created
    if head.seat_of(player.id) is not None:
        return watch(room, call, request)
    check_may_see(head, player.id, utc_day(room.context.clock.wall_ms()))
    me = Occupant.of(player)
    reserved = created.reserved or (None,) * len(head.seats)
    free = [s for s, who in enumerate(head.seats) if not who and reserved[s] in (None, me)]
    if room.waiting is None or not free:
        why = "has closed" if head.closed else "has no seat for you: watch it instead"
        raise Refusal("room_full", f"this room {why}")

    room.services.admission.admit_entry(state)
    clock = room.context.clock
    entries, check = room.waiting.join(free[0], me, clock.now(), clock.wall_ms())

    def seated() -> None:
        call.reply(Joined(id=call.id, room=room.code, seat=free[0]))
        room.viewers.names[player.id] = call.viewer.player.name
        room.attach(call.viewer, announce=False)

    def may_sit(sql: Sql) -> None:
        assert check
        check(sql)
        if player.id != created.creator:
            stored.check_quota(sql, room.context.settings, player.id, head.has_ai)

    return room.commit(entries, call, seated, may_sit)


def leave(room: Room, call: Call, request: ask.Leave) -> None:
    call.reply(Ok(id=call.id))
    room.detach(call.viewer)


def start(room: Room, call: Call, request: ask.Start) -> None:
    head = room.state.head
    if call.viewer.player.id != head.created.creator:
        raise Refusal("forbidden", "only the room's creator can start it")
    if room.waiting is None:
        raise Refusal("illegal", "this room is not waiting any more")
    needed = head.mode.facts.seats[0]
    if len(head.seats) - head.seats.count(None) < needed:
        raise Refusal("illegal", f"wait until {needed} seats are taken")
    passage = room.waiting.start(room.context.clock.now(), room.context.clock.wall_ms())
    if passage is None:
        raise Refusal("illegal", "a player is away or busy: the game starts once they are ready")
    room.commit(passage.entries, call, partial(call.reply, Ok(id=call.id)), passage.check)


def resign(room: Room, call: Call, request: ask.Resign | Expel) -> None:
    state, player_id = room.state, call.viewer.player.id
    if player_id == state.head.created.creator and (state.match is None or not state.head.players):
        return force_close(room, call, request)
    seat = seat_or_refuse(state.head, player_id)
    if state.status == "waiting":
        return _commit_and_reply(room, call, Seated(seat, None))
    return _forfeit(room, call, [seat], "resigned", stopped=isinstance(request, Expel))


def force_close(room: Room, call: Call, request: ask.RoomRequest) -> None:
    if room.state.status == "waiting":
        return _commit_and_reply(room, call, Closed())
    match = room.state.match
    if match is None:
        return _forfeit(room, call, [], "closed")
    return _forfeit(room, call, match.in_play(), endings.closing_reason(match))


def end_game(room: Room, call: Call, request: ask.EndGame) -> None:
    """End a game with no clock, with no winner, once the other player has let it stall (R3)."""
    state, time_scale = room.state, room.context.settings.time_scale
    seat = seat_or_refuse(state.head, call.viewer.player.id)
    if endings.until_stalled_ms(state, seat, room.now_ms(), time_scale) != 0:
        why = "a game with no clock can be ended after 14 days without a move from your opponent"
        raise Refusal("illegal", why)
    _forfeit(room, call, [0, 1], "stalled")


def end_race(room: Room, call: Call, request: ask.EndRace) -> None:
    """End a race by stopping the players who still run.

    The AI, left alone, is then hurried to its end.
    """
    state = room.state
    if call.viewer.player.id != state.head.created.creator:
        raise Refusal("forbidden", "only the room's creator can end its race")
    if state.match is None or endings.first_finish_ms(state.match) is None:
        raise Refusal("illegal", "a race can be ended once a racer has finished, until it is over")
    if seats := endings.players_in_play(state):
        at_ms = room.game_clock.game_ms(call.arrived, state.match)
        move = endings.put_out(state, room.viewers.never_came, seats, "stopped", at_ms)
        own = state.head.seat_of(call.viewer.player.id)
        if own in seats:
            move["endings"][seats.index(own)] = "gave_up"
        return _commit_and_reply(room, call, move)
    return call.reply(Ok(id=call.id))


def rematch(room: Room, call: Call, request: ask.RoomRequest) -> None:
    context, head, player = room.context, room.state.head, call.viewer.player
    if Occupant.of(player) not in head.created.reserved:
        seat_or_refuse(head, player.id)
    if not room.state.over:
        raise Refusal("illegal", "finish this game before asking for a rematch")
    if head.rematch:
        withdrawn = request.withdrawn + 1 if isinstance(request, AcceptRematch) else 0
        if withdrawn >= MAX_WITHDRAWN:
            raise Refusal("room_full", "this rematch was withdrawn too often: create a new room")
        onward = AcceptRematch(head.rematch, withdrawn, id=request.id)
        return room.router.submit(replace(call, request=onward))
    spec = rematch_spec(head, player.id)
    new_room = room.services.admission.deal(spec)
    code, names = new_room.code, {player.id: player.name}

    def store(sql: Sql) -> None:
        new_room.hold_players(sql)
        stored.check_quota(sql, context.settings, player.id, spec.has_ai)
        new_room.store(sql)

    def offered() -> None:
        call.reply(Joined(id=call.id, room=code, seat=new_room.state.head.seat_of(player.id)))
        room.router.open(new_room, names, [call.viewer])

    return room.commit([RematchOffered(code)], call, offered, store)


def accept_rematch(room: Room, call: Call, request: AcceptRematch) -> None:
    """Join the room of a rematch, or make a new offer if that one was withdrawn."""
    (rematch if room.state.head.closed else join)(room, call, request)


def _forfeit(room: Room, call: Call, seats: list[int], reason: str, stopped: bool = False) -> None:
    match = room.state.match
    if match is None or room.state.over or not set(seats) <= set(match.in_play()):
        raise Refusal("illegal", "there is nothing left to give up in this room")
    at_ms = room.game_clock.game_ms(call.arrived, match)
    move = endings.forfeit(seats, reason, at_ms)
    if stopped:
        move["endings"] = ["stopped"] * len(seats)
    _commit_and_reply(room, call, move)


def _commit_and_reply(room: Room, call: Call, entry: Entry) -> None:
    room.commit([entry], call, partial(call.reply, Ok(id=call.id)))


COMMANDS: dict[type[ask.RoomRequest], Command] = {
    ask.Act: act,
    ask.Watch: watch,
    ask.Join: join,
    ask.Leave: leave,
    ask.Start: start,
    ask.Resign: resign,
    ask.EndGame: end_game,
    ask.EndRace: end_race,
    ask.Rematch: rematch,
    ask.Hint: hints.hint,
    ask.Par: hints.par,
    Decline: social.decline,
    Say: social.say,
    Expel: resign,
    ForceClose: force_close,
    AcceptRematch: accept_rematch,
    ForfeitNoShows: forfeit_no_shows,
}
