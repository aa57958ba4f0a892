"""The truth that all else is held against: each room's stored log, folded as its rows land."""

from typing import NamedTuple

from patternhall.engine.mode import Illegal
from patternhall.server.rooms.events import Checkpointed, Closed, Entry, Started, decode_entry
from patternhall.server.rooms.state import RoomState
from tests.simulation.checks.violation import Violation

_LANDED = """
SELECT log_rows.rowid, code, seq, wall_ms, body FROM log_rows JOIN rooms ON number = room_number
WHERE log_rows.rowid > ? ORDER BY log_rows.rowid
"""


class Moment(NamedTuple):
    """A room after one commit."""

    state: RoomState
    events: tuple


class Story:
    def __init__(self, code, created):
        self.code, self.created = code, created
        self.state = RoomState.open(code, created)
        self.moments = []
        self.moves = []
        self.shut = False
        """Whether the host has asked to close it."""
        self.known = 0
        """The latest moment that anyone was shown or told of. The room may never go behind it."""


class Landing(NamedTuple):
    story: Story
    entry: Entry
    before: RoomState
    after: RoomState
    decided_at: float
    """When the room asked for the commit, in the clock's seconds."""

    @property
    def move(self):
        return self.entry["type"] if isinstance(self.entry, dict) else None

    @property
    def starts(self):
        return isinstance(self.entry, Started)


class Ledger:
    def __init__(self, database, clock):
        self._database, self._clock = database, clock
        self._last_row = 0
        self.stories = {}
        self.finished = []
        """The stories whose games were played, in the order of their results."""

    def catch_up(self):
        """The entries that have landed since the last call."""
        rows = self._database.execute(_LANDED, (self._last_row,)).fetchall()
        landings, events = [], {}
        for row, code, seq, wall_ms, body in rows:
            self._last_row = row
            entry = decode_entry(body)
            if seq == 0:
                self.stories[code] = Story(code, entry)
            story = self.stories[code]
            before = story.state
            events[code] = events.get(code, ()) + (self._fold(story, seq, entry) if seq else ())
            decided_at = (wall_ms - self._clock.wall_offset_ms) / 1000
            landings.append(Landing(story, entry, before, story.state, decided_at))
        for code, happened in events.items():
            self.stories[code].moments.append(Moment(self.stories[code].state, happened))
        return landings

    def _fold(self, story, seq, entry):
        before = story.state
        if seq != before.length:
            raise Violation("log", f"row {seq} of {story.code} follows row {before.length - 1}")
        if before.over and isinstance(entry, dict | Started | Closed):
            raise Violation("result", f"{story.code} got {entry} after its result")
        if before.match and isinstance(entry, Started | Closed):
            raise Violation("log", f"{story.code} got {entry} after its start")
        try:
            story.state, step = before.fold(entry)
        except Illegal as illegal:
            raise Violation("log", f"{story.code} cannot replay {entry}: {illegal}") from None
        if isinstance(entry, Checkpointed) and story.state.match != before.match:
            raise Violation("log", f"a checkpoint of {story.code} differs from the moves before")
        if isinstance(entry, dict):
            story.moves.append(entry)
            if story.state.over:
                self.finished.append(story)
        return step.events
