"""Where players are connected from just now, on any node. None of it is stored."""

from collections import defaultdict
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from patternhall.protocol.errors import Refusal
from patternhall.protocol.moderation import FoundPlayer
from patternhall.server.admin.dispatch import AdminDispatch, Query
from patternhall.server.base.networks import span_of
from patternhall.server.cluster.admin_fanout import AdminFanout, Rows
from patternhall.server.moderation.untrusted_proxies import UntrustedProxies
from patternhall.server.sessions.connections import Connections

MAX_ADDRESSES = 10
"""Of one player."""


class AddressesOf(Query, tag="addresses_of", frozen=True):
    """What one node asks the others."""

    players: list[str]


class ProxiesIn(Query, tag="proxies_in", frozen=True):
    """What one node asks the others before it bans a network."""

    network: str


@dataclass(frozen=True)
class Addresses:
    connections: Connections
    fanout: AdminFanout
    proxies: UntrustedProxies

    def register(self, admin: AdminDispatch) -> None:
        admin.add({AddressesOf: self._here, ProxiesIn: self._proxies_here})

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

    async def refuse_proxy(self, network: str) -> None:
        """Raise Refusal if a ban of this network would shut out everyone behind a local proxy."""
        question = ProxiesIn(network)
        answers = await self.fanout.ask(msgspec.json.encode(question))
        for rows in answers.values() or [await self._proxies_here(question)]:
            if rows:
                raise Refusal(
                    "illegal",
                    f"{rows[0]['address']} is a proxy, so this would ban everyone behind it: "
                    "the host must add it to the setting `trusted_proxies`",
                )

    async def _proxies_here(self, question: ProxiesIn) -> Rows:
        span = span_of(question.network)
        return [{"address": address} for address in self.proxies.within(span)] if span else []

    async def _here(self, question: AddressesOf) -> Rows:
        return [
            {"player": player_id, "address": address}
            for player_id in question.players
            for address in sorted({s.address for s in self.connections.of(player_id)})[
                :MAX_ADDRESSES
            ]
        ]
