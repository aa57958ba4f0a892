"""Checks that a server keeps nothing once everyone has gone."""

from patternhall.server.store import rooms
from tests.simulation.checks.check import Check, Violation

GAUGES = (
    *("rooms", "connections", "lobby_rooms", "lobby_viewers", "queued_players"),
    *("ai_queue_depth", "ai_jobs_running", "tournaments"),
)
NODE_GAUGES = (*GAUGES, "rooms_awaited")


class Leaks(Check):
    def finished(self):
        cluster, sql = self.observed.cluster, self.observed.sql
        if awake := rooms.awake(sql):
            raise Violation("leak", f"{awake} are over, and would be loaded at each start")
        if cluster and (owned := sql.execute("SELECT code FROM rooms WHERE owner > ''").fetchall()):
            raise Violation("leak", f"with everyone gone, {owned} still have an owner")
        # For the calendar, pruning, slow rooms, the bulletin, and a node's beat.
        idle_timers = 5 if cluster else 4
        for server in self.observed.servers():
            gauges = server.metrics.gauges
            left = {name: gauges[name]() for name in (NODE_GAUGES if cluster else GAUGES)}
            left["timers"] = server.clock.pending - idle_timers
            if left := {name: count for name, count in left.items() if count}:
                raise Violation("leak", f"with everyone gone, {server.name} still has {left}")
