"""The players who were renamed or deleted a moment ago."""

from collections.abc import Mapping
from math import inf

from patternhall.server.base.clock import Clock
from patternhall.server.players.notices import NameChanged, Notice, SignedOut

KEPT = 1000
RENAMED_SECONDS = 60
"""Longer than a read takes. It ends because the news of a later name may be lost."""


class RecentNames:
    """A read or a request that was under way then still has the old name, and must not show it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._renamed: dict[str, tuple[str, float]] = {}
        """Each name, and until when it holds."""
        self._deleted: dict[str, None] = {}

    def correct(self, names: Mapping[str, str]) -> dict[str, str]:
        """By id. Deleted players are left out."""
        corrected = {}
        for player_id, name in names.items():
            if player_id not in self._deleted:
                newer, until = self._renamed.get(player_id, (name, -inf))
                corrected[player_id] = newer if self._clock.now() < until else name
        return corrected

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            player = notice.player
            self._renamed.pop(player.id, None)
            self._renamed[player.id] = player.name, self._clock.now() + RENAMED_SECONDS
        elif isinstance(notice, SignedOut) and notice.kept_token_hash is None:
            self._renamed.pop(notice.player_id, None)
            self._deleted[notice.player_id] = None
        for recent in (self._renamed, self._deleted):
            if len(recent) > KEPT:
                del recent[next(iter(recent))]
