"""A change that is folded but not yet stored: the state after it, its rows and its events."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from patternhall.engine.mode import Event
from patternhall.server.rooms import index
from patternhall.server.rooms.events import Checkpointed, Entry, encode_entry
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.turn import encode_row
from patternhall.server.store.interface import Row, Sql, Work


class Transaction(Struct, frozen=True):
    state: RoomState
    events: tuple[Event, ...]
    rows: list[Row]
    work: Work[None] | None
    """What must share the rows' transaction. A plain move has none."""


def prepare(
    before: RoomState,
    entries: Sequence[Entry],
    wall_ms: int,
    also: Work[None] | None,
    never_came: tuple[int, ...] = (),
) -> Transaction:
    """Fold entries into a transaction that is ready to store. Raises the engine's Illegal.

    With no entries, it is `also` alone.
    """
    if not entries:
        return Transaction(before, (), [], also)
    state, code = before, before.head.code
    rows = []
    events: tuple[Event, ...] = ()
    for entry in entries:
        state, step = state.fold(entry)
        rows.append((code, state.length - 1, wall_ms, encode_row(entry, state.match, never_came)))
        events += step.events
        if step.checkpoint is not None and state.match:
            saved = state.match.checkpoint(step.checkpoint)
            checkpoint = Checkpointed(saved, state.head.assisted, state.head.par)
            rows.append((code, state.length, wall_ms, encode_entry(checkpoint)))
            state, _ = state.fold(checkpoint)
    ends_a_run = state.head.mode.facts.timed and _ends_a_run(state, entries[-1])
    if state.head is before.head and not state.over and not ends_a_run:
        return Transaction(state, events, rows, None)
    return Transaction(state, events, rows, partial(_index, also, before, state, wall_ms))


def _ends_a_run(state: RoomState, move: Entry) -> bool:
    """Whether a move has taken a racer out of a race that goes on."""
    match = state.match
    if match is None or not isinstance(move, dict):
        return False
    if move["type"] == "act":
        return not match.mode.in_play(match.state, move["seat"])
    return move["type"] != "resume"


def _index(
    also: Work[None] | None, before: RoomState, after: RoomState, wall_ms: int, sql: Sql
) -> None:
    if also:
        also(sql)
    index.update(sql, before, after, wall_ms)
