"""Reading a game's record and checking it offline.

The checks run from the most telling to the least. Any change at all breaks the checksum, so that
comes last, and an edited deal, move or result is reported as what it is.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from patternhall.engine.catalogue import MODES, VERSIONS
from patternhall.engine.match import STARTED, Match, Move
from patternhall.engine.mode import AnyMode, BadOptions, Illegal, Setup, Step
from patternhall.protocol.record import FORMAT, Record, checksum, deal_hash

MAX_BYTES = 32 << 20
"""Several times the longest game that the rules and the server's rate limits allow."""


class BadRecord(Exception):
    """A record that fails its check. The message says why, in one line that is safe to print."""

    def __init__(self, reason: str) -> None:
        super().__init__(printable(reason)[:400])


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def verify(data: bytes, seen_hash: str | None = None) -> Record:
    """Check a record, and return it if it holds.

    `seen_hash` is the `deal_hash` of the game's updates.
    """
    fields = _read_json(data)
    record = _as_record(fields)
    with _blaming("the deal cannot be hashed"):
        if deal_hash(record.deal, record.salt) != record.deal_hash:
            raise BadRecord("the deal and its salt do not give the record's deal_hash")
    if seen_hash is not None and seen_hash.strip().lower() != record.deal_hash:
        raise BadRecord(f"the deal is not the one seen in play: its hash is {record.deal_hash}")
    for match, _ in replay(record):
        result = match.result
    if result is None:
        raise BadRecord("the moves stop before the game is over")
    if result != (claimed := msgspec.to_builtins(record.result)):
        raise BadRecord(f"the moves lead to {json.dumps(result)}, not to {json.dumps(claimed)}")
    with _blaming("the checksum cannot be worked out"):
        if checksum(record) != record.checksum:
            raise BadRecord("the game replays, but the checksum shows that the record was changed")
        if json.loads(msgspec.json.encode(record)) != fields:
            raise BadRecord("the game replays, but the record has fields that were added to it")
    return record


def read_record(data: bytes) -> Record:
    """The record, checked for its shape alone. Raises BadRecord."""
    return _as_record(_read_json(data))


def replay(record: Record) -> Iterator[tuple[Match, Step]]:
    """The match and the step that led to it: at the start, then after each move."""
    mode = _mode(record)
    with _blaming("no game can start from this deal"):
        deal = msgspec.convert(record.deal, mode.deal_type)
        setup = Setup(record.options, tuple(seat.level for seat in record.seats))
        match = Match.start(mode, deal, setup)
    yield match, Step(match.state, (STARTED,))
    moves: list[Move] = msgspec.to_builtins(record.moves)
    for number, move in enumerate(moves, 1):
        with _blaming(f"move {number} ({move['type']} at {move['at_ms']} ms) cannot be played"):
            match, step = match.fold(move)
        yield match, step


def _read_json(data: bytes) -> Any:
    if len(data) > MAX_BYTES:
        raise BadRecord(f"it is over {MAX_BYTES >> 20} MiB, and no record is that long")
    if not data.strip():
        raise BadRecord("it is empty")
    with _blaming("it is not JSON"):
        # Given bytes, `json` takes UTF-8, UTF-16 and UTF-32, with a byte order mark or without.
        return json.loads(data, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object, and refuse a repeated key.

    Otherwise a reader could be shown one value while another is checked.
    """
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise BadRecord("an object in it has the same key twice")
    return fields


def _as_record(fields: object) -> Record:
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise BadRecord("it is not a game's record: that is a JSON object with a `format`")
    if fields["format"] != FORMAT:
        raise BadRecord(f"it has format {fields['format']}, and this version reads {FORMAT}")
    with _blaming("it is not a whole record"):
        return msgspec.convert(fields, Record)


def _mode(record: Record) -> AnyMode:
    if (record.game, record.mode) not in MODES:
        raise BadRecord(f"this version has no game {record.game!r} with a mode {record.mode!r}")
    mode = VERSIONS.get((record.game, record.mode, record.rules))
    if mode is None:
        raise BadRecord(f"it was played by rules {record.rules}, which this version does not have")
    if len(record.seats) not in mode.facts.seats:
        raise BadRecord(f"{record.mode} is not played with {len(record.seats)} seats")
    with _blaming("its options are wrong"):
        mode.options(record.options, False, bots=True)
    return mode


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    """Turn any error into BadRecord.

    The engine trusts its deals, so a made-up one can raise anything. The file is at fault.
    """
    try:
        yield
    except BadRecord:
        raise
    except RecursionError:
        raise BadRecord(f"{what}: it is nested too deeply") from None
    except (Illegal, BadOptions, ValueError) as problem:
        raise BadRecord(f"{what}: {problem}") from None
    except Exception:
        raise BadRecord(f"{what}: the deal is not one that the rules could make") from None
