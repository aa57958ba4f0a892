"""One seat drafts twelve goals and tries the same tiles as often as it likes (K15–K18)."""

from random import Random
from typing import NamedTuple, TypedDict

from patternhall.engine.mode import (
    Event,
    Facts,
    Illegal,
    Options,
    Plain,
    Result,
    Setup,
    Step,
    forfeit_events,
    no_options,
)
from patternhall.engine.pattern_king import decks
from patternhall.engine.pattern_king.decks import Card, Deal
from patternhall.engine.pattern_king.table import (
    GAME,
    ROW,
    Action,
    Phase,
    Table,
    as_goal,
    burn_goal,
    idle_action,
    play_tile,
    set_table,
    take_goal,
    tile_actions,
)
from patternhall.engine.pattern_king.view import View, view_table

GOALS = 12
MAX_RESTARTS = 1_000


class Attempt(TypedDict):
    """The checkpoint of a restart: the draft, by card ids, and what earlier attempts leave."""

    goals: list[int]
    secret: list[int]
    goal_row: list[int]
    burned_goals: list[int]
    best: int
    restarts: int
    par_open: bool


class Puzzle(TypedDict):
    """An attempt with nothing hidden. The first six tiles are the row, and the rest the deck."""

    goals: list[Card]
    tiles: list[int]


class SoloState(NamedTuple):
    table: Table
    phase: Phase = "draft"
    best: int = 0
    restarts: int = 0
    par_open: bool = False
    result: Result | None = None


class HighScore:
    facts = Facts(GAME, "high-score", seats=range(1, 2), aids=("hint", "par"))
    deal_type = Deal

    def options(self, given: Plain, public: bool, bots: bool = False) -> Options:
        return no_options(given)

    def deal(self, rng: Random, options: Options) -> Deal:
        return decks.DECKS.shuffled(rng)

    def start(self, deal: Deal, setup: Setup) -> SoloState:
        return SoloState(set_table(deal, 1))

    def restore(self, deal: Deal, setup: Setup, checkpoint: Attempt) -> SoloState:
        return _begin_attempt(deal, checkpoint)

    def prompt(self, state: SoloState, seat: int) -> tuple[str, ...]:
        if state.phase == "over":
            return ()
        if state.phase == "draft":
            burn = () if state.table.has_burned else ("burn",)
            return ("pick_goal", "draw_goal", *burn, "finish")
        tiles = tile_actions(state.table) if state.phase == "place" else ()
        restart = ("restart",) if state.restarts < MAX_RESTARTS else ()
        return (*tiles, *restart, "finish")

    def apply(self, state: SoloState, seat: int, action: Action, now_ms: int) -> Step:
        if action["type"] == "finish":
            return Step(_ended(state, [0], "finished"), ())
        if action["type"] == "restart":
            return _restart(state)
        if state.phase == "draft":
            move = burn_goal if action["type"] == "burn" else take_goal
            table, events = move(state.table, seat, action)
            phase: Phase = "draft" if len(table.goals[0]) < GOALS else "place"
            return Step(SoloState(table, phase), events)
        table, events = play_tile(state.table, seat, action)
        full, best = 0 not in table.board, max(state.best, table.scores[0])
        phase = "full" if full else "place"
        return Step(SoloState(table, phase, best, state.restarts, state.par_open or full), events)

    def fallback(self, state: SoloState, seat: int) -> Action:
        full = state.phase == "full"
        return {"type": "finish"} if full else idle_action(state.table, state.phase)

    def deadline(self, state: SoloState) -> int | None:
        return None

    def expire(self, state: SoloState, now_ms: int) -> Step:
        raise Illegal("High Score has no clock")

    def resume(self, state: SoloState, now_ms: int) -> SoloState:
        return state

    def in_play(self, state: SoloState, seat: int) -> bool:
        return state.result is None

    def forfeit(self, state: SoloState, seats: tuple[int, ...], reason: str, now_ms: int) -> Step:
        return Step(_ended(state, [], reason), forfeit_events(seats, reason))

    def view(self, state: SoloState, seat: int | None, now_ms: int) -> View:
        table, phase, best, restarts, par_open, _ = state
        return view_table(table, seat, phase, 0, best=best, restarts=restarts, par_open=par_open)

    def result(self, state: SoloState) -> Result | None:
        return state.result

    def puzzle(self, state: SoloState) -> Puzzle:
        if not state.par_open:
            raise Illegal("par opens once you have filled the board")
        goals: list[Card] = [
            {"id": goal["id"], "points": goal["points"], "hexes": goal["hexes"]}
            for goal in state.table.goals[0]
        ]
        return {"goals": goals, "tiles": state.table.deal["tiles"]}


HIGH_SCORE = HighScore()


def _ended(state: SoloState, winners: list[int], reason: str) -> SoloState:
    result: Result = {"winners": winners, "scores": [state.best], "reason": reason}
    return state._replace(phase="over", result=result)


def _restart(state: SoloState) -> Step:
    table = state.table
    attempt: Attempt = {
        "goals": [goal["id"] for goal in table.goals[0]],
        "secret": list(table.secret[0]),
        "goal_row": [goal["id"] for goal in table.goal_row],
        "burned_goals": [goal["id"] for goal in table.burned_goals],
        "best": state.best,
        "restarts": state.restarts + 1,
        "par_open": state.par_open,
    }
    event = Event({"type": "restarted", "score": table.scores[0]})
    return Step(_begin_attempt(table.deal, attempt), (event,), attempt)


def _begin_attempt(deal: Deal, attempt: Attempt) -> SoloState:
    """Set the table for an attempt.

    Both a live restart and loading come through here, so they cannot differ.
    """
    goal = {card["id"]: as_goal(card) for card in deal["goals"]}.__getitem__
    table = set_table(deal, 1)._replace(
        goals=(tuple(map(goal, attempt["goals"])),),
        secret=(tuple(attempt["secret"]),),
        goal_row=tuple(map(goal, attempt["goal_row"])),
        burned_goals=tuple(map(goal, attempt["burned_goals"])),
        next_goal=ROW + GOALS + len(attempt["burned_goals"]),
    )
    return SoloState(table, "place", attempt["best"], attempt["restarts"], attempt["par_open"])
