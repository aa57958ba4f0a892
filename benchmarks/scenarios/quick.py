"""Patternhall alone, for tuning: at saturation or at --rate, here or on --url, with --profile."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack

from benchmarks.rig import profilers
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure
from benchmarks.rig.server import FAST_CLOCKS, audit, running_server
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.games.pattern_king.load_players import KING
from patternhall.tools.load.generator import InvalidRun, Load

PROFILERS = {"cprofile": profilers.counting_calls, "py-spy": profilers.sampling}
GAMES = {players.game: players for players in (SHOW, KING)}


async def run(
    rooms: int = 1000,
    seconds: float = 4,
    rate: float | None = None,
    game: str = SHOW.game,
    profile: str | None = None,
    url: Sequence[str] = (),
    pid: Sequence[int] = (),
) -> AsyncIterator[Figure]:
    if profile and url:
        raise InvalidRun("only the rig's own server can be profiled: leave out --url")
    async with AsyncExitStack() as stack:
        server, load = None, stack.enter_context(Load())
        if not url:
            with profilers.hooked():
                server = stack.enter_context(running_server(*(() if rate else FAST_CLOCKS)))
            url, pid = [server.url], [server.pid]
        await load.seat(patternhall_drivers(load, url, rooms, GAMES[game]))
        await (load.pace(rate, 1) if rate else load.saturate(1))
        async with AsyncExitStack() as profiling:
            if profile:
                await profiling.enter_async_context(PROFILERS[profile](load, pid[0]))
            stretch = load.pace(rate, seconds) if rate else load.saturate(seconds)
            reading = await measure(load, pid, stretch)
        await (audit(load, server) if server else load.rest())

    if profile == "cprofile":
        profilers.print_calls(reading.moves)
    elif profile:
        profilers.print_samples(reading.move_us)
    if pid:
        yield Figure("server CPU a move", reading.move_us, "µs")
        yield Figure("server busy", reading.server_percent, "%")
    yield Figure("moves a second", reading.rate)
    yield Figure("move to opponent, p50", reading.latency_ms(50), "ms")
    yield Figure("move to opponent, p99", reading.latency_ms(99), "ms")
    yield Figure("generator busy", reading.generator_percent, "%")
    yield Figure("other processes busy", reading.other_percent, "%")
    for name, count in reading.counts.most_common():
        yield Figure(f"{name}, in 100 moves", count / reading.moves * 100)
