"""The show's rules: two seats take turns over six rounds (H9–H15)."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Literal, TypedDict

from patternhall.engine.hidden_patterns.actions import COUNTDOWN_MS, GAME, LEVELS, Action, judge
from patternhall.engine.hidden_patterns.board import find_matches, read_square
from patternhall.engine.hidden_patterns.deal import TARGETS, Sheet, deal_sheet
from patternhall.engine.levels import rung
from patternhall.engine.mode import (
    Event,
    Facts,
    Options,
    Plain,
    Result,
    Setup,
    Step,
    add_at,
    forfeit_events,
    no_options,
    two_seat_result,
)
from patternhall.engine.value import value

ROUNDS = 6
TURN_MS = 10_000
EASY_TURN_MS = 20_000
BONUS_MS = 5_000
REVEAL_MS = 4_000
MAX_PASSES = 6
MAX_TURNS = 100
RIGHT_END, WRONG_END = 3, -2

Phase = Literal["countdown", "turn", "bonus", "reveal", "over"]
LENGTHS_MS: Mapping[Phase, int | None] = {
    "countdown": COUNTDOWN_MS,
    "turn": TURN_MS,
    "bonus": BONUS_MS,
    "reveal": REVEAL_MS,
    "over": None,
}
EASY_LENGTHS_MS: Mapping[Phase, int | None] = {**LENGTHS_MS, "turn": EASY_TURN_MS}
PROMPTS: dict[Phase, tuple[str, ...]] = {
    "turn": ("answer", "pass", "end"),
    "bonus": ("pass", "end"),
}


class ShowDeal(TypedDict):
    sheets: list[Sheet]
    dice: list[list[int]]


class Find(TypedDict):
    square: str
    seat: int


class ShowView(TypedDict):
    phase: Phase
    round: int
    board: list[str] | None
    target: list[str] | None
    turn: int | None
    scores: tuple[int, ...]
    found: tuple[Find, ...]
    dice: list[list[int]]
    matches: tuple[str, ...] | None
    round_scores: tuple[tuple[int, ...], ...]
    passes: int
    turns: int
    phase_ms: int | None


@value
class Round:
    """What stays the same through a round."""

    deal: ShowDeal
    lengths_ms: Mapping[Phase, int | None]
    number: int = 1
    board: list[str] | None = None
    target: list[str] | None = None
    matches: tuple[str, ...] | None = None
    earlier: tuple[tuple[int, ...], ...] = ()
    """Both seats' points in each finished round before this one."""


@value
class ShowState:
    round: Round
    phase: Phase
    since_ms: int
    """When the phase's clock started."""
    scores: tuple[int, ...] = (0, 0)
    points: tuple[int, ...] = (0, 0)
    """The part of the scores that was made in this round."""
    turn: int | None = None
    found: tuple[Find, ...] = ()
    passes: int = 0
    turns: int = 0
    result: Result | None = None


class Show:
    facts = Facts(
        GAME,
        "show",
        seats=range(2, 3),
        levels=LEVELS,
        quick_match=True,
        abort_turn=3,
        one_view=True,
    )
    deal_type = ShowDeal

    def options(self, given: Plain, public: bool, bots: bool = False) -> Options:
        return no_options(given)

    def deal(self, rng: Random, options: Options) -> ShowDeal:
        dice: list[list[int]] = []
        while not dice or dice[-1][0] == dice[-1][1]:
            dice.append([rng.randint(1, 6), rng.randint(1, 6)])
        return {"sheets": [deal_sheet(rng) for _ in range(ROUNDS // TARGETS)], "dice": dice}

    def start(self, deal: ShowDeal, setup: Setup) -> ShowState:
        easy = any(level and rung(level) == rung("easy") for level in setup.levels)
        lengths_ms = EASY_LENGTHS_MS if easy else LENGTHS_MS
        return ShowState(Round(deal, lengths_ms), "countdown", 0)

    def prompt(self, state: ShowState, seat: int) -> tuple[str, ...]:
        return PROMPTS[state.phase] if seat == state.turn else ()

    def apply(self, state: ShowState, seat: int, action: Action, now_ms: int) -> Step:
        if action["type"] == "answer":
            return _answer(state, seat, read_square(action["square"]), now_ms)
        if action["type"] == "end":
            return _call_end(state, seat, now_ms)
        return _pass(state, seat, now_ms, timeout=False)

    def fallback(self, state: ShowState, seat: int) -> Action:
        return {"type": "pass"}

    def deadline(self, state: ShowState) -> int | None:
        phase_ms = state.round.lengths_ms[state.phase]
        return None if phase_ms is None else state.since_ms + phase_ms

    def expire(self, state: ShowState, now_ms: int) -> Step:
        if state.turn is not None:
            return _pass(state, state.turn, now_ms, timeout=True)
        if state.phase == "countdown":
            return _begin_round(state, 1, (), now_ms)
        number, earlier = state.round.number, state.round.earlier
        if number < ROUNDS:
            return _begin_round(state, number + 1, (*earlier, state.points), now_ms)
        result = two_seat_result(state.scores, (), "finished")
        return Step(replace(state, phase="over", result=result), ())

    def resume(self, state: ShowState, now_ms: int) -> ShowState:
        return replace(state, since_ms=now_ms)

    def in_play(self, state: ShowState, seat: int) -> bool:
        return state.result is None

    def forfeit(self, state: ShowState, seats: tuple[int, ...], reason: str, now_ms: int) -> Step:
        result = two_seat_result(state.scores, seats, reason)
        over = replace(state, phase="over", turn=None, result=result)
        return Step(over, forfeit_events(seats, reason))

    def view(self, state: ShowState, seat: int | None, now_ms: int) -> ShowView:
        current = state.round
        return {
            "phase": state.phase,
            "round": current.number,
            "board": current.board,
            "target": current.target,
            "turn": state.turn,
            "scores": state.scores,
            "found": state.found,
            "dice": current.deal["dice"],
            "matches": current.matches if state.turn is None else None,
            "round_scores": (*current.earlier, state.points),
            "passes": state.passes,
            "turns": state.turns,
            "phase_ms": current.lengths_ms[state.phase],
        }

    def result(self, state: ShowState) -> Result | None:
        return state.result


SHOW = Show()


def _begin_round(
    state: ShowState, number: int, earlier: tuple[tuple[int, ...], ...], now_ms: int
) -> Step:
    deal = state.round.deal
    sheet_index, target_index = divmod(number - 1, TARGETS)
    sheet = deal["sheets"][sheet_index]
    board, target = sheet["board"], sheet["targets"][target_index]
    first, second = deal["dice"][-1]
    starter = (int(second > first) + number - 1) % 2
    matches = find_matches(board, target)
    current = Round(deal, state.round.lengths_ms, number, board, target, matches, earlier)
    event = Event({"type": "round_started", "round": number, "turn": starter})
    return Step(ShowState(current, "turn", now_ms, state.scores, turn=starter), (event,))


def _scored(
    state: ShowState, seat: int, points: int, found: tuple[Find, ...], now_ms: int
) -> ShowState:
    """The state after a score, in the seat's bonus window.

    Any answer or End breaks a row of passes.
    """
    scores, in_round = add_at(state.scores, seat, points), add_at(state.points, seat, points)
    return ShowState(state.round, "bonus", now_ms, scores, in_round, seat, found, 0, state.turns)


def _answer(state: ShowState, seat: int, square: str, now_ms: int) -> Step:
    verdict = judge(square, state.round.matches or (), [find["square"] for find in state.found])
    points = 1 if verdict == "match" else -1
    event = Event(
        {"type": "answered", "seat": seat, "square": square, "verdict": verdict, "points": points}
    )
    if verdict != "match":
        return _hand_over(_scored(state, seat, points, state.found, now_ms), seat, 0, event, now_ms)
    find: Find = {"square": square, "seat": seat}
    return Step(_scored(state, seat, points, (*state.found, find), now_ms), (event,))


def _call_end(state: ShowState, seat: int, now_ms: int) -> Step:
    right = len(state.found) == len(state.round.matches or ())
    points = RIGHT_END if right else WRONG_END
    event = Event({"type": "called_end", "seat": seat, "right": right, "points": points})
    state = _scored(state, seat, points, state.found, now_ms)
    if right:
        return _reveal(state, "end", event, now_ms)
    return _hand_over(state, seat, 0, event, now_ms)


def _pass(state: ShowState, seat: int, now_ms: int, timeout: bool) -> Step:
    bonus = state.phase == "bonus"
    event = Event({"type": "passed", "seat": seat, "timeout": timeout, "bonus": bonus})
    return _hand_over(state, seat, state.passes + (not bonus), event, now_ms)


def _hand_over(state: ShowState, seat: int, passes: int, event: Event, now_ms: int) -> Step:
    turns = state.turns + 1
    after = ShowState(
        state.round,
        "turn",
        now_ms,
        state.scores,
        state.points,
        1 - seat,
        state.found,
        passes,
        turns,
    )
    if passes == MAX_PASSES:
        return _reveal(after, "passes", event, now_ms)
    if turns == MAX_TURNS:
        return _reveal(after, "turns", event, now_ms)
    return Step(after, (event,))


def _reveal(state: ShowState, reason: str, event: Event, now_ms: int) -> Step:
    over = Event({"type": "round_over", "round": state.round.number, "reason": reason})
    return Step(replace(state, phase="reveal", since_ms=now_ms, turn=None), (event, over))
