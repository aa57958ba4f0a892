"""Checks that only a room's owner adds to its log, and keeps the room while its lease runs.

A living node has its whole lease, and a dead one's rooms do not wait for that.
"""

from tests.simulation.checks.check import Check, Violation

ROUNDING = 0.002
TAKEOVER_SECONDS = 2


class Ownership(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._owners, self._moved_at = {}, {}
        self._leases = {}
        """By node: the end of its lease, as last seen."""
        self._deaths = {}
        """By node: when it died, and `faults_of_leases` then."""

    def room_moved(self, code):
        self._moved_at[code] = self.observed.now()

    def cut_off(self, server, seconds):
        observed = self.observed
        heirs = [other for other in observed.servers() if other is not server and other.running]
        if seconds is None and observed.cluster and observed.steady() and heirs:
            self._deaths[server.app.peers.me] = observed.now(), observed.faults_of_leases

    def appended(self, append):
        if self.observed.cluster:
            code = append.log.code
            owner = self._stored_owners()[code]
            if append.node != owner:
                raise Violation("fence", f"{append.node} added to {code}, whose owner is {owner}")
            if append.decided_at < self._moved_at.get(code, 0) - ROUNDING:
                raise Violation("fence", f"{code} took {append.entry} from before it changed hands")

    def written(self, server, node):
        if not self.observed.cluster:
            return
        self._check_leases()
        before, self._owners = self._owners, self._stored_owners()
        for code, former in before.items():
            if former not in (None, node, self._owners[code]) and self._has_lease(former):
                raise Violation("owner", f"{server.name} took {code} from {former}")

    def _check_leases(self):
        now, before = self.observed.now(), self._leases
        self._leases = dict(self.observed.sql.execute("SELECT id, expires FROM nodes"))
        for node, (at, faults) in list(self._deaths.items()):
            if faults != self.observed.faults_of_leases or node not in before:
                del self._deaths[node]
            elif now - at > TAKEOVER_SECONDS:
                raise Violation("takeover", f"{node} had its rooms {now - at:.1f} s after it died")
        for server in self.observed.servers():
            membership = server.app.node.membership
            node = membership.me
            ended = self._leases.get(node, 0) <= now < before.get(node, 0)
            if ended and membership.enrolled and not server.stopping:
                raise Violation("lease", f"{server.name} lives, and its lease was cut short")

    def _stored_owners(self):
        return dict(self.observed.sql.execute("SELECT code, owner FROM rooms"))

    def _has_lease(self, node):
        query = "SELECT 1 FROM nodes WHERE id = ? AND expires > now()"
        return self.observed.sql.execute(query, (node,)).fetchone()
