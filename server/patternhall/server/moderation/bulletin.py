"""This node's copy of the bulletin: who moderates, what is pinned, and whether guests may come.

It is only for showing. Whatever is enforced is read from the store, in its own transaction.
"""

from collections.abc import Callable
from contextlib import suppress

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.moderation import Bulletin
from patternhall.server.base.clock import Alarm, iso_time
from patternhall.server.base.signal import Signal
from patternhall.server.context import Context
from patternhall.server.players.notices import Banned, BulletinChanged, Notice, SignedOut
from patternhall.server.store import bans, moderators, pin_and_pause
from patternhall.server.store.interface import Sql, write

EMPTY = Bulletin([], None, None)
RETRY_SECONDS = 5
EVERY_SECONDS = 600
"""In case a node died between storing a change and telling the others."""


class BulletinBoard:
    """Keeps this node's copy of the bulletin up to date.

    It also deletes timed bans as they end, since that puts a player back in the rankings.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self.changed: Signal[bytes] = Signal()
        """The message for everyone who is connected."""
        self._shown = EMPTY
        self._reads = 0
        self._alarm = Alarm(context.clock, self.refresh)

    def greet(self, send: Callable[[bytes], None]) -> None:
        if self._shown != EMPTY:
            send(encode(self._shown))

    def hear(self, notice: Notice) -> None:
        maybe_deleted = isinstance(notice, SignedOut) and notice.player_id in self._shown.moderators
        if maybe_deleted or isinstance(notice, BulletinChanged | Banned):
            self.refresh()

    def refresh(self) -> None:
        if not self._context.lifecycle.stopping:
            self._alarm.ring_by(self._context.clock.now() + EVERY_SECONDS)
            self._context.spawn(self._refresh())

    def stop(self) -> None:
        self._alarm.cancel()

    async def _refresh(self) -> None:
        context, clock = self._context, self._context.clock
        self._reads = read = self._reads + 1
        now_ms, wait = clock.wall_ms(), float(RETRY_SECONDS)
        with suppress(Refusal):
            bulletin, ends_ms = await context.store.read(lambda sql: _read(sql, now_ms))
            if read == self._reads and bulletin != self._shown:
                self._shown = bulletin
                self.changed.emit(encode(bulletin))
            wait = min([EVERY_SECONDS, *((end_ms - now_ms) / 1000 for end_ms in ends_ms)])
            if wait <= 0 and not context.lifecycle.stopping:
                wait = RETRY_SECONDS
                await write(context.store, lambda sql: bans.remove_ended(sql, now_ms))
                wait = 0
        if not context.lifecycle.stopping:
            self._alarm.ring_by(clock.now() + wait)


def _read(sql: Sql, now_ms: int) -> tuple[Bulletin, list[int]]:
    """Read the bulletin, with the times at which something in it ends."""
    pin = pin_and_pause.pinned(sql, now_ms)
    pause_ms = pin_and_pause.guests_paused_until(sql, now_ms)
    bulletin = Bulletin(
        moderators=sorted(moderators.names(sql)),
        pinned=pin.text if pin else None,
        guests_paused_until=iso_time(pause_ms) if pause_ms else None,
    )
    return bulletin, [ms for ms in (pin and pin.until_ms, pause_ms, bans.first_end(sql)) if ms]
