"""Puts the agenda's parts together, and has them hear of all that can change an agenda."""

from contextlib import suppress

from patternhall.protocol.errors import Refusal
from patternhall.server.agenda.changes import Changes
from patternhall.server.agenda.followers import Followers
from patternhall.server.agenda.push.courier import Courier, Post
from patternhall.server.agenda.push.in_view import InView
from patternhall.server.agenda.push.notifier import Notifier
from patternhall.server.agenda.push.requests import PushRequests
from patternhall.server.agenda.requests import AgendaRequests
from patternhall.server.cluster.messages import AgendasChanged
from patternhall.server.cluster.peers import Peers
from patternhall.server.lobby.places import Places
from patternhall.server.players.notices import Notices
from patternhall.server.players.presence import ShownPlace
from patternhall.server.rooms.room import RoomServices
from patternhall.server.sessions.connections import Connections
from patternhall.server.store import news
from patternhall.server.store.interface import write
from patternhall.server.tournaments.runner import Runner

UNCHOSEN_ENDINGS = "unanswered", "playing"
"""Of a search. Its player may not know of them."""


class AgendaService:
    def __init__(
        self,
        rooms: RoomServices,
        peers: Peers,
        connections: Connections,
        notices: Notices,
        places: Places,
        tournaments: Runner,
        post: Post,
    ) -> None:
        self._context, self._connections = rooms.context, connections
        self.changes = changes = Changes(rooms.context, peers)
        self.followers = followers = Followers(
            rooms.context, connections, places, changes.is_paused
        )
        self.requests = AgendaRequests(rooms.context, followers, changes)
        in_view = InView(peers, connections)
        courier = Courier(rooms.context, post, in_view)
        notifier = Notifier(rooms.context, in_view, courier)
        self.push_requests = PushRequests(rooms.context, courier, in_view)

        rooms.changed.listen(notifier.room_changed)
        tournaments.stepped.listen(notifier.tournament_stepped)
        rooms.changed.listen(changes.of_room)
        rooms.moved.listen(changes.of_move)
        rooms.written_off.listen(changes.of_players)
        rooms.paused.listen(changes.of_pause)
        changes.heard.listen(followers.hear)
        notices.heard.listen(followers.hear_notice)
        places.by_player.changed.listen(self._place_changed)
        tournaments.entrants_concerned.listen(lambda ids: followers.hear(AgendasChanged(ids)))
        connections.greeted.listen(followers.greet)
        connections.closed.listen(followers.forget)
        peers.met.listen(lambda _: followers.doubt())
        peers.parted.listen(lambda _: followers.doubt())

    def _place_changed(
        self, player_id: str, before: ShownPlace | None, after: ShownPlace | None, why: str | None
    ) -> None:
        self.followers.pusher.changed(player_id)
        if before and not after and why in UNCHOSEN_ENDINGS and self._connections.of(player_id):
            self._context.spawn(self._add_news(news.Item(player_id, "search_ended", reason=why)))

    async def _add_news(self, item: news.Item) -> None:
        now_ms = self._context.clock.wall_ms()
        with suppress(Refusal):  # The agenda still shows that the search is over.
            await write(self._context.store, lambda sql: news.add(sql, [item], now_ms))
        self.changes.of_players([item.player])
