"""`admin link`: a way back for a player who has lost every other, or a way in for a moderator."""

from dataclasses import dataclass

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player, Tagged
from patternhall.server.admin.dispatch import AdminDispatch, Text
from patternhall.server.base import ids
from patternhall.server.base.clock import DAY_MS, iso_time
from patternhall.server.cluster.admin_fanout import Rows
from patternhall.server.config.settings import Settings
from patternhall.server.context import Context
from patternhall.server.store import audit_log, invitations, players
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.locks import lock


class Link(Tagged, tag="link", frozen=True):
    player: Text | None = None
    moderator: bool = False


@dataclass(frozen=True)
class LinkCommand:
    context: Context

    def register(self, admin: AdminDispatch) -> None:
        admin.add({Link: self.link})

    async def link(self, command: Link) -> Rows:
        if command.moderator == (command.player is not None):
            raise Refusal("malformed", "give either a player's id or --moderator")
        return await (self._invite() if command.player is None else self._sign_in(command.player))

    async def _invite(self) -> Rows:
        context, until_ms = self.context, self.context.clock.wall_ms() + DAY_MS
        code = ids.new_code(context.rng, ids.LINK_LENGTH)
        await write(context.store, lambda sql: invitations.add(sql, ids.hashed(code), until_ms))
        url = f"{_site_url(context.settings)}#/moderate/invitation/{code}"
        return [{"link": code, "url": url, "until": iso_time(until_ms)}]

    async def _sign_in(self, player_id: str) -> Rows:
        context, now_ms = self.context, self.context.clock.wall_ms()
        code = ids.new_code(context.rng, ids.LINK_LENGTH)

        def work(sql: Sql) -> Player:
            lock(sql, player_id)
            player = players.existing(sql, player_id)
            players.add_link(sql, player.id, ids.hashed(code), now_ms, now_ms + DAY_MS)
            players.mark_seen(sql, player.id, now_ms)  # Else they might be pruned before they come.
            audit_log.add(sql, None, audit_log.Entry("link", player.id), now_ms)
            return player

        player = await write(context.store, work)
        url = f"{_site_url(context.settings)}#/link/{code}"
        return [{"name": player.name, "link": code, "url": url, "until": iso_time(now_ms + DAY_MS)}]


def _site_url(settings: Settings) -> str:
    if settings.site_url:
        return settings.site_url
    if settings.allowed_origins:
        return settings.allowed_origins[0] + "/"
    host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.port}/"
