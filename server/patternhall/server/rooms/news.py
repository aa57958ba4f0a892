"""The news that a room's end brings its players. It is stored in the same transaction."""

from collections.abc import Callable

from patternhall.server.rooms.state import RoomState
from patternhall.server.store import news
from patternhall.server.store.interface import Sql, Work
from patternhall.server.store.news import Item

BUSY = "busy"


def with_news(
    work: Work[None] | None,
    before: RoomState,
    after: RoomState,
    present: Callable[[str], bool],
    wall_ms: int,
) -> Work[None] | None:
    """Add to the work that ends a room the news of that."""
    items = _of_offer(after) if after.head.closed else _of_game(before, present)
    if not items:
        return work

    def both(sql: Sql) -> None:
        if work:
            work(sql)
        news.add(sql, items, wall_ms)

    return both


def _of_offer(state: RoomState) -> list[Item]:
    """Tell of a challenge or a rematch that came to nothing those who did not end it."""
    head, sender, why = state.head, state.head.created.creator, state.head.closed_as
    invited = [who for who in head.created.reserved if who and not who.level and who.id != sender]
    if not sender or not invited:
        return []
    kind = why if why in ("declined", "expired") else "withdrawn"
    reason, items = why if why == BUSY else None, []
    if kind != "withdrawn" or reason:
        other = invited[0].id if len(invited) == 1 else None
        items.append(Item(sender, kind, other, head.code, reason=reason, sent=True))
    for who in invited:
        if kind == "withdrawn" or (kind == "expired" and who in head.seats):
            items.append(Item(who.id, kind, sender, head.code, reason=reason))
    return items


def _of_game(before: RoomState, present: Callable[[str], bool]) -> list[Item]:
    """Tell the people who had finished their run, or who were not there to see the end."""
    head, match = before.head, before.match
    if match is None or len(head.players) < 2:
        return []
    in_play, items = match.in_play(), []
    for seat, who in enumerate(head.seats):
        if who and who.kind == "human":
            if seat not in in_play:
                items.append(Item(who.id, "race_ended", room=head.code))
            elif not present(who.id):
                items.append(Item(who.id, "game_ended", room=head.code))
    return items
