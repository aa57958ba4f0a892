"""Checks requests against replies and the log: nothing lost, done twice or done unasked."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from patternhall.engine.mode import Illegal
from tests.simulation.checks.check import Check, Violation

NEVER_EARNED = ("malformed", "unknown_type", "no_hello", "no_room")
"""Simulated clients send nothing that deserves these, so each means that something was lost."""


@dataclass
class StoredAction:
    snapshot: int
    requests: list
    """Those that asked for just this, and may be the one that was carried out."""


class Replies(Check):
    def __init__(self, observed):
        super().__init__(observed)
        self._rooms_by_key = {}
        self._actions = {}
        """By each request that may have caused it."""
        self._answered = defaultdict(list)
        """By room and player: each prompt that they answered, after the log's length by then."""
        self._queued = Counter()

    def appended(self, append):
        """Checks that whatever the log says a player did, that player asked for, and once."""
        code, entry, seats = append.log.code, append.entry, append.before.head.seats
        if append.move == "act" and seats[entry["seat"]].kind != "ai":
            self._acted(append, seats[entry["seat"]].id)
        elif append.move == "forfeit" and entry["reason"] == "resigned":
            for seat in entry["seats"]:
                if not self.observed.may_resign(seats[seat].id, code):
                    raise Violation("once", f"seat {seat} of {code} resigned, unasked")
        elif append.creates and entry.creator is None and not entry.tournament:
            pair = {occupant.id for occupant in entry.seats}
            self._queued.subtract(pair)
            if len(pair) < 2 or any(self._queued[player] < 0 for player in pair):
                raise Violation("once", f"{code} is a second quick match for one `queue`")

    def replied(self, asked, reply):
        if reply["type"] == "error":
            self._refused(asked, reply)
        elif not self._is_stored(asked, reply):
            raise Violation("durable", f"{asked.request} was acknowledged, and is not in the log")

    def _acted(self, append, player):
        log, entry = append.log, append.entry
        number = append.before.match.numbers[entry["seat"]]
        requests = [
            asked
            for asked in self.observed.under_way(("act",), player, log.code)
            if (asked.request["prompt"], asked.request["action"]) == (number, entry["action"])
        ]
        if not requests:
            raise Violation("once", f"{log.code} took {entry} for prompt {number}, unasked")
        self._answered[log.code, player].append((append.after.length, number))
        self._actions |= dict.fromkeys(requests, StoredAction(len(log.snapshots) - 1, requests))

    def _refused(self, asked, error):
        request, code = asked.request, error["code"]
        if code in NEVER_EARNED:
            raise Violation("durable", f"{request} got {error}")
        action = self._actions.get(asked)
        if action and code != "unavailable" and asked in action.requests:
            action.requests.remove(asked)
            if not action.requests:
                raise Violation("once", f"{request} is in the log, and got {error}")
        if request["type"] == "act" and code == "stale":
            states = self.observed.states_behind(asked, self.observed.logs[request["room"]])
            answered = self._answered[request["room"], asked.transcript.player]
            last = [_last_answered(answered, state.length) for state in states]
            if error["applied"] not in [number == request["prompt"] for number in last]:
                raise Violation("once", f"{request} got the wrong `applied`: {error}")

    def _is_stored(self, asked, reply):
        """Tells whether the store has what this `ok` promises."""
        request, player = asked.request, asked.transcript.player
        self._queued[player] += request["type"] == "queue"
        code = reply.get("room") or request.get("room")
        log = self.observed.logs.get(code)
        if log is None:
            return code is None
        if request["type"] == "act":
            return self._acknowledge(asked, log)
        if request["type"] == "create":
            if self._rooms_by_key.setdefault((player, request["key"]), code) != code:
                raise Violation("once", f"{request} made a second room")
            return True
        states = self.observed.states_behind(asked, log)
        if request["type"] == "hint" and not any(_can_play(s, player, reply) for s in states):
            raise Violation("hint", f"{reply} cannot be played")
        return any(_bears_out(state, player, request, reply) for state in states)

    def _acknowledge(self, asked, log):
        action = self._actions.get(asked)
        if action is None:
            return False
        if asked not in action.requests:
            raise Violation("once", f"{asked.request} was acknowledged twice")
        action.requests[:] = [asked]
        log.make_known(action.snapshot, self.observed.now())
        if asked.transcript.shown.get(log.code, -1) >= action.snapshot:
            raise Violation("reply first", f"{asked.request} was shown before its reply")
        return True


def _last_answered(answered, length):
    return next((number for at, number in reversed(answered) if at <= length), None)


def _bears_out(state, player, request, reply):
    head, match = state.head, state.match
    seat = head.seat_of(player)
    match request["type"]:
        case "join" | "rematch":
            return reply["seat"] == seat
        case "start":
            return match is not None
        case "resign":
            return head.closed or seat is None or bool(match and seat not in match.in_play())
        case "hint":
            return head.assisted
        case "par":
            return head.par is not None and (head.assisted or state.over or not request.get("line"))
    return True


def _can_play(state, player, hint):
    match, seat = state.match, state.head.seat_of(player)
    if match is None or hint["prompt"] != match.numbers[seat]:
        return False
    try:
        match.fold({"type": "act", "at_ms": match.at_ms, "seat": seat, "action": hint["action"]})
    except Illegal:
        return False
    return True
