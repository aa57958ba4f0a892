"""A connection: in order each way as TCP is, but slow, and cut without either end being told."""

from patternhall.protocol.codec import encode

HALF_OPEN_SECONDS = 35
"""The longest that the real server, or a client, takes to notice a silent peer."""


class Connection:
    """The session's `Socket`, and the client's way to it."""

    def __init__(self, sim, client, server):
        self._sim, self._client, self.server = sim, client, server
        self.name, self.address = client.name, client.address
        self._up_at = self._down_at = 0.0
        self._client_listens = self._server_listens = True
        self._latency = sim.faults.duration(0.001, 0.3)
        server.connections.append(self)
        self._transcript = sim.checker.opened(self)
        self._session = server.app.connect(self, self.address)
        self._session.round_trip(2 * self._latency)

    # The client's end.

    def request(self, request):
        self._up_at = self._arrival(self._up_at)
        self.server.clock.input_at(self._up_at, lambda: self._arrive(request))
        self._maybe_cut()

    def hang_up(self, noticed_after=0.0):
        self._client_listens = False
        self.server.clock.later(noticed_after, self._server_notices)

    def cut(self):
        if self._client_listens:
            self.hang_up(self._sim.faults.duration(0.001, HALF_OPEN_SECONDS))
            self._sim.clock.later(0, lambda: self._client.lost(self))

    @property
    def half_open(self):
        return self._server_listens and not self._client_listens

    # The server's end.

    def send(self, frame):
        self._sim.checker.sent(self._transcript, frame, self._server_listens)

    def close(self, code=None, reason=""):
        if self._server_listens:
            self._server_listens = False
            self.server.connections.remove(self)
            self._sim.checker.closed(self._transcript, code)

    # What the checker passes on, once it has checked it.

    def deliver(self, message):
        """Carries a message to the client, or with None the end of the stream."""
        self._down_at = self._arrival(self._down_at)
        self._sim.clock.call_at(self._down_at, lambda: self._hear(message))
        self._maybe_cut()

    def _arrival(self, previous):
        faults = self._sim.faults
        delay = faults.duration(0.3, 12) if faults.strikes("slow message") else self._latency
        return max(previous, self._sim.clock.now() + delay)

    def _maybe_cut(self):
        if self._sim.faults.strikes("disconnection"):
            self.cut()

    def _arrive(self, request):
        if self._server_listens:
            self._sim.checker.received(self._transcript, request)
            self._session.receive(encode(request))

    def _hear(self, message):
        if not self._client_listens:
            return
        if message is None:
            self._client_listens = False
            self._client.lost(self)
        else:
            self._client.hear(message)

    def _server_notices(self):
        if self._server_listens:
            self.close()
            self._session.lost()
