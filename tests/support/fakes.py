"""The real app on a fake clock, store and network, for tests in which time or order matters."""

import heapq
import itertools
import sqlite3
from math import inf
from random import Random

from twisted.internet.defer import Deferred

from patternhall.ai.strategies import work
from patternhall.protocol.codec import encode
from patternhall.protocol.errors import unavailable
from patternhall.protocol.jobs import decode_job, decode_outcome
from patternhall.server.adapters.db.sqlite import migrate
from patternhall.server.agenda.push.courier import post_nowhere
from patternhall.server.app import App
from patternhall.server.base.metrics import Metrics
from patternhall.server.base.pulse import Pulse
from patternhall.server.config.settings import Settings
from patternhall.server.store.interface import run_changes, settle
from tests.support.wire import Talker

NOON_MS = 1_900_000_000_000 // 86_400_000 * 86_400_000 + 43_200_000


class FakeTimer:
    def __init__(self, call):
        self.call = call

    def cancel(self):
        assert self.call, "cancelled a timer that was not pending"
        self.call = None


class FakeClock:
    def __init__(self):
        self._now = 1000.0
        self.pulse = Pulse()
        self.wall_offset_ms = NOON_MS - 1_000_000
        self._heap = []
        self._order = itertools.count()

    def now(self):
        return self._now

    def wall_ms(self):
        return round(self._now * 1000) + self.wall_offset_ms

    def call_at(self, when, call):
        timer = FakeTimer(call)
        heapq.heappush(self._heap, (max(when, self._now), next(self._order), timer))
        return timer

    def later(self, seconds, call):
        return self.call_at(self._now + seconds, call)

    @property
    def pending(self):
        return sum(timer.call is not None for *_, timer in self._heap)

    def step(self, until):
        """Run the next timer that is due by then, and say whether there was one."""
        while self._heap and self._heap[0][0] <= until:
            when, _, timer = heapq.heappop(self._heap)
            if call := timer.call:
                self._now, timer.call = max(when, self._now), None
                call()
                return True
        return False

    def advance(self, seconds=0.0):
        until = self._now + seconds
        while self.step(until):
            pass
        self._now = until

    def stand_still(self, seconds):
        """As under SIGSTOP: time passes, and no timer rings until the next step."""
        self.pulse.beat(self._now)
        self._now += seconds
        self.pulse.beat(self._now)
        self.pulse.late_at = inf

    def clear(self):
        self._heap.clear()
        self.pulse = Pulse()


def memory_database():
    database = sqlite3.connect(":memory:", isolation_level=None)
    migrate(database, "in memory")
    return database


class FakeStore:
    """The real SQL and group commit. A commit takes `delay`; it fails while `full`."""

    def __init__(self, clock, database, delay=0.0):
        self.clock, self.database, self.delay = clock, database, delay
        self.full = False
        self.healthy = True
        self._pending = []
        self._since = None

    @property
    def lag(self):
        return 0.0 if self._since is None else self.clock.now() - self._since

    def commit(self, change):
        self._pending.append(change)
        if self._since is None:
            self._begin()

    def read(self, work):
        done = Deferred()

        def run():
            try:
                outcome = work(self.database)
            except Exception as problem:
                outcome = problem
            self.clock.later(self.delay, lambda: settle(done, outcome))

        self.clock.later(0, run)
        return done

    def _begin(self):
        self._since = self.clock.now()
        group, self._pending = self._pending, []
        self.clock.later(self.delay, lambda: self._finish(group))

    def _finish(self, group):
        self.healthy = not self.full
        outcomes = [unavailable() for _ in group] if self.full else self.write(group)
        for change, outcome in zip(group, outcomes, strict=True):
            change.done(outcome)
        self._since = None
        if self._pending:
            self._begin()

    def write(self, group):
        self.database.execute("BEGIN")
        outcomes = run_changes(self.database, group)
        self.database.execute("COMMIT")
        return outcomes


class FakeWorker:
    """The real strategies, answering after `delay`. A test can set `think` to something else."""

    def __init__(self, clock, jobs, delay=0.0):
        self.clock, self.jobs, self.delay = clock, jobs, delay
        self.think = work
        self.seen = []
        self.killed = False
        jobs.ready(self)

    def send(self, job):
        job = decode_job(encode(job))
        self.seen.append(job)
        self.clock.later(self.delay, lambda: self._answer(job))

    def kill(self):
        self.killed = True

    def _answer(self, job):
        self.jobs.answered(self, decode_outcome(encode(self.think(job))))


class _Socket:
    def __init__(self, client):
        self.send = client.note
        self._client = client

    def close(self, code, reason):
        self._client.closed = code, reason


class FakeClient(Talker):
    """Hears at once whatever is sent to it. Waiting for more lets time pass, up to an hour."""

    def __init__(self, stage, address):
        super().__init__()
        self._clock = stage.clock
        self.closed = None
        self.session = stage.app.connect(_Socket(self), address)

    def send_bytes(self, frame):
        self.session.receive(frame)

    def receive(self):
        known, until = len(self.heard), self._clock.now() + 3600
        while len(self.heard) == known:
            assert self._clock.step(until), "nothing more is coming"

    def close(self):
        self.session.lost()


class Stage:
    """One server, which can crash and start again on the same database."""

    def __init__(
        self, *, store_delay=0.0, workers=1, seed=0, words=(), post=post_nowhere, **settings
    ):
        self._words, self._post = words, post
        self.settings = Settings(**settings)
        self.clock, self.database, self.rng = FakeClock(), memory_database(), Random(seed)
        self._store_delay, self._workers = store_delay, workers
        self.bugs = []
        self._start()

    def restart(self, down_for=0.0):
        """As after `kill -9`: timers, commits under way and connections are simply gone."""
        self.clock.clear()
        self.clock.advance(down_for)
        self._start()

    def connect(self, address="192.0.2.1"):
        return FakeClient(self, address)

    def player(self, address="192.0.2.1", **hello):
        return self.connect(address).hello(**hello)

    def metric(self, name, **labels):
        return self.app.context.metrics.registry.get_sample_value(f"patternhall_{name}", labels)

    def _start(self):
        self.store = FakeStore(self.clock, self.database, self._store_delay)
        self.app = App(
            self.settings,
            self.clock,
            self.store,
            self.rng,
            Metrics(),
            on_bug=self.bugs.append,
            blocked_words=self._words,
            post=self._post,
        )
        self.workers = [FakeWorker(self.clock, self.app.jobs) for _ in range(self._workers)]
        started = Deferred.fromCoroutine(self.app.start())
        while not started.called or self.app.router.recovering:
            assert self.clock.step(self.clock.now() + 60)
