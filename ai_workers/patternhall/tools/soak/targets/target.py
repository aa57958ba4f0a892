"""The thing under test, as a soak knows it: where it is, and what may be done to it."""

from collections.abc import Awaitable, Callable, Mapping
from random import Random
from typing import NamedTuple, Protocol

from patternhall.tools.soak.violation import Violation


class Gauges(NamedTuple):
    """What the servers hold, summed over them. All of it must be given back when play ends."""

    rooms: int
    timers: int
    jobs: int
    connections: int
    descriptors: int
    memory_bytes: int


class Fault(NamedTuple):
    inject: Callable[[Random], Awaitable[None]]
    """Does the harm, and returns once it is undone."""
    outage: bool = False
    """Clocks may be late while it lasts, and it may wipe out the traces of a leak."""
    play_after: float = 8
    """An outage is owed this many times its length in play, or a slow machine would spend its
    night starting servers."""


class Target(Protocol):
    @property
    def faults(self) -> Mapping[str, Fault]: ...

    async def start(self) -> float:
        """Starts it, and returns the time scale once games can be played. Raises CannotRun."""

    async def stop(self) -> None:
        """Stops it and leaves no process behind, however far `start` got."""

    def url(self, rng: Random) -> str:
        """Picks a WebSocket address to connect to. Records are fetched from beside it."""

    def assign(self, player_id: str, game: int) -> None:
        """Notes which game a player is in, for a server that deals by the game's number."""

    async def gauges(self) -> Gauges | None:
        """Reads the gauges, or gives None if they cannot be read just now, or ever."""

    def violations(self) -> list[Violation]:
        """Reports what the target has seen since the last call, such as a crash or logged error."""
