"""Loading rooms a hundred at a time: a handover brings thousands, and round trips would add up."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import islice

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from patternhall.server.clock import Alarm, Clock
from patternhall.server.rooms.loading import Loaded, Unreadable, fold_log, no_room
from patternhall.server.rooms.table import Table
from patternhall.server.store import players
from patternhall.server.store.interface import Sql, Store, settle
from patternhall.server.store.rooms import LogRow

AT_ONCE = 100


class Loader:
    """One read at a time, so that a player's own never waits behind them all."""

    def __init__(self, clock: Clock, store: Store) -> None:
        self._clock, self._store = clock, store
        self._waiting: dict[Deferred[Loaded], str] = {}
        self._busy = False
        self._alarm = Alarm(clock, self._read)

    def load(self, code: str) -> Deferred[Loaded]:
        loaded: Deferred[Loaded] = Deferred()
        self._waiting[loaded] = code
        self._alarm.ring_by(self._clock.now())
        return loaded

    def _read(self) -> None:
        if self._waiting and not self._busy:
            some = {key: self._waiting.pop(key) for key in list(islice(self._waiting, AT_ONCE))}
            self._busy = True
            work = partial(load_all, codes=list(some.values()))
            self._store.read(work).addBoth(partial(self._done, some))

    def _done(
        self, some: dict[Deferred[Loaded], str], outcome: dict[str, Loaded | Exception] | Failure
    ) -> None:
        self._busy = False
        if isinstance(outcome, Failure):  # The rest would wait for the same answer, in turn.
            waiting, self._waiting = [*some, *self._waiting], {}
            for loaded in waiting:
                loaded.errback(outcome.value)
        else:
            self._read()
            for loaded, code in some.items():
                settle(loaded, outcome[code])


def load_all(sql: Sql, codes: Sequence[str]) -> dict[str, Loaded | Exception]:
    """What `loading.load` gives or raises for each, in two queries."""
    logs: defaultdict[str, list[LogRow]] = defaultdict(list)
    rows = sql.execute(
        "SELECT code, seq, wall_ms, body FROM rooms, LATERAL ("
        "SELECT * FROM log WHERE room = code AND seq <= skip_after UNION ALL "
        "SELECT * FROM log WHERE room = code AND seq >= greatest(skip_before, skip_after + 1) "
        "ORDER BY seq) AS kept WHERE code = ANY(?) ORDER BY code, seq",
        (list(codes),),
    )
    for code, *row in rows.fetchall():
        logs[code].append(LogRow(*row))
    outcomes: dict[str, Loaded | Exception] = {c: no_room() for c in codes if c not in logs}
    folded: dict[str, tuple[Table, int]] = {}
    for code, log in logs.items():
        try:
            folded[code] = fold_log(code, log)
        except Unreadable as problem:
            outcomes[code] = problem
    names = players.names(sql, {p.id for table, _ in folded.values() for p in table.head.players})
    for code, (table, moved_ms) in folded.items():
        own = {p.id: names[p.id] for p in table.head.players if p.id in names}
        outcomes[code] = Loaded(table, own, moved_ms)
    return outcomes
