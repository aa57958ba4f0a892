"""A change that is folded but not yet stored: the table after it, its rows and its events."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from patternhall.engine.mode import Event
from patternhall.server.rooms.entries import Checkpointed, Entry, encode_entry
from patternhall.server.rooms.table import Table
from patternhall.server.store import rooms
from patternhall.server.store.interface import Row, Sql, Work


class Draft(Struct, frozen=True):
    table: Table
    events: tuple[Event, ...]
    rows: list[Row]
    work: Work[None] | None
    """What must share the rows' transaction. A plain move has none."""


def draft(before: Table, entries: Sequence[Entry], wall_ms: int, also: Work[None] | None) -> Draft:
    """Raises the engine's Illegal."""
    table, code = before, before.head.code
    rows = []
    events: tuple[Event, ...] = ()
    for entry in entries:
        rows.append((code, table.length, wall_ms, encode_entry(entry)))
        table, step = table.fold(entry)
        events += step.events
        if step.checkpoint is not None and table.match:
            saved = table.match.checkpoint(step.checkpoint)
            checkpoint = Checkpointed(saved, table.head.assisted, table.head.par)
            rows.append((code, table.length, wall_ms, encode_entry(checkpoint)))
            table, _ = table.fold(checkpoint)
    if table.head is before.head and not table.over:
        return Draft(table, events, rows, None)
    return Draft(table, events, rows, partial(_index, also, before, table, wall_ms))


def _index(also: Work[None] | None, before: Table, after: Table, wall_ms: int, sql: Sql) -> None:
    if also:
        also(sql)
    rooms.update(sql, before, after, wall_ms)
