"""What any good client does: say hello, come back after a cut, and resend what has no answer."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from tests.simulation.edges.connection import Connection


@dataclass(eq=False)
class Pending:
    request: dict
    then: Callable | None
    lasting: bool
    """Whether it is sent again on the next connection."""


class Client:
    def __init__(self, sim, name, address, welcomed, pushed):
        self._sim, self.name, self.address = sim, name, address
        self._welcomed, self._pushed = welcomed, pushed
        self.hello = {"name": name, "bot": sim.rng.random() < 0.2}
        self.pending = []
        self.greeted = False
        self.refused = False
        """Its last `hello` was. It comes back after any close, so that a ban is put to the test."""
        self._connection = None
        self._sent = {}
        self._ids = itertools.count(1)
        self._away_until = 0.0

    @property
    def server(self):
        return self._connection and self._connection.server

    def connect(self):
        sim, self.refused = self._sim, False
        wait = self._away_until - sim.clock.now()
        if wait <= 0 and (server := sim.pick_server()):
            self._connection = Connection(sim, self, server)
            self._send(self._add({"type": "hello", **self.hello}, self._greet, lasting=False))
        else:
            sim.clock.later(max(wait, sim.faults.duration(0.3, 3)), self.connect)

    def go_away(self, seconds):
        if self._connection:
            self._away_until = self._sim.clock.now() + seconds
            self._connection.cut()

    def switch_off(self):
        if self._connection:
            self._connection.hang_up()
            self._connection = None

    def ask(self, type, then=None, lasting=True, **fields):
        """Sends a request until a reply is not `unavailable` or `limit`, and gives `then` that."""
        if self.greeted or lasting:
            pending = self._add({"type": type, **fields}, then, lasting)
            if self.greeted:
                self._send(pending)
                if self._sim.faults.strikes("duplicate"):
                    seconds = self._sim.faults.duration(0.0001, 5)
                    self._resend(pending, seconds, even_if_answered=True)

    def hear(self, message):
        if "id" not in message:
            return self._pushed(message)
        pending = self._sent.pop(message["id"])
        if "token" in message:
            self.hello = {"token": message["token"]}
        if message.get("code") in ("unavailable", "limit") and message["type"] == "error":
            self._resend(pending, message["retry_ms"] / 1000)
        elif pending in self.pending:
            self.pending.remove(pending)
            if pending.then:
                pending.then(message)
        return None

    def lost(self, connection):
        if connection is self._connection:
            self._connection, self.greeted = None, False
            self._sent.clear()
            self.pending = [pending for pending in self.pending if pending.lasting]
            self._sim.clock.later(self._sim.faults.duration(0.05, 5), self.connect)

    def _add(self, request, then, lasting):
        self.pending.append(Pending(request, then, lasting))
        return self.pending[-1]

    def _send(self, pending):
        request_id = next(self._ids)
        self._sent[request_id] = pending
        self._connection.request({**pending.request, "id": request_id})

    def _resend(self, pending, seconds, even_if_answered=False):
        connection = self._connection

        def send():
            # A late second `leave` would undo a return, and that is the client's own fault.
            again = even_if_answered and pending.request["type"] != "leave"
            if connection is self._connection and (again or pending in self.pending):
                self._send(pending)

        self._sim.clock.later(seconds, send)

    def _greet(self, welcome):
        if welcome["type"] == "error":
            self.refused = True
            self.switch_off()
            return
        self.greeted = True
        unanswered = list(self.pending)
        # Either order is allowed: an action needs a seat, not a subscription.
        first = self._sim.rng.random() < 0.5
        if first:
            self._welcomed(welcome)
        for pending in unanswered:
            self._send(pending)
        if not first:
            self._welcomed(welcome)
