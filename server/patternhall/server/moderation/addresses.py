"""Where players are connected from just now, on any node. None of it is stored."""

from collections import defaultdict
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from patternhall.protocol.moderation import FoundPlayer
from patternhall.server.admin.dispatch import AdminDispatch, Query
from patternhall.server.cluster.admin_fanout import AdminFanout, Rows
from patternhall.server.sessions.connections import Connections

MAX_ADDRESSES = 10
"""Of one player."""


class AddressesOf(Query, tag="addresses_of", frozen=True):
    """What one node asks the others."""

    players: list[str]


@dataclass(frozen=True)
class Addresses:
    connections: Connections
    fanout: AdminFanout

    def register(self, admin: AdminDispatch) -> None:
        admin.add({AddressesOf: self._here})

    async def add_to(self, found: list[FoundPlayer]) -> list[FoundPlayer]:
        question = AddressesOf([each.player.id for each in found])
        answers = await self.fanout.ask(msgspec.json.encode(question))
        addresses: defaultdict[object, set[str]] = defaultdict(set)
        for rows in answers.values() or [await self._here(question)]:
            for row in rows or ():
                addresses[row["player"]].add(str(row["address"]))
        return [
            replace(each, addresses=sorted(addresses[each.player.id])[:MAX_ADDRESSES])
            for each in found
        ]

    async def _here(self, question: AddressesOf) -> Rows:
        return [
            {"player": player_id, "address": address}
            for player_id in question.players
            for address in sorted({s.address for s in self.connections.of(player_id)})[
                :MAX_ADDRESSES
            ]
        ]
