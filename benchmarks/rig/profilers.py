"""Profiling a server for just the stretch that is measured."""

import asyncio
import os
import pstats
import signal
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.rig.server import SCRATCH
from patternhall.tools.load.generator import InvalidRun, Load

CALLS = SCRATCH / "server.prof"
SAMPLES = SCRATCH / "server.stacks"
SHOWN = 45
WAITING = "ThreadedStore._run "
"""py-spy can take a store thread that waits for work for one that runs."""


@contextmanager
def hooked() -> Iterator[None]:
    """Let the calls be counted of any server that is started meanwhile."""
    hook = str(Path(__file__).with_name("hook"))
    with patch.dict(os.environ, PYTHONPATH=hook, BENCH_PROFILE=str(CALLS)):
        yield


@asynccontextmanager
async def counting_calls(load: Load, pid: int) -> AsyncIterator[None]:
    """Run cProfile on the reactor's thread, and save it to CALLS.

    It slows the server about threefold.
    """
    CALLS.unlink(missing_ok=True)
    os.kill(pid, signal.SIGUSR1)
    yield
    os.kill(pid, signal.SIGUSR2)
    await load.until(CALLS.exists, "the profile")


def calls() -> list[tuple[str, int, float, float]]:
    """Each function's name, calls, own seconds and seconds with its callees."""
    rows = pstats.Stats(str(CALLS)).stats  # type: ignore[attr-defined]
    return [
        (name if path == "~" else f"{name} ({Path(path).name}:{line})", count, own, total)
        for (path, line, name), (_, count, own, total, _) in rows.items()
    ]


def print_calls(moves: int) -> None:
    print(f"a move:  calls  own µs  total µs   (saved in {CALLS})")
    for name, count, own, total in sorted(calls(), key=lambda row: -row[2])[:SHOWN]:
        print(f"{count / moves:14.2f} {own / moves * 1e6:7.1f} {total / moves * 1e6:9.1f}   {name}")


@asynccontextmanager
async def sampling(load: Load, pid: int) -> AsyncIterator[None]:
    """Run py-spy on all running threads, and save it to SAMPLES.

    It needs the right to trace a process.
    """
    spy = await asyncio.create_subprocess_exec(
        Path(sys.executable).with_name("py-spy"),
        *f"record --pid {pid} --rate 250 --function --format raw --output".split(),
        SAMPLES,
        stdout=asyncio.subprocess.DEVNULL,
    )
    try:
        yield
    finally:
        if spy.returncode is None:
            spy.send_signal(signal.SIGINT)
    if await spy.wait():
        raise InvalidRun("py-spy failed")


def print_samples(move_us: float) -> None:
    own: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for line in SAMPLES.read_text().splitlines():
        stack, _, digits = line.rpartition(" ")
        frames, count = stack.split(";"), int(digits)
        if frames[-1].startswith(WAITING):
            continue
        own[frames[-1]] += count
        total.update(dict.fromkeys(frames, count))
    sample_us = move_us / own.total()
    print(f"a move: own µs  total µs   ({own.total()} samples, saved in {SAMPLES})")
    for name, count in own.most_common(SHOWN):
        print(f"{count * sample_us:14.1f} {total[name] * sample_us:9.1f}   {name}")
