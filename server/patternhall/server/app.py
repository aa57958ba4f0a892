"""The whole server without its adapters. This is the only file that knows every part.

Give it a clock, a store and randomness, and it runs. `adapters` supplies the real ones, and the
simulator fakes.
"""

from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple

from patternhall.server.accounts.admin import LinkCommand
from patternhall.server.accounts.credentials import Credentials
from patternhall.server.accounts.devices import Devices
from patternhall.server.accounts.forsaken_games import ForsakenGames
from patternhall.server.accounts.identity import Identity
from patternhall.server.accounts.invitations import Invitations
from patternhall.server.admin.dispatch import AdminDispatch
from patternhall.server.admin.server import ServerCommands
from patternhall.server.agenda.push.courier import Post, post_nowhere
from patternhall.server.agenda.service import AgendaService
from patternhall.server.base.ageing import JUMP_DAYS
from patternhall.server.base.calendar_clock import CalendarClock
from patternhall.server.base.clock import DAY_MS, Clock
from patternhall.server.base.metrics import Metrics
from patternhall.server.cluster.admin_fanout import AdminFanout
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.busy import share_busy
from patternhall.server.cluster.membership import LeaseStore
from patternhall.server.cluster.node import ClusterNode
from patternhall.server.cluster.replication import Replication
from patternhall.server.cluster.single_node import SingleNode
from patternhall.server.config.settings import Settings
from patternhall.server.context import Context, Lifecycle
from patternhall.server.history.rankings import Rankings
from patternhall.server.history.requests import History
from patternhall.server.jobs import JobQueue
from patternhall.server.limits.rates import Rates
from patternhall.server.lobby.challenge_requests import Challenging
from patternhall.server.lobby.lobby import Lobby
from patternhall.server.lobby.matchmaker import Matchmaker
from patternhall.server.lobby.matchmaking import Matchmaking
from patternhall.server.lobby.online import OnlinePages
from patternhall.server.lobby.online_requests import Presence
from patternhall.server.lobby.places import Places
from patternhall.server.lobby.roster import Roster
from patternhall.server.lookups import Lookups
from patternhall.server.moderation.addresses import Addresses
from patternhall.server.moderation.admin_players import PlayerCommands
from patternhall.server.moderation.admin_tournaments import TournamentCommands
from patternhall.server.moderation.bulletin import BulletinBoard
from patternhall.server.moderation.complaints import Complaints
from patternhall.server.moderation.directory import Directory
from patternhall.server.moderation.moderators import Moderators
from patternhall.server.moderation.powers import Powers
from patternhall.server.moderation.untrusted_proxies import UntrustedProxies
from patternhall.server.players.name_policy import NamePolicy
from patternhall.server.players.notices import Notices
from patternhall.server.players.recent_names import RecentNames
from patternhall.server.retention import Retention
from patternhall.server.rooms.admission import Admission
from patternhall.server.rooms.commands import COMMANDS
from patternhall.server.rooms.registry import Registry
from patternhall.server.rooms.room import RoomServices
from patternhall.server.rooms.run_times import RunTimes
from patternhall.server.rooms.slow_expiry import SlowExpiry
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.dispatch import Dispatch
from patternhall.server.sessions.session import Session, Socket
from patternhall.server.sessions.turnstile import Turnstile
from patternhall.server.store import deadlines
from patternhall.server.store.interface import Store
from patternhall.server.timekeeper import Timekeeper
from patternhall.server.tournaments import downtime
from patternhall.server.tournaments.correcting import Correcting
from patternhall.server.tournaments.looking import Looking
from patternhall.server.tournaments.requests import TournamentRequests
from patternhall.server.tournaments.service import TournamentService


class ClusterEdges(NamedTuple):
    """The edges that only a node of a cluster has."""

    leases: LeaseStore
    bus: Bus


class App:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        store: Store,
        rng: Random,
        metrics: Metrics,
        cluster: ClusterEdges | None = None,
        on_bug: Callable[[BaseException], None] | None = None,
        blocked_words: Iterable[str] = (),
        post: Post = post_nowhere,
    ) -> None:
        settings = settings.effective()
        ages = JUMP_DAYS, settings.guest_days, settings.record_days, settings.saved_game_days
        clock = CalendarClock(clock, min(filter(None, ages)) * DAY_MS)
        rates = Rates(settings, clock)
        lookups = Lookups(clock, store, rates, paced=not settings.unlimited)
        self.context = context = Context(
            settings, clock, store, rng, metrics, rates, lookups, Lifecycle(), on_bug
        )
        self.jobs = JobQueue(clock, rng, metrics, keeps_one_free=not settings.unlimited)
        self.disk_status: Callable[[], dict[str, object]] = dict
        """What the adapters add to `status`."""
        self.rooms = Registry()
        self.connections = Connections(context)
        self.untrusted_proxies = UntrustedProxies(clock)
        self.notices = Notices()
        self.names = NamePolicy(blocked_words)
        self.bulletin = BulletinBoard(context)
        self.admission = Admission(context, self.jobs, self.rooms, lambda: self.peers.holds())
        services = RoomServices(
            context, self.jobs, self.admission, COMMANDS, RunTimes(context), RecentNames(clock)
        )

        self.node: SingleNode | ClusterNode = (
            ClusterNode(services, self.rooms, *cluster)
            if cluster
            else SingleNode(services, self.rooms)
        )
        self.peers, self.router = self.node.peers, self.node.router

        self.lobby = Lobby(context, self.peers, self.admission.room_counts.payer)
        self.roster = Roster(clock, self.peers, self.connections)
        self.tournaments = TournamentService(
            services, self.peers, self.router, self.connections, self.notices, self.roster
        )
        self.places = Places(clock, self.peers, self.connections)
        self.matchmaker = Matchmaker(context, self.peers, self.admission, self.router, self.places)
        self.online = OnlinePages(context, self.roster, self.places)
        self.agenda = AgendaService(
            services,
            self.peers,
            self.connections,
            self.notices,
            self.places,
            self.tournaments.runner,
            post,
        )
        self.timekeeper = Timekeeper(context, self.peers, (deadlines.shift, downtime.carry_over))
        self.retention = Retention(context, self.rooms, self.connections)
        self._forsaken_games = ForsakenGames(context, self.rooms)
        self._slow_expiry = SlowExpiry(context, self.router)
        Replication(context, self.peers, self.notices)
        share_busy(self.peers, services.busy)

        self.rooms.added.listen(self.retention.room_opened)
        self.retention.rooms_deleted.listen(self.agenda.changes.of_players)
        clock.pulse.stood_still.listen(self.rooms.stood_still)
        self.timekeeper.shifted.listen(self.tournaments.runner.start)
        self.timekeeper.shifted.listen(self.bulletin.refresh)
        services.listed.listen(self.lobby.publish)
        self.notices.told.listen(self.connections.hear)
        self.notices.relayed.listen(self.connections.hear_relayed)
        self.notices.heard.listen(services.names.hear)
        self.notices.heard.listen(self.rooms.hear)
        self.notices.heard.listen(self.bulletin.hear)
        self.bulletin.changed.listen(self.connections.send_to_all)
        self.connections.greeted.listen(lambda session: self.bulletin.greet(session.send))
        self.notices.heard.listen(self.roster.hear)
        self.roster.came_or_went.listen(self.tournaments.whereabouts.came_or_went)
        self.connections.closed.listen(self.online.pusher.forget)
        self.connections.closed.listen(self.lobby.pusher.forget)
        self.connections.closed.listen(self.matchmaker.remove)
        self.node.cut_off.listen(self.connections.send_away)

        turnstile = Turnstile(clock, self.agenda.changes.is_paused)
        self.dispatch = Dispatch(
            context, self.router, self.rooms, self.lobby, self.connections, turnstile
        )
        self.admin = AdminDispatch(AdminFanout(context, self.peers, lambda m: self.admin.look(m)))
        self.addresses = Addresses(self.connections, self.admin.fanout, self.untrusted_proxies)
        self.directory = Directory(context, self.addresses)
        self.notices.told.listen(self.directory.hear)
        self._add_handlers()
        self._add_admin_commands()
        self._add_moderation()
        self._add_gauges()

    def connect(self, socket: Socket, address: str) -> Session | None:
        """Give a socket its session, or turn it away, close it and give None."""
        if not self.connections.admit(socket, address):
            return None
        session = Session(self.context, self.dispatch, socket, address)
        self.connections.add(session)
        return session

    async def start(self) -> None:
        """Start the server's parts.

        Connections may come once this returns. Rooms go on loading behind it.
        """
        await self.admission.start()
        await self.timekeeper.start()
        await self.node.start()
        self.tournaments.runner.start()
        self.retention.start()
        self._slow_expiry.start()
        self.directory.index_names()
        self.bulletin.refresh()

    def drain(self, draining: bool) -> None:
        """Take no new games, and let the running ones finish or move to other nodes."""
        self.context.lifecycle.drain(draining)
        self.node.drain_changed()

    def stop_work(self) -> None:
        """Start no more commits. Those under way are still acknowledged."""
        self.context.lifecycle.stop()
        self.node.stop_work()
        self.timekeeper.stop()
        self.retention.stop()
        self._forsaken_games.stop()
        self._slow_expiry.stop()
        self.bulletin.stop()

    async def leave(self) -> None:
        """Pass a node's rooms on, once the last commits are done."""
        await self.node.leave()

    def say_goodbye(self) -> None:
        self.node.close()
        self.connections.send_away()

    def not_ready(self) -> str | None:
        """Why a load balancer should send nobody here."""
        if not self.context.lifecycle.takes_games:
            return self.context.lifecycle.state
        if not self.context.store.healthy:
            return "the store is unavailable"
        return self.node.not_ready()

    def _add_handlers(self) -> None:
        context, router, admission = self.context, self.router, self.admission
        devices = Devices(context, self.connections, self.notices)
        for handlers in (
            Identity(
                context,
                self.connections,
                router,
                self.matchmaker,
                self.notices,
                self.names,
                devices,
                self._forsaken_games,
                self.directory.note_new_name,
            ),
            self.directory,
            Matchmaking(context, admission, router, self.lobby, self.matchmaker),
            Presence(self.roster, self.online),
            Challenging(context, admission, router, self.roster),
            self.agenda.requests,
            self.agenda.push_requests,
            Credentials(context, devices),
            Invitations(context, self.notices),
            Rankings(context),
            TournamentRequests(context, self.tournaments.runner, self.names),
            Correcting(context, self.tournaments.runner, self.tournaments.seating, self.names),
            Looking(context, self.tournaments.followers),
            History(context, admission, self.jobs),
        ):
            handlers.register(self.dispatch)

    def _add_admin_commands(self) -> None:
        context, notices = self.context, self.notices
        for commands in (
            ServerCommands(context, self, self.admin.fanout, self.rooms, notices),
            LinkCommand(context),
        ):
            commands.register(self.admin)

    def _add_moderation(self) -> None:
        context, addresses = self.context, self.addresses
        powers = Powers(
            context, self.router, self.notices, self.names, self.tournaments.runner, addresses
        )
        Complaints(context, self.router).register(self.dispatch)
        Moderators(context, powers).register(self.dispatch)
        PlayerCommands(context, self.connections, powers, addresses).register(self.admin)
        TournamentCommands(context, self.tournaments.runner, powers).register(self.admin)
        addresses.register(self.admin)

    def status(self) -> dict[str, object]:
        rooms = [room.state for room in self.rooms if room.loaded]
        return {
            "state": self.not_ready() or "ready",
            "connections": len(self.connections),
            "rooms": len(rooms),
            "playing": sum(state.status == "playing" for state in rooms),
            "queued": len(self.matchmaker),
            "workers": self.jobs.workers,
            "ai_queue": self.jobs.depth,
            **self.disk_status(),
        }

    def _add_gauges(self) -> None:
        gauge, settings, store = (
            self.context.metrics.gauge,
            self.context.settings,
            self.context.store,
        )
        gauge("ready", "1 when /readyz says so.", lambda: self.not_ready() is None)
        gauge("connections", "Open WebSocket connections.", lambda: len(self.connections))
        gauge("connections_limit", "The most that are allowed.", lambda: settings.connections)
        gauge("rooms", "Rooms in memory.", lambda: len(self.rooms))
        gauge("lobby_rooms", "Rooms listed in the lobby.", lambda: len(self.lobby))
        gauge("lobby_viewers", "Connections that follow the lobby.", lambda: len(self.lobby.pusher))
        gauge("queued_players", "Players waiting for a quick match.", lambda: len(self.matchmaker))
        gauge("tournaments", "Unfinished tournaments.", lambda: len(self.tournaments.runner))
        gauge("ai_queue_depth", "Jobs waiting for a worker.", lambda: self.jobs.depth)
        gauge("ai_jobs_running", "Jobs that a worker has.", lambda: self.jobs.running)
        gauge("ai_workers", "Workers that are up.", lambda: self.jobs.workers)
        gauge("store_healthy", "0 from a failed commit until a good one.", lambda: store.healthy)
        gauge("store_lag_seconds", "Age of the oldest unfinished commit.", lambda: store.lag)
