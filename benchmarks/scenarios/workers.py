"""Other games while hard Pattern King games keep every AI worker busy."""

import os
from collections import Counter
from collections.abc import AsyncIterator

from msgspec import msgpack

from benchmarks.rig import machine
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure
from benchmarks.rig.server import running_server
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.games.kit import LoadPlayers
from patternhall.tools.games.pattern_king.load_players import KING
from patternhall.tools.load.client import Client, Message
from patternhall.tools.load.generator import InvalidRun, Load

WORKERS = 2
ARROW_GAMES = 50
KING_GAMES = 200
SLOWEST = 1.5


async def run(rooms: int = 1000, rate: float = 1000, seconds: float = 15) -> AsyncIterator[Figure]:
    arrow_turns: Counter[bool] = Counter()
    """By whether the clock ran out."""

    def watched(_: Client, __: Message, data: bytes) -> None:
        update = msgpack.decode(data)
        for event in update["events"] if update["game"] == SHOW.game else ():
            if event["type"] in ("answered", "passed", "called_end"):
                arrow_turns[event.get("timeout", False)] += 1

    async def let_the_ai_play(players: LoadPlayers, games: int) -> None:
        for _ in range(games):
            await watcher.ask("create", game=players.game, mode=players.mode, seats=["ai:hard"] * 2)

    with Load() as load, running_server("--workers", str(WORKERS)) as server:
        worker_pids = server.worker_pids()
        # Without spare cores they share the server's, so the generator's clock stays true.
        for pid in worker_pids:
            os.sched_setaffinity(pid, machine.CORES[1:-1] or [machine.SERVER_CORE])
        await load.seat(patternhall_drivers(load, [server.url], rooms))
        watcher = Client(load, watched)
        await watcher.connect(server.url)
        await load.each([SHOW], lambda players: let_the_ai_play(players, ARROW_GAMES))
        await load.pace(rate, 1)
        calm = await measure(load, [server.pid], load.pace(rate, seconds))

        await load.each([KING], lambda players: let_the_ai_play(players, KING_GAMES))
        await load.pace(rate, 2)
        arrow_turns.clear()
        before, thought = server.metrics(), sum(map(machine.cpu_seconds, worker_pids))
        busy = await measure(load, [server.pid], load.pace(rate, seconds))
        after, thought = server.metrics(), sum(map(machine.cpu_seconds, worker_pids)) - thought

    queued = min(metrics["patternhall_ai_queue_depth"] for metrics in (before, after))
    if queued < WORKERS:
        raise InvalidRun("the workers were not saturated")
    yield Figure("jobs waiting for a worker, at least", queued)
    yield Figure("workers busy, together", thought / busy.seconds * 100, "%")
    yield Figure("other processes busy", max(0, busy.other_seconds - thought) / seconds * 100, "%")
    for percent in (50, 99):
        calm_ms, busy_ms = calm.latency_ms(percent), busy.latency_ms(percent)
        yield Figure(f"move to opponent, p{percent}, workers calm", calm_ms, "ms")
        yield Figure(f"move to opponent, p{percent}, workers saturated", busy_ms, "ms")
        yield Figure(f"p{percent} with saturated workers", busy_ms / calm_ms, "×", at_most=SLOWEST)
    yield Figure("arrow-game AI turns meanwhile", arrow_turns.total())
    yield Figure("arrow-game AI turns that missed their clock", arrow_turns[True], at_most=0)
    fallbacks = after["patternhall_ai_fallbacks_total"] - before["patternhall_ai_fallbacks_total"]
    yield Figure("moves played because no worker answered", fallbacks, at_most=0)
