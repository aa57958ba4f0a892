"""Watches the server's edges, and hands what passes them to each check.

Frames are judged after the step that sent them, so that no `except` of the server's can swallow a
violation. The store changes only in steps of its own, so the log is still as it was at the sending.
"""

import hashlib
import itertools
from collections import Counter

from tests.simulation.checks import endings, updates
from tests.simulation.checks.attendance import Attendance
from tests.simulation.checks.clocks import Clocks
from tests.simulation.checks.ledger import Ledger
from tests.simulation.checks.replies import Replies
from tests.simulation.checks.scores import Tally
from tests.simulation.checks.secrets import Secrets
from tests.simulation.checks.transcript import Transcript
from tests.simulation.checks.violation import Violation


class Referee:
    def __init__(self, clock, database, time_scale, trace):
        self._clock, self._time_scale, self._trace = clock, time_scale, trace
        self.ledger = Ledger(database, clock)
        self.replies = Replies(self.ledger)
        self.digest, self.seen = hashlib.sha256(), Counter()
        self.bugs = []
        self.final = False
        """Every game is over, and nothing more will be stored."""
        self._secrets, self._tallies = {}, {}
        self._numbers = itertools.count(1)
        self._outgoing, self._committed = [], []

    def booted(self):
        self._note("server", "starts")
        self.stopping = False
        self.replies.waiting.clear()
        self._attendance = Attendance(self.replies, self._clock.now())
        self._clocks = Clocks(self._time_scale, self._attendance, self.replies)

    def opened(self, link):
        return Transcript(link, next(self._numbers))

    def received(self, transcript, request):
        self._note(transcript.name, "asks", request)
        self.replies.received(transcript, request, self._clock.now())

    def sent(self, transcript, frame, deliverable):
        self._outgoing.append((transcript, frame, deliverable))

    def closed(self, transcript):
        self._outgoing.append((transcript, None, True))

    def landed(self):
        """After a commit. Gives the codes of the rooms that it changed."""
        landings = self.ledger.catch_up()
        for landing in landings:
            story, code = landing.story, landing.story.code
            if landing.entry is story.created:
                self._secrets[code] = Secrets(story.created)
                self._tallies[code] = Tally(story.created)
            self._note("store", "has", code, landing.entry)
            for check in (self.replies, self._attendance, self._clocks):
                check.landed(landing)
            self._secrets[code].landed(landing)
            self._tallies[code].landed(landing)
            self._count(landing)
        return list(dict.fromkeys(landing.story.code for landing in landings))

    def reported(self, codes, done):
        """Just before the rooms hear how their commit went."""
        self._note("store", "reports", "success" if done else "failure", codes)
        for code in codes:
            self._clocks.reported(code, done, self._clock.now())
        if done:
            self._committed += codes

    def review(self):
        if self.bugs:
            raise Violation("internal error", repr(self.bugs[0])) from self.bugs[0]
        if not self._outgoing and not self._committed:
            return
        outgoing, self._outgoing, touched = self._outgoing, [], {}
        for transcript, frame, deliverable in outgoing:
            message = frame and updates.decode(frame)
            self._note(transcript.name, "is sent" if frame else "is closed", message or "")
            self.digest.update(f"{self._clock.now()} {transcript.name}".encode() + (frame or b""))
            touched.update(dict.fromkeys(self._judge(transcript, message, frame)))
            if deliverable:
                transcript.link.deliver(message)
        for code in self._committed:
            for transcript in self._attendance.followers(code):
                updates.check_up_to_date(transcript, self.ledger.stories[code])
        self._committed.clear()
        for code in () if self.stopping else touched:
            self._attendance.check_connected(code)

    def _judge(self, transcript, message, frame):
        """Gives the rooms whose company may have changed."""
        if message is None:
            transcript.open, codes = False, list(transcript.following)
            for code in codes:
                self._attendance.went(transcript, code, self._clock.now())
            return codes
        if message["type"] == "update":
            return self._update(transcript, message, frame) if transcript.open else ()
        if message["type"] == "lobby":
            endings.check_lobby(self.ledger, message, final=False)
            return ()
        if self.stopping and "id" not in message and message.get("code") == "unavailable":
            return ()  # For a room that it was about to be shown. Its next `hello` lists that room.
        return self._reply(transcript, message)

    def _reply(self, transcript, reply):
        asked = self.replies.replied(transcript, reply)
        kind = asked.request["type"]
        self.seen[f"reply to {kind}: {reply.get('code', 'ok')}"] += 1
        if reply["type"] == "error":
            return ()
        if kind == "leave":
            self._attendance.went(transcript, asked.request["room"], self._clock.now())
            return [asked.request["room"]]
        if "room" in reply:
            knocked = asked.arrived if kind in ("join", "watch") else None
            transcript.invitations.setdefault(reply["room"], []).append(knocked)
        elif kind == "lobby":
            endings.check_lobby(self.ledger, reply, self.final)
        elif kind == "history" and self.final:
            endings.check_history(self.ledger, transcript.player, reply)
        elif kind == "profile" and self.final:
            endings.check_profile(reply)
        return ()

    def _update(self, transcript, update, frame):
        code, now = update["room"], self._clock.now()
        story = self.ledger.stories.get(code)
        if story is None:
            raise Violation("durable", f"{transcript.name} was shown {code}, which is not stored")
        self._secrets[code].check(update, frame)
        moment = updates.check_against_log(transcript, update, story)
        self.replies.check_reply_came_first(transcript, story, moment)
        self._clocks.shown(update, story.moments[moment].state, now)
        before = transcript.following.get(code)
        if before:
            updates.check_order(before, update)
        if not before or not updates.is_news(before, update):
            knocked = self._use_invitation(transcript, story, bool(before))
            if not before:
                self._attendance.came(transcript, code, knocked or now)
        transcript.following[code] = update
        return [code] if not before or before["seats"] != update["seats"] else ()

    def _use_invitation(self, transcript, story, following):
        if invitations := transcript.invitations.get(story.code):
            return invitations.pop()
        if transcript.queued and story.created.creator is None:
            return None
        if following:
            raise Violation("news", f"{transcript.name} got an update of {story.code} with no news")
        raise Violation("reply first", f"{transcript.name} was shown {story.code} with no `ok`")

    def _count(self, landing):
        created, result = landing.story.created, landing.after.result
        if landing.entry is created:
            self.seen["rooms"] += 1
            self.seen["quick matches"] += created.creator is None
            self.seen["rematches"] += bool(created.reserved)
        if landing.move:
            self.seen["moves"] += 1
            self.seen[f"move: {landing.entry.get('action', landing.entry)['type']}"] += 1
        if result and not landing.before.over:
            self.seen[f"end of {created.mode}: {result['reason']}"] += 1

    def _note(self, who, *what):
        if self._trace:
            self._trace(f"{self._clock.now():10.4f} {who} {' '.join(map(str, what))}")
