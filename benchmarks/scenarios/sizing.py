"""Pattern King's cost a move, and what each level of AI takes of a worker."""

from collections.abc import AsyncIterator
from random import Random
from time import process_time
from typing import NamedTuple

from msgspec import msgpack

from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure
from benchmarks.rig.server import audit, running_server
from patternhall.ai.strategies import work_encoded
from patternhall.engine.catalogue import MODES
from patternhall.engine.levels import LADDER
from patternhall.engine.match import Match
from patternhall.engine.mode import AnyMode, Setup
from patternhall.protocol import jobs
from patternhall.server.rooms.ai_seats import DELAY_SHARE, THINK_MS, turn_task
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.games.pattern_king.load_players import KING
from patternhall.tools.load.generator import InvalidRun, Load


class Thinking(NamedTuple):
    decisions: int
    cpu_seconds: float
    game_seconds: float


async def run(rooms: int = 1000, seconds: float = 3) -> AsyncIterator[Figure]:
    with Load() as load, running_server() as server:
        await load.seat(patternhall_drivers(load, [server.url], rooms, KING))
        await load.saturate(min(1, seconds))
        reading = await measure(load, [server.pid], load.saturate(seconds))
        await audit(load, server)
    yield Figure("Pattern King: server CPU a move", reading.move_us, "µs")
    yield Figure("Pattern King: moves a second", reading.rate)

    rng = Random(1)
    for players in (SHOW, KING):
        for level in LADDER:
            games: list[Thinking] = []
            while sum(game.cpu_seconds for game in games) < seconds / 3:
                games.append(self_play(MODES[players.game, players.mode], level, rng))
            decisions, cpu_seconds, game_seconds = map(sum, zip(*games, strict=True))
            name = f"{players.game} {level}"
            yield Figure(f"{name}: decisions a second of a worker", decisions / cpu_seconds)
            # Against a person who is as quick as it is, the AI makes half of the decisions.
            yield Figure("    games at once for a core of workers", 2 * game_seconds / cpu_seconds)
            yield Figure("    seconds a move in such a game", game_seconds / decisions)


def self_play(mode: AnyMode, level: str, rng: Random) -> Thinking:
    """Play one game, each job done as a worker does it: from bytes to bytes, within its budget."""
    options = mode.options({}, False)
    match = Match.start(mode, mode.deal(rng, options), Setup(options, (level, level)))
    decisions, cpu_seconds = 0, 0.0
    while match.result is None:
        seat = next((seat for seat in range(2) if match.prompt(seat)), None)
        if seat is None:
            match, _ = match.fold({"type": "expire", "at_ms": match.deadline or 0})
            continue
        task = turn_task(match, seat, level, match.at_ms)
        job = msgpack.encode(jobs.Job(decisions, task, rng.getrandbits(48), THINK_MS))
        began = process_time()
        outcome = work_encoded(job)
        spent = process_time() - began
        decisions, cpu_seconds = decisions + 1, cpu_seconds + spent
        choice = jobs.decode_outcome(outcome).answer
        if not isinstance(choice, jobs.Choice):
            raise InvalidRun(f"the AI failed: {choice}")
        delay_ms = max(choice.delay_ms, spent * 1000)
        if task.clock_ms is not None:
            delay_ms = min(delay_ms, task.clock_ms * DELAY_SHARE)
        at_ms = match.at_ms + int(delay_ms)
        match, _ = match.fold(
            {"type": "act", "at_ms": at_ms, "seat": seat, "action": choice.action}
        )
    return Thinking(decisions, cpu_seconds, match.at_ms / 1000)
