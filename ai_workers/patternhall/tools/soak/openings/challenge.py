"""A challenge: its player must hear of it, and nobody else may take the seat."""

import secrets

from patternhall.tools.soak.openings.opening import Opening
from patternhall.tools.soak.violation import Halt


class Challenge(Opening):
    async def open(self) -> str:
        side_requests, (challenger, challenged) = self.side_requests, self.players
        await side_requests.ask(challenged, {"type": "allow_challenges", "allow": True})
        request = {
            "type": "challenge",
            "player": challenged.id,
            "game": self.plan.mode.facts.game,
            "options": self.plan.options,
            "key": secrets.token_hex(8),
        }
        room: str = (await side_requests.ask(challenger, request))["room"]
        told = await side_requests.hear(
            challenged,
            f"the challenged player to be told of room {room}",
            lambda message: message["type"] == "challenged" and message["room"] == room,
            {"type": "ping"},
        )
        if told["player"]["id"] != challenger.id:
            raise Halt("challenge", f"it is said to come from {told['player']['id']}")
        join = {"type": "join", "room": room}
        reply = await side_requests.ask(self.bystanders[0], join, ("room_full", "forbidden"))
        if reply["type"] == "ok":
            raise Halt("challenge", "a third player was given the reserved seat")
        return room
