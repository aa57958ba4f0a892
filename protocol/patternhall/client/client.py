"""One player on one connection, in any number of rooms."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from typing import Any

from patternhall.client.agenda_feed import AgendaFeed
from patternhall.client.challenge_inbox import ChallengeInbox
from patternhall.client.decode import AnyUpdate, Notice
from patternhall.client.errors import ClientError, Refused
from patternhall.client.pages import Pages
from patternhall.client.queue_place import QueuePlace
from patternhall.client.reconnect import Reconnector, log
from patternhall.client.room import Feed, Room
from patternhall.client.token_file import TokenFile
from patternhall.client.tournament import Following, Tournament
from patternhall.protocol import replies, requests, tournaments
from patternhall.protocol.agenda import Agenda, AgendaChanged, AgendaPage, Dismiss
from patternhall.protocol.challenges import (
    AllowChallenges,
    Challenge,
    Challenged,
    ChallengeEnded,
    Decline,
)
from patternhall.protocol.moderation import FindPlayers, FoundPlayers
from patternhall.protocol.presence import (
    Opponents,
    Queued,
    RecentOpponents,
    Unqueued,
)
from patternhall.protocol.pushes import PlayerRenamed, Update
from patternhall.protocol.values import Player

FINISHED_KEPT = 8
"""Finished rooms that stay followed, for a rematch. Older ones are left."""


class Client:
    """One player's connection to a server, made by `connect`."""

    player: Player
    token: str
    unfinished: list[str]
    """The codes of your unfinished rooms, as of the last `hello`."""

    def __init__(
        self,
        url: str,
        hello: requests.Hello,
        patience: float,
        token_file: TokenFile | None,
        on_notice: Callable[[Notice], object] | None,
    ) -> None:
        self._token_file = token_file
        self._proposed: str | None = None
        self._on_notice = on_notice
        self._feeds: dict[str, Feed] = {}
        self._agenda = AgendaFeed()
        self._challenges = ChallengeInbox()
        self._tournaments = Following()
        self._on_rooms: Callable[[list[str]], None] = lambda codes: None
        """Hears of your rooms that nobody asked for: at each `hello`, and as a game arrives."""
        self._background: set[asyncio.Task[None]] = set()
        self._reconnector = Reconnector(
            url, hello, patience, self._receive, self._resume, self._end
        )
        self._place = QueuePlace(self._reconnector, self._feeds)
        self._pages = Pages(self._reconnector, self._tournaments)

    async def request(self, request: requests.Request) -> Any:
        """Send any request and return its typed `ok`. Raises Refused or Disconnected."""
        if isinstance(request, requests.ReplaceToken):
            request = requests.ReplaceToken(self._propose_token(request.token))
        ok = await self._pages.ask(request)
        if isinstance(request, requests.Leave):
            self._forget(request.room, ClientError(f"you have left room {request.room}"))
        return ok

    async def create(
        self,
        game: str,
        mode: str,
        seats: Sequence[str] | None = None,
        *,
        options: Mapping[str, str | int] | None = None,
        public: bool = False,
    ) -> Room:
        """Open a room. `seats` holds "me", "open" and "ai:LEVEL"."""
        listed = None if seats is None else list(seats)
        # With a key, sending it again after a lost reply cannot open a second room.
        key = secrets.token_hex(16)
        return await self._enter(
            requests.Create(game, mode, listed, dict(options or {}), public, key)
        )

    async def join(self, code: str) -> Room:
        """Take an open seat, or return to your own."""
        return await self._enter(requests.Join(code))

    async def watch(self, code: str) -> Room:
        return await self._enter(requests.Watch(code))

    async def agenda(self) -> AgendaPage:
        """Your games and whose turn it is, your offers, search, tournaments and news."""
        page: AgendaPage = await self.request(Agenda())
        return page

    async def agendas(self) -> AsyncIterator[AgendaChanged]:
        """Your agenda as it is now, and then the newest whenever it has changed."""
        await self.request(Agenda(follow=True))
        async for agenda in self._agenda.versions():
            yield agenda

    async def dismiss(self, news_id: str) -> None:
        await self.request(Dismiss(news_id))

    async def challenge(
        self,
        player_id: str,
        game: str,
        *,
        options: Mapping[str, str | int] | None = None,
        slow: bool = False,
    ) -> Room:
        """Challenge a player, and return the waiting room.

        It is over, with the result `closed`, if the player does not accept. A `slow` challenge is
        to a duel with no clock, and lasts 7 days.
        """
        key = secrets.token_hex(16)
        return await self._enter(Challenge(player_id, game, dict(options or {}), key, slow))

    async def find_players(self, name: str) -> list[Player]:
        """Find players whom you can challenge, online or not, by a part of their name."""
        page: FoundPlayers = await self.request(FindPlayers(name))
        return page.players

    async def recent_opponents(self) -> list[Player]:
        """List those whom you last played and can challenge, the latest first."""
        page: Opponents = await self.request(RecentOpponents())
        return page.players

    async def challenges(self) -> AsyncIterator[Challenged]:
        """Allow challenges, and give each open one once. Answer it with `join` or `decline`."""
        await self.request(AllowChallenges(True))
        while True:
            yield await self._challenges.next()

    async def decline(self, code: str) -> None:
        await self.request(Decline(code))

    async def create_tournament(
        self, title: str, game: str, format: tournaments.Format, **fields: Any
    ) -> Tournament:
        """Organise one, without entering it. `fields` are the request's others."""
        fields.setdefault("key", secrets.token_hex(16))
        created = await self.request(tournaments.CreateTournament(title, game, format, **fields))
        return self._tournament(created.tournament)

    async def enter(self, code: str) -> Tournament:
        """Enter a tournament, or return to one that you are in."""
        tournament = await self.tournament(code)
        await tournament.enter()
        return tournament

    async def tournament(self, code: str) -> Tournament:
        """Find a tournament, without entering it."""
        page: tournaments.TournamentPage = await self.request(tournaments.Tournament(code))
        return self._tournament(page.about.tournament)

    def _tournament(self, code: str) -> Tournament:
        return Tournament(code, self.player.id, self._tournaments, self.request, self.join)

    async def quick_match(self, game: str, *, mixed: bool = False) -> Room:
        """Wait for an opponent. Cancel it, as with `asyncio.timeout`, to stop waiting."""
        async with self._place.turn:
            before = {room.room for room in (await self.request(requests.Profile())).rooms}
            try:
                while (code := await self._place.wait(requests.Queue(game, mixed))) is None:
                    if code := await self._place.matched_while_away(game, before):
                        return await self.join(code)
            except asyncio.CancelledError:
                self._in_background(self.request(requests.Unqueue()))
                raise
            finally:
                self._place.stop_waiting()
        return Room(code, self._feeds[code], self.request, self._enter)

    async def _enter(self, request: requests.Request) -> Room:
        code: str = (await self.request(request)).room
        feed = self._feeds[code]
        await feed.until(lambda: feed.current)
        return Room(code, feed, self.request, self._enter)

    def _receive(self, message: replies.Ok | AnyUpdate | Notice) -> None:
        match message:
            case Update():
                self._updated(message)
            case replies.Created() | replies.Joined():
                self._feeds.setdefault(message.room, Feed()).current = False
            case replies.Welcome():
                self._challenges.reconnected()
                self.player, self.unfinished = message.player, message.rooms
                self._keep_token(message.token)
                self._on_rooms(message.rooms)
            case replies.NewToken():
                self._keep_token(message.token)
            case replies.Renamed() | PlayerRenamed():
                self.player = message.player
            case AgendaPage():
                self._agenda.hear(message)
            case replies.Ok():
                pass
            case _:
                self._noticed(message)

    def _noticed(self, notice: Notice) -> None:
        match notice:
            case AgendaChanged():
                self._agenda.hear(notice)
            case Challenged() | ChallengeEnded():
                self._challenges.hear(notice)
            case tournaments.TournamentChanged():
                self._tournaments.pushed(notice)
            case Queued() | Unqueued():
                self._place.hear(notice)
        self._pass_on(notice)

    def _pass_on(self, notice: Notice) -> None:
        if self._on_notice:
            # Through the loop, so that a fault in the callback cannot break the connection.
            asyncio.get_running_loop().call_soon(self._on_notice, notice)

    def _updated(self, update: AnyUpdate) -> None:
        feed = self._feeds.get(update.room)
        if feed is None:
            if update.seat is not None and update.status != "over":
                self._on_rooms([update.room])
            if update.tournament:
                self._tournaments.game_arrived(update.tournament, update.room)
                return
            # Besides those, only a quick match arrives unasked.
            if not self._place.claims(update.room):
                return
            feed = self._feeds[update.room] = Feed()
        ends = update.status == "over" and not feed.over
        feed.put(update)
        if ends:
            self._feeds[update.room] = self._feeds.pop(update.room)
            for code in [code for code, each in self._feeds.items() if each.over][:-FINISHED_KEPT]:
                self._in_background(self.request(requests.Leave(code)))

    def _propose_token(self, chosen: str | None) -> str:
        """Choose the next token and keep it before it is sent, so that the reply may be lost.

        A second try sends the same.
        """
        self._proposed = token = chosen or self._proposed or secrets.token_hex(20)
        if not re.fullmatch(requests.TOKEN_PATTERN, token):
            self._proposed = None
            raise ValueError("a token is 32 to 128 letters, digits, hyphens or underscores")
        if self._token_file:
            self._token_file.save(self.token, token)
        self._reconnector.next_token = token
        return token

    def _keep_token(self, token: str) -> None:
        if token != self._reconnector.hello.token:
            self._reconnector.next_token = self._proposed = None
        self.token = token
        self._reconnector.hello = requests.Hello(token=token)
        if self._token_file:
            self._token_file.save(token)

    def _resume(self) -> None:
        for code in self._feeds:
            self._in_background(self._follow_again(code))
        for request in self._pages.followed():
            self._in_background(self._follow_page_again(request))

    async def _follow_page_again(self, request: requests.Request) -> None:
        if push := await self._pages.ask_again(request):
            # The agenda's feed has had the reply itself.
            (self._pass_on if isinstance(push, AgendaChanged) else self._noticed)(push)

    async def _follow_again(self, code: str) -> None:
        # Unlike `join`, `watch` returns to a seat without ever taking a new one.
        try:
            await self._reconnector.ask_on(
                await self._reconnector.connection(), requests.Watch(code)
            )
        except Refused as refusal:
            self._forget(code, refusal)

    def _forget(self, code: str, reason: Exception) -> None:
        if feed := self._feeds.pop(code, None):
            feed.end(reason)

    def _in_background(self, work: Coroutine[Any, Any, Any]) -> None:
        """Runs what nobody waits for. Those who do wait will hear of a lost connection."""

        def done(task: asyncio.Task[None]) -> None:
            self._background.discard(task)
            if not task.cancelled() and (problem := task.exception()):
                log.info("%s", problem)

        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(done)

    def _end(self, problem: Exception) -> None:
        for feed in self._feeds.values():
            feed.end(problem)
        self._agenda.end(problem)
        self._challenges.end(problem)
        self._tournaments.end(problem)

    async def _close(self) -> None:
        for task in self._background:
            task.cancel()
        await self._reconnector.close()
