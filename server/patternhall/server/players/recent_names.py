"""The players who were renamed or deleted a moment ago."""

from collections.abc import Mapping

from cachetools import FIFOCache, TTLCache

from patternhall.server.base.clock import Clock
from patternhall.server.players.notices import NameChanged, Notice, SignedOut

KEPT = 1000
RENAMED_SECONDS = 60
"""Longer than a read takes. It ends because the news of a later name may be lost."""


class RecentNames:
    """Remembers who was just renamed or deleted.

    A read or a request that was under way then still has the old name, and must not show it.
    """

    def __init__(self, clock: Clock) -> None:
        self._renamed: TTLCache[str, str] = TTLCache(KEPT, RENAMED_SECONDS, clock.now)
        self._deleted: FIFOCache[str, None] = FIFOCache(KEPT)

    def correct(self, names: Mapping[str, str]) -> dict[str, str]:
        """Bring these names, by player id, up to date. Deleted players are left out."""
        return {
            player_id: self._renamed.get(player_id, name)
            for player_id, name in names.items()
            if player_id not in self._deleted
        }

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            self._renamed[notice.player.id] = notice.player.name
        elif isinstance(notice, SignedOut) and notice.kept_token_hash is None:
            self._renamed.pop(notice.player_id, None)
            self._deleted[notice.player_id] = None
