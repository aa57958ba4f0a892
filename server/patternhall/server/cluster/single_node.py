"""What stands in for `ClusterNode` on a server that has its store to itself."""

from contextlib import suppress

from patternhall.protocol.errors import Refusal
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.peers import NoPeers, Peers
from patternhall.server.rooms.local_router import LocalRouter
from patternhall.server.rooms.registry import Registry
from patternhall.server.rooms.room import RoomServices
from patternhall.server.store import places, rooms
from patternhall.server.store.interface import write


class SingleNode:
    def __init__(self, services: RoomServices, registry: Registry) -> None:
        self._context = services.context
        self.peers: Peers = NoPeers(self._context.rng.randbytes(6).hex())
        self.router = LocalRouter(services, registry)
        self.cut_off: Signal[()] = Signal()

    async def start(self) -> None:
        store = self._context.store
        with suppress(Refusal):  # They are never paired, so a full disk need not stop the start.
            await write(store, places.forget_all)
        self.router.wake_all(await store.read(rooms.awake))

    def drain_changed(self) -> None:
        pass

    def stop_work(self) -> None:
        self.router.stop()

    async def leave(self) -> None:
        pass

    def close(self) -> None:
        pass

    def not_ready(self) -> str | None:
        return "loading rooms" if self.router.recovering else None
