"""Puts the parts that run tournaments together."""

from collections.abc import Container

from patternhall.server.cluster.peers import Peers
from patternhall.server.players.notices import Notices
from patternhall.server.rooms.room import RoomServices
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.connections import Connections
from patternhall.server.tournaments.followers import Followers
from patternhall.server.tournaments.network_bans import NetworkBans
from patternhall.server.tournaments.origins import Origins
from patternhall.server.tournaments.races import RaceReports
from patternhall.server.tournaments.runner import Runner
from patternhall.server.tournaments.seating import Seating
from patternhall.server.tournaments.whereabouts import Whereabouts


class TournamentService:
    def __init__(
        self,
        rooms: RoomServices,
        peers: Peers,
        router: Router,
        connections: Connections,
        notices: Notices,
        online: Container[str],
    ) -> None:
        context, admission = rooms.context, rooms.admission
        self.seating = seating = Seating(context, router, connections)
        self.whereabouts = Whereabouts(context.clock, peers, online)
        origins = Origins(context, lambda: admission.daily_secret)
        self.runner = Runner(context, peers, admission, router, seating, self.whereabouts, origins)
        self.followers = Followers(context, origins)

        rooms.tournament_game_over.listen(self.runner.hurry)
        rooms.changed.listen(RaceReports(context, self.runner).room_changed)
        notices.told.listen(NetworkBans(context, self.runner).hear)
        self.runner.changed.listen(self.followers.changed)
        connections.greeted.listen(seating.greet)
        connections.closed.listen(self.followers.pusher.forget)
        notices.heard.listen(self.runner.hear)
        notices.heard.listen(self.followers.hear)
