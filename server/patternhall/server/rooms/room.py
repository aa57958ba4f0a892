"""A room in memory, and the one path by which it changes.

Calls wait in an inbox and are served one at a time: do what has fallen due, check the call, fold,
commit, and only then tell anyone. `log_keeper` has the inbox, and what happens when a step fails.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any

from patternhall.engine.mode import Illegal, Plain
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.requests import Act, RoomRequest
from patternhall.protocol.values import Listing, Player
from patternhall.server.base import logs
from patternhall.server.base.signal import Signal
from patternhall.server.context import Context
from patternhall.server.jobs import JobQueue
from patternhall.server.players.recent_names import RecentNames
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.ai_seats import AiSeats
from patternhall.server.rooms.busy import BusyPeople, BusyRoom
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.endings import report_end
from patternhall.server.rooms.events import Entry
from patternhall.server.rooms.game_clock import GameClock
from patternhall.server.rooms.gate import Stopped
from patternhall.server.rooms.log_keeper import LogKeeper, Then
from patternhall.server.rooms.news import with_news
from patternhall.server.rooms.phases import UNLOADED
from patternhall.server.rooms.publish import Publisher
from patternhall.server.rooms.recovery import Loaded, Unreadable, write_off
from patternhall.server.rooms.router import Owner
from patternhall.server.rooms.run_times import RunTimes
from patternhall.server.rooms.state import RoomState
from patternhall.server.rooms.transaction import Transaction, prepare
from patternhall.server.rooms.viewers import Viewers
from patternhall.server.rooms.waiting import Waiting
from patternhall.server.store.interface import Change, Work

LINGER_SECONDS = 600
"""How long a finished room keeps its viewers, so that they hear of a rematch."""

Command = Callable[["Room", Call, Any], None]


@dataclass(frozen=True, slots=True)
class RoomServices:
    """What all the rooms of a process share."""

    context: Context
    jobs: JobQueue
    admission: Admission
    commands: Mapping[type[RoomRequest], Command]
    run_times: RunTimes
    names: RecentNames
    busy: BusyPeople = field(default_factory=BusyPeople)
    listed: Signal[str, Listing | None] = field(default_factory=Signal)
    """A public room's code, and its line in the lobby if it has one."""
    paused: Signal[str, bool] = field(default_factory=Signal)
    """A room's code, and whether its clock waits for its players (R4). It may repeat itself."""
    tournament_game_over: Signal[str] = field(default_factory=Signal)
    """The tournament's code."""
    changed: Signal["Room", RoomState | None] = field(default_factory=Signal)
    """A room that has stored a change, and its state before that, unless it is new."""
    moved: Signal[str] = field(default_factory=Signal)
    """A room's code, in place of `changed` for a plain timed move that all could see."""
    written_off: Signal[list[str]] = field(default_factory=Signal)
    """The players who waited for a room whose log cannot be read."""


class Room(LogKeeper):
    __slots__ = (
        "_ai",
        "_linger_until",
        "aids_pending",
        "game_clock",
        "publisher",
        "services",
        "waiting",
    )

    def __init__(self, services: RoomServices, router: Owner, code: str) -> None:
        context, time_scale = services.context, services.context.settings.time_scale
        viewers = Viewers(context.clock.now(), time_scale, services.names)
        super().__init__(context, router, code, viewers)
        self.services = services
        self.game_clock = GameClock(time_scale)
        self.publisher = Publisher(viewers, self.game_clock)
        self.waiting: Waiting | None = None
        """Until it starts or closes."""
        self.aids_pending = 0
        """It stays for their answers. On a cluster, they would be lost with it."""
        self._ai: AiSeats | None = None
        self._linger_until = inf

    # What the router calls.

    def begin(
        self, state: RoomState, names: dict[str, str], viewers: Sequence[Viewer] = ()
    ) -> None:
        """Start from a log that was just written, with viewers who see each other at once."""
        created = state.head.created
        logs.debug("room created", room=self.code, game=created.game, mode=created.mode)
        self._go("begin")
        self.game_clock.set_time(self.context.clock.now(), 0)
        self.state = state
        if state.match:
            self.viewers.game_began(state, self.context.clock.now())
        for viewer in viewers:
            self.attach(viewer, announce=False)
        self._follow_people(just_begun=True)
        self._adopt(state, names)
        self.viewers.broadcast(state, (), True, 0, paused=False)
        self.services.changed.emit(self, None)

    def detach(self, viewer: Viewer) -> None:
        if viewer in self.viewers:
            self.viewers.remove(viewer, self.state, self._now())
            viewer.unfollow(self.code)
            self._viewers_changed()
            self.run()

    def renamed(self, player: Player) -> None:
        if player.id in self.viewers.names:
            self.viewers.names[player.id] = player.name
            self._viewers_changed()

    def stood_still(self, since: float, now: float) -> None:
        """Carry on as after an outage, because the server did nothing for this time (R4).

        Nothing is sent or stored just yet, so it may be called in the middle of any step.
        """
        if self.loaded and self.state.awake:
            self.game_clock.stood_still(self.state.match, self.viewers, since, now)
            self.game_clock.take_attendance(self.state, self.viewers, now)
            if self._ai and self.game_clock.paused:
                self._ai.stop()
            self.alarm.ring_by(now)

    def unload(self, refusal: Refusal | None = None) -> None:
        """Leave memory. A commit that is under way is still answered."""
        if self.phase in UNLOADED:
            return
        was_loaded = self.loaded
        self._go("unload")
        self.router.unloaded(self.code, was_loaded)
        self.services.admission.room_counts.forget(self.code)
        self.services.listed.emit(self.code, None)
        self.services.paused.emit(self.code, False)
        self.services.run_times.forget(self.code)
        self._follow_people()
        self.alarm.close()
        if self._ai:
            self._ai.stop()
            self._ai = None
        self._refuse_all(refusal or unavailable("the room is moving"))
        self._dismiss_if_gone()

    # What a command can do.

    def attach(self, viewer: Viewer, announce: bool = True) -> None:
        """Follow the room. Without `announce`, the caller sends the updates."""
        if viewer.gone:
            return
        self.viewers.add(viewer)
        self.viewers.names[viewer.player.id] = viewer.player.name
        viewer.follow(self.code, not self.state.over)
        if self.state.head.mode.facts.timed and not self.state.over:
            viewer.time_arrivals()
        if announce and not self._viewers_changed():
            self.viewers.show(viewer, self.state, self.now_ms(), self.game_clock.paused)

    def now_ms(self) -> int:
        return self.game_clock.game_ms(self._now(), self.state.match)

    def play(self, seat: int, action: Plain, at: float, call: Call | None, then: Then) -> None:
        """Commit an action, from a player or the AI alike. Raises Illegal."""
        match = self.state.match
        assert match is not None
        moves = self.game_clock.moves_for(match, seat, action, at, self.viewers.idle_from_ms)
        if len(moves) > 1 and match.mode.facts.timed:
            then = partial(self._unpause, self.game_clock.pauses, then)
        self.commit(moves, call, then)

    def commit(
        self,
        entries: Sequence[Entry],
        call: Call | None = None,
        then: Then = None,
        also: Work[None] | None = None,
    ) -> None:
        """Store entries, call `then` (to reply), and send the updates. Raises Illegal.

        `also` shares the transaction, and may raise Refusal to call it off.
        """
        wall_ms = self.context.clock.wall_ms()
        change = prepare(self.state, entries, wall_ms, also, self.viewers.never_came)
        work = change.work
        if change.state.over and not self.state.over:
            work = with_news(work, self.state, change.state, self.viewers.present, wall_ms)
        self._go("commit")
        done = partial(self._commit_ended, change, call, then)
        self.context.store.commit(Change(change.rows, work, done))

    # The path itself.

    def _now(self) -> float:
        """The time, once any standstill has been noticed."""
        clock = self.context.clock
        now = clock.now()
        if now > clock.pulse.late_at:
            clock.pulse.beat(now)
        clock.pulse.seen_at = now
        return now

    def _step(self) -> bool:
        """Do the next thing, or set the alarm and say that there is none."""
        call = self._inbox[0] if self._inbox else None
        now = self._now()
        resting = now < self._retry_at
        if self.phase != "ready":
            return self._load(resting)

        if self.waiting:
            time_at = self.waiting.next_at(now)
        else:
            time_at = self.game_clock.next_at(self.state, self.viewers, now)
        due_at = min(time_at, self._ai.next_at) if self._ai else time_at
        # While it rests, the room makes its own writes only if an action waits behind them.
        held_back = resting and not (call and isinstance(call.request, Act))
        if due_at <= (call.arrived if call else now) and not held_back:
            against_a_player = not self.waiting or self.waiting.absence_counts_at <= time_at
            if self._ai and self._ai.next_at <= time_at:
                self._play_ai()
            elif against_a_player and not self.router.in_touch(self.code, time_at):
                return self.phase != "ready"
            elif self.waiting:
                entries, check = self.waiting.due(now, self.context.clock.wall_ms())
                self.commit(entries, also=check)
            else:
                self._keep_time(now, time_at)
        elif call:
            self._serve(self._inbox.pop(0))
        elif self._idle(now):
            self.unload()
        else:
            if self.game_clock.paused:
                self.publisher.while_paused(self.state, now)
                self.services.paused.emit(self.code, self.publisher.shown_paused)
            self.alarm.ring_by(min(max(due_at, self._retry_at), self._linger_until))
            return False
        return True

    def _serve(self, call: Call) -> None:
        try:
            self.services.commands[type(call.request)](self, call, call.request)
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
            self.commit([entry], then=partial(self._unpause, self.game_clock.pauses, None))
        else:
            if isinstance(entry, dict) and entry["type"] == "expire":
                self.context.metrics.timer_lag_seconds.observe(now - due_at)
            self.commit([entry])

    def _unpause(self, pause: int, then: Then) -> None:
        """End a pause, unless another has begun while its end was being stored."""
        if self.state.match and pause == self.game_clock.pauses:
            self.game_clock.unpause(self.state.match, self.context.clock.now())
        if then:
            then()

    def _play_ai(self) -> None:
        assert self._ai and self.state.match
        move, match, metrics = self._ai.take(), self.state.match, self.context.metrics
        count = partial(metrics.actions.inc, match.mode.facts.game)
        if move.action is not None:
            try:
                return self.play(move.seat, move.action, move.ready_at, None, count)
            except Illegal as illegal:
                logs.warning("illegal AI action", room=self.code, cause=str(illegal))
        metrics.ai_fallbacks.inc()
        fallback = match.mode.fallback(match.state, move.seat)
        return self.play(move.seat, fallback, move.ready_at, None, count)

    def _committed(self, change: Transaction, call: Call | None, then: Then) -> None:
        game_clock, now = self.game_clock, self._now()
        before, state, events = self.state, change.state, change.events
        self.state = state
        # If it has left memory meanwhile, it must not undo what `unload` took back.
        in_memory = self.phase not in UNLOADED
        if change.work:
            self._follow_people(just_begun=before.match is None)
        self._retry_at = 0.0
        if state.match is not None and state.match is not before.match:
            if before.match is None:
                game_clock.set_time(now, 0)
                self.viewers.game_began(state, now)
                if in_memory:
                    self.services.run_times.follow(self)
            elif game_clock.give_back_delay(state.match, now) and call and not game_clock.paused:
                self.stood_still(game_clock.time_of(state.match.at_ms), now)
        was_paused = game_clock.paused
        if then:
            then()
        try:
            self.publisher.after_commit(before, state, events, was_paused, now)
        except Exception as bug:  # The change is stored, so the game goes on from it.
            self.context.report_bug(bug, room=self.code)
        if was_paused and in_memory:
            self.services.paused.emit(self.code, self.publisher.shown_paused)
        if change.work or not (before.match and state.match) or before.match.deadline is None:
            self.services.changed.emit(self, before)
        elif state.match.seq != before.match.seq:
            self.services.moved.emit(self.code)
        if state.head is not before.head or state.over:
            self._relist()
        if state.over and not before.over:
            self._finished(now)
        if self._ai:
            self._ai.follow(state, now)

    def _not_committed(self, call: Call | None, problem: object) -> None:
        if not (isinstance(problem, Stopped) and self.waiting):
            super()._not_committed(call, problem)
        elif self.waiting.stopped(problem.decision, self.context.clock.now()) and call:
            self._inbox.insert(0, call)
        elif call:
            call.refuse(problem)

    def _doubt(self) -> None:
        if self.loaded:
            self.game_clock.stop(self.state.match, self._now())
        super()._doubt()
        if self._ai:
            self._ai.stop()

    def _finished(self, now: float) -> None:
        if tournament := self.state.head.created.tournament:
            self.services.tournament_game_over.emit(tournament)
        report_end(self.context.metrics, self.state)
        self.services.admission.room_counts.finished(self.state, self.unload)
        self._linger_until = now + LINGER_SECONDS
        for viewer in self.viewers:
            viewer.follow(self.code, False)

    def _viewers_changed(self) -> bool:
        told = self.publisher.after_viewers_changed(self.state, self._now())
        self._relist()
        if self._ai:
            self._ai.viewers_changed(self.state)
        return told

    def _relist(self) -> None:
        if self.state.head.created.public and self.phase not in UNLOADED:
            joinable = self.waiting is not None and self.waiting.joinable
            self.services.listed.emit(self.code, self.publisher.lobby_listing(self.state, joinable))

    def _follow_people(self, just_begun: bool = False) -> None:
        """Say whom the room makes busy, and while it waits, hear of its own people."""
        busy, gone = self.services.busy, self.phase in UNLOADED
        if not gone and self.state.status == "waiting":
            head, opened_at = self.state.head, self.game_clock.time_of(0)
            if self.waiting is None:
                self.waiting = Waiting(head, self.viewers, busy, opened_at, self._busy_changed)
            self.waiting.follow(head)
        elif self.waiting:
            self.waiting.stop()
            self.waiting = None
        busy.reported.emit(self.code, BusyRoom() if gone else BusyRoom(self.state.busy, just_begun))

    def _busy_changed(self) -> None:
        self._relist()
        self.alarm.ring_by(self.context.clock.now())

    # Loading, and leaving memory.

    def _recover(self, loaded: Loaded) -> None:
        clock, state = self.context.clock, loaded.state
        now, before = self._now(), self.state if self.loaded else None
        shown = self.publisher.public_state(before) if before else ()
        self._go("loaded")
        self.state = state
        if before is None:
            self.viewers.never_came = loaded.never_came
        self.game_clock.recover(loaded, self.viewers, now, clock.age_ms(loaded.moved_ms))
        self._adopt(state, loaded.names)
        # Its last commit may have seemed to fail, or been made by a node that died at once.
        if state.length != before.length if before else self._may_be_unannounced():
            self.services.changed.emit(self, before)
        if before is None:
            self.publisher.shown_paused = self.game_clock.paused
            self.services.admission.charge_load(self._inbox, state)
            return
        if state.head.rematch:
            self.router.wake(state.head.rematch)  # Its commit may have seemed to fail.
        try:
            self.publisher.after_reload(before, state, shown, now)
        except Exception as bug:
            self.context.report_bug(bug, room=self.code)
        if state.over and not before.over:
            self._finished(now)

    def _write_off(self, problem: Unreadable) -> None:
        write_off(self.context, self.code, problem, self.services.written_off)

    def _may_be_unannounced(self) -> bool:
        """Whether it is new. A slow room that has long waited is not, though it has just loaded."""
        age = self.game_clock.seconds(self.now_ms())
        return self.state.is_new and not (self.state.head.created.slow and age > LINGER_SECONDS)

    def _adopt(self, state: RoomState, names: dict[str, str]) -> None:
        now = self.context.clock.now()
        self.router.loaded(self.code)
        payer = self.services.admission.room_counts.note(state, self.unload)
        self.viewers.names = dict(names)
        self.viewers.refresh(state)
        self.services.run_times.follow(self)
        self.game_clock.take_attendance(state, self.viewers, now)
        self._follow_people()
        self._relist()
        if state.over:
            self._linger_until = now + LINGER_SECONDS
        if state.head.has_ai:
            jobs = self.services.jobs
            self._ai = self._ai or AiSeats(jobs, self.game_clock, self.viewers, payer, self.run)
            self._ai.follow(state, now)

    def _idle(self, now: float) -> bool:
        if self.viewers.size:
            return now >= self._linger_until
        return not (self.state.awake or self.aids_pending or (self._ai and self._ai.busy))
