"""A public room: the lobby must tell of it while it waits, and drop it once it is over."""

import asyncio

from patternhall.tools.soak.openings.opening import Opening, create_request
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Halt

RETURN_S = 4


class Listed(Opening):
    async def open(self) -> str:
        viewer, creator = self.bystanders[0], self.players[0]
        follow = self._lobby() | {"status": "waiting"}
        await self.side_requests.ask(viewer, follow)
        create = create_request(self.plan, public=True)
        room: str = (await self.side_requests.ask(creator, create))["room"]

        def tells(page: Message) -> bool:
            crowded = "total" in page and page["total"] > len(page["rooms"])
            return crowded or _listing(page, room) is not None

        while True:
            drops = self.side_requests.drops
            try:
                async with asyncio.timeout(RETURN_S):
                    what = f"the lobby to list room {room}"
                    page = await self.side_requests.hear(viewer, what, tells, follow)
                break
            except TimeoutError:
                if self.side_requests.drops > drops:
                    self.side_requests.hang_up(viewer)
                # An outage may have cut its creator off, and then a room rightly leaves the list.
                await self.side_requests.ask(creator, {"type": "join", "room": room})
        if listing := _listing(page, room):
            ids = [seat and seat["id"] for seat in listing["seats"]]
            due = [{"me": creator.id, "open": None}.get(seat, seat) for seat in create["seats"]]
            if ids != due:
                raise Halt("lobby", f"room {room} is listed with the seats {ids}, not {due}")
        return room

    async def close(self, last: Message) -> None:
        await self.side_requests.hear(
            self.bystanders[0],
            f"the lobby to drop room {last['room']}, which is over",
            lambda page: "total" in page and _listing(page, last["room"]) is None,
            self._lobby(),
        )

    def _lobby(self) -> Message:
        return {
            "type": "lobby",
            "game": self.plan.mode.facts.game,
            "mode": self.plan.mode.facts.mode,
        }


def _listing(page: Message, room: str) -> Message | None:
    listings = page["rooms"] if "total" in page else ()
    return next((listing for listing in listings if listing["room"] == room), None)
