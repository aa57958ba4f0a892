"""What the server sends unasked."""

from typing import Generic, TypeVar

from patternhall.protocol.values import (
    Listing,
    Options,
    Player,
    Prompt,
    Result,
    Seat,
    Status,
    Tagged,
)

View = TypeVar("View")
Event = TypeVar("Event")


PASSING = ("events", "last_turn", "clock_ms", "idle_ms", "expires_ms", "end_ms")
"""The fields in which two updates can differ though their room has not changed."""


class Update(Tagged, Generic[View, Event], tag="update", frozen=True, omit_defaults=True):
    """All that you may see of a room."""

    room: str
    game: str
    mode: str
    options: Options
    seq: int
    """Counts the changes that all viewers can see. It never goes down, but it may repeat."""
    status: Status
    seat: int | None
    """Yours, counted from 0. A spectator has nil."""
    seats: list[Seat | None]
    """An open seat is nil."""
    view: View | None
    """A ShowView, RunView or KingView. It is nil until the game starts."""
    events: list[Event]
    """What has just happened, oldest first. Events that you miss are not sent again."""
    clock_ms: int | None
    prompt: Prompt | None
    result: Result | None
    deal_hash: str
    """The salted hash of the deal, which the game's record lets you check."""
    creator: str | None = None
    """While the room waits: the id of the player who may start or close it."""
    public: bool = False
    """The lobby lists the room."""
    rated: bool = False
    """The result will change ratings."""
    unrated: str | None = None
    """Why the game is not rated after all: `daily_limit` or `unplayed`."""
    assisted: bool = False
    """A player has seen a hint, or par's line."""
    paused: bool = False
    """After an outage, the clock stands still until the players are back."""
    day: str | None = None
    """The Daily's date."""
    rematch: str | None = None
    """The room of the rematch, once a player has offered one."""
    tournament: str | None = None
    aborts: bool = False
    """If your prompt lapses, the game is aborted."""
    idle_ms: int | None = None
    """In a race that someone has finished: the real time left to act, or you are out as idle."""
    ending: str | None = None
    """How your own run has ended, as in a result's `endings`."""
    ender: str | None = None
    """The id of the race's creator, while they may send `end_race`."""
    reserved: list[str | None] | None = None
    """In a room that has not started: the id of the only player who may take each seat."""
    challenge: bool = False
    expires_ms: int | None = None
    """The time until a waiting challenge or slow room closes."""
    end_ms: int | None = None
    """The time until you may send `end_game`."""
    last_turn: list[Event] | None = None
    """In a game with no clock, if `events` is empty: those of your opponent's latest turn."""


class LobbyChanged(Tagged, tag="lobby", frozen=True):
    """The page that `lobby` asked for, as it is now."""

    rooms: list[Listing]
    total: int


class PlayerRenamed(Tagged, tag="renamed", frozen=True):
    """You have a new name, from another of your connections or from the host."""

    player: Player


class Announcement(Tagged, tag="announcement", frozen=True):
    """A word from the host, for people to read."""

    text: str


class Linked(Tagged, tag="linked", frozen=True):
    """Another device has become you, with your link or your recovery code."""
