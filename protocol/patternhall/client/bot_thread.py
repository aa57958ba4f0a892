"""The thread in which a bot thinks about one game."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread


class BotThread:
    """Runs a bot's calls one after another, starting with the first.

    No executor would do: Python waits for its threads at exit, so a bot that is stuck would keep
    the program from ending.
    """

    def __init__(self, name: str) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], object], Future[object]] | None] = SimpleQueue()
        self._thread = Thread(target=self._serve, name=name, daemon=True)

    async def call(self, function: Callable[[], object]) -> object:
        if self._thread.ident is None:
            self._thread.start()
        outcome: Future[object] = Future()
        self._calls.put((function, outcome))
        return await asyncio.wrap_future(outcome)

    def close(self) -> None:
        self._calls.put(None)

    def _serve(self) -> None:
        for function, outcome in iter(self._calls.get, None):
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(function())
                except BaseException as problem:
                    outcome.set_exception(problem)
