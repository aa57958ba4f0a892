"""Subscribing a device to notifications, and saying whether its page is in view."""

from dataclasses import dataclass

from patternhall.protocol import web_push as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.server.agenda.push import sealing
from patternhall.server.agenda.push.courier import Courier
from patternhall.server.agenda.push.in_view import InView
from patternhall.server.config.push_services import origin_of, service_of
from patternhall.server.context import Context
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import bans, players, web_push
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.web_push import Subscription

WRITE_COST = 5
"""In look-ups."""


@dataclass(frozen=True)
class PushRequests:
    context: Context
    courier: Courier
    in_view: InView

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.PushKey: self.push_key,
                ask.SubscribePush: self.subscribe,
                ask.UnsubscribePush: self.unsubscribe,
                ask.InView: self.note_view,
            }
        )

    async def push_key(self, session: Session, request: ask.PushKey, reply: Reply) -> None:
        self.context.rates.queries.spend(session.player.id)
        reply(ask.ServerPushKey((await self.courier.signer()).public_key))

    async def subscribe(self, session: Session, request: ask.SubscribePush, reply: Reply) -> None:
        context, player_id, address = self.context, session.player.id, session.address
        context.rates.queries.spend(player_id)
        if not service_of(request.endpoint, context.settings.push_services):
            raise Refusal("forbidden", "this server does not send to your browser's push service")
        sealing.check_keys(request.p256dh, request.auth)
        site, now_ms = sealing.site_in(request.site), context.clock.wall_ms()
        new = Subscription(
            request.endpoint, player_id, session.token_hash, request.p256dh, request.auth, site
        )

        def store(sql: Sql) -> None:
            players.by_token(sql, new.token)
            bans.refuse_banned(sql, player_id, address, now_ms)
            web_push.add(sql, new, now_ms)

        # A page says it again at each visit, which needs no write.
        if new not in await session.query(lambda sql: web_push.of_players(sql, [player_id])):
            context.rates.queries.spend(player_id, WRITE_COST)
            await write(context.store, store)
        reply(Ok())

    async def unsubscribe(
        self, session: Session, request: ask.UnsubscribePush, reply: Reply
    ) -> None:
        """End a subscription, whoever made it: its browser may be another player by now."""
        self.context.rates.queries.spend(session.player.id, WRITE_COST)
        if origin_of(request.endpoint):
            await write(self.context.store, lambda sql: web_push.remove(sql, request.endpoint))
        reply(Ok())

    async def note_view(self, session: Session, request: ask.InView, reply: Reply) -> None:
        session.pay_for_moves()
        self.in_view.note(session, request.visible)
        reply(Ok())
