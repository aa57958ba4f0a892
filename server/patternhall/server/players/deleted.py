"""The players who were deleted a moment ago."""

from patternhall.server.players.notices import Notice, SignedOut

KEPT = 1000


class RecentlyDeleted:
    """A read or a request that was under way then still has the name, and must not show it."""

    def __init__(self) -> None:
        self._ids: dict[str, None] = {}

    def __contains__(self, player_id: object) -> bool:
        return player_id in self._ids

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, SignedOut) and notice.kept_token_hash is None:
            self._ids[notice.player_id] = None
            if len(self._ids) > KEPT:
                del self._ids[next(iter(self._ids))]
