"""One life of the server: the real app, from its start to a crash or a graceful stop."""

from functools import cache
from random import Random

from patternhall.protocol.errors import Refusal
from patternhall.server.app import App
from patternhall.server.base.metrics import Metrics
from tests.simulation.store import FaultyStore
from tests.simulation.workers import FaultyWorker
from tests.support.fakes import FakeTimer

COMMIT_WAIT_SECONDS = 3.0


class MortalClock:
    """The world's time, with timers that are a little late and that die with their process."""

    def __init__(self, clock, rng):
        self._clock, self._rng = clock, rng
        self.now, self.wall_ms = clock.now, clock.wall_ms
        self.alive = True
        self._timers = []

    @property
    def pending(self):
        """Of the timers that the app has set."""
        return sum(timer.call is not None for timer in self._timers)

    def call_at(self, when, call):
        if not self.alive:  # A `finally` of a dead process, run by the garbage collector.
            return FakeTimer(call)
        timer = self.later(when - self.now() + self._rng.choice([0, 0.0001, 0.003]), call)
        self._timers.append(timer)
        return timer

    def later(self, seconds, call):
        return self._clock.later(seconds, lambda: self.alive and call())


@cache
class SharedMetrics(Metrics):
    """Making the counters costs as much as a short game, and nothing reads them here."""

    def __init__(self):
        super().__init__()
        self.gauges = {}

    def gauge(self, name, text, read):
        self.gauges[name] = read


class Process:
    def __init__(self, world):
        self._world = world
        self.clock = MortalClock(world.clock, world.rng)
        self.store = FaultyStore(world, self)
        rng = Random(world.rng.getrandbits(64))
        self.app = App(
            world.settings,
            self.clock,
            self.store,
            rng,
            SharedMetrics(),
            on_bug=world.referee.bugs.append,
        )
        self.listening = False
        self.links = []
        for _ in range(world.rng.randint(1, 2)):
            FaultyWorker(world, self)
        self.app.context.spawn(self._start())

    def crash(self):
        if self.clock.alive:
            self.clock.alive = self.listening = False
            for link in self.links:
                link.server_died()
            self._world.process_ended()

    def stop(self):
        """SIGTERM, in the order of `Service`."""
        if self.listening:
            self.listening = False
            self._world.referee.stopping = True
            self.app.stop_work()
            self._leave_when_quiet(self.clock.now() + COMMIT_WAIT_SECONDS)

    def _leave_when_quiet(self, latest):
        if self.store.quiet or self.clock.now() >= latest:
            self.app.say_goodbye()
            self.clock.later(0.05, self.crash)
        else:
            self.clock.later(0.02, lambda: self._leave_when_quiet(latest))

    async def _start(self):
        try:
            await self.app.start()
        except Refusal:
            return self.crash()
        self.listening = True
        return None
