"""Checks that only a room's owner adds to its log, and keeps the room while its lease runs."""

from tests.simulation.checks.check import Check, Violation

ROUNDING = 0.002


class Ownership(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._owners, self._moved_at = {}, {}

    def room_moved(self, code):
        self._moved_at[code] = self.observed.now()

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
        before, self._owners = self._owners, self._stored_owners()
        for code, former in before.items():
            if former not in (None, node, self._owners[code]) and self._has_lease(former):
                raise Violation("owner", f"{server.name} took {code} from {former}")

    def _stored_owners(self):
        return dict(self.observed.sql.execute("SELECT code, owner FROM rooms"))

    def _has_lease(self, node):
        query = "SELECT 1 FROM nodes WHERE id = ? AND expires > now()"
        return self.observed.sql.execute(query, (node,)).fetchone()
