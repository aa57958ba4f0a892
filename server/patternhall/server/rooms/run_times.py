"""Storing the time of each run against the clock, so that it can go on from there (H19).

A crash leaves no note of when it came. So the store always holds a time just ahead of the one that
a run has reached: the outage then adds next to nothing, and the run's time never falls.
"""

from functools import partial
from typing import Protocol

from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.rooms.state import RoomState
from patternhall.server.store import rooms
from patternhall.server.store.interface import Change

MARK_SECONDS = 1.0
ROWS_PER_SECOND = 1000
"""With more runs than this, each is stored less often."""
COMMIT_SECONDS = 0.1


class TimedRoom(Protocol):
    code: str
    state: RoomState

    def now_ms(self) -> int: ...


class RunTimes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._rooms: dict[str, TimedRoom] = {}
        self._alarm = Alarm(context.clock, self._mark)
        self._writing = False

    def follow(self, room: TimedRoom) -> None:
        """Keep storing the room's time, if it is a run against the clock that has begun."""
        state = room.state
        if state.head.mode.facts.timed and state.match and not state.over:
            self._rooms[room.code] = room
            self._alarm.ring_by(self._context.clock.now() + self._interval)

    def forget(self, code: str) -> None:
        if self._rooms.pop(code, None) and not self._rooms:
            self._alarm.cancel()

    @property
    def _interval(self) -> float:
        return max(MARK_SECONDS, len(self._rooms) / ROWS_PER_SECOND)

    def _mark(self) -> None:
        context = self._context
        self._rooms = {code: room for code, room in self._rooms.items() if not room.state.over}
        if not self._rooms:
            return
        self._alarm.ring_by(context.clock.now() + self._interval)
        if not self._writing:
            self._writing = True
            ahead_ms = round((self._interval + COMMIT_SECONDS) * 1000 * context.settings.time_scale)
            times = [(code, room.now_ms() + ahead_ms) for code, room in self._rooms.items()]
            context.store.commit(Change((), partial(rooms.set_reached, times=times), self._written))

    def _written(self, problem: object) -> None:
        self._writing = False
        if problem is not None:
            self._context.as_refusal(problem)  # An outage needs no more than the next round.
