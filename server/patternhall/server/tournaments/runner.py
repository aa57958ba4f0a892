"""Keeps the unfinished tournaments going. Every node does so for all of them, and none leads.

A step reads a tournament and the results of its rooms, and works out what is due on a reading
thread, pairing included. The new state and the new rooms are then stored in one transaction, only
if the tournament is still at the version that was read. So a step is taken whole and once, or not
at all, whoever dies and whoever else tries. A result waits in its room's log until it is counted.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from math import inf

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.messages import TournamentMoved
from patternhall.server.cluster.peers import Peers
from patternhall.server.context import Context
from patternhall.server.players.notices import Banned, Notice, SignedOut, subject_of
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.create import NewRoom
from patternhall.server.rooms.router import Router
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql, Work, write
from patternhall.server.tournaments import progress
from patternhall.server.tournaments.origins import Origins
from patternhall.server.tournaments.saved import Overtaken, Saved, change, save
from patternhall.server.tournaments.seating import Seating
from patternhall.server.tournaments.state import Game, Tournament
from patternhall.server.tournaments.step import Step, end_now, read_step
from patternhall.server.tournaments.whereabouts import Whereabouts

ROOMS_AT_ONCE = 16
"""Dealing is done on the reactor's thread, which other games need too."""
REST_SECONDS = 0.05
"""Between steps, so that results which come together share one."""
GATHER_SECONDS = 0.5
"""Before a step for entrants who come or go, as many may."""
RETRY_SECONDS = 1.0
PLAYING_SECONDS = 5.0
WAITING_SECONDS = 600.0
"""The longest between steps. They make up for any news that was lost."""


@dataclass(slots=True)
class _Run:
    alarm: Alarm
    version: int = 0
    """The newest that this node's followers have been told of."""
    shared: int = 0
    """The newest that the other nodes know of."""
    players: frozenset[str] = field(default_factory=frozenset)
    active: frozenset[str] = field(default_factory=frozenset)
    applicants: frozenset[str] = field(default_factory=frozenset)
    outline: tuple[object, ...] = ()
    """What the agendas of its `active` entrants show of it."""
    playing: bool = False
    busy: bool = False
    again: bool = False


class Runner:
    def __init__(
        self,
        context: Context,
        peers: Peers,
        admission: Admission,
        router: Router,
        seating: Seating,
        whereabouts: Whereabouts,
        origins: Origins,
    ) -> None:
        self._context, self._peers, self._admission = context, peers, admission
        self._router, self._seating, self._whereabouts = router, seating, whereabouts
        self.origins = origins
        self.changed: Signal[str] = Signal()
        self.entrants_concerned: Signal[list[str]] = Signal()
        """Those whose agendas a step has found changed. Every node finds them for itself."""
        self.stepped: Signal[Saved] = Signal()
        self._runs: dict[str, _Run] = {}
        self._search = Alarm(context.clock, lambda: context.spawn(self._find_all()))
        whereabouts.changed.listen(self._entrant_moved)
        peers.listen(TournamentMoved, self._moved)
        peers.met.listen(lambda peer: self.start())
        peers.parted.listen(lambda peer: self.start())

    def __len__(self) -> int:
        return len(self._runs)

    def start(self) -> None:
        """Take up every unfinished tournament, and look again at any that may have ended."""
        self._search.ring_by(self._context.clock.now())

    def hurry(self, code: str, seconds: float = REST_SECONDS) -> None:
        """Take a step soon, because the tournament or one of its rooms may have changed."""
        run = self._runs.get(code)
        if run is None:
            run = self._runs[code] = _Run(Alarm(self._context.clock, partial(self._ring, code)))
        run.again = True
        if not run.busy:
            run.alarm.ring_by(self._context.clock.now() + seconds)

    async def change(self, code: str, how: Callable[[Sql, Tournament], None]) -> None:
        """Store what somebody does to a tournament, and act on it. Raises Refusal."""
        now_ms = self._context.clock.wall_ms()
        await self.write(code, lambda sql: change(sql, code, how, now_ms))

    async def end(self, code: str, tournament: Tournament) -> None:
        """End a tournament early.

        A race is stopped first, so that the times so far count. Raises Refusal.
        """
        if tournament.plan.format == "race":
            for _, game in tournament.live_games():
                await self._seating.force_close(game.room)
        await self.change(code, partial(end_now, now_ms=self._context.clock.wall_ms()))

    async def take_down(self, code: str) -> None:
        """End it, take it off the list and erase its title. Raises Refusal."""
        now_ms = self._context.clock.wall_ms()

        def work(sql: Sql) -> None:
            change(sql, code, partial(end_now, now_ms=now_ms), now_ms)
            tournaments.take_down(sql, code)

        await self.write(code, work)

    async def write(self, code: str, work: Work[None]) -> None:
        """Do work that changes a tournament, and act on it. Raises Refusal."""
        try:
            await write(self._context.store, work)
        except Refusal as refusal:
            if refusal.error.code == "unavailable" and code in self._runs:
                self.hurry(code)  # It may have landed all the same.
            raise
        self.hurry(code)

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, SignedOut | Banned):
            for code, run in self._runs.items():
                if subject_of(notice) in run.players:
                    self.hurry(code)

    def _entrant_moved(self, code: str) -> None:
        if self._runs[code].playing:
            self.hurry(code, GATHER_SECONDS)

    def _moved(self, peer: str, message: TournamentMoved) -> None:
        self.hurry(message.code)
        run = self._runs[message.code]
        run.shared = max(run.shared, message.version)

    async def _find_all(self) -> None:
        if self._context.lifecycle.stopping:
            return
        try:
            unfinished = await self._context.store.read(tournaments.unfinished)
            for code in (*self._runs, *(row.code for row in unfinished)):
                self.hurry(code)
        except Refusal:
            self._search.ring_by(self._context.clock.now() + RETRY_SECONDS)

    def _ring(self, code: str) -> None:
        if not self._context.lifecycle.stopping:
            self._context.spawn(self._run(code, self._runs[code]))

    async def _run(self, code: str, run: _Run) -> None:
        run.busy, run.again, wait = True, False, WAITING_SECONDS
        try:
            wait = await self._step(code, run)
        except Overtaken:
            wait = REST_SECONDS
        except Refusal as refusal:
            wait = inf if refusal.error.code == "no_room" else RETRY_SECONDS
        except Exception as bug:
            self._context.report_bug(bug, tournament=code)
        run.busy = False
        if run.again:
            wait = min(wait, REST_SECONDS)
        if wait == inf:
            self._seating.forget(code)
            self.origins.forget(code)
            self._whereabouts.watch(code, frozenset())
            self._runs.pop(code).alarm.close()
        else:
            run.alarm.ring_by(self._context.clock.now() + wait)

    async def _step(self, code: str, run: _Run) -> float:
        """Take one step, and give the seconds until the next. Raises Overtaken or Refusal."""
        context, now_ms = self._context, self._context.clock.wall_ms()
        sure, was_away = self._whereabouts.sure, dict[str, bool]()

        def away(players: Collection[str]) -> dict[str, int]:
            found = self._whereabouts.away(players)
            was_away.update({player: player in found for player in players})
            return found

        step = await context.store.read(lambda sql: read_step(sql, code, away, sure, now_ms))
        if context.lifecycle.stopping:
            return inf
        saved, names = step.saved, step.names
        tournament, version = saved.tournament, saved.row.version
        self.origins.note(code, tournament.plan.organiser.id)
        new_rooms = self._deal(step)
        if saved.changed:
            await self._store(saved, new_rooms)
            self.origins.charge_rooms(code, tournament.plan.organiser.id, len(new_rooms))
            version += 1
        for new_room in new_rooms:
            self._seating.open(code, new_room, names)
        self._seating.follow(code, tournament)
        run.players, run.playing = frozenset(names), tournament.status == "playing"
        self._whereabouts.watch(code, frozenset(tournament.active))
        # Whoever came or went during the step may not have been watched yet.
        away_now = self._whereabouts.away(was_away)
        run.again |= run.playing and any(was != (p in away_now) for p, was in was_away.items())
        self._announce(code, run, version)
        self._tell_entrants(run, saved)
        self.stepped.emit(saved)
        if tournament.status == "over":
            return inf
        if step.held or len(new_rooms) < len(step.wanted):
            return 0.0 if len(new_rooms) == ROOMS_AT_ONCE else RETRY_SECONDS
        watchful = tournament.live_games() or (run.playing and not sure)
        longest = PLAYING_SECONDS if watchful else WAITING_SECONDS
        due_ms = progress.due_ms(tournament, now_ms)
        return longest if due_ms is None else min(longest, (due_ms - now_ms) / 1000)

    def _deal(self, step: Step) -> list[NewRoom]:
        """Deal the rooms that are due, as far as the organiser's address can pay for them."""
        code, tournament, new_rooms = step.saved.row.code, step.saved.tournament, []
        affordable = self.origins.affordable_rooms(code, tournament.plan.organiser.id)
        tournament.over_limit = affordable < len(step.wanted)
        for pairing, spec in step.wanted[:affordable]:
            try:
                new_room = self._admission.deal(spec)
            except Refusal:
                continue  # Draining or overloaded: the game waits, or another node makes it.
            turned = pairing.is_turned(len(pairing.games))
            pairing.games.append(Game(new_room.code, new_room.wall_ms, turned=turned))
            pairing.held_ms, pairing.awaited, pairing.unrated = None, [], False
            new_rooms.append(new_room)
            if len(new_rooms) == ROOMS_AT_ONCE:
                break
        return new_rooms

    async def _store(self, saved: Saved, new_rooms: list[NewRoom]) -> None:
        now_ms = self._context.clock.wall_ms()

        def work(sql: Sql) -> None:
            save(sql, saved, now_ms)
            for new_room in new_rooms:
                new_room.store(sql)

        try:
            await write(self._context.store, work)
        except Refusal:  # It may have landed all the same.
            for new_room in new_rooms:
                self._router.wake(new_room.code)
            raise

    def _tell_entrants(self, run: _Run, saved: Saved) -> None:
        tournament = saved.tournament
        outline = saved.row.title, tournament.status, progress.next_start_ms(tournament)
        active = frozenset(tournament.active)
        concerned = active ^ run.active if outline == run.outline else active | run.active
        applicants = frozenset(() if tournament.status == "over" else tournament.applicants)
        concerned |= run.applicants - applicants  # A refusal is news for them.
        run.active, run.applicants, run.outline = active, applicants, outline
        if concerned:
            self.entrants_concerned.emit(sorted(concerned))

    def _announce(self, code: str, run: _Run, version: int) -> None:
        if version > run.shared:
            run.shared = version
            self._peers.send_to_all(TournamentMoved(code, version))
        if version > run.version:
            run.version = version
            self.changed.emit(code)
