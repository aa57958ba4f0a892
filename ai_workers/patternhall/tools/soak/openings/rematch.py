"""A rematch of a game that is resigned at once: one new room for all, with a new deal."""

from dataclasses import dataclass

from patternhall.tools.soak.openings.opening import Opening, create_request
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Halt


@dataclass
class Rematch(Opening):
    _old_deal: str = ""

    async def open(self) -> str:
        errands, creator = self.errands, self.players[0]
        old = (await errands.ask(creator, create_request(self.plan)))["room"]
        for player in self.players[1:]:
            await errands.ask(player, {"type": "join", "room": old})
        await errands.update(creator, old, "playing", "over")
        for player in self.players:
            await errands.ask(player, {"type": "resign", "room": old}, ("illegal",))
        self._old_deal = (await errands.update(creator, old, "over"))["deal_hash"]
        request = {"type": "rematch", "room": old}
        rooms = {(await errands.ask(player, request))["room"] for player in self.players}
        if len(rooms) > 1 or old in rooms:
            raise Halt("rematch", f"the players of room {old} were sent to {sorted(rooms)}")
        return str(rooms.pop())

    async def close(self, last: Message) -> None:
        if last["deal_hash"] == self._old_deal or last.get("rated"):
            raise Halt("rematch", "it is rated, or has the old game's deal")
