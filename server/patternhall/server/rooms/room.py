"""A room in memory, and the one path by which it changes.

Calls wait in an inbox and are served one at a time: do what has fallen due, check the call, fold,
commit, and only then tell anyone. If a commit fails nobody has seen the change, and the room goes
back to its log.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from twisted.python.failure import Failure

from patternhall.engine.match import Move
from patternhall.engine.mode import Event, Illegal, Plain
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.requests import Act, Leave
from patternhall.protocol.values import Player
from patternhall.server.base import logs
from patternhall.server.base.clock import Alarm
from patternhall.server.rooms import publish
from patternhall.server.rooms.ai_seats import AiSeats
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.commands import SERVE
from patternhall.server.rooms.events import Entry
from patternhall.server.rooms.game_clock import GameClock
from patternhall.server.rooms.recovery import Loaded, Unreadable, unreadable_room
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.transaction import Transaction, prepare
from patternhall.server.rooms.viewers import Viewers
from patternhall.server.store.interface import Change, Work

if TYPE_CHECKING:
    from patternhall.server.app import App

MAX_INBOX = 4096
RETRY_SECONDS = 1.0
LINGER_SECONDS = 600
"""How long a finished room keeps its viewers, so that they hear of a rematch."""


class Room:
    __slots__ = (
        "__weakref__",
        "_ai",
        "_busy",
        "_calm_until",
        "_in_step",
        "_inbox",
        "_linger_until",
        "_retry_at",
        "_waiting",
        "alarm",
        "app",
        "code",
        "game_clock",
        "known",
        "state",
        "unloaded",
        "viewers",
    )

    state: RoomState
    """As far as it is committed. Unset until the first load."""

    def __init__(self, app: "App", code: str) -> None:
        self.app, self.code = app, code
        self.viewers = Viewers(app.clock.now(), app.settings.time_scale)
        self.game_clock = GameClock(app.settings.time_scale)
        self.alarm = Alarm(app.clock, self.run)
        self.known = False
        self._ai: AiSeats | None = None
        self._inbox: list[Call] = []
        self._busy = False
        """While `run` is on the stack."""
        self._waiting = False
        """While the store has work of ours."""
        self._in_step = False
        """Whether `state` is sure to be what the log says."""
        self._calm_until = -inf
        """While the room has nothing to do: when something next falls due."""
        self._retry_at = -inf
        self._linger_until = inf
        self.unloaded = False

    # What the directory calls.

    def begin(
        self, state: RoomState, names: dict[str, str], viewers: Sequence[Viewer] = ()
    ) -> None:
        """Start from a log that was just written, with viewers who see each other at once."""
        self.game_clock.set_time(self.app.clock.now(), 0)
        self.state = state
        for viewer in viewers:
            self.attach(viewer, announce=False)
        self._adopt(state, names)
        self.viewers.broadcast(state, (), True, 0, paused=False)

    def submit(self, call: Call) -> None:
        if len(self._inbox) >= MAX_INBOX:
            call.refuse(unavailable("this room has too many requests waiting"))
        else:
            self._inbox.append(call)
            self.run()

    def detach(self, viewer: Viewer) -> None:
        if viewer in self.viewers:
            self.viewers.remove(viewer, self.state, self.app.clock.now())
            viewer.unfollow(self.code)
            publish.after_company_changed(self)
            self.run()

    def renamed(self, player: Player) -> None:
        if player.id in self.viewers.names:
            self.viewers.names[player.id] = player.name
            publish.after_company_changed(self)

    def interrupt(self) -> None:
        """Carry on as after an outage, because players were cut off by no fault of theirs."""
        self._fall_out_of_step()
        self.run()

    def unload(self, refusal: Refusal | None = None) -> None:
        """Leave memory. A commit that is under way is still answered."""
        self.unloaded = True
        self.app.rooms.forget(self)
        self.app.lobby.publish(self.code, None)
        self.alarm.close()
        if self._ai:
            self._ai.stop()
            self._ai = None
        self._refuse_all(refusal or unavailable("the room is moving"))
        if not self._waiting:
            self._dismiss()

    # What serving a call can do.

    def attach(self, viewer: Viewer, announce: bool = True) -> None:
        """Follow the room. Without `announce`, the caller sends the updates."""
        if viewer.gone:
            return
        self.viewers.add(viewer)
        self.viewers.names[viewer.player.id] = viewer.player.name
        viewer.follow(self.code, not self.state.over)
        if announce and not publish.after_company_changed(self):
            self.viewers.show(viewer, self.state, self.now_ms(), self.game_clock.paused)

    def now_ms(self) -> int:
        return self.game_clock.game_ms(self.app.clock.now(), self.state.match)

    def play(
        self,
        seat: int,
        action: Plain,
        at: float,
        call: Call | None,
        then: Callable[[], None] | None,
    ) -> None:
        """Commit an action, from a player or the AI alike. Raises Illegal."""
        match = self.state.match
        assert match is not None
        at_ms = self.game_clock.game_ms(at, match)
        move: Move = {"type": "act", "at_ms": at_ms, "seat": seat, "action": action}
        if self.game_clock.paused:
            return self.commit((self.game_clock.resumption(match, at), move), call, then)
        if match.deadline is not None and at_ms > match.deadline:
            move["at_ms"] = max(match.deadline, match.at_ms)  # It came within the seat's grace.
        return self.commit((move,), call, then)

    def commit(
        self,
        entries: Sequence[Entry],
        call: Call | None = None,
        then: Callable[[], None] | None = None,
        also: Work[None] | None = None,
    ) -> None:
        """Store entries, call `then` (to reply), and send the updates. Raises Illegal.

        `also` shares the transaction, and may raise Refusal to call it off.
        """
        change = prepare(self.state, entries, self.app.clock.wall_ms(), also)
        self._waiting = True
        done = partial(self._committed, change, call, then)
        self.app.store.commit(Change(change.rows, change.work, done))

    # The path itself.

    def run(self) -> None:
        if self._busy:
            return
        self._busy = True
        try:
            while not self._waiting and not self.unloaded and self._step():
                pass
        except Exception as bug:
            self.app.report_bug(bug, room=self.code)
            self._refuse_all(unavailable("the server made a mistake"))
            self._fall_out_of_step()
            self.alarm.ring_by(self._retry_at)
        finally:
            self._busy = False

    def _step(self) -> bool:
        """Do the next thing, or set the alarm and say that there is none."""
        call = self._inbox[0] if self._inbox else None
        calm_until, self._calm_until = self._calm_until, -inf
        if call and call.arrived < calm_until and self._in_step:
            self._serve(self._inbox.pop(0))
            return True

        now = self.app.clock.now()
        # After a failure the room holds back its own writes for a moment, unless an action waits.
        resting = now < self._retry_at
        if not self._in_step:
            if resting and call is None:
                self.alarm.ring_by(self._retry_at)
                return False
            self._load()
            return True

        at = call.arrived if call else now
        time_at = self.game_clock.next_at(self.state, self.viewers, now)
        ai_at = self._ai.next_at if self._ai else inf
        due_at = time_at if time_at < ai_at else ai_at
        if due_at <= at and not (resting and not (call and isinstance(call.request, Act))):
            if ai_at <= time_at:
                self._play_ai()
            else:
                self._keep_time(now, time_at)
        elif call:
            self._serve(self._inbox.pop(0))
        elif self._idle(now):
            self.unload()
        else:
            self._calm_until = due_at
            wake_at = due_at if due_at > self._retry_at else self._retry_at
            self.alarm.ring_by(wake_at if wake_at < self._linger_until else self._linger_until)
            return False
        return True

    def _serve(self, call: Call) -> None:
        try:
            SERVE[type(call.request)](self, call, call.request)
        except Refusal as refusal:
            call.refuse(refusal)
        except Illegal as illegal:
            call.refuse(Refusal("illegal", str(illegal)))
        except Exception:
            call.refuse(unavailable("the server made a mistake"))
            raise

    def _keep_time(self, now: float, due_at: float) -> None:
        entry = self.game_clock.due(self.state, self.viewers, now)
        if entry is None:
            self.game_clock.take_attendance(self.state, self.viewers, now)
        elif self.game_clock.paused:
            self.commit([entry], then=self.game_clock.unpause)
        else:
            if isinstance(entry, dict) and entry["type"] == "expire":
                self.app.metrics.timer_lag_seconds.observe(now - due_at)
            self.commit([entry])

    def _play_ai(self) -> None:
        assert self._ai and self.state.match
        thought, match = self._ai.take(), self.state.match
        count = partial(self.app.metrics.actions.inc, match.mode.facts.game)
        if thought.action is not None:
            try:
                return self.play(thought.seat, thought.action, thought.ready_at, None, count)
            except Illegal as illegal:
                logs.warning("illegal AI action", room=self.code, cause=str(illegal))
        self.app.metrics.ai_fallbacks.inc()
        fallback = match.mode.fallback(match.state, thought.seat)
        return self.play(thought.seat, fallback, thought.ready_at, None, count)

    def _committed(
        self,
        change: Transaction,
        call: Call | None,
        then: Callable[[], None] | None,
        outcome: object,
    ) -> None:
        try:
            if outcome is None:
                self._publish(change.state, change.events, then)
            else:
                self._not_committed(call, outcome)
        finally:
            self._waiting = False
        if self.unloaded:
            self._dismiss()
        self.run()

    def _publish(
        self, state: RoomState, events: tuple[Event, ...], then: Callable[[], None] | None
    ) -> None:
        before, self.state = self.state, state
        game_clock, now = self.game_clock, self.app.clock.now()
        self._retry_at = -inf
        if state.match is not None and state.match is not before.match:
            if before.match is None:
                game_clock.set_time(now, 0)
                self.viewers.forgive(now)
            else:
                game_clock.give_back_delay(state.match, now)
        paused = game_clock.paused
        if then:
            then()
        publish.after_commit(self, before, events, paused, now)
        if state.over and not before.over:
            self._finished(now)
        if self._ai:
            self._ai.follow(state, now)

    def _not_committed(self, call: Call | None, problem: object) -> None:
        refusal = self.app.as_refusal(problem, room=self.code)
        if refusal.error.code == "unavailable":
            self._fall_out_of_step()
            if call is None and self._inbox and isinstance(self._inbox[0].request, Act):
                call = self._inbox.pop(0)  # It cannot go ahead of the write that failed.
        if call:
            call.refuse(refusal)

    def _fall_out_of_step(self) -> None:
        self._in_step = False
        self._retry_at = self.app.clock.now() + RETRY_SECONDS
        if self._ai:
            self._ai.stop()

    def _finished(self, now: float) -> None:
        result, game = self.state.result, self.state.head.created.game
        assert result is not None
        self.app.metrics.games_finished.labels(game, result["reason"]).inc()
        logs.debug("room over", room=self.code, reason=result["reason"])
        self._linger_until = now + LINGER_SECONDS
        for viewer in self.viewers:
            viewer.follow(self.code, False)

    # Loading, and leaving memory.

    def _load(self) -> None:
        self._waiting = True
        self.app.rooms.read(self.code).addBoth(self._loaded)

    def _loaded(self, outcome: Loaded | Failure) -> None:
        self._waiting = False
        if self.unloaded:
            return self._dismiss()
        if isinstance(outcome, Failure):
            self._not_loaded(outcome.value)
        else:
            self._recover(outcome)
        return self.run()

    def _recover(self, loaded: Loaded) -> None:
        now, state = self.app.clock.now(), loaded.state
        before, shown = (self.state, publish.public_state(self)) if self.known else (None, ())
        self.game_clock.recover(state, now, self.app.clock.wall_ms() - loaded.moved_ms)
        self.viewers.forgive(now)
        self._adopt(state, loaded.names)
        if before is None:
            return
        if state.head.rematch:
            self.app.rooms.wake([state.head.rematch])  # Its commit may have seemed to fail.
        publish.after_reload(self, before, shown)
        if state.over and not before.over:
            self._finished(now)

    def _not_loaded(self, problem: object) -> None:
        if isinstance(problem, Unreadable):
            self.app.metrics.unreadable_rooms.inc()
            logs.error("unreadable room", room=self.code, why=str(problem))
            return self.unload(unreadable_room())
        refusal = self.app.as_refusal(problem, room=self.code)
        wanted = self.known or self.app.rooms.expected(self.code)
        if refusal.error.code != "unavailable" or not wanted:
            return self.unload(refusal)
        self._fall_out_of_step()
        return self._refuse_all(refusal)

    def _adopt(self, state: RoomState, names: dict[str, str]) -> None:
        now = self.app.clock.now()
        self.state, self.known, self._in_step = state, True, True
        self.viewers.names = dict(names)
        self.viewers.refresh(state)
        self.game_clock.take_attendance(state, self.viewers, now)
        publish.relist(self)
        self.app.rooms.loaded(self.code)
        if state.over:
            self._linger_until = now + LINGER_SECONDS
        if state.head.has_ai:
            self._ai = self._ai or AiSeats(self.app.jobs, self.game_clock, self.run)
            self._ai.follow(state, now)

    def _idle(self, now: float) -> bool:
        if self.viewers.size:
            return now >= self._linger_until
        return not self.state.awake and not (self._ai and self._ai.busy)

    def _refuse_all(self, refusal: Refusal) -> None:
        calls, self._inbox = self._inbox, []
        for call in calls:
            if isinstance(call.request, Leave) and call.viewer in self.viewers:
                self._serve(call)
            else:
                call.refuse(refusal)

    def _dismiss(self) -> None:
        for viewer in list(self.viewers):
            self.viewers.remove(viewer, self.state, 0)
            viewer.unfollow(self.code)
