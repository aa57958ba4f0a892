"""Watches the servers' edges, and tells each check what passes them.

What a server sends is judged after the step that sent it, so that no `except` of the server's can
swallow a violation. The store changes only in steps of its own, so the log is still as it was then.
"""

import hashlib
from collections import Counter, deque
from functools import partial

import msgspec

from tests.simulation.checks.catalogue import CHECKS
from tests.simulation.checks.check import Check, Violation
from tests.simulation.checks.logs import LogReader
from tests.simulation.checks.observed import Asked, Observed, Transcript

_decode = msgspec.msgpack.Decoder().decode
_EVENTS = [name for name in vars(Check) if not name.startswith("_")]


class Checker:
    def __init__(self, sim, trace):
        self._clock, self._trace = sim.clock, trace
        self._reader = LogReader(sim.database.sqlite, sim.clock)
        self.observed = Observed(sim, self._reader.logs)
        self.digest, self.seen = hashlib.sha256(), Counter()
        self.bugs = []
        checks = [check(self.observed) for check in CHECKS]
        self._listeners = {
            event: [getattr(check, event) for check in checks if event in vars(type(check))]
            for event in _EVENTS
        }
        self._to_judge = deque()
        self._active = {}
        """By room: when something last happened that its followers may have to hear of."""
        self._owners = {}
        if sim.cluster:
            self._settle_regularly()

    def note(self, who, *what):
        if self._trace:
            self._trace(f"{self._clock.now():10.4f} {who} {' '.join(map(str, what))}")

    # Servers.

    def started(self, server):
        self.note(server.name, "starts")
        if not self.observed.cluster:
            self.observed.unanswered.clear()
            for code in self.observed.logs:
                self._tell("room_moved", code)

    def frozen(self, server, seconds):
        self.note(server.name, f"freezes for {seconds:.3f} s")
        self._tell("frozen", server, seconds)
        self._tell("cut_off", server, seconds)

    def cut_off(self, server, seconds):
        if seconds is None:
            self.note(server.name, "ends")
        self._tell("cut_off", server, seconds)

    def bus_changed(self, server, up):
        self.note(server.name, "has the bus" if up else "loses the bus")
        self._tell("bus_changed", server, up)

    # Clients and the admin.

    def opened(self, connection):
        transcripts = self.observed.transcripts
        transcripts.append(Transcript(connection, len(transcripts) + 1, self._clock.now()))
        self.note(transcripts[-1].name, "connects to", connection.server.name)
        return transcripts[-1]

    def received(self, transcript, request):
        self.note(transcript.name, "asks", request)
        asked = Asked(transcript, request, self._clock.now())
        self.observed.unanswered[transcript, request["id"]] = asked
        if self.observed.cluster and "room" in request:
            self._touch(request["room"])
        self._tell("requested", asked)

    def sent(self, transcript, frame, deliverable):
        self._to_judge.append(partial(self._sent, transcript, frame, deliverable))

    def closed(self, transcript, close_code):
        self._to_judge.append(partial(self._closed, transcript, close_code))

    def commanded(self, command):
        self.note("admin", "gives", command.fields)
        self.observed.commands.append(command)

    def command_answered(self, command):
        self.note("admin", "is answered by", command.server.name, command.fields)
        self.seen[f"admin: {command.fields['type']}"] += command.succeeded
        self._to_judge.append(partial(self._tell, "command_answered", command))

    # The database.

    def written(self, server, node):
        """Tells the checks of a transaction, and gives the rooms whose logs it added to."""
        appends = self._reader.catch_up(server, node)
        for append in appends:
            self.note(server.name, "stores", append.log.code, append.entry)
            self._tell("appended", append)
            self._count(append)
        self._tell("written", server, node)
        codes = list(dict.fromkeys(append.log.code for append in appends))
        if self.observed.cluster:
            self._touch(*codes)
            self._notice_new_owners()
        return codes

    def reported(self, server, codes, succeeded):
        """Tells the checks how a commit went, just before its rooms hear."""
        if codes or not succeeded:
            self.note(server.name, "hears of", "success" if succeeded else "failure", codes)
        self._tell("reported", server, codes, succeeded)
        if succeeded:
            for code in codes:
                self.observed.logs[code].reported = True
            self._touch(*codes)

    # The simulation.

    def review(self):
        """Judges what the servers sent in the clock's last step."""
        if self.bugs:
            raise Violation("internal error", repr(self.bugs[0])) from self.bugs[0]
        judged = bool(self._to_judge)
        while self._to_judge:
            self._to_judge.popleft()()
        if not self.observed.cluster and (judged or self._active):
            self._settle()

    def finish(self):
        self.observed.check_all_answered()
        self._tell("finished")

    def _tell(self, event, *arguments):
        for listener in self._listeners[event]:
            listener(*arguments)

    def _touch(self, *codes):
        for code in codes:
            self._active[code] = self._clock.now()

    def _settle_regularly(self):
        self._clock.later(self.observed.lag, self._settle_regularly)
        if self.observed.steady():
            self._settle()

    def _settle(self):
        latest = self._clock.now() - self.observed.lag
        for code in [code for code, at in self._active.items() if at <= latest]:
            del self._active[code]
            if code in self.observed.logs:
                self._tell("room_settled", code)
        self._tell("settled")

    def _notice_new_owners(self):
        for code, owner in self.observed.sql.execute("SELECT code, owner FROM rooms").fetchall():
            if self._owners.setdefault(code, owner) != owner:
                self._owners[code] = owner
                self.note("database", "gives", code, "to", owner)
                self.seen["changes of owner"] += 1
                self._touch(code)
                self._tell("room_moved", code)

    def _sent(self, transcript, frame, deliverable):
        message = _decode(frame)
        self.note(transcript.name, "is sent", message)
        self.digest.update(f"{self._clock.now()} {transcript.name}".encode() + frame)
        if message["type"] in ("ok", "error"):
            self._replied(transcript, message)
        elif transcript.open:
            self._pushed(transcript, message, frame)
        if deliverable:
            transcript.connection.deliver(message)

    def _replied(self, transcript, reply):
        observed, error = self.observed, reply["type"] == "error" and reply["code"]
        asked = observed.unanswered.pop((transcript, reply.get("id")), None)
        if asked is None:
            if transcript.server.stopping and "id" not in reply and error == "unavailable":
                return  # For a room that it was about to be shown. Its next `hello` lists that.
            raise Violation("one reply", f"{transcript.name} got {reply}, which answers nothing")
        kind = asked.request["type"]
        self.seen[f"reply to {kind}: {error or 'ok'}"] += 1
        if error == "unavailable" and observed.cluster and kind not in ("hello", "join", "watch"):
            observed.in_doubt.append(asked)
        if kind == "hello" and not error:
            transcript.player = reply["player"]["id"]
        self._tell("replied", asked, reply)
        if kind == "leave" and not error:
            since = asked.arrived if observed.cluster else self._clock.now()
            self._unfollow(transcript, asked.request["room"], since)

    def _pushed(self, transcript, push, frame):
        code = push["room"] if push["type"] == "update" else None
        if code and code not in self.observed.logs:
            raise Violation("durable", f"{transcript.name} was shown {code}, which is not stored")
        self._tell("pushed", transcript, push, frame)
        if code:
            transcript.following[code] = push
            self._touch(code)

    def _closed(self, transcript, close_code):
        self.note(transcript.name, "is closed", close_code or "")
        self.digest.update(f"{self._clock.now()} {transcript.name}".encode())
        if close_code:
            self.seen[f"close: {close_code:d}"] += 1
        transcript.closed_at = self._clock.now()
        self._tell("closed", transcript, close_code)
        for code in list(transcript.following):
            self._unfollow(transcript, code, self._clock.now())
        transcript.connection.deliver(None)

    def _unfollow(self, transcript, code, since):
        if transcript.following.pop(code, None):
            self._tell("unfollowed", transcript, code, since)
            self._touch(code)

    def _count(self, append):
        created, result = append.log.created, append.after.result
        if append.creates:
            self.seen["rooms"] += 1
            self.seen["quick matches"] += created.creator is None and not created.tournament
            self.seen["tournament games"] += bool(created.tournament)
            self.seen["rematches"] += bool(created.reserved)
        if append.move:
            self.seen["moves"] += 1
            self.seen[f"move: {append.entry.get('action', append.entry)['type']}"] += 1
        if result and not append.before.over:
            self.seen[f"end of {created.mode}: {result['reason']}"] += 1
            self.seen[f"ending: {result['reason']}"] += 1
