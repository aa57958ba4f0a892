"""A Daily on someone's server. Only a first attempt is ranked, so that one is given up."""

from patternhall.tools.soak.openings.opening import Opening, create_request


class UnrankedDaily(Opening):
    async def open(self) -> None:
        (player,) = self.players
        room = (await self.side_requests.ask(player, create_request(self.plan)))["room"]
        await self.side_requests.ask(player, {"type": "resign", "room": room}, ("illegal",))
