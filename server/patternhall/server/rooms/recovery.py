"""From a stored log back to a room's state: the one recovery path, for stops and crashes alike."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.base.signal import Signal
from patternhall.server.context import Context
from patternhall.server.rooms.events import Checkpointed, Created, decode_entry
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.turn import noted_in
from patternhall.server.store import busy, players, rooms
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.rooms import LogRow


class Unreadable(Exception):
    """A room's log is damaged, or from rules that this version does not have."""


class Loaded(NamedTuple):
    state: RoomState
    names: dict[str, str]
    moved_ms: int
    """The wall time of the last move, from which game time carries on."""
    reached_ms: int
    """The game time that a run is known to have reached, or 0."""
    never_came: tuple[int, ...]


def no_room() -> Refusal:
    return Refusal("no_room", "no room has this code: check it, or create a room")


def unreadable_room() -> Refusal:
    return Refusal("no_room", "this room's stored log cannot be read: tell the host")


def write_off(context: Context, code: str, problem: Unreadable, freed: Signal[list[str]]) -> None:
    """Report a room that cannot be read, and free its people, since its game will never end."""
    context.metrics.unreadable_rooms.inc()
    logs.error("unreadable room", room=code, why=str(problem))
    context.spawn(_release(context, code, freed))


async def _release(context: Context, code: str, freed: Signal[list[str]]) -> None:
    def release(sql: Sql) -> list[str]:
        busy.release(sql, code)
        return rooms.write_off(sql, code)

    with suppress(Refusal):  # The next try at loading the room comes here again.
        if player_ids := await write(context.store, release):
            freed.emit(player_ids)


def load(sql: Sql, code: str) -> Loaded:
    """Load a room's state from its log. Raises Refusal or Unreadable."""
    rows = rooms.read_log(sql, code)
    if not rows:
        raise no_room()
    state, moved_ms = fold_log(code, rows)
    names = players.names(sql, [player.id for player in state.head.players])
    running = state.head.mode.facts.timed and not state.over
    reached_ms = rooms.reached_ms(sql, code) if running else 0
    return Loaded(state, names, moved_ms, reached_ms, never_came_in(rows))


def never_came_in(rows: Sequence[LogRow]) -> tuple[int, ...]:
    """The seats that had never come as of a log's last row."""
    turn = noted_in(rows[-1][2])
    return turn.never_came if turn else ()


def load_each(sql: Sql, codes: Sequence[str]) -> dict[str, Loaded | Exception]:
    outcomes: dict[str, Loaded | Exception] = {}
    for code in codes:
        try:
            outcomes[code] = load(sql, code)
        except Exception as problem:
            outcomes[code] = problem
    return outcomes


def fold_log(code: str, rows: Sequence[LogRow]) -> tuple[RoomState, int]:
    seq, moved_ms, body = rows[0]
    try:
        created = decode_entry(body)
        if seq != 0 or not isinstance(created, Created):
            raise ValueError("its first row is missing")
        state = RoomState.open(code, created)
        for seq, wall_ms, body in rows[1:]:
            entry = decode_entry(body)
            if isinstance(entry, Checkpointed):
                state = replace(state, length=seq)
            if seq != state.length:
                raise ValueError(f"row {state.length} is missing")
            match = state.match
            state, _ = state.fold(entry)
            if state.match is not match:
                moved_ms = wall_ms
    except Exception as problem:
        raise Unreadable(f"row {seq}: {type(problem).__name__}: {problem}") from None
    return state, moved_ms
