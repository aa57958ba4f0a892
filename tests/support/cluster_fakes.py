"""What a node needs beyond `fakes.py`: a clock that can freeze, and a bus that loses messages."""

from math import inf

from patternhall.server.base.pulse import Pulse
from tests.support.fakes import FakeTimer

HOP = 0.001


class ProcessClock:
    """One process's view of the clock: while it is frozen, its timers and its input wait."""

    def __init__(self, clock):
        self._clock, self.now, self.wall_ms = clock, clock.now, clock.wall_ms
        self.pulse = Pulse()
        self._frozen = False
        self._missed = []

    @property
    def frozen(self):
        return self._frozen

    @frozen.setter
    def frozen(self, frozen):
        if frozen != self._frozen:
            self._frozen = frozen
            self.pulse.beat(self.now())
            if not frozen:
                self.pulse.late_at = inf

    def call_at(self, when, call):
        return self.input_at(when, call)

    def input_at(self, when, call):
        """For what reaches the process from outside, as against a timer that it has set."""
        timer = FakeTimer(call)
        self._clock.call_at(when, lambda: self._fire(timer))
        return timer

    def later(self, seconds, call):
        return self.input_at(self.now() + seconds, call)

    def thaw(self):
        """What it missed runs in order, at the clock's next steps."""
        self.frozen = False
        missed, self._missed = self._missed, []
        for timer in missed:
            self._clock.later(0, lambda timer=timer: self._fire(timer))

    def _fire(self, timer):
        if self.frozen:
            self._missed.append(timer)
        elif call := timer.call:
            timer.call = None
            call()


class FakeBroker:
    """Redis. A test can set `loses` and `delay` to something else."""

    def __init__(self):
        self.buses = []
        self.loses = lambda message: False
        self.delay = lambda: HOP


class FakeBus:
    """A `Bus`: one node's connection to the broker."""

    def __init__(self, broker, clock):
        self._broker, self._clock = broker, clock
        self.up, self.channels = True, ()
        self._listener = None
        self._last_arrival = 0.0
        broker.buses.append(self)

    async def open(self, channels, listener):
        self.channels, self._listener = channels, listener

    def publish(self, channel, message):
        if self.up and not self._broker.loses(message):
            for bus in self._broker.buses:
                if bus.up and channel in bus.channels:
                    bus._deliver(message)

    def close(self):
        self.up, self.channels = False, ()

    def switch(self, up):
        self.up = up
        if self.channels:
            self._listener.bus_changed()

    def _deliver(self, message):
        self._last_arrival = max(self._last_arrival, self._clock.now() + self._broker.delay())
        self._clock.input_at(self._last_arrival, lambda: self.up and self._listener.hear(message))
