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
    """Who sits in a seat. The AI has a `level`, and its `id` is `ai:LEVEL`."""

    id: str
    name: str
    kind: Kind
    connected: bool
    """The player follows the room. Outside updates and the lobby, this is always false."""
    level: str | None = None
    deleted: bool = False


class Prompt(Struct, frozen=True):
    """A decision that is yours to make: quote `number` in `act`."""

    number: int
    actions: tuple[str, ...]


class Result(Struct, frozen=True, omit_defaults=True):
    """How a game ended."""

    winners: list[int]
    """The winning seats. A draw, and a game that was not played out, may have none."""
    scores: list[int | None]
    """Each seat's points, or its time in ms. A run that was not finished has nil."""
    reason: str
    """`finished`, `resigned`, `gave_up`, `abandoned` (away for too long), `aborted` (a stranger
    never played), `timeout`, `stalled` (by `end_game`) or `closed`."""
    endings: list[str] | None = None
    """How it ended for each seat, where `reason` does not tell: `finished`, `gave_up`, `timeout`,
    `idle`, `stopped` (by someone else), `left` or `absent` (never came)."""


class Listing(Struct, frozen=True):
    """A room, as a list shows it."""

    room: str
    game: str
    mode: str
    options: Options
    status: Status
    seats: list[Seat | None]
