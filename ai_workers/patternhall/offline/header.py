"""The part of an offline game that no move changes: what stands in for its room."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import msgspec

from patternhall.client.decode import AnyUpdate, read_update
from patternhall.engine.catalogue import LOOKAHEADS
from patternhall.engine.levels import ai_name
from patternhall.engine.match import Match, Move, seen_by
from patternhall.engine.mode import AnyMode, Event, Plain, Setup
from patternhall.protocol import record
from patternhall.protocol.catalogue import Action
from patternhall.protocol.pushes import Update
from patternhall.protocol.record import Record, RecordMove, RecordSeat
from patternhall.protocol.values import Options, Result, Seat

ROOM = "OFFLINE"
NO_DATE = "1970-01-01T00:00:00Z"
"""So that a record follows from the seed and the moves alone."""


def check_update(given: object) -> None:
    """Raise ValueError unless this is an update that a game can be made from."""
    if not isinstance(given, Update):
        kind = type(given).__name__
        raise ValueError(f"this needs an update, such as game.update(seat), not a {kind}")


def seat_named(seat: int, name: str) -> Seat:
    if name.startswith("ai:"):
        level = name.removeprefix("ai:")
        return Seat(name, ai_name(level), "ai", True, level)
    return Seat(f"seat{seat}", name, "bot", True)


def setup_of(options: Options, seats: Sequence[Seat]) -> Setup:
    return Setup(options, tuple(seat.level for seat in seats))


@cache
def typed_actions(mode: str) -> dict[Action, Plain]:
    return {msgspec.convert(action, Action): action for action in LOOKAHEADS[mode].actions}


@dataclass(frozen=True)
class Header:
    start: Match
    """The first match that is known: for a sampled game, the sample."""
    options: Options
    seats: Sequence[Seat]
    deal: object = None
    """None for a sampled game."""
    salt: str = ""
    room: str = ROOM

    @staticmethod
    def dealt(
        mode: AnyMode,
        deal: object,
        options: Options,
        seats: Sequence[Seat],
        salt: str,
        room: str = ROOM,
    ) -> "Header":
        start = Match.start(mode, deal, setup_of(options, seats))
        return Header(start, options, seats, deal, salt, room)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return tuple(typed_actions(self.start.mode.facts.mode))

    @cached_property
    def _fixed(self) -> dict[str, object]:
        facts = self.start.mode.facts
        return {
            "type": "update",
            "room": self.room,
            "game": facts.game,
            "mode": facts.mode,
            "options": self.options,
            "seats": msgspec.to_builtins(self.seats),
            "deal_hash": record.deal_hash(self.deal, self.salt) if self.deal else "",
        }

    def update(
        self, match: Match, seat: int | None, events: tuple[Event, ...], now_ms: int
    ) -> AnyUpdate:
        return read_update(self.plain_update(match, seat, events, now_ms))

    def plain_update(
        self, match: Match, seat: int | None, events: tuple[Event, ...], now_ms: int
    ) -> dict[str, object]:
        prompt = None
        if seat is not None and (actions := match.prompt(seat)):
            prompt = {"number": match.numbers[seat], "actions": actions}
        changing = {
            "seq": match.seq,
            "status": "over" if match.result else "playing",
            "seat": seat,
            "view": match.view(seat, now_ms),
            "events": seen_by(events, seat),
            "clock_ms": None if match.deadline is None else match.deadline - now_ms,
            "prompt": prompt,
            "result": match.result,
        }
        return self._fixed | changing

    def record(self, moves: Sequence[Move], result: Result) -> Record:
        facts = self.start.mode.facts
        unsealed = Record(
            format=record.FORMAT,
            room=self.room,
            game=facts.game,
            mode=facts.mode,
            rules=facts.rules,
            options=self.options,
            seats=[RecordSeat(seat.id, seat.name, seat.kind, seat.level) for seat in self.seats],
            finished_at=NO_DATE,
            day=None,
            rated=False,
            assisted=False,
            deal=self.deal,
            salt=self.salt,
            deal_hash=record.deal_hash(self.deal, self.salt),
            moves=msgspec.convert(moves, list[RecordMove]),
            result=result,
            checksum="",
        )
        return msgspec.structs.replace(unsealed, checksum=record.checksum(unsealed))
