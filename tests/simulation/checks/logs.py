"""Folds each room's stored log as its rows land: the truth that all else is held against."""

from bisect import bisect_left
from typing import NamedTuple

from patternhall.engine.mode import Illegal
from patternhall.server.rooms.events import Checkpointed, Closed, Entry, Started, decode_entry
from patternhall.server.rooms.state import RoomState
from tests.simulation.checks.check import Violation

_NEW_ROWS = """
SELECT log_rows.rowid, code, seq, wall_ms, body FROM log_rows JOIN rooms ON number = room_number
WHERE log_rows.rowid > ? ORDER BY log_rows.rowid
"""


class Snapshot(NamedTuple):
    """A room after one commit."""

    state: RoomState
    events: tuple
    stored_at: float


class RoomLog:
    def __init__(self, code, created):
        self.code, self.created = code, created
        self.state = RoomState.open(code, created)
        self.snapshots = []
        self.moves = []
        self.known = 0
        """The newest snapshot that any client was shown or told of."""
        self._known_since = []
        self.reported = False
        """Whether the room has heard that its last commit succeeded."""

    def make_known(self, snapshot, now):
        self._known_since += [now] * (snapshot - self.known)
        self.known = len(self._known_since)

    def known_before(self, time):
        return bisect_left(self._known_since, time)

    def states_since(self, time):
        """Lists the state that the room was in then, if it existed, and all later ones."""
        earlier = sum(snapshot.stored_at < time for snapshot in self.snapshots)
        return [snapshot.state for snapshot in self.snapshots[max(0, earlier - 1) :]]

    def waits_for(self, player, state=None):
        """Tells whether the player has a part in the room, which `resign` would give up."""
        state = state or self.state
        seat = state.head.seat_of(player)
        if state.status == "waiting":
            return seat is not None or player == self.created.creator
        return not state.over and seat in state.match.in_play()


class Append(NamedTuple):
    log: RoomLog
    entry: Entry
    before: RoomState
    after: RoomState
    decided_at: float
    """When the room asked for the commit, in the clock's seconds."""
    server: object
    node: str | None
    """In a cluster, the id under which the server wrote it."""

    @property
    def move(self):
        return self.entry["type"] if isinstance(self.entry, dict) else None

    @property
    def creates(self):
        return self.entry is self.log.created

    @property
    def starts(self):
        return isinstance(self.entry, Started)

    @property
    def ends_a_game(self):
        return bool(self.move and self.after.over)


class LogReader:
    def __init__(self, sql, clock):
        self._sql, self._clock = sql, clock
        self._last_row = 0
        self.logs = {}

    def catch_up(self, server, node):
        """Folds and returns the entries that have landed since the last call."""
        appends, events = [], {}
        rows = self._sql.execute(_NEW_ROWS, (self._last_row,)).fetchall()
        for row, code, seq, wall_ms, body in rows:
            self._last_row = row
            entry = decode_entry(body)
            if seq == 0:
                self.logs[code] = RoomLog(code, entry)
            log = self.logs[code]
            before = log.state
            events[code] = events.get(code, ()) + (_fold(log, seq, entry) if seq else ())
            decided_at = (wall_ms - self._clock.wall_offset_ms) / 1000
            appends.append(Append(log, entry, before, log.state, decided_at, server, node))
        for code, happened in events.items():
            log = self.logs[code]
            log.snapshots.append(Snapshot(log.state, happened, self._clock.now()))
            log.reported = False
        return appends


def _fold(log, seq, entry):
    before = log.state
    if seq != before.length:
        raise Violation("log", f"row {seq} of {log.code} follows row {before.length - 1}")
    if before.over and isinstance(entry, dict | Started | Closed):
        raise Violation("result", f"{log.code} got {entry} after its result")
    if before.match and isinstance(entry, Started | Closed):
        raise Violation("log", f"{log.code} got {entry} after its start")
    try:
        log.state, step = before.fold(entry)
    except Illegal as illegal:
        raise Violation("log", f"{log.code} cannot replay {entry}: {illegal}") from None
    if isinstance(entry, Checkpointed) and log.state.match != before.match:
        raise Violation("log", f"a checkpoint of {log.code} differs from the moves before")
    if isinstance(entry, dict):
        log.moves.append(entry)
    return step.events
