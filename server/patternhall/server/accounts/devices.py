"""A player's devices, one for each token. When they are too many, the longest unused goes."""

from contextlib import suppress
from dataclasses import dataclass

from patternhall.protocol.errors import Refusal
from patternhall.server.context import Context
from patternhall.server.players.notices import DevicesEvicted, Notices
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import players
from patternhall.server.store.interface import Sql, write


@dataclass(frozen=True)
class Devices:
    """Keeps the order in which devices were used. If the store fails, a later call catches up."""

    context: Context
    connections: Connections
    notices: Notices

    async def mark_used(self, player_id: str, token_hash: str) -> None:
        now_ms = self.context.clock.wall_ms()

        def work(sql: Sql) -> None:
            players.mark_seen(sql, player_id, now_ms)
            players.mark_used(sql, {token_hash: now_ms})

        with suppress(Refusal):
            await write(self.context.store, work)

    async def make_room_for(self, player_id: str, token_hash: str) -> None:
        """Sign out the devices that are too many, now that the player has this new one."""
        store, now_ms = self.context.store, self.context.clock.wall_ms()
        sessions = sorted(self.connections.of(player_id), key=lambda each: -each.quiet_seconds)
        used_ms = {each.token_hash: now_ms - round(1000 * each.quiet_seconds) for each in sessions}

        def work(sql: Sql) -> list[str]:
            players.mark_used(sql, used_ms)
            return players.evict_devices(sql, player_id, token_hash)

        with suppress(Refusal):
            held = await store.read(lambda sql: players.devices(sql, player_id))
            if len(held) > players.MAX_TOKENS and (evicted := await write(store, work)):
                self.notices.tell(DevicesEvicted(player_id, tuple(evicted)))
