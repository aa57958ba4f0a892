"""A whole soak: lanes of games on a stage, with chaos and measurement beside them."""

import asyncio
import ctypes
import itertools
import os
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from patternhall.tools.soak import leaks
from patternhall.tools.soak.chaos import wreak
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.game import Cast, Game
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.line import Identity
from patternhall.tools.soak.plans import Settings, plan_game
from patternhall.tools.soak.targets.target import Stage
from patternhall.tools.soak.violation import CannotRun, Violation
from patternhall.tools.soak.world import World

SAMPLE_S = 0.5
RAMP_S = 1.0
"""Lanes start over this long, so that their games are not all in the same phase."""
_MALLOC_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)


async def soak(
    settings: Settings, stage: Stage, stop: asyncio.Event, show: Callable[[Findings], None]
) -> Findings:
    """Returns early, with what it has, once `stop` is set. Raises CannotRun if it never began."""
    findings = Findings()
    running = asyncio.create_task(_start_and_play(settings, stage, findings, show))
    stopping = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        findings.interrupted = running.cancel()
        await asyncio.wait([running])
        if not running.cancelled():
            running.result()
    finally:
        stopping.cancel()
        await stage.stop()
    findings.add_case(stage.violations())
    findings.seconds = time.monotonic() - findings.timeline.began
    return findings


async def _start_and_play(
    settings: Settings, stage: Stage, findings: Findings, show: Callable[[Findings], None]
) -> None:
    findings.time_scale = await stage.start()
    findings.before = await stage.gauges()
    try:
        await _play(World(settings, stage, findings.time_scale, findings, Lag()), show)
    except* CannotRun as problems:
        findings.add_case([Violation("server", str(problems.exceptions[0]))])
    else:
        if findings.before:
            most = leaks.allowed(findings.before, settings.concurrency)
            findings.after = await leaks.settle(stage, most, settings.patience_s / 3)
            findings.add_case(leaks.leaks(findings.after, most))


async def _play(world: World, show: Callable[[Findings], None]) -> None:
    settings, findings = world.settings, world.findings
    numbers = itertools.islice(itertools.count(settings.first), settings.games)
    lanes = min(settings.concurrency, settings.games or settings.concurrency)
    began = time.monotonic()

    def time_is_up() -> bool:
        return settings.seconds is not None and time.monotonic() - began > settings.seconds

    def ending() -> bool:
        games = settings.games
        return time_is_up() or bool(games and games - findings.games <= min(lanes, games // 2))

    async def lane(index: int) -> None:
        cast: Cast = defaultdict(Identity)
        await asyncio.sleep(RAMP_S * index / lanes)
        while not time_is_up() and (number := next(numbers, None)) is not None:
            played = await Game(world, plan_game(settings, number), cast).play()
            findings.add_game(played)
            if played.violations:
                # Its players may be left in a room, or lost, and must not taint the next game.
                cast.clear()

    async with asyncio.TaskGroup() as tasks:
        beside = [wreak(world, lanes, ending), world.lag.measure(world.stage), _sample(world, show)]
        chores = [tasks.create_task(chore) for chore in beside]
        await asyncio.wait([tasks.create_task(lane(index)) for index in range(lanes)])
        for chore in chores:
            chore.cancel()


async def _sample(world: World, show: Callable[[Findings], None]) -> None:
    findings = world.findings
    while True:
        gauges = await world.stage.gauges()
        _give_back_free_pages()
        now = findings.timeline.now()
        now.server_bytes = max(now.server_bytes, gauges.memory_bytes if gauges else 0)
        now.soak_bytes = max(now.soak_bytes, _own_bytes())
        findings.add_case(world.stage.violations())
        show(findings)
        if time.monotonic() - world.lag.heard_at > world.settings.patience_s:
            raise CannotRun(f"the server has not answered for {world.settings.patience_s:g} s")
        await asyncio.sleep(SAMPLE_S)


def _give_back_free_pages() -> None:
    """Games fragment glibc's heap, and it would keep the holes: about 18 KiB for each game."""
    if _MALLOC_TRIM:
        _MALLOC_TRIM(ctypes.c_size_t(0))


def _own_bytes() -> int:
    """Resident memory, or 0 where there is no /proc."""
    try:
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0
