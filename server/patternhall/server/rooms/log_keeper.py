"""The part of a room that keeps it true to its log, and knows nothing of its game.

If a commit fails nobody has seen the change, and the room goes back to its log, as it does after a
bug. `phases` has every state that it can be in meanwhile.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

from twisted.python.failure import Failure

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.requests import Act, Leave
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.rooms.calls import Call
from patternhall.server.rooms.phases import (
    FREE,
    TRANSITIONS,
    WITHOUT_STATE,
    Phase,
    Trigger,
)
from patternhall.server.rooms.recovery import Loaded, Unreadable, unreadable_room
from patternhall.server.rooms.router import Owner
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.transaction import Transaction
from patternhall.server.rooms.viewers import Viewers

MAX_INBOX = 4096
RETRY_SECONDS = 1.0

Then = Callable[[], None] | None


class LogKeeper(ABC):
    """Holds a room's calls, and runs its steps only while the store has no work of the room's."""

    __slots__ = (
        "__weakref__",
        "_inbox",
        "_retry_at",
        "_running",
        "alarm",
        "code",
        "context",
        "phase",
        "router",
        "state",
        "viewers",
    )

    state: RoomState
    """As far as it is committed. Unset until it is `loaded`."""

    def __init__(self, context: Context, router: Owner, code: str, viewers: Viewers) -> None:
        self.context, self.router, self.code, self.viewers = context, router, code, viewers
        self.phase: Phase = "new"
        self.alarm = Alarm(context.clock, self.run)
        self._inbox: list[Call] = []
        self._running = False
        """Keeps `run` from being entered twice."""
        self._retry_at = 0.0
        """After a failure, the room starts no work of its own before this time."""

    @property
    def loaded(self) -> bool:
        return self.phase not in WITHOUT_STATE

    def submit(self, call: Call) -> None:
        if len(self._inbox) >= MAX_INBOX:
            call.refuse(unavailable("this room has too many requests waiting"))
        else:
            self._inbox.append(call)
            self.run()

    def interrupt(self) -> None:
        """Carry on as after an outage, because players were cut off by no fault of theirs."""
        self._doubt()
        self.run()

    def run(self) -> None:
        if self._running:
            return
        self._running = True
        try:
            while self.phase in FREE and self._step():
                pass
        except Exception as bug:
            self._start_over(bug)
        finally:
            self._running = False

    # What the room supplies.

    @abstractmethod
    def unload(self, refusal: Refusal | None = None) -> None: ...

    @abstractmethod
    def _step(self) -> bool: ...

    @abstractmethod
    def _serve(self, call: Call) -> None: ...

    @abstractmethod
    def _committed(self, change: Transaction, call: Call | None, then: Then) -> None: ...

    @abstractmethod
    def _recover(self, loaded: Loaded) -> None: ...

    @abstractmethod
    def _write_off(self, problem: Unreadable) -> None: ...

    # Commits, and doubt.

    def _go(self, trigger: Trigger) -> None:
        self.phase = TRANSITIONS[self.phase][trigger]

    def _commit_ended(
        self, change: Transaction, call: Call | None, then: Then, problem: object
    ) -> None:
        try:
            if problem is None:
                self._committed(change, call, then)
            else:
                self._not_committed(call, problem)
        except Exception as bug:
            self._start_over(bug)
        self._go("commit_ended")
        self._dismiss_if_gone()
        self.run()

    def _not_committed(self, call: Call | None, problem: object) -> None:
        refusal = self.context.as_refusal(problem, room=self.code)
        if refusal.error.code == "unavailable":
            self._doubt()
            if call is None and self._inbox and isinstance(self._inbox[0].request, Act):
                call = self._inbox.pop(0)  # It cannot go ahead of the write that failed.
        if call:
            call.refuse(refusal)

    def _start_over(self, bug: Exception) -> None:
        self.context.report_bug(bug, room=self.code)
        self._refuse_all(unavailable("the server made a mistake"))
        self._doubt()
        self.alarm.ring_by(self._retry_at)

    def _doubt(self) -> None:
        self._go("doubt")
        self._retry_at = self.context.clock.now() + RETRY_SECONDS

    # Loading, and leaving memory.

    def _load(self, resting: bool) -> bool:
        """Begin to load, or set the alarm and say that it is too soon after a failure."""
        if resting and not self._inbox:
            self.alarm.ring_by(self._retry_at)
            return False
        self._go("load")
        self.router.read(self.code).addBoth(self._load_ended)
        return True

    def _load_ended(self, outcome: Loaded | Failure) -> None:
        try:
            if self.phase == "leaving":
                self._go("load_failed")
                self._dismiss_if_gone()
            elif isinstance(outcome, Failure):
                self._not_loaded(outcome.value)
            else:
                self._recover(outcome)
        except Exception as bug:
            self._start_over(bug)
        self.run()

    def _not_loaded(self, problem: object) -> None:
        self._go("load_failed")
        if isinstance(problem, Unreadable):
            self._write_off(problem)
            return self.unload(unreadable_room())
        refusal = self.context.as_refusal(problem, room=self.code)
        wanted = self.loaded or self.router.expects(self.code)
        if refusal.error.code != "unavailable" or not wanted:
            return self.unload(refusal)
        self._doubt()
        return self._refuse_all(refusal)

    def _refuse_all(self, refusal: Refusal) -> None:
        calls, self._inbox = self._inbox, []
        for call in calls:
            if isinstance(call.request, Leave) and call.viewer in self.viewers:
                self._serve(call)
            else:
                call.refuse(refusal)

    def _dismiss_if_gone(self) -> None:
        if self.phase == "gone":
            for viewer in list(self.viewers):
                self.viewers.remove(viewer, self.state, 0)
                viewer.unfollow(self.code)
