"""Checks that no clock runs out early or late, and that no outage costs a turn (R4)."""

from collections import defaultdict
from math import inf

from patternhall.tools.games.catalogue import KITS
from tests.simulation.checks.bus_outages import BusOutages
from tests.simulation.checks.check import Check, Violation

ROUNDING = 0.002
HOP_SECONDS = 0.01
"""From a room to a client's node, in a cluster that no fault holds up."""
COMMIT_SECONDS = 0.3
"""Of its turn, what a seat may lose to an ordinary commit."""
WAIT_SECONDS = 15
ABSENCE_SECONDS = 60
LATE_SECONDS = 0.51
"""The most grace, and a timer's own lateness."""
SILENCE_SECONDS = 3.1
"""A node is missed after 2.5 s, at the next beat."""


class Clocks(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._promised = {}
        """By room and deadline: the latest end that a `clock_ms` has given."""
        self._unreported, self._last_report = {}, {}
        self._running = defaultdict(dict)
        """By room and server: when it could first show its phase, and the phase's seconds."""
        self._moved_at, self._back_at = {}, {}
        self._cuts = defaultdict(list)
        """By room: each node that was cut off with one of its players, when, and their seat."""
        self._frozen_until = {}
        self._wakes = defaultdict(list)
        self._bus = BusOutages(observed)

    def replied(self, asked, reply):
        if reply["type"] == "ok" and "room" in reply:
            self._back_at.setdefault((reply["room"], asked.transcript.player), asked.arrived)

    def pushed(self, transcript, push, frame):
        if push["type"] != "update":
            return
        observed, code, now = self.observed, push["room"], self.observed.now()
        self._back_at.setdefault((code, transcript.player), now)
        if push["clock_ms"] is not None and not push.get("paused"):
            key = code, observed.logs[code].snapshots[transcript.shown[code]].state.match.deadline
            self._promised[key] = now + push["clock_ms"] / 1000 if push["clock_ms"] else -inf
            if observed.cluster:
                held_up = now < observed.undisturbed_since + observed.lag
                self._promised[key] -= inf if held_up else HOP_SECONDS

    def appended(self, append):
        before, after = append.before.match, append.after.match
        if append.move == "expire":
            self._check_expiry(append)
        if append.move in ("expire", "forfeit") and self.observed.cluster and before.deadline:
            self._check_nobody_stranded(append)
        deadline = after and after.deadline
        if deadline and (append.starts or append.move == "resume" or deadline != before.deadline):
            seconds = (deadline - after.at_ms) / 1000 / self.observed.settings.time_scale
            self._unreported[append.server, append.log.code] = seconds

    def reported(self, server, codes, succeeded):
        for code in codes:
            seconds = self._unreported.pop((server, code), None)
            self._last_report[server, code] = self.observed.now()
            if not succeeded:
                self._running[code].pop(server, None)
            elif seconds is not None:
                self._running[code][server] = self.observed.now(), seconds

    def room_moved(self, code):
        self._running.pop(code, None)
        self._moved_at[code] = self.observed.now()
        self._promised = {key: at for key, at in self._promised.items() if key[0] != code}
        self._back_at = {key: at for key, at in self._back_at.items() if key[0] != code}

    def frozen(self, server, seconds):
        self._frozen_until[server] = self.observed.now() + seconds
        self._wakes[server].append(self._frozen_until[server])
        self._bus.frozen(server, seconds)

    def cut_off(self, server, seconds):
        observed = self.observed
        if server.stopping or (seconds or inf) < SILENCE_SECONDS:
            return
        if any(abs(observed.now() - at) < ROUNDING for at in self._wakes[server]):
            return  # It froze again as it woke, so this is the cut that was counted then.
        for transcript in observed.connections():
            for code, update in transcript.following.items() if transcript.server is server else ():
                leaving = observed.under_way(("leave",), transcript.player, code)
                if update["seat"] is not None and not leaving:
                    self._cuts[code].append((server, observed.now(), update["seat"]))

    def bus_changed(self, server, up):
        self._bus.bus_changed(server, up)

    def _check_nobody_stranded(self, append):
        """No seat loses a turn or its game to time in which the bus kept its player out."""
        log, match, entry, owner = append.log, append.before.match, append.entry, append.server
        lapsed = append.move == "expire" or ("by" in entry and entry["at_ms"] >= match.deadline)
        if lapsed and not KITS[log.created.game].stopwatch(match.view(None, 0)):
            seats = [seat for seat in match.in_play() if match.prompt(seat)]
            since, seconds = self._running[log.code][owner]
        elif not lapsed and ("by" in entry or entry["reason"] == "abandoned"):
            seats = entry.get("by", entry["seats"])
            since, seconds = append.decided_at - ABSENCE_SECONDS, ABSENCE_SECONDS
        else:
            return
        first_turn, until = lapsed and log.moves[0] is entry, since + seconds - COMMIT_SECONDS
        for seat in seats:
            player = append.before.head.seats[seat].id
            from_the_start = first_turn and self._bus.stranded(player, owner, since, since)
            if from_the_start or self._bus.stranded_between(player, owner, since, until):
                raise Violation("outage", f"{player} was cut off from {log.code}, and got {entry}")

    def _check_expiry(self, append):
        code, match, at = append.log.code, append.before.match, append.decided_at
        promised = self._promised.get((code, match.deadline), -inf)
        if at < promised - ROUNDING:
            raise Violation("clock", f"a clock of {code} ran out {promised - at:.3f} s early")
        if KITS[append.log.created.game].stopwatch(match.view(None, 0)):
            return  # A search does not start again: its time stands still (H19).
        if append.server not in self._running[code]:
            raise Violation("outage", f"a clock of {code} ran out, and was not restarted first")
        since, seconds = self._running[code][append.server]
        last_report = self._last_report[append.server, code]
        if self._frozen_until.get(append.server, -inf) < since:
            if (late := at - last_report - seconds) > LATE_SECONDS + self.observed.lag:
                raise Violation("clock", f"a clock of {code} ran out {late:.3f} s late")
            self._check_stopped_for_cuts(append, since, since + seconds - COMMIT_SECONDS)
        for seat, occupant in enumerate(append.before.head.seats):
            if match.prompt(seat):
                if occupant.kind == "ai":
                    raise Violation("outage", f"the AI of {code} ran out of time")
                since = max(since, self._waited_until(code, occupant.id))
                self._check_none_in_time(code, occupant.id, match.numbers[seat], promised)
        if at - since < seconds - COMMIT_SECONDS:
            raise Violation("outage", f"a phase of {code} had {at - since:.3f} s of its {seconds}")

    def _check_stopped_for_cuts(self, append, phase_began, due_at):
        """A seat's own turn never runs out after its node was cut off. Other phases stop soon."""
        for server, at, seat in self._cuts[append.log.code]:
            own = append.before.match.prompt(seat)
            latest = due_at if own else append.decided_at - SILENCE_SECONDS
            if server is not append.server and phase_began < at < latest:
                what = f"a clock of {append.log.code} ran on without {server.name}"
                raise Violation("outage", what)

    def _waited_until(self, code, player):
        """Gives the end of a room's pause.

        A room that was loaded again waits for its players, but not for ever.
        """
        if (moved_at := self._moved_at.get(code)) is None:
            return -inf
        back_at = self._back_at.get((code, player), inf)
        if self.observed.cluster:  # Any node that has the player may rejoin for them, unseen.
            for transcript in self.observed.transcripts:
                if transcript.player == player and transcript.closed_at > moved_at - 1:
                    back_at = min(back_at, transcript.opened_at)
        return min(moved_at + WAIT_SECONDS, back_at)

    def _check_none_in_time(self, code, player, prompt, promised):
        observed = self.observed
        for asked in observed.under_way(("act",), player, code):
            in_time = asked.arrived + observed.lag < promised - ROUNDING
            if asked.request["prompt"] == prompt and in_time and observed.steady(asked.arrived):
                raise Violation("clock", f"{asked.request} came in time, and lost to the clock")
