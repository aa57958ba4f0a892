"""A whole soak: lanes of games on a target, with chaos and measurement beside them."""

import asyncio
import ctypes
import itertools
import os
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.soak import leaks
from patternhall.tools.soak.chaos import inject_faults
from patternhall.tools.soak.context import Context
from patternhall.tools.soak.dialer import Dialer
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.game import Game, Identities
from patternhall.tools.soak.guests import Guests
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.plans import Settings, plan_game
from patternhall.tools.soak.targets.target import Target
from patternhall.tools.soak.violation import Violation

SAMPLE_S = 0.5
RAMP_S = 1.0
"""Lanes start over this long, so that their games are not all in the same phase."""
CLOSING_S = 15
"""After Ctrl-C, to resign and judge the games under way."""
CALM_S = 30
"""The longest stretch at the end of a `--duration` that has no outage."""
_MALLOC_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)


async def soak(
    settings: Settings, target: Target, stop: asyncio.Event, show: Callable[[Findings], None]
) -> Findings:
    """Plays and judges a run's games. Raises CannotRun if it never began.

    Once `stop` is set, it resigns the games under way and returns early.
    """
    findings = Findings(settings)
    dialer, closing = Dialer(target, findings), asyncio.Event()
    context = Context(settings, dialer, 1, findings, Lag(), Guests(dialer), closing=closing)
    running = asyncio.create_task(_start_and_play(context, show))
    stopping = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        findings.interrupted = not running.done()
        closing.set()
        await asyncio.wait([running], timeout=CLOSING_S)
        running.cancel()
        await asyncio.wait([running])
        if not running.cancelled():
            running.result()
    finally:
        stopping.cancel()
        if settings.visiting:
            await context.guests.delete_all()
            findings.guests_left = context.guests.left_behind
        await target.stop()
    findings.add_case(target.violations())
    findings.seconds = time.monotonic() - findings.timeline.began
    findings.ended = True
    return findings


async def _start_and_play(context: Context, show: Callable[[Findings], None]) -> None:
    settings, target, findings = context.settings, context.target, context.findings
    show(findings)
    findings.time_scale = await target.start()
    findings.before = await target.gauges()
    try:
        await _play(replace(context, time_scale=findings.time_scale, lag=Lag()), show)
    except* CannotRun as problems:
        findings.add_case([Violation("server", str(problems.exceptions[0]))])
    else:
        if findings.unfinished:
            findings.after = await target.gauges()
        elif findings.before and not findings.interrupted:
            most = leaks.allowed(findings.before, settings.concurrency)
            findings.after = await leaks.settle(target, most, settings.patience_s / 3)
            findings.add_case(leaks.leaks(findings.after, most))


async def _play(context: Context, show: Callable[[Findings], None]) -> None:
    settings, findings = context.settings, context.findings
    numbers = itertools.islice(itertools.count(settings.first), settings.games)
    lanes = min(settings.concurrency, settings.games or settings.concurrency)
    began = time.monotonic()

    if settings.seconds is not None:
        asyncio.get_running_loop().call_later(settings.seconds, context.closing.set)

    def ending() -> bool:
        games, seconds = settings.games, settings.seconds
        if seconds and began + seconds - time.monotonic() < min(seconds / 5, CALM_S):
            return True
        few_left = bool(games and games - findings.games <= min(lanes, games // 2))
        return few_left or context.closing.is_set()

    async def lane(index: int) -> None:
        identities: Identities = defaultdict(context.guests.new)
        await asyncio.sleep(RAMP_S * index / lanes)
        while not context.closing.is_set() and (number := next(numbers, None)) is not None:
            played = await Game(context, plan_game(settings, number), identities).play()
            findings.add_game(played)
            if played.violations:
                # Its players may be left in a room, or lost, and must not taint the next game.
                await context.guests.delete(identities.values())
                identities.clear()

    async with asyncio.TaskGroup() as tasks:
        beside = [
            inject_faults(context, lanes, ending),
            context.lag.measure(context.dialer, context.guests.new()),
            _sample(context, show),
        ]
        background = [tasks.create_task(job) for job in beside]
        await asyncio.wait([tasks.create_task(lane(index)) for index in range(lanes)])
        for job in background:
            job.cancel()


async def _sample(context: Context, show: Callable[[Findings], None]) -> None:
    findings = context.findings
    while True:
        gauges = await context.target.gauges()
        _give_back_free_pages()
        now = findings.timeline.now()
        now.server_bytes = max(now.server_bytes, gauges.memory_bytes if gauges else 0)
        now.soak_bytes = max(now.soak_bytes, _own_bytes())
        findings.add_case(context.target.violations())
        findings.seconds = time.monotonic() - findings.timeline.began
        show(findings)
        if time.monotonic() - context.lag.heard_at > context.settings.patience_s:
            raise CannotRun(f"the server has not answered for {context.settings.patience_s:g} s")
        await asyncio.sleep(SAMPLE_S)


def _give_back_free_pages() -> None:
    """Returns free memory to the system.

    Games fragment glibc's heap, and it would keep the holes: about 18 KiB for each game.
    """
    if _MALLOC_TRIM:
        _MALLOC_TRIM(ctypes.c_size_t(0))


def _own_bytes() -> int:
    """Reads this process's resident memory, or gives 0 where there is no /proc."""
    try:
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0
