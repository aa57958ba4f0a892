"""Finished games, read from their logs: records, replays and the positions for a review.

These run on the store's reading threads, and need no room in memory. `measure` comes first: it
makes the cheap checks, and says what the rest will cost.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from patternhall.engine.match import STARTED, Match, Move, seen_by
from patternhall.engine.mode import Event
from patternhall.protocol import record
from patternhall.protocol.errors import Refusal
from patternhall.protocol.record import Record, RecordMove, RecordSeat
from patternhall.protocol.replies import ReplayPage, ReplayStep
from patternhall.protocol.values import Result
from patternhall.server.base.clock import iso_time
from patternhall.server.base.ids import is_room_code
from patternhall.server.rooms.events import Checkpointed, decode_entry
from patternhall.server.rooms.permissions import check_may_see
from patternhall.server.rooms.recovery import (
    Loaded,
    Unreadable,
    fold_log,
    load,
    no_room,
    unreadable_room,
)
from patternhall.server.rooms.state import Head
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import rooms
from patternhall.server.store.interface import Sql

ENTRIES_PER_QUERY = 100
ENTRIES_PER_STEP = 4
"""Building a step's view costs as much as folding this many entries."""
WINDOW = 32
"""Entries to read at a time, of a log that may be long."""

Steps = Iterator[tuple[int, Match, tuple[Event, ...]]]
"""Each step's number, match and events."""


class Size(NamedTuple):
    head: Head
    """As the room was created."""
    entries: int
    entries_to_load: int

    @property
    def whole_cost(self) -> int:
        """What `read_finished` costs, in look-ups."""
        return (self.entries + self.entries_to_load) // ENTRIES_PER_QUERY

    def page_cost(self, steps: int) -> int:
        shown = min(steps, self.entries) * ENTRIES_PER_STEP
        return (2 * self.entries_to_load + shown) // ENTRIES_PER_QUERY


class Finished(NamedTuple):
    loaded: Loaded
    finished_ms: int
    moves: list[Move]
    rated: bool

    def steps(self) -> Steps:
        return _steps(self.loaded.state.head, None, self.moves)

    def record(self) -> Record:
        state, head = self.loaded.state, self.loaded.state.head
        created = head.created
        cards = filter(None, seat_cards(head.seats, self.loaded.names))
        unsealed = Record(
            format=record.FORMAT,
            room=head.code,
            game=created.game,
            mode=created.mode,
            rules=created.rules,
            options=created.options,
            seats=[RecordSeat(card.id, card.name, card.kind, card.level) for card in cards],
            finished_at=iso_time(self.finished_ms),
            day=created.day,
            rated=self.rated,
            assisted=head.assisted,
            deal=created.deal,
            salt=created.salt,
            deal_hash=head.deal_hash,
            moves=msgspec.convert(self.moves, list[RecordMove]),
            result=msgspec.convert(state.result, Result),
            checksum="",
        )
        return msgspec.structs.replace(unsealed, checksum=record.checksum(unsealed))


def measure(sql: Sql, code: str, reader_id: str | None, today: str) -> Size:
    """Find the size of a finished game's log.

    Raises Refusal: `no_room`, `forbidden`, or `illegal` for a game that is not over.
    """
    first = rooms.read_span(sql, code, 0, 0) if is_room_code(code) else []
    if not first:
        raise no_room()
    try:
        head = fold_log(code, first)[0].head
    except Unreadable:
        raise unreadable_room() from None
    check_may_see(head, reader_id, today)
    if rooms.finished_ms(sql, code) is None:
        raise _not_finished()
    return Size(head, *rooms.log_length(sql, code))


def read_finished(sql: Sql, code: str, reader_id: str | None, today: str) -> Finished:
    """Read the whole of a finished game. Raises Refusal, as `measure` does."""
    loaded, finished_ms = _load_finished(sql, code, reader_id, today)
    entries = (decode_entry(body) for _, _, body in rooms.read_log(sql, code, whole=True))
    moves = [entry for entry in entries if isinstance(entry, dict)]
    created = loaded.state.head.created
    rated = rooms.changed_ratings(sql, code) if created.all_must_act else created.rated
    return Finished(loaded, finished_ms, moves, rated)


def read_page(
    sql: Sql, code: str, reader_id: str | None, today: str, seat: int | None, start: int, limit: int
) -> ReplayPage:
    """Read one page of a replay.

    Of a game with checkpoints, it reads little more than it shows. Raises Refusal.
    """
    state = _load_finished(sql, code, reader_id, today)[0].state
    head = state.head
    assert state.match is not None
    if seat is not None and seat >= len(head.seats):
        raise Refusal("malformed", "this game has no such seat")
    if head.checkpoint_seq:
        seq, checkpoint = _checkpoint_before(sql, head, start)
        total, moves = state.match.seq, _moves_after(sql, code, seq)
    else:
        every = list(_moves_after(sql, code, head.started_seq))
        checkpoint, total, moves = None, len(every) + 1, iter(every)
    wanted = (step for step in _steps(head, checkpoint, moves) if step[0] >= start)
    steps = [
        ReplayStep(match.at_ms, match.view(seat, match.at_ms), seen_by(events, seat))
        for _, match, events in islice(wanted, limit)
    ]
    return ReplayPage(steps, total)


def _not_finished() -> Refusal:
    return Refusal("illegal", "this room has no finished game")


def _load_finished(sql: Sql, code: str, reader_id: str | None, today: str) -> tuple[Loaded, int]:
    if not is_room_code(code):
        raise no_room()
    finished_ms = rooms.finished_ms(sql, code)
    try:
        loaded = load(sql, code)
    except Unreadable:
        raise unreadable_room() from None
    check_may_see(loaded.state.head, reader_id, today)
    if finished_ms is None or loaded.state.match is None:
        raise _not_finished()
    return loaded, finished_ms


def _steps(head: Head, checkpoint: Checkpointed | None, moves: Iterable[Move]) -> Steps:
    """Replay the moves from the start, or from the step after a checkpoint."""
    if checkpoint:
        match = Match.restore(head.mode, head.created.deal, head.setup, checkpoint.match)
    else:
        match = Match.start(head.mode, head.created.deal, head.setup)
        yield 0, match, (STARTED,)
    for number, move in enumerate(moves, _next_step(checkpoint)):
        match, step = match.fold(move)
        yield number, match, step.events


def _next_step(checkpoint: Checkpointed | None) -> int:
    """The number of the first step after a checkpoint.

    A game with checkpoints has no secret moves, so the match's `seq` counts its steps.
    """
    return int(checkpoint.match["seq"]) if checkpoint else 1


def _checkpoint_before(sql: Sql, head: Head, step: int) -> tuple[int, Checkpointed | None]:
    """Find the last checkpoint from which a step can be reached, or the start, with its seq.

    An entry is at most one move, so no jump goes too far. Each covers half the way or more.
    """
    seq, checkpoint = head.started_seq, None
    while True:
        last = min(seq + step - _next_step(checkpoint), head.checkpoint_seq)
        found = _last_checkpoint(sql, head.code, seq + 1, last)
        if found is None:
            return seq, checkpoint
        seq, checkpoint = found


def _last_checkpoint(sql: Sql, code: str, first: int, last: int) -> tuple[int, Checkpointed] | None:
    for end in range(last, first - 1, -WINDOW):
        for seq, _, body in reversed(rooms.read_span(sql, code, max(first, end - WINDOW + 1), end)):
            if isinstance(entry := decode_entry(body), Checkpointed):
                return seq, entry
    return None


def _moves_after(sql: Sql, code: str, seq: int) -> Iterator[Move]:
    while rows := rooms.read_span(sql, code, seq + 1, seq + 2 * WINDOW):
        seq = rows[-1][0]
        for _, _, body in rows:
            if isinstance(entry := decode_entry(body), dict):
                yield entry
