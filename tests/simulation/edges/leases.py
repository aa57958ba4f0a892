"""A node's own connection to the database, on which it keeps its lease."""

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import unavailable
from patternhall.server.store.interface import settle

USUAL_SECONDS = 0.001


class FaultyLeases:
    """A `LeaseStore` that suffers the run's faults."""

    def __init__(self, sim, server):
        self._sim, self._server, self._store = sim, server, server.store
        self._busy_until = 0.0

    @property
    def fenced(self):
        return self._store.fenced

    def act_for(self, node):
        self._store.node, self._store.fenced = node, False

    def run(self, work):
        faults, clock, done = self._sim.faults, self._server.clock, Deferred()
        there = back = 0.0
        if faults.strikes("slow lease"):
            seconds = faults.disturb(faults.duration(0.3, 10))
            there, back = self._sim.rng.choice([(seconds, 0.0), (0.0, seconds)])
        at = max(self._busy_until, clock.now()) + there + USUAL_SECONDS
        self._busy_until = answer_at = at + back

        def run():
            outcome = self._outcome(work)
            if back:
                clock.input_at(answer_at, lambda: settle(done, outcome))
            else:
                settle(done, outcome)

        clock.input_at(at, run)
        return done

    def _outcome(self, work):
        sim = self._sim
        fails = sim.faults.strikes("failed lease")
        outcome = None
        if self._store.writable and not (fails and sim.rng.random() < 0.5):
            sim.database.server = self._server.name
            changes = sim.database.sqlite.total_changes
            outcome = work(sim.database)
            if sim.database.sqlite.total_changes > changes + 2:  # More than its own two rows.
                sim.checker.written(self._server, None)
        if fails or not self._store.writable:
            sim.faults.disturb()
            return unavailable()
        return outcome
