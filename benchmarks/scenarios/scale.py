"""A move's cost with ten times the rooms, the lobby's viewers, or the stored games."""

from collections.abc import AsyncIterator, Iterator
from statistics import median

from benchmarks.rig.figures import Figure
from benchmarks.rig.guests import Guest
from benchmarks.rig.hall import audit, crash_and_restart, hall, start
from benchmarks.rig.load import Load, Spoiled
from benchmarks.rig.meter import measure
from benchmarks.rig.stock import fill, played_games
from benchmarks.rig.tables import hall_tables
from patternhall.tools.harness.private_server import PrivateServer

SLOWEST = 1.3
RESTARTS = 3


async def run(
    rooms: int = 5000,
    viewers: int = 1000,
    stored: int = 30_000,
    rate: float = 1500,
    seconds: float = 5,
) -> AsyncIterator[Figure]:
    """The sizes are the larger ones. The rate is fixed, as a lobby's cost goes by time."""

    async def move_us(load: Load, server: PrivateServer) -> float:
        await load.pace(rate, min(1, seconds))
        return (await measure(load, [server.pid], load.pace(rate, seconds))).move_us

    costs = []
    with Load() as load, hall() as server:
        for count in (rooms // 10, rooms):
            await load.seat(hall_tables(load, [server.url], count - len(load.tables)))
            costs.append(await move_us(load, server))
        await audit(load, server)
    for figure in tenfold("CPU a move", "µs", rooms, "rooms", costs):
        yield figure

    costs, guests = [], list[Guest]()
    with Load() as load, hall() as server:

        async def browse(guest: Guest) -> None:
            await guest.arrive(server.url)
            await guest.ask("lobby")

        await load.seat(hall_tables(load, [server.url], rooms // 5, public=True))
        for count in (viewers // 10, viewers):
            newcomers = [Guest(load) for _ in range(count - len(guests))]
            guests += newcomers
            await load.each(newcomers, browse)
            costs.append(await move_us(load, server))
        if not any(guest.lobby_pushes for guest in guests):
            raise Spoiled("the lobby never changed: run for longer")
        await audit(load, server)
    for figure in tenfold("CPU a move", "µs", viewers, "lobby viewers", costs):
        yield figure

    costs, start_ups = [], []
    async with played_games() as stock:
        for count in (stored // 10, stored):
            with Load() as load, hall() as server:
                fill(server, stock, finished=count)
                game_kib = sum(file.stat().st_size for file in server.data.iterdir()) / count / 1024
                runs = [await crash_and_restart(server) for _ in range(RESTARTS)]
                start_ups.append(median(run.ready for run in runs))
                server.kill()
                start(server)
                await load.seat(hall_tables(load, [server.url], rooms // 10))
                costs.append(await move_us(load, server))
                await audit(load, server)
    for figure in (
        *tenfold("CPU a move", "µs", stored, "stored games", costs),
        *tenfold("start-up", "s", stored, "stored games", start_ups),
        Figure("disk for a finished game", game_kib, "KiB"),
    ):
        yield figure


def tenfold(what: str, unit: str, size: int, things: str, values: list[float]) -> Iterator[Figure]:
    small, large = values
    yield Figure(f"{what} with {size // 10:,} {things}", small, unit)
    yield Figure(f"{what} with {size:,} {things}", large, unit)
    yield Figure(f"{what} with ten times the {things}", large / small, "×", at_most=SLOWEST)
