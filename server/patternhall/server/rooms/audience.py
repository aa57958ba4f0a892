"""Who follows a room, since when the others have been away, and sending each their update."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil

from msgspec.structs import replace

from patternhall.engine.match import Match, seen_by
from patternhall.engine.mode import Event, Plain
from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import Update
from patternhall.protocol.values import Prompt, Result, Seat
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

    def heard_from(self, player_id: str, at: float) -> None:
        """One who acts without following the room has not abandoned it."""
        if (since := self.away_since(player_id)) is not None:
            self._left_at[player_id] = max(since, at)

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
        viewer.send(_fill(self._blank(table, now_ms, paused), table.match, seat, [], now_ms))

    def broadcast(
        self, table: Table, events: tuple[Event, ...], everyone: bool, now_ms: int, paused: bool
    ) -> None:
        """Update those who may see one of the events, or else `everyone`. Players come first."""
        if not self.size:
            return
        blank, served = self._blank(table, now_ms, paused), 0
        public = seen_by(events, None)
        all_public = len(public) == len(events)
        for seat, occupant in enumerate(table.head.seats):
            if occupant and (viewers := self._viewers.get(occupant.id)):
                served += len(viewers)
                seen = public if all_public else seen_by(events, seat)
                if seen or everyone:
                    message = _fill(blank, table.match, seat, seen, now_ms)
                    for viewer in viewers:
                        viewer.send(message)
        if served < self.size and (public or everyone):
            message = _fill(blank, table.match, None, public, now_ms)
            seated = {occupant.id for occupant in table.head.players}
            for player_id, viewers in self._viewers.items():
                if player_id not in seated:
                    for viewer in viewers:
                        viewer.send(message)

    def _blank(self, table: Table, now_ms: int, paused: bool) -> Update[Plain, Plain]:
        """The part of an update that is the same for every viewer."""
        head, match, _ = table
        created = head.created
        deadline = match.deadline if match else None
        if match and paused:
            deadline = match.mode.deadline(match.mode.resume(match.state, now_ms))
        clock_ms = None if deadline is None else ceil(max(0, deadline - now_ms) / self._time_scale)
        result = table.result
        # By position, in the order of `Update`: matching 21 keywords shows in the profile.
        return Update(
            head.code,
            created.game,
            created.mode,
            created.options,
            match.seq if match else 0,
            "over" if result else "playing" if match else "waiting",
            None,
            self.cards,
            None,
            [],
            clock_ms,
            None,
            Result(**result) if result else None,
            head.deal_hash,
            None if match else created.creator,
            created.public,
            created.rated,
            head.assisted,
            paused,
            created.day,
            head.rematch,
        )


def _fill(
    blank: Update[Plain, Plain],
    match: Match | None,
    seat: int | None,
    events: list[Plain],
    now_ms: int,
) -> bytes:
    """One viewer's update. With `_blank`, it is the only way out of a room."""
    view = prompt = None
    if match is not None:
        view = match.mode.view(match.state, seat, now_ms)
        if seat is not None and (actions := match.mode.prompt(match.state, seat)):
            prompt = Prompt(match.numbers[seat], actions)
    return encode(replace(blank, seat=seat, view=view, events=events, prompt=prompt))
