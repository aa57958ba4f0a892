"""A tournament that a client takes part in, and the tournaments that it follows."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from patternhall.client.room import Bot, Observer, Room
from patternhall.protocol import tournaments as ask
from patternhall.protocol.requests import Request
from patternhall.protocol.tournaments import TournamentChanged, TournamentPage, TournamentsChanged

_PUSHED = TournamentChanged.__struct_fields__


class Following:
    """The newest word of each followed tournament, and what to ask again on a new socket."""

    def __init__(self) -> None:
        self.requests: dict[str | None, Request] = {}
        """By code, and None for the list."""
        self.newest: dict[str, TournamentChanged] = {}
        self.arrived: dict[str, str] = {}
        """The last game that came unasked, which is sooner than any other word of it."""
        self._ended: Exception | None = None
        self._changed = asyncio.Event()

    def answered(
        self, request: Request, ok: object
    ) -> TournamentChanged | TournamentsChanged | None:
        """Note a request that has succeeded. Gives its reply as the push that it amounts to."""
        match request, ok:
            case ask.Tournament(follow=True), TournamentPage() as page:
                code = page.about.tournament
                self.requests[code] = ask.Tournament(code, follow=True)
                news = TournamentChanged(*(getattr(page, name) for name in _PUSHED))
                self.newest.setdefault(code, news)
                return news
            case ask.Tournaments(follow=True), ask.TournamentList(listings):
                self.requests[None] = request
                return TournamentsChanged(listings)
            case ask.UnfollowTournaments(typed), _:
                self.requests.pop(typed, None)
                self.newest.pop(typed or "", None)
                self.arrived.pop(typed or "", None)
        return None

    def pushed(self, news: TournamentChanged) -> None:
        known = self.newest.get(news.about.tournament)
        if known is None or known.about.status != "over":  # A reply may be handled after a push.
            self.newest[news.about.tournament] = news
            self._changed.set()

    def game_arrived(self, code: str, room: str) -> None:
        if code in self.requests:
            self.arrived[code] = room
            self._changed.set()

    def end(self, problem: Exception) -> None:
        self._ended = problem
        self._changed.set()

    async def change(self) -> None:
        if self._ended:
            raise self._ended
        self._changed.clear()
        await self._changed.wait()


class Tournament:
    """A tournament, from `Client.create_tournament`, `enter` or `tournament`."""

    def __init__(
        self,
        code: str,
        player_id: str,
        following: Following,
        request: Callable[[Request], Awaitable[Any]],
        join: Callable[[str], Awaitable[Room]],
    ) -> None:
        self.code, self._player_id = code, player_id
        self._following, self._request, self._join = following, request, join

    def __repr__(self) -> str:
        return f"<Tournament {self.code}>"

    async def page(self, round: int | None = None) -> TournamentPage:
        page: TournamentPage = await self._request(ask.Tournament(self.code, round))
        return page

    async def enter(self, level: str | None = None) -> None:
        """Enter yourself, or as the organiser the AI at a level."""
        await self._request(ask.Enter(self.code, level))

    async def withdraw(self) -> None:
        await self._request(ask.Withdraw(self.code))

    async def start(self) -> None:
        await self._request(ask.StartTournament(self.code))

    async def edit(self, **fields: Any) -> None:
        await self._request(ask.EditTournament(self.code, **fields))

    async def approve(self, player_id: str) -> None:
        await self._request(ask.Approve(self.code, player_id))

    async def set_result(self, room: str, winner: str | None) -> None:
        """Say who won a game, by their id. None is a draw."""
        await self._request(ask.SetResult(self.code, room, winner))

    async def replay(self, room: str) -> None:
        await self._request(ask.ReplayPairing(self.code, room))

    async def series(self) -> ask.SeriesPage:
        page: ask.SeriesPage = await self._request(ask.Series(self.code))
        return page

    async def games(self) -> AsyncIterator[Room]:
        """Each of your games as it begins, until the tournament is over."""
        following, me, given = self._following, self._player_id, set[str]()
        code = self.code
        following.newest.pop(code, None)
        await self._request(ask.Tournament(code, follow=True))
        while news := following.newest.get(code):
            listed = (pairing.live for pairing in news.pairings if me in pairing.players)
            rooms = filter(None, (*listed, following.arrived.get(code)))
            if room := next((room for room in rooms if room not in given), None):
                given.add(room)
                yield await self._join(room)
            elif news.about.status == "over":
                await self._request(ask.UnfollowTournaments(code))
            else:
                await following.change()

    async def play(self, bot: Bot, on_update: Observer | None = None) -> TournamentPage:
        """Play all your games, and return the final page."""
        async for room in self.games():
            await room.play(bot, on_update)
        return await self.page()
