"""A bystander's hello, move and hint, beside an address that takes all that the limits allow."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Awaitable
from statistics import median, quantiles
from subprocess import PIPE
from time import perf_counter
from urllib.parse import urlsplit

from benchmarks.rig import greedy, machine
from benchmarks.rig.figures import Figure
from benchmarks.rig.guest import Guest, Reply
from benchmarks.rig.server import running_server
from patternhall.tools.harness.launcher import Child
from patternhall.tools.load.generator import InvalidRun

SLOWEST = 3
SAMPLES = 10
"""Hellos and moves, for each hint."""
PAUSE_SECONDS = 0.03

Times = dict[str, list[float]]


async def sample(port: int, seconds: float) -> Times:
    times: Times = {"hello": [], "move": [], "hint": []}

    async def timed(name: str, request: Awaitable[Reply | None]) -> None:
        began = perf_counter()
        reply = await request
        times[name].append((perf_counter() - began) * 1000)
        if reply and reply["type"] == "error":
            raise InvalidRun(f"the bystander's {name} was refused: {reply['message']}")
        await asyncio.sleep(PAUSE_SECONDS)

    until = perf_counter() + seconds
    while perf_counter() < until or len(times["hint"]) < 2:
        guest = Guest(port)
        await guest.connect()
        room = await guest.draft()
        await timed("hint", guest.ask("hint", room=room))
        for _ in range(SAMPLES):
            await timed("move", guest.act(room, "restart"))
        for _ in range(SAMPLES):
            await guest.close()
            await guest.open()
            await timed("hello", guest.hello())
        await guest.close()
    return times


async def beside(names: list[str], seconds: float) -> AsyncIterator[Figure]:
    label = names[0] if len(names) == 1 else "all at once"
    with running_server("--workers", "2", limits=()) as server:
        port = urlsplit(server.url).port
        assert port
        await sample(port, 0)  # The workers load their tables.
        usual = await sample(port, seconds)
        command = [sys.executable, "-m", greedy.__name__, str(port), *names]
        with Child(command, stdin=PIPE, stdout=PIPE) as child:
            assert child.stdout
            if not await asyncio.to_thread(child.stdout.readline):
                raise InvalidRun(f"the load of {label} did not start")
            began, cpu = perf_counter(), machine.cpu_seconds(server.pid)
            crowded = await sample(port, seconds)
            lasted, cpu = perf_counter() - began, machine.cpu_seconds(server.pid) - cpu
            report, _ = await asyncio.to_thread(child.communicate)
    if child.returncode or not json.loads(report).get("served"):
        raise InvalidRun(f"the load of {label} broke off")
    yield Figure(f"{label}: its requests served", json.loads(report)["served"] / lasted, "a second")
    yield Figure(f"{label}: server busy", cpu / lasted * 100, "%")
    for name, times in crowded.items():
        calm = median(usual[name])
        yield Figure(
            f"{label}: {name}, p50 against {calm:.3g} ms", median(times) / calm, "×", SLOWEST
        )
        yield Figure(f"{label}: {name}, p90", quantiles(times, n=10, method="inclusive")[-1], "ms")


async def run(seconds: float = 20, load: list[str] | None = None) -> AsyncIterator[Figure]:
    for name in load or (*greedy.KINDS, "all"):
        async for figure in beside(list(greedy.KINDS) if name == "all" else [name], seconds):
            yield figure
