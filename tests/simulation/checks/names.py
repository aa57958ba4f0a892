"""Checks that a new name reaches each of its player's connections."""

from tests.simulation.checks.check import Check, Violation
from tests.simulation.checks.notices import Notice


class Names(Check):
    """Checks the names that players are shown under.

    A player of the simulator only ever asks for one new name.
    """

    def __init__(self, observed):
        super().__init__(observed)
        self._told = {}
        """The name that each transcript last heard as its own."""
        self._renamed = {}

    def replied(self, asked, reply):
        transcript, kind = asked.transcript, asked.request["type"]
        if reply["type"] == "error" or kind not in ("hello", "rename"):
            return
        name = self._told[transcript] = reply["player"]["name"]
        if kind == "rename":
            notice = Notice(transcript.server, self.observed.now())
            self._renamed.setdefault(transcript.player, (name, notice))

    def pushed(self, transcript, push, frame):
        if push["type"] == "renamed":
            self._told[transcript] = push["player"]["name"]

    def settled(self):
        for player, (name, notice) in self._renamed.items():
            for transcript in self.observed.connections():
                stale = transcript.player == player and self._told[transcript] != name
                if stale and notice.has_reached(self.observed, transcript):
                    raise Violation("name", f"{transcript.name} has not heard of its new name")
