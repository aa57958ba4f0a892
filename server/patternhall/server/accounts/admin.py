"""`admin link`: a way back for a player who has lost every other."""

from dataclasses import dataclass

from patternhall.protocol.values import Player, Tagged
from patternhall.server.admin.dispatch import AdminDispatch, Text
from patternhall.server.base import ids
from patternhall.server.base.clock import DAY_MS, iso_time
from patternhall.server.cluster.admin_fanout import Rows
from patternhall.server.config.settings import Settings
from patternhall.server.context import Context
from patternhall.server.store import audit_log, players
from patternhall.server.store.interface import Sql, write
from patternhall.server.store.locks import lock


class Link(Tagged, tag="link", frozen=True):
    player: Text


@dataclass(frozen=True)
class LinkCommand:
    context: Context

    def register(self, admin: AdminDispatch) -> None:
        admin.add({Link: self.link})

    async def link(self, command: Link) -> Rows:
        context, now_ms = self.context, self.context.clock.wall_ms()
        code = ids.new_code(context.rng, ids.LINK_LENGTH)

        def work(sql: Sql) -> Player:
            lock(sql, command.player)
            player = players.existing(sql, command.player)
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
