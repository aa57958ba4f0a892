"""What a cluster asks of the thing that carries its messages."""

from collections.abc import Sequence
from typing import Protocol


class Listener(Protocol):
    def hear(self, message: bytes) -> None: ...

    def bus_changed(self) -> None:
        """Hear that the bus has gone down, or come up."""


class Bus(Protocol):
    """Carries messages between nodes.

    Keeps each sender's messages in order, and may lose any of them without a word.
    """

    @property
    def up(self) -> bool: ...

    async def open(self, channels: Sequence[str], listener: Listener) -> None:
        """Connect, and return once the bus is up. From then on it comes back by itself."""

    def publish(self, channel: str, message: bytes) -> None:
        """Send a message, without ever blocking or calling back."""

    def close(self) -> None:
        """Send what is queued, and hear no more."""


class NoBus:
    """The `Bus` of a node that has its database to itself."""

    up = True

    async def open(self, channels: Sequence[str], listener: Listener) -> None:
        pass

    def publish(self, channel: str, message: bytes) -> None:
        pass

    def close(self) -> None:
        pass
