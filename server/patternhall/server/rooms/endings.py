"""The ways in which a room, and not a mode, ends a game: aborts (R5), idle racers (R6), closing."""

from collections.abc import Container
from typing import cast

from patternhall.engine.match import Forfeited, Match
from patternhall.engine.mode import VOIDED, Timed
from patternhall.server.base import logs
from patternhall.server.base.clock import DAY_MS
from patternhall.server.base.metrics import Metrics
from patternhall.server.rooms.events import Aborted
from patternhall.server.rooms.state import RoomState

IDLE_MS = 120_000
STALLED_MS = 14 * DAY_MS


def forfeit(seats: list[int], reason: str, at_ms: int) -> Forfeited:
    return {"type": "forfeit", "at_ms": at_ms, "seats": seats, "reason": reason}


def put_out(
    state: RoomState, never_came: Container[int], seats: list[int], ending: str, at_ms: int
) -> Forfeited:
    """Make the move that ends the game for seats that did not choose to, with its true cause (R8).

    Its `reason` is one that programs have always known.
    """
    match = state.match
    assert match is not None
    absent = [seat in never_came and not match.acted[seat] for seat in seats]
    move = forfeit(seats, "gave_up" if match.mode.facts.timed else "abandoned", at_ms)
    if ending != "left" or any(absent):
        move["endings"] = ["absent" if never else ending for never in absent]
    return move


def abort(match: Match, by: list[int], at_ms: int) -> Aborted:
    """Make the move that aborts a game.

    Every seat forfeits, which is how a mode comes to a result with no winner.
    """
    return {**forfeit(match.in_play(), "aborted", at_ms), "by": by}


def may_abort(state: RoomState, seat: int) -> bool:
    """Whether the seat would abort the game by abandoning it."""
    return state.head.created.strangers and state.match is not None and not state.match.acted[seat]


def lapse_aborts(state: RoomState, seat: int) -> bool:
    """Whether the seat would abort the game by letting its open prompt lapse.

    All its earlier ones have lapsed.
    """
    match = state.match
    if match is None or not may_abort(state, seat) or not match.prompt(seat):
        return False
    return match.numbers[seat] == match.mode.facts.abort_turn


def first_finish_ms(match: Match) -> int | None:
    """When a racer first finished, in a race that still goes on."""
    if not match.mode.facts.timed or match.result:
        return None
    return cast(Timed, match.mode).first_finish_ms(match.state)


def idle_at_ms(match: Match, seat: int, not_before_ms: int) -> int | None:
    """When the racer will be out as idle, unless they act. Idleness counts from `not_before_ms`."""
    finish_ms = first_finish_ms(match)
    if finish_ms is None:
        return None
    acted_ms = cast(Timed, match.mode).acted_ms(match.state, seat)
    return max(finish_ms, acted_ms, not_before_ms) + IDLE_MS


def until_stalled_ms(state: RoomState, seat: int, now_ms: int, time_scale: float) -> int | None:
    """The real time until the seat may end a game with no clock, if it waits for a player (R3)."""
    match, seats = state.match, state.head.seats
    if match is None or state.over or match.deadline is not None or len(seats) != 2:
        return None
    other = seats[1 - seat]
    if other is None or other.kind == "ai" or not match.prompt(1 - seat):
        return None
    return max(0, STALLED_MS - round((now_ms - match.at_ms) / time_scale))


def players_in_play(state: RoomState) -> list[int]:
    """The seats that still have a game to lose, except the AI's."""
    seats, in_play = state.head.seats, state.match.in_play() if state.match else []
    return [seat for seat in in_play if (who := seats[seat]) and who.kind != "ai"]


def closing_reason(match: Match) -> str:
    return "closed" if first_finish_ms(match) is None else VOIDED


def report_end(metrics: Metrics, state: RoomState) -> None:
    assert state.result is not None
    reason = state.result["reason"]
    logs.debug("room over", room=state.head.code, reason=reason)
    if state.match:
        metrics.games_finished.labels(state.head.created.game, reason).inc()
