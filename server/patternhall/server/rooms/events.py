"""What a room's log holds: the entries here, and the engine's moves. This is a stored format."""

from typing import Any, cast, get_args

import msgspec

from patternhall.engine.match import Forfeited, Move
from patternhall.protocol.jobs import Solution
from patternhall.protocol.values import Options, Tagged
from patternhall.server.store.occupant import Occupant


class Created(Tagged, tag="created", frozen=True, omit_defaults=True):
    game: str
    mode: str
    rules: int
    options: Options
    deal: Any
    salt: str
    seats: tuple[Occupant | None, ...]
    creator: str | None
    """None for a quick match."""
    public: bool = False
    rated: bool = False
    unrated: str | None = None
    """Why it is not rated, though it was meant to be."""
    day: str | None = None
    reserved: tuple[Occupant | None, ...] = ()
    """In a rematch or a challenge: who may take each seat."""
    tournament: str | None = None
    strangers: bool = False
    """A seat that never acts aborts the game (R5)."""
    all_must_act: bool = False
    """For the game to be rated (R5). Rooms that 1.0.0 made did not ask it."""
    challenge: bool = False
    """The creator, in seat 0, has challenged the player for whom seat 1 is reserved."""
    slow: bool = False
    """It has no clock and a free seat, so it waits 7 days and starts without its creator (R2)."""


class Seated(Tagged, tag="seated", frozen=True):
    seat: int
    occupant: Occupant | None
    """None frees the seat."""


class Started(Tagged, tag="started", frozen=True):
    """The game began. Seats that are still open go."""


class Closed(Tagged, tag="closed", frozen=True, omit_defaults=True):
    """The room ended before its game began."""

    why: str | None = None
    """`declined`, `expired`, or `busy` for an offer that R7 withdrew. None if someone closed it."""


class Assisted(Tagged, tag="assisted", frozen=True):
    pass


class Solved(Tagged, tag="solved", frozen=True):
    """The par that was found.

    It is kept, because a search under a time limit may not find the same line twice.
    """

    par: Solution


class RematchOffered(Tagged, tag="rematch", frozen=True):
    room: str


class Checkpointed(Tagged, tag="checkpoint", frozen=True):
    """All that has happened since the start, in place of the rows between."""

    match: Any
    assisted: bool
    par: Solution | None


class Aborted(Forfeited):
    """The move that aborts a game. Its record leaves out who was at fault."""

    by: list[int]


RoomEntry = Created | Seated | Started | Closed | Assisted | Solved | RematchOffered | Checkpointed
Entry = RoomEntry | Move

TURN = "turn"
"""A field of a row that is no part of its entry: see `turn.py`."""

encode_entry = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode
_BY_TYPE = {shape.__struct_config__.tag: shape for shape in get_args(RoomEntry)}
_MOVES = frozenset(("act", "expire", "resume", "forfeit"))


def decode_entry(body: bytes) -> Entry:
    fields = _decode(body)
    fields.pop(TURN, None)
    if fields["type"] in _MOVES:
        return cast(Move, fields)
    return cast(RoomEntry, msgspec.convert(fields, _BY_TYPE[fields["type"]]))
