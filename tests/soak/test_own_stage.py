"""Each fault really happens to the soak's own server, and a server that dies is reported."""

import asyncio
import os
import signal
from pathlib import Path
from random import Random

from patternhall.tools.soak.targets.server import OwnStage


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def is_stopped(pid):
    return "(stopped)" in Path(f"/proc/{pid}/status").read_text()


async def go_through_each_fault(stage):
    server, rng = stage._server, Random(0)
    (worker,) = server.worker_pids()
    freezing = asyncio.create_task(stage.faults["freeze-worker"].inflict(rng))
    await until(lambda: is_stopped(worker))
    freezing.cancel()
    await until(lambda: not is_stopped(worker))

    await stage.faults["kill-worker"].inflict(rng)
    await until(lambda: worker not in server.worker_pids())

    for fault, status in [("sigterm", 0), ("sigkill", -signal.SIGKILL)]:
        process, url = server.process, stage.url(rng)
        await stage.faults[fault].inflict(rng)
        assert (process.returncode, stage.url(rng)) == (status, url)
        assert (await stage.gauges()).rooms == 0
    assert stage.violations() == []

    os.kill(server.pid, signal.SIGKILL)
    await until(lambda: server.process.poll() is not None)
    assert await stage.gauges() is not None
    assert stage.violations() == [("server", "the server ended by itself, with status -9")]


def test_each_fault_and_a_crash():
    async def scenario():
        stage = OwnStage(1, ["--workers", "1"])
        try:
            await stage.start()
            await go_through_each_fault(stage)
        finally:
            await stage.stop()

    asyncio.run(scenario())
