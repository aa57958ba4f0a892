"""The processes that make the load, each with a crowd of its own."""

import asyncio
import multiprocessing
import os
import resource
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, Self

import uvloop

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.load.crowd import Crowd, Sample
from patternhall.tools.load.generator import Load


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

    def __init__(self, url: str, visitors: bool, processes: int) -> None:
        self._url, self._visitors, self._count = url, visitors, processes
        self._members: list[tuple[multiprocessing.process.BaseProcess, Connection]] = []
        self.undeleted = 0

    def __enter__(self) -> Self:
        context = multiprocessing.get_context("spawn")
        for _ in range(self._count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, self._url, self._visitors))
            process.start()
            theirs.close()
            self._members.append((process, ours))
        return self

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


def _work(pipe: Connection, url: str, visitors: bool) -> None:
    os.setsid()  # Signals are for the parent. We leave when it asks, or is gone.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(_serve(pipe, url, visitors))


async def _serve(pipe: Connection, url: str, visitors: bool) -> None:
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

    with Load() as load:
        crowd = Crowd(load, url, visitors)
        obeying = asyncio.create_task(obey())
        loop.add_reader(pipe.fileno(), hear)
        os.set_blocking(pipe.fileno(), True)  # uvloop has just changed that.
        try:
            with suppress(asyncio.CancelledError, BrokenPipeError):
                await obeying
        finally:
            undeleted = await crowd.leave() if visitors else 0
        with suppress(OSError):
            pipe.send(Left(undeleted))
