"""Pruning on a node, which cannot see the others' connections."""

from patternhall.server.base.clock import DAY_MS
from patternhall.server.retention import Pruner
from patternhall.server.store import seekers
from patternhall.server.store.interface import Sql, write


class SharedPruner(Pruner):
    async def _prune_all(self) -> None:
        """Whoever is connected here counts as seen, long before any node could think them gone."""
        app = self._app
        now_ms, connected = app.clock.wall_ms(), [s.player.id for s in app.connections]

        def work(sql: Sql) -> None:
            sql.execute(
                "UPDATE players SET seen_ms = ? WHERE id = ANY(ARRAY(SELECT id FROM players "
                "WHERE id = ANY(?) AND seen_ms < ? FOR UPDATE SKIP LOCKED))",
                (now_ms, connected, now_ms - DAY_MS // 2),
            )
            seekers.forget_stranded(sql, now_ms)

        await write(app.store, work)
        await super()._prune_all()
