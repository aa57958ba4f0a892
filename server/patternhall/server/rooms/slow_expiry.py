"""Wakes the slow rooms that have waited their 7 days outside memory, so that they close (R2)."""

from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.rooms.router import Router
from patternhall.server.rooms.state import SLOW_WAIT_MS
from patternhall.server.store import rooms

AT_ONCE = 200
SOONEST_SECONDS = 10
LATEST_SECONDS = 3600
"""Between two looks at the store."""


class SlowExpiry:
    def __init__(self, context: Context, router: Router) -> None:
        self._context, self._router = context, router
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._look()))

    def start(self) -> None:
        self._look_in(SOONEST_SECONDS)

    def stop(self) -> None:
        self._alarm.cancel()

    def _look_in(self, seconds: float) -> None:
        if not self._context.lifecycle.stopping:
            self._alarm.ring_by(self._context.clock.now() + max(seconds, SOONEST_SECONDS))

    async def _look(self) -> None:
        context = self._context
        self._look_in(LATEST_SECONDS)
        with suppress(Refusal):  # Until the next look, a room still closes if someone opens it.
            oldest = await context.store.read(partial(rooms.slow_waiting, limit=AT_ONCE))
            for code, created_ms in oldest:
                left_ms = SLOW_WAIT_MS - context.calendar.age_ms(created_ms)
                if left_ms > 0:
                    self._look_in(left_ms / 1000)
                else:
                    self._router.wake(code)
                    self._look_in(0 if len(oldest) == AT_ONCE else LATEST_SECONDS)
