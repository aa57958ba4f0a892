"""A cluster of the soak's own, with PostgreSQL and Redis, and the faults to inject in it."""

import asyncio
import os
import signal
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPException
from math import ceil
from pathlib import Path
from random import Random

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.harness.private_server import ServerFailed
from patternhall.tools.harness.private_services import PrivatePostgres, PrivateRedis
from patternhall.tools.soak.targets.server import ServerTarget
from patternhall.tools.soak.targets.target import Fault, Gauges
from patternhall.tools.soak.violation import Violation

FREEZE_SECONDS = (1.0, 8.0)
"""From a hiccup, through a broken circuit, to well past the end of a lease."""
AWAY_SECONDS = (0.0, 6.0)
RECOVERY_SECONDS = 60
PLAY_AFTER = 0.25
"""Play goes on through most of these outages, so little of it is owed after them."""


class NodeTarget(ServerTarget):
    def signal(self, how: signal.Signals) -> None:
        os.kill(self._server.pid, how)

    def deaths_seen(self) -> float:
        """Reads how many leases it has ended early. One that does not answer has ended none."""
        with suppress(OSError, HTTPException):
            return self._server.metrics()["patternhall_node_deaths_total"]
        return 0

    def is_whole(self, nodes: int) -> bool:
        """Tells whether it is ready, sees exactly its fellows, and knows who owns its rooms."""
        wanted = {"ready": 1, "nodes": nodes, "nodes_reached": nodes - 1, "rooms_awaited": 0}
        with suppress(OSError, HTTPException):
            metrics = self._server.metrics()
            return all(metrics[f"patternhall_{name}"] == value for name, value in wanted.items())
        return False


class ClusterTarget:
    def __init__(self, time_scale: float, seed: int, nodes: int) -> None:
        self._time_scale, self._seed, self._count = time_scale, seed, nodes
        self._nodes: list[NodeTarget] = []
        self._services: dict[str, PrivatePostgres | PrivateRedis] = {}
        self._ending = ExitStack()
        self._violations: list[Violation] = []
        self._harming = False
        outage = partial(Fault, outage=True, play_after=PLAY_AFTER)
        self.faults = {
            "kill-worker": Fault(partial(self._on_a_node, "kill-worker")),
            "freeze-worker": Fault(partial(self._on_a_node, "freeze-worker")),
            "sigterm": outage(partial(self._on_a_node, "sigterm")),
            "sigkill": outage(self._kill_node),
            "freeze-node": outage(self._freeze_node),
        }
        for service in ("postgres", "redis"):
            self.faults[f"restart-{service}"] = outage(partial(self._restart, service))
            self.faults[f"freeze-{service}"] = outage(partial(self._freeze, service))

    async def start(self) -> float:
        await _uncancellable(self._start_services)
        urls = [service.url() for service in self._services.values()]
        flags = ["--database", urls[0], "--redis", urls[1]]
        self._nodes = [NodeTarget(self._time_scale, self._seed, flags) for _ in range(self._count)]
        for node in self._nodes:
            await node.start()
        await self._recovered()
        return self._time_scale

    async def stop(self) -> None:
        with self._ending:
            await asyncio.gather(*(node.stop() for node in self._nodes))

    def url(self, rng: Random) -> str:
        return rng.choice(self._nodes).url(rng)

    def assign(self, player_id: str, game: int) -> None:
        for node in self._nodes:
            node.assign(player_id, game)

    async def gauges(self) -> Gauges | None:
        """Reads the gauges of all nodes.

        Memory and descriptors are those of the average node: their allowance is for one.
        """
        if self._harming:
            return None
        each = [gauges for node in self._nodes if (gauges := await node.gauges())]
        if len(each) < self._count:
            return None
        total = Gauges(*map(sum, zip(*each, strict=True)))
        return total._replace(
            descriptors=ceil(total.descriptors / self._count),
            memory_bytes=total.memory_bytes // self._count,
        )

    def violations(self) -> list[Violation]:
        found, self._violations = self._violations, []
        return found + [violation for node in self._nodes for violation in node.violations()]

    def _start_services(self) -> None:
        enter = self._ending.enter_context
        folder = Path(enter(tempfile.TemporaryDirectory(prefix="patternhall-soak-")))
        self._services["postgres"] = enter(PrivatePostgres(folder))
        self._services["redis"] = enter(PrivateRedis(folder))

    async def _on_a_node(self, fault: str, rng: Random) -> None:
        await rng.choice(self._nodes).faults[fault].inject(rng)
        await self._recovered()

    async def _kill_node(self, rng: Random) -> None:
        victim = rng.choice(self._nodes)
        before = await self._deaths_seen(but=victim)
        await victim.faults["sigkill"].inject(rng)
        await self._recovered()
        if self._count > 1 and await self._deaths_seen() == before:
            self._violations.append(
                Violation("server", "a killed node's rooms waited out its lease")
            )

    async def _deaths_seen(self, but: NodeTarget | None = None) -> float:
        looks = (asyncio.to_thread(node.deaths_seen) for node in self._nodes if node is not but)
        return sum(await asyncio.gather(*looks))

    async def _freeze_node(self, rng: Random) -> None:
        node = rng.choice(self._nodes)
        stop, resume = (partial(node.signal, how) for how in (signal.SIGSTOP, signal.SIGCONT))
        await self._for_a_while(stop, resume, rng.uniform(*FREEZE_SECONDS))

    async def _freeze(self, name: str, rng: Random) -> None:
        daemon = self._services[name].daemon
        await self._for_a_while(daemon.freeze, daemon.thaw, rng.uniform(*FREEZE_SECONDS))

    async def _restart(self, name: str, rng: Random) -> None:
        service = self._services[name]
        await self._for_a_while(service.kill, service.start, rng.uniform(*AWAY_SECONDS))

    async def _for_a_while(
        self, harm: Callable[[], object], undo: Callable[[], object], seconds: float
    ) -> None:
        deaths, self._harming = await self._deaths_seen(), True
        try:
            await _uncancellable(harm)
            await asyncio.sleep(seconds)
        finally:
            await _uncancellable(undo)
            self._harming = False
        await self._recovered()
        if await self._deaths_seen() > deaths:
            self._violations.append(Violation("server", "a living node was taken for dead"))

    async def _recovered(self) -> None:
        """Waits until the cluster is whole again.

        A node may notice the harm only after its end, so all must look well twice running.
        """
        give_up_at, well = time.monotonic() + RECOVERY_SECONDS, 0
        while well < 2:
            if time.monotonic() > give_up_at:
                detail = f"the cluster was not whole again within {RECOVERY_SECONDS} s"
                return self._violations.append(Violation("server", detail))
            await asyncio.sleep(0.6)
            looks = (asyncio.to_thread(node.is_whole, self._count) for node in self._nodes)
            well = well + 1 if all(await asyncio.gather(*looks)) else 0
        return None


async def _uncancellable(change: Callable[[], object]) -> None:
    """Runs a change in a thread, to its end even if cancelled: it cannot be called back."""
    thread = asyncio.ensure_future(asyncio.to_thread(change))
    try:
        await asyncio.shield(thread)
    except asyncio.CancelledError:
        await asyncio.gather(thread, return_exceptions=True)
        raise
    except ServerFailed as problem:
        raise CannotRun(str(problem)) from None
