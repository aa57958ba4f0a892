"""Whose turn it is, as each move's row of the log notes it.

An agenda reads it from a room's last row, so it loads no room, and no move writes to a table.
"""

import msgspec
from msgspec import Struct

from patternhall.engine.match import Match
from patternhall.server.rooms.events import TURN, Entry, Started, encode_entry


class Turn(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """How a match stands after a move. This is a stored format."""

    prompted: list[int]
    left_ms: int | None
    """The game time until the deadline."""
    done: list[int]
    """The seats whose runs are over."""
    never_came: tuple[int, ...] = ()
    """The seats whose players have not been there since the game began (R8)."""


class _Row(Struct):
    turn: Turn | None = None


_decode_row = msgspec.msgpack.Decoder(_Row).decode


def turn_of(match: Match, never_came: tuple[int, ...] = ()) -> Turn:
    mode, state, prompted, done = match.mode, match.state, [], []
    for seat in range(len(match.numbers)):
        if mode.prompt(state, seat):
            prompted.append(seat)
        elif mode.facts.timed and not mode.in_play(state, seat):
            done.append(seat)
    left_ms = None if match.deadline is None else match.deadline - match.at_ms
    return Turn(prompted, left_ms, done, never_came)


def encode_row(entry: Entry, after: Match | None, never_came: tuple[int, ...] = ()) -> bytes:
    """Encode an entry. A move or a start notes the turn that follows it."""
    if after is not None and after.result is None:
        if isinstance(entry, dict):
            return encode_entry({**entry, TURN: turn_of(after, never_came)})
        if isinstance(entry, Started):
            return encode_entry({**msgspec.to_builtins(entry), TURN: turn_of(after)})
    return encode_entry(entry)


def noted_in(body: bytes) -> Turn | None:
    try:
        return _decode_row(body).turn
    except msgspec.DecodeError:
        return None
