"""The tournament pages that connections ask for and follow. Each version is built once."""

from collections.abc import Callable
from functools import partial

from cachetools import LRUCache
from twisted.internet.defer import Deferred

from patternhall.protocol.codec import encode
from patternhall.protocol.tournaments import TournamentListing, TournamentsChanged
from patternhall.server.context import Context
from patternhall.server.players.notices import Banned, NameChanged, Notice
from patternhall.server.sessions.pusher import Pusher
from patternhall.server.sessions.shared_read import SharedRead
from patternhall.server.store import bans, tournaments
from patternhall.server.store.interface import Sql, Work
from patternhall.server.tournaments.origins import Origins
from patternhall.server.tournaments.pages import Page, read_list, read_page

MAX_FOLLOWED = 20
"""By one connection. One more takes the place of the oldest."""
PAGES_KEPT = 64
LIST = ""
"""Stands for the list, where a code stands for a tournament."""

News = Page | list[TournamentListing]


class Followers:
    def __init__(self, context: Context, origins: Origins) -> None:
        self._context = context
        self._pages: LRUCache[str, Page] = LRUCache(PAGES_KEPT)
        self._renamings = 0
        self.listings = SharedRead(
            context, lambda: context.store.read(partial(read_list, origins=origins))
        )
        self.pusher = Pusher(context, self._build, self._encode, per_connection=MAX_FOLLOWED)

    async def page(self, code: str, read: Callable[[Work[Page]], Deferred[Page]]) -> Page:
        """Give a tournament's page, never older than the store. Raises Refusal."""
        kept, renamings = self._pages.get(code), self._renamings

        def work(sql: Sql) -> Page:
            current = kept and kept.version == tournaments.version(sql, code)
            if kept and current and kept.banned == bans.among(sql, kept.players):
                return kept
            return read_page(sql, code)

        page = await read(work)
        if renamings == self._renamings:
            self._pages[code] = page
        return page

    def changed(self, code: str) -> None:
        self.pusher.changed(code)
        self.pusher.changed(LIST)

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            self._renamings += 1
            for code, page in list(self._pages.items()):
                if notice.player.id in page.players:
                    del self._pages[code]
            self.pusher.all_changed()  # A followed page need not be among those kept.
        elif isinstance(notice, Banned):
            self.pusher.all_changed()

    async def _build(self, code: str) -> News:
        if code == LIST:
            return await self.listings.get()
        return await self.page(code, self._context.store.read)

    def _encode(self, news: News) -> bytes:
        now_ms = self._context.clock.wall_ms()
        return encode(news.pushed(now_ms) if isinstance(news, Page) else TournamentsChanged(news))
