"""The games of a bot that stays online: which it takes on, and each from its offer to its end."""

import asyncio
import contextlib
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from msgspec import Struct

from patternhall.client.client import Client
from patternhall.client.decode import AnyUpdate
from patternhall.client.errors import BotFailed, ClientError, Disconnected, Refused
from patternhall.client.places import Places
from patternhall.client.reconnect import log
from patternhall.client.room import Room
from patternhall.protocol.challenges import Challenged
from patternhall.protocol.values import Options, Player

MAX_WAITING = 100
"""Offers that wait for a place. Further ones are declined."""
REMATCH_SECONDS = 120.0
"""How long a rematch waits for a place, which is as long as a challenge lasts."""
START_SECONDS = 30.0
"""How long a place is kept for an opponent who made an offer and went away."""
MAX_SLOW = 20
"""Games with no clock. They take no place, since they can last for weeks."""
MAX_FAILURES = 3
"""Games in a row in which the bot may fail before it stops, lest it resign all night."""


class Offer(Struct, frozen=True):
    """A challenge or a rematch, for a bot's rule to judge."""

    player: Player
    mode: str
    options: Options
    rematches: int
    """0 for a challenge, 1 for the first rematch in a row, and so on."""
    games: int
    """This player's other offers that you have accepted, and whose games are not over."""
    slow: bool = False
    """The game has no clock."""


Rule = Callable[[Offer], bool | Awaitable[bool]]
Play = Callable[[Room], Awaitable[AnyUpdate]]
"""Plays one room to its end, and gives the last update."""


class OnlineBot:
    """Takes on games for a bot, and plays them.

    Each room has one task, from the first word of it until its game is over.
    """

    def __init__(
        self,
        client: Client,
        tasks: asyncio.TaskGroup,
        places: Places,
        play: Play,
        game: str | None,
        accept: Rule | None,
    ) -> None:
        self._client, self._tasks, self._places = client, tasks, places
        self._play_room, self._game, self._accept = play, game, accept
        self.rooms: set[str] = set()
        """Those that have a task."""
        self._offered_by: dict[str, str] = {}
        self._slow: set[str] = set()
        self._failures = 0
        self.gave_up = False

    def seated(self, code: str) -> None:
        """Play a room in which the bot already has a seat."""
        if code not in self.rooms:
            self._places.take(code)
            self._begin(code, self._return_to(code))

    def challenged(self, challenge: Challenged) -> None:
        if challenge.room not in self.rooms:
            self._begin(challenge.room, self._answer_challenge(challenge))

    def _begin(self, code: str, work: Coroutine[Any, Any, None]) -> None:
        async def attend() -> None:
            try:
                await work
            except Disconnected:
                raise
            except ClientError as problem:  # Such as an offer that has just been withdrawn.
                log.info("%s: %s", code, problem)
            finally:
                self.rooms.discard(code)
                self._offered_by.pop(code, None)
                self._slow.discard(code)
                self._places.free(code)

        self.rooms.add(code)
        self._tasks.create_task(attend()).add_done_callback(lambda _: work.close())

    async def _return_to(self, code: str) -> None:
        room = await self._client.watch(code)
        if room.update.seat is None or self._game not in (None, room.update.game):
            return await room.leave()
        if room.update.status == "waiting":
            self._places.free(code)
            await room._until(lambda update: update.status != "waiting")
            self._places.take(code)
        return await self._play(room, 0)

    async def _answer_challenge(self, challenge: Challenged) -> None:
        code, player = challenge.room, challenge.player
        offer = Offer(
            player, challenge.mode, challenge.options, 0, self._games_of(player), challenge.slow
        )
        seconds = challenge.expires_ms / 1000
        if self._game in (None, challenge.game) and await self._agree(code, offer, seconds):
            await self._join(code, 0)
        else:
            log.info("%s: declining the challenge of %r", code, player.name)
            await self._client.decline(code)

    async def _answer_rematch(self, code: str, rematches: int) -> None:
        """Answer a rematch by `watch` and `join`, since `rematch` would renew a withdrawn offer."""
        room = await self._client.watch(code)
        update = room.update
        asker = next((seat for seat in update.seats if seat and seat.id == update.creator), None)
        if update.status == "over":
            self._tasks.create_task(self._listen_for_rematch(room, rematches))
        elif update.seat is not None:
            await self._return_to(code)
        elif asker:
            player = Player(asker.id, asker.name, asker.kind == "bot")
            offer = Offer(
                player,
                update.mode,
                update.options,
                rematches,
                self._games_of(player),
                update.expires_ms is not None,
            )
            if await self._agree(code, offer, REMATCH_SECONDS):
                await (self._answer_rematch if room.update.result else self._join)(code, rematches)
            else:
                log.info("%s: declining the rematch of %r", code, player.name)
                await room.leave()

    async def _listen_for_rematch(self, room: Room, rematches: int) -> None:
        """Wait for a rematch offer until the client leaves the room.

        It leaves all but the last few finished ones.
        """
        with contextlib.suppress(ClientError):
            await room._until(lambda update: update.rematch)
            if (code := room.update.rematch) and code not in self.rooms:
                self._begin(code, self._answer_rematch(code, rematches))

    def _games_of(self, player: Player) -> int:
        return sum(each == player.id for each in self._offered_by.values())

    async def _agree(self, code: str, offer: Offer, seconds: float) -> bool:
        """True once the rule has accepted the offer, and it has a place."""
        if not self._accept or self._places.closed or len(self._places.waiting) >= MAX_WAITING:
            return False
        self._offered_by[code] = offer.player.id
        try:
            verdict = self._accept(offer)
            accepted = await verdict if inspect.isawaitable(verdict) else verdict
        except Exception:
            log.exception("%s: the rule failed", code)
            accepted = False
        if not accepted:
            del self._offered_by[code]
            return False
        if offer.slow:
            self._slow.add(code)
            return len(self._slow) <= MAX_SLOW
        return await self._places.take_in_turn(code, seconds)

    async def _join(self, code: str, rematches: int) -> None:
        room = await self._client.join(code)
        try:
            async with asyncio.timeout(START_SECONDS):
                await room._until(lambda update: update.status != "waiting")
        except TimeoutError:
            log.info("%s: the opponent did not come", code)
            await room.resign()
            return await room.leave()
        return await self._play(room, rematches)

    async def _play(self, room: Room, rematches: int) -> None:
        names = " v ".join(repr(seat.name) for seat in room.update.seats if seat)
        log.info("%s: playing %s, %s", room.code, room.update.mode, names)
        if room.update.clock_ms is None and _against_a_player(room):
            self._slow.add(room.code)
            self._places.free(room.code)
        try:
            last = await self._play_room(room)
        except Exception as problem:
            bad_action = isinstance(problem, Refused) and problem.code in ("illegal", "malformed")
            if isinstance(problem, ClientError) and not bad_action:
                raise
            unexplained = not isinstance(problem, BotFailed)
            log.error(
                "%s: the bot failed, and resigns: %s", room.code, problem, exc_info=unexplained
            )
            self._failures += 1
            if self._failures >= MAX_FAILURES:
                self.gave_up = True
                self._places.close()
            await room.resign()
            return log.info("%s: over, resigned", room.code)
        if last.result and last.result.reason == "finished":
            self._failures = 0
        log.info("%s: over, %s in seat %s, %s", room.code, _outcome(last), last.seat, last.result)
        self._tasks.create_task(self._listen_for_rematch(room, rematches + 1))
        return None


def _outcome(last: AnyUpdate) -> str:
    if not last.result or not last.result.winners:
        return "no winner"
    return "won" if last.seat in last.result.winners else "lost"


def _against_a_player(room: Room) -> bool:
    return sum(seat is not None and seat.kind != "ai" for seat in room.update.seats) > 1
