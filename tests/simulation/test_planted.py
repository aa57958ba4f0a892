"""The checks can fail: each fault planted in the server is caught, by the check that is for it."""

from math import inf

import pytest
from msgspec.structs import replace

from patternhall.engine.hidden_patterns import run, show
from patternhall.engine.pattern_king import table
from patternhall.engine.pattern_king.duel import Duel
from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Act, Join, Leave, Resign
from patternhall.server.base.clock import Alarm
from patternhall.server.lobby.lobby import Lobby
from patternhall.server.rooms import game_clock
from patternhall.server.rooms.commands import COMMANDS
from patternhall.server.store import ratings, rooms
from tests.simulation.__main__ import main
from tests.simulation.checks.violation import Violation
from tests.simulation.world import simulate

MOST_SEEDS = 200
PLANTS = []


def caught_by(check):
    def register(plant):
        PLANTS.append(pytest.param(plant, check, id=plant.__name__))
        return plant

    return register


def wrap(patch, owner, name, wrapper):
    """`wrapper` gets the original before the arguments."""
    original = owner[name] if owner is COMMANDS else getattr(owner, name)
    put = patch.setitem if owner is COMMANDS else patch.setattr
    put(owner, name, lambda *arguments: wrapper(original, *arguments))


@caught_by("durable")
def acknowledging_before_the_commit(patch):
    def act(serve, room, call, request):
        silent = replace(request, id=None)
        serve(room, replace(call, request=silent), silent)
        call.reply(Ok(id=call.id))

    wrap(patch, COMMANDS, Act, act)


@caught_by("secret")
def a_leaked_face_down_goal(patch):
    def view(original, mode, state, *rest):
        return {**original(mode, state, *rest), "goals": state.table.goals}

    wrap(patch, Duel, "view", view)


@caught_by("secret")
def a_leaked_face_down_tile(patch):
    def view(original, mode, state, *rest):
        return {**original(mode, state, *rest), "drawn": state.table.drawn}

    wrap(patch, Duel, "view", view)


@caught_by("secret")
def the_next_board_in_a_new_field(patch):
    def view(original, mode, state, *rest):
        return {**original(mode, state, *rest), "preload": state.round.deal["sheets"][1]["board"]}

    wrap(patch, show.Show, "view", view)


@caught_by("once")
def a_duplicate_applied_twice(patch):
    def act(serve, room, call, request):
        match, seat = room.state.match, room.state.head.seat_of(call.viewer.player.id)
        if request.prompt == match.acted[seat] and request.action.__struct_config__.tag in (
            match.prompt(seat)
        ):
            request = replace(request, prompt=match.numbers[seat])
        serve(room, call, request)

    wrap(patch, COMMANDS, Act, act)


@caught_by("score")
def a_wrong_score_in_the_show(patch):
    patch.setattr(show, "WRONG_END", -1)


@caught_by("score")
def a_wrong_time_in_a_run(patch):
    patch.setattr(run, "WRONG_ANSWER_MS", 5_000)


@caught_by("score")
def a_goal_that_is_missed_at_the_centre(patch):
    def find(original, board, hexes, cell):
        return None if cell == 9 else original(board, hexes, cell)

    wrap(patch, table, "find_through", find)


@caught_by("leak")
def a_leaked_timer(patch):
    patch.setattr(Alarm, "cancel", lambda alarm: None)


@caught_by("one reply")
def a_request_with_no_reply(patch):
    patch.setitem(COMMANDS, Leave, lambda room, call, request: None)


@caught_by("reply first")
def an_update_before_its_reply(patch):
    def join(serve, room, call, request):
        room.attach(call.viewer)
        serve(room, call, request)

    wrap(patch, COMMANDS, Join, join)


@caught_by("clock")
def a_clock_that_runs_out_early(patch):
    wrap(patch, game_clock.GameClock, "expiry_at", lambda original, *rest: original(*rest) - 0.7)


@caught_by("clock")
def a_clock_that_runs_out_late(patch):
    wrap(patch, game_clock.GameClock, "expiry_at", lambda original, *rest: original(*rest) + 0.7)


@caught_by("outage")
def a_restart_that_waits_for_nobody(patch):
    patch.setattr(game_clock, "PAUSE_SECONDS", 0)


@caught_by("absence")
def abandonment_too_soon(patch):
    patch.setattr(game_clock, "ABANDON_SECONDS", 55)


@caught_by("rating")
def a_result_rated_twice(patch):
    wrap(patch, ratings, "rate", lambda rate, *arguments: rate(*arguments) and rate(*arguments))


@caught_by("result")
def a_game_missing_from_the_history(patch):
    wrap(patch, rooms, "history", lambda history, *arguments: history(*arguments)[1:])


@caught_by("lobby")
def a_ghost_in_the_lobby(patch):
    def publish(original, lobby, code, listing):
        if listing:
            original(lobby, code, listing)

    wrap(patch, Lobby, "publish", publish)


@caught_by("liveness")
def a_clock_that_never_runs_out(patch):
    patch.setattr(game_clock.GameClock, "expiry_at", lambda *_: inf)


@caught_by("internal error")
def an_exception_that_the_server_swallows(patch):
    patch.setitem(COMMANDS, Resign, lambda room, call, request: 1 / 0)


@pytest.mark.parametrize(("plant", "check"), PLANTS)
def test_a_planted_fault_is_caught(monkeypatch, plant, check):
    plant(monkeypatch)
    with pytest.raises(Violation) as caught:
        for seed in range(MOST_SEEDS):
            simulate(seed)
    assert caught.value.check == check, caught.value


def test_the_command_fails_and_says_how_to_run_the_seed_again(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["simulation", "--seeds", "2", "--from", "7"])
    assert main() == 0
    acknowledging_before_the_commit(monkeypatch)
    assert main() == 1
    assert "make simulate SEEDS=1 FROM=8 ARGS=--trace" in capsys.readouterr().out
