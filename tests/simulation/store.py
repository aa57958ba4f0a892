"""The real SQL and group commit, on a disk that stalls and fails."""

from math import inf

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import unavailable
from patternhall.server.store.interface import run_changes, settle


class FaultyStore:
    """A `Store`. As in the real one, one commit is under way, and later changes form the next."""

    def __init__(self, world, process):
        self._world, self._process = world, process
        self._weather, self._later = world.weather, process.clock.later
        self.healthy = True
        self._pending = []
        self._since = None
        self._writes_fail_until = self._reads_fail_until = -inf

    @property
    def lag(self):
        return 0.0 if self._since is None else self._world.clock.now() - self._since

    @property
    def quiet(self):
        return self._since is None

    def go_down(self):
        """A full disk can still be read. A database that is out of reach cannot."""
        self._writes_fail_until = self._world.clock.now() + self._weather.spell(0.5, 100)
        if self._world.rng.random() < 0.5:
            self._reads_fail_until = self._writes_fail_until

    def commit(self, change):
        self._pending.append(change)
        if self._since is None:
            self._since = self._world.clock.now()
            self._later(self._delay("slow commit"), self._write)

    def read(self, work):
        done = Deferred()

        def run():
            down = self._world.clock.now() < self._reads_fail_until
            try:
                if down or self._weather.strikes("failed read"):
                    raise unavailable()
                outcome = work(self._world.database)
            except Exception as problem:
                outcome = problem
            self._later(self._delay("slow read"), lambda: settle(done, outcome))

        self._later(self._delay("slow read"), run)
        return done

    def _delay(self, fault):
        weather = self._weather
        return weather.spell(0.1, 70) if weather.strikes(fault) else weather.spell(0.0002, 0.02)

    def _write(self):
        strikes, database = self._weather.strikes, self._world.database
        group, self._pending = self._pending, []
        if strikes("crash before a commit"):
            return self._process.crash()
        outcomes = None
        codes = [row[0] for change in group for row in change.rows]
        if self._world.clock.now() >= self._writes_fail_until and not strikes("failed commit"):
            database.execute("BEGIN")
            outcomes = run_changes(database, group, ())
            database.execute("COMMIT")
            codes = self._world.referee.landed()
            if strikes("crash after a commit"):
                return self._process.crash()
            if strikes("failed commit that landed"):
                outcomes = None
        return self._later(self._delay("slow commit"), lambda: self._report(group, codes, outcomes))

    def _report(self, group, codes, outcomes):
        self.healthy = outcomes is not None
        self._world.referee.reported(codes, self.healthy)
        for change, outcome in zip(group, outcomes or [unavailable() for _ in group], strict=True):
            change.done(outcome)
        self._since = None
        if self._pending:
            self.commit(self._pending.pop())
