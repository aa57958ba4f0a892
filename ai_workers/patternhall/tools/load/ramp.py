"""Raising the number of players in steps, until a step does not hold."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import platformdirs
import psutil
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.harness.private_server import PrivateServer, ServerFailed
from patternhall.tools.load.crew import Crew, Entrance
from patternhall.tools.load.steps import Limit, Step, sizes, step_of

LEAST_PATIENCE_SECONDS = 1


class Plan(NamedTuple):
    url: str | None
    """Of somebody's server. Without it, the test starts a private one."""
    max_players: int
    step_seconds: float
    p99_ms: float
    processes: int
    as_proxy: bool = False


@dataclass
class Findings:
    plan: Plan
    steps: list[Step] = field(default_factory=list)
    limited_by: Limit | None = None
    """None until the run has finished."""
    guests_left: int = 0
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def players(self) -> int:
        """The most players that held."""
        held = [step.players for step in self.steps if not step.limit(self.plan.p99_ms)]
        return max(held, default=0)


def ramp(findings: Findings, measured: Callable[[Step], None]) -> None:
    """Run the test into `findings`, which stay true if it is interrupted. Raises CannotRun."""
    plan = findings.plan
    # Long enough that a move which has still not landed is over the limit.
    patience = max(LEAST_PATIENCE_SECONDS, 2 * plan.p99_ms / 1000)
    with _server(plan) as (url, process):
        crew = Crew(Entrance(url, process is None, plan.as_proxy), plan.processes)
        try:
            with crew:
                for players in sizes(plan.max_players):
                    crew.grow(players)
                    busy = _busy_meter(process)
                    samples = crew.sample(plan.step_seconds, patience)
                    findings.steps.append(step := step_of(players, samples, busy()))
                    measured(step)
                    if limit := step.limit(plan.p99_ms):
                        break
                findings.limited_by = limit or "max-players"
        finally:
            findings.guests_left = crew.undeleted


@contextmanager
def _server(plan: Plan) -> Iterator[tuple[str, psutil.Process | None]]:
    if plan.url:
        try:
            connect(plan.url, proxy=None).close()
        except (OSError, WebSocketException) as problem:
            raise CannotRun(f"cannot play at {plan.url}: {problem}") from None
        yield plan.url, None
        return
    # Not the system's temporary folder, which may be in memory, where a sync is free.
    try:
        cache = platformdirs.user_cache_path("patternhall", ensure_exists=True)
        scratch = TemporaryDirectory(prefix="load-", dir=cache)
    except OSError as problem:
        raise CannotRun(f"cannot make the server's folder: {problem}") from None
    flags = ["--unlimited", "--connections", str(plan.max_players + 100)]
    try:
        with scratch as folder, PrivateServer(Path(folder), flags) as server:
            yield server.url, psutil.Process(server.pid)
    except ServerFailed as problem:
        raise CannotRun(str(problem)) from None


def _busy_meter(process: psutil.Process | None) -> Callable[[], float | None]:
    """Start measuring the share of a core that a process uses, if there is one."""

    def cpu_seconds() -> float | None:
        with suppress(psutil.Error):
            return None if process is None else sum(process.cpu_times()[:2])
        return None

    began, before = perf_counter(), cpu_seconds()

    def percent() -> float | None:
        if before is None or (after := cpu_seconds()) is None:
            return None
        return round((after - before) / (perf_counter() - began) * 100, 1)

    return percent
