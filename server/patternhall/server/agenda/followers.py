"""Keeps the agendas that this node's connections follow up to date."""

from collections.abc import Callable
from itertools import islice

from msgspec.structs import replace

from patternhall.protocol.challenges import Challenged
from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.server.agenda.reader import AT_ONCE, Reader
from patternhall.server.agenda.sheet import Sheet
from patternhall.server.base.clock import Alarm
from patternhall.server.cluster.messages import AgendasChanged
from patternhall.server.context import Context
from patternhall.server.lobby.places import Places
from patternhall.server.players.notices import NameChanged, Notice
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.pusher import Pace, Pusher
from patternhall.server.sessions.session import Session

PACE = Pace(gather_seconds=0.05, per_second=4000, builds_at_once=AT_ONCE)
SEEN_MOVES_PER_SECOND = 300
"""The most agendas that are rebuilt for a move which the room has shown their followers already."""
SEEN_MOVES_SECONDS = 0.1
RETRY_SECONDS = 1.0


class Followers:
    """Pushes agendas, and the `challenged` that follows a `hello`.

    A change that is heard during a read waits until the read's askers have their answers. So no
    change falls between a sheet and the following of it, and no answer undoes a newer push.
    """

    def __init__(
        self,
        context: Context,
        connections: Connections,
        places: Places,
        is_paused: Callable[[str], bool],
    ) -> None:
        self._context, self._connections, self._places = context, connections, places
        self._is_paused = is_paused
        self._reader = Reader(context, self._catch_up)
        self.pusher = Pusher(context, self._build, self._encode, pace=PACE)
        self._subjects: dict[str, tuple[str, ...]] = {}
        """What each followed sheet shows, by its player."""
        self._shown_to: dict[str, dict[str, None]] = {}
        """The same, the other way round."""
        self._held: list[AgendasChanged] = []
        self._saw_a_move: dict[str, None] = {}
        self._alarm = Alarm(context.clock, self._rebuild_after_seen_moves)

    async def sheet(self, player_id: str) -> Sheet:
        """Read a player's agenda. Raises Refusal."""
        sheet = await self._reader.sheet(player_id)
        games = [
            replace(it, clock_ms=None) if self._is_paused(it.room) else it for it in sheet.games
        ]
        return replace(sheet, games=games, place=self._places.by_player.get(player_id))

    def follow(self, session: Session, sheet: Sheet) -> None:
        """Follow from a sheet that has only just been read."""
        self.pusher.follow(session, session.player.id, sheet, fresh=True)
        self._index(session.player.id, sheet)

    def forget(self, session: Session) -> None:
        self.pusher.forget(session)
        self._index(session.player.id, None)

    def greet(self, session: Session) -> None:
        if not session.new_guest:
            self._context.spawn(self._repeat_challenges(session))

    def hear(self, change: AgendasChanged) -> None:
        for player_id, message in change.challenged:  # No older answer can contradict it.
            self._connections.send_to(player_id, message)
        self._held.append(change)
        if not self._reader.reading:
            self._catch_up()

    def hear_notice(self, notice: Notice) -> None:
        if isinstance(notice, NameChanged):
            self.hear(AgendasChanged([notice.player.id], subjects=[notice.player.id]))

    def doubt(self) -> None:
        """Look again at everything, because word from another node may have been lost."""
        self.hear(AgendasChanged([session.player.id for session in self._connections]))
        for session in self._connections:
            self._context.spawn(self._repeat_challenges(session))

    def _catch_up(self) -> None:
        held, self._held = self._held, []
        for change in held:
            for player_id, message in change.ended:
                self._connections.send_to(player_id, message)
            for player_id in change.players:
                self.pusher.changed(player_id)
            for subject in change.subjects:
                for player_id in self._shown_to.get(subject, ()):
                    if all(subject in it.following for it in self.pusher.followers(player_id)):
                        self._saw_a_move[player_id] = None
                    else:
                        self.pusher.changed(player_id)
        if self._saw_a_move and not self._alarm.armed:
            self._rebuild_after_seen_moves()

    def _rebuild_after_seen_moves(self) -> None:
        some = list(islice(self._saw_a_move, round(SEEN_MOVES_PER_SECOND * SEEN_MOVES_SECONDS)))
        for player_id in some:
            del self._saw_a_move[player_id]
            self.pusher.changed(player_id)
        if some:
            self._alarm.ring_by(self._context.clock.now() + SEEN_MOVES_SECONDS)

    async def _build(self, player_id: str) -> Sheet:
        self._saw_a_move.pop(player_id, None)
        sheet = await self.sheet(player_id)
        self._index(player_id, sheet)
        return sheet

    def _encode(self, sheet: Sheet) -> bytes:
        return encode(sheet.shown(self._context.clock.wall_ms()))

    def _index(self, player_id: str, sheet: Sheet | None) -> None:
        """Note what a player's newest sheet shows, or forget it if nobody follows it."""
        followed = bool(self.pusher.followers(player_id))
        if followed and sheet is None:
            return
        for subject in self._subjects.pop(player_id, ()):
            del self._shown_to[subject][player_id]
            if not self._shown_to[subject]:
                del self._shown_to[subject]
        if followed and sheet:
            self._subjects[player_id] = tuple(sheet.subjects() - {player_id})
            for subject in self._subjects[player_id]:
                self._shown_to.setdefault(subject, {})[player_id] = None

    async def _repeat_challenges(self, session: Session) -> None:
        context = self._context
        if session.gone or context.lifecycle.stopping:
            return
        try:
            sheet = await self._reader.sheet(session.player.id, only_if_challenged=True)
        except Refusal:
            context.clock.call_at(context.clock.now() + RETRY_SECONDS, lambda: self.greet(session))
            return
        for it in reversed(sheet.offers and sheet.shown(context.clock.wall_ms()).offers):
            if it.kind == "challenge" and not it.sent and not session.gone:
                push = Challenged(
                    it.room, it.game, it.mode, it.options, it.player, it.expires_ms or 0, it.slow
                )
                session.send(encode(push))
