"""Bugs for the soak to find. Python runs this at start-up when its folder is on PYTHONPATH.

PLANTED names the bugs. They go into `serve` alone, unless PLANTED_IN_SOAK is set too: a bug in the
engine would be in the soak's copy of it as well.
"""

import os
import sys
from pathlib import Path


def wrap(owner, name):
    def replace(wrapper):
        original = getattr(owner, name)
        setattr(owner, name, lambda *arguments, **named: wrapper(original, *arguments, **named))

    return replace


def acknowledging_before_the_commit():
    from patternhall.server.rooms.room import Room

    has_hung = Path(os.environ["TMPDIR"], "the-disk-has-hung")

    @wrap(Room, "play")
    def play(original, room, seat, action, at, call, then):
        if call is None:
            return original(room, seat, action, at, call, then)
        store, held = room.context.store, []
        store.commit = held.append
        try:
            original(room, seat, action, at, None, None)
        finally:
            del store.commit
        then()
        # The run's first write hangs, so the crash falls between an `ok` and its commit.
        if not has_hung.exists():
            return has_hung.touch()
        # The rest are slow, so that the games last until that crash.
        clock = room.context.clock
        return clock.call_at(clock.now() + 0.1, lambda: store.commit(held[0]))


def leaked_face_down_card():
    from patternhall.engine.pattern_king.duel import Duel

    @wrap(Duel, "view")
    def view(original, mode, state, seat, now_ms):
        return {**original(mode, state, seat, now_ms), "goals": state.table.goals}


def duplicate_applied_twice():
    from msgspec.structs import replace

    from patternhall.protocol.requests import Act
    from patternhall.server.rooms.commands import COMMANDS

    original = COMMANDS[Act]

    def act(room, call, request):
        match, seat = room.state.match, room.state.head.seat_of(call.viewer.player.id)
        if request.prompt == match.acted[seat]:
            request = replace(request, prompt=match.numbers[seat])
        original(room, call, request)

    COMMANDS[Act] = act


def wrong_score():
    from patternhall.engine.hidden_patterns import show

    show.RIGHT_END = 4


def leaked_timer():
    from patternhall.server.rooms.room import Room

    @wrap(Room, "_finished")
    def finished(original, room, now):
        original(room, now)
        room.context.clock.call_at(now + 3600, room.run)


def fast_clock():
    from patternhall.server.rooms.game_clock import GameClock

    @wrap(GameClock, "__init__")
    def begin(original, keeper, time_scale):
        original(keeper, time_scale * 1.5)


def standstill_that_goes_unnoticed():
    from patternhall.server.base.pulse import Pulse
    from patternhall.server.rooms.game_clock import GameClock

    Pulse.beat = lambda *_: None
    # Or a room that was frozen in a commit, or with an AI move due, would notice by itself.
    GameClock.give_back_delay = lambda *_: False


def leaving_together_loses_the_game():
    from patternhall.server.rooms import endings
    from patternhall.server.rooms.room import Room

    def lose(room):
        clock, state = room.context.clock, room.state
        if room.phase == "committing":
            clock.call_at(clock.now() + 0.001, lambda: lose(room))
        elif room.phase == "ready" and state.status == "playing":
            room.commit([endings.forfeit(state.match.in_play(), "abandoned", room.now_ms())])

    @wrap(Room, "detach")
    def detach(original, room, viewer):
        original(room, viewer)
        if room.loaded and not room.viewers.size:
            lose(room)


def logged_error():
    from patternhall.server.rooms.room import Room

    @wrap(Room, "_finished")
    def finished(original, room, now):
        original(room, now)
        room.context.report_bug(ZeroDivisionError("planted"))


def clock_that_never_runs_out():
    from patternhall.server.rooms.game_clock import GameClock

    GameClock.expiry_at = lambda *_: float("inf")


def lobby_that_never_pushes():
    from patternhall.server.lobby.lobby import Lobby

    Lobby.follow = lambda lobby, session, wanted, number: lobby._page(wanted, number)


def quick_match_told_to_one_player():
    from patternhall.server.lobby.matchmaker import Matchmaker

    @wrap(Matchmaker, "__init__")
    def begin(original, matchmaker, context, peers, admission, router, places):
        original(matchmaker, context, peers, admission, Untold(router), places)

    class Untold:
        def __init__(self, router):
            self.router = router

        def __getattr__(self, name):
            return getattr(self.router, name)

        def open(self, room, names, viewers):
            self.router.open(room, names, viewers[:1])

        def invite(self, room, viewers):
            pass


def rematch_in_a_room_for_each():
    from patternhall.server.rooms import commands

    @wrap(commands, "RematchOffered")
    def offered(original, code):
        return original("")


def hint_that_leaves_no_mark():
    from patternhall.server.rooms import hints

    @wrap(hints, "_give")
    def give(original, room, call, entries, assists, reply):
        original(room, call, entries, False, reply)


def challenge_that_nobody_hears():
    from patternhall.server.agenda import changes

    changes._challenged = lambda *_: []


def wrong_standings():
    from patternhall.server.tournaments import standings

    @wrap(standings, "_points")
    def points_of(original, *args):
        return {player: 2 * points for player, points in original(*args).items()}


SERVES = {"serve", "patternhall.cli.seeded_serve"} & set(sys.orig_argv)
if SERVES or ("soak" in sys.orig_argv and os.environ.get("PLANTED_IN_SOAK")):
    for bug in os.environ["PLANTED"].split():
        globals()[bug]()
