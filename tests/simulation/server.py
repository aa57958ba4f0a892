"""One server, or one node: the real app, from its start to a crash or a graceful stop."""

from functools import cache
from random import Random

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.server.app import App, ClusterEdges
from patternhall.server.base.metrics import Metrics
from tests.simulation.edges.connection import HALF_OPEN_SECONDS
from tests.simulation.edges.leases import FaultyLeases
from tests.simulation.edges.store import FaultyStore
from tests.simulation.edges.worker import FaultyWorker
from tests.support.cluster_fakes import FakeBus, ProcessClock

COMMIT_WAIT_SECONDS = 3.0
LEAVE_SECONDS = 0.5
LATENESS = (0, 0.0001, 0.003)


class LateClock(ProcessClock):
    """The app's timers ring a little late, and can be counted."""

    def __init__(self, clock, rng):
        super().__init__(clock)
        # Its own, because the garbage collector may run a `finally` of a dead server at any time.
        self._random = Random(rng.getrandbits(64)).random
        self._timers = []

    @property
    def pending(self):
        """Counts the pending timers, without those set for the next turn of the reactor."""
        return sum(timer.call is not None for timer in self._timers)

    def call_at(self, when, call):
        timer = self.input_at(when + LATENESS[int(self._random() * 3)], call)
        if when > self.now():
            self._timers.append(timer)
        return timer


@cache
def _shared_metrics():
    return Metrics()


class GaugesOnly(Metrics):
    """Gives each server gauges of its own, and shared counters.

    Making the counters costs as much as a short game, and nothing reads them: all share them.
    """

    def __init__(self):
        vars(self).update(vars(_shared_metrics()))
        self.gauges = {}

    def counter(self, *_):
        return self.bugs

    def gauge(self, name, text, read):
        self.gauges[name] = read


class Server:
    def __init__(self, sim, name):
        self._sim, self.name = sim, name
        self.alive, self.listening, self.stopping, self.draining = True, False, False, False
        self.connections = []
        self.clock = LateClock(sim.clock, sim.rng)
        self.store, self.metrics = FaultyStore(sim, self), GaugesOnly()
        self.bus = FakeBus(sim.broker, self.clock) if sim.cluster else None
        self._bus_outages = 0
        self.app = App(
            *(sim.settings, self.clock, self.store, Random(sim.rng.getrandbits(64)), self.metrics),
            cluster=ClusterEdges(FaultyLeases(sim, self), self.bus) if sim.cluster else None,
            on_bug=sim.checker.bugs.append,
        )
        self.spawn = self.app.context.spawn
        sim.checker.started(self)
        for _ in range(sim.rng.randint(1, 2)):
            FaultyWorker(sim, self)
        self.spawn(self._start())

    @property
    def running(self):
        """Tells whether a client or the admin would get an answer."""
        return self.listening and not self.clock.frozen

    def crash(self):
        if self.alive:
            self._sim.checker.cut_off(self, None)
            self.alive = self.listening = False
            self.clock.frozen = True
            if self.bus:
                self.bus.close()
                self._sim.database.disconnect(self.name)
            for connection in list(self.connections):
                connection.close()
            self._sim.replace(self)

    def stop(self):
        """Stops as on SIGTERM, in the order of `Service`."""
        if self.running:
            self._sim.checker.note(self.name, "is told to stop")
            self._sim.faults.disturb()
            self.listening, self.stopping = False, True
            self.app.stop_work()
            self.spawn(self._finish_stopping())

    # Only for a node.

    def freeze(self, seconds):
        def thaw():
            if self.alive:
                self._sim.checker.note(self.name, "wakes")
                self.clock.thaw()

        if not self.clock.frozen:
            sim, self.clock.frozen = self._sim, True
            sim.checker.frozen(self, seconds)
            sim.clock.later(sim.faults.disturb(seconds), thaw)
            for connection in self.connections:
                if (patience := sim.rng.uniform(5, HALF_OPEN_SECONDS)) < seconds:
                    sim.clock.later(patience, connection.cut)

    def drain(self, seconds):
        def switch(draining):
            self._sim.checker.note(self.name, "drains" if draining else "stops draining")
            self._sim.faults.disturb()
            self.draining = draining
            self.app.drain(draining)

        if self.running and not self.draining:
            switch(True)
            self.clock.later(self._sim.faults.disturb(seconds), lambda: switch(False))

    def lose_bus(self, seconds):
        def count(change):
            self._bus_outages += change
            self._sim.faults.disturb()
            if self.bus.up == bool(self._bus_outages):
                self._sim.checker.bus_changed(self, not self.bus.up)
                self.bus.switch(not self.bus.up)

        if self.running:
            self._sim.checker.cut_off(self, seconds)
            count(1)
            self.clock.later(self._sim.faults.disturb(seconds), lambda: count(-1))

    async def _start(self):
        try:
            await self.app.start()
        except Refusal:
            return self.crash()
        self._sim.faults.disturb()
        self.listening = True
        return None

    async def _finish_stopping(self):
        await self._wait(lambda: self.store.quiet, COMMIT_WAIT_SECONDS)
        left = []
        self.spawn(self._leave(left))
        await self._wait(lambda: left, LEAVE_SECONDS)
        self.app.say_goodbye()
        self.clock.later(0.05, self.crash)

    async def _leave(self, left):
        left.append(await self.app.leave())

    async def _wait(self, condition, most_seconds):
        give_up_at = self.clock.now() + most_seconds
        while not condition() and self.clock.now() < give_up_at:
            pause = Deferred()
            self.clock.later(0.02, lambda pause=pause: pause.callback(None))
            await pause
