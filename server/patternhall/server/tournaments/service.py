"""Puts the parts that run tournaments together."""

from patternhall.server.cluster.peers import Peers
from patternhall.server.players.notices import Notices
from patternhall.server.rooms.room import RoomServices
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.connections import Connections
from patternhall.server.tournaments.followers import Followers
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.seating import Seating


class TournamentService:
    def __init__(
        self,
        rooms: RoomServices,
        peers: Peers,
        router: Router,
        connections: Connections,
        notices: Notices,
    ) -> None:
        seating = Seating(rooms.context, router, connections)
        self.runner = Runner(rooms.context, peers, rooms.admission, router, seating)
        self.followers = Followers(rooms.context, self.runner.origins)

        rooms.tournament_game_over.listen(self.runner.hurry)
        self.runner.changed.listen(self.followers.changed)
        connections.greeted.listen(seating.greet)
        connections.closed.listen(self.followers.pusher.forget)
        notices.heard.listen(self.runner.hear)
        notices.heard.listen(self.followers.hear)
