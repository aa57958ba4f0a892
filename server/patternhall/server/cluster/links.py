"""Links between nodes: on a bus that loses messages, each delivers all of them in order or breaks.

Batches are numbered, and an empty one goes out at every beat. Whoever sees a gap, or hears nothing
for a while, breaks the link by starting a new epoch. Both ends are then told `parted`, forget all
that they knew of each other, and start afresh at `met`. A node also has a link to itself.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from patternhall.protocol.codec import encode
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.membership import BEATS_PER_LEASE, Membership, process_of
from patternhall.server.cluster.messages import VERSION, Batch, Message, Shown, readable
from patternhall.server.cluster.peers import M
from patternhall.server.context import Context

SILENT_BEATS = BEATS_PER_LEASE // 2
"""Counted in our own beats, so that a node which is slow itself blames nobody else."""


@dataclass(slots=True)
class Link:
    peer: str
    up: bool = False
    epoch: int = 0
    sent: int = 0
    heard: int = 0
    silence: int = 0
    version: int = VERSION
    outbox: list[Any] = field(default_factory=list)


class Links:
    """The `Peers` of a node."""

    clustered = True

    def __init__(self, context: Context, membership: Membership, bus: Bus) -> None:
        self._context, self._membership, self._bus = context, membership, bus
        self.met: Signal[str] = Signal()
        self.parted: Signal[str] = Signal()
        self.delivered: Signal[()] = Signal()
        """After each batch."""
        self._listeners: dict[type[Message], Callable[[str, Any], None]] = {}
        self._links: dict[str, Link] = {}
        self._due: dict[str, Link] = {}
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
        return [peer for peer, link in self._links.items() if link.up and peer != self.me]

    def holds(self) -> bool:
        return self._membership.holds()

    def listen(self, kind: type[M], hear: Callable[[str, M], None]) -> None:
        self._listeners[kind] = hear

    def can_read(self, peer: str, message: Message) -> bool:
        link = self._links.get(peer)
        return link is None or readable(message, link.version)

    def reaches(self, peer: str) -> bool:
        return peer in self._links and self._links[peer].up

    def send(self, peer: str, message: Message) -> None:
        """Never calls back. What is sent in one turn of the reactor arrives in one."""
        link = self._links.get(peer)
        if link and link.up and readable(message, link.version):
            if not link.outbox:
                self._wake(link)
            link.outbox.append(message)

    def show(self, peer: str, stream: int, viewer: int, update: bytes) -> None:
        """An update for many viewers crosses once."""
        link = self._links.get(peer)
        last = link.outbox[-1] if link and link.outbox else None
        if type(last) is Shown and last.update is update and last.stream == stream:
            last.viewers.append(viewer)
        else:
            self.send(peer, Shown(stream, [viewer], update))

    def send_to_all(self, message: Message) -> None:
        for peer in self.reachable:
            self.send(peer, message)

    def begin(self) -> None:
        me = self.me
        self._links[me] = Link(me, up=True)
        self.beat()

    def end(self) -> None:
        """Say so to every peer. What has not been flushed is dropped."""
        links, self._links, self._due = self._links, {}, {}
        for link in links.values():
            link.outbox = []
            if link.peer != self.me:
                self._publish(link, last=True)
            if link.up:
                self.parted.emit(link.peer)

    def beat(self) -> None:
        if not self._membership.holds():
            return
        for peer in sorted(self._membership.others.keys() - self._links.keys()):
            self._links[peer] = Link(peer)
        for link in list(self._links.values()):
            if link.peer == self.me:
                continue
            link.silence += 1
            if link.silence <= SILENT_BEATS:
                self._wake(link)
            elif link.peer in self._membership.others:
                self._break(link, link.epoch + 1, "it is silent")
            else:
                self.drop([link.peer])

    def drop(self, peers: Iterable[str]) -> None:
        for peer in peers:
            self._due.pop(peer, None)
            if (link := self._links.pop(peer, None)) and link.up:
                self.parted.emit(peer)

    def bus_changed(self) -> None:
        for link in list(self._links.values()):
            if link.peer != self.me:
                self._break(link, link.epoch + 1, "the bus went down")

    def receive(self, batch: Batch) -> None:
        if not self._membership.holds() or batch.receiver != self.me:
            return None
        link = self._links.get(batch.sender) or Link(batch.sender)
        self._links[link.peer] = link
        if batch.last:
            return self.drop([link.peer])
        if batch.epoch < link.epoch:
            return self._wake(link)
        if batch.epoch > link.epoch:
            self._break(link, batch.epoch, "the other end broke it")
        if batch.number != link.heard:
            return self._break(link, link.epoch + 1, "messages were lost")
        link.heard, link.silence = link.heard + 1, 0
        link.version = batch.version
        if not link.up:
            link.up = True
            self._wake(link)
            self.met.emit(link.peer)
        return self._deliver(link.peer, batch.messages)

    def flush(self) -> None:
        while self._membership.holds() and (own := self._due.pop(self.me, None)):
            messages, own.outbox = own.outbox, []
            self._deliver(own.peer, messages)
        due, self._due = self._due, {}
        for link in due.values():
            self._publish(link)
        self._alarm.cancel()

    def _deliver(self, peer: str, messages: Sequence[Message]) -> None:
        for message in messages:
            try:
                self._listeners[type(message)](peer, message)
            except Exception as bug:
                self._context.report_bug(bug, peer=peer)
        self.delivered.emit()

    def _wake(self, link: Link) -> None:
        self._due[link.peer] = link
        if not self._alarm.armed:
            self._alarm.ring_by(self._context.clock.now())

    def _publish(self, link: Link, last: bool = False) -> None:
        batch = Batch(self.me, link.peer, link.epoch, link.sent, link.outbox, last, VERSION)
        self._messages.inc(len(link.outbox))
        link.sent, link.outbox = link.sent + 1, []
        self._bus.publish(process_of(link.peer), encode(batch))

    def _break(self, link: Link, epoch: int, why: str) -> None:
        was_up = link.up
        link.up, link.epoch, link.outbox = False, epoch, []
        link.sent = link.heard = link.silence = 0
        self._wake(link)
        if was_up:
            logs.warning("link broken", peer=link.peer, why=why)
            self._breaks.inc()
            self.parted.emit(link.peer)
