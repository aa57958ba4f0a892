"""No clock runs out early or late, and no outage costs a turn (R4)."""

from math import inf

from tests.simulation.checks.violation import Violation

ROUNDING = 0.002
COMMIT_SECONDS = 0.3
"""Of its turn, what a seat may lose to an ordinary commit."""
WAIT_SECONDS = 15
LATE_SECONDS = 0.51
"""The most grace, and a timer's own lateness."""


class Clocks:
    """For one life of the server."""

    def __init__(self, time_scale, attendance, replies):
        self._time_scale, self._attendance, self._replies = time_scale, attendance, replies
        self._begun_here = set()
        self._promised = {}
        """By room and deadline: the latest end that a `clock_ms` has given."""
        self._unreported, self._last_report = {}, {}
        self._running = {}
        """By room: when it could first show its phase, and the phase's length in seconds."""

    def shown(self, update, table, now):
        if update["clock_ms"] is not None and not update.get("paused"):
            key = update["room"], table.match.deadline
            self._promised[key] = now + update["clock_ms"] / 1000 if update["clock_ms"] else -inf

    def landed(self, landing):
        story, _, before, after, _ = landing
        if landing.starts:
            self._begun_here.add(story.code)
        if landing.move == "expire":
            self._check_expiry(landing)
        deadline = after.match and after.match.deadline
        if deadline and (
            landing.starts or landing.move == "resume" or deadline != before.match.deadline
        ):
            self._unreported[story.code] = (deadline - after.match.at_ms) / 1000 / self._time_scale

    def reported(self, code, done, now):
        seconds = self._unreported.pop(code, None)
        self._last_report[code] = now
        if not done:
            self._running.pop(code, None)
        elif seconds is not None:
            self._running[code] = now, seconds

    def _check_expiry(self, landing):
        story, _, table, _, at = landing
        head, match = table.head, table.match
        code = story.code
        promised = self._promised.get((code, match.deadline), -inf)
        if at < promised - ROUNDING:
            raise Violation("clock", f"a clock of {code} ran out {promised - at:.3f} s early")
        if match.view(None, 0)["phase"] == "search":
            return  # Outages count (H19).
        if code not in self._running:
            raise Violation("outage", f"a clock of {code} ran out, and was not restarted first")
        since, seconds = self._running[code]
        if (late := at - self._last_report[code] - seconds) > LATE_SECONDS:
            raise Violation("clock", f"a clock of {code} ran out {late:.3f} s late")
        for seat, occupant in enumerate(head.seats):
            if not match.prompt(seat):
                continue
            if occupant.kind == "ai":
                raise Violation("outage", f"the AI of {code} ran out of time")
            if code not in self._begun_here:
                waited = self._attendance.booted_at + WAIT_SECONDS
                since = max(since, min(waited, self._attendance.first_seen(code, occupant.id)))
            for asked in self._replies.find(("act",), code, occupant.id):
                if asked.request["prompt"] == match.numbers[seat] and (
                    asked.arrived < promised - ROUNDING
                ):
                    raise Violation("clock", f"{asked.request} came in time, and lost to the clock")
        if at - since < seconds - COMMIT_SECONDS:
            raise Violation("outage", f"a phase of {code} had {at - since:.3f} s of its {seconds}")
