"""The processes that make the load, each with a crowd of its own."""

import asyncio
import multiprocessing
import os
import resource
import signal
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, Self

import uvloop

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.load.crowd import Crowd, Sample
from patternhall.tools.load.generator import Load

STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


class Entrance(NamedTuple):
    """Where and how the players come in."""

    url: str
    visitors: bool
    as_proxy: bool


class Grow(NamedTuple):
    size: int


class Measure(NamedTuple):
    seconds: float
    patience: float


class Left(NamedTuple):
    """A process's last word."""

    undeleted: int


class Crew:
    """Processes that share the players evenly.

    On somebody's server they delete their players as they end, even if this process is killed.
    """

    def __init__(self, entrance: Entrance, processes: int) -> None:
        self._entrance, self._count = entrance, processes
        self._members: list[tuple[multiprocessing.process.BaseProcess, Connection]] = []
        self.undeleted = 0

    def __enter__(self) -> Self:
        try:
            for _ in range(self._count):
                self._start_member()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _start_member(self) -> None:
        """Start a process that is deaf to signals. It leaves when we ask, or are gone."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_work, args=(theirs, self._entrance))
        resource_tracker.ensure_running()  # Its start would unblock the signals.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            with theirs:
                process.start()
            self._members.append((process, ours))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def __exit__(self, *_: object) -> None:
        for _process, pipe in self._members:
            with suppress(OSError):
                pipe.send(None)
        for process, pipe in self._members:
            with suppress(OSError, EOFError), pipe:
                while not isinstance(answer := pipe.recv(), Left):
                    pass
                self.undeleted += answer.undeleted
            process.join()

    def grow(self, players: int) -> None:
        """Raise the number of players, and wait until their games have begun."""
        share, extra = divmod(players, self._count)
        self._ask([Grow(share + (number < extra)) for number in range(self._count)])

    def sample(self, seconds: float, patience: float) -> list[Sample]:
        return self._ask([Measure(seconds, patience)] * self._count)

    def _ask(self, orders: list[Grow] | list[Measure]) -> list[Any]:
        try:
            for (_, pipe), order in zip(self._members, orders, strict=True):
                pipe.send(order)
            return [pipe.recv() for _, pipe in self._members]
        except (OSError, EOFError):
            raise CannotRun("one of the processes that make the load has died") from None


def _work(pipe: Connection, entrance: Entrance) -> None:
    os.setsid()  # To outlive a job that is killed, and delete its players.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(_serve(pipe, entrance))


async def _serve(pipe: Connection, entrance: Entrance) -> None:
    """Carry out orders until there are no more, and then leave."""
    loop = asyncio.get_running_loop()
    orders: asyncio.Queue[Grow | Measure] = asyncio.Queue()

    async def obey() -> None:
        while True:
            order = await orders.get()
            pipe.send(
                await (crowd.grow(*order) if isinstance(order, Grow) else crowd.sample(*order))
            )

    def hear() -> None:
        with suppress(OSError, EOFError):
            if order := pipe.recv():
                return orders.put_nowait(order)
        loop.remove_reader(pipe.fileno())
        obeying.cancel()
        return None

    with Load(entrance.as_proxy) as load:
        crowd = Crowd(load, entrance.url, entrance.visitors)
        obeying = asyncio.create_task(obey())
        loop.add_reader(pipe.fileno(), hear)
        os.set_blocking(pipe.fileno(), True)  # uvloop has just changed that.
        try:
            with suppress(asyncio.CancelledError, BrokenPipeError):
                await obeying
        finally:
            undeleted = await crowd.leave() if entrance.visitors else 0
        with suppress(OSError):
            pipe.send(Left(undeleted))
