"""Loading many rooms from PostgreSQL at once, because round trips would add up."""

from collections import defaultdict
from collections.abc import Sequence

from patternhall.server.rooms.recovery import Loaded, Unreadable, fold_log, never_came_in, no_room
from patternhall.server.rooms.state import RoomState
from patternhall.server.store import players
from patternhall.server.store.interface import Sql
from patternhall.server.store.rooms import LogRow


def load_all(sql: Sql, codes: Sequence[str]) -> dict[str, Loaded | Exception]:
    """What `rooms.recovery.load` gives or raises for each, in two queries."""
    logs: defaultdict[str, list[LogRow]] = defaultdict(list)
    rows = sql.execute(
        "SELECT code, reached_ms, seq, wall_ms, body FROM rooms, LATERAL ("
        "SELECT * FROM log WHERE room = code AND seq <= skip_after UNION ALL "
        "SELECT * FROM log WHERE room = code AND seq >= greatest(skip_before, skip_after + 1) "
        "ORDER BY seq) AS kept WHERE code = ANY(?) ORDER BY code, seq",
        (list(codes),),
    )
    reached: dict[str, int] = {}
    for code, reached_ms, seq, wall_ms, body in rows.fetchall():
        reached[code] = reached_ms
        logs[code].append((seq, wall_ms, body))
    outcomes: dict[str, Loaded | Exception] = {c: no_room() for c in codes if c not in logs}
    folded: dict[str, tuple[RoomState, int]] = {}
    for code, log in logs.items():
        try:
            folded[code] = fold_log(code, log)
        except Unreadable as problem:
            outcomes[code] = problem
    names = players.names(sql, {p.id for state, _ in folded.values() for p in state.head.players})
    for code, (state, moved_ms) in folded.items():
        own = {p.id: names[p.id] for p in state.head.players if p.id in names}
        outcomes[code] = Loaded(state, own, moved_ms, reached[code], never_came_in(logs[code]))
    return outcomes
