"""Finished games, read from their logs: records, replays and the positions for a review.

These run on the store's reading threads, and need no room in memory.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from patternhall.engine.match import STARTED, Match, Move, seen_by
from patternhall.engine.mode import Event
from patternhall.protocol import record
from patternhall.protocol.errors import Refusal
from patternhall.protocol.record import Record, RecordMove, RecordSeat
from patternhall.protocol.replies import ReplayStep
from patternhall.protocol.values import Result
from patternhall.server.base.clock import iso_time
from patternhall.server.base.ids import is_room_code
from patternhall.server.rooms.events import Checkpointed, decode_entry
from patternhall.server.rooms.permissions import check_may_see
from patternhall.server.rooms.recovery import Loaded, Unreadable, load, no_room, unreadable_room
from patternhall.server.rooms.viewers import seat_cards
from patternhall.server.store import rooms
from patternhall.server.store.interface import Sql


class Finished(NamedTuple):
    loaded: Loaded
    finished_ms: int
    moves: list[Move]
    checkpoints: dict[int, Checkpointed]
    """By the number of moves before each."""
    rated: bool

    def steps(self, start: int = 0) -> Iterator[tuple[int, Match, tuple[Event, ...]]]:
        """Each step's number, match and events, from `start` on."""
        head = self.loaded.state.head
        skip = max((number for number in self.checkpoints if number < start), default=0)
        if skip:
            saved = self.checkpoints[skip].match
            match = Match.restore(head.mode, head.created.deal, head.setup, saved)
        else:
            match = Match.start(head.mode, head.created.deal, head.setup)
        if start == 0:
            yield 0, match, (STARTED,)
        for number, move in enumerate(self.moves[skip:], skip + 1):
            match, step = match.fold(move)
            if number >= start:
                yield number, match, step.events

    def replay(self, seat: int | None, start: int, limit: int) -> list[ReplayStep]:
        if seat is not None and seat >= len(self.loaded.state.head.seats):
            raise Refusal("malformed", "this game has no such seat")
        return [
            ReplayStep(match.at_ms, match.view(seat, match.at_ms), seen_by(events, seat))
            for _, (_, match, events) in zip(range(limit), self.steps(start), strict=False)
        ]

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


def read_finished(sql: Sql, code: str, reader_id: str | None, today: str) -> Finished:
    """Raises Refusal: `no_room`, `forbidden`, or `illegal` for a game that is not over."""
    if not is_room_code(code):
        raise no_room()
    finished_ms = rooms.finished_ms(sql, code)
    try:
        loaded = load(sql, code)
    except Unreadable:
        raise unreadable_room() from None
    check_may_see(loaded.state.head, reader_id, today)
    if finished_ms is None or loaded.state.match is None:
        raise Refusal("illegal", "this room has no finished game")
    moves: list[Move] = []
    checkpoints = {}
    for _, _, body in rooms.read_log(sql, code, whole=True):
        entry = decode_entry(body)
        if isinstance(entry, dict):
            moves.append(entry)
        elif isinstance(entry, Checkpointed):
            checkpoints[len(moves)] = entry
    created = loaded.state.head.created
    rated = rooms.changed_ratings(sql, code) if created.all_must_act else created.rated
    return Finished(loaded, finished_ms, moves, checkpoints, rated)
