"""A record as a finished room in the store: the reverse of `archive`, for `patternhall view`."""

from contextlib import suppress
from datetime import datetime
from random import Random

import msgspec

from patternhall.protocol.record import Record
from patternhall.protocol.values import Player
from patternhall.server.base import ids
from patternhall.server.base.clock import utc_day
from patternhall.server.rooms.events import Assisted, Created, Entry, Started, encode_entry
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.transaction import prepare
from patternhall.server.store import players, rooms
from patternhall.server.store.interface import Sql
from patternhall.server.store.occupant import AI_PREFIX, Occupant


def store_record(sql: Sql, record: Record, wall_ms: int, rng: Random) -> str:
    """Store a record as a finished room, and give its code.

    The record must verify, and the store hold no room of its code. Nobody is rated.
    """
    code = record.room if ids.is_room_code(record.room) else ids.new_code(rng)
    seats = _add_players(sql, record, wall_ms, rng)
    created = Created(
        game=record.game,
        mode=record.mode,
        rules=record.rules,
        options=record.options,
        deal=record.deal,
        salt=record.salt,
        seats=seats,
        creator=None,
        rated=record.rated,
        # Today's Daily would be private, but whoever has its record has seen it all.
        day=record.day if record.day and record.day < utc_day(wall_ms) else None,
    )
    entries: list[Entry] = [Started(), *[Assisted()] * record.assisted]
    entries += msgspec.to_builtins(record.moves)
    finished_ms = _finished_ms(record, wall_ms)
    folded = prepare(RoomState.open(code, created), entries, finished_ms, None)
    head, result = folded.state.head, folded.state.result
    summary = rooms.Summary(
        record.game, record.mode, record.options, "over", seats, record.assisted, result
    )
    rooms.add(sql, code, None, finished_ms, False, head.has_ai, summary)
    rooms.update(sql, code, finished_ms, False, (head.started_seq, head.checkpoint_seq), summary)
    for row in [(code, 0, finished_ms, encode_entry(created)), *folded.rows]:
        sql.execute("INSERT INTO log (room, seq, wall_ms, body) VALUES (?, ?, ?, ?)", row)
    return code


def _add_players(sql: Sql, record: Record, wall_ms: int, rng: Random) -> tuple[Occupant, ...]:
    seats = []
    for seat in record.seats:
        if seat.level:
            seats.append(Occupant(AI_PREFIX + seat.level, "ai"))
            continue
        player_id = ids.new_player_id(rng) if players.find(sql, seat.id) else seat.id
        player = Player(player_id, seat.name, bot=seat.kind != "human")
        players.add(sql, player, ids.hashed(ids.new_token(rng)), wall_ms)
        seats.append(Occupant.of(player))
    return tuple(seats)


def _finished_ms(record: Record, wall_ms: int) -> int:
    """Read when a record's game finished, though the record may hold any text there."""
    with suppress(ValueError, OverflowError):
        finished_ms = round(datetime.fromisoformat(record.finished_at).timestamp() * 1000)
        if 0 <= finished_ms <= wall_ms:
            return finished_ms
    return wall_ms
