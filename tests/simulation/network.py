"""A connection: in order each way as TCP is, but slow, and cut without either end being told."""

from patternhall.protocol.codec import encode

HALF_OPEN_SECONDS = 35
"""The longest that the real server takes to notice a silent peer."""


class Link:
    """The session's `Socket`, and the device's way to it."""

    def __init__(self, world, device):
        self._world, self._device, self._process = world, device, world.process
        self.name = device.name
        self._up_at = self._down_at = 0.0
        self._device_listens = self._server_listens = True
        self._latency = world.weather.spell(0.001, 0.3)
        self._process.links.append(self)
        self._transcript = world.referee.opened(self)
        self._session = self._process.app.connect(self, "192.0.2.1")
        self._session.round_trip(2 * self._latency)

    # The device's end.

    def request(self, request):
        self._up_at = self._arrival(self._up_at)
        self._world.clock.call_at(self._up_at, lambda: self._arrive(request))
        self._maybe_cut()

    def hang_up(self, noticed_after=0.0):
        self._device_listens = False
        self._world.clock.later(noticed_after, self._server_notices)

    def cut(self):
        if self._device_listens:
            self.hang_up(self._world.weather.spell(0.001, HALF_OPEN_SECONDS))
            self._world.clock.later(0, lambda: self._device.lost(self))

    # The server's end.

    def send(self, frame):
        self._world.referee.sent(self._transcript, frame, self._server_listens)

    def close(self, code, reason):
        self.server_died()

    def server_died(self):
        if self._server_listens:
            self._server_listens = False
            self._world.referee.closed(self._transcript)

    # What the referee passes on, once it has checked it.

    def deliver(self, message):
        """None is the end of the stream."""
        self._down_at = self._arrival(self._down_at)
        self._world.clock.call_at(self._down_at, lambda: self._hear(message))
        self._maybe_cut()

    def _arrival(self, previous):
        weather = self._world.weather
        delay = weather.spell(0.3, 12) if weather.strikes("slow message") else self._latency
        return max(previous, self._world.clock.now() + delay)

    def _maybe_cut(self):
        if self._world.weather.strikes("disconnection"):
            self.cut()

    def _arrive(self, request):
        if self._server_listens:
            self._world.referee.received(self._transcript, request)
            self._session.receive(encode(request))

    def _hear(self, message):
        if not self._device_listens:
            return
        if message is None:
            self._device_listens = False
            self._device.lost(self)
        else:
            self._device.hear(message)

    def _server_notices(self):
        if self._server_listens:
            self.server_died()
            self._session.lost()
