"""A rematch of a game that is resigned at once: one new room for all, with a new deal."""

import asyncio
from dataclasses import dataclass

from patternhall.tools.soak.openings.opening import Opening, create_request
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Halt


@dataclass
class Rematch(Opening):
    _old_deal: str = ""

    async def open(self) -> str:
        side_requests, creator = self.side_requests, self.players[0]
        old = (await side_requests.ask(creator, create_request(self.plan)))["room"]
        for player in self.players[1:]:
            await side_requests.ask(player, {"type": "join", "room": old})
        # It starts only while all its players are there, so each must follow it through an outage.
        async with asyncio.TaskGroup() as tasks:
            for player in self.players:
                tasks.create_task(side_requests.update(player, old, "playing", "over"))
        for player in self.players:
            await side_requests.ask(player, {"type": "resign", "room": old}, ("illegal",))
        self._old_deal = (await side_requests.update(creator, old, "over"))["deal_hash"]
        request = {"type": "rematch", "room": old}
        rooms = {(await side_requests.ask(player, request))["room"] for player in self.players}
        if len(rooms) > 1 or old in rooms:
            raise Halt("rematch", f"the players of room {old} were sent to {sorted(rooms)}")
        return str(rooms.pop())

    async def close(self, last: Message) -> None:
        if last["deal_hash"] == self._old_deal or last.get("rated"):
            raise Halt("rematch", "it is rated, or has the old game's deal")
