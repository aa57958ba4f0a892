"""The real SQL and group commit, on a database that stalls and fails."""

from math import inf

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import unavailable
from patternhall.server.store.interface import settle
from tests.simulation.edges.database import Fenced

READ_SECONDS = 4
"""After this, a node gives up on PostgreSQL's answer. A commit may also wait behind others."""


class FaultyStore:
    """A `Store` that suffers the run's faults.

    As in the real one, one commit is under way, and later changes form the next.
    """

    def __init__(self, sim, server):
        self._sim, self._server = sim, server
        self._faults, self._later = sim.faults, server.clock.later
        self.healthy = True
        self.node, self.fenced = None, False
        """In a cluster: whom it commits for, and whether the fence has refused that node."""
        self._pending = []
        self._since = None
        self._writes_fail_until = self._reads_fail_until = -inf

    @property
    def lag(self):
        return 0.0 if self._since is None else self._sim.clock.now() - self._since

    @property
    def quiet(self):
        return self._since is None

    @property
    def writable(self):
        return self._sim.clock.now() >= self._writes_fail_until

    def go_down(self, seconds, reads_too):
        """Makes the store fail for a while.

        A full disk can still be read. A database that is out of reach cannot.
        """
        self._writes_fail_until = self._sim.clock.now() + self._faults.disturb(seconds)
        if reads_too:
            self._reads_fail_until = self._writes_fail_until

    def commit(self, change):
        self._pending.append(change)
        if self._since is None:
            self._since = self._sim.clock.now()
            self._later(self._delay("slow commit"), self._write)

    def read(self, work):
        done = Deferred()

        def run():
            down = self._sim.clock.now() < self._reads_fail_until
            try:
                if down or self._faults.strikes("failed read"):
                    self._faults.disturb()
                    raise unavailable()
                outcome = work(self._sim.database)
            except Exception as problem:
                outcome = problem
            self._later(self._delay("slow read"), lambda: settle(done, outcome))

        self._later(self._delay("slow read"), run)
        return done

    def _delay(self, fault):
        faults = self._faults
        if faults.strikes(fault):
            timed = self._sim.cluster and fault == "slow read"
            return faults.disturb(faults.duration(0.1, READ_SECONDS if timed else 70))
        return faults.duration(0.0002, 0.02)

    def _write(self):
        strikes = self._faults.strikes
        if self._sim.cluster and strikes("freeze before a commit"):
            self._server.freeze(self._faults.duration(3, 30))
            return self._later(0, self._write)
        group, self._pending = self._pending, []
        if strikes("crash before a commit"):
            return self._server.crash()
        codes = [row[0] for change in group for row in change.rows]
        outcomes = self._try(group) if self.writable and not strikes("failed commit") else None
        if outcomes is not None:
            codes = self._sim.checker.written(self._server, self.node)
            if self._sim.cluster and self._starts_a_game(codes) and strikes("cut as a game starts"):
                self._sim.cut_the_bus()
            if strikes("crash after a commit"):
                return self._server.crash()
            if strikes("failed commit that landed"):
                outcomes = None
        return self._later(self._delay("slow commit"), lambda: self._report(group, codes, outcomes))

    def _starts_a_game(self, codes):
        logs = self._sim.checker.observed.logs
        return any(logs[code].state.match and not logs[code].moves for code in codes)

    def _try(self, group):
        try:
            return self._sim.database.commit(group, self.node)
        except Fenced:
            self.fenced = True
            self._sim.checker.seen["commits that the fence refused"] += 1
            return None

    def _report(self, group, codes, outcomes):
        self.healthy = outcomes is not None
        if not self.healthy:
            self._faults.disturb()
        self._sim.checker.reported(self._server, codes, self.healthy)
        for change, outcome in zip(group, outcomes or [unavailable() for _ in group], strict=True):
            change.done(outcome)
        self._since = None
        if self._pending:
            self.commit(self._pending.pop())
