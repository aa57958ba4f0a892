"""Admin commands about the server, its nodes and its rooms."""

from dataclasses import dataclass
from typing import Protocol

import msgspec

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Tagged
from patternhall.server.admin.dispatch import AdminDispatch, Query, Text
from patternhall.server.cluster.admin_fanout import AdminFanout, Rows
from patternhall.server.context import Context
from patternhall.server.players.notices import Announced, Notices
from patternhall.server.rooms.registry import Registry


class Status(Query, tag="status", frozen=True):
    pass


class Nodes(Query, tag="nodes", frozen=True):
    pass


class Rooms(Query, tag="rooms", frozen=True):
    @property
    def per_node(self) -> bool:
        return True


class Announce(Tagged, tag="announce", frozen=True):
    text: Text


class Drain(Tagged, tag="drain", frozen=True):
    undo: bool = False


class Server(Protocol):
    def status(self) -> dict[str, object]: ...

    def drain(self, draining: bool) -> None: ...


@dataclass(frozen=True)
class ServerCommands:
    context: Context
    server: Server
    fanout: AdminFanout
    rooms: Registry
    notices: Notices

    def register(self, admin: AdminDispatch) -> None:
        admin.add(
            {
                Status: self.status,
                Nodes: self.list_nodes,
                Rooms: self.list_rooms,
                Announce: self.announce,
                Drain: self.drain,
            }
        )

    async def status(self, command: Status) -> Rows:
        return [self.server.status()]

    async def list_nodes(self, command: Nodes) -> Rows:
        answers = await self.fanout.ask(msgspec.json.encode(Status()))
        if not answers:
            raise Refusal("illegal", "this server is no node of a cluster: use `status`")
        unknown = dict.fromkeys(self.server.status()) | {"state": "unreachable"}
        return [{"node": node, **(rows[0] if rows else unknown)} for node, rows in answers.items()]

    async def list_rooms(self, command: Rooms) -> Rows:
        return [
            {
                "room": listing.room,
                "game": listing.game,
                "mode": listing.mode,
                "status": listing.status,
                "viewers": room.viewers.size,
                "seats": ", ".join(f"{s.name} ({s.id})" if s else "open" for s in listing.seats),
            }
            for room in self.rooms
            if room.loaded and (listing := room.publisher.listing(room.state))
        ]

    async def announce(self, command: Announce) -> Rows:
        self.notices.tell(Announced(command.text))
        return [{"announced": command.text}]

    async def drain(self, command: Drain) -> Rows:
        self.server.drain(not command.undo)
        return [self.server.status()]
