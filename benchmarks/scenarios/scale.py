"""A move's cost with ten times the rooms, the lobby's viewers, or the stored games."""

from collections.abc import AsyncIterator, Iterator
from statistics import median

from benchmarks.rig.big_store import fill, played_games
from benchmarks.rig.drivers import patternhall_drivers
from benchmarks.rig.figures import Figure
from benchmarks.rig.meter import measure
from benchmarks.rig.server import audit, crash_and_restart, running_server, start
from patternhall.tools.harness.private_server import PrivateServer
from patternhall.tools.load.client import Client
from patternhall.tools.load.generator import InvalidRun, Load

SLOWEST = 1.3
RESTARTS = 3


async def run(
    rooms: int = 5000,
    viewers: int = 1000,
    stored: int = 30_000,
    rate: float = 1500,
    seconds: float = 5,
) -> AsyncIterator[Figure]:
    """Measure a move's cost at two sizes.

    The sizes are the larger ones. The rate is fixed, as a lobby's cost goes by time.
    """

    async def move_us(load: Load, server: PrivateServer) -> float:
        await load.pace(rate, min(1, seconds))
        return (await measure(load, [server.pid], load.pace(rate, seconds))).move_us

    costs = []
    with Load() as load, running_server() as server:
        for count in (rooms // 10, rooms):
            await load.seat(patternhall_drivers(load, [server.url], count - len(load.drivers)))
            costs.append(await move_us(load, server))
        await audit(load, server)
    for figure in tenfold("CPU a move", "µs", rooms, "rooms", costs):
        yield figure

    costs, clients = [], list[Client]()
    with Load() as load, running_server() as server:

        async def browse(client: Client) -> None:
            await client.connect(server.url)
            await client.ask("lobby")

        await load.seat(patternhall_drivers(load, [server.url], rooms // 5, public=True))
        for count in (viewers // 10, viewers):
            newcomers = [Client(load) for _ in range(count - len(clients))]
            clients += newcomers
            await load.each(newcomers, browse)
            costs.append(await move_us(load, server))
        if not any(client.lobby_pushes for client in clients):
            raise InvalidRun("the lobby never changed: run for longer")
        await audit(load, server)
    for figure in tenfold("CPU a move", "µs", viewers, "lobby viewers", costs):
        yield figure

    costs, start_ups = [], []
    async with played_games() as stock:
        for count in (stored // 10, stored):
            with Load() as load, running_server() as server:
                fill(server, stock, finished=count)
                game_kib = sum(file.stat().st_size for file in server.data.iterdir()) / count / 1024
                runs = [await crash_and_restart(server) for _ in range(RESTARTS)]
                start_ups.append(median(run.ready for run in runs))
                server.kill()
                start(server)
                await load.seat(patternhall_drivers(load, [server.url], rooms // 10))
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
