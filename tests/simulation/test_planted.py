"""The checks can fail: each fault planted in the server is caught, by the check that is for it."""

import re
from math import inf

import pytest
from msgspec.structs import replace

from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Act, Join, Leave, Resign
from patternhall.server.base.clock import Alarm
from patternhall.server.lobby.lobby import Lobby
from patternhall.server.rooms import endings, game_clock
from patternhall.server.rooms.commands import COMMANDS
from patternhall.server.store import ratings, rooms
from tests.simulation.__main__ import main
from tests.simulation.planted import BOTH, caught_by, wrap


@caught_by("durable", on=BOTH)
def test_acknowledging_before_the_commit(patch):
    def act(serve, room, call, request):
        silent = replace(request, id=None)
        serve(room, replace(call, request=silent), silent)
        call.reply(Ok(id=call.id))

    wrap(patch, COMMANDS, Act, act)


@caught_by("once", on=BOTH)
def test_a_duplicate_applied_twice(patch):
    def act(serve, room, call, request):
        match, seat = room.state.match, room.state.head.seat_of(call.viewer.player.id)
        if request.prompt == match.acted[seat] and request.action.__struct_config__.tag in (
            match.prompt(seat)
        ):
            request = replace(request, prompt=match.numbers[seat])
        serve(room, call, request)

    wrap(patch, COMMANDS, Act, act)


@caught_by("leak")
def test_a_leaked_timer(patch):
    patch.setattr(Alarm, "cancel", lambda alarm: None)


@caught_by("one reply")
def test_a_request_with_no_reply(patch):
    patch.setitem(COMMANDS, Leave, lambda room, call, request: None)


@caught_by("reply first", on=BOTH)
def test_an_update_before_its_reply(patch):
    def join(serve, room, call, request):
        room.attach(call.viewer)
        serve(room, call, request)

    wrap(patch, COMMANDS, Join, join)


@caught_by("clock")
def test_a_clock_that_runs_out_early(patch):
    wrap(patch, game_clock.GameClock, "expiry_at", lambda original, *rest: original(*rest) - 0.7)


@caught_by("clock")
def test_a_clock_that_runs_out_late(patch):
    wrap(patch, game_clock.GameClock, "expiry_at", lambda original, *rest: original(*rest) + 0.7)


@caught_by("outage", only=["crash", "missed turn"])
def test_a_restart_that_waits_for_nobody(patch):
    patch.setattr(game_clock, "PAUSE_SECONDS", 0)


@caught_by("absence", only=["absence"])
def test_abandonment_too_soon(patch):
    patch.setattr(game_clock, "ABANDON_SECONDS", 55)


@caught_by("abort", only=["missed turn", "absence"])
def test_a_game_that_is_never_aborted(patch):
    patch.setattr(endings, "may_abort", lambda state, seat: False)


@caught_by("idle")
def test_a_racer_put_out_too_soon(patch):
    patch.setattr(endings, "IDLE_MS", 5_000)


@caught_by("rating")
def test_a_result_rated_twice(patch):
    wrap(patch, ratings, "rate", lambda rate, *arguments: rate(*arguments) and rate(*arguments))


@caught_by("result")
def test_a_game_missing_from_the_history(patch):
    wrap(patch, rooms, "history", lambda history, *arguments: history(*arguments)[1:])


@caught_by("lobby", on=BOTH)
def test_a_ghost_in_the_lobby(patch):
    def publish(original, lobby, code, listing):
        if listing:
            original(lobby, code, listing)

    wrap(patch, Lobby, "publish", publish)


@caught_by("liveness")
def test_a_clock_that_never_runs_out(patch):
    patch.setattr(game_clock.GameClock, "expiry_at", lambda *_: inf)


@caught_by("internal error")
def test_an_exception_that_the_server_swallows(patch):
    patch.setitem(COMMANDS, Resign, lambda room, call, request: 1 / 0)


def test_the_command_fails_and_says_how_to_run_the_seed_again(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["simulation", "--seeds", "3", "--from", "7"])
    assert main() == 0
    test_acknowledging_before_the_commit.plant(monkeypatch)
    assert main() == 1
    assert re.search("make simulate SEEDS=1 FROM=[789] ARGS=--trace", capsys.readouterr().out)


def test_the_command_refuses_a_name_that_is_no_fault_or_scenario(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["simulation", "--only", "crash", "--only", "freeze"])
    with pytest.raises(SystemExit):
        main()
    refusal, names = capsys.readouterr().err.split(": use ")
    assert refusal.endswith("this run has no ['freeze']")
    assert "'crash'" in names
    assert "'ban'" in names
