"""What a cluster asks of the thing that carries its messages."""

from collections.abc import Sequence
from typing import Protocol


class Listener(Protocol):
    def hear(self, message: bytes) -> None: ...

    def bus_changed(self) -> None:
        """It has gone down, or come up."""


class Bus(Protocol):
    """Keeps each sender's messages in order, and may lose any of them without a word."""

    @property
    def up(self) -> bool: ...

    async def open(self, channels: Sequence[str], listener: Listener) -> None:
        """Returns once it is up, and from then on comes back by itself."""

    def publish(self, channel: str, message: bytes) -> None:
        """Never blocks, and never calls back."""

    def close(self) -> None:
        """Send what is queued, and hear no more."""


class NoBus:
    """For a node that has its database to itself."""

    up = True

    async def open(self, channels: Sequence[str], listener: Listener) -> None:
        pass

    def publish(self, channel: str, message: bytes) -> None:
        pass

    def close(self) -> None:
        pass
