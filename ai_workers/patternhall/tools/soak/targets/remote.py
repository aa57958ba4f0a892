"""Somebody's running server. A soak only plays on it: it has no faults to inject and no gauges."""

import asyncio
from collections.abc import Mapping
from random import Random

from patternhall.tools.games.catalogue import KITS
from patternhall.tools.harness.cannot_run import CannotRun
from patternhall.tools.harness.socket_url import socket_url
from patternhall.tools.soak.connection import Dropped, Identity, RawConnection
from patternhall.tools.soak.targets.target import Fault
from patternhall.tools.soak.transcript import Transcript
from patternhall.tools.soak.violation import Halt, Violation

PROBE_SECONDS = 60


class RemoteTarget:
    def __init__(self, url: str) -> None:
        """Takes the socket's address or the web page's. Raises CannotRun."""
        self._url = socket_url(url)
        self.faults: Mapping[str, Fault] = {}

    async def start(self) -> float:
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                connection = await RawConnection.open(self._url, Transcript("probe"))
                try:
                    return await _time_scale(connection)
                finally:
                    connection.abort()
        except (Dropped, Halt, TimeoutError) as problem:
            reason = str(problem) or f"no game began within {PROBE_SECONDS} s"
            raise CannotRun(f"cannot play at {self._url}: {reason}") from None

    async def stop(self) -> None:
        pass

    def url(self, rng: Random) -> str:
        return self._url

    def assign(self, player_id: str, game: int) -> None:
        pass

    async def gauges(self) -> None:
        return None

    def violations(self) -> list[Violation]:
        return []


async def _time_scale(connection: RawConnection) -> float:
    """Measures the server's time scale.

    The probed mode tells its time left twice: in game time in its view, and in real time.
    """
    game, probe = next((game, kit.clock_probe) for game, kit in KITS.items() if kit.clock_probe)
    await connection.hello(Identity())
    await connection.ask({"type": "create", "game": game, "mode": probe.mode})
    while not (update := await connection.receive()).get("prompt"):
        pass
    await connection.ask({"type": "delete_player", "games": True})
    return float(f"{probe.game_ms_left(update['view']) / max(1, update['clock_ms']):.4g}")
