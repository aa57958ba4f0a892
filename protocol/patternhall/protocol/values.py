"""Shapes that several messages share."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

SUBPROTOCOL = "patternhall.v1"
MAX_INTEGER = 2**53

Integer = Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)]
Count = Annotated[int, Meta(ge=0, le=MAX_INTEGER)]
Word = Annotated[str, Meta(max_length=128)]
SECRET = Meta(extra={"secret": True})
"""Marks a field that lets its reader act as someone else. Tools that show traffic hide it."""
Secret = Annotated[str, SECRET]
Options = dict[str, str | int | None]
Status = Literal["waiting", "playing", "over"]
REASONS = (
    "finished",
    "resigned",
    "abandoned",
    "aborted",
    "gave_up",
    "timeout",
    "closed",
    "stalled",
)
Kind = Literal["human", "bot", "ai"]


class Tagged(Struct, tag_field="type", frozen=True, kw_only=True):
    """A map that names its shape in `type`: a message, an action or an event."""


class Player(Struct, frozen=True):
    id: str
    name: str
    bot: bool


class Seat(Struct, frozen=True, omit_defaults=True):
    """Who sits in a seat. `level` is given for the AI, whose `id` is `ai:LEVEL`."""

    id: str
    name: str
    kind: Kind
    connected: bool
    level: str | None = None
    deleted: bool = False


class Prompt(Struct, frozen=True):
    """A decision that is yours to make: quote `number` in `act`."""

    number: int
    actions: tuple[str, ...]


class Result(Struct, frozen=True, omit_defaults=True):
    """How a game ended.

    `reason` is finished, resigned, abandoned, aborted, gave_up, timeout, closed or a new one.
    """

    winners: list[int]
    scores: list[int | None]
    reason: str
    endings: list[str] | None = None
    """Where `reason` does not say it, each seat's: finished, gave_up, timeout, idle, stopped,
    left, absent or a new one."""


class Listing(Struct, frozen=True):
    """A room, as a list shows it."""

    room: str
    game: str
    mode: str
    options: Options
    status: Status
    seats: list[Seat | None]
