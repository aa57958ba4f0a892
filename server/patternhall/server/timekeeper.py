"""Keeps the stored calendar, so that a wrong clock ends nothing.

When the system's clock jumps, every stored deadline is moved with it, and moved back if the clock
is put right. Times that only say when something happened stay, and the calendar gives their age.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from patternhall.protocol.errors import Refusal
from patternhall.server.base import logs
from patternhall.server.base.ageing import UNSTORED_MS, Calendar
from patternhall.server.base.clock import Alarm, iso_time
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.peers import Peers
from patternhall.server.context import Context
from patternhall.server.store import leases, meta
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.locks import lock

EVERY_SECONDS = 3600
UNSETTLED_SECONDS = 60
"""Between looks, while the store cannot be written or the clock is not followed."""

AfterGap = Callable[[Sql, int, int], None]
"""Amends the store after a jump or a long stop. It is given the clock's shift, and the new time."""


class Timekeeper:
    def __init__(self, context: Context, peers: Peers, after_gap: Sequence[AfterGap]) -> None:
        self._context, self._clock, self._peers = context, context.calendar, peers
        self._after_gap = after_gap
        self.shifted: Signal[()] = Signal()
        self._alarm = Alarm(context.clock, lambda: context.spawn(self.look()))
        self._clock.jumped.listen(lambda: self._alarm.ring_by(self._clock.now()))

    async def start(self) -> None:
        """Settle the date. Call before anything is judged by it. Raises Refusal."""
        now_ms = self._clock.system_ms()
        self._clock.follow(await self._context.store.read(lambda sql: meta.calendar(sql, now_ms)))
        await self.look()

    async def look(self) -> None:
        """Store the time, and settle any jump.

        Its write also tells a server whose disk is still full that it is not ready.
        """
        clock, wait = self._clock, UNSETTLED_SECONDS
        if self._context.lifecycle.stopping:
            return
        with suppress(Refusal):
            await self._look()
            wait = UNSETTLED_SECONDS if clock.holding else EVERY_SECONDS
        if not self._context.lifecycle.stopping:
            self._alarm.ring_by(clock.now() + wait)

    def stop(self) -> None:
        self._alarm.cancel()

    async def _look(self) -> None:
        clock, clustered = self._clock, self._peers.clustered
        now_ms, kept_ms, step_ms = clock.system_ms(), clock.kept_ms(), clock.longest_step_ms
        known = clock.pages.jumps

        def work(sql: Sql) -> tuple[Calendar, bool]:
            lock(sql, "calendar")
            stored = meta.calendar(sql, now_ms)
            gap_ms = now_ms - stored.last_ms
            if abs(gap_ms) > step_ms and stored.jumps == known:
                stored = replace(stored, last_ms=max(stored.last_ms, kept_ms))
            if abs(gap_ms) > step_ms and clustered and leases.list_nodes(sql).takes_rooms:
                # While nodes run, a jump counts only if the database has made it too.
                database_ms = leases.now_ms(sql)
                if abs(database_ms - now_ms) > step_ms:
                    agrees = abs(database_ms - stored.last_ms) <= step_ms
                    return replace(stored, last_ms=database_ms) if agrees else stored, True
            after, shift_ms = stored.at(now_ms, step_ms)
            if shift_ms or gap_ms > UNSTORED_MS:
                for amend in self._after_gap:
                    amend(sql, shift_ms, now_ms)
            meta.set_calendar(sql, after)
            return after, False

        pages, overruled = await write(self._context.store, work)
        clock.follow(pages, overruled)
        if overruled:
            logs.warning("the clock is wrong", says=iso_time(now_ms), now=iso_time(pages.last_ms))
        elif pages.jumps != known:
            was = iso_time(pages.jumps[-1].from_ms)
            logs.warning("the clock has jumped", was=was, now=iso_time(now_ms))
            self.shifted.emit()
