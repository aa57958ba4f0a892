"""A room before its game: when it starts, gives a seat back or closes (R2, R7)."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from patternhall.server.rooms import gate
from patternhall.server.rooms.busy import BusyPeople
from patternhall.server.rooms.events import Closed, Entry, Seated, Started
from patternhall.server.rooms.gate import Cause, Decision, State
from patternhall.server.rooms.state import Head
from patternhall.server.rooms.viewers import Viewers
from patternhall.server.store.interface import Sql, Work
from patternhall.server.store.occupant import Occupant

CREATOR_AWAY_SECONDS = 600
STRANGER_AWAY_SECONDS = 60
"""After this, a public room gives back the seat of someone who joined and left."""
RETRY_SECONDS = 1.0
"""When the store knows of a busy player and this node does not, it asks again after this."""


class Passage(NamedTuple):
    """Entries to commit, and the gate's check that must share their transaction."""

    entries: list[Entry]
    check: Work[None] | None = None


class Waiting:
    """Takes a waiting room to the gate.

    It knows who is away, and has heard who is busy. The store has the last word, in `stopped`.
    """

    def __init__(
        self,
        head: Head,
        viewers: Viewers,
        busy: BusyPeople,
        opened_at: float,
        changed: Callable[[], None],
    ) -> None:
        """`changed` is called when one of its people becomes busy or free."""
        self._head, self._viewers, self._busy = head, viewers, busy
        self._opened_at, self._changed = opened_at, changed
        self._creator = head.created.creator or ""
        self._watched: set[str] = set()
        self._withdrawn = False
        """It offers a game with a clock, and its maker has become busy since."""
        self._held_until = -inf
        self._refused: str | None = None

    def follow(self, head: Head) -> None:
        self._head = head
        if self._refused and head.seat_of(self._refused) is None:
            self._refused = None
        self._watch({who.id for who in head.players if who.kind == "human"})

    def stop(self) -> None:
        self._watch(set())

    @property
    def joinable(self) -> bool:
        """Whether the lobby may offer it: whoever joins would wait for nobody but more players."""
        head = self._head
        racing = head.mode.facts.timed
        awaited = [who.id for who in head.players if not racing or who.id == self._creator]
        ready = self._decide(self._causes(awaited, ())).verdict == "start"
        return ready and None in head.seats and not head.created.reserved

    @property
    def absence_counts_at(self) -> float:
        """When someone's absence will close the room or free a seat, as things stand."""
        since = None if self._head.waits_ms else self._viewers.away_since(self._creator)
        closes_at = inf if since is None else since + CREATOR_AWAY_SECONDS
        return min([closes_at, *self._seats_kept_until().values()])

    def join(self, seat: int, who: Occupant, now: float, wall_ms: int) -> Passage:
        """Seat a player, and start the game if that fills the room and the gate lets it."""
        players = [*self._head.players, who]
        ids = [player.id for player in players]
        causes = self._causes(ids, [who.id])
        if self._head.seats.count(None) == 1 and self._may_start(causes, now):
            check = self._check(players, causes, who.id, wall_ms)
            return Passage([Seated(seat, who), Started()], check)
        check = self._check([who], self._causes(ids, ids), who.id, wall_ms)
        return Passage([Seated(seat, who)], check)

    def start(self, now: float, wall_ms: int) -> Passage | None:
        """Start the game at its creator's word, or give None if it must wait for someone."""
        players = self._head.players
        ids = [player.id for player in players]
        racing = self._head.mode.facts.timed
        causes = self._causes(ids, [self._creator, *(ids if racing else ())])
        if not (racing or self._may_start(causes, now)):
            return None
        return Passage([Started()], self._check(players, causes, self._creator, wall_ms))

    def stopped(self, decision: Decision, now: float) -> bool:
        """Take note of the store's decision, and say whether the request may be tried again."""
        who = decision.player_id
        if decision.verdict == "wait":
            self._held_until = now + RETRY_SECONDS
        elif (
            decision.player_id == self._creator
            or self._head.seat_of(decision.player_id) is not None
        ):
            self._refused = who
        else:
            return False
        return True

    def next_at(self, now: float) -> float:
        """When `due` next has something."""
        if self._refused or self._withdrawn:
            return -inf
        at = min(self.absence_counts_at, self._opened_at + (self._head.waits_ms or inf) / 1000)
        if all(self._head.seats) and self._decide(self._unasked()).verdict == "start":
            return min(at, max(now, self._held_until))
        return at

    def due(self, now: float, wall_ms: int) -> Passage:
        """What to log now that `next_at` has come."""
        head = self._head
        if self._refused:
            seat = head.seat_of(self._refused)
            needed = self._refused == self._creator or len(head.created.reserved) == 2
            return Passage([Closed() if seat is None or needed else Seated(seat, None)])
        if self._withdrawn:
            return Passage([Closed("busy")])
        if all(head.seats) and self._may_start(causes := self._unasked(), now):
            return Passage([Started()], self._check(head.players, causes, None, wall_ms))
        lapsed = [seat for seat, until in self._seats_kept_until().items() if until <= now]
        return Passage([Seated(seat, None) for seat in lapsed] or [Closed("expired")])

    def _hear(self, player_id: str, game_began: bool) -> None:
        offer = bool(self._head.created.reserved) and not self._head.created.slow
        self._withdrawn |= offer and game_began and player_id == self._creator
        self._changed()

    def _seats_kept_until(self) -> dict[int, float]:
        created = self._head.created
        if not created.strangers or created.reserved:
            return {}
        return {
            seat: since + STRANGER_AWAY_SECONDS
            for seat, who in enumerate(self._head.seats)
            if who and who.id != self._creator
            if (since := self._viewers.away_since(who.id)) is not None
        }

    def _unasked(self) -> dict[str, Cause]:
        return self._causes([who.id for who in self._head.players], ())

    def _causes(self, player_ids: Sequence[str], askers: Sequence[str]) -> dict[str, Cause]:
        """Why the game would start for its creator, who comes first, and for these players."""
        unasked: Cause = "no_clock" if self._head.created.slow else "unasked"
        return {id: "asked" if id in askers else unasked for id in (self._creator, *player_ids)}

    def _may_start(self, causes: dict[str, Cause], now: float) -> bool:
        return now >= self._held_until and self._decide(causes).verdict == "start"

    def _decide(self, causes: dict[str, Cause]) -> Decision:
        here = self._viewers.present
        states: list[tuple[str, State]] = [(id, "here" if here(id) else "away") for id in causes]
        states += [(id, "busy") for id in causes if id in self._watched and id in self._busy]
        return gate.decide(causes, states)

    def _check(
        self, held: Sequence[Occupant], causes: dict[str, Cause], asker: str | None, wall_ms: int
    ) -> Work[None]:
        if self._head.seat_of(self._creator) is None:  # No clock of theirs will run.
            causes = {**causes, self._creator: "asked"}

        def check(sql: Sql) -> None:
            gate.hold(sql, held, asker)
            gate.check(sql, causes, wall_ms)

        return check

    def _watch(self, people: set[str]) -> None:
        self._busy.watch(self._hear, self._watched, people)
        self._watched = people
