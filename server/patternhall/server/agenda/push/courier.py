"""Takes notifications to the push services, a few at a time to each.

Those that still wait when the server stops are lost. The player's agenda shows the same things.
"""

from base64 import urlsafe_b64encode
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Container, Mapping
from functools import partial
from hashlib import sha256
from typing import NamedTuple

import msgspec

from patternhall.server.agenda.push import sealing
from patternhall.server.agenda.push.occasions import Notification
from patternhall.server.config.push_services import origin_of, service_of
from patternhall.server.context import Context
from patternhall.server.store import meta, offers, web_push
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.web_push import Subscription

AT_ONCE = 8
MAX_WAITING = 10_000
"""Both for each service, so that one which hangs holds up no other."""
RETRY_SECONDS = 30, 300
LONGEST_WAIT_SECONDS = 3600
URGENT_SECONDS = 600
GONE = 404, 410
NO_ANSWER = 0


class Answer(NamedTuple):
    status: int
    """Or `NO_ANSWER`."""
    retry_after: str = ""


Post = Callable[[str, Mapping[str, str], bytes], Awaitable[Answer]]
"""Posts headers and a body to an endpoint. It follows no redirect, and answers in bounded time."""


async def post_nowhere(endpoint: str, headers: Mapping[str, str], body: bytes) -> Answer:
    """The `Post` of an app that has no network."""
    return Answer(NO_ANSWER)


class _Parcel(NamedTuple):
    subscription: Subscription
    notification: Notification
    until: float
    tries: int = 0

    @property
    def key(self) -> tuple[str, str]:
        return self.subscription.endpoint, self.notification.subject

    def still_holds(self, sql: Sql) -> bool:
        """Whether its device is still signed in, and its offer open. It may have waited long."""
        player_id, room = self.subscription.player, self.notification.offer
        if room and all(offer.room != room for offer in offers.made_to(sql, player_id)):
            return False
        return self.subscription in web_push.of_players(sql, [player_id])


class Courier:
    def __init__(self, context: Context, post: Post, in_view: Container[str]) -> None:
        self._context, self._post, self._in_view = context, post, in_view
        self._signer: sealing.Signer | None = None
        self._newest: defaultdict[str, dict[tuple[str, str], _Parcel]] = defaultdict(dict)
        """By service: all that is not yet delivered or given up."""
        self._ready: defaultdict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        self._running: Counter[str] = Counter()

    async def signer(self) -> sealing.Signer:
        """The server's key, which is made when it is first needed. Raises Refusal."""
        if self._signer is None:
            context, candidate = self._context, sealing.new_secret(self._context.rng)
            secret = await write(context.store, lambda sql: meta.push_secret(sql, candidate))
            self._signer = sealing.Signer(context.clock, secret)
        return self._signer

    def send(self, subscription: Subscription, notification: Notification) -> None:
        """Queue a notification, in place of an older one about the same thing."""
        service = service_of(subscription.endpoint, self._context.settings.push_services)
        if service is None:  # The host has taken it off the list.
            return
        until = self._context.clock.now() + notification.seconds
        parcel, newest = _Parcel(subscription, notification, until), self._newest[service]
        if len(newest) >= MAX_WAITING and parcel.key not in newest:
            self._context.metrics.notifications.labels("dropped").inc()
            return
        newest[parcel.key] = parcel
        self._make_ready(service, parcel)

    def _make_ready(self, service: str, parcel: _Parcel) -> None:
        if self._newest[service].get(parcel.key) is parcel:
            self._ready[service][parcel.key] = None
            if self._running[service] < AT_ONCE:
                self._context.spawn(self._work(service))

    async def _work(self, service: str) -> None:
        context, ready, newest = self._context, self._ready[service], self._newest[service]
        self._running[service] += 1
        while ready and not context.lifecycle.stopping:
            key = next(iter(ready))
            del ready[key]
            parcel, wait = newest[key], None
            try:
                wait = await self._deliver(parcel)
            except Exception as problem:
                context.as_refusal(problem)
                wait = self._failed(parcel, Answer(NO_ANSWER))
            if newest.get(key) is not parcel:
                continue
            if wait is None:
                del newest[key]
            else:
                newest[key] = again = parcel._replace(tries=parcel.tries + 1)
                due = context.clock.now() + wait
                context.clock.call_at(due, partial(self._make_ready, service, again))
        self._running[service] -= 1

    async def _deliver(self, parcel: _Parcel) -> float | None:
        """Try once, and give the seconds until the next try, if there is to be one."""
        context, (subscription, notification, until, _) = self._context, parcel
        endpoint, player_id, signer = (
            subscription.endpoint,
            subscription.player,
            await self.signer(),
        )
        holds = await context.store.read(parcel.still_holds)
        seconds = round(until - context.clock.now())
        if not holds or player_id in self._in_view or seconds <= 0:
            return None
        site = sealing.site_in(context.settings.site_url) or subscription.site
        topic = _topic(subscription, notification)
        headers = {
            "Authorization": signer.authorization(origin_of(endpoint) or "", site),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(seconds),
            "Topic": topic,
            "Urgency": "high" if seconds <= URGENT_SECONDS else "normal",
        }
        shown = {
            "title": notification.title,
            "body": notification.body,
            "screen": notification.screen,
            "tag": topic,
        }
        body = sealing.encrypt(msgspec.json.encode(shown), subscription)
        answer = await self._post(endpoint, headers, body)
        if answer.status in GONE:
            context.metrics.notifications.labels("gone").inc()
            await write(context.store, lambda sql: web_push.remove(sql, endpoint))
        elif 200 <= answer.status < 300:
            context.metrics.notifications.labels("sent").inc()
        else:
            return self._failed(parcel, answer)
        return None

    def _failed(self, parcel: _Parcel, answer: Answer) -> float | None:
        """Count a failure, and give the seconds until the next try if it is worth one."""
        self._context.metrics.notifications.labels("failed").inc()
        passing = answer.status in (NO_ANSWER, 429) or answer.status >= 500
        if not passing or parcel.tries == len(RETRY_SECONDS):
            return None
        asked = answer.retry_after
        wait = int(asked) if asked.isdecimal() and len(asked) < 9 else RETRY_SECONDS[parcel.tries]
        return wait if wait <= LONGEST_WAIT_SECONDS else None


def _topic(subscription: Subscription, notification: Notification) -> str:
    """Name what a notification is about, in a way that tells the push service nothing."""
    digest = sha256(f"{subscription.auth} {notification.subject}".encode()).digest()
    return urlsafe_b64encode(digest[:24]).decode()
