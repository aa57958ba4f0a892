"""Who follows a room, since when the others have been away, and sending each their update."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil

from patternhall.engine.match import seen_by
from patternhall.engine.mode import Event
from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Prompt, Seat
from patternhall.server.names import DELETED
from patternhall.server.rooms.calls import Viewer
from patternhall.server.rooms.entries import Occupant
from patternhall.server.rooms.table import Table


def seat_cards(
    seats: Sequence[Occupant | None],
    names: Mapping[str, str],
    connected: Callable[[str], bool] = lambda _: False,
) -> list[Seat | None]:
    def card(occupant: Occupant) -> Seat:
        if level := occupant.level:
            return Seat(occupant.id, f"{level.capitalize()} AI", "ai", True, level)
        name = names.get(occupant.id, DELETED)
        return Seat(occupant.id, name, occupant.kind, connected(occupant.id))

    return [card(occupant) if occupant else None for occupant in seats]


class Audience:
    __slots__ = (
        "_left_at",
        "_since",
        "_time_scale",
        "_viewers",
        "anyone_away",
        "cards",
        "names",
        "size",
    )

    def __init__(self, now: float, time_scale: float) -> None:
        self._time_scale = time_scale
        self._viewers: dict[str, list[Viewer]] = {}
        self._left_at: dict[str, float] = {}
        self._since = now
        self.size = 0
        self.anyone_away = False
        self.names: dict[str, str] = {}
        self.cards: list[Seat | None] = []

    def __iter__(self) -> Iterator[Viewer]:
        return (viewer for viewers in self._viewers.values() for viewer in viewers)

    def __contains__(self, viewer: Viewer) -> bool:
        return viewer in self._viewers.get(viewer.player.id, ())

    def present(self, player_id: str) -> bool:
        return player_id in self._viewers

    def away_since(self, player_id: str) -> float | None:
        return None if player_id in self._viewers else self._left_at.get(player_id, self._since)

    def forgive(self, now: float) -> None:
        """Count every absence from now."""
        self._left_at.clear()
        self._since = now

    def grace(self, player_id: str) -> float:
        return max((viewer.grace for viewer in self._viewers.get(player_id, ())), default=0.0)

    def spectators(self, table: Table) -> int:
        return self.size - sum(len(self._viewers.get(p.id, ())) for p in table.head.players)

    def add(self, viewer: Viewer) -> None:
        if viewer not in self:
            self._viewers.setdefault(viewer.player.id, []).append(viewer)
            self.size += 1

    def remove(self, viewer: Viewer, table: Table, now: float) -> None:
        player_id, head = viewer.player.id, table.head
        self._viewers[player_id].remove(viewer)
        self.size -= 1
        if not self._viewers[player_id]:
            del self._viewers[player_id]
            if player_id == head.created.creator or head.seat_of(player_id) is not None:
                self._left_at[player_id] = now

    def refresh(self, table: Table) -> bool:
        """Redraw the seats, and say whether they look different."""
        before = self.cards
        self.cards = seat_cards(table.head.seats, self.names, self.present)
        seated = {occupant.id for occupant in table.head.players}
        self.anyone_away = not all(map(self.present, seated))
        self.names = {id: name for id, name in self.names.items() if id in seated}
        seated.add(table.head.created.creator or "")
        self._left_at = {id: at for id, at in self._left_at.items() if id in seated}
        return self.cards != before

    def show(self, viewer: Viewer, table: Table, now_ms: int, paused: bool) -> None:
        seat = table.head.seat_of(viewer.player.id)
        viewer.send(self._update(table, seat, (), now_ms, paused))

    def broadcast(
        self, table: Table, events: tuple[Event, ...], everyone: bool, now_ms: int, paused: bool
    ) -> None:
        """Update those who may see one of the events, or else `everyone`. Players come first."""
        everyone = everyone or (bool(events) and events[-1].only is None)
        served = 0
        for seat, occupant in enumerate(table.head.seats):
            viewers = self._viewers.get(occupant.id) if occupant else None
            if viewers:
                served += len(viewers)
                if everyone or seen_by(events, seat):
                    message = self._update(table, seat, events, now_ms, paused)
                    for viewer in viewers:
                        viewer.send(message)
        if served < self.size and (everyone or seen_by(events, None)):
            message = self._update(table, None, events, now_ms, paused)
            seated = {occupant.id for occupant in table.head.players}
            for player_id, viewers in self._viewers.items():
                if player_id not in seated:
                    for viewer in viewers:
                        viewer.send(message)

    def _update(
        self, table: Table, seat: int | None, events: tuple[Event, ...], now_ms: int, paused: bool
    ) -> bytes:
        """The only way out of a room. Every field is named here, and the game's by its view."""
        head, match, _ = table
        created = head.created
        seq, view, clock_ms, prompt = 0, None, None, None
        if match is not None:
            mode, state = match.mode, match.state
            seq, view = match.seq, mode.view(state, seat, now_ms)
            deadline = mode.deadline(mode.resume(state, now_ms) if paused else state)
            if deadline is not None:
                clock_ms = ceil(max(0, deadline - now_ms) / self._time_scale)
            if seat is not None and (actions := mode.prompt(state, seat)):
                prompt = Prompt(match.numbers[seat], actions)
        update = Update(
            room=head.code,
            game=created.game,
            mode=created.mode,
            options=created.options,
            seq=seq,
            status=table.status,
            seat=seat,
            seats=self.cards,
            view=view,
            events=seen_by(events, seat),
            clock_ms=clock_ms,
            prompt=prompt,
            result=table.result,  # type: ignore[arg-type]  # The engine's has the same fields.
            deal_hash=head.deal_hash,
            creator=None if match else created.creator,
            public=created.public,
            rated=created.rated,
            assisted=head.assisted,
            paused=paused,
            day=created.day,
            rematch=head.rematch,
        )
        return encode(update)
