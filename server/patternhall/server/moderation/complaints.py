"""What any player can do about another: report them, or block them."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from patternhall.protocol import moderation as ask
from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Ok
from patternhall.protocol.values import Player
from patternhall.server.base.ids import tidy
from patternhall.server.context import Context
from patternhall.server.rooms.internal_calls import decline_offers
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Reply, Session
from patternhall.server.store import blocks, players, reports
from patternhall.server.store.interface import Sql, write

WRITE_COST = 5
"""In look-ups."""


@dataclass(frozen=True)
class Complaints:
    context: Context
    router: Router

    def register(self, dispatch: Dispatch) -> None:
        dispatch.add(
            {
                ask.Report: self.report,
                ask.Block: self.block,
                ask.Unblock: self.unblock,
                ask.Blocks: self.list_blocks,
            }
        )

    async def report(self, session: Session, request: ask.Report, reply: Reply) -> None:
        own_id, now_ms = self._pay(session, request.player), self.context.clock.wall_ms()
        self.context.rates.reports.spend(session.address)
        room = request.room and tidy(request.room)

        def work(sql: Sql) -> None:
            player = players.existing(sql, request.player)
            reports.add(sql, own_id, player, request.reason, room, now_ms)

        await write(self.context.store, work)
        reply(Ok())

    async def block(self, session: Session, request: ask.Block, reply: Reply) -> None:
        own_id, now_ms = self._pay(session, request.player), self.context.clock.wall_ms()

        def work(sql: Sql) -> Player:
            other = players.existing(sql, request.player)
            blocks.add(sql, own_id, other.id, now_ms)
            return other

        other = await write(self.context.store, work)
        reply(Ok())
        decline = partial(decline_offers, self.context, self.router)
        with suppress(Refusal):  # An offer that stays will expire, and the gate refuses it.
            await decline(session.player, lambda offer: offer.sender == other.id)
            await decline(other, lambda offer: offer.sender == own_id)

    async def unblock(self, session: Session, request: ask.Unblock, reply: Reply) -> None:
        own_id = self._pay(session, request.player)
        await write(self.context.store, lambda sql: blocks.remove(sql, own_id, request.player))
        reply(Ok())

    async def list_blocks(self, session: Session, request: ask.Blocks, reply: Reply) -> None:
        own_id = session.player.id
        reply(ask.BlockList(await session.query(lambda sql: blocks.of_player(sql, own_id))))

    def _pay(self, session: Session, other_id: str) -> str:
        """Charge the sender for a request about another player, and give the sender's id."""
        if other_id == session.player.id:
            raise Refusal("illegal", "that is your own id: give another player's")
        self.context.rates.queries.spend(session.player.id, WRITE_COST)
        return session.player.id
