"""Circuits between nodes: on a bus that loses messages, each delivers all in order or breaks.

Batches are numbered, and an empty one goes out at every beat. Whoever sees a gap, or hears nothing
for a while, breaks the circuit by starting a new epoch. Both ends are then told `parted`, forget
all that they knew of each other, and start afresh at `met`. A node also has a circuit to itself.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from patternhall.protocol.codec import encode
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.membership import BEATS_PER_LEASE, Membership, process_of
from patternhall.server.cluster.messages import Batch, Message, Shown
from patternhall.server.cluster.peers import M
from patternhall.server.context import Context

SILENT_BEATS = BEATS_PER_LEASE // 2
"""Counted in our own beats, so that a node which is slow itself blames nobody else."""
DRIFT_PER_BEAT = 0.0001
"""In seconds: more than two machines' clocks drift apart."""


@dataclass(slots=True)
class Circuit:
    peer: str
    up: bool = False
    epoch: int = 0
    sent: int = 0
    heard: int = 0
    silence: int = 0
    lead: float = inf
    """What our clock reads more than the peer's, by the quickest batch of late."""
    outbox: list[Any] = field(default_factory=list)


class Circuits:
    """The `Peers` of a node."""

    clustered = True

    def __init__(self, context: Context, membership: Membership, bus: Bus) -> None:
        self._context, self._membership, self._bus = context, membership, bus
        self.met: Signal[str] = Signal()
        self.parted: Signal[str] = Signal()
        self.mended: Signal[str] = Signal()
        """After `met`, if the circuit had been broken."""
        self.delivered: Signal[()] = Signal()
        """After each batch."""
        self._listeners: dict[type[Message], Callable[[str, Any], None]] = {}
        self._circuits: dict[str, Circuit] = {}
        self._due: dict[str, Circuit] = {}
        self._alarm = Alarm(self._context.clock, self.flush)
        count = self._context.metrics.counter
        self._breaks = count("link_breaks", "Times that this node lost touch with another.")
        self._messages = count("link_messages", "Messages sent to other nodes.")

    @property
    def me(self) -> str:
        return self._membership.me

    @property
    def others(self) -> Collection[str]:
        return self._membership.others

    @property
    def reachable(self) -> list[str]:
        """The other nodes that can be reached."""
        return [peer for peer, circuit in self._circuits.items() if circuit.up and peer != self.me]

    def holds(self) -> bool:
        return self._membership.holds()

    def listen(self, kind: type[M], hear: Callable[[str, M], None]) -> None:
        self._listeners[kind] = hear

    def reaches(self, peer: str) -> bool:
        return peer in self._circuits and self._circuits[peer].up

    def our_time(self, peer: str, at: float) -> float:
        """What our clock read when the peer's read this."""
        circuit = self._circuits.get(peer)
        return at + circuit.lead if circuit and peer != self.me else at

    def send(self, peer: str, message: Message) -> None:
        """Queue a message for a peer, without calling back.

        What is sent in one turn of the reactor arrives in one.
        """
        circuit = self._circuits.get(peer)
        if circuit and circuit.up:
            if not circuit.outbox:
                self._wake(circuit)
            circuit.outbox.append(message)

    def show(self, peer: str, stream: int, viewer: int, update: bytes) -> None:
        """Send a viewer an update, so that one for many viewers crosses once."""
        circuit = self._circuits.get(peer)
        last = circuit.outbox[-1] if circuit and circuit.outbox else None
        if type(last) is Shown and last.update is update and last.stream == stream:
            last.viewers.append(viewer)
        else:
            self.send(peer, Shown(stream, [viewer], update))

    def send_to_all(self, message: Message) -> None:
        for peer in self.reachable:
            self.send(peer, message)

    def begin(self) -> None:
        me = self.me
        self._circuits[me] = Circuit(me, up=True)
        self.beat()

    def end(self) -> None:
        """End every circuit, and say so to its peer. What has not been flushed is dropped."""
        circuits, self._circuits, self._due = self._circuits, {}, {}
        for circuit in circuits.values():
            circuit.outbox = []
            if circuit.peer != self.me:
                self._publish(circuit, last=True)
            if circuit.up:
                self.parted.emit(circuit.peer)

    def beat(self) -> None:
        if not self._membership.holds():
            return
        for peer in sorted(self._membership.others.keys() - self._circuits.keys()):
            self._circuits[peer] = Circuit(peer)
        for circuit in list(self._circuits.values()):
            if circuit.peer == self.me:
                continue
            circuit.silence += 1
            circuit.lead += DRIFT_PER_BEAT
            if circuit.silence <= SILENT_BEATS:
                self._wake(circuit)
            elif circuit.peer in self._membership.others:
                self._break(circuit, circuit.epoch + 1, "it is silent")
            else:
                self.drop([circuit.peer])

    def drop(self, peers: Iterable[str]) -> None:
        for peer in peers:
            self._due.pop(peer, None)
            if (circuit := self._circuits.pop(peer, None)) and circuit.up:
                self.parted.emit(peer)

    def bus_changed(self) -> None:
        for circuit in list(self._circuits.values()):
            if circuit.peer != self.me:
                self._break(circuit, circuit.epoch + 1, "the bus went down")

    def receive(self, batch: Batch) -> None:
        if not self._membership.holds() or batch.receiver != self.me:
            return None
        circuit = self._circuits.get(batch.sender) or Circuit(batch.sender)
        self._circuits[circuit.peer] = circuit
        if batch.last:
            return self.drop([circuit.peer])
        if batch.epoch < circuit.epoch:
            return self._wake(circuit)
        if batch.epoch > circuit.epoch:
            self._break(circuit, batch.epoch, "the other end broke it")
        if batch.number != circuit.heard:
            return self._break(circuit, circuit.epoch + 1, "messages were lost")
        circuit.heard, circuit.silence = circuit.heard + 1, 0
        circuit.lead = min(circuit.lead, self._context.clock.now() - batch.sent_at)
        if not circuit.up:
            circuit.up = True
            self._wake(circuit)
            self.met.emit(circuit.peer)
            if circuit.epoch:
                self.mended.emit(circuit.peer)
        return self._deliver(circuit.peer, batch.messages)

    def flush(self) -> None:
        while self._membership.holds() and (own := self._due.pop(self.me, None)):
            messages, own.outbox = own.outbox, []
            self._deliver(own.peer, messages)
        due, self._due = self._due, {}
        for circuit in due.values():
            self._publish(circuit)
        self._alarm.cancel()

    def _deliver(self, peer: str, messages: Sequence[Message]) -> None:
        for message in messages:
            try:
                self._listeners[type(message)](peer, message)
            except Exception as bug:
                self._context.report_bug(bug, peer=peer)
        self.delivered.emit()

    def _wake(self, circuit: Circuit) -> None:
        self._due[circuit.peer] = circuit
        if not self._alarm.armed:
            self._alarm.ring_by(self._context.clock.now())

    def _publish(self, circuit: Circuit, last: bool = False) -> None:
        now = self._context.clock.now()
        batch = Batch(self.me, circuit.peer, circuit.epoch, circuit.sent, circuit.outbox, last, now)
        self._messages.inc(len(circuit.outbox))
        circuit.sent, circuit.outbox = circuit.sent + 1, []
        self._bus.publish(process_of(circuit.peer), encode(batch))

    def _break(self, circuit: Circuit, epoch: int, why: str) -> None:
        was_up = circuit.up
        circuit.up, circuit.epoch, circuit.outbox = False, epoch, []
        circuit.sent = circuit.heard = circuit.silence = 0
        self._wake(circuit)
        if was_up:
            logs.warning("link broken", peer=circuit.peer, why=why)
            self._breaks.inc()
            self.parted.emit(circuit.peer)
