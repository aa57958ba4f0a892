"""The tables that follow from a room's log: its summary, members, offers and results.

They are written in the transaction of the rows that change them, and the log's key admits each row
once. So a result is rated and ranked exactly once, whatever crashes.
"""

from msgspec.structs import replace

from patternhall.engine.mode import Result
from patternhall.server.rooms.state import RoomState
from patternhall.server.store import (
    aborts,
    busy,
    dailies,
    offers,
    places,
    public,
    ratings,
    rooms,
    tournaments,
)
from patternhall.server.store.interface import Sql
from patternhall.server.store.offers import Offer
from patternhall.server.store.rooms import Summary


def add(sql: Sql, state: RoomState, creation_key: str | None, wall_ms: int) -> None:
    head = state.head
    rooms.add(sql, head.code, creation_key, wall_ms, state.awake, head.has_ai, _summary(state))
    rooms.add_members(sql, head.code, _members(state), None)
    offers.add(sql, _offers(state))
    _become_busy(sql, state)
    if head.created.day:
        for player in head.players:
            dailies.begin(sql, player.id, player.kind == "bot", head.created.day, head.code)


def update(sql: Sql, before: RoomState, state: RoomState, wall_ms: int) -> None:
    """Follow the rows that take a room from `before` to `state`."""
    if before.over:
        return
    head, ended_ms = state.head, wall_ms if state.over else None
    skipped = head.started_seq, head.checkpoint_seq
    rooms.update(sql, head.code, ended_ms, state.awake, skipped, _summary(state))
    if _only_adds_members(before, state):
        known = _members(before)
        added = {id: seat for id, seat in _members(state).items() if id not in known}
        rooms.add_members(sql, head.code, added, None)
        busy.mark(sql, head.code, set(before.busy) - set(state.busy), False)
    else:
        rooms.remove_members(sql, head.code)
        if not head.closed:
            rooms.add_members(sql, head.code, _members(state), ended_ms)
    if before.match is None:
        offered, still_offered = _offers(before), _offers(state)
        offers.remove(sql, offered - still_offered)
        offers.add(sql, still_offered - offered)
        _become_busy(sql, state)
    if state.match and state.match.result:
        _score(sql, state, state.match.result, state.match.at_ms, wall_ms)
        played = state.match.result["reason"] != "aborted"
        if played and head.created.public and len(head.seats) > 1:
            public.show_result(sql, head.code)


def _become_busy(sql: Sql, state: RoomState) -> None:
    """Mark those whom a game that has just begun makes busy, and take them out of the queue."""
    people = state.busy
    busy.mark(sql, state.head.code, people, True)
    places.remove(sql, (), people)


def _offers(state: RoomState) -> set[Offer]:
    head, created = state.head, state.head.created
    if state.status != "waiting" or not created.creator:
        return set()
    awaited = (who for who in created.reserved if who and who not in head.seats)
    return {Offer(head.code, who.id, created.creator, created.challenge) for who in awaited}


def _summary(state: RoomState) -> Summary:
    head, created, waiting = state.head, state.head.created, state.status == "waiting"
    return Summary(
        created.game,
        created.mode,
        created.options,
        state.status,
        head.seats,
        head.assisted,
        state.result,
        created.tournament,
        slow=waiting and created.slow,
        lasts_ms=head.waits_ms if waiting else None,
        unrated=state.unrated,
    )


def _members(state: RoomState) -> dict[str, int | None]:
    """The room's members, each with their seat.

    A creator who has none is a member until the room ends.
    """
    head = state.head
    members = {player.id: head.seat_of(player.id) for player in head.players}
    if head.created.creator and not state.over:
        members.setdefault(head.created.creator, None)
    return members


def _only_adds_members(before: RoomState, state: RoomState) -> bool:
    """Whether a change only adds members, so that a join costs one row in a room of any size."""
    return not state.over and _members(before).items() <= _members(state).items()


def _score(sql: Sql, state: RoomState, result: Result, lasted_ms: int, wall_ms: int) -> None:
    head, created = state.head, state.head.created
    if created.day:
        (player,), (time_ms,) = head.players, result["scores"]
        dailies.end(
            sql, player.id, player.kind == "bot", created.day, head.code, time_ms, lasted_ms
        )
    player_ids = [player.id for player in head.players]
    aborts.blame(sql, head.code, [player_ids[seat] for seat in head.aborted_by])
    if not (created.rated and state.decided):
        return
    lapsed = result["reason"] in ("abandoned", "timeout")
    if lapsed and created.tournament and tournaments.has_outage(sql, created.tournament):
        rooms.set_summary(sql, head.code, replace(_summary(state), unrated="outage"))
    elif ratings.may_rate(sql, player_ids, wall_ms):
        changes = ratings.rate(sql, created.game, player_ids, result["winners"], wall_ms)
        for player_id, change in zip(player_ids, changes, strict=True):
            rooms.set_rating_change(sql, head.code, player_id, change)
    else:  # Another game of theirs has taken the last of the day since this one began.
        rooms.set_summary(sql, head.code, replace(_summary(state), unrated="daily_limit"))
