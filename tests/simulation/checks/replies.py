"""Requests against replies and the log: one reply each, nothing lost, nothing done twice."""

from patternhall.engine.mode import Illegal
from patternhall.server.rooms.events import Created
from tests.simulation.checks.transcript import Asked
from tests.simulation.checks.violation import Violation

NEVER_EARNED = ("malformed", "unknown_type", "no_hello", "bad_token", "no_room")
"""Simulated clients send nothing that deserves these, so each means that something was lost."""


class Replies:
    def __init__(self, ledger):
        self._stories = ledger.stories
        self.waiting = {}
        self._rooms_by_key = {}
        self._last_acted = {}
        self._in_queue = set()

    def received(self, transcript, request, now):
        self.waiting[transcript, request["id"]] = Asked(transcript, request, now)

    def find(self, types, code, player):
        return [asked for asked in self.waiting.values() if asked.is_(types, code, player)]

    def landed(self, landing):
        """Whatever the log says that a player did, that player has asked for, and once."""
        story, entry, before, _, _ = landing
        if landing.move == "act" and before.head.seats[entry["seat"]].kind != "ai":
            player, number = (
                before.head.seats[entry["seat"]].id,
                before.match.numbers[entry["seat"]],
            )
            for asked in self.find(("act",), story.code, player):
                if (asked.request["prompt"], asked.request["action"]) == (number, entry["action"]):
                    asked.moment = len(story.moments) - 1
                    self._last_acted[story.code, player] = number
                    return
            raise Violation("once", f"{story.code} took {entry} for prompt {number}, unasked")
        if landing.move == "forfeit" and entry["reason"] == "resigned":
            for seat in entry["seats"]:
                if not self.find(("resign",), story.code, before.head.seats[seat].id):
                    raise Violation("once", f"seat {seat} of {story.code} resigned, unasked")
        if isinstance(entry, Created) and entry.creator is None:
            pair = {occupant.id for occupant in entry.seats}
            if len(pair) < 2 or not pair <= self._in_queue:
                raise Violation("once", f"{story.code} is a second quick match for one `queue`")
            self._in_queue -= pair

    def replied(self, transcript, reply):
        """Gives the request that it answers."""
        asked = self.waiting.pop((transcript, reply.get("id")), None)
        if asked is None:
            raise Violation("one reply", f"{transcript.name} got {reply}, which answers nothing")
        if reply["type"] == "error":
            self._refused(asked, reply)
        elif not self._holds(asked, reply):
            raise Violation("durable", f"{asked.request} was acknowledged, and is not in the log")
        return asked

    def check_reply_came_first(self, transcript, story, moment):
        for asked in self.find(("act",), story.code, transcript.player):
            if asked.transcript is transcript and asked.moment and asked.moment <= moment:
                raise Violation("reply first", f"{asked.request} was shown before its reply")

    def check_all_answered(self):
        for asked in self.waiting.values():
            if asked.transcript.open:
                raise Violation("one reply", f"{asked.transcript.name}: none to {asked.request}")

    def _refused(self, asked, error):
        request, code = asked.request, error["code"]
        if code in NEVER_EARNED:
            raise Violation("durable", f"{request} got {error}")
        if asked.moment is not None and code != "unavailable":
            raise Violation("once", f"{request} is in the log, and got {error}")
        if request["type"] == "act" and code == "stale":
            room, player = request["room"], asked.transcript.player
            if error["applied"] != (self._last_acted.get((room, player)) == request["prompt"]):
                raise Violation("once", f"{request} got the wrong `applied`: {error}")

    def _holds(self, asked, reply):
        """Whether the store has what this `ok` promises."""
        request, transcript = asked.request, asked.transcript
        kind, player = request["type"], transcript.player
        if kind == "hello":
            transcript.player = reply["player"]["id"]
        elif kind == "queue":
            transcript.queued = True
            self._in_queue.add(player)
        code = reply.get("room") or request.get("room")
        if code is None:
            return True
        if code not in self._stories:
            return False
        story = self._stories[code]
        head, match = story.state.head, story.state.match
        seat = head.seat_of(player)
        match kind:
            case "act":
                story.known = max(story.known, asked.moment or 0)
                return asked.moment is not None
            case "create":
                if self._rooms_by_key.setdefault((player, request["key"]), code) != code:
                    raise Violation("once", f"{request} made a second room")
            case "join" | "rematch":
                return reply["seat"] == seat
            case "start":
                return match is not None
            case "resign":
                return head.closed or seat is None or bool(match and seat not in match.in_play())
            case "hint":
                _check_hint(match, seat, reply)
                return head.assisted
            case "par":
                return head.par is not None and (
                    head.assisted or story.state.over or not request.get("line")
                )
        return True


def _check_hint(match, seat, hint):
    try:
        if hint["prompt"] != match.numbers[seat]:
            raise Illegal("it is for another prompt")
        match.fold({"type": "act", "at_ms": match.at_ms, "seat": seat, "action": hint["action"]})
    except Illegal as illegal:
        raise Violation("hint", f"{hint} cannot be played: {illegal}") from None
