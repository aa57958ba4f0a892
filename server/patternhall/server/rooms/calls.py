"""How the world speaks to a room, and how a room answers."""

from typing import Protocol

from msgspec import Struct

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.jobs import Answer
from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import RoomRequest
from patternhall.protocol.values import Player


class Viewer(Protocol):
    """One connection of one player."""

    @property
    def player(self) -> Player: ...

    @property
    def grace(self) -> float:
        """Seconds by which its actions may be late."""

    @property
    def gone(self) -> bool:
        """Whether it has disconnected. Its calls still take effect, but it can follow no room."""

    def send(self, message: bytes, /) -> None:
        """Send a message, without ever blocking or calling back."""

    def refuse(self, request_id: int | None, refusal: Refusal) -> None: ...

    def follow(self, code: str, live: bool) -> None:
        """Note that the room now sends this viewer updates.

        It is told again when the room stops being live.
        """

    def unfollow(self, code: str) -> None: ...

    def time_arrivals(self) -> None:
        """Note that it follows a run against the clock, where each millisecond counts."""


class ForceClose(RoomRequest, tag="shut", frozen=True):
    """The operator closes a room. No client can send this."""


class Expel(RoomRequest, tag="expel", frozen=True):
    """A `resign` that a ban makes in the player's name. No client can send this."""


class AcceptRematch(RoomRequest, tag="take_up", frozen=True):
    """A `rematch`, passed on to the room that was offered. No client can send this either."""

    withdrawn: int = 0
    """How many closed offers it has been passed along."""


class ForfeitNoShows(RoomRequest, tag="forfeit_no_shows", frozen=True):
    """Asks a room to forfeit its no-shows, after a tournament has waited this many seconds."""

    seconds: int


class Call(Struct, frozen=True):
    viewer: Viewer
    request: RoomRequest
    arrived: float
    answer: Answer | None = None
    """A request that needs a worker comes to the room a second time, with this."""
    prompt: int = 0
    """The prompt that `answer` is for."""

    def reply(self, ok: Ok) -> None:
        """Send the `ok`, which must have the request's id."""
        if self.request.id is not None:
            self.viewer.send(encode(ok))

    def refuse(self, refusal: Refusal) -> None:
        self.viewer.refuse(self.request.id, refusal)

    @property
    def id(self) -> int:
        return self.request.id or 0
