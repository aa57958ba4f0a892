"""A quick match: two new players must both be told of one room, and be rated by its result."""

import asyncio
import time
from dataclasses import dataclass, field

from patternhall.tools.soak.connection import Identity
from patternhall.tools.soak.openings.opening import Opening
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Halt

LOOK_S = 4
"""How often to look whether a wait has been disturbed."""
ECHO_S = 10
"""For so long after an outage, the queue may still hold someone from before it."""


@dataclass
class QuickMatch(Opening):
    """Opens a game through the queue.

    The players are new, so that they have equal ratings and no aborts to be delayed for.
    """

    _guests: list[Identity] = field(default_factory=list)

    async def open(self) -> str:
        # One pair at a time, or players of different games would meet.
        async with self.context.queue:
            while not (room := await self._match()):
                self.side_requests.hang_up()
                await self.clean_up()
        return room

    async def close(self, last: Message) -> None:
        result = last["result"]
        if result["reason"] != "finished" or not result["winners"] or not last.get("rated"):
            return
        ratings = {}
        for player in self.players:
            profile = await self.side_requests.ask(player, {"type": "profile"})
            ratings[player.id] = [(r["games"], r["rating"]) for r in profile["ratings"]]
        winner = result["winners"][0]
        won, lost = (ratings[last["seats"][seat]["id"]] for seat in (winner, 1 - winner))
        if [games for games, _ in won + lost] != [1, 1] or won <= lost:
            detail = f"the winner's games and rating are {won}, and the loser's {lost}"
            raise Halt("quick-match", f"after their first rated game, {detail}")

    async def clean_up(self) -> None:
        guests, self._guests = self._guests, []
        await self.context.guests.delete(guests)

    async def _match(self) -> str | None:
        """Queues the players until they are matched.

        Gives None if an outage came between, since a place in the queue ends with its socket.
        """
        began, drops = time.monotonic(), self.side_requests.drops
        self.players[:] = self._guests = [self.context.guests.new() for _ in range(2)]

        def disturbed() -> bool:
            outage = self.context.lag.had_outage(began - ECHO_S, time.monotonic())
            return outage or self.side_requests.drops > drops

        for player in self.players:
            await self.side_requests.ask(
                player, {"type": "queue", "game": self.plan.mode.facts.game}
            )
        updates: list[Message] = []
        while len(updates) < len(self.players):
            try:
                async with asyncio.timeout(LOOK_S):
                    updates.append(await self._matched(self.players[len(updates)]))
            except TimeoutError:
                if disturbed():
                    return None
        rooms = {update["room"] for update in updates}
        if len(rooms) == 1:
            # In the order of the seats, so that a game that is run again has the same.
            self.players.sort(key=lambda player: player.id != updates[0]["seats"][0]["id"])
            return str(rooms.pop())
        if disturbed():
            return None
        raise Halt("quick-match", f"the only two in the queue got the rooms {sorted(rooms)}")

    async def _matched(self, player: Identity) -> Message:
        return await self.side_requests.hear(
            player,
            "both players in the queue to be told of their match",
            lambda message: message["type"] == "update",
            {"type": "ping"},
        )
