"""The process of `patternhall worker`: a pool of AI workers, lent out over Redis."""

from contextlib import suppress
from secrets import token_hex

from twisted.internet import defer

from patternhall.server.adapters.process.assembly import redis_bus
from patternhall.server.adapters.process.library_log import hear_libraries
from patternhall.server.adapters.process.reactor_clock import ReactorClock, monotonic_reactor
from patternhall.server.adapters.process.workers import WorkerPool
from patternhall.server.base import logs
from patternhall.server.base.metrics import Metrics
from patternhall.server.cluster.messages import WORKERS
from patternhall.server.cluster.worker_agent import WorkerAgent


def lend_workers(url: str, count: int) -> None:
    """Lend workers to a cluster until SIGTERM or Ctrl-C. Raises CannotStart."""
    reactor, metrics = monotonic_reactor(), Metrics()
    bus = redis_bus(reactor, url)
    agent = WorkerAgent(ReactorClock(reactor, metrics), bus, f"worker:{token_hex(6)}")
    pool = WorkerPool(reactor, agent, metrics)
    failures: list[Exception] = []

    async def start() -> None:
        try:
            await bus.open([agent.name, WORKERS], agent)
        except Exception as problem:
            failures.append(problem)
            reactor.stop()
            return
        await pool.start(count)
        logs.info("started", workers=count)
        with suppress(OSError):
            print(f"Patternhall is lending {count} AI worker{'s' * (count > 1)}", flush=True)

    async def stop() -> None:
        await pool.stop()  # The nodes hear of each job that this ends, and give it to another.
        bus.close()

    hear_libraries(lambda bug: logs.error("internal error", bug))
    reactor.callWhenRunning(lambda: defer.ensureDeferred(start()))
    reactor.addSystemEventTrigger("before", "shutdown", lambda: defer.ensureDeferred(stop()))
    reactor.run()
    if failures:
        raise failures[0]
