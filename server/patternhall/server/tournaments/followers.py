"""The pages that connections ask for and follow.

A page is built once for each version. A change only marks it; a little later it is read and encoded
once and sent to all, so a busy tournament costs pages + followers, never followers × changes.
"""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from twisted.internet.defer import Deferred

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.tournaments import TournamentListing, TournamentsChanged
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.players.notices import Banned, NameChanged, Notice
from patternhall.server.rooms.calls import Viewer
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql, Work
from patternhall.server.tournaments.origins import Origins
from patternhall.server.tournaments.pages import Page, read_list, read_page

PUSH_SECONDS = 0.25
PUSHES_PER_SECOND = 500
BYTES_PER_SECOND = 4_000_000
"""With more followers than these two allow, each hears less often."""
MAX_FOLLOWED = 20
"""By one connection. One more takes the place of the oldest."""
PAGES_KEPT = 64
LIST = ""
"""Stands for the list, where a code stands for a tournament."""


class Followers:
    def __init__(self, context: Context, origins: Origins) -> None:
        self._context = context
        self._read_list = partial(read_list, origins=origins)
        self._pages: OrderedDict[str, Page] = OrderedDict()
        self._renamings = 0
        self._followers: dict[str, dict[Viewer, object]] = {}
        """What each was last told."""
        self._followed: dict[Viewer, list[str]] = {}
        self._stale: dict[str, None] = {}
        self._busy = False
        self._quiet_until = 0.0
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._push_all()))

    async def page(self, code: str, read: Callable[[Work[Page]], Deferred[Page]]) -> Page:
        """Never older than the store. Raises Refusal."""
        kept, renamings = self._pages.get(code), self._renamings

        def work(sql: Sql) -> Page:
            current = kept and kept.version == tournaments.version(sql, code)
            return kept if kept and current else read_page(sql, code)

        page = await read(work)
        if renamings == self._renamings:
            self._pages[code] = page
            self._pages.move_to_end(code)
            if len(self._pages) > PAGES_KEPT:
                self._pages.popitem(last=False)
        return page

    def follow(self, viewer: Viewer, code: str, told: Page | list[TournamentListing]) -> None:
        if viewer.gone:
            return
        self.unfollow(viewer, code)
        self._followers.setdefault(code, {})[viewer] = told
        followed = self._followed.setdefault(viewer, [])
        followed.append(code)
        if len(followed) > MAX_FOLLOWED:
            self.unfollow(viewer, followed[0])
        self._mark(code)  # It may have changed while it was read.

    def unfollow(self, viewer: Viewer, code: str) -> None:
        if viewer in self._followers.get(code, ()):
            del self._followers[code][viewer]
            self._followed[viewer].remove(code)
            if not self._followers[code]:
                del self._followers[code]
            if not self._followed[viewer]:
                del self._followed[viewer]

    def forget(self, viewer: Viewer) -> None:
        for code in list(self._followed.get(viewer, ())):
            self.unfollow(viewer, code)

    def changed(self, code: str) -> None:
        self._mark(code)
        self._mark(LIST)

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            self._renamings += 1
            for code, page in list(self._pages.items()):
                if notice.player.id in page.players:
                    del self._pages[code]
                    self._mark(code)
        if isinstance(notice, NameChanged | Banned):
            self._mark(LIST)

    def _mark(self, code: str) -> None:
        if code in self._followers:
            self._stale[code] = None
            self._schedule()

    def _schedule(self) -> None:
        if self._stale and not self._busy and not self._context.lifecycle.stopping:
            self._alarm.ring_by(max(self._context.clock.now() + PUSH_SECONDS, self._quiet_until))

    async def _push_all(self) -> None:
        self._busy, seconds = True, 0.0
        try:
            for code in list(self._stale):
                del self._stale[code]
                with suppress(Refusal):
                    seconds += await self._push(code)
        finally:
            self._busy, self._quiet_until = False, self._context.clock.now() + seconds
            self._schedule()

    async def _push(self, code: str) -> float:
        """Gives the seconds of quiet that pay for it. Raises Refusal."""
        read = self._context.store.read
        try:
            news = await (read(self._read_list) if code == LIST else self.page(code, read))
        except Refusal as refusal:
            if refusal.error.code == "unavailable":
                self._mark(code)
            raise
        now_ms = self._context.clock.wall_ms()
        message = encode(
            news.pushed(now_ms) if isinstance(news, Page) else TournamentsChanged(news)
        )
        followers, sent = self._followers.get(code, {}), 0
        same: dict[int, bool] = {}  # Most were told the very same object, so compare it once.
        for viewer, told in list(followers.items()):
            if id(told) not in same:
                same[id(told)] = told == news
            followers[viewer] = news
            if not same[id(told)]:
                viewer.send(message)
                sent += 1
        return sent * max(1 / PUSHES_PER_SECOND, len(message) / BYTES_PER_SECOND)
