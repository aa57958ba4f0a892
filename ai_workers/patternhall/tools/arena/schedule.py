"""Spreading pairs over processes, and handing them back in order."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.connection import wait
from threading import Thread
from typing import TypeVar

from patternhall.tools.arena.function_seat import stop_hosts

T = TypeVar("T")
AHEAD_PER_JOB = 8
"""Pairs handed out beyond the one that is awaited, so that one slow pair idles no process."""


def play_pairs(
    play: Callable[[int], T], numbers: Iterable[int], jobs: int
) -> Generator[T, None, None]:
    """Play the pairs and yield them in order, so that `jobs` changes no result.

    Close it to stop.
    """
    if jobs <= 1:
        try:
            yield from map(play, numbers)
        finally:
            stop_hosts()
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        waiting: deque[Future[T]] = deque()
        try:
            for number in numbers:
                waiting.append(pool.submit(play, number))
                if len(waiting) > jobs * AHEAD_PER_JOB:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException:
            # Stopped early: the pairs under way could take many seconds, and nobody wants them.
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            raise


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def end_with_parent() -> None:
        wait([parent.sentinel])
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
