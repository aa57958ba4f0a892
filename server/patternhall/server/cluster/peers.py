"""The port through which a feature speaks to the other nodes, so that it is written once.

A feature keeps what must last in the store, and sends messages only to say that something changed,
or to copy what it holds in memory. Messages arrive in order, or else the peer is `parted`.
"""

from collections.abc import Callable, Collection
from typing import Protocol, TypeVar

from patternhall.server.base.signal import Signal
from patternhall.server.cluster.messages import Message

M = TypeVar("M", bound=Message)


class Peers(Protocol):
    met: Signal[str]
    """Another node can be reached, and knows nothing yet of what this one holds in memory."""
    parted: Signal[str]
    """Forget what that node has said. It is this node's own id when it loses its lease."""

    @property
    def clustered(self) -> bool: ...

    @property
    def me(self) -> str:
        """This node's id. It changes at a restart, and after a lost lease."""

    @property
    def others(self) -> Collection[str]:
        """Every other node that has a lease."""

    @property
    def reachable(self) -> list[str]: ...

    def holds(self) -> bool:
        """Whether this node may act under its id just now."""

    def reaches(self, peer: str) -> bool:
        """Whether a peer can be reached. A node reaches itself."""

    def send(self, peer: str, message: Message) -> None:
        """Send a message to a peer, without calling back.

        Dropped if the peer is out of reach, or too old to read it.
        """

    def send_to_all(self, message: Message) -> None:
        """Send a message to every other node."""

    def listen(self, kind: type[M], hear: Callable[[str, M], None]) -> None:
        """Have every message of this kind passed on, with its sender."""


class NoPeers:
    """The `Peers` of a single server."""

    clustered = False

    def __init__(self, me: str) -> None:
        self.me = me
        self.met: Signal[str] = Signal()
        self.parted: Signal[str] = Signal()
        self.others: list[str] = []
        self.reachable: list[str] = []

    def holds(self) -> bool:
        return True

    def reaches(self, peer: str) -> bool:
        return peer == self.me

    def send(self, peer: str, message: Message) -> None:
        pass

    def send_to_all(self, message: Message) -> None:
        pass

    def listen(self, kind: type[M], hear: Callable[[str, M], None]) -> None:
        pass
