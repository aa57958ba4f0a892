"""Becoming a moderator with the host's link, for someone who is a player already."""

from dataclasses import dataclass

from patternhall.protocol.moderation import BecomeModerator
from patternhall.protocol.replies import Ok
from patternhall.server.accounts.account_change import change_account
from patternhall.server.base import ids
from patternhall.server.context import Context
from patternhall.server.players.notices import BulletinChanged, Notices
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import invitations


@dataclass(frozen=True)
class Invitations:
    context: Context
    notices: Notices

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add({BecomeModerator: self.accept})

    async def accept(self, session: Session, request: BecomeModerator, reply: Reply) -> None:
        context, player_id = self.context, session.player.id
        context.rates.queries.spend(player_id)
        context.rates.wrong_codes.spend(session.address)  # Right ones are too rare to refund.
        secret, now_ms = ids.hashed(ids.tidy(request.link)), context.clock.wall_ms()
        await change_account(
            session, lambda sql: invitations.accept(sql, secret, player_id, now_ms)
        )
        reply(Ok())
        self.notices.tell(BulletinChanged())
