"""Building an update, the only way out of a room, in three layers that change at different rates.

`blank` lasts until the room's head or seats change, `shared` is made once for each change, and
`personal` once for each seat, and once for all spectators.
"""

from math import ceil

from msgspec import Raw
from msgspec.structs import replace

from patternhall.engine.match import seen_by
from patternhall.engine.mode import Plain
from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Prompt, Result, Seat
from patternhall.server.rooms import endings
from patternhall.server.rooms.state import RoomState

Layer = Update[Plain | Raw, Plain]


def blank(state: RoomState, cards: list[Seat | None]) -> Layer:
    head, created, result = state.head, state.head.created, state.result
    reserved = [who.id if who else None for who in created.reserved]
    update: Layer = Update(
        room=head.code,
        game=created.game,
        mode=created.mode,
        options=created.options,
        seq=0,
        status=state.status,
        seat=None,
        seats=cards,
        view=None,
        events=[],
        clock_ms=None,
        prompt=None,
        result=Result(**result) if result else None,
        deal_hash=head.deal_hash,
        creator=None if state.match else created.creator,
        public=created.public,
        rated=state.rated,
        unrated=state.unrated,
        assisted=head.assisted,
        day=created.day,
        rematch=head.rematch,
        tournament=created.tournament,
        reserved=reserved if reserved and not state.match else None,
        challenge=created.challenge,
    )
    return replace(update, seats=Raw(encode(cards)))


def shared(blank: Layer, state: RoomState, now_ms: int, paused: bool, time_scale: float) -> Layer:
    match = state.match
    if match is None:
        waits_ms = None if state.over else state.head.waits_ms
        if waits_ms is None:
            return blank
        return replace(blank, expires_ms=max(0, waits_ms - round(now_ms / time_scale)))
    mode, deadline = match.mode, match.deadline
    if paused:
        deadline = mode.deadline(mode.resume(match.state, now_ms))
    clock_ms = None
    if deadline is not None:
        clock_ms = max(0, ceil((deadline - now_ms) / time_scale))
    view = Raw(encode(mode.view(match.state, None, now_ms))) if mode.facts.one_view else None
    may_end = mode.facts.timed and endings.first_finish_ms(match) is not None
    ender = state.head.created.creator if may_end else None
    return replace(blank, seq=match.seq, view=view, clock_ms=clock_ms, paused=paused, ender=ender)


def personal(
    shared: Layer,
    state: RoomState,
    seat: int | None,
    events: list[Plain],
    now_ms: int,
    idle_from_ms: int,
    time_scale: float,
) -> bytes:
    match, view, prompt, aborts, idle_ms = state.match, shared.view, None, False, None
    ending = end_ms = last_turn = None
    if match is not None:
        mode = match.mode
        if view is None:
            view = mode.view(match.state, seat, now_ms)
        if seat is not None and (actions := mode.prompt(match.state, seat)):
            prompt = Prompt(match.numbers[seat], actions)
            aborts = not match.acted[seat] and endings.lapse_aborts(state, seat)
            if mode.facts.timed and (idle_at_ms := endings.idle_at_ms(match, seat, idle_from_ms)):
                idle_ms = max(0, ceil((idle_at_ms - now_ms) / time_scale))
        elif seat is not None and mode.facts.timed:
            ending = match.ending(seat)
        if seat is not None and match.deadline is None:
            if prompt is None:
                end_ms = endings.until_stalled_ms(state, seat, now_ms, time_scale)
            if not events and state.last_turn and state.last_mover != seat:
                last_turn = seen_by(state.last_turn, seat)
    own = replace(
        shared,
        seat=seat,
        view=view,
        events=events,
        prompt=prompt,
        aborts=aborts,
        idle_ms=idle_ms,
        end_ms=end_ms,
        last_turn=last_turn,
    )
    if ending:
        own = replace(own, ending=ending)
    return encode(own)
