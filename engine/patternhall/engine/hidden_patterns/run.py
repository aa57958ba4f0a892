"""Against the clock: practice, the Daily and races (H17–H21).

Each seat makes its own run through the three targets of one board. A solo game is a race of one,
except that it has no rival to keep anything from.
"""

from dataclasses import replace
from random import Random
from typing import Literal, NamedTuple, TypedDict

from patternhall.engine.hidden_patterns.actions import COUNTDOWN_MS, GAME, LEVELS, Action, judge
from patternhall.engine.hidden_patterns.board import find_matches, read_square
from patternhall.engine.hidden_patterns.deal import TARGETS, Sheet, deal_sheet
from patternhall.engine.mode import (
    VOIDED,
    Event,
    Facts,
    Options,
    Plain,
    Result,
    Setup,
    Step,
    no_options,
)

WRONG_ANSWER_MS = 10_000
WRONG_END_MS = 20_000
LIMIT_MS = 30 * 60_000
_ENDINGS = {"resigned": "gave_up", "abandoned": "left", "closed": "stopped", VOIDED: "stopped"}
"""By the reason of a forfeit."""


class Rival(TypedDict):
    seat: int
    target_number: int
    finished: bool


class RunView(TypedDict):
    phase: Literal["countdown", "search", "over"]
    board: list[str] | None
    target: list[str] | None
    target_number: int
    found: tuple[str, ...]
    penalty_ms: int
    time_ms: int
    matches: tuple[tuple[str, ...], ...]
    targets: list[list[str]]
    rivals: list[Rival]


class Run(NamedTuple):
    cleared: int = 0
    """How many targets are behind the seat."""
    found: tuple[str, ...] = ()
    penalty_ms: int = 0
    ending: str | None = None
    """Why the run stopped, or None while it goes on."""
    stopped_ms: int = 0
    acted_ms: int = 0

    @property
    def target_index(self) -> int:
        return min(self.cleared, TARGETS - 1)


class RunState(NamedTuple):
    sheet: Sheet
    matches: tuple[tuple[str, ...], ...]
    runs: tuple[Run, ...]
    searching: bool = False
    since_ms: int = 0
    """When the countdown, or else the search, began."""
    first_finish_ms: int | None = None


class AgainstTheClock:
    deal_type = Sheet

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def options(self, given: Plain, public: bool, bots: bool = False) -> Options:
        return no_options(given)

    def deal(self, rng: Random, options: Options) -> Sheet:
        return deal_sheet(rng)

    def start(self, deal: Sheet, setup: Setup) -> RunState:
        matches = tuple(find_matches(deal["board"], target) for target in deal["targets"])
        return RunState(deal, matches, (Run(),) * len(setup.levels))

    def prompt(self, state: RunState, seat: int) -> tuple[str, ...]:
        return ("answer", "end", "give_up") if state.searching and self.in_play(state, seat) else ()

    def apply(self, state: RunState, seat: int, action: Action, now_ms: int) -> Step:
        state = _with_run(state, seat, state.runs[seat]._replace(acted_ms=now_ms))
        if action["type"] == "answer":
            return _answer(state, seat, read_square(action["square"]))
        if action["type"] == "end":
            return _call_end(state, seat, now_ms)
        return self.forfeit(state, (seat,), "gave_up", now_ms)

    def fallback(self, state: RunState, seat: int) -> Action:
        return {"type": "give_up"}

    def deadline(self, state: RunState) -> int | None:
        if not _running(state):
            return None
        return state.since_ms + (LIMIT_MS if state.searching else COUNTDOWN_MS)

    def expire(self, state: RunState, now_ms: int) -> Step:
        if state.searching:
            return self.forfeit(state, _running(state), "timeout", state.since_ms + LIMIT_MS)
        event = Event({"type": "search_started"})
        return Step(state._replace(searching=True, since_ms=now_ms), (event,))

    def resume(self, state: RunState, now_ms: int) -> RunState:
        # A search needs nothing back, because its game time stands still in an outage (H19).
        return state if state.searching else state._replace(since_ms=now_ms)

    def in_play(self, state: RunState, seat: int) -> bool:
        return state.runs[seat].ending is None

    def forfeit(self, state: RunState, seats: tuple[int, ...], reason: str, now_ms: int) -> Step:
        for seat in seats:
            run = state.runs[seat]._replace(ending=reason, stopped_ms=now_ms)
            state = _with_run(state, seat, run)
        return Step(state, tuple(Event({"type": "run_over", "seat": seat}) for seat in seats))

    def view(self, state: RunState, seat: int | None, now_ms: int) -> RunView:
        if seat is None and len(state.runs) == 1:
            seat = 0
        run = _spectators_run(state) if seat is None else state.runs[seat]
        shown = 0 if seat is None else run.cleared
        if not _running(state):
            shown = TARGETS
        out = state.searching
        return {
            "phase": "over" if run.ending else "search" if out else "countdown",
            "board": state.sheet["board"] if out or shown else None,
            "target": state.sheet["targets"][run.target_index] if out or shown else None,
            "target_number": run.target_index + 1,
            "found": run.found,
            "penalty_ms": run.penalty_ms,
            "time_ms": _time_ms(state, run, now_ms),
            "matches": state.matches[:shown],
            "targets": state.sheet["targets"][:shown],
            "rivals": [
                {"seat": s, "target_number": r.target_index + 1, "finished": r.ending is not None}
                for s, r in enumerate(state.runs)
                if s != seat
            ],
        }

    def result(self, state: RunState) -> Result | None:
        if _running(state):
            return None
        times = [_time_ms(state, run, 0) if run.cleared == TARGETS else None for run in state.runs]
        if any(run.ending == VOIDED for run in state.runs):
            return {"winners": [], "scores": times, "reason": "closed"}
        best = min((time for time in times if time is not None), default=None)
        if best is None:
            last = max(state.runs, key=lambda run: run.stopped_ms)
            return {"winners": [], "scores": times, "reason": str(last.ending)}
        winners = [seat for seat, time in enumerate(times) if time == best]
        return {"winners": winners, "scores": times, "reason": "finished"}

    def first_finish_ms(self, state: RunState) -> int | None:
        return state.first_finish_ms

    def acted_ms(self, state: RunState, seat: int) -> int:
        return max(state.runs[seat].acted_ms, state.since_ms)

    def ending(self, state: RunState, seat: int) -> str | None:
        reason = state.runs[seat].ending
        return reason and _ENDINGS.get(reason, reason)


PRACTICE = AgainstTheClock(Facts(GAME, "practice", seats=range(1, 2), timed=True))
DAILY = AgainstTheClock(Facts(GAME, "daily", seats=range(1, 2), daily=True, timed=True))
RACE_1 = AgainstTheClock(Facts(GAME, "race", seats=range(2, 65), levels=LEVELS, timed=True))
RACE = AgainstTheClock(replace(RACE_1.facts, lists_endings=True, rules=2))


def _running(state: RunState) -> tuple[int, ...]:
    return tuple(seat for seat, run in enumerate(state.runs) if run.ending is None)


def _with_run(state: RunState, seat: int, run: Run) -> RunState:
    return state._replace(runs=(*state.runs[:seat], run, *state.runs[seat + 1 :]))


def _time_ms(state: RunState, run: Run, now_ms: int) -> int:
    if not state.searching:
        return 0
    return max(0, (run.stopped_ms if run.ending else now_ms) - state.since_ms) + run.penalty_ms


def _spectators_run(state: RunState) -> Run:
    """A run with no finds at the slowest racer's target, so that watching helps no racer."""
    if running := _running(state):
        return Run(min(state.runs[seat].cleared for seat in running))
    return Run(TARGETS, ending="finished", stopped_ms=max(run.stopped_ms for run in state.runs))


def _own_event(state: RunState, seat: int, body: Plain) -> Event:
    return Event(body, only=seat if len(state.runs) > 1 else None)


def _answer(state: RunState, seat: int, square: str) -> Step:
    run = state.runs[seat]
    verdict = judge(square, state.matches[run.cleared], run.found)
    penalty_ms = 0 if verdict == "match" else WRONG_ANSWER_MS
    found = (*run.found, square) if verdict == "match" else run.found
    run = run._replace(found=found, penalty_ms=run.penalty_ms + penalty_ms)
    body = {"type": "answered", "seat": seat, "square": square, "verdict": verdict}
    event = _own_event(state, seat, {**body, "penalty_ms": penalty_ms})
    return Step(_with_run(state, seat, run), (event,))


def _call_end(state: RunState, seat: int, now_ms: int) -> Step:
    run = state.runs[seat]
    right = len(run.found) == len(state.matches[run.cleared])
    penalty_ms = 0 if right else WRONG_END_MS
    body = {"type": "called_end", "seat": seat, "right": right, "penalty_ms": penalty_ms}
    events = [_own_event(state, seat, body)]
    if not right:
        run = run._replace(penalty_ms=run.penalty_ms + penalty_ms)
    elif run.cleared + 1 < TARGETS:
        run = run._replace(cleared=run.cleared + 1, found=())
        events.append(Event({"type": "advanced", "seat": seat, "target_number": run.cleared + 1}))
    else:
        run = run._replace(cleared=TARGETS, ending="finished", stopped_ms=now_ms)
        events.append(Event({"type": "run_over", "seat": seat}))
        if state.first_finish_ms is None:
            state = state._replace(first_finish_ms=now_ms)
    return Step(_with_run(state, seat, run), tuple(events))
