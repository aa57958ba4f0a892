"""Loading rooms a hundred at a time, since a restart or a handover brings thousands.

One by one, the hand-offs between threads would take longer than the loading.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from patternhall.server.base.clock import Alarm, Clock
from patternhall.server.rooms.recovery import Loaded
from patternhall.server.store.interface import Sql, Store, settle

AT_ONCE = 100

LoadAll = Callable[[Sql, Sequence[str]], dict[str, Loaded | Exception]]


class BatchLoader:
    """Loads rooms one batch at a time, so that a player's own read never waits behind them all."""

    def __init__(self, clock: Clock, store: Store, load_all: LoadAll) -> None:
        self._clock, self._store, self._load_all = clock, store, load_all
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
            codes = list(some.values())
            reading = self._store.read(lambda sql: self._load_all(sql, codes))
            reading.addBoth(partial(self._done, some))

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
