"""The two players of a show, on the Colyseus that does Patternhall's job."""

import asyncio
from functools import partial

from msgspec import Struct, msgpack

from benchmarks.peers.drivers import Colyseus, Send
from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.load.generator import InvalidRun, Load

ACT, UPDATE, STALE = b"\x0d\xa3act", b"\x0d\xa6update", b"\x0d\xa5error\xa5stale"


class _View(Struct, gc=False):
    turn: int | None


class _Update(Struct, gc=False):
    seq: int
    view: _View
    actions: list[str] | None


_decode = msgpack.Decoder(_Update).decode


class ColyseusShowDriver:
    """The `Driver` of one room. It plays as Patternhall's does."""

    def __init__(self, load: Load, port: int) -> None:
        self._load, self._port = load, port
        self._sends: list[Send] = []
        self._turn: tuple[int, int, list[str], bytes] | None = None
        """The seat with a prompt, the prompt's number and actions, and the update."""
        self._offered = False
        self._awaited: tuple[int, int] | None = None
        """The opponent of a move under way, and the `seq` that it was made at."""
        self._seq = 0

    async def open(self) -> None:
        matchmaking = Colyseus(0, "show")
        for seat in range(2):
            self._joined = asyncio.Event()
            url = f"ws://127.0.0.1:{self._port}{await matchmaking.path(self._port, seat)}"
            self._sends.append(await self._load.connect(url, partial(self._receive, seat)))
            await self._joined.wait()
            self._sends[seat](bytes([Colyseus.JOINED]))

    def move(self) -> bool:
        turn, self._turn, self._offered = self._turn, None, False
        if turn is None:
            return False
        seat, seq, actions, update = turn
        action = SHOW.choose(update, actions, self._load.rng)
        self._awaited = 1 - seat, seq
        self._sends[seat](ACT + msgpack.encode({"prompt": seq, "action": action}))
        return True

    def _receive(self, seat: int, message: bytes) -> None:
        if message.startswith(UPDATE):
            self._updated(seat, message[len(UPDATE) :])
        elif message == STALE:
            self._load.counts["stale"] += 1
        elif message[0] == Colyseus.JOINED:
            self._joined.set()
        else:
            raise InvalidRun(f"Colyseus said {message[:80]!r}")

    def _updated(self, seat: int, data: bytes) -> None:
        update = _decode(data)
        if update.seq > self._seq:
            self._seq, self._turn = update.seq, None
        if update.actions and (update.seq, update.view.turn) == (self._seq, seat):
            self._turn = seat, update.seq, update.actions, data
        if self._awaited and seat == self._awaited[0] and update.seq > self._awaited[1]:
            self._awaited = None
            self._load.landed(self)
        if self._turn and not self._awaited and not self._offered:
            self._offered = True
            self._load.offer(self)
