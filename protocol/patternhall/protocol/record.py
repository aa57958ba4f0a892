"""A finished game's record, as `/records/ROOM` gives it, and the two hashes in it."""

import hashlib
import json
from typing import Any

import msgspec
from msgspec import Struct

from patternhall.protocol.catalogue import Action
from patternhall.protocol.values import Count, Kind, Options, Result, Tagged

FORMAT = 1


class RecordSeat(Struct, frozen=True):
    id: str
    name: str
    kind: Kind
    level: str | None


class ActMove(Tagged, tag="act", frozen=True, omit_defaults=True):
    at_ms: Count
    seat: Count
    action: Action
    early_ms: Count = 0
    """A racer's action arrived this long before `at_ms`, and is timed by its arrival."""


class ExpireMove(Tagged, tag="expire", frozen=True):
    """The phase's clock ran out."""

    at_ms: Count


class ResumeMove(Tagged, tag="resume", frozen=True):
    """The clock was restarted after an outage."""

    at_ms: Count


class ForfeitMove(Tagged, tag="forfeit", frozen=True, omit_defaults=True):
    at_ms: Count
    seats: list[Count]
    reason: str
    endings: list[str] | None = None
    """The true cause for each of `seats`, where `reason` does not say it."""


RecordMove = ActMove | ExpireMove | ResumeMove | ForfeitMove


class Record(Struct, frozen=True):
    """A finished game, with all that it takes to replay it.

    `at_ms` in `moves` is game time since the start. `rules` is the version of the mode.
    """

    format: int
    room: str
    game: str
    mode: str
    rules: int
    options: Options
    seats: list[RecordSeat]
    finished_at: str
    day: str | None
    rated: bool
    assisted: bool
    deal: Any
    salt: str
    deal_hash: str
    moves: list[RecordMove]
    result: Result
    checksum: str


def deal_hash(deal: object, salt: str) -> str:
    """SHA-256 of the salt's text followed by the deal's canonical JSON."""
    return hashlib.sha256((salt + _canonical(deal)).encode()).hexdigest()


def checksum(record: Record) -> str:
    """SHA-256 of the canonical JSON of every other field. It shows a change, not who made it."""
    fields = msgspec.to_builtins(record)
    del fields["checksum"]
    return hashlib.sha256(_canonical(fields).encode()).hexdigest()


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))
