"""Sends pages that have changed to the connections that follow them.

A change only marks its page. A little later the page is built once, and queued for each follower
who has another version, so the cost is pages + followers, and never followers × changes. The queue
is paced, and addresses take turns in it: one that follows a great deal delays only itself.
"""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection, Hashable
from dataclasses import dataclass, field
from math import inf
from typing import Generic, NamedTuple, TypeVar

from twisted.internet.defer import Deferred, DeferredList

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Alarm
from patternhall.server.context import Context
from patternhall.server.limits.fair_queue import FairQueue
from patternhall.server.limits.payers import Payer
from patternhall.server.sessions.session import Session

K = TypeVar("K", bound=Hashable)
P = TypeVar("P")

PUSHES_PER_SECOND = 500
BYTES_PER_SECOND = 4_000_000
BURST_SECONDS = 0.05
"""How far a pusher may run ahead of its pace."""


class Pace(NamedTuple):
    gather_seconds: float = 0.25
    """From a change until its page is built."""
    per_second: int = PUSHES_PER_SECOND
    """The most pushes. Building a page counts as one."""
    builds_at_once: int = 1
    """More than one suits pages whose builds share a read."""


USUAL_PACE = Pace()


@dataclass(slots=True, eq=False)
class _Page(Generic[K, P]):
    key: K
    latest: P
    payer: Payer
    """Who is charged for building it: its oldest follower."""
    followers: "dict[Session, _Follow[K, P]]" = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class _Follow(Generic[K, P]):
    session: Session
    page: _Page[K, P]
    told: P
    payer: Payer


class Pusher(Generic[K, P]):
    """Pushes one kind of page. A key names a page, and versions of it are compared with `==`."""

    def __init__(
        self,
        context: Context,
        build: Callable[[K], Awaitable[P]],
        encode: Callable[[P], bytes],
        *,
        pace: Pace = USUAL_PACE,
        per_connection: int = 1,
        polled: bool = False,
    ) -> None:
        """Set up a pusher that makes its pages with `build`.

        A `polled` page is built again and again, so nobody need say that it has changed.
        """
        self._context, self._build, self._encode = context, build, encode
        self._pace, self._per_connection = pace, per_connection
        self._polled = polled
        self._pages: dict[K, _Page[K, P]] = {}
        self._followed: dict[Session, list[K]] = {}
        self._unmarked: dict[K, None] = {}
        self._marked: OrderedDict[K, float] = OrderedDict()
        """When each is due to be built, soonest first."""
        self._queue: FairQueue[_Page[K, P] | _Follow[K, P]] = FairQueue(context.clock)
        """Pages to build, and followers to send to."""
        self._busy = False
        self._paid_until = -inf
        self._alarm = Alarm(context.clock, lambda: context.spawn(self._serve()))

    def __len__(self) -> int:
        """The connections that follow something."""
        return len(self._followed)

    def followers(self, key: K) -> Collection[Session]:
        page = self._pages.get(key)
        return page.followers.keys() if page else ()

    def follow(self, session: Session, key: K, told: P, fresh: bool = False) -> None:
        """Push whatever differs from `told`. One page too many replaces the session's oldest.

        `fresh` promises a call of `changed` for any change that `told` lacks.
        """
        if session.gone:
            return
        fresh = fresh and session not in self.followers(key)  # Else a change is dropped with it.
        self.unfollow(session, key)
        payer = Payer(session.address, session.player.id)
        if key not in self._pages:
            self._pages[key], self._unmarked[key] = _Page(key, told, payer), None
        page = self._pages[key]
        page.followers[session] = _Follow(session, page, told, payer)
        followed = self._followed.setdefault(session, [])
        followed.append(key)
        if len(followed) > self._per_connection:
            self.unfollow(session, followed[0])
        if not fresh:
            self.changed(key)  # It may have, while `told` was read.

    def unfollow(self, session: Session, key: K) -> None:
        if key not in self._followed.get(session, ()):
            return
        page = self._pages[key]
        self._queue.discard(page.followers.pop(session))
        self._followed[session].remove(key)
        if not self._followed[session]:
            del self._followed[session]
        if not page.followers:
            del self._pages[key]
            self._unmarked.pop(key, None)
            self._marked.pop(key, None)
            self._queue.discard(page)
        if not self._pages:
            self._alarm.cancel()

    def forget(self, session: Session) -> None:
        """Stop all pushes to this session."""
        for key in list(self._followed.get(session, ())):
            self.unfollow(session, key)

    def changed(self, key: K) -> None:
        if key in self._unmarked:
            del self._unmarked[key]
            self._marked[key] = self._context.clock.now() + self._pace.gather_seconds
            self._arm()

    def all_changed(self) -> None:
        for key in list(self._unmarked):
            self.changed(key)

    def _arm(self) -> None:
        if not self._busy and not self._context.lifecycle.stopping:
            due = self._context.clock.now() if self._queue.ready else self._next_due()
            self._alarm.ring_by(max(due, self._paid_until))

    def _next_due(self) -> float:
        return next(iter(self._marked.values()), inf)

    async def _serve(self) -> None:
        clock, queue, pace = self._context.clock, self._queue, self._pace
        messages: dict[_Page[K, P], bytes] = {}  # Not kept for long: one may hold a time left.
        builds: list[Deferred[None]] = []
        self._busy = True
        try:
            self._queue_due_pages()
            while builds or self._may_go_on():
                task = queue.take()
                address, seconds = task.payer.address, 1 / pace.per_second
                try:
                    if isinstance(task, _Follow):
                        seconds = max(seconds, self._send(task, messages) / BYTES_PER_SECOND)
                    else:
                        builds.append(Deferred.fromCoroutine(self._rebuild(task)))
                finally:
                    queue.served(address, seconds)
                self._paid_until = max(self._paid_until, clock.now()) + seconds
                if builds and (len(builds) == pace.builds_at_once or not self._may_go_on()):
                    await DeferredList(builds)
                    builds.clear()
                    messages.clear()
                if not builds:  # So a page has one build under way at the most.
                    self._queue_due_pages()
        finally:
            self._busy = False
            self._arm()

    def _may_go_on(self) -> bool:
        return self._queue.ready and self._paid_until < self._context.clock.now() + BURST_SECONDS

    def _queue_due_pages(self) -> None:
        while self._next_due() <= self._context.clock.now():
            page = self._pages[self._marked.popitem(last=False)[0]]
            page.payer = next(iter(page.followers.values())).payer
            # Other addresses may be waiting for it, so it goes before its payer's own messages.
            self._queue.add(page, page.payer, urgent=True)

    async def _rebuild(self, page: _Page[K, P]) -> None:
        follows = list(page.followers.values())  # A later one may have been told something newer.
        self._unmarked[page.key] = None
        if self._polled:
            self.changed(page.key)
        try:
            built = await self._build(page.key)
        except Refusal as refusal:
            if refusal.error.code == "unavailable":
                self.changed(page.key)
            return
        except Exception as bug:
            self._context.report_bug(bug)
            return
        if built != page.latest:
            page.latest = built
        for follow in follows:
            if follow.told is page.latest or follow.told == page.latest:
                follow.told = page.latest
                self._queue.discard(follow)
            elif follow not in self._queue and page.followers.get(follow.session) is follow:
                self._queue.add(follow, follow.payer)

    def _send(self, follow: _Follow[K, P], messages: dict[_Page[K, P], bytes]) -> int:
        """Send the latest version, and give its size."""
        page = follow.page
        if page not in messages:
            messages[page] = self._encode(page.latest)
        follow.told = page.latest
        follow.session.send(messages[page])
        return len(messages[page])
