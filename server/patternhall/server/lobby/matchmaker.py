"""Quick match: pair those who wait by rating, less and less strictly as they wait."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Alarm
from patternhall.server.rooms.calls import Viewer
from patternhall.server.rooms.create import quick_match_spec
from patternhall.server.store import rooms

if TYPE_CHECKING:
    from patternhall.server.app import App

WINDOW = 200
"""Rating points between two who are paired at once."""
WIDENING_PER_SECOND = 50
SWEEP_SECONDS = 1.0


@dataclass(slots=True, eq=False)
class Seeker:
    viewer: Viewer
    game: str
    rating: int
    mixed: bool
    since: float
    pairing: bool = False
    """While its room is being stored."""


class Matchmaker:
    """A player has one place in the queue, so nobody meets themselves or is paired twice."""

    def __init__(self, app: "App") -> None:
        self._app = app
        self._seekers: dict[str, Seeker] = {}
        self.alarm = Alarm(app.clock, self._sweep)

    def __len__(self) -> int:
        return len(self._seekers)

    def add(self, viewer: Viewer, game: str, rating: int, mixed: bool) -> None:
        now, earlier = self._app.clock.now(), self._seekers.get(viewer.player.id)
        if viewer.gone:
            return
        if earlier and earlier.pairing:
            earlier.viewer = viewer
            return
        since = earlier.since if earlier and earlier.game == game else now
        self._seekers[viewer.player.id] = Seeker(viewer, game, rating, mixed, since)
        self.alarm.ring_by(now + min(SWEEP_SECONDS, len(self._seekers) / 1000))

    def remove(self, viewer: Viewer, any_connection: bool = False) -> None:
        seeker = self._seekers.get(viewer.player.id)
        if seeker and (any_connection or seeker.viewer is viewer):
            self._drop(seeker)

    def _drop(self, seeker: Seeker) -> None:
        if self._seekers.get(seeker.viewer.player.id) is seeker:
            del self._seekers[seeker.viewer.player.id]
        if not self._seekers:
            self.alarm.cancel()

    def _sweep(self) -> None:
        now = self._app.clock.now()
        free = [seeker for seeker in self._seekers.values() if not seeker.pairing]
        for pair in pair_up(free, now):
            self._app.spawn(self._seat(pair))
        if self._seekers:
            self.alarm.ring_by(now + SWEEP_SECONDS)

    async def _seat(self, pair: list[Seeker]) -> None:
        app = self._app
        players = [seeker.viewer.player for seeker in pair]
        new_room, doubted = None, False
        try:
            new_room = app.rooms.deal(quick_match_spec(pair[0].game, players))
            await app.rooms.store(new_room, new_room.store)
        except Refusal:
            if new_room is None or not await self._landed(new_room.state.head.code):
                return  # They keep their places, and the next sweep tries again.
            doubted = True
        finally:
            for seeker in pair:
                seeker.pairing = False
        assert new_room is not None
        for seeker in pair:
            self._drop(seeker)
        viewers = [seeker.viewer for seeker in pair]
        if doubted:
            app.rooms.invite(new_room.state.head.code, viewers)
        else:
            app.rooms.open(new_room, {player.id: player.name for player in players}, viewers)

    async def _landed(self, code: str) -> bool:
        """A commit that seemed to fail may have made a rated game, which its players must see."""
        app = self._app
        while not app.stopping:
            # A room that is still trying to load would refuse the invitations.
            if not app.rooms.expected(code):
                with suppress(Refusal):
                    return bool(await app.store.read(lambda sql: rooms.read_log(sql, code)))
            await self._pause()
        return False

    def _pause(self) -> Deferred[None]:
        clock, over = self._app.clock, Deferred[None]()
        clock.call_at(clock.now() + SWEEP_SECONDS, lambda: over.callback(None))
        return over


def pair_up(free: list[Seeker], now: float) -> list[list[Seeker]]:
    """Marks those whom it pairs."""
    # First within people and within bots; then across, among those who said `mixed`.
    free.sort(key=lambda seeker: (seeker.game, seeker.viewer.player.bot, seeker.rating))
    pairs = _pair_neighbours(free, now)
    mixed = [seeker for seeker in free if seeker.mixed and not seeker.pairing]
    mixed.sort(key=lambda seeker: (seeker.game, seeker.rating))
    return pairs + _pair_neighbours(mixed, now)


def _pair_neighbours(seekers: list[Seeker], now: float) -> list[list[Seeker]]:
    """The closest ratings get the first chance."""
    pairs = []
    for one, other in sorted(pairwise(seekers), key=lambda two: abs(two[0].rating - two[1].rating)):
        if not one.pairing and not other.pairing and _suit(one, other, now):
            one.pairing = other.pairing = True
            pairs.append([one, other])
    return pairs


def _suit(one: Seeker, other: Seeker, now: float) -> bool:
    same_kind = one.viewer.player.bot == other.viewer.player.bot
    window = WINDOW + WIDENING_PER_SECOND * (now - min(one.since, other.since))
    return (
        one.game == other.game
        and (same_kind or (one.mixed and other.mixed))
        and abs(one.rating - other.rating) <= window
    )
