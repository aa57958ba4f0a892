"""One address that takes all that the limits allow, from a server on this machine.

It is a process of its own, so that its work does not delay the one that measures. It says `ready`
when it is under way, and when its input ends, how many requests were served and refused.
"""

import asyncio
import json
import os
import sys
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import Random

from websockets.exceptions import ConnectionClosed

from benchmarks.rig.guest import KING, Guest, Reply
from patternhall.server.base.ids import new_code

ADDRESS = "127.0.0.2"
GUESTS = 240
RESTARTS = 1000
PAUSE_SECONDS = 0.011
"""Between a connection's requests: just inside `messages_per_second`."""

counts: Counter[str] = Counter()


class Greedy(Guest):
    async def ask(self, kind: str, **fields: object) -> Reply:
        """Send a request, and after a limit wait as told and ask again."""
        while True:
            reply = await super().ask(kind, **fields)
            counts["refused" if "limit" in reply else "served"] += 1
            await asyncio.sleep(max(PAUSE_SECONDS, reply.get("retry_ms", 0) / 1000))
            if "retry_ms" not in reply:
                return reply


Loop = Callable[[Greedy], Awaitable[object]]
"""One round of what a guest does for ever."""


async def reads(guests: list[Greedy]) -> Loop:
    """Keep reading the last pages, review and record of a game with a thousand restarts."""
    room = await guests[0].draft()
    for _ in range(RESTARTS):
        await guests[0].act(room, "restart")
    await guests[0].act(room, "finish")

    async def loop(guest: Greedy) -> None:
        await guest.ask("replay", room=room, start=RESTARTS - 100)
        await guest.ask("review", room=room)
        counts["served" if await guest.get(f"/records/{room}") == 200 else "refused"] += 1

    return loop


async def workers(guests: list[Greedy]) -> Loop:
    """Load the workers with hints and with duels of the best AI, half of them watched."""
    for guest in guests[:5]:
        for number in range(20):
            made = await guest.ask("create", game=KING, mode="duel", seats=["ai:hard"] * 2)
            if number % 2:
                await guest.ask("leave", room=made["room"])
    rooms = dict(zip(guests, await asyncio.gather(*(g.draft(0) for g in guests)), strict=True))
    return lambda guest: guest.ask("hint", room=rooms[guest])


async def rooms(guests: list[Greedy]) -> Loop:
    """Keep opening and closing public rooms, under the eyes of the lobby."""

    async def loop(guest: Greedy) -> None:
        made = await guest.ask("create", game=KING, mode="duel", public=True)
        await guest.ask("lobby")
        await guest.ask("resign", room=made["room"])

    return loop


async def codes(guests: list[Greedy]) -> Loop:
    rng = Random(1)
    return lambda guest: guest.ask("watch", room=new_code(rng))


async def moves(guests: list[Greedy]) -> Loop:
    """Keep restarting games, since restarts are the largest moves to store."""

    async def loop(guest: Greedy) -> None:
        room = await guest.draft()
        for _ in range(RESTARTS):
            await guest.act(room, "restart")
        await guest.act(room, "finish")

    return loop


async def frames(guests: list[Greedy]) -> Loop:
    return lambda guest: guest.ask("ping")


async def hellos(guests: list[Greedy]) -> Loop:
    async def loop(guest: Greedy) -> None:
        await guest.close()
        while not await guest.connect():
            counts["refused"] += 1
            await asyncio.sleep(5)

    return loop


KINDS = {kind.__name__: kind for kind in (reads, workers, rooms, codes, moves, frames, hellos)}


async def for_ever(loop: Loop, guest: Greedy) -> None:
    while True:
        try:
            await loop(guest)
        except ConnectionClosed:
            counts["closed"] += 1
            await asyncio.sleep(1)
            await guest.connect()


async def main(port: int, names: list[str]) -> None:
    guests = [Greedy(port, ADDRESS) for _ in range(GUESTS)]
    await asyncio.gather(*(guest.connect() for guest in guests))
    shares = [guests[number :: len(names)] for number in range(len(names))]
    loops = [await KINDS[name](share) for name, share in zip(names, shares, strict=True)]
    tasks = [
        asyncio.create_task(for_ever(loop, guest))
        for loop, share in zip(loops, shares, strict=True)
        for guest in share
    ]
    counts.clear()
    print("ready", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    for task in tasks:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task  # Raises whatever ended it early.
    print(json.dumps(counts), flush=True)


if __name__ == "__main__":
    os.nice(19)
    asyncio.run(main(int(sys.argv[1]), sys.argv[2:]))
