"""Opens the soak's connections, counts them and their refusals, and can cut them all at once."""

import asyncio
from collections.abc import Callable
from random import Random

from patternhall.tools.soak.connection import Dropped, RawConnection
from patternhall.tools.soak.findings import Findings
from patternhall.tools.soak.targets.target import Target
from patternhall.tools.soak.transcript import Transcript

CUT_OFF = "cut-off"
CUT_OFF_SECONDS = (0.5, 4.0)


class Dialer:
    def __init__(self, target: Target, findings: Findings) -> None:
        self.target, self._findings = target, findings
        self._aborts: set[Callable[[], None]] = set()
        self.down = False
        """While it is set, nobody gets through."""

    async def open(self, transcript: Transcript, rng: Random) -> RawConnection:
        """Connects to the target. Raises Dropped."""
        if self.down:
            raise Dropped("everyone is cut off")
        connection = await RawConnection.open(self.target.url(rng), transcript, self.refused)
        self.track(connection.cut, connection.closed())
        if (game := transcript.game) is not None:
            connection.on_welcome = lambda player_id: self.target.assign(player_id, game)
        return connection

    def track(self, abort: Callable[[], None], closed: "asyncio.Future[None]") -> None:
        """Counts a socket until it has closed."""
        self._aborts.add(abort)
        closed.add_done_callback(lambda _: self._aborts.discard(abort))
        findings = self._findings
        findings.peak_connections = max(findings.peak_connections, len(self._aborts))
        if self.down:
            abort()

    def refused(self, limit: str) -> None:
        self._findings.refusals[limit] += 1

    async def cut_off(self, rng: Random) -> None:
        """Cuts every socket, as when a club's network fails, and lets nobody back for a while."""
        self.down = True
        try:
            for abort in list(self._aborts):
                abort()
            await asyncio.sleep(rng.uniform(*CUT_OFF_SECONDS))
        finally:
            self.down = False
