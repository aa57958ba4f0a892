"""Getting entrants to their games: opening rooms, inviting connections, forfeiting no-shows."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

from patternhall.protocol.errors import Refusal
from patternhall.protocol.values import Player
from patternhall.server.context import Context
from patternhall.server.rooms.calls import ForceClose, ForfeitNoShows
from patternhall.server.rooms.create import NewRoom
from patternhall.server.rooms.internal_calls import call_room
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.session import Session
from patternhall.server.tournaments.state import NO_SHOW_SECONDS, Tournament

_SERVER = Player("", "", False)


class Seating:
    """Gets entrants to their games.

    Each node invites its own connections, whichever node has made the room.
    """

    def __init__(self, context: Context, router: Router, connections: Connections) -> None:
        self._context, self._router, self._connections = context, router, connections
        self._live: dict[str, dict[str, list[str]]] = {}
        """By tournament and room: its players."""
        self._rooms_of: dict[str, list[str]] = {}
        self._no_shows_checked: set[str] = set()

    def open(self, code: str, new_room: NewRoom, names: Mapping[str, str]) -> None:
        players = [player.id for player in new_room.state.head.players]
        self._note(code, new_room.code, players)
        own_names = {player: names[player] for player in players}
        self._router.open(new_room, own_names, self._sessions(players))

    def follow(self, code: str, tournament: Tournament) -> None:
        """Catch up with a tournament as it is stored."""
        live, now_ms = tournament.live_games(), self._context.clock.wall_ms()
        self._keep_only(code, {game.room for _, game in live})
        for pairing, game in live:
            if game.room not in self._live.get(code, ()):
                self._note(code, game.room, pairing.players)
                self._router.invite(game.room, self._sessions(pairing.players))
            waited = now_ms - game.opened_ms >= NO_SHOW_SECONDS * 1000
            if waited and game.room not in self._no_shows_checked:
                self._no_shows_checked.add(game.room)
                self._context.spawn(self._forfeit_no_shows(game.room))

    def forget(self, code: str) -> None:
        self._keep_only(code, set())

    def greet(self, session: Session) -> None:
        """Invite a new connection to its player's games, once its `hello` has been answered."""
        clock = self._context.clock
        for room in self._rooms_of.get(session.player.id, ()):
            clock.call_at(clock.now(), partial(self._router.invite, room, [session]))

    async def force_close(self, room: str) -> None:
        """Close a room, and raise Refusal unless it is over afterwards."""
        try:
            await call_room(self._context, self._router, _SERVER, ForceClose(room, id=0))
        except Refusal as refusal:
            if refusal.error.code == "unavailable":
                raise

    async def _forfeit_no_shows(self, room: str) -> None:
        with suppress(Refusal):
            request = ForfeitNoShows(room, NO_SHOW_SECONDS, id=0)
            return await call_room(self._context, self._router, _SERVER, request)
        return self._no_shows_checked.discard(room)  # It is too early to tell, so ask again.

    def _sessions(self, players: Iterable[str]) -> list[Session]:
        return [session for player in players for session in self._connections.of(player)]

    def _note(self, code: str, room: str, players: list[str]) -> None:
        self._live.setdefault(code, {})[room] = players
        for player in players:
            self._rooms_of.setdefault(player, []).append(room)

    def _keep_only(self, code: str, rooms: set[str]) -> None:
        known = self._live.get(code, {})
        for room in known.keys() - rooms:
            self._no_shows_checked.discard(room)
            for player in known.pop(room):
                self._rooms_of[player].remove(room)
                if not self._rooms_of[player]:
                    del self._rooms_of[player]
        if not known:
            self._live.pop(code, None)
