"""Each fault really happens to the soak's own server, and a server that dies is reported."""

import asyncio
import os
import signal
from pathlib import Path
from random import Random

from patternhall.tools.soak.targets.server import ServerTarget


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def is_stopped(pid):
    return "(stopped)" in Path(f"/proc/{pid}/status").read_text()


async def go_through_each_fault(target):
    server, rng = target._server, Random(0)
    (worker,) = server.worker_pids()
    freezing = asyncio.create_task(target.faults["freeze-worker"].inject(rng))
    await until(lambda: is_stopped(worker))
    freezing.cancel()
    await until(lambda: not is_stopped(worker))

    await target.faults["kill-worker"].inject(rng)
    await until(lambda: worker not in server.worker_pids())

    for fault, status in [("sigterm", 0), ("sigkill", -signal.SIGKILL)]:
        process, url = server.process, target.url(rng)
        await target.faults[fault].inject(rng)
        assert (process.returncode, target.url(rng)) == (status, url)
        assert (await target.gauges()).rooms == 0
    assert target.violations() == []

    os.kill(server.pid, signal.SIGKILL)
    await until(lambda: server.process.poll() is not None)
    assert await target.gauges() is not None
    assert target.violations() == [("server", "the server ended by itself, with status -9")]


def test_each_fault_and_a_crash(monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)  # Conda's Python is built without it.

    async def scenario():
        target = ServerTarget(1, 1, ["--workers", "1"])
        try:
            await target.start()
            await go_through_each_fault(target)
        finally:
            await target.stop()

    asyncio.run(scenario())
