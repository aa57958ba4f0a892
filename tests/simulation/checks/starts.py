"""Checks that nobody has two clocks unasked, or a game that they were never called to (R7)."""

from collections import defaultdict
from math import inf

from patternhall.server.rooms.events import Seated
from tests.simulation.checks.check import Check, Violation

TOURNAMENT_WAITS_SECONDS = 300 - 0.002
CALL_SECONDS = 30
"""A connection that has been open this long during its player's game must have heard of it."""


def _has_a_clock_against_a_player(state):
    return state.match.deadline is not None and len(state.head.players) > 1


def _asked_for(observed, append, player, just_seated):
    """Tells whether the player's own request, which is being served, starts this room's game."""
    log = append.log
    if log.created.creator is None:
        return False
    if log.state.head.mode.facts.timed and observed.under_way(("start",), log.created.creator):
        return True  # A race starts when its creator says.
    if (log.code, player) in just_seated:
        return True
    opens = append.before.length == 1 and player == log.created.creator and all(log.created.seats)
    return opens or bool(observed.under_way(("start",), player, log.code))


class _Starts(Check):
    """Gathers the games that one transaction starts, since its rows come in no telling order."""

    def __init__(self, observed):
        super().__init__(observed)
        self.started, self.just_seated = [], set()

    def gather(self, append):
        if isinstance(append.entry, Seated) and append.entry.occupant:
            self.just_seated.add((append.log.code, append.entry.occupant.id))
        elif append.starts and append.after.match.deadline is not None:
            self.started.append(append)

    def take(self):
        taken, self.started, self.just_seated = (self.started, self.just_seated), [], set()
        return taken


class OneClock(_Starts):
    def __init__(self, observed):
        super().__init__(observed)
        self._began_at = defaultdict(dict)
        """By person and room: when a game with a clock against another player began."""
        self._queued_at = {}

    def replied(self, asked, reply):
        if asked.request["type"] == "queue" and reply["type"] == "ok":
            self._queued_at[asked.transcript.player] = self.observed.now()

    def appended(self, append):
        self.gather(append)

    def written(self, server, node):
        started, just_seated = self.take()
        for append in started:
            if not _has_a_clock_against_a_player(append.after):
                continue
            people = [who.id for who in append.after.head.players if who.kind == "human"]
            for person in people:
                for other, since in self._began_at[person].items():
                    running = self.observed.logs[other].waits_for(person)
                    if running and not self._may_start(append, person, since, just_seated):
                        what = f"{append.log.code} started for {person}, who was in {other}"
                        raise Violation("one clock", what)
            for person in people:
                self._began_at[person][append.log.code] = self.observed.now()

    def _may_start(self, append, person, busy_since, just_seated):
        created = append.log.created
        if created.tournament:
            began = [at for who in created.seats for at in self._began_at[who.id].values()]
            return min(began) <= append.decided_at - TOURNAMENT_WAITS_SECONDS
        if created.creator is None:
            return self._queued_at.get(person, -inf) >= busy_since
        return _asked_for(self.observed, append, person, just_seated)


class Called(_Starts):
    def __init__(self, observed):
        super().__init__(observed)
        self._left_at, self._started_at = {}, {}
        self._searchers = defaultdict(set)
        self._told = set()
        """Of a room and a player: they have heard that its game is on."""

    def replied(self, asked, reply):
        if reply["type"] == "ok" and asked.request["type"] == "queue":
            self._searchers[asked.transcript.player].add(asked.transcript)
        elif reply["type"] == "ok" and asked.request["type"] == "hello":
            self._told.update((code, reply["player"]["id"]) for code in reply["rooms"])

    def pushed(self, transcript, push, frame):
        if push["type"] == "update" and push["status"] == "playing":
            self._told.add((push["room"], transcript.player))

    def unfollowed(self, transcript, code, since):
        self._left_at[code, transcript.player] = self.observed.now()

    def appended(self, append):
        self.gather(append)
        if append.move == "forfeit" and append.entry["reason"] in ("abandoned", "aborted"):
            for seat in append.entry.get("by", append.entry["seats"]):
                self._check_told(append, append.before.head.seats[seat].id)

    def written(self, server, node):
        started, just_seated = self.take()
        for append in started:
            self._started_at[append.log.code] = self.observed.now()
            if not append.log.created.tournament and self.observed.steady(append.decided_at):
                for who in append.after.head.players:
                    asked = _asked_for(self.observed, append, who.id, just_seated)
                    if not asked and not self._was_there(append, who.id):
                        what = f"{append.log.code} started while {who.id} was away"
                        raise Violation("called", what)

    def _was_there(self, append, player):
        observed, code = self.observed, append.log.code
        since = append.decided_at - observed.lag - 0.002
        if append.log.created.creator is None:
            return any(searcher.closed_at >= since for searcher in self._searchers[player])
        following = any(each.player == player for each in observed.followers(code))
        coming = observed.under_way(("join", "watch"), player, code)
        return following or coming or self._left_at.get((code, player), -inf) >= since

    def _check_told(self, append, player):
        """Checks that a player who loses by absence has heard of the game, if they could."""
        observed, code = self.observed, append.log.code
        if (code, player) in self._told or not observed.steady(self._started_at[code]):
            return
        for transcript in observed.transcripts:
            since = max(transcript.opened_at, self._started_at[code])
            open_for = min(transcript.closed_at, append.decided_at) - since
            if transcript.player == player and open_for >= CALL_SECONDS:
                raise Violation("called", f"{transcript.name} lost {code}, and never heard of it")
