"""Two seats draft six goals each, then fill the board in turn (K9–K14)."""

from random import Random
from typing import NamedTuple

from patternhall.engine.levels import LEVELS
from patternhall.engine.mode import (
    BadOptions,
    Event,
    Facts,
    Illegal,
    Options,
    Plain,
    Result,
    Setup,
    Step,
    forfeit_events,
    two_seat_result,
)
from patternhall.engine.pattern_king import decks
from patternhall.engine.pattern_king.table import (
    GAME,
    Action,
    Phase,
    Table,
    idle_action,
    play_tile,
    put,
    set_table,
    take_goal,
    tile_actions,
)
from patternhall.engine.pattern_king.view import View, view_table

GOALS = 6
MAX_TIMEOUTS = 3
TURN_SECONDS = range(10, 601)
BOTS_TURN_SECONDS = range(1, 601)
PUBLIC_TURN_SECONDS = 60

_MOVES = {"draft": take_goal, "place": play_tile}


class DuelDeal(decks.Deal):
    first: int


class DuelState(NamedTuple):
    table: Table
    phase: Phase
    turn: int
    extra_wild: bool
    turn_ms: int | None
    since_ms: int = 0
    """When the turn's clock started."""
    timeouts: tuple[int, ...] = (0, 0)
    result: Result | None = None


class Duel:
    facts = Facts(
        GAME,
        "duel",
        seats=range(2, 3),
        levels=LEVELS,
        aids=("hint", "review"),
        reviewed="place",
        quick_match=True,
        abort_turn=1,
    )
    deal_type = DuelDeal

    def options(self, given: Plain, public: bool, bots: bool = False) -> Options:
        if unknown := given.keys() - {"center", "turn_seconds"}:
            raise BadOptions(f"there is no option {min(unknown)[:40]!r}: use center, turn_seconds")
        center, seconds = given.get("center"), given.get("turn_seconds")
        if center not in (None, "deck", "wild"):
            raise BadOptions('center must be "deck" or "wild"')
        allowed = BOTS_TURN_SECONDS if bots else TURN_SECONDS
        if seconds is None:
            seconds = PUBLIC_TURN_SECONDS if public else None
        elif type(seconds) is not int or seconds not in allowed:
            raise BadOptions(f"turn_seconds must be a whole number from {allowed[0]} to 600")
        return {"center": "wild" if center == "wild" else "deck", "turn_seconds": seconds}

    def deal(self, rng: Random, options: Options) -> DuelDeal:
        return {**decks.DECKS.shuffled(rng), "first": rng.randrange(2)}

    def first_seat(self, deal: DuelDeal) -> int:
        return deal["first"]

    def begun_by(self, deal: DuelDeal, seat: int) -> DuelDeal:
        return {**deal, "first": seat}

    def start(self, deal: DuelDeal, setup: Setup) -> DuelState:
        if deal["first"] not in (0, 1):
            raise Illegal("the first seat must be 0 or 1")
        wild, seconds = setup.options.get("center") == "wild", setup.options.get("turn_seconds")
        table = set_table(deal, 2, "wild" if wild else "deck")
        turn_ms = seconds * 1000 if isinstance(seconds, int) else None
        return DuelState(table, "draft", deal["first"], wild, turn_ms)

    def prompt(self, state: DuelState, seat: int) -> tuple[str, ...]:
        if seat != state.turn or state.result:
            return ()
        return ("pick_goal", "draw_goal") if state.phase == "draft" else tile_actions(state.table)

    def apply(self, state: DuelState, seat: int, action: Action, now_ms: int) -> Step:
        table, events = _MOVES[state.phase](state.table, seat, action)
        if action["type"] in ("burn", "draw_tile"):
            return Step(state._replace(table=table), events)
        return Step(_next_turn(state, table, 0, now_ms), events)

    def fallback(self, state: DuelState, seat: int) -> Action:
        return idle_action(state.table, state.phase)

    def deadline(self, state: DuelState) -> int | None:
        return None if state.turn_ms is None or state.result else state.since_ms + state.turn_ms

    def expire(self, state: DuelState, now_ms: int) -> Step:
        seat, table = state.turn, state.table
        in_a_row = state.timeouts[seat] + 1
        events = [Event({"type": "timed_out", "seat": seat, "in_a_row": in_a_row})]
        if in_a_row == MAX_TIMEOUTS:
            state = state._replace(timeouts=put(state.timeouts, seat, in_a_row))
            step = self.forfeit(state, (seat,), "timeout", now_ms)
            return Step(step.state, (*events, *step.events))
        while True:
            table, played = _MOVES[state.phase](table, seat, idle_action(table, state.phase))
            events += played
            if table.drawn is None:
                return Step(_next_turn(state, table, in_a_row, now_ms), tuple(events))

    def resume(self, state: DuelState, now_ms: int) -> DuelState:
        return state._replace(since_ms=now_ms)

    def in_play(self, state: DuelState, seat: int) -> bool:
        return state.result is None

    def forfeit(self, state: DuelState, seats: tuple[int, ...], reason: str, now_ms: int) -> Step:
        result = two_seat_result(state.table.scores, seats, reason)
        return Step(state._replace(phase="over", result=result), forfeit_events(seats, reason))

    def view(self, state: DuelState, seat: int | None, now_ms: int) -> View:
        table, phase, turn, wild, turn_ms, _, timeouts, _ = state
        return view_table(
            table, seat, phase, turn, extra_wild=wild, timeouts=timeouts, turn_ms=turn_ms
        )

    def result(self, state: DuelState) -> Result | None:
        return state.result


DUEL = Duel()


def _next_turn(state: DuelState, table: Table, in_a_row: int, now_ms: int) -> DuelState:
    turn = 1 - state.turn
    phase: Phase = "draft" if len(table.goals[turn]) < GOALS else "place"
    result = None
    if 0 not in table.board:
        phase, result = "over", two_seat_result(table.scores, (), "finished")
    timeouts = put(state.timeouts, state.turn, in_a_row)
    return DuelState(table, phase, turn, state.extra_wild, state.turn_ms, now_ms, timeouts, result)
