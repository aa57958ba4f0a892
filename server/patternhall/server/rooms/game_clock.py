"""A room's game time, and what the passing of time does to it (R2, R4, R5, R6)."""

from math import inf
from typing import cast

from patternhall.engine.match import Acted, Match, Move
from patternhall.engine.mode import Plain, Timed
from patternhall.server.base.pulse import STANDSTILL_SECONDS
from patternhall.server.rooms import endings
from patternhall.server.rooms.events import Entry
from patternhall.server.rooms.recovery import Loaded
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.viewers import Viewers

ABANDON_SECONDS = 60
MOMENT_SECONDS = 0.002
"""More than game time is ever rounded by."""
PAUSE_SECONDS = 15
DELAY_MS = 250
"""Of a phase, the most that may pass before its players are told of it."""
SETTLE_SECONDS = 0.25
"""After a standstill, the time that it takes to learn whose connections have closed."""


class GameClock:
    """Keeps a room's game time, and knows what falls due when.

    `float` times are the clock's seconds; `_ms` times are game time.
    """

    __slots__ = (
        "_acted_in_pause",
        "_attendance_at",
        "_missed_turns",
        "_ms_per_second",
        "_origin",
        "_overdue",
        "_paused_until",
        "_settled_at",
        "_stopped_ms",
        "paused",
        "pauses",
    )

    def __init__(self, time_scale: float) -> None:
        self._ms_per_second = 1000 * time_scale
        self._origin = 0.0
        self.paused = False
        self.pauses = 0
        self._paused_until = inf
        self._settled_at = -inf
        self._stopped_ms: int | None = None
        """The time of a run against the clock, while it stands still for an outage (H19)."""
        self._acted_in_pause: tuple[int, ...] = ()
        self._attendance_at = inf
        self._overdue: tuple[int, ...] = ()
        self._missed_turns: tuple[tuple[int, float], ...] = ()
        """Seats that are away for a whole turn of their own, and when the first such turn ends."""

    def set_time(self, now: float, game_ms: float) -> None:
        self._origin = now - game_ms / self._ms_per_second

    def game_ms(self, at: float, match: Match | None) -> int:
        """The game time. Until a game starts, it counts from the room's creation."""
        if match and self._stopped_ms is not None:
            return max(self._stopped_ms, match.at_ms)
        return max(round((at - self._origin) * self._ms_per_second), match.at_ms if match else 0)

    def seconds(self, game_ms: int) -> float:
        return game_ms / self._ms_per_second

    def time_of(self, game_ms: int) -> float:
        return self._origin + game_ms / self._ms_per_second

    def moves_for(
        self, match: Match, seat: int, action: Plain, at: float, resumed_ms: int
    ) -> tuple[Move, ...]:
        """What to log for an action that arrived at this time.

        In a paused run, each seat's first action is free, since it was on its way. A second one
        ends the pause. `resumed_ms` is when the last pause ended.
        """
        at_ms = self.game_ms(at, match)
        move: Acted = {"type": "act", "at_ms": at_ms, "seat": seat, "action": action}
        if self._stopped_ms is not None and seat not in self._acted_in_pause:
            self._acted_in_pause += (seat,)
        elif self.paused:
            return self.resumption(match, at), move
        elif match.deadline is not None and at_ms > match.deadline:
            move["at_ms"] = max(match.deadline, match.at_ms)  # It came within the seat's grace.
        elif at_ms == match.at_ms and match.mode.facts.timed:
            earliest_ms = max(resumed_ms, cast(Timed, match.mode).acted_ms(match.state, seat))
            arrived_ms = max(round((at - self._origin) * self._ms_per_second), earliest_ms)
            if arrived_ms < at_ms:
                move["early_ms"] = at_ms - arrived_ms
        return (move,)

    def give_back_delay(self, match: Match, now: float) -> bool:
        """Give back the game time for which the store held up a move. Call it as that is shown.

        A search cannot start again, so for a long delay it says that there has been an outage.
        """
        late_ms = (now - self._origin) * self._ms_per_second - match.at_ms
        if late_ms <= DELAY_MS:
            return False
        if _restarts_phase(match):
            self.set_time(now, match.at_ms)
            return False
        return match.deadline is not None and late_ms > STANDSTILL_SECONDS * self._ms_per_second

    def skip(self, seconds: float) -> None:
        """Let this much time have passed in the game."""
        self._origin -= seconds

    def stop(self, match: Match | None, at: float) -> None:
        """Note that an outage began at this time, which stops the time of a run (H19)."""
        if match and match.mode.facts.timed and match.result is None:
            self._stopped_ms = self.game_ms(at, match)

    def recover(self, loaded: Loaded, viewers: Viewers, now: float, age_ms: int) -> None:
        """Carry on from the log, whose last move is this old. A game with a clock is paused."""
        match = loaded.state.match
        if match is None:
            self._origin = now - age_ms / 1000
        elif not match.mode.facts.timed or match.result:
            self.set_time(now, match.at_ms + age_ms * self._ms_per_second / 1000)
            self._stopped_ms = None
        elif self._stopped_ms is None:
            self._stopped_ms = loaded.reached_ms
        self._pause(match, viewers, now, now + PAUSE_SECONDS)

    def stood_still(self, match: Match | None, viewers: Viewers, since: float, now: float) -> None:
        """Carry on after the server stood still (R4).

        The game waits for absent players only as long again, since a short one loses nobody.
        """
        self.stop(match, since)
        until = now + min(PAUSE_SECONDS, now - since)
        self._pause(match, viewers, now, max(until, self._paused_until) if self.paused else until)
        self._settled_at = now + SETTLE_SECONDS

    def unpause(self, match: Match, now: float) -> None:
        """Let the clock run again, now that a resumption is stored."""
        if self._stopped_ms is not None:
            self.set_time(now, match.at_ms)
        self.paused, self._stopped_ms = False, None

    def _pause(self, match: Match | None, viewers: Viewers, now: float, until: float) -> None:
        self.paused = match is not None and match.deadline is not None
        self.pauses += 1
        self._paused_until, self._overdue, self._acted_in_pause = until, (), ()
        viewers.forgive(now)
        viewers.idle_from_ms = self.game_ms(now, match)

    def take_attendance(self, state: RoomState, viewers: Viewers, now: float) -> None:
        """Work out when someone's absence, or return, will matter. Call when either may change."""
        match = state.match
        self._attendance_at = inf
        if state.over:
            self.paused = False
        elif match and match.deadline is not None:
            away = self._away(state, viewers)
            if self.paused:
                self._attendance_at = self._paused_until if away else max(now, self._settled_at)
            elif away and not match.mode.facts.timed:
                # With nobody there to win, wait: if no one comes back, all have abandoned it.
                everyone = len(away) == len(match.in_play())
                times = self._abandoned_at(match, away, now).values()
                self._attendance_at = (max if everyone else min)(times)

    def note_overdue(self, state: RoomState, viewers: Viewers, at: float) -> None:
        """Note who was overdue at the time when a player asked to return.

        A return that comes too late saves no seat.
        """
        match = state.match
        if match and match.deadline is not None and not (self.paused or match.mode.facts.timed):
            times = self._abandoned_at(match, self._away(state, viewers), at)
            self._overdue += tuple(seat for seat, time in times.items() if time <= at)

    def next_at(self, state: RoomState, viewers: Viewers, now: float) -> float:
        """When `due` next has something."""
        if self._overdue:
            return -inf
        at = min(self.expiry_at(state, viewers, now), self._attendance_at)
        if state.head.mode.facts.timed and (idle := _idle_racers(state, viewers)):
            return min(at, self.time_of(min(idle.values())))
        return at

    def due(self, state: RoomState, viewers: Viewers, now: float) -> Entry | None:
        """What to log now that `next_at` has come."""
        match = state.match
        assert match is not None
        at_ms = self.game_ms(now, match)
        if self.paused:
            return self.resumption(match, now)
        idle = _idle_racers(state, viewers)
        if idle and (first_ms := min(idle.values())) < (match.deadline or 0):
            seats = [seat for seat, idle_ms in idle.items() if idle_ms == first_ms]
            return endings.put_out(
                state, viewers.never_came, seats, "idle", max(first_ms, match.at_ms)
            )
        if not self._overdue and self.expiry_at(state, viewers, now) <= self._attendance_at:
            at_ms = max(at_ms, match.deadline or 0)
            by = [seat for seat in match.in_play() if endings.lapse_aborts(state, seat)]
            return endings.abort(match, by, at_ms) if by else {"type": "expire", "at_ms": at_ms}
        if not self._overdue:
            # Not `now`: a room that was held up may have a timely return waiting in its inbox.
            self.note_overdue(state, viewers, self._attendance_at)
        seats, self._overdue = [seat for seat in match.in_play() if seat in self._overdue], ()
        if not seats:
            return None
        by = [seat for seat in seats if endings.may_abort(state, seat)]
        if by:
            return endings.abort(match, by, at_ms)
        return endings.put_out(state, viewers.never_came, seats, "left", at_ms)

    def resumption(self, match: Match, now: float) -> Move:
        return {"type": "resume", "at_ms": self.game_ms(now, match)}

    def expiry_at(self, state: RoomState, viewers: Viewers, now: float) -> float:
        match = state.match
        if match is None or match.deadline is None or self.paused:
            return inf
        at = self.time_of(match.deadline)
        if at > now:
            return at  # Grace costs a little to work out, and nearly every turn ends before this.
        prompted = [who for seat, who in enumerate(state.head.seats) if who and match.prompt(seat)]
        return at + max((viewers.grace(who.id) for who in prompted), default=0.0)

    def _abandoned_at(self, match: Match, away: dict[int, float], now: float) -> dict[int, float]:
        """When each seat that is away will have abandoned the game, as things stand (R2)."""
        assert match.deadline is not None
        full_ms = match.mode.deadline(match.mode.resume(match.state, match.at_ms)) or 0
        turn_seconds = self.seconds(full_ms - match.at_ms)
        if turn_seconds <= ABANDON_SECONDS:
            return {seat: since + ABANDON_SECONDS for seat, since in away.items()}
        ends_at = self.time_of(match.deadline)
        missed = {
            seat: at for seat, at in self._missed_turns if at <= now and away.get(seat, inf) < at
        }
        for seat, since in away.items():
            if match.prompt(seat) and since <= ends_at - turn_seconds + MOMENT_SECONDS:
                missed.setdefault(seat, ends_at - MOMENT_SECONDS)  # Before the turn can expire.
        self._missed_turns = tuple(missed.items())
        return {seat: missed.get(seat, inf) for seat in away}

    def _away(self, state: RoomState, viewers: Viewers) -> dict[int, float]:
        """The seats in play whose players are not here, and since when."""
        assert state.match is not None
        away = {}
        for seat in state.match.in_play():
            who = state.head.seats[seat]
            if who and who.kind != "ai" and (since := viewers.away_since(who.id)) is not None:
                away[seat] = since
        return away


def _idle_racers(state: RoomState, viewers: Viewers) -> dict[int, int]:
    """The game time at which each racer will be out as idle, once that rule applies."""
    match = state.match
    if match is None or endings.first_finish_ms(match) is None:
        return {}
    seats, since_ms = endings.players_in_play(state), viewers.idle_from_ms
    return {seat: ms for seat in seats if (ms := endings.idle_at_ms(match, seat, since_ms))}


def _restarts_phase(match: Match) -> bool:
    """Whether the game starts its phase again after an outage (R4).

    A run against the clock does so only until its board is out.
    """
    if not match.mode.facts.timed:
        return match.deadline is not None
    return match.mode.deadline(match.mode.resume(match.state, match.at_ms + 1)) != match.deadline
