"""The running process: put the app and its edges together, listen, and stop in order."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import msgspec
from prometheus_client import ProcessCollector
from twisted.internet import defer, task
from twisted.web.resource import IResource

from patternhall.protocol.errors import Refusal
from patternhall.server.adapters.db.sqlite import backups_of, lock_folder
from patternhall.server.adapters.db.threaded_store import CannotStart
from patternhall.server.adapters.net.admin_socket import listen_for_admin
from patternhall.server.adapters.net.door import Door, GuardedSite, most_connections
from patternhall.server.adapters.net.http.router import Router
from patternhall.server.adapters.net.metrics_page import MetricsPage
from patternhall.server.adapters.net.routes import all_routes
from patternhall.server.adapters.net.websocket import GameSockets
from patternhall.server.adapters.process import workers
from patternhall.server.adapters.process.assembly import assemble
from patternhall.server.adapters.process.daily_backup import DailyBackup
from patternhall.server.adapters.process.garbage import Collector
from patternhall.server.adapters.process.library_log import hear_libraries
from patternhall.server.adapters.process.reactor_clock import monotonic_reactor, most_descriptors
from patternhall.server.adapters.process.tick import Tick
from patternhall.server.base import logs
from patternhall.server.base.metrics import Metrics
from patternhall.server.config.about import read_about
from patternhall.server.config.load import data_folder
from patternhall.server.config.settings import Settings

BACKLOG = 4096
COMMIT_WAIT_SECONDS = 3.0
LEAVE_SECONDS = 0.5
GOODBYE_SECONDS = 1.0
METRICS_SETTINGS = Settings(connections=1, connections_per_address=8)


class Service:
    """A server's process, from its start to its stop.

    Raises BadSetting or CannotStart, from the constructor or from `run`.
    """

    def __init__(self, settings: Settings) -> None:
        self._about = read_about(settings.site_about)
        self._folder = data_folder(settings.data)
        self._lock = _take_folder(self._folder, settings)
        self._main = _bind(settings.host, settings.port, "--port")
        self._metrics_port = None
        if settings.metrics_port is not None:
            self._metrics_port = _bind(
                settings.metrics_host, settings.metrics_port, "--metrics-port"
            )

        self._workers = workers.default_count() if settings.workers is None else settings.workers
        self._reactor = reactor = monotonic_reactor()
        connections = most_connections(
            settings.connections, self._workers, most_descriptors(reactor)
        )
        port = self._main.getsockname()[1]
        settings = msgspec.structs.replace(settings, port=port, connections=connections)
        metrics = Metrics()
        ProcessCollector(registry=metrics.registry)
        self.app, clock, self._store, self._where = assemble(
            settings, reactor, metrics, self._folder
        )
        self._backup = DailyBackup(reactor, self._folder, backups_of(settings))
        self._pool = workers.WorkerPool(reactor, self.app.jobs, metrics)
        door = Door(self.app.context.settings, metrics)
        self._sockets = GameSockets(reactor, self.app, door, Tick(reactor, clock))
        self._port: Any = None
        self._failure: BaseException | None = None

    def run(self) -> None:
        """Serve until SIGTERM or Ctrl-C."""
        hear_libraries(self.app.context.report_bug)
        self._reactor.callWhenRunning(lambda: self.app.context.spawn(self._start_or_stop()))
        self._reactor.addSystemEventTrigger(
            "before", "shutdown", lambda: defer.ensureDeferred(self._stop())
        )
        self._reactor.run()
        self._backup.stop()
        self._store.close()
        if self._failure:
            raise self._failure

    async def _start_or_stop(self) -> None:
        try:
            await self._start()
        except (Refusal, OSError) as problem:
            self._failure = CannotStart(f"cannot use the data in {self._where}: {problem}")
        except Exception as bug:
            self._failure = bug
        if self._failure and not self.app.context.lifecycle.stopping:
            self._reactor.stop()

    async def _start(self) -> None:
        app, settings = self.app, self.app.context.settings
        first_worker = self._pool.start(self._workers)
        routes = Router(app.context, self._sockets, all_routes(app, self._about))
        Collector(lambda: len(app.connections) + len(app.rooms)).start(self._reactor)
        await app.start()
        await first_worker
        if app.context.lifecycle.stopping:
            return
        if not settings.database:
            self._backup.start(app.context.metrics)
            app.disk_status = self._backup.status
        if self._lock:
            listen_for_admin(self._reactor, app, self._folder)
        line = f"Patternhall is ready at {_url(self._main)}"
        self._port = self._listen(self._main, routes, self._sockets.door)
        if self._metrics_port:
            line += f" (metrics at {_url(self._metrics_port)}/metrics)"
            door = Door(METRICS_SETTINGS, app.context.metrics)
            self._listen(self._metrics_port, MetricsPage(app.context.metrics), door)
        logs.info(
            "started", data=self._where, workers=self._workers, connections=settings.connections
        )
        with suppress(OSError):
            print(line, flush=True)

    async def _stop(self) -> None:
        """Stop the server in order.

        This saves nothing that a crash would lose: the next start reads the logs either way.
        """
        logs.info("stopping")
        if self._port:
            self._port.stopListening()
        self.app.stop_work()
        workers_ended = self._pool.stop()
        with suppress(defer.TimeoutError):
            await self._store.quiet().addTimeout(COMMIT_WAIT_SECONDS, self._reactor)
        with suppress(defer.TimeoutError):
            await defer.ensureDeferred(self.app.leave()).addTimeout(LEAVE_SECONDS, self._reactor)
        self.app.say_goodbye()
        give_up_at = self._reactor.seconds() + GOODBYE_SECONDS
        while self._reactor.seconds() < give_up_at and (
            self._sockets.open_sockets or not workers_ended.called
        ):
            await task.deferLater(self._reactor, 0.01)
        logs.info("stopped")

    def _listen(self, bound: socket.socket, root: IResource, door: Door) -> Any:
        with bound:
            site = GuardedSite(self._reactor, root, door)
            return self._reactor.adoptStreamPort(bound.fileno(), bound.family, site)


def _take_folder(folder: Path, settings: Settings) -> IO[bytes] | None:
    """Lock the data folder. A node keeps only its admin socket there, and can do without."""
    if settings.redis and not settings.database:
        raise CannotStart("--redis needs --database: nodes share their data in PostgreSQL")
    try:
        return lock_folder(folder)
    except CannotStart:
        if not settings.database:
            raise
        logs.warning("no admin socket: give this node a --data folder of its own", data=folder)
        return None


def _bind(host: str, port: int, flag: str) -> socket.socket:
    """Bind a port early, so that one in use is refused before anything else has begun."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        both = host == "::" and socket.has_dualstack_ipv6()
        bound = socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, UnicodeError) as problem:
        cause = (getattr(problem, "strerror", None) or str(problem)).partition(" (")[0]
        raise CannotStart(
            f"cannot listen on {host!a} port {port}: {cause}; choose another host or {flag}"
        ) from None
    bound.setblocking(False)
    return bound


def _url(bound: socket.socket) -> str:
    host, port, *_ = bound.getsockname()
    host = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
