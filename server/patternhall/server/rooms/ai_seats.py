"""A room's AI seats: a job for each open prompt, and the wait before its answer is played."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

import msgspec

from patternhall.engine.match import Match
from patternhall.engine.mode import Plain
from patternhall.protocol.actions import Action
from patternhall.protocol.jobs import Answer, Choice, Turn
from patternhall.server.jobs import JobQueue, Ticket
from patternhall.server.rooms.game_clock import GameClock
from patternhall.server.rooms.state import RoomState

THINK_MS = 500
DELAY_SHARE = 0.9
"""Of the time left, so that no delay from a worker can lose a turn."""
UNCLOCKED_DELAY_MS = 30_000
"""Nor hang a game that has no clock."""


@dataclass(slots=True)
class Thought:
    seat: int
    number: int
    asked_at: float
    ready_at: float
    """Until a worker answers, the end of the clock: the fallback is played rather than nothing."""
    ticket: Ticket | None = None
    action: Plain | None = None
    """Stays None if no worker gave a well-formed one."""


def turn_task(match: Match, seat: int, level: str, now_ms: int) -> Turn:
    facts, deadline = match.mode.facts, match.deadline
    clock_ms = None if deadline is None else max(0, deadline - now_ms)
    view, actions = match.view(seat, now_ms), match.prompt(seat)
    return Turn(facts.game, facts.mode, level, seat, view, actions, clock_ms)


def read_action(fields: object) -> Action | None:
    """A worker's action gets the same check as a player's."""
    try:
        action: Action = msgspec.convert(fields, Action)
    except msgspec.ValidationError:
        return None
    return action


class AiSeats:
    def __init__(self, jobs: JobQueue, game_clock: GameClock, wake: Callable[[], None]) -> None:
        self._jobs, self._game_clock, self._wake = jobs, game_clock, wake
        self._thoughts: dict[int, Thought] = {}

    @property
    def busy(self) -> bool:
        return bool(self._thoughts)

    @property
    def next_at(self) -> float:
        return min((thought.ready_at for thought in self._thoughts.values()), default=inf)

    def take(self) -> Thought:
        """The answer that is ready first."""
        thought = min(self._thoughts.values(), key=lambda thought: thought.ready_at)
        self._drop(thought.seat)
        return thought

    def follow(self, state: RoomState, now: float) -> None:
        """Jobs follow from the state: drop those whose prompt is gone, and ask for the missing."""
        match = state.match
        if match is None or self._game_clock.paused:
            return self.stop()
        for seat, occupant in enumerate(state.head.seats):
            if occupant and (level := occupant.level):
                number = match.numbers[seat] if match.prompt(seat) else None
                thought = self._thoughts.get(seat)
                if thought and thought.number != number:
                    self._drop(seat)
                if number and seat not in self._thoughts:
                    deadline = match.deadline
                    last_at = inf if deadline is None else self._game_clock.time_of(deadline)
                    self._ask(match, Thought(seat, number, now, last_at), level)
        return None

    def stop(self) -> None:
        for seat in list(self._thoughts):
            self._drop(seat)

    def _drop(self, seat: int) -> None:
        thought = self._thoughts.pop(seat)
        ticket, thought.ticket = thought.ticket, None  # It points back to the thought.
        if ticket:
            self._jobs.cancel(ticket)

    def _ask(self, match: Match, thought: Thought, level: str) -> None:
        now = thought.asked_at
        task = turn_task(match, thought.seat, level, self._game_clock.game_ms(now, match))
        left = inf if task.clock_ms is None else self._game_clock.seconds(task.clock_ms)
        self._thoughts[thought.seat] = thought
        longest = (
            self._game_clock.seconds(UNCLOCKED_DELAY_MS) if left == inf else left * DELAY_SHARE
        )
        done = partial(self._answered, thought, longest)
        thought.ticket = self._jobs.submit_turn(task, THINK_MS, now + left, done)

    def _answered(self, thought: Thought, longest: float, answer: Answer | None) -> None:
        thought.ticket, ready_at = None, self._jobs.clock.now()
        if isinstance(answer, Choice):
            if action := read_action(answer.action):
                thought.action = msgspec.to_builtins(action)
            delay = min(self._game_clock.seconds(answer.delay_ms), longest)
            ready_at = max(ready_at, thought.asked_at + delay)
        thought.ready_at = min(thought.ready_at, ready_at)
        self._wake()
