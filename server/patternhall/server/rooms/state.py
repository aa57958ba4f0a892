"""A room's state, as a pure fold of its log. Live play and recovery share `RoomState.fold`."""

from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from patternhall.engine.catalogue import VERSIONS
from patternhall.engine.match import STARTED, Match
from patternhall.engine.mode import AnyMode, Event, Result, Setup, Step
from patternhall.protocol.jobs import Solution
from patternhall.protocol.record import deal_hash
from patternhall.protocol.values import Status
from patternhall.server.base.clock import DAY_MS
from patternhall.server.rooms.events import (
    Aborted,
    Assisted,
    Checkpointed,
    Closed,
    Created,
    Entry,
    RematchOffered,
    RoomEntry,
    Seated,
    Solved,
    Started,
)
from patternhall.server.store.occupant import Occupant

CHALLENGE_MS = 120_000
SLOW_WAIT_MS = 7 * DAY_MS
_NOTHING = Step(None, ())


class Head(Struct, frozen=True, gc=False):
    """The part of a room that moves leave alone."""

    code: str
    created: Created
    mode: AnyMode
    deal_hash: str
    seats: tuple[Occupant | None, ...]
    closed: bool = False
    closed_as: str | None = None
    assisted: bool = False
    par: Solution | None = None
    rematch: str | None = None
    aborted_by: tuple[int, ...] = ()
    started_seq: int = 0
    checkpoint_seq: int = 0

    @property
    def players(self) -> list[Occupant]:
        """Those seated, except the AI."""
        return [seat for seat in self.seats if seat and seat.kind != "ai"]

    @property
    def has_ai(self) -> bool:
        return any(seat and seat.kind == "ai" for seat in self.seats)

    @property
    def waits_ms(self) -> int | None:
        """How long after its creation it closes unstarted. None if only absence closes it."""
        created = self.created
        return SLOW_WAIT_MS if created.slow else CHALLENGE_MS if created.challenge else None

    @property
    def setup(self) -> Setup:
        return Setup(self.created.options, tuple(seat.level for seat in self.seats if seat))

    def seat_of(self, player_id: str) -> int | None:
        for seat, occupant in enumerate(self.seats):
            if occupant is not None and occupant.id == player_id:
                return seat
        return None


class RoomState(Struct, frozen=True, gc=False):
    head: Head
    match: Match | None
    length: int
    """The seq of the log's next row."""
    over: bool = False
    last_mover: int | None = None
    last_turn: tuple[Event, ...] = ()
    """In a two-seat game with no clock: the events since the other seat last acted."""

    @staticmethod
    def open(code: str, created: Created) -> "RoomState":
        mode = VERSIONS.get((created.game, created.mode, created.rules))
        if mode is None:
            raise ValueError(f"it was played under rules version {created.rules}")
        head = Head(code, created, mode, deal_hash(created.deal, created.salt), created.seats)
        return RoomState(head, None, 1)

    @property
    def result(self) -> Result | None:
        if self.head.closed:
            return {"winners": [], "scores": [None] * len(self.head.seats), "reason": "closed"}
        return self.match.result if self.match else None

    @property
    def status(self) -> Status:
        return "over" if self.over else "playing" if self.match else "waiting"

    @property
    def is_new(self) -> bool:
        """Whether its log may hold nothing but what was stored when it was made."""
        return self.length == (2 if self.match else 1)

    @property
    def rated(self) -> bool:
        """Whether the game is played for ratings, and once it is over, whether it earned them."""
        created = self.head.created
        return created.rated and (self.decided or not self.over or not created.all_must_act)

    @property
    def unrated(self) -> str | None:
        """Why a game that would be rated is not."""
        created = self.head.created
        return "unplayed" if created.rated and not self.rated else created.unrated

    @property
    def decided(self) -> bool:
        """Whether it has a result that says who played better."""
        match = self.match
        if match is None or match.result is None:
            return False
        played = all(match.acted) or not self.head.created.all_must_act
        return played and bool(match.result["winners"] or match.result["reason"] == "finished")

    @property
    def busy(self) -> tuple[str, ...]:
        """The people whom it makes busy: those in play against a clock and another player (R7)."""
        match, seats = self.match, self.head.seats
        if match is None or self.over or match.deadline is None or len(self.head.players) < 2:
            return ()
        in_play = (seats[seat] for seat in match.in_play())
        return tuple(who.id for who in in_play if who and who.kind == "human")

    @property
    def awake(self) -> bool:
        """Whether it has things to do with nobody connected. The rest are saved games (R3)."""
        if self.match is None:
            return not (self.head.closed or self.head.created.slow)
        return not self.over and (self.match.deadline is not None or not self.head.players)

    def fold(self, entry: Entry) -> tuple["RoomState", Step]:
        """The state after one more entry, and that entry's step. Raises the engine's Illegal."""
        match, length = self.match, self.length
        if isinstance(entry, dict):
            assert match is not None
            match, step = match.fold(entry)
            head = self.head
            if "by" in entry:
                head = replace(head, aborted_by=tuple(cast(Aborted, entry)["by"]))
            over = match.result is not None
            if match.deadline is None and entry["type"] == "act" and len(head.seats) == 2:
                seat = entry["seat"]
                turn = self.last_turn + step.events if seat == self.last_mover else step.events
                return RoomState(head, match, length + 1, over, seat, turn), step
            return RoomState(head, match, length + 1, over), step
        head = self._head_after(entry)
        step = _NOTHING
        if isinstance(entry, Started):
            match = Match.start(head.mode, head.created.deal, head.setup)
            step = Step(match.state, (STARTED,))
        elif isinstance(entry, Checkpointed):
            match = Match.restore(head.mode, head.created.deal, head.setup, entry.match)
        over = self.over or head.closed
        return RoomState(head, match, length + 1, over, self.last_mover, self.last_turn), step

    def _head_after(self, entry: RoomEntry) -> Head:
        head = self.head
        match entry:
            case Seated(seat, occupant):
                return replace(head, seats=(*head.seats[:seat], occupant, *head.seats[seat + 1 :]))
            case Started():
                return replace(head, seats=tuple(filter(None, head.seats)), started_seq=self.length)
            case Closed(why):
                return replace(head, closed=True, closed_as=why)
            case Assisted():
                return replace(head, assisted=True)
            case Solved(par):
                return replace(head, par=par)
            case RematchOffered(room):
                return replace(head, rematch=room)
            case Checkpointed(_, assisted, par):
                return replace(head, assisted=assisted, par=par, checkpoint_seq=self.length)
            case Created():
                raise ValueError("it was created twice")
