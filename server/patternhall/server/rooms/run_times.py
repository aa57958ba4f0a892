"""Keeping a run's time from falling when the wall clock steps back.

A run's clock goes on through an outage (H19), whose length only the wall clock can tell. So the
time that each run has reached is stored every few seconds, and recovery never starts below it.
"""

from functools import partial
from typing import Protocol

from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.rooms.game_clock import MARK_SECONDS
from patternhall.server.rooms.state import RoomState
from patternhall.server.store import rooms
from patternhall.server.store.interface import Change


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

    def follow(self, room: TimedRoom, at_once: bool) -> None:
        """Keep saving the time of a run against the clock.

        `at_once` if recovery has just found that the clock stepped back.
        """
        if room.state.head.mode.facts.timed and not room.state.over:
            self._rooms[room.code] = room
            self._alarm.ring_by(self._context.clock.now() + (0 if at_once else MARK_SECONDS))

    def forget(self, code: str) -> None:
        if self._rooms.pop(code, None) and not self._rooms:
            self._alarm.cancel()

    def _mark(self) -> None:
        times = []
        for code, room in list(self._rooms.items()):
            if room.state.over:
                del self._rooms[code]
            elif room.state.match:
                times.append((code, room.now_ms()))
        if self._rooms:
            self._alarm.ring_by(self._context.clock.now() + MARK_SECONDS)
        if times and not self._writing:
            self._writing = True
            work = partial(rooms.set_reached, times=times)
            self._context.store.commit(Change((), work, self._written))

    def _written(self, problem: object) -> None:
        self._writing = False
        if problem is not None:
            self._context.as_refusal(problem)  # An outage needs no more than the next round.
