"""Checks that the lobby lists only public rooms, as they are, and none once all are over."""

from tests.simulation.checks.check import Check, Violation


class Lobby(Check):
    def replied(self, asked, reply):
        if asked.request["type"] == "lobby" and reply["type"] == "ok":
            if self.observed.final and reply["rooms"] and not self._may_lag(reply["rooms"]):
                raise Violation("lobby", f"{reply['rooms']} are listed, and every game is over")
            self._check(reply)

    def pushed(self, transcript, push, frame):
        if push["type"] == "lobby":
            self._check(push)

    def _check(self, page):
        for listing in page["rooms"]:
            log = self.observed.logs.get(listing["room"])
            if log is None or not log.created.public:
                raise Violation("lobby", f"{listing} is no public room")
            statuses = [state.status for state in self._listable(log)]
            if listing["status"] == "over" or listing["status"] not in statuses:
                raise Violation("lobby", f"{listing} is listed, and the log says {statuses[-1]}")

    def _listable(self, log):
        observed = self.observed
        if not observed.cluster:
            return [snapshot.state for snapshot in log.snapshots[log.known :]]
        return log.states_since(observed.now() - observed.lag if observed.steady() else 0)

    def _may_lag(self, listings):
        logs = [self.observed.logs[listing["room"]] for listing in listings]
        return self.observed.cluster and not all(self._listable(log)[0].over for log in logs)
