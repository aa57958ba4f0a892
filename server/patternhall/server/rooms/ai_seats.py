"""A room's AI seats: a job for each open prompt, and the wait before its answer is played."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

import msgspec

from patternhall.engine.match import Match
from patternhall.engine.mode import Plain
from patternhall.protocol.catalogue import Action
from patternhall.protocol.jobs import Answer, Choice, Turn
from patternhall.server.jobs import JobQueue, QueuedJob
from patternhall.server.limits.payers import Payer
from patternhall.server.rooms.endings import players_in_play
from patternhall.server.rooms.game_clock import GameClock
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.viewers import Viewers

THINK_MS = 500
DELAY_SHARE = 0.9
"""Of the time left, so that no delay from a worker can lose a turn."""
UNCLOCKED_DELAY_MS = 30_000
"""Nor hang a game that has no clock."""


@dataclass(slots=True)
class PendingMove:
    seat: int
    number: int
    asked_at: float
    ready_at: float
    """Until a worker answers, the end of the clock: the fallback is played rather than nothing."""
    job: QueuedJob | None = None
    action: Plain | None = None
    """Stays None if no worker gave a well-formed one."""


def turn_task(match: Match, seat: int, level: str, now_ms: int) -> Turn:
    facts, deadline = match.mode.facts, match.deadline
    clock_ms = None if deadline is None else max(0, deadline - now_ms)
    view, actions = match.view(seat, now_ms), match.prompt(seat)
    return Turn(facts.game, facts.mode, level, seat, view, actions, clock_ms)


def read_action(fields: object) -> Action | None:
    """Check a worker's action as a player's is checked."""
    try:
        action: Action = msgspec.convert(fields, Action)
    except msgspec.ValidationError:
        return None
    return action


class AiSeats:
    def __init__(
        self,
        jobs: JobQueue,
        game_clock: GameClock,
        viewers: Viewers,
        payer: Payer,
        wake: Callable[[], None],
    ) -> None:
        self._jobs, self._game_clock, self._wake = jobs, game_clock, wake
        self._viewers, self._payer = viewers, payer
        self._pending: dict[int, PendingMove] = {}
        self._alone = 0
        """How many seats still run, in a race where all of them are the AI's."""

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    @property
    def next_at(self) -> float:
        return min((move.ready_at for move in self._pending.values()), default=inf)

    def take(self) -> PendingMove:
        """The answer that is ready first."""
        move = min(self._pending.values(), key=lambda move: move.ready_at)
        self._drop(move.seat)
        return move

    def follow(self, state: RoomState, now: float) -> None:
        """Drop the jobs whose prompt is gone, and ask for those that the state lacks."""
        match = state.match
        if match is None or self._game_clock.paused:
            return self.stop()
        watched = self._watched(state)
        for seat, occupant in enumerate(state.head.seats):
            if occupant and (level := occupant.level):
                number = match.numbers[seat] if match.prompt(seat) else None
                move = self._pending.get(seat)
                if move and move.number != number:
                    self._drop(seat)
                if number and seat not in self._pending:
                    deadline = match.deadline
                    last_at = inf if deadline is None else self._game_clock.time_of(deadline)
                    self._ask(match, PendingMove(seat, number, now, last_at), level, watched)
        alone = match.mode.facts.timed and not players_in_play(state)
        self._alone = len(self._pending) if alone else 0
        return self._hurry(now)

    def viewers_changed(self, state: RoomState) -> None:
        watched = self._watched(state)
        for move in self._pending.values():
            if move.job:
                self._jobs.set_watched(move.job, watched)

    def stop(self) -> None:
        for seat in list(self._pending):
            self._drop(seat)

    def _watched(self, state: RoomState) -> bool:
        return bool(self._viewers.size or state.head.players)

    def _hurry(self, now: float) -> None:
        """Skip to the AI's first move once its next ones are known, as nobody waits for it (R6)."""
        moves = self._pending.values()
        if 0 < self._alone == len(moves) and not any(move.job for move in moves):
            wait = max(0, self.next_at - now)
            self._game_clock.skip(wait)
            for move in moves:
                move.ready_at -= wait

    def _drop(self, seat: int) -> None:
        move = self._pending.pop(seat)
        job, move.job = move.job, None  # It points back to the move.
        if job:
            self._jobs.cancel(job)

    def _ask(self, match: Match, move: PendingMove, level: str, watched: bool) -> None:
        now = move.asked_at
        task = turn_task(match, move.seat, level, self._game_clock.game_ms(now, match))
        left = inf if task.clock_ms is None else self._game_clock.seconds(task.clock_ms)
        self._pending[move.seat] = move
        longest = (
            self._game_clock.seconds(UNCLOCKED_DELAY_MS) if left == inf else left * DELAY_SHARE
        )
        done = partial(self._answered, move, longest)
        move.job = self._jobs.submit_turn(task, THINK_MS, now + left, done, self._payer, watched)

    def _answered(self, move: PendingMove, longest: float, answer: Answer | None) -> None:
        move.job, ready_at = None, self._jobs.clock.now()
        if isinstance(answer, Choice):
            if action := read_action(answer.action):
                move.action = msgspec.to_builtins(action)
            delay = min(self._game_clock.seconds(answer.delay_ms), longest)
            ready_at = max(ready_at, move.asked_at + delay)
        move.ready_at = min(move.ready_at, ready_at)
        self._hurry(self._jobs.clock.now())
        self._wake()
