"""The generator: each room's driver offers its next move, and this schedules it and times it."""

import asyncio
import errno
import gc
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from ipaddress import IPv4Network
from random import Random, randrange
from time import perf_counter
from typing import Protocol, Self, TypeVar

from patternhall.tools.load import sockets

AT_ONCE = 32
"""Drivers that open, or moves under way, while setting up. More would only lengthen queues."""
PATIENCE_SECONDS = 60
"""For any progress at all."""
HEAD_START_MOVES = 18
"""About one round of the show."""

NAP_SECONDS = 0.1
SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EADDRNOTAVAIL, errno.ENOBUFS)
MADE_UP_ADDRESSES = IPv4Network("198.18.0.0/15")
"""Set aside for benchmarks by RFC 2544, so no real player shares a limit with one."""

T = TypeVar("T")


class InvalidRun(Exception):
    """The run measured nothing that can be trusted."""


async def in_lanes(items: Iterable[T], do: Callable[[T], Awaitable[None]]) -> None:
    """Do something for each item, a few at a time. The load has counted each InvalidRun."""
    waiting = iter(items)

    async def lane() -> None:
        for item in waiting:
            with suppress(InvalidRun):
                await do(item)

    await asyncio.gather(*(lane() for _ in range(AT_ONCE)))


class Driver(Protocol):
    """A room and its players, in some server's protocol."""

    async def open(self) -> None: ...

    def move(self) -> bool:
        """Make the move that was offered, or say that the chance has passed."""


class Load:
    """Schedules the drivers' moves, and times them.

    A driver calls `offer` when it can move, and `landed` when the opponent has the result.
    With `as_proxy`, each socket is forwarded for an address of its own.
    """

    def __init__(self, as_proxy: bool = False) -> None:
        self._as_proxy = as_proxy
        self.rng = Random(1)
        self.moves = 0
        self.counts: Counter[str] = Counter()
        """Whatever else the drivers saw: reveals, games, stale moves."""
        self.latencies: list[float] = []
        self.lateness: list[float] = []
        """How long after it was due each scheduled move was sent."""
        self.refusals: Counter[str] = Counter()
        """By the server's limit."""
        self.errors: Counter[str] = Counter()
        self.shortages: Counter[str] = Counter()
        """What this machine ran out of."""
        self.stopped = False
        self.drivers: list[Driver] = []
        self._ready: deque[Driver] = deque()
        self._under_way: dict[Driver, float] = {}
        self._most_under_way = 0
        self._head_starts: dict[Driver, int] = {}
        self._sockets: list[sockets.Socket] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._set_up = 0

    def __enter__(self) -> Self:
        gc.disable()  # Our own pauses would count as the server's latency.
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for socket in self._sockets:
            socket.close()
        gc.enable()

    async def connect(
        self,
        url: str,
        receive: Callable[[bytes], None],
        text: bool = False,
        lost: Callable[[str], None] | None = None,
    ) -> Callable[[bytes], None]:
        """Open a socket, and give the function that sends on it. Raises InvalidRun."""

        def guarded(message: bytes) -> None:
            try:
                receive(message)
            except Exception as problem:
                self.invalidate(f"{type(problem).__name__}: {problem}")

        address = MADE_UP_ADDRESSES[randrange(MADE_UP_ADDRESSES.num_addresses)]
        headers = {"X-Forwarded-For": str(address)} if self._as_proxy else {}
        try:
            socket = await sockets.connect(url, guarded, lost or self.invalidate, text, headers)
        except sockets.CannotConnect as problem:
            why = f"cannot connect: {getattr(problem, 'strerror', '') or problem or 'timed out'}"
            (self.shortages if getattr(problem, "errno", 0) in SHORTAGES else self.errors)[why] += 1
            raise InvalidRun(why) from None
        self._sockets.append(socket)
        return socket.send

    def meanwhile(self, work: Coroutine[None, None, None]) -> None:
        """Run this in the background until it is done, is refused, or the load stops."""

        async def counted() -> None:
            with suppress(InvalidRun):
                await work

        task = asyncio.create_task(counted())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # It may be cancelled before it begins.

    def stop(self) -> None:
        """End the work in the background, and have the drivers begin no more games."""
        self.stopped = True
        for task in self._tasks:
            task.cancel()

    def invalidate(self, why: str) -> None:
        self.errors[why] += 1

    @property
    def troubled(self) -> bool:
        return bool(self.refusals or self.errors or self.shortages)

    def check(self) -> None:
        if self.troubled:
            refused = (f"refused by the limit {limit}" for limit in self.refusals)
            raise InvalidRun([*refused, *self.shortages, *self.errors][0])

    async def until(self, condition: Callable[[], object], what: str) -> None:
        progress, since = None, 0.0
        while not condition():
            if progress != (self.moves, self._set_up):
                progress, since = (self.moves, self._set_up), perf_counter()
            elif perf_counter() > since + PATIENCE_SECONDS:
                self.invalidate(f"gave up waiting for {what}")
            self.check()
            await asyncio.sleep(0.01)
        self.check()

    async def each(self, items: Iterable[T], do: Callable[[T], Awaitable[object]]) -> None:
        """Set many things up, a few at a time. Raises InvalidRun at the first trouble."""

        async def counted(item: T) -> None:
            await do(item)
            self._set_up += 1

        lanes = asyncio.create_task(in_lanes(items, counted))
        try:
            await self.until(lanes.done, "the set-up")
            await lanes
        finally:
            lanes.cancel()

    async def seat(self, drivers: Iterable[Driver]) -> None:
        """Open the drivers, and play each to a random point so that they are out of step."""
        drivers = list(drivers)
        self.drivers += drivers
        await self.each(drivers, lambda driver: driver.open())
        await self.until(lambda: len(self._ready) * 2 > len(self.drivers), "the games to begin")
        self._head_starts = {driver: self.rng.randrange(HEAD_START_MOVES) for driver in drivers}
        enough = self.moves + sum(self._head_starts.values())
        self.keep_under_way(AT_ONCE)
        await self.until(lambda: self.moves >= enough, "the head starts")
        self._head_starts = {}
        await self.rest()

    def offer(self, driver: Driver) -> None:
        if self._head_starts and self._head_starts.get(driver):
            self._head_starts[driver] -= 1
            self._ready.appendleft(driver)
        else:
            self._ready.append(driver)
        self._top_up()

    def landed(self, driver: Driver) -> None:
        self.latencies.append(perf_counter() - self._under_way.pop(driver))
        self.moves += 1
        self._top_up()

    def keep_under_way(self, most: int) -> None:
        """From now on, move whenever fewer than this many moves await their result."""
        self._most_under_way = most
        self._top_up()

    async def saturate(self, seconds: float) -> None:
        """Every driver moves as soon as it can, also after this returns."""
        self.keep_under_way(len(self.drivers))
        await asyncio.sleep(seconds)
        self.check()

    async def pace(self, rate: float, seconds: float) -> None:
        """Make moves at random times at a mean rate, however far behind the server is.

        Each is timed from when it was due, so a late generator cannot hide a slow server. The loop
        spins because a sleep would bunch the moves on its millisecond ticks.
        """
        self.keep_under_way(0)
        due = perf_counter()
        end = due + seconds
        while (now := perf_counter()) < end:
            while due <= now:
                self._move(due)
                due += self.rng.expovariate(rate)
            await asyncio.sleep(0)
        self.check()

    async def keep_pace(self, rate: Callable[[], float]) -> None:
        """Make moves as `pace` does until cancelled, at a changing rate and without spinning."""
        due = perf_counter()
        while True:
            now, moves_per_second = perf_counter(), rate()
            while moves_per_second and due <= now:
                if self._move(due):
                    self.lateness.append(perf_counter() - due)
                due += self.rng.expovariate(moves_per_second)
            if not moves_per_second:
                due = now + NAP_SECONDS
            await asyncio.sleep(max(due - perf_counter(), 0.001))

    def waiting_since(self, before: float) -> list[float]:
        """Give the times at which the moves still under way were due, if before this time."""
        return [due for due in self._under_way.values() if due < before]

    async def step(self) -> None:
        """Make one move, as soon as a driver can, and wait for it to land."""
        before = self.moves
        while self.moves == before:
            await self.until(lambda: self._ready, "a turn")
            self._move(perf_counter())
            await self.rest()

    async def rest(self) -> None:
        self.keep_under_way(0)
        await self.until(lambda: not self._under_way, "the last moves")

    def _top_up(self) -> None:
        while self._ready and len(self._under_way) < self._most_under_way:
            self._move(perf_counter())

    def _move(self, due: float) -> bool:
        while self._ready:
            driver = self._ready.popleft()
            if driver.move():
                self._under_way[driver] = due
                return True
        return False
