"""A room that a client follows, and the loop in which a bot plays it."""

import asyncio
import inspect
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from patternhall.client.bot_thread import BotThread
from patternhall.client.decode import AnyUpdate
from patternhall.client.errors import Refused
from patternhall.protocol.catalogue import Action
from patternhall.protocol.requests import (
    Act,
    EndGame,
    EndRace,
    Leave,
    Rematch,
    Request,
    Resign,
    Start,
)

BACKLOG = 256
"""Unread updates kept for each room. The oldest go first: the newest says all there is to know."""

Bot = Callable[[Any], Action | Awaitable[Action]]
"""From an update with a prompt to an action."""
Observer = Callable[[Any], object]


class Feed:
    """A room's updates, between the socket that brings them and the reader that takes them."""

    def __init__(self) -> None:
        self.newest: AnyUpdate | None = None
        self.current = False
        """False from a request that an update will follow until that update."""
        self.unread: deque[AnyUpdate] = deque(maxlen=BACKLOG)
        self.ended: Exception | None = None
        self._changed = asyncio.Event()

    @property
    def over(self) -> bool:
        return self.newest is not None and self.newest.status == "over"

    def put(self, update: AnyUpdate) -> None:
        self.newest, self.current = update, True
        self.unread.append(update)
        self._changed.set()

    def end(self, problem: Exception) -> None:
        self.ended = problem
        self._changed.set()

    async def until(self, ready: Callable[[], object]) -> None:
        while not ready():
            if self.ended:
                raise self.ended
            self._changed.clear()
            await self._changed.wait()


class Room:
    """A room that you follow, from `Client.create`, `join`, `watch` or `quick_match`."""

    def __init__(
        self,
        code: str,
        feed: Feed,
        request: Callable[[Request], Awaitable[Any]],
        enter: Callable[[Request], Awaitable["Room"]],
    ) -> None:
        self.code = code
        self._feed = feed
        self._request = request
        self._enter = enter

    def __repr__(self) -> str:
        return f"<Room {self.code}: {self.update.game} {self.update.mode}, {self.update.status}>"

    @property
    def update(self) -> AnyUpdate:
        """The newest update, read or not."""
        assert self._feed.newest is not None
        return self._feed.newest

    async def updates(self) -> AsyncIterator[AnyUpdate]:
        """Each update that has not been read yet, in order, until the game is over."""
        feed = self._feed
        while True:
            await feed.until(lambda: feed.unread or feed.over)
            if not feed.unread:
                return
            yield feed.unread.popleft()

    async def act(self, action: Action, prompt: int | None = None) -> bool:
        """Answer a prompt, by default the newest. False means that it had lapsed."""
        if prompt is None:
            if self.update.prompt is None:
                return False
            prompt = self.update.prompt.number
        try:
            await self._request(Act(self.code, prompt, action))
        except Refused as refusal:
            if refusal.code != "stale":
                raise
            return False
        return True

    async def play(self, bot: Bot, on_update: Observer | None = None) -> AnyUpdate:
        """Let `bot` answer every prompt, and return the update with the result.

        A bot that is still thinking when the game ends is not waited for.
        """
        answered = 0
        if not self._feed.unread and self.update.prompt:
            # An earlier reader took this update, but left its prompt open.
            self._feed.unread.append(self.update)
        thread = BotThread(f"bot in {self.code}")
        over = asyncio.create_task(self._feed.until(lambda: self._feed.over or self._feed.ended))
        try:
            async for update in self.updates():
                if on_update and inspect.isawaitable(seen := on_update(update)):
                    await seen
                if self._feed.unread or not update.prompt or update.prompt.number <= answered:
                    continue
                answered = update.prompt.number
                action = await _unless(over, _decide(bot, update, thread))
                if action and self.update.prompt and self.update.prompt.number == answered:
                    await self.act(action, answered)
        finally:
            over.cancel()
            thread.close()
        return self.update

    async def end_game(self) -> None:
        """End a game with no clock, with no winner, after 14 days without the opponent's move."""
        await self._end(EndGame(self.code))

    async def end_race(self) -> None:
        """As its creator, end a race that someone has finished."""
        await self._end(EndRace(self.code))

    async def _end(self, request: Request) -> None:
        try:
            await self._request(request)
        except Refused as refusal:
            if refusal.code != "illegal" or self.update.status != "over":
                raise

    async def start(self) -> None:
        """As its creator, start a race without its open seats."""
        try:
            await self._request(Start(self.code))
        except Refused as refusal:
            # Sent again after a lost reply, it finds its own work done.
            if refusal.code != "illegal" or self.update.status == "waiting":
                raise

    async def resign(self) -> None:
        """Give up the game, or before its start the seat. If your game is over, do nothing."""
        before = self.update
        try:
            await self._request(Resign(self.code))
        except Refused as refusal:
            # Sent again after a lost reply, it finds the seat freed or the room closed.
            closed = before.status == "waiting" and self._feed.over
            done = refusal.code == "not_seated" and (before.seat is not None or closed)
            if refusal.code != "illegal" and not done:
                raise

    async def rematch(self) -> "Room":
        """Offer or accept the same game again. The new room waits until all have accepted."""
        return await self._enter(Rematch(self.code))

    async def leave(self) -> None:
        """Stop the updates, and keep the seat."""
        await self._request(Leave(self.code))

    async def _until(self, ready: Callable[[AnyUpdate], object]) -> None:
        """Waits for the newest update to be `ready`, without reading any."""
        await self._feed.until(lambda: ready(self.update))


async def _unless(over: asyncio.Task[None], decision: Awaitable[Action]) -> Action | None:
    """Wait for a decision, and give None if the game is over first."""
    deciding = asyncio.ensure_future(decision)
    try:
        await asyncio.wait([deciding, over], return_when=asyncio.FIRST_COMPLETED)
        return deciding.result() if deciding.done() else None
    finally:
        deciding.cancel()


async def _decide(bot: Bot, update: AnyUpdate, thread: BotThread) -> Action:
    action: object
    if inspect.iscoroutinefunction(bot):
        action = bot(update)
    else:
        action = await thread.call(lambda: bot(update))
    chosen = await action if inspect.isawaitable(action) else action
    if not isinstance(chosen, Action):
        raise TypeError(f"a bot returns an action, such as Pass(), not {chosen!r}")
    return chosen
