"""Reads the sheets that are wanted at about the same time in one go."""

from collections.abc import Callable
from itertools import islice

from twisted.internet.defer import Deferred

from patternhall.server.agenda.sheet import Sheet
from patternhall.server.agenda.stored import read_sheets
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.store import agenda
from patternhall.server.store.interface import Sql, settle

AT_ONCE = 200


class Reader:
    """Runs one read at a time, for those who asked before it began."""

    def __init__(self, context: Context, between_reads: Callable[[], None]) -> None:
        self._context, self._between_reads = context, between_reads
        self.reading = False
        """From the start of a read until all its askers have their answers."""
        self._waiting: dict[Deferred[Sheet], tuple[str, bool]] = {}
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._read()))

    def sheet(self, player_id: str, only_if_challenged: bool = False) -> Deferred[Sheet]:
        """Give a player's sheet without their search, or raise Refusal.

        With `only_if_challenged`, one who has no challenge gets an empty one, which costs less.
        """
        answer: Deferred[Sheet] = Deferred()
        self._waiting[answer] = player_id, only_if_challenged
        self._arm()
        return answer

    def _arm(self) -> None:
        if self._waiting and not self.reading:
            self._alarm.ring_by(self._context.clock.now())

    async def _read(self) -> None:
        context = self._context
        batch = {answer: self._waiting.pop(answer) for answer in [*islice(self._waiting, AT_ONCE)]}
        wanted = {player_id for player_id, only_if in batch.values() if not only_if}
        perhaps = sorted({player_id for player_id, _ in batch.values()} - wanted)
        now_ms, time_scale = context.clock.wall_ms(), context.settings.time_scale

        def work(sql: Sql) -> dict[str, Sheet]:
            player_ids = sorted(wanted.union(agenda.challenged(sql, perhaps)))
            return read_sheets(sql, player_ids, now_ms, context.calendar.pages, time_scale)

        self.reading = True
        try:
            sheets, refusal = await context.store.read(work), None
        except Exception as problem:
            sheets, refusal = {}, context.as_refusal(problem)
        for answer, (player_id, _) in batch.items():
            settle(answer, refusal or sheets.get(player_id) or Sheet())
        self.reading = False
        self._between_reads()
        self._arm()
