"""Who follows a room, since when the others have been away, and sending each their update."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from patternhall.engine.levels import ai_name
from patternhall.engine.match import seen_by
from patternhall.engine.mode import Event
from patternhall.protocol.values import Seat
from patternhall.server.players.names import DELETED
from patternhall.server.players.recent_names import RecentNames
from patternhall.server.rooms import updates
from patternhall.server.rooms.calls import Viewer
from patternhall.server.rooms.state import RoomState
from patternhall.server.store.occupant import Occupant


def seat_cards(
    seats: Sequence[Occupant | None],
    names: Mapping[str, str],
    connected: Callable[[str], bool] = lambda _: False,
) -> list[Seat | None]:
    def card(occupant: Occupant) -> Seat:
        if level := occupant.level:
            return Seat(occupant.id, ai_name(level), "ai", True, level)
        name, deleted = names.get(occupant.id, DELETED), occupant.id not in names
        return Seat(occupant.id, name, occupant.kind, connected(occupant.id), deleted=deleted)

    return [card(occupant) if occupant else None for occupant in seats]


class Viewers:
    """A room's viewers, and the seats as they see them.

    After a change of the state's head, or of who is here, `refresh` before sending anything.
    """

    __slots__ = (
        "_blank",
        "_left_at",
        "_recent",
        "_seated",
        "_time_scale",
        "_viewers",
        "anyone_away",
        "cards",
        "counted_since",
        "idle_from_ms",
        "names",
        "never_came",
        "size",
    )

    def __init__(self, now: float, time_scale: float, recent: RecentNames) -> None:
        self._time_scale, self._recent = time_scale, recent
        self._viewers: dict[str, list[Viewer]] = {}
        self._seated: list[tuple[int, list[Viewer]]] = []
        self._left_at: dict[str, float] = {}
        self.counted_since = now
        """No absence counts from before this: the start, or the end of an outage."""
        self.size = 0
        self.anyone_away = False
        self.idle_from_ms = 0
        """In game time. What came before it was an outage, and no racer's idleness (R6)."""
        self.never_came: tuple[int, ...] = ()
        """The seats whose players are known not to have been here since the game began."""
        self.names: dict[str, str] = {}
        self.cards: list[Seat | None] = []

    def __iter__(self) -> Iterator[Viewer]:
        return (viewer for viewers in self._viewers.values() for viewer in viewers)

    def __contains__(self, viewer: Viewer) -> bool:
        return viewer in self._viewers.get(viewer.player.id, ())

    def of(self, player_id: str) -> Sequence[Viewer]:
        return self._viewers.get(player_id, ())

    def present(self, player_id: str) -> bool:
        return player_id in self._viewers

    def away_since(self, player_id: str) -> float | None:
        return (
            None if player_id in self._viewers else self._left_at.get(player_id, self.counted_since)
        )

    def forgive(self, now: float) -> None:
        """Count every absence from now."""
        self._left_at.clear()
        self.counted_since = now

    def game_began(self, state: RoomState, now: float) -> None:
        self.forgive(now)
        self.never_came = self._absent(state)

    def _absent(self, state: RoomState) -> tuple[int, ...]:
        seats = enumerate(state.head.seats)
        return tuple(seat for seat, who in seats if who and not (who.level or self.present(who.id)))

    def heard_from(self, player_id: str, at: float) -> None:
        """One who acts without following the room has not abandoned it."""
        if (since := self.away_since(player_id)) is not None:
            self._left_at[player_id] = max(since, at)

    def grace(self, player_id: str) -> float:
        return max((viewer.grace for viewer in self._viewers.get(player_id, ())), default=0.0)

    def spectators(self, state: RoomState) -> int:
        return self.size - sum(len(self._viewers.get(p.id, ())) for p in state.head.players)

    def add(self, viewer: Viewer) -> None:
        if viewer not in self:
            self._viewers.setdefault(viewer.player.id, []).append(viewer)
            self.size += 1

    def remove(self, viewer: Viewer, state: RoomState, now: float) -> None:
        player_id, head = viewer.player.id, state.head
        self._viewers[player_id].remove(viewer)
        self.size -= 1
        if not self._viewers[player_id]:
            del self._viewers[player_id]
            if player_id == head.created.creator or head.seat_of(player_id) is not None:
                self._left_at[player_id] = now

    def refresh(self, state: RoomState) -> bool:
        """Redraw the seats, and say whether they look different."""
        before = self.cards
        seated = {occupant.id for occupant in state.head.players}
        self.names = self._recent.correct(
            {id: name for id, name in self.names.items() if id in seated}
        )
        self.cards = seat_cards(state.head.seats, self.names, self.present)
        self.anyone_away = not all(map(self.present, seated))
        if self.never_came:
            self.never_came = tuple(seat for seat in self._absent(state) if seat in self.never_came)
        seated.add(state.head.created.creator or "")
        self._left_at = {id: at for id, at in self._left_at.items() if id in seated}
        self._seated = [
            (seat, self._viewers[who.id])
            for seat, who in enumerate(state.head.seats)
            if who and who.id in self._viewers
        ]
        self._blank = updates.blank(state, self.cards)
        return self.cards != before

    def show(self, viewer: Viewer, state: RoomState, now_ms: int, paused: bool) -> None:
        seat = state.head.seat_of(viewer.player.id)
        shared = updates.shared(self._blank, state, now_ms, paused, self._time_scale)
        viewer.send(
            updates.personal(shared, state, seat, [], now_ms, self.idle_from_ms, self._time_scale)
        )

    def broadcast(
        self, state: RoomState, events: tuple[Event, ...], everyone: bool, now_ms: int, paused: bool
    ) -> None:
        """Update those who may see one of the events, or else `everyone`. Players come first."""
        if not self.size:
            return
        public, served = seen_by(events, None), 0
        idle_from_ms, scale = self.idle_from_ms, self._time_scale
        shared = updates.shared(self._blank, state, now_ms, paused, self._time_scale)
        all_public = len(public) == len(events)
        for seat, viewers in self._seated:
            served += len(viewers)
            seen = public if all_public else seen_by(events, seat)
            if seen or everyone:
                message = updates.personal(shared, state, seat, seen, now_ms, idle_from_ms, scale)
                for viewer in viewers:
                    viewer.send(message)
        if served < self.size and (public or everyone):
            message = updates.personal(shared, state, None, public, now_ms, idle_from_ms, scale)
            seated = {occupant.id for occupant in state.head.players}
            for player_id, viewers in self._viewers.items():
                if player_id not in seated:
                    for viewer in viewers:
                        viewer.send(message)
